"""Reads trees of associative operations as polynomials and chains, over positions in the code."""

from typing import Final

from slotwise.artifacts.ssa.op import CONTROL
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FNEG
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.arithmetic.floats import number
from slotwise.stages.optimize.facts.kinds import op_table, unsigned
from slotwise.stages.optimize.reassociate.brackets import Brackets, Tree
from slotwise.stages.optimize.reassociate.fragile import Fragile
from slotwise.stages.optimize.reassociate.polynomial import (
    MOST_FACTORS,
    MOST_TERMS,
    Polynomial,
    Term,
    add_term,
    atom_term,
    constant_term,
    is_moderate,
)

_CHAINS: Final = op_table(
    [alu.FMIN, alu.FMAX, alu.AND, alu.OR, alu.IMIN, alu.IMAX, alu.UMIN, alu.UMAX]
)


class Trees:
    """The lists are by position."""

    def __init__(self, code: list[Instr]) -> None:
        self.code = code
        self.uses = [0] * len(code)  # a negation's users count as its operand's
        self.blocks = [0] * len(code)
        self.inner = [False] * len(code)  # part of its user's tree
        self.roots: list[Tree | None] = [None] * len(code)
        self.chains: dict[int, list[int]] = {}
        # What the inner ones stand for.
        self._products: list[Term | None] = [None] * len(code)
        self._sums: list[Polynomial | None] = [None] * len(code)
        for position, instr in enumerate(code):
            instr.number = position
        self._fragile = Fragile(code)
        self._brackets = Brackets(code, self.uses, self.blocks, self.roots, self._fragile)
        self._survey()
        for position, instr in enumerate(code):
            if not instr.args or self._is_fixed(instr):
                continue
            if instr.op is FADD:
                self._sum(position, instr)
            elif instr.op is FMUL:
                self._product(position, instr)
            elif _CHAINS[instr.op.index]:
                self._chain(position, instr)

    def _is_fixed(self, instr: Instr) -> bool:
        return instr.precise or self._fragile.hashed[instr.number] > 0

    def _survey(self) -> None:
        block = 0
        for position, instr in enumerate(self.code):
            op = instr.op
            if op.traits & CONTROL:
                block += 1
            self.blocks[position] = block
            if op is FNEG:
                continue
            for arg in instr.args:
                value = unsigned(arg)
                at = value.number
                uses = self.uses[at] = self.uses[at] + 1
                if op is FADD or op is FMUL:
                    joins = value.op is FMUL or value.op is op
                else:
                    joins = arg.op is op and _CHAINS[op.index]
                self.inner[at] = (
                    joins
                    and uses == 1
                    and self.blocks[at] == block
                    and not (self._is_fixed(instr) or self._is_fixed(value))
                )

    def _chain(self, position: int, instr: Instr) -> None:
        links: list[int] = []
        for arg in instr.args:
            links += self.chains.pop(arg.number) if self.inner[arg.number] else [arg.number]
        self.chains[position] = links
        if len(links) > MOST_TERMS:
            self.inner[position] = False

    def _term(self, arg: Instr) -> Term:
        """Of any operand but an inner sum."""
        value = unsigned(arg)
        term = self._products[value.number]
        if term is not None:
            self.inner[arg.number] = True
            return term if value is arg else term.with_coefficient(-term.coefficient)
        if arg.op is CONST and is_moderate(number(arg.attrs[0])):
            return constant_term(number(arg.attrs[0]))
        return atom_term(value.number, 1.0 if value is arg else -1.0)

    def _inner_sum(self, arg: Instr) -> Polynomial | None:
        value = unsigned(arg)
        terms = self._sums[value.number]
        if terms is None:
            return None
        self.inner[arg.number] = True
        self._sums[value.number] = None
        return terms if value is arg else [t.with_coefficient(-t.coefficient) for t in terms]

    def _sum(self, position: int, instr: Instr) -> None:
        terms, others = self._inner_sum(instr.args[0]), self._inner_sum(instr.args[1])
        if terms is None:
            terms = [self._term(instr.args[0])]
        if others is None:
            add_term(terms, self._term(instr.args[1]))
        else:
            for term in others:
                add_term(terms, term)
        if self.inner[position] and len(terms) <= MOST_TERMS:
            self._sums[position] = terms
        else:
            self._root(position, terms)

    def _product(self, position: int, instr: Instr) -> None:
        a, b = self._term(instr.args[0]), self._term(instr.args[1])
        term = self._brackets.cancel(a.times(b))
        has_room = len(a.monomial) + len(b.monomial) <= MOST_FACTORS
        if self.inner[position] and has_room and is_moderate(term.coefficient):
            self._products[position] = term
        else:
            self._root(position, [term])

    def _root(self, position: int, terms: Polynomial) -> None:
        self.inner[position] = False
        self.roots[position] = self._brackets.open(position, Tree(terms))
