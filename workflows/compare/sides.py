"""Comparing two variants from start to finish."""

from pathlib import Path

from slotwise.workflows.compare.bench import Bench
from slotwise.workflows.compare.variant import Variant
from slotwise.workflows.database.connection import open_database
from slotwise.workflows.database.runs import last_comparison, note_comparison
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.measured import Measured, Shader, from_database
from slotwise.workflows.report.selection import Selection


def measure_against_first(bench: Bench, variants: list[Variant]) -> list[Measured]:
    first = bench.measure(variants[0])
    others = [bench.measure(variant, first) for variant in variants[1:]]
    # A revision is taken on trust, but a plugin or a setting is on trial whichever side it is on.
    for other in others if variants[0].changes else ():
        first = bench.check(variants[0], first, other)
    return [first, *others]


def compare_variants(
    bench: Bench, before: Variant, after: Variant, selection: Selection
) -> Comparison:
    old, new = measure_against_first(bench, [before, after])
    if bench.only is None:
        with open_database(bench.database) as connection:
            note_comparison(connection, old.run, new.run)
    return Comparison(old, new, selection)


def paths_that_were(fate: str, database: Path, selection: Selection) -> list[str]:
    """The files that were `hurt`, `helped` or `changed` in the last whole comparison."""
    with open_database(database) as connection:
        before, after = (from_database(connection, run) for run in last_comparison(connection))
    last = Comparison(before, after, selection)
    shaders: list[Shader] = []
    if fate != "helped":
        shaders += [*last.lost, *last.wrong]
        shaders += [last.shaders[at] for change in last for at in change.hurt.places]
    if fate != "hurt":
        shaders += last.gained
        shaders += [last.shaders[at] for change in last for at in change.helped.places]
    if fate == "changed":
        shaders += [last.shaders[at] for at in last.code_changed]
    return sorted({shader.path for shader in shaders})
