import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from driving import (
    DIRECT,
    FRAGMENT,
    MISSPELT,
    QUICK,
    VERTEX,
    command_line,
    plugin,
    rows_of,
    scheduler,
    slotwise,
    write,
)

from slotwise.workflows.corpus.discovery import STARTER
from slotwise.workflows.records import read_rows

GEOMETRY = """GEOM
PROPERTY GS_INPUT_PRIMITIVE POINTS
PROPERTY GS_OUTPUT_PRIMITIVE POINTS
PROPERTY GS_MAX_OUTPUT_VERTICES 1
DCL IN[][0], POSITION
DCL OUT[0], POSITION
IMM[0] INT32 {0, 0, 0, 0}
MOV OUT[0], IN[0][0]
EMIT IMM[0].xxxx
END
"""


def query(sql):
    with closing(sqlite3.connect("slotwise.db")) as connection:
        return connection.execute(sql).fetchall()


def written(folder="out"):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*.bin"))


def test_the_starter_corpus_is_right_and_is_recorded():
    result = slotwise("run", "--verify", "--name", "first", "--out", "out")
    lines = result.stdout.splitlines()
    shaders = len([path for path in Path(STARTER).rglob("*") if path.is_file()])
    assert len(lines) == len(written()) == shaders >= 12
    assert lines == sorted(lines)
    assert f"{shaders} right, 0 wrong" in result.stderr
    assert query("SELECT name, status FROM runs") == [("first", "complete")]
    [(dwords, gprs, groups, cf)] = query(
        "SELECT dwords, gprs, groups, cf FROM results WHERE path = 'post/blur.fs.tgsi'"
    )
    counts = f"{dwords} dw, {gprs} gprs, {groups} alu_groups, 0 loops, {cf} cf, 0 stack"
    assert f"post/blur.fs.tgsi - FS shader: {counts}" in lines
    assert Path("out/post/blur.fs.bin").stat().st_size == 4 * dwords
    assert json.loads(Path("out/post/blur.fs.json").read_text())["gprs"] == gprs


def test_an_awkward_folder():
    write("corpus/a b/zoë.tgsi", FRAGMENT)
    write("corpus/same.tgsi", FRAGMENT)
    write("corpus/same.log", f"the driver says:\n{FRAGMENT}and then:\n{VERTEX}")
    write(os.fsdecode(b"corpus/\xff.tgsi"), VERTEX)
    write("corpus/bad.tgsi", MISSPELT)
    write("corpus/README.md", "These are shaders.")
    write("corpus/.git/c.tgsi", FRAGMENT)
    write("out/bad.bin", "from an earlier run")
    Path("corpus/a b/loop").symlink_to("..")
    Path("corpus/self.tgsi").symlink_to("self.tgsi")
    os.mkfifo("corpus/pipe.tgsi")
    result = slotwise("run", "corpus", *QUICK, "--out", "out", status=1)
    assert written() == [
        *("a b/zoë.bin", "same.fs.0-2.bin", "same.fs.0.bin", "same.vs.1.bin"),
        os.fsdecode(b"\xff.bin"),
    ]
    for passed_over in ("README.md", ".git", "a b/loop", "self.tgsi", "pipe.tgsi"):
        assert f": {passed_over}\n" in result.stderr
    assert "bad.tgsi:5:6: error:" in result.stderr
    assert "6 shaders: 5 compiled, 1 refused" in result.stderr
    assert query("SELECT count(*) FROM results") == [(6,)]


def test_several_paths_keep_their_shaders_apart():
    write("one/x.tgsi", FRAGMENT)
    write("two/x.tgsi", VERTEX)
    rows = rows_of("one", "two", "one/x.tgsi", *QUICK, "--out", "out")
    assert [row.path for row in rows] == ["one/x.tgsi", "two/x.tgsi"]
    assert written() == ["x.fs.0.bin", "x.vs.0.bin"]
    only = write("only", "\ufefftwo/x.tgsi\r\n\r\nthree/x.tgsi\r\n")
    result = slotwise("run", "one", "two", *QUICK, "--only-from", only)
    assert "listed but not in the corpus: three/x.tgsi\n" in result.stderr
    assert [row.stage for row in rows_of("one", "two", *QUICK, "--only-from", only)] == ["VS"]


def test_standard_input():
    assert slotwise("run", "-", *QUICK, input=VERTEX).stdout.startswith("stdin - VS shader: ")


def test_an_input_is_never_written_over():
    write("a.bin", VERTEX)
    assert "is an input" in slotwise("run", "a.bin", *QUICK, "--out", ".", status=2).stderr
    assert "is an input" in slotwise("compile", "a.bin", "-o", "./a.bin", status=2).stderr
    with open("a.bin") as file:
        assert subprocess.call(command_line("compile", "-", "-o", "a.bin"), stdin=file) == 2
    assert Path("a.bin").read_text() == VERTEX


