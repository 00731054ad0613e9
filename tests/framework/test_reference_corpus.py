"""The headline claims, on a sample of real shaders: right code, and less of it than Mesa's."""

import json
import lzma
from collections import defaultdict

import pytest

from slotwise.stages.target.chips import TARGETS
from slotwise.workflows.api import run_corpus

DIRECT_AND_GREEDY = {"select": "direct", "schedule": "greedy"}


def sample(folder, step, target):
    """Each target takes other shaders."""
    return sorted(folder.rglob("*.tgsi"))[list(TARGETS).index(target) :: step]


def verified(corpus, files, **choices):
    rows = run_corpus(*files, vectors=corpus / "vectors.jsonl.xz", **choices).rows
    assert [(row.path, row.error) for row in rows if not row.is_sound] == []
    assert sum(row.verdict == "right" for row in rows) >= 0.95 * len(files)
    return rows


def mesa_counts(corpus, target):
    """By file: each back end's counts."""
    counts = defaultdict(dict)
    with lzma.open(corpus / "mesa" / f"{target}.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            counts[str(corpus / row["shader"])][row["peer"]] = row
    return counts


@pytest.mark.parametrize("target", TARGETS)
def test_games_take_fewer_groups_and_registers_than_mesa_needs(corpus, target):
    rows = verified(corpus, sample(corpus / "games", 8, target), target=target)
    mesa = mesa_counts(corpus, target)
    pairs = [(row.metrics, mesa[row.file]) for row in rows if len(mesa[row.file]) == 3]
    assert len(pairs) > 0.9 * len(rows)
    best = sum(min(each["groups"] for each in theirs.values()) for _, theirs in pairs)
    assert sum(ours["groups"] for ours, _ in pairs) <= 0.85 * best
    for peer in ("classic", "sb", "sfn"):
        assert sum(ours["gprs"] - theirs[peer]["gprs"] for ours, theirs in pairs) < 0


@pytest.mark.parametrize("target", ["evergreen", "cayman"])
@pytest.mark.parametrize("folder", ["opcodes", "piglit"])
def test_conformance_shaders_are_right(corpus, folder, target):
    verified(corpus, sample(corpus / folder, 4, target), target=target, use=DIRECT_AND_GREEDY)
