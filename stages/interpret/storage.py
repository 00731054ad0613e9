"""Memory and image instructions, with operands as `ops.deref` lays them out."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import deref
from slotwise.stages.interpret.rounding import Values
from slotwise.stages.interpret.run import Run, transposed
from slotwise.stages.target.limits import LDS_BYTES
from slotwise.stages.world import memory, textures
from slotwise.stages.world.memory import COUNTER, IMAGE, SHARED, Word
from slotwise.stages.world.outcome import ROUNDED, UNDEFINED, RunError
from slotwise.stages.world.races import ATOMIC, READ, WRITE

_LOADS: Final = (deref.MEMORY_LOAD, deref.IMAGE_LOAD)
_STORES: Final = (deref.MEMORY_STORE, deref.IMAGE_STORE)
_ATOMICS: Final = (deref.MEMORY_ATOMIC, deref.IMAGE_ATOMIC)
_SIZES: Final = (deref.MEMORY_SIZE, deref.IMAGE_SIZE)
STORAGE_OPS: Final = _LOADS + _STORES + _ATOMICS + _SIZES


def access(
    run: Run, op: Op, attrs: tuple[int, ...], space: str, buffer: int, args: list[Values]
) -> list[Values]:
    """In place of the deref, `args` holds the unit, or a counter's index in `buffer`."""
    results = [[UNDEFINED] * 4 for _ in range(run.case.lanes)]
    races = run.outcome.races
    for lane in run.active_lanes():
        operands = [arg[lane] for arg in args]
        if op in _SIZES:
            results[lane] = _size(run, space, operands[0])
            continue
        words = _words(run, space, buffer, operands)
        if op in _LOADS:
            for channel in _channels(space, attrs) if words else []:
                races.use(words[channel], lane, READ)
                results[lane][channel] = _load(run, words[channel])
        elif run.outcome.killed[lane]:
            continue
        elif not words:
            raise RunError("it writes memory at an address that is undefined or out of range")
        elif op in _STORES:
            for channel in _channels(space, attrs):
                races.use(words[channel], lane, WRITE)
                run.outcome.memory.store(words[channel], operands[channel - 4])
        else:
            races.use(words[0], lane, ATOMIC)
            results[lane][0] = _atomic(run, deref.ATOMICS[attrs[0]], words[0], operands[-2:])
    return transposed(results)


def _channels(space: str, attrs: tuple[int, ...]) -> list[int]:
    return [channel for channel in range(4) if space == IMAGE or attrs[0] >> channel & 1]


def _size(run: Run, space: str, unit: int) -> list[int]:
    sizes = [0, 0, 0]
    if space == IMAGE and unit in run.case.images:
        sizes = textures.size(run.case.images[unit], 0)[:3]
    elif space != IMAGE and unit <= MASK:
        sizes[0] = memory.buffer_bytes(unit)
    return [*[size or UNDEFINED for size in sizes], UNDEFINED]


def _words(run: Run, space: str, buffer: int, operands: list[int]) -> list[Word]:
    """Where the four channels are; nothing if that is not defined."""
    unit, address = operands[0], operands[1] & ~ROUNDED
    if space == IMAGE:
        image = run.case.images.get(unit)
        at = [operand & ~ROUNDED for operand in operands[1:4]]
        if image is None or max(at[: memory.image_axes(image)]) >= UNDEFINED:
            return []
        return [(IMAGE, unit, memory.texel_position(image, at, channel)) for channel in range(4)]
    if unit >= UNDEFINED:
        return []
    if space == COUNTER:
        return [(COUNTER, buffer, unit)] * 4
    if address & 3 or address >= (LDS_BYTES if space == SHARED else memory.buffer_bytes(unit)):
        return []
    return [(space, 0 if space == SHARED else unit, address + 4 * channel) for channel in range(4)]


def _load(run: Run, word: Word) -> int:
    if word[0] == SHARED and word not in run.outcome.memory.written:
        return UNDEFINED
    return run.outcome.memory.load(word)


def _atomic(run: Run, operation: str, word: Word, operands: list[int]) -> int:
    old, value = _load(run, word), operands[0]
    expected = operands[1] if operation == "cas" else 0
    if operation == "xchg":
        new = value
    elif (old | value | expected) & UNDEFINED:
        new = UNDEFINED
    else:
        new = memory.ATOMICS[operation](old & MASK, value & MASK, expected & MASK)
    run.outcome.memory.store(word, new)
    return old
