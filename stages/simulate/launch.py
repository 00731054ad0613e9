"""What the hardware and the driver put in the registers before a program starts."""

from typing import Any, Final

from slotwise.artifacts.bits import MASK
from slotwise.stages.arithmetic import floats
from slotwise.stages.simulate.varyings import input_vectors, pair_count, pair_values
from slotwise.stages.simulate.wave import Wave
from slotwise.stages.target.chips import EVERGREEN
from slotwise.stages.target.driver import (
    FRAGMENT_CHANNELS,
    SYSTEM_VALUES,
    VERTEX_OFFSETS,
    VERTEX_PRIMITIVE_ID,
)
from slotwise.stages.world.case import Lanes
from slotwise.stages.world.outcome import UNDEFINED

_RING_VERTEX_WORDS: Final = 0x400  # far enough apart that a wrong offset finds junk


def launch(wave: Wave) -> None:
    stage = wave.binding["stage"]
    for (owner, semantic), (gpr, first, channels) in SYSTEM_VALUES.items():
        if owner == stage:
            _load(wave, 4 * gpr + first, wave.case.system.get(semantic), channels)
    if stage == "FS":
        _launch_fragment(wave)
    elif stage == "GS":
        _fill_ring(wave)
    elif wave.binding.get("vs_as_gs_a"):
        gpr, channel = VERTEX_PRIMITIVE_ID
        _load(wave, 4 * gpr + channel, wave.case.system.get("PRIM_ID"), 1)


def call_fetch_shader(wave: Wave) -> None:
    for index, vectors in wave.case.inputs.items():
        if index + 1 < wave.binding["gprs"]:
            _load(wave, 4 * (index + 1), vectors, 4)


def _load(wave: Wave, place: int, vectors: Lanes | None, channels: int) -> None:
    if vectors is not None:
        for channel in range(channels):
            wave.values[place + channel] = [
                wave.junk[lane] if vector[channel] & UNDEFINED else vector[channel] & MASK
                for lane, vector in enumerate(vectors)
            ]


def _launch_fragment(wave: Wave) -> None:
    if wave.chip.generation >= EVERGREEN:
        for pair in range(pair_count(wave.binding)):
            wave.values[2 * pair], wave.values[2 * pair + 1] = pair_values(wave, pair)
    for entry in wave.binding["inputs"]:
        if "gpr" in entry:
            _load_fragment_input(wave, entry)


def _load_fragment_input(wave: Wave, entry: dict[str, Any]) -> None:
    semantic, place = entry.get("semantic", ""), 4 * entry["gpr"]
    if semantic in FRAGMENT_CHANNELS:
        _load(wave, place + FRAGMENT_CHANNELS[semantic], wave.case.system.get(semantic), 1)
    elif semantic == "POSITION":
        _load(wave, place, wave.case.system.get(semantic), 4)
        wave.values[place + 3] = [floats.frcp(bits) for bits in wave.values[place + 3]]
    else:
        _load(wave, place, input_vectors(wave, entry), 4)


def _fill_ring(wave: Wave) -> None:
    for vertex, registers in enumerate(wave.case.vertices):
        numbers = [len(VERTEX_OFFSETS) * lane + vertex for lane in range(wave.lanes)]
        starts = [(number + 1) * _RING_VERTEX_WORDS for number in numbers]
        gpr, offset_channel = VERTEX_OFFSETS[vertex]
        wave.values[4 * gpr + offset_channel] = starts
        for entry in wave.binding["inputs"]:
            if "ring_offset" not in entry:
                continue
            for lane, vector in enumerate(registers.get(entry["index"], [])):
                for channel, bits in enumerate(vector):
                    wave.ring[starts[lane] + entry["ring_offset"] // 4 + channel] = bits & MASK
