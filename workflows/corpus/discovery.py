"""Which files of some paths are shaders, and what each is called."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.limits import FILE_BYTES
from slotwise.plugins.errors import UsageError
from slotwise.plugins.manager import Plugin
from slotwise.workflows.pipeline import Pipeline

STDIN: Final = "-"
STARTER: Final = os.path.join(os.path.dirname(os.path.dirname(__file__)), "starter")


class SourceFile(NamedTuple):
    path: str  # its identity: below the root of the whole corpus
    below: str  # below the path that the user gave
    file: str  # absolute; empty for standard input
    size: int
    digest: str
    front_end: Plugin
    held: bytes | None  # the contents of a stream, which cannot be read twice
    error: str = ""  # why it cannot be read

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.below)[1]

    def read(self) -> bytes:
        return read_source(self.file) if self.held is None else self.held


def read_source(file: str) -> bytes:
    """Reads just past the limit on size, so that the pipeline refuses the file."""
    if file == STDIN:
        return sys.stdin.buffer.read(FILE_BYTES + 1)
    with open(file, "rb") as opened:
        size = os.fstat(opened.fileno()).st_size  # 0 for a pipe
        return opened.read(min(size or FILE_BYTES, FILE_BYTES) + 1)


class Corpus:
    def __init__(self, paths: Sequence[str], pipeline: Pipeline, only: set[str] | None) -> None:
        self.files: list[SourceFile] = []
        self.passed_over: list[tuple[str, str]] = []  # each with the reason
        self.roots = list(dict.fromkeys(p if p == STDIN else os.path.abspath(p) for p in paths))
        self._pipeline = pipeline
        self._only = only
        self._seen: set[str] = set()
        self._visited: set[str] = set()
        on_disk = [root for root in self.roots if root != STDIN]
        for root in on_disk:
            if not os.path.exists(root):
                raise UsageError(f"there is no file or folder {os.path.relpath(root)}")
        folders = [root if os.path.isdir(root) else os.path.dirname(root) for root in on_disk]
        self._top = os.path.join(os.path.commonpath(folders), "") if folders else ""
        for root in self.roots:
            if root != STDIN and os.path.isdir(root):
                for file in self._walk(root):
                    self._add(file, file.removeprefix(os.path.join(root, "")), is_named=False)
            else:
                self._add(root, "stdin" if root == STDIN else os.path.basename(root), is_named=True)
        absent = sorted((only or set()) - self._seen)
        self.passed_over += [(path, "listed but not in the corpus") for path in absent]

    def _walk(self, root: str) -> Iterator[str]:
        # Links come last, so that a folder that is reached both ways keeps its own name.
        folders = [root]
        links: list[str] = []
        while folders or links:
            folder = (folders or links).pop()
            for entry in self._entries(folder):
                if entry.name.startswith("."):
                    self._pass_over(entry.path, "hidden")
                elif entry.is_symlink() and not os.path.exists(entry.path):
                    self._pass_over(entry.path, "a broken link")
                elif entry.is_dir():
                    (links if entry.is_symlink() else folders).append(entry.path)
                elif entry.is_file():
                    yield entry.path
                else:
                    self._pass_over(entry.path, "not a regular file")

    def _entries(self, folder: str) -> "list[os.DirEntry[str]]":
        real = os.path.realpath(folder)
        if real in self._visited:
            self._pass_over(folder, "a folder that was already read")
            return []
        self._visited.add(real)
        try:
            return sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self._pass_over(folder, f"unreadable ({error.strerror})")
            return []

    def _add(self, file: str, below: str, is_named: bool) -> None:
        path = below if file == STDIN else self._name(file)
        if path in self._seen or (self._only is not None and path not in self._only):
            return
        self._seen.add(path)
        source, error = b"", ""
        try:
            source = read_source(file)
        except OSError as failure:
            error = f"the file cannot be read: {failure.strerror}"
        suffix = os.path.splitext(below)[1]
        if is_named:
            front_end = self._pipeline.front_end(source, suffix)
        elif not (found := self._pipeline.tools.claimant(source, suffix)):
            self._pass_over(file, "not a shader")
            return
        else:
            front_end = found
        held = source if is_named and (file == STDIN or not os.path.isfile(file)) else None
        file = "" if file == STDIN else file
        self.files.append(
            SourceFile(path, below, file, len(source), digest(source), front_end, held, error)
        )

    def _name(self, file: str) -> str:
        return os.fsencode(file.removeprefix(self._top)).decode(errors="backslashreplace")

    def _pass_over(self, file: str, reason: str) -> None:
        self.passed_over.append((self._name(file), reason))
