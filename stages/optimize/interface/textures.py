"""Texture lookups and queries (T8 to T20, V5)."""

from typing import Final

from slotwise.artifacts.bits import HALF, SIGN, to_bits, to_signed
from slotwise.artifacts.ssa.op import QUAD, Op
from slotwise.artifacts.ssa.ops import alu, deref, machine
from slotwise.artifacts.ssa.ops.core import CONST, UNDEF
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.textures import TARGETS, Target
from slotwise.stages.optimize.interface.expander import RESOURCE_FORMAT, nonzero
from slotwise.stages.optimize.interface.resources import Resources, Unit, find_unit
from slotwise.stages.target.chips import EVERGREEN
from slotwise.stages.target.driver import FIRST_TEXTURE, FIRST_TEXTURE_FACT
from slotwise.stages.target.words import COORD_TYPES, TEXEL_OFFSETS

_SUFFIXES: Final[dict[Op, str]] = {
    deref.SAMPLE: "",
    deref.SAMPLE_BIAS: "_LB",
    deref.SAMPLE_LOD: "_L",
    deref.SAMPLE_GRAD: "_G",
}
_QUERIES: Final = (deref.QUERY_SIZE, deref.QUERY_SAMPLES)
_OFFSETS: Final = range(-8, 8)  # in five bits, as half texels (T10)
_SAMPLERS: Final = 18
_VIEWS: Final = 32


class _Lookup:
    """One fetch, as it is being put together."""

    def __init__(self, instr: Instr, view: Unit, sampler: Unit) -> None:
        self.op = instr.op
        self.args = instr.args
        self.attrs = instr.attrs
        self.target: Target = TARGETS[instr.attrs[0]]
        self.view = view
        self.sampler = sampler
        self.normalised = [0 if self.target.rect else 1] * 2 + [1, 1]
        self.offsets = [0, 0, 0]

    def per_axis(self, first: int) -> list[Instr]:
        return self.args[first : first + self.target.axes]


def _is_zero(value: Instr) -> bool:
    return value.op is UNDEF or (value.op is CONST and value.attrs[0] & ~SIGN == 0)


