"""What becomes of straight code."""

import random

import pytest
from optimizing import assert_right, operations, optimized

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.operations.table import MEANINGS
from slotwise.stages.optimize import division
from slotwise.stages.optimize.builder import Builder
from slotwise.stages.optimize.facts.known import integer_within
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.target.chips import TARGETS


def normalize(prefix, names):
    x, y, z = names
    return f"""
        %{prefix}1 = fmul %{x}, %{x}; %{prefix}2 = fmul %{y}, %{y}; %{prefix}3 = fmul %{z}, %{z}
        %{prefix}4 = fadd %{prefix}1, %{prefix}2; %{prefix}5 = fadd %{prefix}4, %{prefix}3
        %{prefix}6 = frsq %{prefix}5; %{prefix}x = fmul %{x}, %{prefix}6
        %{prefix}y = fmul %{y}, %{prefix}6; %{prefix}z = fmul %{z}, %{prefix}6
    """


def dot(name, left, right):
    products = [f"%{name}{n} = fmul %{left[n]}, %{right[n]}" for n in range(3)]
    return "; ".join(
        [*products, f"%{name}3 = fadd %{name}0, %{name}1", f"%{name} = fadd %{name}3, %{name}2;"]
    )


def test_opposite_differences_are_made_once():
    body = "%na = fneg %a; %nb = fneg %b; %p = fadd %a, %nb; %q = fadd %b, %na;"
    assert operations(body + "%r = fmax %p, %c; %s = fmax %q, %d; give %r, %s")["fadd"] == 1


def test_constants_gather_into_one_multiply_add():
    body = "%p = fadd %a, 3.0; %q = fmul %p, 5.0; %r = fadd %q, 1.0; %s = fmul %r, 7.0; give %s"
    assert operations(body) == {"fmul": 1, "fadd": 1}


def test_precise_arithmetic_stays_as_written():
    body = (
        "%p = fadd precise %a, 3.0; %q = fadd precise %p, -3.0; %r = fmul precise %q, 0.0; give %r"
    )
    assert operations(body) == {"fadd": 2, "fmul": 1}


def test_a_common_factor_is_taken_out():
    body = (
        "%p = fmul %a, %u; %q = fmul %p, %b; %r = fmul %c, %u; %s = fmul %r, %d; %t = fadd %q, %s"
    )
    assert operations(body + "; give %t") == {"fmul": 3, "fadd": 1}


def test_a_pair_of_factors_is_shared():
    body = "".join(f"%{n}1 = fmul %{n}, %u; %{n}2 = fmul %{n}1, %v;" for n in "abc")
    assert operations(body + "give %a2, %b2, %c2") == {"fmul": 4}


def test_normalising_twice_takes_one_root():
    body = normalize("m", "abc") + "%p = fadd %mx, %my; %q = fadd %my, %mz; %r = fadd %mz, %mx"
    assert operations(body + normalize("n", "pqr") + "give %nx, %ny, %nz")["frsq"] == 1


@pytest.mark.parametrize(("second", "maxima"), [(("nx", "ny", "nz"), 0), (("nx", "nx", "nz"), 1)])
def test_only_a_cosine_is_known_to_be_at_most_one(second, maxima):
    body = normalize("m", "abc") + normalize("n", "efg") + dot("k", ("mx", "my", "mz"), second)
    assert operations(body + "%r = fmax %k, 0.0; give %r")["fmax"] == maxima


def test_a_scale_goes_into_the_exponent():
    body = "%p = fabs %a; %q = fpow %p, 2.2; %r = fmul %q, 0.3; give %r"
    assert operations(body) == {"fabs": 1, "flog2": 1, "fmul": 1, "fadd": 1, "fexp2": 1}


@pytest.mark.parametrize(("offset", "last"), [(1.0, alu.FMUL), (0.5, alu.FMUL), (0.25, alu.FADD)])
def test_a_sum_of_whole_numbers_stays_exact_before_a_floor(offset, last):
    body = (
        f"%n = ffloor %a; %m = fadd %n, {offset}; %t = fmul %m, 0.3333333; %r = ffloor %t; give %r"
    )
    floors = [instr for instr in optimized(body).code if instr.op is alu.FFLOOR]
    assert floors[-1].args[0].op is last


