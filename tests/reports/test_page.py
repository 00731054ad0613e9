import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from made_up_runs import failed, row, slotwise, store
from test_bundle_reasons import CHIP, MOVE, program

from slotwise.stages.assembly.assemble import assemble
from slotwise.workflows.report.page import grids

NAME = "</script><img src=x onerror=\"document.title='taken'\"><!--$style/a.fs"

# Does what a reader would, and leaves what it saw in the page.
READER = """<script>
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("load", async () => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
  const seen = { errors, images: document.images.length, worst: texts("#shaders td.name") };
  await drawBundles(view.rows[0]);
  seen.reasons = texts("#bundles td b");
  seen.empty = texts("#bundles .empty").length;
  document.querySelector("#shaders th[aria-sort] button").click();
  seen.best = texts("#shaders td.name")[0];
  document.querySelector("#forward").click();
  seen.range = texts("#shaders .bar span")[0];
  Object.assign(document.querySelector("#shaders input"), { value: "lost" }).oninput();
  seen.filtered = texts("#shaders td.name");
  document.querySelector("#totals button:last-child").click();
  seen.plot = texts("#scatter figcaption")[0];
  document.body.replaceChildren(JSON.stringify(seen));
});
</script>"""


@pytest.fixture
def page(db):
    use = {"slots_x": 1}
    short = assemble(program(MOVE), CHIP)
    long = assemble(program(MOVE, "y: MOV R2.y, R1.x"), CHIP)
    rest = [row(f"app/{number}", 5, metrics=use, code=short) for number in range(40)]
    store(db, "<i>", [row(NAME, 1, code=short), row("best", 9), row("gone"), *rest])
    store(db, "b", [row(NAME, 2, code=long), row("best", 3), failed("gone"), *rest])
    slotwise("report", "previous", "latest", "--html", "page.html")
    return Path("page.html")


def browse(file):
    browser = shutil.which("chromium")
    if not browser:
        pytest.skip("Chromium is not installed")
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile", *offline]
    command = [browser, *flags, "--virtual-time-budget=5000", "--dump-dom", file.resolve().as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def test_the_page_holds_names_as_text_and_loads_nothing(page):
    text = page.read_text()
    assert "<img" not in text
    assert "<i>" not in text
    assert not re.search(r"https?://|<link|url\(|@import", text)


def test_a_lost_shader_is_told_at_the_top(page):
    assert '<p class="caution">1 lost shader: gone FS</p>' in page.read_text()


def test_the_page_of_one_run_draws_the_largest_then_what_else_fits(db, monkeypatch):
    monkeypatch.setattr(grids, "GROUPS_DRAWN", 7)
    monkeypatch.setattr(grids, "_FIRST_PAGE", 1)
    rows = [row(str(n), n, code=assemble(program(*[MOVE] * n), CHIP)) for n in (1, 2, 3, 4)]
    store(db, "a", rows)
    for flags, drawn in (([], [True, True, False, True]), (["--all"], [True] * 4)):
        text = slotwise("report", "--html", *flags).stdout
        data = json.loads(re.search(r'id="data">(.*?)</script>', text)[1])
        assert [code in data["grids"] for code in data["runs"][0]["code"]] == drawn


def test_the_page_runs_under_its_own_policy(page):
    assert "1\N{EN DASH}15 of 43" in browse(page)


def test_sorting_filtering_and_bundles_in_a_browser(page):
    # The policy would keep the reader's script out, and hide what a name could do without it.
    page.write_text(re.sub(r"<meta http-equiv[^>]*>", lambda _: READER, page.read_text()))
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", browse(page), re.S)[1]))
    assert seen.pop("worst")[:2] == [f"{NAME} FS", "best FS"]
    assert seen == {
        "errors": [],
        "images": 0,
        "reasons": ["clause end", "result", "clause end"],
        "empty": 12,
        "best": "best FS",
        "range": "16\N{EN DASH}30 of 43",
        "filtered": ["gone FS"],
        "plot": "slots, before and after",
    }
