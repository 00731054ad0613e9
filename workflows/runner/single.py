"""Compiling one file on request, in this process where that is safe."""

import os
from typing import Final

from slotwise.artifacts.envelope import is_artifact, unpack
from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.plugins.options import Options
from slotwise.stages.target.chips import CHIPS, GENERATIONS
from slotwise.workflows.pipeline import Compiled, Pipeline
from slotwise.workflows.records import OK, REFUSED
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import CompileError

_WORTH_CACHING: Final = 8000  # bytes; a smaller source compiles faster than its keys are made


def compile_file(source: bytes, name: str, options: Options, until: str) -> list[Compiled]:
    """Other people's plugins run in a worker, which can be stopped if they hang."""
    options = options._replace(cache=options.cache and len(source) >= _WORTH_CACHING)
    pipeline = Pipeline(options)
    if not pipeline.tools.has_outsiders:
        return pipeline.compile(source, until, name=name)
    from slotwise.workflows.runner.job import Job
    from slotwise.workflows.runner.warm import run_warm

    job = Job(source, os.path.splitext(name)[1], until)
    code = [(plugin.outside_sources, plugin.versions) for plugin in pipeline.tools.named]
    answers = run_warm(job, options, code)
    results = []
    for a in answers:
        artifact = Artifact.from_bytes(a.artifact) if a.status == OK else None
        error = None if artifact else CompileError(a.status, a.error, a.line, a.column)
        results.append(
            Compiled(a.stage, a.ordinal, artifact, error, a.times, a.hashes, len(answers))
        )
    return results


def options_of_artifact(source: bytes, options: Options, keep_chip: bool) -> Options:
    """A saved artifact brings its chip and key, unless the user chose them."""
    if not is_artifact(source):
        return options
    try:
        saved = unpack(source)
    except InvalidArtifactError:
        return options  # the pipeline says what is wrong with it
    if not keep_chip and saved.chip in CHIPS:
        target = GENERATIONS[CHIPS[saved.chip].generation]
        options = options._replace(target=target, chip=saved.chip)
    return options._replace(key=saved.key) if options.key == ShaderKey() else options


def llvm_ir(lowered: Artifact) -> str:
    from slotwise.stages.llvm.convert import convert

    try:
        return convert(lowered.value)
    except ShaderError as error:
        raise CompileError(REFUSED, error.cause, error.line, error.column) from error