@pytest.mark.parametrize(("amplitude", "additions"), [("43758.5", 3), ("2.0", 2)])
def test_the_operand_of_a_hash_is_not_regrouped(amplitude, additions):
    body = f"%n = fadd %a, 57.0; %s = fsin %n; %t = fmul %s, {amplitude}; %r = ffract %t; give %r"
    assert sum(instr.op is alu.FADD for instr in optimized(body).code) == additions


def test_a_select_tests_a_difference_itself():
    body = "%p = fmul %a, %b; %t = flt %p, %c; %q = fsqrt %d; %r = select %t, %q, %e; give %r"
    assert operations(body) == {"fmul": 1, "fadd": 1, "fsqrt": 1, "select_fgt": 1}


def test_bit_patterns_do_not_pass_through_a_float_select():
    assert operations("%t = flt 0.0, %a; %r = select %t, %b, 7; give %r") == {"flt": 1, "select": 1}


def test_a_long_polynomial_spends_slots_on_a_shorter_path():
    steps = "".join(f"%m{n} = fmul %p{n}, %a; %p{n + 1} = fadd %m{n}, 0.{n + 2};" for n in range(6))
    code = optimized(f"%p0 = fsqrt %b; {steps} give %p6").code
    assert_right(f"%p = fabs %b; %p0 = fsqrt %p; {steps} give %p6")
    sums = {}
    for instr in code:
        sums[instr] = max([sums[arg] for arg in instr.args], default=0) + (instr.op is alu.FMUL)
    assert max(sums.values()) < 6


@pytest.mark.parametrize("target", TARGETS)
def test_sine_on_each_generation(target):
    assert operations("%r = fsin %a; %s = fcos %a; give %r, %s", target)["ffract"] == 1


def test_the_wide_sine_is_off_unless_asked_for():
    body = "%r = fsin %a; give %r"
    assert (operations(body)["fadd"], operations(body, wide_sine=True)["fadd"]) == (2, 0)


def test_doubles_are_refused_by_name():
    with pytest.raises(ShaderError, match="rv770 has no double-precision"):
        optimized("%p = f2d %a; %r = extract %p component=1; give %r", "r700")


@pytest.mark.parametrize("largest", [255, 70_000, 2**31 - 1, MASK])
@pytest.mark.parametrize("divisor", [3, 6, 7, 10, 641, 1_000_003, 2**31 + 1, MASK])
def test_division_by_a_constant(divisor, largest):
    builder = Builder(TARGETS["evergreen"], RuleIndex([], 0))
    dividend = builder.append(Instr(alu.NOT, []), integer_within(0, largest))
    results = [
        divide(builder, dividend, divisor) for divide in (division.quotient, division.remainder)
    ]
    top = largest // divisor * divisor
    rng = random.Random(divisor)
    for value in [0, largest, top, max(top - 1, 0), *(rng.randint(0, largest) for _ in range(50))]:
        known = {each: each.attrs[0] for each in builder.leaves if each.op is CONST}
        known[dividend] = value
        for instr in builder.code[1:]:
            known[instr] = MEANINGS[instr.op](*[known[arg] for arg in instr.args])
        assert tuple(known[result] for result in results) == divmod(value, divisor)


def test_an_added_pass_sees_generic_arithmetic():
    def sine_to_cosine(shader, context):
        for instr in shader.code:
            instr.op = alu.FCOS if instr.op is alu.FSIN else instr.op
        return True

    code = optimized("%r = fsin %a; give %r", extra_passes=[("swap", sine_to_cosine)]).code
    assert [instr.op.name for instr in code if "reduced" in instr.op.name] == ["cos_reduced"]


def test_a_precise_sum_that_moves_behind_a_select_stays_precise():
    sums = "%p = fadd precise %a, 8388608.0; %q = fadd precise %b, 8388608.0;"
    body = sums + "%t = flt %c, %d; %s = select %t, %p, %q; %r = fadd %s, -8388608.0; give %r"
    assert operations(body) == {"flt": 1, "select": 1, "fadd": 2}


def test_a_precise_product_stays_whole_inside_a_longer_one():
    body = """%l = fexp2 %a; %p = fmul precise %l, %b; %q = fmul %p, %c; %r = fmul %q, %d
        %s = fadd %r, %e; give %s"""
    assert [instr.op for instr in optimized(body).code if instr.precise and instr.args] == [
        alu.FEXP2,
        alu.FMUL,
    ]


@pytest.mark.parametrize(("value", "kept"), [("%e", 0), ("%f", 0), ("%g", 1), ("%a", 1)])
def test_only_a_place_in_the_window_is_known_not_to_be_negative(value, kept):
    code = optimized(f"%r = fabs {value}; give %r", stage="FS").code
    assert sum(instr.op is alu.FABS for instr in code) == kept


