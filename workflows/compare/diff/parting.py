"""Where two compilations of a shader part."""

import math
from difflib import unified_diff
from itertools import zip_longest
from typing import NamedTuple

from slotwise.plugins.hooks import STAGES
from slotwise.workflows.compare.diff.compilation import Compilation
from slotwise.workflows.compare.diff.trace import Step


class Parting(NamedTuple):
    place: str
    lines: list[str]  # how the two differ there


def find_parting(old: Compilation, new: Compilation) -> Parting:
    if not old.steps or not new.steps:
        return Parting(_by_hashes(old, new), [])
    for stage in STAGES:
        if failed := [side.label for side in (old, new) if not _end_of(side, stage)]:
            return Parting(f"stage {stage} fails in {' and '.join(failed)}", [])
        # Passes that differ but end alike are not the cause.
        if _end_of(old, stage) != _end_of(new, stage):
            return _within(stage, old, new)
    if old.error != new.error:
        return Parting("the final checks judge the code differently", [])
    return Parting("every stage gives the same result", [])


def _steps_of(side: Compilation, stage: str) -> list[Step]:
    return [step for step in side.steps if step.stage == stage]


def _end_of(side: Compilation, stage: str) -> Step | None:
    return next((step for step in _steps_of(side, stage) if not step.pass_name), None)


def _within(stage: str, old: Compilation, new: Compilation) -> Parting:
    before, after = _steps_of(old, stage), _steps_of(new, stage)
    pairs = list(zip_longest(before, after, fillvalue=min(before, after, key=len)[-1]))
    at = next(at for at, (a, b) in enumerate(pairs) if (a.text, a.code) != (b.text, b.code))
    one, other = pairs[at]
    place = f"first difference: stage {stage}"
    if one.pass_name == other.pass_name:
        place += f", pass {one.pass_name}" if one.pass_name else ""
        lines = _difference(one.text, other.text, old.label, new.label)
        return Parting(place, [] if stage == "encode" else lines)
    # Only passes that change something are steps. The extra one is followed by the other side's.
    is_old = _distance(before[at:], other.pass_name) < _distance(after[at:], one.pass_name)
    side, extra = (old, one) if (is_old and one.pass_name) or not other.pass_name else (new, other)
    given = side.steps[side.steps.index(extra) - 1]
    place += f", pass {extra.pass_name}, which changes the shader here only in {side.label}"
    return Parting(place, _difference(given.text, extra.text, "before the pass", "after it"))


def _distance(steps: list[Step], pass_name: str) -> float:
    return next((at for at, step in enumerate(steps) if step.pass_name == pass_name), math.inf)


def _difference(old: str, new: str, old_name: str, new_name: str) -> list[str]:
    return list(
        unified_diff(old.splitlines(), new.splitlines(), old_name, new_name, n=2, lineterm="")
    )


def _by_hashes(old: Compilation, new: Compilation) -> str:
    gone = " and ".join(side.label for side in (old, new) if not side.steps)
    remark = f"no pass can be named, as the source or compiler of {gone} is not at hand"
    stages = list(STAGES)
    start = 0
    for end, stage in enumerate(stages):
        if stage in old.hashes and stage in new.hashes:
            if old.hashes[stage] != new.hashes[stage]:
                span = f"stage {stage}" if start == end else f"stages {stages[start]} to {stage}"
                return f"first difference: {span}; {remark}"
            start = end + 1
    return "the code is the same" if old.code and old.code == new.code else remark
