"""How the driver names an input or output."""

from typing import Any, Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.shader import Shader

Entry = dict[str, Any]  # one of the binding's inputs or outputs
ADDED: Final = -1  # the register of an entry that the source does not declare

_UNLINKED: Final = ("POSITION", "PSIZE", "EDGEFLAG", "FACE", "SAMPLEMASK", "SAMPLEID")
_FIRST_IDS: Final = {"TEXCOORD": 1, "GENERIC": 10}
_LAST_IDS: Final = {"TEXCOORD": 9, "GENERIC": 0xFF}
# TGSI's numbers for the other semantics that can pass from one stage to the next.
_NUMBERS: Final = {
    "COLOR": 1,
    "BCOLOR": 2,
    "FOG": 3,
    "NORMAL": 6,
    "PRIM_ID": 9,
    "CLIPDIST": 13,
    "CLIPVERTEX": 14,
    "PCOORD": 20,
    "VIEWPORT_INDEX": 21,
    "LAYER": 22,
}


def can_be_passed(semantic: str) -> bool:
    return semantic in _UNLINKED or semantic in _NUMBERS or semantic in _FIRST_IDS


def link_id(semantic: str, index: int) -> int:
    """The `spi_sid` by which an output finds its input; 0 if it is no parameter (D4)."""
    if semantic in _UNLINKED:
        return 0
    if semantic in _FIRST_IDS and _FIRST_IDS[semantic] + index <= _LAST_IDS[semantic]:
        return _FIRST_IDS[semantic] + index
    if semantic in _NUMBERS and index < 8:
        return (128 | _NUMBERS[semantic] << 3 | index) + 1
    raise ShaderError(f"the driver cannot pass {semantic}[{index}] from one stage to the next")


def describe(register: int, semantic: str, semantic_index: int) -> Entry:
    return {"index": register, "semantic": semantic, "semantic_index": semantic_index}


def numeric_property(shader: Shader, name: str, default: int = 0) -> int:
    return int(shader.properties.get(name, default))
