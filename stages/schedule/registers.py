"""Registers and operands, with what the scheduler knows of them so far."""

from typing import Final

from slotwise.artifacts.machine import operand
from slotwise.artifacts.machine.code import ALL_CHANNELS, ANY_CHANNEL, Machine
from slotwise.artifacts.machine.operand import CONSTANT, KCACHE, KIND, NONE, REGISTER
from slotwise.stages.target.chips import R600, Chip
from slotwise.stages.target.operands import INLINE_SELECTS

NEVER: Final = -9  # a group's number that is neither this group's nor the one before
UNNUMBERED: Final = -1


class Vector:
    """Registers that share a GPR."""

    def __init__(self) -> None:
        self.taken = 0  # a bit for each channel


class Register:
    def __init__(self, number: int, channel: int) -> None:
        self.number = number
        self.channel = channel
        self.is_pinned = channel != ANY_CHANNEL  # by the machine code, and so in every schedule
        self.vector: Vector | None = None
        self.written = NEVER  # the group whose PV or PS holds it
        self.slot = 0  # and in which slot
        self.reads_left = 0

    def allowed(self) -> int:
        """The channels that it may still take, a bit each."""
        if self.channel != ANY_CHANNEL:
            return 1 << self.channel
        return ALL_CHANNELS if self.vector is None else ALL_CHANNELS & ~self.vector.taken

    def settle(self, channel: int) -> None:
        self.channel = channel
        if self.vector is not None:
            self.vector.taken |= 1 << channel

    def unsettle(self) -> None:
        if self.vector is not None and self.channel != ANY_CHANNEL:
            self.vector.taken &= ~(1 << self.channel)
        self.channel = ANY_CHANNEL


class Source:
    """An operand, sorted into what it asks of a group. -1 means that it asks nothing."""

    def __init__(self, code: int, register: Register | None) -> None:
        self.code = code
        self.register = register
        self.is_constant = False
        self.literal = -1
        self.port = -1  # the half of a constant that it reads; on r600, the scalar (K1, K2)
        self.line = -1


class RegisterFile:
    def __init__(self, machine: Machine, chip: Chip) -> None:
        self._scalar_ports = chip.generation == R600
        self._sources: dict[int, Source] = {}
        self.all = [Register(number, pin) for number, pin in enumerate(machine.channels)]
        self.lengths = machine.arrays
        for members in machine.vectors:
            vector = Vector()
            for member in members:
                register = self.all[member]
                register.vector = vector
                if register.channel != ANY_CHANNEL:
                    register.settle(register.channel)
        heights = [0, 0, 0, 0]  # arrays are stacked in the channels, the longest first
        for array in sorted(machine.arrays, key=machine.arrays.__getitem__, reverse=True):
            channel = self.all[array].channel = heights.index(min(heights))
            heights[channel] += machine.arrays[array]

    def dest(self, code: int) -> Register | None:
        """An array's element stands for itself: it is never forwarded, and shares no port (B8)."""
        if code == NONE:
            return None
        register = self.all[operand.register_of(code)]
        return register if code & KIND == REGISTER else Register(UNNUMBERED, register.channel)

    def source(self, code: int) -> Source:
        if operand.is_register(code):
            return Source(code, self.dest(code))
        source = self._sources.get(code)
        if source is None:
            source = self._sources[code] = Source(code, None)
            kind, payload = code & KIND, operand.payload(code)
            source.is_constant = kind in (CONSTANT, KCACHE)
            if kind == KCACHE:
                source.port = payload if self._scalar_ports else operand.half_of(code)
                source.line = operand.line_of(code)
            elif kind == CONSTANT and payload not in INLINE_SELECTS:
                source.literal = payload
        return source
