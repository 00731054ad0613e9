"""A hash of all the code behind some modules: sources by content, libraries by version."""

import os
import site
import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.cache.sources import Source, digest_of, locate, names_in, read_source


def fingerprint(sources: dict[str, Source]) -> str:
    return digest(repr(sys.version_info[:2]), digest_of(sources), repr(library_versions(sources)))


def outside_closure(name: str, path: str) -> dict[str, Source]:
    """A plugin's module and what it imports from its own package or from uninstalled code."""
    found = {name: read_source(path, name)}
    home = root_of(name, path)
    waiting = list(found[name].imports)
    while waiting:
        other = waiting.pop()
        top = other.partition(".")[0]
        if other in found or not _is_foreign(top):
            continue
        root = home if PathFinder.find_spec(top, [home]) else _root_of_package(top)
        if root is None or (is_installed(root) and top != name.partition(".")[0]):
            continue
        if other_path := locate(root, other):
            found[other] = read_source(other_path, other)
            waiting += found[other].imports
    return found


def root_of(name: str, path: str) -> str:
    """The folder in which module `name` is looked up."""
    for _ in range(name.count(".") + 1 + path.endswith("/__init__.py")):
        path = os.path.dirname(path)
    return path


def library_versions(sources: dict[str, Source]) -> dict[str, str]:
    statements = {each for source in sources.values() for each in source.statements}
    imports = [[origin] if origin else names_in("", names) for origin, names in statements]
    tops = {name.partition(".")[0] for names in imports for name in names}
    foreign = [top for top in sorted(tops - sources.keys()) if _is_foreign(top)]
    return {top: version for top in foreign if (version := library_version(top))}


@cache
def library_version(top: str) -> str | None:
    """Read from the installer's folder names, since importlib.metadata is slow to import."""
    root = _root_of_package(top)
    if root is None:
        return None
    if version := _distributions(root).get(top.lower()):
        return version
    from importlib.metadata import version as version_of

    return " ".join([version_of(name) for name in _providers().get(top, ())]) or None


@cache
def _providers() -> dict[str, list[str]]:
    from importlib.metadata import packages_distributions

    return dict(packages_distributions())


@cache
def _distributions(root: str) -> dict[str, str]:
    names = [name for name in os.listdir(root) if name.endswith(".dist-info")]
    parts = [name.removesuffix(".dist-info").partition("-") for name in names]
    return {name.lower(): version for name, _, version in parts}


def _is_foreign(top: str) -> bool:
    ours = top in sys.stdlib_module_names or top in ("slotwise", "__main__")
    return top.isidentifier() and not ours


def _root_of_package(top: str) -> str | None:
    spec = find_spec(top)
    if spec is None:
        return None
    places = list(spec.submodule_search_locations or [spec.origin or ""])
    return os.path.dirname(places[0]) or None


def is_installed(root: str) -> bool:
    return root in site.getsitepackages() or root == site.getusersitepackages()
