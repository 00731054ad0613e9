"""Facts about the results of integer operations, from the facts about their operands."""

import math
from collections.abc import Callable
from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.optimize.facts.known import (
    BOOLEAN,
    INT_MAX,
    INT_MIN,
    UNKNOWN,
    Facts,
    integer_within,
)

_NARROW: Final = (1 << 24) - 1


def _aligned(bits: int) -> int:
    """Every bit from the lowest of these upwards."""
    return (bits | -bits) & MASK


def _add(a: Facts, b: Facts) -> Facts:
    return integer_within(a.least + b.least, a.most + b.most, _aligned(a.bits | b.bits))


def _subtract(a: Facts, b: Facts) -> Facts:
    return integer_within(a.least - b.most, a.most - b.least, _aligned(a.bits | b.bits))


def _multiply(a: Facts, b: Facts) -> Facts:
    corners = (a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most)
    bits = _aligned((a.bits & -a.bits) * (b.bits & -b.bits))
    return integer_within(min(corners), max(corners), bits)


def _multiply_narrow(a: Facts, b: Facts) -> Facts:
    return integer_within(0, min(a.bits, _NARROW) * min(b.bits, _NARROW))


def _multiply_high(a: Facts, b: Facts) -> Facts:
    return integer_within(0, a.unsigned_most() * b.unsigned_most() >> 32)


def _bitwise(a: Facts, b: Facts, bits: int) -> Facts:
    return BOOLEAN if a.is_boolean() and b.is_boolean() else integer_within(INT_MIN, INT_MAX, bits)


def _both(a: Facts, b: Facts) -> Facts:
    return _bitwise(a, b, a.bits & b.bits)


def _any(a: Facts, b: Facts) -> Facts:
    return _bitwise(a, b, a.bits | b.bits)


def _invert(a: Facts, _: Facts) -> Facts:
    return integer_within(~a.most, ~a.least)


def _shift_left(a: Facts, count: Facts) -> Facts:
    if count.least != count.most:
        return UNKNOWN
    by = count.least & 31
    return integer_within(a.least << by, a.most << by, a.bits << by & MASK)


def _shift_right(a: Facts, count: Facts) -> Facts:
    if count.least != count.most:
        return integer_within(0, a.unsigned_most())
    by = count.least & 31
    return integer_within(a.unsigned_least() >> by, a.unsigned_most() >> by, a.bits >> by)


def _shift_signed(a: Facts, count: Facts) -> Facts:
    if count.least != count.most:
        return integer_within(min(a.least, 0), max(a.most, 0))
    return integer_within(a.least >> (count.least & 31), a.most >> (count.least & 31))


def _signed_minimum(a: Facts, b: Facts) -> Facts:
    return integer_within(min(a.least, b.least), min(a.most, b.most))


def _signed_maximum(a: Facts, b: Facts) -> Facts:
    return integer_within(max(a.least, b.least), max(a.most, b.most))


def _unsigned_minimum(a: Facts, b: Facts) -> Facts:
    return integer_within(0, min(a.unsigned_most(), b.unsigned_most()))


def _from_float(a: Facts, _: Facts) -> Facts:
    if a.low < float(INT_MIN) or a.high > float(INT_MAX):
        return UNKNOWN
    return integer_within(min(0, math.floor(a.low)), max(0, math.ceil(a.high)))  # NaN gives 0


def _bit_position(a: Facts, _: Facts) -> Facts:
    return integer_within(-1, 32)


# Each takes the first and the last operand. What is always expanded needs none.
TRANSFERS: Final[dict[Op, Callable[[Facts, Facts], Facts]]] = {
    alu.IADD: _add,
    alu.ISUB: _subtract,
    alu.IMUL: _multiply,
    native.UMUL24: _multiply_narrow,
    alu.UMUL_HIGH: _multiply_high,
    alu.AND: _both,
    alu.OR: _any,
    alu.XOR: _any,
    alu.NOT: _invert,
    alu.SHL: _shift_left,
    alu.USHR: _shift_right,
    alu.ISHR: _shift_signed,
    alu.IMIN: _signed_minimum,
    alu.IMAX: _signed_maximum,
    alu.UMIN: _unsigned_minimum,
    native.WHOLE_TO_INT: _from_float,
    native.WHOLE_TO_UINT: _from_float,
    native.FLOOR_TO_INT: _from_float,
    alu.BIT_COUNT: _bit_position,
    alu.FIND_LSB: _bit_position,
}
