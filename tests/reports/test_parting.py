"""Where `diff` says that two compilations part."""

from pathlib import Path

import pytest
from click import unstyle
from made_up_runs import slotwise
from test_bundle_reasons import CHIP, program
from throwaway import CHAIN, QUICK

from slotwise.plugins.hooks import STAGES
from slotwise.stages.assembly.assemble import assemble
from slotwise.workflows.compare.diff.compilation import Compilation
from slotwise.workflows.compare.diff.listings import side_by_side
from slotwise.workflows.compare.diff.parting import find_parting
from slotwise.workflows.compare.diff.trace import Step


def traced(label, passes="", ends="", error=""):
    """Words NAME:TEXT say what the optimiser's passes give, and what stages end with."""
    texts = dict(word.split(":") for word in ends.split())
    steps = []
    for stage in STAGES:
        if stage == "optimize":
            steps += [Step(stage, *word.split(":")) for word in passes.split()]
        steps.append(Step(stage, "", texts.get(stage, "usual")))
    return Compilation(label, CHIP.name, b"", error, steps, {})


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ({}, {}, "every stage gives the same result"),
        ({"passes": "fold:1"}, {"passes": "cse:2"}, "every stage gives the same result"),
        ({}, {"error": "illegal"}, "the final checks judge the code differently"),
        ({}, {"ends": "schedule:x encode:y"}, "first difference: stage schedule"),
        (
            {"passes": "fold:1 cse:2"},
            {"passes": "fold:1 cse:3", "ends": "optimize:3"},
            "first difference: stage optimize, pass cse",
        ),
        (
            {"passes": "mine:1 cse:2"},
            {"passes": "cse:3", "ends": "optimize:3"},
            "first difference: stage optimize, pass mine, which changes the shader here only in a",
        ),
        (
            {"passes": "cse:2"},
            {"passes": "mine:1 cse:3", "ends": "optimize:3"},
            "first difference: stage optimize, pass mine, which changes the shader here only in b",
        ),
    ],
)
def test_by_steps(old, new, place):
    assert find_parting(traced("a", **old), traced("b", **new)).place == place


@pytest.mark.parametrize(
    ("hashes", "place"),
    [
        ("xxx", "first difference: stages parse to optimize;"),
        ("1xx", "first difference: stage select;"),
        ("12x", "first difference: stages schedule to encode;"),
        ("123", "the code is the same"),
    ],
)
def test_by_stored_hashes(hashes, place):
    stages = ("optimize", "select", "encode")
    old, new = (
        Compilation("a", CHIP.name, b"code", "", [], dict(zip(stages, each, strict=True)))
        for each in ("123", hashes)
    )
    assert find_parting(old, new).place.startswith(place)


def test_listings_line_up_after_an_extra_group_and_leave_out_what_is_far_from_it():
    groups = [f"x: MOV R{number}.x, R0.x" for number in range(1, 40)]
    old, new = (
        Compilation("a", CHIP.name, assemble(program(*each), CHIP), "", [], {})
        for each in (groups, [*groups[:20], "y: FRACT R1.y, R0.y", *groups[20:]])
    )
    lines = [unstyle(line).split() for line in side_by_side(old, new, 140, False)[3:]]
    assert [line[0] for line in lines] == [
        *("...", "15", "16", "17", "18", "19", ">", "20", "21", "22", "23", "24", "...")
    ]
    assert "FRACT" in lines[6]
    assert len(side_by_side(old, new, 140, True)) > len(groups)


@pytest.mark.usefixtures("db")
def test_diff_lists_the_stored_code_of_a_source_that_is_gone():
    Path("a.tgsi").write_text(CHAIN)
    slotwise("run", "a.tgsi", *QUICK)
    Path("a.tgsi").unlink()
    text = slotwise("diff", "a.tgsi", "latest", "latest").stdout
    assert text.startswith("the code is the same\n")
    assert "EXP_IEEE" in text
