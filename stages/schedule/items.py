"""What goes into a group as a whole: one instruction, or several in adjacent slots."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import ALL_CHANNELS, Node
from slotwise.artifacts.machine.operand import NONE
from slotwise.stages.schedule.registers import Register, RegisterFile, Source
from slotwise.stages.target import alu_ops
from slotwise.stages.target.alu_ops import ALU_OPS, AluOp
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import TRANS_CONSTANTS
from slotwise.stages.target.operands import LDS_QUEUE_POP, TRANS_CYCLES

# Shapes.
ANYWHERE: Final = 0
IN_VECTOR: Final = 1
IN_TRANS: Final = 2
CHAIN: Final = 3  # adjacent slots; the result lands in the lowest (G12)
REPLICATED: Final = 4  # x, y and z, and w if the result goes there (G13)
FIXED: Final = 5  # the slots of `span`; one result may take any of their channels

# Marks, for what may not share a group.
PRESENT: Final = 1
KILLS: Final = 2
PREDICATE: Final = 4
LEADS: Final = 8  # the next group must be in the same clause
USES_ADDRESS: Final = 16
HALF_INTERPOLATION: Final = 32
FLAT: Final = 64
BARS_TRANS: Final = 128
SETS_ADDRESS: Final = 256

_RESTRICTED: Final = alu_ops.NO_RESULT | alu_ops.PREDICATE | alu_ops.INTERP | alu_ops.DOUBLE


class Part:
    """The instruction in one slot, or in all those of a replicated operation."""

    def __init__(self, opcode: AluOp, sources: list[Source]) -> None:
        self.opcode = opcode
        self.sources = sources
        self.dest: Register | None = None
        self.reads = 0  # of the value that it writes
        self.swizzle = 0
        # In the open group, the port bit of each operand that is read from a GPR.
        self.first = 0
        self.second = 0
        self.third = 0
        self.trans_swizzles = -1


class Item:
    """With one result, the first part holds it."""

    def __init__(self, parts: list[Part], shape: int, width: int) -> None:
        self.parts = parts
        self.shape = shape
        self.width = width
        self.span = ALL_CHANNELS
        self.marks = PRESENT
        self.excludes = 0
        self.parameter = -1  # a group may name only one (D14)
        self.forwards = True
        self.clamp = False
        self.node: Node | None = None  # if it is all of one
        self.address: Register | None = None
        # In its group:
        self.allowed = ALL_CHANNELS
        self.slots = 0
        self.channel = 0


def trans_swizzles(part: Part) -> int:
    """The bank swizzles that leave t's constants the first cycles (B6, B7), a bit each."""
    if part.trans_swizzles < 0:
        constants = 0
        for at in range(len(part.sources)):
            if part.sources[at].is_constant:
                constants |= 1 << at
        part.trans_swizzles = _TRANS_SWIZZLES[len(part.sources) << 3 | constants]
    return part.trans_swizzles


def _trans_swizzles_for(arity: int, constants: int) -> int:
    count = constants.bit_count()
    others = [at for at in range(arity) if not constants >> at & 1]
    return sum(
        1 << swizzle
        for swizzle, cycles in enumerate(TRANS_CYCLES)
        if count <= TRANS_CONSTANTS and all(cycles[at] >= count for at in others)
    )


_TRANS_SWIZZLES: Final = [_trans_swizzles_for(key >> 3, key & 7) for key in range(32)]


def single(opcode: AluOp, sources: list[Source], chip: Chip) -> Item:
    parts = [Part(opcode, sources)]
    slots = opcode.slots[chip.generation]
    if slots == alu_ops.ANY_SLOT:
        return Item(parts, ANYWHERE if chip.has_trans else IN_VECTOR, 1)
    if slots == alu_ops.TRANS_ONLY:
        return Item(parts, IN_TRANS, 1)
    if slots == alu_ops.VECTOR_ONLY:
        return Item(parts, IN_VECTOR, 1)
    if slots == alu_ops.THREE_SLOTS:
        return Item(parts, REPLICATED, 3)
    if slots == alu_ops.FOUR_SLOTS:
        return Item(parts, FIXED, 4)
    if slots != alu_ops.X_ONLY:
        raise ShaderError(f"{chip.name} has no {opcode.name} instruction")
    item = Item(parts, FIXED, 1)
    item.span = 1
    return item


def item_for(node: Node, sources: list[Source], registers: RegisterFile, chip: Chip) -> Item:
    if node.kind == code.WIDE:
        item = _wide(node, sources, registers)
    else:
        item = single(ALU_OPS[node.name], sources, chip)
        if node.dests and not item.parts[0].opcode.traits & alu_ops.RETURNS:
            item.parts[0].dest = registers.dest(node.dests[0])
    item.node = node
    item.clamp = node.clamp
    if item.parts[0].opcode.traits & _RESTRICTED:
        _restrict(item)
    if node.address != NONE:
        item.marks |= USES_ADDRESS
        item.excludes |= SETS_ADDRESS
        item.address = registers.source(node.address).register
    return item


def _wide(node: Node, sources: list[Source], registers: RegisterFile) -> Item:
    width = len(node.dests)
    arity = len(sources) // width
    parts = [
        Part(opcode, sources[at * arity : (at + 1) * arity])
        for at, opcode in enumerate(alu_ops.opcodes_in_slots(node.name, width))
    ]
    for part, dest in zip(parts, node.dests, strict=True):
        part.dest = registers.dest(dest)
    item = Item(parts, FIXED, width)
    item.span = (1 << width) - 1 << node.first_slot
    return item


def _restrict(item: Item) -> None:
    """Mark what it may not share a group with."""
    part = item.parts[0]
    traits = part.opcode.traits
    if traits & alu_ops.KILL:  # F3, F4
        item.marks |= KILLS
        item.excludes |= PREDICATE | LEADS
    elif traits & alu_ops.PREDICATE:
        item.marks |= PREDICATE
    elif traits & alu_ops.MOVA:  # J2
        item.marks |= SETS_ADDRESS
        item.excludes |= SETS_ADDRESS
    elif traits & alu_ops.LDS:  # U1, U2
        item.marks |= BARS_TRANS | (LEADS if traits & alu_ops.RETURNS else 0)
    elif traits & alu_ops.INTERP:  # D12, D13
        item.parameter = operand.select_of(part.sources[-1].code)
        if item.width < 4:
            item.marks |= FLAT if item.width == 1 else HALF_INTERPOLATION
            item.excludes |= HALF_INTERPOLATION
    elif traits & alu_ops.DOUBLE:  # P6
        item.forwards = False
    elif part.opcode.name == "GROUP_BARRIER":  # U3
        item.excludes |= PRESENT
    else:
        item.shape = IN_VECTOR


def address_load(index: Source, chip: Chip) -> Item:
    """Loads AR for the next group (J1, J4)."""
    item = single(ALU_OPS["MOVA_GPR_INT" if chip.uses_mova_gpr else "MOVA_INT"], [index], chip)
    _restrict(item)
    item.marks |= LEADS
    item.excludes |= LEADS
    return item


def queue_pop(dest: Register | None) -> Item:
    """Takes the result of the LDS operation in the group before (U2)."""
    part = Part(ALU_OPS["MOV"], [Source(operand.special(LDS_QUEUE_POP, 0), None)])
    part.dest = dest
    return Item([part], IN_VECTOR, 1)
