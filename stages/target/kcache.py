"""Which kcache sets reach some lines of constants (K3). Lines count through all buffers."""

from typing import Final

LINES_PER_BUFFER: Final = 256


def cover(lines: list[int]) -> list[tuple[int, int]]:
    """The fewest sets, each as its first line and how many it locks."""
    sets: list[tuple[int, int]] = []
    for line in sorted(lines):
        if sets and sets[-1] == (line - 1, 1) and line % LINES_PER_BUFFER:
            sets[-1] = (line - 1, 2)
        else:
            sets.append((line, 1))
    return sets
