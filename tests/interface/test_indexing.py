import pytest
from expanding import EVERY, MODERN, assert_right, expanded, named

from slotwise.artifacts.errors import ShaderError


def array_shader(length, mask):
    """Fills an array in a loop, overwrites one element and reads another."""
    return f"""VERT
    DCL IN[0..1]
    DCL OUT[0], GENERIC[0]
    DCL TEMP[0..1]
    DCL TEMP[2..{length + 1}], ARRAY(1)
    DCL ADDR[0]
    IMM[0] INT32 {{0, 1, {length}, 0}}
    MOV TEMP[0], IMM[0].xxxx
    BGNLOOP
      USEQ TEMP[1].x, TEMP[0], IMM[0].zzzz
      UIF TEMP[1].xxxx
        BRK
      ENDIF
      UARL ADDR[0].x, TEMP[0]
      UADD TEMP[ADDR[0].x+2](1).{mask}, IN[0], TEMP[0].xxxx
      UADD TEMP[0].x, TEMP[0], IMM[0].yyyy
    ENDLOOP
    UMOD TEMP[1], IN[1], IMM[0].zzzz
    UARL ADDR[0].x, TEMP[1].xxxx
    MOV TEMP[ADDR[0].x+2](1).x, IN[0].wwww
    UARL ADDR[0].x, TEMP[1].yyyy
    UADD OUT[0].{mask}, TEMP[ADDR[0].x+2](1), TEMP[3]
    END"""


@pytest.mark.parametrize(
    ("length", "mask", "means"),
    [(3, "x", None), (24, "xy", "array_read"), (150, "xyzw", "scratch_read")],
)
def test_an_array_takes_the_cheapest_form(length, mask, means):
    text = array_shader(length, mask)
    shader = expanded(text)
    used = [name for name in ("array_read", "scratch_read") if named(shader, name)]
    assert used == ([means] if means else [])
    assert shader.binding["scratch"] == (length if means == "scratch_read" else 0)
    assert_right(text)


@pytest.mark.parametrize(("length", "access"), [(24, "array_read"), (150, "scratch_read")])
def test_a_computed_index_is_clamped_to_its_array(length, access):
    reads = named(expanded(array_shader(length, "xyzw")), access)
    indices = [read.args[0] for read in reads if read.args[0].op.name != "const"]
    assert {(index.op.name, index.args[1].attrs[0]) for index in indices} == {("umin", length - 1)}


@pytest.mark.parametrize("length", [2, 3, 5, 8, 13])
def test_a_table_read_once_needs_no_registers(length):
    rows = "\n".join(f"IMM[{n + 1}] INT32 {{{n * n + 7}, 0, 0, 0}}" for n in range(length))
    text = f"""VERT
    DCL IN[0]
    DCL OUT[0], GENERIC[0]
    DCL TEMP[0]
    DCL ADDR[0]
    IMM[0] INT32 {{{length}, 0, 0, 0}}
    {rows}
    UMOD TEMP[0].x, IN[0], IMM[0]
    UARL ADDR[0].x, TEMP[0]
    MOV OUT[0].x, IMM[ADDR[0].x+1]
    END"""
    assert not named(expanded(text), "array_write")
    assert_right(text, ["evergreen"])


def indexing(declarations, instruction):
    return f"""FRAG
    DCL IN[0], GENERIC[0], PERSPECTIVE
    DCL OUT[0], COLOR
    DCL CONST[0][0]
    DCL ADDR[0]
    DCL TEMP[0]
    {declarations}
    IMM[0] INT32 {{1, 0, 0, 0}}
    AND TEMP[0].x, CONST[0][0], IMM[0]
    UARL ADDR[0].x, TEMP[0]
    {instruction}
    END"""


@pytest.mark.parametrize("target", EVERY)
@pytest.mark.parametrize(
    ("declarations", "instruction"),
    [
        ("DCL SAMP[0..1]", "TEX OUT[0], IN[0], SAMP[ADDR[0].x], 2D"),
        ("DCL CONST[1][0..3]\nDCL CONST[2][0..3]", "MOV OUT[0], CONST[ADDR[0].x+1][ADDR[0].x+2]"),
    ],
)
def test_units_are_indexed_by_register_or_else_by_selects(declarations, instruction, target):
    text = indexing(declarations, instruction)
    assert len(named(expanded(text, target), "set_index")) == (target in MODERN)
    assert_right(text, [target])


def test_selects_read_only_the_buffers_that_are_declared():
    read = "MOV OUT[0], CONST[ADDR[0].x+1][ADDR[0].x+2]"
    text = indexing("DCL CONST[1][0..3]\nDCL CONST[2][0..3]", read)
    fetched = {dict(f.fields).get("buffer_id", 0) for f in named(expanded(text, "r700"), "VFETCH")}
    assert {1, 2} <= fetched <= {0, 1, 2}


def test_an_index_register_set_in_a_branch_is_set_again_after_it():
    lookup = "TEX TEMP[0], {}, SAMP[ADDR[0].x], 2D"
    lines = ["IF IN[0].zzzz", lookup.format("IN[0]"), "ENDIF", lookup.format("TEMP[0]")]
    text = indexing("DCL SAMP[0..1]", "\n".join([*lines, "MOV OUT[0], TEMP[0]"]))
    assert len(named(expanded(text), "set_index")) == 2


def test_the_size_of_an_indexed_cube_array():
    size = "TXQ OUT[0].xyz, IMM[0].yyyy, SAMP[ADDR[0].x+3], CUBEARRAY"
    assert_right(indexing("DCL SAMP[0..4]", size), MODERN)


@pytest.mark.parametrize(
    ("instruction", "feature"),
    [
        ("TG4 OUT[0], IN[0], IMM[0], SAMP[0], 2D", "texture gather"),
        ("TEX OUT[0], IN[0], SAMP[0], CUBEARRAY", "cube map arrays"),
        ("DDX_FINE OUT[0], IN[0]", "fine derivatives"),
        ("INTERP_CENTROID OUT[0], IN[0]", "interpolation at a centroid"),
        ("LOAD OUT[0], BUFFER[0], IMM[0].yyyy", "images or shader buffers"),
    ],
)
def test_older_chips_name_what_they_lack(instruction, feature):
    text = indexing("DCL SAMP[0]\nDCL BUFFER[0]", instruction)
    with pytest.raises(ShaderError, match=f"r700 has no {feature}") as raised:
        expanded(text, "r700")
    assert instruction in text.split("\n")[raised.value.line - 1]
