import pytest
from front_running import assert_gives, built, outcomes

from slotwise.artifacts import limits
from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.artifacts.program.flat import flatten, restore
from slotwise.artifacts.program.program import Address
from slotwise.artifacts.program.text import show
from slotwise.stages.parse.tgsi.finding import looks_like_tgsi
from slotwise.stages.parse.tgsi.parser import parse, parse_each
from slotwise.stages.parse.validate import validate

PLAIN = """FRAG
PROPERTY FS_COLOR0_WRITES_ALL_CBUFS 1
DCL IN[0], GENERIC[3], PERSPECTIVE, CENTROID
DCL OUT[0], COLOR
DCL SAMP[0]
DCL CONST[1][0..3]
DCL TEMP[0..1], ARRAY(1)
DCL ADDR[0]
IMM[0] FLT32 {    0.5000,     1.0000,     0.0000,     0.0000}
  0: ARL ADDR[0].x, IN[0].xxxx
  1: MAD_SAT TEMP[ADDR[0].x](1).xy, -|IN[0].yxzw|, CONST[1][ADDR[0].x+2], IMM[0].xxxx
  2: UIF TEMP[0].xxxx :4
  3:   TEX OUT[0], TEMP[1], SAMP[0], 2D, IMM[0].zzz
  4: ENDIF
  5: END
"""


def quoted(text):
    lines = [f'    "{line}\\n" /* a line */' for line in text.splitlines()]
    return "static const char text[] =\n" + "\n".join(lines) + ";\nint x = 0;\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", " "),
        PLAIN.replace("\n", " \t\n\n    "),
        PLAIN.replace(", ", ",\n"),
        PLAIN.replace(", ", ","),
        PLAIN.replace(": ", ":"),
        PLAIN.replace("  2: ", "00:").replace("  1: ", "").replace(":4", ":0"),
        PLAIN.replace(" :4", ""),
        PLAIN.lower(),
        PLAIN.replace("FRAG", "\x1b[1;32mFRAG\x1b[0m"),
        "\ufeff" + PLAIN.rstrip(),
        "The frag and the vert, 12: both\n\n" + PLAIN,
        "--TGSI------\n" + PLAIN + "STREAMOUT\nbytecode 12 dw -- 2 gprs -- 0 nstack\n",
        "TGSI:\n---8<---\n" + PLAIN + "---8<---\nGLSL:\n#version 130\nvoid main() {}\n",
        quoted(PLAIN),
        "Someone wrote:\n> > " + PLAIN.replace("\n", "\n> > "),
        PLAIN.replace(".5000", ",5000").replace(".0000", ",0000"),
        PLAIN.replace("CENTROID", "CENTROID, CYLWRAP_XY").replace("  3: ", "\u00a0"),
        PLAIN.replace("TEMP[1],", "TEMP [ 1 ] ,"),
        PLAIN.replace("CONST[1][ADDR", "CONST[1]\n[ADDR").replace("TEMP[0].xxxx", "TEMP[0] .x"),
        PLAIN + "1" * 30,
        PLAIN.replace("-|IN[0].yxzw|", "-(|IN[0].yxzw|)").replace("ADDR[0].x+2", "ADDR[0] + 2"),
        PLAIN.replace("IMM[0] FLT32", "IMM FLT32").replace("0.5000", "0x3f000000"),
        PLAIN.replace("0.5000", ".5").replace("1.0000", "1").replace("IN[0].xxxx", "IN[0].x"),
        PLAIN.replace("SAMP[0]\n", "SAMP[0], CONSTANT\n").replace("(1)\n", "(1), LOCAL\n"),
        PLAIN.replace("END\n", "END // done\n").replace("DCL OUT", "; the colour\nDCL OUT"),
    ],
)
def test_spellings_give_the_same_program(text):
    assert looks_like_tgsi(text)
    assert [show(program) for program in parse(text)] == [show(parse(PLAIN)[0])]


