"""Calls that are left after inlining: intrinsics, and the OpenCL built-ins that need no library."""

import re
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import alu, deref
from slotwise.stages.ssa.llvm_ir import layout
from slotwise.stages.ssa.llvm_ir.arithmetic import is_arithmetic
from slotwise.stages.ssa.llvm_ir.emitter import Emitter, Words
from slotwise.stages.ssa.llvm_ir.interface import Interface
from slotwise.stages.ssa.llvm_ir.syntax import Line, Operand
from slotwise.stages.ssa.llvm_ir.values import Values

_HINTS: Final = ("lifetime.", "assume", "dbg.", "experimental.noalias", "invariant.", "donothing")
_OVERLOAD: Final = re.compile(r"(\.(v\d+)?([if]\d+|p\d+))+$")
_BUFFERS_AND_SHARED: Final = 1 | 8  # the kinds of a memory barrier
_MOST_COPIED: Final = 4096  # bytes

# The quantity, and its value on an axis that does not exist.
_WORK_ITEMS: Final = {
    "get_local_id": ("tidig", 0),
    "get_group_id": ("tgid", 0),
    "get_global_id": ("global.id", 0),
    "get_global_offset": ("global.offset", 0),
    "get_num_groups": ("ngroups", 1),
    "get_local_size": ("local.size", 1),
    "get_global_size": ("global.size", 1),
}
# By the name in `atomicrmw`. Subtraction adds the negated value.
_ATOMICS: Final = {
    **{name: name for name in ("add", "xchg", "and", "or", "xor", "umin", "umax")},
    "sub": "add",
    "min": "imin",
    "max": "imax",
}
_FUNCTIONS: Final = {
    **{name: name for name in ("fabs", "floor", "ceil", "trunc", "rint", "round", "copysign")},
    **{f"native_{name}": name for name in ("sin", "cos", "sqrt", "recip", "exp", "exp2", "exp10")},
    **{f"native_{name}": name for name in ("log", "log2", "log10")},
    "sqrt": "sqrt",
    "rsqrt": "r600.recipsqrt.ieee",
    "native_rsqrt": "r600.recipsqrt.ieee",
    "native_divide": "fdiv",
    "native_powr": "pow",
    "mad": "fmuladd",
    "fma": "fma",
    "fmin": "minnum",
    "fmax": "maxnum",
    "popcount": "ctpop",
    "clz": "ctlz",
    "mul24": "mul",
}
# Of the built-ins that do not take one.
_ARGUMENT_COUNTS: Final = {
    "get_work_dim": 0,
    **dict.fromkeys(("min", "max", "fmin", "fmax", "copysign", "mul24"), 2),
    **dict.fromkeys(("native_divide", "native_powr", *[f"atomic_{name}" for name in _ATOMICS]), 2),
    **dict.fromkeys(("clamp", "mad", "fma", "atomic_cmpxchg"), 3),
}
# A mangled name ends in its last type, or in back references such as S_ where types repeat.
_UNSIGNED: Final = re.compile(r"[hjmt](S\d*_)*$")


