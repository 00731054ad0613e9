"""Random precise and integer code keeps every bit, on zeros, infinities, NaN and integer extremes.

The code is made of the rules' own patterns, nested in each other and in branches and loops.
"""

import math
import random

import pytest
from optimizing import lowered, optimized

from slotwise.artifacts.bits import MASK, SIGN, to_bits
from slotwise.artifacts.ssa.op import BITS, BOOLEAN, FLOAT, INT
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.arithmetic.floats import NAN, is_nan
from slotwise.stages.operations.table import meaning_on
from slotwise.stages.optimize.flow.tree import Branch, Loop, to_tree
from slotwise.stages.optimize.pipeline import RULE_SETS
from slotwise.stages.optimize.rules.language import CONSTANT, LITERAL, NODE, ParsedRule
from slotwise.stages.simulate.meanings import meaning_of
from slotwise.stages.target.chips import TARGETS

SIZES = (0.0, 0.25, 0.5, 1.0, 2.0, 2.5, 0.3, 2.0**23, 3e9, 1e30, math.inf)
VALUES = {
    FLOAT: [to_bits(sign * size) for size in SIZES for sign in (1, -1)] + [NAN],
    INT: [0, 1, 2, 3, 7, 8, 31, 32, 255, 1 << 24, SIGN - 1, SIGN, SIGN + 1, MASK - 1, MASK],
}
INPUTS = {FLOAT: "abcd", INT: "efgh"}
APPROXIMATE = (alu.FPOW, alu.FSIN, alu.FCOS)


def is_exact_source(pattern):
    if pattern.kind != NODE:
        return True
    is_generic = pattern.op in vars(alu).values() and pattern.op not in APPROXIMATE
    return is_generic and all(is_exact_source(operand) for operand in pattern.operands)


def result_type(pattern):
    """BITS if it may be either."""
    if pattern.kind == LITERAL:
        return BITS if pattern.value == 0 else FLOAT if pattern.value in VALUES[FLOAT] else INT
    if pattern.kind != NODE:
        return BITS
    if pattern.op is not alu.SELECT:
        return pattern.op.result
    return next((t for t in map(result_type, pattern.operands[1:]) if t != BITS), BITS)


PATTERNS = [ParsedRule(rule).before for rule in RULE_SETS["generic"] + RULE_SETS["native"]]
PATTERNS = [pattern for pattern in PATTERNS if is_exact_source(pattern)]
GIVING = {t: [p for p in PATTERNS if result_type(p) in (t, BITS)] for t in (FLOAT, INT)}
TESTS = [pattern for pattern in PATTERNS if pattern.op.traits & BOOLEAN]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines = []
        self.values = {kind: [f"%{name}" for name in names] for kind, names in INPUTS.items()}

    def make(self, text):
        self.lines.append(f"%t{len(self.lines)} = {text}")
        return f"%t{len(self.lines) - 1}"

    def value(self, kind, depth):
        if depth == 0 or self.rng.random() < 0.3:
            return self.rng.choice(self.values[kind][-self.rng.choice([2, 20]) :])
        is_test = kind == INT and self.rng.random() < 0.4
        return self.fill(self.rng.choice(TESTS if is_test else GIVING[kind]), kind, {}, depth - 1)

    def fill(self, pattern, kind, bound, depth):
        if pattern.kind == LITERAL:
            return hex(pattern.value)
        if pattern.kind == NODE:
            kinds = [kind if letter == BITS else letter for letter in pattern.op.operands]
            pairs = zip(pattern.operands, kinds, strict=True)
            args = [self.fill(operand, wanted, bound, depth) for operand, wanted in pairs]
            return self.make(f"{pattern.op.name} precise {', '.join(args)}")
        if (pattern.value, kind) not in bound:
            is_constant = pattern.kind == CONSTANT
            value = hex(self.rng.choice(VALUES[kind])) if is_constant else self.value(kind, depth)
            bound[pattern.value, kind] = value
        return bound[pattern.value, kind]

    def pair(self):
        return f"{self.value(FLOAT, 2)}, {self.value(INT, 2)}"

    def phis(self):
        for kind in (FLOAT, INT):
            self.values[kind].append(self.make("phi"))

    def region(self, depth, in_loop):
        """Its values, as operands."""
        visible = {kind: list(values) for kind, values in self.values.items()}
        for _ in range(self.rng.randrange(3)):
            self.step(depth, in_loop)
        given = self.pair() if self.rng.random() < 0.6 else self.latest()
        self.values = visible
        return given

    def latest(self):
        return f"{self.values[FLOAT][-1]}, {self.values[INT][-1]}"

    def step(self, depth, in_loop):
        chance = self.rng.random()
        if chance < 0.35 and depth:
            condition = self.value(INT, 1)
            self.lines.append(f"if {condition}")
            for ending in ("else", "endif"):
                is_empty = self.rng.random() < 0.4
                given = self.latest() if is_empty else self.region(depth - 1, in_loop)
                self.lines.append(f"{ending} {given}")
            self.phis()
        elif chance < 0.45 and depth:
            self.loop(depth - 1)
        elif chance < 0.65 and in_loop:
            condition = self.rng.choice(["-1", self.value(INT, 1), self.value(INT, 1)])
            is_break = self.rng.random() < 0.6
            given = self.pair() if is_break else f"{in_loop}, {self.pair()}"
            self.lines.append(f"{'break' if is_break else 'continue'} {condition}, {given}")
        else:
            for kind in (FLOAT, INT):
                self.values[kind].append(self.value(kind, 2))

    def loop(self, depth):
        visible = {kind: list(values) for kind, values in self.values.items()}
        self.lines.append(f"loop {self.rng.choice([0, 0, 3])}, {self.latest()}")
        count = self.make("phi")
        self.phis()
        done = self.make(f"ige {count}, 3")
        self.lines.append(f"break {done}, {self.latest()}")
        following = self.make(f"iadd {count}, 1")
        given = self.region(depth, following)
        self.lines.append(f"endloop {following}, {given}")
        self.values = visible
        self.phis()

    def body(self):
        for _ in range(3):
            self.step(3, None)
        given = f"{self.latest()}, {self.pair()}"
        return "\n".join([*self.lines, f"give {given}"])


