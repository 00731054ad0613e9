import math
import struct

import pytest
from front_running import assert_gives, built, outcomes, output

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.text import show
from slotwise.plugins.options import Options
from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.listing import show as disassemble
from slotwise.stages.parse.d3d.listing import looks_like_d3d
from slotwise.stages.parse.d3d.parser import parse
from slotwise.stages.parse.tgsi.parser import parse as parse_tgsi
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.world.memory import BUFFER
from slotwise.stages.world.outcome import UNDEFINED
from slotwise.workflows.pipeline import Pipeline

A, B = [1.5, -2.25, 0.5, 4.0], [2.0, 0.75, -3.0, 0.25]
CONSTANTS = {(0, n): [n + 0.0, n + 0.25, n + 0.5, n + 0.75] for n in range(16)}
COLOR = ("COLOR", 0)


def program(text, **settings):
    [only] = parse(text.replace("|\n", "\n").replace(" | ", "\n"), **settings)
    return only


PLAIN = "vs_2_0\ndef c3, 0.5, 1, 0, -10.0e5\ndcl_position v0\nmad oPos.xy, -v0.yx, c3, c4[a0.x]\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff; caf\ufffd\r\n" + PLAIN.replace("\n", " ; why\r\n").upper(),
        "A title\n\n/  " + PLAIN.replace("vs_2_0", "vs.2.0").rstrip(),
        PLAIN.replace("0.5", "0.5f").replace(".yx", ".grrr").replace("c4[a0.x]", "c[ a0.x + 4 ]"),
        PLAIN.replace("mad oPos", '#define out oPos\n#line 4 "D:\\a.fx"\n  7: mad /* x */ out'),
        f"#if 0\n// Generated\n{PLAIN}#endif\nconst BYTE code[] = {{ 0, 2, 254 }};\n",
        f'12 CreateVertexShader(pFunction = "{PLAIN}// approximately 1 slot", x = 1)\n13 Draw()',
        f"pass P {{\n VertexShader = asm {{ {PLAIN} }};\n ZEnable = true;\n}}",
        "  0x0000001C: " + PLAIN.replace("\nmad", "\n 7  0x000000AC: mad") + "\0",
        "vs_2_0\ndcl_position v0\nmad oPos.xy, -v0.yx, c3, c4[a0.x]\ndef c3, .5, 1, 0, -1e6\n",
    ],
)
def test_spellings_and_containers_give_the_same_program(text):
    assert looks_like_d3d(text)
    assert [show(each) for each in parse(text)] == [show(parse(PLAIN)[0])]


def test_hlsl_is_not_a_listing():
    assert not looks_like_d3d(
        "// fxc /T vs_2_0\ntechnique T { VertexShader = compile vs_2_0 f(); }"
    )


