"""The commands that run other revisions. They share one database, so each is measured once."""

import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from made_up_runs import slotwise
from throwaway import CHAIN, COPY, MISCOMPILING, QUICK, TWEAKED, UNFUSING, commit, git, tweak

from slotwise.artifacts.cache.sources import ROOT
from slotwise.workflows.compare.bisection import first_bad


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        files = {"shaders/app/chain.tgsi": CHAIN, "shaders/copy.tgsi": COPY}
        files |= {"tweak.py": tweak(), ".gitattributes": "tweak.py export-ignore"}
        hashes = [
            commit("Start", files | {".gitignore": "*.db\n*.svg"}),
            commit("Break <it>", {"tweak.py": "def broken("}),
            commit("Unfuse", {"tweak.py": tweak(UNFUSING)}),
            commit("Add notes", {"notes": ""}),
        ]
    return folder, hashes


@pytest.fixture
def hashes(history, monkeypatch):
    monkeypatch.chdir(history[0])
    yield history[1]
    Path("tweak.py").write_text(tweak(UNFUSING))


def compare(*words, status=0):
    result = slotwise("compare", *words, "--", "shaders", *TWEAKED, "-f", "json", status=status)
    return json.loads(result.stdout), result.stderr


def test_two_commits_as_a_gate_then_again_then_what_got_worse(hashes):
    report, told = compare("HEAD~3", "HEAD~1", "--fail-on", "groups:+0.5%", status=1)
    groups = report["metrics"]["groups"]
    assert groups["after"] == groups["before"] + 1
    assert [each["path"] for each in groups["hurt"]["largest"]] == ["app/chain.tgsi"]
    assert "past the limit" in told
    plugin = report["before"]["plugins"]["pass:tweak.py"]
    assert (plugin["commit"], plugin["origin"]) == (hashes[0], str(Path("tweak.py").resolve()))
    outcomes = report["after"]["outcomes"]
    assert (outcomes["right"], outcomes["not simulated"]) == (1, 1)

    _, told = compare("HEAD~3..")
    assert ["already measured" in line for line in told.splitlines()] == [True, True]

    text = slotwise("diff", "chain.tgsi").stdout
    assert text.startswith("first difference: stage optimize, pass tweak")
    assert text.splitlines()[0].endswith(f"only in {hashes[2][:10]}")
    assert re.search(r"^\+.* fmul_legacy precise", text, re.MULTILINE)
    assert "MULADD" in text

    report, _ = compare("HEAD~3", "--only", "hurt", "--simulate", "none")
    assert (report["after"]["outcomes"]["shaders"], report["after"]["status"]) == (1, "subset")
    assert git("status", "--porcelain") == ""


def test_uncommitted_edits_count_and_wrong_code_fails(hashes):
    Path("tweak.py").write_text(tweak(MISCOMPILING))
    report, told = compare("HEAD", status=1)
    assert [each["path"] for each in report["wrong"]] == ["app/chain.tgsi"]
    assert "1 wrong shader" in told
    assert report["after"]["plugins"]["pass:tweak.py"]["dirty"]
    assert git("status", "--porcelain") == "M tweak.py"

    Path("tweak.py").write_text(tweak())
    text = slotwise("diff", "app/chain.tgsi", report["after"]["name"], "working", *QUICK).stdout
    assert "no pass can be named" in text.splitlines()[0]
    assert "MAX" in text


def test_a_plugin_on_the_first_side_is_simulated_too(db):
    Path("tweak.py").write_text(tweak(MISCOMPILING))
    Path("shaders").mkdir()
    Path("shaders/line\nbreak.tgsi").write_text(CHAIN)
    report = json.loads(slotwise("compare", "pass=tweak.py", "shaders", *QUICK, "-fjson").stdout)
    assert [each["path"] for each in report["wrong_before"]] == ["line\nbreak.tgsi"]


def test_an_installed_plugin_is_taken_from_each_revision(db, monkeypatch):
    commit("Start", {"chain.tgsi": CHAIN})
    commit("Add the plugin", {"src/tweaks.py": tweak()})
    Path("src/tweaks.py").write_text(tweak(UNFUSING))
    Path("src/tweaks-1.dist-info").mkdir()
    Path("src/tweaks-1.dist-info/METADATA").write_text("Name: tweaks\nVersion: 1\n")
    Path("src/tweaks-1.dist-info/entry_points.txt").write_text("[slotwise.pass]\ntweak = tweaks\n")
    monkeypatch.syspath_prepend("src")
    monkeypatch.setenv("PYTHONPATH", str(Path("src").resolve()), prepend=os.pathsep)
    words = ("chain.tgsi", *QUICK, "--use", "pass=tweak", "--simulate", "none")
    assert "groups HURT:   chain.tgsi" in slotwise("compare", "HEAD", *words).stdout
    assert "it has no plugin tweak" in slotwise("compare", "HEAD~1", *words, status=2).stderr


