"""Buffers, images, counters and shared memory, as words whose first content is a function."""

from collections.abc import Callable
from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.world.textures import Texture

BUFFER: Final = "buffer"
IMAGE: Final = "image"
COUNTER: Final = "counter"
SHARED: Final = "shared"

# The space, the unit and a position: the byte address of a buffer or of shared memory (unit 0),
# the index of a counter in its buffer, or an image's `texel_position`.
Word = tuple[str, int, int]

# From the old word, the operand and what `cas` expects to find, to the new word.
ATOMICS: Final[dict[str, Callable[[int, int, int], int]]] = {
    "add": lambda old, value, _: integers.iadd(old, value),
    "xchg": lambda old, value, _: value,
    "cas": lambda old, value, expected: value if old == expected else old,
    "and": lambda old, value, _: old & value,
    "or": lambda old, value, _: old | value,
    "xor": lambda old, value, _: old ^ value,
    "umin": lambda old, value, _: min(old, value),
    "umax": lambda old, value, _: max(old, value),
    "imin": lambda old, value, _: integers.imin(old, value),
    "imax": lambda old, value, _: integers.imax(old, value),
    "inc_wrap": lambda old, value, _: 0 if old >= value else old + 1,
    "dec_wrap": lambda old, value, _: value if old == 0 or old > value else old - 1,
}


class Memory:
    def __init__(self, seed: int, given: dict[Word, int]) -> None:
        self.seed = seed
        self.given = given
        self.written: dict[Word, int] = {}

    def load(self, word: Word) -> int:
        """Words that are not given hold small integers, or under an odd seed floats."""
        if word in self.written:
            return self.written[word]
        if word in self.given:
            return self.given[word]
        space, unit, position = word
        small = (position * 7 + unit * 5 + len(space) + self.seed) % 13
        is_float = self.seed & 1 and space != COUNTER
        return floats.rounded(small / 8 - 0.5) if is_float else small

    def store(self, word: Word, value: int) -> None:
        self.written[word] = value

    def atomic(self, operation: str, word: Word, value: int, expected: int = 0) -> int:
        """Returns what the word held before."""
        old = self.load(word)
        self.store(word, ATOMICS[operation](old, value, expected))
        return old


def image_axes(image: Texture) -> int:
    """How many of x, y and z address a texel; a layer follows the target's own axes."""
    return min(3, image.target.axes + image.target.layered)


def texel_position(image: Texture, coordinates: list[int], channel: int) -> int:
    """A texel is four words, whatever its format. Atomics use the first."""
    position = 0
    for axis in range(image_axes(image)):
        position |= coordinates[axis] << 32 * axis
    return position * 4 + channel


def describe_word(word: Word) -> str:
    space, unit, position = word
    if space == IMAGE:
        texel, channel = divmod(position, 4)
        at = [texel >> (32 * axis) & MASK for axis in range(3)]
        return f"image {unit}, texel {at}.{'xyzw'[channel]}"
    if space == COUNTER:
        return f"counter {position} of buffer {unit}"
    return (
        f"shared memory, byte {position}" if space == SHARED else f"{space} {unit}, byte {position}"
    )


def buffer_bytes(unit: int) -> int:
    return 4096 + 64 * unit
