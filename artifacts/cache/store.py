"""Plain data on disk by key, in one SQLite file that any number of processes share.

The cache is only ever a shortcut: what cannot be read is a miss, and what cannot be written is
dropped. So nothing waits for the disk, and each entry has a checksum to make up for it.
"""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Final
from zlib import crc32

import msgpack

_PATIENCE: Final = 1.0  # seconds to wait for another writer
_CHECKSUM_BYTES: Final = 4
_FAULTS: Final = (OSError, sqlite3.Error, UnicodeError)  # the last, from quoting a garbled schema
_DAMAGE: Final = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_CORRUPT_INDEX,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
)
_SETUP: Final = """
    PRAGMA synchronous = OFF;
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, entry BLOB);
"""
_BYTES_USED: Final = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST_EIGHTH: Final = """
    DELETE FROM entries WHERE rowid <= (SELECT (7 * min(rowid) + max(rowid)) / 8 FROM entries)
"""


class Cache:
    def __init__(self, folder: str, limit: int) -> None:
        """`limit` is in bytes. Past it, the oldest entries go."""
        self._file = os.path.join(folder, "cache.db")
        self._limit = limit
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, bytes] = {}

    def __del__(self) -> None:
        self._disconnect()

    def get(self, key: str) -> Any:
        """The value, or None."""
        entry = self._unsaved.get(key) or self._read(key)
        payload = entry[_CHECKSUM_BYTES:]
        return msgpack.unpackb(payload) if entry.startswith(_checksum(key, payload)) else None

    def put(self, key: str, value: Any) -> None:
        """Other processes see it after `save`."""
        payload = msgpack.packb(value)
        self._unsaved[key] = _checksum(key, payload) + payload

    def save(self) -> None:
        entries, self._unsaved = list(self._unsaved.items()), {}
        try:
            if entries:
                self._write(entries)
        except _FAULTS as error:
            self._recover(error)

    def _read(self, key: str) -> bytes:
        query = "SELECT CAST(entry AS BLOB) FROM entries WHERE key = ?"
        try:
            found = self._database().execute(query, [key]).fetchone()
        except _FAULTS as error:
            self._recover(error)
            return b""
        return (found and found[0]) or b""

    def _write(self, entries: Sequence[tuple[str, bytes]]) -> None:
        with self._database() as database:
            database.executemany("REPLACE INTO entries VALUES (?, ?)", entries)
            while database.execute(_BYTES_USED).fetchone()[0] > self._limit:
                if not database.execute(_DROP_OLDEST_EIGHTH).rowcount:
                    break

    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            os.makedirs(os.path.dirname(self._file), exist_ok=True)
            self._connection = sqlite3.connect(
                self._file, timeout=_PATIENCE, check_same_thread=False
            )
            self._connection.executescript(_SETUP)
        return self._connection

    def _recover(self, error: Exception) -> None:
        self._disconnect()
        if isinstance(error, UnicodeError) or getattr(error, "sqlite_errorcode", 0) in _DAMAGE:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    os.unlink(self._file + suffix)

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


def _checksum(key: str, payload: bytes) -> bytes:
    return crc32(payload, crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
