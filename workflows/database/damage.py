"""SQLite keeps any value in any column, so what an edited or damaged file holds is checked."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, Final

NUMBER: Final = (int, float)
NUMBER_OR_NULL: Final = (*NUMBER, type(None))
TEXT: Final = (str,)
TEXT_OR_NULL: Final = (*TEXT, type(None))


def damaged(what: str) -> sqlite3.DataError:
    """`open_database` adds the file's name."""
    return sqlite3.DataError(f"{what} is damaged")


def require(what: str, values: Iterable[object], types: tuple[type, ...]) -> None:
    if not set(map(type, values)).issubset(types):
        raise damaged(what)


def from_json(what: str, text: Any, kind: type, types: tuple[type, ...]) -> Any:
    """A list, tuple or dict, whose values have these types. NULL is an empty one."""
    if text is None:
        return kind()
    try:
        found = json.loads(text)
    except (TypeError, ValueError, RecursionError):
        raise damaged(what) from None
    require(what, [found], (dict if kind is dict else list,))
    require(what, found.values() if kind is dict else found, types)
    return kind(found)