def test_a_level_9_listing_holds_two_programs():
    text = "ps_2_0\nmov oC0, c0\n// approximately\nps_4_0\ndcl_output o0.xyzw\nmov o0, l(0)\nret"
    assert ["LEGACY_MATH_RULES" in each.properties for each in parse(text)] == [True, False]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("rsq oPos, v0.y", [1 / 1.5] * 4),
        ("rcp oPos, v0", [0.25] * 4),
        ("log oPos.x, -v0.w | pow oPos.y, v0.y, v1.x | expp oPos.z, v0.w", [2.0, 5.0625, 16.0]),
        ("rcp r0, c0.x | mul oPos, r0, c0.x", [0.0] * 4),
        ("nrm oPos, c0.x", [0.0] * 4),
        ("def c9, 3, 0, 4, 10 | nrm oPos, c9", [0.6, 0.0, 0.8, 2.0]),
        ("def c9, 1, 0, 0, 0 | lit oPos, c9", [1.0, 1.0, 0.0, 1.0]),
        ("cmp oPos, v0, v1, c0.x", [2.0, 0.0, -3.0, 0.25]),
        ("sincos oPos.xy, v0.x, c1, c2", [math.cos(1.5), math.sin(1.5)]),
        ("sgn oPos, v0, r0, r1 | crs oPos.xy, v0, v1", [6.375, 5.5, 1.0, 1.0]),
        ("rep i1 | add r0, r0, c1 | break | endrep | mov oPos, r0", [1.0]),
        ("def c9, -1.#INF, 1.#INF00, 0, 0 | sgn oPos, c9", [-1.0, 1.0, 0.0, 0.0]),
        ("mov oPos, r7", [0.0] * 4),
        ("mova a0.xy, v0.x | mov oPos, c[a0.y + 3]", CONSTANTS[0, 5]),
        ("mova a0.x, v1.x | m3x2 oPos, v1.xyy, c1[a0.x]", [11.0625, 14.5625]),
        ("def c4, 9, 9, 9, 9 | mova a0.x, v1.x | mov oPos, c2[a0.x]", [9.0] * 4),
        ("mov oPos, c0 | setp_gt p0, v0, v1 | (!p0) mov oPos.xyz, v0", [1.5, -2.25, 0.5, 0.75]),
        ("mov r0, c0 | setp_gt p0, v0, v1 | (p0.z) mov r0.xy, v1 | mov oPos, r0", [2.0, 0.75, 0.5]),
        ("if_le v0.x, v1.x | mov oPos, c1 | else | mov oPos, c2 | endif", [1.0]),
        ("defi i0, 0, 0, 0, 0 | mov oPos, c1 | rep i0 | mov oPos, c2 | endrep", [1.0]),
        ("rep i1 | add r0, r0, c1 | break_gt r0.x, c1.y | endrep | mov oPos, r0", [2.0]),
        ("callnz l0, b2 | callnz l0, !b2 | mov oPos, r0 | ret | label l0 | add r0, r0, c1", [1.0]),
        (
            (
                "def c3, 100, 0, 0, 0 | def c4, 1000, 0, 0, 0 | defi i0, 2, 7, -1, 0 | "
                "loop aL, i1 | loop aL, i0 | call l0 | endloop | "
                "rep i0 | call l0 | endrep | endloop | "
                "mov oPos, r0 | ret | label l0 | add r0, r0, c[aL] | ret"
            ),
            [3 * (7 + 6) + 2 * (2 + 1000 + 6.0)],
        ),
    ],
)
def test_vertex_arithmetic_and_flow(body, expected):
    shader = program(f"vs_2_x | dcl_position v0 | dcl_normal v1 | {body}")
    constants = CONSTANTS | {(1, 1): [3, 2, 2, 0], (2, 2): [1]}
    assert_gives(shader, expected, inputs={0: A, 1: B}, constants=constants)


def test_what_only_vs_1_1_does():
    shader = program("vs.1.1 | mov a0.x, v0.x | mov oPos, c[a0.x] | expp oT0, v0.x | mov oD1, v0")
    given = {"inputs": {0: A}, "constants": CONSTANTS}
    assert_gives(shader, CONSTANTS[0, 1], **given)
    assert_gives(shader, [2.0, 0.5, 2**1.5, 1.0], ("GENERIC", 0), **given)
    assert_gives(shader, [1.0, 0.0, 0.5, 1.0], ("COLOR", 1), **given)


def test_packed_and_indexed_outputs_of_vs_3_0():
    shader = program(
        "vs_3_0 | dcl_position o0 | dcl_texcoord3 o1.xy | dcl_fog o1.w | defi i0, 2, 0, 1, 0 | "
        "loop aL, i0 | mov o[aL], c5[aL] | endloop"
    )
    assert_gives(shader, CONSTANTS[0, 5], constants=CONSTANTS)
    assert_gives(shader, [6.0, 6.25], ("GENERIC", 3), constants=CONSTANTS)
    assert_gives(shader, [6.75], ("FOG", 0), constants=CONSTANTS)


def texel(unit, *coordinates):
    phase = 1.1 * unit + sum([w * c for w, c in zip((1.3, 0.7, 0.9), coordinates, strict=False)])
    return [0.5 + 0.5 * math.sin(phase + 0.6 * channel) for channel in range(4)]


T0, T1, T2, T3 = (
    [0.5, 2.0, -1.0, 4.0],
    [0.25, 0.5, 1.0, 1.0],
    [2.0, 0.0, 0.0, 2.0],
    [0.0, 0.0, 1.0, 3.0],
)
BUMP = texel(0, 0.5, 2.0)
BUMPED = texel(1, 0.25 + BUMP[0] + 3 * BUMP[1], 0.5 + 2 * BUMP[0] + 4 * BUMP[1])
ROWS = "texcoord t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0"  # t0 is (.5, 1, 0): gives (.625, 1, 0)


def reflected(eye):
    scale = 2 * (0.625 * eye[0] + eye[1]) / (0.625**2 + 1)
    direction = [scale * n - e for n, e in zip((0.625, 1.0, 0.0), eye, strict=True)]
    return texel(3, *[each / max(map(abs, direction)) for each in direction])


