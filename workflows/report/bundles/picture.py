"""The grid as an SVG picture."""

from html import escape
from typing import Final

from slotwise.workflows.report.bundles import kinds
from slotwise.workflows.report.bundles.grid import Bundle, Grid

FILLS: Final = {
    "plain": "#d6e6fa",
    "move": "#f6ebbd",
    "trans": "#ecd4f5",
    "joint": "#a9cdf5",
    "interp": "#cfeccd",
    "control": "#f8d0cb",
}
_LEFT: Final = 36
_CELL: Final = 104
_ROW: Final = 20
_LETTER: Final = 7  # no letter is wider
_LEAST_REMARK: Final = 40  # letters, which leave room for the summary too
_STYLE: Final = (
    "text{font:11px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1c2330}"
    ".note{fill:#5d6675}.strong{font-weight:bold}"
    ".empty{fill:none;stroke:#c3c9d3;stroke-dasharray:3 2}"
)


def _rows(title: str, grid: Grid, right: int) -> list[str]:
    header = [_text(_LEFT + _CELL * at + 5, slot, "strong") for at, slot in enumerate(grid.slots)]
    rows = [_text(8, title, "strong"), "".join([*header, _text(right, "why no more", "strong")])]
    for clause in grid.clauses:
        rows.append(_text(8, clause.title, "note"))
        rows += [_text(_LEFT + 5, " ".join(fetch.split()[:3])) for fetch in clause.fetches]
        rows += [_bundle(bundle, right) for bundle in clause.bundles]
    return [*rows, _text(8, grid.summary(), "strong")]


def draw(grids: list[tuple[str, Grid]]) -> str:
    """Grids with their titles, one below the other."""
    right = _LEFT + _CELL * len(grids[0][1].slots) + 6
    rows = [row for title, grid in grids for row in _rows(title, grid, right)]
    bundles = [bundle for _, grid in grids for clause in grid.clauses for bundle in clause.bundles]
    remark = max((len(": ".join(bundle.reason)) for bundle in bundles), default=0)
    width, height = right + _LETTER * max(remark, _LEAST_REMARK), _ROW * len(rows) + 12
    body = [f'<g transform="translate(0 {6 + _ROW * at})">{row}</g>' for at, row in enumerate(rows)]
    return "\n".join(
        [
            (
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
                f' viewBox="0 0 {width} {height}"><style>{_STYLE}</style>'
            ),
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            *body,
            "</svg>\n",
        ]
    )


def _text(x: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="13" class="{style}">{escape(text)}</text>'


def _bundle(bundle: Bundle, right: int) -> str:
    parts = [_text(8, str(bundle.number), "note")]
    for slot, cell in enumerate(bundle.cells):
        x = _LEFT + _CELL * slot
        paint = f'fill="{FILLS[cell.family]}"' if cell else 'class="empty"'
        parts.append(f'<rect x="{x}" width="{_CELL - 3}" height="{_ROW - 3}" rx="3" {paint}/>')
        if cell:
            parts.append(_text(x + 5, cell.opcode[: _CELL // _LETTER]))
    if bundle.reason.kind != kinds.FULL:
        parts.append(_text(right, ": ".join(bundle.reason), "note"))
    return "".join(parts)
