"""Matching the shaders of two runs, so that each lands in exactly one class."""

from collections import Counter
from operator import attrgetter, eq
from typing import Final, NamedTuple

from slotwise.artifacts.verdict import WRONG
from slotwise.workflows.database.runs import COMPLETE
from slotwise.workflows.records import OK
from slotwise.workflows.report.measured import Measured, Shader

COUNTED: Final = "counted"
LOST: Final = "LOST"
GAINED: Final = "GAINED"
MISCOMPILED: Final = "WRONG"
FIXED: Final = "wrong before"
SOURCE_CHANGED: Final = "source changed"
NOT_RUN: Final = "in one run only"  # the other run was cut short, or took only some shaders
FAILING: Final = "compiled in neither"
UNCOUNTED: Final = (MISCOMPILED, LOST, GAINED, FIXED, SOURCE_CHANGED, NOT_RUN, FAILING)
CLASSES: Final = (COUNTED, *UNCOUNTED)
ABSENT: Final = -1
_PATHS_SAMPLED: Final = 500
_NAME: Final = attrgetter("path", "stage")


class Pairs(NamedTuple):
    """Indices into each run's shaders, in step. A run without the shader has ABSENT."""

    before: list[int]
    after: list[int]


def pair(before: Measured, after: Measured) -> dict[str, Pairs]:
    classes = {name: Pairs([], []) for name in CLASSES}
    for old, new in _matches(before.shaders, after.shaders):
        pairs = classes[_classify(before, after, old, new)]
        pairs.before.append(old)
        pairs.after.append(new)
    return classes


def _keys(shaders: list[Shader]) -> dict[tuple[str, str, int], int]:
    """Shaders count within their stage, as logs do not list a file's stages in its order."""
    keys: dict[tuple[str, str, int], int] = {}
    path, stage, rank = "", "", 0
    for at, shader in enumerate(shaders):
        rank = rank + 1 if shader.path == path and shader.stage == stage else 0
        path, stage = shader.path, shader.stage
        keys[path, stage, rank] = at
    return keys


def _matches(before: list[Shader], after: list[Shader]) -> list[tuple[int, int]]:
    if len(before) == len(after) and all(map(eq, map(_NAME, before), map(_NAME, after))):
        return list(enumerate(range(len(after))))  # one corpus twice, as usual
    old_keys, new_keys = _keys(before), _keys(after)
    # A file that could not be parsed has one row, which answers for all its shaders.
    matches = [
        (old, new_keys[key] if key in new_keys else new_keys.get((key[0], "", 0), ABSENT))
        for key, old in old_keys.items()
    ]
    matched = {new for _, new in matches}
    added = [
        (old_keys.get((key[0], "", 0), ABSENT), new)
        for key, new in new_keys.items()
        if new not in matched
    ]
    answered = {old for old, _ in added}
    return [match for match in matches if match[0] not in answered] + added


def _classify(before: Measured, after: Measured, old_at: int, new_at: int) -> str:
    old = None if old_at == ABSENT else before.shaders[old_at]
    new = None if new_at == ABSENT else after.shaders[new_at]
    if new and new.verdict == WRONG:
        return MISCOMPILED
    if old and new and old.status == OK == new.status:
        if old.source_hash != new.source_hash and old.source_hash and new.source_hash:
            return SOURCE_CHANGED
        return FIXED if old.verdict == WRONG else COUNTED
    if old and old.status == OK:
        return LOST if new or after.run.status == COMPLETE else NOT_RUN
    if new and new.status == OK:
        return GAINED if old or before.run.status == COMPLETE else NOT_RUN
    return FAILING


def align_roots(run: Measured, other: Measured) -> tuple[Measured, str]:
    """If the runs share no path, drop the leading folders of `run` that keep them apart."""
    paths = {shader.path for shader in other.shaders}
    if any(shader.path in paths for shader in run.shaders):
        return run, ""
    sample = run.shaders[:: len(run.shaders) // _PATHS_SAMPLED + 1]
    prefixes = Counter(
        shader.path[: at + 1]
        for shader in sample
        for at, letter in enumerate(shader.path)
        if letter == "/" and shader.path[at + 1 :] in paths
    ).most_common(2)
    # Two folders that fit as well as each other, as when files are just numbered, prove nothing.
    if not prefixes or (len(prefixes) == 2 and prefixes[1][1] * 2 > prefixes[0][1]):
        return run, ""
    prefix = prefixes[0][0]

    def shorter(path: str) -> str:
        """A path outside those folders gets a slash, so that it matches none by accident."""
        return path.removeprefix(prefix) if path.startswith(prefix) else f"/{path}"

    shaders = [shader._replace(path=shorter(shader.path)) for shader in run.shaders]
    return run._replace(shaders=shaders), prefix