def pixel_inputs(shader):
    values = {("GENERIC", n): vector for n, vector in enumerate((T0, T1, T2, T3))}
    values["COLOR", 0] = [0.25, 0.5, 0.75, 1.0]
    inputs = [each for each in shader.declarations if each.file == "IN"]
    return {each.first: values[each.semantic, each.semantic_index] for each in inputs}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ps.1.1 | mov r0, -v0_bx2", [0.5, 0.0, -0.5, -1.0]),
        ("ps.1.1 | mov_x4_sat r0, v0_bias", [0.0, 0.0, 1.0, 1.0]),
        ("ps.1.1 | def c0, 3, -3, .5, 0 | add_d2 r0, c0, 1 - v0", [0.875, -0.25, 0.375, 0.0]),
        ("ps.1.1 | mov r0, v0 | mov r0.rgb, r0.a | +mov r0.a, r0.b", [1.0, 1.0, 1.0, 0.75]),
        ("ps.1.1 | mov r0, v0.r | cnd r0, r0.a, v0, -v0", [-0.25, -0.5, -0.75, -1.0]),
        ("ps.1.1 | mov r1.a, v0 | + cnd r0.rgb, r0.a, v0, -v0", [0.25, 0.5, 0.75]),
        ("ps.1.1 | texcoord t0 | mov r0, t0", [0.5, 1.0, 0.0, 1.0]),
        ("ps.1.1 | tex t0 | texbem t1, t0 | mov r0, t1", BUMPED),
        ("ps.1.1 | tex t0 | texbeml t1, t0 | mov r0, t1", [c * (2 * BUMP[2] + 1) for c in BUMPED]),
        ("ps.1.2 | tex t0 | texreg2ar t1, t0 | mov r0, t1", texel(1, BUMP[3], BUMP[0])),
        ("ps.1.2 | tex t0 | texreg2gb t1, t0 | mov r0, t1", texel(1, *BUMP[1:3])),
        ("ps.1.2 | tex t0 | texreg2rgb t1, t0 | mov r0, t1", texel(1, *BUMP[:3])),
        ("ps.1.2 | texcoord t0 | texdp3 t1, t0 | mov r0, t1", [0.625] * 4),
        ("ps.1.2 | texcoord t0 | texdp3tex t1, t0_bx2 | mov r0, t1", texel(1, -0.5, 0.0)),
        (f"ps.1.2 | {ROWS} | texm3x3 t3, t0 | mov r0, t3", [0.625, 1.0, 0.0, 1.0]),
        (f"ps.1.1 | {ROWS} | texm3x3tex t3, t0 | mov r0, t3", texel(3, 0.625, 1.0, 0.0)),
        (f"ps.1.1 | {ROWS} | texm3x3vspec t3, t0 | mov r0, t3", reflected([1.0, 2.0, 3.0])),
        (f"ps.1.1 | {ROWS} | texm3x3spec t3, t0, c0 | mov r0, t3", reflected([0.0, 0.25, 0.5])),
        ("ps.1.4 | texld r2, t0_dw.xyw | mov r0, r2", texel(2, 0.125, 0.5)),
        ("ps.1.4 | texcrd r1.xyz, t0 | phase | texld r0, r1_dz", texel(0, -0.5, -2.0)),
        (
            "ps.1.4 | texld r0, t0 | bem r1.rg, t1, r0 | phase | texld r1, r1 | mov r0, r1",
            BUMPED,
        ),
        ("ps.1.4 | cnd r0, v0, v0_x2, c0", [0.0, 0.25, 1.5, 2.0]),
        (
            "ps_2_x | dcl t0 | dcl_2d s3 | texldp r0, t0, s3.wzyx | mov oC0, r0",
            texel(3, 0.125, 0.5)[::-1],
        ),
        ("ps_3_0 | dcl_texcoord1_pp v2.xy | dp2add oC0, v2, -v2_abs, c1.z", [1.1875] * 4),
        ("ps_3_0 | dcl vPos.xy | dcl vFace | mul oC0.xy, vPos, vFace", [-3.0, -7.0]),
    ],
)
def test_pixel_shaders(text, expected):
    shader = program(text)
    constants = CONSTANTS | {(3, 2): [1.0, 2.0, 3.0, 4.0], (3, 3): [2.0, 1.0]}
    system = {"POSITION": [3.5, 7.5], "FACE": [-1.0]}
    assert_gives(
        shader, expected, COLOR, inputs=pixel_inputs(shader), constants=constants, system=system
    )


