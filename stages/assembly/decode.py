"""Reads a binary, from any compiler, back into instructions.

It refuses only words that mean nothing. Whether they may run is for the legality checker to say.
"""

import struct
from typing import Final

from slotwise.stages.assembly.alu_words import ALU_CODECS, LAST
from slotwise.stages.assembly.errors import MalformedCodeError
from slotwise.stages.assembly.model import Alu, Assembly, Cf, Fetch, Group, Lock
from slotwise.stages.target.alu_ops import ANY_SLOT, TRANS_ONLY, TRANS_SLOT
from slotwise.stages.target.cf_ops import ALU_CLAUSE, ALU_EXTENDED, BRANCH, CF_OPS, FETCH_CLAUSE
from slotwise.stages.target.chips import CAYMAN, EVERGREEN, GENERATIONS, Chip
from slotwise.stages.target.fetch_ops import FETCH_OPS, GDS, GDS_MEM_OP, MEMORY_INST
from slotwise.stages.target.layout import Layout
from slotwise.stages.target.operands import LITERAL
from slotwise.stages.target.words import (
    CF_ALU,
    CF_ALU_EXTENDED,
    CF_ALU_FORM,
    CF_PLAIN,
    FETCH_GDS,
    LOCK_FIELDS,
)

# By generation, then by whether the opcode belongs to the second code space, and its code.
_CF_BY_CODE: Final = [
    {(op.kind == ALU_CLAUSE, op.codes[generation]): op for op in CF_OPS.values()}
    for generation in range(len(GENERATIONS))
]
_FETCH_BY_CODE: Final = [
    {(op.kind == GDS, op.codes[generation]): op for op in FETCH_OPS.values()}
    for generation in range(len(GENERATIONS))
]
_PAIR_BYTES: Final = 8
_FETCH_INST: Final = FETCH_GDS[0].fields["inst"]
_GDS_OP: Final = FETCH_GDS[0].fields["gds_op"]


def decode(code: bytes, chip: Chip) -> Assembly:
    if len(code) % _PAIR_BYTES:
        raise MalformedCodeError("the code is not a whole number of 64-bit words")
    return _Decoder(list(struct.unpack(f"<{len(code) // 4}I", code)), chip).program()


