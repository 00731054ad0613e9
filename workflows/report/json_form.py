"""Reports as JSON."""

import json
from typing import Any

from slotwise.workflows.database.runs import Run
from slotwise.workflows.report import pairing
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.correctness import outcomes
from slotwise.workflows.report.measured import Measured, Shader
from slotwise.workflows.report.metric_change import MetricChange, Side
from slotwise.workflows.report.summary import Summary
from slotwise.workflows.report.wording import identifier

Json = dict[str, Any]


def run_json(run: Run) -> Json:
    fields = run._asdict()
    del fields["info"]
    return fields | run.info._asdict()


def _measured_json(run: Measured) -> Json:
    return run_json(run.run) | {"outcomes": outcomes(run)}


def _identity(shader: Shader) -> Json:
    return {"path": shader.path, "stage": shader.stage, "ordinal": shader.ordinal}


def _fields(record: Any) -> Json | None:
    return None if record is None else dict(record._asdict())


def summary_json(summary: Summary) -> Json:
    packed = summary.packing
    return {
        "warnings": summary.cautions,
        "run": _measured_json(summary.whole),
        "totals": summary.totals,
        "packing": packed and packed._asdict() | {"density": packed.density},
        "applications": summary.applications(summary.metrics),
        "failures": [
            _identity(shader) | {"status": shader.verdict or shader.status, "error": shader.error}
            for shader in summary.failures
        ],
    }


def comparison_json(comparison: Comparison, top: int | None) -> Json:
    main = comparison.main_metric
    applications = comparison.applications(main) if main else {}
    return {
        "warnings": comparison.cautions,
        "before": _measured_json(comparison.before),
        "after": _measured_json(comparison.after),
        "metrics": {change.metric: _change_json(comparison, change, top) for change in comparison},
        "main_metric": main,
        "applications": {name: vars(totals) for name, totals in applications.items()},
        **{
            identifier(kind): [
                _identity(pair.shader) | {"error": pair.after.error if pair.after else ""}
                for pair in comparison.pairs(kind)
            ]
            for kind in pairing.UNCOUNTED
        },
        "loops_changed": list(map(_identity, comparison.loops_changed)),
        "code_changed": len(comparison.code_changed),
        "changed_at_equal_counts": list(map(_identity, comparison.changed_at_equal_counts)),
    }


def _change_json(comparison: Comparison, change: MetricChange, top: int | None) -> Json:
    def side_json(side: Side) -> Json:
        sizes, shares = side.spreads()
        largest = [
            _identity(comparison.shaders[at]) | {"before": change.old[at], "after": change.new[at]}
            for at in side.largest(top)
        ]
        return {
            "shaders": side.count,
            "change": side.change,
            "absolute": _fields(sizes),
            "relative": _fields(shares),
            "largest": largest,
        }

    return {
        "higher_is_better": change.higher_is_better,
        "shaders": change.shaders,
        "before": change.before,
        "after": change.after,
        "affected_before": change.affected_before,
        "affected_after": change.affected_after,
        "helped": side_json(change.helped),
        "hurt": side_json(change.hurt),
        "from_zero": change.from_zero,
        "interval": change.interval,
        "relative_interval": change.relative_interval,
        "verdict": change.verdict.lower() or None,
        "left_out": {identifier(kind): left._asdict() for kind, left in change.left_out.items()},
    }


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"