@pytest.mark.parametrize(
    ("text", "depth"),
    [
        ("ps.1.3 | texcoord t0 | texm3x2pad t1, t0 | texm3x2depth t2, t0", 0.625),
        ("ps.1.4 | texcrd r5.xy, t1 | phase | texdepth r5", 0.5),
        ("ps.1.4 | texcrd r5.xy, t2 | phase | texdepth r5", 1.0),
        ("ps_2_0 | dcl t1 | mov oDepth, t1.x", 0.25),
    ],
)
def test_depth(text, depth):
    shader = program(text)
    assert_gives(shader, [None, None, depth], inputs=pixel_inputs(shader))


@pytest.mark.parametrize(
    ("text", "killed"),
    [
        ("ps.1.1 | tex t0 | texkill t0", True),
        ("ps.1.4 | mov r0, v0 | mov r0.a, -v0 | phase | texkill r0", False),
        ("ps_2_0 | dcl v0 | mov r0, v0 | mov r0.a, -v0 | texkill r0", True),
        ("ps_4_0 | discard_z l(1)", False),
        ("ps_4_0 | discard_nz l(1)", True),
    ],
)
def test_kills(text, killed):
    shader = program(text)
    assert [each.killed[0] for each in outcomes(shader, inputs=pixel_inputs(shader))] == [
        killed
    ] * 2


def test_the_application_names_the_sampler_types_of_ps_1():
    shader = program("ps.1.1 | tex t0 | tex t1 | tex t2", samplers="cube,volume")
    assert [each.target for each in shader.instructions if each.target] == ["CUBE", "3D", "2D"]


def doubles(*numbers):
    return list(struct.unpack("<4I", struct.pack("<2d", *numbers)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("mov o0, l(1.000000, 1, 0x3f800000, -1)", [1.0, 1, 1.0, -1]),
        ("mov o0.zw, v0.xy | rsq o0.xy, |v0.ywxx|", [1 / 1.5, 0.5, 1.5, -2.25]),
        ("iadd o0, l(5), -l(1, 2, 3, 4)", [4, 3, 2, 1]),
        ("sincos o0.x, o0.y, v0.x", [math.sin(1.5), math.cos(1.5)]),
        ("imul o0.x, o0.y, l(-2), l(3) | udiv o0.z, null, l(7), l(2)", [-1, -6, 3]),
        ("mov r0, l(7) | udiv r0.x, r0.y, r0.x, l(4) | mov o0, r0", [1, 3]),
        ("uaddc o0.x, o0.y, l(-1), l(3) | usubb o0.z, o0.w, l(1), l(3)", [2, 1, -2, 1]),
        ("swapc o0.xy, o0.zw, l(0, 1, 0, 1), l(5), l(6)", [5, 6, 6, 5]),
        (
            "firstbit_hi o0.xy, l(1, 0, 0, 0) | firstbit_shi o0.zw, l(0, 0, -1, -256)",
            [31, -1, -1, 24],
        ),
        ("ubfe o0, l(4, 8, 32, 0), l(4, 28, 0, 3), l(0xf0000120)", [2, 15, 0, 0]),
        ("bfi o0, l(4), l(8), l(0xab), l(-1) | ibfe o0.y, l(4), l(4), l(0xe0)", [0xFFFFFBFF, -2]),
        (
            "f32tof16 o0.xy, v0.xwxx | f16tof32 o0.zw, l(0, 0, 0x3c00, 0xc000)",
            [0x3E00, 0x4400, 1.0, -2.0],
        ),
        ("ftou o0.xy, v0 | round_ni o0.z, v0.y | round_z o0.w, v0.y", [1, 0, -3.0, -2.0]),
        ("dadd r0, d(1.5l, 2.0l), -d(0.5l, 8.0l) | dmov o0, |r0.zwxy|", doubles(6.0, 1.0)),
        ("dlt o0.yz, d(1.0l, 3.0l), d(2.0l)", [None, -1, 0]),
        ("dmovc o0, l(1, 0, 0, 0), d(1.0l, 2.0l), -d(3.0l, 4.0l)", doubles(1.0, -4.0)),
        ("mov o0, l(1) | switch l(3) | case l(3) | break | endswitch | nop", [1]),
        ("callc_nz l(1), l0 | ret | label l0 | add [precise(x)] o0, v0, v0 | ret", [3.0]),
        ("dcl_input v1.xyzw | mov r0, l(1) | mov o0, v[r0.x + -1].y", [-2.25]),
        ("mov r0, l(0) | mov o0, l(4) | mov o[r0.x + 0].y, v[0].x", [4, 1.5]),
        ("ftod r0.zw, v0.w | dtof o0.x, r0.zwzw", [4.0]),
        ("ftoi r0.x, v0.x | mov o0, cb0[r0.x + 2].wzyx", CONSTANTS[0, 3][::-1]),
        (
            (
                "dcl_indexableTemp x0[3], 4 | dcl_immediateConstantBuffer { { 1, 2, 0, 0}, | "
                "{ 2, 0.5, 0, 0} } | ftoi r0.x, v0.x | "
                "mov x0[icb[r0.x + 0].x + 0].y, icb[r0.x].y | "
                "mov o0, x0[2].y"
            ),
            [0.5],
        ),
        ("mov o0, l(1) | retc_nz v0.x | mov o0, l(2) | ret", [1]),
        (
            (
                "mov r0, l(0) | loop | iadd r0.x, r0.x, l(1) | switch r0.x | "
                "case l(2) | continue | "
                "case l(4) | mov o0, r0.y | ret | default | break | endswitch | "
                "iadd r0.y, r0.y, r0.x | endloop"
            ),
            [4],
        ),
        (
            (
                "dcl_function_table ft0 = {fb0} | dcl_function_table ft1 = {fb1} | "
                "dcl_interface fp0[1][1] = {ft1, ft0} | fcall fp0[0][0] | ret | "
                "label fb0 | mov o0, l(5) | ret | label fb1 | mov o0, l(6) | ret"
            ),
            [6],
        ),
    ],
)
def test_model_5(body, expected):
    head = "vs_5_0 | dcl_constantbuffer CB0[8], dynamicIndexed | dcl_input v0.xyzw"
    shader = program(f"{head} | dcl_output_siv o0.xyzw, position | dcl_temps 1 | {body}")
    assert_gives(shader, expected, inputs={0: A}, constants=CONSTANTS | {(14, 0): [0]})


