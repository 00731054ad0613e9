"""Blocks of machine instructions.

A virtual register is one 32-bit channel, or an array of them. It may be written many times; the
order of a block's nodes gives their meaning.
"""

from typing import Any, Final

from slotwise.artifacts.machine.operand import MODIFIERS, NONE
from slotwise.artifacts.ssa.shader import Fields

# Kinds of node.
ALU: Final = 0
# Terms that opcode `name` may combine in any order. Each is two operands: a product, or a plain
# value and NONE. The scheduler chooses among multiply-adds and dot products as terms arrive.
SUM: Final = 1
LEGACY_SUM: Final = 2  # the same, with products in which 0 times anything is 0
WIDE: Final = 3  # one opcode from `first_slot` on, with a destination and operands for each slot
FETCH: Final = 4  # four destinations; each four sources share a GPR
EXPORT: Final = 5
CF: Final = 6  # each four sources share a GPR, and lie in channels x, y, z, w
KINDS: Final = ("alu", "sum", "legacy_sum", "wide", "fetch", "export", "cf")

# What holds a node in place besides its registers.
FREE: Final = 0
READS_MEMORY: Final = 1
HAS_EFFECT: Final = 2

# How a block ends. Before IF, its last node is the PRED_SET. BREAK and CONTINUE are unconditional.
END: Final = 0
NEXT: Final = 1  # no control flow, but nothing is scheduled across it
IF: Final = 2
ELSE: Final = 3
ENDIF: Final = 4
LOOP: Final = 5
ENDLOOP: Final = 6
BREAK: Final = 7
CONTINUE: Final = 8
EXITS: Final = ("end", "next", "if", "else", "endif", "loop", "endloop", "break", "continue")

ANY_CHANNEL: Final = -1
ALL_CHANNELS: Final = 0b1111  # where a set of channels or vector slots is a bit for each


class Node:
    def __init__(self, kind: int, name: str, dests: list[int], sources: list[int]) -> None:
        self.kind = kind
        self.name = name  # the hardware mnemonic
        self.dests = dests
        self.sources = sources
        self.clamp = False
        self.precise = False
        self.order = FREE
        self.address = NONE  # what AR must hold
        self.first_slot = 0
        self.fields: Fields = ()  # of the hardware word, by name

    def writing(self, dest: int) -> "Node":
        """The same arithmetic into another register."""
        twin = Node(self.kind, self.name, [dest], list(self.sources))
        twin.clamp = self.clamp
        twin.precise = self.precise
        twin.fields = self.fields
        return twin

    @property
    def is_sum(self) -> bool:
        return self.kind in (SUM, LEGACY_SUM)

    @property
    def is_transfer(self) -> bool:
        """Whether it stands outside the ALU clauses, and so names whole GPRs."""
        return self.kind >= FETCH

    @property
    def is_scalar(self) -> bool:
        """Whether it is ALU work with one result at most."""
        return self.kind <= LEGACY_SUM

    def rename(self, names: dict[int, int]) -> None:
        """Replace operands, keeping their modifiers."""
        self.dests = [names.get(dest, dest) for dest in self.dests]
        self.sources = [names.get(v & ~MODIFIERS, v) | v & MODIFIERS for v in self.sources]
        self.address = names.get(self.address, self.address)


class Block:
    def __init__(self, nodes: list[Node], ending: int) -> None:
        self.nodes = nodes
        self.ending = ending

    def extend(self, nodes: list[Node]) -> None:
        """Add to its end, but before the test of a branch."""
        end = len(self.nodes) - (self.ending == IF)
        self.nodes[end:end] = nodes

    @property
    def loops_entered(self) -> int:
        """By how much the depth of loops changes after it."""
        return (self.ending == LOOP) - (self.ending == ENDLOOP)


class Machine:
    def __init__(self, stage: str, binding: dict[str, Any]) -> None:
        self.stage = stage
        self.binding = binding
        self.blocks: list[Block] = []
        self.channels: list[int] = []  # for each register, the one it must have, or ANY_CHANNEL
        self.vectors: list[list[int]] = []  # registers that need different channels of one GPR
        self.preloaded: dict[int, int] = {}  # register -> GPR
        self.arrays: dict[int, int] = {}  # register -> length
        self.spills = 0

    def new_register(self, channel: int = ANY_CHANNEL) -> int:
        self.channels.append(channel)
        return len(self.channels) - 1


def move(dest: int, source: int) -> Node:
    return Node(ALU, "MOV", [dest], [source])
