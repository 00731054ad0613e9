"""Random straight-line arithmetic, and what it computes and costs after selection."""

import random

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.ssa.op import FLOAT
from slotwise.artifacts.ssa.ops import alu, core, machine, native
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.arithmetic import floats
from slotwise.stages.operations.table import meaning_on
from slotwise.stages.select.llvm.patterns import OPEN, SELECTED, SHIFTS
from slotwise.stages.simulate.meanings import meaning_of
from slotwise.stages.target.chips import EVERGREEN

FLOATS = [to_bits(x) for x in (0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 0.3, -7.5, 1e30, float("inf"))]
INTEGERS = [0, 1, 2, 3, 8, 16, 24, 31, 32, 255, 0xFFFF, 0xFFFFFF, 0x7FFFFFFF, 1 << 31, 0xFFFFFFFF]
CARRIED = [alu.FFMA, alu.FSAT, alu.FFRACT, alu.FSQRT, alu.FMUL_LEGACY, native.SELECT_IGE]
_BITWISE = [alu.OR, alu.OR, alu.AND, alu.XOR, alu.IADD, alu.ISUB, alu.ISHR]
_INPUTS = 6


def operations(chip):
    ops = sorted(SELECTED, key=lambda op: op.name) + CARRIED
    return [op for op in ops if op is not alu.BIT_COUNT or chip.generation >= EVERGREEN]


def random_shader(seed, chip, length=30):
    """Each draws on a few operations, so that LLVM meets the combinations that it rewrites."""
    chance = random.Random(seed)
    ops = chance.sample(operations(chip), 2) + chance.sample(sorted(OPEN, key=repr), 2)
    family = [op for op in OPEN if op.result == ops[-1].result]
    ops += chance.sample(sorted(family, key=repr), 3)
    integers = INTEGERS
    if seed % 4 == 0:  # rotates, fields and byte swaps
        ops = [alu.SHL, alu.USHR, alu.USHR, *chance.sample(_BITWISE, 2)]
        integers = [8, 16, 24, 255, 0xFFFF]
    code = [Instr(machine.KCACHE, [], (0, index, 0)) for index in range(_INPUTS)]
    values = list(code)
    for _ in range(length):
        op = chance.choice(ops)
        args = [chance.choice(values[-chance.choice((2, 4, 99)) :]) for _ in op.operands]
        is_count = op in SHIFTS and chance.random() < 0.8
        if is_count or (len(args) > 1 and chance.random() < 0.4):
            k = 1 if is_count else chance.randrange(len(args))
            bits = chance.choice(FLOATS if op.operands[k] == FLOAT else integers)
            args[k] = Instr(core.CONST, [], (bits,))
            code.append(args[k])
        values.append(Instr(op, args, precise=chance.random() < 0.03))
        code.append(values[-1])
    used = {arg for instr in code for arg in instr.args}
    for value in values[_INPUTS:]:
        if value not in used or chance.random() < 0.1:
            code.append(Instr(machine.EXPORT, [value] * 4, (2, 0)))
    return Shader("VS", code, [])


def random_inputs(seed):
    chance = random.Random(seed)
    special = [*FLOATS, *INTEGERS, floats.NAN]
    return [
        chance.choice([chance.choice(special), to_bits(chance.uniform(-4, 4))])
        for _ in range(_INPUTS)
    ]


def evaluate(shader, chip, inputs):
    """The exported bits."""
    values, exported = {}, []
    for instr in shader.code:
        args = [values[arg] for arg in instr.args]
        if instr.op is machine.EXPORT:
            exported.append(args[0])
        elif instr.op is machine.KCACHE:
            values[instr] = inputs[instr.attrs[1]]
        elif instr.op is core.CONST:
            values[instr] = instr.attrs[0]
        elif instr.op is machine.ALU:
            values[instr] = meaning_of(instr.name, chip.generation)(*args)
        else:
            values[instr] = meaning_on(chip, instr.op)(*args)
    return exported


def cost(shader):
    """The number of ALU instructions, and the longest chain of them."""
    depths = {}
    for instr in shader.code:
        before = max([depths[arg] for arg in instr.args], default=0)
        depths[instr] = before + (instr.op is machine.ALU)
    return sum(instr.op is machine.ALU for instr in shader.code), max(depths.values())