class JumpError(Exception):
    """Carries a `break` or `continue` to its loop."""


class Evaluation:
    """Of one vertex, before or after optimisation."""

    def __init__(self, shader, chip, inputs):
        self.chip, self.inputs, self.known, self.outputs = chip, inputs, {}, [0] * 4
        self.run(to_tree(shader.code))
        self.outputs[::2] = [NAN if is_nan(bits) else bits for bits in self.outputs[::2]]

    def give(self, phis, args):
        self.known.update(zip(phis, [self.known[arg] for arg in args], strict=True))

    def run(self, nodes):
        for node in nodes:
            if isinstance(node, Branch):
                side = 0 if self.known[node.condition] else 1
                self.run(node.arms[side])
                self.give(node.phis, node.values[side])
            elif isinstance(node, Loop):
                self.repeat(node)
            else:
                self.known[node] = self.compute(node, [self.known[arg] for arg in node.args])

    def repeat(self, loop):
        self.give(loop.carried, loop.start.args)
        while True:
            try:
                self.run(loop.body)
                self.give(loop.carried, loop.end.args)
            except JumpError as jump:
                (instr,) = jump.args
                if instr.op.name == "break":
                    return self.give(loop.phis, instr.args[1:])
                self.give(loop.carried, instr.args[1:])

    def compute(self, instr, args):
        match instr.op.name, instr.attrs:
            case "const", (bits,):
                return bits
            case "input", (register, channel):
                return self.inputs[4 * register + channel]
            case "preloaded", (gpr, channel):
                return self.inputs[4 * (gpr - 1) + channel]
            case "output", (_, channel):
                self.outputs[channel] = args[0]
            case "export", (1, _):
                self.outputs = args
            case ("break" | "continue", _) if args[0]:
                raise JumpError(instr)
            case "alu", _:
                return meaning_of(instr.name, self.chip.generation)(*args)
            case _ if meaning := meaning_on(self.chip, instr.op):
                return meaning(*args)
        return 0


def differences(seed, target):
    body, chip, rng = Writer(seed).body(), TARGETS[target], random.Random(seed)
    before = lowered(body, target)
    after = optimized(body, target, branch_groups=rng.choice([0.0, 4.5, 100.0]))
    for _ in range(6):
        inputs = [rng.choice(VALUES[kind]) for kind, names in INPUTS.items() for _ in names]
        wanted, got = (Evaluation(shader, chip, inputs).outputs for shader in (before, after))
        if got != wanted:
            yield seed, inputs, wanted, got


@pytest.mark.parametrize("target", TARGETS)
def test_exact_code_keeps_every_bit(target):
    assert [found for n in range(50) for found in differences(f"{target}{n}", target)] == []
