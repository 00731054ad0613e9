"""Whatever is edited, and whenever, no figure may come from code that is not the current one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from driving import FRAGMENT, QUICK, copy_of_slotwise, in_a_process, plugin, slotwise, write

from slotwise.plugins.options import Options
from slotwise.workflows.api import UsageError, run_corpus
from slotwise.workflows.corpus.run import CorpusRun
from slotwise.workflows.records import read_rows

EAGER = "import helper\n@hookimpl\ndef measure(): return {'%s': helper.VALUE}\n"
LAZY = "@hookimpl\ndef measure():\n    import helper\n    return {'%s': helper.VALUE}\n"


def metric(folder, value, body=EAGER, name="mine"):
    os.utime(write(f"{folder}/helper.py", f"VALUE = {value}\n"), (1000, 1000))
    return plugin(f"{folder}/{name}.py", body % name)


def measured(*files):
    use = {"select": "direct", "schedule": "greedy", "metric": files}
    return run_corpus(write("a.tgsi", FRAGMENT), use=use).total("mine")


@pytest.mark.parametrize("body", [EAGER, LAZY])
def test_each_plugin_gets_its_own_helper_as_it_is_now(body):
    steps = [("one", 1), ("two", 2), ("one", 3), ("one", 4)]
    assert [measured(metric(*step, body)) for step in steps] == [1, 2, 3, 4]
    assert not list(Path().rglob("*.pyc"))


def test_two_helpers_of_one_name_are_refused():
    with pytest.raises(UsageError, match="cannot both be the module helper"):
        measured(metric("one", 1), metric("two", 2, name="other"))


def test_a_neighbour_that_no_statement_names_is_found():
    body = "@hookimpl\ndef measure(): return {'%s': __import__('hel' + 'per').VALUE}\n"
    assert measured(metric("one", 5, body)) == 5


def test_an_edit_as_a_run_starts_stops_it():
    options = Options.parse(use=["select=direct", f"metric={metric('one', 1)}"])
    run = CorpusRun([write("a.tgsi", FRAGMENT)], options)
    assert run.info.fingerprint
    metric("one", 2)
    with pytest.raises(UsageError, match="changed during the run"):
        list(run.rows())


def test_quick_edits_of_slotwise_itself_are_seen(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    tree = copy_of_slotwise(tmp_path / "tree")
    step = tree / "workflows/runner/steps/encode.py"
    text = step.read_text()
    for value in (1, 2):
        step.write_text(text.replace('{"gprs":', f'{{"edit": {value}, "gprs":'))
        os.utime(step, (4e9, 4e9))  # never old, however slow this test is
        in_a_process("run", write("a.tgsi", FRAGMENT), *QUICK, "--rows", "rows", tree=tree)
        assert next(read_rows(Path("rows"))[1]).metrics["edit"] == value


def test_the_api_notices_that_slotwise_was_edited_under_it(tmp_path):
    tree = copy_of_slotwise(tmp_path / "tree")
    script = f"""
import runpy
runpy.run_path("{tree}/workflows/launch.py")["adopt_tree"]()
from slotwise.workflows.api import run_corpus
use = {{"select": "direct", "schedule": "greedy"}}
print(len(run_corpus("a.tgsi", use=use).rows))
print("EDITED = 1", file=open("{tree}/stages/schedule/heuristics/greedy.py", "a"), flush=True)
run_corpus("a.tgsi", use=use)
"""
    write("a.tgsi", FRAGMENT)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.stdout == b"1\n"
    assert b"greedy.py was edited after slotwise was imported" in done.stderr


def test_settings_stay_with_a_plugin_that_stays_in_use():
    table = 'use.metric = "mine.py"\nset.metric.depth = 5\nset.schedule.passes = 3'
    write("pyproject.toml", f"[tool.slotwise]\n{table}")
    plugin("mine.py", "SETTINGS = {'depth': 1}\n@hookimpl\ndef measure(): return {}")
    more = ("--use", f"metric={metric('one', 1, name='other')}", "--use", "schedule=search")
    slotwise("run", write("a.tgsi", FRAGMENT), "--use", "select=direct", *more, "--rows", "rows")
    settings = read_rows(Path("rows"))[0].settings
    assert (settings["metric.depth"], settings["schedule.passes"]) == (5, 3)
