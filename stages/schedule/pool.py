"""The constants, literals or cache lines that a group has room for."""


class Pool:
    """A few distinct numbers, of which the last can be taken back."""

    def __init__(self, size: int) -> None:
        self.values = [0] * size
        self.count = 0

    def holds(self, value: int) -> bool:
        for at in range(self.count):
            if self.values[at] == value:
                return True
        return False

    def add(self, value: int) -> bool:
        if self.holds(value):
            return True
        if self.count == len(self.values):
            return False
        self.values[self.count] = value
        self.count += 1
        return True
