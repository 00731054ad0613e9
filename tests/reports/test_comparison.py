import pytest
from made_up_runs import compared, failed, measured, row

from slotwise.plugins.errors import UsageError
from slotwise.workflows.report import pairing
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.gate import faults
from slotwise.workflows.report.metric_block import metric_block
from slotwise.workflows.report.output import Style, render
from slotwise.workflows.report.statistics import t_quantile
from slotwise.workflows.report.wording import transition


def rows(*counts, metric="groups"):
    return [row(f"app/{at}", metrics={metric: count}) for at, count in enumerate(counts)]


def text_of(comparison):
    return render(comparison, Style("text", 10), None)


def paths(shaders):
    return [shader.path for shader in shaders]


def test_the_block_is_shader_dbs():
    # Changes -10 -4 -3 -2 +1: mean -3.6, s 4.037, t(4) 2.776. Shares -10 -20 -30 -5 +10: s 15.17.
    comparison = compared(rows(100, 20, 10, 40, 10, 50), rows(90, 16, 7, 38, 11, 50))
    assert metric_block(comparison["groups"], "groups") == [
        "total groups in shared programs: 230 -> 212 (-7.83%)",
        "groups in affected programs: 180 -> 162 (-10.00%)",
        "helped: 4",
        "HURT: 1",
        "helped stats (abs) min: 2 max: 10 x\u0304: 4.75 x\u0303: 3",
        "helped stats (rel) min: 5.00% max: 30.00% x\u0304: 16.25% x\u0303: 15.00%",
        "HURT stats (abs)   min: 1 max: 1 x\u0304: 1.00 x\u0303: 1",
        "HURT stats (rel)   min: 10.00% max: 10.00% x\u0304: 10.00% x\u0303: 10.00%",
        "95% mean confidence interval for groups value: -8.61 1.41",
        "95% mean confidence interval for groups %-change: -29.83% 7.83%",
        "Inconclusive result (value mean confidence interval includes 0).",
        "split: -19 (-8.26%) helped, +1 (+0.43%) HURT",
    ]
    assert paths(comparison.helped()) == ["app/2", "app/1", "app/0", "app/3"]


@pytest.mark.parametrize(
    ("freedom", "t"), [(3, 3.182446), (10, 2.228139), (120, 1.979930), (10**6, 1.959966)]
)
def test_students_t_is_the_tables(freedom, t):
    assert t_quantile(freedom) == pytest.approx(t, abs=2e-6)


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        (0, 5, "0 -> 5"),
        (5, 0, "5 -> 0"),
        (7, 7, "7 -> 7 (0.00%)"),
        (10**5, 99999, "100000 -> 99999 (<.01%)"),
    ],
)
def test_transitions(before, after, text):
    assert transition(before, after) == text


@pytest.mark.parametrize(
    ("metric", "after", "verdict"),
    [
        ("groups", (9, 9, 8, 9), "helped"),
        ("groups", (11, 11, 12, 11), "HURT"),
        ("groups", (9, 9, 9, 10), ""),
        ("wavefronts", (9, 9, 8, 9), "HURT"),
        ("wavefronts", (11, 11, 12, 11), "helped"),
    ],
)
def test_verdicts(metric, after, verdict):
    comparison = compared(rows(10, 10, 10, 10, metric=metric), rows(*after, metric=metric))
    assert comparison[metric].verdict == verdict


def test_intervals_that_disagree_give_no_verdict():
    comparison = compared(rows(*[1000] * 20, *[1] * 20), rows(*[990] * 20, *[2] * 20))
    assert "disagree" in "\n".join(metric_block(comparison["groups"], "groups"))


def test_a_plugin_says_that_more_of_its_metric_is_better():
    before, after = (
        measured("r", rows(n, metric="ipc"), higher_is_better=("ipc",)) for n in (1.5, 2.5)
    )
    assert paths(Comparison(before, after).helped("ipc")) == ["app/0"]


def test_growth_from_zero_is_the_worst_and_not_zero_percent():
    comparison = compared(
        rows(0, 0, 0, 0, 10, metric="spills"), rows(2, 3, 2, 3, 12, metric="spills")
    )
    block = metric_block(comparison["spills"], "spills")
    assert "Spills are HURT." in block
    assert "from 0, so in no relative figure: 4 shaders" in block
    assert any(line.startswith("HURT stats (rel)   min: 20.00%") for line in block)
    assert paths(comparison.hurt("spills"))[-1] == "app/4"


