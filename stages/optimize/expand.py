"""The sweep that leaves only what the chip has. Rules do most; here is what they cannot say."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.alu import AND, FADD, IADD, UDIV, UREM
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT
from slotwise.artifacts.ssa.ops.deref import SAMPLE, SAMPLE_LOD
from slotwise.artifacts.ssa.ops.lowered import UNIFORM_INDEXED
from slotwise.artifacts.ssa.ops.native import FLOOR_TO_INT, WHOLE_TO_INT, WHOLE_TO_UINT
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.optimize import division
from slotwise.stages.optimize.doubles import DOUBLE, expand_double
from slotwise.stages.optimize.facts.kinds import is_constant
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.optimize.sweep import Sweep
from slotwise.stages.target.chips import Chip

_INDEX_MASK: Final = MASK >> 4  # a vec4 has 16 bytes


def _plain_index(index: Instr) -> Instr:
    """Mesa turns an index into a byte address and back, which masks it.

    One that was converted from a float is in range with the mask only if it is without.
    """
    if index.op is not AND or not is_constant(index.args[1], _INDEX_MASK):
        return index
    value = index.args[0]
    source = value.args[0] if value.op is IADD and value.args[1].op is CONST else value
    return value if source.op in (WHOLE_TO_INT, WHOLE_TO_UINT, FLOOR_TO_INT) else index


def _without_added_zero(coordinate: Instr) -> Instr:
    """Precise code keeps x + 0, for the sign of a zero, which no lookup heeds."""
    adds_zero = coordinate.op is FADD and is_constant(coordinate.args[1], 0)
    return coordinate.args[0] if adds_zero else coordinate


class Expansion(Sweep):
    def __init__(self, chip: Chip, rules: RuleIndex, shader: Shader) -> None:
        super().__init__(chip, rules, shader)
        self._words: dict[int, list[Instr]] = {}  # of each double, by its tuple's number

    def rewrite(self, op: Op, args: list[Instr]) -> Instr | None:
        if (op is UDIV or op is UREM) and args[1].op is CONST:
            divisor = args[1].attrs[0]
            if divisor & (divisor - 1):
                divide = division.quotient if op is UDIV else division.remainder
                return divide(self, args[0], divisor)
        return super().rewrite(op, args)

    def arithmetic(self, instr: Instr) -> Instr:
        if DOUBLE[instr.op.index]:
            return expand_double(self, instr.op, instr.args)[0]
        return self.make(instr.op, instr.args, instr)

    def other(self, instr: Instr) -> Instr:
        if instr.op is EXTRACT and DOUBLE[instr.args[0].op.index]:
            return self._words[instr.args[0].number][instr.attrs[0]]
        if instr.op is UNIFORM_INDEXED:
            instr.args[1] = _plain_index(instr.args[1])
        elif instr.op is SAMPLE or instr.op is SAMPLE_LOD:
            instr.args = [_without_added_zero(arg) for arg in instr.args]
        value = super().other(instr)
        if DOUBLE[instr.op.index]:
            self._words[value.number] = expand_double(self, instr.op, instr.args)
        return value
