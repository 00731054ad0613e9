"""From a `.ll` or `.bc` file to a compute shader for each kernel in it."""

import re
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.shader import Shader
from slotwise.stages.child import RefusedError
from slotwise.stages.context import Context
from slotwise.stages.llvm.process import llvm_process
from slotwise.stages.ssa.llvm_ir.calls import Calls
from slotwise.stages.ssa.llvm_ir.detect import BITCODE
from slotwise.stages.ssa.llvm_ir.emitter import Emitter
from slotwise.stages.ssa.llvm_ir.graph import analyse
from slotwise.stages.ssa.llvm_ir.interface import Interface
from slotwise.stages.ssa.llvm_ir.module import Kernel, Module
from slotwise.stages.ssa.llvm_ir.paths import NotAPathError
from slotwise.stages.ssa.llvm_ir.structure import Structurer
from slotwise.stages.ssa.llvm_ir.translator import Translator
from slotwise.stages.ssa.llvm_ir.values import Values
from slotwise.stages.target.chips import EVERGREEN

_LLVM: Final = llvm_process()
_SECONDS: Final = 8.0
_DEFINITION: Final = re.compile(r'[ \t]*+define [^@]*+@"?([^"(]++)')


def read(data: bytes, context: Context) -> list[Shader]:
    if context.chip.generation < EVERGREEN:
        raise ShaderError(f"{context.chip.name} cannot run compute kernels")
    source = data if data.startswith(BITCODE) else data.decode("utf-8-sig", errors="replace")
    module = Module(_simplified(source))
    if not module.kernels:
        raise ShaderError("the module has no kernel")
    lines = _function_lines(source) if isinstance(source, str) else {}
    shaders = []
    for kernel in module.kernels:
        line = lines.get(kernel.name, 0)
        try:
            try:
                shaders.append(_translate(module, kernel, line, context, flat=False))
            except NotAPathError:
                shaders.append(_translate(module, kernel, line, context, flat=True))
        except ShaderError as error:
            raise ShaderError(f"in kernel {kernel.name}: {error.cause}", line) from None
    return shaders


def _simplified(source: str | bytes) -> str:
    try:
        return _LLVM.run("simplify", (source,), _SECONDS)
    except RefusedError as error:
        place = re.search(r"<string>:(\d+):(\d+): error: (.*)", error.cause)
        if place:
            raise ShaderError(place[3], int(place[1]), int(place[2])) from None
        raise ShaderError(f"invalid LLVM IR: {' '.join(error.cause.split())}") from None


def _function_lines(source: str) -> dict[str, int]:
    lines = enumerate(source.split("\n"), 1)
    return {found[1]: number for number, text in lines if (found := _DEFINITION.match(text))}


def _translate(module: Module, kernel: Kernel, line: int, context: Context, flat: bool) -> Shader:
    emitter = Emitter(line)
    values = Values(emitter, module, flat)
    interface = Interface(emitter, values, kernel)
    calls = Calls(emitter, values, interface, context.chip.has_doubles)
    Structurer(emitter, Translator(emitter, values, calls)).region(analyse(kernel.blocks)[0])
    values.memory.finish()
    interface.finish()
    return emitter.shader
