"""Runs the examples of the pages on reports and the database."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from made_up_runs import compared, row, slotwise, store
from throwaway import CHAIN, UNFUSING, commit, tweak

from slotwise.workflows.database.schema import VIEWS
from slotwise.workflows.report.bundles.kinds import MEANINGS
from slotwise.workflows.report.metric_block import metric_block

DOCS = Path(__file__).resolve().parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text("utf-8")


def examples(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize("name", ["reports.md", "database.md"])
def test_commands(name):
    settings = '[tool.slotwise]\nuse = {select = "direct", schedule = "greedy"}'
    commit("Start", {"shaders/chain.tgsi": CHAIN, "mine.py": tweak(), "pyproject.toml": settings})
    commit("Unfuse", {"mine.py": tweak(UNFUSING)})
    for line in "".join(examples(name, "sh")).splitlines():
        command, _, log = line.partition(" > ")
        printed = slotwise(*shlex.split(command, comments=True)[1:]).stdout
        if log:
            Path(log).write_text(printed)
        if "bisect" in command:
            assert re.match(r"first bad commit: \w{40} Unfuse\n", printed)


def test_the_block():
    pairs = [(100, 90), (20, 16), (10, 7), (40, 38), (10, 11), (50, 50)]
    runs = [[row(str(at), pair[side]) for at, pair in enumerate(pairs)] for side in (0, 1)]
    [block] = examples("reports.md", "text")
    assert block.splitlines() == metric_block(compared(*runs)["groups"], "groups")


def test_queries(db):
    store(db, "base", [row("a", 5)])
    store(db, "mine", [row("a", 6)])
    with closing(sqlite3.connect(db)) as connection:
        for query in examples("database.md", "sql"):
            assert [found[0] for found in connection.execute(query)] == ["a"]


def test_every_column_view_and_reason_is_documented(db):
    store(db, "base", [])
    query = "SELECT c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = ?"
    with closing(sqlite3.connect(db)) as connection:
        columns = [name for (name,) in connection.execute(query, ["table"])]
    assert [name for name in (*columns, *VIEWS) if f"`{name}`" not in page("database.md")] == []
    assert [k for k, text in MEANINGS.items() if f"`{k}` | {text}" not in page("reports.md")] == []
