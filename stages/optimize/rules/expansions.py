"""What the hardware lacks, in terms of what it has. Upper-case names are hardware instructions."""

import math
from typing import Final

from slotwise.stages.optimize.rules.language import (
    BEFORE_EVERGREEN,
    FROM_EVERGREEN,
    FROM_R700,
    ONLY_R600,
    Rule,
)
from slotwise.stages.optimize.rules.reasons import ROUNDING

_TURNS: Final = f"(fmul a {1 / math.tau})"


def _trigonometry(op: str, reduced: str) -> list[Rule]:
    near_zero = f"(<= {-math.pi} a) (<= a {math.pi})"
    first_turn = f"(<= 0.0 a) (<= a {math.tau})"
    rules = [
        Rule(f"({op} a)", f"({reduced} a)", near_zero, on=ONLY_R600),
        Rule(f"({op} a)", f"({reduced} {_TURNS})", near_zero, on=FROM_R700),
        Rule(f"({op} a)", f"(fneg ({reduced} (fadd {_TURNS} -0.5)))", first_turn, on=FROM_R700),
    ]
    # A precise operand gets the multiply-add itself, since nothing would fuse it later.
    for muladd, inexact in (("(fadd (fmul {} {}) {})", ROUNDING), ("(MULADD_IEEE {} {} {})", "")):
        wrapped = f"(ffract {muladd.format('a', 1 / math.tau, 0.5)})"
        radians = muladd.format(wrapped, math.tau, -math.pi)
        rules += [
            Rule(f"({op} a)", f"({reduced} {radians})", inexact=inexact, on=ONLY_R600),
            Rule(f"({op} a)", f"({reduced} (fadd {wrapped} -0.5))", inexact=inexact, on=FROM_R700),
        ]
    return rules


# These define how the operation rounds on this hardware, so they apply to precise ones too.
APPROXIMATIONS: Final = [
    Rule("(fpow a b)", "(fexp2 (fmul_legacy (flog2 a) b))"),
    *_trigonometry("fsin", "sin_reduced"),
    *_trigonometry("fcos", "cos_reduced"),
]

WIDE_SINE: Final = [
    Rule(f"(f{wave} a)", f"({wave}_reduced (ffract {_TURNS}))", on=FROM_R700)
    for wave in ("sin", "cos")
]

_CONVERSIONS: Final = [
    Rule("(f2i (ffloor a))", "(floor_to_int a)", on=FROM_EVERGREEN),
    Rule("(f2i a)", "(floor_to_int a)", "(<= 0.0 a)", on=FROM_EVERGREEN),
    Rule("(f2u a)", "(floor_to_int a)", "(<= 0.0 a) (< a 2.0e9)", on=FROM_EVERGREEN),
    # Whether the conversion itself rounds or truncates is unsure (N7).
    Rule("(f2i a)", "(whole_to_int (ftrunc a))"),
    Rule("(f2u a)", "(whole_to_uint (ftrunc a))"),
    # In three steps, since 2**e may be out of range where the result is not.
    Rule(
        "(fldexp a b)",
        "e = (imax (imin b 300) -300); third = (ishr (imul e 85) 8);"
        "step = (shl (iadd third 127) 23); rest = (shl (isub (iadd e 127) (shl third 1)) 23);"
        "(fmul:precise (fmul:precise (fmul:precise a step) step) rest)",
    ),
    Rule(
        "(f2half a)",
        "size = (and a 0x7fffffff);"
        "normal = (ushr (iadd (iadd size 0xc8000fff) (and (ushr size 13) 1)) 13);"
        "tiny = (isub (fadd:precise (fabs a) 0.5) 0.5);"
        "huge = (select (ult 0x7f800000 size) 0x7e00 0x7c00);"
        "half = (select (ult size 0x47800000) (select (ult size 0x38800000) tiny normal) huge);"
        "(or half (and (ushr a 16) 0x8000))",
        on=BEFORE_EVERGREEN,
    ),
    Rule(
        "(half2f a)",
        "size = (and a 0x7fff); moved = (shl size 13);"
        "normal = (iadd moved (select (ult size 0x7c00) 0x38000000 0x70000000));"
        "tiny = (fmul:precise (u2f size) 0x33800000);"
        "(or (select (ult size 0x400) tiny normal) (shl (and a 0x8000) 16))",
        on=BEFORE_EVERGREEN,
    ),
]

