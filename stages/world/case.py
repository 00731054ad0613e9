"""One run's inputs, and the state that a driver would have set for it."""

from typing import Final

from slotwise.stages.world.memory import Word
from slotwise.stages.world.textures import Texture

Vector = list[int]  # four channels
Lanes = list[Vector]

QUAD: Final = 4  # top left, top right, bottom left, bottom right

# By whether it is vertical and whether fine: for each lane, the two whose difference is its slope.
SLOPE_LANES: Final = {
    (False, False): [(3, 2)] * 4,
    (False, True): [(1, 0), (1, 0), (3, 2), (3, 2)],
    (True, False): [(2, 0)] * 4,
    (True, True): [(2, 0), (3, 1)] * 2,
}

# A denormal would be flushed and a NaN dropped by min and max, so junk is a large number.
_JUNK: Final = 0x5EAD0000


class Case:
    """A quad of fragments, four vertices, four primitives or one whole work group.

    All lanes run in lockstep, and within an instruction they touch memory in ascending order.
    """

    def __init__(self, lanes: int = QUAD, seed: int = 0) -> None:
        self.lanes = lanes
        self.memory: dict[Word, int] = {}  # what it holds at first
        self.seed = seed  # decides the rest of that
        self.constants: dict[int, dict[int, Vector]] = {}  # by buffer, then index
        self.inputs: dict[int, Lanes] = {}  # by IN register
        self.vertices: list[dict[int, Lanes]] = []  # a geometry shader's, by vertex and register
        # By semantic. A fragment's POSITION and FACE are here even if they are declared as IN,
        # and so is a geometry shader's PRIM_ID. POSITION.w is TGSI's 1/w.
        self.system: dict[str, Lanes] = {}
        self.back_colors: dict[int, Lanes] = {}  # by the IN register of the front colour
        self.sampling: dict[int, str] = {}  # by IN register: CENTROID or SAMPLE, if so declared
        self.textures: dict[int, Texture] = {}  # by unit
        self.images: dict[int, Texture] = {}
        self.clip_planes: list[Vector] = []

    def constant(self, buffer: int, index: int) -> Vector:
        """Junk where the case gives none."""
        known = self.constants.get(buffer)
        if known is not None and index in known:
            return known[index]
        return [_JUNK | (buffer * 4099 + index * 4 + channel) & 0xFFFF for channel in range(4)]
