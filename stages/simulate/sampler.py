"""Texture instructions: from the hardware's operands back to the lookup that they ask for."""

import math
from typing import Final

from slotwise.artifacts.bits import to_signed
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.assembly.model import Fetch
from slotwise.stages.simulate.wave import JUNK, JUNK_VECTOR, Values, Wave
from slotwise.stages.simulate.wide import CUBE_FACES
from slotwise.stages.target.chips import EVERGREEN
from slotwise.stages.target.driver import FIRST_IMAGE, FIRST_TEXTURE
from slotwise.stages.target.words import COORD_TYPES, TEXEL_OFFSETS
from slotwise.stages.world import textures
from slotwise.stages.world.case import QUAD, SLOPE_LANES, Vector
from slotwise.stages.world.textures import Lookup, Texture

_IDENTITY_SAMPLE_MAP: Final = 0x76543210  # T20
_FACES_PER_LAYER: Final = 8.0  # T15


class Sampler:
    """Serves one clause, for that is as long as the SET instructions' values last."""

    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._set: dict[str, list[Values]] = {}

    def run(self, fetch: Fetch) -> None:
        wave, name = self._wave, fetch.op.name
        columns = [wave.fetch_source(fetch, position) for position in range(4)]
        if name.startswith("SET_"):
            self._set[name] = columns
            results = [JUNK_VECTOR] * wave.lanes
        elif name.startswith("GET_GRADIENTS"):
            results = _gradients(fetch, columns)
        else:
            results = [
                self._read(fetch, lane, [column[lane] for column in columns])
                for lane in range(wave.lanes)
            ]
        wave.finish_fetch(fetch, results)

    def _unit(self, fetch: Fetch, name: str, lane: int) -> int:
        offset = self._wave.cf_indices[fetch.get(f"{name}_index_mode")][lane]
        return integers.iadd(fetch.get(f"{name}_id"), offset)

    def _read(self, fetch: Fetch, lane: int, operands: Vector) -> Vector:
        name, case = fetch.op.name, self._wave.case
        resource = self._unit(fetch, "resource", lane)
        texture = case.textures.get(resource - FIRST_TEXTURE)
        if name == "GET_TEXTURE_RESINFO":
            return _size(texture or case.images.get(resource - FIRST_IMAGE), operands[0])
        if texture is None:
            return JUNK_VECTOR
        if name == "GET_NUMBER_OF_SAMPLES":
            return [JUNK, JUNK, JUNK, textures.samples(texture)]
        if name == "LD":
            if fetch.get("inst_mod"):
                return [_IDENTITY_SAMPLE_MAP, JUNK, JUNK, JUNK]
            level = 0 if texture.target.rect else operands[3]
            return textures.fetch(texture, operands[:3], operands[2], level)
        if self._unit(fetch, "sampler", lane) not in texture.samplers:
            return JUNK_VECTOR
        return self._filter(fetch, lane, texture, operands)

    def _filter(self, fetch: Fetch, lane: int, texture: Texture, operands: Vector) -> Vector:
        name = fetch.op.name
        lookup = self._lookup(fetch, lane, texture, [floats.number(bits) for bits in operands])
        if name == "GET_LOD":
            clamped, unclamped = textures.level_of_detail(texture, lookup.coordinates)
            return [unclamped, clamped, JUNK, JUNK]  # T19
        if ("_C" in name) != texture.target.shadow:
            return JUNK_VECTOR
        if not name.startswith("GATHER4"):
            return textures.sample(texture, lookup)
        texels = textures.gather(texture, lookup, fetch.get("inst_mod"))
        if self._wave.chip.generation == EVERGREEN:
            return [texels[2], texels[0], texels[1], texels[3]]  # T18
        return texels

    def _lookup(self, fetch: Fetch, lane: int, texture: Texture, values: list[float]) -> Lookup:
        name, target = fetch.op.name, texture.target
        has_level = name.endswith(("_L", "_LB"))
        crowded = has_level and target.shadow  # T12, T13
        lookup = Lookup([_coordinate(fetch, texture, axis, values[axis]) for axis in range(3)])
        if target.cube:
            _undo_cube(lookup, values[2])
        elif target.layered:
            axis = 1 if crowded and target.axes == 1 else 2
            scale = textures.layers(texture) if fetch.get(COORD_TYPES[axis]) else 1
            lookup.layer = _floor(values[axis] * scale)
        lookup.reference = values[2 if crowded else 3]
        lookup.level = values[3] if has_level else 0.0
        if name.endswith("_O"):
            lookup.offsets = [to_signed(bits) for bits in self._given("SET_TEXTURE_OFFSETS", lane)]
        else:
            lookup.offsets = [_texel_offset(fetch.get(field)) for field in TEXEL_OFFSETS]
        lookup.is_implicit = not name.endswith(("_L", "_LZ", "_G"))
        if name.endswith("_G"):
            lookup.has_gradients = True
            lookup.along_x = [floats.number(bits) for bits in self._given("SET_GRADIENTS_H", lane)]
            lookup.along_y = [floats.number(bits) for bits in self._given("SET_GRADIENTS_V", lane)]
        return lookup

    def _given(self, name: str, lane: int) -> list[int]:
        columns = self._set.get(name)
        return [JUNK] * 3 if columns is None else [column[lane] for column in columns[:3]]


