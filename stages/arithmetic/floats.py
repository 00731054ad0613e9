"""Single precision on bit patterns: nearest even, denormals flushed, and nothing ever raises."""

import math
import struct
from typing import Final

from slotwise.artifacts.bits import INFINITY, MASK, ONE, SIGN, TRUE, to_bits, to_signed

NAN: Final = 0x7FC00000
MAGNITUDE: Final = 0x7FFFFFFF
MANTISSA: Final = 0x7FFFFF
MANTISSA_BITS: Final = 23

_LEADING_ONE: Final = 1 << MANTISSA_BITS
_BIAS: Final = 127
_FIRST_WITHOUT_FRACTION: Final = 0x4B000000  # 2**23
_WIDEST_SHIFT: Final = 300  # a power of two that takes any float out of range

# What one unit of the mantissa is worth, by sign and exponent.
_UNITS: Final = [
    sign * (2.0 ** (exponent - _BIAS - MANTISSA_BITS) if exponent else 0.0)
    for sign in (1.0, -1.0)
    for exponent in range(256)
]
_LOG2_E: Final = 1.4426950408889634
_WHOLE: Final = 4503599627370496.0  # adding 2**52 rounds a double to a whole number
_HALF: Final = struct.Struct("<e")
_HALF_OVERFLOW: Final = 65520.0


def number(bits: int) -> float:
    """The operand as float arithmetic sees it."""
    if bits & INFINITY == INFINITY:
        return math.nan if bits & MANTISSA else -math.inf if bits & SIGN else math.inf
    return _UNITS[bits >> MANTISSA_BITS] * float(bits & MANTISSA | _LEADING_ONE)


def rounded(value: float) -> int:
    """The result as float arithmetic leaves it."""
    size = abs(value)
    if 1.2e-38 < size < 3.4e38:  # surely a normal float
        # Compiled, this is three times as quick as `to_bits`. Right beside a power of two the
        # exponent may be one off, but there the mantissa carries and the sum is the same.
        exponent = int(math.log(size) * _LOG2_E + _BIAS)
        magnitude = (exponent - 1) * _LEADING_ONE + int(size / _UNITS[exponent] + _WHOLE - _WHOLE)
        return magnitude | SIGN if value < 0.0 else magnitude
    if size == 0.0:
        return SIGN if math.copysign(1.0, value) < 0.0 else 0
    if math.isnan(value):
        return NAN
    bits = to_bits(value)
    return bits if bits & INFINITY else bits & SIGN


def is_nan(a: int) -> bool:
    return a & MAGNITUDE > INFINITY


def is_finite(a: int) -> bool:
    return a & INFINITY != INFINITY


def is_zero(a: int) -> bool:
    return a & INFINITY == 0


def fadd(a: int, b: int) -> int:
    return rounded(number(a) + number(b))


def fmul(a: int, b: int) -> int:
    return rounded(number(a) * number(b))


def fmul_legacy(a: int, b: int) -> int:
    return 0 if is_zero(a) or is_zero(b) else fmul(a, b)


def fmad(a: int, b: int, c: int) -> int:
    return fadd(fmul(a, b), c)


def ffma(a: int, b: int, c: int) -> int:
    product, addend = number(a) * number(b), number(c)
    total = product + addend
    if not math.isfinite(total):
        return rounded(total)
    # The sum was rounded to a double. Where that made a tie, what it lost must break the tie.
    lost = math.fsum((product, addend, -total))
    if lost != 0.0 and (math.frexp(total)[0] * 2.0**25).is_integer():
        total = math.nextafter(total, math.copysign(math.inf, lost))
    return rounded(total)


def fneg(a: int) -> int:
    return a ^ SIGN


def fabs(a: int) -> int:
    return a & MAGNITUDE


def fsat(a: int) -> int:
    return 0 if a > INFINITY or is_zero(a) else min(a, ONE)


def fmin(a: int, b: int) -> int:
    x, y = number(a), number(b)
    if x == y and x == 0.0:
        return (a | b) & SIGN
    return rounded(x if x < y or math.isnan(y) else y)


def fmax(a: int, b: int) -> int:
    x, y = number(a), number(b)
    if x == y and x == 0.0:
        return a & b & SIGN
    return rounded(x if x > y or math.isnan(y) else y)


def _is_whole(a: int) -> bool:
    """By its size alone. That covers infinity and NaN."""
    return a & MAGNITUDE >= _FIRST_WITHOUT_FRACTION


def ffloor(a: int) -> int:
    return a if _is_whole(a) else rounded(float(math.floor(number(a)))) | a & SIGN


