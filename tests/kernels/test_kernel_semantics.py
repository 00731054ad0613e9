"""The same LLVM IR must give the same words through our front end and through LLVM's own JIT."""

import ctypes
import random

import llvmlite.binding as llvm
import numpy as np
import pytest
from launching import interpreted, launch, simulated

LANES = 16
WORDS = 8  # of input and of output, for each lane
EDGES = [0, 1, 2, 7, 31, 32, 33, 63, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 2**31 - 1, 2**31, 2**32 - 1]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997, 3.0, -7.25, 100.0]

KERNEL = """
target triple = "r600"
define amdgpu_kernel void @k(ptr addrspace(1) %outs, ptr addrspace(1) %ins) {
  %lane = call i32 @llvm.r600.read.tidig.x()
  %out = getelementptr [8 x i32], ptr addrspace(1) %outs, i32 %lane
  %in = getelementptr [8 x i32], ptr addrspace(1) %ins, i32 %lane
  call void @body(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}
"""


def natively(module, inputs):
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0, jit=True)
    text = module.replace("GLOBAL", "ptr").replace("PRIVATE", "ptr").replace("CONSTANT", "ptr")
    text = text.replace(", addrspace(5)", "").replace("addrspace(4) ", "")
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(text), machine)
    engine.finalize_object()
    body = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 2)(engine.get_function_address("body"))
    outputs = np.zeros_like(inputs)
    for lane in range(LANES):
        body(outputs[lane].ctypes.data, inputs[lane].ctypes.data)
    return outputs


def check(body, inputs, run=interpreted, prelude=""):
    module = f"{prelude}\ndefine void @body(GLOBAL %out, GLOBAL %in) {{\n{body}\n}}"
    ours = module
    for name, space in (("GLOBAL", 1), ("PRIVATE", 5), ("CONSTANT", 4)):
        ours = ours.replace(name, f"ptr addrspace({space})")
    outputs = np.zeros_like(inputs)
    launch(run((KERNEL + ours).encode()), [1], [LANES], outputs, inputs)
    expected = natively(module, inputs)
    return outputs.tolist() == expected.tolist()


def integers(seed=0):
    return np.random.default_rng(seed).choice(EDGES, (LANES, WORDS)).astype(np.uint32)


def floats(*more):
    values = np.random.default_rng(0).choice([*FLOATS, *more], (LANES, WORDS))
    return values.astype(np.float32).view(np.uint32)


def of_two(kind, lines, result=None):
    """Loads %a and %b, and stores %r."""
    return (
        f"%a = load {kind}, GLOBAL %in, align 16\n%p = getelementptr i8, GLOBAL %in, i32 16\n"
        f"%b = load {kind}, GLOBAL %p, align 16\n{lines.replace('; ', chr(10))}\n"
        f"store {result or kind} %r, GLOBAL %out, align 16\nret void"
    )


def integer_cases(bits):
    kind = f"i{bits}"
    for name in ("add", "sub", "mul", "and", "or", "xor"):
        yield f"%r = {name} {kind} %a, %b"
    for name in ("shl", "lshr", "ashr"):
        yield f"%c = and {kind} %b, {bits - 1}; %r = {name} {kind} %a, %c"
    for name in ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"):
        yield f"%c = icmp {name} {kind} %a, %b; %r = sext i1 %c to {kind}"
    for name in ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"):
        yield f"%r = call {kind} @llvm.{name}({kind} %a, {kind} %b)"
    for name in ("fshl", "fshr"):
        yield f"%r = call {kind} @llvm.{name}({kind} %a, {kind} %b, {kind} %b)"
    for name in ("abs", "ctlz", "cttz"):
        yield f"%r = call {kind} @llvm.{name}({kind} %a, i1 false)"
    for name in ("ctpop", "bitreverse") + ("bswap",) * (bits > 8):
        yield f"%r = call {kind} @llvm.{name}({kind} %a)"
    for name in ("sext", "zext"):
        yield f"%c = trunc {kind} %a to i5; %r = {name} i5 %c to {kind}"
    for name in ("udiv", "sdiv", "urem", "srem"):
        yield f"%c = and {kind} %b, -4; %d = or {kind} %c, 2; %r = {name} {kind} %a, %d"


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_integers(bits):
    for lines in integer_cases(bits):
        assert check(of_two(f"i{bits}", lines), integers()), lines


