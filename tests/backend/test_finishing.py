import pytest
from backend_running import names_in, selected

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.validate import validate

COUNTED_LOOP = """
    MOV TEMP[0], IN[0]; MOV TEMP[1].x, IMM[0].xxxx
    BGNLOOP
    FSGE TEMP[2].x, TEMP[1].xxxx, CONST[0][0].xxxx; UIF TEMP[2].xxxx; BRK; ENDIF
    {}
    ADD TEMP[1].x, TEMP[1].xxxx, IMM[0].yyyy
    ENDLOOP
    MOV OUT[0], TEMP[0]
"""


def test_modifiers_and_a_clamp_take_no_instruction():
    machine = selected("MAX_SAT OUT[0].x, -IN[0].xxxx, |IN[0].yyyy|")
    assert names_in(machine).count("MOV") == 0
    assert machine.blocks[0].nodes[0].clamp


def test_halving_a_sum_is_its_output_modifier():
    machine = selected(
        "ADD TEMP[0].x, IN[0].xxxx, IN[0].yyyy; FRC TEMP[0].x, TEMP[0].xxxx;"
        "MUL OUT[0].x, TEMP[0].xxxx, IMM[0].zzzz"
    )
    (fract,) = [node for node in machine.blocks[0].nodes if node.name == "FRACT"]
    assert fract.fields == (("omod", 1),)
    assert "MUL_IEEE" not in names_in(machine)


def test_a_dot_product_and_what_is_added_to_it_are_one_sum():
    machine = selected("DP3 TEMP[0].x, IN[0], IN[1]; ADD OUT[0].x, TEMP[0].xxxx, IN[2].xxxx")
    (total,) = [node for node in machine.blocks[0].nodes if node.kind != code.EXPORT]
    assert (total.kind, len(total.sources)) == (code.SUM, 8)


def test_precise_arithmetic_keeps_its_order():
    machine = selected("DP3_PRECISE OUT[0].x, IN[0], IN[1]")
    assert names_in(machine)[:3] == ["MUL_IEEE", "MULADD_IEEE", "MULADD_IEEE"]
    assert all(node.kind in (code.ALU, code.EXPORT) for node in machine.blocks[0].nodes)


def test_a_loop_that_accumulates_copies_only_its_first_count():
    machine = selected(COUNTED_LOOP.format("MAD TEMP[0], TEMP[0], TEMP[0], TEMP[1].xxxx"))
    validate(machine)
    assert names_in(machine).count("MOV") == 1
    assert "PRED_SETGE" in names_in(machine)


def test_a_shift_register_takes_one_copy_for_each_moved_value():
    body = "MOV TEMP[0].xyz, TEMP[0].yzww; SIN TEMP[0].w, TEMP[1].xxxx"
    inside = selected(COUNTED_LOOP.format(body)).blocks[1:]
    assert [node.name for block in inside for node in block.nodes].count("MOV") == 3


def test_four_fetches_on_a_grid_share_one_register_of_coordinates():
    taps = "".join(
        f"TEX TEMP[{at + 1}], TEMP[0].{pair}xx, SAMP[0], 2D;"
        for at, pair in enumerate(("xy", "zy", "xw", "zw"))
    )
    machine = selected(
        f"ADD TEMP[0], IN[0].xyxy, CONST[0][0]; {taps} MAD TEMP[1], TEMP[1], TEMP[2], TEMP[3];"
        "MIN OUT[0], TEMP[1], TEMP[4]",
        "FRAG",
    )
    assert (names_in(machine).count("ADD"), names_in(machine).count("MOV")) == (4, 0)


def test_a_new_alpha_takes_the_channel_of_the_old():
    machine = selected(
        "TEX TEMP[0], IN[0], SAMP[0], 2D; MOV OUT[0].xyz, TEMP[0];"
        "MUL OUT[0].w, TEMP[0].wwww, CONST[0][0].xxxx",
        "FRAG",
    )
    assert names_in(machine) == ["INTERP_XY", "SAMPLE", "MUL_IEEE", "EXPORT"]
    _, texel, alpha, export = machine.blocks[0].nodes
    assert export.sources == texel.dests
    assert alpha.dests == texel.dests[3:]


@pytest.mark.parametrize(("swizzle", "opcode"), [("x", "X"), ("y", "XY"), ("z", "Z"), ("w", "ZW")])
def test_only_the_wanted_half_of_an_input_is_interpolated(swizzle, opcode):
    machine = selected(f"MOV OUT[0], IN[0].{swizzle * 4}", "FRAG")
    assert names_in(machine) == [f"INTERP_{opcode}", "EXPORT"]


def test_work_after_a_loop_fills_the_slots_before_it():
    before = "RSQ TEMP[5].x, IN[0].xxxx; FRC TEMP[5].x, TEMP[5].xxxx; EX2 TEMP[5].x, TEMP[5].xxxx"
    loop = COUNTED_LOOP.format("MAD TEMP[0], TEMP[0], TEMP[0], TEMP[5].xxxx")
    machine = selected(f"{before}; {loop}; FLR OUT[1], IN[1]")
    assert [node.name for node in machine.blocks[0].nodes].count("FLOOR") == 4
