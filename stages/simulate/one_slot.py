"""What one-slot ALU opcodes compute from their operands' bits, where `arithmetic` lacks it."""

import math
from collections.abc import Callable
from typing import Final

from slotwise.artifacts.bits import HALF, INFINITY, MASK, ONE, SIGN, to_bits
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.simulate.wave import JUNK

Meaning = Callable[..., int]

_LARGEST: Final = INFINITY - 1
# The reduction to radians may round a little past pi.
_LARGEST_ANGLE: Final = math.pi * (1 + 1e-6)


def same(a: int) -> int:
    return a


def fgt(a: int, b: int) -> int:
    return floats.flt(b, a)


def igt(a: int, b: int) -> int:
    return integers.ilt(b, a)


def ugt(a: int, b: int) -> int:
    return integers.ult(b, a)


def max_legacy(a: int, b: int) -> int:
    return a if floats.fge(a, b) else b


def min_legacy(a: int, b: int) -> int:
    return a if floats.flt(a, b) else b


def fmad_legacy(a: int, b: int, c: int) -> int:
    return floats.fadd(floats.fmul_legacy(a, b), c)


def mul_lit(logarithm: int, power: int, gate: int) -> int:
    is_lit = floats.flt(0, gate) and floats.flt(SIGN | _LARGEST, power)
    return floats.fmul_legacy(logarithm, power) if is_lit else SIGN | _LARGEST


def urcp(a: int) -> int:
    return min(integers.udiv(MASK + 1, a), MASK)


def umad24(a: int, b: int, c: int) -> int:
    return integers.iadd(integers.umul24(a, b), c)


def carry(a: int, b: int) -> int:
    return int(a + b > MASK)


def borrow(a: int, b: int) -> int:
    return int(a < b)


def field_mask(width: int, offset: int) -> int:
    return integers.shl(integers.shl(1, width) - 1, offset)


def bit_select(mask: int, insert: int, base: int) -> int:
    return insert & mask | base & ~mask


def bit_align(high: int, low: int, count: int) -> int:
    return (high << 32 | low) >> (count & 31) & MASK


# Adapters of a comparison, which gives ~0 or 0.


def as_float(holds: Meaning) -> Meaning:
    return lambda a, b: holds(a, b) & ONE


def predicate(holds: Meaning) -> Meaning:
    return lambda a, b: 0 if holds(a, b) else ONE


def choice(holds: Meaning) -> Meaning:
    return lambda test, then, otherwise: then if holds(test, 0) else otherwise


# Adapters of a result.


def _scaled(meaning: Meaning, factor: int) -> Meaning:
    return lambda a, b, c: floats.fmul(meaning(a, b, c), factor)


def times_2(meaning: Meaning) -> Meaning:
    return _scaled(meaning, to_bits(2.0))


def times_4(meaning: Meaning) -> Meaning:
    return _scaled(meaning, to_bits(4.0))


def halved(meaning: Meaning) -> Meaning:
    return _scaled(meaning, HALF)


def _without_infinity(result: int, magnitude: int) -> int:
    return result & SIGN | magnitude if floats.fabs(result) == INFINITY else result


def clamped(meaning: Meaning) -> Meaning:
    return lambda a: _without_infinity(meaning(a), _LARGEST)


def zero_for_infinity(meaning: Meaning) -> Meaning:
    return lambda a: _without_infinity(meaning(a), 0)


def from_top(find: Meaning) -> Meaning:
    return lambda a: MASK if find(a) == MASK else 31 - find(a)


# Adapters of an operand (N5 to N8).


def one_turn(meaning: Meaning) -> Meaning:
    return lambda a: meaning(a) if abs(floats.number(a)) <= 1.0 else JUNK


def radians(meaning: Meaning) -> Meaning:
    return lambda a: meaning(a) if abs(floats.number(a)) <= _LARGEST_ANGLE else JUNK


def of_nearest(meaning: Meaning) -> Meaning:
    return lambda a: meaning(floats.fround(a))


def of_floor(meaning: Meaning) -> Meaning:
    return lambda a: meaning(floats.ffloor(a))


def five_bit_width(meaning: Meaning) -> Meaning:
    return lambda a, offset, width: meaning(a, offset, width & 31)
