"""The block for one metric that goes into a commit message, laid out as shader-db's."""

from typing import Final

from slotwise.workflows.report.metric_change import INCONCLUSIVE, LeftOut, MetricChange, Side
from slotwise.workflows.report.wording import number, percent, plural, signed_percent, transition

_FEWEST_FOR_A_SPREAD: Final = 3  # unless shaders moved both ways
_MEAN, _MEDIAN = "x\N{COMBINING MACRON}", "x\N{COMBINING TILDE}"


def metric_block(change: MetricChange, name: str) -> list[str]:
    helped, hurt = change.helped.count, change.hurt.count
    lines = [
        f"total {name} in shared programs: {transition(change.before, change.after)}",
        f"{name} in affected programs: {transition(change.affected_before, change.affected_after)}",
        f"helped: {helped}",
        f"HURT: {hurt}",
    ]
    if helped >= _FEWEST_FOR_A_SPREAD or (helped and hurt):
        lines += _spread_lines("helped", change.helped)
    if hurt >= _FEWEST_FOR_A_SPREAD or (helped and hurt):
        lines += _spread_lines("HURT", change.hurt)
    lines += _confidence_lines(change, name)
    if helped and hurt:
        gains, losses = (
            f"{amount:+.10g} ({signed_percent(amount, change.before)})"
            for amount in (change.helped.change, change.hurt.change)
        )
        lines.append(f"split: {gains} helped, {losses} HURT")
    if change.from_zero:
        lines.append(f"from 0, so in no relative figure: {plural(change.from_zero, 'shader')}")
    if change.left_out:
        classes = [_left_out(kind, shaders) for kind, shaders in change.left_out.items()]
        lines.append(f"not in these totals: {', '.join(classes)}")
    return lines


def _left_out(kind: str, left: LeftOut) -> str:
    held = f" ({number(left.before)} -> {number(left.after)})" if left.before or left.after else ""
    return f"{left.shaders} {kind}{held}"


def _spread_lines(word: str, side: Side) -> list[str]:
    lines = []
    sizes, shares = side.spreads()
    if sizes:
        median = int(sizes.median) if isinstance(sizes.least, int) else sizes.median
        lines.append(
            f"{word + ' stats (abs)':18} min: {number(sizes.least)} max: {number(sizes.most)}"
            f" {_MEAN}: {sizes.mean:.2f} {_MEDIAN}: {number(median)}"
        )
    if shares:
        least, most, mean, middle = map(percent, shares)
        lines.append(
            f"{word + ' stats (rel)':18} min: {least} max: {most}"
            f" {_MEAN}: {mean} {_MEDIAN}: {middle}"
        )
    return lines


def _confidence_lines(change: MetricChange, name: str) -> list[str]:
    absolute, relative = change.interval, change.relative_interval
    if not absolute:
        return []
    lead = f"95% mean confidence interval for {name}"
    lines = [f"{lead} value: {absolute.low:.2f} {absolute.high:.2f}"]
    if relative:
        lines.append(f"{lead} %-change: {percent(relative.low)} {percent(relative.high)}")
    if change.verdict != INCONCLUSIVE:
        return [*lines, f"{name.capitalize()} are {change.verdict}."]
    if absolute.includes_zero:
        cause = "value mean confidence interval includes 0"
    elif relative and relative.includes_zero:
        cause = "%-change mean confidence interval includes 0"
    else:
        cause = "value mean confidence interval and %-change mean confidence interval disagree"
    return [*lines, f"Inconclusive result ({cause})."]
