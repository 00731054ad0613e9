"""Runs ALU clauses. A group reads all its operands before it writes any result."""

from slotwise.artifacts.bits import MASK, to_signed
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.assembly.model import Alu
from slotwise.stages.simulate import alu_steps
from slotwise.stages.simulate.alu_steps import (
    COPY,
    INTERPOLATION,
    OMOD_BITS,
    PLAIN,
    WIDE,
    ClauseSteps,
    Constant,
    GroupSteps,
    Operand,
    Step,
)
from slotwise.stages.simulate.buffers import constant_word
from slotwise.stages.simulate.one_slot import Meaning
from slotwise.stages.simulate.storage import run_lds
from slotwise.stages.simulate.varyings import Varyings
from slotwise.stages.simulate.wave import CLAUSE_CONSTANTS, FORWARDED, QUEUE_HEAD, Values, Wave
from slotwise.stages.target.alu_ops import CHAINED, KILL, LDS, MOVA, RETURNS, TRANS_SLOT
from slotwise.stages.target.chips import CAYMAN
from slotwise.stages.target.limits import GPRS, WAVEFRONT_LANES
from slotwise.stages.target.operands import FIRST_PARAMETER, IF_PREDICATE_SET, MOVA_TO_CF_INDEX
from slotwise.stages.world.outcome import RunError


