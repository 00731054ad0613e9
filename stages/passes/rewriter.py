"""The frame of a pass that puts new instructions in place of old ones, in one sweep."""

from mypy_extensions import mypyc_attr

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import VALUES
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.alu import IADD, IEQ, IMUL, SELECT, SHL
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT, UNDEF, VECTOR
from slotwise.artifacts.ssa.shader import Fields, Instr, Shader


def take_replacements(args: list[Instr]) -> None:
    for place, arg in enumerate(args):
        if arg.replacement is not None:
            args[place] = arg.replacement


@mypyc_attr(allow_interpreted_subclasses=True)
class Rewriter:
    """Subclasses override `rewrite`. They may also emit before `sweep`, and after it."""

    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.source = shader.code
        self.code: list[Instr] = []
        shader.code = self.code
        self.line = 0
        self.precise = False

    def rewrite(self, instr: Instr) -> Instr | None:
        """`instr` to keep it, else the emitted value that stands for it, if it has a value."""
        return instr

    def sweep(self) -> bool:
        changed = replaced = False
        for instr in self.source:
            args = instr.args
            if replaced:
                take_replacements(args)
            self.line = instr.line
            self.precise = instr.precise
            result: Instr | None
            if instr.op is EXTRACT and args[0].op is VECTOR:
                result = self.component(args[0], instr.attrs[0])
            else:
                result = self.rewrite(instr)
            if result is instr:
                instr.replacement = None
                self.code.append(instr)
            else:
                instr.replacement = result
                changed = True
                replaced = replaced or result is not None
        self.precise = False
        return changed

    def emit(
        self,
        op: Op,
        args: list[Instr],
        attrs: tuple[int, ...] = (),
        name: str = "",
        fields: Fields = (),
    ) -> Instr:
        if len(self.code) > len(self.source) + VALUES:
            raise ShaderError(f"the shader expands by over {VALUES} operations", self.line)
        instr = Instr(op, args, attrs, self.line, self.precise and len(args) > 0, name, fields)
        self.code.append(instr)
        return instr

    def constant(self, bits: int) -> Instr:
        return self.emit(CONST, [], (bits & MASK,))

    def undefined(self) -> Instr:
        return self.emit(UNDEF, [])

    def vector(self, values: list[Instr]) -> Instr:
        return self.emit(VECTOR, values)

    def component(self, values: Instr, component: int) -> Instr:
        if values.op is not VECTOR:
            return self.emit(EXTRACT, [values], (component,))
        return values.args[component] if component < len(values.args) else self.undefined()

    def components(self, values: Instr, count: int = 4) -> list[Instr]:
        return [self.component(values, component) for component in range(count)]

    def plus(self, value: Instr, addend: int) -> Instr:
        if value.op is CONST:
            return self.constant(value.attrs[0] + addend)
        return self.emit(IADD, [value, self.constant(addend)]) if addend else value

    def times(self, value: Instr, factor: int) -> Instr:
        if value.op is CONST:
            return self.constant(value.attrs[0] * factor)
        if factor == 1:
            return value
        if factor & factor - 1:
            return self.emit(IMUL, [value, self.constant(factor)])
        return self.emit(SHL, [value, self.constant(factor.bit_length() - 1)])

    def choose(self, index: Instr, tuples: list[Instr]) -> Instr:
        """The tuple at `index`, or the first if there is none."""
        chosen = self.components(tuples[0])
        for position in range(1, len(tuples)):
            wanted = self.emit(IEQ, [index, self.constant(position)])
            for channel, value in enumerate(self.components(tuples[position])):
                chosen[channel] = self.emit(SELECT, [wanted, value, chosen[channel]])
        return self.vector(chosen)
