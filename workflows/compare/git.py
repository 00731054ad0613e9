"""What comparisons ask of git. Nothing here changes a repository or its working tree."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from slotwise.plugins.errors import UsageError
from slotwise.workflows.report.wording import revision


class Commit(NamedTuple):
    hash: str
    subject: str

    @property
    def short(self) -> str:
        return revision(self.hash)


def _git(folder: Path, *arguments: str, environment: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *arguments],
            cwd=folder,
            env=os.environ | (environment or {}),
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise UsageError(f"git cannot be run: {error.strerror}") from error
    if done.returncode:
        raise UsageError(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n")


class Repository(NamedTuple):
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        try:
            return cls(Path(_git(folder, "rev-parse", "--show-toplevel")))
        except UsageError:
            return None

    @property
    def is_slotwise(self) -> bool:
        return all((self.root / name).exists() for name in ("workflows/launch.py", "stages"))

    def find(self, name: str) -> Commit | None:
        try:
            found = _git(self.root, "rev-parse", "--verify", "--end-of-options", name + "^{commit}")
        except UsageError:
            return None
        return self._log("--max-count=1", found)[0]

    def commit(self, name: str) -> Commit:
        if found := self.find(name):
            return found
        raise UsageError(f"{self.root} has no revision {name}")

    def between(self, old: Commit, new: Commit) -> list[Commit]:
        """From `old` to `new`, both included, along first parents."""
        if _git(self.root, "rev-list", "--max-count=1", f"{new.hash}..{old.hash}"):
            raise UsageError(f"{old.short} is not an ancestor of {new.short}")
        return [old, *reversed(self._log(f"{old.hash}..{new.hash}"))]

    def ending_at(self, new: Commit, count: int) -> list[Commit]:
        return self._log(f"--max-count={count}", new.hash)[::-1]

    def _log(self, *arguments: str) -> list[Commit]:
        # Two lines for each. The full stop keeps git from dropping an empty subject's.
        lines = _git(self.root, "rev-list", "--first-parent", "--format=%s.", *arguments, "--")
        parts = lines.split("\n") if lines else []
        return [
            Commit(header.removeprefix("commit "), subject[:-1])
            for header, subject in zip(parts[::2], parts[1::2], strict=True)
        ]

    def export(self, commit: Commit, folder: Path) -> None:
        """Through an index of its own, since `git archive` leaves out what .gitattributes names."""
        private = {"GIT_INDEX_FILE": f"{folder}.index"}
        plain = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
        _git(self.root, *plain, "read-tree", commit.hash, environment=private)
        _git(self.root, *plain, "checkout-index", "-a", f"--prefix={folder}/", environment=private)
        folder.mkdir(exist_ok=True)
