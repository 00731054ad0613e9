"""What becomes of branches and loops."""

import pytest
from optimizing import operations, optimized


def work(name, start, steps=50):
    """Too much to do in vain: it keeps the transcendental unit busy."""
    lines = [f"%{name}0 = fabs {start}"]
    for n in range(steps):
        lines.append(f"%{name}{n + 1} = {('fsqrt', 'fexp2', 'frsq')[n % 3]} %{name}{n}")
    return "; ".join([*lines, f"%{name} = fadd %{name}{steps}, %h;"])


def names(body, stage="VS"):
    return [instr.op.name for instr in optimized(body, stage=stage).code]


def test_a_short_branch_becomes_a_select():
    body = "%t = flt %a, %b; if %t; %p = fmul %c, %d; else %p; endif %e; %r = phi; give %r"
    assert operations(body) == {"flt": 1, "fmul": 1, "select": 1}


def test_a_branch_that_skips_real_work_stays():
    body = f"%t = flt %u, %v; if %t; {work('p', '%a')} else %p; endif %b; %r = phi; give %r"
    assert operations(body)["if"] == 1


def test_a_known_condition_leaves_one_arm():
    body = f"""
        %s = fsat %a; %t = flt %s, -1.0
        if %t; {work("p", "%a")} else %p; %q = fmul %b, %c; endif %q; %r = phi; give %r"""
    assert operations(body) == {"fmul": 1}


def test_branches_on_one_condition_are_joined():
    body = f"""
        %t = flt %u, %v; if %t; {work("p", "%a")} else %p; endif %b; %r = phi
        %m = fmul %r, %c; %n = fmul %d, %e
        if %t; {work("q", "%n")} %o = fadd %q, %r; else %o; endif %r; %s = phi; give %m, %s"""
    assert operations(body)["if"] == 1


def test_branches_stay_apart_if_the_second_needs_what_lies_between():
    body = f"""
        %t = flt %u, %v; if %t; {work("p", "%a")} else %p; endif %b; %r = phi
        %m = fmul %r, %c; if %t; {work("q", "%m")} else %q; endif %r; %s = phi; give %m, %s"""
    assert operations(body)["if"] == 2


def test_nested_branches_test_both_conditions_at_once():
    body = f"""
        %t = flt %a, %b; if %t; %s = flt %c, %d; if %s; {work("p", "%e")} else %p; endif %f
        %q = phi; else %q; endif %g; %r = phi; give %r"""
    assert operations(body)["if"] == 1


def test_what_both_arms_compute_is_computed_once():
    body = f"""
        %t = flt %u, %v; if %t; %m = ffract %a; {work("p", "%m")} else %p
        %n = ffract %a; %o = fmul %n, %b; {work("q", "%o")} endif %q; %r = phi; give %r"""
    left = operations(body)
    assert (left["if"], left["ffract"]) == (1, 1)


COUNTED = """
    loop {start}, %a; %i = phi; %sum = phi; %done = ige %i, 5
    if %done; break -1, %sum; else; endif
    %step = fexp2 %b; %scaled = fmul %sum, %c; %next = fadd %scaled, %step; %j = iadd %i, 1
    endloop %j, %next; %r = phi; give %r"""


def test_a_loop_keeps_only_what_changes_and_tests_at_its_end():
    body = COUNTED.format(start=0)
    assert "if" not in operations(body)
    order = names(body)
    assert order.index("fexp2") < order.index("loop")
    assert order[order.index("endloop") - 1] == "break"


def test_a_loop_that_may_not_run_tests_first():
    body = "%k = fabs %d; %m = fmul %k, 4.0; %n = f2i %m;" + COUNTED.format(start="%n")
    assert operations(body)["break"] == 1
    leave = next(instr for instr in optimized(body).code if instr.op.name == "break")
    assert leave.args[0].args[0].op.name == "phi"


def ladder(levels):
    """A loop with a break, as Mesa unrolls it: each step stands in the `else` of the one before."""
    if levels == 0:
        return work("end", "%s1") + "%r0 = fneg %end;"
    before = f"%s{levels + 1}" if levels < 3 else "%a"
    return f"""
        %s{levels} = fmul {before}, %b; %t{levels} = flt %s{levels}, %c
        if %t{levels}; else %s{levels}
        {ladder(levels - 1)} endif %r{levels - 1}; %r{levels} = phi;"""


def test_a_flattened_branch_chooses_before_the_inner_one_that_stays():
    body = ladder(3) + "give %r3"
    assert operations(body)["if"] == 1
    order = names(body)
    assert "select" in order
    assert "select" not in order[order.index("endif") :]


@pytest.mark.parametrize("inner_arm", [0, 1])
@pytest.mark.parametrize("working_arm", [0, 1])
def test_each_kind_of_value_gets_past_an_inner_branch(inner_arm, working_arm):
    """The outer branch hands on a value from before the inner one, its phi, and one from after."""
    inner_arms = ["", ""]
    inner_arms[working_arm] = work("p", "%e")
    inner_values = ["%f", "%f"]
    inner_values[working_arm] = "%p"
    arms, values = ["%o = fmul %g, %h;"] * 2, ["%o, %g, %h"] * 2
    arms[inner_arm] = f"""
        %early = fadd %c, %u; %s = flt %c, %d; if %s; {inner_arms[0]} else {inner_values[0]}
        {inner_arms[1]} endif {inner_values[1]}; %q = phi; %late = fmul %q, %v;"""
    values[inner_arm] = "%early, %q, %late"
    body = f"""
        %t = flt %a, %b; if %t; {arms[0]} else {values[0]}; {arms[1]} endif {values[1]}
        %r1 = phi; %r2 = phi; %r3 = phi; give %r1, %r2, %r3"""
    assert operations(body)["if"] == 1


@pytest.mark.parametrize(("exit_", "branches"), [("", 1), ("kill -1;", 2)])
def test_a_derivative_does_not_move_behind_an_exit(exit_, branches):
    body = f"""
        %t = flt %a, %b; if %t; {work("p", "%a")} else %p; endif %b; %r = phi; %m = ddx %r fine=0
        if %t; {work("q", "%c")} {exit_} else %q; endif %d; %s = phi; give %m, %s"""
    assert names(body, "FS").count("if") == branches


@pytest.mark.parametrize(("tested", "branches"), [("%u", 1), ("%c", 0)])
def test_a_branch_on_uniforms_is_kept_sooner(tested, branches):
    body = f"""
        %m = fmul {tested}, %v; %t = flt %m, %w
        if %t; {work("p", "%a", 20)} else %p; endif %b; %r = phi; give %r"""
    assert operations(body)["if"] == branches


def test_a_loop_with_a_continue_keeps_its_test_in_front():
    skip = "%j = iadd %i, 1; %odd = and %i, 1; continue %odd, %j, %sum;"
    body = (
        COUNTED.format(start=0)
        .replace("; %j = iadd %i, 1", "")
        .replace("%step =", skip + "%step =")
    )
    assert operations(body)["continue"] == 1
    order = names(body)
    assert order.index("break") < order.index("continue")
