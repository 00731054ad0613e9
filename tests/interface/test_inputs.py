import pytest
from expanding import EVERY, MODERN, assert_right, expanded, named

from slotwise.artifacts.errors import ShaderError


def fragment(declarations, *code):
    lines = [f"DCL {line}" for line in declarations]
    head = ["DCL OUT[0], COLOR", "DCL TEMP[0..1]", "DCL CONST[0][0]", "IMM[0] INT32 {3, 7, 0, 0}"]
    return "\n".join(["FRAG", *lines, *head, *code, "END"])


MODES = fragment(
    [
        "IN[0], GENERIC[0], LINEAR",
        "IN[1], GENERIC[1], PERSPECTIVE, SAMPLE",
        "IN[2], GENERIC[2], PERSPECTIVE, CENTROID",
        "IN[3], GENERIC[3], CONSTANT",
        "IN[4], POSITION, LINEAR",
        "IN[5], GENERIC[4], PERSPECTIVE",
    ],
    "MAD TEMP[0].x, IN[0].yyyy, IN[2], IN[3].zzzz",
    "MAD OUT[0], TEMP[0].xxxx, IN[4], IN[5].wwww",
)


def test_unread_inputs_take_no_parameter_and_no_pair():
    shader = expanded(MODES)
    places = [
        (e["index"], e.get("param"), e.get("ij"), e.get("gpr")) for e in shader.binding["inputs"]
    ]
    assert places == [
        (0, 0, 2, None),
        (2, 1, 1, None),
        (3, 2, None, None),
        (5, 3, 0, None),
        (4, None, None, 2),
    ]
    assert len(named(shader, "interpolate")) == 3
    assert_right(MODES)


def test_older_chips_load_one_register_for_each_entry():
    binding = expanded(MODES, "r700").binding
    assert [entry["gpr"] for entry in binding["inputs"]] == [0, 1, 2, 3, 4]
    assert binding["min_gprs"] == 5


def test_position_avoids_the_pair_that_the_driver_always_enables():
    text = fragment(["IN[0], POSITION, LINEAR"], "MOV OUT[0], IN[0]")
    assert expanded(text).binding["inputs"][0]["gpr"] == 1


@pytest.mark.parametrize("face", [[], ["IN[2], FACE, CONSTANT"]])
def test_two_sided_colour(face):
    colours = ["IN[0], COLOR, COLOR", "IN[1], COLOR[1], CONSTANT"]
    text = fragment([*colours, *face], "ADD OUT[0], IN[0], IN[1]")
    entries = expanded(text, two_sided_color=True).binding["inputs"]
    assert [entry["semantic"] for entry in entries] == ["COLOR"] * 2 + ["BCOLOR"] * 2 + ["FACE"]
    assert_right(text, two_sided_color=True)


@pytest.mark.parametrize("sampling", ["", ", CENTROID", ", SAMPLE"])
@pytest.mark.parametrize(
    "read",
    [
        "INTERP_CENTROID TEMP[0], IN[0]",
        "INTERP_OFFSET TEMP[0], IN[0], CONST[0][0]",
        "INTERP_SAMPLE TEMP[0], IN[0], IMM[0].xxxx",
        "AND TEMP[1].x, CONST[0][0], IMM[0].yyyy\nINTERP_SAMPLE TEMP[0], IN[0], TEMP[1].xxxx",
    ],
)
def test_an_input_read_at_its_own_place_and_at_another(read, sampling):
    declarations = [f"IN[0], GENERIC[0], PERSPECTIVE{sampling}", "SV[0], SAMPLEID"]
    assert_right(fragment(declarations, read, "ADD OUT[0], TEMP[0], IN[0].wzyx"), MODERN)


@pytest.mark.parametrize(
    ("semantics", "targets"),
    [
        (["FACE", "SAMPLEID"], EVERY),
        (["SAMPLEPOS", "POSITION"], EVERY),
        (["SAMPLEMASK", "FACE"], MODERN),
        (["SAMPLEMASK", "SAMPLEID"], MODERN),
        (["HELPER_INVOCATION", "FACE"], MODERN),
    ],
)
def test_fragment_system_values(semantics, targets):
    declarations = [f"SV[{n}], {semantic}" for n, semantic in enumerate(semantics)]
    assert_right(fragment(declarations, "MOV OUT[0].x, SV[0]", "MOV OUT[0].y, SV[1].xxxx"), targets)


def test_the_derivatives_of_a_vector_are_one_fetch():
    text = fragment(["IN[0], GENERIC[0], LINEAR"], "DDX TEMP[0], IN[0]", "DDY OUT[0].xyz, TEMP[0]")
    assert len(named(expanded(text), "fetch_quad")) == 2
    assert_right(text)


def test_coarse_and_fine_derivatives_do_not_share_a_fetch():
    code = ["DDX OUT[0].xy, IN[0]", "DDX_FINE OUT[0].zw, IN[0]"]
    assert_right(fragment(["IN[0], GENERIC[0], LINEAR"], *code), MODERN)


def test_a_vertex_shader_reserves_the_registers_of_unread_elements():
    assert expanded("VERT\nDCL IN[0]\nDCL IN[5]\nEND").binding["min_gprs"] == 7


# The simulator reads the same tables as the compiler, so it would not notice a wrong row.
@pytest.mark.parametrize(
    ("stage", "declaration", "source", "place"),
    [
        ("VERT", "SV[0], VERTEXID", "SV[0].xxxx", (0, 0)),
        ("VERT", "SV[0], INSTANCEID", "SV[0].xxxx", (0, 3)),
        ("GEOM", "SV[0], PRIM_ID", "SV[0].xxxx", (0, 2)),
        ("GEOM", "SV[0], INVOCATIONID", "SV[0].xxxx", (1, 3)),
        ("GEOM", "IN[][0], POSITION", "IN[2][0]", (0, 3)),
        ("GEOM", "IN[][0], POSITION", "IN[5][0]", (1, 2)),
        ("COMP", "SV[0], THREAD_ID", "SV[0].zzzz", (0, 2)),
        ("COMP", "SV[0], BLOCK_ID", "SV[0].yyyy", (1, 1)),
        ("FRAG", "SV[0], SAMPLEMASK", "SV[0].xxxx", (1, 2)),
        ("FRAG", "SV[0], SAMPLEID", "SV[0].xxxx", (1, 3)),
    ],
)
def test_where_a_system_value_arrives(stage, declaration, source, place):
    primitive = "PROPERTY GS_INPUT_PRIMITIVE TRIANGLES_ADJACENCY" if stage == "GEOM" else ""
    text = f"""{stage}
    {primitive}
    DCL {declaration}
    DCL BUFFER[0]
    IMM[0] INT32 {{0, 0, 0, 0}}
    STORE BUFFER[0].x, IMM[0].xxxx, {source}
    END"""
    assert [instr.attrs for instr in named(expanded(text), "preloaded")] == [place]


def test_a_work_group_holds_at_most_1024_threads():
    text = "COMP\nPROPERTY CS_FIXED_BLOCK_WIDTH 32\nPROPERTY CS_FIXED_BLOCK_HEIGHT {}\nEND"
    assert expanded(text.format(32)).binding["block_size"] == [32, 32, 0]
    with pytest.raises(ShaderError, match="at most 1024 threads, not 1056"):
        expanded(text.format(33))


def test_a_system_value_that_the_driver_lacks():
    with pytest.raises(ShaderError, match="no DRAWID"):
        expanded("VERT\nDCL SV[0], DRAWID\nDCL OUT[0], POSITION\nMOV OUT[0], SV[0]\nEND")
