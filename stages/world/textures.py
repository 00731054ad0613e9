"""Textures are a smooth function of everything that a lookup says, with no wrapping.

So a wrong unit, coordinate, offset or kind of lookup gives another value. Derivatives play no
part unless they are explicit.
"""

import math
from typing import Final

from slotwise.artifacts.bits import to_signed
from slotwise.artifacts.textures import Target
from slotwise.stages.arithmetic import floats

LEVELS: Final = 5

_AXIS_WEIGHTS: Final = [1.3, 0.7, 0.9]
_UNIT_WEIGHT: Final = 1.1
_CHANNEL_WEIGHT: Final = 0.6
_FARTHEST_LEVEL: Final = 16.0


class Texture:
    def __init__(self, unit: int, target: Target, integer: bool = False) -> None:
        self.unit = unit
        self.samplers = [unit]  # those that the shader may read it with
        self.target = target
        self.integer = integer  # its texels are 0 to 255 in place of 0.0 to 1.0
        # Gradients, a bias and a level count only through the level of detail that they come to.
        self.by_level = False


class Lookup:
    """Axes that the target lacks are ignored, and so is a layer or reference that it lacks."""

    def __init__(self, coordinates: list[float]) -> None:
        self.coordinates = coordinates  # a cube's are a direction of any length
        self.layer = 0.0  # a whole number: rounding it is the shader's job
        self.reference = 0.0
        self.level = 0.0  # of detail, or the bias, or a multisample target's sample
        self.is_implicit = False  # the level is a bias, perhaps 0
        self.has_gradients = False
        self.offsets = [0, 0, 0]  # signed, in texels
        self.along_x = [0.0, 0.0, 0.0]
        self.along_y = [0.0, 0.0, 0.0]


def _phase(texture: Texture, lookup: Lookup) -> float:
    target = texture.target
    scale = 1.0
    if target.cube:
        largest = max([abs(coordinate) for coordinate in lookup.coordinates[:3]])
        scale = 1.0 / largest if largest else math.nan
    phase = _UNIT_WEIGHT * texture.unit
    for axis in range(target.axes):
        phase += _AXIS_WEIGHTS[axis] * scale * lookup.coordinates[axis]
        phase += 0.05 * (axis + 1) * lookup.offsets[axis]
        phase += 0.2 * lookup.along_x[axis] + 0.4 * lookup.along_y[axis]
    if target.layered:
        phase += 0.11 * lookup.layer
    if target.shadow:
        phase += 0.45 * lookup.reference
    return phase if target.rect else phase + 0.37 * lookup.level


def _value(texture: Texture, phase: float) -> int:
    if not math.isfinite(phase):
        return floats.NAN
    value = 0.5 + 0.5 * math.sin(phase)
    return int(255.5 * value) if texture.integer else floats.rounded(value)


def lacks_room_for_level(target: Target) -> bool:
    """Whether coordinates and reference fill a fetch, so that gradients must stand for it (T12)."""
    return target.shadow and target.axes + target.layered > 2


def _with_level_alone(texture: Texture, lookup: Lookup) -> Lookup:
    """The level is OpenGL's: the logarithm of the longer gradient, in texels."""
    level = lookup.level
    if lookup.has_gradients:
        width, height = size(texture, 0)[:2]
        steps = [lookup.along_x, lookup.along_y]
        longer = max([math.hypot(step[0] * width, step[1] * height) for step in steps])
        level = math.log2(longer) if longer else -math.inf
    elif lookup.is_implicit:
        level += _implicit_level(texture, lookup.coordinates)
    reduced = Lookup(lookup.coordinates)
    reduced.layer = lookup.layer
    reduced.reference = lookup.reference
    reduced.offsets = lookup.offsets
    reduced.level = min(max(level, -_FARTHEST_LEVEL), _FARTHEST_LEVEL)
    return reduced


def sample(texture: Texture, lookup: Lookup) -> list[int]:
    phase = _phase(texture, _with_level_alone(texture, lookup) if texture.by_level else lookup)
    if texture.target.shadow:
        return [_value(texture, phase)] * 4
    return [_value(texture, phase + _CHANNEL_WEIGHT * channel) for channel in range(4)]


def fetch(texture: Texture, coordinates: list[int], layer: int = 0, level: int = 0) -> list[int]:
    """By integer coordinates, offsets already added. Also reads a buffer texture's element."""
    lookup = Lookup([float(to_signed(coordinate)) for coordinate in coordinates])
    lookup.layer = float(to_signed(layer))
    lookup.level = float(to_signed(level))
    return sample(texture, lookup)


def gather(texture: Texture, lookup: Lookup, component: int) -> list[int]:
    """The four texels, in TGSI's order."""
    phase = _phase(texture, lookup) + _CHANNEL_WEIGHT * (0 if texture.target.shadow else component)
    return [_value(texture, phase + 0.25 * (corner + 1)) for corner in range(4)]


def _implicit_level(texture: Texture, coordinates: list[float]) -> float:
    phase = _phase(texture, Lookup(coordinates))
    return 2.0 + 3.0 * math.sin(phase) if math.isfinite(phase) else 0.0


def level_of_detail(texture: Texture, coordinates: list[float]) -> list[int]:
    """The level that would be read, then the unclamped one."""
    unclamped = _implicit_level(texture, coordinates)
    return [floats.rounded(0.5 * (unclamped + 1.0)), floats.rounded(unclamped)]


def size(texture: Texture, level: int) -> list[int]:
    """The size on each axis (two for a cube), then the layers; the levels are in w."""
    target = texture.target
    if target.name == "BUFFER":
        return [1024 + 16 * texture.unit, 0, 0, 1]
    shift = 0 if target.rect or target.multisample else level & 31
    sizes = [(64 + 32 * axis + 16 * texture.unit) >> shift or 1 for axis in range(target.axes)]
    if target.cube:
        sizes = [sizes[0], sizes[0]]
    if target.layered:
        sizes.append(layers(texture))
    return sizes + [0] * (3 - len(sizes)) + [LEVELS]


def layers(texture: Texture) -> int:
    """Of a cube array, the number of cubes."""
    return 3 + texture.unit


def samples(texture: Texture) -> int:
    return 4 << texture.unit % 2
