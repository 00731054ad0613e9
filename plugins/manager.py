"""A plugin: its hooks, what it declares, and the sources that it is made of."""

import os
from functools import cached_property
from types import ModuleType
from typing import Any

import pluggy

from slotwise.artifacts.cache.fingerprint import outside_closure
from slotwise.artifacts.cache.sources import Source, own_closure
from slotwise.plugins.errors import UsageError, guarded, unknown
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
        with guarded(f"{self}: SETTINGS is not a dictionary"):
            self.defaults: dict[str, Any] = {**getattr(module, "SETTINGS", {})}
        self.suffixes = [suffix.lower() for suffix in self._names("SUFFIXES")]
        self.higher_is_better = self._names("HIGHER_IS_BETTER")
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
        with guarded(f"{self} cannot tell its versions"):
            return {str(name): str(text) for name, text in (self.hook.versions() or {}).items()}

    def recognizes(self, text: str, source: bytes) -> bool:
        with guarded(f"{self} failed to look at a file"):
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

    def _names(self, attribute: str) -> list[str]:
        """Those that an attribute of the module lists."""
        names = getattr(self.module, attribute, ())
        if isinstance(names, str):
            return [names]
        with guarded(f"{self}: {attribute} is not a list of names"):
            return [str(name) for name in names]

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
