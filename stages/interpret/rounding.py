"""Arithmetic on all lanes, marking what is rounded or undefined, with optional rounding errors."""

import math
import random
from typing import Final

from slotwise.artifacts.bits import MASK, SIGN
from slotwise.artifacts.ssa.op import BITS, FLOAT, Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.arithmetic import doubles, floats
from slotwise.stages.arithmetic.floats import MAGNITUDE, number
from slotwise.stages.interpret.domains import DOMAINS
from slotwise.stages.operations.table import TUPLE_MEANINGS, Meaning, meaning_on
from slotwise.stages.target.chips import Chip
from slotwise.stages.world.outcome import ROUNDED, UNDEFINED, RunError

Values = list[int]  # one for each lane

_ULP: Final = 2.0**-23
_TIE: Final = 4.0  # values this many errors apart may really be equal
_SHORT: Final = 0xFFF  # a float with none of these bits was most likely computed exactly

# What a correct compiler may do to each result. Others are exact, given their operands.
_SUMS: Final = (alu.FADD, alu.FFMA)
_PRODUCTS: Final = (alu.FMUL, alu.FMUL_LEGACY, alu.FRCP, alu.I2F, alu.U2F, alu.D2F)
_WAVES: Final = (alu.FSIN, alu.FCOS, native.SIN_REDUCED, native.COS_REDUCED)
_GROWING: Final = (alu.FPOW, alu.FEXP2)
_ROOTS: Final = (alu.FRSQ, alu.FSQRT, alu.FLOG2)
_COMPARISONS: Final = (alu.FEQ, alu.FNE, alu.FLT, alu.FGE)
_EXACT_IF_PRECISE: Final = (alu.FADD, alu.FMUL, alu.FNEG, alu.FABS)


class Rounding:
    """With `ulps`, each inexact result is moved by up to that many units in the last place."""

    def __init__(self, chip: Chip, ulps: float = 0.0, seed: int = 0) -> None:
        self.chip = chip
        self.ulps = ulps
        self.random = random.Random(seed) if ulps else None  # seeding takes long
        self.sums: dict[int, float] = {}  # by the magnitude of each so far: the size of its terms

    def error(self) -> float:
        """A relative error."""
        return self.ulps * _ULP * self.random.uniform(-1.0, 1.0) if self.random else 0.0

    def apply(self, op: Op, args: list[Values], precise: bool = False) -> Values:
        meaning = meaning_on(self.chip, op)
        if meaning is None:
            raise RunError(f"the interpreter cannot run {op.name}")
        if op.result == BITS:
            return _select(meaning, args)
        if self.ulps and op in _COMPARISONS:
            args = [args[0], [self._tied(a, b) for a, b in zip(args[0], args[1], strict=True)]]
        results = _compute(meaning, args)
        if op in DOMAINS:
            for lane in range(len(results)):
                if not DOMAINS[op](*[arg[lane] & MASK for arg in args]):
                    results[lane] = UNDEFINED
        if op.result == FLOAT:
            self._mark(op, args, results, precise and op in _EXACT_IF_PRECISE)
        elif op is alu.AND or op is alu.OR:
            _absorb(args, results, 0 if op is alu.AND else MASK)
        return results

    def apply_wide(self, op: Op, args: list[Values]) -> list[Values]:
        parts: list[Values] = [[] for _ in range(3 if op is alu.DFREXP else 2)]
        for lane in range(len(args[0])):
            operands = [arg[lane] for arg in args]
            words = TUPLE_MEANINGS[op](*[operand & MASK for operand in operands])
            value = doubles.join(words[0], words[1])
            if max(operands) >= UNDEFINED or math.isnan(value):
                words = (UNDEFINED,) * len(words)
            elif self.ulps and (words[0] & _SHORT or op is alu.DRSQ or op is alu.DSQRT):
                words = doubles.split(value * (1.0 + self.error() * 2.0**-24)) + words[2:]
            for part, word in zip(parts, words, strict=True):
                part.append(word)
        return parts

    def _may_vanish(self, difference: float, terms: list[int]) -> bool:
        """A compiler's form may be exact where the source's is not; noise would seldom hit that."""
        sizes = [bits & MAGNITUDE for bits in terms]
        scale = max([self.sums.get(size, number(size)) for size in sizes])
        return abs(difference) <= _TIE * self.ulps * _ULP * scale < math.inf and self.error() > 0.0

    def _tied(self, a: int, b: int) -> int:
        """The second operand of a comparison, or at times the first if they nearly agree."""
        if (a | b) & (ROUNDED | UNDEFINED) != ROUNDED:
            return b
        return a if self._may_vanish(number(a & MASK) - number(b & MASK), [a, b]) else b

    def _mark(self, op: Op, args: list[Values], results: Values, precise: bool) -> None:
        for lane in range(len(results)):
            result = results[lane]
            if result == UNDEFINED or floats.is_nan(result):
                results[lane] = UNDEFINED  # GLSL does not promise NaN
            elif precise and result & MAGNITUDE and max([arg[lane] for arg in args]) <= MASK:
                continue
            elif self.ulps:
                operands = [arg[lane] & MASK for arg in args]
                results[lane] = self._perturb(op, operands, result) | ROUNDED
            else:
                results[lane] = result | ROUNDED

    def _perturb(self, op: Op, operands: list[int], result: int) -> int:
        if not floats.is_finite(result):
            # Rewriting 1/(a*b) as 1/a * 1/b, say, turns an infinity into a NaN or flips its sign.
            return result ^ SIGN if op is alu.FRCP and self.error() > 0.0 else result
        scale = _error_scale(op, operands, result)
        if scale and op in _SUMS:
            if self._may_vanish(number(result), operands[-1:] if op is alu.FFMA else operands):
                return 0
            result = floats.rounded(number(result) + scale * self.error())
            self.sums[result & MAGNITUDE] = scale
            return result
        if scale:
            return floats.rounded(number(result) + scale * self.error())
        return result ^ SIGN if floats.is_zero(result) and self.error() > 0.0 else result


