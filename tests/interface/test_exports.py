from pathlib import Path

import pytest
from expanding import EVERY, MODERN, assert_right, expanded, exports, named

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.key import ShaderKey

PIXEL, POSITION, PARAMETER = range(3)


def writing(stage, *semantics, head=""):
    """A shader that copies an input of its own to each output."""
    lines = [stage, head]
    for n, semantic in enumerate(semantics):
        kind = f", GENERIC[{n}], PERSPECTIVE" if stage == "FRAG" else ""
        lines += [f"DCL IN[{n}]{kind}", f"DCL OUT[{n}], {semantic}"]
    return "\n".join([*lines, *[f"MOV OUT[{n}], IN[{n}]" for n in range(len(semantics))], "END"])


@pytest.mark.parametrize(
    ("semantics", "channels"),
    [
        (["STENCIL"], "y"),
        (["STENCIL", "POSITION"], "xy"),
        (["POSITION", "SAMPLEMASK", "STENCIL"], "xyz"),
    ],
)
def test_depth_stencil_and_mask_share_one_export(semantics, channels):
    text = writing("FRAG", *semantics, "COLOR")
    assert exports(expanded(text)) == [(PIXEL, 0, "xyzw"), (PIXEL, 61, channels)]
    assert_right(text)


def test_stencil_alone_still_exports_a_colour():
    text = writing("FRAG", "STENCIL")
    shader = expanded(text)
    assert exports(shader) == [(PIXEL, 0, ""), (PIXEL, 61, "y")]
    assert shader.binding["nr_ps_color_exports"] == 1
    assert_right(text)


@pytest.mark.parametrize("target", EVERY)
def test_no_hole_below_the_highest_colour(target):
    shader = expanded(writing("FRAG", "COLOR[2]"), target)
    fillers = [] if target in MODERN else [(PIXEL, 0, ""), (PIXEL, 1, "")]
    assert exports(shader) == [*fillers, (PIXEL, 2, "xyzw")]
    assert shader.binding["ps_color_export_mask"] == 0xF11


@pytest.mark.parametrize("target", EVERY)
def test_one_colour_for_all_buffers(target):
    text = writing("FRAG", "COLOR", head="PROPERTY FS_COLOR0_WRITES_ALL_CBUFS 1")
    shader = expanded(text, target, color_buffers=3)
    assert len(exports(shader)) == (3 if target in MODERN else 1)
    assert shader.binding["fs_write_all"]
    assert_right(text, [target], color_buffers=3)


@pytest.mark.parametrize(
    ("key", "colours"), [({"color_buffers": 1}, 1), ({"dual_source": True}, 2), ({}, 3)]
)
def test_colours_without_a_buffer_go_and_so_do_their_inputs(key, colours):
    text = writing("FRAG", "COLOR", "COLOR[1]", "COLOR[2]")
    shader = expanded(text, **key)
    assert len(exports(shader)) == len(shader.binding["inputs"]) == colours
    assert_right(text, ["r700", "cayman"], **key)


def test_alpha_to_one():
    text = writing("FRAG", "COLOR")
    assert len(named(expanded(text, alpha_to_one=True), "interpolate")) == 3
    assert_right(text, alpha_to_one=True)


def test_a_vertex_shader_always_exports_a_position_and_a_parameter():
    assert exports(expanded("VERT\nEND")) == [(POSITION, 60, ""), (PARAMETER, 0, "")]


def test_the_misc_vector_is_merged_and_distances_follow_it():
    outputs = ["CLIPDIST", "POSITION", "LAYER", "PSIZE", "EDGEFLAG", "VIEWPORT_INDEX", "FOG"]
    text = writing("VERT", *outputs)
    shader = expanded(text)
    assert [e[1:] for e in exports(shader) if e[0] == POSITION] == [
        (60, "xyzw"),
        (61, "xyzw"),
        (62, "xyzw"),
    ]
    linked = [entry for entry in shader.binding["outputs"] if entry["spi_sid"]]
    assert [entry.get("param", entry["base"]) for entry in linked] == [0, 1, 2, 3]
    assert_right(text)


