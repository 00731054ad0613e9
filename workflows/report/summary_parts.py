"""The report on one run: totals, packing density, and where to look."""

import heapq

from slotwise.workflows.database.metrics import HEADLINE_METRICS
from slotwise.workflows.report.correctness import correctness_table
from slotwise.workflows.report.document import Block, Notes, Part, Table
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.report.wording import describe, number, percent, shortened


def summary_parts(summary: Summary, top: int | None) -> list[Part]:
    """`top` limits each list of shaders; 0 leaves the lists and the applications out."""
    heading = [describe(summary.whole.run), *summary.selection.describe()]
    parts: list[Part] = [Notes(summary.cautions, is_caution=True), Notes(heading)]
    if top != 0:
        failures = [f"{s.verdict or s.status}: {s.label}: {s.error}" for s in summary.failures]
        parts += [_application_table(summary), _emptiest_table(summary, top)]
        parts += [Block(shortened(failures, top), "Failures")]
    parts += [correctness_table([summary.whole]), _totals_table(summary)]
    return [*parts, Block(_packing_lines(summary), "Packing")]


def _application_table(summary: Summary) -> Table:
    usual = [name for name in HEADLINE_METRICS if name in summary.totals]
    metrics = summary.metrics if summary.selection.metrics or not usual else usual
    rows = []
    for name, totals in summary.applications([*metrics, "groups", "slots"]).items():
        row = [name, *(number(totals[column]) for column in ("shaders", *metrics))]
        if summary.packing:
            room = totals["groups"] * summary.packing.width
            row.append(percent(totals["slots"] / room) if room else "")
        rows.append(row)
    header = ["application", "shaders", *metrics, *(["density"] if summary.packing else [])]
    return Table("By application", header, rows)


def _emptiest_table(summary: Summary, top: int | None) -> Table:
    rows = []
    if summary.packing:
        columns, width = summary.counted.columns, summary.packing.width
        room = [(groups or 0) * width for groups in columns["groups"]]
        empty = [size - (slots or 0) for size, slots in zip(room, columns["slots"], strict=True)]
        for at in heapq.nlargest(top or len(empty), range(len(empty)), empty.__getitem__):
            if empty[at] > 0:
                counts = map(number, (room[at] / width, empty[at]))
                density = percent(1 - empty[at] / room[at])
                rows.append([summary.counted.shaders[at].label, *counts, density])
    return Table("Most empty slots", ["shader", "groups", "empty", "density"], rows)


def _totals_table(summary: Summary) -> Table:
    rows = []
    for name, amount in summary.totals.items():
        values = [value for value in summary.counted.columns[name] if value is not None]
        mean = f"{amount / len(values):.2f}"
        rows.append([name, number(amount), mean, number(max(values)), str(len(values))])
    return Table("Totals", ["metric", "total", "mean", "most", "shaders"], rows)


def _packing_lines(summary: Summary) -> list[str]:
    if not (packed := summary.packing):
        return []
    filled = f"{packed.slots / packed.groups:.2f} of {packed.width} slots in each group"
    lines = [
        f"packing density: {percent(packed.density)} ({filled})",
        "slot use: " + ", ".join(f"{slot} {use:.1%}" for slot, use in packed.slot_use.items()),
    ]
    if bound := summary.counted.total("lower_bound"):
        above = percent(packed.groups / bound - 1)
        lines.append(f"groups are {above} above their lower bound of {number(bound)}")
    return lines
