"""The simulator on handwritten code: what it computes, and the mistakes that it lets show."""

import math

import pytest
from handwritten import branch_on, built, cf, clause, export, fetch, fetches

from slotwise.artifacts.bits import to_bits, to_float
from slotwise.artifacts.textures import TARGET_NUMBERS
from slotwise.artifacts.textures import TARGETS as TEXTURE_TARGETS
from slotwise.stages.assembly.model import Lock
from slotwise.stages.simulate.meanings import meaning_of
from slotwise.stages.simulate.simulator import Simulator
from slotwise.stages.target.alu_ops import ALU_OPS, INTERP, NO_RESULT
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.world import textures
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import UNDEFINED, RunError

RESULT = export("pos", 60, "R2.xyzw")


def run(program, *lanes, target="evergreen", case=None, **binding):
    """A vertex shader whose lanes start with these values in every channel of R1."""
    case = case or Case()
    case.inputs[0] = [[bits] * 4 for bits in lanes or (0, 1, 2, 3)]
    binding = {"stage": "VS", "gprs": 6, "inputs": []} | binding
    chip = TARGETS[target]
    return Simulator(built(program, chip), chip, binding, step_limit=1000).run(case)


def column(outcome, channel=0, place=("pos", 60)):
    return [vector[channel] for vector in outcome.outputs[place]]


def computed(*groups, target="evergreen", value=0):
    outcome = run([cf("CALL_FS"), clause(*groups), RESULT], *[value] * 4, target=target)
    return outcome.outputs["pos", 60][1]


@pytest.mark.parametrize("generation", range(4))
def test_every_opcode_with_a_result_has_a_meaning(generation):
    ordinary = [op for op in ALU_OPS.values() if not op.traits & (NO_RESULT | INTERP)]
    lacking = [op.name for op in ordinary if not meaning_of(op.name, generation)]
    assert lacking == ["MBCNT_32HI_INT", "MBCNT_32LO_ACCUM_PREV_INT"]  # they depend on the lane


LARGEST, INFINITE = 0x7F7FFFFF, math.inf


@pytest.mark.parametrize(
    ("name", "operands", "result"),
    [
        ("MUL", (0.0, INFINITE), 0),
        ("MULADD_M2", (2.0, 3.0, 1.0), 14.0),
        ("MULADD_M4", (0.0, INFINITE, 1.0), 4.0),
        ("MULADD_IEEE_D2", (2.0, 3.0, 1.0), 3.5),
        ("MAX", (math.nan, 1.0), 1.0),
        ("MIN", (2.0, 1.0), 1.0),
        ("MUL_LIT", (3.0, 2.0, 0.5), 6.0),
        ("MUL_LIT", (3.0, 2.0, 0.0), 1 << 31 | LARGEST),
        ("LOG_CLAMPED", (0.0,), 1 << 31 | LARGEST),
        ("RECIP_CLAMPED", (0.0,), LARGEST),
        ("RECIPSQRT_FF", (0.0,), 0),
        ("RECIP_UINT", (1,), 0xFFFFFFFF),
        ("RECIP_UINT", (16,), 1 << 28),
        ("ADDC_UINT", (0xFFFFFFFF, 1), 1),
        ("ADDC_UINT", (0xFFFFFFFE, 1), 0),
        ("SUBB_UINT", (1, 1), 0),
        ("BFM_INT", (35, 4), 0x70),
        ("BFE_UINT", (0xFF, 0, 32), 0),
        ("FFBH_UINT", (1,), 31),
        ("FFBH_INT", (0xFFFFFFFF,), 0xFFFFFFFF),
        ("BIT_ALIGN_INT", (1, 0x20, 4), 0x10000002),
        ("MOVA", (1.5,), 2),
        ("MOVA_FLOOR", (1.5,), 1),
        ("SETGT_UINT", (1 << 31, 1), 0xFFFFFFFF),
        ("CNDGT_INT", (1 << 31, 1, 2), 2),
        ("PRED_SETGE", (1.0, 1.0), 0),
    ],
)
def test_corners_worked_out_by_hand(name, operands, result):
    def bits(value):
        return to_bits(value) if isinstance(value, float) else value

    assert meaning_of(name, 1)(*map(bits, operands)) == bits(result)


def test_a_group_reads_before_it_writes():
    swapped = computed("MOV R2.x ZERO; MOV R2.y INT", "MOV R2.x R2.y; MOV R2.y R2.x")
    assert swapped[:2] == [1, 0]


