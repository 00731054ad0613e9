"""64-bit integers in 32-bit operations, for TGSI and for LLVM IR. A value is [low, high].

A 32-bit operand or result is a list of one.
"""

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.tgsi import doubles
from slotwise.stages.tgsi.scalars import Scalars, V


def add(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    low = s.binary(alu.IADD, a[0], b[0])
    carry = s.binary(alu.ULT, low, a[0])  # true is -1
    return [low, s.binary(alu.ISUB, s.binary(alu.IADD, a[1], b[1]), carry)]


def subtract(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    borrow = s.binary(alu.ULT, a[0], b[0])
    high = s.binary(alu.IADD, s.binary(alu.ISUB, a[1], b[1]), borrow)
    return [s.binary(alu.ISUB, a[0], b[0]), high]


def negate(s: Scalars[V], a: list[V]) -> list[V]:
    return subtract(s, [s.integer(0)] * 2, a)


def _with_sign_of(s: Scalars[V], word: V, a: list[V]) -> list[V]:
    return s.select_pair(s.with_integer(alu.ILT, word, 0), negate(s, a), a)


def absolute(s: Scalars[V], a: list[V]) -> list[V]:
    return _with_sign_of(s, a[1], a)


def sign(s: Scalars[V], a: list[V]) -> list[V]:
    high = s.with_integer(alu.ISHR, a[1], 31)
    nonzero = s.with_integer(alu.UMIN, s.binary(alu.OR, a[0], a[1]), 1)
    return [s.binary(alu.OR, high, nonzero), high]


def multiply(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    crossed = s.binary(alu.IADD, s.binary(alu.IMUL, a[0], b[1]), s.binary(alu.IMUL, a[1], b[0]))
    high = s.binary(alu.IADD, s.binary(alu.UMUL_HIGH, a[0], b[0]), crossed)
    return [s.binary(alu.IMUL, a[0], b[0]), high]


def _compare(s: Scalars[V], a: list[V], b: list[V], low: Op, high: Op) -> list[V]:
    tied = s.binary(alu.IEQ, a[1], b[1])
    return [s.select(tied, s.binary(low, a[0], b[0]), s.binary(high, a[1], b[1]))]


def equal(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.IEQ, alu.IEQ)


def unequal(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.INE, alu.INE)


def less(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.ULT, alu.ILT)


def unsigned_less(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.ULT, alu.ULT)


def at_least(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.UGE, alu.IGE)


def unsigned_at_least(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _compare(s, a, b, alu.UGE, alu.UGE)


def minimum(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return s.select_pair(less(s, a, b)[0], a, b)


def maximum(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return s.select_pair(less(s, a, b)[0], b, a)


def unsigned_minimum(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return s.select_pair(unsigned_less(s, a, b)[0], a, b)


def unsigned_maximum(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return s.select_pair(unsigned_less(s, a, b)[0], b, a)


def _spilt(s: Scalars[V], backwards: Op, word: V, count: V) -> V:
    """What a shift moves into the other word. Two steps, as a shift by 32 would be one by 0."""
    return s.binary(backwards, s.with_integer(backwards, word, 1), s.unary(alu.NOT, count))


def shift_left(s: Scalars[V], a: list[V], count: list[V]) -> list[V]:
    n = count[0]
    low = s.binary(alu.SHL, a[0], n)
    high = s.binary(alu.OR, s.binary(alu.SHL, a[1], n), _spilt(s, alu.USHR, a[0], n))
    return s.select_pair(s.with_integer(alu.AND, n, 32), [s.integer(0), low], [low, high])


def _shift_right(s: Scalars[V], a: list[V], n: V, op: Op, fill: V) -> list[V]:
    low = s.binary(alu.OR, s.binary(alu.USHR, a[0], n), _spilt(s, alu.SHL, a[1], n))
    high = s.binary(op, a[1], n)
    return s.select_pair(s.with_integer(alu.AND, n, 32), [high, fill], [low, high])


def shift_right(s: Scalars[V], a: list[V], count: list[V]) -> list[V]:
    return _shift_right(s, a, count[0], alu.ISHR, s.with_integer(alu.ISHR, a[1], 31))


def unsigned_shift_right(s: Scalars[V], a: list[V], count: list[V]) -> list[V]:
    return _shift_right(s, a, count[0], alu.USHR, s.integer(0))


def _long_division(s: Scalars[V], a: list[V], b: list[V]) -> tuple[list[V], list[V]]:
    """A bit at a time. The dividend shifts out at the top as the quotient shifts in below."""

    def step(state: list[V]) -> list[V]:
        quotient, rest = state[:2], state[2:]
        doubled = add(s, rest, rest)
        top = s.with_integer(alu.USHR, quotient[1], 31)
        rest = [s.binary(alu.OR, doubled[0], top), doubled[1]]
        fits = unsigned_at_least(s, rest, b)[0]
        rest = s.select_pair(fits, subtract(s, rest, b), rest)
        doubled = add(s, quotient, quotient)
        return [s.binary(alu.ISUB, doubled[0], fits), doubled[1], *rest]

    final = s.repeat(64, step, a + [s.integer(0)] * 2)
    return final[:2], final[2:]


def unsigned_divide(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _long_division(s, a, b)[0]


def unsigned_remainder(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _long_division(s, a, b)[1]


def divide(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    size = unsigned_divide(s, absolute(s, a), absolute(s, b))
    return _with_sign_of(s, s.binary(alu.XOR, a[1], b[1]), size)


def remainder(s: Scalars[V], a: list[V], b: list[V]) -> list[V]:
    return _with_sign_of(s, a[1], unsigned_remainder(s, absolute(s, a), absolute(s, b)))


def zero_extend(s: Scalars[V], a: list[V]) -> list[V]:
    return [a[0], s.integer(0)]


def sign_extend(s: Scalars[V], a: list[V]) -> list[V]:
    return [a[0], s.with_integer(alu.ISHR, a[0], 31)]


def from_float(s: Scalars[V], a: list[V]) -> list[V]:
    size = s.unary(alu.FABS, a[0])
    high = s.unary(alu.FTRUNC, s.mul(size, s.real(2.0**-32)))
    low = s.add(size, s.mul(high, s.real(-(2.0**32))))
    return _with_sign_of(s, a[0], [s.unary(alu.F2U, low), s.unary(alu.F2U, high)])


def from_double(s: Scalars[V], a: list[V]) -> list[V]:
    size = doubles.absolute(s, a)
    high = s.apply(alu.D2U, s.apply_wide(alu.DMUL, size + doubles.number(s, 2.0**-32)))
    whole = s.apply_wide(alu.U2D, [high])
    low = doubles.multiply_add(s, whole, doubles.number(s, -(2.0**32)), size)
    return _with_sign_of(s, a[1], [s.apply(alu.D2U, low), high])


def unsigned_to_float(s: Scalars[V], a: list[V]) -> list[V]:
    """Converts the top 32 significant bits, with the lowest set if any below it is."""
    count = [s.with_integer(alu.IADD, s.unary(alu.FIND_UMSB, a[1]), 1)]
    top = unsigned_shift_right(s, a, count)
    lost = s.with_integer(alu.AND, unequal(s, shift_left(s, top, count), a)[0], 1)
    return [s.binary(alu.FLDEXP, s.unary(alu.U2F, s.binary(alu.OR, top[0], lost)), count[0])]


def to_float(s: Scalars[V], a: list[V]) -> list[V]:
    size = unsigned_to_float(s, absolute(s, a))[0]
    return [s.select(s.with_integer(alu.ILT, a[1], 0), s.unary(alu.FNEG, size), size)]


def _to_double(s: Scalars[V], a: list[V], convert_high: Op) -> list[V]:
    high = s.apply_wide(convert_high, [a[1]])
    low = s.apply_wide(alu.U2D, [a[0]])
    return doubles.multiply_add(s, high, doubles.number(s, 2.0**32), low)


def to_double(s: Scalars[V], a: list[V]) -> list[V]:
    return _to_double(s, a, alu.I2D)


def unsigned_to_double(s: Scalars[V], a: list[V]) -> list[V]:
    return _to_double(s, a, alu.U2D)
