"""Verification must be able to fail, and must not fail for a rounding."""

import json

import pytest
from harness import compiled, shader, verdict

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG
from slotwise.stages.assembly.decode import decode
from slotwise.stages.context import Context
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.simulate.simulator import Simulator
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.reference import Reference
from slotwise.stages.verify.seeded import CaseMaker
from slotwise.stages.verify.trials import run_trials
from slotwise.stages.verify.vectors import Vectors
from slotwise.stages.verify.verifier import verify
from slotwise.stages.world.outcome import RunError

GEOMETRY = """
    PROPERTY GS_INPUT_PRIMITIVE LINES; PROPERTY GS_OUTPUT_PRIMITIVE LINE_STRIP
    PROPERTY GS_MAX_OUTPUT_VERTICES 4; DCL IN[][0], POSITION; DCL OUT[0], POSITION
    MOV OUT[0], IN[0][0]; EMIT {0}; ENDPRIM {0}; MOV OUT[0], IN[1][0]; EMIT {0}
"""
COMPUTE = """
    DCL SV[0], THREAD_ID; DCL BUFFER[0]
    SHL TEMP[0], SV[0].xxxx, {4}; STORE BUFFER[0].xy, TEMP[0], SV[0].xxxx
"""
PICTURE = "DCL IMAGE[0], 2D, PIPE_FORMAT_R32_UINT, WR; STORE IMAGE[0], {1, 2}, {7}, 2D"
COUNT = "DCL HWATOMIC[0][1]; ATOMUADD TEMP[0].x, HWATOMIC[0][1], {0}, {7}"
LOOP = """
    MOV TEMP[0], IN[0]; MOV TEMP[1], IN[1]
    BGNLOOP; UIF TEMP[0]; ELSE; BRK; ENDIF
    ADD TEMP[1], TEMP[1], IN[2]; UADD TEMP[0], TEMP[0], {-1}; ENDLOOP; MOV OUT[0], TEMP[1]
"""


def judged(body, other_body, stage="VERT", row=None):
    """The verdict on the code for one body, as if it came from another."""
    chip, text = TARGETS["evergreen"], shader(other_body, stage)
    copy = compiled(text, "evergreen", key=("copy_shader=1",)) if stage == "GEOM" else None
    source = parse(shader(body, stage))[0]
    return verify(source, compiled(text, "evergreen"), chip, ShaderKey(), copy, row)


@pytest.mark.parametrize(
    ("stage", "body", "right", "wrong", "named"),
    [
        ("VERT", "MUL OUT[0], IN[0], {1.0, 1.0, 0.7, 1.0}", "0.7", "0.701", "OUT[0].z"),
        ("VERT", "OR OUT[0], IN[0], {1065353216}", "216", "217", "expected"),
        ("VERT", "MOV OUT[0], IN[0].xyzw", "xyzw", "xyzz", "OUT[0].w"),
        ("VERT", "MOV OUT[0].xy, IN[0]", "].xy", "].x", "got nothing"),
        ("VERT", "USEQ OUT[0], CONST[0][1], {77}", "77", "78", "lane"),
        ("VERT", "MUL_PRECISE OUT[0], IN[0], {0.3}", "0.3", "0.30000004", "lane"),
        ("VERT", LOOP, "ADD TEMP[1]", "MUL TEMP[1]", "OUT[0]"),
        ("FRAG", "KILL_IF IN[0].xxxx; MOV OUT[0], IN[0]", "xxxx", "yyyy", "killed"),
        ("FRAG", "TEX OUT[0], IN[0], SAMP[0], 2D", "TEX", "TXB", "pixel 0"),
        ("GEOM", GEOMETRY, "IN[1][0]", "IN[0][0]", "emission 2"),
        ("GEOM", GEOMETRY, "ENDPRIM {0};", "", "emissions"),
        ("COMP", COMPUTE, "].xy", "].x", "buffer 0, byte"),
        ("COMP", PICTURE, "{7}", "{8}", "image 0, texel [1, 2, 0].x"),
        ("COMP", COUNT, "{7}", "{8}", "counter 1 of buffer 0"),
        ("GEOM", GEOMETRY, "ENDPRIM {0}", "EMIT {0}", "stream of emission 1"),
        ("COMP", COMPUTE, "].xy", "].xyz", "buffer 0, byte"),
    ],
)
def test_a_small_change_is_found(stage, body, right, wrong, named):
    assert judged(body, body, stage).status == RIGHT
    found = judged(body, body.replace(right, wrong), stage)
    assert found.status == WRONG
    assert named in found.detail