def test_model_5_pixel_inputs_and_lookups():
    shader = program(
        "ps_5_0 | dcl_sampler s1, mode_default | "
        "dcl_resource_texture2d (float,float,float,float) t2 | "
        "dcl_input_ps linear centroid v0.xy | "
        "dcl_input_ps_siv linear noperspective v1.w, position | "
        "dcl_input_ps_sgv v2.y, is_front_face | dcl_output o0.xyzw | "
        "sample_aoffimmi_indexable(2,-1,0)(texture2d)(float,float,float,float) "
        "o0.xy, v0.xyxx, t2.wzyx, s1 | "
        "mov o0.z, v1.w | mov o0.w, v2.y"
    )
    given = {"inputs": {0: T0}, "system": {"POSITION": [0.25], "FACE": [1.0]}}
    assert_gives(shader, [*texel(2, 0.5, 2.0)[:1:-1], 4.0, -1], COLOR, **given)
    assert shader.declarations[0].sampling == "CENTROID"


@pytest.mark.parametrize(
    ("words", "interpolation", "sampling"),
    [
        ("linear", "PERSPECTIVE", ""),
        ("linear noperspective sample", "LINEAR", "SAMPLE"),
        ("constant", "CONSTANT", ""),
        ("nointerpolation", "CONSTANT", ""),
    ],
)
def test_interpolation_modes(words, interpolation, sampling):
    declaration = program(f"ps_5_0 | dcl_input_ps {words} v0.xy {{min16f}}").declarations[0]
    assert (declaration.interpolation, declaration.sampling) == (interpolation, sampling)


RESOURCES = """ps_5_0 | dcl_output o0.xyzw | dcl_input_ps linear v0.xy | dcl_sampler s0
    dcl_resource_texture2d (float,float,float,float) t0 | dcl_resource_texture2dms(4) (float) t1
    dcl_resource_buffer (uint,uint,uint,uint) t2 | dcl_uav_typed_texture2d (float) u0
    dcl_uav_structured u1, 4"""
TGSI_RESOURCES = """FRAG DCL OUT[0], COLOR DCL IN[0].xy, GENERIC[0], PERSPECTIVE DCL SAMP[0]
    DCL SVIEW[0], 2D, FLOAT DCL SVIEW[1], 2D_MSAA, FLOAT DCL SVIEW[2], BUFFER, UINT
    DCL IMAGE[0], 2D DCL BUFFER[0] DCL TEMP[0]
    IMM INT32 {0, 1, -2, 4} IMM FLT32 {0.0625, -0.125, 1, 0}"""
SIZE = "SVIEWINFO TEMP[0], IMM[0].y, SVIEW[0]"


