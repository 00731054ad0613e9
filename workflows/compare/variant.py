"""One side of a comparison: a revision, and the options that it is run with."""

import os
from collections.abc import Mapping
from typing import Final, NamedTuple

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import DEFAULT_TIMEOUT, Options, is_file
from slotwise.workflows.compare.git import Commit, Repository
from slotwise.workflows.config import configured

WORKING: Final = "working"  # names the files as they are now, with the shared options


class Variant(NamedTuple):
    options: Options
    commit: Commit | None = None  # None: the files as they are now
    changes: tuple[str, ...] = ()  # to the shared options, as typed

    @property
    def label(self) -> str:
        names = [self.commit.short] if self.commit else []
        for change in self.changes:
            name, _, value = change.partition("=")
            names.append(f"{name}={os.path.basename(value) if is_file(value) else value}")
        return ",".join(names) or WORKING

    def with_change(self, change: str) -> "Variant":
        return Variant(_changed(self.options, change), self.commit, (*self.changes, change))


def parse_variant(text: str, options: Options, repository: Repository | None) -> Variant:
    """From a revision, STAGE=PLUGIN, STAGE.NAME=VALUE or several of them joined by commas."""
    variant = Variant(options)
    for item in text.split(","):
        if "=" in item:
            variant = variant.with_change(item)
        elif item != WORKING:
            if variant.commit:
                raise UsageError(f"{text} names two revisions")
            variant = variant._replace(commit=require_repository(repository, item).commit(item))
    return variant


def require_repository(repository: Repository | None, revision: str) -> Repository:
    if not repository:
        raise UsageError(f"{revision} is taken for a revision, but this is not a git repository")
    return repository


def _changed(options: Options, change: str) -> Options:
    name, _, value = change.partition("=")
    if name in ("target", "chip"):
        other = Options.parse(target=value) if name == "target" else Options.parse(chip=value)
        return options._replace(target=other.target, chip=other.chip)
    if name.startswith("key."):
        key = Options.parse(
            key=[*key_assignments(options.key._asdict()), change.removeprefix("key.")]
        ).key
        return options._replace(key=key)
    if "." in name:
        return options._replace(settings=options.settings | {name: value})
    other = Options.parse(use=[change])
    config = configured()
    dropped = set(config.set) - set(config.settings_with((change,)))
    return options._replace(
        use=options.use | other.use,
        added=tuple(dict.fromkeys(options.added + other.added)),
        settings={n: v for n, v in options.settings.items() if f"{n}={v}" not in dropped},
    )


def key_assignments(key: Mapping[str, object]) -> list[str]:
    return [f"{name}={value}" for name, value in key.items() if value]


def arguments_for(options: Options) -> list[str]:
    """The command line that gives these options. It is what every revision understands."""
    return [
        f"--chip={options.chip}",
        *(f"--key={text}" for text in key_assignments(options.key._asdict())),
        *(f"--use={role}={origin}" for role, origin in (*options.use.items(), *options.added)),
        *(f"--set={name}={value}" for name, value in options.settings.items()),
        *([] if options.cache else ["--no-cache"]),
        *([] if options.timeout == DEFAULT_TIMEOUT else [f"--timeout={options.timeout}"]),
        *(["--validate"] if options.validate else []),
    ]
