"""Opening the database file."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Final

from slotwise.plugins.errors import UsageError
from slotwise.workflows.database import schema

SECONDS_TO_WAIT_FOR_OTHERS: Final = 120
_SECONDS_PER_TRY: Final = 0.25
_SECONDS_IN_SILENCE: Final = 3
_TEMPORARY: Final = ""  # SQLite's name for a file that goes when it is closed


class DatabaseError(UsageError):
    """The file is missing, damaged, full, or not ours."""


class _Patient(sqlite3.Connection):
    """Waits for a lock in short tries, since Ctrl-C does not end SQLite's own wait."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        waited = 0.0
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                waited += _SECONDS_PER_TRY
                is_locked = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
                if not is_locked or waited > SECONDS_TO_WAIT_FOR_OTHERS:
                    raise
            if waited == _SECONDS_IN_SILENCE:
                print("waiting for another program to unlock the database", file=sys.stderr)


@contextmanager
def open_database(
    file: Path, create: bool = False, keep_version: bool = False
) -> Iterator[sqlite3.Connection]:
    """Open and migrate a database. Inside the block, SQLite's failures become DatabaseError.

    An older file that must keep its version, or cannot be written, is read through a copy.
    """
    if not create and not file.exists():
        raise DatabaseError(f"{file}: no such database; `slotwise run` makes one")
    try:
        if create:
            file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DatabaseError(f"{file}: {error.strerror}") from error
    try:
        with _connect(file) as connection:
            if _version(connection, file) == schema.VERSION:
                yield connection
            elif os.access(file, os.W_OK) and not keep_version:
                yield _migrated(connection)
            else:
                with _connect(_TEMPORARY) as copy:
                    connection.backup(copy)
                    _migrated(copy).execute("PRAGMA query_only = ON")
                    yield copy
    except (sqlite3.Error, UnicodeDecodeError) as error:  # its message may quote damaged text
        raise DatabaseError(f"{file}: {error}") from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Takes every lock at the start, so that nothing inside has to wait."""
    with connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


def _connect(file: Path | str) -> closing[sqlite3.Connection]:
    opened = sqlite3.connect(file, timeout=_SECONDS_PER_TRY, isolation_level=None, factory=_Patient)
    return closing(opened)


def _migrated(connection: sqlite3.Connection) -> sqlite3.Connection:
    with transaction(connection):
        schema.migrate(connection)
    return connection


def _version(connection: sqlite3.Connection, file: Path) -> int:
    owner, version, objects = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if owner != schema.APPLICATION_ID and (objects or owner or version):
        raise DatabaseError(f"{file}: not a slotwise database")
    if version > schema.VERSION:
        raise DatabaseError(
            f"{file}: written by a newer slotwise (schema {version}; this one reads up to"
            f" {schema.VERSION}); upgrade slotwise, or choose another file with --db"
        )
    return int(version)