def test_an_operand_keeps_all_its_parts():
    mad = parse(PLAIN)[0].instructions[1]
    [written], (first, second, _) = mad.destinations, mad.sources
    assert (mad.opcode, mad.saturate, mad.precise, mad.line) == ("MAD", True, False, 11)
    assert (written.address, written.array, written.mask) == (Address("ADDR", 0, 0), 1, 3)
    assert (first.negate, first.absolute, first.swizzle) == (True, True, (1, 0, 2, 3))
    assert (second.dimension, second.register) == (1, 2)


def test_a_log_gives_each_shader_with_its_own_lines():
    log = f"starting\n{PLAIN}junk\nVERT\nDCL OUT[0], POSITION\nEND\nbye"
    assert [(p.stage, p.instructions[-1].line) for p in parse(log)] == [("FS", 16), ("VS", 20)]


def test_a_bad_shader_in_a_log_does_not_lose_the_others():
    cut_short = PLAIN.removesuffix("  5: END\n")
    first, second, third, last = parse_each(f"{cut_short}{PLAIN}TESS_EVAL\nEND\n{PLAIN}")
    assert (first.line, third.line) == (15, 30)
    assert show(second) == show(last)


def test_prose_is_not_a_shader():
    assert not looks_like_tgsi("Each vert and frag END here.\nCOMP 12: nothing")
    assert not looks_like_tgsi(f"An example:\n```\n{PLAIN}```\n")


@pytest.mark.parametrize(
    ("row", "bits"),
    [
        ("FLT32 {1e-6, -0.0, inf, -INF}", (0x358637BD, 0x80000000, 0x7F800000, 0xFF800000)),
        ("FLT32 {0x7fc00001, 0x00000001, 11, 1e39}", (0x7FC00001, 1, 0x41300000, 0x7F800000)),
        ("FLT32 {0.1, 16777217, 3.4028235e38}", (0x3DCCCCCD, 0x4B800000, 0x7F7FFFFF, 0)),
        ("INT32 {-1, -2147483648, 7, 0}", (0xFFFFFFFF, 0x80000000, 7, 0)),
        ("UINT32 {4294967295, 0x10, 1065353216, 0}", (0xFFFFFFFF, 16, 0x3F800000, 0)),
        ("FLT64 {1.0, -2.0}", (0, 0x3FF00000, 0, 0xC0000000)),
        ("INT64 {-1, 4294967298}", (0xFFFFFFFF, 0xFFFFFFFF, 2, 1)),
    ],
)
def test_immediates_are_exact_and_survive_printing(row, bits):
    [program] = parse(f"VERT\nIMM {row}\nEND")
    assert program.immediates == parse(show(program))[0].immediates == [bits]


def test_text_and_flat_forms_lose_nothing():
    text = """GEOM
PROPERTY GS_INPUT_PRIMITIVE LINES
DCL IN[][0..1].xy, ARRAY(1), GENERIC[4]
DCL OUT[0], POSITION, STREAM(0, 1, 2, 3), INVARIANT
DCL SAMP[0]
DCL SVIEW[0], 2D_MSAA, UINT
DCL IMAGE[1], 2D_ARRAY, PIPE_FORMAT_R32_UINT
DCL HWATOMIC[1][2..3]
DCL ADDR[0]
IMM[0] UINT32 {1, 2, 3, 4}
  0: CAL :2
  1: END
  2: BGNSUB
  3:   ADD_SAT_PRECISE OUT[0].yw, IN[1][0], -IN[ADDR[0].y][ADDR[0].x-1](1).wzyx
  4:   TXF OUT[0], IMM[0], SAMP[0], 2D_MSAA, IMM[0].xyzz
  5:   ATOMUADD OUT[0].x, IMAGE[1], IMM[0], IMM[0], 2D_ARRAY
  6: ENDSUB
"""
    assert show(restore(flatten(parse(text)[0]))) == text


def test_what_mesa_declares_twice_or_never():
    [program] = parse("VERT\nDCL OUT[0].x, GENERIC[1]\nDCL OUT[0].zw, GENERIC[1]\nEND")
    assert [each.mask for each in program.declarations] == [13]
    [program] = parse("COMP\nDCL TEMP[0]\nLOAD TEMP[0], MEMORY[0], TEMP[0]\nEND")
    assert [variable.mode for variable in built(program).variables] == ["shared"]


