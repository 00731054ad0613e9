"""Recognises normalised vectors, whose components and dot products lie between -1 and 1."""

from typing import Final

from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FRSQ
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.facts.kinds import unsigned

LIMIT: Final = 1.00001  # rounding can carry them a little past 1
MOST_TERMS: Final = 4


def _terms(total: Instr) -> list[Instr]:
    """Of a short sum; none if it is longer."""
    terms: list[Instr] = []
    pending = [total]
    while pending:
        value = pending.pop()
        if value.op is FADD:
            pending += value.args
        else:
            terms.append(value)
        if len(terms) + len(pending) > MOST_TERMS:
            return []
    return terms


def _before_scaling(value: Instr, scale: Instr) -> Instr:
    return unsigned(value.args[0] if value.args[1] is scale else value.args[1])


def normalizer(value: Instr) -> Instr | None:
    """If the value is a component of v / |v|, the 1 / |v|."""
    if value.op is not FMUL:
        return None
    for scale in value.args:
        if scale.op is FRSQ:
            squares = _terms(scale.args[0])
            if all(term.op is FMUL and term.args[0] is term.args[1] for term in squares):
                component = _before_scaling(value, scale)
                if any(unsigned(term.args[0]) is component for term in squares):
                    return scale
    return None


def is_cosine(total: Instr) -> bool:
    """Whether it sums products of two normalised vectors' components, each taken at most once."""
    vectors: list[Instr] = []
    taken: list[list[Instr]] = [[], []]
    for term in _terms(total):
        product = unsigned(term)
        if product.op is not FMUL:
            return False
        factors = [unsigned(factor) for factor in product.args]
        if vectors and normalizer(factors[0]) is not vectors[0]:
            factors.reverse()
        for side, factor in enumerate(factors):
            scale = normalizer(factor)
            if scale is None:
                return False
            if len(vectors) == side:
                vectors.append(scale)
            component = _before_scaling(factor, scale)
            if scale is not vectors[side] or component in taken[side]:
                return False
            taken[side].append(component)
    return bool(vectors)
