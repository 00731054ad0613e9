"""The pytest fixture for a plugin's own repository. pytest always loads this, so it stays light."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Unpack

import pytest

if TYPE_CHECKING:
    from slotwise.workflows.api import AnyPath, Choices, Comparison


def _assert_no_worse(
    *paths: "AnyPath",
    than: "Choices | None" = None,
    limits: Sequence[str] = ("groups",),
    **choices: "Unpack[Choices]",
) -> "Comparison":
    __tracebackhide__ = True
    from slotwise.artifacts.verdict import RIGHT
    from slotwise.workflows.api import compare_runs, faults, run_corpus

    baseline = choices.copy()
    baseline.update({"use": {}, "settings": {}})
    baseline.update(than or {})
    ours = run_corpus(*paths, verify=True, **choices)
    comparison = compare_runs(run_corpus(*paths, **baseline), ours)
    found = faults(comparison, limits)
    if not any(row.verdict == RIGHT for row in ours.rows):
        found.append("no shader was shown to be right")
    if found:
        found += [f"{row.path}: {row.error}" for row in ours.failures[:5]]
        pytest.fail("\n".join(found))
    return comparison


@pytest.fixture
def assert_no_worse() -> "Callable[..., Comparison]":
    """Fails unless a plugin's code is right, and no worse than that of the defaults or `than`."""
    return _assert_no_worse