def test_modifiers_apply_in_order_and_are_forwarded():
    result = computed(
        "ADD _.x -|R1.x| ONE omod=1; MUL_IEEE _.x R1.x R1.x omod=2 clamp=1",
        "MOV R2.x PV.x; MOV R2.y PS",
        value=to_bits(-0.75),
    )
    assert [to_float(bits) for bits in result[:2]] == [0.5, 1.0]


@pytest.mark.parametrize(("target", "expected"), [("evergreen", 3), ("r700", 2), ("cayman", 2)])
def test_only_evergreen_rounds_when_it_converts(target, expected):
    assert computed("FLT_TO_INT R2.x R1.x", target=target, value=to_bits(2.75))[0] == expected


def test_sine_needs_a_reduced_argument():
    assert to_float(computed("SIN R2.x R1.x", value=to_bits(0.25))[0]) == 1.0
    assert abs(to_float(computed("SIN R2.x R1.x", value=to_bits(1.25))[0])) > 1.0


@pytest.mark.parametrize(("third", "agrees"), [("R1.y", True), ("ONE", False)])
def test_the_copies_of_a_cayman_transcendental_must_agree(third, agrees):
    group = f"SQRT_IEEE R2.x R1.x; SQRT_IEEE _.y R1.x; SQRT_IEEE _.z {third}"
    assert (computed(group, target="cayman", value=to_bits(4.0))[0] == to_bits(2.0)) == agrees


def test_temporaries_do_not_outlive_their_clause():
    write, read = "MOV R124.x INT", "MOV R2.x R124.x"
    assert column(run([clause(write, read), RESULT])) == [1] * 4
    assert 1 not in column(run([clause(write), clause(read), RESULT]))


def test_junk_survives_a_product_with_zero_and_a_maximum():
    outcome = run([clause("MUL_IEEE R2.x R3.x ZERO; MAX_DX10 R2.y R3.x ONE"), RESULT])
    assert any(math.isnan(to_float(bits)) for bits in column(outcome, 0))
    assert any(to_float(bits) > 1.0 for bits in column(outcome, 1))


def test_masked_exports_leave_channels_unwritten():
    outcome = run([export("pos", 60, "R0.01__")])
    assert outcome.outputs["pos", 60][0] == [0, to_bits(1.0), UNDEFINED, UNDEFINED]


def test_predicated_instructions():
    groups = ["PRED_SETE_INT _.x R1.x INT update_pred=1", "MOV R2.x INT pred_sel=3"]
    outcome = run([cf("CALL_FS"), clause(*groups, "MOV R2.x ZERO pred_sel=2"), RESULT])
    assert column(outcome) == [0, 1, 0, 0]


IF_ELSE = [
    cf("CALL_FS"),
    branch_on("R1.x"),
    cf("JUMP", 4),
    clause("MOV R2.x L.x # 7", "ALU_NOP _.x"),
    cf("ELSE", 6, pop_count=1),
    clause("MOV R2.x L.x # 9", op="ALU_POP_AFTER"),
    RESULT,
]


@pytest.mark.parametrize(
    ("lanes", "expected", "groups"),
    [((0, 1, 0, 1), [9, 7, 9, 7], 4), ((0,) * 4, [9] * 4, 2), ((1,) * 4, [7] * 4, 3)],
)
def test_branches_select_lanes_and_skip_idle_work(lanes, expected, groups):
    outcome = run(IF_ELSE, *lanes)
    assert (column(outcome), outcome.groups) == (expected, groups)


def test_a_clause_may_do_the_else():
    arms = [
        clause("MOV R2.x INT", op="ALU_ELSE_AFTER"),
        clause("MOV R2.x ZERO", op="ALU_POP_AFTER"),
    ]
    assert column(run([cf("CALL_FS"), branch_on("R1.x"), *arms, RESULT])) == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        (cf("POP", 1, pop_count=1), "no push"),
        (cf("LOOP_BREAK", 1), "outside any loop"),
        (clause("DOT4 R2.x ONE ONE"), "lacks one of its slots"),
        (cf("MEM_RAT", rat_inst=17), "not simulated"),
    ],
)
def test_code_without_a_meaning_stops(member, cause):
    with pytest.raises(RunError, match=cause):
        run([member, RESULT])


def test_lanes_leave_a_loop_one_by_one():
    """Sums the odd numbers up to each lane's limit."""
    program = [
        cf("CALL_FS"),
        clause("MOV R2.x ZERO; MOV R2.y ZERO"),
        cf("LOOP_START_DX10", 11),
        branch_on("PV.x", "SETGE_INT _.x R2.y R1.x; ADD_INT R2.y R2.y INT"),
        cf("LOOP_BREAK", 10),
        cf("POP", 6, pop_count=1),
        branch_on("PV.x", "AND_INT _.x R2.y INT", "XOR_INT _.x PV.x INT"),
        cf("LOOP_CONTINUE", 10),
        cf("POP", 9, pop_count=1),
        clause("ADD_INT R2.x R2.x R2.y"),
        cf("LOOP_END", 3),
        RESULT,
    ]
    assert column(run(program, 0, 3, 4, 7)) == [0, 4, 4, 16]


