"""An edit must redo what it affects, and nothing before that. A row's times show what ran."""

import os
import shutil
from pathlib import Path

from driving import (
    FRAGMENT,
    QUICK,
    copy_of_slotwise,
    in_a_process,
    plugin,
    rows_of,
    scheduler,
    write,
)

from slotwise.plugins.hooks import STAGES
from slotwise.plugins.options import Options
from slotwise.workflows.pipeline import Pipeline
from slotwise.workflows.records import read_rows

BACK_END = ["schedule", "allocate", "encode"]


def stages_run(*use, source=FRAGMENT, **options):
    use = ["select=direct", "schedule=greedy", *use]
    [compiled] = Pipeline(Options.parse(use=use, **options)).compile(source.encode())
    assert compiled.error is None
    return list(compiled.times)


def append(path, text):
    path.write_text(path.read_text() + text)


def test_editing_slotwise_itself(tmp_path):
    tree = copy_of_slotwise(tmp_path / "tree")
    write("a.tgsi", FRAGMENT)

    def run():
        in_a_process("run", "a.tgsi", *QUICK, "--rows", "rows", tree=tree)
        [row] = read_rows(Path("rows"))[1]
        return row

    first = run()
    assert list(first.times) == list(STAGES)
    append(tree / "stages/schedule/heuristics/greedy.py", "EDITED = 1\n")
    assert list(run().times) == BACK_END

    # Lowering makes the same code as before, so the later stages find theirs in the cache.
    append(tree / "stages/lower/pipeline.py", "EDITED = 1\n")
    assert list(run().times) == ["parse", "ssa", "lower", "optimize"]

    # The runner imports this only by way of other modules.
    counter = tree / "stages/assembly/count.py"
    counter.write_text(counter.read_text().replace('"groups": groups', '"groups": groups + 100'))
    assert run().metrics["groups"] == first.metrics["groups"] + 100


def test_an_unchanged_rerun_runs_nothing_and_gives_the_same_row():
    write("a.tgsi", FRAGMENT)
    [first], [second] = rows_of("a.tgsi", *QUICK), rows_of("a.tgsi", *QUICK)
    assert first.times
    assert second == first._replace(times={})
    shutil.rmtree(".cache")
    [third] = rows_of("a.tgsi", *QUICK)
    assert (list(third.times), third.code) == (list(STAGES), first.code)


def test_what_the_user_chooses_is_in_the_key():
    assert stages_run() == list(STAGES)
    assert stages_run() == []
    assert stages_run("schedule=search") == BACK_END
    assert stages_run(chip="juniper") == list(STAGES)
    assert stages_run(key=["alpha_to_one=1"]) == list(STAGES)
    assert stages_run(source=FRAGMENT.replace("wzyx", "wzxy")) == list(STAGES)
    assert stages_run(cache=False) == list(STAGES)


def test_no_cache_writes_nothing():
    stages_run(cache=False)
    assert not Path(".cache").exists()


def test_editing_a_plugin_or_its_settings(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    helper = write("my_helper.py", "")
    file = scheduler("mine.py", "import my_helper", settings={"depth": 1})
    stages_run()
    assert stages_run("schedule=mine.py") == BACK_END
    assert stages_run("schedule=mine.py") == []
    assert stages_run("schedule=mine.py", settings=["schedule.depth=2"]) == BACK_END
    assert stages_run("schedule=mine.py", settings=["schedule.depth=1"]) == []
    for edited in (file, helper):
        append(edited, "EDITED = 1\n")
        assert stages_run("schedule=mine.py") == BACK_END


def test_the_input_of_any_outside_plugin_is_cached():
    body = """
        from slotwise.stages.optimize import pipeline

        @hookimpl
        def optimize(shader, context):
            context.settings = dict(pipeline.SETTINGS)
            return pipeline.optimize(shader, context)
    """
    file = plugin("mine.py", body)
    stages_run("optimize=mine.py")
    append(file, "EDITED = 1\n")
    assert stages_run("optimize=mine.py") == ["optimize"]


def test_an_edit_that_keeps_size_and_time_is_seen():
    write("a.tgsi", FRAGMENT)
    body = "@hookimpl\ndef measure(): return {'mine': %d}\n"
    for value in (1, 2):
        os.utime(plugin("metric.py", body % value), (1000, 1000))
        [row] = rows_of("a.tgsi", *QUICK, "--use", "metric=metric.py")
        assert row.metrics["mine"] == value
