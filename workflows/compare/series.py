"""Several variants side by side: a range of commits, or the values of a setting."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.workflows.database.metrics import HEADLINE_METRICS
from slotwise.workflows.records import OK
from slotwise.workflows.report.cautions import cautions_about
from slotwise.workflows.report.csv_form import table_csv
from slotwise.workflows.report.document import Notes, Table
from slotwise.workflows.report.json_form import as_json
from slotwise.workflows.report.measured import Measured, Number
from slotwise.workflows.report.output import as_document
from slotwise.workflows.report.selection import Selection
from slotwise.workflows.report.wording import number, plural, signed_percent

_OUTCOMES: Final = ("failed", "simulated", "wrong")
_PLOT_WIDTH: Final = 16
_SUBJECT_WIDTH: Final = 50

Identity = tuple[str, str, int]


class Point(NamedTuple):
    label: str
    subject: str
    measured: Measured | None
    trouble: str = ""  # why there is no measurement


class Series:
    """Totals cover the shaders that every point compiles, so that a lost one is never a gain."""

    def __init__(self, points: Sequence[Point], selection: Selection) -> None:
        self.points = points
        runs = selection.shaders_of([point.measured for point in points if point.measured])
        known = [name for name in runs[0].columns if all(name in run.columns for run in runs)]
        usual = [name for name in HEADLINE_METRICS if name in known]
        self.metrics = selection.metrics_among(known) if selection.metrics else usual
        places = [self._usable(run) for run in runs]
        self.shared = [key for key in places[0] if all(key in own for own in places)]
        self.left_out = len({key for own in places for key in own}) - len(self.shared)
        measurements = iter(map(self._measurement, runs, places))
        self.totals = [next(measurements) if point.measured else None for point in points]

    def _usable(self, run: Measured) -> dict[Identity, int]:
        columns = [run.columns[name] for name in self.metrics]
        return {
            (shader.path, shader.stage, shader.ordinal): at
            for at, shader in enumerate(run.shaders)
            if shader.is_sound and all(column[at] is not None for column in columns)
        }

    def _measurement(self, run: Measured, places: dict[Identity, int]) -> dict[str, Number]:
        shared = [places[key] for key in self.shared]
        return {
            **{name: sum(run.columns[name][at] or 0 for at in shared) for name in self.metrics},
            "failed": sum(shader.status != OK for shader in run.shaders),
            "simulated": sum(shader.verdict in (RIGHT, WRONG) for shader in run.shaders),
            "wrong": sum(shader.verdict == WRONG for shader in run.shaders),
        }

    def render(self, form: str, against_first: bool) -> str:
        """Each change is against the first point, or else against the one before."""
        if form == "json":
            return as_json(self._json())
        if form == "csv":
            return table_csv(self._plain_table())
        cautions = Notes(self._cautions(), is_caution=True)
        return as_document([cautions, self._table(against_first)], form)

    def _cautions(self) -> list[str]:
        cautions = [point.trouble for point in self.points if point.trouble]
        if self.left_out:
            left_out = plural(self.left_out, "shader")
            cautions.append(f"no total holds the {left_out} that some line lacks or gets wrong")
        return cautions + cautions_about(*(p.measured.run for p in self.points if p.measured))

    def _json(self) -> dict[str, Any]:
        points = [
            {"label": point.label, "subject": point.subject, "error": point.trouble or None}
            | {"run": point.measured.run.name if point.measured else None, "totals": totals}
            for point, totals in zip(self.points, self.totals, strict=True)
        ]
        return {"warnings": self._cautions(), "shaders": len(self.shared), "points": points}

    def _plain_table(self) -> Table:
        names = [*self.metrics, *_OUTCOMES]
        rows = [
            [
                point.label,
                point.subject,
                point.trouble,
                *(str(totals[n]) if totals else "" for n in names),
            ]
            for point, totals in zip(self.points, self.totals, strict=True)
        ]
        return Table("", ["label", "subject", "error", *names], rows, "lll")

    def _table(self, against_first: bool) -> Table:
        figures = [*(text for name in self.metrics for text in (name, "change")), *_OUTCOMES]
        header = ["", *figures, f"{self.metrics[0]} plot" if self.metrics else ""]
        rows, base = [], None
        for point, totals in zip(self.points, self.totals, strict=True):
            cells = self._cells(totals, base) if totals else ["-"] * len(figures) + ["skipped"]
            rows.append([point.label, *cells])
            base = (base or totals) if against_first else (totals or base)
        if any(point.subject for point in self.points):
            header.append("subject")
            for row, point in zip(rows, self.points, strict=True):
                row.append(point.subject[:_SUBJECT_WIDTH])
        align = ("l" + "r" * len(figures)).ljust(len(header), "l")
        return Table(f"Totals over {plural(len(self.shared), 'shader')}", header, rows, align)

    def _cells(self, totals: dict[str, Number], base: dict[str, Number] | None) -> list[str]:
        cells = []
        for name in self.metrics:
            change = totals[name] - base[name] if base else 0
            cells += [
                number(totals[name]),
                signed_percent(change, base[name]) if base and change else "",
            ]
        return [*cells, *(number(totals[name]) for name in _OUTCOMES), self._dot(totals)]

    def _dot(self, totals: dict[str, Number]) -> str:
        """The first metric's place between its least and its most."""
        if not self.metrics:
            return ""
        values = [each[self.metrics[0]] for each in self.totals if each]
        share = (totals[self.metrics[0]] - min(values)) / (max(values) - min(values) or 1)
        return ("\N{MIDDLE DOT}" * round(share * (_PLOT_WIDTH - 1))) + "\N{BLACK CIRCLE}"
