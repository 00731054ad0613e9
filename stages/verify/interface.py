"""What a shader declares, and the driver state that follows from it."""

from typing import NamedTuple

from slotwise.artifacts.ssa.layout import inner_shape, root, slot_count
from slotwise.artifacts.ssa.ops import core, deref
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Variable
from slotwise.artifacts.textures import TARGET_NUMBERS, TARGETS
from slotwise.stages.interpret.sampling import LOOKUPS, QUERIES
from slotwise.stages.world.case import Case
from slotwise.stages.world.textures import Texture, lacks_room_for_level


class Register(NamedTuple):
    location: int
    semantic_index: int
    variable: Variable


def slots(variable: Variable) -> int:
    """For one vertex or buffer, if the outermost array picks that."""
    return slot_count(inner_shape(variable))


def _units(variable: Variable) -> range:
    return range(variable.location, variable.location + slots(variable))


def _is_indexed(lookup: Instr) -> bool:
    chain = lookup.args[deref.VIEW]
    return chain.op is deref.DEREF_ELEMENT and chain.args[1].op is not core.CONST


def _reached(view: Variable, chain: Instr) -> range:
    """One unit for a fixed element of a plain array, and else all that the variable has."""
    if chain.op is deref.DEREF_ELEMENT and chain.args[0].op is deref.DEREF_VAR:
        index = chain.args[1]
        if index.op is core.CONST:
            return _units(view)[index.attrs[0] : index.attrs[0] + 1]
    return _units(view)


def _registers(shader: Shader, mode: str) -> list[Register]:
    return [
        Register(variable.location + slot, variable.semantic_index + slot, variable)
        for variable in shader.variables
        if variable.mode == mode
        for slot in range(slots(variable))
    ]


def _needs_gradients(lookup: Instr) -> bool:
    """Whether the hardware can give its level or bias only as gradients."""
    has_level = lookup.op is deref.SAMPLE_LOD or lookup.op is deref.SAMPLE_BIAS
    if not has_level or not lacks_room_for_level(TARGETS[lookup.attrs[0]]):
        return False
    level = lookup.args[deref.LEVEL]
    return not (level.op is core.CONST and level.attrs[0] == 0)


class Interface:
    def __init__(self, shader: Shader) -> None:
        self.stage = shader.stage
        self.properties = shader.properties
        self.inputs = _registers(shader, "in")
        self.system = _registers(shader, "system")
        self.outputs = _registers(shader, "out")
        self.images = {
            unit: Texture(unit, TARGETS[TARGET_NUMBERS[variable.target]])
            for unit, _, variable in _registers(shader, "image")
        }
        self.textures: dict[int, Texture] = {}
        uses = [instr for instr in shader.code if instr.op in deref.TEXTURE_OPS]
        # The first use names the target. An index may never reach a unit, and a query does not
        # tell whether its texture is a shadow one.
        for instr in sorted(uses, key=lambda use: (_is_indexed(use), use.op in QUERIES)):
            self._add_textures(instr, shader.variables)

    def _add_textures(self, instr: Instr, variables: list[Variable]) -> None:
        view = variables[root(instr.args[deref.VIEW])]
        sampler = variables[root(instr.args[deref.SAMPLER])] if instr.op in LOOKUPS else view
        for unit in _reached(view, instr.args[deref.VIEW]):
            if unit not in self.textures:
                integer = view.format in ("UINT", "SINT")
                self.textures[unit] = Texture(unit, TARGETS[instr.attrs[0]], integer)
            if _needs_gradients(instr):
                self.textures[unit].by_level = True
            if sampler is not view:
                self.textures[unit].samplers += _units(sampler)

    def bind(self, case: Case) -> None:
        case.textures = self.textures
        case.images = self.images
        case.sampling = {index: variable.sampling for index, _, variable in self.inputs}

    def is_preloaded(self, variable: Variable) -> bool:
        """Whether an input is a system value that is only declared as IN."""
        if self.stage == "FS":
            return variable.semantic in ("POSITION", "FACE")
        return self.stage == "GS" and not variable.per_vertex
