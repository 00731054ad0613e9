"""What the driver gives a kernel: its arguments, and the size and place of its work items.

Constant buffer 0 holds the number of groups, the global size and the group size, three words
each; then the arguments; then the number of dimensions and the global offset.
"""

import math
from typing import Any, Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.vocabulary import BLOCK_SIZES
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.ssa.variable import VEC4, Variable
from slotwise.stages.ssa.llvm_ir import layout, memory
from slotwise.stages.ssa.llvm_ir.emitter import Emitter
from slotwise.stages.ssa.llvm_ir.module import Kernel
from slotwise.stages.ssa.llvm_ir.values import Value, Values
from slotwise.stages.target.limits import WORK_GROUP_THREADS

_SIZES: Final = {"ngroups": 0, "global.size": 12, "local.size": 24}
_IDS: Final = {"tidig": "THREAD_ID", "tgid": "BLOCK_ID"}
_FIRST_ARGUMENT: Final = 36
_MOST_ARGUMENT_BYTES: Final = 1024
_LOCAL_ALIGNMENT: Final = 16
_KINDS: Final = {memory.GLOBAL: "global", memory.LOCAL: "local"}


class Interface:
    def __init__(self, emitter: Emitter, values: Values, kernel: Kernel) -> None:
        self._emit = emitter
        self._values = values
        self._ids: dict[str, int] = {}
        self._arguments: list[dict[str, Any]] = []
        self._kernel = kernel
        self._local_start = emitter.constant(0)  # known once all the code has been read
        parameters = kernel.parameters
        if "byval" in parameters.keywords or "byref" in parameters.keywords:
            raise ShaderError("arguments passed with byval or byref are not supported")
        size = 0
        for parameter in parameters.operands:
            kind = parameter.type
            layout.require_supported(kind)
            size = layout.aligned(size, kind.alignment)
            values.named[parameter.text] = self._argument(kind, _FIRST_ARGUMENT + size)
            size += kind.size
            if size > _MOST_ARGUMENT_BYTES:
                raise ShaderError(f"the arguments take more than {_MOST_ARGUMENT_BYTES} bytes")
        self.implicit = _FIRST_ARGUMENT + layout.aligned(size, 4)  # the dimensions' offset

    def finish(self) -> None:
        # The driver numbers local arguments from 0, and allocates them and the kernel's own.
        own = layout.aligned(self._values.memory.sizes[memory.LOCAL], _LOCAL_ALIGNMENT)
        self._local_start.attrs = (own,)
        sizes = self._kernel.group_size
        if sizes and not 0 < math.prod(sizes) <= WORK_GROUP_THREADS:
            raise ShaderError(f"a work group has from 1 to {WORK_GROUP_THREADS} work items")
        for name, size in zip(BLOCK_SIZES, sizes, strict=False):
            self._emit.shader.properties[name] = str(size)
        self._emit.shader.binding["kernel"] = {
            "name": self._kernel.name,
            "arguments": self._arguments,
            "implicit_arguments": self.implicit,
            "local_bytes": own,
        }

    def knows(self, quantity: str) -> bool:
        return quantity in _SIZES or quantity in _IDS

    def read(self, quantity: str, axis: int) -> Instr:
        """One of the quantities of llvm.r600.read, or `global.offset` or `global.id`."""
        add = self._emit.add
        if quantity == "global.id":
            first = add(alu.IMUL, self.read("tgid", axis), self.read("local.size", axis))
            within = add(alu.IADD, self.read("tidig", axis), self.read("global.offset", axis))
            return add(alu.IADD, first, within)
        if quantity not in _IDS:
            return self.word(_SIZES.get(quantity, self.implicit + 4) + 4 * axis)
        if quantity not in self._ids:
            variable = Variable(quantity, "system", VEC4, len(self._ids), semantic=_IDS[quantity])
            self._ids[quantity] = self._emit.declare(variable)
        return self._emit.load(self._emit.variable(self._ids[quantity]), 3)[axis]

    def word(self, offset: int) -> Instr:
        address = self._emit.constant(offset)
        return self._values.memory.load(memory.ARGUMENTS, address, layout.integer_type(32), 4)[0]

    def _argument(self, kind: layout.Type, offset: int) -> Value:
        address = self._emit.constant(offset)
        words = self._values.memory.load(memory.ARGUMENTS, address, kind, kind.alignment)
        role = "float" if kind.scalar().kind == layout.FLOAT else "value"
        if kind.kind == layout.POINTER:
            role = _KINDS.get(memory.SPACES.get(kind.space, ""), "")
            if not role:
                raise ShaderError(f"an argument in address space {kind.space} is not supported")
            if role == "local":
                words = [self._emit.add(alu.IADD, words[0], self._local_start)]
        self._arguments.append({"offset": offset, "size": kind.size, "kind": role})
        return Value(words)
