"""Word layouts, the assembler, the decoder, the listing and the counts."""

import random
import struct

import pytest
from handwritten import branch_on, built, cf, clause, export, fetch, fetches
from mesa_binaries import rows

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.stages.assembly.assemble import assemble, end_program
from slotwise.stages.assembly.count import count
from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.errors import MalformedCodeError
from slotwise.stages.assembly.listing import show
from slotwise.stages.assembly.model import Assembly, Lock
from slotwise.stages.check.legality.checker import find_violations
from slotwise.stages.simulate.simulator import Simulator
from slotwise.stages.target.alu_ops import ALU_OPS, LDS
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.target.fetch_ops import FETCH_OPS
from slotwise.stages.target.layout import Layout
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import RunError

CYPRESS = TARGETS["evergreen"]


def example(chip):
    program = [
        branch_on("R0.x", "MULADD R1.x -R0.x K1.y L.x; ADD R2.x |R0.x| ONE omod=3 # 0x40200000"),
        cf("JUMP", 4, pop_count=1),
        fetches(fetch("SAMPLE", "R1.xy_1", "R1.xx__", resource_id=18)),
        cf("POP", 4, pop_count=1),
        export("pixel", 0, "R1.xy01"),
    ]
    program[0].locks = [Lock(2, 1, 1)]
    end_program(program, chip)
    return assemble(Assembly(program), chip)


@pytest.mark.parametrize("words", ["a:31", "a:16 b:17", "a:16 a:16"])
def test_a_layout_accounts_for_every_bit_once(words):
    with pytest.raises(ValueError, match=r"accounted for|twice"):
        Layout(words)


@pytest.mark.parametrize(
    "member",
    [
        clause("MOV R128.x R0.x"),
        clause("MULADD R1.x |R0.x| ONE ONE"),
        clause("MULADD _.x R0.x ONE ONE"),
        clause("MOVA_FLOOR _.x R0.x"),
        clause("ADD R1.x R0.x"),
        clause("LDS_WRITE _.x R0.x -R0.y"),
        clause("MOV R1.x R0.x", locks=[Lock(0, 0, 1)] * 5),
        cf("CF_END"),
        clause(*["MOV R1.x R0.x"] * 129),
        clause("MOV R1.x R0.x", locks=[Lock(16, 0, 1)]),
        fetches(fetch("SAMPLE", "R1.xyzw", "R0.xyzw", offset_x=-1)),
        cf("NOP", sampler_id=1),
        cf("JUMP", 7),
    ],
)
def test_what_does_not_fit_is_refused(member):
    with pytest.raises(InvalidArtifactError):
        built([member], CYPRESS)


@pytest.mark.parametrize("generation", range(4))
def test_no_two_opcodes_share_a_code(generation):
    present = [op for op in ALU_OPS.values() if op.codes[generation] >= 0]
    codes = {(op.is_op3, op.traits & LDS, op.codes[generation]) for op in present}
    assert len(codes) == len(present)


def test_related_fetches_keep_their_distance():
    """This ties the codes that no other compiler confirms to those that one does."""
    codes = {name: op.codes[-1] for name, op in FETCH_OPS.items()}
    pairs = [
        (name, name.replace(mark, "", 1), distance)
        for mark, distance in (("_C", 8), ("_RET", 0x20))
        for name in codes
        if mark in name and name.replace(mark, "", 1) in codes
    ]
    assert len(pairs) == 16
    assert [name for name, plain, distance in pairs if codes[name] - codes[plain] != distance] == []


def test_words_worked_out_by_hand():
    program = [clause("ADD R1.y R2.z -L.x clamp=1 # 7"), export("pixel", 0, "R1.yy01")]
    words = [2, 0xA0040000, 0xC0008000, 0x95200B09, 0x821FA802, 0xA0200010, 7, 0]
    assert assemble(Assembly(program), CYPRESS) == struct.pack("<8I", *words)


@pytest.mark.parametrize("target", ["r600", "r700", "evergreen"])
def test_listing(target):
    listing = show(decode(example(TARGETS[target]), TARGETS[target]))
    lines = [" ".join(line.split()) for line in listing.split("\n")]
    assert lines == [
        "0 ALU_PUSH_BEFORE CB2[16..31]",
        "0 x: MULADD R1.x, -R0.x, CB2[17].y, [2.5]",
        "t: ADD/2 R2.x, |R0.x|, 1.0",
        "1 x: PRED_SETNE_INT _.x, R0.x, 0 update_exec_mask=1",
        "1 JUMP @4 pop_count=1",
        "2 TEX",
        "SAMPLE R1.xy_1, R1.xx__ resource_id=18",
        "3 POP @4 pop_count=1",
        "4 EXPORT_DONE pixel 0, R1.xy01",
        "",
    ]


