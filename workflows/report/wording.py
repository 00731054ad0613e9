"""Numbers and names as reports print them. Changes are spelt as shader-db spells them."""

from typing import Final

from slotwise.workflows.database.runs import IMPORTED, Run

_HASH_DIGITS: Final = 10


def number(value: float) -> str:
    if value % 1 == 0:
        return str(int(value))
    return f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.3g}"


def percent(fraction: float) -> str:
    return "<.01%" if 0 < abs(fraction) < 0.0001 else f"{fraction * 100:.2f}%"


def signed_percent(change: float, base: float) -> str:
    """A change against its base, or the bare change if the base is 0."""
    sign = "-" if change < 0 else "+" if change > 0 else ""
    return sign + (percent(abs(change / base)) if base else number(abs(change)))


def transition(before: float, after: float) -> str:
    ratio = f" ({percent((after - before) / abs(before))})" if before and after else ""
    return f"{number(before)} -> {number(after)}{ratio}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def identifier(words: str) -> str:
    """As a key of JSON or a value of CSV."""
    return words.lower().replace(" ", "_")


def revision(commit: str, dirty: bool = False) -> str:
    return commit[:_HASH_DIGITS] + ("+edits" if dirty else "") if commit else ""


def describe(run: Run) -> str:
    """Enough to tell what was measured."""
    info = run.info
    if run.origin == IMPORTED:
        return f"{run.name} (a shader-db log)"
    version = revision(info.commit, info.dirty) or info.versions.get("slotwise", "")
    parts = [f"{info.target} ({info.chip})", f"slotwise {version}"]
    for plugin in info.plugins.values():
        if plugin.get("commit") and plugin["commit"] != info.commit:
            parts.append(f"{plugin['name']} {revision(plugin['commit'], plugin['dirty'])}")
    parts += [f"{name}={value}" for name, value in info.key.items() if value]
    return f"{run.name}: {', '.join(dict.fromkeys(parts))}"


def shortened(lines: list[str], top: int | None, count: int | None = None) -> list[str]:
    """The first `top` of `count` lines, and how many more there are."""
    shown = lines[:top]
    more = (len(lines) if count is None else count) - len(shown)
    return [*shown, f"... and {more} more (--all lists them)"] if more and shown else shown
