"""The table of runs: adding, finding, naming and deleting them."""

import json
import os
import sqlite3
import time
from typing import Any, Final, NamedTuple

from slotwise.plugins.errors import UsageError, unknown
from slotwise.workflows.database.connection import transaction
from slotwise.workflows.database.damage import NUMBER_OR_NULL, TEXT, from_json, require
from slotwise.workflows.database.schema import quoted
from slotwise.workflows.records import FAILED, RunInfo

COMPLETE: Final = "complete"
PARTIAL: Final = "partial"
SUBSET: Final = "subset"  # finished, but of only some shaders of its corpus
COMPILED: Final = "slotwise"
IMPORTED: Final = "log"
RELATIVE_NAMES: Final = ("latest", "previous")
_RUNS_SUGGESTED: Final = 50


class Run(NamedTuple):
    """A stored run. `insert_run` fills in what is left at its default."""

    info: RunInfo
    name: str = ""
    origin: str = COMPILED
    status: str = PARTIAL
    id: int = 0
    uid: str = ""  # names the run across database files
    started: str = ""
    cpu_seconds: float | None = None
    wall_seconds: float | None = None


# The columns of a run's own fields, and of its `info`, with the types that they may hold.
_OWN: Final = {
    **dict.fromkeys(("name", "origin", "status", "uid", "started"), TEXT),
    **dict.fromkeys(("id", "cpu_seconds", "wall_seconds"), NUMBER_OR_NULL),
}
_PLAIN: Final = dict.fromkeys(("target", "chip", "commit", "fingerprint"), TEXT)
_FLAGS: Final = ("dirty", "verified")
_JSON: Final[dict[str, tuple[type, tuple[type, ...]]]] = {  # what each is, and what it holds
    "corpus": (list, TEXT),
    "key": (dict, (bool, int, str)),
    "plugins": (dict, (dict,)),
    "settings": (dict, (bool, int, float, str, list, dict, type(None))),
    "versions": (dict, (str, int, float, type(None))),
    "higher_is_better": (tuple, TEXT),
    "notes": (tuple, TEXT),
}
_COLUMNS: Final = (*_OWN, *_PLAIN, *_FLAGS, *_JSON)


def list_runs(connection: sqlite3.Connection) -> list[Run]:
    """Every run, oldest first."""
    found = connection.execute(f"SELECT {quoted(_COLUMNS)} FROM runs ORDER BY id").fetchall()
    return [_restore(dict(zip(_COLUMNS, values, strict=True))) for values in found]


def _restore(stored: dict[str, Any]) -> Run:
    what = f"the record of run {stored['name']!r}"
    for name, types in (_OWN | _PLAIN).items():
        require(what, [stored[name]], types)
    info = {name: stored[name] for name in _PLAIN}
    info |= {name: bool(stored[name]) for name in _FLAGS}
    info |= {name: from_json(what, stored[name], *shape) for name, shape in _JSON.items()}
    for plugin in info["plugins"].values():
        require(what, [plugin.get(name) for name in ("name", "origin", "commit")], TEXT)
        require(what, [plugin.get("dirty")], (bool,))
    return Run(RunInfo(**info), **{name: stored[name] for name in _OWN})


def find_run(connection: sqlite3.Connection, name: str) -> Run:
    """The run with this name or number, or the `latest` or `previous` one."""
    runs = list_runs(connection)
    if name in RELATIVE_NAMES:
        recent = _without_superseded(runs)
        if RELATIVE_NAMES.index(name) >= len(recent):
            held = "only one" if recent else "none; `slotwise run` adds one"
            raise UsageError(f"there is no {name} run: the database holds {held}")
        return recent[RELATIVE_NAMES.index(name)]
    by_name = {str(run.id): run for run in runs} | {run.name: run for run in runs}
    if name not in by_name:
        newest = [run.name for run in runs[-_RUNS_SUGGESTED:]]
        raise unknown("run", name, [*RELATIVE_NAMES, *newest])
    return by_name[name]


