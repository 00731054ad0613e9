"""Comparisons, booleans and selects."""

from typing import Final

from slotwise.stages.optimize.rules.language import Rule
from slotwise.stages.optimize.rules.reasons import NOT_FINITE, ROUNDING, UNDEFINED

_FLOAT_TESTS: Final = ("flt", "fge", "feq", "fne")
_INTEGER_TESTS: Final = ("ilt", "ige", "ult", "uge", "ieq", "ine")
_INTEGER_OPPOSITES: Final = (("ilt", "ige"), ("ult", "uge"), ("ieq", "ine"))

_FLOAT_COMPARISONS: Final = [
    Rule("(flt a a)", "0"),
    Rule("(flt a b)", "0", "(<= b a)"),
    Rule("(flt a b)", "-1", "(< a b) (number a b)", NOT_FINITE),
    Rule("(fge a b)", "0", "(< a b)"),
    Rule("(fge a b)", "-1", "(<= b a) (number a b)", NOT_FINITE),
    Rule("(feq a b)", "0", "(< a b)"),
    Rule("(fne a b)", "-1", "(< a b)"),
    Rule("(flt 0.0 (fabs a))", "(fne a 0.0)", "(number a)", NOT_FINITE),
    Rule("(fge 0.0 (fabs a))", "(feq a 0.0)"),
    Rule("(feq (fabs a) 0.0)", "(feq a 0.0)"),
    Rule("(fne (fabs a) 0.0)", "(fne a 0.0)"),
    *[Rule(f"({op} (fneg a) (fneg b))", f"({op} b a)") for op in _FLOAT_TESTS],
    *[Rule(f"({op} (fneg a) #k)", f"({op} (fneg #k) a)") for op in _FLOAT_TESTS],
    *[Rule(f"({op} #k (fneg a))", f"({op} a (fneg #k))") for op in ("flt", "fge")],
    Rule("(flt (fsqrt:once a) #k)", "(flt a (fmul #k #k))", "(<= 0.0 a) (< 1.0e-9 #k)", ROUNDING),
    Rule("(fge (fsqrt:once a) #k)", "(fge a (fmul #k #k))", "(< 1.0e-9 #k)", ROUNDING),
    Rule("(flt #k (fsqrt:once a))", "(flt (fmul #k #k) a)", "(< 1.0e-9 #k)", ROUNDING),
    Rule("(fge #k (fsqrt:once a))", "(fge (fmul #k #k) a)", "(<= 0.0 a) (< 1.0e-9 #k)", ROUNDING),
    Rule("(flt (fsqrt:once a) (fsqrt:once b))", "(flt a b)", "(<= 0.0 a)", ROUNDING),
    Rule("(feq (fsqrt a) 0.0)", "(feq a 0.0)"),
    Rule("(fne (fsqrt a) 0.0)", "(fne a 0.0)"),
    Rule("(flt 0.0 (fsqrt a))", "(flt 0.0 a)"),
    Rule("(flt 0.0 (fmax a 0.0))", "(flt 0.0 a)"),
    Rule("(flt 0.0 (fsat a))", "(flt 0.0 a)"),
    Rule("(feq a -0.0)", "(feq a 0.0)"),
    Rule("(fge a -0.0)", "(fge a 0.0)"),
    Rule("(fge -0.0 a)", "(fge 0.0 a)"),
    Rule("(flt a -0.0)", "(flt a 0.0)"),
    Rule("(flt -0.0 a)", "(flt 0.0 a)"),
    Rule("(not (feq:once a b))", "(fne a b)"),
    Rule("(not (fne:once a b))", "(feq a b)"),
    Rule("(not (flt:once a b))", "(fge a b)", "(number a b)", NOT_FINITE),
    Rule("(not (fge:once a b))", "(flt a b)", "(number a b)", NOT_FINITE),
]

