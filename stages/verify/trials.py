"""Tries seeded cases until enough of them have been compared with the interpreter."""

from collections.abc import Callable
from typing import Final

from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.program.program import Program
from slotwise.artifacts.ssa.shader import Shader
from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG, Verdict
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.interpret.ssa import interpret_ssa
from slotwise.stages.target.chips import Chip
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.reference import Reference
from slotwise.stages.verify.routes import Route
from slotwise.stages.verify.seeded import STYLES, CaseMaker
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import Outcome, RunError

CASES: Final = 3
_STEPS_FOR_A_CASE: Final = 80_000  # on average, reruns included: past that, no more are begun


def run_trials(
    reference: Reference,
    maker: CaseMaker,
    run: Callable[[Case], Outcome],
    cases: int,
) -> Verdict:
    values = groups = compared = 0
    why = ""
    for seed in range(cases + len(STYLES)):
        case = maker.make(seed)
        try:
            expected = reference.expect(case)
        except RunError as error:
            why = why or str(error)
            continue
        try:
            outcome = run(case)
        except RunError as error:
            if reference.is_fragile(case):
                why = why or "its control flow is unstable under rounding"
                continue
            return Verdict(WRONG, f"case {seed}: the binary stopped: {error}")
        verdict = reference.judge(case, expected, outcome)
        if verdict.status == WRONG:
            return Verdict(WRONG, f"case {seed}, {verdict.detail}")
        why = why or verdict.detail
        values += verdict.values
        groups += outcome.groups
        compared += verdict.status == RIGHT
        if compared == cases or reference.steps > cases * _STEPS_FOR_A_CASE:
            break
    return (
        Verdict(RIGHT, "", values=values, groups=groups) if values else Verdict(NOT_COMPARED, why)
    )


def compare_shaders(
    before: Shader, after: Shader, chip: Chip, source: Program | None = None, cases: int = CASES
) -> Verdict:
    """Whether `after`, which holds no machine operation, means what `before` does.

    `before` is as its front end made it. If its `source` is given, that is what is interpreted.
    """
    interface = Interface(before)
    routes = [
        Route(output.location, channel, ("out", output.location), channel, stream)
        for output in interface.outputs
        for channel, stream in enumerate(output.variable.streams or (0, 0, 0, 0))
    ]
    reference = Reference(source or before, interface, routes, chip, ShaderKey())

    def run(case: Case) -> Outcome:
        return interpret_ssa(after, case, Rounding(chip))

    return run_trials(reference, CaseMaker(before, interface), run, cases)
