"""Rows to and from the results table. What is unknown or empty is stored as NULL."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Final

from slotwise.workflows.database.damage import (
    NUMBER,
    NUMBER_OR_NULL,
    TEXT,
    TEXT_OR_NULL,
    damaged,
    from_json,
    require,
)
from slotwise.workflows.database.metrics import SIMULATED_METRIC
from slotwise.workflows.database.schema import METRIC_COLUMNS, quoted
from slotwise.workflows.records import Row, content_hash

_BATCH: Final = 2000
_TEXTS: Final = ("source_hash", "status", "error", "verdict", "front_end", "file")
RESULT_COLUMNS: Final = (  # all but run_id, in the order of `_values`
    *("path", "stage", "ordinal", "application", "line", "extra_metrics", "times", "artifacts"),
    *_TEXTS,
    *METRIC_COLUMNS,
    *("code_hash", "binding_hash"),
)
_COLUMNS: Final = {
    "binaries": ("hash", "code"),
    "bindings": ("hash", "binding"),
    "results": ("run_id", *RESULT_COLUMNS),
}
_SHARED: Final = ("binaries", "bindings")  # another run may have stored the same already
_HAS_COLUMN: Final = frozenset(METRIC_COLUMNS)
_to_json: Final = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def application(path: str) -> str:
    """The folder that holds a shader, by which reports group it."""
    return path.rpartition("/")[0] or "."


def storable(text: str) -> str:
    """File names need not be UTF-8, but SQLite's text must."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def insert_rows(connection: sqlite3.Connection, run_id: int, rows: Iterable[Row]) -> None:
    """Store rows and their binaries, inside a transaction."""
    from sqlite_utils import Database

    database = Database(connection, execute_plugins=False)
    for table, records in _batches(run_id, rows):
        database.table(table).insert_all([_COLUMNS[table], *records], ignore=table in _SHARED)


def insert_rows_quickly(connection: sqlite3.Connection, run_id: int, rows: Iterable[Row]) -> None:
    """The same for `run`. sqlite-utils would add a third to an unchanged rerun, and would double
    it where pandas is installed, which it imports."""
    for table, records in _batches(run_id, rows):
        verb = "INSERT OR IGNORE" if table in _SHARED else "INSERT"
        columns, marks = quoted(_COLUMNS[table]), ", ".join("?" * len(_COLUMNS[table]))
        connection.executemany(f"{verb} INTO {table} ({columns}) VALUES ({marks})", records)


def _batches(run_id: int, rows: Iterable[Row]) -> Iterator[tuple[str, list[Any]]]:
    """A table's name, and some records for it."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        results, binaries, bindings = [], {}, {}
        for row in batch:
            code_hash = binding_hash = None
            if row.code:
                code_hash, binding_hash = content_hash(row.code), content_hash(row.binding.encode())
                binaries[code_hash], bindings[binding_hash] = row.code, row.binding
            results.append((run_id, *_values(row), code_hash, binding_hash))
        if binaries:
            yield "binaries", list(binaries.items())
            yield "bindings", list(bindings.items())
        yield "results", results


def _values(row: Row) -> list[Any]:
    extra = {name: value for name, value in row.metrics.items() if name not in _HAS_COLUMN}
    times = {stage: round(spent, 6) for stage, spent in row.times.items()}
    return [
        *(row.path, row.stage, row.ordinal, application(row.path), row.line or None),
        *[_to_json(table) if table else None for table in (extra, times, row.artifacts)],
        *[storable(getattr(row, name)) or None for name in _TEXTS],
        *map(row.metrics.get, METRIC_COLUMNS),
    ]


def read_rows(
    connection: sqlite3.Connection, run_id: int, path: str | None = None
) -> Iterator[Row]:
    """A run's rows with their binaries, or those of one file, in the order of their names."""
    columns = ("code", "binding", *RESULT_COLUMNS)
    found = connection.execute(
        f"SELECT {quoted(columns)} FROM results"
        " LEFT JOIN binaries ON binaries.hash = code_hash"
        " LEFT JOIN bindings ON bindings.hash = binding_hash"
        f" WHERE run_id = :run {'' if path is None else 'AND path = :path'}"
        " ORDER BY path, ordinal, stage",
        {"run": run_id, "path": path},
    )
    for values in found:
        yield _restore(dict(zip(columns, values, strict=True)))


def _restore(stored: dict[str, Any]) -> Row:
    what = f"the row of {stored['path']!r}"
    texts = ("path", "stage", "code_hash", "binding", *_TEXTS)
    require(what, map(stored.get, texts), TEXT_OR_NULL)
    require(what, map(stored.get, ("ordinal", "line", *METRIC_COLUMNS)), NUMBER_OR_NULL)
    metrics = {name: stored[name] for name in METRIC_COLUMNS if stored[name] is not None}
    fields: dict[str, Any] = {name: stored[name] or "" for name in texts}
    return Row(
        **fields,
        ordinal=stored["ordinal"],
        line=stored["line"] or 0,
        metrics=metrics | from_json(what, stored["extra_metrics"], dict, NUMBER),
        times=from_json(what, stored["times"], dict, NUMBER),
        artifacts=from_json(what, stored["artifacts"], dict, TEXT),
        code=_intact(stored["code"], stored["code_hash"]) if stored["code_hash"] else b"",
    )


def read_code(connection: sqlite3.Connection, code_hash: str) -> bytes:
    found = connection.execute("SELECT code FROM binaries WHERE hash = ?", [code_hash]).fetchall()
    return _intact(found[0][0] if found else None, code_hash)


def _intact(code: object, code_hash: str) -> bytes:
    if not isinstance(code, bytes) or content_hash(code) != code_hash:
        raise damaged(f"the binary {code_hash!r}")
    return code


def store_verdicts(connection: sqlite3.Connection, run_id: int, rows: Iterable[Row]) -> None:
    """Add what a later simulation found, inside a transaction, if it ran the stored code."""
    connection.executemany(
        "UPDATE results SET verdict = :verdict, error = nullif(:error, ''),"
        " groups_executed = :executed WHERE run_id = :run AND path = :path"
        " AND ordinal = :ordinal AND (code_hash = :code_hash OR :code_hash = '' AND status = 'ok')",
        (
            row._asdict()
            | {"run": run_id, "error": storable(row.error)}
            | {"executed": row.metrics.get(SIMULATED_METRIC)}
            for row in rows
        ),
    )
