"""Multiplies out brackets, and looks into shared values, where that makes a polynomial cheaper."""

import math
from typing import Final

from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FRCP
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.facts.kinds import unsigned
from slotwise.stages.optimize.reassociate.factoring import Factoring
from slotwise.stages.optimize.reassociate.fragile import Fragile
from slotwise.stages.optimize.reassociate.polynomial import (
    MOST_FACTORS,
    MOST_TERMS,
    PAIR_BASE,
    Polynomial,
    Term,
    add_term,
    has_alone,
    has_constant,
    is_moderate,
    is_unit,
    slots,
)

_MOST_FACTORED: Final = 16  # a longer sum is priced as it is written
_TIE_BREAK: Final = 0.25  # less than any real difference in slots


class Tree:
    """A polynomial, and the slots that it takes once factored."""

    def __init__(self, terms: Polynomial) -> None:
        self.terms = terms
        self._price = -1.0

    def price(self, factoring: Factoring) -> float:
        if self._price < 0.0:
            terms = self.terms
            self._price = factoring.slots(terms) if len(terms) <= _MOST_FACTORED else slots(terms)
        return self._price


class Brackets:
    """The lists are by position, and `trees` has those read so far."""

    def __init__(
        self,
        code: list[Instr],
        uses: list[int],
        blocks: list[int],
        trees: list[Tree | None],
        fragile: Fragile,
    ) -> None:
        self._code = code
        self._uses = uses
        self._blocks = blocks
        self._trees = trees
        self._fragile = fragile
        self._factoring = Factoring(len(code))
        self._products: dict[int, int] | None = None  # counted when first asked about

    def cancel(self, term: Term) -> Term:
        """Drops each factor that meets its reciprocal."""
        kept = term
        for atom in term.monomial:
            instr = self._code[atom]
            if instr.op is FRCP and kept.has(instr.args[0].number) and kept.has(atom):
                kept = kept.without(atom).without(instr.args[0].number)
        return kept

    def open(self, position: int, tree: Tree) -> Tree:
        """The tree at this position, with those of its atoms multiplied out for which that pays."""
        pending = self._trees_in(tree)
        if not pending:
            return tree
        tried: list[int] = []
        while pending and len(tried) < MOST_TERMS:
            atom = pending.pop()
            value = self._trees[atom]
            if value is None or atom in tried or self._blocks[atom] != self._blocks[position]:
                continue
            tried.append(atom)
            opened = self._try(position, tree, atom, value)
            if opened is not None:
                tree = opened
                pending += self._trees_in(value)
        return tree

    def _trees_in(self, tree: Tree) -> list[int]:
        return [
            atom for term in tree.terms for atom in term.monomial if self._trees[atom] is not None
        ]

    def _try(self, position: int, tree: Tree, atom: int, value: Tree) -> Tree | None:
        terms, parts = tree.terms, value.terms
        mentions = _mentions(terms, atom)
        if not mentions or len(terms) + len(parts) * mentions > MOST_TERMS:
            return None
        shares = self._shares_base(terms, atom, parts)
        if not shares and not self._holds_promise(terms, atom, parts, mentions):
            return None
        if self._must_stay_exact(position, terms, atom):
            return None
        opened = Tree(self._substitute(terms, atom, parts))
        # Each user of a shared value is credited with its share of what would be saved.
        credit = value.price(self._factoring) * mentions / max(self._uses[atom], mentions)
        # At the same price, a scaled sum is better multiplied out: that is a step shorter.
        if shares or (len(parts) == 2 and has_alone(terms, atom) and has_constant(terms)):
            credit += _TIE_BREAK
        if opened.price(self._factoring) >= tree.price(self._factoring) + credit:
            return None
        if not _in_range(opened.terms):
            return None
        self._uses[atom] -= mentions
        for part in parts:
            for inner in part.monomial:
                self._uses[inner] += mentions if self._uses[atom] > 0 else mentions - 1
        return opened

    def _substitute(self, terms: Polynomial, atom: int, parts: Polynomial) -> Polynomial:
        result: Polynomial = []
        for term in terms:
            if term.has(atom):
                rest = term.without(atom)
                for part in parts:
                    add_term(result, self.cancel(rest.times(part)))
            else:
                add_term(result, term)
        return result

    def _holds_promise(
        self, terms: Polynomial, atom: int, parts: Polynomial, mentions: int
    ) -> bool:
        """Whether any of the atom's parts could combine with anything in the terms."""
        is_offset = has_constant(parts)
        if len(parts) != 1 and not is_offset and not has_alone(terms, atom):
            return False
        if mentions > 1 or self._uses[atom] == 1 or (is_offset and has_constant(terms)):
            return True
        brings_number = is_offset
        for part in parts:
            brings_number = brings_number or not is_unit(part.coefficient)
        for term in terms:
            if brings_number and not is_unit(term.coefficient) and term.has(atom):
                return True
            for other in term.monomial:
                if other != atom and self._meets(other, parts):
                    return True
        return False

    def _meets(self, atom: int, parts: Polynomial) -> bool:
        """Whether a part has the atom, or may have its reciprocal."""
        is_reciprocal = self._code[atom].op is FRCP
        for part in parts:
            for inner in part.monomial:
                if inner == atom or is_reciprocal or self._code[inner].op is FRCP:
                    return True
        return False

    def _shares_base(self, terms: Polynomial, atom: int, parts: Polynomial) -> bool:
        """Whether (x + y) * k should be x * k + y * k, because x * k is wanted elsewhere too."""
        if len(parts) != 2 or self._uses[atom] > 1 or slots(parts) > 1:
            return False
        for term in terms:
            if len(term.monomial) == 2 and term.has(atom) and is_unit(term.coefficient):
                factor = term.monomial[1 if term.monomial[0] == atom else 0]
                for part in parts:
                    is_plain = len(part.monomial) == 1 and is_unit(part.coefficient)
                    if is_plain and self._times_made(part.monomial[0], factor) > 1:
                        return True
        return False

    def _times_made(self, base: int, factor: int) -> int:
        if self._products is None:
            self._products = _count_products(self._code)
        return self._products.get(base * PAIR_BASE + factor, 0)

    def _must_stay_exact(self, position: int, terms: Polynomial, atom: int) -> bool:
        """A whole number before a step may only be added, or scaled by a power of two."""
        fragile = self._fragile
        if not fragile.stepped[position] or not fragile.whole[atom] or fragile.whole[position]:
            return False
        for term in terms:
            is_power_of_two = abs(math.frexp(term.coefficient)[0]) == 0.5
            if term.has(atom) and (len(term.monomial) > 1 or not is_power_of_two):
                return True
        return False


