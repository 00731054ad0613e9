"""What the opcodes that span several slots compute.

Each takes one lane's operands, slot after slot, and gives a result for each slot.
"""

from collections.abc import Callable
from typing import Final

from slotwise.artifacts.bits import SIGN
from slotwise.stages.arithmetic import doubles, floats
from slotwise.stages.simulate.wave import JUNK

WideMeaning = Callable[[list[int]], list[int]]

# For each face of a cube: the axis and sign of s, then of t. Face // 2 is the major axis.
CUBE_FACES: Final = (
    (2, -1, 1, -1),
    (2, 1, 1, -1),
    (0, 1, 2, 1),
    (0, 1, 2, -1),
    (0, 1, 1, -1),
    (0, -1, 1, -1),
)


def _sum(a: int, b: int, c: int, d: int) -> list[int]:
    return [floats.fadd(floats.fadd(floats.fadd(a, b), c), d)] * 4


def dot4_legacy(v: list[int]) -> list[int]:
    mul = floats.fmul_legacy
    return _sum(mul(v[0], v[1]), mul(v[2], v[3]), mul(v[4], v[5]), mul(v[6], v[7]))


def dot4(v: list[int]) -> list[int]:
    mul = floats.fmul
    return _sum(mul(v[0], v[1]), mul(v[2], v[3]), mul(v[4], v[5]), mul(v[6], v[7]))


def max4(v: list[int]) -> list[int]:
    return [floats.fmax(floats.fmax(v[0], v[1]), floats.fmax(v[2], v[3]))] * 4


def cube(v: list[int]) -> list[int]:
    """The operands must be zzxy and yxzz of one vector (T14)."""
    x, y, z = v[4], v[6], v[0]
    if v != [z, y, z, x, x, z, y, z]:
        return [JUNK] * 4
    sizes = [floats.fabs(x), floats.fabs(y), floats.fabs(z)]
    axis = 2 if sizes[2] >= max(sizes[0], sizes[1]) else 1 if sizes[1] >= sizes[0] else 0
    direction = [x, y, z]
    face = 2 * axis + (floats.number(direction[axis]) < 0.0)
    s_axis, s_sign, t_axis, t_sign = CUBE_FACES[face]
    return [
        direction[t_axis] ^ (SIGN if t_sign < 0 else 0),
        direction[s_axis] ^ (SIGN if s_sign < 0 else 0),
        floats.fadd(direction[axis], direction[axis]),
        floats.u2f(face),
    ]


def two_doubles(meaning: Callable[..., doubles.Words]) -> WideMeaning:
    """The first slot reads the high words and the second the low (W2)."""
    return lambda v: list(meaning(v[2], v[0], v[3], v[1]))


def one_double(meaning: Callable[..., doubles.Words]) -> WideMeaning:
    """The high word is read first, whether by one slot or by two (W2, W4)."""
    return lambda v: [*meaning(v[1], v[0]), JUNK, JUNK]


def compared(meaning: Callable[..., int]) -> WideMeaning:
    return lambda v: [meaning(v[2], v[0], v[3], v[1]), JUNK]


def dgt(a_low: int, a_high: int, b_low: int, b_high: int) -> int:
    return doubles.dlt(b_low, b_high, a_low, a_high)


def ldexp_64(v: list[int]) -> list[int]:
    return list(doubles.dldexp(v[2], v[0], v[1]))


def narrow_64(v: list[int]) -> list[int]:
    return [doubles.d2f(v[1], v[0]), JUNK]


def widen_64(v: list[int]) -> list[int]:
    return list(doubles.f2d(v[0]))


def mul_64(v: list[int]) -> list[int]:
    """Slots x, y and z read the high words and w the low (W3)."""
    if not v[:2] == v[2:4] == v[4:6]:
        return [JUNK] * 4
    return [*doubles.dmul(v[6], v[0], v[7], v[1]), JUNK, JUNK]


def fma_64(v: list[int]) -> list[int]:
    if not v[:3] == v[3:6] == v[6:9]:
        return [JUNK] * 4
    return [*doubles.dfma(v[9], v[0], v[10], v[1], v[11], v[2]), JUNK, JUNK]


def frexp_64(v: list[int]) -> list[int]:
    low, high, exponent = doubles.dfrexp(v[1], v[0])
    return [JUNK, exponent, low, high]
