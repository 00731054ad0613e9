"""Parses each shader of a text, statement by statement."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Declaration, Instruction, Program
from slotwise.artifacts.program.text import HEADERS
from slotwise.artifacts.program.validate import ProgramError, check
from slotwise.stages.parse.results import all_parsed, check_count
from slotwise.stages.parse.tgsi import declarations
from slotwise.stages.parse.tgsi.finding import cleaned, next_header, stray_declaration
from slotwise.stages.parse.tgsi.instructions import mnemonic_of, read_instruction, why_unknown
from slotwise.stages.parse.tgsi.operands import OLD_FILES
from slotwise.stages.parse.tgsi.scanner import Scanner
from slotwise.stages.tgsi.opcode import ARITHMETIC, MACRO, MEMORY, TEXTURE, Opcode

_HEADERS: Final = "VERT, FRAG, GEOM or COMP"
_STAGES: Final = {header: stage for stage, header in HEADERS.items()}


class _Parser:
    def __init__(self, scanner: Scanner, stage: str, dated: bool) -> None:
        self.scanner = scanner
        self.program = Program(stage)
        self.immediates: dict[int, tuple[int, ...]] = {}
        self.old_rows: dict[int, tuple[int, ...]] = {}
        self.places: dict[tuple[object, ...], int] = {}  # of the declarations
        self.dated = dated
        self.needs_rewrite = dated
        self.needs_targets = False
        self.jumps = False
        self.ended = False

    def run(self) -> Program:
        scanner = self.scanner
        statements = 0
        while scanner.ahead() < scanner.end and self.statement():
            statements += 1
            if statements - len(self.immediates) > limits.INSTRUCTIONS:
                cause = f"more than {limits.INSTRUCTIONS} instructions and declarations"
                raise ShaderError(cause, scanner.line())
        return self.finish()

    def first_word(self) -> str:
        """Of a statement, which may be numbered."""
        scanner = self.scanner
        start = scanner.position
        if scanner.number() >= 0 and not scanner.take(":"):
            scanner.position = start
            return ""
        return scanner.word()

    def statement(self) -> bool:
        """Reads one, and says whether the shader goes on."""
        scanner, stage = self.scanner, self.program.stage
        word = self.first_word()
        mnemonic = mnemonic_of(word)
        if mnemonic is not None:
            each = read_instruction(scanner, mnemonic, scanner.position - len(word), stage)
            self.program.instructions.append(each)
            if mnemonic.opcode.kind != ARITHMETIC or mnemonic.opcode.retired:
                self.note(each, mnemonic.opcode)
                return word not in ("END", "ENDSUB") or self.goes_on()
        elif word == "DCL":
            self.declaration()
        elif word == "IMM":
            self.immediate()
        elif word == "PROPERTY":
            name, value = declarations.read_property(scanner)
            self.program.properties[name] = value
        elif word:
            cause = "a new shader starts before END" if word in _STAGES else why_unknown(word)
            raise scanner.error_at_word(cause, word)
        else:
            raise scanner.unexpected("a declaration or an instruction")
        return True

    def goes_on(self) -> bool:
        """After a routine. Only subroutines may follow END; anything else is the log's."""
        position = self.scanner.position
        try:
            word = self.first_word()
        except ShaderError:
            word = ""
        self.scanner.position = position
        return word == "BGNSUB" if self.ended else mnemonic_of(word) is not None

    def declaration(self) -> None:
        each = declarations.read_declaration(self.scanner, self.program.stage)
        self.needs_rewrite = self.needs_rewrite or each.file in OLD_FILES
        if each.file != "IMMX":
            self.declare(each)
            return
        rows = declarations.read_rows(self.scanner)
        if len(rows) != each.last - each.first + 1 or each.last >= limits.ARRAY_LENGTH:
            raise ShaderError(f"this range of IMMX cannot hold {len(rows)} rows", each.line)
        self.old_rows.update(enumerate(rows, each.first))

    def declare(self, each: Declaration) -> None:
        """Mesa declares a register again for each variable that is packed into it."""
        known = self.program.declarations
        place = self.places.setdefault((each.file, each.dimension, each.first), len(known))
        if place < len(known) and _is_repeated(known[place], each):
            known[place] = known[place]._replace(mask=known[place].mask | each.mask)
        else:
            known.append(each)

    def immediate(self) -> None:
        start = self.scanner.position
        number, words = declarations.read_immediate(self.scanner)
        if number < 0:
            number = len(self.immediates)
        if number in self.immediates:
            raise self.scanner.error(f"IMM[{number}] is declared twice", start)
        if number >= limits.REGISTERS["IMM"]:
            raise self.scanner.error(f"more than {limits.REGISTERS['IMM']} immediates", start)
        self.immediates[number] = words

    def note(self, each: Instruction, opcode: Opcode) -> None:
        """What `finish` will have to do for this instruction."""
        kind = opcode.kind
        if kind == MEMORY and "MEMORY" in [o.file for o in each.destinations + each.sources]:
            self.declare(Declaration("MEMORY", 0, 0))  # Mesa leaves that out
        self.needs_targets |= kind == MEMORY or (kind == TEXTURE and not each.target)
        self.needs_rewrite |= opcode.retired or kind == MACRO
        self.needs_rewrite |= len(each.sources) != len(opcode.sources)
        self.dated |= opcode.retired
        self.jumps |= opcode.name == "BRA"
        self.ended |= opcode.name == "END"

    def finish(self) -> Program:
        program = self.program
        for number in range(len(self.immediates)):
            if number not in self.immediates:
                raise ShaderError(f"IMM[{number}] is missing", self.scanner.line())
            program.immediates.append(self.immediates[number])
        if self.needs_rewrite or not self.ended:
            from slotwise.stages.parse.tgsi.retired import modernize

            modernize(program, self.old_rows, self.dated)
        self.check()
        if self.jumps:
            from slotwise.stages.parse.tgsi.jumps import remove_jumps

            remove_jumps(program)
            self.check()
        if self.needs_targets:
            _fill_targets(program)
        return program

    def check(self) -> None:
        try:
            check(self.program)
        except ProgramError as error:
            text = self.scanner.text.split("\n", error.line)[error.line - 1]
            column = text.find(error.culprit.upper()) + 1
            raise ShaderError(error.cause, error.line, column) from None


