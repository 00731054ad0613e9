"""Code compiled under a shader key does what the key asks, and other code does not."""

import pytest
from harness import compiled, pipeline, shader, verdict

from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify

COLOUR = shader(
    """
    PROPERTY FS_COLOR0_WRITES_ALL_CBUFS 1; DCL IN[0], COLOR, COLOR
    DCL OUT[1], POSITION; DCL OUT[2], STENCIL
    MUL OUT[0], IN[0], IN[1]; MOV OUT[1].z, IN[1].xxxx; F2U OUT[2].y, CONST[0][0]
    """,
    "FRAG",
)
TWO_COLOURS = shader("MOV OUT[0], IN[0]; MUL OUT[1], IN[0], IN[0]; MOV OUT[2], IN[1]", "FRAG")
VERTEX = shader(
    """
    DCL OUT[0], POSITION; DCL OUT[1], CLIPVERTEX; DCL OUT[2], PSIZE; DCL OUT[3], EDGEFLAG
    DCL OUT[4], FOG; DCL OUT[6], LAYER
    MOV OUT[0], IN[0]; ADD OUT[1], IN[0], IN[1]; MOV OUT[2].x, IN[1].yyyy; MOV OUT[4], IN[1]
    SLT OUT[3], IN[1], {0.5}; MUL OUT[5], IN[0], IN[1]; MOV OUT[6], CONST[0][0]
    """
)
GEOMETRY = shader(
    """
    PROPERTY GS_INPUT_PRIMITIVE POINTS; PROPERTY GS_OUTPUT_PRIMITIVE POINTS
    PROPERTY GS_MAX_OUTPUT_VERTICES 2; DCL IN[][0], POSITION; DCL OUT[0], POSITION
    MOV OUT[0], IN[0][0]; MOV OUT[1], -IN[0][0]; EMIT {0}; MOV OUT[0], IN[0][0].wzyx; EMIT {0}
    """,
    "GEOM",
)
ADJACENT = shader(
    """
    PROPERTY GS_INPUT_PRIMITIVE TRIANGLES_ADJACENCY; PROPERTY GS_MAX_OUTPUT_VERTICES 1
    DCL IN[][0], POSITION; DCL OUT[0], POSITION
    AND TEMP[0], CONST[0][0], {3}; UARL ADDR[0].x, TEMP[0]
    ADD OUT[0], IN[5][0], IN[ADDR[0].x][0]; EMIT {0}
    """,
    "GEOM",
)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("text", "key"),
    [
        (COLOUR, "color_buffers=3 two_sided_color=1 alpha_to_one=1"),
        (TWO_COLOURS, "color_buffers=2"),
        (TWO_COLOURS, "color_buffers=1 dual_source=1"),
        (VERTEX, ""),
        (VERTEX, "clip_planes=37 stream_output=5.yz:1:0,0.xyzw:0:3"),
        (VERTEX, "export_primitive_id=1"),
        (ADJACENT, "adjacency_strip=1"),
        (GEOMETRY, "adjacency_strip=1 export_primitive_id=1"),
        (VERTEX, "as_es=1"),
        (VERTEX, "as_es=1 ring_layout=GENERIC[5],POSITION"),
        (GEOMETRY, "clip_planes=3 stream_output=1.xyz:2:1"),
    ],
    ids=lambda value: value.split("\n")[0],
)
def test_keyed_shader_is_right(target, text, key):
    found = verdict(text, target, key=tuple(key.split()))
    assert found.status == RIGHT, found.detail


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (COLOUR, "color_buffers=2"),
        (COLOUR, "two_sided_color=1"),
        (COLOUR, "alpha_to_one=1"),
        (VERTEX, "clip_planes=1"),
        (VERTEX, "stream_output=0.x:0:0"),
        (VERTEX, "export_primitive_id=1"),
        (ADJACENT, "adjacency_strip=1"),
        (VERTEX, "as_es=1"),
    ],
    ids=lambda value: value.split("\n")[0],
)
def test_code_that_ignores_the_key_is_wrong(text, key):
    asked = pipeline("evergreen", key=(key,)).options.key
    binary = compiled(text, "evergreen")
    copy = compiled(text, "evergreen", key=("copy_shader=1",)) if text is ADJACENT else None
    assert verify(parse(text)[0], binary, TARGETS["evergreen"], asked, copy).status == WRONG
