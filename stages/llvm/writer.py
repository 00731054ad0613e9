"""Writes instructions as LLVM IR. Both whole shaders and the R600 selector go through here."""

import re
import struct
from collections.abc import Iterable, Mapping
from typing import Final

from slotwise.artifacts.bits import to_float, to_signed
from slotwise.artifacts.ssa.op import DEREF, FLOAT, NOTHING, TUPLE, Op
from slotwise.stages.llvm.expansions import EXPANSIONS
from slotwise.stages.operations.table import ROWS

_TYPES: Final = {FLOAT: "float", TUPLE: "<4 x i32>", DEREF: "i32", NOTHING: "void"}


def llvm_type(letter: str) -> str:
    """The LLVM type of an SSA type. Typeless bits are i32, and so is a resource's unit."""
    return _TYPES.get(letter, "i32")


def constant(bits: int, kind: str) -> str:
    if kind != "float":
        return str(to_signed(bits))
    if bits & 0x7F800000 == 0x7F800000:  # widening a signalling NaN would change it
        return f"0x{(bits >> 31 << 63) | (0x7FF << 52) | (bits & 0x7FFFFF) << 29:016X}"
    return "0x" + struct.pack(">d", to_float(bits)).hex().upper()


class Dialect:
    """How one target spells arithmetic: the standard templates, less those that it changes."""

    def __init__(
        self,
        expand: Iterable[Op] = (),
        overrides: Mapping[Op, str] | None = None,
        float_flags: str = "reassoc contract",
    ) -> None:
        self.templates = {op: row.template for op, row in ROWS.items() if row.template}
        for op in expand:
            if op not in EXPANSIONS:
                raise ValueError(f"{op.name} has no expansion: override it instead")
            self.templates[op] = EXPANSIONS[op]
        self.templates.update(overrides or {})
        self.float_flags = float_flags  # for what is not precise
        self._exact: dict[Op, str] = {}
        self._relaxed: dict[Op, str] = {}

    def form(self, op: Op, precise: bool) -> str:
        """The operation as a format string of the result's name and then the operands."""
        forms = self._exact if precise else self._relaxed
        form = forms.get(op)
        if form is None:
            form = forms[op] = _format_of(self.templates[op], "" if precise else self.float_flags)
        return form


def _format_of(template: str, float_flags: str) -> str:
    text = template.replace("{", "{{").replace("}", "}}").replace("%", "{0}.")
    text = re.sub(r"\$(\d+)", r"{\1}", text)
    if float_flags:
        text = re.sub(r"\bf(add|sub|mul|div) ", rf"\g<0>{float_flags} ", text)
    steps = [step.strip() for step in text.split(";")]
    steps[-1] = "{0} = " + steps[-1]
    return "\n".join(steps)


class Writer:
    """The body of one function."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.lines: list[str] = []
        self.block = "entry"
        self._names = 0

    def fresh(self) -> str:
        self._names += 1
        return f"%v{self._names}"

    def do(self, instruction: str) -> None:
        """Add an instruction that has no result."""
        self.lines.append(instruction)

    def define(self, instruction: str) -> str:
        """Add an instruction, and name its result."""
        name = self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    def begin_block(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def leave_if(self, condition: str, label: str) -> None:
        """Branch to `label` if the i1 is true, and go on in a new block."""
        rest = self.fresh()
        self.do(f"br i1 {condition}, label %{label}, label {rest}")
        self.begin_block(rest[1:])

    def cast(self, value: str, kind: str, wanted: str) -> str:
        return value if kind == wanted else self.define(f"bitcast {kind} {value} to {wanted}")

    def arithmetic(self, op: Op, operands: list[str], precise: bool = False) -> str:
        """Add an operation on values that have its operands' types."""
        name = self.fresh()
        self.lines.append(self.dialect.form(op, precise).format(name, *operands))
        return name
