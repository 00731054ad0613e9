"""The rules and limits for a shader's variables."""

from typing import Final, NoReturn

from slotwise.artifacts import limits
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.program.program import VERTICES_IN
from slotwise.artifacts.program.vocabulary import field_fault
from slotwise.artifacts.ssa.layout import inner_shape, slot_count
from slotwise.artifacts.ssa.variable import VEC4, Shape, Variable
from slotwise.artifacts.textures import TARGET_NUMBERS

# How far the slots of each mode may reach.
_ENDS: Final = {
    "in": limits.REGISTERS["IN"],
    "out": limits.REGISTERS["OUT"],
    "system": limits.REGISTERS["SV"],
    "uniform": limits.REGISTERS["CONST"],
    "state": limits.REGISTERS["CONST"],
    "temp": limits.REGISTERS["TEMP"],
    "table": limits.REGISTERS["IMM"],
    "sampler": limits.REGISTERS["SVIEW"],
    "image": limits.REGISTERS["IMAGE"],
    "buffer": limits.REGISTERS["BUFFER"],
    "shared": limits.REGISTERS["MEMORY"],
    "counter": limits.REGISTERS["HWATOMIC"],
}
_MODEL: Final = Variable("", "", VEC4)


def _is_sound(shape: Shape) -> bool:
    if shape.kind == "vector":
        return 1 <= shape.length <= 4
    if shape.kind == "array":
        whole = len(shape.parts) == 1 and not shape.names
    else:
        whole = shape.kind == "struct" and len(shape.parts) == len(shape.names) == shape.length
    return whole and shape.length > 0 and all(_is_sound(part) for part in shape.parts)


def _fail(variable: Variable, cause: str) -> NoReturn:
    raise InvalidArtifactError(f"{variable.name} {cause}")


def _check_outer_array(variable: Variable, mode: str, most: int) -> None:
    if variable.mode != mode or variable.shape.kind != "array" or variable.shape.length > most:
        _fail(variable, f"must be an `{mode}` array of at most {most}")


class Declarations:
    def __init__(self, stage: str) -> None:
        self.stage = stage
        self.registers: set[tuple[str, int]] = set()
        self.state_slots = 0

    def add(self, variable: Variable) -> None:
        if cause := field_fault(variable, _MODEL):
            _fail(variable, f"is malformed: {cause}")
        mode = variable.mode
        if mode not in _ENDS:
            _fail(variable, f"has the unknown mode `{mode}`")
        if not _is_sound(variable.shape):
            _fail(variable, "has an empty or malformed shape")
        if mode == "image" and variable.target not in TARGET_NUMBERS:
            _fail(variable, "needs a texture target")
        if variable.per_vertex:
            if self.stage != "GS":
                _fail(variable, "is per_vertex, which only a geometry shader's inputs are")
            _check_outer_array(variable, "in", max(VERTICES_IN.values()))
        if variable.per_buffer:
            _check_outer_array(variable, "uniform", limits.BUFFERS)
        slots = slot_count(inner_shape(variable))
        first = variable.location
        if mode == "state":
            first = self.state_slots
            self.state_slots += slots
        if first + slots > _ENDS[mode]:
            _fail(variable, f"reaches past the {_ENDS[mode]} slots that `{mode}` has")
        if mode == "table" and len(variable.data) not in range(slots, 4 * slots + 1, slots):
            _fail(variable, f"needs the same number of words for each of its {slots} vectors")
        if mode in ("in", "out", "system"):
            for register in range(first, first + slots):
                if (mode, register) in self.registers:
                    _fail(variable, f"shares location {register} with another `{mode}`")
                self.registers.add((mode, register))