@pytest.mark.parametrize(
    ("listing", "tgsi"),
    [
        (
            "resinfo_indexable(texture2d)(float,float,float,float)_uint o0, l(1), t0.yxzw",
            f"{SIZE} MOV OUT[0], TEMP[0].yxzw",
        ),
        (
            "resinfo_rcpFloat o0, l(1), t0",
            f"{SIZE} U2F OUT[0], TEMP[0] DIV OUT[0].xy, IMM[1].z, OUT[0]",
        ),
        ("resinfo_uint o0, l(0), u0", "RESQ OUT[0], IMAGE[0] MOV OUT[0].w, IMM[0].y"),
        ("sampleinfo o0, t1.x", "SAMPLE_INFO TEMP[0], SVIEW[1] U2F OUT[0], TEMP[0].x"),
        ("bufinfo o0, t2", "SVIEWINFO TEMP[0], IMM[0].x, SVIEW[2] MOV OUT[0], TEMP[0].x"),
        ("bufinfo o0, u1", "RESQ TEMP[0], BUFFER[0] UDIV OUT[0], TEMP[0].x, IMM[0].w"),
        (
            "gather4_po o0, v0, l(65, 62, 0, 0), t0, s0.y",
            "GATHER4 OUT[0], IN[0], SVIEW[0], SAMP[0].y, IMM[0].yzx",
        ),
        ("eval_centroid o0.xy, -v0.yx", "INTERP_CENTROID OUT[0].xy, -IN[0].yxxx"),
        ("eval_sample_index o0.xy, v0, l(1)", "INTERP_SAMPLE OUT[0].xy, IN[0], IMM[0].y"),
        ("eval_snapped o0.xy, v0, l(1, 14, 0, 0)", "INTERP_OFFSET OUT[0].xy, IN[0], IMM[1]"),
        (
            "imm_atomic_cmp_exch o0, u1, l(1, 0, 0, 0), l(0), l(1)",
            "ATOMCAS OUT[0], BUFFER[0], IMM[0].w, IMM[0].x, IMM[0].y",
        ),
    ],
)
def test_resource_instructions_mean_what_their_tgsi_does(listing, tgsi):
    [twin] = parse_tgsi(f"{TGSI_RESOURCES} {tgsi} END")
    given = {"inputs": {0: T0}}
    expected = output(twin, outcomes(twin, **given)[0], *COLOR)
    written = [None if word == UNDEFINED else word for word in expected]
    assert written[0] is not None
    assert_gives(program(f"{RESOURCES} | {listing}"), written, COLOR, **given)


def test_thread_numbers_and_shared_blocks():
    shader = program(
        "cs_5_0 | dcl_uav_raw u0 | dcl_input vThreadID.xy | dcl_input vThreadGroupID.x | "
        "dcl_input vThreadIDInGroup.z | dcl_input vThreadIDInGroupFlattened | "
        "dcl_tgsm_raw g0, 8 | dcl_tgsm_structured g1, 4, 2 | dcl_thread_group 4, 5, 6 | "
        "store_structured g1.x, l(0), l(0), vThreadID.y | "
        "store_raw g0.x, l(0), vThreadIDInGroupFlattened.x | sync_g_t | "
        "ld_structured r0.x, l(0), l(0), g1.x | ld_raw r0.y, l(0), g0.x | "
        "mov r0.z, vThreadGroupID.x | mov r0.w, vThreadIDInGroup.z | store_raw u0, l(0), r0"
    )
    assert list(shader.properties.values()) == ["4", "5", "6"]
    assert "BARRIER" in [each.opcode for each in shader.instructions]
    system = {"THREAD_ID": [1, 2, 3], "BLOCK_ID": [7, 8, 9], "BLOCK_SIZE": [4, 5, 6]}
    for outcome in outcomes(shader, system=system):
        stored = [outcome.memory.load((BUFFER, 0, 4 * word)) for word in range(4)]
        assert stored == [8 * 5 + 2, (3 * 5 + 2) * 4 + 1, 7, 3]


def test_distances_are_packed_with_clipping_first():
    shader = program(
        "vs_4_0 | dcl_output_siv o1.x, cull_distance | dcl_output_siv o1.zw, clip_distance | "
        "mov o1, l(1, 2, 3, 4)"
    )
    assert_gives(shader, [3, 4, 1], ("CLIPDIST", 0))
    assert shader.properties == {"NUM_CLIPDIST_ENABLED": "2", "NUM_CULLDIST_ENABLED": "1"}


