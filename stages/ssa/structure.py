"""Rewrites calls, returns and switches as plain branches and loops.

Subroutines are inlined. Each routine and switch gets a flag that says whether a lane is still
running in it, and what follows a possible exit is guarded by that flag. Guards stand one after
another, so a run of early exits does not deepen the nesting.
"""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.bits import TRUE
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.nesting import CLOSERS, DIVIDERS, OPENERS
from slotwise.artifacts.program.program import Instruction, Operand

# Two files that only the builder sees. A literal's register number is its value.
FLAG: Final = "FLAG"
LITERAL: Final = "LITERAL"

_YES: Final = Operand(LITERAL, TRUE)
_NO: Final = Operand(LITERAL, 0)
_NEEDS_WORK: Final = frozenset(("CAL", "RET", "SWITCH", "BGNSUB"))
_BLOCK_ENDS: Final = CLOSERS | DIVIDERS | {"END"}

# How a stretch of code may be left early.
_BREAKS_SWITCH: Final = 1
_RETURNS: Final = 2


class _Block:
    """The open part of a routine, branch, loop or switch."""

    def __init__(self, opener: str, flags: list[Operand], in_loop: bool, in_switch: bool) -> None:
        self.opener = opener
        self.flags = flags  # the routine's, then those of its open switches
        self.in_loop = in_loop  # of this routine
        self.in_switch = in_switch  # more closely than in any loop
        self.exits = 0
        self.guarded = False
        self.wants_guard = False
        self.resume = 0  # of a routine: where its caller goes on
        self.matches: dict[int, Operand] = {}  # of a switch: a flag for each label, by position


