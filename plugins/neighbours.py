"""Importing the modules of a plugin that is not installed, as its cache key saw them.

Python's own way would give the first plugin's `helper` to the second, keep one that has since been
edited, and trust bytecode that misses a quick edit. Each would store a wrong result.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Final

from slotwise.artifacts.cache.fingerprint import outside_closure, root_of
from slotwise.artifacts.cache.sources import Source
from slotwise.artifacts.native.finder import source_spec

_KNOWN: Final[dict[str, Source]] = {}
_FOLDERS: Final[list[str]] = []  # the latest plugin's first


class _KnownModules:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return source_spec(name, _KNOWN[name].path) if name in _KNOWN else None


class _OtherModules:
    """Asked last, for what no import statement names or is not Python source."""

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, _FOLDERS) if path is None else None


def admit(name: str, path: str) -> None:
    """Make way for the plugin whose module `name` is in the file `path`."""
    if not _FOLDERS:
        sys.meta_path[:] = [_KnownModules(), *sys.meta_path, _OtherModules()]
    _FOLDERS[:] = dict.fromkeys([root_of(name, os.path.abspath(path)), *_FOLDERS])
    sources = outside_closure(name, path)
    if any(_KNOWN.get(each, source) != source for each, source in sources.items()):
        for each in _KNOWN:
            sys.modules.pop(each, None)
        _KNOWN.clear()
    _KNOWN.update(sources)