def _is_repeated(first: Declaration, second: Declaration) -> bool:
    return first == second._replace(mask=first.mask, line=first.line)


def _fill_targets(program: Program) -> None:
    """An instruction that names no target takes that of its view or image."""
    targets = {
        (each.file, register): each.target
        for each in program.declarations
        if each.file in ("SVIEW", "IMAGE")
        for register in range(each.first, each.last + 1)
    }
    for instruction in program.instructions:
        named = instruction.target
        for operand in instruction.destinations + instruction.sources:
            if operand.file not in ("SAMP", "SVIEW", "IMAGE"):
                continue
            is_image = operand.file == "IMAGE"
            declared = targets.get(("IMAGE" if is_image else "SVIEW", operand.register), "")
            # An image's own declaration knows best, unless an index picks the image.
            trusted = declared if is_image and operand.address is None else named
            instruction.target = trusted or declared
            if not instruction.target:
                cause = f"{instruction.opcode} needs a texture target, such as 2D"
                raise ShaderError(cause, instruction.line)
            break


def _shader(scanner: Scanner) -> Program | ShaderError:
    """The scanner stands before a header, which may have a version: FRAG1.1."""
    header = scanner.word()
    name = header.rstrip("0123456789")
    if name not in _STAGES:
        return scanner.error_at_word("tessellation shaders are not supported", header)
    dated = name != header
    if dated:
        scanner.position += len(".1")
    try:
        return _Parser(scanner, _STAGES[name], dated).run()
    except ShaderError as error:
        return error


def parse_each(text: str) -> list[Program | ShaderError]:
    """A shader that fails leaves its error in its place, and costs the others nothing."""
    scanner = Scanner(cleaned(text))
    results: list[Program | ShaderError] = []
    failures = 0
    is_between = True  # after a failure, the scanner is still inside that shader
    while failures < limits.FAILURES:
        text, start = scanner.text, next_header(scanner.text, scanner.position)
        stray = stray_declaration(text, scanner.position, len(text) if start < 0 else start)
        if is_between and stray >= 0:
            scanner.position = stray
            cause = f"this declaration is in no shader: one starts with {_HEADERS}"
            results.append(ShaderError(cause, scanner.line()))
        if start < 0:
            break
        scanner.position = start
        check_count(len(results), scanner.line())
        results.append(_shader(scanner))
        is_between = not isinstance(results[-1], ShaderError)
        failures += not is_between
        scanner.position = max(scanner.position, start + 1)
    if not results:
        raise ShaderError(
            f"no TGSI shader here: one is UTF-8 text that starts with {_HEADERS}", 1, 1
        )
    return results


def parse(text: str) -> list[Program]:
    return all_parsed(parse_each(text))