@pytest.mark.parametrize("planes", [0b101, 0b10000001])
@pytest.mark.parametrize("outputs", [["POSITION"], ["POSITION", "CLIPVERTEX", "PSIZE"]])
def test_clip_planes(outputs, planes):
    text = writing("VERT", *outputs)
    shader = expanded(text, clip_planes=planes)
    assert len(named(shader, "kcache")) == 8
    assert shader.binding["clip_dist_write"] == planes
    assert_right(text, ["r600", "evergreen"], clip_planes=planes)


def test_the_primitive_id_goes_last_under_the_name_that_a_fragment_shader_reads():
    binding = expanded(writing("VERT", "GENERIC[0]", "POSITION"), export_primitive_id=True).binding
    reader = "FRAG\nDCL IN[0], PRIM_ID, CONSTANT\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND"
    wanted = expanded(reader).binding
    added = binding["outputs"][-1]
    assert (binding["vs_as_gs_a"], wanted["gs_prim_id_input"], added["base"]) == (True, True, 1)
    assert added["spi_sid"] == wanted["inputs"][wanted["ps_prim_id_input"]]["spi_sid"] == 0xC9


def test_properties_reach_the_driver_as_numbers_or_names():
    head = "PROPERTY FS_EARLY_DEPTH_STENCIL 0\nPROPERTY FS_COORD_ORIGIN LOWER_LEFT"
    binding = expanded(writing("FRAG", "COLOR", head=head)).binding
    assert (binding["early_depth_stencil"], binding["coord_origin"]) == (0, "LOWER_LEFT")


def test_stream_output():
    text = writing("VERT", "POSITION", "GENERIC[0]")
    captures = "1.zw:0:0,0.yzw:0:2,1.x:3:5"
    assert expanded(text, stream_output=captures).binding["enabled_stream_buffers_mask"] == 0b1001
    assert_right(text, stream_output=captures)


def test_outputs_follow_the_ring_layout_of_the_geometry_shader():
    text = writing("VERT", "POSITION", "GENERIC[3]", "GENERIC[4]")
    key = {"as_es": True, "ring_layout": "generic[4], COLOR, POSITION"}
    shader = expanded(text, **key)
    assert [(entry["index"], entry["base"]) for entry in shader.binding["outputs"]] == [
        (0, 2),
        (2, 0),
    ]
    assert not exports(shader)
    assert_right(text, **key)


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        (writing("FRAG", "GENERIC[0]"), {}, "no output GENERIC"),
        (writing("FRAG", "COLOR", "COLOR"), {}, "two outputs are COLOR"),
        (writing("VERT", "POSITION", "POSITION"), {}, "two outputs are POSITION"),
        (writing("VERT", "POSITION"), {"as_es": True, "ring_layout": "POSITON"}, "is no input"),
        (writing("VERT", "POSITION"), {"as_es": True, "ring_layout": "GENERIC[3"}, "is no input"),
        (writing("VERT", "TEXCOORD[9]"), {}, "cannot pass TEXCOORD"),
        (writing("VERT", "POSITION"), {"clip_planes": 256}, "mask of 8 bits"),
        (writing("VERT", "CLIPDIST", head="PROPERTY NUM_CLIPDIST_ENABLED 9"), {}, "at most 8 clip"),
        (writing("FRAG", "COLOR"), {"color_buffers": 9}, "at most 8"),
        (writing("VERT", "GENERIC[250]"), {}, "cannot pass GENERIC"),
        (writing("VERT", "CLIPDIST[1]"), {}, "clip distances"),
        (writing("VERT", "POSITION"), {"stream_output": "0.xz:0:0"}, "is not REGISTER"),
        (writing("VERT", "POSITION"), {"stream_output": "4.x:0:0"}, "names no output"),
    ],
)
def test_refusals(text, key, cause):
    with pytest.raises(ShaderError, match=cause):
        expanded(text, **key)


def test_the_manual_names_every_key():
    manual = (Path(__file__).parent.parent.parent / "docs" / "driver.md").read_text()
    assert [name for name in ShaderKey._fields if f"| `{name}` |" not in manual] == []
