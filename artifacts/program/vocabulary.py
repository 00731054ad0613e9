"""TGSI's words for stages, varyings and properties, which the SSA form uses too."""

from typing import Any, Final

from slotwise.artifacts.program.program import VERTICES_IN

STAGES: Final = ("VS", "FS", "GS", "CS")
INTERPOLATIONS: Final = ("CONSTANT", "LINEAR", "PERSPECTIVE", "COLOR")
SAMPLINGS: Final = ("CENTROID", "SAMPLE")
STREAMS: Final = 4
SEMANTICS: Final = frozenset(
    """POSITION COLOR BCOLOR FOG PSIZE GENERIC NORMAL FACE EDGEFLAG PRIM_ID INSTANCEID VERTEXID
    STENCIL CLIPDIST CLIPVERTEX GRID_SIZE BLOCK_ID BLOCK_SIZE THREAD_ID TEXCOORD PCOORD
    VIEWPORT_INDEX LAYER SAMPLEID SAMPLEPOS SAMPLEMASK INVOCATIONID VERTEXID_NOBASE BASEVERTEX
    HELPER_INVOCATION BASEINSTANCE DRAWID WORK_DIM SUBGROUP_SIZE SUBGROUP_INVOCATION
    SUBGROUP_EQ_MASK SUBGROUP_GE_MASK SUBGROUP_GT_MASK SUBGROUP_LE_MASK SUBGROUP_LT_MASK
    VIEWPORT_MASK""".split()  # noqa: SIM905
)
BLOCK_SIZES: Final = ("CS_FIXED_BLOCK_WIDTH", "CS_FIXED_BLOCK_HEIGHT", "CS_FIXED_BLOCK_DEPTH")

_NUMERIC: Final = """GS_MAX_OUTPUT_VERTICES GS_INVOCATIONS FS_COLOR0_WRITES_ALL_CBUFS
    FS_DEPTH_LAYOUT VS_PROHIBIT_UCPS VS_WINDOW_SPACE_POSITION NUM_CLIPDIST_ENABLED
    NUM_CULLDIST_ENABLED FS_EARLY_DEPTH_STENCIL FS_POST_DEPTH_COVERAGE LEGACY_MATH_RULES
    LAYER_VIEWPORT_RELATIVE FS_BLEND_EQUATION_ADVANCED SEPARABLE_PROGRAM"""
# The words that each property may have for its value. One with none takes a number.
PROPERTIES: Final[dict[str, tuple[str, ...]]] = {
    "GS_INPUT_PRIMITIVE": tuple(VERTICES_IN),
    "GS_OUTPUT_PRIMITIVE": ("POINTS", "LINE_STRIP", "TRIANGLE_STRIP"),
    "FS_COORD_ORIGIN": ("UPPER_LEFT", "LOWER_LEFT"),
    "FS_COORD_PIXEL_CENTER": ("HALF_INTEGER", "INTEGER"),
    "NEXT_SHADER": ("VERT", "FRAG", "GEOM", "TESS_CTRL", "TESS_EVAL", "COMP"),
    **dict.fromkeys([*_NUMERIC.split(), *BLOCK_SIZES], ()),
}
_LONGEST_NUMBER: Final = 9


def property_fault(name: str, value: object) -> str:
    """Empty if all is well. A property of an unknown name is a plugin's own business."""
    choices = PROPERTIES.get(name)
    if choices:
        return "" if value in choices else f"{name} is one of {', '.join(choices)}"
    if not isinstance(value, str):
        return f"the value of {name} is no text"
    is_number = value.isascii() and value.isdigit() and len(value) <= _LONGEST_NUMBER
    return "" if is_number or choices is None else f"{name} takes a small number"


def properties_fault(properties: dict[str, Any]) -> str:
    faults = [property_fault(name, value) for name, value in properties.items()]
    return "; ".join(filter(None, faults))


def field_fault(record: Any, model: Any) -> str:
    """Holds a declaration or a variable against a sound one, for the types and shared fields."""
    for name, value, usual in zip(model._fields, record, model, strict=True):
        if type(value) is not type(usual):
            return f"its {name} is no {type(usual).__name__}"
        numbers = value if usual == () else [value] if type(value) is int else []
        if not all(type(number) is int and 0 <= number < 1 << 32 for number in numbers):
            return f"its {name} is out of range"
    if record.interpolation and record.interpolation not in INTERPOLATIONS:
        return f"its interpolation is none of {', '.join(INTERPOLATIONS)}"
    if record.sampling and record.sampling not in SAMPLINGS:
        return f"its sampling is none of {', '.join(SAMPLINGS)}"
    if record.mask > 15:
        return "its mask names a channel that is not x, y, z or w"
    if len(record.streams) not in (0, 4) or max([0, *record.streams]) >= STREAMS:
        return f"it needs a stream from 0 to {STREAMS - 1} for each of four channels"
    return ""
