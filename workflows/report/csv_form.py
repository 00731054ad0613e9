"""Reports as CSV, with a line for each shader. No text becomes a spreadsheet's formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final

from slotwise.workflows.database.rows import application
from slotwise.workflows.report import pairing
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.document import Table
from slotwise.workflows.report.measured import Shader
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.report.wording import identifier

_NAME_COLUMNS: Final = ("path", "stage", "ordinal", "application")


def summary_csv(summary: Summary) -> str:
    run = summary.whole
    metrics = summary.metrics if summary.selection.metrics else list(run.columns)
    columns = [run.columns[name] for name in metrics]
    rows = (
        [*_name_cells(shader), shader.status, shader.verdict, _inert(shader.error), *counts]
        for shader, *counts in zip(run.shaders, *columns, strict=True)
    )
    return _as_csv([*_NAME_COLUMNS, "status", "verdict", "error", *metrics], rows)


def comparison_csv(comparison: Comparison) -> str:
    header = [*_NAME_COLUMNS, "class", "code_changed", "verdict", "error"]
    header += [f"{name}_{when}" for name in comparison.metrics for when in ("before", "after")]
    return _as_csv(header, (row for kind in pairing.CLASSES for row in _rows(comparison, kind)))


def table_csv(table: Table) -> str:
    """The columns that align to the right hold numbers, whose signs must stay as they are."""
    sides = table.sides
    rows = (
        [cell if side == "r" else _inert(cell) for cell, side in zip(row, sides, strict=True)]
        for row in table.rows
    )
    return _as_csv(table.header, rows)


def _rows(comparison: Comparison, kind: str) -> Iterator[list[Any]]:
    indices, name = comparison.classes[kind], identifier(kind)
    columns = [
        column for metric in comparison.metrics for column in comparison.values(metric, indices)
    ]
    for pair, *counts in zip(comparison.pairs(kind), *columns, strict=True):
        old, new = pair
        known = old and new and old.code_hash and new.code_hash
        changed = int(old.code_hash != new.code_hash) if known else None
        outcome = (new.verdict, _inert(new.error)) if new else ("", "")
        yield [*_name_cells(pair.shader), name, changed, *outcome, *counts]


def _name_cells(shader: Shader) -> list[str | int]:
    path = _inert(shader.path)
    return [path, _inert(shader.stage), shader.ordinal, application(path)]


def _inert(text: str) -> str:
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula else text


def _as_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, header))
    writer.writerows(rows)
    return text.getvalue()
