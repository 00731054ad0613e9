"""Checks a shader against the rules of the SSA form."""

from typing import Final, NoReturn

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.limits import REGISTERS
from slotwise.artifacts.program.vocabulary import STAGES, STREAMS, properties_fault
from slotwise.artifacts.ssa.declarations import Declarations
from slotwise.artifacts.ssa.op import BITS, CONTROL, DEREF, FLOAT, INT, TUPLE, Op, needs_bitcast
from slotwise.artifacts.ssa.ops import alu, core, deref, lowered, machine
from slotwise.artifacts.ssa.ops.registry import ARITHMETIC_OPS
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import RESOURCE_MODES, VALUE_MODES, VEC4, Shape, Variable
from slotwise.artifacts.textures import TARGETS

_TYPE_NAMES: Final = {
    FLOAT: "a float",
    INT: "an integer",
    BITS: "a scalar",
    TUPLE: "a tuple",
    DEREF: "a deref",
}
# The least and the greatest value. Other attributes are offsets, which may be any 32-bit number.
_ATTRIBUTE_RANGES: Final = {
    "channel": (0, 3),
    "component": (0, 3),
    "mask": (0, 15),
    "bits": (0, MASK),
    "stream": (0, STREAMS - 1),
    "fine": (0, 1),
    "target": (0, len(TARGETS) - 1),
    "operation": (0, len(deref.ATOMICS) - 1),
    "array": (0, MASK),
    "length": (1, REGISTERS["TEMP"]),
    "first_slot": (0, 3),
    "slots": (1, 4),
    "gpr": (0, 127),
    "location": (0, REGISTERS["IN"] - 1),
}
_ANY_OFFSET: Final = (-MASK, MASK)
# What the back end reads of the binding.
_BINDING_TYPES: Final[dict[str, type]] = {
    "min_gprs": int,
    "scratch": int,
    "calls_fetch_shader": bool,
    "kernel": dict,
}
_MEMORY_MODES: Final = ("buffer", "shared", "counter")
# The variables that an operation may reach by a deref. Those not listed take samplers.
_MODES: Final[dict[Op, tuple[str, ...]]] = {
    deref.LOAD: VALUE_MODES,
    deref.STORE: ("temp", "out"),
    deref.MEMORY_SIZE: ("buffer",),
    **dict.fromkeys((deref.MEMORY_LOAD, deref.MEMORY_STORE, deref.MEMORY_ATOMIC), _MEMORY_MODES),
    **dict.fromkeys(
        (deref.IMAGE_LOAD, deref.IMAGE_STORE, deref.IMAGE_ATOMIC, deref.IMAGE_SIZE), ("image",)
    ),
    **dict.fromkeys(deref.INTERPOLATIONS, ("in",)),
}
_REGISTER_MODES: Final = {
    lowered.INPUT: "in",
    lowered.INPUT_AT_CENTROID: "in",
    lowered.INPUT_AT_SAMPLE: "in",
    lowered.INPUT_AT_OFFSET: "in",
    lowered.SYSTEM: "system",
    lowered.OUTPUT: "out",
}


class InvalidInstrError(InvalidArtifactError):
    def __init__(self, message: str, cause: str, line: int) -> None:
        super().__init__(message)
        self.cause = cause
        self.line = line


class _Region:
    def __init__(self, opener: Instr) -> None:
        self.opener = opener  # the `if`, `else` or `loop`
        self.defined: list[Instr] = []
        self.leaving = -1  # how many values each `break` carries


