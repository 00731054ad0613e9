"""Restates macros, and the files and habits of old dumps, in today's TGSI."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Address, Declaration, Instruction, Operand, Program
from slotwise.stages.parse.tgsi.operands import OLD_FILES
from slotwise.stages.parse.writer import Writer, channel_of, magnitude, masked
from slotwise.stages.tgsi.opcode import MACRO, MEMORY
from slotwise.stages.tgsi.table import OPCODES

_SYNONYMS: Final = {"KIL": "KILL_IF", "KILP": "KILL", "DEMOTE": "KILL", "ENDREP": "ENDLOOP"}
_RAW_FORMAT: Final = "PIPE_FORMAT_R32_UINT"
_REHOUSED: Final = ("TEMPX", "RES", "LOOP")
_MOST_OLD_DECLARATIONS: Final = 256  # each operand is looked up among them


class _Rewriter(Writer):
    def __init__(self, program: Program, rows: dict[int, tuple[int, ...]]) -> None:
        self.source = program.instructions
        old = [each for each in program.declarations if each.file in _REHOUSED]
        if len(old) > _MOST_OLD_DECLARATIONS:
            cause = f"more than {_MOST_OLD_DECLARATIONS} declarations of {', '.join(_REHOUSED)}"
            raise ShaderError(cause, old[_MOST_OLD_DECLARATIONS].line)
        program.declarations = [each for each in program.declarations if each.file not in _REHOUSED]
        program.instructions = []
        super().__init__(program)
        self.old = old
        self.rows = rows
        self.names = {each.opcode for each in self.source}
        self.first_row = len(program.immediates)
        program.immediates += [rows.get(n, (0, 0, 0, 0)) for n in range(max(rows, default=-1) + 1)]
        self.last_array = max([each.array for each in program.declarations], default=0)
        self.homes = [self.rehouse(each) for each in old]
        self.counters: list[Operand] = []  # of the open BGNFOR loops
        self.demoted = Operand("NULL", 0)

    def rehouse(self, old: Declaration) -> Operand:
        """The operand for the first of the registers that replace these."""
        self.line = old.line
        if old.file != "RES":
            self.last_array += 1
            array = self.last_array if old.file == "TEMPX" else 0
            home = self.declare(Declaration("TEMP", old.first, old.last, array=array))
            return home._replace(array=array)
        if not any(OPCODES[name].kind == MEMORY for name in self.names):
            new = old._replace(file="SVIEW")
        elif old.format == "RAW" and old.target == "BUFFER":
            new = Declaration("BUFFER", old.first, old.last, line=old.line)
        else:
            new = old._replace(file="IMAGE", format=_RAW_FORMAT if old.format == "RAW" else "")
        self.program.declarations.append(new)
        return Operand(new.file, new.first)

    def old_declaration(self, operand: Operand) -> int:
        for number, old in enumerate(self.old):
            inside = operand.address or old.first <= operand.register <= old.last
            if old.file == operand.file and old.dimension == operand.dimension and inside:
                return number
        raise ShaderError(f"{operand.file}[{operand.register}] is not declared", self.line)

    def renamed(self, operand: Operand) -> Operand:
        address = operand.address
        if address is not None and address.file == "LOOP":
            counter = self.renamed(Operand("LOOP", address.register))
            index = self.value("ARL", channel_of(counter, address.channel))
            operand = operand._replace(address=Address("TEMP", index.register, 0))
        if operand.file == "IMMX" and (operand.register in self.rows or (address and self.rows)):
            return operand._replace(file="IMM", register=self.first_row + operand.register)
        if operand.file not in OLD_FILES:
            return operand
        number = self.old_declaration(operand)
        home = self.homes[number]
        return operand._replace(
            file=home.file,
            register=home.register + operand.register - self.old[number].first,
            dimension=0,
            array=home.array if operand.address else 0,
        )

    def run(self, dated: bool) -> None:
        if "READ_HELPER" in self.names:
            helper = self.declare(Declaration("SV", 0, 0, semantic="HELPER_INVOCATION"))
            self.demoted = self.value("MOV", channel_of(helper, 0))
        positions: list[int] = []
        for each in self.source:
            self.line = each.line
            positions.append(len(self.program.instructions))
            resource = (each.destinations if each.opcode == "STORE" else each.sources)[:1]
            raw = any(r.file == "RES" and self.is_raw_image(r) for r in resource)
            each.destinations = [self.renamed(operand) for operand in each.destinations]
            each.sources = [self.renamed(operand) for operand in each.sources]
            each.offset = None if each.offset is None else self.renamed(each.offset)
            if dated and each.opcode == "RSQ":  # it took the absolute value then
                each.sources = [magnitude(each.sources[0])]
            if raw and each.opcode != "RESQ":
                self.raw_access(each)
            else:
                self.rewrite(each)
        if "END" not in self.names and "BGNSUB" in self.names:
            self.call_last_subroutine()
        for each in self.program.instructions:
            if each.opcode in ("CAL", "BRA"):
                known = each.label < len(positions)
                each.label = positions[each.label] if known else len(self.program.instructions)

    def call_last_subroutine(self) -> None:
        """Old compute programs were only subroutines, and the caller named the entry point."""
        if self.source[0].opcode == "BGNSUB" and self.source[-1].opcode == "ENDSUB":
            starts = [n for n, each in enumerate(self.source) if each.opcode == "BGNSUB"]
            self.do("CAL").label = starts[-1]
            self.do("END")

    def is_raw_image(self, operand: Operand) -> bool:
        old = self.old[self.old_declaration(operand)]
        return old.format == "RAW" and old.target != "BUFFER"

    def raw_access(self, each: Instruction) -> None:
        """A raw image counts x in bytes, and each channel is a texel of its own."""
        store = each.opcode == "STORE"
        where = each.sources[0 if store else 1]
        texel = self.value("USHR", where, self.integers(2, 0))
        if not store and each.opcode != "LOAD":
            each.sources[1] = texel
            self.program.instructions.append(each)
            return
        destination = each.destinations[0]
        for channel in [channel for channel in range(4) if destination.mask >> channel & 1]:
            word = channel if store else each.sources[0].swizzle[channel]
            at = self.value("UADD", texel, self.integers(word, 0))
            if store:
                self.put("STORE", masked(destination, 15), at, channel_of(each.sources[1], channel))
            else:
                image = each.sources[0]._replace(swizzle=(0, 0, 0, 0))
                self.put("LOAD", masked(destination, 1 << channel), image, at)

    def rewrite(self, each: Instruction) -> None:
        name = each.opcode
        if name == "DEMOTE":
            self.put("MOV", self.demoted, self.integers(-1))
        if name in ("EMIT", "ENDPRIM") and not each.sources:
            each.sources = [self.integers(0)]
        if name == "TG4" and len(each.sources) > len(OPCODES[name].sources):
            self.gather_apart(each)
        elif name in _SYNONYMS or OPCODES[name].kind != MACRO:
            each.opcode = _SYNONYMS.get(name, name)
            self.program.instructions.append(each)
        elif name == "READ_HELPER":
            self.put("MOV", each.destinations[0], self.demoted)
        elif name == "BREAKC":
            self.only_if(each.sources[0], "BRK")
        elif name == "CALLNZ":
            self.only_if(each.sources[0], "CAL").label = each.label
        elif name == "BRA" and each.sources:
            self.do("IF", each.sources[0])
            self.do(name).label = each.label
            self.do("ENDIF")
        elif name == "BRA":
            self.program.instructions.append(each)
        else:
            self.counted_loop(each)

    def gather_apart(self, each: Instruction) -> None:
        """Four offsets name four texels. Each is the w of a gather at that offset."""
        count = len(OPCODES[each.opcode].sources)
        offsets = [each.offset, *each.sources[count:]]
        if len(offsets) != 4:
            raise ShaderError(f"TG4 takes one offset or four, not {len(offsets)}", each.line)
        texels, four = self.temporary(), self.temporary()
        for channel, offset in enumerate(offsets):
            gather = self.put(each.opcode, four, *each.sources[:count])
            gather.target, gather.offset = each.target, offset
            self.put("MOV", masked(texels, 1 << channel), channel_of(four, 3))
        self.put("MOV", each.destinations[0], texels).saturate = each.saturate

    def counted_loop(self, each: Instruction) -> None:
        if each.opcode == "REP":
            self.open_counted_loop(self.value("ARL", each.sources[0]))
        elif each.opcode == "BGNFOR":
            counter = each.destinations[0]
            self.counters.append(counter)
            self.put("FLR", masked(counter, 7), each.sources[0])
            self.open_counted_loop(self.value("ARL", channel_of(counter, 1)))
        elif self.counters:
            counter = self.counters.pop()
            self.put("ADD", masked(counter, 1), counter, channel_of(counter, 2))
            self.put("ADD", masked(counter, 2), counter, self.floats(-1.0))
            self.do("ENDLOOP")
        else:
            raise ShaderError("ENDFOR without BGNFOR", each.line)


def modernize(program: Program, rows: dict[int, tuple[int, ...]], dated: bool) -> None:
    """`rows` are those of IMMX. `dated` says that the text is from before 2013. BRA stays."""
    _Rewriter(program, rows).run(dated)
