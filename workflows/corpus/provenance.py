"""What a run records about the code that made it."""

import os
import sys
from typing import Any, Final

from slotwise.artifacts.cache.fingerprint import is_installed, library_version, root_of
from slotwise.plugins.manager import Plugin
from slotwise.workflows.git import git_state, own_state
from slotwise.workflows.records import RunInfo
from slotwise.workflows.runner.toolchain import Toolchain
from slotwise.workflows.version import VERSION

_LIBRARIES: Final = ("llvmlite", "msgpack", "pluggy")


def describe_run(
    tools: Toolchain, front_ends: list[Plugin], corpus: list[str], verified: bool, fingerprint: str
) -> RunInfo:
    options = tools.options
    own = own_state()
    plugins = {plugin.role: plugin for plugin in tools.back_end()}
    if "parse" in options.use:
        plugins["parse"] = tools.plugin("parse")
    plugins |= {f"{plugin.role}:{plugin.name}": plugin for plugin in tools.added}
    everything = [*front_ends, *plugins.values()]
    versions = {"slotwise": VERSION, "python": sys.version.split()[0]}
    versions |= {name: library_version(name) or "" for name in _LIBRARIES}
    settings: dict[str, Any] = {}
    better: list[str] = []
    for plugin in everything:
        versions |= plugin.versions
        settings |= {f"{plugin.role}.{n}": value for n, value in tools.settings(plugin).items()}
        better += plugin.higher_is_better
    return RunInfo(
        corpus=corpus,
        target=options.target,
        chip=options.chip,
        key=options.key._asdict(),
        plugins={role: _describe_plugin(plugin, own) for role, plugin in plugins.items()},
        settings=settings,
        versions=versions,
        commit=own[0],
        dirty=own[1],
        verified=verified,
        fingerprint=fingerprint,
        higher_is_better=tuple(dict.fromkeys(better)),
    )


def _describe_plugin(plugin: Plugin, own: tuple[str, bool]) -> dict[str, Any]:
    commit, dirty = own if plugin.is_built_in else _outsider_state(plugin)
    return {"name": plugin.name, "origin": plugin.origin, "commit": commit, "dirty": dirty}


def _outsider_state(plugin: Plugin) -> tuple[str, bool]:
    folder = os.path.dirname(plugin.path)
    if is_installed(root_of(plugin.module.__name__, plugin.path)):
        return "", False  # a repository round the virtual environment is not the plugin's
    paths = [source.path for source in plugin.outside_sources.values()]
    return git_state(folder, *[path for path in paths if path.startswith(folder + os.sep)])