EXCHANGE = """
    DCL SV[0], THREAD_ID; DCL BUFFER[0]; DCL BUFFER[1]; DCL MEMORY[0], SHARED
    UMAD TEMP[0], SV[0].yyyy, {4}, SV[0].xxxx; SHL TEMP[0], TEMP[0], {2}; XOR TEMP[1], TEMP[0], {4}
    STORE SPACE.x, TEMP[0], TEMP[0]; BARRIER; LOAD TEMP[2].x, SPACE, TEMP[1]
    BARRIER; STORE SPACE.x, TEMP[0], TEMP[1]; STORE BUFFER[0].x, TEMP[0], TEMP[2]
"""


@pytest.mark.parametrize(("space", "named"), [("MEMORY[0]", "shared"), ("BUFFER[1]", "buffer 1")])
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("BARRIER; LOAD", "LOAD"),
        ("BARRIER; STORE", "STORE"),
        ("STORE SPACE.x, TEMP[0], TEMP[0]; BARRIER", "BARRIER; STORE SPACE.x, TEMP[0], TEMP[0]"),
    ],
    ids=["first lost", "second lost", "moved"],
)
def test_a_lost_or_misplaced_barrier_is_found(space, named, right, wrong):
    body, damaged = [
        text.replace("SPACE", space) for text in (EXCHANGE, EXCHANGE.replace(right, wrong))
    ]
    assert judged(body, body, "COMP").status == RIGHT
    found = judged(body, damaged, "COMP")
    assert found.status == WRONG
    assert named in found.detail
    assert "barrier" in found.detail
    # A race that the source has too is not the compiler's.
    assert judged(damaged, damaged, "COMP").status == RIGHT


def test_a_barrier_that_guards_nothing_may_go():
    body = EXCHANGE.replace("SPACE", "MEMORY[0]")
    assert judged(body.replace("BARRIER;", "BARRIER; BARRIER;"), body, "COMP").status == RIGHT


def test_code_that_never_ends_is_wrong():
    chip, program = TARGETS["evergreen"], parse(shader(LOOP))[0]
    binary = compiled(shader(LOOP.replace("{-1}", "{0}")), "evergreen")
    simulator = Simulator(decode(binary.code, chip), chip, binary.binding, step_limit=1000)
    ssa = build(program, Context(chip, ShaderKey()))
    reference = Reference(program, Interface(ssa), [], chip, ShaderKey())
    found = run_trials(reference, CaseMaker(ssa, Interface(ssa)), simulator.run, 3)
    assert found.status == WRONG
    assert "step limit" in found.detail


def test_a_binary_that_stops_is_not_wrong_if_a_rounding_could_stop_the_source():
    body = """
        MUL TEMP[0], IN[0], {0.137}; MUL TEMP[1], IN[0], {0.137}; FSNE TEMP[1], TEMP[0], TEMP[1]
        UIF TEMP[1]; UIF TEMP[2]; ENDIF; ENDIF; MOV OUT[0], IN[0]
    """
    chip, program = TARGETS["evergreen"], parse(shader(body))[0]
    ssa = build(program, Context(chip, ShaderKey()))

    def stop(_):
        raise RunError("it passed the step limit")

    reference = Reference(program, Interface(ssa), [], chip, ShaderKey())
    found = run_trials(reference, CaseMaker(ssa, Interface(ssa)), stop, 1)
    assert (found.status, found.detail) == (
        NOT_COMPARED,
        "its control flow is unstable under rounding",
    )


def test_a_regrouped_sum_is_not_wrong():
    found = judged(
        "ADD TEMP[0], IN[0], {9999.9}; ADD OUT[0], TEMP[0], {-9999.8}",
        "ADD OUT[0], IN[0], {0.1006}",
    )
    assert found.status != WRONG


