"""Recording a run as it happens, so that a run cut short leaves whole files and says so."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from slotwise.workflows.database.connection import DatabaseError, open_database, transaction
from slotwise.workflows.database.rows import (
    RESULT_COLUMNS,
    insert_rows,
    insert_rows_quickly,
    read_rows,
)
from slotwise.workflows.database.runs import COMPLETE, PARTIAL, Run, insert_run
from slotwise.workflows.database.schema import quoted
from slotwise.workflows.records import FAILED, Row, RunInfo

ROWS_PER_COMMIT: Final = 2000
SECONDS_PER_COMMIT: Final = 1.0


class RunWriter:
    def __init__(self, connection: sqlite3.Connection, run: Run) -> None:
        self._connection = connection
        self._whole_files: list[Row] = []
        self._last_file: list[Row] = []  # more of its shaders may follow
        self._began = self._committed = time.monotonic()
        self.cpu_seconds: float | None = None  # the caller's to set, before the end
        with transaction(connection):
            broken = _broken_run(connection, run.info.fingerprint)
            self.run = insert_run(connection, run)
            self._kept_paths = [] if broken is None else self._copy_from(broken)
        self.name = self.run.name

    def _copy_from(self, broken: int) -> list[str]:
        # Whatever ended the run may also have killed a worker, so failures get another try.
        columns = quoted(RESULT_COLUMNS)
        self._connection.execute(
            f"INSERT INTO results (run_id, {columns}) SELECT :new, {columns} FROM results"
            " WHERE run_id = :old AND path NOT IN"
            " (SELECT path FROM results WHERE run_id = :old AND status = :failed)",
            {"new": self.run.id, "old": broken, "failed": FAILED},
        )
        query = "SELECT DISTINCT path FROM results WHERE run_id = ?"
        return [path for (path,) in self._connection.execute(query, [self.run.id])]

    def kept(self) -> Iterator[Row]:
        """The rows taken over from an interrupted run of the same job. They are stored already."""
        for path in self._kept_paths:
            yield from list(read_rows(self._connection, self.run.id, path))

    def add(self, row: Row) -> None:
        """Record a shader. Those of one file must arrive together."""
        if self._last_file and self._last_file[0].path != row.path:
            self._whole_files += self._last_file
            self._last_file = []
            overdue = time.monotonic() - self._committed >= SECONDS_PER_COMMIT
            if overdue or len(self._whole_files) >= ROWS_PER_COMMIT:
                self.commit()
        self._last_file.append(row)

    def commit(self) -> None:
        with transaction(self._connection):
            # Numbers are used again after a deletion, so the number alone proves nothing.
            known = self._connection.execute("SELECT 1 FROM runs WHERE uid = ?", [self.run.uid])
            if not known.fetchall():
                raise DatabaseError(f"run {self.name} was deleted while it was being written")
            insert_rows_quickly(self._connection, self.run.id, self._whole_files)
        self._whole_files = []
        self._committed = time.monotonic()

    def finish(self) -> None:
        self._whole_files += self._last_file
        self.commit()
        wall_seconds = time.monotonic() - self._began
        self._connection.execute(
            "UPDATE runs SET status = ?, cpu_seconds = ?, wall_seconds = ? WHERE uid = ?",
            [COMPLETE, self.cpu_seconds, wall_seconds, self.run.uid],
        )


def _broken_run(connection: sqlite3.Connection, fingerprint: str) -> int | None:
    last = connection.execute(
        "SELECT id, status FROM runs WHERE fingerprint = ? ORDER BY id DESC LIMIT 1", [fingerprint]
    ).fetchall()
    return last[0][0] if fingerprint and last and last[0][1] == PARTIAL else None


def store_run(file: Path, run: Run, rows: Iterable[Row]) -> Run:
    """Store a run that is already over, whole or not at all."""
    with open_database(file, create=True) as connection, transaction(connection):
        run = insert_run(connection, run)
        insert_rows(connection, run.id, rows)
    return run


@contextmanager
def record_run(file: Path, info: RunInfo, name: str | None = None) -> Iterator[RunWriter]:
    """Write a run. It is marked partial until the block ends without an exception."""
    with open_database(file, create=True) as connection:
        writer = RunWriter(connection, Run(info, name or ""))
        try:
            yield writer
        except BaseException:
            with suppress(sqlite3.Error, DatabaseError):  # the first failure is the one to tell
                writer.commit()
            raise
        writer.finish()
