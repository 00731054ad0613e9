"""The plugins that some options choose, their settings, and the fingerprints of their code."""

import sys
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Final

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.cache.fingerprint import fingerprint
from slotwise.artifacts.cache.sources import Source, own_closure
from slotwise.plugins import registry
from slotwise.plugins.errors import UsageError, unknown
from slotwise.plugins.hooks import ROLES, STAGES
from slotwise.plugins.loading import load
from slotwise.plugins.manager import Plugin
from slotwise.plugins.options import DEFAULT_TIMEOUT, Options, convert
from slotwise.stages.context import Setting
from slotwise.workflows.runner.artifact import module_for
from slotwise.workflows.runner.failure import decode

STEPS: Final = "slotwise.workflows.runner.steps"
# Every stage passes through these. What they import counts only where a stage needs it.
_RUNNER: Final = (
    "slotwise.artifacts.envelope",
    "slotwise.plugins.manager",
    "slotwise.workflows.pipeline",
    "slotwise.workflows.runner.artifact",
    "slotwise.workflows.runner.failure",
    "slotwise.workflows.runner.toolchain",
    "slotwise.workflows.runner.turn",
)
_ADDED_HOOKS: Final = {"optimize": "run_pass", "encode": "measure"}


@cache
def verifier_fingerprint() -> str:
    return fingerprint(own_closure(["slotwise.workflows.runner.verification"], _RUNNER))


class Toolchain:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._front_ends: dict[str, Plugin] = {}
        self._plugins: dict[str, Plugin] = {}
        self._fingerprints: dict[Plugin, str] = {}
        self._wholes: dict[Plugin, str] = {}
        seconds = max(options.timeout, DEFAULT_TIMEOUT)
        for stage, origin in options.use.items():
            self._plugins[stage] = load(stage, origin, seconds)
        self.added = [load(role, origin, seconds) for role, origin in options.added]
        self.named = [*self._plugins.values(), *self.added]  # by the user
        _check_module_names(self.named)
        for name in options.settings:
            self._check_setting(name)

    @cached_property
    def has_outsiders(self) -> bool:
        return not all(plugin.is_built_in for plugin in self.named)

    def plugin(self, stage: str) -> Plugin:
        if stage not in self._plugins:
            self._plugins[stage] = load(stage, registry.DEFAULTS[stage])
        return self._plugins[stage]

    def additions(self, stage: str) -> list[Plugin]:
        """The plugins that add passes to `optimize`, or metrics to `encode`."""
        hook = _ADDED_HOOKS.get(stage)
        found = {each.origin: each for each in self.named if hook and each.implements(hook)}
        return list(found.values())

    def settings(self, plugin: Plugin) -> dict[str, Setting]:
        settings = dict(plugin.defaults)
        for name, default in plugin.defaults.items():
            spelt = f"{plugin.role}.{name}"
            if spelt in self.options.settings:
                settings[name] = convert(spelt, self.options.settings[spelt], default)
        return settings

    def claimant(self, source: bytes, suffix: str) -> Plugin | None:
        """The front end that lists a file's suffix, or else one that knows its contents."""
        for plugin in self._each_front_end() if suffix else ():
            if suffix.lower() in plugin.suffixes:
                return plugin
        text = decode(source)
        return next(
            (each for each in self._each_front_end() if each.recognizes(text, source)), None
        )

    def front_end(self, name: str) -> Plugin:
        if "parse" in self._plugins:
            return self._plugins["parse"]
        if name not in self._front_ends:
            self._front_ends[name] = load("parse", name)
        return self._front_ends[name]

    def _each_front_end(self) -> Iterator[Plugin]:
        if "parse" in self._plugins:
            yield self._plugins["parse"]
            return
        yield from map(self.front_end, self._built_in_front_ends)
        yield from self._installed_front_ends

    @cached_property
    def _built_in_front_ends(self) -> list[str]:
        first = registry.USUAL_FRONT_END
        return sorted(registry.built_in("parse"), key=lambda name: name != first)

    @cached_property
    def _installed_front_ends(self) -> list[Plugin]:
        """Nobody asked for these, so a broken one must not stop the work."""
        plugins = []
        for name in registry.installed("parse"):
            try:
                plugins.append(self.front_end(name))
            except UsageError as error:
                print(f"warning: {error}", file=sys.stderr)
        return plugins

    def back_end(self) -> list[Plugin]:
        """The plugin of every stage after the front end, in order."""
        return [self.plugin(stage) for stage in STAGES if stage != "parse"]

    def whole_fingerprint(self, front_end: Plugin) -> str:
        if front_end not in self._wholes:
            self._wholes[front_end] = digest(*map(self.fingerprint, [front_end, *self.back_end()]))
        return self._wholes[front_end]

    def fingerprint(self, plugin: Plugin) -> str:
        """Covers all that decides what the plugin's stage makes of its input."""
        if plugin not in self._fingerprints:
            stage = plugin.role
            modules = [*_RUNNER, f"{STEPS}.{stage}", module_for(stage, "flat")]
            parts = [fingerprint(own_closure(modules, _RUNNER))]
            parts += [self.options.chip, repr(self.options.key)]
            parts += [self._describe(each) for each in (plugin, *self.additions(stage))]
            self._fingerprints[plugin] = digest(*parts)
        return self._fingerprints[plugin]

    def _describe(self, plugin: Plugin) -> str:
        return repr((fingerprint(plugin.sources), self.settings(plugin), plugin.versions))

    def _check_setting(self, spelt: str) -> None:
        role, dot, name = spelt.partition(".")
        if not dot:
            raise UsageError(f"{spelt!r} does not have the form STAGE.NAME")
        if role not in ROLES:
            raise unknown("stage", role, ROLES)
        if role == "parse":
            plugins = list(self._each_front_end())
        elif role in STAGES:
            plugins = [self.plugin(role)]
        else:
            plugins = [plugin for plugin in self.added if plugin.role == role]
        known = [name for plugin in plugins for name in plugin.defaults]
        if not known:
            raise UsageError(f"{spelt}: the {role} plugin declares no SETTINGS")
        if name not in known:
            raise unknown(f"setting of {role}", name, known)
        for plugin in plugins:
            self.settings(plugin)


def _check_module_names(plugins: list[Plugin]) -> None:
    """A process has one module of a name, so a plugin could get another's helper."""
    first: dict[str, Source] = {}
    for plugin in plugins:
        for name, source in plugin.outside_sources.items():
            known = first.setdefault(name, source)
            if known.digest != source.digest and source.path != plugin.path:
                raise UsageError(f"{known.path} and {source.path} cannot both be the module {name}")
