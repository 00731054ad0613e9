"""The optimiser's passes, in order."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.core import IF, LOOP
from slotwise.artifacts.ssa.shader import Shader
from slotwise.stages.context import Context, Setting
from slotwise.stages.optimize.expand import Expansion
from slotwise.stages.optimize.flow.branches import flatten_branches
from slotwise.stages.optimize.flow.loops import improve_loops
from slotwise.stages.optimize.interface.expand import expand_interface
from slotwise.stages.optimize.reassociate.rebuild import Reassociation
from slotwise.stages.optimize.rules import expansions, floats, integers, logic, native
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.optimize.scales import defer_scales
from slotwise.stages.optimize.shorten import Shortening
from slotwise.stages.optimize.uses import count_uses
from slotwise.stages.passes.dead_code import remove_dead_code
from slotwise.stages.passes.runner import Pass, run_passes

SETTINGS: Final[dict[str, Setting]] = {
    "branch_groups": 4.5,  # what a branch is taken to cost, besides its arms
    "fetch_groups": 4.0,  # and a fetch
    "wide_sine": False,  # feed SIN and COS whole turns; unconfirmed (N6)
}

_GENERIC: Final = floats.RULES + logic.RULES + integers.RULES
RULE_SETS: Final = {
    "generic": _GENERIC + expansions.RULES,
    "wide_sine": _GENERIC + expansions.WIDE_SINE + expansions.RULES,
    "native": native.RULES,
}


@cache
def _index(name: str, generation: int) -> RuleIndex:
    return RuleIndex(RULE_SETS[name], generation)


def _generic_rules(context: Context) -> RuleIndex:
    name = "wide_sine" if context.settings["wide_sine"] else "generic"
    return _index(name, context.chip.generation)


def _simplify(shader: Shader, context: Context) -> bool:
    count_uses(shader.code)
    Expansion(context.chip, _generic_rules(context), shader).run()
    return True


def _reassociate(shader: Shader, context: Context) -> bool:
    Reassociation(context.chip, _generic_rules(context), shader).run()
    return True


def _shape(shader: Shader, context: Context) -> bool:
    Shortening(context.chip, _index("native", context.chip.generation), shader).run()
    return True


def _has(shader: Shader, op: Op) -> bool:
    for instr in shader.code:
        if instr.op is op:
            return True
    return False


_DEAD_CODE: Final[Pass] = ("dead-code", remove_dead_code)
_SIMPLIFY: Final[list[Pass]] = [("simplify", _simplify), _DEAD_CODE]


def optimize(shader: Shader, context: Context, extra_passes: Sequence[Pass] = ()) -> Shader:
    """`extra_passes` come first, and so see the shader as `lower` left it."""
    context.settings = SETTINGS | context.settings
    run_passes(shader, context, [*extra_passes, *_SIMPLIFY])
    run_passes(shader, context, [("interface", expand_interface), _DEAD_CODE])
    if _has(shader, IF) or _has(shader, LOOP):
        run_passes(shader, context, [("flatten", flatten_branches), *_SIMPLIFY])
    if _has(shader, LOOP):
        run_passes(shader, context, [("loops", improve_loops), _DEAD_CODE])
    if run_passes(shader, context, [("scales", defer_scales)]):
        run_passes(shader, context, [_DEAD_CODE])
    run_passes(shader, context, [("reassociate", _reassociate), _DEAD_CODE])
    run_passes(shader, context, [("shape", _shape), _DEAD_CODE])
    return shader
