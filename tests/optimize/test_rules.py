"""Every rule is evaluated, on awkward and on ordinary operands."""

import math
import random
import re

import pytest

from slotwise.artifacts.bits import MASK, SIGN, to_bits
from slotwise.artifacts.ssa.op import FLOAT, INT
from slotwise.stages.arithmetic import floats
from slotwise.stages.operations.table import meaning_on
from slotwise.stages.optimize.facts.known import constant
from slotwise.stages.optimize.pipeline import RULE_SETS
from slotwise.stages.optimize.rules import expansions, reasons
from slotwise.stages.optimize.rules.language import LITERAL, NODE, ParsedRule, Rule
from slotwise.stages.simulate.meanings import meaning_of
from slotwise.stages.target.chips import TARGETS

RULES = list({id(rule): rule for rules in RULE_SETS.values() for rule in rules}.values())
ORDINARY = [
    to_bits(s * x) for s in (1.0, -1.0) for x in (0, 0.25, 0.3, 0.5, 0.9, 1, 1.5, 2, 2.7, 3, 7)
]
AWKWARD = [to_bits(s * x) for s in (1, -1) for x in (1e-7, 6e-5, 65519, 1e30, math.inf, math.nan)]
INTEGERS = [0, 0, 0, MASK, MASK, MASK, 1, 2, 3, 4, 5, 8, 16, 31, 32, 255, SIGN, SIGN - 1, MASK - 6]


def evaluate(pattern, bound, chip):
    if pattern.kind == LITERAL:
        return pattern.value
    if pattern.kind != NODE:
        return bound[pattern.value]
    meaning = meaning_of(pattern.mnemonic, chip.generation) or meaning_on(chip, pattern.op)
    return meaning(*[evaluate(operand, bound, chip) for operand in pattern.operands])


def operand_types(pattern, types):
    for letter, operand in zip(pattern.op.operands, pattern.operands, strict=True):
        if operand.kind == NODE:
            operand_types(operand, types)
        elif operand.kind != LITERAL and (letter in (FLOAT, INT) or operand.value not in types):
            types[operand.value] = letter
    return types


def result_is_float(pattern, types):
    if pattern.op.result in (FLOAT, INT):
        return pattern.op.result == FLOAT
    return any(
        result_is_float(choice, types) if choice.kind == NODE else types.get(choice.value) == FLOAT
        for choice in pattern.operands[1:]
    )


def pick(rng, letter, awkward):
    if letter == FLOAT or (letter != INT and rng.random() < 0.3):
        return rng.choice(ORDINARY + AWKWARD if awkward else ORDINARY)
    if rng.random() < 0.75:
        return rng.choice(INTEGERS)
    return rng.getrandbits(rng.randint(1, 32))


def counterexample(rule, chip, samples=200):
    """Operands on which the two sides differ by more than the rule admits, if any are found."""
    parsed = ParsedRule(rule)
    types = operand_types(parsed.before, {})
    is_float = result_is_float(parsed.before, types)
    rounds = rule.inexact in (reasons.ROUNDING, reasons.UNDEFINED)
    rounds = rounds or rule in expansions.APPROXIMATIONS + expansions.WIDE_SINE
    rng = random.Random(1)
    compared = 0
    for trial in range(50 * samples):
        if trial > 5 * samples and compared > 10:
            return None
        bound = [pick(rng, types[slot], not rounds) for slot in range(parsed.variables)]
        if not all(holds(condition, bound, chip) for condition in parsed.conditions):
            continue
        if rule.inexact == reasons.NOT_FINITE and floats.INFINITY in [b & ~SIGN for b in bound]:
            continue
        before = evaluate(parsed.before, bound, chip)
        for step in parsed.steps:
            bound.append(evaluate(step, bound, chip))
        if not agree(before, bound[-1], rule, is_float, rounds):
            return [hex(value) for value in (*bound, before)]
        compared += 1
        if compared == samples:
            return None
    return "the guards hardly ever hold"


def holds(condition, bound, chip):
    first, last = (constant(evaluate(condition.operands[i], bound, chip)) for i in (0, -1))
    return condition.guard(first, last)


def agree(before, after, rule, is_float, rounds):
    if before == after or not is_float:
        return before == after
    x, y = floats.number(before), floats.number(after)
    if math.isnan(x):
        return math.isnan(y) or rule.inexact == reasons.UNDEFINED
    if rounds:
        return math.isclose(x, y, rel_tol=1e-5, abs_tol=1e-5) or (math.isinf(x) and math.isinf(y))
    return x == y and bool(rule.inexact)


def a_chip_for(rule):
    return next(chip for chip in TARGETS.values() if chip.generation in rule.on)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_rule_keeps_the_result(rule):
    assert counterexample(rule, a_chip_for(rule)) is None


@pytest.mark.parametrize(
    "rule",
    [
        Rule("(fadd a 0.0)", "a"),
        Rule("(not (flt a b))", "(fge a b)"),
        Rule("(fsqrt (fmul a a))", "a", inexact=reasons.ROUNDING),
        Rule("(select (not c) a b)", "(select c b a)"),
        Rule("(ishr a b)", "(ushr a b)"),
        Rule("(iadd a b)", "a", "(i< a a)"),
    ],
    ids=repr,
)
def test_a_false_rule_is_caught(rule):
    assert counterexample(rule, a_chip_for(rule)) is not None


def test_an_exact_rule_does_not_assume_that_inputs_are_finite():
    assuming = [rule for rule in RULES if re.search(r"\((number|finite) [a-z]", rule.when)]
    assert assuming
    assert [rule for rule in assuming if not rule.inexact] == []
