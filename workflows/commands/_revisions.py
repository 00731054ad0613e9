"""What the commands that take `REV... -- PATH...` share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._printing import say
from slotwise.workflows.commands._reporting import ReportingCommand

if TYPE_CHECKING:
    from slotwise.workflows.compare.bench import Bench

_DIVIDER: Final = "\0"  # which no real argument can hold

simulate_option: Final = click.option(
    "--simulate",
    type=click.Choice(["changed", "all", "none"]),
    default="changed",
    show_default=True,
    help="Which shaders to check against their source.",
)


class DividedCommand(ReportingCommand):
    """Keeps the `--` that click would drop. Options may stand on either side of it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            args[args.index("--")] = _DIVIDER
        return super().parse_args(ctx, args)


def divide(words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The revisions and the paths. Without `--`, paths begin with the first that exists."""
    if _DIVIDER in words:
        at = words.index(_DIVIDER)
        return words[:at], words[at + 1 :]
    at = next((at for at, word in enumerate(words) if os.path.exists(word)), len(words))
    return words[:at], words[at:]


def bench_here(paths: tuple[str, ...], db: Path, jobs: int | None, simulate: str) -> "Bench":
    from slotwise.workflows.compare.bench import Bench
    from slotwise.workflows.compare.git import Repository
    from slotwise.workflows.corpus.discovery import STARTER

    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"there is no file or folder {path}")
    # Each revision ships its own starter corpus, and all must get the same.
    corpus = [os.path.abspath(path) for path in paths] or [STARTER]
    arguments = [f"--jobs={jobs}"] if jobs else []
    return Bench(corpus, db, Repository.around(Path.cwd()), say, simulate, run_arguments=arguments)


def shader_path(bench: "Bench", wanted: str, options: Options) -> str:
    """What runs call the file of the corpus that the user means."""
    from slotwise.workflows.corpus.discovery import Corpus
    from slotwise.workflows.database.lookup import resolve_path
    from slotwise.workflows.pipeline import Pipeline

    # The chosen plugins may be broken in the working tree, and only the front end matters here.
    use = {role: origin for role, origin in options.use.items() if role == "parse"}
    pipeline = Pipeline(Options.parse()._replace(use=use))
    files = Corpus(bench.paths, pipeline, None).files
    return resolve_path(wanted, {file.path: file.file for file in files})
