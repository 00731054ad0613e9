"""The checker names the rule that a program breaks, and passes the nearest legal program."""

import random
import re
from pathlib import Path

import pytest
from handwritten import branch_on, built, cf, clause, export, fetch, fetches
from mesa_binaries import hardware_stage, rows

from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.model import Lock
from slotwise.stages.check.legality.checker import check, find_violations
from slotwise.stages.check.legality.violations import IllegalCodeError
from slotwise.stages.target.cf_ops import INDEXED
from slotwise.stages.target.chips import CHIPS, TARGETS

COLOUR = export("pixel", 0, "R0.xyzw")
POSITION = export("pos", 60, "R0.xyzw")
PARAMETER = export("param", 0, "R0.xyzw")
LINE = [Lock(0, 0, 1)]
SAMPLE = fetch("SAMPLE", "R1.xy__", "R0.xy__")
MOVA = "MOVA_INT _.x R0.x"
MOVE = "MOV R1.x R0.x"
LDS_READ = "LDS_READ_RET _.x R0.x"


def broken(program, chip="cypress", stage="FS", gprs=8, stack=4):
    found = find_violations(built(program, CHIPS[chip]), CHIPS[chip], stage, gprs, stack)
    return {violation.rule for violation in found}


def spread(name, operands, slots="xyzw"):
    return ";".join(f"{name} _.{slot} {operands}" for slot in slots)


def interp(name, slots, parameter="P0", swizzle=5):
    return spread(name, f"R0.x {parameter} bank_swizzle={swizzle}", slots)


