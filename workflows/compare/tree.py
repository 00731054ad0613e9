"""Running slotwise as a variant asks: from an export of a revision, or from today's files."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slotwise.plugins import registry
from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import is_file
from slotwise.workflows import launch
from slotwise.workflows.compare.git import Repository
from slotwise.workflows.compare.variant import Variant, arguments_for
from slotwise.workflows.records import RunInfo


class DoesNotRunError(UsageError):
    """A revision cannot be run at all."""


class Tree:
    """`scratch` is a private folder, in which the commands run."""

    def __init__(self, variant: Variant, repository: Repository | None, scratch: Path) -> None:
        self.variant = variant
        self.scratch = scratch
        self._repository = repository
        self._launcher = Path(launch.__file__)
        self._environment = dict(os.environ)
        self._moved: dict[str, str] = {}  # plugins' origins, and where this tree has them
        # The options are all passed on, so no project above this folder may add its own.
        (scratch / "pyproject.toml").write_text("[tool.slotwise]\n")
        if repository:
            root = scratch / "export" if variant.commit else repository.root
            if variant.commit:
                repository.export(variant.commit, root)
            self._adopt(repository, root)

    def _adopt(self, repository: Repository, root: Path) -> None:
        options = self.variant.options
        if repository.is_slotwise:
            self._launcher = root / "workflows" / "launch.py"
        for role, origin in (*options.use.items(), *options.added):
            if is_file(origin) and Path(origin).resolve().is_relative_to(repository.root):
                own = root / Path(origin).resolve().relative_to(repository.root)
                # An experiment that merely lies in slotwise's folder serves every revision.
                if own.exists() or not repository.is_slotwise:
                    self._moved[origin] = str(own)
            elif source_folder := _package_folder(repository, role, origin):
                self._moved[origin] = origin
                paths = [str(root / source_folder), os.environ.get("PYTHONPATH", "")]
                self._environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
                self._require_package(root / source_folder, role, origin)
        if self.variant.commit and not self._moved and not repository.is_slotwise:
            raise UsageError(
                f"{repository.root} is not slotwise's repository, and holds none of the plugins"
                " in use, so its revisions are all alike: name one with --use STAGE=FILE.py"
            )

    def _require_package(self, folder: Path, role: str, origin: str) -> None:
        """Python would quietly fall back on the installed copy."""
        if not _holds(folder, registry.installed(role)[origin].module):
            raise DoesNotRunError(f"{self.variant.label} does not run: it has no plugin {origin}")

    def call(
        self, *arguments: str, is_quiet: bool = True, timeout: float | None = None
    ) -> "subprocess.CompletedProcess[str]":
        """Run a slotwise command with the variant's options."""
        options, moved = self.variant.options, self._moved
        options = options._replace(
            use={role: moved.get(origin, origin) for role, origin in options.use.items()},
            added=tuple((role, moved.get(origin, origin)) for role, origin in options.added),
        )
        name, *rest = arguments
        return subprocess.run(
            [sys.executable, str(self._launcher), name, *arguments_for(options), *rest],
            cwd=self.scratch,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if is_quiet else None,
            errors="replace",
            timeout=timeout,
            check=False,
        )

    def failure(self, done: "subprocess.CompletedProcess[str]") -> DoesNotRunError:
        last_line = (done.stderr or "").strip().rpartition("\n")[2].removeprefix("Error: ")
        cause = last_line.replace(f"{self.scratch}/export/", "") or f"exit status {done.returncode}"
        return DoesNotRunError(f"{self.variant.label} does not run: {cause}")

    def attribute(self, info: RunInfo) -> RunInfo:
        """An export knows neither its commit nor where its plugins live."""
        commit = self.variant.commit
        if not commit or not self._repository:
            return info
        homes = {there: home for home, there in self._moved.items()}
        plugins = {}
        for role, plugin in info.plugins.items():
            origin = plugin["origin"]
            plugins[role] = plugin | {"origin": homes.get(origin, origin)}
            is_built_in = origin in registry.built_in(role.partition(":")[0])
            if origin in homes or (is_built_in and self._repository.is_slotwise):
                plugins[role] |= {"commit": commit.hash, "dirty": False}
        if self._repository.is_slotwise:
            info = info._replace(commit=commit.hash, dirty=False)
        return info._replace(plugins=plugins)


def _package_folder(repository: Repository, role: str, origin: str) -> str | None:
    """Where the repository keeps the source of an installed plugin, if it does."""
    if is_file(origin) or origin in registry.built_in(role):
        return None
    point = registry.installed(role).get(origin)
    folders = [
        name for name in (".", "src") if point and _holds(repository.root / name, point.module)
    ]
    return folders[0] if folders else None


def _holds(folder: Path, module: str) -> bool:
    path = folder.joinpath(*module.split("."))
    return (path / "__init__.py").is_file() or path.with_suffix(".py").is_file()


@contextmanager
def tree_of(variant: Variant, repository: Repository | None) -> Iterator[Tree]:
    with tempfile.TemporaryDirectory(prefix="slotwise-") as scratch:
        yield Tree(variant, repository, Path(scratch).resolve())
