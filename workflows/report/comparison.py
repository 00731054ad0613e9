"""Two runs, compared."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import ne
from typing import NamedTuple

from slotwise.artifacts.verdict import WRONG
from slotwise.workflows.database.metrics import SIMULATED_METRIC, resolve_metric
from slotwise.workflows.database.rows import application
from slotwise.workflows.report import pairing
from slotwise.workflows.report.cautions import cautions_between
from slotwise.workflows.report.measured import Column, Measured, Number, Shader, pick, total
from slotwise.workflows.report.metric_change import LeftOut, MetricChange
from slotwise.workflows.report.pairing import ABSENT, COUNTED, FAILING, Pairs
from slotwise.workflows.report.selection import Selection


class Pair(NamedTuple):
    """A shader in each run. A run may lack it."""

    before: Shader | None
    after: Shader | None

    @property
    def shader(self) -> Shader:
        """Whichever of the two says more: a file that could not be parsed has no stage."""
        return max(filter(None, (self.after, self.before)), key=lambda shader: bool(shader.stage))


@dataclass
class ApplicationChange:
    shaders: int
    before: Number = 0
    after: Number = 0
    helped: int = 0
    hurt: int = 0


class Comparison:
    """Totals cover the counted shaders: compiled in both runs, from one source, and not wrong."""

    def __init__(
        self, before: Measured, after: Measured, selection: Selection | None = None
    ) -> None:
        self.selection = selection or Selection()
        before, old_prefix = pairing.align_roots(before, after)
        after, new_prefix = pairing.align_roots(after, before)
        self._recorded = list(before.columns | after.columns)
        asked_for = self.selection.metrics_among(self._recorded)
        self.before, self.after = self.selection.shaders_of([before, after])
        self.classes = pairing.pair(self.before, self.after)
        self.counted = self.classes[COUNTED]
        self.metrics = [
            name for name in asked_for if name in self.before.columns and name in self.after.columns
        ]
        # Few runs are simulated whole, so that metric is missed only when it was asked for.
        wanted = [m for m in asked_for if m != SIMULATED_METRIC or self.selection.metrics]
        self.cautions = cautions_between(
            self.before, self.after, self.classes, wanted, (old_prefix, new_prefix)
        )
        self._changes: dict[str, MetricChange] = {}

    def __getitem__(self, name: str) -> MetricChange:
        """How a metric moved."""
        metric = resolve_metric(name, self._recorded)
        if metric not in self._changes:
            left_out = {
                kind: LeftOut(len(pairs.before), *map(total, self.values(metric, pairs)))
                for kind, pairs in self.classes.items()
                if pairs.before and kind not in (COUNTED, FAILING)
            }
            higher = self.before.is_better_higher(metric) or self.after.is_better_higher(metric)
            old, new = self.values(metric, self.counted)
            skips = self.selection.skip_changed_loops and metric != "loops"
            skipped = self._loop_places if skips else ()
            self._changes[metric] = MetricChange(metric, higher, old, new, left_out, skipped)
        return self._changes[metric]

    def __iter__(self) -> Iterator[MetricChange]:
        return (self[metric] for metric in self.metrics)

    def values(self, metric: str, pairs: Pairs) -> tuple[Column, Column]:
        """A metric before and after for these shaders, None where it is unknown."""
        return _values(self.before, metric, pairs.before), _values(self.after, metric, pairs.after)

    def applications(self, metric: str) -> dict[str, ApplicationChange]:
        change = self[metric]
        names = [application(shader.path) for shader in self.shaders]
        found = {name: ApplicationChange(count) for name, count in sorted(Counter(names).items())}
        for name, old, new in zip(names, change.old, change.new, strict=True):
            totals = found[name]
            totals.before += old
            totals.after += new
        for at in change.helped.places:
            found[names[at]].helped += 1
        for at in change.hurt.places:
            found[names[at]].hurt += 1
        return found

    def pairs(self, kind: str) -> list[Pair]:
        """The shaders of one of `pairing.CLASSES`."""
        return [
            Pair(
                None if old == ABSENT else self.before.shaders[old],
                None if new == ABSENT else self.after.shaders[new],
            )
            for old, new in zip(*self.classes[kind], strict=True)
        ]

    def count(self, kind: str) -> int:
        return len(self.classes[kind].before)

    @cached_property
    def shaders(self) -> list[Shader]:
        """The counted shaders, as the second run has them."""
        return [self.after.shaders[at] for at in self.counted.after]

    @property
    def main_metric(self) -> str | None:
        if "groups" in self.metrics and not self.selection.metrics:
            return "groups"
        return self.metrics[0] if self.metrics else None

    def helped(self, metric: str = "groups") -> list[Shader]:
        """Best first."""
        return [self.shaders[at] for at in self[metric].helped.largest(None)]

    def hurt(self, metric: str = "groups") -> list[Shader]:
        """Worst first."""
        return [self.shaders[at] for at in self[metric].hurt.largest(None)]

    @property
    def lost(self) -> list[Shader]:
        return [pair.shader for pair in self.pairs(pairing.LOST)]

    @property
    def gained(self) -> list[Shader]:
        return [pair.shader for pair in self.pairs(pairing.GAINED)]

    @property
    def wrong(self) -> list[Shader]:
        return [shader for shader in self.after.shaders if shader.verdict == WRONG]

    @cached_property
    def code_changed(self) -> list[int]:
        """The places, among the counted shaders, of those whose binary is known to differ."""
        old_shaders = self.before.shaders
        old = [old_shaders[at].code_hash for at in self.counted.before]
        new = [shader.code_hash for shader in self.shaders]
        return [at for at in compress(range(len(old)), map(ne, old, new)) if old[at] and new[at]]

    @cached_property
    def changed_at_equal_counts(self) -> list[Shader]:
        places = self.code_changed
        for change in self:
            old, new = change.old, change.new
            places = [at for at in places if old[at] == new[at]]
        return [self.shaders[at] for at in places]

    @property
    def loops_changed(self) -> list[Shader]:
        """Counted shaders whose static counts may mislead, because a loop came or went."""
        return [self.shaders[at] for at in self._loop_places]

    @cached_property
    def _loop_places(self) -> list[int]:
        if "loops" not in self._recorded:
            return []
        loops = self["loops"]
        return sorted(loops.helped.places + loops.hurt.places)


def _values(run: Measured, metric: str, indices: list[int]) -> Column:
    if metric not in run.columns:
        return [None] * len(indices)
    return pick([*run.columns[metric], None], indices)  # ABSENT is the last place