def fceil(a: int) -> int:
    return a if _is_whole(a) else rounded(float(math.ceil(number(a)))) | a & SIGN


def ftrunc(a: int) -> int:
    return a if _is_whole(a) else rounded(float(int(number(a)))) | a & SIGN


def fround(a: int) -> int:
    return a if _is_whole(a) else rounded(float(round(number(a)))) | a & SIGN


def ffract(a: int) -> int:
    value = number(a)
    return rounded(value - (value if _is_whole(a) else float(math.floor(value))))


def frcp(a: int) -> int:
    return INFINITY | a & SIGN if is_zero(a) else rounded(1.0 / number(a))


def frsq(a: int) -> int:
    if is_zero(a):
        return INFINITY | a & SIGN
    return NAN if a > INFINITY else rounded(1.0 / math.sqrt(number(a)))


def fsqrt(a: int) -> int:
    if is_zero(a):
        return a & SIGN
    return NAN if a > INFINITY else rounded(math.sqrt(number(a)))


def _power_of_two(exponent: float) -> int:
    return INFINITY if exponent >= 128.0 else rounded(math.pow(2.0, exponent))


def _logarithm(a: int) -> float:
    if is_zero(a):
        return -math.inf
    return math.nan if a > INFINITY else math.log2(number(a))


def fexp2(a: int) -> int:
    return _power_of_two(number(a))


def flog2(a: int) -> int:
    return rounded(_logarithm(a))


def fpow(a: int, b: int) -> int:
    """As the hardware has it: NaN for a negative base, and anything to the power 0 is 1."""
    return ONE if is_zero(b) or a == ONE else _power_of_two(_logarithm(a) * number(b))


def fsin(a: int) -> int:
    return rounded(math.sin(number(a))) if is_finite(a) else NAN


def fcos(a: int) -> int:
    return rounded(math.cos(number(a))) if is_finite(a) else NAN


def sin_turns(a: int) -> int:
    return rounded(math.sin(math.tau * number(a))) if is_finite(a) else NAN


def cos_turns(a: int) -> int:
    return rounded(math.cos(math.tau * number(a))) if is_finite(a) else NAN


def fldexp(a: int, exponent: int) -> int:
    shift = max(-_WIDEST_SHIFT, min(to_signed(exponent), _WIDEST_SHIFT))
    return rounded(math.ldexp(number(a), shift))


def flt(a: int, b: int) -> int:
    return TRUE if number(a) < number(b) else 0


def fge(a: int, b: int) -> int:
    return TRUE if number(a) >= number(b) else 0


def feq(a: int, b: int) -> int:
    return TRUE if number(a) == number(b) else 0


def fne(a: int, b: int) -> int:
    return TRUE if number(a) != number(b) else 0


def slt(a: int, b: int) -> int:
    return flt(a, b) & ONE


def sge(a: int, b: int) -> int:
    return fge(a, b) & ONE


def seq(a: int, b: int) -> int:
    return feq(a, b) & ONE


def sne(a: int, b: int) -> int:
    return fne(a, b) & ONE


def select_feq(test: int, a: int, b: int) -> int:
    return a if is_zero(test) else b


def select_fgt(test: int, a: int, b: int) -> int:
    return a if number(test) > 0.0 else b


def select_fge(test: int, a: int, b: int) -> int:
    return a if number(test) >= 0.0 else b


def truncate_signed(value: float) -> int:
    """Towards zero, saturating; NaN gives 0."""
    return 0 if math.isnan(value) else int(max(-2147483648.0, min(value, 2147483647.0))) & MASK


def truncate_unsigned(value: float) -> int:
    return 0 if math.isnan(value) else int(max(0.0, min(value, 4294967295.0)))


def f2i(a: int) -> int:
    return truncate_signed(number(a))


def f2u(a: int) -> int:
    return truncate_unsigned(number(a))


def round_to_int(a: int) -> int:
    return f2i(fround(a))


def round_to_uint(a: int) -> int:
    return f2u(fround(a))


def floor_to_int(a: int) -> int:
    return f2i(ffloor(a))


def i2f(a: int) -> int:
    return rounded(float(to_signed(a)))


def u2f(a: int) -> int:
    return rounded(float(a))


def f2half(a: int) -> int:
    value = number(a)
    if abs(value) >= _HALF_OVERFLOW:
        value = math.copysign(math.inf, value)
    return int.from_bytes(_HALF.pack(value), "little")


def half2f(a: int) -> int:
    return rounded(_HALF.unpack((a & 0xFFFF).to_bytes(2, "little"))[0])
