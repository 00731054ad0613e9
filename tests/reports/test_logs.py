import json

import pytest
from made_up_runs import row, slotwise, store

from slotwise.workflows.database.logs import read_log
from slotwise.workflows.database.metrics import statistics_line

LINE = "shaders/app/1.shader_test - FS shader: 24 dw, 3 gprs, 7 alu_groups, 0 loops, 4 cf, 1 stack"
COUNTS = {"dwords": 24, "gprs": 3, "groups": 7, "loops": 0, "cf": 4, "stack": 1}


def rows_of(tmp_path, text):
    (tmp_path / "log").write_text(text)
    return read_log(tmp_path / "log")[1]


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        f"\N{BYTE ORDER MARK}{LINE}\r\n",
        f"A title\n\n   {LINE}  \nSKIP: x requires GLSL 460\n",
        f"./{LINE}",
        LINE.replace("FS shader", "fs SHADER").replace("dw", "DW"),
        LINE.replace(" ", "\t"),
        LINE.replace(" ", "  "),
        LINE.replace(", ", ","),
        LINE + ".",
        f"\x1b[32m{LINE}\x1b[0m",
        LINE.replace(" - ", " \N{EN DASH} "),
    ],
)
def test_spellings(tmp_path, text):
    [found] = rows_of(tmp_path, text)
    assert (found.path, found.stage, found.metrics) == ("shaders/app/1.shader_test", "FS", COUNTS)


def test_our_own_line_is_mesas():
    assert statistics_line(row("shaders/app/1.shader_test", metrics=COUNTS)) == LINE


def test_other_drivers_lines(tmp_path):
    line = "my game - 2/a.shader_test - FS SIMD8 shader: 9 inst, 1:2 spills:fills, 0.25 cycles,"
    [found] = rows_of(tmp_path, f"{line} Promoted 0 constants, compacted 144 to 96 bytes.")
    assert (found.path, found.stage) == ("my game - 2/a.shader_test", "FS SIMD8")
    assert found.metrics == {"instructions": 9, "spills": 1, "fills": 2, "cycles": 0.25}


def test_a_second_shader_of_one_stage_does_not_replace_the_first(tmp_path):
    rows = rows_of(tmp_path, f"{LINE}\n{LINE.replace('7 alu', '9 alu')}")
    assert [(each.ordinal, each.metrics["groups"]) for each in rows] == [(0, 7), (1, 9)]


@pytest.mark.parametrize("count", ["1,024 dw", "24", "2x dw", "24 dw; 9 cf", f"{10**30} dw"])
def test_a_count_that_cannot_be_read_names_its_line(db, count):
    db.with_name("bad.log").write_text(f"{LINE}\n{LINE.replace('24 dw', count)}\n")
    assert "bad.log:2: cannot read" in slotwise("report", "bad.log", status=2).stderr


def test_counts_without_a_path_are_not_dropped_in_silence(db):
    db.with_name("bad.log").write_text(f"{LINE}\nFS shader: 24 dw\n")
    assert "bad.log:2: these counts lack" in slotwise("report", "bad.log", status=2).stderr


def test_a_file_without_statistics_is_refused(db):
    db.with_name("notes.txt").write_text("nothing here\n")
    assert "shader-db log" in slotwise("report", "notes.txt", status=2).stderr


def test_two_logs_need_no_database_and_keep_their_spelling(db):
    db.with_name("a").write_text(f"{LINE}\nThread 0 took 1.50 seconds\nThread 1 took 0.5 seconds\n")
    db.with_name("b").write_text(f"{LINE.replace('7 alu', '14 alu')}\nThread 0 took 1 seconds\n")
    text = slotwise("report", "a", "b", "-m", "alu_groups").stdout
    assert "sb" in text.splitlines()[0]
    assert "total alu_groups in shared programs: 7 -> 14 (100.00%)\n" in text
    assert text.endswith("Total CPU time (seconds): 2 -> 1 (-50.00%)\n")
    assert not db.exists()


def test_a_log_against_a_run_of_the_folder_below(db):
    db.with_name("mesa.log").write_text(f"{LINE}\n{LINE.replace('FS', 'VS')}\n")
    path = "app/1.shader_test"
    store(db, "ours", [row(path, 5, "VS"), row(path, 6, "FS", ordinal=1)])
    assert "sb" in slotwise("runs", "import", "mesa.log").stderr
    for name in ("mesa.log", "mesa"):
        report = json.loads(slotwise("report", name, "ours", "-f", "json").stdout)
        groups = report["metrics"]["groups"]
        assert (groups["before"], groups["after"], report["lost"]) == (14, 11, [])
        assert any("dropping shaders/" in line for line in report["warnings"])


def test_a_log_from_a_pipe_or_from_nowhere(db):
    store(db, "ours", [row("shaders/app/1.shader_test", 5)])
    assert "5 -> 7" in slotwise("report", "ours", "-", stdin=LINE).stdout
    assert "there is no log gone.log" in slotwise("report", "gone.log", status=2).stderr
    db.with_name("our").mkdir()
    assert "did you mean 'ours'" in slotwise("report", "our", status=2).stderr
