"""The facts about an instruction's result."""

from typing import Final

from slotwise.artifacts.ssa import op as traits
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FRSQ
from slotwise.artifacts.ssa.ops.core import EXTRACT
from slotwise.artifacts.ssa.ops.machine import ALU
from slotwise.artifacts.ssa.ops.registry import OPS
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.facts import directions, floats, integers
from slotwise.stages.optimize.facts.kinds import SELECTS
from slotwise.stages.optimize.facts.known import (
    BOOLEAN,
    INPUT,
    UNKNOWN,
    Facts,
    either,
    float_within,
)

_BY_OP: Final = floats.TRANSFERS | integers.TRANSFERS
_TRANSFERS: Final = [_BY_OP.get(op) for op in OPS.values()]  # by index


def infer(instr: Instr, known: list[Facts]) -> Facts:
    """`known` has the facts about the operands, by their numbers."""
    op = instr.op
    args = instr.args
    if op is EXTRACT or not args:
        return INPUT
    if op is FMUL:
        if args[0] is args[1]:
            return floats.square(known[args[0].number])
        if (args[0].op is FRSQ or args[1].op is FRSQ) and directions.normalizer(instr):
            return float_within(-directions.LIMIT, directions.LIMIT, 0)
        return floats.multiply(known[args[0].number], known[args[1].number])
    if op is FADD:
        facts = floats.add(known[args[0].number], known[args[1].number])
        if directions.LIMIT < facts.high < directions.MOST_TERMS + 1 and directions.is_cosine(
            instr
        ):
            return float_within(max(facts.low, -directions.LIMIT), directions.LIMIT, facts.flags)
        return facts
    transfer = _TRANSFERS[op.index]
    if transfer is not None:
        return transfer(known[args[0].number], known[args[-1].number])
    if op.traits & traits.BOOLEAN:
        return BOOLEAN
    if SELECTS[op.index]:
        return either(known[args[1].number], known[args[2].number])
    return INPUT if op.result == traits.BITS and op is not ALU else UNKNOWN
