"""Finding the commit that made a total, or a shader, worse."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from slotwise.artifacts.verdict import WRONG
from slotwise.plugins.errors import UsageError
from slotwise.workflows.compare.bench import Bench
from slotwise.workflows.compare.tree import DoesNotRunError
from slotwise.workflows.compare.variant import Variant
from slotwise.workflows.records import OK
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.comparison_parts import comparison_parts
from slotwise.workflows.report.document import Notes, as_text
from slotwise.workflows.report.gate import Limit, listing
from slotwise.workflows.report.measured import Measured, Shader
from slotwise.workflows.report.selection import Selection

_SHADERS_LISTED: Final = 5


class Finding(NamedTuple):
    suspects: list[Variant]  # several if those before the first bad one cannot be judged
    step: Comparison  # from the last good variant to the first bad one

    def describe(self) -> str:
        commits = [
            f"{each.commit.hash} {each.commit.subject}" for each in self.suspects if each.commit
        ]
        if len(commits) == 1:
            lines = [f"first bad commit: {commits[0]}"]
        else:
            lines = ["the first bad commit is one of these, of which only the last runs:", *commits]
        return as_text(
            [Notes(lines), *comparison_parts(self.step, _SHADERS_LISTED, changes_only=True)]
        )


def first_bad(count: int, is_bad: Callable[[int], bool | None]) -> tuple[int, int]:
    """The last good and first bad of `count` places, of which the ends are known. None skips."""
    good, bad = 0, count - 1
    skipped: set[int] = set()
    while open_places := [at for at in range(good + 1, bad) if at not in skipped]:
        middle = open_places[len(open_places) // 2]
        verdict = is_bad(middle)
        if verdict is None:
            skipped.add(middle)
        elif verdict:
            bad = middle
        else:
            good = middle
    return good, bad


class Bisection:
    """Looks for the symptoms of the last variant: other commits' passing troubles do not count."""

    def __init__(self, bench: Bench, variants: Sequence[Variant], limits: Sequence[Limit]) -> None:
        self._bench = bench
        self._variants = variants
        self._selection = Selection(metrics=[limit.metric for limit in limits])
        self._good = bench.measure(variants[0])
        if not any(shader.status == OK for shader in self._good.shaders):
            raise UsageError(f"{variants[0].label} compiles nothing, so it cannot be the good one")
        last = bench.measure(variants[-1], self._good)
        if any(shader.verdict == WRONG for shader in last.shaders):  # perhaps it always was
            self._good = bench.check(variants[0], self._good, last)
        self._measured: dict[int, Measured] = {0: self._good, len(variants) - 1: last}
        whole = Comparison(self._good, last)
        self._broken = _broken(whole)
        breaches = {each: each.breach(whole[each.metric]) for each in limits}
        self._limits = [limit for limit, breach in breaches.items() if breach]
        self.symptoms = [listing(kind, found) for kind, found in _breakage(whole).items() if found]
        self.symptoms += filter(None, breaches.values())

    def find(self) -> Finding:
        good, bad = first_bad(len(self._variants), self._is_bad)
        step = Comparison(self._measured[good], self._measured[bad], self._selection)
        return Finding(list(self._variants[good + 1 : bad + 1]), step)

    def _is_bad(self, at: int) -> bool | None:
        variant = self._variants[at]
        try:
            measured = self._bench.measure(variant, self._good if self._broken else None)
        except DoesNotRunError as error:
            self._bench.say(f"{error}; skipped")
            return None
        self._measured[at] = measured
        so_far = Comparison(self._good, measured)
        if self._broken & _broken(so_far):
            verdict = True
        elif not so_far.shaders and so_far.lost:
            self._bench.say(f"{variant.label} compiles nothing; skipped")
            return None
        else:
            verdict = any(limit.breach(so_far[limit.metric]) for limit in self._limits)
        self._bench.say(f"{variant.label}: {'bad' if verdict else 'good'}")
        return verdict


def _breakage(comparison: Comparison) -> dict[str, list[Shader]]:
    """The shaders that are lost, and those that are wrong but were not."""
    before = {(s.path, s.ordinal) for s in comparison.before.shaders if s.verdict == WRONG}
    wrong = [shader for shader in comparison.wrong if (shader.path, shader.ordinal) not in before]
    return {"lost": comparison.lost, "wrong": wrong}


def _broken(comparison: Comparison) -> set[tuple[str, int, str]]:
    kinds = _breakage(comparison).items()
    return {(each.path, each.ordinal, kind) for kind, shaders in kinds for each in shaders}
