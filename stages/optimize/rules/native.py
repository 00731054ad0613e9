"""The hardware's own shapes. They hide what the other rules look for, so they come last."""

from typing import Final

from slotwise.stages.optimize.rules.language import (
    BRANCHES,
    CHOOSES_FLOATS,
    FROM_EVERGREEN,
    UNSUMMED,
    Rule,
)
from slotwise.stages.optimize.rules.reasons import NOT_FINITE, ROUNDING, UNDEFINED

_TESTS: Final = ("lt", "ge", "eq", "ne")
_INFINITY: Final = "0x7f800000"
_MINUS_INFINITY: Final = "0xff800000"

_SIGNS: Final = [
    Rule("(fneg (fneg a))", "a"),
    Rule("(fmul (fneg a) #k)", "(fmul a (fneg #k))"),
    Rule("(fadd (fadd a #j) #k)", "(fadd a (fadd #j #k))", inexact=ROUNDING),
    Rule(
        "(fadd (slt:once 0.0 a) (fneg (slt:once a 0.0)))",
        "(select_fgt a 1.0 (select_fgt (fneg a) -1.0 0.0))",
    ),
    Rule(
        "(fmul (select_fgt:once a 1.0 (select_fgt:once (fneg a) -1.0 0.0)) b)",
        "(select_fgt a b (select_fgt (fneg a) (fneg b) 0.0))",
        inexact=UNDEFINED,
        where=UNSUMMED,
    ),
]

_SETS: Final = [
    *[Rule(f"(select (f{t} a b) 1.0 0)", f"(s{t} a b)") for t in _TESTS],
    Rule("(select (feq a b) 0 1.0)", "(sne a b)"),
    Rule("(select (fne a b) 0 1.0)", "(seq a b)"),
    Rule("(select (flt a b) 0 1.0)", "(sge a b)", "(number a b)", NOT_FINITE),
    Rule("(select (fge a b) 0 1.0)", "(slt a b)", "(number a b)", NOT_FINITE),
    *[
        Rule(
            f"(select (and:once c (f{t}:once a b)) 1.0 0)",
            f"(select:float c (s{t} a b) 0)",
            "(boolean c)",
        )
        for t in _TESTS
    ],
    *[
        Rule(
            f"(select (or:once c (f{t}:once a b)) 1.0 0)",
            f"(select:float c 1.0 (s{t} a b))",
            "(boolean c)",
        )
        for t in _TESTS
    ],
    *[
        Rule(
            f"(fadd (select:once (f{t}:once a b) #k 0) c)",
            f"(fadd (fmul (s{t} a b) #k) c)",
            "(finite #k)",
            ROUNDING,
        )
        for t in _TESTS
    ],
]

# Each test of a float against zero: how it is written, and the select that makes it.
_ZERO_TESTS: Final = (
    ("lt:once 0.0 x", "(select_fgt x a b)"),
    ("lt:once x 0.0", "(select_fgt (fneg x) a b)"),
    ("ge:once x 0.0", "(select_fge x a b)"),
    ("ge:once 0.0 x", "(select_fge (fneg x) a b)"),
    ("eq:once x 0.0", "(select_feq x a b)"),
    ("ne:once x 0.0", "(select_feq x b a)"),
)

_SELECTS: Final = [
    *[
        Rule(f"(select (f{test.replace(':once', '')}) a b)", select, where=CHOOSES_FLOATS)
        for test, select in _ZERO_TESTS
    ],
    *[
        Rule(f"(fmul (s{test}) a)", f"b = 0.0; {select}", inexact=UNDEFINED, where=UNSUMMED)
        for test, select in _ZERO_TESTS
    ],
    Rule("(select (ilt 0 x) a b)", "(select_igt x a b)"),
    Rule("(select (ilt x 0) a b)", "(select_ige x b a)"),
    Rule("(select (ige x 0) a b)", "(select_ige x a b)"),
    Rule("(select (ige 0 x) a b)", "(select_igt x b a)"),
    Rule("(select (ige x 1) a b)", "(select_igt x a b)"),
    Rule("(select (ilt x 1) a b)", "(select_igt x b a)"),
]


def _joined(k: str, where: int) -> list[Rule]:
    """`c and x < k` is `(c ? x : k) < k`: one comparison, which its user then makes for nothing."""
    rows = (
        ("and", "flt", f"x {k}", f"x {k}"),
        ("and", "flt", f"{k} x", f"x {k}"),
        ("and", "fne", f"x {k}", f"x {k}"),
        ("and", "fge", f"x {k}", f"x {_MINUS_INFINITY}"),
        ("and", "fge", f"{k} x", f"x {_INFINITY}"),
        ("and", "feq", f"x {k}", f"x {_INFINITY}"),
        ("or", "fge", f"x {k}", f"{k} x"),
        ("or", "fge", f"{k} x", f"{k} x"),
        ("or", "feq", f"x {k}", f"{k} x"),
        ("or", "flt", f"x {k}", f"{_MINUS_INFINITY} x"),
        ("or", "flt", f"{k} x", f"{_INFINITY} x"),
        ("or", "fne", f"x {k}", f"{_INFINITY} x"),
    )
    return [
        Rule(
            f"({join} ({test}:once {operands}) c)",
            f"y = (select:float c {choices}); ({test} {operands.replace('x', 'y')})",
            f"(boolean c) (finite {k})",
            where=where,
        )
        for join, test, operands, choices in rows
    ]


_CONDITIONS: Final = [
    *_joined("#k", BRANCHES),
    *_joined("0.0", 0),
    Rule("(and (not c) a)", "(select c 0 a)", "(boolean c)"),
    Rule("(or (not c) a)", "(select c a -1)", "(boolean c)"),
    Rule("(select (not c) a b)", "(select:float c b a)", "(boolean c)", where=CHOOSES_FLOATS),
]

_INTEGERS: Final = [
    Rule("(imul a b)", "(umul24 a b)", "(u<= a 0xffffff) (u<= b 0xffffff)", on=FROM_EVERGREEN),
    Rule(
        "(and (ushr:once a #at) #k)",
        "(BFE_UINT a #at (bit_count #k))",
        "(one_bit (iadd #k 1))",
        on=FROM_EVERGREEN,
    ),
]

RULES: Final = _SIGNS + _SETS + _SELECTS + _CONDITIONS + _INTEGERS
