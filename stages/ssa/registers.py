"""Reads and writes of registers: straight to SSA values where possible, else through derefs."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.program.program import Address, Operand, Program
from slotwise.artifacts.ssa.merger import Merger
from slotwise.artifacts.ssa.ops import alu, core, deref
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.ssa.emitter import Emitter
from slotwise.stages.ssa.layout import INTERFACE, Layout, Place
from slotwise.stages.ssa.structure import FLAG, LITERAL

# Registers that live in the merger's slots, four each: TEMP from 0, then these files.
_ADDRESSES: Final = limits.REGISTERS["TEMP"]
_OUTPUTS: Final = _ADDRESSES + limits.REGISTERS["ADDR"]
_FLAGS: Final = _OUTPUTS + limits.REGISTERS["OUT"]
_BUFFER_STRIDE: Final = limits.REGISTERS["CONST"]


class _Loaded:
    """A loaded register, and the channels taken from it so far."""

    def __init__(self, whole: Instr) -> None:
        self.whole = whole
        self.channels: list[Instr | None] = [None, None, None, None]


class Registers(Emitter):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.layout = Layout(program)
        self.merger = Merger(self.unknown)
        self._indexed_temps = self.layout.registers["TEMP"]
        self._roots: dict[int, Instr] = {}
        self._fixed: dict[str, dict[int, _Loaded]] = {"CONST": {}, "IN": {}, "SV": {}}
        self.recent: dict[Operand, _Loaded] = {}  # loads of the current instruction

    def first_slot(self, operand: Operand) -> int:
        """The merger's slot for channel x, or -1 if the operand is not kept there."""
        file, register = operand.file, operand.register
        if operand.address is not None:
            return -1
        if file == "TEMP":
            return -1 if self._indexed_temps and register in self._indexed_temps else 4 * register
        if file == "OUT":
            is_array = self.layout.registers["OUT"][register].is_array
            return -1 if is_array else 4 * (_OUTPUTS + register)
        if file == "ADDR":
            return 4 * (_ADDRESSES + register)
        return 4 * (_FLAGS + register) if file == FLAG else -1

    def candidates(self, operand: Operand) -> list[Operand]:
        """The registers that an index may pick where they form no array; else nothing."""
        if operand.address is None or operand.array or operand.file not in INTERFACE:
            return []
        registers = self.layout.registers[operand.file]
        return [operand._replace(register=register, address=None) for register in registers]

    def read(self, operand: Operand, channel: int) -> Instr:
        slot = self.first_slot(operand)
        if slot >= 0:
            return self.merger.read(slot + channel)
        if operand.address is None and operand.dimension_address is None:
            if operand.file == "IMM":
                return self.constant(self.program.immediates[operand.register][channel])
            fixed = self._fixed.get(operand.file)
            if fixed is not None:
                return self._read_fixed(operand, channel, fixed)
            if operand.file == LITERAL:
                return self.constant(operand.register)
        choices = self.candidates(operand)
        if choices:
            return self.choose(operand, choices, [self.read(each, channel) for each in choices])
        loaded = self.recent.get(operand)
        if loaded is None:
            loaded = self.recent[operand] = self._load(operand)
        return self._channel_of(loaded, channel)

    def choose(self, operand: Operand, choices: list[Operand], values: list[Instr]) -> Instr:
        index = self._index(operand.address, operand.register)
        chosen = values[0]
        for choice, value in zip(choices[1:], values[1:], strict=True):
            chosen = self.select(self.with_integer(alu.IEQ, index, choice.register), value, chosen)
        return chosen

    def write(self, operand: Operand, values: list[Instr | None]) -> None:
        slot = self.first_slot(operand)
        if slot >= 0:
            for channel in range(4):
                value = values[channel]
                if value is not None:
                    self.merger.write(slot + channel, value)
        elif choices := self.candidates(operand):
            self._write_any(operand, choices, values)
        elif operand.file != "NULL":
            self._store(operand, values)

    def store_outputs(self) -> None:
        """Hands the outputs that live in slots to their variables."""
        for register, place in self.layout.registers["OUT"].items():
            if not place.is_array:
                operand = Operand("OUT", register)
                values = [self.read(operand, channel) for channel in range(4)]
                self._store(operand, [None if v is self.unknown else v for v in values])

    def reach(self, operand: Operand, target: str = "") -> Instr:
        """The deref of the operand's register. `target` is the instruction's."""
        place = self._place(operand, target)
        chain = self._root(place.variable)
        variable = self.layout.variables[place.variable]
        if variable.per_vertex or variable.per_buffer:
            outer = self._index(operand.dimension_address, operand.dimension - variable.buffer)
            chain = self.emit(deref.DEREF_ELEMENT, [chain, outer], ())
        if place.is_array:
            index = self._index(operand.address, operand.register - place.first)
            chain = self.emit(deref.DEREF_ELEMENT, [chain, index], ())
        return chain

    def _place(self, operand: Operand, target: str) -> Place:
        layout = self.layout
        if operand.file == "CONST" and operand.dimension_address is not None:
            assert layout.all_buffers is not None
            return layout.all_buffers
        if operand.file in ("CONST", "HWATOMIC"):
            return layout.buffers[operand.file, operand.dimension]
        if operand.address is None:
            return layout.registers[operand.file][operand.register]
        kind = target if operand.file == "IMAGE" else layout.view_format(operand.register)
        return layout.alike.get((operand.file, kind)) or layout.arrays[operand.file, operand.array]

    def _root(self, variable: int) -> Instr:
        root = self._roots.get(variable)
        if root is None:
            root = self._roots[variable] = Instr(deref.DEREF_VAR, [], (variable,), self.line)
            self.prologue.append(root)
        return root

    def _index(self, address: Address | None, offset: int) -> Instr:
        if address is None:
            return self.integer(offset)
        value = self.read(Operand(address.file, address.register), address.channel)
        return self.with_integer(alu.IADD, value, offset) if offset else value

    def _load(self, operand: Operand) -> _Loaded:
        return _Loaded(self.emit(deref.LOAD, [self.reach(operand)], ()))

    def _channel_of(self, loaded: _Loaded, channel: int) -> Instr:
        value = loaded.channels[channel]
        if value is None:
            value = loaded.channels[channel] = self.extract(loaded.whole, channel)
        return value

    def _read_fixed(self, operand: Operand, channel: int, known: dict[int, _Loaded]) -> Instr:
        key = operand.dimension * _BUFFER_STRIDE + operand.register
        self.code = self.prologue
        loaded = known.get(key)
        if loaded is None:
            loaded = known[key] = self._load(operand)
        value = self._channel_of(loaded, channel)
        self.code = self.body
        return value

    def _store(self, operand: Operand, values: list[Instr | None]) -> None:
        mask = sum([1 << channel for channel in range(4) if values[channel] is not None])
        if mask:
            parts = [self.unknown if value is None else value for value in values]
            vector = self.emit(core.VECTOR, parts, ())
            self.emit(deref.STORE, [self.reach(operand), vector], (mask,))
        self.recent.clear()

    def _write_any(
        self, operand: Operand, choices: list[Operand], values: list[Instr | None]
    ) -> None:
        index = self._index(operand.address, operand.register)
        for choice in choices:
            hit = self.with_integer(alu.IEQ, index, choice.register)
            merged = [
                None if value is None else self.select(hit, value, self.read(choice, channel))
                for channel, value in enumerate(values)
            ]
            self.write(choice, merged)
