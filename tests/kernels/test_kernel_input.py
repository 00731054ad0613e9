import math
import subprocess
import sys

import numpy as np
import pytest
from launching import SOURCES, clang, interpreted, launch, simulated

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.limits import NESTING
from slotwise.artifacts.ssa.ops import core
from slotwise.artifacts.ssa.text import show
from slotwise.stages.context import Context
from slotwise.stages.ssa.llvm_ir.reader import read
from slotwise.stages.target.chips import TARGETS

SAXPY = (SOURCES / "saxpy.ll").read_text()


def kernels(text, target="evergreen"):
    data = text.encode() if isinstance(text, str) else text
    return read(data, Context(TARGETS[target], ShaderKey()))


def module(body, parameters="ptr addrspace(1) %p", rest=""):
    head = f'target triple = "r600"\ndefine amdgpu_kernel void @k({parameters}) {{\n'
    return head + body.replace("; ", "\n") + "\nret void\n}\n" + rest


IRREDUCIBLE = (
    "br i1 %c, label %a, label %b; a: store volatile i32 1, ptr addrspace(1) %p; br label %b; "
    "b: %v = load volatile i1, ptr addrspace(1) %p; br i1 %v, label %a, label %end; end:"
)


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (module("%a = frob i32 1"), "expected instruction opcode", 3),
        (module("%a = add i32 %b, 1; %b = add i32 %a, 1"), "does not dominate", 0),
        (SAXPY.replace('"r600"', '"x86_64"'), "is for x86_64", 0),
        ('target triple = "r600"\ndefine void @f() { ret void }', "no kernel", 0),
        (b"BC\xc0\xde" + bytes(40), "LLVM", 0),
        (module("call void @_Z3sinf()", rest="declare void @_Z3sinf()"), "sin .*libclc", 2),
        (module("call i32 @_Z3mini(i32 1)", rest="declare i32 @_Z3mini(i32)"), "min is", 2),
        (module("", "ptr addrspace(5) %p"), "argument in address space 5", 2),
        (module("", "[300 x i32] %a"), "more than 1024 bytes", 2),
        (module("atomicrmw add ptr addrspace(1) %p, i64 1 seq_cst"), "only on 32 bits", 2),
        (module("atomicrmw nand ptr addrspace(1) %p, i32 1 seq_cst"), "atomic nand", 2),
        (module("store volatile i32 1, ptr addrspace(9) null"), "address space 9", 2),
        (module("store double 1.0, ptr addrspace(1) %p"), "type double", 2),
        (module("%v = load volatile fp128, ptr addrspace(1) %p"), "type fp128", 2),
        (module('call void asm sideeffect "nop", ""()'), "inline assembly", 2),
        (module(IRREDUCIBLE, "ptr addrspace(1) %p, i1 %c"), "irreducible", 2),
        (
            module(
                "store i32 1, ptr addrspace(3) @big",
                rest="@big = addrspace(3) global [9000 x i32] undef",
            ),
            "more than 32768 bytes of local",
            2,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_refusals_give_a_cause_and_a_line(text, message, line):
    with pytest.raises(ShaderError, match=message) as caught:
        kernels(text)
    assert caught.value.line == line


def test_older_generations_have_no_compute():
    with pytest.raises(ShaderError, match="rv770 cannot run compute"):
        kernels(SAXPY, "r700")


def test_line_ends_and_a_byte_order_mark_change_nothing():
    assert show(kernels("\ufeff" + SAXPY.replace("\n", "\r\n"))[0]) == show(kernels(SAXPY)[0])


def test_each_kernel_of_a_module_is_a_shader():
    text = module("", rest="define amdgpu_kernel void @second() { ret void }")
    assert [shader.binding["kernel"]["name"] for shader in kernels(text)] == ["k", "second"]


def test_private_structs_and_arrays_become_derefs():
    source = """struct Pair { int key; float values[3]; };
    kernel void k(global float *out, int i) {
        struct Pair pairs[4];
        for (int n = 0; n < 12; n++) pairs[n / 3].values[n % 3] = out[n];
        pairs[i].key = 7;
        out[0] = pairs[i].values[i] + pairs[(int)out[1]].key;
    }"""
    text = clang(source, "-S")
    assert "deref_member" in show(kernels(text)[0])
    out = np.arange(1, 13, dtype=np.float32)
    launch(simulated(text), [1], [1], out, np.int32(2))
    assert out[0] == 9 + 7


def test_arguments_of_every_size_arrive():
    source = """struct S { int a; char b; float c[2]; };
    kernel void k(global long *out, char c, struct S s, short h, float4 v, long l) {
        out[0] = c; out[1] = s.b; out[2] = s.c[1]; out[3] = h; out[4] = v.y; out[5] = l;
    }"""
    out = np.zeros(6, np.int64)
    struct = np.int32([1, 0xFD]).tobytes() + np.float32([2, 3]).tobytes()
    values = [np.int8(-1), struct, np.int16(-300), np.float32([4, 5, 6, 7]).tobytes()]
    launch(simulated(clang(source, "-S")), [1], [1], out, *values, np.int64(-(2**40)))
    assert out.tolist() == [-1, -3, 3, -300, 5, -(2**40)]


@pytest.mark.parametrize("libclc", [False, True])
@pytest.mark.parametrize("space", ["global", "local"])
def test_atomics_return_what_was_there(space, libclc):
    source = f"""kernel void k(global int *out, global int *cells) {{
        local int own[4];
        int me = get_local_id(0);
        {space} int *p = {"own" if space == "local" else "cells"};
        p[me] = 10;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        out[me] = atomic_sub(p, me);
        out[4 + me] = atomic_cmpxchg(p + 1, 10 + me, 11 + me);
        out[8 + me] = atomic_min(p + 2, -me);
        out[12 + me] = atomic_max(({space} uint *)p + 3, (uint)-me);
    }}"""
    out = np.zeros((4, 4), np.int32)
    launch(simulated(clang(source, "-S", libclc=libclc)), [1], [4], out, np.zeros(4, np.int32))
    assert out.tolist() == [[10, 10, 9, 7], [10, 11, 12, 13], [10, 0, -1, -2], [10, 10, -1, -1]]


@pytest.mark.parametrize("name", ["sin", "exp", "log", "tanh"])
def test_libclcs_mathematics(name):
    source = (
        f"kernel void k(global float *x) {{ x[get_global_id(0)] = {name}(x[get_global_id(0)]); }}"
    )
    x = np.float32([0.1, 0.7, 3.0, 40.0])
    expected = getattr(np, name)(x)
    launch(interpreted(clang(source, "-S", libclc=True)), [1], [4], x)
    np.testing.assert_allclose(x, expected, rtol=1e-6)


@pytest.mark.parametrize("kind", ["int", "uint"])
def test_built_in_limits_of_vectors_keep_their_sign(kind):
    source = f"""kernel void k(global {kind}2 *x) {{
        x[2] = min(x[0], x[1]); x[3] = max(x[0], x[1].y); x[4] = clamp(x[0], x[1], x[1] + 2);
    }}"""
    x = np.int32([[-1, 3], [5, 4], [0, 0], [0, 0], [0, 0]]).astype(f"{kind}32")
    expected = [np.minimum(x[0], x[1]), np.maximum(x[0], x[1, 1]), np.clip(x[0], x[1], x[1] + 2)]
    launch(interpreted(clang(source, "-S")), [1], [1], x)
    np.testing.assert_array_equal(x[2:], expected)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("native_exp(a)", math.exp(2.5)),
        ("native_exp10(b)", 10**-0.75),
        ("native_log(a)", math.log(2.5)),
        ("native_log10(a)", math.log10(2.5)),
        ("native_powr(a, b)", 2.5**-0.75),
        ("native_divide(a, b)", 2.5 / -0.75),
        ("rsqrt(a)", 2.5**-0.5),
        ("mad(a, b, a)", 0.625),
        ("clamp(a, b, 1.0f) + fmin(a, b)", 0.25),
        ("get_work_dim() + get_local_size(0) + get_num_groups(7)", 5),
        ("(mem_fence(CLK_GLOBAL_MEM_FENCE), atomic_inc((global int *)x + 2))", 0),
    ],
)
def test_built_ins_that_need_no_library(expression, expected):
    source = f"kernel void k(global float *x) {{ float a = x[0], b = x[1]; x[0] = {expression}; }}"
    x = np.float32([2.5, -0.75, 0])
    launch(interpreted(clang(source, "-S")), [1], [1], x)
    assert x[0] == pytest.approx(expected, rel=1e-5)


