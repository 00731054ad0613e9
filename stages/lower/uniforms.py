"""Turns reads of uniforms, built-in uniforms and constant tables into addresses and constants."""

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import REGISTERS
from slotwise.artifacts.ssa.layout import root, slot_count, slot_path, state_locations
from slotwise.artifacts.ssa.ops.core import CONST, UNDEF
from slotwise.artifacts.ssa.ops.deref import LOAD
from slotwise.artifacts.ssa.ops.lowered import UNIFORM, UNIFORM_INDEXED
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.lower.paths import (
    PathRewriter,
    become,
    direct_slot,
    has_mode,
    is_indirect,
    loaded_channels,
    steps,
)


def state_to_uniforms(shader: Shader, context: Context) -> bool:
    """Lists in the binding the slots of built-in uniforms that the driver must fill."""
    if not has_mode(shader, "state"):
        return False
    locations = state_locations(shader.variables)
    read: dict[int, set[int]] = {number: set() for number in locations}
    for instr in shader.code:
        if instr.op is LOAD and root(instr.args[0]) in read:
            deref = instr.args[0]
            shape = shader.variables[root(deref)].shape
            slot = direct_slot(shape, steps(deref))
            read[root(deref)].update(range(slot_count(shape)) if is_indirect(deref) else [slot])
    slots: list[dict[str, str | int]] = []
    for number, location in locations.items():
        variable = shader.variables[number]
        if location + slot_count(variable.shape) > REGISTERS["CONST"]:
            raise ShaderError(f"constant buffer 0 has no room for {variable.name}")
        shader.variables[number] = variable._replace(mode="uniform", buffer=0, location=location)
        for slot in range(slot_count(variable.shape)):
            if slot in read[number]:
                name = variable.name + slot_path(variable.shape, slot)
                slots.append({"name": name, "buffer": 0, "index": location + slot})
    shader.binding["state"] = slots
    return True


def tables_to_constants(shader: Shader, context: Context) -> bool:
    """Indexed loads read a copy by now."""
    changed = False
    for instr in loaded_channels(shader) if has_mode(shader, "table") else []:
        deref, channel = instr.args[0].args[0], instr.attrs[0]
        table = shader.variables[root(deref)]
        if table.mode == "table":
            width = len(table.data) // slot_count(table.shape)
            word = width * direct_slot(table.shape, steps(deref)) + channel
            if channel < width and 0 <= word < len(table.data):
                become(instr, CONST, (table.data[word],))
            else:
                become(instr, UNDEF, ())
            changed = True
    return changed


def _is_indexed_uniform(shader: Shader, deref: Instr) -> bool:
    variable = shader.variables[root(deref)]
    return variable.mode == "uniform" and (variable.per_buffer or is_indirect(deref))


class _IndexedUniforms(PathRewriter):
    def rewrite(self, instr: Instr) -> Instr | None:
        if instr.op is not LOAD or not _is_indexed_uniform(self.shader, instr.args[0]):
            return instr
        variable = self.variable(instr.args[0])
        shape = variable.shape
        chain = steps(instr.args[0])
        further = self.constant(0)
        if variable.per_buffer:
            further = chain.pop(0).args[1]
            shape = shape.parts[0]
        place = (variable.buffer, variable.location + direct_slot(shape, chain))
        return self.emit(UNIFORM_INDEXED, [further, self.computed_slots(shape, chain)], place)


def lower_uniforms(shader: Shader, context: Context) -> bool:
    changed = indexed = False
    for instr in loaded_channels(shader):
        deref = instr.args[0].args[0]
        variable = shader.variables[root(deref)]
        if _is_indexed_uniform(shader, deref):
            indexed = True
        elif variable.mode == "uniform":
            index = variable.location + direct_slot(variable.shape, steps(deref))
            become(instr, UNIFORM, (variable.buffer, index, instr.attrs[0]))
            changed = True
    return (indexed and _IndexedUniforms(shader).sweep()) or changed
