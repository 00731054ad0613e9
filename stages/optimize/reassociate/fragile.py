"""Finds the sums and products whose last bit shaders rely on, although GLSL does not promise it.

Two idioms do. A hash such as fract(sin(x) * 43758.5) must give a lattice point the same value
from each neighbouring cell, or noise shows seams. And floor((n + 1) / 3), for whole n, is right
only because n + 1 is exact.
"""

from typing import Final

from slotwise.artifacts.ssa.ops import alu, native
from slotwise.artifacts.ssa.ops.alu import FADD, FFRACT, FMUL, FNEG, SELECT
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.arithmetic.floats import number
from slotwise.stages.optimize.facts.kinds import op_table

_AMPLIFYING: Final = 500.0
_HASH_DEPTH: Final = 9  # operations before the amplifying one; the sine takes five
_WRAP_DEPTH: Final = _HASH_DEPTH - 3  # above this, a fraction is the sine's own range reduction
_LOW_MANTISSA: Final = 0xFFF  # a constant with these bits clear is short enough to multiply exactly
_WAVES: Final = op_table([native.SIN_REDUCED, native.COS_REDUCED])
_ROUNDERS: Final = op_table([alu.FFLOOR, alu.FCEIL, alu.FTRUNC, alu.FROUND, alu.I2F, alu.U2F])
_STEPS: Final = op_table([alu.FFLOOR, alu.FCEIL, alu.FTRUNC, FFRACT, native.FLOOR_TO_INT])


class Fragile:
    """By position, which each instruction's `number` must be."""

    def __init__(self, code: list[Instr]) -> None:
        self.whole = [False] * len(code)  # a whole number, or a half
        self.stepped = [False] * len(code)  # on its way into floor or the like
        self.hashed = [0] * len(code)  # above 0: keep it as written
        end = len(code)  # nothing behind the last step matters
        while end and not _STEPS[code[end - 1].op.index]:
            end -= 1
        for position in range(end):
            self.whole[position] = self._is_whole(code[position])
        for position in range(end - 1, -1, -1):
            self._pass_back(code[position])

    def _is_whole(self, instr: Instr) -> bool:
        op, args = instr.op, instr.args
        if op is FADD or op is FMUL or op is SELECT:
            return self.whole[args[-1].number] and self.whole[args[-2].number]
        if op is CONST:
            return (
                instr.attrs[0] & _LOW_MANTISSA == 0 and (2.0 * number(instr.attrs[0])).is_integer()
            )
        return self.whole[args[0].number] if op is FNEG else _ROUNDERS[op.index]

    def _pass_back(self, instr: Instr) -> None:
        op, args = instr.op, instr.args
        is_term = op is FADD or op is FMUL or op is FNEG
        if _STEPS[op.index] or (is_term and self.stepped[instr.number]):
            for arg in args:
                self.stepped[arg.number] = True
        depth = self.hashed[instr.number]
        if depth > 1 and (is_term or _WAVES[op.index] or (op is FFRACT and depth > _WRAP_DEPTH)):
            for arg in args:
                self.hashed[arg.number] = max(self.hashed[arg.number], depth - 1)
        if op is FMUL and self.stepped[instr.number] and _amplifies_wave(args[0], args[1]):
            self.hashed[args[0].number] = _HASH_DEPTH


def _amplifies_wave(value: Instr, factor: Instr) -> bool:
    is_scaled_wave = _WAVES[value.op.index] and factor.op is CONST
    return is_scaled_wave and abs(number(factor.attrs[0])) > _AMPLIFYING
