"""Draws bands of the two panels. Each varying is (u, v, 0.5, 1), with u and v from 0 to 1."""

import copy
from functools import lru_cache
from typing import Final, NamedTuple

from PIL import Image

from slotwise.artifacts.bits import HALF, MASK, ONE, to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops.core import LOOP
from slotwise.stages.arithmetic import floats
from slotwise.stages.assembly.decode import decode
from slotwise.stages.simulate.simulator import Simulator
from slotwise.stages.target.chips import CHIPS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.seeded import CaseMaker
from slotwise.stages.world.case import QUAD, Case, Lanes, Vector
from slotwise.stages.world.outcome import STEP_LIMIT, Outcome, Place, RunError
from slotwise.workflows.render.host import HostShader
from slotwise.workflows.runner.artifact import Artifact

Pixel = tuple[int, int]

TILE: Final = 8  # the side of the square whose pixels are run together, as a wavefront's are
_QUAD_SIDE: Final = 2
_STEPS_PER_QUAD: Final = 4 * STEP_LIMIT  # a source instruction may take several groups


class Subject(NamedTuple):
    """What to draw, in a form that can be sent to another process."""

    # Artifacts.
    front: bytes
    lowered: bytes
    binary: bytes
    size: int
    constants: dict[tuple[int, int], Vector]  # by buffer and index; the others are seeded


class Band(NamedTuple):
    top: int
    source: Image.Image
    binary: Image.Image


class Painter:
    def __init__(self, subject: Subject) -> None:
        shader = Artifact.from_bytes(subject.front).value
        self._size = subject.size
        self._interface = Interface(shader)
        colours = [out for out in self._interface.outputs if out.variable.semantic == "COLOR"]
        if shader.stage != "FS" or not colours:
            raise ShaderError("only a fragment shader that writes a colour can be drawn")
        self._colour = min(colours, key=lambda output: output.semantic_index)

        self._quad = CaseMaker(shader, self._interface).make(0)
        self._quad.system["FACE"] = [[ONE, 0, 0, ONE]] * QUAD
        for (buffer, index), vector in subject.constants.items():
            self._quad.constants.setdefault(buffer, {})[index] = vector

        lowered = Artifact.from_bytes(subject.lowered).value
        self._host = HostShader(lowered)
        self._side = TILE
        if self._host.reads_neighbours:
            self._side = _QUAD_SIDE
        elif any(instr.op is LOOP for instr in lowered.code):
            self._side = TILE // 2  # every pixel waits for the one that loops longest
        encoded = Artifact.from_bytes(subject.binary)
        binary, chip = encoded.value, CHIPS[encoded.chip]
        quads = self._side**2 // QUAD
        self._simulator = Simulator(
            decode(binary.code, chip), chip, binary.binding, step_limit=quads * _STEPS_PER_QUAD
        )

    def band(self, top: int) -> Band:
        """The TILE rows from `top` down."""
        source, binary = (Image.new("RGB", (self._size, TILE)) for _ in range(2))
        for y in range(top, min(top + TILE, self._size), self._side):
            for x in range(0, self._size, self._side):
                pixels = self._tile(x, y)
                case = self._case(pixels)
                try:
                    on_host, simulated = self._host.run(case), self._simulator.run(case)
                except RunError as error:
                    raise ShaderError(f"cannot draw it: {error}") from error
                places = [(x, y - top) for x, y in pixels]
                _plot(source, places, on_host, ("out", self._colour.location))
                _plot(binary, places, simulated, ("pixel", self._colour.semantic_index))
        return Band(top, source, binary)

    def _tile(self, left: int, top: int) -> list[Pixel]:
        """Quad by quad. At an odd size, the last quads overhang."""
        return [
            (x + lane % _QUAD_SIDE, y + lane // _QUAD_SIDE)
            for y in range(top, min(top + self._side, self._size), _QUAD_SIDE)
            for x in range(left, min(left + self._side, self._size), _QUAD_SIDE)
            for lane in range(QUAD)
        ]

    def _case(self, pixels: list[Pixel]) -> Case:
        quads = len(pixels) // QUAD
        case = copy.copy(self._quad)
        case.lanes = len(pixels)
        case.system = {name: lanes * quads for name, lanes in case.system.items()}
        case.system["POSITION"] = _ramp(pixels, 1)
        case.inputs = case.back_colors = {}
        varying = _ramp(pixels, self._size)
        for register, _, variable in self._interface.inputs:
            if self._interface.is_preloaded(variable):
                case.inputs[register] = case.system[variable.semantic]
            elif variable.interpolation == "CONSTANT":
                case.inputs[register] = self._quad.inputs[register] * quads
            else:
                case.inputs[register] = varying
        return case


def _ramp(pixels: list[Pixel], unit: int) -> Lanes:
    return [[_centre(x, unit), _centre(y, unit), HALF, ONE] for x, y in pixels]


@lru_cache(1 << 13)
def _centre(pixel: int, unit: int) -> int:
    return to_bits((pixel + 0.5) / unit)


def _plot(image: Image.Image, pixels: list[Pixel], outcome: Outcome, place: Place) -> None:
    canvas, width = image.load(), image.width
    assert canvas is not None
    for pixel, colour, killed in zip(pixels, outcome.output(place), outcome.killed, strict=True):
        if not killed and pixel[0] < width:
            canvas[pixel] = _level(colour[0]), _level(colour[1]), _level(colour[2])


@lru_cache(1 << 13)
def _level(bits: int) -> int:
    return round(255 * floats.number(floats.fsat(bits & MASK)))
