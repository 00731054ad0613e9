"""Finding one file's results in a stored run."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from slotwise.plugins.errors import UsageError
from slotwise.stages.target.chips import CHIPS
from slotwise.workflows.database.connection import open_database
from slotwise.workflows.database.rows import read_rows, storable
from slotwise.workflows.database.runs import IMPORTED, Run, find_run
from slotwise.workflows.records import Row

_MEANINGS_LISTED: Final = 3
_NAMES_WEIGHED: Final = 5000  # for a suggestion, which is slow to find


def stored_rows(database: Path, run_name: str, file: str) -> tuple[Run, list[Row]]:
    """`file` is a path as reports print it, the end of one, or the file itself."""
    with open_database(database) as connection:
        run = find_run(connection, run_name)
        if run.info.chip not in CHIPS and run.origin != IMPORTED:
            raise UsageError(f"{run.name} was made for {run.info.chip!r}, which is no known chip")
        query = "SELECT path, coalesce(file, '') FROM results WHERE run_id = ?"
        path = resolve_path(file, dict(connection.execute(query, [run.id]).fetchall()))
        return run, list(read_rows(connection, run.id, path))


def resolve_path(wanted: str, files_by_path: dict[str, str]) -> str:
    wanted, absolute = storable(wanted), storable(os.path.abspath(wanted))
    if wanted in files_by_path:
        return wanted
    found = [path for path, file in files_by_path.items() if file == absolute]
    found = found or [path for path in files_by_path if path.endswith(f"/{wanted}")]
    if len(found) > 1:
        raise UsageError(f"{wanted} may mean {' or '.join(found[:_MEANINGS_LISTED])}")
    if not found:
        raise UsageError(f"no shader is called {wanted!r}{_suggestion(wanted, files_by_path)}")
    return found[0]


def _suggestion(wanted: str, paths: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_name = {os.path.basename(path): path for path in paths}
    nearest = get_close_matches(os.path.basename(wanted), list(by_name)[:_NAMES_WEIGHED], n=1)
    return f"; did you mean {by_name[nearest[0]]!r}?" if nearest else ""
