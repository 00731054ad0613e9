"""How a program's control flow nests."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.program.program import Instruction, Program, known_value

_CLOSER_OF: Final = {
    "IF": "ENDIF",
    "UIF": "ENDIF",
    "ELSE": "ENDIF",
    "BGNLOOP": "ENDLOOP",
    "SWITCH": "ENDSWITCH",
    "BGNSUB": "ENDSUB",
}
DIVIDERS: Final = frozenset(("ELSE", "CASE", "DEFAULT"))
OPENERS: Final = frozenset(_CLOSER_OF) - DIVIDERS
CLOSERS: Final = frozenset(_CLOSER_OF.values())

# What the innermost open construct must be.
_FOLLOWS: Final[dict[str, tuple[str, ...]]] = {
    "ELSE": ("IF", "UIF"),
    "ENDIF": ("IF", "UIF", "ELSE"),
    "ENDLOOP": ("BGNLOOP",),
    "CASE": ("SWITCH",),
    "DEFAULT": ("SWITCH",),
    "ENDSWITCH": ("SWITCH",),
    "ENDSUB": ("BGNSUB",),
}
# What any open construct must be.
WITHIN: Final[dict[str, tuple[str, ...]]] = {"BRK": ("BGNLOOP", "SWITCH"), "CONT": ("BGNLOOP",)}
FLOW: Final = frozenset((*OPENERS, *_FOLLOWS, *WITHIN, "END", "CAL"))
_DEFAULT: Final = -1


def boundaries(instructions: list[Instruction]) -> dict[int, list[int]]:
    """From where a construct opens to the positions that divide it, and last the closing one."""
    found: dict[int, list[int]] = {}
    opened: list[list[int]] = []
    for position, instruction in enumerate(instructions):
        name = instruction.opcode
        if name in OPENERS:
            found[position] = []
            opened.append(found[position])
        elif name in DIVIDERS:
            opened[-1].append(position)
        elif name in CLOSERS:
            opened.pop().append(position)
    return found


class Nesting:
    """Takes the FLOW instructions in order: `fault` first, and `step` if there is none."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.open: list[Instruction] = []
        self.breakable: list[str] = []  # the loops and switches among them
        self.cases: list[set[int]] = []  # of each open switch
        self.ended = False

    def step(self, each: Instruction) -> None:
        name = each.opcode
        if name == "ELSE" or name in CLOSERS:
            self.open.pop()
        if name in _CLOSER_OF:
            self.open.append(each)
        if name in WITHIN["BRK"]:
            self.breakable.append(name)
        elif name in ("ENDLOOP", "ENDSWITCH"):
            self.breakable.pop()
        if name == "SWITCH":
            self.cases.append(set())
        elif name == "ENDSWITCH":
            self.cases.pop()
        elif name == "END":
            self.ended = True

    def fault(self, each: Instruction) -> str:
        name = each.opcode
        inner = self.open[-1].opcode if self.open else ""
        if name in ("END", "BGNSUB") or (name in _FOLLOWS and inner not in _FOLLOWS[name]):
            if inner:
                opener = f"the {inner} of line {self.open[-1].line}"
                return f"{name} where {opener} needs {_CLOSER_OF[inner]}"
            return f"{name} without {_FOLLOWS[name][0]}" if name in _FOLLOWS else ""
        if name in WITHIN and not any(outer in WITHIN[name] for outer in self.breakable):
            return f"{name} outside {' or '.join(WITHIN[name])}"
        if name in OPENERS and len(self.open) >= limits.NESTING:
            return f"control flow nests over {limits.NESTING} deep"
        if name in WITHIN["BRK"] and len(self.breakable) >= limits.LOOP_NESTING:
            return f"loops and switches nest over {limits.LOOP_NESTING} deep"
        if name == "CAL":
            code = self.program.instructions
            if not 0 <= each.label < len(code) or code[each.label].opcode != "BGNSUB":
                return "the label of a call must be the position of a BGNSUB"
        return self._case_fault(each) if name in ("CASE", "DEFAULT") else ""

    def unclosed(self) -> str:
        inner = self.open[-1].opcode
        return f"{inner} without {_CLOSER_OF[inner]}"

    def _case_fault(self, each: Instruction) -> str:
        value = known_value(self.program, each.sources[0]) if each.sources else _DEFAULT
        if value is None:
            return "CASE needs a plain immediate"
        if value in self.cases[-1]:
            return f"this switch already has that {each.opcode}"
        self.cases[-1].add(value)
        return ""
