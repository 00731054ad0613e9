from pathlib import Path

import pytest
from driving import FRAGMENT, MISSPELT, QUICK, VERTEX, rows_of, scheduler, slotwise, write

from slotwise.workflows.records import read_rows
from slotwise.workflows.runner.failure import diagnostic
from slotwise.workflows.version import VERSION


def test_an_error_shows_file_line_caret_and_suggestion():
    result = slotwise("compile", write("bad.tgsi", MISSPELT), status=1)
    first, line, caret = result.stderr.splitlines()
    assert first.startswith("bad.tgsi:5:6: error: ")
    assert "ADD" in first.partition("ADDD")[2]
    assert line.index("ADDD") == caret.index("^")
    assert result.stdout == ""


def test_a_long_line_is_cut_round_the_caret_and_cannot_drive_the_terminal():
    source = b"x" * 5000 + b"\x1b[2J HERE " + b"y" * 5000
    _, line, caret = diagnostic("f", "cause", 1, source.index(b"HERE") + 1, source).split("\n")
    assert len(line) < 120
    assert line.index("HERE") == caret.index("^")
    assert "\x1b" not in line


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("compiel a.tgsi", "did you mean 'compile'"),
        ("compile a.tgsi --target evergren", "did you mean 'evergreen'"),
        ("compile a.tgsi --target r600 --chip cedar", "belongs to the target evergreen"),
        ("compile a.tgsi --use schedule=gredy", "did you mean 'greedy'"),
        ("compile a.tgsi --use shedule=greedy", "did you mean 'schedule'"),
        ("compile a.tgsi --use greedy", "STAGE=NAME"),
        ("compile a.tgsi --use schedule=none.py", "no plugin file"),
        ("compile a.tgsi --set select.time_limt=1", "did you mean 'time_limit'"),
        ("compile a.tgsi --set select.time_limit=soon", "must be a number"),
        ("compile a.tgsi --key alpha_to_1=1", "did you mean 'alpha_to_one'"),
        ("compile a.tgsi --key color_buffers=-1", "out of range"),
        ("compile a.tgsi --timeout nan", "timeout must be above 0"),
        ("compile a.tgsi --shader 1", "the last shader"),
        ("compile none.tgsi", "does not exist"),
        ("verify a.tgsi --vectors a.tgsi", "names no shader"),
    ],
)
def test_bad_usage(words, expected):
    write("a.tgsi", VERTEX)
    assert expected in slotwise(*words.split(), status=2).stderr


def test_standard_input_and_a_byte_order_mark_change_nothing():
    expected = slotwise("compile", write("a.tgsi", FRAGMENT), *QUICK).stdout
    saved_on_windows = FRAGMENT.replace("\n", "\r\n").encode("utf-8-sig")
    assert slotwise("compile", "-", *QUICK, input=saved_on_windows).stdout == expected


def test_a_file_of_several_shaders():
    write("both.log", FRAGMENT + VERTEX)
    parts = [slotwise("compile", "both.log", *QUICK, "--shader", n).stdout for n in (0, 1)]
    assert slotwise("compile", "both.log", *QUICK).stdout == "".join(parts)
    assert "--shader" in slotwise("compile", "both.log", *QUICK, "-o", "out", status=2).stderr


def test_a_misspelt_header_does_not_hide_its_shader():
    text = FRAGMENT + VERTEX.replace("VERT", "VRET") + FRAGMENT
    rows = rows_of(write("three.log", text), *QUICK, status=1)
    assert [(row.status, row.line) for row in rows] == [("ok", 0), ("refused", 10), ("ok", 0)]


def test_a_file_past_the_size_limit_is_refused():
    with open("vast.tgsi", "wb") as file:
        file.truncate(1 << 32)
    assert "larger than the limit" in slotwise("compile", "vast.tgsi", status=1).stderr


def test_version():
    assert slotwise("--version").stdout.split() == ["slotwise,", "version", VERSION]


@pytest.mark.parametrize(
    ("typed", "offered"), [("ver", "verify"), ("run --use schedule=g", "schedule=greedy")]
)
def test_completion(typed, offered):
    environment = {
        "_SLOTWISE_COMPLETE": "bash_complete",
        "COMP_WORDS": f"slotwise {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert slotwise(env=environment, prog_name="slotwise").stdout.split() == [f"plain,{offered}"]


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_no_color(no_color, is_coloured):
    environment = {"FORCE_COLOR": "1", "NO_COLOR": no_color}
    result = slotwise("compile", write("bad.tgsi", MISSPELT), status=1, env=environment)
    assert ("\x1b[" in result.stderr) == is_coloured


def test_settings_in_pyproject(monkeypatch):
    def info(*words):
        rows_of("a.tgsi", *words)
        return read_rows(Path(".rows"))[0]

    scheduler("mine.py", settings={"depth": 1})
    table = """
        [tool.slotwise]
        target = "r700"
        db = "runs.db"
        use = { select = "direct", schedule = "mine.py" }
        set.schedule.depth = 7
        key.alpha_to_one = true
    """
    write("pyproject.toml", table)
    monkeypatch.chdir(write("below/a.tgsi", VERTEX).parent)
    found = info()
    assert (found.target, found.settings["schedule.depth"]) == ("r700", 7)
    assert found.key["alpha_to_one"]
    found = info("--chip", "cayman", "--use", "schedule=greedy")
    assert (found.target, found.plugins["select"]["name"]) == ("cayman", "direct")
    slotwise("run", "a.tgsi")
    assert Path("../runs.db").exists()


@pytest.mark.parametrize(
    ("line", "expected"),
    [("targt = 'r600'", "did you mean 'target'"), ("jobs = 0", "valid jobs"), ("=", "line 2")],
)
def test_a_faulty_pyproject_is_bad_usage(line, expected):
    write("pyproject.toml", f"[tool.slotwise]\n{line}")
    assert expected in slotwise("compile", write("a.tgsi", VERTEX), status=2).stderr