def test_a_sweep(hashes):
    report, _ = compare("--sweep", "pass.on=true,false", "--simulate", "none")
    on, off = report["points"]
    assert (on["label"], on["totals"]["groups"]) == ("pass.on=true", off["totals"]["groups"] + 1)


def test_history_skips_what_does_not_run(hashes):
    lines = slotwise("history", "--plot", "p.svg", "--", "shaders", *TWEAKED).stdout.splitlines()
    assert f"{hashes[1][:10]} does not run" in lines[0]
    assert "SyntaxError" in lines[0]
    assert [line.split()[0] for line in lines[-4:]] == [each[:10] for each in hashes]
    assert ["+" in line for line in lines[-4:]] == [False, False, True, False]
    assert len(ElementTree.parse("p.svg").findall(".//{*}circle")) == 9


def test_bisect_names_the_suspects(hashes):
    lines = slotwise("bisect", "HEAD~3", "--", "shaders", *TWEAKED).stdout.splitlines()
    assert lines[1:3] == [f"{hashes[1]} Break <it>", f"{hashes[2]} Unfuse"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["compare", "nowhere", "--", "shaders"], "no revision nowhere"),
        (["compare", "HEAD", "--", "shaders"], "holds none of the plugins"),
        (["compare", "HEAD", "--", "absent"], "no file or folder absent"),
        (["compare", "--", "shaders"], "one or two"),
        (["compare", "HEAD", "--fail-on", "groups:x"], "cannot read the limit"),
        (["compare", "HEAD,HEAD~1"], "names two revisions"),
        (["compare", "--sweep", "pass.on"], "takes NAME=VALUE"),
        (["history", "--plot", "p.png"], "should end in .svg"),
        (["diff", "shaders/copy.tgsi", "HEAD~9", "--db", "none.db"], "no revision HEAD~9"),
        (["diff", "absent.tgsi", "schedule=greedy"], "no file absent.tgsi"),
        (["report", "--fail-on", "groups"], "needs two runs"),
        (["bisect", "HEAD"], "are both"),
        (["bisect", "HEAD", "HEAD~1"], "not an ancestor"),
        (["bisect", "HEAD~1", "--shader", "chan.tgsi", "--", "shaders"], "app/chain.tgsi"),
    ],
)
def test_bad_usage(hashes, words, message):
    assert message in slotwise(*words, status=2).stderr


@pytest.mark.parametrize(
    ("verdicts", "found"),
    [("gb", (0, 1)), ("gggggggbbb", (6, 7)), ("g??g?gb??b", (5, 6)), ("gg???bb", (1, 5))],
)
def test_the_search(verdicts, found):
    asked = []

    def is_bad(at):
        asked.append(at)
        return {"g": False, "b": True, "?": None}[verdicts[at]]

    assert first_bad(len(verdicts), is_bad) == found
    assert len(asked) == len(set(asked)) <= 4 + verdicts.count("?")


def test_slotwises_own_repository_is_run_in_place_of_the_installed_one(db):
    for folder in ("artifacts", "stages", "plugins", "workflows"):
        shutil.copytree(Path(ROOT, folder), folder)
    git("init", "--quiet")
    git("add", "--", "*.py")
    head = commit("Start", {"chain.tgsi": CHAIN})
    with Path("plugins/builtin/schedule/greedy.py").open("a") as file:
        file.write("\n@hookimpl\ndef pack_block(block):\n    raise RuntimeError('edited')\n")
    result = slotwise("compare", "HEAD", "chain.tgsi", *QUICK, status=1)
    assert (
        f"slotwise {head[:10]}\nafter   run-2: evergreen (cypress), slotwise {head[:10]}+edits"
        in result.stdout
    )
    assert "LOST:   chain.tgsi FS: schedule plugin greedy raised RuntimeError" in result.stdout
    exported, _ = json.loads(slotwise("runs", "-f", "json").stdout)
    assert exported["plugins"]["schedule"]["commit"] == head