class _Validator:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.position = 0
        self.visible: dict[Instr, bool] = {}  # of all that has been seen
        self.regions: list[_Region] = []
        self.loops: list[_Region] = []
        self.phis_due = 0  # -1 after a loop that nothing leaves, where any number will do
        self.reached: dict[Instr, tuple[Variable, Shape]] = {}
        self.lengths: dict[int, int] = {}
        self.declared = {(v.mode, v.location) for v in shader.variables}

    def fail(self, cause: str) -> NoReturn:
        instr = self.shader.code[self.position]
        cause = f"{instr.op.name}: {cause}"
        raise InvalidInstrError(f"SSA instruction {self.position}, {cause}", cause, instr.line)

    def run(self) -> None:
        for position, instr in enumerate(self.shader.code):
            self.position = position
            self.check_attributes(instr)
            self.check_operands(instr)
            self.check_phi_count(instr)
            if instr.op.traits & CONTROL:
                self.check_control(instr)
            else:
                self.check_access(instr)
            if instr in self.visible:
                self.fail("it stands in the code twice")
            self.visible[instr] = True
            if self.regions:
                self.regions[-1].defined.append(instr)
        if self.regions:
            self.fail(f"the shader ends inside `{self.regions[-1].opener.op.name}`")
        if self.phis_due > 0:
            self.fail(f"{self.phis_due} more phis should follow")

    def check_attributes(self, instr: Instr) -> None:
        names = instr.op.attrs
        if len(instr.attrs) != len(names):
            self.fail(f"it takes these attributes: {', '.join(names) or 'none'}")
        for place, name in enumerate(names):
            value = instr.attrs[place]
            least, greatest = _ATTRIBUTE_RANGES.get(name, _ANY_OFFSET)
            if not least <= value <= greatest:
                self.fail(f"{name} {value} is out of range")
            if name == "variable" and not 0 <= value < len(self.shader.variables):
                self.fail(f"there is no variable {value}")

    def check_operands(self, instr: Instr) -> None:
        types = instr.op.operands
        if types.endswith("*"):
            types = types[:-2] + types[-2] * (len(instr.args) - len(types) + 2)
        if len(types) != len(instr.args):
            self.fail(f"it takes {len(types)} operands, not {len(instr.args)}")
        for place, arg in enumerate(instr.args):
            if not self.visible.get(arg):
                self.fail(f"operand {place + 1} ({arg.op.name}) is not visible here")
            if not self.fits(arg.op.result, types[place]):
                wanted = _TYPE_NAMES[types[place]]
                self.fail(f"operand {place + 1} ({arg.op.name}) is not {wanted}")

    def fits(self, given: str, wanted: str) -> bool:
        if given == wanted:
            return True
        scalars = given in (FLOAT, INT, BITS) and wanted in (FLOAT, INT, BITS)
        return scalars and not (self.shader.typed and needs_bitcast(given, wanted))

    def check_phi_count(self, instr: Instr) -> None:
        if instr.op is not core.PHI:
            if self.phis_due > 0:
                self.fail(f"{self.phis_due} more phis should stand before it")
            self.phis_due = 0
        elif self.phis_due == 0:
            self.fail("no value arrives for it")
        elif self.phis_due > 0:
            self.phis_due -= 1

    def check_control(self, instr: Instr) -> None:
        op = instr.op
        if op is core.IF:
            self.regions.append(_Region(instr))
        elif op is core.LOOP:
            self.regions.append(_Region(instr))
            self.loops.append(self.regions[-1])
            self.phis_due = len(instr.args)
        elif op is core.ELSE:
            self.close("if")
            self.regions.append(_Region(instr))
        elif op is core.ENDIF:
            self.phis_due = len(self.close("else").opener.args)
            self.expect_values(len(instr.args), self.phis_due)
        elif op is core.ENDLOOP:
            loop = self.close("loop")
            self.loops.pop()
            self.expect_values(len(instr.args), len(loop.opener.args))
            self.phis_due = loop.leaving
        elif op is not core.PHI:
            self.check_jump(instr)

    def check_jump(self, instr: Instr) -> None:
        if not self.loops:
            self.fail("it stands outside any loop")
        loop = self.loops[-1]
        carried = len(instr.args) - 1
        if instr.op is core.CONTINUE:
            self.expect_values(carried, len(loop.opener.args))
        elif loop.leaving < 0:
            loop.leaving = carried
        else:
            self.expect_values(carried, loop.leaving)

    def expect_values(self, given: int, wanted: int) -> None:
        if given != wanted:
            self.fail(f"it carries {given} values where {wanted} are due")

    def close(self, opener: str) -> _Region:
        if not self.regions or self.regions[-1].opener.op.name != opener:
            self.fail(f"there is no open `{opener}`")
        region = self.regions.pop()
        for instr in region.defined:
            self.visible[instr] = False
        return region

    def check_access(self, instr: Instr) -> None:
        op = instr.op
        if op is core.EXTRACT:
            if instr.attrs[0] >= _width(instr.args[0]):
                self.fail("the vector has no such component")
        elif op is machine.EXPORT:
            if self.regions and not self.shader.binding.get("copy_shader"):
                self.fail("it stands inside control flow")
        elif op in _REGISTER_MODES:
            if (_REGISTER_MODES[op], instr.attrs[0]) not in self.declared:
                self.fail(f"no `{_REGISTER_MODES[op]}` variable has location {instr.attrs[0]}")
        elif op is lowered.ARRAY_LOAD or op is lowered.ARRAY_STORE:
            if self.lengths.setdefault(instr.attrs[0], instr.attrs[1]) != instr.attrs[1]:
                self.fail(f"array {instr.attrs[0]} had another length before")
        elif op is deref.DEREF_VAR:
            variable = self.shader.variables[instr.attrs[0]]
            self.reached[instr] = (variable, variable.shape)
        elif op is lowered.RESOURCE:
            variable = self.shader.variables[instr.attrs[0]]
            if variable.mode not in RESOURCE_MODES:
                self.fail(f"{variable.name} is no resource")
            self.reached[instr] = (variable, VEC4)
        elif op.result == DEREF:
            self.check_step(instr)
        elif op.operands.startswith(DEREF):
            for place in range(op.operands.count(DEREF)):
                self.check_use(instr, instr.args[place])

    def check_step(self, instr: Instr) -> None:
        variable, shape = self.reached[instr.args[0]]
        kind = "array" if instr.op is deref.DEREF_ELEMENT else "struct"
        part = instr.attrs[0] if kind == "struct" else 0
        if shape.kind != kind:
            self.fail(f"this part of {variable.name} is no {kind}")
        if not 0 <= part < len(shape.parts):
            self.fail(f"the struct has no member {part}")
        self.reached[instr] = (variable, shape.parts[part])

    def check_use(self, instr: Instr, chain: Instr) -> None:
        variable, shape = self.reached[chain]
        if instr.op is deref.STORE and instr.attrs[0] >> _width(instr.args[1]):
            self.fail("the mask names a channel that the vector lacks")
        if instr.op in deref.INTERPOLATIONS and self.shader.stage != "FS":
            self.fail("only a fragment shader interpolates")
        if variable.mode not in _MODES.get(instr.op, ("sampler",)):
            self.fail(f"it cannot take the `{variable.mode}` variable {variable.name}")
        if shape.kind != "vector":
            self.fail(f"the deref stops at a whole {shape.kind} of {variable.name}")


