"""Whether a comparison is good enough for CI."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from slotwise.plugins.errors import UsageError
from slotwise.workflows.database.runs import PARTIAL
from slotwise.workflows.records import ILLEGAL
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.measured import Shader
from slotwise.workflows.report.metric_change import MetricChange
from slotwise.workflows.report.wording import plural, transition

_NAMES_LISTED: Final = 3


class Limit(NamedTuple):
    """How much worse a metric's total may get."""

    metric: str
    amount: float
    is_percent: bool
    sign: str = ""

    @classmethod
    def parse(cls, text: str) -> "Limit":
        """From `groups:+0.5%`, `gprs:+10`, `wavefronts:-1%`, or `spills` for no worse at all."""
        found = re.fullmatch(r"([^:]+)(?::([-+]?)(\d+\.?\d*|\.\d+)(%?))?", text.replace(" ", ""))
        if not found:
            raise UsageError(
                f"cannot read the limit {text!r}: write it as groups:+0.5% or gprs:+10"
            )
        return cls(found[1], float(found[3] or 0), bool(found[4]), found[2] or "")

    def breach(self, change: MetricChange) -> str:
        """How the change goes past this limit; empty if it stays within."""
        allowed = self.amount * abs(change.before) / 100 if self.is_percent else self.amount
        # A sign in the good direction, as in groups:-1%, demands a gain.
        if self.sign == ("+" if change.higher_is_better else "-"):
            allowed = -allowed
        if change.worsening <= allowed:
            return ""
        limit = f"{self.sign}{self.amount:g}{'%' if self.is_percent else ''}"
        verdict = f"past the limit of {limit}" if self.amount else "worse"
        return f"{change.metric}: {transition(change.before, change.after)} is {verdict}"


def faults(comparison: Comparison, limits: Iterable[Limit | str] = ()) -> list[str]:
    """Why the second run fails the gate. A lost, wrong or illegal shader always does."""
    lost = comparison.lost
    told = set(lost)
    illegal = [s for s in comparison.after.shaders if s.status == ILLEGAL and s not in told]
    classes = {"lost": lost, "wrong": comparison.wrong, "illegal": illegal}
    found = [listing(word, shaders) for word, shaders in classes.items() if shaders]
    runs = (comparison.before.run, comparison.after.run)
    found += [f"run {run.name} is partial" for run in runs if run.status == PARTIAL]
    for limit in limits:
        limit = Limit.parse(limit) if isinstance(limit, str) else limit
        change = comparison[limit.metric]
        if not change.shaders:
            found.append(f"{change.metric}: no shader has it in both runs")
        elif breach := limit.breach(change):
            found.append(breach)
    return found


def listing(adjective: str, shaders: list[Shader]) -> str:
    names = [shader.label for shader in shaders[:_NAMES_LISTED]]
    more = ", ..." if len(shaders) > _NAMES_LISTED else ""
    return f"{plural(len(shaders), f'{adjective} shader')}: {', '.join(names)}{more}"