def test_structured_memory():
    shader = program(
        "ps_5_0 | dcl_uav_structured u1, 16 | dcl_output o0.xyzw | "
        "store_structured u1.xy, l(2), l(4), l(7, 8, 0, 0) | "
        "atomic_iadd u1, l(2, 8, 0, 0), l(10) | "
        "ld_structured_indexable(structured_buffer, stride=16)(mixed,mixed,mixed,mixed) "
        "o0.xy, l(2), l(0), u1.zyxx"
    )
    for outcome in outcomes(shader):
        assert output(shader, outcome, *COLOR)[:2] == [48, 7]  # each of the four lanes adds 10


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("vs_2_0 | madd r0, r0, r0", 1, "did you mean mad?"),
        ("vs_2_0 | add r0, r0", 1, "takes 3 operands, not 2"),
        ("vs_2_0 | mov r0, v0", 9, "v0 is not declared"),
        ("vs_2_0 | mov r0, r40", 9, "no register r40"),
        ("vs_2_0 | mov c0, r0", 5, "cannot write"),
        ("vs_2_0 | mov r0.yx, r0", 5, "no write mask"),
        ("vs_2_0 | mov r0, r0_bx3", 9, "did you mean _bx2?"),
        ("vs_2_0 | mov r0, c[r0.x]", 9, "is no index"),
        ("vs_2_0 | mov_x3 r0, r0", 1, "takes no _x3"),
        ("vs_2_0 | dsx r0, r0", 1, "vs_2_0 has no dsx"),
        ("vs_2_0 | def c0, 1, 2, 3, x", 18, "no number"),
        ("vs_2_0 | rep i0", 1, "never closed"),
        ("vs_2_0 | endloop", 1, "endloop without loop"),
        ("vs_2_0 | call l1", 0, "no label l1"),
        ('vs_2_0 | #include "x.h"', 1, "#include is not supported"),
        ("ps_1_1 | dcl t0 | tex t0", 5, "ps_1_1 cannot declare `t0`"),
        ("ps_2_0 | tex t0", 1, "ps_2_0 has no tex"),
        ("ps_2_0 | texld r0, r0, s0", 15, "no declared sampler"),
        ("ps_1_1 | texm3x3tex t3, t0", 16, "must follow 2 pad instructions"),
        ("ps_4_0 | mov o0, l(0)", 5, "o0 is not declared"),
        ("ps_4_0 | mov r0, l(1, 2", 10, "unmatched"),
        ("ps_4_0 | sample r0, r0, t0, s0", 16, "not declared"),
        ("ps_4_0 | dcl_constantbuffer cb0[99999], x", 20, "up to 4096"),
        ("ps_4_0 | break", 1, "outside a loop"),
        ("vs_2_0 | mova r0, r0", 6, "mova needs a0"),
        ("vs_2_0 | setp_gt r0, r0, r0", 9, "setp needs p0"),
        ("vs_2_0 | setp p0, r0, r0", 6, "needs one comparison"),
        ("vs_2_0 | break", 1, "outside loop or rep"),
        ("vs_2_0 | rep c0", 5, "expected `rep i#`"),
        ("vs_2_0 | if r0", 4, "expected b# or p0"),
        ("vs_2_0 | +mov r0, r0", 2, "no co-issue"),
        ("vs_2_0 | (p0) nop", 6, "nothing in parentheses"),
        ("vs_2_0 | mov r0, i0", 9, "is no float"),
        ("vs_2_0 | mov r0, r[a0.x]", 9, "cannot be indexed"),
        ("vs_2_0 | mov -r0, r0", 5, "cannot have a sign"),
        ("vs_2_0 | mov c[a0.x], r0", 5, "cannot be written"),
        ("vs_2_0 | mov r0, c4096", 9, "outside the range"),
        ("vs_2_0 | mov r0, r0.xq", 9, "no swizzle"),
        ("vs_2_0 | mov r0, 1.0", 9, "expected a register"),
        ("vs_2_0 | crs r0.w, r0, r0", 5, "none of these channels"),
        ("vs_2_0 | defi c0, 1, 2, 3, 4", 6, "defines i registers only"),
        ("vs_2_0 | defi i0, 1, 2, 3, 4.5", 19, "no 32-bit integer"),
        ("vs_2_0 | = 3", 1, "expected an instruction"),
        ("vs_3_0 | dcl_colour o0", 12, "did you mean color?"),
        ("vs_3_0 | mov o1, r0", 5, "o1 is not declared"),
        ("ps_3_0 | dcl_position v0", 14, "no position input"),
        ("ps_2_0 | dcl_3d s0", 8, "unknown sampler type"),
        ("ps_4_0 | dcl_input_ps smooth v0.x", 14, "unknown interpolation"),
        ("ps_4_0 | dcl_input_ps_siv v0.x, postion", 24, "did you mean position?"),
        ("ps_4_0 | dcl_output_siv o0.x, postion", 22, "did you mean position?"),
        ("ps_4_0 | dcl_constantbuffer cb14[1], x", 20, "no constant buffer 14"),
        ("ps_5_1 | dcl_constantbuffer CB0[2:2][5], x", 20, "5.1's ranges"),
        ("ps_4_0 | dcl_resource_texture4d (float) t0", 24, "unknown resource type"),
        ("ps_4_0 | dcl_immediateConstantBuffer {{1, 2}}", 29, "rows of four"),
        ("ps_4_0 | dcl_immediateConstantBuffer {", 0, "never closed"),
        ("ps_4_0 | dcl_temp 1", 1, "did you mean dcl_temps?"),
        ("gs_4_0 | dcl_inputprimitive quad", 20, "unknown primitive"),
        ("gs_5_0 | emit_stream m1", 13, "only stream m0"),
        ("ps_4_0 | iadd_sat r0, r0, r0", 1, "no float result"),
        ("ps_4_0 | mov -r0, r0", 5, "cannot be written"),
        ("ps_4_0 | mov r0, x0[1]", 9, "no declared array"),
        ("ps_4_0 | mov r0, l(1, 2, 3, 4, 5)", 9, "too many numbers"),
        ("ps_4_0 | mvo r0, r0", 1, "did you mean mov?"),
        ("ps_5_0 | imm_atomic_alloc r0.x, u1", 1, "no hidden counter"),
        ("ps_5_0 | eval_centroid r0, r0", 19, "interpolated input"),
        ("ps_5_0 | fcall fp0[0][0]", 7, "no call site"),
        ("// x | hs_5_0", 1, "tessellation"),
        ("// x | ps_1_7", 1, "no shader model"),
    ],
)
def test_errors_name_line_column_and_cause(text, column, cause):
    with pytest.raises(ShaderError) as raised:
        program(text)
    assert cause in raised.value.cause
    assert (raised.value.line, raised.value.column) == (2, column)


