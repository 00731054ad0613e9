import csv
import io
import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from made_up_runs import failed, info, row, slotwise, store

from slotwise.plugins.errors import UsageError
from slotwise.workflows.database import schema, writer
from slotwise.workflows.database.connection import DatabaseError, open_database
from slotwise.workflows.database.lookup import resolve_path
from slotwise.workflows.database.metrics import METRICS
from slotwise.workflows.database.rows import read_rows
from slotwise.workflows.database.runs import find_measured, find_run, list_runs
from slotwise.workflows.database.writer import record_run
from slotwise.workflows.records import content_hash

HERE = Path(__file__).parent


def query(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()


def record(db, rows, name=None, **fields):
    with record_run(db, info(**fields), name) as run:
        kept = {each.path for each in run.kept()}
        for each in rows:
            if each.path not in kept:
                run.add(each)
    return kept


def interrupted(rows):
    yield from rows
    raise KeyboardInterrupt


def shape(db):
    tables = [name for (name,) in query(db, "SELECT name FROM sqlite_master ORDER BY name")]
    return {name: query(db, f'PRAGMA table_info("{name}")') for name in tables}


@pytest.fixture
def version_1(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((HERE / "version_1.sql").read_text())
    return db


def test_a_row_and_its_run_come_back_whole(db):
    metrics = {name: number for number, name in enumerate(METRICS)} | {"stalls": 1.5}
    written = row(
        "a'; DROP TABLE runs; --/\N{SNOWMAN}.fs",
        metrics=metrics,
        code=b"\0\1\2\3",
        code_hash=content_hash(b"\0\1\2\3"),
        verdict="right",
        times={"parse": 0.25},
        artifacts={"select": "abc"},
        front_end="tgsi",
        file="/corpus/x.fs",
    )
    refused = failed("b.fs", "refused", stage="")._replace(line=7)
    about = {"key": {"as_es": 1}, "dirty": True, "notes": ("n",), "settings": {"schedule.x": 0.5}}
    record(db, [written, refused], "it's", **about)
    with open_database(db) as connection:
        run = find_run(connection, "it's")
        assert list(read_rows(connection, run.id)) == [written, refused]
    assert (run.info, run.status) == (info(**about), "complete")


def test_a_name_that_is_not_utf8_is_stored_escaped(db):
    record(db, [row("a", file="/caf\udce9.fs")])
    assert query(db, "SELECT file FROM results") == [("/caf\\udce9.fs",)]


def test_a_binary_is_kept_once_and_goes_with_its_last_run(db):
    store(db, "a", [row("x", code=b"same"), row("y", code=b"same"), row("z", code=b"own")])
    store(db, "b", [row("x", code=b"same")])
    assert query(db, "SELECT count(*) FROM binaries") == [(2,)]
    slotwise("runs", "delete", "a")
    assert query(db, "SELECT code FROM binaries") == [(b"same",)]
    assert query(db, "SELECT count(*) FROM results") == [(1,)]


def test_the_first_schema_still_opens_and_takes_new_runs(version_1):
    report = json.loads(slotwise("report", "old", "-f", "json").stdout)
    assert (report["totals"]["groups"], report["totals"]["stalls"]) == (30, 2.5)
    assert [each["error"] for each in report["failures"]] == ["unknown opcode FOO"]
    record(version_1, [row("app/a.fs", 8, source_hash="s1")], "new")
    assert "groups in shared programs: 10 -> 8" in slotwise("report", "old", "new").stdout


def test_a_migrated_file_has_the_shape_of_a_new_one(version_1, tmp_path):
    record(version_1, [])
    record(tmp_path / "new.db", [])
    assert shape(version_1) == shape(tmp_path / "new.db")


def test_a_step_is_applied_wholly_or_not_at_all(version_1, monkeypatch):
    def add_column(db):
        db["runs"].add_column("extra", str)

    def fail(db):
        db.execute("SELECT nonsense")

    steps, before = schema.STEPS, shape(version_1)
    monkeypatch.setattr(schema, "VERSION", len(steps) + 2)
    monkeypatch.setattr(schema, "STEPS", (*steps, add_column, fail))
    slotwise("runs", status=2)
    assert shape(version_1) == before
    monkeypatch.setattr(schema, "STEPS", (*steps, add_column, lambda db: None))
    assert "old" in slotwise("runs").stdout
    assert query(version_1, "SELECT extra FROM runs") == [(None,)]
    assert query(version_1, "PRAGMA user_version") == [(len(steps) + 2,)]


def test_merging_from_an_older_file_leaves_it_as_it_is(version_1, monkeypatch):
    before = version_1.read_bytes()
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    monkeypatch.setattr(schema, "STEPS", (*schema.STEPS, lambda db: None))
    assert "added old" in slotwise("runs", "merge", version_1, "--db", "new.db").stderr
    assert version_1.read_bytes() == before


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("CREATE TABLE runs (distance)", "not a slotwise database"),
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 99", "newer"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_left_alone(db, sql, message):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(sql)
    before = db.read_bytes()
    with pytest.raises(DatabaseError, match=message):
        record(db, [row("x")])
    assert db.read_bytes() == before


def test_reading_neither_creates_a_database_nor_trips_over_another_file(db):
    assert "no such database" in slotwise("report", status=2).stderr
    assert not db.exists()
    db.write_text("Some notes of mine, which are longer than SQLite's header. " * 3)
    assert "not a database" in slotwise("report", status=2).stderr


def test_an_interrupted_run_is_partial_and_the_next_does_only_the_rest(db):
    rows = [row("a"), failed("b"), row("c", stage="VS"), row("c", ordinal=1)]
    record(db, rows[:1], "first", fingerprint="other")
    with pytest.raises(KeyboardInterrupt):
        record(db, interrupted(rows[:3]), "broken")
    assert query(db, "SELECT name, status, shaders FROM run_totals")[1] == ("broken", "partial", 2)
    assert "partial" in slotwise("report").stdout.splitlines()[0]
    assert record(db, rows, "again") == {"a"}
    assert query(db, "SELECT status, shaders FROM run_totals")[2] == ("complete", 4)
    with open_database(db) as connection:
        assert find_run(connection, "previous").name == "first"
    assert record(db, rows) == set()


def test_kill_9_inside_a_commit_spares_the_earlier_runs(db):
    record(db, [row("a")], "earlier")
    script = f"""
import os, sys
from pathlib import Path
sys.path.append({str(HERE)!r})
from made_up_runs import info, row
from slotwise.plugins.errors import UsageError
from slotwise.workflows.database.lookup import resolve_path
from slotwise.workflows.database import writer
with writer.record_run(Path("slotwise.db"), info(), "killed") as run:
    run.add(row("a")), run.add(row("b")), run.commit()
    insert = writer.insert_rows_quickly
    writer.insert_rows_quickly = lambda *given: (insert(*given), os.kill(os.getpid(), 9))
    for number in range(100):
        run.add(row(str(number), code=os.urandom(50_000)))
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    totals = query(db, "SELECT name, status, shaders FROM run_totals")
    assert totals == [("earlier", "complete", 1), ("killed", "partial", 1)]
    assert query(db, "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_is_told_in_words_and_spares_the_earlier_runs(db):
    def overflow():
        with record_run(db, info(), "late") as run:
            run._connection.execute("PRAGMA max_page_count = 1")
            run.add(row("big", code=bytes(1_000_000)))

    record(db, [row("a")], "earlier")
    with pytest.raises(DatabaseError, match="full"):
        overflow()
    totals = query(db, "SELECT name, status, shaders FROM run_totals")
    assert totals == [("earlier", "complete", 1), ("late", "partial", 0)]


def test_runs_that_start_together_on_a_new_file_all_land(db, monkeypatch):
    monkeypatch.setattr(writer, "ROWS_PER_COMMIT", 10)
    rows = [row(str(number)) for number in range(50)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: record(db, rows), range(4)))
    totals = query(db, "SELECT name, status, shaders FROM run_totals")
    assert totals == [(f"run-{number}", "complete", 50) for number in (1, 2, 3, 4)]


def test_a_deleted_run_does_not_write_into_the_one_that_took_its_number(db):
    def lose_the_run():
        with record_run(db, info(), "doomed") as run:
            slotwise("runs", "delete", "doomed")
            store(db, "next", [])
            run.add(row("a"))

    with pytest.raises(DatabaseError, match="deleted while"):
        lose_the_run()
    assert query(db, "SELECT name, shaders FROM run_totals") == [("next", 0)]


def test_names(db):
    for _ in range(2):
        store(db, "base", [row("a")])
    slotwise("runs", "name", "1", "older")
    assert "already" in slotwise("runs", "name", "older", "base", status=2).stderr
    assert "cannot be" in slotwise("runs", "name", "older", "latest", status=2).stderr
    assert "did you mean 'older'" in slotwise("report", "oldr", status=2).stderr
    store(db, "base", [])
    listed = json.loads(slotwise("runs", "-f", "json").stdout)
    assert [run["name"] for run in listed] == ["older", "base~2", "base"]


def test_merging_adds_each_run_once_and_keeps_the_names_that_are_here(db, tmp_path):
    other = tmp_path / "other.db"
    store(db, "base", [row("a", 5)])
    store(other, "base", [row("a", 7, code=b"theirs")])
    with record_run(other, info(), "slow") as run:
        assert "added base-2, slow" in slotwise("runs", "merge", other).stderr
        run.add(row("a", 9))
    slotwise("runs", "--db", db, "merge", other)
    assert "nothing new" in slotwise("runs", "merge", other, db).stderr
    totals = query(db, 'SELECT name, status, "groups" FROM run_totals')
    assert totals == [("base", "complete", 5), ("base-2", "complete", 7), ("slow", "complete", 9)]
    with open_database(db) as connection:
        assert next(read_rows(connection, list_runs(connection)[1].id)).code == b"theirs"


def test_an_index_of_the_users_does_not_change_a_report(db):
    store(db, "a", [row("f", 9, ordinal=1), row("g"), row("f", 5)])
    store(db, "b", [row("f", 5), row("f", 9, ordinal=1), row("g")])
    query(db, "CREATE INDEX mine ON results (run_id)")
    assert "No count changed." in slotwise("report", "a", "b", "-c").stdout


def test_views(db):
    first = row("app/a", 10, metrics={"lower_bound": 8, "stalls": 3}, times={"parse": 0.5})
    store(db, "a", [first, row("app/b"), failed("c")])
    store(db, "b", [row("app/a", 12), row("app/b")])
    assert query(db, "SELECT run, path, error FROM failures") == [("a", "c", "it broke")]
    assert query(db, "SELECT above_bound, slots_per_group FROM packing")[0] == (2, 3.0)
    assert query(db, "SELECT path, groups_change FROM changes WHERE run_before = 'a'") == [
        ("app/a", 2)
    ]
    assert query(db, "SELECT * FROM stage_times") == [("a", "parse", 0.5)]
    assert query(db, "SELECT metric, value FROM extra_metrics") == [("stalls", 3)]
    assert query(db, "SELECT \"groups\" FROM application_totals WHERE run = 'b'") == [(22,)]


def test_a_run_that_fails_while_it_is_stored_leaves_nothing(db, monkeypatch):
    monkeypatch.setattr("slotwise.workflows.database.rows._BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        store(db, "a", interrupted([row("a"), row("b")]))
    tables = ("runs", "results", "binaries")
    assert [query(db, f"SELECT * FROM {table}") for table in tables] == [[], [], []]
    assert "holds no runs" in slotwise("runs").stderr
    assert "holds none" in slotwise("report", status=2).stderr


def test_a_lock_is_waited_for_aloud_and_not_for_ever(db, monkeypatch):
    store(db, "a", [row("a")])
    limits = {"_SECONDS_PER_TRY": 2**-8, "_SECONDS_IN_SILENCE": 2**-7}
    for name, seconds in (limits | {"SECONDS_TO_WAIT_FOR_OTHERS": 2**-6}).items():
        monkeypatch.setattr(f"slotwise.workflows.database.connection.{name}", seconds)
    with closing(sqlite3.connect(db)) as other:
        other.execute("BEGIN EXCLUSIVE")
        waiting, error = slotwise("runs", status=2).stderr.splitlines()
    assert "waiting for another program" in waiting
    assert error.endswith("slotwise.db: database is locked")


def test_the_list_of_runs(db, tmp_path):
    store(tmp_path / "other.db", "=a", [row("x", 7), failed("y"), row("z", 1, verdict="wrong")])
    text = slotwise("runs", "-f", "csv", "--db", "other.db", "list").stdout
    [listed] = csv.DictReader(io.StringIO(text))
    assert [listed[each] for each in ("name", "shaders", "failed", "wrong")] == ["'=a", *"311"]


def test_a_job_is_measured_again_only_if_it_was_cut_short_or_crashed(db):
    store(db, "refused", [failed("a", "refused")], fingerprint="kept")
    store(db, "crashed", [failed("a")], fingerprint="crashed")
    with record_run(db, info(fingerprint="going")), open_database(db) as connection:
        found = [find_measured(connection, job) for job in ("kept", "crashed", "going", "new")]
    assert [run and run.name for run in found] == ["refused", None, None, None]


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("x/a.fs", "x/a.fs"), ("b.fs", "x/b.fs"), ("/corpus/y/a.fs", "y/a.fs")],
)
def test_ways_to_name_a_stored_shader(wanted, found):
    files = {path: f"/corpus/{path}" for path in ("x/a.fs", "y/a.fs", "x/b.fs", "x/ab.fs")}
    assert resolve_path(wanted, files) == found
    with pytest.raises(UsageError, match=r"may mean x/a\.fs or y/a\.fs"):
        resolve_path("a.fs", files)
