"""Double precision on pairs of words, the low one first. Nothing ever raises."""

import math
import struct
from typing import Final

from slotwise.artifacts.bits import MASK, TRUE, to_signed
from slotwise.stages.arithmetic import floats

Words = tuple[int, ...]

_NAN_HIGH: Final = 0x7FF80000
_DOUBLE: Final = struct.Struct("<d")
_WORDS: Final = struct.Struct("<II")


def join(low: int, high: int) -> float:
    value: float = _DOUBLE.unpack(_WORDS.pack(low, high))[0]
    return value


def split(value: float) -> Words:
    return (0, _NAN_HIGH) if math.isnan(value) else _WORDS.unpack(_DOUBLE.pack(value))


def dadd(a: int, a_high: int, b: int, b_high: int) -> Words:
    return split(join(a, a_high) + join(b, b_high))


def dmul(a: int, a_high: int, b: int, b_high: int) -> Words:
    return split(join(a, a_high) * join(b, b_high))


def dfma(a: int, a_high: int, b: int, b_high: int, c: int, c_high: int) -> Words:
    x, y, z = join(a, a_high), join(b, b_high), join(c, c_high)
    unfused = x * y + z
    if not abs(unfused) < 1e308 or x == 0.0 or y == 0.0:
        return split(unfused)
    # As fractions, whose quotient Python rounds once.
    (xn, xd), (yn, yd), (zn, zd) = x.as_integer_ratio(), y.as_integer_ratio(), z.as_integer_ratio()
    return split((xn * yn * zd + zn * xd * yd) / (xd * yd * zd))


def dmin(a: int, a_high: int, b: int, b_high: int) -> Words:
    x, y = join(a, a_high), join(b, b_high)
    return split(x if x < y or math.isnan(y) else y)


def dmax(a: int, a_high: int, b: int, b_high: int) -> Words:
    x, y = join(a, a_high), join(b, b_high)
    return split(x if x > y or math.isnan(y) else y)


def _reciprocal(x: float) -> float:
    return 1.0 / x if x != 0.0 else math.copysign(math.inf, x)


def _root(x: float) -> float:
    return math.sqrt(x) if x >= 0.0 else math.nan


def drcp(low: int, high: int) -> Words:
    return split(_reciprocal(join(low, high)))


def drsq(low: int, high: int) -> Words:
    return split(_reciprocal(_root(join(low, high))))


def dsqrt(low: int, high: int) -> Words:
    return split(_root(join(low, high)))


def dfract(low: int, high: int) -> Words:
    x = join(low, high)
    return split(x % 1.0 if math.isfinite(x) else math.nan)


def dldexp(low: int, high: int, exponent: int) -> Words:
    x = join(low, high)
    try:
        return split(math.ldexp(x, to_signed(exponent)))
    except OverflowError:
        return split(math.copysign(math.inf, x))


def dfrexp(low: int, high: int) -> Words:
    fraction, exponent = math.frexp(join(low, high))
    return (*split(fraction), exponent & MASK)


def dlt(a: int, a_high: int, b: int, b_high: int) -> int:
    return TRUE if join(a, a_high) < join(b, b_high) else 0


def dge(a: int, a_high: int, b: int, b_high: int) -> int:
    return TRUE if join(a, a_high) >= join(b, b_high) else 0


def deq(a: int, a_high: int, b: int, b_high: int) -> int:
    return TRUE if join(a, a_high) == join(b, b_high) else 0


def dne(a: int, a_high: int, b: int, b_high: int) -> int:
    return TRUE if join(a, a_high) != join(b, b_high) else 0


def d2f(low: int, high: int) -> int:
    return floats.rounded(join(low, high))


def d2i(low: int, high: int) -> int:
    return floats.truncate_signed(join(low, high))


def d2u(low: int, high: int) -> int:
    return floats.truncate_unsigned(join(low, high))


def f2d(a: int) -> Words:
    return split(floats.number(a))


def i2d(a: int) -> Words:
    return split(float(to_signed(a)))


def u2d(a: int) -> Words:
    return split(float(a))
