"""Runs a block of the selected code on symbols. A cell is an operand without its modifiers."""

from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Node
from slotwise.artifacts.machine.operand import ABS, INDEXED, KIND, MODIFIERS, NEG, NONE
from slotwise.stages.check.dataflow import symbols
from slotwise.stages.check.dataflow.state import State, join_slots
from slotwise.stages.check.dataflow.symbols import compute, mix
from slotwise.stages.target import alu_ops
from slotwise.stages.target.alu_ops import ALU_OPS, AluOp


def cells_of(register: int, arrays: dict[int, int]) -> list[int]:
    if register not in arrays:
        return [operand.register(register)]
    return [operand.element(register, at, operand.ELEMENT) for at in range(arrays[register])]


class SelectedRun:
    def __init__(self, arrays: dict[int, int]) -> None:
        self._arrays = arrays
        self._address = 0
        self.state = State()

    def run(self, nodes: list[Node]) -> None:
        for position, node in enumerate(nodes):
            if node.address != NONE:
                self._address = self._read(node.address)
            values = [self._read(source) for source in node.sources]
            if node.kind == code.ALU:
                self._alu(node, values)
            elif node.is_sum:
                self._write(node, node.dests[0], _sum(node, values))
            elif node.kind == code.WIDE:
                self._wide(node, values)
            elif node.kind == code.EXPORT:
                fields = dict(node.fields)
                self.state.export(fields["type"], fields["array_base"], values)
            else:
                result = self.state.transfer(node, position, values)
                for component, dest in enumerate(node.dests):
                    self._write(node, dest, mix(result, component))

    def _alu(self, node: Node, values: list[int]) -> None:
        opcode = ALU_OPS[node.name]
        value = _compute(opcode, values)
        for _, field in node.fields:  # the output modifier, or the index register
            value = mix(value, field)
        if opcode.traits & (alu_ops.NO_RESULT | alu_ops.PREDICATE):
            if node.address != NONE:
                value = mix(value, self._address)
            self.state.act(opcode, value)
            value = self.state.effects
        for dest in node.dests:
            self._write(node, dest, value)

    def _wide(self, node: Node, values: list[int]) -> None:
        opcodes: list[AluOp | None] = [None] * 5
        results = [0] * 5
        arity = len(values) // len(node.dests)
        for at, opcode in enumerate(alu_ops.opcodes_in_slots(node.name, len(node.dests))):
            opcodes[node.first_slot + at] = opcode
            results[node.first_slot + at] = _compute(opcode, values[at * arity : (at + 1) * arity])
        join_slots(opcodes, results)
        for at, dest in enumerate(node.dests):
            self._write(node, dest, results[node.first_slot + at])

    def _read(self, source: int) -> int:
        kind = source & KIND
        if kind < INDEXED:
            value = self.state.read(source & ~MODIFIERS)
        elif kind == INDEXED:
            value = self.state.read_indexed(self._array(source), self._index(source))
        elif kind == operand.CONSTANT:
            value = symbols.constant(operand.payload(source))
        elif kind == NONE:
            value = mix(symbols.MASKED, 0)
        else:
            value = mix(
                symbols.KCACHE if kind == operand.KCACHE else symbols.SPECIAL,
                operand.payload(source),
            )
        return symbols.modified(value, source & NEG != 0, source & ABS != 0)

    def _write(self, node: Node, dest: int, value: int) -> None:
        if node.clamp:
            value = mix(symbols.CLAMPED, value)
        if dest & KIND == INDEXED:
            self.state.write_indexed(self._array(dest), self._index(dest), value)
        elif dest != NONE:
            self.state.cells[dest] = value

    def _array(self, value: int) -> list[int]:
        return cells_of(operand.register_of(value), self._arrays)

    def _index(self, value: int) -> int:
        return mix(self._address, operand.offset_of(value))


def _compute(opcode: AluOp, values: list[int]) -> int:
    count = len(values)
    return compute(
        opcode,
        values[0] if count else 0,
        values[1] if count > 1 else 0,
        values[2] if count > 2 else 0,
    )


def _sum(node: Node, values: list[int]) -> int:
    opcode, total = ALU_OPS[node.name], 0
    for at in range(0, len(values), 2):
        term = values[at]
        if node.sources[at + 1] != NONE:
            term = symbols.product(term, values[at + 1], node.kind == code.LEGACY_SUM)
        total = compute(opcode, total, term, 0) if at else term
    return total