class _Decoder:
    def __init__(self, words: list[int], chip: Chip) -> None:
        self.words = words
        self.chip = chip
        self.generation = chip.generation
        self.at = 0  # the next word of the CF list
        self.first_clause = len(words)
        self.unread = len(words)  # bounds the work that overlapping clauses could cause
        self.ended = False

    def program(self) -> Assembly:
        program: list[Cf] = []
        index_at: dict[int, int] = {}
        while not self.ended:
            index_at[self.at // 2] = len(program)
            try:
                program.append(self._cf())
            except MalformedCodeError as error:
                raise MalformedCodeError(f"CF {len(program)}: {error.cause}") from None
        for index, cf in enumerate(program):
            if cf.op.kind == BRANCH:
                cf.target = index_at.get(cf.target, -1)
                if cf.target < 0:
                    raise MalformedCodeError(f"CF {index}: L6: the target is no CF instruction")
        return Assembly(program, len(self.words))

    def _unpack(self, layout: Layout, at: int) -> dict[str, int]:
        if layout.sets_reserved_bits(self.words, at):
            raise MalformedCodeError(f"reserved bits are set in the instruction at word {at}")
        return layout.unpack(self.words, at)

    def _peek(self) -> tuple[bool, int]:
        """Whether the next instruction has an ALU form, and its opcode."""
        if self.at + 2 > self.first_clause:
            raise MalformedCodeError("L4: the control-flow program never ends")
        word1 = self.words[self.at + 1]
        is_alu = word1 & CF_ALU_FORM != 0
        layout = CF_ALU[self.generation] if is_alu else CF_PLAIN[self.generation]
        return is_alu, layout.fields["cf_inst"].get(word1)

    def _cf(self) -> Cf:
        prefix: dict[str, int] = {}
        is_alu, code = self._peek()
        if is_alu and code == ALU_EXTENDED and self.generation >= EVERGREEN:
            prefix = self._unpack(CF_ALU_EXTENDED, self.at)
            self.at += 2
            is_alu, code = self._peek()
            if not is_alu:
                raise MalformedCodeError("K5: no ALU clause follows ALU_EXTENDED")
        op = _CF_BY_CODE[self.generation].get((is_alu, code))
        if op is None:
            raise MalformedCodeError(f"unknown CF opcode {code:#x}")
        fields = self._unpack(op.layouts[self.generation], self.at)
        self.at += 2
        fields.pop("cf_inst", 0)
        cf = Cf(op, fields)
        cf.barrier = fields.pop("barrier", 0) != 0
        if self.generation == CAYMAN:
            self.ended = op.name == "CF_END"
        else:
            self.ended = fields.pop("end_of_program", 0) != 0
        if op.kind == ALU_CLAUSE:
            cf.locks = _locks(fields, prefix)
            cf.groups = self._groups(fields)
        elif op.kind == FETCH_CLAUSE:
            cf.fetches = self._fetches(fields, op.name == "GDS")
        elif op.kind == BRANCH:
            cf.target = fields.pop("addr", 0)
        return cf

    def _claim(self, start: int, length: int) -> None:
        if start < self.at or start + length > len(self.words):
            raise MalformedCodeError("L2: the clause lies outside the space for clauses")
        self.first_clause = min(self.first_clause, start)
        self.unread -= length
        if self.unread < 0:
            raise MalformedCodeError("L2: clauses overlap")

    def _groups(self, fields: dict[str, int]) -> list[Group]:
        at = 2 * fields.pop("addr", 0)
        end = at + 2 * (fields.pop("count", 0) + 1)
        self._claim(at, end - at)
        words, codec = self.words, ALU_CODECS[self.generation]
        groups: list[Group] = []
        instrs: list[Alu] = []
        next_slot = literals = 0
        while at < end:
            word0 = words[at]
            alu = codec.decode(word0, words[at + 1])
            at += 2
            slots = alu.op.slots[self.generation]
            if slots == TRANS_ONLY or (
                slots == ANY_SLOT and alu.slot < next_slot and self.chip.has_trans
            ):
                alu.slot = TRANS_SLOT  # G2, G4
            next_slot = alu.slot + 1
            instrs.append(alu)
            for source in alu.sources:
                if source.sel == LITERAL and source.chan >= literals:
                    literals = source.chan + 1
            if LAST.get(word0):
                groups.append(Group(instrs, words[at : at + literals] if literals else []))
                at += literals + (literals & 1)
                instrs = []
                next_slot = literals = 0
        if instrs or at != end:
            raise MalformedCodeError("Q1: the clause ends inside a group")
        return groups

    def _fetches(self, fields: dict[str, int], is_gds: bool) -> list[Fetch]:
        start = 2 * fields.pop("addr", 0)
        count = fields.pop("count", 0) + 8 * fields.pop("count_3", 0) + 1
        if start % 4:
            raise MalformedCodeError("L3: the fetch clause is not on a 16-byte boundary")
        self._claim(start, 4 * count)
        return [self._fetch(start + 4 * number, is_gds) for number in range(count)]

    def _fetch(self, at: int, is_gds: bool) -> Fetch:
        code = _GDS_OP.get(self.words[at + 1]) if is_gds else _FETCH_INST.get(self.words[at])
        op = _FETCH_BY_CODE[self.generation].get((is_gds, code))
        if op is None:
            raise MalformedCodeError(f"unknown fetch opcode {code:#x}")
        fields = self._unpack(op.layouts[self.generation], at)
        fields.pop("gds_op", 0)
        inst, mem_op = fields.pop("inst", 0), fields.pop("mem_op", 0)
        if mem_op != (GDS_MEM_OP if is_gds else 0) or (is_gds and inst != MEMORY_INST):
            raise MalformedCodeError(f"unknown memory operation {mem_op}")
        return Fetch(op, fields)


def _locks(fields: dict[str, int], prefix: dict[str, int]) -> list[Lock]:
    locks: list[Lock] = []
    for number in range(4 if prefix else 2):
        bank, line, lines, index_mode = LOCK_FIELDS[number]
        holder = fields if number < 2 else prefix
        locks.append(
            Lock(
                holder.pop(bank, 0),
                holder.pop(line, 0),
                holder.pop(lines, 0),
                prefix.get(index_mode, 0),
            )
        )
    return locks