def _count_products(code: list[Instr]) -> dict[int, int]:
    """How often x * k or (x + y) * k is made, for each x and each k that multiplies some sum."""
    products = [instr for instr in code if instr.op is FMUL and instr.args[1].op is not CONST]
    meets_sum = [False] * len(code)
    for instr in products:
        for side in range(2):
            if unsigned(instr.args[side]).op is FADD:
                meets_sum[unsigned(instr.args[1 - side]).number] = True
    counts: dict[int, int] = {}
    for instr in products:
        for side in range(2):
            value, factor = instr.args[side], instr.args[1 - side]
            if meets_sum[factor.number]:
                for base in value.args if value.op is FADD and value.uses == 1 else [value]:
                    key = base.number * PAIR_BASE + factor.number
                    counts[key] = counts.get(key, 0) + 1
    return counts


def _mentions(terms: Polynomial, atom: int) -> int:
    """How many terms have the atom; 0 if one has a higher power of it."""
    mentions = 0
    for term in terms:
        if term.has(atom):
            if term.power_of(atom) > 1:
                return 0
            mentions += 1
    return mentions


def _in_range(terms: Polynomial) -> bool:
    for term in terms:
        if len(term.monomial) > MOST_FACTORS or not is_moderate(term.coefficient):
            return False
    return True