class _Rewriter:
    def __init__(self, source: list[Instruction]) -> None:
        self.source = source
        self.result: list[Instruction] = []
        self.position = 0
        self.line = 0
        self.steps = 0
        self.flags = 0
        self.blocks: list[_Block] = []
        self.calls: list[int] = []
        self.depth = 0  # of loops, switches and calls

    def next(self) -> Instruction:
        instruction = self.source[self.position]
        self.position += 1
        self.line = instruction.line
        self.steps += 1
        if self.steps > 2 * limits.INSTRUCTIONS:  # a switch is read twice
            cause = f"more than {2 * limits.INSTRUCTIONS} instructions once subroutines are inlined"
            raise ShaderError(cause, self.line)
        return instruction

    def peek(self) -> str:
        return self.source[self.position].opcode

    def emit(self, opcode: str, *sources: Operand) -> None:
        self.result.append(Instruction(opcode, [], list(sources), self.line))

    def assign(self, flag: Operand, opcode: str, *sources: Operand) -> Operand:
        self.result.append(Instruction(opcode, [flag], list(sources), self.line))
        return flag

    def fresh(self, opcode: str, *sources: Operand) -> Operand:
        self.flags += 1
        return self.assign(Operand(FLAG, self.flags, mask=1), opcode, *sources)

    def run(self) -> None:
        self.call(0)
        while self.blocks:
            block = self.blocks[-1]
            instruction = self.next()
            if instruction.opcode in _BLOCK_ENDS:
                self.end_guard(block)
                self.divide(block, instruction)
                continue
            if block.wants_guard:
                self.end_guard(block)
                self.emit("UIF", block.flags[-1])
                block.guarded = True
            self.statement(block, instruction)

    def end_guard(self, block: _Block) -> None:
        if block.guarded:
            self.emit("ENDIF")
        block.guarded = False
        block.wants_guard = False

    def enter(self, block: _Block) -> _Block:
        self.blocks.append(block)
        self.depth += block.opener != "IF"
        if self.depth > limits.LOOP_NESTING + 1 or len(self.blocks) > limits.NESTING + 1:
            raise ShaderError("control flow nests too deeply once calls are inlined", self.line)
        return block

    def call(self, start: int) -> None:
        if start in self.calls:
            raise ShaderError("recursive call; this hardware has no stack for it", self.line)
        self.calls.append(start)
        self.enter(_Block("CAL", [self.fresh("MOV", _YES)], False, False)).resume = self.position
        self.position = start

    def skip(self) -> None:
        """To the instruction that ends the block."""
        depth = 0
        while depth or self.peek() not in _BLOCK_ENDS:
            opcode = self.next().opcode
            depth += (opcode in OPENERS) - (opcode in CLOSERS)

    def statement(self, block: _Block, instruction: Instruction) -> None:
        opcode = instruction.opcode
        if opcode == "SWITCH":
            self.switch(block, instruction)
        elif opcode in ("RET", "BRK", "CONT"):
            self.jump(block, opcode)
            self.skip()
        elif opcode == "CAL":
            self.call(instruction.label + 1)
        elif opcode == "BGNSUB":
            self.skip()
            self.next()
        else:
            self.result.append(instruction)
            if opcode in ("IF", "UIF"):
                self.enter(_Block("IF", block.flags, block.in_loop, block.in_switch))
            elif opcode == "BGNLOOP":
                self.enter(_Block(opcode, block.flags, True, False))

    def jump(self, block: _Block, opcode: str) -> None:
        if opcode == "RET":
            for flag in block.flags:
                self.assign(flag, "MOV", _NO)
            if block.in_loop:
                self.emit("BRK")
            block.exits |= _RETURNS
        elif opcode == "BRK" and block.in_switch:
            self.assign(block.flags[-1], "MOV", _NO)
            block.exits |= _BREAKS_SWITCH
        else:
            self.emit(opcode)
        if block.opener == "SWITCH":  # said again outside the guard, where it is a constant
            self.end_guard(block)
            self.assign(block.flags[-1], "MOV", _NO)

    def divide(self, block: _Block, instruction: Instruction) -> None:
        opcode = instruction.opcode
        if opcode in ("CASE", "DEFAULT"):
            self.assign(block.flags[-1], "OR", block.flags[-1], block.matches[self.position])
            block.wants_guard = True
            return
        if block.opener in ("IF", "BGNLOOP"):
            self.result.append(instruction)
        if opcode == "ELSE":
            return
        self.blocks.pop()
        self.depth -= block.opener != "IF"
        if block.opener == "CAL":
            self.calls.pop()
            self.position = block.resume
        else:
            self.pass_on_exits(block, self.blocks[-1])

    def pass_on_exits(self, inner: _Block, outer: _Block) -> None:
        exits = inner.exits if inner.opener == "IF" else inner.exits & _RETURNS
        if exits and inner.opener == "BGNLOOP" and outer.in_loop:
            self.emit("UIF", self.fresh("NOT", outer.flags[0]))
            self.emit("BRK")
            self.emit("ENDIF")
        outer.exits |= exits
        outer.wants_guard = bool(exits & _BREAKS_SWITCH or (exits and not outer.in_loop))

    def switch(self, outer: _Block, opener: Instruction) -> None:
        """Tests every case now, as the cases may overwrite the value that selects them."""
        running = self.fresh("MOV", _NO)
        unmatched = self.fresh("MOV", _YES)
        block = self.enter(_Block("SWITCH", [*outer.flags, running], outer.in_loop, True))
        self.skip()
        start = self.position
        while (label := self.next()).opcode != "ENDSWITCH":
            block.matches[self.position] = unmatched
            if label.opcode == "CASE":
                equal = self.fresh("USEQ", opener.sources[0], label.sources[0])
                block.matches[self.position] = equal
                self.assign(unmatched, "AND", unmatched, self.fresh("NOT", equal))
            self.skip()
        self.position = start


def structured(instructions: list[Instruction]) -> list[Instruction]:
    """The main routine, with no control flow but IF, UIF, ELSE, loops, BRK and CONT."""
    if not any(instruction.opcode in _NEEDS_WORK for instruction in instructions):
        return instructions
    rewriter = _Rewriter(instructions)
    rewriter.run()
    return rewriter.result