# The rule, the chip, the groups with `|` between them, and a change that makes them legal.
ALU_CASES = [
    ("G1", "cayman", "MOV R1.y R0.x; MOV R1.x R0.x", "R1.x", "R1.z"),
    ("G2", "cypress", "SIN R1.x R0.x; COS R1.y R0.x", "SIN", "MOV"),
    ("G2", "cypress", "MOV R1.x R0.x; BCNT_INT R2.x R0.x", "BCNT", "NOT"),
    ("G2", "rv670", "ASHR_INT R1.x R0.x INT; SIN R1.y R0.x", "ASHR", "ADD"),
    ("G5", "cypress", "MOV R1.x R0.x; SIN R1.x R0.x", "SIN R1", "SIN R2"),
    ("G5", "cypress", f"{MOVE}; MOV R1.x -R0.x bank_swizzle=3", "-", ""),
    ("G9", "cypress", "MOVA_INT _.y R0.x | MOV R1.x R1@.x", "_.y", "_.x"),
    ("G10", "rv770", spread("DOT4", "ONE ONE", "xyz") + ";MUL _.w ONE ONE", "MUL", "DOT4"),
    ("G11", "cypress", interp("INTERP_X", "zw"), "_X", "_Z"),
    ("G12", "cypress", "DOT R1.x R0.x R0.x; MUL _.z R0.y R0.y", "_.z", "_.y"),
    ("G13", "cayman", spread("SIN", "R0.x", "xy") + ";SIN _.z R0.y", "R0.y", "R0.x"),
    ("G14", "cayman", spread("MULLO_INT", "INT INT", "xyz") + ";OR_INT _.w INT INT", "OR", "MULLO"),
    ("B1", "cypress", "MOV R1.x R0.x; MOV R1.y R2.x bank_swizzle=1", "=1", "=2"),
    ("B1", "cypress", "MULADD R1.x R0.x R0.y R0.x; MOV R1.y R2.x bank_swizzle=4", "=4", "=2"),
    ("B2", "cypress", "MOV R1.x R0.x bank_swizzle=6", "=6", "=5"),
    ("B3", "cypress", "SIN R1.x R0.x bank_swizzle=4", "=4", "=3"),
    ("B6", "cypress", f"{MOVE}; MULADD R2.x ONE ONE K0.x", "K0.x", "R0.y bank_swizzle=1"),
    ("B6", "cypress", f"{MOVE}; MULADD R2.x ONE R0.z R0.y bank_swizzle=0", "=0", "=1"),
    ("B7", "cypress", f"{MOVE} | {MOVE}; MULADD R2.x ONE R0.z PV.x bank_swizzle=0", "=0", "=1"),
    ("B8", "cypress", f"{MOVA} | {MOVE}; MOV R1.y R0@.x bank_swizzle=0", "=0", "=2"),
    ("B9", "cypress", interp("INTERP_XY", "xyzw", swizzle=4), "=4", "=5"),
    ("K1", "rv770", "MULADD R1.x K0.x K0.z K1.x", "K1.x", "K0.y"),
    ("K2", "rv670", "MULADD R1.x K0.x K1.x K2.x; ADD R1.y K3.x K4.x", "K4", "K0"),
    ("K4", "cypress", "MOV R1.x K16.x", "16", "15"),
    ("K4", "cypress", "MOV R1.x K32.x", "32", "0"),
    ("K7", "cypress", f"{MOVA} | MOV R1.x K0@.x", "K0", "R0"),
    ("A5", "rv770", "MOV R1.x R231.x", "R231", "ONE"),
    ("A6", "cypress", "MOV R1.x R200.x", "R200", "ONE"),
    ("P1", "cypress", f"{MOVE} | MOV R1.x PV.y", "PV.y", "PV.x"),
    ("P1", "cypress", f"{MOVE} | MOV R1.x PS", MOVE, "SIN _.x R0.x"),
    ("P1", "cypress", spread("DOT4", "ONE ONE") + "| MOV R1.x PV.y", "PV.y", "PV.x"),
    ("P2", "cypress", "MOV R1.x PV.x", "PV", "R0"),
    ("P6", "cayman", f"{MOVE} |" + spread("ADD_64", "PV.x ZERO", "xy"), "PV", "R1"),
    ("Q5", "cypress", "MOV R124.x R0.x | MOV R1.x R124.y", "R124.y", "R124.x"),
    ("Q6", "cypress", "MOV R8.x R0.x", "R8", "R7"),
    ("Q6", "cypress", "MOV R0.x R8.x", "R8", "R7"),
    ("M2", "cypress", "ADD_INT R1.x -R0.x INT", "-", ""),
    ("M3", "cypress", "SETE_DX10 R1.x R0.x ONE clamp=1", "_DX10", ""),
    ("M3", "cypress", "SETE_DX10 R1.x R0.x ONE omod=1", "_DX10", ""),
    ("F1", "cypress", "PRED_SETE _.x ONE ONE update_pred=0 | MOV R1.x ONE pred_sel=3", "=0", "=1"),
    ("F3", "cypress", "KILLE _.x R0.x ONE; PRED_SETE _.y R0.x ONE", "PRED_SET", "KILL"),
    ("J1", "cypress", f"{MOVA} | MOV R1.x R2@.x index_mode=4", "=4", "=0"),
    ("J2", "cypress", f"{MOVA} | {MOVA}; MOV R1.y R2@.y | {MOVE}", ";", "|"),
    ("J2", "rv770", f"{MOVA}; MOVA_FLOOR _.y R0.y | {MOVE}", ";", "|"),
    ("J3", "cypress", f"{MOVE} | MOV R1@.x ONE", MOVE, MOVA),
    ("J3", "cypress", MOVA, MOVA, f"{MOVA} | SET_CF_IDX0 _.x"),
    ("J5", "rv770", f"{MOVA} | MOV R2@.x ONE | MOV R1.x R2@.x", "ONE", f"ONE | {MOVE}"),
    ("W2", "cayman", "ADD_64 _.x ZERO ZERO; ADD _.y ZERO ZERO", "ADD ", "ADD_64 "),
    ("U1", "cypress", "LDS_WRITE _.x R0.x R0.y; SIN R1.y R0.x", "SIN", "MOV"),
    ("U2", "cypress", "LDS_WRITE _.x R0.x R0.y | MOV R1.x POP", "WRITE", "ADD_RET"),
    ("U2", "cypress", "LDS_READ_RET _.x R0.x | MOV R1.x ONE", "ONE", "POP"),
    ("U2", "cypress", f"{LDS_READ} | {LDS_READ} | MOV R1.x POP; MOV R1.y POP", ";", "|"),
    ("D10", "cypress", "INTERP_LOAD_P0 R1.x P32", "32", "31"),
    ("D11", "cypress", interp("INTERP_X", "xy").replace("_.y", "R1.y"), "R1", "_"),
    (
        "D12",
        "cypress",
        interp("INTERP_X", "xy") + ";" + interp("INTERP_Z", "zw"),
        ";INTERP_Z _.z",
        "|INTERP_Z _.z",
    ),
    ("D14", "cypress", "INTERP_LOAD_P0 R1.x P0; INTERP_LOAD_P0 R1.y P1.y", "P1.y", "P0.y"),
]


