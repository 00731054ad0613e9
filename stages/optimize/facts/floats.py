"""Facts about the results of float operations, from the facts about their operands."""

import math
from collections.abc import Callable
from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.arithmetic.floats import number, rounded
from slotwise.stages.optimize.facts.known import (
    FINITE,
    INF,
    NUMBER,
    TAME,
    WHOLE,
    Facts,
    float_within,
)

# The transcendental unit is not correctly rounded.
_SLACK: Final = 1.0 + 2.0**-20
_ZERO_OR_ONE: Final = float_within(0.0, 1.0, TAME | WHOLE)


def _single(bound: float) -> float:
    """Rounding keeps order, so a rounded bound holds for the rounded result."""
    if bound == INF or bound == -INF or bound == 0.0:
        return bound
    return number(rounded(bound))


def _finite_only(flags: int) -> int:
    """Infinite operands can make NaN."""
    return flags if flags & FINITE else flags & WHOLE


def add(a: Facts, b: Facts) -> Facts:
    low = -INF if a.low == -INF or b.low == -INF else _single(a.low + b.low)
    high = INF if a.high == INF or b.high == INF else _single(a.high + b.high)
    flags = a.flags & b.flags
    return float_within(low, high, flags if (a.flags | b.flags) & FINITE else flags & WHOLE)


def _times(a: float, b: float) -> float:
    return 0.0 if a == 0.0 or b == 0.0 else a * b


def multiply(a: Facts, b: Facts) -> Facts:
    if (a.low == -INF and a.high == INF) or (b.low == -INF and b.high == INF):
        return float_within(-INF, INF, _finite_only(a.flags & b.flags))
    p, q = _times(a.low, b.low), _times(a.low, b.high)
    r, s = _times(a.high, b.low), _times(a.high, b.high)
    # `min` and `max` are compiled only for two operands.
    low, high = min(min(p, q), min(r, s)), max(max(p, q), max(r, s))  # noqa: PLW3301
    return float_within(_single(low), _single(high), _finite_only(a.flags & b.flags))


def square(a: Facts) -> Facts:
    size = _absolute(a, a)
    return multiply(size, size)


def _multiply_legacy(a: Facts, b: Facts) -> Facts:
    product = multiply(a, b)
    flags = product.flags | a.flags & b.flags & NUMBER
    return float_within(min(product.low, 0.0), max(product.high, 0.0), flags)


def _negate(a: Facts, _: Facts) -> Facts:
    return float_within(-a.high, -a.low, a.flags)


def _absolute(a: Facts, _: Facts) -> Facts:
    gap = max(a.low, -a.high)
    return float_within(max(0.0, gap), max(a.high, -a.low), a.flags)


def _saturate(a: Facts, _: Facts) -> Facts:
    return float_within(0.0, min(max(a.high, 0.0), 1.0), TAME | a.flags & WHOLE)


def _maximum(a: Facts, b: Facts) -> Facts:
    # Where one operand is NaN the result is the other, so only a constant surely lifts the floor.
    low = min(a.low, b.low)
    if b.least == b.most and b.flags & NUMBER:
        low = b.low
    flags = a.flags & b.flags | (a.flags | b.flags) & NUMBER
    return float_within(low, max(a.high, b.high), flags)


def _minimum(a: Facts, b: Facts) -> Facts:
    high = max(a.high, b.high)
    if b.least == b.most and b.flags & NUMBER:
        high = b.high
    flags = a.flags & b.flags | (a.flags | b.flags) & NUMBER
    return float_within(min(a.low, b.low), high, flags)


def _down(bound: float) -> float:
    return bound if math.isinf(bound) else float(math.floor(bound))


def _floor(a: Facts, _: Facts) -> Facts:
    return float_within(_down(a.low), _down(a.high), a.flags | WHOLE)


def _to_whole(a: Facts, _: Facts) -> Facts:
    return float_within(_down(a.low), -_down(-a.high), a.flags | WHOLE)


def _fraction(a: Facts, _: Facts) -> Facts:
    return float_within(0.0, 1.0, TAME if a.flags & FINITE else 0)


def _wave(a: Facts, _: Facts) -> Facts:
    return float_within(-1.0, 1.0, TAME if a.flags & FINITE else 0)


def _roughly(low: float, high: float, flags: int) -> Facts:
    """For a result that is not negative."""
    return float_within(_single(low / _SLACK), _single(high * _SLACK), flags)


def _reciprocal(a: Facts, _: Facts) -> Facts:
    if a.low > 0.0:
        return _roughly(1.0 / a.high, 1.0 / a.low, TAME if a.flags & NUMBER else 0)
    return float_within(-INF, INF, a.flags & NUMBER)  # -0 gives -infinity


def _root(a: Facts, _: Facts) -> Facts:
    flags = a.flags & TAME if a.low >= 0.0 else 0
    return _roughly(math.sqrt(max(a.low, 0.0)), math.sqrt(max(a.high, 0.0)), flags)


def _inverse_root(a: Facts, _: Facts) -> Facts:
    return _reciprocal(_root(a, a), a)


def _exponential(a: Facts, _: Facts) -> Facts:
    high = INF if a.high >= 128.0 else math.pow(2.0, a.high)
    low = math.pow(2.0, min(a.low, 127.0))
    return _roughly(low, high, a.flags & TAME)


def _logarithm(a: Facts, _: Facts) -> Facts:
    flags = a.flags & (TAME if a.low > 0.0 else NUMBER if a.low == 0.0 else 0)
    return float_within(0.0 if a.low >= 1.0 else -INF, 0.0 if a.high <= 1.0 else INF, flags)


def _from_signed(a: Facts, _: Facts) -> Facts:
    return float_within(_single(float(a.least)), _single(float(a.most)), TAME | WHOLE)


def _from_unsigned(a: Facts, _: Facts) -> Facts:
    return float_within(0.0, _single(float(a.unsigned_most())), TAME | WHOLE)


def _zero_or_one(a: Facts, b: Facts) -> Facts:
    return _ZERO_OR_ONE


# Each takes the first and the last operand. What is always expanded needs none.
TRANSFERS: Final[dict[Op, Callable[[Facts, Facts], Facts]]] = {
    alu.FMUL_LEGACY: _multiply_legacy,
    alu.FNEG: _negate,
    alu.FABS: _absolute,
    alu.FSAT: _saturate,
    alu.FMAX: _maximum,
    alu.FMIN: _minimum,
    alu.FFLOOR: _floor,
    alu.FCEIL: _to_whole,
    alu.FTRUNC: _to_whole,
    alu.FROUND: _to_whole,
    alu.FFRACT: _fraction,
    native.SIN_REDUCED: _wave,
    native.COS_REDUCED: _wave,
    alu.FRCP: _reciprocal,
    alu.FSQRT: _root,
    alu.FRSQ: _inverse_root,
    alu.FEXP2: _exponential,
    alu.FLOG2: _logarithm,
    alu.I2F: _from_signed,
    alu.U2F: _from_unsigned,
    native.SLT: _zero_or_one,
    native.SGE: _zero_or_one,
    native.SEQ: _zero_or_one,
    native.SNE: _zero_or_one,
}
