"""Loading a plugin, be it built in, installed or a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from slotwise.artifacts.cache.fingerprint import is_installed, root_of
from slotwise.plugins import neighbours, registry
from slotwise.plugins.errors import UsageError, guarded, unknown
from slotwise.plugins.manager import Plugin
from slotwise.plugins.options import DEFAULT_TIMEOUT, is_file


def load(role: str, origin: str, seconds: float = DEFAULT_TIMEOUT) -> Plugin:
    """An outside plugin's import may take `seconds`."""
    loading = guarded(f"{role} plugin {os.path.basename(origin)} cannot be loaded")
    if is_file(origin):
        if not os.path.isfile(origin):
            raise UsageError(f"there is no plugin file {origin}")
        with loading, _time_limit(seconds):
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
    with loading, _time_limit(seconds):
        module = _import_entry_point(point.module)
    return Plugin(role, origin, module, point.dist.name if point.dist else point.module)


def _run_file(path: str) -> ModuleType:
    name = "slotwise_plugin_" + os.path.basename(path).removesuffix(".py").replace(".", "_")
    neighbours.admit(name, path)
    sys.modules.pop(name, None)
    return import_module(name)


def _import_entry_point(name: str) -> ModuleType:
    spec = find_spec(name)
    path = spec and spec.origin
    if path and is_file(path) and not is_installed(root_of(name, path)):  # an editable install
        neighbours.admit(name, path)
    return import_module(name)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Only where the alarm is free: in the main thread, and if our caller has not set it."""
    import signal
    import threading

    def ring(*_: object) -> None:
        raise TimeoutError(f"its import did not finish in {seconds:g} s (--timeout allows more)")

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous or signal.SIG_DFL)