class Calls:
    def __init__(
        self, emitter: Emitter, values: Values, interface: Interface, has_fma: bool
    ) -> None:
        self._emit = emitter
        self._values = values
        self._interface = interface
        self._has_fma = has_fma

    def call(self, line: Line) -> Words:
        if "asm" in line.keywords or not line.operands[0].text.startswith("@"):
            raise ShaderError("inline assembly and indirect calls are not supported")
        callee, *args = line.operands
        name = callee.text[1:].strip('"')
        mangled = re.match(r"_Z(\d+)(.*)", name)
        words = None
        if name.startswith("llvm."):
            words = self._intrinsic(_OVERLOAD.sub("", name[5:]), callee.type, args)
            if words is None:
                raise ShaderError(f"{name} is not supported")
        elif mangled:
            name = mangled[2][: int(mangled[1])]
            words = self._builtin(name, bool(_UNSIGNED.search(mangled[2])), callee.type, args)
        if words is None:
            raise ShaderError(f"{name} is recursive or not defined; libclc has OpenCL's built-ins")
        return words

    def atomic(self, name: str, pointer: Operand, value: Words, expected: Words) -> Words:
        if name not in _ATOMICS and name != "cas":
            raise ShaderError(f"atomic {name} is not supported")
        operand = self._emit.add(alu.ISUB, 0, value[0]) if name == "sub" else value[0]
        space, address = self._values.place(pointer)
        operation = _ATOMICS.get(name, name)
        return [self._values.memory.atomic(space, operation, address, operand, *expected)]

    def fence(self) -> Words:
        self._emit.add(deref.MEMORY_BARRIER, attrs=(_BUFFERS_AND_SHARED,))
        return []

    def _barrier(self) -> Words:
        self.fence()
        self._emit.add(deref.BARRIER)
        return []

    def _intrinsic(self, name: str, kind: layout.Type, args: list[Operand]) -> Words | None:
        quantity, _, axis = name.removeprefix("r600.read.").rpartition(".")
        if name.startswith(_HINTS):
            return []
        if self._interface.knows(quantity):
            return [self._interface.read(quantity, "xyz".index(axis))]
        if name == "r600.implicitarg.ptr":
            return [self._emit.constant(self._interface.implicit)]
        if name == "r600.group.barrier":
            return self._barrier()
        if name in ("uadd.with.overflow", "umul.with.overflow") and kind.parts[0].bits == 32:
            (a,), (b,) = [self._values.words(arg) for arg in args]
            add = self._emit.add
            if name.startswith("uadd"):
                return [add(alu.IADD, a, b), add(alu.ULT, add(alu.NOT, a), b)]
            return [add(alu.IMUL, a, b), add(alu.INE, add(alu.UMUL_HIGH, a, b), 0)]
        if name.startswith(("memcpy", "memmove", "memset")):
            return self._fill(name, args)
        return self._compute(name, kind, args) if is_arithmetic(name, kind) else None

    def _builtin(
        self, name: str, unsigned: bool, kind: layout.Type, args: list[Operand]
    ) -> Words | None:
        if len(args) != _ARGUMENT_COUNTS.get(name.replace("atom_", "atomic_"), 1):
            return None
        if name in _WORK_ITEMS:
            return self._work_item(name, args[0])
        if name == "get_work_dim":
            return [self._interface.word(self._interface.implicit)]
        if name == "barrier":
            return self._barrier()
        if name.endswith("mem_fence"):
            return self.fence()
        if name.startswith(("atomic_", "atom_")) and kind.bits == 32:
            return self._atomic_function(name.partition("_")[2], unsigned, args)
        if name in ("min", "max", "clamp"):
            return self._limit(name, unsigned, kind, args)
        if is_arithmetic(_FUNCTIONS.get(name, ""), kind):
            return self._compute(_FUNCTIONS[name], kind, args)
        return None

    def _compute(self, name: str, kind: layout.Type, args: list[Operand]) -> Words:
        layout.require_supported(kind)
        if name == "fma" and not self._has_fma:
            raise ShaderError("this chip has no fused multiply-add; libclc has one in software")
        operands = [self._values.words(arg) for arg in args]
        return self._values.arithmetic.compute(name, kind, operands)

    def _limit(self, name: str, unsigned: bool, kind: layout.Type, args: list[Operand]) -> Words:
        result = self._values.words(args[0])
        spelling = "{}num" if kind.scalar().kind == layout.FLOAT else "u{}" if unsigned else "s{}"
        steps = ("max", "min") if name == "clamp" else (name,)
        for step, bound in zip(steps, args[1:], strict=True):
            words = self._values.words(bound)
            words = words * (len(result) // len(words))  # a vector's bound may be a scalar
            result = self._values.arithmetic.compute(spelling.format(step), kind, [result, words])
        return result

    def _work_item(self, name: str, axis: Operand) -> Words:
        quantity, absent = _WORK_ITEMS[name]
        value, chosen = self._emit.constant(absent), self._values.words(axis)[0]
        for number in range(3):
            is_chosen = self._emit.add(alu.IEQ, chosen, number)
            on_axis = self._interface.read(quantity, number)
            value = self._emit.add(alu.SELECT, is_chosen, on_axis, value)
        return [value]

    def _atomic_function(self, name: str, unsigned: bool, args: list[Operand]) -> Words:
        values = [self._values.words(arg) for arg in args[1:]]
        if name in ("inc", "dec"):
            step = self._emit.constant(1 if name == "inc" else -1)
            return self.atomic("add", args[0], [step], [])
        if name == "cmpxchg":
            return self.atomic("cas", args[0], values[1], values[0])
        prefix = "u" if unsigned and name in ("min", "max") else ""
        return self.atomic(prefix + name, args[0], values[0], [])

    def _fill(self, name: str, args: list[Operand]) -> Words:
        target, source, length = args[:3]
        if not length.text.isdigit() or int(length.text) > _MOST_COPIED:
            raise ShaderError(f"{name} needs a constant length of at most {_MOST_COPIED} bytes")
        size = int(length.text)
        sets = name.startswith("memset")
        alignment = target.alignment if sets else min(target.alignment, source.alignment)
        unit = 4 if alignment >= 4 and size % 4 == 0 else 1
        kind = layout.sequence_type(layout.VECTOR, size // unit, layout.integer_type(8 * unit))
        if sets:
            spread = int.from_bytes(b"\1" * unit)
            words = [self._emit.add(alu.IMUL, self._values.words(source)[0], spread)] * kind.count
        else:
            words = self._values.memory.load(*self._values.place(source), kind, unit)
        self._values.memory.store(*self._values.place(target), kind, unit, words)
        return []
