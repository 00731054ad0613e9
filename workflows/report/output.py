"""A report in the format that was asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.comparison_parts import comparison_parts
from slotwise.workflows.report.csv_form import comparison_csv, summary_csv
from slotwise.workflows.report.document import Part, as_markdown, as_text
from slotwise.workflows.report.json_form import as_json, comparison_json, summary_json
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.report.summary_parts import summary_parts


class Style(NamedTuple):
    format: str  # text, markdown, json, csv or html
    top: int | None  # shaders in each list; None for all
    changes_only: bool = False


def render(report: Summary | Comparison, style: Style, database: Path) -> str:
    """A page draws the bundles of the runs that `database` holds."""
    if style.format == "json":
        if isinstance(report, Summary):
            return as_json(summary_json(report))
        return as_json(comparison_json(report, style.top))
    if style.format == "csv":
        return summary_csv(report) if isinstance(report, Summary) else comparison_csv(report)
    if isinstance(report, Summary):
        parts = summary_parts(report, style.top)
    else:
        parts = comparison_parts(report, style.top, style.changes_only)
    if style.format == "html":
        from slotwise.workflows.report.page.page import page_of

        return page_of(report, parts, database, draws_all=style.top is None)
    return as_document(parts, style.format)


def as_document(parts: Sequence[Part], form: str) -> str:
    return as_markdown(parts) if form == "markdown" else as_text(parts)
