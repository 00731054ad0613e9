"""Cuts a shader's arithmetic into straight-line LLVM functions.

A value enters a function as a leaf, one channel of an argument, and leaves it as a root, the
operand of a `kill` or of empty assembly. Blocks share no leaf, so LLVM cannot move or merge
work across them.
"""

from typing import Final

from slotwise.artifacts.ssa.op import CONTROL, FLOAT, Op
from slotwise.artifacts.ssa.ops import alu, core
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.llvm.writer import Writer, constant
from slotwise.stages.select.llvm.patterns import DIALECT, SHIFTS

# LLVM passes 33 vectors in registers, and one operation may open two more.
_MOST_VECTORS: Final = 31
_MOST_LINES: Final = 1500  # LLVM's time is linear up to about here
_ATTRIBUTES: Final = 'attributes #0 = {"denormal-fp-math-f32"="preserve-sign"}'


def _may_see(user: Instr, k: int) -> bool:
    """Whether LLVM may know how the k-th operand is made.

    Not across types: it would make float modifiers of bit operations.
    """
    return user.args[k].op.result == user.op.operands[k] and not _is_count(user, k)


def _is_count(user: Instr, k: int) -> bool:
    return k == 1 and user.op in SHIFTS


def tree_members(code: list[Instr], ops: frozenset[Op]) -> list[bool]:
    """By position: whether it is one of these operations, and joined to another in its block."""
    members = [False] * len(code)
    block_start = 0
    for position, instr in enumerate(code):
        instr.number = position
        if instr.op.traits & CONTROL:
            block_start = position
        elif instr.op in ops and not instr.precise:
            for k, arg in enumerate(instr.args):
                is_near = arg.number >= block_start and not arg.precise
                if is_near and arg.op in ops and _may_see(instr, k):
                    members[position] = members[arg.number] = True
    return members


def _is_field(mask: Instr) -> bool:
    """Whether an `and` keeps the low bits of a right shift, which LLVM makes a BFE."""
    shifted, bits = mask.args
    is_low_bits = bits.op is core.CONST and (bits.attrs[0] + 1) & bits.attrs[0] == 0
    return is_low_bits and shifted.op is alu.USHR


class Leaf:
    def __init__(self, value: Instr, first_use: int) -> None:
        self.value = value
        self.first_use = first_use  # a position in the shader's code


class Bank:
    """A function's leaves of one type."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.names: dict[Instr, str] = {}  # of the current block's
        self.vector = 0  # the argument being filled
        self.filled = 4


class Piece:
    """One function."""

    def __init__(self) -> None:
        self.writer = Writer(DIALECT)
        self.floats = Bank("float")
        self.integers = Bank("i32")
        self.parameters: list[str] = []
        self.leaves: list[list[Leaf]] = []  # by argument and channel
        self.roots: list[Instr] = []

    def is_full(self) -> bool:
        return len(self.leaves) >= _MOST_VECTORS or len(self.writer.lines) >= _MOST_LINES

    def leaf(self, value: Instr, is_float: bool, position: int) -> str:
        bank = self.floats if is_float else self.integers
        name = bank.names.get(value)
        if name is None:
            if bank.filled == 4:
                bank.vector, bank.filled = len(self.leaves), 0
                self.parameters.append(f"<4 x {bank.kind}> inreg %a{bank.vector}")
                self.leaves.append([])
            name = bank.names[value] = self.writer.define(
                f"extractelement <4 x {bank.kind}> %a{bank.vector}, i32 {bank.filled}"
            )
            bank.filled += 1
            self.leaves[bank.vector].append(Leaf(value, position))
        return name

    def add_root(self, value: Instr, name: str) -> None:
        if value.op.result == FLOAT:
            self.writer.do(f"call void @llvm.r600.kill(float {name})")
        else:  # as a float, a result that LLVM folds to 0x80000000 would become 0
            self.writer.do(f'call void asm sideeffect "", "{{T0_X}}"(i32 {name})')
        self.roots.append(value)


class Cutter:
    """Numbers the code by position, and sets `uses` to 1 on the roots."""

    def __init__(self, code: list[Instr], given: list[bool]) -> None:
        """`given` says, by position, what goes to LLVM."""
        self.pieces = [Piece()]
        # By position: the function that computes a value, if any, and its name there.
        self.homes: list[Piece | None] = [None] * len(code)
        self._names = [""] * len(code)
        self._visible_from = 0  # where the current block or function began
        for position, instr in enumerate(code):
            instr.number = position
            instr.uses = 0
            instr.replacement = None
            if given[position]:
                self._give(instr)
            else:
                self._keep(instr)

    def module(self) -> str:
        lines = [_ATTRIBUTES]
        for number, piece in enumerate(self.pieces):
            lines.append(f"define amdgpu_vs void @f{number}({', '.join(piece.parameters)}) #0 {{")
            lines += piece.writer.lines
            lines.append("ret void }")
        return "\n".join(lines)

    def _keep(self, instr: Instr) -> None:
        for arg in instr.args:
            self._expose(arg)
        if instr.op.traits & CONTROL:
            self._visible_from = instr.number
            self.pieces[-1].floats.names.clear()
            self.pieces[-1].integers.names.clear()

    def _give(self, instr: Instr) -> None:
        if self.pieces[-1].is_full():
            self.pieces.append(Piece())
            self._visible_from = instr.number
        piece = self.pieces[-1]
        operands = [self._operand(piece, instr, k) for k in range(len(instr.args))]
        self.homes[instr.number] = piece
        self._names[instr.number] = piece.writer.arithmetic(instr.op, operands)

    def _operand(self, piece: Piece, instr: Instr, k: int) -> str:
        arg = instr.args[k]
        if arg.op is core.CONST:
            # Others stay hidden. LLVM loses -0.0, negates or drops shared literals, and
            # deepens integer trees to bring their constants to the top.
            if _is_count(instr, k):
                return constant(arg.attrs[0] % 32, "i32")
            if instr.op is alu.AND and _is_field(instr):
                return constant(arg.attrs[0], "i32")
        elif arg.number >= self._visible_from and self.homes[arg.number] and _may_see(instr, k):
            return self._names[arg.number]
        self._expose(arg)
        return piece.leaf(arg, instr.op.operands[k] == FLOAT, instr.number)

    def _expose(self, value: Instr) -> None:
        home = self.homes[value.number]
        if home is not None and not value.uses:
            value.uses = 1
            home.add_root(value, self._names[value.number])
