"""Folds a constant factor into the constants that its operand is made from."""

import math
from typing import Final

from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.ops.alu import FADD, FEXP2, FMAX, FMIN, FMUL, FNEG
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.arithmetic.floats import number
from slotwise.stages.optimize.builder import Builder
from slotwise.stages.optimize.facts.kinds import SELECTS

_DEEPEST: Final = 8
_NEAR_DEEPEST: Final = _DEEPEST - 2  # so that at most two roots square the factor
# Factors and constants within these sizes, and their reciprocals, cannot overflow together.
_LARGEST_FACTOR: Final = 1e6
_LARGEST_CONSTANT: Final = 1e9
# f(x) * k is f(x * k**power), for positive k.
_POWERS: Final = {alu.FABS: 1.0, alu.FRCP: -1.0, alu.FSQRT: 2.0, alu.FRSQ: -2.0}


def absorbs_scale(value: Instr, factor: Instr) -> bool:
    return _is_within(factor, _LARGEST_FACTOR) and _absorbs(value, 0)


def _is_within(constant: Instr, largest: float) -> bool:
    return 1.0 / largest < abs(number(constant.attrs[0])) < largest


def _absorbs(value: Instr, depth: int) -> bool:
    """Whether a multiple of the value takes no more instructions than the value."""
    op, args = value.op, value.args
    if op is CONST:
        return value.attrs[0] == 0 or _is_within(value, _LARGEST_CONSTANT)
    if value.uses > 1 or value.precise or depth == _DEEPEST:
        return False
    if op is FMUL:
        return _absorbs(args[1], depth + 1) or _absorbs(args[0], depth + 1)
    if op is FADD or op is FMIN or op is FMAX or SELECTS[op.index]:
        return _absorbs(args[-1], depth + 1) and _absorbs(args[-2], depth + 1)
    if op is FEXP2:
        return _takes_addend(args[0])
    if op is FNEG or op in _POWERS:
        return _absorbs(args[0], depth + 1 if op is FNEG else max(depth + 1, _NEAR_DEEPEST))
    return False


def _takes_addend(value: Instr) -> bool:
    if value.uses > 1 or value.precise:
        return False
    if value.op is FADD:
        return value.args[1].op is CONST
    return value.op is FMUL or value.op is alu.FMUL_LEGACY


def scaled(builder: Builder, value: Instr, factor: Instr) -> Instr:
    builder.setting = 0
    return _scaled(builder, value, number(factor.attrs[0]))


def _scaled(builder: Builder, value: Instr, factor: float) -> Instr:
    op, args = value.op, value.args
    if op is CONST:
        return builder.real(number(value.attrs[0]) * factor + 0.0)  # never -0
    if op is FNEG:
        return _scaled(builder, args[0], -factor)
    if op is FMUL:
        side = 1 if _absorbs(args[1], 0) else 0
        return builder.binary(FMUL, args[1 - side], _scaled(builder, args[side], factor))
    if op is FADD or op is FMIN or op is FMAX or SELECTS[op.index]:
        if factor < 0.0:
            op = FMAX if op is FMIN else FMIN if op is FMAX else op
        return builder.make(op, args[:-2] + [_scaled(builder, arg, factor) for arg in args[-2:]])
    if op is FEXP2:
        operand = builder.binary(FADD, args[0], builder.real(math.log2(abs(factor))))
    else:
        operand = _scaled(builder, args[0], math.pow(abs(factor), _POWERS[op]))
    size = builder.unary(op, operand)
    return size if factor > 0.0 else builder.unary(FNEG, size)
