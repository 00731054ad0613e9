"""What verification found for one shader."""

from typing import Final, NamedTuple

UNVERIFIED: Final = ""
RIGHT: Final = "right"
WRONG: Final = "wrong"
NOT_COMPARED: Final = "not compared"


class Verdict(NamedTuple):
    status: str
    detail: str = ""  # the first wrong value, or why nothing was compared
    against: str = "interpreter"  # or "vectors"
    values: int = 0  # how many were compared
    groups: int = 0  # ALU groups executed, over all the cases that ran
