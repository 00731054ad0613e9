"""Shortens critical paths, by multiplying early values first and by spending spare slots.

A late value that goes through two multiply-adds, (late * a + b) * c + d, need go through only
one: late * (a * c) + (b * c + d). That is done only in blocks that are longer than they are full.
"""

import math
from typing import Final

from slotwise.artifacts.ssa.op import CONTROL
from slotwise.artifacts.ssa.ops.alu import FABS, FADD, FMUL, FNEG, SELECT
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.ops.machine import ALU
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.optimize.facts.kinds import unsigned
from slotwise.stages.optimize.facts.known import FINITE
from slotwise.stages.optimize.native import NativeShapes
from slotwise.stages.optimize.reassociate.fragile import Fragile
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.optimize.timing import Timing, is_part_of
from slotwise.stages.target.chips import Chip

_LARGEST_SUM: Final = 12
_MOST_OPENED: Final = 32  # terms of a sum, or factors of a term
_NEARLY_CRITICAL: Final = 0.7  # of the longest path
_MOST_PARTS: Final = 3  # of a factor that is multiplied out
_SLOTS_PER_GROUP: Final = 4  # what is spent lengthens the block at this rate
_MOST_SLOTS: Final = 2  # spent to save one group on one path


class _Term:
    def __init__(self, negated: bool, factors: list[Instr]) -> None:
        self.negated = negated
        self.factors = factors


