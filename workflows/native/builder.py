"""Building the libraries that are missing. A folder that does not compile stays interpreted."""

import fcntl
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.cache.fingerprint import library_version
from slotwise.artifacts.cache.sources import ROOT
from slotwise.artifacts.files import write_whole
from slotwise.artifacts.native.libraries import (
    MYPY_VERSION,
    file_name,
    folder,
    library_name,
    reach,
    stored,
)
from slotwise.workflows.native import translate

Say = Callable[[str], None]

_C_FLAGS: Final = (
    *("-O2", "-g0", "-w", "-DNDEBUG", "-fPIC", "-fvisibility=hidden"),
    *("-fwrapv", "-fno-strict-aliasing"),
    "-fno-plt",  # half of the time goes into calls of Python's own library
    "-ffp-contract=off",  # arithmetic must round as the interpreter's does
    "-fwhole-program",  # drops the unused part of mypyc's runtime before it is optimised
)
_EXPORTED: Final = """#include <Python.h>
#undef PyMODINIT_FUNC
#define PyMODINIT_FUNC __attribute__((visibility("default"), externally_visible)) PyObject *
"""
_KEPT_PER_FOLDER: Final = 24
_FAULT: Final = re.compile(r"^slotwise/(\S+)\.py:\d+: (?!note:|warning:)", re.MULTILINE)


def all_folders() -> list[str]:
    found = [
        ".".join(["slotwise", *marker.parent.relative_to(ROOT).parts])
        for top in ("artifacts", "stages")
        for marker in Path(ROOT, top).rglob("__init__.py")
    ]
    return sorted(package for package in found if folder(package).members)


def missing(packages: Iterable[str]) -> list[str]:
    files = stored(ROOT)
    return [package for package in _reached(packages) if file_name(package) not in files]


def _reached(packages: Iterable[str]) -> list[str]:
    return sorted({each for package in packages for each in reach(package)})


@cache
def obstacle() -> str | None:
    """Why nothing can be compiled here."""
    if not shutil.which(_linker()[0]):
        return "there is no C compiler"
    probe = [*_linker(), f"-I{sysconfig.get_path('include')}", "-fsyntax-only", "-xc", "-"]
    if subprocess.run(
        probe, input=b"#include <Python.h>", capture_output=True, check=False
    ).returncode:
        return "the C compiler does not work, or Python's C headers are not installed"
    if library_version("mypy") != MYPY_VERSION:
        return f"mypy {MYPY_VERSION} is not installed"
    return None


def build(packages: list[str], store: Path, say: Say, jobs: int | None = None) -> list[str]:
    """Put what `packages` lack into `store`. Returns the folders that are still missing."""
    store.mkdir(parents=True, exist_ok=True)
    lock = os.open(store, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)  # whoever waits here may find its work done
        with TemporaryDirectory(prefix="slotwise-") as temporary:
            work = Path(temporary)
            ready = _translate(missing(packages), work, say)
            ready.sort(key=lambda package: -_c_file(work, package).stat().st_size)
            with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
                list(pool.map(lambda package: _compile(package, work, store, say), ready))
    finally:
        os.close(lock)
    return missing(packages)


def _translate(wanted: list[str], work: Path, say: Say) -> list[str]:
    """Returns those of `wanted` that became C."""
    faulty = _copy_sources(wanted, work, say)
    while wanted := [package for package in wanted if faulty.isdisjoint(reach(package))]:
        involved = _reached(wanted)
        groups = {library_name(p): list(map(_path, folder(p).members)) for p in involved}
        say(f"compiling {', '.join(package.removeprefix('slotwise.') for package in wanted)}")
        done = subprocess.run(
            [sys.executable, "-P", translate.__file__, json.dumps(groups)],
            cwd=work,
            env=os.environ | {"PYTHONHASHSEED": "0"},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode == 0:
            break
        output = done.stdout + done.stderr
        say(output.strip())
        modules = {"slotwise." + path.replace("/", ".") for path in _FAULT.findall(output)}
        blamed = [package for package in involved if modules & folder(package).sources.keys()]
        faulty.update(blamed or involved)
        shutil.rmtree(work / "mypy", ignore_errors=True)
    return wanted


def _copy_sources(wanted: list[str], work: Path, say: Say) -> set[str]:
    """Returns the folders that were edited since their libraries were named."""
    edited = set()
    for package in _reached(wanted):
        for module, source in folder(package).sources.items():
            data = Path(source.path).read_bytes()
            write_whole(work / _path(module), data)
            if digest(data) != source.digest:
                say(f"{source.path} has just changed")
                edited.add(package)
    for directory, _, _ in os.walk(work / "slotwise"):
        Path(directory, "__init__.py").touch()
    return edited


def _compile(package: str, work: Path, store: Path, say: Say) -> None:
    """An edit elsewhere often leaves a folder's C as it was, and then its library serves again."""
    name = library_name(package)
    code = _EXPORTED + _c_file(work, package).read_text()
    for number, module in enumerate(folder(package).members):
        entry = (work / "c" / _path(module)).with_suffix(".c").read_text()
        code += entry.replace("PyInit___init__", f"unused_{number}")
    headers = [(work / "c" / f"__native_{library_name(each)}.h") for each in reach(package)]
    headers.append(work / "c" / f"__native_internal_{name}.h")
    made_of = digest(MYPY_VERSION, *_C_FLAGS, code, *[header.read_text() for header in headers])
    by_code = store / f"{name}-{made_of}.{sys.implementation.cache_tag}.c-hash"
    if not by_code.exists():
        source, library = work / f"{name}.c", work / f"{name}.so"
        source.write_text(code)
        includes = [f"-I{each}" for each in (work / "c", _runtime(), sysconfig.get_path("include"))]
        command = [*_linker(), *_C_FLAGS, *includes, str(source), "-s", "-o", str(library)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            say(f"{package} does not compile:\n{done.stderr[-2000:]}")
            return
        write_whole(by_code, library.read_bytes())
    by_code.touch()
    os.link(by_code, store / file_name(package))
    for old in sorted(store.glob(f"{name}-*"), key=os.path.getmtime)[:-_KEPT_PER_FOLDER]:
        old.unlink()


def _linker() -> list[str]:
    """The command that makes an extension module. CC replaces the compiler in it."""
    compiler, *flags = shlex.split(sysconfig.get_config_var("LDSHARED") or "cc -shared")
    return [*shlex.split(os.environ.get("CC") or compiler), *flags]


def _runtime() -> Path:
    spec = find_spec("mypyc")
    assert spec
    assert spec.origin
    return Path(spec.origin).with_name("lib-rt")


def _path(module: str) -> str:
    return module.replace(".", "/") + ".py"


def _c_file(work: Path, package: str) -> Path:
    return work / "c" / f"__native_{library_name(package)}.c"
