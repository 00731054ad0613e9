"""Constant buffers, scratch, and everything else that a vertex fetch reads."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.assembly.model import Cf, Fetch
from slotwise.stages.simulate.wave import JUNK, JUNK_VECTOR, Wave
from slotwise.stages.target.cf_ops import ACKNOWLEDGED, INDEXED
from slotwise.stages.target.chips import EVERGREEN, R600
from slotwise.stages.target.driver import (
    DRIVER_BUFFER,
    FIRST_IMAGE,
    FIRST_RAT_RETURN,
    FIRST_TEXTURE,
    FIRST_TEXTURE_FACT,
    KERNEL_POOL,
    RING_BUFFER,
)
from slotwise.stages.target.fetch_ops import FLOAT_FORMATS, PLAIN_INDEX, WORD_FORMATS
from slotwise.stages.target.words import DST_SELS
from slotwise.stages.world import interpolation, memory, textures
from slotwise.stages.world.case import Vector
from slotwise.stages.world.outcome import RunError
from slotwise.stages.world.races import READ

_FORMAT_WORDS: Final = {
    number: count
    for formats in (WORD_FORMATS, FLOAT_FORMATS)
    for count, number in enumerate(formats, 1)
}


def constant_word(wave: Wave, buffer: int, word: int) -> int:
    if buffer == DRIVER_BUFFER:
        return _driver_vector(wave, word // 4)[word % 4] & MASK
    return wave.case.constant(buffer, word // 4)[word % 4] & MASK


def _driver_vector(wave: Wave, index: int) -> Vector:
    case, stage = wave.case, wave.binding["stage"]
    if index >= FIRST_TEXTURE_FACT:
        return _texture_facts(wave, index - FIRST_TEXTURE_FACT)
    if stage == "FS":
        x, y = interpolation.sample_point(index)
        return [floats.rounded(value) for value in (x + 0.5, y + 0.5, x, y)]
    if stage == "CS":
        sizes = case.system.get("GRID_SIZE" if index else "BLOCK_SIZE")
        return sizes[0] if sizes is not None and index < 2 else JUNK_VECTOR
    return case.clip_planes[index] if index < len(case.clip_planes) else JUNK_VECTOR


def _texture_facts(wave: Wave, index: int) -> Vector:
    case = wave.case
    if wave.chip.generation >= EVERGREEN:
        first_image = max(case.textures, default=-1) + 1
        bound = case.textures | {first_image + unit: image for unit, image in case.images.items()}
        units = range(4 * index, 4 * index + 4)
        return [textures.layers(bound[unit]) if unit in bound else JUNK for unit in units]
    texture = case.textures.get(index // 2)
    if texture is None:
        return JUNK_VECTOR
    if index % 2 == 0:
        return [MASK] * 4
    return [0, textures.size(texture, 0)[0], textures.layers(texture), JUNK]


def run_vertex_fetch(wave: Wave, fetch: Fetch) -> None:
    indices = wave.fetch_source(fetch, 0)
    offsets = wave.cf_indices[fetch.get("buffer_index_mode")]
    results = [JUNK_VECTOR] * wave.lanes
    for lane in wave.lanes_in(wave.active):
        resource = integers.iadd(fetch.get("buffer_id"), offsets[lane])
        if fetch.op.name == "GET_BUFFER_RESINFO":
            results[lane] = [_size(wave, resource), JUNK, JUNK, JUNK]
        elif fetch.get("fetch_type") == PLAIN_INDEX:
            results[lane] = (_element(wave, fetch, lane, resource, indices[lane]) + JUNK_VECTOR)[:4]
    wave.finish_fetch(fetch, results)


def _shader_buffer(wave: Wave, resource: int) -> int:
    """Negative if the resource is none."""
    images: int = wave.binding.get("image_count", 0)
    return resource - FIRST_IMAGE - images


def _size(wave: Wave, resource: int) -> int:
    if _shader_buffer(wave, resource) >= 0:
        return memory.buffer_bytes(_shader_buffer(wave, resource)) & MASK
    case = wave.case
    bound = case.textures.get(resource - FIRST_TEXTURE) or case.images.get(resource - FIRST_IMAGE)
    return JUNK if bound is None else textures.size(bound, 0)[0]


def _element(wave: Wave, fetch: Fetch, lane: int, resource: int, index: int) -> list[int]:
    """As many words as the format has; none if the fetch means nothing."""
    has_own_format = not fetch.get("use_const_fields")
    words = range(_FORMAT_WORDS.get(fetch.get("data_format"), 0) if has_own_format else 4)
    offset = fetch.get("offset")
    if resource == KERNEL_POOL and "kernel" in wave.binding:
        return _from_memory(wave, fetch, lane, 0, index + offset, words)
    if resource <= DRIVER_BUFFER:
        return [constant_word(wave, resource, 4 * index + offset // 4 + word) for word in words]
    if resource == RING_BUFFER:
        return [wave.ring.get(index + offset // 4 + word, JUNK) for word in words]
    if FIRST_RAT_RETURN <= resource < FIRST_IMAGE:
        return wave.returned.get((resource, index), [])
    if _shader_buffer(wave, resource) >= 0:
        start = 4 * (index + offset // 4)
        return _from_memory(wave, fetch, lane, _shader_buffer(wave, resource), start, words)
    texture = wave.case.textures.get(resource - FIRST_TEXTURE)
    return [] if texture is None or has_own_format else textures.fetch(texture, [index, 0, 0])


def _from_memory(
    wave: Wave, fetch: Fetch, lane: int, buffer: int, start: int, words: range
) -> list[int]:
    places = [(memory.BUFFER, buffer, start + 4 * word) for word in words]
    for name in DST_SELS:
        if fetch.get(name) < len(places):
            wave.outcome.races.use(places[fetch.get(name)], lane, READ)
    return [wave.outcome.memory.load(place) for place in places]


def run_scratch_read(wave: Wave, fetch: Fetch) -> None:
    indices = wave.fetch_source(fetch, 0) if fetch.get("indexed") else wave.uniform(0)
    results = []
    for lane in range(wave.lanes):
        slot = _scratch_slot(fetch.fields, indices[lane])
        results.append([wave.scratch.get((lane, 4 * slot + word), JUNK) for word in range(4)])
    wave.finish_fetch(fetch, results)


def _scratch_slot(fields: dict[str, int], index: int) -> int:
    return fields.get("array_base", 0) + min(index, fields.get("array_size", 0))


def run_scratch_transfer(wave: Wave, cf: Cf) -> None:
    """Only an acknowledged write, once waited for, is sure to be read back (S2, S3)."""
    kind, register = cf.get("type"), cf.get("rw_gpr")
    indices = wave.selected(cf.get("index_gpr"), 0) if kind & INDEXED else wave.uniform(0)
    for lane in wave.lanes_in(wave.active):
        slot = _scratch_slot(cf.fields, indices[lane])
        for channel in range(4):
            if not cf.get("comp_mask") >> channel & 1:
                continue
            word, place = (lane, 4 * slot + channel), 4 * register + channel
            if wave.chip.generation == R600 and kind & ACKNOWLEDGED:
                wave.write(place, wave.uniform(wave.scratch.get(word, JUNK)), 1 << lane)
                continue
            if slot >= wave.binding.get("scratch", 0):
                raise RunError("it writes outside the scratch space that it reserves")
            bits = wave.values[place][lane]
            wave.scratch[word] = bits if wave.chip.generation == R600 else JUNK
            if kind & ACKNOWLEDGED:
                wave.pending_scratch[word] = bits
