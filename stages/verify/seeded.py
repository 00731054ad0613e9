"""Seeded inputs that suit a shader."""

import random
from typing import Final, NamedTuple

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.program.program import VERTICES_IN
from slotwise.artifacts.ssa.layout import state_locations
from slotwise.artifacts.ssa.shader import Shader
from slotwise.stages.arithmetic import floats
from slotwise.stages.target.limits import CLIP_PLANES
from slotwise.stages.verify.interface import Interface, slots
from slotwise.stages.verify.kernel_arguments import set_kernel_arguments
from slotwise.stages.verify.needs import FLOAT, INTEGER, SMALL, UNIFORM, Needs
from slotwise.stages.verify.system_values import system_values
from slotwise.stages.world.case import QUAD, Case, Lanes, Vector

_NO_VARIABLE: Final = -1


class Style(NamedTuple):
    low: float
    high: float
    integers: tuple[int, ...]
    wide: float  # the chance that an integer which need not be small has any 32 bits
    landmarks: float  # the chance of a value at or beside a constant that it is compared with
    halves: float = 0.0  # the chance that a float is a multiple of 0.5, so that ties occur


# Taken in turn. The later ones are for shaders that the first leave with nothing defined.
STYLES: Final = (
    Style(0.05, 1.0, (0, 1, 1, 2, 3), 0.0, 0.0),
    Style(-1.0, 1.0, (0, 0, 1), 0.1, 0.6),
    Style(-1.0, 3.0, (0, 1, 2, 3, 5), 0.4, 0.4, 0.6),
    Style(0.3, 0.9, (1,), 0.0, 0.5),
    Style(0.05, 0.5, (0,), 0.0, 0.0),
    Style(1.0, 2.0, (1, 2), 0.0, 0.5),
    Style(0.05, 1.0, (0, 16, 32, 64), 0.0, 0.0),
    Style(2.0, 9.0, (2, 3, 4), 0.0, 0.9),
)


class CaseMaker:
    def __init__(self, shader: Shader, interface: Interface) -> None:
        self.shader = shader
        self.interface = interface
        self.needs = Needs(shader)
        self.chance = random.Random(0)
        self.style = STYLES[0]

    def make(self, seed: int) -> Case:
        self.chance.seed(seed)
        self.style = STYLES[seed % len(STYLES)]
        system = system_values(self.interface, self.chance)
        case = Case(len(system["THREAD_ID"]) if "THREAD_ID" in system else QUAD, seed)
        case.system = system
        self.interface.bind(case)
        if self.shader.stage == "GS":
            primitive = self.shader.properties.get("GS_INPUT_PRIMITIVE", "TRIANGLES")
            case.vertices = [{} for _ in range(VERTICES_IN[primitive])]
        if "kernel" in self.shader.binding:
            set_kernel_arguments(case, self.shader.binding["kernel"], self.chance)
        else:
            self._constants(case)
        self._inputs(case)
        case.clip_planes = [self._vector(_NO_VARIABLE, 0) for _ in range(CLIP_PLANES)]
        return case

    def _constants(self, case: Case) -> None:
        state = state_locations(self.shader.variables)
        for number, variable in enumerate(self.shader.variables):
            if variable.mode not in ("uniform", "state"):
                continue
            first = state.get(number, variable.location)
            for buffer in range(variable.shape.length if variable.per_buffer else 1):
                vectors = case.constants.setdefault(variable.buffer + buffer, {})
                for slot in range(slots(variable)):
                    vectors[first + slot] = self._vector(number, slot)

    def _inputs(self, case: Case) -> None:
        for number, variable in enumerate(self.shader.variables):
            if variable.mode != "in":
                continue
            if self.interface.is_preloaded(variable):
                case.inputs[variable.location] = case.system[variable.semantic]
                continue
            flat = variable.interpolation == "CONSTANT"
            for slot in range(slots(variable)):
                register = variable.location + slot
                for inputs in case.vertices or [case.inputs]:
                    inputs[register] = self._lanes(number, slot, flat)
                if variable.semantic == "COLOR":
                    case.back_colors[register] = self._lanes(number, slot, flat)

    def _lanes(self, number: int, slot: int, flat: bool) -> Lanes:
        lanes = [self._vector(number, slot) for _ in range(QUAD)]
        for channel in range(4):
            if flat or self.needs.of(number, slot, channel) & UNIFORM:
                for vector in lanes:
                    vector[channel] = lanes[0][channel]
        return lanes

    def _vector(self, number: int, slot: int) -> Vector:
        return [self._value(number, slot, channel) for channel in range(4)]

    def _value(self, number: int, slot: int, channel: int) -> int:
        chance, style = self.chance, self.style
        flags = self.needs.of(number, slot, channel)
        integer = flags & INTEGER and (flags & SMALL or not flags & FLOAT)
        landmarks = self.needs.landmarks.get((number, slot, channel))
        if landmarks and chance.random() < style.landmarks:
            landmark, side = chance.choice(landmarks), chance.choice((0, 0, -1, 1))
            if integer:
                return (landmark + side) & MASK
            if floats.is_finite(landmark):
                return floats.rounded(floats.number(landmark) + side * chance.random())
        if not integer:
            value = style.low + (style.high - style.low) * chance.random()
            return floats.rounded(round(2 * value) / 2 if chance.random() < style.halves else value)
        if not flags & SMALL and chance.random() < style.wide:
            return chance.choice((chance.getrandbits(32), -chance.randrange(1, 9) & MASK))
        return chance.choice(style.integers)
