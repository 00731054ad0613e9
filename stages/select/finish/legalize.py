"""Makes every instruction fit a group on its own, and lets constants share literals."""

from typing import Final

from slotwise.artifacts.bits import SIGN
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node, move
from slotwise.artifacts.machine.operand import ABS, CONSTANT, KCACHE, KIND, MODIFIERS, NEG, NONE
from slotwise.stages.select.finish.conditions import is_plain_float
from slotwise.stages.target import limits
from slotwise.stages.target.alu_ops import (
    ALU_OPS,
    DOUBLE,
    FLOAT_IN,
    TRANS_ONLY,
    AluOp,
    opcodes_in_slots,
)
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.operands import INLINE_SELECTS

_COPIES_BITS: Final = frozenset(("MOV", "CNDE", "CNDGT", "CNDGE"))


def legalize(machine: Machine, chip: Chip) -> None:
    for block in machine.blocks:
        legalizer = _Legalizer(machine, chip)
        for node in block.nodes:
            if node.is_transfer:
                legalizer.nodes.append(node)
            elif node.kind == code.WIDE:
                legalizer.add_wide(node)
            else:
                legalizer.add(node, ALU_OPS[node.name])
        block.nodes = legalizer.nodes


class _Legalizer:
    def __init__(self, machine: Machine, chip: Chip) -> None:
        self._machine = machine
        self._chip = chip
        self._copies: dict[int, int] = {}
        self.nodes: list[Node] = []

    def add_wide(self, node: Node) -> None:
        """Where slot t takes a double's roots, each word of the result is an instruction (W4)."""
        [opcode] = opcodes_in_slots(node.name)
        if opcode.slots[self._chip.generation] != TRANS_ONLY:
            self.add(node, opcode)
            return
        for dest in node.dests:
            if dest != NONE:
                self.add(Node(code.ALU, node.name, [dest], node.sources[: opcode.arity]), opcode)

    def add(self, node: Node, opcode: AluOp) -> None:
        if opcode.traits & FLOAT_IN and not opcode.traits & DOUBLE:
            _negate_constants(node)
        if node.address & KIND == KCACHE:
            node.address = self._in_register(node.address)
        if len(node.sources) > 2 and not node.is_sum:
            self._limit_constants(node, opcode)
        elif node.address != NONE and node.sources and node.sources[0] & KIND == KCACHE:
            # It follows its MOVA in the same clause, which may have no room for another lock.
            node.sources[0] = self._in_register(node.sources[0])
        self.nodes.append(node)

    def _limit_constants(self, node: Node, opcode: AluOp) -> None:
        if (
            node.name.startswith("MULADD")
            and _halves(node.sources) > limits.CONSTANT_HALVES_PER_GROUP
        ):
            self._split_multiply_add(node)
            return
        in_trans = opcode.slots[self._chip.generation] == TRANS_ONLY
        literals: list[int] = []
        for at, source in enumerate(node.sources):
            kind = source & KIND
            fits = not (opcode.is_op3 and source & ABS)
            if kind == KCACHE:
                fits = fits and _halves(node.sources[: at + 1]) <= limits.CONSTANT_HALVES_PER_GROUP
            elif kind == CONSTANT and source & ~NEG not in literals:
                literals.append(source & ~NEG)
                fits = len(literals) <= limits.LITERALS_PER_GROUP
            if in_trans and at >= limits.TRANS_CONSTANTS and kind in (KCACHE, CONSTANT):
                fits = False
            if not fits:
                node.sources[at] = self._in_register(source)

    def _split_multiply_add(self, node: Node) -> None:
        """A multiply and an add take no longer than a copy and a multiply-add."""
        product = operand.register(self._machine.new_register())
        integer = node.name == "MULADD_UINT24"
        multiply = Node(code.ALU, node.name.replace("ADD", ""), [product], node.sources[:2])
        multiply.precise = node.precise
        self.nodes.append(multiply)
        node.name, node.sources = "ADD_INT" if integer else "ADD", [product, node.sources[2]]

    def _in_register(self, source: int) -> int:
        wanted = source & ~NEG
        if wanted not in self._copies:
            self._copies[wanted] = operand.register(self._machine.new_register())
            self.nodes.append(move(self._copies[wanted], wanted))
        return self._copies[wanted] | source & NEG


def _halves(sources: list[int]) -> int:
    return len({operand.half_of(source) for source in sources if source & KIND == KCACHE})


def _negate_constants(node: Node) -> None:
    """Write -c as c with NEG: it may be inline, or share its literal with c."""
    for at, source in enumerate(node.sources):
        if source & KIND == CONSTANT:
            bits = operand.payload(source)
            magnitude = bits & ~SIGN
            if bits == magnitude or magnitude == 0 or not is_plain_float(bits):
                continue
            if node.name not in _COPIES_BITS or magnitude in INLINE_SELECTS:
                node.sources[at] = operand.constant(magnitude) | source & MODIFIERS ^ NEG
