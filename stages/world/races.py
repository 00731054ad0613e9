"""Finds the words of memory whose content hangs on the order in which lanes run.

Lanes run in lockstep here, so code that has lost a barrier still gets the right values. What it
gains is a race: two lanes use a word with no barrier between, and not both read or both atomically.
"""

from typing import Final

from slotwise.stages.world.memory import Word

READ: Final = 0
WRITE: Final = 1
ATOMIC: Final = 2


class Races:
    def __init__(self) -> None:
        self.words: dict[Word, None] = {}  # in the order found
        self.barriers = 0
        self._users: dict[Word, list[int]] = {}  # a mask of lanes for each kind of use

    def barrier(self) -> None:
        self.barriers += 1
        self._users = {}

    def use(self, word: Word, lane: int, kind: int) -> None:
        users = self._users.setdefault(word, [0, 0, 0])
        for earlier, lanes in enumerate(users):
            if lanes & ~(1 << lane) and (earlier != kind or kind == WRITE):
                self.words[word] = None
        users[kind] |= 1 << lane
