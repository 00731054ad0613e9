"""Simulating a file's shaders against their source. Code that was judged before is not rerun."""

from functools import cached_property

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.envelope import is_artifact
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.verdict import NOT_COMPARED, Verdict
from slotwise.plugins.errors import describe_exception
from slotwise.stages.verify.verifier import verify
from slotwise.workflows.pipeline import Compiled, Pipeline
from slotwise.workflows.records import FAILED
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.job import Job
from slotwise.workflows.runner.toolchain import verifier_fingerprint
from slotwise.workflows.runner.turn import Turn


class Judge:
    def __init__(self, pipeline: Pipeline, job: Job) -> None:
        self._pipeline = pipeline
        self._job = job
        reader = pipeline.tools.fingerprint(pipeline.front_end(job.source, job.suffix))
        self._key = digest(verifier_fingerprint(), reader, job.suffix, job.source, job.vectors)

    @cached_property
    def _sources(self) -> list[Compiled]:
        """Parsed anew, since compiling changes what the front end made."""
        return list(self._pipeline.each(self._job.source, self._job.suffix, "parse"))

    def verdict(self, compiled: Compiled, copy: Binary | None) -> Verdict:
        if is_artifact(self._job.source):
            return Verdict(NOT_COMPARED, "a saved artifact has no source")
        cache, binary = self._pipeline.cache, compiled.result().value
        key = digest(self._key, repr((compiled.ordinal, binary.binding)), binary.code)
        if cache and (stored := cache.get(key)):
            return Verdict(*stored)
        source = self._sources[compiled.ordinal].result().value
        turn = Turn(self._pipeline.tools)
        turn.ordinal, turn.count = compiled.ordinal, compiled.shaders
        turn.shader_stage = compiled.stage
        if self._pipeline.on_start:
            self._pipeline.on_start(turn, "verification")
        try:
            verdict = verify(source, binary, turn.chip, turn.key, copy, self._job.vectors or None)
        except ShaderError as error:
            return Verdict(NOT_COMPARED, error.cause)
        except Exception as error:
            cause = f"verification raised {describe_exception(error)}"
            raise CompileError(FAILED, cause) from error
        if cache:
            cache.put(key, verdict)
        return verdict
