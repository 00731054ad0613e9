"""Rules, and the patterns that they are written in. docs/optimizer.md describes the notation."""

from typing import Final

from slotwise.artifacts.bits import MASK, to_bits
from slotwise.artifacts.ssa.op import BY_NAME, COMMUTATIVE, Op
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.ops.machine import ALU
from slotwise.stages.optimize.rules.guards import GUARDS, Guard
from slotwise.stages.target.chips import CAYMAN, EVERGREEN, R600, R700

# The kinds of pattern.
VARIABLE: Final = 0
CONSTANT: Final = 1  # a variable that stands for constants only
LITERAL: Final = 2
NODE: Final = 3

# What a rule may ask about the use of the value that it replaces. Only the last sweep knows.
CHOOSES_FLOATS: Final = 1  # a select whose operands can pass through a float instruction
BRANCHES: Final = 2  # only branches and kills test it
UNSUMMED: Final = 4  # not every user adds it to something

EVERY_GENERATION: Final = range(R600, CAYMAN + 1)
ONLY_R600: Final = range(R600, R700)
FROM_R700: Final = range(R700, CAYMAN + 1)
BEFORE_EVERGREEN: Final = range(R600, EVERGREEN)
FROM_EVERGREEN: Final = range(EVERGREEN, CAYMAN + 1)
ONLY_CAYMAN: Final = range(CAYMAN, CAYMAN + 1)


class Rule:
    """Replace `before` by `after` where the guards in `when` hold.

    `inexact` says how the result may change; such a rule leaves precise instructions alone.
    """

    def __init__(
        self,
        before: str,
        after: str,
        when: str = "",
        inexact: str = "",
        on: range = EVERY_GENERATION,
        where: int = 0,
    ) -> None:
        self.before = before
        self.after = after
        self.when = when
        self.inexact = inexact
        self.on = on
        self.where = where

    def __repr__(self) -> str:
        return f"{self.before} {self.when}".strip()


class Pattern:
    def __init__(self, kind: int, value: int, op: Op = CONST) -> None:
        self.kind = kind
        self.value = value  # a variable's slot, or a literal's bits
        self.op = op
        self.operands: list[Pattern] = []
        self.mnemonic = ""
        self.once = False  # matches only a value that has no other use
        self.shared = False  # matches only a value that has other uses
        self.precise = False  # makes a precise instruction
        self.setting = 0

    def with_operands(self, operands: "list[Pattern]") -> "Pattern":
        copy = Pattern(self.kind, self.value, self.op)
        copy.once = self.once
        copy.operands = operands
        return copy


class Condition:
    def __init__(self, guard: Guard, operands: list[Pattern]) -> None:
        self.guard = guard
        self.operands = operands


class _Reader:
    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.tokens: list[str] = []

    def start(self, text: str) -> None:
        self.tokens = text.replace("(", " ( ").replace(")", " ) ").split()[::-1]

    def slot(self, name: str) -> int:
        return self.slots.setdefault(name, len(self.slots))

    def operands(self) -> list[Pattern]:
        operands = []
        while self.tokens[-1] != ")":
            operands.append(self.pattern())
        self.tokens.pop()
        return operands

    def pattern(self) -> Pattern:
        token = self.tokens.pop()
        if token == "(":
            name, _, mark = self.tokens.pop().partition(":")
            node = Pattern(NODE, 0, ALU if name.isupper() else BY_NAME[name])
            node.mnemonic = name if name.isupper() else ""
            node.once = mark == "once"
            node.precise = mark == "precise"
            node.setting = CHOOSES_FLOATS if mark == "float" else 0
            node.operands = self.operands()
            return node
        if token[0] == "#":
            return Pattern(CONSTANT, self.slot(token))
        if token[0].isalpha():
            name, _, mark = token.partition(":")
            variable = Pattern(VARIABLE, self.slot(name))
            variable.shared = mark == "shared"
            return variable
        return Pattern(LITERAL, to_bits(float(token)) if "." in token else int(token, 0) & MASK)


class ParsedRule:
    def __init__(self, rule: Rule) -> None:
        reader = _Reader()
        reader.start(rule.before)
        self.before = reader.pattern()
        self.inexact = bool(rule.inexact)
        self.where = rule.where
        self.variables = len(reader.slots)
        self.conditions: list[Condition] = []
        reader.start(rule.when)
        while reader.tokens:
            reader.tokens.pop()
            guard = GUARDS[reader.tokens.pop()]
            self.conditions.append(Condition(guard, reader.operands()))
        # Each `name = pattern` defines the next slot; the last step is the result.
        self.steps: list[Pattern] = []
        for step in rule.after.split(";"):
            name, _, text = step.rpartition("=")
            reader.start(text)
            self.steps.append(reader.pattern())
            reader.slot(name.strip())


def orderings(pattern: Pattern) -> list[Pattern]:
    """The pattern with its commutative operands in each order. Constants always stand second."""
    if pattern.kind != NODE:
        return [pattern]
    choices: list[list[Pattern]] = [[]]
    for operand in pattern.operands:
        choices = [[*chosen, variant] for chosen in choices for variant in orderings(operand)]
    if pattern.op.traits & COMMUTATIVE and pattern.operands[1].kind in (VARIABLE, NODE):
        choices += [[chosen[1], chosen[0], *chosen[2:]] for chosen in choices]
    return [pattern.with_operands(chosen) for chosen in choices]
