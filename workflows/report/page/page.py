"""Puts the page together. Users' text is escaped here, or set as `textContent` by the script."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from slotwise.workflows.report.bundles.kinds import MEANINGS
from slotwise.workflows.report.bundles.picture import FILLS
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.document import Notes, Part, Table, without_empty
from slotwise.workflows.report.gate import faults
from slotwise.workflows.report.json_form import Json
from slotwise.workflows.report.page.content import comparison_content, summary_content
from slotwise.workflows.report.page.grids import grids_of
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.runner.failure import printable


def page_of(
    report: Summary | Comparison, parts: list[Part], database: Path, draws_all: bool
) -> str:
    if isinstance(report, Summary):
        data = summary_content(report)
    else:
        data = comparison_content(report)
        # The page folds its details away, and these must not hide there.
        parts = [Notes(faults(report), is_caution=True), *parts]
    data |= {"grids": grids_of(data["runs"], database, draws_all), "reasons": MEANINGS}
    names = " \N{RIGHTWARDS ARROW} ".join(run["name"] for run in data["runs"])
    return _filled_in(f"slotwise: {names}", parts, data)


def _filled_in(title: str, parts: Sequence[Part], data: Json) -> str:
    folder = files(__package__)
    script = "".join(
        (folder / f"{name}.js").read_text("utf-8") for name in ("dom", "charts", "bundles", "table")
    )
    fills = "".join(f".{family}{{background:{fill}}}" for family, fill in FILLS.items())
    shown = without_empty(parts)
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        title=_text(title),
        style=(folder / "page.css").read_text("utf-8") + fills,
        notes="\n".join(_part(part) for part in shown if isinstance(part, Notes)),
        details="\n".join(_part(part) for part in shown if not isinstance(part, Notes)),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _part(part: Part) -> str:
    if isinstance(part, Notes):
        style = "caution" if part.is_caution else "note"
        return "".join(f'<p class="{style}">{_text(line)}</p>' for line in part.lines)
    if isinstance(part, Table):
        rows = [
            _row(part.header, part.sides, "th"),
            *(_row(r, part.sides, "td") for r in part.rows),
        ]
        body = f"<table>{''.join(rows)}</table>"
    else:
        body = "<pre>" + "\n".join(map(_text, part.lines)) + "</pre>"
    return f'<details class="card"><summary>{_text(part.title)}</summary>{body}</details>'


def _row(cells: Sequence[str], sides: str, tag: str) -> str:
    pairs = zip(cells, sides, strict=True)
    inside = "".join(f"<{tag} class={side}>{_text(cell)}</{tag}>" for cell, side in pairs)
    return f"<tr>{inside}</tr>"
