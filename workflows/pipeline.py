"""The pipeline runner: takes a file's shaders through the stages, by way of the cache."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.envelope import is_artifact, is_edited
from slotwise.artifacts.errors import ShaderError
from slotwise.plugins.hooks import STAGES
from slotwise.plugins.manager import Plugin
from slotwise.plugins.options import Options, convert
from slotwise.plugins.registry import USUAL_FRONT_END
from slotwise.workflows.records import REFUSED
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.toolchain import STEPS, Toolchain
from slotwise.workflows.runner.turn import Observer, Turn

if TYPE_CHECKING:
    from slotwise.artifacts.cache.store import Cache

ORDER: Final = tuple(STAGES)
# The artifacts worth storing: small ones that follow costly work. The rest are quicker to remake.
_STORED: Final = ("optimize", "select", "encode")
_CACHE_LIMIT: Final = "SLOTWISE_CACHE_MB"


class Compiled(NamedTuple):
    """What became of one shader: an artifact or an error."""

    stage: str  # VS, FS, GS or CS; empty if that never became known
    ordinal: int
    artifact: Artifact | None
    error: CompileError | None
    times: dict[str, float]
    hashes: dict[str, str]
    shaders: int  # in its file

    def result(self) -> Artifact:
        if self.error:
            raise self.error
        assert self.artifact
        return self.artifact


class OpenFile:
    """A source file or a saved artifact. Parsed once, and only if the cache lacks a shader."""

    def __init__(self, source: bytes, suffix: str, front_end: Plugin) -> None:
        self.source = source
        self.suffix = suffix
        self.front_end = front_end
        self.digest = digest(source, suffix)
        self.count = 1  # of its shaders, as far as is known
        self._shaders: list[Artifact | ShaderError] = []

    def shader(self, turn: Turn) -> Artifact:
        with turn.running(self.front_end):
            if not self._shaders:
                self._shaders = _step("parse")(turn, self.front_end, self.source, self.suffix)
            turn.count = len(self._shaders)
            artifact = self._shaders[turn.ordinal]
            if isinstance(artifact, ShaderError):
                raise artifact
            turn.shader_stage = artifact.shader_stage
            return turn.accept(self.front_end, artifact)


class Pipeline:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.tools = Toolchain(options)
        self.cache = _user_cache() if options.cache and not options.validate else None
        self.on_start: Callable[[Turn, Plugin | str], None] | None = None
        self._segments: dict[tuple[Plugin, str], list[tuple[list[str], str]]] = {}

    def front_end(self, source: bytes, suffix: str) -> Plugin:
        claimant = None if is_artifact(source) else self.tools.claimant(source, suffix)
        return claimant or self.tools.front_end(USUAL_FRONT_END)

    def compile(
        self, source: bytes, until: str = "encode", observer: Observer | None = None, name: str = ""
    ) -> list[Compiled]:
        """Every shader of a source file or a saved artifact. `name` gives the file's suffix."""
        results = list(self.each(source, os.path.splitext(name)[1], until, observer))
        self.save()
        return results

    def save(self) -> None:
        """Write out what `each` has added to the cache."""
        if self.cache:
            self.cache.save()

    def each(
        self,
        source: bytes,
        suffix: str,
        until: str = "encode",
        observer: Observer | None = None,
        first: int = 0,
    ) -> Iterator[Compiled]:
        file, ordinal = self.open(source, suffix), first
        while ordinal == first or ordinal < file.count:
            yield self.shader(file, ordinal, until, observer)
            ordinal += 1

    def open(self, source: bytes, suffix: str) -> OpenFile:
        return OpenFile(source, suffix, self.front_end(source, suffix))

    def shader(
        self, file: OpenFile, ordinal: int, until: str = "encode", observer: Observer | None = None
    ) -> Compiled:
        """Ask for each shader once: compiling changes what the front end made."""
        turn = Turn(self.tools, observer)
        turn.on_start, turn.ordinal = self.on_start, ordinal
        turn.count = max(file.count, ordinal + 1)
        artifact = error = None
        try:
            if is_artifact(file.source):
                artifact = self._resume(turn, file.source, until)
            elif self.cache is None or observer or not _is_worth_caching(file, until):
                artifact = self._advance(turn, file.shader(turn), until)
            else:
                artifact = self._through_cache(turn, file, until)
        except CompileError as failure:
            error = failure
        stage, file.count = turn.shader_stage, turn.count
        return Compiled(stage, ordinal, artifact, error, turn.times, turn.hashes, file.count)

    def _advance(self, turn: Turn, artifact: Artifact, until: str) -> Artifact:
        for stage in ORDER[ORDER.index(artifact.stage) + 1 : ORDER.index(until) + 1]:
            plugin, step = self.tools.plugin(stage), _step(stage)
            with turn.running(plugin):
                artifact = turn.artifact(stage, step(turn, plugin, artifact.value))
                artifact = turn.accept(plugin, artifact)
        return artifact

    def _through_cache(self, turn: Turn, file: OpenFile, until: str) -> Artifact:
        """Each key covers the bytes that the previous segment made, not how it made them."""
        assert self.cache is not None
        artifact: Artifact | None = None
        data = b""
        made = digest(file.digest, str(turn.ordinal))
        for stages, code in self._segments_of(file.front_end, until):
            key = digest(made, code)
            if entry := self.cache.get(key):
                if not data:
                    turn.count = entry[2]
                artifact, data, turn.shader_stage = None, entry[0], entry[1]
            else:
                artifact = artifact or (Artifact.from_bytes(data) if data else file.shader(turn))
                artifact = self._advance(turn, artifact, stages[-1])
                data = artifact.to_bytes()
                self.cache.put(key, (data, turn.shader_stage, turn.count))
            made = digest(data)
            turn.hashes[stages[-1]] = made[:12]
        return artifact or Artifact.from_bytes(data)

    def _segments_of(self, front_end: Plugin, until: str) -> list[tuple[list[str], str]]:
        """Runs of stages that are cached as one, each with the fingerprint of its code."""
        if (front_end, until) not in self._segments:
            segments: list[list[Plugin]] = []
            for stage in ORDER[: ORDER.index(until) + 1]:
                plugin = front_end if stage == "parse" else self.tools.plugin(stage)
                if not segments or self._is_boundary(segments[-1][-1], plugin):
                    segments.append([])
                segments[-1].append(plugin)
            self._segments[front_end, until] = [
                ([plugin.role for plugin in plugins], digest(*map(self.tools.fingerprint, plugins)))
                for plugins in segments
            ]
        return self._segments[front_end, until]

    def _is_boundary(self, before: Plugin, after: Plugin) -> bool:
        if after.role == "allocate":
            return False  # spilling runs the scheduler again
        if before.role in _STORED or _runs_another_program(before):
            return True
        # Someone is probably editing it, and will come back for its input.
        return not after.is_built_in or bool(self.tools.additions(after.role))

    def _resume(self, turn: Turn, data: bytes, until: str) -> Artifact:
        artifact = _load_artifact(data)
        if ORDER.index(artifact.stage) > ORDER.index(until):
            raise CompileError(REFUSED, f"this artifact is from {artifact.stage}, after {until}")
        fits = (artifact.chip, artifact.key) == (self.options.chip, self.options.key)
        if not fits and artifact.stage != "parse":
            made_for = f"the chip {artifact.chip}" if artifact.key == turn.key else "another key"
            raise CompileError(REFUSED, f"this artifact was made for {made_for}")
        turn.shader_stage = artifact.shader_stage
        try:
            return self._advance(turn, turn.artifact(artifact.stage, artifact.value), until)
        except CompileError as error:
            if error.status == REFUSED or self.tools.has_outsiders or not is_edited(data):
                raise
            # No validator knows all that the later stages take for granted.
            raise CompileError(REFUSED, f"this artifact is unusable as edited: {error}") from error


def _user_cache() -> "Cache":
    from slotwise.artifacts.cache.store import Cache  # SQLite is slow to import

    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    megabytes = convert(_CACHE_LIMIT, os.environ.get(_CACHE_LIMIT) or "1024", 0)
    return Cache(os.path.join(base, "slotwise"), megabytes << 20)


def _is_worth_caching(file: OpenFile, until: str) -> bool:
    return until != "parse" or _runs_another_program(file.front_end)


def _runs_another_program(plugin: Plugin) -> bool:
    return plugin.implements("versions")


def _load_artifact(data: bytes) -> Artifact:
    """An artifact from outside, which may be anything."""
    try:
        artifact = Artifact.from_bytes(data)
        artifact.validate()
        artifact.show()  # it reads the fields that the rules say nothing about
    except Exception as error:  # data of the wrong shape can fail in any way
        raise CompileError(REFUSED, f"this artifact is unusable: {error}") from error
    return artifact


@cache
def _step(stage: str) -> Any:
    return import_module(f"{STEPS}.{stage}").run
