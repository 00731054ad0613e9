"""Identities of float arithmetic. Longer sums and products are left to `reassociate`."""

from typing import Final

from slotwise.stages.optimize.rules.language import ONLY_CAYMAN, Rule
from slotwise.stages.optimize.rules.reasons import NOT_FINITE, ROUNDING, UNDEFINED, ZERO_SIGN

_ROUNDERS: Final = ("ffloor", "fceil", "ftrunc", "fround")

_SIGNS: Final = [
    Rule("(fneg (fneg a))", "a"),
    Rule("(fabs (fneg a))", "(fabs a)"),
    Rule("(fabs (fabs a))", "(fabs a)"),
    Rule("(fabs a)", "a", "(<= 0.0 a)", ZERO_SIGN),
    Rule("(fabs a)", "(fneg a)", "(<= a 0.0)", ZERO_SIGN),
    Rule("(fmul (fabs a) (fabs a))", "(fmul a a)"),
    Rule("(fmul (fneg a) (fneg b))", "(fmul a b)"),
    Rule("(fmul (fneg a) #k)", "(fmul a (fneg #k))"),
    Rule("(frcp (fneg a))", "(fneg (frcp a))"),
    Rule("(fsin (fneg a))", "(fneg (fsin a))"),
    Rule("(fcos (fneg a))", "(fcos a)"),
    Rule("(fcos (fabs a))", "(fcos a)"),
    Rule("(fmax a (fneg a))", "(fabs a)"),
    Rule("(fmin a (fneg a))", "(fneg (fabs a))"),
]

_ARITHMETIC: Final = [
    Rule("(fadd a -0.0)", "a"),
    Rule("(fadd a 0.0)", "a", inexact=ZERO_SIGN),
    Rule("(fadd a (fneg a))", "0.0", inexact=UNDEFINED),
    Rule("(fmul a 1.0)", "a"),
    Rule("(fmul a -1.0)", "(fneg a)"),
    Rule("(fmul a 0.0)", "0.0", inexact=UNDEFINED),
    Rule("(fmul a -0.0)", "0.0", inexact=UNDEFINED),
    Rule("(fmul a (frcp a))", "1.0", inexact=UNDEFINED),
    Rule("(fmul (fmul a b) (frcp a))", "b", inexact=UNDEFINED),
    Rule("(fmul (fmul (frcp a) b) a)", "b", inexact=UNDEFINED),
    Rule("(fmul_legacy a 0.0)", "0.0"),
    Rule("(fmul_legacy a #k)", "(fmul a #k)", "(< 0.0 (fabs #k)) (finite #k)", ZERO_SIGN),
    Rule("(ffma a b c)", "(fadd (fmul a b) c)", inexact=ROUNDING),
]

_LIMITS: Final = [
    Rule("(fmin a a)", "a"),
    Rule("(fmax a a)", "a"),
    Rule("(fmin a b)", "a", "(<= a b) (number a)", NOT_FINITE),
    Rule("(fmax a b)", "a", "(<= b a) (number a)", NOT_FINITE),
    Rule("(fmin a (fmin a b))", "(fmin a b)"),
    Rule("(fmax a (fmax a b))", "(fmax a b)"),
    Rule("(fmin (fmin a #j) #k)", "(fmin a (fmin #j #k))"),
    Rule("(fmax (fmax a #j) #k)", "(fmax a (fmax #j #k))"),
    Rule("(fmin (fmax a 0.0) 1.0)", "(fsat a)"),
    Rule("(fmax (fmin a 1.0) 0.0)", "(fsat a)", "(number a)", NOT_FINITE),
    Rule("(fmax a 0.0)", "(fsat a)", "(<= a 1.0)"),
    Rule("(fmax a 0.0)", "(fsat a)", "(<= a 1.00005)", ROUNDING),
    Rule(
        "(fmin (fmax:once (fmul:once a #j) 0.0) #k)",
        "(fmul (fsat (fmul a (fmul #j (frcp #k)))) #k)",
        "(< 0.001 #k) (< #k 1000.0)",
        ROUNDING,
    ),
    Rule(
        "(fadd (fmax:once a #j) #k)",
        "(fmax (fadd a #k) 0.0)",
        "(<= (fabs (fadd #j #k)) 0.0) (finite #k)",
        ROUNDING,
    ),
    Rule("(fmin a 1.0)", "(fsat a)", "(<= 0.0 a) (number a)", NOT_FINITE),
    Rule("(fsat (fsat a))", "(fsat a)"),
    Rule("(fsat a)", "a", "(<= 0.0 a) (<= a 1.0) (number a)", NOT_FINITE),
    Rule("(fsat a)", "0.0", "(<= a 0.0)"),
    Rule("(fsat (fmax a #k))", "(fsat a)", "(<= #k 0.0)"),
    Rule("(fsat (fmin a #k))", "(fsat a)", "(<= 1.0 #k) (number a)", NOT_FINITE),
]

