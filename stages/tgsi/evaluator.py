"""Swizzles, modifiers, write masks and saturation around an opcode's meaning."""

from mypy_extensions import mypyc_attr

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Instruction, Operand, Program, known_value
from slotwise.artifacts.ssa.op import TUPLE
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.tgsi import channels, doubles, longs
from slotwise.stages.tgsi.opcode import EACH, SCALAR, VECTOR, Opcode
from slotwise.stages.tgsi.scalars import Scalars, V
from slotwise.stages.tgsi.table import OPCODES


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator(Scalars[V]):
    """A subclass holds the registers, writes the results and follows the control flow."""

    def __init__(self, program: Program) -> None:
        super().__init__(program.properties.get("LEGACY_MATH_RULES", "0") != "0")
        self.program = program

    def read(self, operand: Operand, channel: int) -> V:
        """A channel of the operand's register, before swizzle and modifiers."""
        raise NotImplementedError

    def source(self, operand: Operand, channel: int, letter: str) -> V:
        """A channel of a source whose type is that letter of a signature."""
        value = self.read(operand, operand.swizzle[channel])
        if operand.absolute or operand.negate:
            return self.modified(operand, value, letter)
        return value

    def modified(self, operand: Operand, value: V, letter: str) -> V:
        integer = letter == "i"
        if operand.absolute:
            value = (
                channels.integer_absolute(self, value) if integer else self.unary(alu.FABS, value)
            )
        if operand.negate:
            value = channels.integer_negate(self, value) if integer else self.unary(alu.FNEG, value)
        return value

    def immediate(self, instruction: Instruction, position: int) -> int:
        """Channel x of a source that has to be known while compiling."""
        value = known_value(self.program, instruction.sources[position])
        if value is None:
            cause = f"source {position + 1} of {instruction.opcode} must be a plain immediate"
            raise ShaderError(cause, instruction.line)
        return value

    def condition(self, instruction: Instruction) -> V:
        """An integer that is not 0 where IF, UIF, KILL_IF or KILL acts."""
        if instruction.opcode == "KILL":
            return self.integer(-1)
        operand = instruction.sources[0]
        if instruction.opcode == "UIF":
            return self.source(operand, 0, "i")
        zero = self.constant(0)
        if instruction.opcode == "IF":
            return self.binary(alu.FNE, self.source(operand, 0, "f"), zero)
        found = self.binary(alu.FLT, self.source(operand, 0, "f"), zero)
        for channel in range(1, 4):
            if operand.swizzle[channel] not in operand.swizzle[:channel]:
                negative = self.binary(alu.FLT, self.source(operand, channel, "f"), zero)
                found = self.binary(alu.OR, found, negative)
        return found

    def compute(self, instruction: Instruction) -> list[V | None]:
        """Four values for each destination of an arithmetic instruction; None outside its mask."""
        opcode = OPCODES[instruction.opcode]
        form = opcode.form
        if form == EACH:
            results: list[V | None] = [None, None, None, None]
            mask = instruction.destinations[0].mask
            for channel in range(4):
                if mask >> channel & 1:
                    value = self._channel(opcode, instruction.sources, channel)
                    results[channel] = (
                        self.unary(alu.FSAT, value) if instruction.saturate else value
                    )
            return results
        if form == SCALAR:
            return self.finish(instruction, [self._channel(opcode, instruction.sources, 0)])
        if form == VECTOR:
            assert opcode.meaning is not None
            vectors = [
                [self.source(operand, channel, letter) for channel in range(opcode.width)]
                for operand, letter in zip(instruction.sources, opcode.sources, strict=True)
            ]
            return self.finish(instruction, opcode.meaning(self, *vectors))
        return self._pairs(opcode, instruction)

    def finish(self, instruction: Instruction, values: list[V]) -> list[V | None]:
        """Saturates and masks four values, or one that stands for all four."""
        mask = instruction.destinations[0].mask
        if instruction.saturate:
            values = [self.unary(alu.FSAT, value) for value in values]
        count = len(values)
        return [values[channel % count] if mask >> channel & 1 else None for channel in range(4)]

    def _channel(self, opcode: Opcode, sources: list[Operand], channel: int) -> V:
        letters = opcode.sources
        args = [self.source(sources[n], channel, letters[n]) for n in range(len(sources))]
        if opcode.op is not None:
            return self.apply(opcode.op, args)
        meaning = opcode.meaning
        assert meaning is not None
        value: V
        if len(args) == 1:  # a call with a star is slow, compiled
            value = meaning(self, args[0])
        elif len(args) == 2:
            value = meaning(self, args[0], args[1])
        else:
            value = meaning(self, args[0], args[1], args[2])
        return value

    def _pairs(self, opcode: Opcode, instruction: Instruction) -> list[V | None]:
        mask = instruction.destinations[0].mask
        written = [channel for channel in range(4) if mask >> channel & 1]
        words: dict[int, V] = {}
        if len(opcode.results) == 2:
            low, high, exponent = self._half(opcode, instruction, 0)
            words = {channel: high if channel & 1 else low for channel in written}
            second = instruction.destinations[1].mask
            words.update({4 + channel: exponent for channel in range(4) if second >> channel & 1})
        elif opcode.results in "dl":
            for half in sorted({channel >> 1 for channel in written}):
                pair = self._half(opcode, instruction, half)
                words.update({c: pair[c & 1] for c in written if c >> 1 == half})
        else:
            # A comparison writes beside its operands; a conversion fills the mask in order.
            for rank, channel in enumerate(written):
                half = channel >> 1 if len(opcode.sources) == 2 else rank & 1
                words[channel] = self._half(opcode, instruction, half)[0]
        return [words.get(channel) for channel in range(4 * len(opcode.results))]

    def _half(self, opcode: Opcode, instruction: Instruction, half: int) -> list[V]:
        # DLDEXP's exponents lie beside their doubles; other 32-bit sources are in x and y.
        narrow = 2 * half if opcode.op is alu.DLDEXP else half
        args = [
            self._wide_source(operand, half, letter)
            if letter in "dl"
            else [self.source(operand, narrow, letter)]
            for operand, letter in zip(instruction.sources, opcode.sources, strict=True)
        ]
        words = [word for arg in args for word in arg]
        if opcode.op is None:
            assert opcode.meaning is not None
            result: list[V] = opcode.meaning(self, *args)
        elif opcode.op.result == TUPLE:
            result = self.apply_wide(opcode.op, words)
        else:
            result = [self.apply(opcode.op, words)]
        if not instruction.saturate:
            return result
        if len(result) == 1:
            return [self.unary(alu.FSAT, result[0])]
        return doubles.saturate(self, result[:2]) + result[2:]

    def _wide_source(self, operand: Operand, half: int, letter: str) -> list[V]:
        pair = [self.read(operand, operand.swizzle[2 * half + word]) for word in (0, 1)]
        if operand.absolute:
            pair = doubles.absolute(self, pair) if letter == "d" else longs.absolute(self, pair)
        if operand.negate:
            pair = doubles.negate(self, pair) if letter == "d" else longs.negate(self, pair)
        return pair
