"""The grids that the page holds: as many of the most telling as keep it small."""

import base64
import json
import zlib
from pathlib import Path
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.stages.target.chips import CHIPS
from slotwise.workflows.database.connection import open_database
from slotwise.workflows.database.rows import read_code
from slotwise.workflows.report.bundles.grid import grid_of
from slotwise.workflows.report.json_form import Json

GROUPS_DRAWN: Final = 20_000  # keeps the page quick to make, and small, whatever the corpus
_FIRST_PAGE: Final = 15  # shaders that the table shows when the page opens


def grids_of(runs: list[Json], database: Path, draws_all: bool) -> dict[str, str]:
    """By the hash of their code. `runs` are those of the page's content."""
    compiled = [run for run in runs if run["chip"] in CHIPS]
    if not compiled:
        return {}
    codes: dict[str, tuple[bytes, str]] = {}
    drawn = 0
    with open_database(database) as connection:
        for at in _most_telling(runs):
            groups = sum(run["values"]["groups"][at] or 1 for run in compiled)
            if not draws_all and drawn and drawn + groups > GROUPS_DRAWN:
                continue
            for run in compiled:
                name = run["code"][at]
                if name and name not in codes:
                    codes[name] = read_code(connection, name), run["chip"]
                    drawn += run["values"]["groups"][at] or 1
    return {name: _packed_grid(code, chip) for name, (code, chip) in codes.items()}


def _most_telling(runs: list[Json]) -> list[int]:
    """Those that changed most, or the largest few of a single run, and then the smallest."""
    old, new = runs[0], runs[-1]

    def rank(at: int) -> tuple[float, bool, float]:
        before, after = old["values"]["groups"][at] or 0, new["values"]["groups"][at] or 0
        return -abs(after - before) / max(before, 1), old["code"][at] == new["code"][at], after

    ranked = sorted(range(len(new["code"])), key=rank)
    return ranked[-_FIRST_PAGE:][::-1] + ranked[:-_FIRST_PAGE] if old is new else ranked


def _packed_grid(code: bytes, chip: str) -> str:
    """Compressed, and opened only when someone looks at it."""
    try:
        grid = grid_of(code, CHIPS[chip])
        drawing: Json = grid._asdict() | {"summary": grid.summary()}
    except ShaderError as error:
        drawing = {"slots": "", "clauses": [], "summary": f"cannot be read: {error}"}
    return base64.b64encode(zlib.compress(json.dumps(drawing).encode())).decode()
