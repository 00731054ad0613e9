"""The simulator must get the right results from Mesa's binaries before it may judge ours."""

import random

import glsl_probes
import pytest
from mesa_binaries import compiled_by_mesa, judge, rows

from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.stages.assembly.assemble import assemble
from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.listing import show
from slotwise.stages.target.chips import CAYMAN, EVERGREEN, TARGETS
from slotwise.stages.verify.vectors import Vectors


@pytest.fixture(scope="module")
def judged(corpus):
    vectors = Vectors(corpus / "vectors.jsonl.xz")

    def verdict(row, chip):
        path = corpus / row["shader"]
        return judge(row, path.read_text(), chip, vectors.find(path))

    return verdict


def runnable(corpus, target, step, containing=""):
    chosen = rows(corpus, target, step, containing)
    return [row for row in chosen if row["same_tgsi"] and row["groups"] < 300]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("containing", "step"), [("games/", 97), ("opcodes/", 5), ("piglit/", 41)])
def test_mesa_computes_what_is_expected(corpus, judged, target, containing, step):
    sample = runnable(corpus, target, step, containing)
    verdicts = {row["shader"]: judged(row, TARGETS[target]) for row in sample}
    assert {name: verdict for name, verdict in verdicts.items() if verdict.status == WRONG} == {}
    assert sum(verdict.status == RIGHT for verdict in verdicts.values()) >= 0.9 * len(verdicts)


def test_finds_what_sb_miscompiles(corpus, judged):
    sample = runnable(corpus, "evergreen", 1, "fp64/execution-glsl-uniform-initializer-1.fs")
    verdicts = {row["peer"]: judged(row, TARGETS["evergreen"]).status for row in sample}
    assert verdicts == {"classic": RIGHT, "sb": WRONG}


def test_a_changed_operand_shows(corpus, judged):
    chip, chance, verdicts = TARGETS["evergreen"], random.Random(2), []
    for row in runnable(corpus, "evergreen", 61, "games/"):
        assembly = decode(row["code"], chip)
        instrs = [alu for cf in assembly.cf for group in cf.groups for alu in group.instrs]
        products = [alu for alu in instrs if alu.op.name == "MULADD_IEEE"]
        if products:
            chance.choice(products).sources[0].neg ^= True
            verdicts.append(judged(row | {"code": assemble(assembly, chip)}, chip).status)
    assert verdicts.count(WRONG) > 0.6 * len(verdicts) > 5


@pytest.mark.parametrize("target", TARGETS)
def test_probes_agree_with_the_interpreter(corpus, tmp_path, target):
    chip, programs = TARGETS[target], dict(glsl_probes.EVERY_GENERATION)
    if chip.generation >= EVERGREEN:
        programs |= glsl_probes.FROM_EVERGREEN
    if chip.generation == CAYMAN:
        programs |= glsl_probes.CAYMAN
    made = compiled_by_mesa(corpus, tmp_path, "classic", target, programs)
    verdicts = {name: judge(row, row["tgsi"], chip) for name, row in made.items()}
    assert {name: verdict for name, verdict in verdicts.items() if verdict.status != RIGHT} == {}


@pytest.mark.parametrize("target", ["evergreen", "cayman"])
def test_what_only_sfn_emits(corpus, tmp_path, target):
    programs = {opcode: glsl for opcode, (glsl, _) in glsl_probes.FOR_SFN.items()}
    for opcode, row in compiled_by_mesa(corpus, tmp_path, "sfn", target, programs).items():
        assert f"{opcode} " in show(decode(row["code"], TARGETS[target]))
        assert judge(row, glsl_probes.FOR_SFN[opcode][1], TARGETS[target]).status == RIGHT, opcode
