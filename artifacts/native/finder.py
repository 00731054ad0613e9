"""The import hook that runs today's sources: compiled if they are, and never from stale code."""

import os
import sys
import time
from collections.abc import Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import Final

from slotwise.artifacts.cache.sources import PREFIX, ROOT, locate
from slotwise.artifacts.native.libraries import COMPILED, file_name, folder_of, reach, stored

SWITCH: Final = "SLOTWISE_NATIVE"  # 0 turns compiled modules off
_LIBRARY_SUFFIX: Final = "__mypyc"
_RECENT_SECONDS: Final = 2


class _SourceLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def source_spec(name: str, path: str) -> ModuleSpec | None:
    """Without bytecode, which misses an edit that keeps the size and falls in the same second."""
    return spec_from_file_location(name, path, loader=_SourceLoader(name, path))


class Finder:
    def __init__(self, files: dict[str, str]) -> None:
        self._files = files

    def library(self, package: str) -> str | None:
        if all(file_name(each) in self._files for each in reach(package)):
            return self._files[file_name(package)]
        return None

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("slotwise__") and name.endswith(_LIBRARY_SUFFIX):
            package: str | None = name.removesuffix(_LIBRARY_SUFFIX).replace("__", ".")
        else:
            package = folder_of(name) if name.startswith(COMPILED) else None
        if not (package and self._files and (library := self.library(package))):
            file = locate(ROOT, name.removeprefix(PREFIX)) if name.startswith(PREFIX) else None
            is_recent = file and time.time() - os.path.getmtime(file) < _RECENT_SECONDS
            return source_spec(name, file) if file and is_recent else None
        spec = ModuleSpec(name, ExtensionFileLoader(name, library), origin=library)
        spec.has_location = True
        return spec


def is_enabled() -> bool:
    return os.environ.get(SWITCH) != "0"


def install() -> None:
    sys.meta_path.insert(0, Finder(stored(ROOT) if is_enabled() else {}))