_ROUNDING: Final = [
    *[Rule(f"({op} a)", "a", "(whole a)") for op in _ROUNDERS],
    Rule("(ftrunc a)", "(ffloor a)", "(<= 0.0 a)"),
    Rule("(ffloor a)", "0.0", "(<= 0.0 a) (< a 1.0) (number a)", NOT_FINITE),
    Rule("(ffract a)", "0.0", "(whole a) (finite a)", NOT_FINITE),
    Rule("(ffract a)", "a", "(<= 0.0 a) (< a 1.0)", ZERO_SIGN),
    Rule("(fadd a (fneg (ffloor a)))", "(ffract a)", inexact=ROUNDING),
    Rule("(fadd a (fneg (ffract a)))", "(ffloor a)", "(finite a)", ROUNDING),
    Rule("(ffract (ffract a))", "(ffract a)", inexact=ROUNDING),
    Rule("(ffract (fadd a b))", "(ffract a)", "(whole b) (finite b)", ROUNDING),
    Rule("(ffloor (fadd a #k))", "a", "(whole a) (<= 0.0 #k) (<= #k 0.5)", ROUNDING),
    Rule("(ffloor (fadd a:shared #k))", "(fadd (ffloor a) #k)", "(whole #k) (finite #k)", ROUNDING),
    # mod() by a power of two.
    Rule(
        "(fadd a (fmul:once (ffloor:once (fmul a #j)) #k))",
        "(fmul (ffract (fmul a #j)) (fneg #k))",
        "(disjoint #j 0x7fffff) (nonzero (feq (fmul #j #k) -1.0))",
        ROUNDING,
    ),
    Rule("(f2i (ftrunc a))", "(f2i a)"),
    Rule("(f2u (ftrunc a))", "(f2u a)"),
    Rule("(f2i (i2f a))", "a", "(i<= -0x1000000 a) (i<= a 0x1000000)"),
    Rule("(f2u (u2f a))", "a", "(u<= a 0x1000000)"),
    Rule("(i2f (whole_to_int a))", "a", "(number a) (whole a)", UNDEFINED),
    Rule("(i2f (floor_to_int a))", "(ffloor a)", "(number a)", UNDEFINED),
    Rule("(u2f (whole_to_uint a))", "a", "(number a) (whole a) (<= 0.0 a)", UNDEFINED),
]

