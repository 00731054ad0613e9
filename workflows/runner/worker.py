"""The process in which shaders are compiled, so that a crash or a hang costs only one of them.

It reads options and then lists of jobs from standard input, and writes an answer for each shader.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, Final

import msgpack

from slotwise.plugins.errors import UsageError
from slotwise.plugins.manager import Plugin
from slotwise.plugins.options import Options
from slotwise.workflows.pipeline import Compiled, OpenFile, Pipeline
from slotwise.workflows.records import FAILED
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.job import Answer, Job, Whereabouts
from slotwise.workflows.runner.turn import Turn

if TYPE_CHECKING:
    from slotwise.workflows.runner.verification import Judge

_BYTES_PER_TIMEOUT: Final = 30_000  # each of these in a source buys its stages the time again
_BUILT_IN_PATIENCE: Final = 20  # their work is bounded by steps, so they are slow before they hang
_CORES: Final = os.cpu_count() or 1


class _Compiler:
    def __init__(self, options: Options, notes: int) -> None:
        self._options = options
        self._notes = notes
        self._seconds = 0.0
        self.pipelines: list[Pipeline] = []

    def _watched(self, options: Options) -> Pipeline:
        pipeline = Pipeline(options)
        pipeline.on_start = self._begin
        self.pipelines.append(pipeline)
        return pipeline

    @cached_property
    def _pipeline(self) -> Pipeline:
        return self._watched(self._options)

    @cached_property
    def _copy_pipeline(self) -> Pipeline:
        key = self._options.key._replace(copy_shader=True)
        return self._watched(self._options._replace(key=key))

    def _begin(self, turn: Turn, culprit: Plugin | str) -> None:
        is_ours = isinstance(culprit, str) or culprit.is_built_in
        seconds = self._seconds * (_BUILT_IN_PATIENCE if is_ours else 1)
        place = Whereabouts(str(culprit), turn.shader_stage, turn.ordinal, turn.count, seconds)
        os.pwrite(self._notes, msgpack.packb(place), 0)
        # With no handler the kernel ends the process, even inside compiled code.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        if turn.tools.has_outsiders:  # which may take that alarm for a time limit of their own
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds * _CORES)

    def answers(self, job: Job) -> Iterator[Answer]:
        self._seconds = self._options.timeout * (1 + len(job.source) / _BYTES_PER_TIMEOUT)
        try:
            pipeline = self._pipeline
            code = pipeline.tools.whole_fingerprint(pipeline.front_end(job.source, job.suffix))
        except UsageError as error:  # this machine lacks a plugin, or an edit has just broken it
            yield Answer("", job.first, True, FAILED, str(error))
            return
        judge = None
        if job.verify:
            from slotwise.workflows.runner.verification import Judge

            judge = Judge(pipeline, job)
        copies = cache(lambda: self._copy_pipeline.open(job.source, job.suffix))
        for compiled in pipeline.each(job.source, job.suffix, job.until, first=job.first):
            stage, ordinal, _, _, times, hashes, count = compiled
            answer = Answer(stage, ordinal, ordinal + 1 >= count, times=times, hashes=hashes)
            try:
                answer = self._complete(job, compiled, answer, judge, copies)
            except CompileError as e:
                answer = answer._replace(
                    status=e.status, error=e.cause, line=e.line, column=e.column
                )
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            os.pwrite(self._notes, msgpack.packb(Whereabouts()), 0)
            yield answer._replace(fingerprint=code)

    def _complete(
        self,
        job: Job,
        compiled: Compiled,
        answer: Answer,
        judge: "Judge | None",
        copies: Callable[[], OpenFile],
    ) -> Answer:
        artifact = compiled.result()
        copy = None
        if job.for_driver and compiled.stage == "GS" and not self._options.key.copy_shader:
            copy = self._copy_pipeline.shader(copies(), compiled.ordinal).result().value
            artifact.value.binding["copy_shader"] = copy.binding | {"code": copy.code.hex()}
        if judge:
            verdict = judge.verdict(compiled, copy)
            answer = answer._replace(
                verdict=verdict.status,
                error=verdict.detail,
                against=verdict.against,
                metrics={"groups_executed": verdict.groups} if verdict.groups else {},
            )
        return answer._replace(artifact=artifact.to_bytes())


def serve(notes: int) -> None:
    """`notes` is a file that holds this process's whereabouts."""
    requests = msgpack.Unpacker(open(os.dup(0), "rb", 0), unicode_errors="surrogateescape")  # noqa: SIM115
    replies = os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    # A plugin's forked helper must not hold the pipe open, which would hide this process's death.
    os.register_at_fork(after_in_child=lambda: os.dup2(nothing, replies))
    os.dup2(2, 1)  # what a plugin prints must not mix with the answers
    sys.stdout = sys.stderr
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    sys.path[:], options = next(requests)
    compiler = _Compiler(Options.restore(options), notes)
    with suppress(BrokenPipeError), open(replies, "wb") as pipe:
        for jobs in requests:
            for job in jobs:
                for answer in compiler.answers(Job(*job)):
                    pipe.write(msgpack.packb(answer, unicode_errors="backslashreplace"))
                    pipe.flush()
                gc.collect(1)  # cheapest now, while the shader's objects are in the CPU's cache
            for pipeline in compiler.pipelines:
                pipeline.save()