def test_floats():
    comparisons = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno true false"
    for name in comparisons.split():
        lines = f"%c = fcmp {name} <4 x float> %a, %b; %r = zext <4 x i1> %c to <4 x i32>"
        assert check(of_two("<4 x float>", lines, "<4 x i32>"), floats(np.nan)), name
    for name in ("floor", "ceil", "trunc", "rint", "round", "fabs"):
        lines = f"%r = call <4 x float> @llvm.{name}(<4 x float> %a)"
        assert check(of_two("<4 x float>", lines), floats()), name
    lines = "%r = call float @llvm.copysign(float %a, float %b)"
    assert check(of_two("float", lines), floats())
    assert check(of_two("float", "%c = frem float %a, 0.5; %r = fadd float %c, 1.0"), floats())
    assert check(of_two("float", "%r = fsub float %b, %a"), floats())
    assert check(of_two("float", "%r = freeze float 0xFFF8000020000000"), floats())


# Each begins with the type of %a and %b, then that of %r.
PROGRAMS = """
<4 x i8>; <4 x i8>; %r = add <4 x i8> %a, splat (i8 200)

<8 x i16>; <2 x i64>; %r = bitcast <8 x i16> %a to <2 x i64>

i64; <8 x i8>; %r = bitcast i64 %a to <8 x i8>

<2 x i64>; <2 x i64>; %c = icmp ult <2 x i64> %a, %b
%r = select <2 x i1> %c, <2 x i64> %a, <2 x i64> <i64 -2, i64 5>

<2 x i32>; <2 x i32>; %c = icmp ult <2 x i32> %a, %b; %d = extractelement <2 x i1> %c, i32 1
%r = select i1 %d, <2 x i32> %a, <2 x i32> %b

<4 x i32>; i32; %c = icmp ult <4 x i32> %a, %b; %d = bitcast <4 x i1> %c to i4
%r = zext i4 %d to i32

<4 x i32>; <4 x i32>; %c = extractelement <4 x i32> %b, i32 0; %i = and i32 %c, 3
%e = extractelement <4 x i32> %a, i32 %i; %r = insertelement <4 x i32> %b, i32 %e, i32 %i

<4 x i32>; <3 x i32>; %r = shufflevector <4 x i32> %a, <4 x i32> %b, <3 x i32> <i32 7, i32 0, i32 2>

{i8, [2 x i16]}; {i8, [2 x i16]}; %c = extractvalue {i8, [2 x i16]} %b, 1, 0
%r = insertvalue {i8, [2 x i16]} %a, i16 %c, 1, 1

<{i8, i32}>; <{i8, i32}>; %r = insertvalue <{i8, i32}> %a, i8 9, 0

i8; i16; %f = sitofp i8 %a to float; %g = fmul float %f, 0.5; %r = fptosi float %g to i16

i32; {i32, i1}; %r = call {i32, i1} @llvm.uadd.with.overflow(i32 %a, i32 %b)

i32; {i32, i1}; %r = call {i32, i1} @llvm.umul.with.overflow(i32 %a, i32 %b)

i64; float; %r = uitofp i64 %a to float

i64; float; %r = sitofp i64 %a to float

i64; i64; %c = ashr i64 %a, 1; %f = sitofp i64 %c to float; %r = fptosi float %f to i64

i64; i64; %c = lshr i64 %a, 1; %f = uitofp i64 %c to float; %r = fptoui float %f to i64
"""


@pytest.mark.parametrize("program", PROGRAMS.strip().split("\n\n"))
def test_vectors_aggregates_and_conversions(program):
    kind, result, lines = program.split("; ", 2)
    for seed in range(3):
        assert check(of_two(kind, lines, result), integers(seed))