class Shortening(NativeShapes):
    """Shares the last sweep with the native shapes, whose timing it needs."""

    def __init__(self, chip: Chip, rules: RuleIndex, shader: Shader) -> None:
        super().__init__(chip, rules, shader)
        code = shader.code
        self._roots = [True] * len(code)
        self._long_products = [False] * len(code)  # it or a term of it has three factors or more
        self._tails = [0] * len(code)
        self._limits: list[float] = []  # paths up to this long do not hold up their block
        start = 0
        for position, instr in enumerate(code):
            if instr.op is FADD or instr.op is FMUL:
                self._note_parts(instr, start)
            if instr.op.traits & CONTROL or position == len(code) - 1:
                self._survey(code[start : position + 1])
                start = position + 1
        self._fragile = Fragile(code)
        self._timing = Timing([], chip)
        self._timed = 0
        self._spent = 0
        self._reopened: set[Instr] = set()

    def _note_parts(self, instr: Instr, block_start: int) -> None:
        for arg in instr.args:
            value = unsigned(arg)
            joins = instr.op is FMUL and value.op is FMUL and arg.uses == value.uses == 1
            if (joins or is_part_of(instr, arg)) and value.number >= block_start:
                self._roots[value.number] = False
                if joins or self._long_products[value.number]:
                    self._long_products[instr.number] = True

    def _survey(self, block: list[Instr]) -> None:
        timing = Timing(block, self.chip)
        limit = math.inf
        if timing.depth > timing.packed():
            limit = max(timing.packed(), timing.depth * _NEARLY_CRITICAL)
            timing.measure_tails(block, self._tails)
        self._limits += [limit] * len(block)

    def _catch_up(self) -> None:
        while self._timed < len(self.code):
            instr = self.code[self._timed]
            self._timed += 1
            if instr.op.traits & CONTROL:
                self._timing = Timing([], self.chip)
                self._spent = 0
            else:
                self._timing.add(instr)

    def arithmetic(self, instr: Instr) -> Instr:
        op, position = instr.op, self.position
        value = super().arithmetic(instr)
        self.setting = 0
        if value is not instr or instr.precise or not (op is FADD or op is FMUL or op is SELECT):
            return value
        if not self._roots[position] or self._fragile.hashed[position]:
            return instr
        critical = self._is_critical(instr)
        if op is SELECT:
            return self._shorter_select(instr) if critical else instr
        if not critical and not (op is FADD and self._long_products[position]):
            return instr
        self._catch_up()
        terms = self._terms(instr)
        if critical and len(terms) <= _LARGEST_SUM and not self._fragile.stepped[position]:
            shorter = self._factor_late(terms) or self._shorter_sum(terms)
            if shorter is not None:
                return self._sum(shorter)
        for term in terms:
            if len(term.factors) > 2 and op is FADD:
                return self._sum(terms)  # which multiplies the early factors first
        return instr

    def _is_critical(self, instr: Instr) -> bool:
        limit = self._limits[self.position]
        if limit == math.inf:
            return False
        self._catch_up()
        path = self._timing.done(instr) + self._tails[self.position]
        return path > limit + self._spent / _SLOTS_PER_GROUP

    def _is_inner(self, value: Instr) -> bool:
        return value.uses == 1 and not value.precise and self._timing.has(value)

    def _terms(self, root: Instr) -> list[_Term]:
        terms: list[_Term] = []
        pending = [_Term(False, [root])]
        while pending:
            term = pending.pop()
            value = term.factors[0]
            opens = value is root or (
                self._is_inner(value) and len(terms) + len(pending) < _MOST_OPENED
            )
            if value.op is FNEG and value.uses == 1:
                pending.append(_Term(not term.negated, [value.args[0]]))
            elif value.op is FADD and opens:
                pending.append(_Term(term.negated, [value.args[1]]))
                pending.append(_Term(term.negated, [value.args[0]]))
            else:
                terms.append(self._factors(term, root) if value.op is FMUL and opens else term)
        return terms

    def _factors(self, term: _Term, root: Instr) -> _Term:
        pending, term.factors = term.factors, []
        while pending:
            value = pending.pop()
            if value.op is FMUL and (
                value is root
                or (self._is_inner(value) and len(term.factors) + len(pending) < _MOST_OPENED)
            ):
                pending.append(value.args[1])
                pending.append(value.args[0])
            elif value.op is FNEG and value.uses == 1:
                term.negated = not term.negated
                pending.append(value.args[0])
            else:
                term.factors.append(value)
        return term

    def _ready(self, factors: list[Instr]) -> int:
        """When the last multiplication can start."""
        if len(factors) <= 2:
            return max(self._timing.done(factors[0]), self._timing.done(factors[-1]))
        times = sorted([self._timing.done(factor) for factor in factors])
        while len(times) > 2:
            times[:2] = [times[1] + 1]
            times.sort()
        return times[-1]

    def _done(self, terms: list[_Term]) -> int:
        """As a chain of multiply-adds."""
        times = sorted([(self._ready(term.factors), len(term.factors) > 1) for term in terms])
        done = times[0][0] + times[0][1]
        for ready, _ in times[1:]:
            done = max(done, ready) + 1
        return done

    def _factor_late(self, terms: list[_Term]) -> list[_Term] | None:
        """a * late + b * late becomes (a + b) * late."""
        done = self._timing.done
        late = max([factor for term in terms for factor in term.factors], key=done)
        rests: list[_Term] = []
        others: list[_Term] = []
        for term in terms:
            factors = [factor for factor in term.factors if factor is not late]
            if len(factors) < len(term.factors) - 1:
                return None
            if len(factors) == len(term.factors):
                others.append(term)
            else:
                rests.append(_Term(term.negated, factors or [self.real(1.0)]))
        if len(rests) < 2 or self._done(rests) > done(late):
            return None
        if others and self._done(others) > done(late):
            return None
        return [*others, _Term(False, [self._sum(rests), late])]

    def _shorter_sum(self, terms: list[_Term]) -> list[_Term] | None:
        """Opens the one factor that holds up the whole sum."""
        done = self._timing.done
        last = max(terms, key=lambda term: self._ready(term.factors))
        late = max(last.factors, key=done)
        inner = unsigned(late)
        if (inner.op is not FADD and inner.op is not FMUL) or inner.precise or not done(inner):
            return None
        others = list(last.factors)
        others.remove(late)
        parts = self._terms(inner)
        if len(parts) > 2:
            parts.sort(key=lambda part: self._ready(part.factors))
        if len(parts) > _MOST_PARTS:
            return None
        if len(parts) > 1 and not all(self.facts[each.number].flags & FINITE for each in others):
            return None
        negated = last.negated != (late is not inner)
        opened = [term for term in terms if term is not last]
        opened += [_Term(part.negated != negated, part.factors + others) for part in parts]
        if self._done(opened) > self._ready(last.factors):
            return None
        cost = (
            _slots(opened) - _slots(terms) - (_slots(parts) if late.uses == inner.uses == 1 else 0)
        )
        if cost > _MOST_SLOTS:
            return None
        self._spent += cost
        if inner.op is FMUL and inner.args[0].op is not FABS and inner.args[1].op is not FABS:
            self._reopened.add(inner)
        return opened

    def _sum(self, terms: list[_Term]) -> Instr:
        terms.sort(key=lambda term: len(term.factors) > 1)
        total = self._product(terms[0])
        for term in terms[1:]:
            total = self._add(total, self._product(term))
        return total

    def _add(self, total: Instr, term: Instr) -> Instr:
        product = unsigned(term)
        if product not in self._reopened:
            return self.binary(FADD, total, term)
        # Value numbering gave back the product that was opened. Only the fused form stays apart.
        first, second = product.args
        args = [first if term is product else self.unary(FNEG, first), second, total]
        return self.share(Instr(ALU, args, (), self.line, False, "MULADD_IEEE"))

    def _product(self, term: _Term) -> Instr:
        factors = term.factors
        if term.negated:
            constants = [at for at, factor in enumerate(factors) if factor.op is CONST]
            signed = constants[0] if constants else 0
            factors[signed] = self.unary(FNEG, factors[signed])
        while len(factors) > 1:
            if len(factors) > 2:
                self._catch_up()
                factors.sort(key=self._timing.done)
            factors[:2] = [self.binary(FMUL, factors[0], factors[1])]
        return factors[0]

    def _shorter_select(self, outer: Instr) -> Instr:
        """Where a late value passes two selects, the early ones are chosen between first."""
        done = self._timing.done
        side = 1 if done(outer.args[1]) > done(outer.args[2]) else 2
        inner = outer.args[side]
        if inner.op is not SELECT or not self._is_inner(inner):
            return outer
        inner_side = 1 if done(inner.args[1]) > done(inner.args[2]) else 2
        late = inner.args[inner_side]
        test, other = outer.args[0], outer.args[3 - side]
        inner_test, inner_other = inner.args[0], inner.args[3 - inner_side]
        if max(done(test), done(other), done(inner_test), done(inner_other)) >= done(late):
            return outer
        self._spent += 1
        idle = self.constant(1 if inner_side == 2 else 0)
        reaches = self._select(test, side, inner_test, idle)
        return self._select(reaches, inner_side, late, self._select(test, side, inner_other, other))

    def _select(self, test: Instr, side: int, chosen: Instr, other: Instr) -> Instr:
        return self.make(SELECT, [test, chosen, other] if side == 1 else [test, other, chosen])


def _slots(terms: list[_Term]) -> int:
    total = sum(max(len(term.factors) - 1, 1) for term in terms)
    return total - any(len(term.factors) == 1 for term in terms)
