import re
from pathlib import Path

from slotwise.artifacts import limits
from slotwise.stages.parse.results import MOST_SHADERS
from slotwise.stages.tgsi.manual import page

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_page_of_opcodes_is_current():
    assert (DOCS / "opcodes.md").read_text() == page() + "\n"


def test_the_stated_limits_are_the_real_ones():
    table = (DOCS / "inputs.md").read_text().partition("## Limits")[2]
    rows = re.findall(r"(?m)^\| (.+?) \| ([0-9,]+)", table)
    stated = {what: int(number.replace(",", "")) for what, number in rows}
    files = {file: n for what, n in stated.items() for file in re.findall(r"`(\w+)`", what)}
    assert files == limits.REGISTERS
    assert list(stated.values())[:8] == [
        limits.FILE_BYTES >> 20,
        limits.INSTRUCTIONS,
        limits.VALUES,
        limits.NESTING,
        limits.ARRAY_LENGTH,
        limits.BUFFERS,
        limits.FAILURES,
        MOST_SHADERS,
    ]
