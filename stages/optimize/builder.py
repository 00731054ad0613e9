"""Makes arithmetic: folded if it can be, else rewritten by the rules, else found or put out."""

from typing import Final

from slotwise.artifacts.ssa.op import COMMUTATIVE, Op
from slotwise.artifacts.ssa.ops.alu import FEQ, FNE, FNEG, NOT
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT
from slotwise.artifacts.ssa.ops.machine import ALU
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.operations.table import meaning_on
from slotwise.stages.optimize.rules.index import RuleIndex, has_shape, inner_ops, repeats_agree
from slotwise.stages.optimize.rules.language import LITERAL, NODE, ParsedRule, Pattern
from slotwise.stages.optimize.values import Values
from slotwise.stages.target.chips import Chip

# Rules set off further rules. Past this depth, what is left waits for the next sweep.
_DEEPEST: Final = 24


class Builder(Values):
    def __init__(self, chip: Chip, rules: RuleIndex, expected: int = 0) -> None:
        """`expected` is about how many values will be made."""
        super().__init__(expected)
        self.chip = chip
        self.rules = rules
        # What new instructions inherit from the one that is being rewritten.
        self.line = 0
        self.precise = False
        self.setting = 0  # how its value is used, for the rules' `where`
        self._depth = 0

    def make(self, op: Op, args: list[Instr], original: Instr | None = None) -> Instr:
        """`original` is put out, in place of a new instruction, if nothing better is found."""
        if args[0].op is CONST:
            folded = self._fold(op, args)
            if folded is not None:
                return folded
            if op.traits & COMMUTATIVE:
                args[0], args[1] = args[1], args[0]
        rewritten = self.rewrite(op, args)
        if rewritten is not None:
            return rewritten
        self.numbering.search(op, args)
        found = self.reuse(self.precise)
        if found is not None:
            return found
        opposite = self.numbering.opposite
        if opposite is not None and not self.precise and self.reaches(opposite):
            return self.unary(FNEG, opposite)
        if (op is FNE or op is FEQ) and self._depth == 0:
            # As a negation, it lets `any(a != b)` share all its work with `all(a == b)`.
            self.numbering.search(FEQ if op is FNE else FNE, args)
            contrary = self.reuse(self.precise)
            if contrary is not None and contrary.uses > 0:
                return self.share(Instr(NOT, [contrary], (), self.line, self.precise))
            self.numbering.search(op, args)
        return self.record(original or Instr(op, args, (), self.line, self.precise))

    def unary(self, op: Op, a: Instr) -> Instr:
        return self.make(op, [a])

    def binary(self, op: Op, a: Instr, b: Instr) -> Instr:
        return self.make(op, [a, b])

    def extract(self, values: Instr, component: int) -> Instr:
        return self.share(Instr(EXTRACT, [values], (component,), self.line))

    def _fold(self, op: Op, args: list[Instr]) -> Instr | None:
        for arg in args:
            if arg.op is not CONST:
                return None
        meaning = meaning_on(self.chip, op)
        assert meaning is not None
        return self.constant(meaning(*[arg.attrs[0] for arg in args]))

    def rewrite(self, op: Op, args: list[Instr]) -> Instr | None:
        candidates = self.rules.candidates(op, args)
        if not candidates or self._depth > _DEEPEST:
            return None
        absent = ~inner_ops(args)
        for candidate in candidates:
            if candidate.inner_ops & absent:
                continue
            rule = candidate.rule
            if (rule.inexact and self.precise) or rule.where & ~self.setting:
                continue
            if not has_shape(candidate.operands, args, rule.inexact):
                continue
            if not repeats_agree(candidate, args):
                continue
            bound = [place.value_in(args) for place in candidate.places]
            if self.allows(rule, bound):
                self._depth += 1
                for step in rule.steps:
                    bound.append(self.build(step, bound))
                self._depth -= 1
                return bound[-1]
        return None

    def allows(self, rule: ParsedRule, bound: list[Instr]) -> bool:
        for condition in rule.conditions:
            first = self.build(condition.operands[0], bound)
            last = self.build(condition.operands[-1], bound)
            if not condition.guard(self.facts[first.number], self.facts[last.number]):
                return False
        return True

    def build(self, pattern: Pattern, bound: list[Instr]) -> Instr:
        if pattern.kind == LITERAL:
            return self.constant(pattern.value)
        if pattern.kind != NODE:
            return bound[pattern.value]
        args = [self.build(operand, bound) for operand in pattern.operands]
        if pattern.op is ALU:
            return self.share(Instr(ALU, args, (), self.line, self.precise, pattern.mnemonic))
        precise, setting = self.precise, self.setting
        self.precise, self.setting = precise or pattern.precise, pattern.setting
        value = self.make(pattern.op, args)
        self.precise, self.setting = precise, setting
        return value
