import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up_runs import slotwise
from throwaway import CHAIN, MISCOMPILING, QUICK, TWEAKED, UNFUSING, tweak

from slotwise.workflows.compare.reduce.edits import without_block
from slotwise.workflows.compare.reduce.reducer import Reducer

BUSY = """A line of a log
FRAG
DCL IN[0], GENERIC[0], CONSTANT
DCL OUT[0], COLOR
DCL CONST[0]
DCL TEMP[0..1]
FRC TEMP[1], IN[0]
IF CONST[0].wwww MUL TEMP[0], -IN[0], CONST[0] ADD TEMP[1], TEMP[0], CONST[0].yyyy
ELSE FLR TEMP[1], TEMP[1] ENDIF EX2 OUT[0], TEMP[1].xxxx END
"""


def opcodes(text):
    return [line.split()[1] for line in text.splitlines() if line.split()[0].endswith(":")]


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    ("statement", "flags", "symptom", "needed"),
    [
        ("raise KeyError(7)", [], "KeyError", {"MUL"}),
        (MISCOMPILING, [], "wrong code", {"MUL"}),
        (UNFUSING, ["--worse-than", "pass.on=false", "-m", "slots"], "slots is", {"MUL", "ADD"}),
    ],
)
def test_reduce(statement, flags, symptom, needed):
    Path("tweak.py").write_text(tweak(statement))
    Path("busy.log").write_text(BUSY)
    result = slotwise("reduce", "busy.log", *TWEAKED, *flags)
    assert symptom in result.stderr.splitlines()[-1]
    assert set(opcodes(result.stdout)) - {"MOV", "END"} == needed


@pytest.mark.usefixtures("db")
def test_a_sound_shader_is_not_reduced():
    Path("a.tgsi").write_text(CHAIN)
    assert "nothing to keep" in slotwise("reduce", "a.tgsi", *QUICK, status=1).stderr
    assert "an input" in slotwise("reduce", "a.tgsi", "-o", "a.tgsi", status=2).stderr


def test_a_long_text_takes_few_trials():
    trials = []

    def holds(text):
        trials.append(text)
        return "a137\n" in text and "a1700\n" in text

    reducer = Reducer("".join(f"a{number}\n" for number in range(2000)), holds)
    reducer.reduce()
    assert reducer.text == "a137\na1700\n"
    assert len(trials) < 100


@pytest.mark.usefixtures("db")
def test_show_draws_one_grid_from_a_source_a_binary_or_a_run():
    Path("a<b.tgsi").write_text(CHAIN)
    slotwise("compile", "a<b.tgsi", "-o", "a.bin", *QUICK)
    slotwise("run", "a<b.tgsi", *QUICK)
    ways = (["a<b.tgsi", *QUICK], ["a.bin"], ["a<b.tgsi", "--run", "latest"])
    [grid] = {slotwise("show", *way).stdout.partition("\n")[2] for way in ways}
    assert "result: EXP_IEEE" in grid
    assert "CB0[0].y" in slotwise("show", "a.bin", "--operands").stdout
    assert "| t" not in slotwise("show", "a<b.tgsi", *QUICK, "--target", "cayman").stdout
    slotwise("show", "a<b.tgsi", *QUICK, "-o", "a.svg")
    assert ElementTree.parse("a.svg").find(".//{*}text").text.startswith("a<b.tgsi FS")


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize("name", ["bad.tgsi", "bad.bin"])
def test_show_tells_why_it_cannot(name):
    Path(name).write_text("FRAG\nFOO\nEND\n")
    assert f"{name}:" in slotwise("show", name, *QUICK, status=1).stderr


@pytest.mark.usefixtures("db")
def test_trace_and_diff_survive_a_plugin_that_ends_its_process():
    Path("a.tgsi").write_text(CHAIN)
    assert "=== lower ===" in slotwise("trace", "a.tgsi", *QUICK).stdout
    assert "last shader is 0" in slotwise("trace", "a.tgsi", "--shader", 1, status=2).stderr
    Path("tweak.py").write_text(tweak("import os; os._exit(3)"))
    text = slotwise("diff", "a.tgsi", "pass=tweak.py", *QUICK, status=1).stdout
    assert text.startswith("stage optimize fails in pass=tweak.py\n")
    assert "ended with status 3" in text


def test_a_loop_is_run_once_and_unread_immediates_go():
    def holds(text):
        """Stands for a compiler, which wants its immediates and its loops whole."""
        numbers = re.findall(r"^IMM\[(\d)\]", text, re.MULTILINE)
        is_valid = numbers == list("012"[: len(numbers)]) and ("BRK" in text) == ("BGN" in text)
        wanted = re.search(r"^IMM\[(\d)\] seven$", text, re.MULTILINE)
        return bool(is_valid and wanted and f"EX2 a, IMM[{wanted[1]}]" in text)

    declarations = "IMM[0] five\nIMM[1] seven\nIMM[2] nine\n"
    reducer = Reducer(f"{declarations}BGNLOOP\nEX2 a, IMM[1]\nBRK\nENDLOOP\n", holds)
    reducer.reduce()
    assert reducer.text == "IMM[0] seven\nEX2 a, IMM[0]\n"


@pytest.mark.parametrize(
    ("block", "smaller"),
    [
        ("IF a ELSE b ENDIF", ["", "a", "b"]),
        ("UIF IF a ELSE b ENDIF ENDIF", ["", "IF a ELSE b ENDIF"]),
        ("BGNLOOP a BRK ENDLOOP", ["", "a BRK", "a"]),
        ("a", []),
    ],
)
def test_blocks_are_unwrapped(block, smaller):
    assert [" ".join(lines) for lines in without_block(block.split(), 0)] == smaller


@pytest.mark.usefixtures("db")
def test_ctrl_c_leaves_the_smallest_shader_so_far(monkeypatch):
    def interrupted(reducer):
        del reducer.lines[-2]
        raise KeyboardInterrupt

    monkeypatch.setattr(Reducer, "reduce", interrupted)
    Path("tweak.py").write_text(tweak("raise KeyError(7)"))
    Path("a.tgsi").write_text(CHAIN)
    assert opcodes(slotwise("reduce", "a.tgsi", *TWEAKED).stdout) == ["MUL", "ADD", "END"]
