"""Random float code, dense in what the optimiser looks for, keeps its meaning."""

import random

import pytest
from optimizing import judge, optimized

from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.stages.optimize.timing import Timing
from slotwise.stages.target.chips import TARGETS

CONSTANTS = ["0.0", "1.0", "-1.0", "0.5", "2.0", "-2.0", "3.0", "0.3", "-0.7", "4.0", "0.25"]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines = []
        self.values = [f"%{name}" for name in "abcdefuvw"]

    def make(self, op, *args):
        self.lines.append(f"%t{len(self.lines)} = {op} {', '.join(args)}")
        return f"%t{len(self.lines) - 1}"

    def value(self):
        return self.rng.choice(self.values[-self.rng.choice([2, 6, 30]) :])

    def operand(self):
        chance = self.rng.random()
        if chance < 0.3:
            return self.rng.choice(CONSTANTS)
        return self.make("fneg", self.value()) if chance < 0.45 else self.value()

    def positive(self, value):
        return self.make("fadd", self.make("fabs", value), "0.25")

    def condition(self, depth=2):
        if depth and self.rng.random() < 0.4:
            sides = self.condition(depth - 1), self.condition(depth - 1)
            return self.make(self.rng.choice(["and", "or"]), *sides)
        operands = [self.expression(1), self.rng.choice(["0.0", self.operand()])]
        self.rng.shuffle(operands)
        test = self.make(self.rng.choice(["flt", "fge", "flt", "fge", "feq", "fne"]), *operands)
        return self.make("not", test) if self.rng.random() < 0.2 else test

    def expression(self, depth):
        rng, chance = self.rng, self.rng.random()
        if not depth:
            return self.operand()
        inner = self.expression(depth - 1)
        if chance < 0.72:
            op = rng.choice(["fadd", "fmul"] * 4 + ["fmin", "fmax"])
            return self.make(op, inner, self.expression(rng.randrange(depth)))
        if chance < 0.8:
            return self.make("select", self.condition(1), inner, self.expression(depth - 1))
        if chance < 0.9:
            return self.make(rng.choice(["frcp", "frsq", "fsqrt", "flog2"]), self.positive(inner))
        return self.make(rng.choice(["fabs", "fsat", "fexp2", "fsin", "ffloor", "ffract"]), inner)

    def dot(self, left, right):
        x, y, z = (self.make("fmul", a, b) for a, b in zip(left, right, strict=True))
        return self.make("fadd", self.make("fadd", x, y), z)

    def direction(self):
        vector = [self.value(), self.value(), self.positive(self.value())]
        scale = self.make("frsq", self.dot(vector, vector))
        return [self.make("fmul", component, scale) for component in vector]

    def branch(self, condition):
        self.lines.append(f"if {condition}")
        for ending in ("else", "endif"):
            visible = len(self.values)
            for _ in range(self.rng.choice([0, 1, 6])):
                self.step(False)
            self.lines.append(f"{ending} {self.values[-1]}")
            del self.values[visible:]
        self.values.append(self.make("phi"))

    def step(self, may_branch=True):
        chance = self.rng.random()
        if chance < 0.1:
            vector = self.direction()
            self.values += [*vector[: self.rng.randrange(4)], self.dot(vector, self.direction())]
        elif chance < 0.2 and may_branch:
            condition = self.condition()
            for _ in range(self.rng.randint(1, 2)):
                self.branch(condition)
        else:
            self.values.append(self.expression(self.rng.randint(1, 3)))

    def body(self):
        for _ in range(self.rng.randint(3, 10)):
            self.step()
        return "\n".join([*self.lines, f"give {', '.join(self.values[-4:])}"])


@pytest.mark.parametrize("target", TARGETS)
def test_random_algebra(target):
    verdicts = [judge(Writer(f"{target}{n}").body(), target) for n in range(20)]
    assert [verdict.detail for verdict in verdicts if verdict.status == WRONG] == []
    assert sum(verdict.status == RIGHT for verdict in verdicts) >= 15


def test_the_heuristics_lose_nothing():
    """Many choices only cost a slot when they go wrong. Lower these totals when they fall."""
    chip, slots, groups = TARGETS["evergreen"], 0, 0.0
    for seed in range(150):
        code = optimized(Writer(seed).body(), branch_groups=1000.0).code
        for position, instr in enumerate(code):
            instr.number = position
        timing = Timing(code, chip)
        slots, groups = slots + timing.slots, groups + timing.groups()
    assert slots <= 4683
    assert round(groups) <= 1872
