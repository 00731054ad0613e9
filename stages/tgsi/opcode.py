"""What a row of the opcode table says."""

from collections.abc import Callable
from typing import Any, Final

from slotwise.artifacts.ssa.op import Op

# Kinds.
ARITHMETIC: Final = 0  # `Evaluator.compute` gives the result
TEXTURE: Final = 1  # `textures.lookup` describes it
MEMORY: Final = 2  # `memory.access` describes it
DERIVATIVE: Final = 3
INTERPOLATION: Final = 4
FLOW: Final = 5
EFFECT: Final = 6  # kills, emits and barriers
MACRO: Final = 7  # the parser writes it as other instructions, so no program holds it

# Forms of arithmetic: what a meaning takes for each source, and what it returns.
EACH: Final = 0  # a channel, for each channel written
SCALAR: Final = 1  # channel x, once; the result is replicated
VECTOR: Final = 2  # a list of the first `width` channels; it returns four values or one
PAIRS: Final = 3  # a list of one word or two, for each half of the register written

Meaning = Callable[..., Any]

_WRITABLE: Final = frozenset(("TEMP", "OUT", "ADDR", "NULL"))
_READABLE: Final = frozenset(("TEMP", "OUT", "ADDR", "IN", "SV", "CONST", "IMM"))
RESOURCES: Final = {
    "s": frozenset(("SAMP",)),
    "v": frozenset(("SVIEW",)),
    "m": frozenset(("BUFFER", "IMAGE", "MEMORY", "HWATOMIC")),
}


def files_for(letter: str, is_destination: bool) -> frozenset[str]:
    """The register files that a letter of a signature allows."""
    return RESOURCES.get(letter, _WRITABLE if is_destination else _READABLE)


class Opcode:
    """`signature` has a letter for each source, a colon, and one for each destination.

    f float, i integer, b either (with a float's modifiers), d double, l 64-bit integer,
    s sampler, v sampler view, m buffer, image, shared memory or counter.
    """

    def __init__(
        self, name: str, signature: str, kind: int, summary: str, how: Op | Meaning | None = None
    ) -> None:
        self.name = name
        self.sources, self.results = signature.split(":")
        self.saturates = self.results.startswith(("f", "b", "d"))
        self.kind = kind
        self.summary = summary
        self.op = how if isinstance(how, Op) else None
        self.meaning = None if isinstance(how, Op) else how
        self.form = EACH
        self.width = 4
        self.stage = ""  # the only stage that may use it
        self.retired = False  # gone from Mesa, but found in old dumps
