import random

import pytest
from front_running import assert_gives, built, outcomes, vertex_shader

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.layout import root
from slotwise.artifacts.ssa.ops.deref import TEXTURE_OPS
from slotwise.stages.parse.tgsi.parser import parse


def names(program):
    return [instr.op.name for instr in built(program).code]


def test_plain_temporaries_need_no_variable_and_fixed_loads_are_shared():
    program = vertex_shader("MUL TEMP[0], IN[0], IN[0].xxxx; MAD OUT[0], TEMP[0], IN[0], IN[0]")
    assert {variable.mode for variable in built(program).variables} == {"in", "out"}
    counts = [names(program).count(name) for name in ("load", "extract", "fmul", "fadd", "store")]
    assert counts == [1, 4, 8, 4, 1]


def test_bitcasts_stand_only_between_floats_and_integers():
    assert "bitcast" not in names(vertex_shader("ADD TEMP[0], IN[0], IN[0]; NOT OUT[0], IN[0]"))
    program = vertex_shader("ADD TEMP[0].x, IN[0], IN[0]; NOT OUT[0].x, TEMP[0]")
    assert names(program).count("bitcast") == 1


def test_precise_marks_the_whole_expansion_and_nothing_else():
    program = vertex_shader("MAD_PRECISE OUT[0].x, IN[0], IN[1], IN[2]; MIN OUT[0].y, IN[0], IN[1]")
    assert [instr.op.name for instr in built(program).code if instr.precise] == ["fmul", "fadd"]


def test_only_values_that_are_read_get_a_phi():
    body = "UIF IN[0]; MOV TEMP[0], IN[1]; MOV TEMP[1], IN[2]; ENDIF; MOV OUT[0].x, TEMP[1]"
    assert names(vertex_shader(body)).count("phi") == 1


def test_each_indexed_array_is_its_own_variable():
    arrays = "DCL TEMP[4..6], ARRAY(1); DCL TEMP[7..8], ARRAY(2); DCL TEMP[9..12], ARRAY(3)"
    body = """UARL ADDR[0].x, IN[0]; MOV TEMP[5], {1}; MOV TEMP[ADDR[0].x+4](1).y, {2};
        MOV TEMP[9], {3}; MOV TEMP[8], TEMP[9]; UADD OUT[0], TEMP[5], TEMP[ADDR[0].x+7](2)"""
    program = vertex_shader(body, arrays)
    temporaries = [each for each in built(program).variables if each.mode == "temp"]
    assert [(each.location, each.shape.length) for each in temporaries] == [(4, 3), (7, 2)]
    assert_gives(program, [4, 5, 4, 4], inputs={0: [1]})


@pytest.mark.parametrize("index", [0, 1, 2])
def test_indexing_without_arrays(index):
    body = """UARL ADDR[0].x, IN[0]; MOV OUT[0], {0}; MOV TEMP[ADDR[0].x+1], IN[ADDR[0].x+1];
        UADD OUT[ADDR[0].x].x, TEMP[ADDR[0].x+1], CONST[ADDR[0].x+1][1];
        MOV OUT[0].y, IMM[ADDR[0].x+1]; UMAD OUT[0].z, {7}, {8}, {9}"""
    declarations = "DCL OUT[1..2], GENERIC; DCL CONST[1][0..1]; DCL CONST[2][1]; DCL CONST[3][1]"
    inputs = {0: [index], 1: [10], 2: [20], 3: [30]}
    constants = {(buffer, 1): [100 * buffer] for buffer in (1, 2, 3)}
    program = vertex_shader(body, declarations)
    expected = [0 if index else 110, 7 + index, 65]
    assert_gives(program, expected, inputs=inputs, constants=constants)
    for outcome in outcomes(program, inputs=inputs, constants=constants):
        assert outcome.outputs["out", index][0][0] == 110 * (index + 1)


SWITCH = """MOV OUT[0], {0}; MOV TEMP[0], IN[0]; SWITCH TEMP[0];
    CASE {1}; UADD OUT[0], OUT[0], {1}; MOV TEMP[0], {4};
    DEFAULT; UADD OUT[0], OUT[0], {10}; UIF IN[1]; BRK; ENDIF;
    CASE {2}; CASE {3}; UADD OUT[0], OUT[0], {100}; BRK;
    CASE {4}; UADD OUT[0], OUT[0], {1000}; RET;
    ENDSWITCH; UADD OUT[0], OUT[0], {10000}"""