class Textures(Resources):
    def expand(self, instr: Instr) -> Instr | None:
        if instr.op not in deref.TEXTURE_OPS:
            return instr
        view = find_unit(self.shader.variables, instr.args[deref.VIEW])
        sampler = view
        if instr.op not in _QUERIES and instr.args[deref.SAMPLER] is not instr.args[deref.VIEW]:
            sampler = find_unit(self.shader.variables, instr.args[deref.SAMPLER])
        if view.number + view.count > _VIEWS or sampler.number + sampler.count > _SAMPLERS:
            self.refuse(f"a shader has at most {_SAMPLERS} samplers and {_VIEWS} textures")
        if self.is_evergreen or (view.index is None and sampler.index is None):
            return self.look_up(_Lookup(instr, view, sampler))
        # With no index register, every unit is read and one answer kept.
        if view.index is None or view.index is not sampler.index:
            self.require_evergreen("separate indices for textures and samplers")
        answers: list[Instr] = []
        for step in range(view.count):
            units = [Unit(unit.variable, unit.number + step, None) for unit in (view, sampler)]
            answers.append(self.look_up(_Lookup(instr, units[0], units[1])))
        return self.choose(instr.args[deref.VIEW].args[0], answers)

    def look_up(self, lookup: _Lookup) -> Instr:
        op = lookup.op
        target = lookup.target
        if target.cube and target.layered:
            self.require_evergreen("cube map arrays")
        if target.name == "BUFFER":
            return self.buffer_texture(lookup)
        if op is deref.QUERY_SIZE:
            size = self.size(lookup, lookup.args[1])
            return self.with_cube_count(size, target, lookup.view.number, lookup.view.index)
        if op is deref.QUERY_SAMPLES:
            answer = self.fetch(lookup, "GET_NUMBER_OF_SAMPLES", [self.constant(0)] * 4)
            return self.vector([self.component(answer, 3)])
        if op is deref.TEXEL_FETCH:
            return self.texel(lookup)
        if target.multisample:
            self.refuse("a multisample texture cannot be filtered")
        if op is deref.QUERY_LOD:
            return self.vector(self.levels(lookup))
        return self.gather(lookup) if op is deref.GATHER else self.sample(lookup)

    def fetch(self, lookup: _Lookup, name: str, sources: list[Instr], modifier: int = 0) -> Instr:
        view_mode = self.load_index(0, lookup.view.index)
        together = lookup.sampler.index is lookup.view.index
        sampler_mode = view_mode if together else self.load_index(1, lookup.sampler.index)
        fields = [
            ("resource_id", FIRST_TEXTURE + lookup.view.number),
            ("sampler_id", lookup.sampler.number),
            ("resource_index_mode", view_mode),
            ("sampler_index_mode", sampler_mode),
            ("inst_mod", modifier),
        ]
        for channel in range(4):
            fields.append((COORD_TYPES[channel], lookup.normalised[channel]))
        for axis in range(3):
            fields.append((TEXEL_OFFSETS[axis], 2 * lookup.offsets[axis] & 31))
        op = machine.FETCH_QUAD if lookup.op.traits & QUAD else machine.FETCH
        if view_mode or sampler_mode:
            op = machine.FETCH_ORDERED
        return self.emit(op, sources, (), name, nonzero(fields))

    def padded(self, values: list[Instr], filler: Instr) -> list[Instr]:
        return values + [filler] * (4 - len(values))

    def size(self, lookup: _Lookup, level: Instr) -> Instr:
        level = self.constant(0) if level.op is UNDEF else level
        return self.fetch(lookup, "GET_TEXTURE_RESINFO", [level] * 4)

    def coordinates(self, lookup: _Lookup) -> list[Instr]:
        """The four sources, with w still free."""
        target = lookup.target
        sources = self.padded(lookup.per_axis(deref.COORDINATES), self.undefined())
        if target.cube:
            sources[:3] = self.cube_face(sources[0], sources[1], sources[2])
        if target.layered:
            lookup.normalised[2] = 0
            layer = self.emit(alu.FROUND, [lookup.args[deref.LAYER]])
            if lookup.op is deref.QUERY_LOD:
                layer = self.constant(0)
            if target.cube:
                layer = self.emit(alu.FMAX, [layer, self.constant(0)])
                layer = self.multiply_add(layer, self.constant(to_bits(8.0)), sources[2])
            sources[2] = layer
        return sources

    def multiply_add(self, a: Instr, b: Instr, c: Instr) -> Instr:
        return self.emit(alu.FADD, [self.emit(alu.FMUL, [a, b]), c])

    def cube_face(self, x: Instr, y: Instr, z: Instr) -> list[Instr]:
        cube = self.emit(machine.ALU_WIDE, [z, y, z, x, x, z, y, z], (0, 4), "CUBE")
        t, s, major, face = self.components(cube)
        scale = self.emit(alu.FRCP, [self.emit(alu.FABS, [major])])
        centre = self.constant(to_bits(1.5))
        return [self.multiply_add(s, scale, centre), self.multiply_add(t, scale, centre), face]

    def take_offsets(self, lookup: _Lookup) -> bool:
        """Says whether the instruction's own fields can hold the offsets."""
        offsets = [0, 0, 0]
        for axis, offset in enumerate(lookup.per_axis(deref.OFFSETS)):
            if offset.op is CONST and to_signed(offset.attrs[0]) in _OFFSETS:
                offsets[axis] = to_signed(offset.attrs[0])
            elif offset.op is not UNDEF:
                return False
        lookup.offsets = offsets
        return True

    def sample(self, lookup: _Lookup) -> Instr:
        if not self.take_offsets(lookup):
            self.refuse("a texel offset must be a constant from -8 to 7")
        target = lookup.target
        sources = self.coordinates(lookup)
        suffix = _SUFFIXES[lookup.op]
        level = lookup.args[deref.LEVEL]
        has_level = lookup.op is deref.SAMPLE_BIAS or lookup.op is deref.SAMPLE_LOD
        if has_level:
            sources[3] = self.constant(0) if level.op is UNDEF else level
        if lookup.op is deref.SAMPLE_GRAD:
            for first in (deref.GRADIENTS, deref.GRADIENTS + 3):
                sources += self.padded(lookup.per_axis(first), self.constant(0))
        if not target.shadow:
            return self.fetch(lookup, f"SAMPLE{suffix}", sources)
        reference = lookup.args[deref.REFERENCE]
        if has_level and target.axes + target.layered < 3:  # so z is free for the reference
            if target.layered:
                sources[1] = sources[2]
                lookup.normalised[1:3] = [0, 1]
            sources[2] = reference
            return self.fetch(lookup, f"SAMPLE_C{suffix}", sources)
        sources[3] = reference
        if has_level and _is_zero(level):
            suffix = "_LZ" if lookup.op is deref.SAMPLE_LOD else ""
        elif has_level:
            suffix = "_G"
            sources += self.level_as_gradients(lookup, level)
        return self.fetch(lookup, f"SAMPLE_C{suffix}", sources)

    def level_as_gradients(self, lookup: _Lookup, level: Instr) -> list[Instr]:
        """For shadow cubes and 2D arrays, whose sources have no room for a level (T12)."""
        if lookup.op is deref.SAMPLE_BIAS:
            level = self.emit(alu.FADD, [self.levels(lookup)[1], level])
        scale = self.emit(alu.FEXP2, [level])
        across, down = [self.emit(alu.FMUL, [scale, each]) for each in self.texel_size(lookup)]
        zero = self.constant(0)
        return [across, zero, zero, zero, zero, down, zero, zero]

    def levels(self, lookup: _Lookup) -> list[Instr]:
        """The level that would be read, then the unclamped one (T19)."""
        answer = self.fetch(lookup, "GET_LOD", self.coordinates(lookup))
        return [self.component(answer, 1), self.component(answer, 0)]

    def texel_size(self, lookup: _Lookup) -> list[Instr]:
        sizes = self.components(self.size(lookup, self.constant(0)), 2)
        return [self.emit(alu.FRCP, [self.emit(alu.I2F, [size])]) for size in sizes]

    def gather(self, lookup: _Lookup) -> Instr:
        self.require_evergreen("texture gather")
        target = lookup.target
        sources = self.coordinates(lookup)
        if lookup.view.variable.format in ("UINT", "SINT") and not target.cube:
            back = self.constant(HALF | SIGN)  # T18
            steps = [self.constant(to_bits(1.0))] * 2 if target.rect else self.texel_size(lookup)
            sources[:2] = [self.multiply_add(steps[c], back, sources[c]) for c in range(2)]
        name = "GATHER4"
        if target.shadow:
            name += "_C"
            sources[3] = lookup.args[deref.REFERENCE]
        if not self.take_offsets(lookup):
            name += "_O"
            sources += self.padded(lookup.per_axis(deref.OFFSETS), self.constant(0))
        texels = self.fetch(lookup, name, sources, 0 if target.shadow else lookup.attrs[1])
        if self.chip.generation != EVERGREEN:
            return texels
        return self.vector([self.component(texels, place) for place in (1, 2, 0, 3)])

    def texel(self, lookup: _Lookup) -> Instr:
        if lookup.target.cube:
            self.refuse("a cube map has no texel fetch")
        sources = self.padded(lookup.per_axis(deref.COORDINATES), self.constant(0))
        for axis, offset in enumerate(lookup.per_axis(deref.OFFSETS)):
            if offset.op is not UNDEF:
                sources[axis] = self.emit(alu.IADD, [sources[axis], offset])  # T10
        if lookup.target.layered:
            sources[2] = lookup.args[deref.LAYER]
            lookup.normalised[2] = 0
        if lookup.args[deref.LEVEL].op is not UNDEF and not lookup.target.rect:
            sources[3] = lookup.args[deref.LEVEL]
        if lookup.target.multisample and self.is_evergreen:  # T20
            places = self.component(self.fetch(lookup, "LD", list(sources), 1), 0)
            shifted = self.emit(alu.USHR, [places, self.times(sources[3], 4)])
            sources[3] = self.emit(alu.AND, [shifted, self.constant(15)])
        return self.fetch(lookup, "LD", sources)

    def buffer_texture(self, lookup: _Lookup) -> Instr:
        view = lookup.view
        info = FIRST_TEXTURE_FACT + 2 * view.number
        if not self.is_evergreen:
            self.binding["uses_tex_buffers"] = True
        if lookup.op is deref.QUERY_SIZE:
            if not self.is_evergreen:
                return self.vector([self.driver_constant(info + 1, 1)])
            return self.vector([self.buffer_size(FIRST_TEXTURE + view.number, view.index)])
        if lookup.op is not deref.TEXEL_FETCH:
            self.refuse("a buffer texture has only texel fetch and a size")
        mode = self.load_index(0, view.index)
        op = machine.FETCH_ORDERED if mode else machine.FETCH
        fields = (*RESOURCE_FORMAT, ("buffer_index_mode", mode))
        element = lookup.args[deref.COORDINATES]
        texel = self.vertex_fetch(op, FIRST_TEXTURE + view.number, element, fields)
        if self.is_evergreen:
            return texel
        values = [
            self.emit(alu.AND, [value, self.driver_constant(info, channel)])
            for channel, value in enumerate(self.components(texel))
        ]
        values[3] = self.emit(alu.OR, [values[3], self.driver_constant(info + 1, 0)])
        return self.vector(values)
