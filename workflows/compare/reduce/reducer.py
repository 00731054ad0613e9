"""Shrinking a shader's text while something stays true of it."""

from collections.abc import Callable, Iterator

from slotwise.workflows.compare.reduce import edits
from slotwise.workflows.compare.reduce.edits import Lines


class Reducer:
    def __init__(self, text: str, holds: Callable[[str], bool]) -> None:
        self.lines = [line for line in text.splitlines() if line.strip()]
        self._holds = holds
        self._refuted: set[int] = set()

    @property
    def text(self) -> str:
        """The smallest so far, and always a text that has the symptom."""
        return _joined(self.lines)

    def reduce(self) -> None:
        # Loops are what makes a trial slow, above all once a dropped line keeps one from ending.
        self._accepts(edits.without_loops(self.lines))
        before = None
        while self.lines != before:
            before = self.lines
            self._drop_runs()
            self._edit_each(edits.without_block)
            self._edit_each(edits.simplified)
            self._accepts(edits.without_unread_immediates(self.lines))

    def _accepts(self, lines: Lines) -> bool:
        if lines == self.lines:
            return False
        text = _joined(lines)
        if hash(text) in self._refuted or not self._holds(text):
            self._refuted.add(hash(text))
            return False
        self.lines = lines
        return True

    def _drop_runs(self) -> None:
        """Ever shorter runs of lines, from the end, as later lines use what earlier ones make."""
        size = len(self.lines)
        while size > 1:
            size = (min(size, len(self.lines)) + 1) // 2
            for end in range(len(self.lines), 0, -size):
                start = max(0, end - size)
                kept = [line for line in self.lines[start:end] if size > 1 and edits.is_frame(line)]
                self._accepts(self.lines[:start] + kept + self.lines[end:])

    def _edit_each(self, edit: Callable[[Lines, int], Iterator[Lines]]) -> None:
        for at in reversed(range(len(self.lines))):
            while at < len(self.lines) and any(map(self._accepts, edit(self.lines, at))):
                pass


def _joined(lines: Lines) -> str:
    return "".join([f"{line}\n" for line in lines])