def test_old_files_and_the_old_rsq():
    text = """VERT1.1
        DCL IN[0], POSITION  DCL OUT[0], POSITION, CONSTANT  DCL TEMP[0]  DCL ADDR[0]
        DCL TEMPX[1][0..1]
        DCL IMMX[0..1] {{1, 2, 3, 4},
                        {5, 6, 7, 8}}
        IMM FLT32 {1, 0, 0, 0}
        ARL ADDR[0].x, IMM[0]  MOV TEMP[0], IN[0]
        MOV TEMPX[1][ADDR[0].x], IMMX[1]
        ADD OUT[0], TEMPX[1][1], IMMX[0]
        RSQ OUT[0].w, TEMP[0]
        END"""
    assert_gives(parse(text)[0], [6.0, 8.0, 10.0, 0.5], inputs={0: [-4.0]})


def test_four_offsets_make_four_gathers():
    head = "FRAG DCL IN[0] DCL OUT[0], COLOR DCL SAMP[0] IMM INT32 {0, 1, -2, 3}"
    offsets = ["IMM[0].xyx", "IMM[0].zwx", "IMM[0].wyx", "IMM[0].yzx"]

    def gathered(*chosen):
        text = f"{head} TG4 OUT[0], IN[0], IMM[0].y, SAMP[0], 2D, {', '.join(chosen)} END"
        return outcomes(parse(text)[0], inputs={0: [0.25, 0.5]})[1].outputs["out", 0][0]

    assert gathered(*offsets) == [gathered(offset)[3] for offset in offsets]
    assert len(set(gathered(*offsets))) == 4


@pytest.mark.parametrize(
    ("declaration", "use", "file"),
    [
        ("2D, FLOAT", "SAMPLE TEMP[0], TEMP[0], RES[0], SAMP[0]", "SVIEW"),
        ("BUFFER, RAW", "LOAD TEMP[0], RES[0], TEMP[0]", "BUFFER"),
        ("2D, WR", "STORE RES[0], TEMP[0], TEMP[0]", "IMAGE"),
        ("2D, RAW, WR", "ATOMUADD TEMP[0], RES[0], TEMP[0], TEMP[0]", "IMAGE"),
    ],
)
def test_what_an_old_resource_becomes(declaration, use, file):
    [program] = parse(f"COMP DCL TEMP[0] DCL SAMP[0] DCL RES[0], {declaration} {use} END")
    last = program.instructions[-2]
    assert file in [operand.file for operand in last.destinations + last.sources]
    validate(program)


@pytest.mark.parametrize(("before", "helper"), [("", 0), ("DEMOTE", -1)])
def test_a_demoted_lane_is_a_helper(before, helper):
    [program] = parse(f"FRAG DCL OUT[0], COLOR {before} READ_HELPER OUT[0] END")
    assert_gives(program, [helper], ("COLOR", 0), system={"HELPER_INVOCATION": [0]})


def test_a_program_of_subroutines_starts_at_the_last():
    text = """VERT DCL IN[0] DCL OUT[0], POSITION
        BGNSUB ADD OUT[0], OUT[0], IN[0] ENDSUB
        BGNSUB MOV OUT[0], IN[0] CAL :0 CAL :0 ENDSUB"""
    assert_gives(parse(text)[0], [6.0], inputs={0: [2.0]})