@pytest.mark.parametrize(
    ("selector", "leaves", "total"),
    [(1, 0, 10111), (1, 1, 10011), (9, 0, 10110), (2, 1, 10100), (3, 0, 10100), (4, 0, 1000)],
)
def test_switch_falls_through_and_has_its_default_anywhere(selector, leaves, total):
    assert_gives(vertex_shader(SWITCH), [total], inputs={0: [selector], 1: [leaves]})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("REP IN[0]; ADD OUT[0], OUT[0], IN[0]; ENDREP", 4.0),
        ("BGNFOR LOOP[0], IN[0]; ADD OUT[0], OUT[0], LOOP[0].x; ENDFOR LOOP[0]", 2.0 + 6.0 + 10.0),
        ("BGNFOR LOOP[0], IN[0]; ADD OUT[0], OUT[0], CONST[LOOP[0].x-2]; ENDFOR", 12.0),
        ("BGNLOOP; ADD OUT[0], OUT[0], IN[0]; BREAKC IN[0]; ENDLOOP", 2.0),
        ("CALLNZ {0} :4; CALLNZ {1} :4; END; BGNSUB; ADD OUT[0], OUT[0], IN[0]; ENDSUB", 2.0),
    ],
)
def test_retired_control_flow(body, expected):
    program = vertex_shader(f"MOV OUT[0], {{0}}; {body}", "DCL LOOP[0]; DCL CONST[0..8]")
    constants = {(0, index): [float(index)] for index in range(9)}
    assert_gives(program, [expected], inputs={0: [2.0, 3.0, 4.0]}, constants=constants)


def random_block(rng, depth, jumps, calls):
    """Every statement leaves a trace in one of the channels of TEMP[0]."""
    lines = []
    for _ in range(rng.randint(1, 3)):
        test = f"USHR TEMP[1], TEMP[0].{rng.choice('xyzw')}, {{3}}; AND TEMP[1], TEMP[1], {{1, 3}}"
        kind = rng.choice(["step", "jump", "call", *(["if", "loop", "switch"] if depth else [])])
        if kind == "if":
            arms = [random_block(rng, depth - 1, jumps, calls) for _ in range(2)]
            lines += [test, "UIF TEMP[1]", arms[0], *rng.choice([[], ["ELSE", arms[1]]]), "ENDIF"]
        elif kind == "loop":
            body = random_block(rng, depth - 1, ["BRK", "CONT", "RET"], calls)
            count = "UADD TEMP[2].x, TEMP[2], {1}; AND TEMP[2].y, TEMP[2].x, {3}"
            lines += ["BGNLOOP", count, "UIF TEMP[2].y; ELSE; BRK; ENDIF", body, "ENDLOOP"]
            lines += ["MOV TEMP[2].x, {3}"]  # so that a loop around this one ends too
        elif kind == "switch":
            lines += [test, "SWITCH TEMP[1].y"]
            for label in rng.sample(["CASE {0}", "CASE {1}", "CASE {2}", "DEFAULT"], 3):
                lines += [label, random_block(rng, depth - 1, [*jumps, "BRK", "BRK"], calls)]
            lines += ["ENDSWITCH"]
        elif kind == "jump":
            jump = rng.choice(jumps)
            lines += [jump] if rng.random() < 0.2 else [test, "UIF TEMP[1]", jump, "ENDIF"]
        elif kind == "call" and calls:
            lines += ["CAL :0", "MOV TEMP[2].x, {3}"]
        written, read = rng.choices("xyzw", k=2)
        lines += [f"UMAD TEMP[0].{written}, TEMP[0].{read}, {{37}}, {{{rng.randrange(99)}}}"]
        lines += ["MOV OUT[0], TEMP[0]"]
    return ";".join(lines)


@pytest.mark.parametrize("seed", range(40))
def test_random_control_flow_means_what_it_did(seed):
    rng = random.Random(seed)
    routine, main = random_block(rng, 2, ["RET"], False), random_block(rng, 3, ["RET"], True)
    start = "MOV TEMP[0], IN[0]; MOV OUT[0], IN[0]; MOV TEMP[2], {0}"
    program = vertex_shader(f"BGNSUB; {routine}; ENDSUB; {start}; {main}")
    for _ in range(4):
        source, ssa = outcomes(program, inputs={0: [rng.randrange(1 << 20) for _ in range(4)]})
        assert ssa.outputs["out", 0] == source.outputs["out", 0]


