"""Seeded cases suit their shader, and the interpreter knows what is undefined or unstable."""

import random

import pytest

from slotwise.artifacts.bits import INFINITY, MASK, SIGN, to_bits, to_float
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.context import Context
from slotwise.stages.interpret.program import interpret_program
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.interpret.ssa import interpret_ssa
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.kernel_arguments import set_kernel_arguments
from slotwise.stages.verify.seeded import CaseMaker
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import UNDEFINED, RunError

CHIP = TARGETS["evergreen"]
HEAD = """FRAG
DCL IN[0], GENERIC[0], CONSTANT
DCL IN[1..2], GENERIC[1], LINEAR
DCL OUT[0], COLOR
DCL SAMP[0..1]
DCL BUFFER[0]
DCL MEMORY[0], SHARED
DCL ADDR[0]
DCL TEMP[0]
DCL TEMP[1..2], ARRAY(1)
IMM[0] INT32 {0, 2, 9, 100000}
"""
FAR = "UARL ADDR[0].x, IMM[0].zzzz"


def prepared(body, seed=0):
    program = parse(HEAD + body.replace("; ", "\n") + "\nEND")[0]
    shader = build(program, Context(CHIP, ShaderKey()))
    return program, shader, CaseMaker(shader, Interface(shader)).make(seed)


def test_flat_inputs_and_the_choice_of_a_sampler_agree_in_all_lanes():
    body = "UARL ADDR[0].x, IN[1]; TEX OUT[0], IN[2], SAMP[ADDR[0].x], 2D"
    for seed in range(3):
        inputs = prepared(body, seed)[2].inputs
        assert [len({lane[0] for lane in inputs[n]}) > 1 for n in range(3)] == [False, False, True]


def test_a_unit_beside_an_indexed_array_keeps_its_own_target():
    indexed = "UARL ADDR[0].x, IN[0]; TEX TEMP[0], IN[2], SAMP[ADDR[0].x+1], 2D"
    bound = prepared(f"{indexed}; TEX OUT[0], TEMP[0], SAMP[0], CUBE")[2].textures
    assert [bound[unit].target.name for unit in range(2)] == ["CUBE", "2D"]


@pytest.mark.parametrize(
    "body",
    [
        f"MOV TEMP[1], IN[0]; {FAR}; MOV TEMP[ADDR[0].x+1](1), IN[1]; MOV OUT[0], TEMP[1]",
        "LOAD OUT[0], MEMORY[0], IMM[0].xxxx",
        "LOAD OUT[0], BUFFER[0], IMM[0].yyyy",
        "LOAD OUT[0], BUFFER[0], IMM[0].wwww",
        "TXQ OUT[0].xyw, IMM[0].zzzz, SAMP[0], 2D",
        "TXF OUT[0], IMM[0].xxxz, SAMP[0], 2D_MSAA",
        "INTERP_SAMPLE OUT[0], IN[1], IMM[0].zzzz",
        "IDIV OUT[0], IMM[0].yyyy, IMM[0].xxxx",
    ],
)
def test_both_interpreters_leave_it_undefined(body):
    program, shader, case = prepared(body)
    for outcome in (
        interpret_program(program, case, Rounding(CHIP)),
        interpret_ssa(shader, case, Rounding(CHIP)),
    ):
        assert outcome.outputs["out", 0] == [[UNDEFINED] * 4] * 4


def test_a_store_out_of_range_ends_the_case():
    program, _, case = prepared("STORE BUFFER[0].x, IMM[0].wwww, IN[0]")
    with pytest.raises(RunError, match="out of range"):
        interpret_program(program, case, Rounding(CHIP))


def test_the_step_limit_binds_only_loops():
    _, straight, case = prepared("ADD OUT[0], IN[0], IN[1]")
    assert interpret_ssa(straight, case, Rounding(CHIP), step_limit=0).outputs
    with pytest.raises(RunError, match="step limit"):
        interpret_ssa(prepared("BGNLOOP; ENDLOOP")[1], case, Rounding(CHIP), step_limit=100)


@pytest.mark.parametrize(
    ("op", "operands", "least", "most"),
    [
        (alu.FMUL, (0.1, 0.3), 1e-9, 1e-7),
        (alu.FMUL, (0.5, 3.0), 0.0, 0.0),  # short operands, so an exact result
        (alu.FADD, (1000.1, -1000.0), 1e-5, 1e-3),
        (alu.FFLOOR, (2.7,), 0.0, 0.0),
        (alu.FSIN, (100.1,), 1e-6, 1e-4),
        (alu.FEXP2, (10.0,), 1e-3, 1e-2),
        (alu.FSQRT, (4.0,), 1e-7, 1e-5),
    ],
)
def test_a_rerun_errs_as_far_as_a_right_compiler_may(op, operands, least, most):
    results = Rounding(CHIP, ulps=2.0).apply(op, [[to_bits(each)] * 50 for each in operands])
    values = [to_float(bits & MASK) for bits in results]
    assert least <= max(values) - min(values) <= most


def test_a_rerun_may_flip_the_sign_of_an_infinite_reciprocal():
    results = Rounding(CHIP, ulps=2.0).apply(alu.FRCP, [[0] * 50])
    assert {bits & MASK for bits in results} == {INFINITY, INFINITY | SIGN}


def test_kernel_arguments_lie_where_the_driver_puts_them():
    case = Case()
    case.system = {"GRID_SIZE": [[3, 4, 2, 0]], "BLOCK_SIZE": [[5, 2, 1, 0]]}
    arguments = [{"offset": 36 + 4 * n, "size": 4, "kind": "global"} for n in range(2)]
    set_kernel_arguments(case, {"implicit_arguments": 44, "arguments": arguments}, random.Random(0))
    words = [word for vector in case.constants[0].values() for word in vector]
    assert words[:15] == [3, 4, 2, 15, 8, 2, 5, 2, 1, 0, 512, 3, 0, 0, 0]