HEAD = "FRAG\nDCL TEMP[0..1]\nDCL SAMP[0]\nIMM INT32 {0, 1, 2, 3}\n"


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("  0: MADD TEMP[0], TEMP[0]", 6, "unknown opcode `MADD`; did you mean MAD?"),
        ("MDA TEMP[0], TEMP[0]", 1, "did you mean MAD?"),
        ("MOV TEMP[0], TMP[1]", 14, "did you mean TEMP?"),
        ("MOV TEMP[0], TEMP[2]", 14, "TEMP[2] is not declared"),
        ("MOV TEMP[0], IMM[1]", 14, "IMM[1] is not declared"),
        ("MOV TEMP[0], TEMP[ADDR[0].x]", 14, "ADDR[0] is not declared"),
        ("MOV TEMP[0], TEMP[TEMP[0].x](3)", 14, "is not declared"),
        ("MOV TEMP[0], TEMP[1].xyzq", 14, "`.xyzq` is no swizzle"),
        ("MOV TEMP[0].yx, TEMP[1]", 5, "`.yx` is no write mask"),
        ("MOV -TEMP[0], TEMP[1]", 5, "cannot have a sign"),
        ("MOV IMM[0], TEMP[1]", 5, "IMM cannot be written"),
        ("MOV TEMP[0], SAMP[0]", 14, "cannot be read as a value"),
        ("ADD TEMP[0], TEMP[1]", 21, "ADD takes 3 operands, not 2"),
        ("MOV TEMP[0], TEMP[1], TEMP[1]", 23, "too many operands"),
        ("UADD_SAT TEMP[0], TEMP[1], TEMP[1]", 1, "no float result"),
        ("TEX TEMP[0], TEMP[1], TEMP[0], 2D", 23, "expected SAMP"),
        ("TEX TEMP[0], TEMP[1], SAMP[0], 4D", 32, "unknown texture target"),
        ("TEX TEMP[0], TEMP[1], SAMP[0]", 0, "needs a texture target"),
        ("INTERP_CENTROID TEMP[0], TEMP[1]", 1, "needs an input"),
        ("BALLOT TEMP[0], TEMP[1]", 1, "not supported"),
        ("EMIT", 1, "GEOM shaders only"),
        ("ENDIF", 1, "ENDIF without IF"),
        ("BRK", 1, "BRK outside"),
        ("BGNLOOP ENDIF", 9, "needs ENDLOOP"),
        ("CAL :0", 1, "position of a BGNSUB"),
        ("SWITCH TEMP[0] CASE TEMP[0] ENDSWITCH", 16, "plain immediate"),
        ("SWITCH TEMP[0] DEFAULT DEFAULT ENDSWITCH", 16, "already has"),
        ("DCL TEMP[0..4000000000]", 5, "past the limit"),
        ("DCL TEMP[5..2]", 5, "runs backwards"),
        ("DCL TEMP[1..2], ARRAY(1)", 5, "declared twice"),
        ("DCL CONST[16][0]", 5, "no CONST buffer 16"),
        ("DCL OUT[0]", 5, "needs a semantic"),
        ("DCL IN[0], GENRIC", 12, "did you mean GENERIC?"),
        ("IMM FLT32 {1.0, x}", 17, "`X` is no FLT32"),
        ("IMM INT32 {4294967296}", 12, "is no INT32"),
        ("IMM INT32 {1, 2, 3, 4, 5}", 24, "too many numbers"),
        ("IMM[0] INT32 {1}", 4, "declared twice"),
        ("PROPERTY FS_COORD_ORIGIN LOWER", 26, "did you mean LOWER_LEFT?"),
        ("MOV TEMP[0], TEMP[1)", 20, "expected `]`, not `)`"),
        ("MOV TEMP[0], TEMP[2147483648]", 19, "does not fit in 32 bits"),
        ("MOV TEMP[0], TEMP[TEMP.x]", 23, "expected `[`"),
        ("MOV TEMP[0], TEMP[TEMP[0].xy]", 27, "takes one channel"),
        ("MOV TEMP[0], TEMP[IMM[0].x]", 14, "must come from ADDR or TEMP"),
        ("MOV TEMP[0], CONST[TEMP[0].x][0]", 14, "no CONST buffers"),
        ("MOV TEMP[0], TEMPX[0]", 14, "TEMPX[0] is not declared"),
        ("ABS TEMP[0], TEMPX[0]", 0, "TEMPX[0] is not declared"),
        ("ABS TEMP[0], IMMX[0]", 0, "IMMX[0] is not declared"),
        ("TG4 TEMP[0], TEMP[0], IMM[0], SAMP[0], 2D, IMM[0], IMM[0]", 0, "one offset or four"),
        ("ENDFOR", 0, "ENDFOR without BGNFOR"),
        ("12 MOV TEMP[0], TEMP[0]", 1, "expected a declaration or an instruction"),
        ("DCL TMP[2]", 5, "did you mean TEMP?"),
        ("DCL TEMP[2..]", 13, "expected a number"),
        ("DCL IN[0].yx", 11, "no write mask"),
        ("DCL TEMP[2], ARRAY", 14, "ARRAY needs a number"),
        ("DCL TEMP[2], ARRAY(1) DCL TEMP[3], ARRAY(1)", 5, "two arrays numbered 1"),
        ("DCL OUT[0], COLOR DCL OUT[0], FOG", 5, "OUT[0] is declared twice"),
        ("DCL OUT[0], COLOR, STREAM(0, 1)", 20, "STREAM needs four"),
        ("DCL TEMP[2], COLOR, GENERIC", 21, "GENERIC is misplaced"),
        ("DCL MEMORY[0], GLOBAL", 16, "only SHARED"),
        ("DCL SVIEW[0]", 5, "needs a texture target"),
        ("DCL IMMX[0..1] {{1}}", 0, "cannot hold 1 rows"),
        ("".join([f"DCL LOOP[{n}] " for n in range(257)]), 0, "more than 256"),
        ("IMM FLOAT32 {1}", 5, "did you mean FLT32?"),
        ("IMM INT32 {1", 11, "never closed"),
        ("IMM INT32 {-2147483649}", 12, "is no INT32"),
        ("IMM[65536] INT32 {1}", 4, "more than 65536 immediates"),
        ("PROPERTY FS_COORD_ORIGN 1", 10, "did you mean FS_COORD_ORIGIN?"),
        ("PROPERTY GS_INVOCATIONS X", 25, "takes a small number"),
        ("VERT", 1, "a new shader starts before END"),
    ],
)
def test_errors_name_line_column_and_cause(line, column, cause):
    with pytest.raises(ShaderError) as raised:
        parse(f"{HEAD}{line}\nEND\n")
    assert cause in raised.value.cause
    assert (raised.value.line, raised.value.column) == (5, column)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no TGSI shader"),
        (HEAD + "MOV TEMP[0], TEMP[1]\n", "no END"),
        (HEAD + "MOV TEMP[0],", "but the text ends"),
        (HEAD + "IMM[2] INT32 {1}\nEND", r"IMM\[1\] is missing"),
        (HEAD + "BGNLOOP\n", "BGNLOOP without ENDLOOP"),
        ("GEOM\nDCL IN[][0]\nDCL TEMP[0]\nMOV TEMP[0], IN[3][0]\nEND", "there is no vertex 3"),
        ("TESS_EVAL\nDCL TEMP[0]\nEND", "tessellation"),
        (HEAD + "IF TEMP[0]\n" * (limits.NESTING + 1), "nests over"),
        (HEAD + "BGNLOOP\n" * (limits.LOOP_NESTING + 1), "nest over"),
        (HEAD + "ENDIF\n" * (limits.INSTRUCTIONS + 1), "more than"),
        (HEAD + f"MOV TEMP[0], TEMP[{'9' * 5000}]\nEND", "the number is too long"),
    ],
    ids=lambda value: value[-20:],
)
def test_broken_and_oversized_shaders_are_refused(text, cause):
    with pytest.raises(ShaderError, match=cause):
        parse(text)


def test_the_validator_finds_a_damaged_program():
    [program] = parse(PLAIN)
    validate(program)
    del program.instructions[2]
    with pytest.raises(InvalidArtifactError, match="ENDIF without IF"):
        validate(program)


def test_every_wild_shader_builds_and_prints_itself(corpus):
    paths = sorted((corpus / "wild" / "tgsi").glob("*.tgsi"))
    assert paths
    for path in paths:
        [program] = parse(path.read_text())
        built(program)
        assert show(parse(show(program))[0]) == show(program), path.name
