"""Each case is a program of groups, where `|` parts instructions, and the first group's reason."""

import re

import pytest
from click import unstyle

from slotwise.stages.assembly.assemble import assemble, end_program
from slotwise.stages.assembly.model import Alu, Assembly, Cf, Fetch, Group, Lock, Source
from slotwise.stages.target import operands
from slotwise.stages.target.alu_ops import ALU_OPS, SLOT_NAMES
from slotwise.stages.target.cf_ops import CF_OPS
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.target.fetch_ops import FETCH_OPS
from slotwise.workflows.report.bundles import kinds, terminal
from slotwise.workflows.report.bundles.grid import grid_of
from slotwise.workflows.report.bundles.reasons import explain

CHIP = TARGETS["evergreen"]
SELECTS = {"R": 0, "C": operands.KCACHE_BASES[0], "P": operands.FIRST_PARAMETER}


def source(text, literals):
    if text.startswith("PV"):
        return Source(operands.PV, "xyzw".index(text[-1]))
    if text.isdecimal():
        literals.append(int(text))
        return Source(operands.LITERAL, len(literals) - 1)
    return Source(SELECTS[text[0]] + int(text[1:-2]), "xyzw".index(text[-1]))


def group(text):
    made = Group([], [])
    for instruction in text.split("|"):
        slot, name, target, *sources = re.split(r"[:,\s]+", instruction.strip())
        register = 0 if target[0] == "_" else int(target[1:-2])
        read = [source(each, made.literals) for each in sources]
        place = SLOT_NAMES.index(slot), read, register, "xyzw".index(target[-1])
        made.instrs.append(Alu(ALU_OPS[name], *place, write=target[0] != "_"))
    return made


def program(*lines):
    cf = []
    for line in lines:
        if line == "TEX":  # samples at R1 into R1
            cf.append(Cf(CF_OPS["TEX"], {}))
            cf[-1].fetches = [Fetch(FETCH_OPS["SAMPLE"], {"src_gpr": 1, "dst_gpr": 1})]
        elif line == "JUMP":
            cf.append(Cf(CF_OPS["JUMP"], {}, len(cf) + 1))
        else:
            if not cf or not cf[-1].groups:
                cf.append(Cf(CF_OPS["ALU"], {}))
                cf[-1].locks = [Lock(len(cf), 0, 1)]
            cf[-1].groups.append(group(line))
    end_program(cf, CHIP)
    return Assembly(cf)


