"""Says whether a binary computes what its source means."""

from collections.abc import Callable
from typing import Final

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.program.program import Program
from slotwise.artifacts.ssa.shader import Shader
from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG, Verdict
from slotwise.stages.assembly.decode import decode
from slotwise.stages.context import Context
from slotwise.stages.simulate.simulator import Simulator
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import Chip
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.reference import Reference
from slotwise.stages.verify.routes import Route, plan_routes
from slotwise.stages.verify.seeded import CaseMaker
from slotwise.stages.verify.trials import CASES, run_trials
from slotwise.stages.verify.vectors import Example, read_examples
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import Outcome, RunError

_VECTORS: Final = "vectors"


def verify(
    source: Program | Shader,
    binary: Binary,
    chip: Chip,
    key: ShaderKey,
    copy: Binary | None = None,
    row: bytes | None = None,
    cases: int = CASES,
) -> Verdict:
    """Compares with a row of vectors if that checks anything, and else with the interpreter.

    SSA must be as its front end made it. `copy` is the copy shader of a geometry shader.
    """
    shader = build(source, Context(chip, key)) if isinstance(source, Program) else source
    interface = Interface(shader)
    routes = plan_routes(interface, (copy or binary).binding, chip, key)
    copier = None if copy is None else decode(copy.code, chip)
    simulator = Simulator(decode(binary.code, chip), chip, binary.binding, copier)
    # The textures behind expected outputs do not relate gradients to levels.
    by_level = any(texture.by_level for texture in interface.textures.values())
    if row is not None and shader.stage in ("VS", "FS") and not by_level:
        verdict = _against_vectors(read_examples(row, interface), simulator.run, routes)
        if verdict.status != NOT_COMPARED:
            return verdict
    reference = Reference(source, interface, routes, chip, key)
    return run_trials(reference, CaseMaker(shader, interface), simulator.run, cases)


def _against_vectors(
    examples: list[Example], run: Callable[[Case], Outcome], routes: list[Route]
) -> Verdict:
    values = groups = 0
    for number, example in enumerate(examples):
        try:
            outcome = run(example.case)
        except RunError as error:
            return Verdict(WRONG, f"case {number}: the binary stopped: {error}", _VECTORS)
        verdict = example.judge(outcome, routes)
        if verdict.status == WRONG:
            return Verdict(WRONG, f"case {number}, {verdict.detail}", _VECTORS)
        values += verdict.values
        groups += outcome.groups
    return Verdict(RIGHT if values else NOT_COMPARED, "", _VECTORS, values, groups)
