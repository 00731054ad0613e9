"""How much a group, a clause and a program may hold."""

from typing import Final

from slotwise.stages.target.chips import CAYMAN, EVERGREEN, Chip

LITERALS_PER_GROUP: Final = 4  # I2
CONSTANT_HALVES_PER_GROUP: Final = 2  # K1
R600_CONSTANTS_PER_GROUP: Final = 4  # K2
TRANS_CONSTANTS: Final = 2  # B6
ALU_CLAUSE_WORDS: Final = 128  # Q1: instructions and pairs of literals
GPRS: Final = 124  # Q4: the four above are clause temporaries
CLAUSE_TEMPORARIES: Final = 4  # Q5
PARAMETERS: Final = 32
COLOUR_BUFFERS: Final = 8
EXPORTS_PER_BURST: Final = 16
WAVEFRONT_LANES: Final = 64
WORK_GROUP_THREADS: Final = 1024
LDS_BYTES: Final = 32768  # the memory that a work group shares
CLIP_PLANES: Final = 8  # or clip and cull distances


def stack_elements(chip: Chip, loops: int, pushes: int) -> int:
    """What the open loops and pushes occupy, with the spare elements (F11, F12).

    Cayman's count is the least that any of Mesa's back ends reserves.
    """
    elements = loops * chip.stack_row + pushes
    if chip.generation == CAYMAN:
        return elements + 2 if elements else 0
    if pushes == 0:
        return elements
    return elements + (1 if chip.generation == EVERGREEN else 2)


def stack_size(elements: int) -> int:
    """What the driver must reserve for so many elements (F13)."""
    return (elements + 3) // 4


def needs_separate_push(chip: Chip, loops: int, pushes: int) -> bool:
    """Whether PUSH and a plain ALU must stand in for ALU_PUSH_BEFORE (E1, E2).

    `pushes` includes the new one.
    """
    if chip.generation == CAYMAN:
        return loops > 1
    return chip.push_erratum and stack_elements(chip, loops, pushes) % chip.stack_row < 2
