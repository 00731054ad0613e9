from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.ssa.text import show
from slotwise.artifacts.ssa.text_parser import parse
from slotwise.stages.context import Context
from slotwise.stages.passes.dead_code import remove_dead_code
from slotwise.stages.target.chips import CHIPS

HEAD = "shader FS\n%c = uniform buffer=0 index=0 channel=0\n"
CONTEXT = Context(CHIPS["cedar"], ShaderKey())


def assert_becomes(before, after):
    shader = parse(HEAD + before.replace("|", "\n"))
    assert remove_dead_code(shader, CONTEXT) == (before != after)
    assert show(shader) == show(parse(HEAD + after.replace("|", "\n")))
    operands = [arg for instr in shader.code for arg in instr.args]
    assert [instr.uses for instr in shader.code] == [operands.count(i) for i in shader.code]


def test_a_phi_that_feeds_only_itself_goes_with_its_column():
    assert_becomes(
        "loop %c, %c|%d = phi|%i = phi|%e = not %d|break %i, %e, %i|endloop %e, %c"
        "|%x = phi|%y = phi|kill %y",
        "loop %c|%i = phi|break %i, %i|endloop %c|%y = phi|kill %y",
    )


def test_branches_and_loops_that_nothing_needs_go():
    assert_becomes("%n = not %c|if %n|loop|break %c|endloop|else|endif|kill %c", "kill %c")


def test_without_loops_too():
    assert_becomes("%n = not %c|if %n|%m = not %n|else %m|endif %c|%p = phi|kill %c", "kill %c")
    assert_becomes(
        "if %c|%m = not %c|else %m, %c|endif %c, %c|%p = phi|%q = phi|kill %q",
        "if %c|else %c|endif %c|%q = phi|kill %q",
    )


def test_a_needed_loop_keeps_the_branches_round_its_jumps():
    code = "loop|kill %c|%n = not %c|if %n|break %c|else|continue %c|endif|endloop"
    assert_becomes(code, code)