def groups(text):
    return clause(*text.split("|"), locks=LINE)


@pytest.mark.parametrize(("rule", "chip", "text", "old", "new"), ALU_CASES)
def test_alu_rule(rule, chip, text, old, new):
    assert broken([groups(text), COLOUR], chip) == {rule}
    assert broken([groups(text.replace(old, new)), COLOUR], chip) == set()


def if_else(jump=3, jump_pops=0, otherwise=5, pops=1):
    return [
        branch_on("R0.x"),
        cf("JUMP", jump, pop_count=jump_pops),
        clause(MOVE),
        cf("ELSE", otherwise, pop_count=pops),
        clause(MOVE, op="ALU_POP_AFTER"),
        COLOUR,
    ]


def loop(start=6, leave=5, end=1):
    return [
        cf("LOOP_START_DX10", start),
        branch_on("R0.x"),
        cf("JUMP", 5, pop_count=1),
        cf("LOOP_BREAK", leave),
        cf("POP", 5, pop_count=1),
        cf("LOOP_END", end),
        COLOUR,
    ]


def nested(depth):
    return [branch_on("R0.x")] * depth + [cf("POP", depth + 1, pop_count=depth), COLOUR]


TWO_LOOPS = [
    cf("LOOP_START_DX10", 6),
    cf("LOOP_START_DX10", 5),
    branch_on("R0.x"),
    cf("POP", 4, pop_count=1),
    cf("LOOP_END", 2),
    cf("LOOP_END", 1),
    COLOUR,
]
NARROWING = "PRED_SETE _.x R0.x ONE update_exec_mask=1"
GRADIENTS = [fetch(f"SET_GRADIENTS_{axis}", "R0.____", "R0.xyzw") for axis in "HV"]
SAMPLE_G = fetch("SAMPLE_G", "R1.xyzw", "R0.xy__")
VERTEX_FETCH = fetch("VFETCH", "R1.xyzw", "R0.x")
EARLY_COLOUR = export("pixel", 0, "R0.xyzw", "EXPORT")
HOLE = [EARLY_COLOUR, export("pixel", 2, "R0.xyzw")]
FMA = [clause("FMA R1.x ONE ONE ONE"), COLOUR]
VERTEX = [cf("CALL_FS"), POSITION, PARAMETER]