def test_an_endless_loop_stops():
    with pytest.raises(RunError, match="step limit"):
        run([cf("LOOP_START_DX10", 2), cf("LOOP_END", 1), RESULT])


def test_each_lane_indexes_for_itself():
    program = [
        cf("CALL_FS"),
        clause("MOV R2.x ZERO; MOV R3.x ZERO", "MOVA_INT _.x R1.x", "MOV R2@.x INT"),
        RESULT,
    ]
    assert column(run(program, 0, 1, 1, 0)) == [1, 0, 0, 1]
    with pytest.raises(RunError, match="indexed write"):
        run(program, 0, 1, 4, 0)


def test_a_new_buffer_index_is_seen_from_the_next_clause():
    case = Case()
    case.constants = {2: {17: [5, 6, 7, 8]}}
    load, locks = ["MOVA_INT _.x INT", "SET_CF_IDX0 _.x"], [Lock(1, 1, 1, index_mode=1)]
    read = "MOV R2.x K1.z"
    assert column(run([clause(*load), clause(read, locks=locks), RESULT], case=case)) == [7] * 4
    assert 7 not in column(run([clause(*load, read, locks=locks), RESULT], case=case))


def test_scratch_is_readable_only_after_the_acknowledgement():
    write = [cf("CALL_FS"), cf("MEM_SCRATCH", type=2, rw_gpr=1, array_base=1, comp_mask=1)]
    read = [fetches(fetch("READ_SCRATCH", "R2.x___", "R0.x", array_base=1)), RESULT]
    assert column(run([*write, cf("WAIT_ACK"), *read], scratch=2)) == [0, 1, 2, 3]
    assert column(run([*write, *read], scratch=2)) != [0, 1, 2, 3]
    with pytest.raises(RunError, match="scratch"):
        run([*write, *read], scratch=1)


def test_stream_output():
    write = cf("MEM_STREAM0_BUF2", rw_gpr=1, array_base=3, comp_mask=0b0110, elem_size=1)
    outcome = run([cf("CALL_FS"), write])
    assert list(outcome.outputs) == [("stream2", 4), ("stream2", 5)]
    assert column(outcome, place=("stream2", 5)) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "mistake", [{}, {"sampler_id": 0}, {"coord_type_y": 0}, {"offset_x": 2}, {"resource_id": 18}]
)
def test_a_sample_is_right_only_if_every_field_is(mistake):
    case = Case()
    texture = case.textures[1] = textures.Texture(1, TEXTURE_TARGETS[TARGET_NUMBERS["2D"]])
    fields = {"resource_id": 19, "sampler_id": 1, "coord_type_x": 1, "coord_type_y": 1} | mistake
    outcome = run([fetches(fetch("SAMPLE", "R2.xyzw", "R0.01__", **fields)), RESULT], case=case)
    expected = textures.sample(texture, textures.Lookup([0.0, 1.0, 0.0]))
    assert (outcome.outputs["pos", 60][0] == expected) == (not mistake)


@pytest.mark.parametrize(
    ("pair", "is_right"), [("R0.w R0.z", True), ("R0.y R0.x", False), ("R0.z R0.w", False)]
)
def test_interpolation_needs_the_right_pair(pair, is_right):
    second, first = pair.split()
    group = f"INTERP_X R2.x {second} P0 bank_swizzle=5; INTERP_X _.y {first} P0 bank_swizzle=5"
    inputs = [{"index": 0, "param": 0, "ij": 1}]
    lanes = [to_bits(value) for value in (1.0, 2.0, 4.0, 5.0)]
    outcome = run([clause(group), RESULT], *lanes, stage="FS", inputs=inputs)
    assert (column(outcome) == lanes) == is_right


def test_killed_lanes_run_on_but_write_no_memory():
    store = {"rat_inst": 1, "type": 1, "rw_gpr": 1, "index_gpr": 1, "comp_mask": 1}
    program = [
        cf("CALL_FS"),
        clause("KILLGT_INT _.x R1.x INT; MOV R2.x R1.x"),
        cf("MEM_RAT", valid_pixel_mode=1, **store),
        RESULT,
    ]
    outcome = run(program)
    assert outcome.killed == [False, False, True, True]
    assert column(outcome) == [0, 1, 2, 3]
    assert outcome.memory.written == {("buffer", 0, 0): 0, ("buffer", 0, 4): 1}
