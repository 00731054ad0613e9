"""The report on two runs. Details come first, so that the totals end up on the screen."""

from collections.abc import Iterable, Iterator

from slotwise.workflows.database.metrics import METRICS
from slotwise.workflows.database.runs import IMPORTED
from slotwise.workflows.records import RunInfo
from slotwise.workflows.report import pairing
from slotwise.workflows.report.cautions import differences
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.correctness import correctness_table
from slotwise.workflows.report.document import Block, Notes, Part, Table
from slotwise.workflows.report.measured import Shader
from slotwise.workflows.report.metric_block import metric_block
from slotwise.workflows.report.metric_change import HELPED, HURT, MetricChange
from slotwise.workflows.report.packing import packing
from slotwise.workflows.report.wording import (
    describe,
    number,
    percent,
    plural,
    shortened,
    signed_percent,
    transition,
)


def comparison_parts(comparison: Comparison, top: int | None, changes_only: bool) -> list[Part]:
    """`top` limits each list of shaders; 0 leaves the lists and the applications out."""
    parts: list[Part] = [Notes(comparison.cautions, is_caution=True), Notes(_heading(comparison))]
    if top != 0:
        parts += [Block(_joined(_movers(comparison, top)), "Best and worst shaders")]
        parts += [Block(_joined(_special_cases(comparison, top)), "Other shaders to look at")]
        parts += [_application_table(comparison)]
    if not _both_are_logs(comparison):
        parts.append(correctness_table([comparison.before, comparison.after]))
    return [*parts, _totals_block(comparison, changes_only)]


def _heading(comparison: Comparison) -> list[str]:
    before, after = comparison.before.run, comparison.after.run
    lines = [f"before  {describe(before)}", f"after   {describe(after)}"]
    if varied := _variations(before.info, after.info):
        lines.append(f"varied  {', '.join(varied)}")
    return lines + comparison.selection.describe()


def _variations(before: RunInfo, after: RunInfo) -> list[str]:
    """The plugins and settings that differ. The role of an added pass or metric is KIND:NAME."""
    if not (before.plugins and after.plugins):
        return []
    old, new = ({role: each["name"] for role, each in i.plugins.items()} for i in (before, after))
    added = [role for role in old | new if ":" in role and (role in old) != (role in new)]
    return [
        *differences(old, new),
        *(f"{role.replace(':', ' ', 1)} {'added' if role in new else 'dropped'}" for role in added),
        *differences(before.settings, after.settings),
    ]


def _both_are_logs(comparison: Comparison) -> bool:
    return comparison.before.run.origin == comparison.after.run.origin == IMPORTED


def _name(comparison: Comparison, change: MetricChange) -> str:
    """Logs keep their own spelling."""
    known = METRICS.get(change.metric)
    return (known.in_logs if known and _both_are_logs(comparison) else "") or change.metric


def _joined(paragraphs: Iterable[list[str]]) -> list[str]:
    return [line for lines in paragraphs if lines for line in (*lines, "")][:-1]


def _movers(comparison: Comparison, top: int | None) -> Iterator[list[str]]:
    for change in comparison:
        if top and not comparison.selection.metrics and change.metric != comparison.main_metric:
            continue
        for word, side in ((HELPED, change.helped), (HURT, change.hurt)):
            lead = f"{_name(comparison, change)} {word}:  "
            lines = [
                f"{lead} {comparison.shaders[at].label + ':':49} "
                + transition(change.old[at], change.new[at])
                for at in side.largest(top)
            ]
            yield shortened(lines, top, side.count)


def _special_cases(comparison: Comparison, top: int | None) -> Iterator[list[str]]:
    for kind in pairing.UNCOUNTED:
        pairs = comparison.pairs(kind)
        lines = [f"{kind + ':':7} {pair.shader.label}{_cause(pair.after)}" for pair in pairs[:top]]
        yield shortened(lines, top, len(pairs))
    for lead, shaders in (
        ("loops changed", comparison.loops_changed),
        ("code changed at equal counts", comparison.changed_at_equal_counts),
    ):
        yield shortened([f"{lead}: {shader.label}" for shader in shaders[:top]], top, len(shaders))


def _cause(shader: Shader | None) -> str:
    if shader and shader.error and not shader.is_sound:
        return f": {shader.error.splitlines()[0]}"
    return ""


def _application_table(comparison: Comparison) -> Table:
    metric = comparison.main_metric
    found = comparison.applications(metric) if metric else {}
    rows = [
        [
            name,
            *map(number, (own.shaders, own.before, own.after)),
            signed_percent(own.after - own.before, own.before),
            *map(number, (own.helped, own.hurt)),
        ]
        for name, own in found.items()
        if own.helped or own.hurt
    ]
    header = ["application", "shaders", "before", "after", "change", "helped", "HURT"]
    title = f"{metric} by application ({len(rows)} of {len(found)} affected)"
    return Table(title, header, rows)


def _totals_block(comparison: Comparison, changes_only: bool) -> Block:
    blocks = [
        metric_block(change, _name(comparison, change))
        for change in comparison
        if change.affected or not changes_only
    ]
    if changes_only and not blocks:
        blocks = [["No count changed."]]
    return Block(_joined([*blocks, _tally(comparison), _cpu_time(comparison)]), "Totals")


def _tally(comparison: Comparison) -> list[str]:
    lines = []
    old, new = (packing(run) for run in (comparison.before, comparison.after))
    if old and new:
        lines.append(f"packing density: {percent(old.density)} -> {percent(new.density)}")
    if changed := len(comparison.code_changed):
        equal = len(comparison.changed_at_equal_counts)
        of = plural(len(comparison.shaders), "shader")
        lines.append(f"code changed: {changed} of {of}, {equal} at equal counts")
    if comparison.loops_changed:
        fate = (
            "only in the loop total"
            if comparison.selection.skip_changed_loops
            else "in every total"
        )
        lines.append(f"loops changed: {len(comparison.loops_changed)} ({fate})")
    for kind in pairing.UNCOUNTED:
        if comparison.count(kind) or kind in (pairing.LOST, pairing.GAINED):
            lines.append(f"{kind + ':':7} {comparison.count(kind)}")
    return lines


def _cpu_time(comparison: Comparison) -> list[str]:
    old, new = comparison.before.run.cpu_seconds, comparison.after.run.cpu_seconds
    if old is None or new is None:
        return []
    remark = "" if _both_are_logs(comparison) else ", with whatever the cache saved"
    return [f"Total CPU time (seconds): {transition(old, new)}{remark}"]
