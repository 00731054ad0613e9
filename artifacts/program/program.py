"""A program: declarations, immediates and vector instructions."""

from typing import Final, NamedTuple

IDENTITY: Final = (0, 1, 2, 3)


class Address(NamedTuple):
    """The register channel whose integer is added to an index."""

    file: str
    register: int
    channel: int


class Operand(NamedTuple):
    """`file[dimension][register]`. A source has a swizzle and modifiers, a destination a mask."""

    # TEMP, ADDR, IN, OUT, SV, CONST, IMM, SAMP, SVIEW, IMAGE, BUFFER, MEMORY, HWATOMIC or NULL
    file: str
    register: int
    swizzle: tuple[int, ...] = IDENTITY
    mask: int = 15
    negate: bool = False  # applies after `absolute`
    absolute: bool = False
    dimension: int = 0  # the buffer of CONST and HWATOMIC, the vertex of a geometry shader's IN
    address: Address | None = None
    dimension_address: Address | None = None
    # The ARRAY that `address` stays in; with 0 it may reach the whole file. Either way the
    # register counts from the start of the file.
    array: int = 0


class Instruction:
    def __init__(
        self, opcode: str, destinations: list[Operand], sources: list[Operand], line: int
    ) -> None:
        self.opcode = opcode
        self.destinations = destinations
        self.sources = sources
        self.line = line
        self.saturate = False
        self.precise = False
        self.target = ""  # of a texture instruction; the parser always fills it in
        self.offset: Operand | None = None  # texel offsets, as integers
        self.label = 0  # of a call: the position of its BGNSUB


class Declaration(NamedTuple):
    """Registers `first` to `last`. Their semantic indices count up from `semantic_index`."""

    file: str
    first: int
    last: int
    dimension: int = 0
    mask: int = 15
    array: int = 0
    semantic: str = ""
    semantic_index: int = 0
    interpolation: str = ""  # every fragment input has one, and nothing else does
    sampling: str = ""  # CENTROID or SAMPLE
    invariant: bool = False
    streams: tuple[int, ...] = ()  # of a geometry shader's output, by channel; empty means 0
    target: str = ""  # of a SVIEW or IMAGE
    format: str = ""  # an IMAGE's PIPE_FORMAT, or what a SVIEW returns
    line: int = 0


class Program:
    """The main routine starts at the first instruction, steps over subroutines and ends at END.

    Every register that an instruction names is declared, and control flow nests properly.
    """

    def __init__(self, stage: str) -> None:
        self.stage = stage  # VS, FS, GS or CS
        self.properties: dict[str, str] = {}
        self.declarations: list[Declaration] = []
        self.immediates: list[tuple[int, ...]] = []  # four bit patterns each
        self.instructions: list[Instruction] = []


VERTICES_IN: Final = {
    "POINTS": 1,
    "LINES": 2,
    "TRIANGLES": 3,
    "LINES_ADJACENCY": 4,
    "TRIANGLES_ADJACENCY": 6,
}


def input_vertices(program: Program) -> int:
    """How many vertices a geometry shader receives."""
    return VERTICES_IN[program.properties.get("GS_INPUT_PRIMITIVE", "TRIANGLES")]


def known_value(program: Program, operand: Operand) -> int | None:
    """Channel x of a plain immediate."""
    if operand.file != "IMM" or operand.address or operand.negate or operand.absolute:
        return None
    return program.immediates[operand.register][operand.swizzle[0]]
