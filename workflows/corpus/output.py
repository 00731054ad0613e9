"""Writing each shader's binary and binding below a folder."""

import os
from collections import Counter
from contextlib import suppress
from itertools import count
from typing import Final

from slotwise.artifacts.files import write_whole
from slotwise.plugins.errors import UsageError
from slotwise.workflows.corpus.discovery import SourceFile
from slotwise.workflows.records import Row

_SUFFIXES: Final = (".bin", ".json")


class OutputFolder:
    """A shader's files are named after its source. Where that is not enough, stage and ordinal
    join the name, and then a number.
    """

    def __init__(self, folder: str, files: list[SourceFile]) -> None:
        self._folder = folder
        self._claims = Counter(_stem(file) for file in files)
        self._taken = set(self._claims)
        self._waiting: dict[str, list[Row]] = {}  # so that names do not depend on who is first
        self._awaited = self._claims.copy()
        self._inputs = {os.path.realpath(f.file) for f in files if f.file.endswith(_SUFFIXES)}

    def add(self, file: SourceFile, rows: list[Row]) -> None:
        stem = _stem(file)
        self._waiting.setdefault(stem, []).extend(rows)
        self._awaited[stem] -= 1
        if self._awaited[stem]:
            return
        rows = sorted(self._waiting.pop(stem), key=lambda row: (row.path, row.ordinal))
        for row in rows:
            self._write(stem if len(rows) == 1 else self._longer_name(stem, row), row)

    def _longer_name(self, stem: str, row: Row) -> str:
        wanted = f"{stem}.{row.stage.lower()}.{row.ordinal}"
        names = (wanted if n == 1 else f"{wanted}-{n}" for n in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def _write(self, name: str, row: Row) -> None:
        paths = [os.path.join(self._folder, name + suffix) for suffix in _SUFFIXES]
        for path in paths if self._inputs else ():
            if os.path.realpath(path) in self._inputs:
                raise UsageError(f"{path} is an input, and will not be written over")
        binary, binding = paths
        if row.is_sound:
            write_whole(binary, row.code)
            write_whole(binding, row.binding.encode() + b"\n")
            return
        with suppress(FileNotFoundError):  # an earlier run's pair would pass for this one's
            os.unlink(binary)
            os.unlink(binding)


def _stem(file: SourceFile) -> str:
    return os.path.splitext(file.below)[0]