MOVE = "x: MOV R1.x, R0.x"
FOUR = " | ".join(f"{slot}: MOV R1.{slot}, R0.{slot}" for slot in "xyzw")
DOT = " | ".join(f"{slot}: DOT4 R2.{slot}, R0.{slot}, R0.{slot}" for slot in "xyzw")
RECIPROCAL = "t: RECIP_IEEE R1.w, R0.w"
CASES = [
    (kinds.FULL, [f"{FOUR} | t: MOV R2.x, R0.x", MOVE]),
    (kinds.RESULT, [MOVE, "y: MOV R2.y, R1.x"]),
    (kinds.RESULT, ["x: MOV _.x, R0.x", "y: MOV R2.y, PV.x"]),
    (kinds.FETCH, [MOVE, "TEX", "y: MOV R2.y, R1.x"]),
    (kinds.SLOT_T, [RECIPROCAL, "t: RECIP_IEEE R2.w, R0.z"]),
    (kinds.SLOTS, [MOVE, DOT]),
    (kinds.SLOTS, [FOUR, "x: FLT_TO_INT R2.x, R0.x"]),
    (kinds.CHANNEL, [f"{MOVE} | {RECIPROCAL}", "x: MOV R2.x, R0.y"]),
    (kinds.PORTS, ["x: MULADD R1.x, R2.x, R3.x, R4.x", "y: MOV R1.y, R5.x"]),
    (kinds.CONSTANTS, ["x: ADD R1.x, C0.x, C1.x", "y: MOV R1.y, C0.z"]),
    (kinds.CONSTANTS, ["x: ADD R1.x, C0.x, C1.x", "TEX", "y: MOV R2.y, C0.x"]),
    (kinds.LITERALS, ["x: MULADD R1.x, 7, 8, 9", "y: ADD R1.y, 10, 11"]),
    (kinds.REGISTER, [MOVE, "x: ADD R2.x, R1.x, R3.y | y: MOV R3.y, R0.y"]),
    (kinds.REGISTER, [MOVE, "y: MOV _.y, R0.y", "x: MOV R2.x, PV.y"]),
    (kinds.RULE, ["x: INTERP_LOAD_P0 R1.x, P0.x", "y: INTERP_LOAD_P0 R1.y, P1.y"]),
    (kinds.RULE, [MOVE, "x: GROUP_BARRIER _.x"]),
    (kinds.REGISTER, [MOVE, "TEX", "y: MOV R125.y, R0.y"]),
    (kinds.CLAUSE_END, [MOVE]),
    (kinds.CLAUSE_END, [MOVE, "JUMP", "y: MOV R2.y, R0.y"]),
    (kinds.CLAUSE_END, [MOVE, "y: KILLGT _.y, R0.x, R0.y"]),
    (kinds.UNUSED, [MOVE, "x: MOV R2.x, R0.y"]),
    (kinds.UNUSED, [MOVE, "TEX", "y: MOV R2.y, C0.y"]),
    (kinds.UNUSED, [RECIPROCAL, "t: RECIP_IEEE R2.w, R0.z", DOT.replace("R2", "R3")]),
    (kinds.UNUSED, ["x: ADD R1.x, R2.x, R3.x", "y: ADD R1.y, R3.x, R4.x"]),
    (kinds.UNUSED, ["x: MULADD R1.x, 7, 8, 9", "y: ADD R1.y, 9, 11"]),
]


@pytest.mark.parametrize(("kind", "lines"), CASES)
def test_reason(kind, lines):
    assert explain(program(*lines), CHIP)[0].kind == kind


def test_every_reason_has_a_case():
    assert {kind for kind, _ in CASES} == set(kinds.MEANINGS)


def test_a_result_of_the_group_before_takes_no_port():
    lines = ["x: MOV R5.x, R0.x", "x: MULADD R1.x, R2.x, R3.x, R4.x", "y: MOV R1.y, R5.x"]
    assert explain(program(*lines), CHIP)[1] == (kinds.UNUSED, "MOV at 2.y would fit")
    assert explain(program("x: MOV R6.x, R0.x", *lines[1:]), CHIP)[1].kind == kinds.PORTS


def test_the_grid_in_the_terminal():
    code = assemble(program(f"{MOVE} | t: SIN R1.w, R0.w", "y: ADD R2.y, R1.x, R1.x"), CHIP)
    assert unstyle(terminal.draw(grid_of(code, CHIP))).splitlines() == [
        "     | x   | y   | z   | w   | t   | why no more",
        "0 ALU CB1[0..15]",
        "   0 | MOV | .   | .   | .   | SIN | result: ADD at 1.y waits for MOV at 0.x",
        "   1 | .   | ADD | .   | .   | .   | clause end: no ALU work is left before the end",
        "1 NOP",
        "",
        "groups: 2; slots filled: 3 of 10 (30%); empty by reason: clause end 4, result 3",
    ]


def test_a_clause_with_no_words_left():
    assembly = program(*[FOUR] * 32, "TEX", "y: MOV R2.y, R0.y")
    assert explain(assembly, CHIP)[31].detail == "the clause has no words left for MOV at 32.y"


def test_an_indexed_read_waits_for_ar():
    assembly = program("x: MOVA_INT _.x, R0.x", "y: MOV R2.y, R5.y")
    assembly.cf[0].groups[1].instrs[0].sources[0].rel = True
    assert explain(assembly, CHIP)[0] == (kinds.RESULT, "MOV at 1.y waits for MOVA_INT at 0.x")


def test_an_illegal_binary_that_reads_a_constant_without_a_lock():
    assembly = program(MOVE, "TEX", "y: MOV R2.y, C0.y")
    assembly.cf[2].locks = []
    assert len(explain(assembly, CHIP)) == 2
