"""Takes common factors out of polynomials, where that saves slots."""

from typing import Final

from mypy_extensions import i64

from slotwise.stages.optimize.reassociate.polynomial import (
    Polynomial,
    Term,
    add_term,
    atom_term,
    bit_of,
    constant_term,
    is_output_scale,
    is_unit,
    slots,
)

_SOME_BRACKET: Final = atom_term(-1, 1.0)  # stands in where only the cost matters


class Factoring:
    """Each bracket that this makes is a new atom."""

    def __init__(self, first_atom: int) -> None:
        self.first_atom = first_atom
        self.brackets: list[Polynomial] = []

    def slots(self, polynomial: Polynomial) -> float:
        """Once factored."""
        known = len(self.brackets)
        total = slots(self.factor(polynomial))
        while len(self.brackets) > known:
            total += slots(self.brackets.pop())
        return total

    def factor(self, polynomial: Polynomial) -> Polynomial:
        while len(polynomial) > 1:
            split = _best_split(polynomial)
            if split is None:
                break
            polynomial = split.outside
            inside = self.factor(split.inside)
            if len(inside) > 1:
                self.brackets.append(inside)
                inside = [atom_term(self.first_atom + len(self.brackets) - 1, 1.0)]
            for term in inside:
                add_term(polynomial, term.times(split.factor))
        return polynomial


class _Split:
    """A polynomial as factor * inside + outside. The factor is one atom, or a constant."""

    def __init__(self, polynomial: Polynomial, factor: Term) -> None:
        self.factor = factor
        self.inside: Polynomial = []
        self.outside: Polynomial = []
        for term in polynomial:
            if not _divides(factor, term):
                self.outside.append(term)
            elif factor.monomial:
                self.inside.append(term.without(factor.monomial[0]))
            else:
                self.inside.append(term.with_coefficient(term.coefficient / factor.coefficient))

    def slots(self) -> float:
        return slots(self.inside) + slots(self.outside + [_SOME_BRACKET.times(self.factor)])


def _divides(factor: Term, term: Term) -> bool:
    if factor.monomial:
        return term.has(factor.monomial[0])
    return _has_scale(term, factor.coefficient)


def _has_scale(term: Term, scale: float) -> bool:
    return term.bits != 0 and abs(term.coefficient) == scale


def _best_split(polynomial: Polynomial) -> _Split | None:
    factors = _common_factors(polynomial)
    if not factors:
        return None
    best: _Split | None = None
    least = slots(polynomial)
    for factor in factors:
        split = _Split(polynomial, factor)
        cost = split.slots()
        if cost < least:
            least, best = cost, split
    return best


def _common_factors(polynomial: Polynomial) -> list[Term]:
    """Only a term of three factors or more gets cheaper by losing one."""
    seen: i64 = 0
    repeated: i64 = 0
    for term in polynomial:
        repeated |= seen & term.bits
        seen |= term.bits
    found: list[Term] = []
    for term in polynomial:
        if term.bits & repeated and term.factors() > 2:
            for atom in term.monomial:
                if bit_of(atom) & repeated:
                    _note_if_common(atom_term(atom, 1.0), polynomial, found)
        scale = abs(term.coefficient)
        if not is_unit(scale) and (len(term.monomial) > 1 or is_output_scale(scale)):
            _note_if_common(constant_term(scale), polynomial, found)
    return found


def _note_if_common(factor: Term, polynomial: Polynomial, found: list[Term]) -> None:
    for other in found:
        if other.coefficient == factor.coefficient and other.monomial == factor.monomial:
            return
    count = 0
    for term in polynomial:
        if _divides(factor, term):
            count += 1
    if count > 1:
        found.append(factor)
