"""Each file is interpreted after every pass. Its `has` and `lacks` lines name a pass and a
pattern that the text of the pass's result must or must not hold."""

import re
from pathlib import Path

import pytest

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.ssa import text, text_parser
from slotwise.artifacts.ssa.validate import validate
from slotwise.stages.context import Context
from slotwise.stages.lower.pipeline import PASSES, lower
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.trials import compare_shaders

HERE = Path(__file__).parent
FILES = sorted((HERE / "files").glob("*.ssa"))
STARTERS = sorted((HERE.parent.parent / "workflows" / "starter" / "ssa").glob("*.ssa"))
CHIP = TARGETS["evergreen"]
EXPECTATION = re.compile(r"^; (has|lacks) ([\w-]+): (.*)$", re.MULTILINE)


@pytest.mark.parametrize("path", FILES + STARTERS, ids=lambda path: path.stem)
def test_every_pass_keeps_the_meaning(path):
    source = path.read_text()
    results = {}

    def check(name, shader):
        validate(shader)
        verdict = compare_shaders(text_parser.parse(source), shader, CHIP)
        assert verdict.status == "right", f"after {name}: {verdict.detail}"
        results[name] = text.show(shader)

    context = Context(CHIP, ShaderKey())
    context.after_pass = check
    shader = lower(text_parser.parse(source), context)

    for kind, name, pattern in EXPECTATION.findall(source):
        assert bool(re.search(pattern, results[name])) == (kind == "has"), results[name]
    left = {instr.op.name for instr in shader.code}
    assert not left & {"deref_var", "deref_element", "deref_member", "vector", "bitcast", "load"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("%a = preloaded gpr=0 channel=0", "comes after lowering"),
        ("var uniform @u [4096]vec4 | var state @s vec4", "no room for s"),
    ],
)
def test_what_cannot_be_lowered(lines, cause):
    shader = text_parser.parse("shader VS\n" + lines.replace(" | ", "\n"))
    with pytest.raises(ShaderError, match=cause):
        lower(shader, Context(CHIP, ShaderKey()))


def test_every_pass_has_an_expectation():
    named = {name for path in FILES for _, name, _ in EXPECTATION.findall(path.read_text())}
    assert named == {name for name, _ in PASSES}
