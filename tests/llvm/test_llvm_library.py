import ctypes
import math
import random
import re
from pathlib import Path

import llvmlite.binding as llvm
import pytest
from host_running import front_and_lowered, judge_on_host

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.op import FLOAT, TUPLE, Op
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.arithmetic import doubles, floats
from slotwise.stages.llvm.convert import convert
from slotwise.stages.llvm.declarations import declarations
from slotwise.stages.llvm.expansions import EXPANSIONS
from slotwise.stages.llvm.target import Target
from slotwise.stages.llvm.writer import Dialect, Writer, constant, llvm_type
from slotwise.stages.operations.table import MEANINGS, TUPLE_MEANINGS
from slotwise.stages.verify.vectors import Vectors
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import RunError
from slotwise.workflows.render.host import HostShader, jit

TEMPLATES = Dialect().templates
FLOATS = [to_bits(x) for x in (0.0, 1.0, 0.5, 2.5, 3.5, 0.3, 70000.0, 5e9, -1.5, -2.25, math.inf)]
INTEGERS = [0, 1, 5, 8, 31, 32, 33, 0x3C01, 0x12345678, 0x7FFFFFFF, 1 << 31, 0xFFFFFFF9, 0xFFFFFFFF]

LOOP = """FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL SAMP[0]
DCL CONST[0..1]
DCL TEMP[0..1]
TEX TEMP[0], IN[0], SAMP[0], 2D
BGNLOOP
SLT TEMP[1].x, CONST[0].xxxx, TEMP[0].xxxx
IF TEMP[1].xxxx
BRK
ENDIF
MUL_PRECISE TEMP[0].xy, TEMP[0].yxxx, CONST[1].xxxx
ENDLOOP
FLR TEMP[1], TEMP[0]
ADD OUT[0], TEMP[0], TEMP[1]
END
"""


def verified(text):
    module = llvm.parse_assembly(text)
    module.verify()
    return module


def native(op, dialect):
    writer = Writer(dialect)
    kinds = [llvm_type(letter) for letter in op.operands]
    operands = [writer.cast(f"%a{k}", "i32", kind) for k, kind in enumerate(kinds)]
    writer.do(f"store {llvm_type(op.result)} {writer.arithmetic(op, operands)}, ptr %r, align 4")
    parameters = "".join(f", i32 %a{k}" for k in range(len(kinds)))
    engine = jit("\n".join([f"define void @f(ptr %r{parameters}) {{", *writer.lines, "ret void }"]))
    signature = ctypes.CFUNCTYPE(None, ctypes.c_void_p, *[ctypes.c_uint32] * len(kinds))

    def call(*args):
        result = (ctypes.c_uint32 * 4)()
        signature(engine.get_function_address("f"))(result, *args)
        return list(result)

    return call


def operands_for(op, chance):
    args = []
    while len(args) < len(op.operands):
        if op.name[0] == "d" and op.operands[len(args)] == "b":
            args += doubles.split(chance.choice([0.3, 2.5, 1e12, 7.0]))
        else:
            args.append(chance.choice(FLOATS if op.operands[len(args)] == FLOAT else INTEGERS))
    return args


def is_defined(op, args):
    if op in (alu.IDIV, alu.IREM):
        return args[1] != 0
    return op is not alu.FPOW or floats.flt(0, args[0])


@pytest.mark.parametrize(
    ("op", "expand"),
    [(op, ()) for op in TEMPLATES] + [(op, (op,)) for op in EXPANSIONS],
    ids=str,
)
def test_each_template_means_what_its_operation_means(op, expand):
    call, chance = native(op, Dialect(expand, float_flags="")), random.Random(0)
    for args in [operands_for(op, chance) for _ in range(150)]:
        got = call(*args)
        if op.result == TUPLE:
            expected = list(TUPLE_MEANINGS[op](*args))
            assert got[: len(expected)] == expected
        elif op.result == FLOAT and is_defined(op, args):
            expected = floats.number(MEANINGS[op](*args))
            assert floats.number(got[0]) == pytest.approx(expected, rel=1e-5, nan_ok=True)
        elif is_defined(op, args):
            assert got[0] == MEANINGS[op](*args)


def test_every_operation_of_a_front_end_has_a_template():
    assert [op for op in vars(alu).values() if isinstance(op, Op) and op not in TEMPLATES] == []


def test_the_module_is_valid_and_uses_standard_intrinsics_and_flags():
    text = convert(front_and_lowered(LOOP)[1])
    names = {function.name for function in verified(text).functions}
    assert {"llvm.floor.f32", "slotwise.sample", "slotwise.input", "slotwise.output"} <= names
    assert "fadd reassoc contract float" in text
    assert "fmul float" in text
    assert "r600" not in text


def test_llvms_optimiser_removes_an_unused_lookup():
    class Silent(Target):
        def output(self, writer, access):
            return ""

    shader = front_and_lowered(re.sub(r"BGNLOOP.*ENDLOOP", "", LOOP, flags=re.DOTALL))[1]
    module = verified(convert(shader, Silent()))
    assert "call <4 x i32> @slotwise.sample" in str(module)
    llvm.initialize_native_target()
    machine = llvm.Target.from_default_triple().create_target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(2))
    builder.getModulePassManager().run(module, builder)
    assert "call" not in str(module.get_function("main"))


def test_the_manuals_target_works():
    page = (Path(__file__).parents[2] / "docs" / "llvm.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    called = {function.name for function in verified(names["text"]).functions}
    assert {"my.sine", "llvm.exp2.f32"} <= called
    assert not called & {"llvm.pow.f32", "slotwise.uniform"}


def test_a_shader_with_derefs_is_refused():
    with pytest.raises(ShaderError, match="lower stage"):
        convert(front_and_lowered(LOOP)[0])


def test_an_endless_loop_stops_on_the_host():
    case = Case()
    case.constants[0] = {0: [to_bits(9.0)] * 4, 1: [0] * 4}
    with pytest.raises(RunError, match="step limit"):
        HostShader(front_and_lowered(LOOP)[1]).run(case)


def test_the_host_reproduces_the_expected_outputs(corpus):
    rows = Vectors(corpus / "vectors.jsonl.xz").rows
    compared = 0
    for name in [name for name in rows if name[0] != "huge"][::25]:
        verdicts = judge_on_host(corpus.joinpath(*name).read_text(), rows[name])
        assert [verdict.detail for verdict in verdicts if verdict.status == "wrong"] == [], name
        compared += any(verdict.values for verdict in verdicts)
    assert compared > 80


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        ("input", "readnone"),
        ("ddx", "readnone convergent"),
        ("barrier", "convergent"),
        ("output", ""),
    ],
)
def test_declarations_say_what_may_be_moved(name, attributes):
    (declaration,) = declarations([f"call void @slotwise.{name}(i32 0)"])
    assert declaration.endswith(f"willreturn {attributes}".strip())


def test_a_constant_keeps_a_signalling_nan():
    assert constant(0xFF800001, "float") == "0xFFF0000020000000"