# A float reciprocal, scaled to just under 2**32 and improved by a step of Newton's method, gives
# a quotient that is at most two short.
_DIVIDE: Final = (
    "guess = (f2u (fmul:precise (frcp:precise (u2f:precise b)) 4294966784.0));"
    "inverse = (iadd guess (umul_high guess (imul guess (isub 0 b))));"
    "q = (umul_high a inverse); r = (isub a (imul q b));"
    "short = (uge r b); r1 = (select short (isub r b) r); shorter = (uge r1 b);"
)
_SIZES: Final = "(imax a (isub 0 a)) (imax b (isub 0 b))"

_DIVISION: Final = [
    Rule("(udiv a b)", _DIVIDE + "(select b (isub (isub q short) shorter) -1)"),
    Rule("(urem a b)", _DIVIDE + "(select b (select shorter (isub r1 b) r1) -1)"),
    Rule("(idiv a b)", f"q = (udiv {_SIZES}); (select (ige (xor a b) 0) q (isub 0 q))"),
    Rule("(irem a b)", f"r = (urem {_SIZES}); (select (ige a 0) r (isub 0 r))"),
]

# The hardware takes a width modulo 32, so the whole word is a case apart (N8).
_WHOLE_WORD: Final = "(and (ieq width 32) (ieq (and at 31) 0))"
_ONES: Final = "(iadd (shl 1 width) -1)"

_FIELDS: Final = [
    Rule("(ubfe a #at #width)", "(and (ushr a #at) (ubfe -1 #at #width))"),
    *[
        Rule(
            f"({op} a at width)", f"(select {_WHOLE_WORD} a ({name} a at width))", on=FROM_EVERGREEN
        )
        for op, name in (("ubfe", "BFE_UINT"), ("ibfe", "BFE_INT"))
    ],
    Rule("(ubfe a at width)", f"(select {_WHOLE_WORD} a (and (ushr a at) {_ONES}))"),
    Rule(
        "(ibfe a at width)",
        f"sign = (ushr (shl 1 width) 1); field = (and (ishr a at) {_ONES});"
        f"(select {_WHOLE_WORD} a (isub (xor field sign) sign))",
    ),
    Rule(
        "(bfi base a #at #width)",
        "(BFI_INT (bfi 0 -1 #at #width) (shl a #at) base)",
        on=FROM_EVERGREEN,
    ),
    Rule(
        "(bfi base a at width)",
        f"(select {_WHOLE_WORD} a (BFI_INT (BFM_INT width at) (shl a at) base))",
        on=FROM_EVERGREEN,
    ),
    Rule(
        "(bfi base a at width)",
        f"(select {_WHOLE_WORD} a (xor base (and (xor base (shl a at)) (shl {_ONES} at))))",
    ),
]


def _swap(source: str, distance: int, mask: int) -> str:
    return f"(or (and (ushr {source} {distance}) {mask}) (shl (and {source} {mask}) {distance}))"


_SEARCHES: Final = [
    *[
        Rule(f"({op} a)", f"n = ({name} a); (select (ige n 0) (isub 31 n) n)", on=FROM_EVERGREEN)
        for op, name in (("find_umsb", "FFBH_UINT"), ("find_imsb", "FFBH_INT"))
    ],
    Rule("(find_imsb a)", "(find_umsb (xor a (ishr a 31)))"),
    # The exponent as a float. With no two adjacent bits set, rounding cannot raise it.
    Rule(
        "(find_umsb a)",
        "(imax (iadd (ushr (u2f:precise (and a (not (ushr a 1)))) 23) -127) -1)",
    ),
    Rule("(find_lsb a)", "(find_umsb (and a (isub 0 a)))", on=BEFORE_EVERGREEN),
    Rule(
        "(bit_count a)",
        "twos = (isub a (and (ushr a 1) 0x55555555));"
        "fours = (iadd (and twos 0x33333333) (and (ushr twos 2) 0x33333333));"
        "(ushr (imul (and (iadd fours (ushr fours 4)) 0x0f0f0f0f) 0x01010101) 24)",
        on=BEFORE_EVERGREEN,
    ),
    Rule(
        "(bit_reverse a)",
        f"b = {_swap('a', 1, 0x55555555)}; c = {_swap('b', 2, 0x33333333)};"
        f"d = {_swap('c', 4, 0x0F0F0F0F)}; e = {_swap('d', 8, 0x00FF00FF)};"
        "(or (ushr e 16) (shl e 16))",
        on=BEFORE_EVERGREEN,
    ),
]

RULES: Final = APPROXIMATIONS + _CONVERSIONS + _DIVISION + _FIELDS + _SEARCHES