def _width(values: Instr) -> int:
    """How many components a tuple has."""
    op = values.op
    if op is core.VECTOR:
        return len(values.args)
    if op is machine.ALU_WIDE:
        return values.attrs[1]
    if op in ARITHMETIC_OPS or op is deref.CLOCK:
        return 3 if op is alu.DFREXP else 2
    return 4


def _check_header(shader: Shader) -> None:
    if shader.stage not in STAGES:
        raise InvalidArtifactError(f"unknown shader stage `{shader.stage}`")
    if cause := properties_fault(shader.properties):
        raise InvalidArtifactError(cause)
    for name, value in shader.binding.items():
        if cause := binding_fault(shader, name, value):
            raise InvalidArtifactError(cause)


def binding_fault(shader: Shader, name: str, value: object) -> str:
    if name == "stage" and value != shader.stage:
        return f"the binding's stage must be {shader.stage}"
    wanted = _BINDING_TYPES.get(name)
    if wanted is not None and type(value) is not wanted:
        return f"the binding's {name} is no {wanted.__name__}"
    if wanted is int and isinstance(value, int) and not 0 <= value <= MASK:
        return f"the binding's {name} is out of range"
    return ""


def validate(shader: Shader) -> None:
    _check_header(shader)
    declarations = Declarations(shader.stage)
    for variable in shader.variables:
        declarations.add(variable)
    _Validator(shader).run()
