"""Seeded arguments for an OpenCL kernel, so that its pointers and sizes make sense."""

import random
from typing import Any, Final

from slotwise.stages.arithmetic import floats
from slotwise.stages.world.case import Case

_BUFFER_SPACING: Final = 512  # bytes between the pointers, in a memory of 4096
_BUFFERS: Final = 7
_IMPLICIT_ARGUMENTS: Final = [3, 0, 0, 0]  # the dimensions, and the global offset
_NUMBERS: Final = (2, 3, 4, 8)


def set_kernel_arguments(case: Case, kernel: dict[str, Any], chance: random.Random) -> None:
    """Fills constant buffer 0 as the driver would. `kernel` is the binding's entry."""
    groups, group_size = case.system["GRID_SIZE"][0][:3], case.system["BLOCK_SIZE"][0][:3]
    words = groups + [count * size for count, size in zip(groups, group_size, strict=True)]
    words += group_size
    words += [0] * (kernel["implicit_arguments"] // 4 - len(words)) + _IMPLICIT_ARGUMENTS
    for number, argument in enumerate(kernel["arguments"]):
        first = argument["offset"] // 4
        for at in range(first, (argument["offset"] + argument["size"] + 3) // 4):
            if argument["kind"] == "float":
                words[at] = floats.rounded(chance.uniform(-1.0, 1.0))
            elif argument["kind"] == "value":
                words[at] |= chance.choice(_NUMBERS) << argument["offset"] % 4 * 8
            else:
                words[at] = number % _BUFFERS * _BUFFER_SPACING
    words += [0] * (-len(words) % 4)
    case.constants[0] = {at // 4: words[at : at + 4] for at in range(0, len(words), 4)}