# The rule, or None where all is well; the program; the chip, stage or reservations.
PROGRAM_CASES = [
    (None, if_else(), {}),
    (None, loop(), {"stack": 2}),
    ("F13", loop(), {"stack": 1}),
    ("F13", loop(), {"stack": 2, "chip": "rv710"}),
    (None, nested(3), {"stack": 1}),
    ("F13", nested(3), {"stack": 1, "chip": "rv770"}),
    (None, nested(2), {"stack": 1, "chip": "cayman"}),
    ("F13", nested(3), {"stack": 1, "chip": "cayman"}),
    ("E1", nested(3), {"chip": "barts"}),
    (None, TWO_LOOPS, {}),
    ("E2", TWO_LOOPS, {"chip": "cayman"}),
    ("F6", if_else(jump=4), {}),
    ("F6", if_else(jump_pops=1), {}),
    ("F6", if_else(pops=0), {}),
    ("F6", if_else(otherwise=2), {}),
    ("F9", loop(start=5), {}),
    ("F9", loop(leave=6), {}),
    ("F9", loop(end=0), {}),
    ("F5", [clause(NARROWING), COLOUR], {}),
    ("F6", [cf("ELSE", 1), COLOUR], {}),
    ("D10", [clause("INTERP_LOAD_P0 R1.x P0"), POSITION, PARAMETER], {"stage": "VS"}),
    ("F5", [branch_on("R0.x"), cf("JUMP", 3), cf("POP", 3, pop_count=1), COLOUR], {}),
    ("F7", [clause(MOVE, op="ALU_POP_AFTER"), COLOUR], {}),
    ("F7", [COLOUR, branch_on("R0.x")], {}),
    ("F7", [branch_on("R0.x"), cf("POP", 3, pop_count=1), clause(MOVE), COLOUR], {}),
    ("F2", [branch_on("R0.x", NARROWING), cf("POP", 2, pop_count=1), COLOUR], {}),
    ("F4", [clause("KILLE _.x ONE ONE"), POSITION, PARAMETER], {"stage": "VS"}),
    ("L7", [cf("NOP", cond=2), COLOUR], {}),
    ("K3", [clause(MOVE, locks=[Lock(0, 0, 3)]), COLOUR], {}),
    (None, FMA, {}),
    ("W1", FMA, {"chip": "juniper"}),
    ("Q2", [fetches(*[SAMPLE] * 9), COLOUR], {"chip": "rv670"}),
    (None, [fetches(*[SAMPLE] * 16), COLOUR], {"chip": "rv770"}),
    ("Q2", [fetches(*[SAMPLE] * 17), COLOUR], {}),
    ("Q4", [COLOUR], {"gprs": 125}),
    ("Q5", [export("pixel", 0, "R124.xyzw")], {}),
    ("Q5", [clause("MOV R124.x ONE"), clause("MOV R1.x R124.x"), COLOUR], {}),
    ("J3", [clause(MOVA, MOVE), clause("MOV R1@.x ONE"), COLOUR], {}),
    ("Q6", [cf("MEM_SCRATCH", type=INDEXED, index_gpr=8), COLOUR], {}),
    ("Q6", [fetches(SAMPLE), COLOUR], {"gprs": 1}),
    ("Q6", [export("pixel", 0, "R7.xyzw", burst_count=1)], {}),
    ("J9", [fetches(fetch("LD", "R1.xyzw", "R0.xyzw", src_rel=1)), COLOUR], {}),
    ("T6", [fetches(fetch("LD", "R1.xyz?", "R0.xyzw")), COLOUR], {}),
    ("T7", [fetches(SAMPLE, fetch("SAMPLE", "R2.xyzw", "R1.yz__")), COLOUR], {}),
    (None, [fetches(SAMPLE, fetch("SAMPLE", "R1.xyzw", "R1.zw__")), COLOUR], {}),
    (None, [fetches(*GRADIENTS, SAMPLE_G), COLOUR], {}),
    ("T16", [fetches(*GRADIENTS), fetches(SAMPLE_G), COLOUR], {}),
    ("T18", [fetches(fetch("GATHER4_O", "R1.xyzw", "R0.xy__")), COLOUR], {}),
    (None, [fetches(VERTEX_FETCH), COLOUR], {}),
    ("V4", [fetches(VERTEX_FETCH), COLOUR], {"chip": "rv770"}),
    ("V4", [fetches(SAMPLE, op="VTX"), COLOUR], {}),
    ("X1", [POSITION, COLOUR], {}),
    ("X2", [EARLY_COLOUR], {}),
    ("X2", [COLOUR, COLOUR], {}),
    ("X2", [branch_on("R0.x"), COLOUR, cf("POP", 3, pop_count=1)], {}),
    ("X2", [cf("LOOP_START_DX10", 3), COLOUR, cf("LOOP_END", 1)], {}),
    ("X3", [export("pos", 59, "R0.xyzw"), PARAMETER], {"stage": "VS"}),
    ("X5", [POSITION, export("param", 32, "R0.xyzw")], {"stage": "VS"}),
    ("X6", [POSITION], {"stage": "VS"}),
    ("X7", [EARLY_COLOUR, export("pixel", 8, "R0.xyzw")], {}),
    ("X9", [export("pixel", 61, "R0.x___")], {}),
    (None, HOLE, {}),
    ("X10", HOLE, {"chip": "rv770"}),
    (None, VERTEX, {"stage": "VS", "stack": 1}),
    ("F13", VERTEX, {"stage": "VS", "stack": 0}),
    ("D1", [cf("NOP"), *VERTEX], {"stage": "VS"}),
    ("Y1", [cf("MEM_RING"), COLOUR], {}),
    ("Y3", [cf("EMIT_VERTEX")], {"stage": "CS"}),
    ("U4", [cf("MEM_RAT", rat_inst=63)], {"stage": "CS"}),
]


