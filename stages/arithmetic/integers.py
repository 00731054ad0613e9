"""32-bit integers on bit patterns. Shift counts and field positions are taken modulo 32."""

from slotwise.artifacts.bits import MASK, SIGN, TRUE, to_signed


def iadd(a: int, b: int) -> int:
    return (a + b) & MASK


def isub(a: int, b: int) -> int:
    return (a - b) & MASK


def imul(a: int, b: int) -> int:
    return (a * b) & MASK


def umul24(a: int, b: int) -> int:
    return ((a & 0xFFFFFF) * (b & 0xFFFFFF)) & MASK


def imul_high(a: int, b: int) -> int:
    return (to_signed(a) * to_signed(b) >> 32) & MASK


def umul_high(a: int, b: int) -> int:
    return a * b >> 32


def udiv(a: int, b: int) -> int:
    return a // b if b else MASK


def urem(a: int, b: int) -> int:
    return a % b if b else MASK


def idiv(a: int, b: int) -> int:
    quotient = udiv(abs(to_signed(a)), abs(to_signed(b)))
    return -quotient & MASK if (a ^ b) & SIGN else quotient


def irem(a: int, b: int) -> int:
    remainder = urem(abs(to_signed(a)), abs(to_signed(b)))
    return -remainder & MASK if a & SIGN else remainder


def imin(a: int, b: int) -> int:
    return a if a ^ SIGN < b ^ SIGN else b


def imax(a: int, b: int) -> int:
    return b if a ^ SIGN < b ^ SIGN else a


def umin(a: int, b: int) -> int:
    return min(a, b)


def umax(a: int, b: int) -> int:
    return max(a, b)


def ilt(a: int, b: int) -> int:
    return TRUE if a ^ SIGN < b ^ SIGN else 0


def ige(a: int, b: int) -> int:
    return TRUE if a ^ SIGN >= b ^ SIGN else 0


def ult(a: int, b: int) -> int:
    return TRUE if a < b else 0


def uge(a: int, b: int) -> int:
    return TRUE if a >= b else 0


def ieq(a: int, b: int) -> int:
    return TRUE if a == b else 0


def ine(a: int, b: int) -> int:
    return TRUE if a != b else 0


def select(test: int, a: int, b: int) -> int:
    return a if test else b


def select_igt(test: int, a: int, b: int) -> int:
    return a if 0 < test < SIGN else b


def select_ige(test: int, a: int, b: int) -> int:
    return a if test < SIGN else b


def bit_and(a: int, b: int) -> int:
    return a & b


def bit_or(a: int, b: int) -> int:
    return a | b


def bit_xor(a: int, b: int) -> int:
    return a ^ b


def bit_not(a: int) -> int:
    return a ^ MASK


def shl(a: int, count: int) -> int:
    return (a << (count & 31)) & MASK


def ishr(a: int, count: int) -> int:
    return (to_signed(a) >> (count & 31)) & MASK


def ushr(a: int, count: int) -> int:
    return a >> (count & 31)


def _field_mask(offset: int, width: int) -> int:
    return MASK if width == 32 and offset & 31 == 0 else (1 << (width & 31)) - 1


def ubfe(a: int, offset: int, width: int) -> int:
    return ushr(a, offset) & _field_mask(offset, width)


def ibfe(a: int, offset: int, width: int) -> int:
    mask = _field_mask(offset, width)
    field = ishr(a, offset) & mask
    return field | (MASK ^ mask) if field > mask >> 1 else field


def bfi(base: int, insert: int, offset: int, width: int) -> int:
    mask = shl(_field_mask(offset, width), offset)
    return shl(insert, offset) & mask | base & ~mask


def bit_reverse(a: int) -> int:
    return int(f"{a:032b}"[::-1], 2)


def bit_count(a: int) -> int:
    return a.bit_count()


def find_umsb(a: int) -> int:
    return (a.bit_length() - 1) & MASK


def find_imsb(a: int) -> int:
    return find_umsb(a ^ MASK if a & SIGN else a)


def find_lsb(a: int) -> int:
    return find_umsb(a & -a)
