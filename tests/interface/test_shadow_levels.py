"""A shadow cube or 2D array has no source left for a level, which becomes gradients there."""

import pytest
from compiling import compiled
from expanding import assert_right, expanded, named

from slotwise.artifacts.key import ShaderKey
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify


def shader(opcode, level, target):
    return f"""FRAG
    DCL IN[0], GENERIC[0], PERSPECTIVE
    DCL IN[1], GENERIC[1], PERSPECTIVE
    DCL OUT[0], COLOR
    DCL SAMP[0]
    IMM[0] FLT32 {{1.0, 0.0, 1.01, 0.0}}
    {opcode} OUT[0], IN[0], {level}, SAMP[0], {target}
    END"""


@pytest.mark.parametrize("target", ["SHADOW2D_ARRAY", "SHADOWCUBE"])
@pytest.mark.parametrize("opcode", ["TXL2", "TXB2"])
def test_the_gradients_stand_for_the_level(opcode, target):
    text = shader(opcode, "IN[1]", target)
    assert named(expanded(text), "SAMPLE_C_G")
    assert_right(text, ["r600", "cayman"])


@pytest.mark.parametrize(("opcode", "level"), [("TXL2", "IMM[0].zzzz"), ("TXB2", "IMM[0].xxxx")])
def test_another_level_or_a_bias_in_its_place_is_wrong(opcode, level):
    source = parse(shader("TXL2", "IMM[0].xxxx", "SHADOWCUBE"))[0]
    binary = compiled(shader(opcode, level, "SHADOWCUBE"))
    assert verify(source, binary, TARGETS["evergreen"], ShaderKey()).status == "wrong"


def test_level_zero_needs_no_gradients():
    assert named(expanded(shader("TXL2", "IMM[0].yyyy", "SHADOW2D_ARRAY")), "SAMPLE_C_LZ")