@pytest.mark.parametrize(("rule", "program", "setting"), PROGRAM_CASES)
def test_program_rule(rule, program, setting):
    assert broken(program, **setting) == ({rule} if rule else set())


def test_a_program_may_not_end_on_an_alu_clause():
    program = built([COLOUR, clause(MOVE)], CHIPS["cypress"])
    program.cf.pop()
    assert [each.rule for each in find_violations(program, CHIPS["cypress"], "FS", 2, 0)] == ["L4"]


def test_the_error_names_rule_and_place():
    chip = TARGETS["evergreen"]
    program = built([clause(MOVE), fetches(SAMPLE), clause(MOVE, "MOV R1.x PS"), COLOUR], chip)
    with pytest.raises(IllegalCodeError, match="rule P1 in CF 2, group 2: slot t"):
        check(program, chip, "FS", 2, 0)


def test_the_manual_lists_every_rule():
    root = Path(__file__).parents[2]
    sources = "".join(path.read_text() for path in (root / "stages/check/legality").glob("*.py"))
    manual = (root / "docs" / "hardware.md").read_text()
    applied = set(re.findall(r'"([A-Y]\d\d?)"', sources))
    assert len(applied) > 50
    assert {rule for rule in applied if not re.search(rf"\b{rule}\b", manual)} == set()


def rules_of(row, assembly, chip):
    found = find_violations(assembly, chip, hardware_stage(row), row["gprs"], row["stack"])
    return {violation.rule for violation in found}


@pytest.mark.parametrize("target", TARGETS)
def test_accepts_mesa(corpus, target):
    chip = TARGETS[target]
    for row in rows(corpus, target, step=41):
        assert rules_of(row, decode(row["code"], chip), chip) == set(), row["shader"]


def test_finds_the_double_write_in_mesa(corpus):
    chip = TARGETS["evergreen"]
    found = {
        row["peer"]: rules_of(row, decode(row["code"], chip), chip)
        for row in rows(corpus, "evergreen", containing="memory-layouts-struct-deref.fs")
    }
    assert found == {"classic": {"G5"}, "sb": {"G5"}, "sfn": set()}


def move_a_branch(assembly, chance):
    branches = [member for member in assembly.cf if member.op.name in ("JUMP", "ELSE", "LOOP_END")]
    if branches:
        chance.choice(branches).target += 1
    return bool(branches)


def unlock_constants(assembly, chance):
    clauses = [member for member in assembly.cf if member.locks and member.locks[0].lines]
    if clauses:
        chance.choice(clauses).locks[0].lines = 0
    return bool(clauses)


def split_before_forwarding(assembly, chance):
    places = [
        (member, position)
        for member in assembly.cf
        for position, group in enumerate(member.groups)
        if any(source.sel == 254 for alu in group.instrs for source in alu.sources)
    ]
    if places:
        member, position = chance.choice(places)
        del member.groups[:position]
    return bool(places)


def repeat_an_instruction(assembly, chance):
    full = [group for member in assembly.cf for group in member.groups]
    if full:
        instrs = chance.choice(full).instrs
        instrs.append(instrs[-1])
    return bool(full)


@pytest.mark.parametrize(
    "mutate", [move_a_branch, unlock_constants, split_before_forwarding, repeat_an_instruction]
)
def test_rejects_mutated_mesa(corpus, mutate):
    chip, chance, mutated = TARGETS["evergreen"], random.Random(1), 0
    for row in rows(corpus, "evergreen", step=67):
        assembly = decode(row["code"], chip)
        if mutate(assembly, chance):
            mutated += 1
            assert rules_of(row, assembly, chip), row["shader"]
    assert mutated > 10
