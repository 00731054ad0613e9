"""One run, added up."""

from collections.abc import Sequence

from slotwise.workflows.database.rows import application
from slotwise.workflows.report.cautions import cautions_about
from slotwise.workflows.report.measured import Measured, Number, pick, total
from slotwise.workflows.report.packing import packing
from slotwise.workflows.report.selection import Selection
from slotwise.workflows.report.wording import plural


class Summary:
    """Totals cover the counted shaders: those of the selection that compiled, and are not wrong."""

    def __init__(self, run: Measured, selection: Selection | None = None) -> None:
        self.selection = selection or Selection()
        metrics = self.selection.metrics_among(list(run.columns))
        (self.whole,) = self.selection.shaders_of([run])
        self.counted = self.whole.sound()
        self.metrics = [name for name in metrics if name in self.counted.columns]
        self.totals = {name: self.counted.total(name) for name in self.metrics}
        self.packing = packing(self.counted)
        self.failures = [shader for shader in self.whole.shaders if not shader.is_sound]
        self.cautions = cautions_about(run.run)
        if self.failures:
            left_out = plural(len(self.failures), "failed or wrong shader")
            self.cautions.append(f"the totals leave out {left_out}")

    def applications(self, metrics: Sequence[str]) -> dict[str, dict[str, Number]]:
        """For each, its number of shaders and these totals."""
        places: dict[str, list[int]] = {}
        for at, shader in enumerate(self.counted.shaders):
            places.setdefault(application(shader.path), []).append(at)
        columns = self.counted.columns
        return {
            name: {"shaders": len(own)}
            | {metric: total(pick(columns[metric], own)) for metric in metrics if metric in columns}
            for name, own in sorted(places.items())
        }