class AluUnit:
    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._gprs: int = wave.binding["gprs"]
        self._varyings = Varyings(wave)
        self._unindexed_constants: dict[Constant, Values] = {}
        # These last until the end of a clause.
        self._address = wave.junk
        self._predicate = 0
        self._queue: list[Values] = []
        self._staying = 0

    def run(self, clause: ClauseSteps) -> None:
        wave = self._wave
        wave.values[4 * GPRS :] = [wave.junk] * (CLAUSE_CONSTANTS - 4 * GPRS)
        wave.values.extend([self._constant(constant) for constant in clause.constants])
        self._address = wave.junk
        self._queue = []
        self._staying = wave.active
        for group in clause.groups:
            self._run_group(group)
        wave.active = self._staying

    def _constant(self, constant: Constant) -> Values:
        known = self._unindexed_constants.get(constant)
        if known is not None:
            return known
        wave = self._wave
        buffer, word, index_mode = constant
        if index_mode:
            indices = wave.cf_indices[index_mode]
            return [constant_word(wave, integers.iadd(buffer, index), word) for index in indices]
        if buffer == alu_steps.WAVE_NUMBER:
            return [lane // WAVEFRONT_LANES for lane in range(wave.lanes)]
        bits = word if buffer == alu_steps.IMMEDIATE else constant_word(wave, buffer, word)
        values = self._unindexed_constants[constant] = wave.uniform(bits)
        return values

    def _run_group(self, group: GroupSteps) -> None:
        wave = self._wave
        if self._queue:
            wave.values[QUEUE_HEAD] = self._queue.pop(0) if group.pops_queue else self._queue[0]
        results = [wave.junk] * (TRANS_SLOT + 1)
        for step in group.steps:
            self._compute(step, results)
        for alu in group.modified:
            results[alu.slot] = _modified(alu, results[alu.slot])
        for alu in group.writers:
            if alu.dst_rel:
                self._write_relative(alu, results[alu.slot])
            else:
                wave.write(4 * alu.dst_gpr + alu.dst_chan, results[alu.slot], self._enabled(alu))
        for alu in group.effects:
            self._take_effect(alu, results[alu.slot])
        wave.values[FORWARDED:QUEUE_HEAD] = results

    def _enabled(self, alu: Alu) -> int:
        if alu.pred_sel == 0:
            return self._wave.active
        is_set = alu.pred_sel == IF_PREDICATE_SET
        return self._wave.active & (self._predicate if is_set else ~self._predicate)

    def _read(self, operand: Operand) -> Values:
        values = self._wave.values[operand.place]
        if operand.is_plain:
            return values
        if operand.is_relative:
            values = [self._read_relative(operand.place, lane) for lane in range(len(values))]
        keep, flip = operand.keep, operand.flip
        return [bits & keep ^ flip for bits in values]

    def _read_relative(self, base: int, lane: int) -> int:
        place = base + 4 * to_signed(self._address[lane])
        return (self._wave.values[place] if 0 <= place < 4 * self._gprs else self._wave.junk)[lane]

    def _write_relative(self, alu: Alu, new: Values) -> None:
        for lane in self._wave.lanes_in(self._enabled(alu)):
            register = alu.dst_gpr + to_signed(self._address[lane])
            if not 0 <= register < self._gprs:
                raise RunError("an indexed write lands outside the shader's registers")
            self._wave.write(4 * register + alu.dst_chan, new, 1 << lane)

    def _compute(self, step: Step, results: list[Values]) -> None:
        for operand, echo in step.echoes:
            if self._differ(self._read(operand), self._read(echo)):
                return
        if step.kind == WIDE:
            self._compute_wide(step, results)
        elif step.kind == INTERPOLATION:
            self._interpolate(step, results)
        else:
            if step.kind == COPY:
                result = self._read(step.sources[0])
            elif step.kind == PLAIN and step.meaning is not None:
                result = self._apply(step.meaning, step.sources)
            else:
                result = self._compute_special(step, results)
            for slot in step.slots:
                results[slot] = result

    def _differ(self, one: Values, other: Values) -> bool:
        wave = self._wave
        return one != other and any(one[lane] != other[lane] for lane in wave.lanes_in(wave.active))

    def _apply(self, meaning: Meaning, sources: list[Operand]) -> Values:
        a = self._read(sources[0])
        if len(sources) == 1:
            return list(map(meaning, a))
        if len(sources) == 2:
            return list(map(meaning, a, self._read(sources[1])))
        return list(map(meaning, a, self._read(sources[1]), self._read(sources[2])))

    def _compute_wide(self, step: Step, results: list[Values]) -> None:
        meaning = step.meaning
        assert meaning is not None
        columns = [self._read(source) for source in step.sources]
        lanes = range(self._wave.lanes)
        rows: list[list[int]] = [meaning([column[lane] for column in columns]) for lane in lanes]
        for position, slot in enumerate(step.slots):
            # In slot t, a double's two words take an instruction each (W4).
            word = step.alu.dst_chan if slot == TRANS_SLOT else position
            results[slot] = [row[word] for row in rows]

    def _interpolate(self, step: Step, results: list[Values]) -> None:
        alu = step.alu
        parameter = alu.sources[-1].sel - FIRST_PARAMETER
        if alu.op.arity == 1:
            if alu.sources[0].chan == alu.slot:  # D13
                results[alu.slot] = self._varyings.flat(parameter, alu.slot)
            return
        # Slots x and z read the pair's second channel, y and w its first (D11).
        weights = [self._read(source) for source in step.sources[::2]]
        if len(weights) == 4 and weights[:2] != weights[2:]:
            return
        for letter in alu.op.name.removeprefix("INTERP_"):
            slot = "XYZW".index(letter)
            results[slot] = self._varyings.interpolate(parameter, slot, weights[1], weights[0])

    def _compute_special(self, step: Step, results: list[Values]) -> Values:
        wave, alu = self._wave, step.alu
        name, traits = alu.op.name, alu.op.traits
        if step.meaning is not None:
            products = self._apply(step.meaning, step.sources)
            return list(map(floats.fadd, products, results[alu.slot + 1]))
        if name.startswith("MBCNT"):
            masks, first = self._read(step.sources[0]), 0 if traits & CHAINED else 32
            counts = [
                (mask & (1 << max(0, lane % WAVEFRONT_LANES - first)) - 1).bit_count()
                for lane, mask in enumerate(masks)
            ]
            return counts if first else list(map(integers.iadd, counts, results[alu.slot + 1]))
        if traits & LDS:
            old = run_lds(wave, alu, [self._read(source) for source in step.sources])
            if traits & RETURNS:
                self._queue.append(old)
        elif name == "GROUP_BARRIER":
            wave.outcome.races.barrier()
        elif name.startswith("SET_CF_IDX"):
            wave.cf_indices[1 + int(name[-1])] = self._address
        return wave.junk

    def _take_effect(self, alu: Alu, result: Values) -> None:
        wave = self._wave
        if alu.op.traits & MOVA:
            index = alu.dst_gpr - MOVA_TO_CF_INDEX
            if wave.chip.generation == CAYMAN and index in (0, 1):
                wave.cf_indices[1 + index] = result
            else:
                self._address = result
        elif alu.op.traits & KILL:
            for lane in wave.lanes_in(self._enabled(alu)):
                if result[lane] == MASK:
                    wave.outcome.killed[lane] = True
        else:
            passing = 0
            for lane, bits in enumerate(result):
                if bits == 0:
                    passing |= 1 << lane
            if alu.update_exec_mask:
                self._staying &= passing | ~self._enabled(alu)
            if alu.update_pred:
                self._predicate = passing


def _modified(alu: Alu, result: Values) -> Values:
    if alu.omod:
        result = [floats.fmul(bits, OMOD_BITS[alu.omod]) for bits in result]
    return [floats.fsat(bits) for bits in result] if alu.clamp else result
