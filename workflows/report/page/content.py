"""The data behind the page's charts and its table of shaders."""

from collections.abc import Sequence
from typing import Final

from slotwise.workflows.report import pairing
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.json_form import Json
from slotwise.workflows.report.measured import Column, Measured, Shader
from slotwise.workflows.report.packing import packing
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.runner.failure import printable

_FOR_DENSITY: Final = ("groups", "slots")


def summary_content(summary: Summary) -> Json:
    run = summary.whole
    columns = {name: run.columns.get(name) for name in (*summary.metrics, *_FOR_DENSITY)}
    return {
        "runs": [_run(run, run.shaders, columns)],
        "metrics": [
            {"name": name, "totals": [total], "higher": run.is_better_higher(name)}
            for name, total in summary.totals.items()
        ],
        "labels": [printable(shader.label) for shader in run.shaders],
        "classes": [_fault(shader) for shader in run.shaders],
    }


def _fault(shader: Shader) -> str:
    return "" if shader.is_sound else shader.verdict or shader.status


def comparison_content(comparison: Comparison) -> Json:
    kinds_and_pairs = [(kind, pair) for kind in pairing.CLASSES for pair in comparison.pairs(kind)]
    pairs = [pair for _, pair in kinds_and_pairs]
    sides = zip(*comparison.classes.values(), strict=True)
    every = pairing.Pairs(*([at for indices in side for at in indices] for side in sides))
    values = {name: comparison.values(name, every) for name in (*comparison.metrics, *_FOR_DENSITY)}
    return {
        "runs": [
            _run(run, [pair[side] for pair in pairs], {m: both[side] for m, both in values.items()})
            for side, run in enumerate((comparison.before, comparison.after))
        ],
        "metrics": [
            {
                "name": change.metric,
                "totals": [change.before, change.after],
                "higher": change.higher_is_better,
                "helped": change.helped.count,
                "hurt": change.hurt.count,
            }
            for change in comparison
        ],
        "labels": [printable(pair.shader.label) for pair in pairs],
        "classes": ["" if kind == pairing.COUNTED else kind for kind, _ in kinds_and_pairs],
    }


def _run(
    run: Measured, shaders: Sequence[Shader | None], columns: dict[str, Column | None]
) -> Json:
    packed = packing(run)
    return {
        "name": run.run.name,
        "chip": run.run.info.chip,
        "packing": packed and packed._asdict(),
        "values": {name: column or [None] * len(shaders) for name, column in columns.items()},
        "code": [shader.code_hash if shader else "" for shader in shaders],
        "errors": {
            at: shader.error for at, shader in enumerate(shaders) if shader and shader.error
        },
    }
