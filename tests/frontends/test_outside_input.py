"""Programs that no front end of ours made, and files that must find their front end."""

from pathlib import Path

import pytest

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.limits import FILE_BYTES
from slotwise.artifacts.program.program import Declaration, Operand
from slotwise.plugins.options import Options
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.parse.validate import validate
from slotwise.workflows.corpus.discovery import STARTER
from slotwise.workflows.pipeline import Pipeline

SHADER = "VERT\nDCL OUT[0], POSITION\nDCL TEMP[0]\nDCL SAMP[0]\nMOV OUT[0], TEMP[0]\nEND\n"
TEMP = Operand("TEMP", 0)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("opcode", "ADD", "sources of ADD must number 2, not 1"),
        ("sources", [TEMP, TEMP], "sources of MOV must number 1, not 2"),
        ("destinations", [], "destinations of MOV must number 1, not 0"),
        ("opcode", "MVO", "did you mean MOV"),
        ("opcode", "KILL", "FRAG shaders only"),
        ("target", "4D", "unknown texture target"),
        ("sources", [Operand("SAMP", 0)], "cannot have SAMP"),
        ("sources", [TEMP._replace(swizzle=(0, 1, 2, -1))], "not x, y, z or w"),
        ("destinations", [TEMP._replace(mask=16)], "not x, y, z or w"),
        ("sources", [Operand("TEMP", 1)], "not declared"),
    ],
)
def test_an_instruction_must_fit_its_opcode(field, value, cause):
    [program] = parse(SHADER)
    validate(program)
    setattr(program.instructions[0], field, value)
    with pytest.raises(InvalidArtifactError, match=cause):
        validate(program)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("stage", "HS", "no stage HS"),
        ("immediates", [(1, 2, 3)], "four 32-bit words"),
        ("properties", {"GS_INPUT_PRIMITIVE": "QUADS"}, "is one of"),
        ("properties", {"MINE": 1}, "is no text"),
        ("declarations", [Declaration("OUT", 0, 0, semantic_index=-1)], "index is out of range"),
        ("declarations", [Declaration("IN", 0, 0, sampling="OFTEN")], "sampling is none of"),
        ("declarations", [Declaration("IMAGE", 0, 0)], "needs a texture target"),
    ],
)
def test_all_above_the_instructions_is_checked_too(field, value, cause):
    [program] = parse(SHADER)
    setattr(program, field, value)
    with pytest.raises(InvalidArtifactError, match=cause):
        validate(program)


def compiled(source, name=""):
    return Pipeline(Options.parse(cache=False)).compile(source, "ssa", name=name)[0]


def test_too_much_text_of_no_known_kind_is_refused_like_any_other():
    assert "larger than the limit" in compiled(b"y" * (FILE_BYTES + 1)).error.cause


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_line_endings_of_ssa_text(ending):
    source = Path(STARTER, "ssa/linear-depth.fs.ssa").read_bytes()
    other = compiled(source.replace(b"\n", ending))
    assert other.result().show() == compiled(source).result().show()
