"""Gathers a shader's outputs, so that each is exported once (X1, X2)."""

from slotwise.artifacts.ssa.ops import machine
from slotwise.artifacts.ssa.ops.core import UNDEF
from slotwise.artifacts.ssa.ops.lowered import OUTPUT
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Variable
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.expander import Expander, registers
from slotwise.stages.optimize.interface.semantics import Entry, describe


def written_mask(values: list[Instr]) -> int:
    return sum([1 << channel for channel, value in enumerate(values) if value.op is not UNDEF])


class Outputs(Expander):
    """Takes the `output` instructions out of the code, and keeps their values."""

    def __init__(self, shader: Shader, context: Context) -> None:
        super().__init__(shader, context)
        self.variables = registers(shader, "out")
        self.written: dict[int, Instr] = {}  # by 4 * location + channel
        self.entries: list[Entry] = []
        self.binding["outputs"] = self.entries

    def expand(self, instr: Instr) -> Instr | None:
        if instr.op is not OUTPUT:
            return instr
        if self.depth and self.shader.stage != "GS":
            self.refuse("`output` may not stand inside control flow")
        self.written[4 * instr.attrs[0] + instr.attrs[1]] = instr.args[0]
        return None

    def values(self, variable: Variable) -> list[Instr]:
        found = [self.written.get(4 * variable.location + channel) for channel in range(4)]
        return [self.undefined() if value is None else value for value in found]

    def export_all(self) -> None:
        """Once the sweep has gathered them."""

    def nothing(self) -> list[Instr]:
        return [self.undefined()] * 4

    def export(self, kind: int, base: int, values: list[Instr]) -> None:
        self.emit(machine.EXPORT, list(values), (kind, base))

    def bind(self, variable: Variable, kind: str, base: int, link: int = 0) -> Entry:
        entry = describe(variable.location, variable.semantic, variable.semantic_index)
        entry["type"] = kind
        entry["base"] = base
        entry["spi_sid"] = link
        self.entries.append(entry)
        return entry
