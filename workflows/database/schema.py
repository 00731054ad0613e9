"""The tables, as the steps that build them, and the views.

A released step is never edited. To change the tables, append a step that only adds, so that a
file of any earlier version opens. Views are rebuilt after the steps: to change one, append a
step too, even if it does nothing.
"""

import sqlite3
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID: Final = 0x536C6F74  # "Slot"

# A metric that is not listed here is kept in `extra_metrics`, and needs no step.
METRIC_COLUMNS: Final = (
    *("groups", "gprs", "dwords", "stack", "cf", "loops", "slots"),
    *("slots_x", "slots_y", "slots_z", "slots_w", "slots_t", "literals"),
    *("alu_clauses", "fetch_clauses", "fetches", "spills"),
    *("groups_executed", "lower_bound", "wavefronts", "cycles"),
)


def quoted(columns: Iterable[str]) -> str:
    """For a query. Some of the names, such as `groups`, are SQL's keywords."""
    return ", ".join(f'"{name}"' for name in columns)


def _texts(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), str)


def _create_tables(db: "Database") -> None:
    runs = db.table("runs").create(
        {"id": int}
        | _texts("name status started origin corpus target chip key settings plugins commit")
        | {"dirty": int, "verified": int, "cpu_seconds": float, "wall_seconds": float}
        | _texts("versions higher_is_better notes fingerprint uid"),
        pk="id",
        not_null=("name", "status", "started", "uid"),
    )
    runs.create_index(["name"], unique=True)
    runs.create_index(["uid"], unique=True)
    db.table("binaries").create({"hash": str, "code": bytes}, pk="hash")
    db.table("bindings").create({"hash": str, "binding": str}, pk="hash")
    db.table("results").create(
        {"run_id": int, "path": str, "stage": str, "ordinal": int}
        | _texts("application status verdict error")
        | {"line": int}
        | dict.fromkeys(METRIC_COLUMNS, int)
        | _texts("extra_metrics code_hash binding_hash source_hash front_end file")
        | _texts("times artifacts"),
        pk=("run_id", "path", "stage", "ordinal"),
        not_null=("run_id", "path", "stage", "ordinal"),
        foreign_keys=[
            ("run_id", "runs", "id"),
            ("code_hash", "binaries", "hash"),
            ("binding_hash", "bindings", "hash"),
        ],
    )
    db.table("comparisons").create(
        {"id": int, "before_id": int, "after_id": int},
        pk="id",
        foreign_keys=[("before_id", "runs", "id"), ("after_id", "runs", "id")],
    )


STEPS: Final[tuple[Callable[["Database"], None], ...]] = (_create_tables,)
VERSION: Final = len(STEPS)

_TOTALS = """
    count(path) AS shaders, count(CASE WHEN results.status != 'ok' THEN 1 END) AS failed,
    count(CASE WHEN verdict = 'wrong' THEN 1 END) AS wrong,
    sum("groups") AS "groups", sum(gprs) AS gprs, sum(dwords) AS dwords,
    round(1.0 * sum(slots) / sum("groups"), 3) AS slots_per_group"""
_SHADER = "runs.name AS run, results.path, stage, ordinal"
_JOINED = "runs JOIN results ON run_id = runs.id"

VIEWS: Final = {
    "run_totals": f"""
        SELECT runs.id, name, runs.status, started, target, "commit", dirty, {_TOTALS}
        FROM runs LEFT JOIN results ON run_id = runs.id GROUP BY runs.id""",
    "application_totals": f"""
        SELECT runs.name AS run, application, {_TOTALS}
        FROM {_JOINED} GROUP BY runs.id, application""",
    "failures": f"""
        SELECT {_SHADER}, results.status, verdict, line, error
        FROM {_JOINED} WHERE results.status != 'ok' OR verdict = 'wrong'""",
    "packing": f"""
        SELECT {_SHADER}, "groups", lower_bound, "groups" - lower_bound AS above_bound,
            round(1.0 * slots / "groups", 3) AS slots_per_group
        FROM {_JOINED} WHERE "groups" > 0""",
    "changes": """
        SELECT old_run.name AS run_before, new_run.name AS run_after, path, stage, ordinal,
            a."groups" AS groups_before, b."groups" AS groups_after,
            b."groups" - a."groups" AS groups_change, b.gprs - a.gprs AS gprs_change,
            b.dwords - a.dwords AS dwords_change,
            a.source_hash != b.source_hash AS source_changed
        FROM results AS a JOIN results AS b USING (path, stage, ordinal)
        JOIN runs AS old_run ON old_run.id = a.run_id JOIN runs AS new_run ON new_run.id = b.run_id
        WHERE (a.code_hash, a."groups", a.gprs, a.dwords)
            IS NOT (b.code_hash, b."groups", b.gprs, b.dwords)""",
    "stage_times": f"""
        SELECT runs.name AS run, each.key AS compiler_stage, sum(each.value) AS seconds
        FROM {_JOINED}, json_each(results.times) AS each GROUP BY runs.id, each.key""",
    "extra_metrics": f"""
        SELECT {_SHADER}, each.key AS metric, each.value AS value
        FROM {_JOINED}, json_each(results.extra_metrics) AS each""",
}


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a file up to date, inside a transaction."""
    from sqlite_utils import Database

    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version >= VERSION:  # another process got here first
        return
    db = Database(connection, execute_plugins=False)
    for step in STEPS[version:]:
        step(db)
    for name, query in VIEWS.items():
        db.create_view(name, query, replace=True)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {VERSION}")
