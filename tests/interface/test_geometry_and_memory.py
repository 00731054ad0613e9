import pytest
from compiling import compiled
from expanding import MODERN, assert_right, expanded, named

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.key import ShaderKey
from slotwise.stages.assembly.assemble import assemble
from slotwise.stages.assembly.decode import decode
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.target.cf_ops import CF_OPS
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify


def geometry(body):
    return f"""GEOM
    PROPERTY GS_INPUT_PRIMITIVE TRIANGLES_ADJACENCY
    PROPERTY GS_OUTPUT_PRIMITIVE POINTS
    PROPERTY GS_MAX_OUTPUT_VERTICES 6
    DCL IN[][0], POSITION
    DCL IN[][1], GENERIC[0]
    DCL SV[0], INVOCATIONID
    DCL OUT[0], POSITION
    DCL OUT[1], GENERIC[0]
    DCL TEMP[0..1]
    DCL ADDR[0]
    IMM[0] INT32 {{0, 1, 6, 0}}
    {body}
    END"""


IN_LINE = geometry("""
    MOV OUT[0], IN[5][0]
    MOV OUT[1].x, SV[0].xxxx
    EMIT IMM[0].xxxx
    ENDPRIM IMM[0].xxxx
    MOV OUT[0], IN[2][0]
    MOV OUT[1].x, IN[3][1]
    EMIT IMM[0].xxxx""")
LOOPING = geometry("""
    MOV TEMP[0], IMM[0].xxxx
    BGNLOOP
      USEQ TEMP[1].x, TEMP[0], IMM[0].zzzz
      UIF TEMP[1].xxxx
        BRK
      ENDIF
      UARL ADDR[0].x, TEMP[0]
      MOV OUT[0], IN[ADDR[0].x][0]
      MOV OUT[1], IN[ADDR[0].x][1]
      IF IN[0][1].xxxx
        EMIT IMM[0].xxxx
      ENDIF
      UADD TEMP[0].x, TEMP[0], IMM[0].yyyy
    ENDLOOP""")


def test_vertices_emitted_in_line_need_no_index():
    writes = named(expanded(IN_LINE), "MEM_RING")
    assert [dict(write.fields).get("array_base", 0) for write in writes] == [0, 4, 8, 12]
    assert {len(write.args) for write in writes} == {4}
    assert_right(IN_LINE)


def test_vertices_emitted_in_a_loop():
    assert_right(LOOPING)


def test_an_array_of_inputs_is_indexed_within_its_vertex():
    body = "AND TEMP[0], SV[0].xxxx, IMM[0].yyyy\nUARL ADDR[0].x, TEMP[0]\n"
    text = geometry(f"{body}MOV OUT[0], IN[4][ADDR[0].x+2](1)\nEMIT IMM[0].xxxx")
    declared = "PROPERTY GS_INVOCATIONS 2\nDCL IN[][2..3], ARRAY(1), GENERIC[1]\nDCL SV[0]"
    assert_right(text.replace("DCL SV[0]", declared))


def test_the_copy_shader_captures_each_stream():
    text = geometry("""
    MOV OUT[0], IN[0][0]
    MOV OUT[1], IN[0][1]
    EMIT IMM[0].xxxx
    MOV OUT[0], IN[1][0]
    MOV OUT[1], IN[1][1]
    EMIT IMM[0].yyyy""")
    key = {"stream_output": "0.xy:0:0,1.xyzw:1:0:1"}
    binding = expanded(text, copy_shader=True, **key).binding
    assert binding["ring_item_sizes"] == [32, 32, 0, 0]
    assert binding["enabled_stream_buffers_mask"] == 0x21
    assert_right(text, MODERN, **key)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [("MEM_STREAM0_BUF1", "writes a vertex of"), ("EXPORT", "not rasterised")],
)
def test_a_copy_shader_must_keep_the_streams_apart(wrong, cause):
    text, chip = geometry("MOV OUT[0], IN[0][0]\nEMIT IMM[0].yyyy"), TARGETS["evergreen"]
    key = {"stream_output": "0.xy:1:0:1"}
    copy = compiled(text, copy_shader=1, **key)
    assembly = decode(copy.code, chip)
    [write] = [cf for cf in assembly.cf if cf.op.name == "MEM_STREAM1_BUF1"]
    write.op, write.fields = CF_OPS[wrong], {}
    damaged = Binary(assemble(assembly, chip), copy.binding, {})
    assert cause in verify(parse(text)[0], compiled(text), chip, ShaderKey(**key), damaged).detail


