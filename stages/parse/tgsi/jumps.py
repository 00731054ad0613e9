"""Restates a routine that holds BRA as branches and loops, whatever its jumps look like.

All its control flow becomes jumps, and the code between them stays in order. A register says where
a lane resumes, and a stretch of code runs only in the lanes that resume at or before it. A jump
forwards just sets that register. A jump backwards sets it past the end of the program, so that
the lane skips to the end of a loop around the jump and its target, where it is sent round again.
"""

from collections import Counter
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.nesting import CLOSERS, OPENERS, WITHIN, boundaries
from slotwise.artifacts.program.program import Instruction, Operand, Program
from slotwise.stages.parse.writer import Writer, channel_of, masked

_MARKERS: Final = ("ENDIF", "BGNLOOP", "CASE", "DEFAULT", "ENDSWITCH")  # jumps only arrive there


def _routines(code: list[Instruction], ends: dict[int, list[int]]) -> list[list[int]]:
    """The positions of each. The main one is first, and steps over the others."""
    routines: list[list[int]] = [[]]
    position = 0
    while position < len(code):
        if code[position].opcode == "BGNSUB":
            routines.append(list(range(position, ends[position][-1] + 1)))
            position = ends[position][-1]
        else:
            routines[0].append(position)
        position += 1
    return routines


def _nested(spans: list[tuple[int, int]]) -> dict[int, int]:
    """The start of a loop by its end. A loop that overlaps an earlier one takes it in whole."""
    loops: dict[int, int] = {}
    outermost: list[int] = []  # their ends
    last_jumps = dict(spans)  # one loop serves all the jumps to a target
    for end, start in sorted([(end, start) for start, end in last_jumps.items()]):
        while outermost and outermost[-1] >= start:
            start = min(start, loops[outermost.pop()])
        loops[end] = start
        outermost.append(end)
    return loops


class _Rewriter(Writer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.source = program.instructions
        program.instructions = []
        self.ends = boundaries(self.source)
        self.past_end = len(self.source)
        self.spare = self.temporary()

    def scratch(self) -> Operand:
        return self.spare

    def run(self) -> None:
        starts: dict[int, int] = {}
        for routine in _routines(self.source, self.ends):
            starts[routine[0]] = len(self.program.instructions)
            if any(self.source[position].opcode == "BRA" for position in routine):
                self.rewrite(routine)
            else:
                self.program.instructions += [self.source[position] for position in routine]
        for each in self.program.instructions:
            if each.opcode == "CAL":
                each.label = starts[each.label]

    def targets(self, routine: list[int]) -> dict[int, int]:
        """Where each jump leads. An IF jumps if it fails, and a SWITCH if no case fits."""
        found: dict[int, int] = {}
        inside = set(routine)
        opened: list[int] = []
        breakable: list[int] = []  # the loops and switches among them
        for position in routine:
            each = self.source[position]
            name = each.opcode
            if name in OPENERS:
                opened.append(position)
            if name in WITHIN["BRK"]:
                breakable.append(position)
            if name == "BRA":
                if each.label not in inside or self.source[each.label].opcode == "BGNSUB":
                    raise ShaderError("the label of BRA must lie in its own routine", each.line)
                found[position] = each.label
            elif name in ("IF", "UIF"):
                found[position] = self.ends[position][0] + 1
            elif name == "ELSE":
                found[position] = self.ends[opened[-1]][-1]
            elif name == "SWITCH":
                labels = self.ends[position]
                found[position] = next(at for at in labels if self.source[at].opcode != "CASE")
            elif name in WITHIN:
                around = [at for at in breakable if self.source[at].opcode in WITHIN[name]]
                end = self.ends[around[-1]][-1]
                found[position] = end + 1 if name == "BRK" else end
            elif name == "ENDLOOP":
                found[position] = opened[-1]
            if name in CLOSERS:
                opened.pop()
            if name in ("ENDLOOP", "ENDSWITCH"):
                breakable.pop()
        return found

    def rewrite(self, routine: list[int]) -> None:
        targets = self.targets(routine)
        loops = _nested([(target, at) for at, target in targets.items() if target <= at])
        openings = Counter(loops.values())
        entries = set(targets.values())
        first, last = self.source[routine[0]], self.source[routine[-1]]
        if first.opcode == "BGNSUB":
            self.program.instructions.append(first)
            routine = routine[1:]
        self.line = first.line
        resume = channel_of(self.temporary(), 0)
        self.put("MOV", masked(resume, 1), self.integers(0))
        guarded = False
        for position in routine[:-1]:
            each = self.source[position]
            self.line = each.line
            is_marker = each.opcode in _MARKERS
            if guarded and (is_marker or position in entries):
                self.do("ENDIF")
                guarded = False
            for _ in range(openings[position]):
                self.do("BGNLOOP")
            if is_marker:
                continue
            if not guarded:
                self.do("UIF", self.value("USGE", self.integers(position), resume))
            guarded = position not in targets
            if guarded:
                self.program.instructions.append(each)
                continue
            self.jump(position, targets[position], resume)
            self.do("ENDIF")
            if position in loops:
                self.close_loop(loops[position], resume)
        if guarded:
            self.do("ENDIF")
        self.program.instructions.append(last)

    def jump(self, position: int, target: int, resume: Operand) -> None:
        each, written = self.source[position], masked(resume, 1)
        goal = self.integers(target + self.past_end if target <= position else target)
        if each.opcode == "IF":
            holds = self.value("FSNE", each.sources[0], self.floats(0.0))
            self.put("UCMP", written, holds, resume, goal)
        elif each.opcode == "UIF":
            self.put("UCMP", written, each.sources[0], resume, goal)
        else:
            self.put("MOV", written, goal)
        if each.opcode == "SWITCH":
            for label in self.ends[position]:
                for case in self.source[label].sources:
                    fits = self.value("USEQ", each.sources[0], case)
                    self.put("UCMP", written, fits, self.integers(label), resume)

    def close_loop(self, start: int, resume: Operand) -> None:
        """Only the lanes that jumped back to somewhere in this loop stay."""
        self.only_if(self.value("USLT", resume, self.integers(start + self.past_end)), "BRK")
        self.put("UADD", masked(resume, 1), resume, self.integers(-self.past_end))
        self.do("ENDLOOP")


def remove_jumps(program: Program) -> None:
    """Needs proper nesting, and leaves the subroutines behind the main routine."""
    _Rewriter(program).run()