def test_constant_expressions_of_local_addresses():
    places = [f"ptrtoint (ptr addrspace(3) @{name} to i32)" for name in "ab"]
    stores = [
        f"store volatile i32 {value}, ptr addrspace(1) %p"
        for value in (places[0], f"sub (i32 {places[1]}, i32 {places[0]})")
    ]
    arrays = "".join([f"@{name} = addrspace(3) global [5 x i32] undef, align 4\n" for name in "ab"])
    distance = np.zeros(1, np.int32)
    launch(interpreted(module("; ".join(stores), rest=arrays).encode()), [1], [1], distance)
    assert distance[0] == 20


def test_verify_compares_every_example():
    command = [sys.executable, "-m", "slotwise.workflows", "verify", str(SOURCES), "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "8 right, 0 wrong, 0 not compared" in done.stdout + done.stderr


@pytest.mark.parametrize("depth", [1000, 1100])
def test_deep_branches_are_read_up_to_the_limit(depth):
    steps = [
        f"%c{k} = load volatile i1, ptr addrspace(1) %p;"
        f" br i1 %c{k}, label %b{k}, label %end; b{k}:"
        for k in range(depth)
    ]
    text = module("; ".join([*steps, "store i32 1, ptr addrspace(1) %p; br label %end; end:"]))
    if depth > NESTING:
        with pytest.raises(ShaderError, match="nested more than"):
            kernels(text)
    else:
        assert sum(instr.op is core.IF for instr in kernels(text)[0].code) == depth