def test_a_failure_leaves_a_stranger_s_json_alone():
    notes = write("out/notes.json", "mine")
    slotwise("run", write("notes.tgsi", MISSPELT), *QUICK, "--out", "out", status=1)
    assert notes.read_text() == "mine"


def test_a_geometry_shader_comes_with_its_copy_shader():
    [row] = rows_of(write("a.tgsi", GEOMETRY), *QUICK, "--verify")
    slotwise("compile", "a.tgsi", *QUICK, "--key", "copy_shader=1", "-o", "copy.bin")
    assert json.loads(row.binding)["copy_shader"]["code"] == Path("copy.bin").read_bytes().hex()
    assert row.verdict == "right"


def test_wrong_code_fails_verification_and_is_not_handed_out():
    body = """
        from slotwise.artifacts.ssa.ops.registry import OPS

        @hookimpl
        def run_pass(shader):
            for instr in shader.code:
                instr.op = OPS["fmul"] if instr.op is OPS["fadd"] else instr.op
    """
    words = (write("a.tgsi", VERTEX), *QUICK, "--use", f"pass={plugin('wrong.py', body)}")
    result = slotwise("verify", *words, status=1)
    assert "0 right, 1 wrong" in result.stdout
    assert "a.tgsi: error: wrong code" in result.stderr
    assert slotwise("run", *words, "--verify", "--out", "out", status=1).stdout == ""
    assert written() == []


def test_verify_against_vectors():
    def vectors(expected):
        one = 0x3F800000
        case = {
            "CONST": {"0": {"0": [one] * 4}},
            "IN": {"0": [[one] * 4] * 4},
            "killed": [False] * 4,
            "OUT": {"0": [[[expected, 1e-6]] * 4] * 4},
        }
        return write("vectors.jsonl", json.dumps({"shader": "corpus/a.tgsi", "cases": [case]}))

    write("corpus/a.tgsi", VERTEX)
    write("corpus/b.tgsi", FRAGMENT)
    output = slotwise("verify", "corpus", *QUICK, "--vectors", vectors(2.0)).stdout
    assert "1 against the expected outputs, 1 against the interpreter" in output
    output = slotwise("verify", "corpus", *QUICK, "--vectors", vectors(3.0), status=1).stdout
    assert "1 right, 1 wrong" in output


def test_the_run_records_a_plugin_s_commit_and_settings():
    def git(*words):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        return subprocess.check_output(["git", *identity, *words], text=True).strip()

    def info():
        words = ("--use", "schedule=mine.py", "--set", "schedule.depth=4", "--chip", "cedar")
        rows_of(write("a.tgsi", VERTEX), *DIRECT, *words)
        return read_rows(Path(".rows"))[0]

    scheduler("mine.py", settings={"depth": 1})
    git("init", "-q")
    git("add", "mine.py")
    git("commit", "-qm", "Add a scheduler")
    clean = info()
    assert (clean.target, clean.chip, clean.settings["schedule.depth"]) == ("evergreen", "cedar", 4)
    assert clean.plugins["schedule"]["commit"] == git("rev-parse", "HEAD")
    assert not clean.plugins["schedule"]["dirty"]
    scheduler("mine.py", settings={"depth": 2})
    edited = info()
    assert edited.plugins["schedule"]["dirty"]
    assert edited.fingerprint != clean.fingerprint


def test_an_interrupted_run_is_partial_and_the_next_does_only_the_rest():
    for number in range(24):
        write(f"corpus/{number}.tgsi", VERTEX + "\n" * number)
    body = """
        import os, time

        @hookimpl
        def measure():
            with open("calls", "a") as calls:
                calls.write(".")
            if os.path.getsize("calls") == 20:
                time.sleep(60)
            return {}
    """
    metric = plugin("slow.py", body)
    words = ("run", "corpus", *QUICK, "--use", f"metric={metric}", "--no-cache", "--jobs", 1)
    calls = write("calls", "")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command_line(*words), preexec_fn=heed) as process:  # noqa: PLW1509
        while calls.stat().st_size < 20 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    assert query("SELECT status FROM runs") == [("partial",)]
    [(kept,)] = query("SELECT count(*) FROM results")
    assert 0 < kept < 20
    assert len(slotwise(*words).stdout.splitlines()) == 24
    assert calls.stat().st_size == 20 + 24 - kept


@pytest.mark.parametrize("path", ["missing", "empty"])
def test_a_corpus_without_shaders_is_bad_usage(path):
    Path("empty").mkdir()
    assert path in slotwise("run", path, status=2).stderr
    assert not Path("slotwise.db").exists()


def test_progress_shows_on_a_terminal_only():
    words = ("run", write("a.tgsi", VERTEX), *QUICK)
    assert "0/1" not in slotwise(*words).stderr
    screen, terminal = os.openpty()
    subprocess.run(command_line(*words), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"0/1" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