SMALL_CASES = {
    "a reciprocal cancels across a product": (
        "%i = frcp %b; %p = fmul %a, %i; %q = fmul %p, %c; %r = fmul %q, %b; give %r",
        {"fmul": 1},
    ),
    "terms that cancel leave zero": (
        "%p = fadd %a, %b; %n = fneg %a; %m = fneg %b; %q = fadd %p, %n; %r = fadd %q, %m; give %r",
        {},
    ),
    "a test shares the work of its contrary": (
        "%p = feq %a, %b; %q = fne %a, %b; give %p, %q",
        {"feq": 1, "not": 1},
    ),
    "an undefined operand is zero": ("%z = undef; %r = fadd %a, %z; give %r", {}),
    "a select does not choose what is undefined": (
        "%z = undef; %t = flt %a, %b; %r = select %t, %z, %c; give %r",
        {},
    ),
    "a negative scale turns a maximum into a minimum": (
        "%p = fmul %a, 3.0; %q = fmax %p, 0.7; %n = fneg %q; %r = fmul %n, 0.3; give %r",
        {"fmul": 1, "fmin": 1},
    ),
    "a scale goes under a root": (
        """%m = fabs %a; %p = fadd %m, 0.7; %q = fmul %p, 30000.0; %s = frsq %q
        %r = fmul %s, -3.0; give %r""",
        {"fabs": 1, "fmul": 1, "fadd": 1, "frsq": 1},
    ),
    "a comparison uses a difference that is made anyway": (
        """%n = fneg %b; %s = fadd %a, %n; %t = flt %b, %a; %q = fexp2 %s
        %r = select %t, %q, 2.0; give %r""",
        {"fadd": 1, "fexp2": 1, "select_fgt": 1},
    ),
    "division by a constant takes no reciprocal": (
        "%i = and %a, 255; %r = udiv %i, 7; give %r",
        {"and": 1, "umul24": 1, "ushr": 1},
    ),
}


@pytest.mark.parametrize(("body", "left"), SMALL_CASES.values(), ids=SMALL_CASES)
def test_what_is_left(body, left):
    assert operations(body) == left


@pytest.mark.parametrize(
    ("also", "last"), [("%r", alu.FADD), ("%r, %p", alu.FMUL), ("0", alu.FMUL)]
)
def test_a_sum_is_multiplied_out_only_to_share_a_product(also, last):
    body = f"%p = fadd %a, %b; %q = fmul %p, %u; %r = fmul %a, %u; give %q, {also}"
    export = next(instr for instr in optimized(body).code if instr.op.name == "export")
    assert export.args[0].op is last


@pytest.mark.parametrize(("other_work", "products"), [(0, 5), (12, 3)])
def test_slots_are_spent_only_where_the_block_has_some_to_spare(other_work, products):
    body = """%k = fexp2 %a; %l = fexp2 %k; %m = fmul %l, %b; %n = fadd %m, %c; %o = fmul %n, %d
        %p = fmul %o, %e; %r = fadd %p, %f; %s0 = ffloor %g;"""
    for k in range(other_work):
        body += f"%x{k} = xor %h, {k + 1}; %y{k} = i2f %x{k}; %s{k + 1} = fmax %s{k}, %y{k};"
    assert operations(body + f"give %r, %s{other_work}")["fmul"] == products


def words(name, operation):
    parts = [f"%{name}{k} = extract %{name} component={k};" for k in range(2)]
    return f"%{name} = {operation}; {' '.join(parts)}"


@pytest.mark.parametrize("target", ["evergreen", "cayman"])
@pytest.mark.parametrize(
    "operation",
    [
        "dadd %p0, %p1, %q0, %q1",
        "dmul %p0, %p1, %q0, %q1",
        "dsqrt %q0, %q1",
        "dldexp %p0, %p1, 3",
        "dfrexp %p0, %p1",
        "i2d -77777777",
    ],
)
def test_doubles_become_wide_instructions(operation, target):
    body = words("p", "f2d %a") + "%m = fabs %b;" + words("q", "f2d %m") + words("r", operation)
    body += "%s = d2f %r0, %r1; %i = d2i %r0, %r1; %t = dlt %p0, %p1, %r0, %r1; give %s, %i, %t"
    assert operations(body, target)["alu_wide"] >= 4
