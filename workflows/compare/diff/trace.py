"""What every stage and pass makes of a shader, as plain data that any revision can write."""

import json
import subprocess
from collections.abc import Callable
from typing import Final, NamedTuple

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.compare.tree import Tree
from slotwise.workflows.pipeline import Pipeline
from slotwise.workflows.runner.artifact import Artifact

ERROR: Final = "error"  # stands for the stage, in the last step of a compilation that failed
_TIMEOUTS_ALLOWED: Final = 10  # a trace has many stages, and prints them all


class Step(NamedTuple):
    stage: str
    pass_name: str  # empty at the stage's end
    text: str
    code: str = ""  # in hex, after the last stage


def trace(
    source: bytes, suffix: str, ordinal: int, options: Options, tell: Callable[[Step], None]
) -> bool:
    """Tells each step as it happens, and returns whether the shader compiled."""

    def observe(stage: str, pass_name: str, artifact: Artifact) -> None:
        code = artifact.value.code.hex() if artifact.stage == "encode" else ""
        tell(Step(stage, pass_name, artifact.show(), code))

    pipeline = Pipeline(options)
    if ordinal:
        first = next(pipeline.each(source, suffix, "parse"))
        if ordinal >= first.shaders and not first.error:
            raise UsageError(f"--shader {ordinal}: the last shader is {first.shaders - 1}")
    compiled = next(pipeline.each(source, suffix, observer=observe, first=ordinal))
    if compiled.error:
        tell(Step(ERROR, "", str(compiled.error)))
    return not compiled.error


def trace_in(tree: Tree, file: str, ordinal: int) -> list[Step]:
    """In a process of its own, which a plugin may crash or hang."""
    lines = tree.scratch / "trace"
    arguments = ["trace", f"--json={lines}", f"--shader={ordinal}", "--", file]
    seconds = _TIMEOUTS_ALLOWED * tree.variant.options.timeout
    try:
        done = tree.call(*arguments, timeout=seconds)
        if not lines.exists():
            raise tree.failure(done)
        ending = f"the compiler ended with status {done.returncode}"
    except subprocess.TimeoutExpired:
        ending = f"the compiler did not finish in {seconds:g} s"
    whole_lines = lines.read_text().split("\n")[:-1] if lines.exists() else []
    steps = [Step(*json.loads(line)[: len(Step._fields)]) for line in whole_lines]
    is_over = steps and (steps[-1].code or steps[-1].stage == ERROR)
    return steps if is_over else [*steps, Step(ERROR, "", ending)]