def _without_superseded(runs: list[Run]) -> list[Run]:
    """Newest first, leaving out a broken run that was then done again."""
    kept, done = [], set()
    for run in reversed(runs):
        if run.status != PARTIAL or run.info.fingerprint not in done:
            kept.append(run)
        done.add(run.info.fingerprint)
    return kept


def find_measured(connection: sqlite3.Connection, fingerprint: str) -> Run | None:
    """The newest finished run of a job, unless a crash or a time-out deserves another try."""
    query = "SELECT 1 FROM results WHERE run_id = ? AND status = ? LIMIT 1"
    for run in reversed(list_runs(connection)):
        if run.info.fingerprint == fingerprint and run.status != PARTIAL:
            return None if connection.execute(query, [run.id, FAILED]).fetchall() else run
    return None


def note_comparison(connection: sqlite3.Connection, before: Run, after: Run) -> None:
    query = "INSERT INTO comparisons (before_id, after_id) VALUES (?, ?)"
    connection.execute(query, [before.id, after.id])


def last_comparison(connection: sqlite3.Connection) -> tuple[Run, Run]:
    """The runs that were last compared whole, or else the previous and the latest."""
    query = "SELECT before_id, after_id FROM comparisons ORDER BY id DESC LIMIT 1"
    by_id = {run.id: run for run in list_runs(connection)}
    for before, after in connection.execute(query).fetchall():
        if before in by_id and after in by_id:
            return by_id[before], by_id[after]
    return find_run(connection, "previous"), find_run(connection, "latest")


def _check_name(name: str) -> None:
    if name in RELATIVE_NAMES or not name.strip() or not name.isprintable():
        raise UsageError(f"{name!r} cannot be the name of a run")


def insert_run(connection: sqlite3.Connection, run: Run) -> Run:
    """Store a run, inside a transaction. An older run of its name becomes NAME~ID."""
    (number,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM runs").fetchone()
    run = run._replace(
        id=number,
        name=run.name or free_name(connection, f"run-{number}"),
        uid=run.uid or os.urandom(16).hex(),
        started=run.started or time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    )
    _check_name(run.name)
    for (older,) in connection.execute("SELECT id FROM runs WHERE name = ?", [run.name]).fetchall():
        _set_name(connection, older, free_name(connection, f"{run.name}~{older}"))
    values = [
        *[getattr(run, name) for name in _OWN],
        *[getattr(run.info, name) for name in (*_PLAIN, *_FLAGS)],
        *[json.dumps(getattr(run.info, name)) for name in _JSON],
    ]
    marks = ", ".join("?" * len(values))
    connection.execute(f"INSERT INTO runs ({quoted(_COLUMNS)}) VALUES ({marks})", values)
    return run


def free_name(connection: sqlite3.Connection, wanted: str) -> str:
    taken = {name for (name,) in connection.execute("SELECT name FROM runs")}
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted}-{copy}"
    return name


def _set_name(connection: sqlite3.Connection, number: int, name: str) -> None:
    connection.execute("UPDATE runs SET name = ? WHERE id = ?", [name, number])


def rename_run(connection: sqlite3.Connection, run: Run, name: str) -> None:
    _check_name(name)
    with transaction(connection):
        if name != run.name and free_name(connection, name) != name:
            raise UsageError(f"another run is already called {name!r}")
        _set_name(connection, run.id, name)


def delete_runs(connection: sqlite3.Connection, runs: list[Run]) -> None:
    """Delete runs, and the binaries that no other run has."""
    numbers = [(run.id,) for run in runs]
    with transaction(connection):
        connection.executemany("DELETE FROM results WHERE run_id = ?", numbers)
        connection.executemany("DELETE FROM comparisons WHERE ? IN (before_id, after_id)", numbers)
        connection.executemany("DELETE FROM runs WHERE id = ?", numbers)
        for table, column in (("binaries", "code_hash"), ("bindings", "binding_hash")):
            connection.execute(
                f"DELETE FROM {table} WHERE hash NOT IN"
                f" (SELECT {column} FROM results WHERE {column} IS NOT NULL)"
            )