@pytest.mark.parametrize(
    ("instruction", "shown"),
    [
        ("AND_INT R1.x R0.x L.x # 0x3fffffff", "[0x3fffffff]"),
        ("CNDE_INT R1.x R0.x L.x R0.x # 0x3e99999a", "[0.30000001]"),
        ("MOV R1.x L.x # 0x41200001", "[10.000001]"),
        ("MOV R1.x L.x # 0x447a0001", "[1000.00006]"),  # eight digits would name another float
        ("MOV R1.x L.x # 7", "[7]"),
    ],
)
def test_a_literal_is_shown_as_its_likely_type(instruction, shown):
    assert shown in show(built([clause(instruction)], CYPRESS))


def test_counts():
    counts = count(decode(example(CYPRESS), CYPRESS))
    assert {name: number for name, number in counts.items() if number} == {
        "dwords": 24,
        "groups": 2,
        "slots": 3,
        "literals": 1,
        "alu_clauses": 1,
        "fetches": 1,
        "fetch_clauses": 1,
        "cf": 5,
        "slots_x": 2,
        "slots_t": 1,
    }


def test_an_extended_clause_is_one_instruction_at_two_addresses():
    locks = [Lock(0, 0, 1), Lock(1, 2, 2, index_mode=1), Lock(3, 4, 1)]
    program = built([cf("POP", 1), clause("MOV R1.x R256.x", locks=locks), cf("POP", 3)], CYPRESS)
    assert [member.target for member in program.cf] == [1, -1, 3, -1]
    assert count(program)["cf"] == 5
    assert "CB1+IDX0[32..63] CB3[64..79]" in show(program)
    assert "R1.x, CB3[64].x" in show(program)


@pytest.mark.parametrize(
    ("word", "flip", "cause"),
    [
        (9, 1 << 21, "never ends"),
        (2, 64, "L6"),
        (0, 64, "outside"),
        (4, 1, "L3"),
        (16, 1 << 31, "inside a group"),
        (3, 1 << 16, "reserved"),
        (3, 3 << 27, "unknown CF opcode"),
        (13, 0xFF << 7, "unknown ALU opcode"),
        (20, 0x11, "unknown fetch opcode"),
    ],
)
def test_malformed_words(word, flip, cause):
    words = list(struct.unpack("<24I", example(CYPRESS)))
    words[word] ^= flip
    with pytest.raises(MalformedCodeError, match=cause):
        decode(struct.pack("<24I", *words), CYPRESS)


def test_modifiers_of_operands_that_an_opcode_lacks_are_dropped():
    program = [clause("ALU_NOP _.x"), export("pixel", 0, "R1.xyzw")]
    code = bytearray(assemble(Assembly(program), CYPRESS))
    code[-4] |= 0b11
    assert decode(bytes(code), CYPRESS).cf[0].groups[0].instrs[0].sources == []


def mutated(code, chance):
    bits = int.from_bytes(code, "little")
    for _ in range(chance.randint(1, 4)):
        bits ^= 1 << chance.randrange(8 * len(code))
    cut = chance.randrange(len(code)) if chance.random() < 0.05 else len(code)
    return bits.to_bytes(len(code), "little")[:cut]


def survives(code, chip):
    """Whether the words decode. Nothing may fail in any but the promised ways."""
    try:
        assembly = decode(code, chip)
    except MalformedCodeError:
        return False
    assert show(decode(assemble(assembly, chip), chip)) == show(assembly)
    if not find_violations(assembly, chip, "FS", 124, 9):
        binding = {"stage": "FS", "gprs": 124, "inputs": []}
        try:
            outcome = Simulator(assembly, chip, binding, step_limit=2000).run(Case())
        except RunError:
            return True
        assert outcome.outputs
    return True


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_code_fails_cleanly(target):
    chip, chance = TARGETS[target], random.Random(target)
    code = example(chip)
    survivors = sum(survives(mutated(code, chance), chip) for _ in range(500))
    assert 50 < survivors < 450


@pytest.mark.parametrize("target", TARGETS)
def test_mesa_round_trips_and_counts_agree(corpus, target):
    chip, identical, total = TARGETS[target], 0, 0
    for row in rows(corpus, target, step=53):
        assembly = decode(row["code"], chip)
        counts = count(assembly)
        assert {name: row.get(name, number) for name, number in counts.items()} == counts
        code = assemble(assembly, chip)
        # Mesa leaves stray bits in operands that an opcode lacks, which the decoder drops.
        assert len(code) == len(row["code"])
        assert code == row["code"] or show(decode(code, chip)) == show(assembly)
        identical += code == row["code"]
        total += 1
    assert identical > 0.7 * total