_INTEGER_COMPARISONS: Final = [
    *[Rule(f"({op} a a)", "0") for op in ("ilt", "ult", "ine")],
    *[Rule(f"({op} a a)", "-1") for op in ("ige", "uge", "ieq")],
    Rule("(ilt a b)", "-1", "(i< a b)"),
    Rule("(ilt a b)", "0", "(i<= b a)"),
    Rule("(ige a b)", "0", "(i< a b)"),
    Rule("(ige a b)", "-1", "(i<= b a)"),
    Rule("(ult a b)", "-1", "(u< a b)"),
    Rule("(ult a b)", "0", "(u<= b a)"),
    Rule("(uge a b)", "0", "(u< a b)"),
    Rule("(uge a b)", "-1", "(u<= b a)"),
    Rule("(ieq a b)", "0", "(i< a b)"),
    Rule("(ine a b)", "-1", "(i< a b)"),
    Rule("(ult a 1)", "(ieq a 0)"),
    Rule("(ult 0 a)", "(ine a 0)"),
    Rule("(uge a 1)", "(ine a 0)"),
    Rule("(ine a 0)", "a", "(boolean a)"),
    Rule("(ieq a 0)", "(not a)", "(boolean a)"),
    Rule("(ieq a -1)", "a", "(boolean a)"),
    Rule("(ine a -1)", "(not a)", "(boolean a)"),
    *[Rule(f"({op} (iadd a #j) #k)", f"({op} a (isub #k #j))") for op in ("ieq", "ine")],
    *[Rule(f"({op} (isub a b) 0)", f"({op} a b)") for op in ("ieq", "ine")],
    *[Rule(f"(not ({a}:once a b))", f"({b} a b)") for a, b in _INTEGER_OPPOSITES],
    *[Rule(f"(not ({b}:once a b))", f"({a} a b)") for a, b in _INTEGER_OPPOSITES],
]

_BOOLEANS: Final = [
    Rule("(not (not a))", "a"),
    Rule("(and a a)", "a"),
    Rule("(or a a)", "a"),
    Rule("(xor a a)", "0"),
    Rule("(and a -1)", "a"),
    Rule("(or a 0)", "a"),
    Rule("(or a -1)", "-1"),
    Rule("(xor a 0)", "a"),
    Rule("(xor a -1)", "(not a)"),
    Rule("(and a (not a))", "0"),
    Rule("(or a (not a))", "-1"),
    Rule("(and a (and a b))", "(and a b)"),
    Rule("(or a (or a b))", "(or a b)"),
    Rule("(and a (or a b))", "a"),
    Rule("(or a (and a b))", "a"),
    Rule("(and (not a) (not b))", "(not (or a b))"),
    Rule("(or (not a) (not b))", "(not (and a b))"),
    Rule("(or (and:once a b) (and:once a c))", "(and a (or b c))"),
    Rule("(and (or:once a b) (or:once a c))", "(or a (and b c))"),
    Rule("(and c #k)", "(select c #k 0)", "(boolean c)"),
]

# Two tests against one bound are a test of the greater or the lesser value.
_PAIRED_TESTS: Final = [
    *[
        Rule(f"({join} ({test}:once a k) ({test}:once b k))", f"({test} ({limit} a b) k)", *caveat)
        for join, test, limit, caveat in (
            ("or", "flt", "fmin", ()),
            ("or", "fge", "fmax", ()),
            ("and", "flt", "fmax", ("(number a b)", NOT_FINITE)),
            ("and", "fge", "fmin", ("(number a b)", NOT_FINITE)),
        )
    ],
    *[
        Rule(f"({join} ({test}:once k a) ({test}:once k b))", f"({test} k ({limit} a b))", *caveat)
        for join, test, limit, caveat in (
            ("or", "flt", "fmax", ()),
            ("or", "fge", "fmin", ()),
            ("and", "flt", "fmin", ("(number a b)", NOT_FINITE)),
            ("and", "fge", "fmax", ("(number a b)", NOT_FINITE)),
        )
    ],
    Rule("(and (feq:once a 0.0) (feq:once b 0.0))", "(feq (fadd (fabs a) (fabs b)) 0.0)"),
    Rule("(or (fne:once a 0.0) (fne:once b 0.0))", "(fne (fadd (fabs a) (fabs b)) 0.0)"),
    Rule("(and (ieq:once a 0) (ieq:once b 0))", "(ieq (or a b) 0)"),
    Rule("(or (ine:once a 0) (ine:once b 0))", "(ine (or a b) 0)"),
    Rule("(or c (flt:once (select c a b) k))", "(or c (flt b k))", "(boolean c)"),
]

# The first applies only if nothing that it matches is precise. A select need not be precise just
# because its operands are, so otherwise the second keeps their rounding.
_LOOSE_OR_PRECISE: Final = (("", ROUNDING), (":precise", ""))