def test_what_hangs_on_a_rounding_is_not_compared():
    body = """
        ADD TEMP[1], IN[0], {0.137}; MUL TEMP[0], TEMP[1], {3.0}
        MAD TEMP[0], TEMP[0], {0.33333334}, -TEMP[1]; SSG OUT[0], TEMP[0]
    """
    found = judged(body, "ADD OUT[0], IN[0], {5.0}")
    assert (found.status, found.detail) == (NOT_COMPARED, "its results are unstable under rounding")


@pytest.mark.parametrize(
    "test",
    ["FSEQ OUT[0], TEMP[1], TEMP[0]", "SUB TEMP[1], TEMP[1], TEMP[0]; FSEQ OUT[0], TEMP[1], {0.0}"],
)
def test_a_tie_that_only_an_exact_form_reaches_is_not_wrong(test):
    """Mixing with weight 1 is off by a rounding as written, and exact once it is simplified."""
    body = f"MUL TEMP[0], IN[0], {{0.137}}; MIX; {test}"
    mixed = body.replace("MIX", "MUL TEMP[2], IN[1], {0.61}; LRP TEMP[1], {1.0}, TEMP[0], TEMP[2]")
    assert judged(mixed, "MOV OUT[0], {-1}").status != WRONG
    assert (
        judged(body.replace("MIX", "ADD TEMP[1], TEMP[0], {0.001}"), "MOV OUT[0], {-1}").status
        == WRONG
    )


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("MOV OUT[0], TEMP[0]", "no defined result"),
        ("MOV OUT[0], IN[0]; UIF TEMP[0]; MOV OUT[0], IN[1]; ENDIF", "undefined value"),
    ],
)
def test_the_reason_for_not_comparing_is_given(body, why):
    found = verdict(shader(body), "evergreen")
    assert found.status == NOT_COMPARED
    assert why in found.detail


def test_an_impossible_work_group_is_refused():
    sides = "PROPERTY CS_FIXED_BLOCK_WIDTH 60000; PROPERTY CS_FIXED_BLOCK_HEIGHT 60000;"
    with pytest.raises(ShaderError, match="1024"):
        judged(sides + COMPUTE, COMPUTE, "COMP")


def row_for(name, output):
    case = {
        "IN": {"0": [[to_bits(1.5)] * 4] * 4},
        "killed": [False] * 4,
        "OUT": {"0": [output] * 4},
    }
    return json.dumps({"shader": name, "cases": [case]})


@pytest.mark.parametrize(
    ("output", "status"),
    [
        ([[3.0, 1e-4], to_bits(3.0), None, None], RIGHT),
        ([[3.001, 1e-4], None, None, None], WRONG),
        ([None, to_bits(3.0) + 1, None, None], WRONG),
        ([None, None, [0.0, 2e-5], None], WRONG),
    ],
)
def test_expected_outputs_decide(output, status):
    body = "ADD OUT[0].xy, IN[0], IN[0]; F2I OUT[0].z, IN[0]"
    found = judged(body, body, row=row_for("a", output).encode())
    assert (found.status, found.against) == (status, "vectors")


def test_rows_are_found_by_the_longest_ending_of_the_path(tmp_path):
    rows = [row_for(name, [None] * 4) for name in ("1.tgsi", "games/a/1.tgsi", "games/b/2.tgsi")]
    (tmp_path / "rows.jsonl").write_text("\r\n\n".join(rows))
    vectors = Vectors(tmp_path / "rows.jsonl")
    assert vectors.find(tmp_path / "games/a/1.tgsi") == rows[1].encode()
    assert vectors.find(tmp_path / "games/b/1.tgsi") == rows[0].encode()
    assert vectors.find(tmp_path / "wargames/b/2.tgsi") is None


def test_broken_vectors_are_refused(tmp_path):
    (tmp_path / "rows.jsonl").write_text(row_for("a", []) + "\nnonsense")
    with pytest.raises(ShaderError) as caught:
        Vectors(tmp_path / "rows.jsonl")
    assert caught.value.line == 2
    with pytest.raises(ShaderError, match="malformed"):
        judged("MOV OUT[0], IN[0]", "MOV OUT[0], IN[0]", row=row_for("a", []).encode())
