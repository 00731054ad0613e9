"""Loading a plugin, be it built in, installed or a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import pluggy

from slotwise.artifacts.cache.fingerprint import outside_closure
from slotwise.artifacts.cache.sources import Source, own_closure
from slotwise.plugins import registry
from slotwise.plugins.errors import UsageError, describe_exception, unknown
from slotwise.plugins.hooks import HOOKS, ROLES
from slotwise.plugins.marker import PROJECT
from slotwise.plugins.options import is_file


class Plugin:
    """A loaded module. Each has a manager to itself, so that only the chosen plugin is called."""

    def __init__(self, role: str, origin: str, module: ModuleType, distribution: str = "") -> None:
        self.role = role
        self.origin = origin  # what `--use` takes
        self.name = os.path.basename(origin)
        self.module = module
        self.distribution = distribution
        self.is_built_in = not (distribution or is_file(origin))
        self.defaults: dict[str, Any] = dict(getattr(module, "SETTINGS", {}))
        self.hook = self._register()
        self._check()

    def __str__(self) -> str:
        return f"{self.role} plugin {self.name}"

    def implements(self, hook: str) -> bool:
        return hasattr(self.hook, hook)

    @cached_property
    def outside_sources(self) -> dict[str, Source]:
        if self.is_built_in:
            return {}
        return outside_closure(self.module.__name__, self.path)

    @cached_property
    def sources(self) -> dict[str, Source]:
        """Its own module, and all that it imports short of libraries."""
        outside = self.outside_sources
        imported = [name for source in outside.values() for name in source.imports]
        return own_closure([self.module.__name__, *imported]) | outside

    @cached_property
    def versions(self) -> dict[str, str]:
        if not self.implements("versions"):
            return {}
        with _guarded(f"{self} cannot tell its versions"):
            return dict(self.hook.versions() or {})

    def recognizes(self, text: str, source: bytes) -> bool:
        with _guarded(f"{self} failed to look at a file"):
            return self.implements("recognize") and bool(
                self.hook.recognize(text=text, source=source)
            )

    @property
    def path(self) -> str:
        return self.module.__file__ or ""

    def _check(self) -> None:
        if not any(self.implements(hook) for hook in ROLES[self.role]):
            wanted = " or ".join(ROLES[self.role])
            raise UsageError(f"{self} has no function {wanted} marked with @hookimpl")
        for name, default in self.defaults.items():
            if type(default) not in (bool, int, float, str):
                raise UsageError(f"{self}: setting {name} is not a bool, int, float or str")

    def _register(self) -> pluggy.HookRelay:
        manager = pluggy.PluginManager(PROJECT)
        manager.register(self.module)
        specifications = ModuleType("hooks")  # only of its own hooks: pluggy reads each slowly
        for name in vars(manager.hook):
            if name not in HOOKS:
                raise UsageError(f"{self}: {unknown('hook', name, HOOKS)}")
            setattr(specifications, name, HOOKS[name])
        try:
            if vars(manager.hook):
                manager.add_hookspecs(specifications)
        except pluggy.PluginValidationError as error:
            raise UsageError(f"{self}: {error}") from None
        return manager.hook


def load(role: str, origin: str) -> Plugin:
    loading = _guarded(f"{role} plugin {os.path.basename(origin)} cannot be loaded")
    if is_file(origin):
        if not os.path.isfile(origin):
            raise UsageError(f"there is no plugin file {origin}")
        with loading:
            module = _run_file(origin)
        return Plugin(role, origin, module)
    built_in = registry.built_in(role)
    if origin in built_in:
        with loading:
            module = import_module(built_in[origin])
        return Plugin(role, origin, module)
    installed = registry.installed(role)
    if origin not in installed:
        raise unknown(f"{role} plugin", origin, [*built_in, *installed])
    point = installed[origin]
    with loading:
        module = import_module(point.module)
    return Plugin(role, origin, module, point.dist.name if point.dist else point.module)


@contextmanager
def _guarded(complaint: str) -> Iterator[None]:
    """For a plugin's code that runs on behalf of no one shader."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:  # a plugin may raise anything
        raise UsageError(f"{complaint}: {describe_exception(error)}") from error


def _run_file(path: str) -> ModuleType:
    """Run the file as it is now: Python's bytecode cache can miss a quick edit."""
    stem = os.path.basename(path).removesuffix(".py")
    module = ModuleType("slotwise_plugin_" + stem.replace(".", "_"))
    module.__file__ = path
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    if (folder := os.path.dirname(path)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(code, vars(module))
    finally:
        sys.dont_write_bytecode = writing
    return module