def test_no_shader_leaves_a_total_silently():
    before = [row(name, 10) for name in ("kept", "lost", "gone", "edited", "wrong", "unparsed")]
    before += [failed("gained"), failed("never"), row("fixed", 1, verdict="wrong")]
    after = [row("kept", 11), failed("lost"), row("edited", 2, source_hash="other")]
    after += [row("wrong", 1, verdict="wrong"), failed("unparsed", "refused", "bad", stage="")]
    after += [row("gained", 7), failed("never"), row("fixed", 9), row("new", 5)]
    comparison = compared(before, after)
    assert metric_block(comparison["groups"], "groups") == [
        "total groups in shared programs: 10 -> 11 (10.00%)",
        "groups in affected programs: 10 -> 11 (10.00%)",
        "helped: 0",
        "HURT: 1",
        (
            "not in these totals: 1 WRONG (10 -> 1), 3 LOST (30 -> 0), 2 GAINED (0 -> 12),"
            " 1 wrong before (1 -> 9), 1 source changed (10 -> 2)"
        ),
    ]
    assert sum(map(comparison.count, pairing.CLASSES)) == 10
    text = text_of(comparison)
    assert text.startswith("warning: the corpora differ: 1 shader only in a, 1 shader only in b")
    assert "LOST:   unparsed FS: bad\n" in text
    assert "source changed: edited FS\n" in text


def test_a_file_that_parses_again_is_gained():
    comparison = compared([failed("f", "refused", stage="")], [row("f"), row("f", stage="VS")])
    assert [comparison.count(kind) for kind in (pairing.GAINED, pairing.FAILING)] == [2, 0]


def test_what_a_partial_run_did_not_reach_is_not_lost():
    comparison = Comparison(measured("a", rows(1, 2)), measured("b", rows(1), "partial"))
    assert (comparison.lost, comparison.count(pairing.NOT_RUN)) == ([], 1)
    assert faults(comparison) == ["run b is partial"]


def test_a_changed_loop_count_stays_in_the_totals_unless_asked():
    before = [row("unrolled", 10, metrics={"loops": 1}), row("other", 5)]
    after = [row("unrolled", 40), row("other", 4)]
    kept, skipped = compared(before, after), compared(before, after, skip_changed_loops=True)
    assert (kept["groups"].after, paths(kept.loops_changed)) == (44, ["unrolled"])
    assert (skipped["groups"].after, skipped["loops"].before) == (4, 1)
    assert "loops changed: 1 (in every total)" in text_of(kept)
    assert "1 loops changed (10 -> 40)" in metric_block(skipped["groups"], "groups")[-1]


def test_runs_with_different_statistics():
    before = [
        row("a", metrics={"old": 1}),
        row("b", metrics={"some": 4}),
        row("c", metrics={"some": 1}),
    ]
    after = [row("a", metrics={"some": 9}), row("b", metrics={"some": 3}), row("c")]
    comparison = compared(before, after)
    assert comparison.cautions == ["not compared, as only a has them: old"]
    assert (comparison["some"].before, comparison["some"].after) == (4, 3)
    assert "2 without this metric (1 -> 9)" in metric_block(comparison["some"], "some")[-1]


def test_two_shaders_of_one_stage_in_a_file():
    comparison = compared(
        [row("f", 5), row("f", 9, ordinal=1)], [row("f", 5), row("f", 7, ordinal=1)]
    )
    assert [shader.label for shader in comparison.helped()] == ["f FS #1"]


def test_code_that_changed_at_equal_counts():
    comparison = compared(
        rows(5, 5, 5), [row("app/0", code=b"new", metrics={"groups": 5}), *rows(5, 5, 6)[1:]]
    )
    assert paths(comparison.changed_at_equal_counts) == ["app/0"]


