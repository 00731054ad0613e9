"""Range analysis never claims what some evaluation contradicts."""

import math
import random

import pytest

from slotwise.artifacts.bits import MASK, SIGN, to_bits, to_signed
from slotwise.artifacts.ssa.op import FLOAT
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.arithmetic.floats import number
from slotwise.stages.operations.table import MEANINGS
from slotwise.stages.optimize.facts import floats, integers, known
from slotwise.stages.optimize.facts.infer import infer

OPS = [alu.FADD, alu.FMUL, alu.SELECT, alu.FLT, *floats.TRANSFERS, *integers.TRANSFERS]
REALS = [s * x for s in (1.0, -1.0) for x in (0, 1e-30, 0.1, 0.5, 0.9, 1, 2.5, 7, 3e9, 1e30)]
SPECIAL = [math.inf, -math.inf, math.nan]
INTEGERS = [0, 1, 2, 3, 4, 12, 31, 32, 255, 0xFFFF00, SIGN - 1, SIGN, MASK - 7, MASK]


def some_values(rng, letter, special):
    pool = [to_bits(x) for x in REALS + special] if letter == FLOAT else INTEGERS
    return rng.sample(pool, rng.randint(1, 3))


def facts_of(values):
    facts = known.constant(values[0])
    for value in values[1:]:
        facts = known.either(facts, known.constant(value))
    return facts


def check(facts, bits):
    value = number(bits)
    assert facts.least <= to_signed(bits) <= facts.most
    assert bits & ~facts.bits == 0
    assert math.isnan(value) or facts.low <= value <= facts.high
    if facts.flags & known.WHOLE and math.isfinite(value):
        assert value.is_integer()
    if facts.flags & known.NUMBER:
        assert not math.isnan(value)


@pytest.mark.parametrize("op", OPS, ids=repr)
def test_facts_cover_every_result(op):
    rng = random.Random(op.name)
    for trial in range(300):
        special = SPECIAL if trial % 2 else []
        choices = [some_values(rng, letter, special) for letter in op.operands]
        args = [Instr(alu.NOT, []) for _ in choices]
        for position, arg in enumerate(args):
            arg.number = position
        facts = infer(Instr(op, args), [facts_of(values) for values in choices])
        for _ in range(4):
            check(facts, MEANINGS[op](*[rng.choice(values) for values in choices]))
