"""The built-in metrics: which way is better, and how logs spell them."""

from collections.abc import Container, Iterable
from typing import Final, NamedTuple

from slotwise.plugins.errors import unknown
from slotwise.workflows.records import Row

HEADLINE_METRICS: Final = ("groups", "gprs", "dwords")  # where there is no room for all
SIMULATED_METRIC: Final = "groups_executed"  # only a shader that was simulated has it


class Metric(NamedTuple):
    name: str
    in_logs: str = ""  # its name in Mesa's statistics line
    higher_is_better: bool = False
    descriptive: bool = False  # neither direction is better, so reports show it only on request


METRICS: Final = {
    metric.name: metric
    for metric in (
        Metric("dwords", "dw"),
        Metric("gprs", "gprs"),
        Metric("groups", "alu_groups"),
        *(Metric(name, name) for name in ("loops", "cf", "stack")),
        *map(Metric, ("slots", "literals", "alu_clauses", "fetch_clauses", "fetches", "spills")),
        *(Metric(f"slots_{slot}", descriptive=True) for slot in "xyzwt"),
        Metric(SIMULATED_METRIC),
        Metric("lower_bound", descriptive=True),
        Metric("wavefronts", higher_is_better=True),
        Metric("cycles"),
    )
}
BY_LOG_NAME: Final = {metric.in_logs: metric.name for metric in METRICS.values() if metric.in_logs}


def is_better_higher(metric: str, of_plugins: Container[str]) -> bool:
    """`of_plugins` are the plugins' own metrics of which that holds."""
    return metric in of_plugins or (metric in METRICS and METRICS[metric].higher_is_better)


def resolve_metric(name: str, known: Iterable[str]) -> str:
    """A metric's own name, given that or its spelling in logs."""
    names = list(known)
    metric = name if name in names else BY_LOG_NAME.get(name.lower(), name.lower())
    if metric not in names:
        raise unknown("recorded metric", name, names)
    return metric


def statistics_line(row: Row) -> str:
    """The line that Mesa's shader-db prints for a shader."""
    counts = ", ".join(
        [f"{row.metrics[name]} {spelling}" for spelling, name in BY_LOG_NAME.items()]
    )
    return f"{row.path} - {row.stage} shader: {counts}"
