"""Which registers become which variables."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Declaration, Operand, Program, input_vertices
from slotwise.artifacts.ssa.variable import VEC4, Shape, Variable

_MODES: Final = {
    "TEMP": "temp",
    "IN": "in",
    "OUT": "out",
    "SV": "system",
    "SAMP": "sampler",
    "SVIEW": "sampler",
    "IMAGE": "image",
    "BUFFER": "buffer",
    "MEMORY": "shared",
}
INTERFACE: Final = ("IN", "OUT", "SV")
_WORD: Final = Shape("vector", 1)


class Place:
    """A variable, and the register that its first element is."""

    def __init__(self, variable: int, first: int, is_array: bool) -> None:
        self.variable = variable
        self.first = first
        self.is_array = is_array


def _array(element: Shape, length: int) -> Shape:
    return Shape("array", length, (element,))


class Layout:
    """Registers form an array only if an instruction indexes them. Other temporaries get no
    variable at all."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.variables: list[Variable] = []
        self.registers: dict[str, dict[int, Place]] = {file: {} for file in _MODES}
        self.arrays: dict[tuple[str, int], Place] = {}  # by ARRAY number; 0 is the whole file
        self.buffers: dict[tuple[str, int], Place] = {}  # of CONST and HWATOMIC
        # Where an index meets resources of several kinds, an array for each file and kind.
        self.alike: dict[tuple[str, str], Place] = {}
        self.all_buffers: Place | None = None  # for an indexed buffer number
        self._indexed: dict[tuple[str, int], int] = {}  # to the line that does it
        self._indexes_buffers = False
        for instruction in program.instructions:
            for operand in instruction.destinations:
                self._note(operand, instruction.line)
            for operand in instruction.sources:
                self._note(operand, instruction.line)
            if instruction.offset is not None:
                self._note(instruction.offset, instruction.line)
        by_file: dict[str, list[Declaration]] = {}
        for declaration in program.declarations:
            by_file.setdefault(declaration.file, []).append(declaration)
        self._views = by_file.get("SVIEW", [])
        for file in _MODES:
            if file in by_file:
                self._place_file(file, sorted(by_file[file], key=_first))
        self._place_constants(by_file.get("CONST", []))
        self._place_counters(by_file.get("HWATOMIC", []))
        self._place_table()

    def _note(self, operand: Operand, line: int) -> None:
        if operand.address is not None:
            self._indexed.setdefault((operand.file, operand.array), line)
        if operand.dimension_address is not None and operand.file == "CONST":
            self._indexes_buffers = True

    def _add(self, variable: Variable, first: int, is_array: bool) -> Place:
        self.variables.append(variable)
        return Place(len(self.variables) - 1, first, is_array)

    def _place_file(self, file: str, declarations: list[Declaration]) -> None:
        # Inputs and outputs differ in more than their number, so they never form one array.
        if (file, 0) in self._indexed and file not in INTERFACE:
            last = max([declaration.last for declaration in declarations])
            whole = declarations[0]._replace(last=last, array=0)
            kinds = self._by_kind(whole, declarations)
            if len(kinds) < 2:
                place = self._place_array(next(iter(kinds.values()), whole))
                self.arrays.update({(file, each.array): place for each in declarations})
                return
            for kind, span in kinds.items():
                self.alike[file, kind] = self._place_array(span)
            self.registers[file].clear()  # each gets a variable of its own, for direct use
        for declaration in declarations:
            if declaration.array and (file, declaration.array) in self._indexed:
                self._place_array(declaration)
            elif file != "TEMP":
                for register in range(declaration.first, declaration.last + 1):
                    if file != "SAMP" or register not in self.registers[file]:  # may be repeated
                        variable = self._variable(declaration, register, 0)
                        self.registers[file][register] = self._add(variable, register, False)

    def _by_kind(self, whole: Declaration, parts: list[Declaration]) -> dict[str, Declaration]:
        """Images differ in their target, and samplers and views in what they return."""
        if whole.file in ("SAMP", "SVIEW"):
            formats = [self.view_format(unit) for unit in range(whole.first, whole.last + 1)]
            return {each: whole._replace(format=each) for each in formats if each}
        spans: dict[str, Declaration] = {}
        for each in parts if whole.file == "IMAGE" else []:
            spans[each.target] = spans.get(each.target, each)._replace(last=each.last, array=0)
        return spans

    def view_format(self, unit: int) -> str:
        for view in self._views:
            if view.first <= unit <= view.last:
                return view.format
        return ""

    def _place_array(self, declaration: Declaration) -> Place:
        file, first = declaration.file, declaration.first
        length = declaration.last - first + 1
        if length > limits.ARRAY_LENGTH:
            cause = f"an indexed array of {length} registers; the limit is {limits.ARRAY_LENGTH}"
            raise ShaderError(cause, self._indexed[file, declaration.array])
        place = self._add(self._variable(declaration, first, length), first, True)
        self.arrays[file, declaration.array] = place
        self.registers[file].update(dict.fromkeys(range(first, first + length), place))
        return place

    def _variable(self, declaration: Declaration, register: int, length: int) -> Variable:
        file = declaration.file
        shape = VEC4 if file in INTERFACE or file == "TEMP" else _WORD
        if length:
            shape = _array(shape, length)
        per_vertex = file == "IN" and self.program.stage == "GS"
        if per_vertex:
            shape = _array(shape, input_vertices(self.program))
        returns = declaration.format
        if file == "SAMP" and not returns:
            returns = self.view_format(register)
        step = register - declaration.first if declaration.semantic else 0
        return Variable(
            f"{file.lower()}{register}",
            _MODES[file],
            shape,
            location=register,
            semantic=declaration.semantic,
            semantic_index=declaration.semantic_index + step,
            interpolation=declaration.interpolation,
            sampling=declaration.sampling,
            mask=15 if file == "TEMP" else declaration.mask,
            invariant=declaration.invariant,
            per_vertex=per_vertex,
            streams=declaration.streams,
            target=declaration.target if file == "IMAGE" else "",
            format=returns,
        )

    def _place_constants(self, declarations: list[Declaration]) -> None:
        spans = _spans(declarations)
        for buffer, (_, last) in spans.items():
            variable = Variable(f"const{buffer}", "uniform", _array(VEC4, last + 1), buffer=buffer)
            self.buffers["CONST", buffer] = self._add(variable, 0, True)
        if self._indexes_buffers:  # the index may be negative, so any buffer may be meant
            first = min(spans)
            longest = max([last for _, last in spans.values()]) + 1
            shape = _array(_array(VEC4, longest), max(spans) - first + 1)
            variable = Variable("consts", "uniform", shape, buffer=first, per_buffer=True)
            self.all_buffers = self._add(variable, 0, True)

    def _place_counters(self, declarations: list[Declaration]) -> None:
        for buffer, (first, last) in _spans(declarations).items():
            shape = _array(_WORD, last - first + 1)
            variable = Variable(f"counters{buffer}", "counter", shape, first, buffer)
            self.buffers["HWATOMIC", buffer] = self._add(variable, first, True)

    def _place_table(self) -> None:
        if ("IMM", 0) in self._indexed:
            rows = self.program.immediates
            data = tuple([word for row in rows for word in row])
            variable = Variable("immediates", "table", _array(VEC4, len(rows)), data=data)
            self.arrays["IMM", 0] = self._add(variable, 0, True)


def _first(declaration: Declaration) -> int:
    return declaration.first


def _spans(declarations: list[Declaration]) -> dict[int, tuple[int, int]]:
    """The first and last register declared in each buffer."""
    spans: dict[int, tuple[int, int]] = {}
    for each in declarations:
        first, last = spans.get(each.dimension, (each.first, each.last))
        spans[each.dimension] = (min(first, each.first), max(last, each.last))
    return dict(sorted(spans.items()))