@pytest.mark.parametrize("seed", range(15))
def test_a_jump_in_a_routine_leaves_the_rest_as_it_was(seed):
    rng = random.Random(seed)
    routine, main = random_block(rng, 2, ["RET"], False), random_block(rng, 3, ["RET"], True)
    start = "MOV TEMP[0], IN[0]; MOV OUT[0], IN[0]; MOV TEMP[2], {0}"
    after = routine.count(";") + 5
    plain, jumping = [
        vertex_shader(f"BGNSUB; {first}; {routine}; ENDSUB; {second}; {start}; {main}")
        for first, second in [("NOP", "NOP"), ("BRA :2", f"BRA :{after}")]
    ]
    inputs = {0: [rng.randrange(1 << 20) for _ in range(4)]}
    expected = outcomes(plain, inputs=inputs)[0].outputs["out", 0]
    assert outcomes(jumping, inputs=inputs)[1].outputs["out", 0] == expected


def test_many_early_returns_do_not_deepen_the_nesting():
    body = "UIF IN[0]; RET; ENDIF; UADD OUT[0].x, OUT[0], IN[1];" * 2 * limits.NESTING
    program = vertex_shader(f"MOV OUT[0], IN[0]; {body}")
    depth = deepest = 0
    for name in names(program):
        depth += (name == "if") - (name == "endif")
        deepest = max(deepest, depth)
    assert deepest == 2


def test_breaks_carry_only_what_is_read_after_the_loop():
    body = "".join([f"MOV TEMP[{n + 4}], IN[1]; UIF IN[0]; BRK; ENDIF;" for n in range(300)])
    program = vertex_shader(f"BGNLOOP; {body} ENDLOOP; MOV OUT[0].x, TEMP[4]", "DCL TEMP[4..303]")
    assert {len(instr.args) for instr in built(program).code if instr.op.name == "break"} == {2}


