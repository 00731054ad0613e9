"""Buffers and images, which are written through random access targets (U4, U5)."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.ops import alu, deref, machine
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.textures import TARGET_NUMBERS, TARGETS, Target
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.expander import LARGEST_OFFSET, RESOURCE_FORMAT, nonzero
from slotwise.stages.optimize.interface.resources import (
    ATOMIC_NAMES,
    Resources,
    Unit,
    find_unit,
    unit_count,
    word_format,
)
from slotwise.stages.target.cf_ops import ACKNOWLEDGED, INDEXED, RAT_OPS
from slotwise.stages.target.chips import CAYMAN
from slotwise.stages.target.driver import FIRST_IMAGE, FIRST_RAT_RETURN
from slotwise.stages.target.limits import WAVEFRONT_LANES
from slotwise.stages.target.operands import CLOCK_SELECTS, ENGINE_ID, WAVE_ID

_BUFFER_OPS: Final = (deref.MEMORY_LOAD, deref.MEMORY_STORE, deref.MEMORY_ATOMIC, deref.MEMORY_SIZE)
_IMAGE_OPS: Final = (deref.IMAGE_LOAD, deref.IMAGE_STORE, deref.IMAGE_ATOMIC, deref.IMAGE_SIZE)
_WRITES: Final = (deref.MEMORY_STORE, deref.MEMORY_ATOMIC, deref.IMAGE_STORE, deref.IMAGE_ATOMIC)
MEMORY_OPS: Final = frozenset((*_BUFFER_OPS, *_IMAGE_OPS, deref.MEMORY_BARRIER, deref.CLOCK))
_TARGETS: Final = 12  # random access targets, colour buffers included
_RESOURCES: Final = FIRST_IMAGE - FIRST_RAT_RETURN
_WAVES: Final = 256  # on one shader engine


class Memory(Resources):
    def __init__(self, shader: Shader, context: Context) -> None:
        super().__init__(shader, context)
        self.images = unit_count(shader.variables, "image")
        self.rat_base: int = self.binding.setdefault("rat_base", 0)
        self.binding["image_count"] = self.images
        self.writes = any(instr.op in _WRITES for instr in self.source)
        self.unacknowledged = False
        self.lane: Instr | None = None
        if self.writes:
            self.binding["writes_memory"] = True

    def leave_block(self) -> None:
        self.unacknowledged = self.writes

    def expand(self, instr: Instr) -> Instr | None:
        op = instr.op
        if op is deref.MEMORY_BARRIER or op is machine.GROUP_BARRIER:
            self.wait()
            return instr if op is machine.GROUP_BARRIER else None
        if op is deref.CLOCK:
            self.require_evergreen("clock")
            return self.vector([self.emit(machine.SPECIAL, [], (s,)) for s in CLOCK_SELECTS])
        if op not in MEMORY_OPS:
            return instr
        self.require_evergreen("images or shader buffers")
        unit = self.unit(instr.args[0])
        return self.buffer(instr, unit) if op in _BUFFER_OPS else self.image(instr, unit)

    def unit(self, resource: Instr) -> Unit:
        """Buffers are numbered after the images."""
        unit = find_unit(self.shader.variables, resource)
        unit.number += self.images if unit.variable.mode == "buffer" else 0
        if unit.number + unit.count > min(_RESOURCES, _TARGETS - self.rat_base):
            self.refuse(f"at most {_RESOURCES} images and buffers, or {_TARGETS} with the colours")
        if unit.index is not None:
            unit.index = self.emit(alu.UMIN, [unit.index, self.constant(unit.count - 1)])
        return unit

    def wait(self) -> None:
        if self.unacknowledged:
            self.cf("WAIT_ACK", [], [])
            self.unacknowledged = False

    def rat(
        self, name: str, unit: Unit, data: list[Instr], address: list[Instr], mask: int = 0b1111
    ) -> None:
        fields = [
            ("rat_id", self.rat_base + unit.number),
            ("rat_inst", RAT_OPS[name]),
            ("rat_index_mode", self.load_index(0, unit.index)),
            ("type", INDEXED | ACKNOWLEDGED),
            ("comp_mask", mask),
            ("mark", 1),
            ("valid_pixel_mode", 1),
        ]
        self.cf("MEM_RAT", data + address, fields)
        self.unacknowledged = True

    def return_address(self) -> Instr:
        """A number that no other running lane has."""
        if self.lane is None:
            everyone = self.emit_outside(CONST, [], (MASK,))
            name = "MBCNT_32LO_ACCUM_PREV_INT+MBCNT_32HI_INT"
            counts = self.emit_outside(machine.ALU_WIDE, [everyone, everyone], (0, 2), name)
            address = self.emit_outside(machine.SPECIAL, [], (ENGINE_ID,))
            wave = self.emit_outside(machine.SPECIAL, [], (WAVE_ID,))
            lane = self.emit_outside(EXTRACT, [counts], (0,))
            for factor, addend in ((_WAVES, wave), (WAVEFRONT_LANES, lane)):
                operands = [address, self.emit_outside(CONST, [], (factor,)), addend]
                address = self.emit_outside(machine.ALU, operands, (), "MULADD_UINT24")
            self.lane = address
        return self.lane

    def returned(self, unit: Unit) -> Instr:
        self.wait()
        fields = (*RESOURCE_FORMAT, ("buffer_index_mode", self.load_index(0, unit.index)))
        buffer = FIRST_RAT_RETURN + unit.number
        return self.vertex_fetch(machine.FETCH_ORDERED, buffer, self.return_address(), fields)

    def atomic(self, instr: Instr, unit: Unit, address: list[Instr]) -> Instr | None:
        operation = deref.ATOMICS[instr.attrs[0]]
        name = ATOMIC_NAMES[operation]
        data = [instr.args[-2]] + [self.undefined()] * 3
        if operation == "cas":
            data[2 if self.chip.generation == CAYMAN else 3] = instr.args[-1]
        if instr.uses or name not in RAT_OPS:
            name += "_RTN"
            data[1] = self.return_address()
        self.rat(name, unit, data, address)
        return self.component(self.returned(unit), 0) if instr.uses else None

    def buffer(self, instr: Instr, unit: Unit) -> Instr | None:
        if instr.op is deref.MEMORY_SIZE:
            return self.buffer_size(FIRST_IMAGE + unit.number, unit.index)
        if instr.op is deref.MEMORY_LOAD:
            return self.load(unit, instr.args[1], instr.attrs[0])
        word = self.emit(alu.USHR, [instr.args[1], self.constant(2)])
        if instr.op is deref.MEMORY_ATOMIC:
            return self.atomic(instr, unit, [word])
        for channel in range(4):
            if instr.attrs[0] >> channel & 1:
                data = [instr.args[2 + channel]] + [self.undefined()] * 3
                self.rat("STORE_TYPED", unit, data, [self.plus(word, channel)], 0b0001)
        return None

    def load(self, unit: Unit, address: Instr, mask: int) -> Instr:
        self.wait()
        offset = 0
        if address.op is CONST and address.attrs[0] <= LARGEST_OFFSET:
            offset = address.attrs[0] & ~3
            address = self.constant(0)
        fields = (
            word_format(mask),
            ("num_format_all", 1),
            ("format_comp_all", 1),
            ("offset", offset),
            ("buffer_index_mode", self.load_index(0, unit.index)),
        )
        word = self.emit(alu.USHR, [address, self.constant(2)])
        return self.vertex_fetch(machine.FETCH_ORDERED, FIRST_IMAGE + unit.number, word, fields)

    def image(self, instr: Instr, unit: Unit) -> Instr | None:
        target = TARGETS[TARGET_NUMBERS[unit.variable.target]]
        if target.multisample:
            self.refuse("this hardware has no multisample images")
        if instr.op is deref.IMAGE_SIZE:
            return self.image_size(unit, target)
        address = [self.constant(0)] * 4
        address[: target.axes] = instr.args[1 : 1 + target.axes]
        if target.layered and not target.cube:
            address[2] = instr.args[1 + target.axes]
        if instr.op is deref.IMAGE_ATOMIC:
            return self.atomic(instr, unit, address)
        if instr.op is deref.IMAGE_STORE:
            self.rat("STORE_TYPED", unit, instr.args[4:], address)
            return None
        self.wait()
        unused = self.undefined()
        self.rat("NOP_RTN", unit, [unused, self.return_address(), unused, unused], address)
        return self.returned(unit)

    def image_size(self, unit: Unit, target: Target) -> Instr:
        resource = FIRST_IMAGE + unit.number
        if target.name == "BUFFER":
            return self.vector([self.buffer_size(resource, unit.index)])
        mode = self.load_index(0, unit.index)
        op = machine.FETCH_ORDERED if mode else machine.FETCH
        fields = nonzero([("resource_id", resource), ("resource_index_mode", mode)])
        size = self.emit(op, [self.constant(0)] * 4, (), "GET_TEXTURE_RESINFO", fields)
        textures = unit_count(self.shader.variables, "sampler")
        self.binding["image_size_const_offset"] = textures
        return self.with_cube_count(size, target, textures + unit.number, unit.index)