def _error_scale(op: Op, operands: list[int], result: int) -> float:
    """The magnitude that this result's error is relative to."""
    size = abs(number(result))
    if op in _WAVES:
        return 4.0 + abs(number(operands[0]))
    if op in _GROWING:
        return size * (2.0 + abs(math.log2(size))) if size else 0.0
    if op in _ROOTS:
        return 2.0 * size
    if not any(bits & _SHORT for bits in [result, *operands]):
        return 0.0
    if op in _SUMS:
        # Regrouping a sum rounds it at the size of its terms, however small the total is.
        return size + abs(number(operands[-1]))
    return size if op in _PRODUCTS else 0.0


def _compute(meaning: Meaning, args: list[Values]) -> Values:
    first = args[0]
    if len(args) == 1:
        return [UNDEFINED if a & UNDEFINED else meaning(a & MASK) for a in first]
    results: Values = []
    if len(args) == 2:
        second = args[1]
        for lane in range(len(first)):
            a, b = first[lane], second[lane]
            results.append(UNDEFINED if (a | b) & UNDEFINED else meaning(a & MASK, b & MASK))
        return results
    for lane in range(len(first)):
        operands = [arg[lane] for arg in args]
        undefined = max(operands) >= UNDEFINED
        results.append(UNDEFINED if undefined else meaning(*[a & MASK for a in operands]))
    return results


def _select(meaning: Meaning, args: list[Values]) -> Values:
    """The chosen operand keeps its marks."""
    tests, firsts, seconds = args
    return [
        UNDEFINED
        if tests[lane] & UNDEFINED
        else meaning(tests[lane] & MASK, firsts[lane], seconds[lane])
        for lane in range(len(tests))
    ]


def _absorb(args: list[Values], results: Values, absorbing: int) -> None:
    """`false && undefined` is false, and masking a float with a boolean only selects it."""
    for lane in range(len(results)):
        a, b = args[0][lane], args[1][lane]
        if a == absorbing or b == absorbing:
            results[lane] = absorbing
        elif a == absorbing ^ MASK:
            results[lane] = b
        elif b == absorbing ^ MASK:
            results[lane] = a