_TRANSCENDENTAL: Final = [
    Rule("(frcp (frcp a))", "a", inexact=ROUNDING),
    Rule("(frcp (fsqrt a))", "(frsq a)", inexact=ROUNDING),
    Rule("(frcp (frsq a))", "(fsqrt a)", inexact=ROUNDING),
    Rule("(frcp (fexp2:once a))", "(fexp2 (fneg a))", inexact=ROUNDING),
    Rule("(fsqrt (frcp:once a))", "(frsq a)", inexact=UNDEFINED),
    Rule("(frsq (frcp:once a))", "(fsqrt a)", inexact=UNDEFINED),
    Rule("(fsqrt (fmul a a))", "(fabs a)", inexact=ROUNDING),
    Rule("(fmul (fsqrt a) (fsqrt a))", "a", "(<= 0.0 a)", ROUNDING),
    Rule("(fmul (frsq:once a) (frsq a))", "(frcp a)", "(<= 0.0 a)", ROUNDING),
    Rule("(fmul (fexp2:once a) (fexp2:once b))", "(fexp2 (fadd a b))", inexact=ROUNDING),
    Rule("(fmul (frcp:once a) (frcp:once b))", "(frcp (fmul a b))", inexact=ROUNDING),
    Rule("(fmul (frsq:once a) (frsq:once b))", "(frsq (fmul a b))", "(<= 0.0 a)", UNDEFINED),
    Rule(
        "(fmul (fmul:once c (frcp:once a)) (frcp:once b))",
        "(fmul c (frcp (fmul a b)))",
        inexact=ROUNDING,
    ),
    Rule(
        "(fmul (fsqrt:once a) (fsqrt:once b))",
        "(fsqrt (fmul a b))",
        "(<= 0.0 a) (<= 0.0 b)",
        ROUNDING,
    ),
    Rule("(fmul a (frsq:once a))", "(fsqrt a)", inexact=UNDEFINED),
    Rule(
        "(fsqrt (fexp2:once (fmul:once a #k)))", "(fexp2 (fmul a (fmul #k 0.5)))", inexact=ROUNDING
    ),
    Rule("(flog2 (fsqrt:once a))", "(fmul (flog2 a) 0.5)", inexact=ROUNDING),
    Rule("(flog2 (fmul:once (fexp2:once a) b))", "(fadd a (flog2 b))", inexact=ROUNDING),
    Rule("(flog2 (frcp:once a))", "(fneg (flog2 a))", inexact=UNDEFINED),
    Rule(
        "(fmul (flog2:once (fmul:once a #j)) #k)",
        "(fmul (fadd (flog2 a) (flog2 #j)) #k)",
        "(< 0.0 #j) (finite #j)",
        ROUNDING,
    ),
    Rule("(fexp2 (flog2 a))", "a", inexact=UNDEFINED),
    Rule("(flog2 (fexp2 a))", "a", inexact=ROUNDING),
    Rule("(fpow a 0.0)", "1.0"),
    Rule("(fpow a 1.0)", "a", inexact=UNDEFINED),
    Rule("(fpow a -1.0)", "(frcp a)", inexact=UNDEFINED),
    Rule("(fpow a 0.5)", "(fsqrt a)", inexact=ROUNDING),
    Rule("(fpow a -0.5)", "(frsq a)", inexact=ROUNDING),
    Rule("(fpow a 0.25)", "(fsqrt (fsqrt a))", inexact=ROUNDING),
    Rule("(fpow a 1.5)", "(fmul a (fsqrt a))", inexact=ROUNDING),
    Rule("(fpow a 2.0)", "(fmul a a)", inexact=UNDEFINED),
    Rule("(fpow a -2.0)", "(frcp (fmul a a))", inexact=UNDEFINED),
    Rule("(fpow a 3.0)", "(fmul (fmul a a) a)", inexact=UNDEFINED),
    Rule("(fpow a 4.0)", "s = (fmul a a); (fmul s s)", inexact=UNDEFINED),
    Rule("(fpow a 5.0)", "s = (fmul a a); (fmul (fmul s s) a)", inexact=UNDEFINED),
    Rule("(fpow a 6.0)", "s = (fmul a a); (fmul (fmul s s) s)", inexact=UNDEFINED),
    Rule("(fpow a 8.0)", "s = (fmul a a); t = (fmul s s); (fmul t t)", inexact=UNDEFINED),
    # Cayman spends seven slots on any other power.
    *[
        Rule(
            f"(fpow a {whole:.1f})",
            f"(fpow (fpow a {whole // part:.1f}) {part:.1f})",
            inexact=UNDEFINED,
            on=ONLY_CAYMAN,
        )
        for whole, part in ((9, 3), (10, 2), (12, 2), (15, 3), (16, 2), (20, 2), (32, 2))
    ],
]

# A constant factor moves outwards, where it may meet another or an addition.
_MODERATE: Final = "(< 0.0001 #k) (< #k 10000.0)"
_FACTORS: Final = [
    Rule("(frcp (fmul:once a #k))", "(fmul (frcp a) (frcp #k))", _MODERATE, ROUNDING),
    Rule("(fsqrt (fmul:once a #k))", "(fmul (fsqrt a) (fsqrt #k))", _MODERATE, ROUNDING),
    Rule("(fmax (fmul:once a #k) 0.0)", "(fmul (fmax a 0.0) #k)", _MODERATE, ROUNDING),
]

RULES: Final = _SIGNS + _ARITHMETIC + _LIMITS + _ROUNDING + _TRANSCENDENTAL + _FACTORS
