"""A run's counts in memory, column by column, which keeps large reports quick."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, starmap
from operator import attrgetter, gt
from pathlib import Path
from typing import Final, NamedTuple

from slotwise.artifacts.verdict import WRONG
from slotwise.plugins.errors import UsageError
from slotwise.workflows.database.connection import open_database
from slotwise.workflows.database.damage import NUMBER, damaged, from_json, require
from slotwise.workflows.database.logs import read_log
from slotwise.workflows.database.metrics import METRICS, is_better_higher
from slotwise.workflows.database.runs import Run, find_run
from slotwise.workflows.database.schema import METRIC_COLUMNS
from slotwise.workflows.records import OK, Row

Number = int | float
Column = Sequence[Number | None]


class Shader(NamedTuple):
    """The fields of a `Row` that reports need, besides its counts."""

    path: str
    stage: str
    ordinal: int
    status: str
    verdict: str
    error: str
    code_hash: str
    source_hash: str
    front_end: str
    binding_hash: str = ""  # which a `Row` lacks

    @property
    def is_sound(self) -> bool:
        return self.status == OK and self.verdict != WRONG

    @property
    def label(self) -> str:
        return f"{self.path} {self.stage}".rstrip() + (f" #{self.ordinal}" if self.ordinal else "")


class Measured(NamedTuple):
    run: Run
    shaders: list[Shader]  # sorted
    columns: dict[str, Column]  # by metric, in step with `shaders`; none is wholly empty

    def subset(self, indices: Sequence[int]) -> "Measured":
        return self if len(indices) == len(self.shaders) else self.picked(indices)

    def picked(self, indices: Sequence[int]) -> "Measured":
        columns = {name: pick(column, indices) for name, column in self.columns.items()}
        return Measured(self.run, [self.shaders[at] for at in indices], _filled(columns))

    def sound(self) -> "Measured":
        """The shaders whose counts mean something."""
        return self.subset([at for at, shader in enumerate(self.shaders) if shader.is_sound])

    def total(self, metric: str) -> Number:
        return total(self.columns.get(metric, ()))

    def is_better_higher(self, metric: str) -> bool:
        return is_better_higher(metric, self.run.info.higher_is_better)


def pick(column: Column, indices: Sequence[int]) -> list[Number | None]:
    return [column[at] for at in indices]


def total(column: Iterable[Number | None]) -> Number:
    return sum(filter(None, column))


def _filled(columns: Mapping[str, Column]) -> dict[str, Column]:
    """Those that hold a value, the built-in ones first."""
    order = [name for name in METRICS if name in columns]
    order += [name for name in columns if name not in METRICS]
    return {name: columns[name] for name in order if any(n is not None for n in columns[name])}


def _columns(tables: Sequence[dict[str, Number]]) -> dict[str, Column]:
    layouts = list(dict.fromkeys(map(tuple, tables)))
    if len(layouts) == 1:  # as nearly always, and several times quicker
        return dict(zip(layouts[0], zip(*map(dict.values, tables), strict=True), strict=True))
    names = dict.fromkeys(name for layout in layouts for name in layout)
    return {name: [table.get(name) for table in tables] for name in names}


# Whole columns as JSON are quicker than rows, and SQLite makes them while other threads run.
_SELECT: Final = ", ".join(
    [f"json_group_array(coalesce({name}, ''))" for name in Shader._fields]
    + [f'json_group_array("{name}")' for name in ("extra_metrics", *METRIC_COLUMNS)]
)


def from_database(connection: sqlite3.Connection, run: Run) -> Measured:
    [texts] = connection.execute(f"SELECT {_SELECT} FROM results WHERE run_id = ?", [run.id])
    what = f"run {run.name!r}"
    numeric = [texts[Shader._fields.index("ordinal")], *texts[-len(METRIC_COLUMNS) :]]
    if any('"' in text for text in numeric):  # JSON quotes whatever is no number
        raise damaged(what)
    try:
        fields = list(map(json.loads, texts))
    except ValueError:  # SQLite spells an infinity that JSON lacks
        raise damaged(what) from None
    shaders = list(map(Shader._make, zip(*fields[: len(Shader._fields)], strict=True)))
    extra, *counts = fields[len(Shader._fields) :]
    columns: dict[str, Column] = dict(zip(METRIC_COLUMNS, counts, strict=True))
    if any(extra):
        tables = from_json(what, f"[{','.join([text or '{}' for text in extra])}]", list, (dict,))
        require(what, chain.from_iterable(map(dict.values, tables)), NUMBER)
        columns |= _columns(tables)
    measured = Measured(run, shaders, _filled(columns))
    if any(map(gt, shaders, shaders[1:])):  # SQLite took an index that someone added
        return measured.picked(sorted(range(len(shaders)), key=shaders.__getitem__))
    return measured


def from_rows(run: Run, rows: Iterable[Row]) -> Measured:
    ordered = sorted(rows, key=attrgetter("path", "stage", "ordinal"))
    shaders = list(starmap(Shader, map(attrgetter(*Shader._fields[:-1]), ordered)))
    return Measured(run, shaders, _filled(_columns([row.metrics for row in ordered])))


def load(database: Path, name: str) -> Measured:
    """The stored run of this name, or else the log at this path."""
    log = Path(name)
    try:
        with open_database(database) as connection:
            return from_database(connection, find_run(connection, name))
    except UsageError as error:
        if name == "-" or (log.exists() and not log.is_dir()):
            return from_rows(*read_log(log))
        if log.suffix or len(log.parts) > 1:
            raise UsageError(f"there is no log {name}, and {error}") from None
        raise


def load_both(database: Path, before: str, after: str) -> tuple[Measured, Measured]:
    from concurrent.futures import ThreadPoolExecutor

    with suppress(UsageError), open_database(database):
        pass  # Ctrl-C reaches only this thread, so a lock is waited for here
    with ThreadPoolExecutor() as pool:
        old, new = pool.map(load, (database, database), (before, after))
    return old, new
