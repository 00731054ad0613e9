"""A wrong code in a table survives our own round trip, so LLVM encodes and we decode.

Cayman is left out: it has Evergreen's codes, and LLVM sets a bit there that we hold reserved.
"""

from functools import cache

import llvmlite.binding as llvm
import pytest

from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.assembly.decode import decode
from slotwise.stages.llvm.declarations import declarations
from slotwise.stages.llvm.writer import Writer, llvm_type
from slotwise.stages.select.direct import select_instruction
from slotwise.stages.select.llvm.patterns import DIALECT, SELECTED, processor_of
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.chips import TARGETS

each_target = pytest.mark.parametrize("target", ["r600", "r700", "evergreen"])

LOOKUPS = {"tex": "SAMPLE", "texc": "SAMPLE_C"}  # all that LLVM still selects


@cache
def machine(chip):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple("r600--").create_target_machine(cpu=processor_of(chip), opt=0)


def encoded(lines, chip):
    """The lines read the vector %in and define the vector %out."""
    export = "call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)"
    head = "define amdgpu_ps void @main(<4 x float> inreg %in) {"
    text = "\n".join([head, *lines, export, "ret void", "}", *declarations([*lines, export])])
    module = llvm.parse_assembly(text)
    sections = llvm.ObjectFileRef.from_data(machine(chip).emit_object(module)).sections()
    return decode(next(each.data() for each in sections if each.name() == b".text"), chip)


def arithmetic(op, chip):
    writer = Writer(DIALECT)
    operands = [
        writer.cast(
            writer.define(f"extractelement <4 x float> %in, i32 {n}"), "float", llvm_type(t)
        )
        for n, t in enumerate(op.operands)
    ]
    result = writer.cast(writer.arithmetic(op, operands), llvm_type(op.result), "float")
    writer.do(f"%out = insertelement <4 x float> %in, float {result}, i32 0")
    program = encoded(writer.lines, chip)
    return [alu for cf in program.cf for group in cf.groups for alu in group.instrs]


@each_target
def test_arithmetic_has_llvms_code(target):
    chip, compared = TARGETS[target], 0
    for op in sorted(SELECTED, key=repr):
        ours = Instr(op, [Instr(op, []) for _ in op.operands])
        select_instruction(ours, chip)
        if ours.name and ALU_OPS[ours.name].codes[chip.generation] >= 0:
            theirs = [alu.op.name for alu in arithmetic(op, chip)]
            assert ours.name in theirs, op
            compared += 1
    assert compared > 40


# What LLVM selects for a pattern of several instructions, which leaves its result in %r.
PATTERNS = {
    "ADDC_UINT": [
        "%s = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)",
        "%o = extractvalue {i32, i1} %s, 1",
        "%r = zext i1 %o to i32",
    ],
    "BFI_INT": ["%x = xor i32 %a, 77", "%y = and i32 %x, %b", "%r = xor i32 %y, 77"],
    "BIT_ALIGN_INT": ["%r = call i32 @llvm.fshr.i32(i32 %a, i32 %b, i32 %b)"],
}


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_has_llvms_code(name):
    lines = ["%w = bitcast <4 x float> %in to <4 x i32>"]
    lines += [f"%{each} = extractelement <4 x i32> %w, i32 {n}" for n, each in enumerate("ab")]
    lines += [*PATTERNS[name], "%v = insertelement <4 x i32> %w, i32 %r, i32 0"]
    lines.append("%out = bitcast <4 x i32> %v to <4 x float>")
    program = encoded(lines, TARGETS["evergreen"])
    groups = [group for cf in program.cf for group in cf.groups]
    assert name in [alu.op.name for group in groups for alu in group.instrs]


@each_target
@pytest.mark.parametrize("intrinsic", LOOKUPS)
def test_a_lookup_has_llvms_code_and_fields(intrinsic, target):
    numbers = ", ".join(f"i32 {number}" for number in (1, 2, 3, 20, 4, 1, 0, 0, 1))
    call = f"%out = call <4 x float> @llvm.r600.{intrinsic}(<4 x float> %in, {numbers})"
    [fetch] = [fetch for cf in encoded([call], TARGETS[target]).cf for fetch in cf.fetches]
    assert fetch.op.name == LOOKUPS[intrinsic]
    assert [fetch.get(f"offset_{axis}") for axis in "xyz"] == [1, 2, 3]
    assert (fetch.get("resource_id"), fetch.get("sampler_id")) == (20, 4)
    assert [fetch.get(f"coord_type_{axis}") for axis in "xyzw"] == [1, 0, 0, 1]
