"""One shader's turn with the plugins: calls them, times them, and blames them."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.plugins.errors import describe_exception
from slotwise.plugins.manager import Plugin
from slotwise.stages.context import Context
from slotwise.stages.target.chips import CHIPS
from slotwise.workflows.records import FAILED, ILLEGAL, REFUSED
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.toolchain import Toolchain

# Told the stage, the SSA pass that changed something or "" at the stage's end, and the result.
# Later work changes the artifact, so take its text or bytes at once.
Observer = Callable[[str, str, Artifact], None]


class Turn:
    def __init__(self, tools: Toolchain, observer: Observer | None = None) -> None:
        self.tools = tools
        self.chip = CHIPS[tools.options.chip]
        self.key = tools.options.key
        self.observer = observer
        self.on_start: Callable[[Turn, Plugin | str], None] | None = None  # for a watchdog
        self.ordinal = 0
        self.count = 1  # of the shaders in its file
        self.shader_stage = ""  # VS, FS, GS or CS, once that is known
        self.times: dict[str, float] = {}
        self.hashes: dict[str, str] = {}  # of the artifacts that went through the cache
        self.current: Plugin | None = None

    def artifact(self, stage: str, value: Any) -> Artifact:
        return Artifact(stage, self.chip.name, self.key, value)

    def context(self, plugin: Plugin) -> Context:
        context = Context(self.chip, self.key, self.tools.settings(plugin))
        if self.observer or self.tools.options.validate:
            context.after_pass = partial(self._after_pass, plugin.role)
        return context

    def call(self, plugin: Plugin, hook: str, **arguments: Any) -> Any:
        result = getattr(plugin.hook, hook)(context=self.context(plugin), **arguments)
        if result is None:
            raise CompileError(FAILED, f"{plugin} returned nothing from {hook}")
        return result

    def blaming(self, plugin: Plugin) -> "_Blame":
        """Turn whatever goes wrong in a `with` block into a `CompileError` that names `plugin`."""
        return _Blame(self, plugin, False)

    def running(self, plugin: Plugin) -> "_Blame":
        """The same for a whole stage, which is also timed."""
        return _Blame(self, plugin, True)

    def hand_to(self, plugin: Plugin | None) -> None:
        self.current = plugin
        if plugin and self.on_start:
            self.on_start(self, plugin)

    def accept(self, plugin: Plugin, artifact: Artifact) -> Artifact:
        """Check a stage's result as far as it deserves, and show it to the observer."""
        if self.tools.options.validate or not plugin.is_built_in:
            artifact.validate()
        if self.tools.options.validate:
            data = artifact.to_bytes()
            artifact = Artifact.from_bytes(data)
            if artifact.to_bytes() != data:
                raise InvalidArtifactError("its artifact does not survive a round trip")
        if self.observer:
            self.observer(plugin.role, "", artifact)
        return artifact

    def _after_pass(self, stage: str, name: str, shader: Any) -> None:
        artifact = self.artifact(stage if stage in ("ssa", "lower") else "optimize", shader)
        if self.tools.options.validate:
            try:
                artifact.validate()
            except InvalidArtifactError as error:
                raise InvalidArtifactError(f"after the pass {name}: {error}") from None
        if self.observer:
            self.observer(stage, name, artifact)


class _Blame:
    def __init__(self, turn: Turn, plugin: Plugin, is_timed: bool) -> None:
        self._turn = turn
        self._plugin = plugin
        self._outer = turn.current
        self._began = process_time() if is_timed else None

    def __enter__(self) -> None:
        self._turn.hand_to(self._plugin)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        turn, role = self._turn, self._plugin.role
        turn.hand_to(self._outer)
        if self._began is not None:
            turn.times[role] = turn.times.get(role, 0) + process_time() - self._began
        if isinstance(error, Exception | SystemExit) and not isinstance(error, CompileError):
            raise _failure_of(self._plugin, error) from error


def _failure_of(plugin: Plugin, error: BaseException) -> CompileError:
    if isinstance(error, ShaderError):
        cause = error.cause if plugin.is_built_in else f"{plugin}: {error.cause}"
        if isinstance(error.line, int) and isinstance(error.column, int):
            return CompileError(REFUSED, cause, error.line, error.column)
    if isinstance(error, InvalidArtifactError):
        return CompileError(ILLEGAL, f"{plugin} broke a rule: {error}")
    return CompileError(FAILED, f"{plugin} raised {describe_exception(error)}")