# What both operands of a select do is done once, after it.
_COMMON_WORK: Final = [
    *[
        Rule(f"(select c ({op}:once a x) ({op}:once b x))", f"({op} (select c a b) x)")
        for op in ("fmin", "fmax", "iadd", "and", "or")
    ],
    *[
        Rule(f"(select c ({op}:once a) ({op}:once b))", f"({op} (select c a b))")
        for op in ("ffloor", "ffract", "i2f", "fneg", "not")
    ],
    *[
        Rule(
            f"(select c ({op}:once a {x}) ({op}:once b {x}))",
            f"({op}{mark} (select c a b) {x})",
            inexact=inexact,
        )
        for ops, x in ((("fmul", "fadd"), "x"), (("frcp", "frsq", "fsqrt", "fexp2", "flog2"), ""))
        for op in ops
        for mark, inexact in _LOOSE_OR_PRECISE
    ],
    # The select moves to a factor that a whole vector has in common.
    Rule(
        "(select c (fadd:once (fmul:once x:shared b) a) a)",
        "(fadd (fmul (select c x 0) b) a)",
        "(finite b)",
        NOT_FINITE,
    ),
    Rule(
        "(select c a (fadd:once (fmul:once x:shared b) a))",
        "(fadd (fmul (select c 0 x) b) a)",
        "(finite b)",
        NOT_FINITE,
    ),
    Rule("(select c (fmul:once a x:shared) a)", "(fmul a (select c x 1.0))", inexact=ROUNDING),
    Rule("(select c a (fmul:once a x:shared))", "(fmul a (select c 1.0 x))", inexact=ROUNDING),
    Rule("(select c (select:once d a b) b)", "(select (and c d) a b)", "(boolean c d)"),
    Rule("(select c a (select:once d a b))", "(select (or c d) a b)"),
    Rule(
        "(fadd a (fmul (select c 1.0 0) (fadd:once b (fneg a))))",
        "(select c b a)",
        inexact=UNDEFINED,
    ),
]

_SELECTS: Final = [
    Rule("(select c a a)", "a"),
    Rule("(select c a b)", "a", "(nonzero c)"),
    Rule("(select 0 a b)", "b"),
    Rule("(select (not c) a b)", "(select c b a)", "(boolean c)"),
    Rule("(select (ine c 0) a b)", "(select c a b)"),
    Rule("(select (ieq c 0) a b)", "(select c b a)"),
    Rule("(select c -1 0)", "(ine c 0)"),
    Rule("(select c 0 -1)", "(ieq c 0)"),
    Rule("(select c a 0)", "(and c a)", "(boolean c a)"),
    Rule("(select c -1 a)", "(or c a)", "(boolean c a)"),
    Rule("(select c c a)", "(or c a)", "(boolean c a)"),
    Rule("(select c a c)", "(select c a 0)"),
    Rule("(select c (select c a b) d)", "(select c a d)"),
    Rule("(select c a (select c b d))", "(select c a d)"),
    Rule("(select (select c #j #k) a b)", "(select c (select #j a b) (select #k a b))"),
    Rule("(select (flt a b) a b)", "(fmin a b)", "(number b)", NOT_FINITE),
    Rule("(select (flt a b) b a)", "(fmax a b)", "(number a)", NOT_FINITE),
    Rule("(select (fge a b) a b)", "(fmax a b)", "(number b)", NOT_FINITE),
    Rule("(select (fge a b) b a)", "(fmin a b)", "(number a)", NOT_FINITE),
    Rule("(select (ilt a b) a b)", "(imin a b)"),
    Rule("(select (ilt a b) b a)", "(imax a b)"),
    Rule("(select (ige a b) a b)", "(imax a b)"),
    Rule("(select (ige a b) b a)", "(imin a b)"),
    Rule("(select (ieq a b) a b)", "b"),
    Rule("(select (ine a b) a b)", "a"),
]

# An operation on a choice between constants is a choice between its results.
_WITH_A_CONSTANT: Final = ("fmin", "fmax", "iadd", "imul", "shl", "ushr", "and", "or")
_THROUGH_SELECTS: Final = [
    *[
        Rule(f"({op} (select c #i #j) #k)", f"(select c ({op} #i #k) ({op} #j #k))")
        for op in _FLOAT_TESTS + _INTEGER_TESTS + _WITH_A_CONSTANT
    ],
    *[
        Rule(f"({op} #k (select c #i #j))", f"(select c ({op} #k #i) ({op} #k #j))")
        for op in ("flt", "fge", "ilt", "ige", "ult", "uge")
    ],
    *[
        Rule(f"({op} (select c #i #j))", f"(select c ({op} #i) ({op} #j))")
        for op in ("i2f", "u2f", "f2i", "f2u", "frcp", "fsqrt", "fexp2", "ffloor")
    ],
]

RULES: Final = (
    _FLOAT_COMPARISONS
    + _INTEGER_COMPARISONS
    + _BOOLEANS
    + _PAIRED_TESTS
    + _SELECTS
    + _COMMON_WORK
    + _THROUGH_SELECTS
)
