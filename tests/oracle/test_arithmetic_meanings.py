"""The meanings of arithmetic, against NumPy and against values worked out by hand."""

import itertools
import random

import numpy as np
import pytest

from slotwise.artifacts.bits import INFINITY, MASK, ONE, SIGN, to_bits
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.arithmetic import doubles, floats
from slotwise.stages.arithmetic.floats import NAN
from slotwise.stages.operations.table import MEANINGS, TUPLE_MEANINGS, meaning_on
from slotwise.stages.target.chips import CHIPS

EDGES = (0, SIGN, 1, 32, ONE, ONE | SIGN, INFINITY, INFINITY | SIGN, NAN, INFINITY - 1, MASK)
DOUBLE_EDGES = (0, SIGN, 0x3FF00000, 0x7FEFFFFF, 0x7FF00000, 0xFFF00000, MASK)
OPS = [op for module in (alu, native) for op in vars(module).values() if isinstance(op, Op)]


@pytest.mark.parametrize("op", OPS, ids=repr)
def test_every_operation_gives_words_for_any_operands(op):
    edges = EDGES if len(op.operands) <= 3 and "bb" not in op.operands[:2] else DOUBLE_EDGES
    combinations = list(itertools.product(edges, repeat=min(len(op.operands), 4)))
    for operands in combinations:
        operands += operands[: len(op.operands) - len(operands)]
        words = (MEANINGS[op](*operands),) if op in MEANINGS else TUPLE_MEANINGS[op](*operands)
        assert all(0 <= word <= MASK for word in words), operands


NUMPY = {
    alu.FADD: np.add,
    alu.FMUL: np.multiply,
    alu.FMIN: np.fmin,
    alu.FMAX: np.fmax,
    alu.FFLOOR: np.floor,
    alu.FCEIL: np.ceil,
    alu.FTRUNC: np.trunc,
    alu.FROUND: np.rint,
    alu.FRCP: np.reciprocal,
    alu.FSQRT: np.sqrt,
    alu.FSAT: lambda a: np.clip(a, 0, 1),
    alu.FFRACT: lambda a: a - np.floor(a),
}


@pytest.mark.parametrize("op", NUMPY, ids=repr)
def test_floats_round_as_numpy_does(op):
    chance = random.Random(1)
    for _ in range(300):
        values = [
            np.float32(chance.uniform(-1, 1) * 2 ** chance.randrange(30)) for _ in op.operands
        ]
        with np.errstate(invalid="ignore"):
            wanted = float(NUMPY[op](*values))
        assert MEANINGS[op](*[to_bits(float(value)) for value in values]) == floats.rounded(wanted)


@pytest.mark.parametrize(
    ("op", "operands", "result"),
    [
        (alu.FMUL, (0, INFINITY), NAN),
        (alu.FMUL_LEGACY, (SIGN, NAN), 0),
        (alu.FADD, (1, 1), 0),
        (alu.FMUL, (1e-30, -1e-10), SIGN),
        (alu.FMUL, (1e30, 1e30), INFINITY),
        (alu.FMIN, (NAN, 2.0), 2.0),
        (alu.FSAT, (NAN,), 0),
        (alu.FROUND, (2.5,), 2.0),
        (alu.FCEIL, (-0.5,), SIGN),
        (alu.FRCP, (SIGN,), INFINITY | SIGN),
        (alu.FPOW, (0, 0), 1.0),
        (alu.FLDEXP, (3.0, -1), 1.5),
        (alu.FFMA, (ONE + 1, ONE + 1, (ONE + 2) | SIGN), 2.0**-46),
        (alu.FFMA, (1 + 2.0**-12, 1 + 2.0**-12, 2.0**-80), 1 + 2.0**-11 + 2.0**-23),
        (alu.F2I, (-1.9,), -1),
        (alu.F2I, (1e20,), SIGN - 1),
        (alu.F2U, (-5.0,), 0),
        (alu.F2HALF, (1e6,), 0x7C00),
        (alu.HALF2F, (0x1234C000,), -2.0),
        (alu.IDIV, (-7, 2), -3),
        (alu.IREM, (-7, 2), -1),
        (alu.UDIV, (7, 0), MASK),
        (alu.IMUL_HIGH, (-1, 5), -1),
        (alu.ISHR, (SIGN, 33), 0xC0000000),
        (alu.IBFE, (0xF0, 4, 4), -1),
        (alu.IBFE, (0xF0, 4, 0), 0),
        (alu.UBFE, (MASK, 0, 32), MASK),
        (alu.BFI, (MASK, 0, 4, 8), 0xFFFFF00F),
        (alu.FIND_IMSB, (-2,), 0),
        (alu.FIND_LSB, (0,), -1),
        (native.SELECT_IGT, (-1, 1, 2), 2),
        (native.SIN_REDUCED, (0.25,), 1.0),
    ],
)
def test_corner(op, operands, result):
    def bits(value):
        return to_bits(value) if isinstance(value, float) else value & MASK

    assert MEANINGS[op](*map(bits, operands)) == bits(result)


def test_a_fused_double_rounds_once():
    near_one = doubles.split(1 + 2.0**-30)
    assert doubles.dfma(*near_one, *near_one, *doubles.split(-1 - 2.0**-29)) == doubles.split(
        2.0**-60
    )


def test_meanings_follow_the_chip():
    assert meaning_on(CHIPS["rv670"], native.SIN_REDUCED)(to_bits(np.pi / 2)) == ONE
    assert meaning_on(CHIPS["cedar"], alu.FFMA)(ONE + 1, ONE + 1, (ONE + 2) | SIGN) == 0


def test_rounding_beside_every_power_of_two():
    steps = (-(2.0**-24), -(2.0**-25), -(2.0**-52), 0.0, 2.0**-52, 2.0**-24, 3 * 2.0**-24)
    for exponent, step, sign in itertools.product(range(-125, 129), steps, (1, -1)):
        value = sign * 2.0**exponent * (1 + step)
        assert floats.rounded(value) == to_bits(value)
