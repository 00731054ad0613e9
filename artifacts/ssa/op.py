"""What a row of the SSA instruction set says."""

from typing import Final

# Types, a letter each. BITS is a typeless register: it stands wherever FLOAT or INT is wanted.
# FLOAT and INT meet only through `bitcast`. A boolean is an INT that is 0 or ~0.
FLOAT: Final = "f"
INT: Final = "i"
BITS: Final = "b"
TUPLE: Final = "t"  # several values, taken out by `extract`
DEREF: Final = "d"
NOTHING: Final = ""

# Traits.
PURE: Final = 1  # depends on its operands alone: may be merged, moved or dropped
COMMUTATIVE: Final = 2  # in its first two operands
QUAD: Final = 4  # reads neighbouring lanes, so it may not move into a branch or loop
READS: Final = 8  # reads mutable state: dropped if unused, but otherwise stays in order
EFFECT: Final = 16  # never dropped, and stays in order
CONTROL: Final = 32
BOOLEAN: Final = 64  # the result is 0 or ~0


def needs_bitcast(given: str, wanted: str) -> bool:
    return (given == FLOAT and wanted == INT) or (given == INT and wanted == FLOAT)


class Op:
    """An operation. `operands` has a type letter for each; a final `*` repeats the last one."""

    def __init__(self, name: str, operands: str, result: str, traits: int, attrs: str) -> None:
        self.name = name
        self.operands = operands
        self.result = result
        self.traits = traits
        self.attrs = tuple(attrs.split())
        self.index = len(BY_NAME)  # for tables in memory; artifacts store the name

    def __repr__(self) -> str:
        return self.name


BY_NAME: Final[dict[str, Op]] = {}


def define(name: str, operands: str, result: str, traits: int = PURE, attrs: str = "") -> Op:
    op = BY_NAME[name] = Op(name, operands, result, traits, attrs)
    return op