def doubling(levels, innermost):
    routines = [f"BGNSUB; CAL :{4 * n + 6}; CAL :{4 * n + 6}; ENDSUB" for n in range(levels)]
    return f"CAL :2; END; {';'.join(routines)}; BGNSUB; {innermost} ENDSUB"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("CAL :2; END; BGNSUB; UIF IN[0]; CAL :2; ENDIF; ENDSUB", "recursive"),
        (doubling(40, "NOP;" * 50), "once subroutines are inlined"),
        (doubling(100, ""), "nests too deeply"),
        ("MOV OUT[0], TEMP[ADDR[0].x]", "indexed array of 5000"),
        ("TEX OUT[0], IN[0], SAMP[0], 2D_MSAA", "cannot read a 2D_MSAA"),
        ("TXF OUT[0], IN[0], SAMP[0], CUBE", "cannot read a CUBE"),
        ("TEX OUT[0], IN[0], SAMP[0], SHADOWCUBEARRAY", "no room for the reference"),
        ("TG4 OUT[0], IN[0], IN[1], SAMP[0], 2D", "must be a plain immediate"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_a_line(body, cause):
    program = vertex_shader(body, "DCL TEMP[4999]; DCL SAMP[0]")
    with pytest.raises(ShaderError, match=cause) as raised:
        built(program)
    assert raised.value.line > 7


@pytest.mark.parametrize(
    ("lookup", "op", "operands"),
    [
        ("TEX A, S, 1D_ARRAY", "sample", "x--y--"),
        ("TEX A, S, SHADOW1D", "sample", "x---z-"),
        ("TEX A, S, SHADOW2D_ARRAY", "sample", "xy-zw-"),
        ("TXB A, S, SHADOW2D", "sample_bias", "xy--zw"),
        ("TEX2 A, B, S, SHADOWCUBEARRAY", "sample", "xyzwX-"),
        ("TXL2 A, B, S, SHADOWCUBEARRAY", "sample_lod", "xyzwYX"),
        ("TXB2 A, B, S, SHADOWCUBE", "sample_bias", "xyz-wX"),
        ("TEX_LZ A, S, 3D", "sample_lod", "xyz--0"),
        ("TXF A, S, 2D_ARRAY_MSAA", "texel_fetch", "xy-z-w"),
        ("TXF A, S, BUFFER", "texel_fetch", "x-----"),
        ("TXD A, B, A, S, 2D, B.yxz", "sample_grad", "xy----YX0XY-xy-"),
        ("SAMPLE_C_LZ A, V, S, B", "sample_lod", "xy-zX0"),
        ("SAMPLE_L A, V, S, B.y", "sample_lod", "xy-z-Y"),
    ],
)
def test_where_a_lookup_finds_its_operands(lookup, op, operands):
    name, *parts = lookup.replace(",", "").split()
    registers = {"A": "IMM[0]", "B": "IMM[1]", "S": "SAMP[0]", "V": "SVIEW[0]"}
    parts = [registers[p[0]] + p[1:] if p.partition(".")[0] in registers else p for p in parts]
    text = f"""FRAG DCL OUT[0], COLOR DCL SAMP[0] DCL SVIEW[0], 2D_ARRAY, FLOAT
        IMM INT32 {{1, 2, 3, 4}} IMM INT32 {{5, 6, 7, 8}} {name} OUT[0], {", ".join(parts)} END"""
    [instr] = [instr for instr in built(parse(text)[0]).code if instr.op.name == op]
    found = "".join(["0xyzwXYZW"[arg.attrs[0]] if arg.attrs else "-" for arg in instr.args[2:]])
    assert found == operands.ljust(9, "0")


def test_an_indexed_image_is_one_of_the_target_that_the_instruction_names():
    text = """COMP DCL IMAGE[0], 3D DCL IMAGE[1..2], 2D DCL TEMP[0] DCL ADDR[0]
        LOAD TEMP[0], IMAGE[ADDR[0].x], TEMP[0], 2D
        STORE IMAGE[0], TEMP[0], TEMP[0], 3D END"""
    shader = built(parse(text)[0])
    roots = [shader.variables[i.attrs[0]] for i in shader.code if i.op.name == "deref_var"]
    assert [(each.target, each.location, each.shape.kind) for each in roots] == [
        ("2D", 1, "array"),
        ("3D", 0, "vector"),
    ]


@pytest.mark.parametrize("file", ["SAMP", "SVIEW"])
def test_a_view_beside_indexed_ones_keeps_what_it_returns(file):
    lookup = (
        "TEX OUT[0], IN[0], SAMP[{}]" if file == "SAMP" else "SAMPLE_I OUT[0], IN[0], SVIEW[{}]"
    )
    body = ";".join([lookup.format(unit) for unit in ("2", "ADDR[0].x", "ADDR[0].x+2", "0")])
    views = "DCL SAMP[0..3]; DCL SVIEW[0..1], 2D, FLOAT; DCL SVIEW[2..3], 2D, UINT"
    shader = built(vertex_shader(body, views))
    lookups = [instr for instr in shader.code if instr.op in TEXTURE_OPS]
    formats = [shader.variables[root(instr.args[0])].format for instr in lookups]
    assert formats == ["UINT", "FLOAT", "UINT", "FLOAT"]


def test_the_index_of_a_constant_buffer_may_be_negative():
    body = "UARL ADDR[0].x, IN[0]; MOV OUT[0], CONST[ADDR[0].x+3][0]"
    program = vertex_shader(body, "DCL CONST[2][0]; DCL CONST[3][0]")
    assert_gives(program, [20], inputs={0: [-1]}, constants={(2, 0): [20], (3, 0): [30]})


def test_projection_divides_by_w():
    projected, divided = [
        outcomes(vertex_shader(f"{name} OUT[0], IN[0], SAMP[0], 2D", "DCL SAMP[0]"), inputs={0: at})
        for name, at in (("TXP", [1.0, 3.0, 8.0, 4.0]), ("TEX", [0.25, 0.75]))
    ]
    assert projected[1].outputs == divided[1].outputs


def test_expansion_stops_at_its_limit():
    with pytest.raises(ShaderError, match=f"over {limits.VALUES} operations"):
        built(vertex_shader("U64DIV OUT[0], IN[0], IN[1];" * 500))


def test_the_counters_of_a_buffer_are_one_array():
    body = "ATOMUADD OUT[0], HWATOMIC[1][5], {0}, {1}"
    shader = built(vertex_shader(body, "DCL HWATOMIC[1][2..3]; DCL HWATOMIC[1][5]"))
    [counters] = [each for each in shader.variables if each.mode == "counter"]
    assert (counters.buffer, counters.location, counters.shape.length) == (1, 2, 4)
    [element] = [instr for instr in shader.code if instr.op.name == "deref_element"]
    assert element.args[1].attrs == (3,)


def test_an_offset_may_be_the_only_indexed_operand():
    body = "TXL OUT[0], IN[0], SAMP[0], 2D, IMM[ADDR[0].x].xyz; MOV TEMP[0], {1}"
    assert built(vertex_shader(body, "DCL SAMP[0]")).variables[-1].mode == "table"


def test_each_emit_is_handed_the_outputs_so_far():
    text = """GEOM PROPERTY GS_INPUT_PRIMITIVE LINES DCL IN[][0], POSITION DCL OUT[0], POSITION
        MOV OUT[0], IN[1][0] EMIT MOV OUT[0].x, IN[0][0] EMIT ENDPRIM END"""
    effects = [name for name in names(parse(text)[0]) if name[:2] in ("st", "em", "en")]
    assert effects == ["store", "emit_vertex", "store", "emit_vertex", "end_primitive"]