def compute(declarations, body):
    return f"""COMP
    PROPERTY CS_FIXED_BLOCK_WIDTH 4
    PROPERTY CS_FIXED_BLOCK_HEIGHT 1
    PROPERTY CS_FIXED_BLOCK_DEPTH 1
    DCL SV[0], THREAD_ID
    DCL SV[1], GRID_SIZE
    DCL BUFFER[0]
    DCL TEMP[0..2]
    {declarations}
    IMM[0] INT32 {{4, 3, 5, 0}}
    SHL TEMP[0].x, SV[0], IMM[0]
    UADD TEMP[1], SV[0].xxxx, SV[1].xyzx
    {body}
    STORE BUFFER[0].x, TEMP[0].xxxx, TEMP[2]
    END"""


SPACES = {
    "buffer": ("DCL BUFFER[1]", "BUFFER[1], TEMP[0].xxxx"),
    "shared": ("DCL MEMORY[0], SHARED", "MEMORY[0], TEMP[0].xxxx"),
    "counter": ("DCL HWATOMIC[2][5]", "HWATOMIC[2][5], IMM[0].wwww"),
    "image": ("DCL IMAGE[0], 1D_ARRAY, PIPE_FORMAT_R32_UINT, WR", "IMAGE[0], SV[0].xxxx"),
}


@pytest.mark.parametrize("space", SPACES)
def test_atomics_and_a_load_after_them(space):
    declaration, place = SPACES[space]
    tail = ", 1D_ARRAY" if space == "image" else ""
    steps = [
        f"ATOMXCHG TEMP[2].x, {place}, IMM[0].yyyy{tail}",
        f"ATOMCAS TEMP[2].x, {place}, IMM[0].yyyy, TEMP[1].yyyy{tail}",
    ]
    for name in ("UADD", "XOR", "IMAX", "OR", "UMIN"):
        steps.append(f"ATOM{name} TEMP[1].z, {place}, TEMP[1].xxxx{tail}")
    steps += [f"LOAD TEMP[1].x, {place}{tail}", "UMAD TEMP[2].x, TEMP[2], IMM[0].zzzz, TEMP[1]"]
    assert_right(compute(declaration, "\n".join(steps)), MODERN)


def test_an_unread_atomic_fetches_nothing():
    body = "ATOMUADD TEMP[1].y, BUFFER[0], IMM[0].xxxx, TEMP[1]\nMOV TEMP[2], TEMP[1].xxxx"
    assert not named(expanded(compute("", body)), "VFETCH")


def test_counters_in_use_are_packed_into_ranges():
    body = "\n".join(
        f"ATOMUADD TEMP[2].x, HWATOMIC[{place}], IMM[0].wwww, TEMP[1]"
        for place in ("0][7", "1][2", "0][6")
    )
    text = compute("DCL HWATOMIC[0][0..9]\nDCL HWATOMIC[1][2]", body)
    assert expanded(text, first_counter=2).binding["atomics"] == [
        {"start": 6, "end": 7, "buffer_id": 0, "hw_idx": 2},
        {"start": 2, "end": 2, "buffer_id": 1, "hw_idx": 4},
    ]
    assert_right(text, MODERN, first_counter=2)


@pytest.mark.parametrize("target", ["2D", "3D", "CUBEARRAY", "BUFFER"])
def test_image_stores_and_sizes(target):
    body = f"STORE IMAGE[1], SV[0].xxxx, TEMP[1], {target}\nRESQ TEMP[1], IMAGE[1], {target}"
    last = {"2D": "y", "BUFFER": "x"}.get(target, "z")
    declaration = f"DCL IMAGE[1], {target}, PIPE_FORMAT_R32G32B32A32_UINT, WR"
    assert_right(compute(declaration, f"{body}\nMOV TEMP[2], TEMP[1].{last * 4}"), MODERN)


def test_shared_memory_passes_vectors_across_a_barrier():
    body = """STORE MEMORY[0].xyw, TEMP[0].xxxx, TEMP[1]
    BARRIER
    LOAD TEMP[1].yw, MEMORY[0], IMM[0].wwww
    UADD TEMP[2].x, TEMP[1].yyyy, TEMP[1].wwww"""
    assert_right(compute("DCL MEMORY[0], SHARED", body), MODERN)