@pytest.mark.parametrize(
    ("fields", "front_end", "warning"),
    [
        ({"chip": "cedar"}, "tgsi", "the targets differ: evergreen (cypress) -> evergreen (cedar)"),
        ({"key": {"as_es": 1}}, "tgsi", "the shader keys differ: as_es 0 -> 1"),
        ({"versions": {"mesa": "25"}}, "tgsi", "the versions differ: mesa 22 -> 25"),
        ({}, "d3d", "the front ends differ: tgsi -> d3d"),
    ],
)
def test_unlike_runs_are_called_so_first(fields, front_end, warning):
    usual = {"key": {"as_es": 0}, "versions": {"mesa": "22"}}
    before = measured("a", [row("x", front_end="tgsi")], **usual)
    after = measured("b", [row("x", front_end=front_end)], **usual | fields)
    assert text_of(Comparison(before, after)).startswith(f"warning: {warning}\n\n")


def test_filters():
    both = [row("games/a/1", 1, "VS"), row("games/a/2", 2), row("games/ab/1", 4), row("demo/1", 8)]
    assert compared(both, both, stages=["vs"])["groups"].before == 1
    assert compared(both, both, applications=["a"])["groups"].before == 3
    assert compared(both, both, applications=["games"], stages=["FS"])["groups"].before == 6
    assert compared(both, both, applications=["a?", "demo/"])["groups"].before == 12
    assert compared(both, both, metrics=["alu_groups"]).metrics == ["groups"]
    for wrong in ({"metrics": ["grups"]}, {"applications": ["dmeo"]}, {"stages": ["GS"]}):
        with pytest.raises(UsageError, match=r"groups|demo|FS"):
            compared(both, both, **wrong)


@pytest.mark.parametrize(
    ("metric", "after", "limit", "passes"),
    [
        ("groups", 1005, "+0.5%", True),
        ("groups", 1006, "+0.5%", False),
        ("groups", 1003, "3", True),
        ("groups", 1004, "+3", False),
        ("groups", 991, "-1%", False),
        ("groups", 990, "-1%", True),
        ("wavefronts", 990, "-1%", True),
        ("wavefronts", 989, "1%", False),
        ("wavefronts", 2000, "0", True),
    ],
)
def test_limits(metric, after, limit, passes):
    comparison = compared(rows(1000, metric=metric), rows(after, metric=metric))
    assert (faults(comparison, [f"{metric}:{limit}"]) == []) == passes


def test_a_lost_wrong_or_illegal_shader_fails_any_gate():
    after = [
        failed("app/0"),
        row("app/1", 1, verdict="wrong"),
        row("app/2", 1),
        failed("new", "illegal"),
    ]
    assert faults(compared(rows(9, 9, 9), after), ["groups:+99%"]) == [
        "1 lost shader: app/0 FS",
        "1 wrong shader: app/1 FS",
        "1 illegal shader: new FS",
    ]


def test_a_gate_with_nothing_to_weigh_fails():
    comparison = compared([row("a")], [row("a", source_hash="other")])
    assert faults(comparison, ["groups"]) == ["groups: no shader has it in both runs"]
    with pytest.raises(UsageError, match="cannot read the limit"):
        faults(comparison, ["groups:lots"])


def test_the_heading_says_what_was_varied():
    def run(name, scheduler, passes, added):
        roles = {"schedule": scheduler, f"pass:{added}": added}
        plugins = {role: {"name": plugin} for role, plugin in roles.items()}
        return measured(name, rows(1), plugins=plugins, settings={"schedule.passes": passes})

    text = text_of(Comparison(run("a", "greedy", 1, "old.py"), run("b", "search", 2, "new.py")))
    assert text.splitlines()[2] == (
        "varied  schedule greedy -> search, pass old.py dropped, pass new.py added,"
        " schedule.passes 1 -> 2"
    )


def test_the_table_by_application():
    before = [row("a/1", 10), row("a/2", 10), row("a/3", 10), row("b/1", 5)]
    lines = text_of(compared(before, [row("a/1", 4), row("a/2", 9), row("a/3", 11), before[3]]))
    _, table = lines.split("groups by application (1 of 2 affected)\n")
    assert table.splitlines()[2].split() == ["a", "3", "30", "24", "-20.00%", "2", "1"]


def test_a_folder_whose_name_looks_like_a_pattern():
    both = [row("game [demo]/1", 1), row("other/1", 2)]
    assert compared(both, both, applications=["game [demo]"])["groups"].before == 1


def test_why_a_shader_was_not_compared_is_not_told_as_its_fault():
    gained = row("new", verdict="not compared", error="it has no defined result")
    assert "GAINED: new FS\n" in text_of(compared([row("a")], [row("a"), gained]))
