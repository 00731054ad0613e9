"""The interpreters against outputs that Mesa's computed, and against each other."""

import pytest

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.stages.context import Context
from slotwise.stages.interpret.program import interpret_program
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.lower.pipeline import lower
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.routes import Route
from slotwise.stages.verify.trials import compare_shaders
from slotwise.stages.verify.vectors import Vectors, read_examples
from slotwise.stages.world.outcome import UNDEFINED
from slotwise.workflows.generate.shader import generate

CHIP = TARGETS["evergreen"]
CONTEXT = Context(CHIP, ShaderKey())


def test_the_corpus_vectors_are_reproduced(corpus):
    vectors = Vectors(corpus / "vectors.jsonl.xz")
    paths = sorted(corpus.glob("opcodes/*.tgsi")) + sorted(corpus.glob("games/*/*.tgsi"))[::40]
    compared = 0
    for path in paths:
        program = parse(path.read_text())[0]
        for example in read_examples(vectors.find(path), Interface(build(program, CONTEXT)))[:3]:
            outcome = interpret_program(program, example.case, Rounding(CHIP))
            routes = []
            for place, lanes in outcome.outputs.items():
                defined = [c for c in range(4) if all(lane[c] != UNDEFINED for lane in lanes)]
                routes += [Route(place[1], channel, place, channel) for channel in defined]
                lanes[:] = [[value & MASK for value in lane] for lane in lanes]
            found = example.judge(outcome, routes)
            assert found.status != WRONG, f"{path.name}: {found.detail}"
            compared += found.values
    assert compared > 50 * len(paths)


@pytest.mark.parametrize("seed", range(100, 116))
def test_a_program_and_its_lowered_ssa_agree(seed):
    program = parse(generate(seed, CHIP))[0]
    before, after = build(program, CONTEXT), lower(build(program, CONTEXT), CONTEXT)
    for shader in (before, after):
        found = compare_shaders(before, shader, CHIP, program, cases=1)
        assert found.status == RIGHT, found.detail
