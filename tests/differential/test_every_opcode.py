"""Each arithmetic opcode on seeded operands: the simulator must agree with the interpreter."""

import pytest
from harness import MODERN, SELECTORS, shader, verdict

from slotwise.artifacts.verdict import RIGHT
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.tgsi.opcode import ARITHMETIC
from slotwise.stages.tgsi.table import OPCODES

ROWS = [row for row in OPCODES.values() if row.kind == ARITHMETIC]


def exercise(row):
    """Doubles are made from floats and turned back, since their last bits are free."""
    body, sources = "", []
    for number, letter in enumerate(row.sources):
        body += f"F2D TEMP[{number}], IN[{number}];" if letter == "d" else ""
        sources.append(f"{'TEMP' if letter == 'd' else 'IN'}[{number}]")
    results = ["TEMP[8]" if letter == "d" else f"OUT[{n}]" for n, letter in enumerate(row.results)]
    body += f"{row.name} {', '.join(results + sources)};"
    return shader(body + ("D2F OUT[0].xy, TEMP[8]" if "d" in row.results else ""))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_opcode(row):
    modern = "d" in row.sources + row.results or row.name.endswith("2H")
    targets, number = MODERN if modern else tuple(TARGETS), ROWS.index(row)
    selector = "direct" if "l" in row.sources else SELECTORS[number // 4 % 2]  # those are long
    found = verdict(exercise(row), targets[number % len(targets)], selector)
    assert found.status == RIGHT, found.detail
