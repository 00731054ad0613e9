"""Holds a program from outside, a saved one or a plugin's, against the table of opcodes."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.artifacts.program.program import Declaration, Instruction, Operand, Program
from slotwise.artifacts.program.text import HEADERS
from slotwise.artifacts.program.validate import check
from slotwise.artifacts.program.vocabulary import field_fault, properties_fault
from slotwise.artifacts.textures import TARGET_NUMBERS
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.tgsi.opcode import INTERPOLATION, MACRO, TEXTURE, files_for
from slotwise.stages.tgsi.table import OPCODES

_CHANNELS: Final = frozenset(range(4))
_MODEL: Final = Declaration("", 0, 0)


def validate(program: Program) -> None:
    try:
        _check_header(program)
        for each in program.instructions:
            if cause := _fault(each, program.stage):
                raise ShaderError(cause, each.line)
        check(program)
    except ShaderError as error:
        place = f", line {error.line}" if error.line else ""
        raise InvalidArtifactError(f"program{place}: {error.cause}") from error


def _check_header(program: Program) -> None:
    if program.stage not in HEADERS:
        raise ShaderError(f"there is no stage {program.stage}")
    if cause := properties_fault(program.properties):
        raise ShaderError(cause)
    for number, each in enumerate(program.declarations):
        cause = field_fault(each, _MODEL)
        if not cause and each.file == "IMAGE" and each.target not in TARGET_NUMBERS:
            cause = "it needs a texture target"
        if cause:
            raise ShaderError(f"declaration {number} is malformed: {cause}")
    for number, words in enumerate(program.immediates):
        if len(words) != 4 or not all(0 <= word <= MASK for word in words):
            raise ShaderError(f"IMM[{number}] is not four 32-bit words")


def _fault(each: Instruction, stage: str) -> str:
    opcode = OPCODES.get(each.opcode)
    if opcode is None or opcode.kind == MACRO:
        return unknown("opcode", each.opcode, [n for n in OPCODES if OPCODES[n].kind != MACRO])
    if opcode.stage not in ("", stage):
        return f"{each.opcode} belongs in {HEADERS[opcode.stage]} shaders only"
    if each.saturate and not opcode.saturates:
        return f"{each.opcode} has no float result to saturate"
    on_image = any(operand.file == "IMAGE" for operand in each.destinations + each.sources)
    if (each.target or on_image or opcode.kind == TEXTURE) and each.target not in TARGET_NUMBERS:
        return unknown("texture target", each.target, TARGET_NUMBERS)
    offsets = [] if each.offset is None else [each.offset]
    for role, operands, letters in (
        ("destinations", each.destinations, opcode.results),
        ("sources", each.sources, opcode.sources),
        ("offsets", offsets, "i" * len(offsets)),
    ):
        if len(operands) != len(letters):
            return f"the {role} of {each.opcode} must number {len(letters)}, not {len(operands)}"
        for operand, letter in zip(operands, letters, strict=True):
            if operand.file not in files_for(letter, role == "destinations"):
                return f"{each.opcode} cannot have {operand.file} there among its {role}"
            if not _has_sound_channels(operand):
                return f"{each.opcode} names a channel that is not x, y, z or w"
    if opcode.kind == INTERPOLATION and each.sources[0].file != "IN":
        return f"{each.opcode} needs an input as its first source"
    return ""


def _has_sound_channels(operand: Operand) -> bool:
    addresses = (operand.address, operand.dimension_address)
    picks = [*operand.swizzle, *[each.channel for each in addresses if each is not None]]
    return len(operand.swizzle) == 4 and _CHANNELS.issuperset(picks) and 0 <= operand.mask <= 15
