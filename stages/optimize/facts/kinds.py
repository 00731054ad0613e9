"""Which kind of work an instruction is."""

from collections.abc import Iterable
from typing import Final

from slotwise.artifacts.ssa.op import EFFECT, TUPLE, Op
from slotwise.artifacts.ssa.ops import alu, core, lowered, machine, native
from slotwise.artifacts.ssa.ops.registry import OPS
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.operations.table import MEANINGS


def op_table(ops: Iterable[Op]) -> list[bool]:
    """Whether each operation is among these, by its index."""
    table = [False] * len(OPS)
    for op in ops:
        table[op.index] = True
    return table


_LEAVES: Final = [core.CONST, core.UNDEF, lowered.UNIFORM, machine.KCACHE, machine.PRELOADED]
_MODIFIERS: Final = [alu.FNEG, alu.FABS, alu.FSAT, core.EXTRACT, core.PHI]
_FETCHES: Final = [op for op in OPS.values() if op.result == TUPLE and op is not machine.ALU_WIDE]
_TRANSFERS: Final = [op for op in OPS.values() if op.traits & EFFECT and op is not core.KILL]

ARITHMETIC: Final = op_table(MEANINGS)
LEAF: Final = op_table(_LEAVES)  # only ever an operand
FETCH: Final = op_table(_FETCHES)
FREE: Final = op_table(_LEAVES + _MODIFIERS + _FETCHES + _TRANSFERS)  # takes no ALU slot
TRANSCENDENTAL: Final = op_table(
    [
        *(alu.FRCP, alu.FRSQ, alu.FSQRT, alu.FEXP2, alu.FLOG2, alu.I2F, alu.U2F),
        *(alu.IMUL, alu.IMUL_HIGH, alu.UMUL_HIGH),
        *(native.SIN_REDUCED, native.COS_REDUCED, native.WHOLE_TO_UINT),
    ]
)
SELECTS: Final = op_table(
    [
        *(alu.SELECT, native.SELECT_FEQ, native.SELECT_FGT, native.SELECT_FGE),
        *(native.SELECT_IGT, native.SELECT_IGE),
    ]
)


def unsigned(value: Instr) -> Instr:
    """The value under a negation."""
    return value.args[0] if value.op is alu.FNEG else value