def _undo_cube(lookup: Lookup, z: float) -> None:
    """From a place on a face back to a direction (T14, T15)."""
    layer, face = divmod(z, _FACES_PER_LAYER) if math.isfinite(z) else (0.0, -1.0)
    if not face.is_integer() or not 0 <= face < len(CUBE_FACES):
        lookup.coordinates = [math.nan] * 3
        return
    s_axis, s_sign, t_axis, t_sign = CUBE_FACES[int(face)]
    direction = [-1.0 if int(face) % 2 else 1.0] * 3
    direction[s_axis] = s_sign * 2.0 * (lookup.coordinates[0] - 1.5)
    direction[t_axis] = t_sign * 2.0 * (lookup.coordinates[1] - 1.5)
    lookup.coordinates = direction
    lookup.layer = layer


def _texel_offset(field: int) -> int:
    """The field counts half texels in five signed bits (T10)."""
    return (field - 32 if field >= 16 else field) // 2


def _floor(value: float) -> float:
    return float(math.floor(value)) if math.isfinite(value) else value


def _coordinate(fetch: Fetch, texture: Texture, axis: int, value: float) -> float:
    """In the target's own units: texels for a rectangle, and otherwise the whole texture."""
    target = texture.target
    is_normalised = fetch.get(COORD_TYPES[axis]) != 0
    # Gathering from an integer texture lands half a texel off (T18).
    is_shifted = texture.integer and not target.cube and fetch.op.name.startswith("GATHER4")
    if is_normalised != target.rect and not is_shifted:
        return value
    size = textures.size(texture, 0)[axis] or 1
    texels = (value * size if is_normalised else value) + (0.5 if is_shifted else 0.0)
    return texels if target.rect else texels / size


def _size(texture: Texture | None, level: int) -> Vector:
    if texture is None:
        return JUNK_VECTOR
    size = textures.size(texture, level)
    if texture.target.cube and texture.target.layered:
        size[2] *= len(CUBE_FACES)  # T19
    return size


def _gradients(fetch: Fetch, columns: list[Values]) -> list[Vector]:
    if fetch.get("inst_mod") > 1 or len(columns[0]) != QUAD:
        return [JUNK_VECTOR] * len(columns[0])
    return [
        [floats.fadd(column[end], floats.fneg(column[start])) for column in columns]
        for end, start in SLOPE_LANES[fetch.op.name.endswith("_V"), fetch.get("inst_mod") == 1]
    ]
