"""Runs the CF instructions of a binary on symbols. A cell is 4 * GPR + channel."""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine.code import Node
from slotwise.artifacts.machine.operand import NONE, kcache, payload
from slotwise.stages.assembly.model import Alu, Cf, Fetch, Group, Source
from slotwise.stages.check.dataflow import symbols
from slotwise.stages.check.dataflow.state import State, is_joint, join_slots
from slotwise.stages.check.dataflow.symbols import compute, mix
from slotwise.stages.target import alu_ops, operands
from slotwise.stages.target.alu_ops import ALU_OPS, TRANS_SLOT, AluOp
from slotwise.stages.target.limits import GPRS
from slotwise.stages.target.words import DST_SELS, EXPORT_SELS, SRC_SELS

_MASKED: Final = mix(symbols.MASKED, 0)
_JOINT: Final = [is_joint(opcode) for opcode in ALU_OPS.values()]
_NOP: Final = ALU_OPS["ALU_NOP"]


class EncodedRun:
    def __init__(self, arrays: list[list[int]]) -> None:
        self._arrays = arrays  # the cells of each that is live
        self._forwarded: list[int] = []
        self._address = 0
        self._queue = 0
        self.state = State()

    def alu_clause(self, cf: Cf) -> None:
        self._forwarded = [_MASKED] * 5
        self._address = self._queue = _MASKED
        for group in cf.groups:
            self._group(group, cf)
        for cell in range(4 * GPRS, 4 * operands.GPR_SELECTS):
            self.state.cells.pop(cell, None)

    def _group(self, group: Group, cf: Cf) -> None:
        results = [_MASKED] * 5
        joint = False
        for alu in group.instrs:
            sources, count = alu.sources, len(alu.sources)
            results[alu.slot] = compute(
                alu.op,
                self._read(sources[0], group, cf) if count else 0,
                self._read(sources[1], group, cf) if count > 1 else 0,
                self._read(sources[2], group, cf) if count > 2 else 0,
            )
            joint = joint or _JOINT[alu.op.index]
        if joint:
            opcodes: list[AluOp | None] = [None] * 5
            for alu in group.instrs:
                opcodes[alu.slot] = alu.op
            join_slots(opcodes, results)
        for alu in group.instrs:
            if alu.pred_sel:
                results[alu.slot] = _MASKED
            if alu.omod:
                results[alu.slot] = mix(results[alu.slot], alu.omod)
            if alu.clamp:
                results[alu.slot] = mix(symbols.CLAMPED, results[alu.slot])
            if alu.op.traits & (alu_ops.NO_RESULT | alu_ops.PREDICATE):
                self._act(alu, results[alu.slot], group, cf)
        for alu in group.instrs:
            if alu.write:
                self._write(alu, results[alu.slot])
        self._forwarded = results

    def _act(self, alu: Alu, value: int, group: Group, cf: Cf) -> None:
        if alu.op.traits & alu_ops.MOVA and alu.dst_gpr == 0:
            self._address = self._read(alu.sources[0], group, cf)
        elif alu.op is not _NOP:
            if alu.op.traits & alu_ops.MOVA:
                value = mix(value, alu.dst_gpr)
            elif alu.op.name.startswith("SET_CF_IDX"):
                value = mix(value, self._address)
            self.state.act(alu.op, value)
            if alu.op.traits & alu_ops.RETURNS:
                self._queue = self.state.effects

    def _read(self, source: Source, group: Group, cf: Cf) -> int:
        select = source.sel
        if select < operands.GPR_SELECTS:
            cell = 4 * select + source.chan
            if source.rel:
                cells = self._array_at(cell)
                value = self.state.read_indexed(cells, mix(self._address, cells.index(cell)))
            else:
                value = self.state.read(cell)
        elif select == operands.PV:
            value = self._forwarded[source.chan]
        elif select == operands.PS:
            value = self._forwarded[TRANS_SLOT]
        elif select == operands.LITERAL:
            value = symbols.constant(group.literals[source.chan])
        else:
            value = self._read_other(select, source.chan, cf)
        return symbols.modified(value, source.neg, source.absolute)

    def _read_other(self, select: int, channel: int, cf: Cf) -> int:
        number = operands.kcache_set(select)
        if 0 <= number < len(cf.locks):
            lock = cf.locks[number]
            index = lock.line * operands.KCACHE_LINE + select - operands.KCACHE_BASES[number]
            return mix(symbols.KCACHE, payload(kcache(lock.bank, index, channel)))
        if select in operands.INLINE_VALUES:
            return symbols.constant(operands.INLINE_VALUES[select])
        if select == operands.LDS_QUEUE_POP:
            return self._queue
        return mix(symbols.SPECIAL, select << 2 | channel)

    def _write(self, alu: Alu, value: int) -> None:
        cell = 4 * alu.dst_gpr + alu.dst_chan
        if alu.dst_rel:
            cells = self._array_at(cell)
            self.state.write_indexed(cells, mix(self._address, cells.index(cell)), value)
        else:
            self.state.cells[cell] = value

    def _array_at(self, cell: int) -> list[int]:
        for cells in self._arrays:
            if cell in cells:
                return cells
        raise InvalidArtifactError(f"R{cell >> 2} is indexed, but is in no array")

    def fetch(self, node: Node, position: int, fetches: list[Fetch]) -> None:
        """`fetches` are the node's own and, before it, those that set it up."""
        last = fetches[-1]
        values: list[int] = []
        for at, source in enumerate(node.sources):
            fetch = fetches[at // 4 - 1]
            used = source != NONE
            values.append(
                self._select(fetch.get("src_gpr"), fetch.get(SRC_SELS[at % 4])) if used else _MASKED
            )
        result = self.state.transfer(node, position, values)
        for channel, field in enumerate(DST_SELS):
            if last.get(field) != operands.SELECT_MASKED:
                self.state.cells[4 * last.get("dst_gpr") + channel] = mix(result, last.get(field))

    def control(self, node: Node, position: int, cf: Cf) -> None:
        gprs = (cf.get("rw_gpr"), cf.get("index_gpr"))
        values = [
            _MASKED if source == NONE else self._select(gprs[at // 4], at % 4)
            for at, source in enumerate(node.sources)
        ]
        result = self.state.transfer(node, position, values)
        for channel in range(len(node.dests)):
            self.state.cells[4 * gprs[0] + channel] = mix(result, channel)

    def export(self, cf: Cf) -> None:
        for step in range(cf.get("burst_count") + 1):
            values = [self._select(cf.get("rw_gpr") + step, cf.get(field)) for field in EXPORT_SELS]
            self.state.export(cf.get("type"), cf.get("array_base") + step, values)

    def _select(self, gpr: int, select: int) -> int:
        if select < 4:
            return self.state.read(4 * gpr + select)
        if select == operands.SELECT_MASKED:
            return _MASKED
        return symbols.constant(ONE if select == operands.SELECT_ONE else 0)
