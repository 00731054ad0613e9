"""Which source files a module depends on, found without running them.

Imports are found by pattern, because parsing the whole compiler would take longer than a cached
run. The pattern errs one way: prose that reads like an import only adds a dependency.
"""

import os
import re
from collections.abc import Container, Iterable
from functools import cache
from typing import Final, NamedTuple

from slotwise.artifacts.cache.digest import digest

# Holds artifacts/ and stages/, in a checkout as in an installation.
ROOT: Final = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
PACKAGE: Final = "slotwise"
PREFIX: Final = f"{PACKAGE}."

_IMPORT: Final = re.compile(r"import\b[ \t]*(\([^)#]*(?:#.*\n[^)#]*)*\)|[^\n;#]*)")
_FROM: Final = re.compile(r"\bfrom[ \t]*([\w.]+)[ \t]*$")
_IMPORTED: Final = re.compile(r"#.*|\bas\s+\w+|([\w.]+)")


class Source(NamedTuple):
    path: str
    digest: str
    statements: list[tuple[str, str]]  # what follows `from`, or "", and what follows `import`

    @property
    def imports(self) -> list[str]:
        """Modules, and for `from a import b` also a.b, which may be one."""
        return [name for origin, names in self.statements for name in names_in(origin, names)]

    @property
    def is_package(self) -> bool:
        return self.path.endswith("/__init__.py")


_READ: Final[dict[str, Source]] = {}


def locate(root: str, name: str) -> str | None:
    """The file of module `name`, below a folder that could stand in `sys.path`."""
    base = f"{root}/{name.replace('.', '/')}"
    for path in (base + ".py", base + "/__init__.py"):
        if os.path.isfile(path):
            return path
    return None


def _contents(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def read_source(path: str, name: str) -> Source:
    data = _contents(path)
    package = name if path.endswith("/__init__.py") else name.rpartition(".")[0]
    statements = _statements(data.decode(errors="replace"), package)
    return Source(path, digest(data), [*statements, (name.rpartition(".")[0], "")])


def _statements(text: str, package: str) -> list[tuple[str, str]]:
    text = text.replace("\r", "").replace("\\\n", " ")
    found: list[tuple[str, str]] = []
    for statement in _IMPORT.finditer(text):
        at = statement.start()
        origin = _FROM.search(text, text.rfind("\n", 0, at) + 1, at)
        found.append((_absolute(origin[1], package) if origin else "", statement[1]))
    return found


def names_in(origin: str, imported: str) -> list[str]:
    names = [name for name in _IMPORTED.findall(imported) if name]
    return [origin, *[f"{origin}.{name}" for name in names]] if origin else names


def _absolute(module: str, package: str) -> str:
    name = module.lstrip(".")
    if name == module:
        return name
    parent = package.rsplit(".", len(module) - len(name) - 1)[0]
    return f"{parent}.{name}".strip(".")


@cache
def own_source(name: str) -> Source | None:
    """A module of slotwise's, as it was when this process first asked."""
    if not name.startswith(PREFIX):
        return None
    path = locate(ROOT, name.removeprefix(PREFIX))
    return _READ.setdefault(name, read_source(path, name)) if path else None


def edited_source() -> str | None:
    """A file of slotwise's that is no longer as `own_source` has it."""
    for source in list(_READ.values()):
        if not os.path.isfile(source.path) or digest(_contents(source.path)) != source.digest:
            return source.path
    return None


@cache
def own_imports(name: str) -> list[str]:
    source = own_source(name)
    found: list[str] = []
    for origin, imported in source.statements if source else ():
        # Every start-up comes through here, so names are read only where they may be modules.
        if (module := own_source(origin)) and not module.is_package:
            found.append(origin)
        elif not origin or origin.startswith(PACKAGE):
            found += filter(own_source, names_in(origin, imported))
    return found


def own_closure(names: Iterable[str], barriers: Container[str] = ()) -> dict[str, Source]:
    """Those of `names` that are slotwise's modules, and all of its modules that they import.

    What one of the `barriers` imports is left out.
    """
    found: dict[str, Source] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name not in found and (source := own_source(name)):
            found[name] = source
            if name not in barriers:
                waiting += own_imports(name)
    return found


def digest_of(sources: dict[str, Source]) -> str:
    return digest("".join([name + sources[name].digest for name in sorted(sources)]))
