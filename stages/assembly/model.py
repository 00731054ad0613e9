"""A program as the hardware sees it, without the addresses."""

from slotwise.stages.target.alu_ops import AluOp
from slotwise.stages.target.fetch_ops import GDS, SCRATCH, TEXTURE
from slotwise.stages.target.opcode import Opcode


class Source:
    """An ALU operand. `sel` is one of the selects in `target.operands`."""

    def __init__(
        self, sel: int, chan: int, neg: bool = False, absolute: bool = False, rel: bool = False
    ) -> None:
        self.sel = sel
        self.chan = chan
        self.neg = neg
        self.absolute = absolute
        self.rel = rel

    def reads_as(self, other: "Source") -> bool:
        """Whether the two are the same but for their modifiers."""
        return self.sel == other.sel and self.chan == other.chan and self.rel == other.rel


class Alu:
    """An ALU instruction, with as many sources as its opcode takes.

    `slot` is not encoded: the decoder works it out as the hardware does (G2).
    """

    def __init__(
        self, op: AluOp, slot: int, sources: list[Source], dst_gpr: int, dst_chan: int, write: bool
    ) -> None:
        self.op = op
        self.slot = slot
        self.sources = sources
        self.dst_gpr = dst_gpr
        self.dst_chan = dst_chan
        self.write = write  # an OP3 always does, an LDS operation never
        self.dst_rel = False
        self.clamp = False
        self.omod = 0
        self.bank_swizzle = 0
        self.update_exec_mask = False
        self.update_pred = False
        self.pred_sel = 0
        self.index_mode = 0
        self.lds_offset = 0


class Group:
    """Instructions in slot order, and their literals without the padding."""

    def __init__(self, instrs: list[Alu], literals: list[int]) -> None:
        self.instrs = instrs
        self.literals = literals


class Lock:
    """A kcache set: `lines` (0, 1 or 2) lines of a constant buffer, from `line` on."""

    def __init__(self, bank: int, line: int, lines: int, index_mode: int = 0) -> None:
        self.bank = bank
        self.line = line
        self.lines = lines
        self.index_mode = index_mode


class Fetch:
    """`fields` holds raw values by their names in `target.words`, all but the opcode's."""

    def __init__(self, op: Opcode, fields: dict[str, int]) -> None:
        self.op = op
        self.fields = fields

    def get(self, name: str) -> int:
        return self.fields.get(name, 0)

    def source_channels(self) -> int:
        """How many of the source selects count."""
        if self.op.kind == SCRATCH:
            return self.get("indexed")
        return 4 if self.op.kind == TEXTURE else 3 if self.op.kind == GDS else 1


class Cf:
    """A control-flow instruction, with its clause if it has one.

    `fields` holds raw values by their names in `target.words`: `pop_count`, `rw_gpr`, `sel_x`,
    `burst_count` (one less than the number) and so on. The opcode, the address, a clause's length,
    the locks and the end of the program are the assembler's to fill in.
    """

    def __init__(self, op: Opcode, fields: dict[str, int], target: int = -1) -> None:
        self.op = op
        self.fields = fields
        self.target = target  # of a branch, as an index into the program's list
        self.barrier = True
        self.locks: list[Lock] = []  # by kcache set
        self.groups: list[Group] = []
        self.fetches: list[Fetch] = []

    def get(self, name: str) -> int:
        return self.fields.get(name, 0)

    def is_extended(self) -> bool:
        """Whether its locks need the ALU_EXTENDED prefix (K5)."""
        return len(self.locks) > 2 or any(lock.index_mode for lock in self.locks)


class Assembly:
    def __init__(self, cf: list[Cf], dwords: int = 0) -> None:
        self.cf = cf
        self.dwords = dwords  # of the binary that it was decoded from