@pytest.mark.parametrize(
    ("above", "cause"),
    [
        ("#ifdef A | #define X c0 | #else | #define X c1 | #endif", "a conditional decides what x"),
        ("#define X c0 | #if A | #undef X | #define X c1 | #endif", "a conditional decides what x"),
        ('; names | #include "names.h"', "needs the directive of line 2, run the file through"),
    ],
)
def test_what_needs_a_preprocessor_says_so(above, cause):
    with pytest.raises(ShaderError, match=cause):
        program(f"{above} | vs_2_0 | mov oPos, X")


def test_directives_above_a_listing_that_decide_nothing_are_passed_over():
    above = '#include "a.fxh" | #ifndef X | #define X c3 | #endif | #undef X | #define X c2'
    assert_gives(program(f"{above} | vs_2_0 | mov oPos, X"), CONSTANTS[0, 2], constants=CONSTANTS)


def test_macros_cannot_explode():
    macros = [f"#define m{n + 1} m{n} m{n}" for n in range(60)]
    with pytest.raises(ShaderError, match="characters long"):
        parse("\n".join(["vs_2_0", *macros, "mov r0, m60"]))


def alu_lines(text):
    options = Options.parse(use=["select=direct"], cache=False)
    [compiled] = Pipeline(options).compile(text.replace(" | ", "\n").encode(), name="x.asm")
    code = decode(compiled.result().value.code, TARGETS["evergreen"])
    lines = [line.split() for line in disassemble(code).splitlines()]
    return [words for words in lines if any(word[1:] == ":" for word in words[:2])]


def test_mul_then_add_becomes_one_multiply_add():
    [words] = alu_lines("vs_1_1 | mul r0.x, v0.x, v0.y | add r0.x, r0.x, v0.z | mov oPos, r0.x")
    assert words[2] == "MULADD"  # the form in which 0 times anything is 0


def test_adds_to_different_channels_share_a_group():
    lines = alu_lines("vs_1_1 | add r0.xy, v0, c0 | add r0.zw, v1, v0 | mov oPos, r0")
    assert [words[0].isdigit() for words in lines] == [True, False, False, False]
    assert all("ADD" in words for words in lines)


def test_every_wild_listing_builds(corpus):
    paths = sorted((corpus / "wild" / "d3d").glob("*.asm"))
    assert paths
    for path in paths:
        for each in parse(path.read_text(errors="replace")):
            built(each)
