"""Which kind of work an instruction is."""

from collections.abc import Iterable
from typing import Final

from slotwise.artifacts.ssa.op import Op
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


ARITHMETIC: Final = op_table(MEANINGS)
# Only ever an operand.
LEAF: Final = op_table([core.CONST, core.UNDEF, lowered.UNIFORM, machine.KCACHE, machine.PRELOADED])
SELECTS: Final = op_table(
    [
        *(alu.SELECT, native.SELECT_FEQ, native.SELECT_FGT, native.SELECT_FGE),
        *(native.SELECT_IGT, native.SELECT_IGE),
    ]
)


def unsigned(value: Instr) -> Instr:
    """The value under a negation."""
    return value.args[0] if value.op is alu.FNEG else value


def is_constant(value: Instr, bits: int) -> bool:
    return value.op is core.CONST and value.attrs[0] == bits