TABLES = """
%entry = type { i32, [3 x float], i8 }
@entries = addrspace(4) constant [2 x %entry] [
  %entry { i32 -5, [3 x float] [float 1.0, float 0x7FF0000000000000, float -0.0], i8 1 },
  %entry { i32 6, [3 x float] zeroinitializer, i8 -2 }]
@text = addrspace(4) constant [4 x i8] c"a\\FF\\\\\\00"
"""
PLACES = {
    "a member of a table": "%i = and i32 %a, 1; %j = urem i32 %b, 3; "
    "%q = getelementptr [2 x %entry], CONSTANT @entries, i32 0, i32 %i, i32 1, i32 %j; "
    "%f = load float, CONSTANT %q; %r = bitcast float %f to i32",
    "bytes of either table": "%i = and i32 %a, 3; %c = icmp ult i32 %b, 40; "
    "%t = select i1 %c, CONSTANT @text, CONSTANT getelementptr (i8, CONSTANT @entries, i32 16); "
    "%q = getelementptr i8, CONSTANT %t, i32 %i; %v = load i8, CONSTANT %q; %r = zext i8 %v to i32",
    "words of a table by their bytes": "%i = and i32 %a, 4; "
    "%q = getelementptr i8, CONSTANT @entries, i32 %i; %r = load i32, CONSTANT %q",
    "a neighbour in a private array": "%s = alloca {[4 x i32], i32}, addrspace(5); "
    "store volatile i32 %a, PRIVATE %s; %i = and i32 %b, 1; "
    "%q = getelementptr [4 x i32], PRIVATE %s, i32 0, i32 %i; "
    "%w = getelementptr i32, PRIVATE %q, i32 1; store volatile i32 %b, PRIVATE %w; "
    "%x = load volatile i32, PRIVATE %w; %y = load volatile i32, PRIVATE %s; %r = sub i32 %x, %y",
    "memory that was set": "%s = alloca [4 x i32], addrspace(5); %v = trunc i32 %a to i8; "
    "call void @llvm.memset(PRIVATE align 4 %s, i8 %v, i32 16, i1 false); "
    "%j = and i32 %b, 3; %w = getelementptr i32, PRIVATE %s, i32 %j; %r = load i32, PRIVATE %w",
    "a copy written in halves": "%s = alloca [4 x i32], addrspace(5); "
    "call void @llvm.memcpy(PRIVATE align 4 %s, GLOBAL align 4 %in, i32 16, i1 false); "
    "%i = and i32 %a, 7; %q = getelementptr i16, PRIVATE %s, i32 %i; store i16 -3, PRIVATE %q; "
    "%j = and i32 %b, 3; %w = getelementptr i32, PRIVATE %s, i32 %j; %r = load i32, PRIVATE %w",
}


@pytest.mark.parametrize("run", [interpreted, simulated])
@pytest.mark.parametrize("name", PLACES)
def test_private_and_constant_memory(name, run):
    assert check(of_two("i32", PLACES[name]), integers(), run, TABLES)


def random_graph(seed):
    """Each block stirs a hash, which picks the next. Back edges lead to dominators, on fuel."""
    chance = random.Random(seed)
    count = chance.randrange(3, 14)
    edges = [[chance.randrange(k + 1, min(k + 5, count + 1)) for _ in "abc"] for k in range(count)]
    dominators = {0: {0}}
    for k in range(count):
        for target in edges[k] if k in dominators else ():
            own = dominators[k] | {target}
            dominators[target] = dominators.get(target, own) & own
    lines = ["%h = alloca i32, addrspace(5)", "%f = alloca i32, addrspace(5)"]
    lines += ["%a = load i32, GLOBAL %in", "store i32 %a, PRIVATE %h", "store i32 9, PRIVATE %f"]
    lines.append("br label %b0")
    for k in sorted(dominators.keys() - {count}):
        first, second, third = [f"label %b{target}" for target in edges[k]]
        lines += [
            f"b{k}: %h{k} = load i32, PRIVATE %h",
            f"%m{k} = mul i32 %h{k}, 69069\n%s{k} = add i32 %m{k}, {k + 1}",
            f"store i32 %s{k}, PRIVATE %h\n%r{k} = lshr i32 %s{k}, 30",
            f"%p{k} = getelementptr i32, GLOBAL %out, i32 {k % 7}\nstore i32 %s{k}, GLOBAL %p{k}",
        ]
        if chance.random() < 0.4:
            lines += [
                f"%f{k} = load i32, PRIVATE %f\n%g{k} = sub i32 %f{k}, 1",
                f"store i32 %g{k}, PRIVATE %f\n%t{k} = and i32 %s{k}, 768",
                f"%u{k} = mul i32 %t{k}, %g{k}\n%c{k} = icmp sgt i32 %u{k}, 0",
                f"br i1 %c{k}, label %b{chance.choice(sorted(dominators[k]))}, label %n{k}\nn{k}:",
            ]
        lines.append(f"switch i32 %r{k}, {first} [i32 1, {second} i32 2, {third}]")
    lines += [
        f"b{count}: %last = load i32, PRIVATE %h",
        "%end = getelementptr i32, GLOBAL %out, i32 7",
    ]
    return "\n".join([*lines, "store i32 %last, GLOBAL %end", "ret void"])


@pytest.mark.parametrize(("run", "seeds"), [(interpreted, range(40)), (simulated, range(40, 48))])
def test_any_reducible_control_flow(run, seeds):
    for seed in seeds:
        inputs = np.random.default_rng(seed).integers(0, 2**32, (LANES, WORDS), np.uint32)
        assert check(random_graph(seed), inputs, run), seed
