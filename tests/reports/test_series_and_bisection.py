"""Many runs at once, with a bench that hands out made-up ones."""

import csv
import io

import pytest
from made_up_runs import failed, measured, row, store

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.compare.bisection import Bisection
from slotwise.workflows.compare.git import Commit
from slotwise.workflows.compare.history import measure_history
from slotwise.workflows.compare.series import Series
from slotwise.workflows.compare.sides import paths_that_were
from slotwise.workflows.compare.variant import Variant, arguments_for, parse_variant
from slotwise.workflows.report.gate import Limit
from slotwise.workflows.report.selection import Selection

FINE, WORSE = row("a", 10), row("a", 11)
OTHER, WRONG = row("b", 5), row("b", 5, verdict="wrong")


class MadeUpBench:
    """Commit N has the Nth list of rows. As on a real bench, the first is simulated on request."""

    def __init__(self, *history):
        self.history = history
        self.commits = [Commit(str(at), f"=Step {at}") for at in range(len(history))]
        self.say = lambda line: None

    def measure(self, variant, baseline=None):
        rows = self.history[int(variant.label)]
        return measured(variant.label, rows if baseline else [r._replace(verdict="") for r in rows])

    def check(self, variant, _measured, other):
        return self.measure(variant, other)


def bisection(*history, limit="groups"):
    bench = MadeUpBench(*history)
    return Bisection(bench, [Variant(None, each) for each in bench.commits], [Limit.parse(limit)])


@pytest.mark.parametrize(
    ("history", "symptom", "suspects"),
    [
        ([[FINE], [FINE], [WORSE], [WORSE]], "groups: 10 -> 11 (10.00%) is worse", "2"),
        ([[FINE, OTHER], [FINE], [FINE], [FINE]], "1 lost shader: b FS", "1"),
        ([[FINE, OTHER], [WORSE, OTHER], [FINE, WRONG], [FINE, WRONG]], "1 wrong shader", "2"),
        ([[FINE, OTHER], [FINE], [FINE, OTHER], [WORSE, OTHER]], "groups: 15 -> 16", "3"),
        ([[FINE], [FINE], [failed("a")], [WORSE]], "groups: 10 -> 11", "23"),
        ([[FINE, WRONG], [FINE, WRONG], [WORSE, WRONG]], "groups: 10 -> 11", "2"),
    ],
)
def test_bisection_follows_the_symptom_of_the_last_commit(history, symptom, suspects):
    search = bisection(*history)
    assert [each[: len(symptom)] for each in search.symptoms] == [symptom]
    assert [each.label for each in search.find().suspects] == list(suspects)


@pytest.mark.parametrize("broken", [WRONG, failed("b", "illegal")])
def test_what_was_broken_from_the_start_blames_no_commit(broken):
    assert bisection(*[[FINE, broken]] * 3).symptoms == []


def test_a_good_commit_must_compile_something():
    with pytest.raises(UsageError, match="0 compiles nothing"):
        bisection([failed("a")], [FINE])


def series(*history):
    bench = MadeUpBench(*history)
    return Series(measure_history(bench, None, bench.commits), Selection(metrics=["groups"]))


def test_a_lost_or_wrong_shader_is_in_no_total_of_a_series():
    steps = series([FINE, OTHER], [WORSE, failed("b")], [failed("a")], [FINE, WRONG])
    assert list(csv.reader(io.StringIO(steps.render("csv", False)))) == [
        ["label", "subject", "error", "groups", "failed", "simulated", "wrong"],
        ["0", "'=Step 0", "", "10", "0", "0", "0"],
        ["1", "'=Step 1", "", "11", "1", "0", "0"],
        ["2", "'=Step 2", "2 compiles nothing: it broke", "", "", "", ""],
        ["3", "'=Step 3", "", "10", "0", "1", "1"],
    ]
    assert "no total holds the 1 shader that" in steps.render("text", False)


@pytest.mark.parametrize(("against_first", "change"), [(True, "+20.00%"), (False, "+9.09%")])
def test_what_a_change_in_a_series_is_against(against_first, change):
    text = series([FINE], [WORSE], [row("a", 12)]).render("text", against_first)
    assert text.splitlines()[-1].split()[:3] == ["2", "12", change]


def test_a_history_in_which_nothing_runs():
    with pytest.raises(UsageError, match="none of the commits runs"):
        series([failed("a")])


@pytest.mark.parametrize(
    ("fate", "paths"),
    [
        ("hurt", ["lost", "up"]),
        ("helped", ["down", "gained"]),
        ("changed", ["down", "gained", "lost", "recoded", "up"]),
    ],
)
def test_the_shaders_that_only_picks(db, fate, paths):
    store(db, "a", [row(name) for name in ("same", "up", "down", "lost", "recoded")])
    after = [row("same"), row("up", 11), row("down", 9), row("gained"), row("recoded", code=b"x")]
    store(db, "b", after)
    assert paths_that_were(fate, db, Selection()) == paths


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    ("side", "arguments"),
    [
        ("working", ["--chip=cypress", "--key=as_es=True"]),
        ("target=cayman", ["--chip=cayman", "--key=as_es=True"]),
        ("chip=cedar,key.as_es=0", ["--chip=cedar"]),
        (
            "schedule=search,schedule.passes=2",
            ["--chip=cypress", "--key=as_es=True", "--use=schedule=search"]
            + ["--set=schedule.passes=2"],
        ),
    ],
)
def test_a_side_changes_the_shared_options(side, arguments):
    shared = Options.parse(key=["as_es=1"])
    assert arguments_for(parse_variant(side, shared, None).options) == arguments
