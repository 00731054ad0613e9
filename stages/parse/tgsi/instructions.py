"""Instruction statements."""

from typing import Final

from slotwise.artifacts.program.program import Instruction, Operand
from slotwise.artifacts.program.text import HEADERS
from slotwise.artifacts.textures import TARGET_NUMBERS
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.parse.tgsi.operands import read_operand, sees_operand
from slotwise.stages.parse.tgsi.scanner import Scanner
from slotwise.stages.tgsi.opcode import INTERPOLATION, MEMORY, RESOURCES, TEXTURE, Opcode, files_for
from slotwise.stages.tgsi.table import OPCODES, UNSUPPORTED

_QUALIFIERS: Final = ("COHERENT", "RESTRICT", "VOLATILE", "STREAM_CACHE_POLICY", "UNKNOWN")
_OPTIONAL_OPERAND: Final = ("EMIT", "ENDPRIM", "ENDFOR", "BRA")
_NEEDS_LABEL: Final = ("CAL", "CALLNZ", "BRA")
# Which of today's files each old one may stand in for.
_SUCCESSORS: Final = {
    "TEMPX": ("TEMP",),
    "LOOP": ("TEMP",),
    "IMMX": ("IMM",),
    "RES": ("SVIEW", "IMAGE"),
}


class Mnemonic:
    """An opcode with its suffixes."""

    def __init__(self, opcode: Opcode, word: str) -> None:
        self.opcode = opcode
        self.saturate = "_SAT" in word
        self.precise = "_PRECISE" in word
        self.may_stand_alone = opcode.name in _OPTIONAL_OPERAND
        self.needs_label = opcode.name in _NEEDS_LABEL
        self.destinations = len(opcode.results)
        self.files = [files_for(letter, True) for letter in opcode.results]  # for each operand
        self.files += [files_for(letter, False) for letter in opcode.sources]


_MNEMONICS: Final[dict[str, Mnemonic]] = {}


def _bare(word: str) -> str:
    return word.removesuffix("_PRECISE").removesuffix("_SAT").removesuffix("_PRECISE")


def mnemonic_of(word: str) -> Mnemonic | None:
    found = _MNEMONICS.get(word)
    if found is None and (opcode := OPCODES.get(_bare(word))) is not None:
        found = _MNEMONICS[word] = Mnemonic(opcode, word)
    return found


def why_unknown(word: str) -> str:
    name = _bare(word)
    if name in UNSUPPORTED:
        return f"{name} is not supported: {UNSUPPORTED[name]}"
    return unknown("opcode", name, [*OPCODES, "DCL", "IMM", "PROPERTY"])


def read_instruction(scanner: Scanner, mnemonic: Mnemonic, start: int, stage: str) -> Instruction:
    """The mnemonic, which has been read, stands at `start`."""
    opcode = mnemonic.opcode
    name = opcode.name
    if opcode.stage and opcode.stage != stage:
        raise scanner.error(f"{name} belongs in {HEADERS[opcode.stage]} shaders only", start)
    if mnemonic.saturate and not opcode.saturates:
        raise scanner.error(f"{name} has no float result to saturate", start)
    instruction = Instruction(name, [], [], scanner.line())
    instruction.saturate = mnemonic.saturate
    instruction.precise = mnemonic.precise
    if not mnemonic.may_stand_alone or sees_operand(scanner):
        _read_operands(scanner, mnemonic, instruction)
    while scanner.take(","):
        _read_extra(scanner, opcode, instruction)
    if opcode.kind == INTERPOLATION and instruction.sources[0].file != "IN":
        raise scanner.error(f"{name} needs an input as its first source", start)
    label = scanner.number() if scanner.take(":") else -1
    if mnemonic.needs_label:
        if label < 0:
            raise scanner.unexpected("a label, such as :4")
        instruction.label = label
    return instruction


def _read_operands(scanner: Scanner, mnemonic: Mnemonic, instruction: Instruction) -> None:
    for place, files in enumerate(mnemonic.files):
        if place and not scanner.take(","):
            cause = f"{instruction.opcode} takes {len(mnemonic.files)} operands, not {place}"
            raise scanner.error_behind(cause)
        if place < mnemonic.destinations:
            instruction.destinations.append(_read_one(scanner, files, True))
        else:
            instruction.sources.append(_read_one(scanner, files, False))


def _read_one(scanner: Scanner, files: frozenset[str], is_destination: bool) -> Operand:
    start = scanner.position
    operand = read_operand(scanner, is_destination)
    file = operand.file
    if file in files or not files.isdisjoint(_SUCCESSORS.get(file, ())):
        return operand
    if files in RESOURCES.values():
        raise scanner.error(f"expected {' or '.join(sorted(files))}, not {file}", start)
    use = "written" if is_destination else "read as a value"
    raise scanner.error(f"{file} cannot be {use}", start)


def _read_extra(scanner: Scanner, opcode: Opcode, instruction: Instruction) -> None:
    """A target, texel offsets, or what a memory instruction repeats from its declaration."""
    is_operand = sees_operand(scanner)
    if is_operand and opcode.kind == TEXTURE and instruction.offset is None:
        instruction.offset = _read_one(scanner, files_for("i", False), False)
        return
    if is_operand and opcode.name == "TG4" and len(instruction.sources) < len(opcode.sources) + 3:
        # An offset for each texel, which `retired` takes apart.
        instruction.sources.append(_read_one(scanner, files_for("i", False), False))
        return
    if is_operand or (opcode.kind != TEXTURE and opcode.kind != MEMORY):
        raise scanner.error(f"too many operands for {opcode.name}", scanner.position)
    word = scanner.expect_word("a texture target")
    if word in TARGET_NUMBERS:
        instruction.target = word
    elif word not in _QUALIFIERS and not word.startswith("PIPE_FORMAT_"):
        raise scanner.error_at_word(unknown("texture target", word, TARGET_NUMBERS), word)
