"""Shared memory (LDS), atomic counters (GDS), and images and buffers (RATs)."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.stages.arithmetic import integers
from slotwise.stages.assembly.model import Alu, Cf, Fetch
from slotwise.stages.simulate.wave import JUNK, Values, Wave
from slotwise.stages.target.cf_ops import ACKNOWLEDGED, RAT_NAMES
from slotwise.stages.target.chips import CAYMAN
from slotwise.stages.target.driver import FIRST_RAT_RETURN
from slotwise.stages.world import memory
from slotwise.stages.world.case import Vector
from slotwise.stages.world.memory import Word
from slotwise.stages.world.outcome import RunError
from slotwise.stages.world.races import ATOMIC, READ, WRITE

# The three units share their operations' names, but for a prefix and a suffix.
_ATOMICS: Final = {
    "ADD": "add",
    "MIN_INT": "imin",
    "MAX_INT": "imax",
    "MIN_UINT": "umin",
    "MAX_UINT": "umax",
    "AND": "and",
    "OR": "or",
    "XOR": "xor",
    "XCHG": "xchg",
    "WRITE": "xchg",
    "CMP_XCHG": "cas",
    "CMPXCHG_INT": "cas",
    "INC_UINT": "inc_wrap",
    "DEC_UINT": "dec_wrap",
}
_PLAIN_USES: Final = {"READ": READ, "WRITE": WRITE}


def _update(
    wave: Wave, lane: int, operation: str, word: Word, value: int, expected: int = 0
) -> int:
    """Returns what the word held before."""
    store = wave.outcome.memory
    wave.outcome.races.use(word, lane, _PLAIN_USES.get(operation, ATOMIC))
    if operation == "READ":
        return store.load(word)
    if operation == "SUB":
        return store.atomic("add", word, -value & MASK)
    if operation not in _ATOMICS:
        raise RunError(f"the memory operation {operation} is not simulated")
    return store.atomic(_ATOMICS[operation], word, value, expected)


def _update_data_share(
    wave: Wave, lane: int, name: str, word: Word, first: int, second: int
) -> int:
    """LDS and GDS take what they compare with first, and then the new value."""
    operation = name[len("LDS_") :].removesuffix("_RET").removesuffix("_REL")
    return _update(wave, lane, operation, word, second if operation == "CMP_XCHG" else first, first)


def run_lds(wave: Wave, alu: Alu, operands: list[Values]) -> Values:
    addresses, first, second = [*operands, wave.junk, wave.junk][:3]
    old = list(wave.junk)
    for lane in wave.lanes_in(wave.active):
        word = (memory.SHARED, 0, addresses[lane])
        old[lane] = _update_data_share(wave, lane, alu.op.name, word, first[lane], second[lane])
        if alu.op.name == "LDS_WRITE_REL":
            further = (memory.SHARED, 0, addresses[lane] + 4 * alu.lds_offset)
            _update(wave, lane, "WRITE", further, second[lane])
    return old


def run_gds(wave: Wave, fetch: Fetch, clause: Cf) -> None:
    addresses, first, second = [wave.fetch_source(fetch, position) for position in range(3)]
    offsets = wave.cf_indices[fetch.get("uav_index_mode")]
    results = [[JUNK] * 4 for _ in range(wave.lanes)]
    is_read = fetch.op.name == "GDS_READ_RET"
    for lane in wave.writing_lanes(0 if is_read else clause.get("valid_pixel_mode")):
        slot = integers.iadd(fetch.get("uav_id") + addresses[lane] // 4, offsets[lane])
        results[lane][0] = _update_data_share(
            wave, lane, fetch.op.name, _counter(wave, slot), first[lane], second[lane]
        )
    wave.finish_fetch(fetch, results)


def _counter(wave: Wave, slot: int) -> Word:
    for entry in wave.binding.get("atomics", []):
        index = entry["start"] + slot - entry["hw_idx"]
        if entry["start"] <= index <= entry["end"]:
            return (memory.COUNTER, entry["buffer_id"], index)
    return ("GDS outside the counters", 0, slot)


def run_rat(wave: Wave, cf: Cf) -> None:
    name = RAT_NAMES.get(cf.get("rat_inst"), "unknown")
    offsets = wave.cf_indices[cf.get("rat_index_mode")]
    for lane in wave.writing_lanes(0 if name == "NOP_RTN" else cf.get("valid_pixel_mode")):
        unit: int = integers.iadd(cf.get("rat_id"), offsets[lane]) - wave.binding.get("rat_base", 0)
        data = _vector(wave, cf.get("rw_gpr"), lane)
        words = _rat_words(wave, unit, _vector(wave, cf.get("index_gpr"), lane))
        if name.startswith("STORE"):
            # A typed store writes one element, and a buffer's elements are single words.
            is_one_word = name == "STORE_TYPED" and words[0][0] == memory.BUFFER
            for channel in range(1 if is_one_word else 4):
                if cf.get("comp_mask") >> channel & 1:
                    _update(wave, lane, "WRITE", words[channel], data[channel])
            continue
        if name == "NOP_RTN":
            old = [_update(wave, lane, "READ", word, 0) for word in words]
        else:
            expected = data[2 if wave.chip.generation == CAYMAN else 3]
            old = [_update(wave, lane, name.removesuffix("_RTN"), words[0], data[0], expected)]
        if name.endswith("_RTN") and cf.get("type") & ACKNOWLEDGED:
            wave.pending_returns[FIRST_RAT_RETURN + unit, data[1]] = (old + [JUNK] * 3)[:4]


def _vector(wave: Wave, register: int, lane: int) -> Vector:
    return [wave.values[4 * register + channel][lane] for channel in range(4)]


def _rat_words(wave: Wave, unit: int, index: Vector) -> list[Word]:
    buffer: int = unit - wave.binding.get("image_count", 0)
    if buffer >= 0:
        return [(memory.BUFFER, buffer, 4 * (index[0] + channel)) for channel in range(4)]
    image = wave.case.images.get(unit)
    if image is None:
        raise RunError("it uses a RAT to which nothing is bound")
    at = [index[0], index[2], 0] if image.target.name == "1D_ARRAY" else index
    return [(memory.IMAGE, unit, memory.texel_position(image, at, c)) for c in range(4)]
