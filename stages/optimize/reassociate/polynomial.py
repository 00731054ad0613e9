"""Sums of products over numbered atoms, and what they cost."""

from typing import Final

from mypy_extensions import i64

Monomial = tuple[int, ...]  # atoms in rising order; empty for the constant term

# Trees are cut at these sizes, which keeps the work linear.
MOST_TERMS: Final = 48
MOST_FACTORS: Final = 12
# Two numbers as one key. It is odd, to spread keys over a dictionary, which looks at the low bits.
PAIR_BASE: Final = 67_891_235

_EPSILON: Final = 1.2e-7  # a float's relative spacing
_LARGEST_SNAPPED: Final = 1000.0
_OUTPUT_SCALE_SAVING: Final = 0.5  # slots: it is often a modifier, but not always


def bit_of(atom: int) -> i64:
    """Atoms may share one."""
    return i64(1) << i64(atom) % 61


class Term:
    """A coefficient times a monomial. It never changes."""

    def __init__(self, monomial: Monomial, coefficient: float, bits: i64) -> None:
        self.monomial = monomial
        self.coefficient = coefficient
        self.bits = bits  # of its atoms, which settles most questions about them at once

    def has(self, atom: int) -> bool:
        return self.bits & bit_of(atom) != 0 and self.power_of(atom) > 0

    def power_of(self, atom: int) -> int:
        power = 0
        for each in self.monomial:
            if each == atom:
                power += 1
        return power

    def with_coefficient(self, coefficient: float) -> "Term":
        return Term(self.monomial, coefficient, self.bits)

    def without(self, atom: int) -> "Term":
        """Divided once by an atom that it has."""
        monomial = self.monomial
        position = 0
        while monomial[position] != atom:
            position += 1
        rest = monomial[:position] + monomial[position + 1 :]
        bits: i64 = 0
        for each in rest:
            bits |= bit_of(each)
        return Term(rest, self.coefficient, bits)

    def times(self, other: "Term") -> "Term":
        a, b = self.monomial, other.monomial
        if not a or not b or a[-1] <= b[0]:
            monomial = a + b
        elif b[-1] <= a[0]:
            monomial = b + a
        else:
            monomial = tuple(sorted(a + b))
        return Term(monomial, _product(self.coefficient, other.coefficient), self.bits | other.bits)

    def factors(self) -> int:
        return len(self.monomial) + (0 if is_unit(self.coefficient) else 1)


Polynomial = list[Term]  # no two have the same monomial


def constant_term(value: float) -> Term:
    return Term((), value, 0)


def atom_term(atom: int, coefficient: float) -> Term:
    return Term((atom,), coefficient, bit_of(atom))


def add_term(polynomial: Polynomial, term: Term) -> None:
    for position, other in enumerate(polynomial):
        if other.bits == term.bits and other.monomial == term.monomial:
            total = other.coefficient + term.coefficient
            if total == 0.0:
                del polynomial[position]
            else:
                polynomial[position] = other.with_coefficient(total)
            return
    polynomial.append(term)


def has_constant(polynomial: Polynomial) -> bool:
    for term in polynomial:
        if not term.bits:
            return True
    return False


def has_alone(polynomial: Polynomial, atom: int) -> bool:
    """Whether a term is a multiple of the atom."""
    for term in polynomial:
        if len(term.monomial) == 1 and term.monomial[0] == atom:
            return True
    return False


def is_unit(coefficient: float) -> bool:
    """Whether it rounds to 1 or -1."""
    return 0.99999998 < abs(coefficient) < 1.00000005


def is_moderate(coefficient: float) -> bool:
    """Whether the product of two such is still well inside the range of a float."""
    return 1e-18 < abs(coefficient) < 1e18


def is_output_scale(coefficient: float) -> bool:
    size = abs(coefficient)
    return size == 2.0 or size == 4.0 or size == 0.5


def _product(a: float, b: float) -> float:
    """Of two coefficients. 2 * pi times its reciprocal is 1, although each was rounded."""
    exact = a * b
    if is_unit(a) or is_unit(b) or abs(exact) > _LARGEST_SNAPPED:
        return exact
    halves = round(2.0 * exact) / 2.0
    return halves if abs(exact - halves) < _EPSILON * abs(exact) else exact


def slots(polynomial: Polynomial) -> float:
    """As written. A term's last product and its sum are one multiply-add."""
    total = 0.0
    starts = False  # a term with no product starts the chain for nothing
    for term in polynomial:
        factors = term.factors()
        if factors > 1:
            total += factors - 1
            if len(polynomial) == 1 and is_output_scale(term.coefficient):
                total -= _OUTPUT_SCALE_SAVING
        elif starts:
            total += 1
        else:
            starts = True
    return total
