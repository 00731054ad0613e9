"""Instruction selection by LLVM. Control flow stays ours; LLVM sees only the arithmetic.

Precise operations, and those for which LLVM has no single instruction, are carried around it and
get theirs from `direct`'s table. Needs and leaves what `direct` does.
"""

from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.core import UNDEF, VECTOR
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.llvm.process import llvm_process
from slotwise.stages.select.direct import select_instruction
from slotwise.stages.select.llvm.machine_ir import Reader, function_bodies
from slotwise.stages.select.llvm.patterns import lone_operations, open_operations, processor_of
from slotwise.stages.select.llvm.pieces import Cutter, tree_members

SETTINGS: Final = {"time_limit": 120.0}  # seconds for one shader

LLVM: Final = llvm_process(
    "--stop-after=finalize-isel", "--simplify-mir", "--r600-ir-structurize=0"
)
_LEVEL: Final = 0  # higher ones only add IR passes, which repeat the optimiser's work


class _Form:
    """The instruction that LLVM chose for an operation that stood alone."""

    def __init__(self, example: Instr) -> None:
        chosen = example.replacement
        assert chosen is not None
        self._op = chosen.op
        self._mnemonic = chosen.name
        self._order = [example.args.index(arg) for arg in chosen.args]

    def give_to(self, instr: Instr) -> None:
        instr.op, instr.name = self._op, self._mnemonic
        instr.args = [instr.args[k] for k in self._order]


_forms: Final[dict[int, dict[Op, _Form]]] = {}  # by generation


def _lone_forms(context: Context) -> dict[Op, _Form]:
    """LLVM is asked once, since it can only ever give one answer for an operation alone."""
    generation = context.chip.generation
    if generation not in _forms:
        ops = lone_operations(context.chip)
        inputs = [Instr(UNDEF, []) for op in ops for _ in op.operands]
        unused = list(inputs)
        examples = [Instr(op, [unused.pop() for _ in op.operands]) for op in ops]
        code = inputs + examples + [Instr(VECTOR, examples)]
        _selected(Cutter(code, [instr.op in ops for instr in code]), context)
        _forms[generation] = {example.op: _Form(example) for example in examples}
    return _forms[generation]


def select(shader: Shader, context: Context) -> Shader:
    original = shader.code
    forms = _lone_forms(context)
    cutter = Cutter(original, tree_members(original, open_operations(context.chip)))
    selected = _selected(cutter, context) if cutter.pieces[0].writer.lines else []
    selected.sort(key=_position)
    code: list[Instr] = []
    taken = 0
    for position, instr in enumerate(original):
        while taken < len(selected) and selected[taken].number == position:
            selected[taken].line = instr.line
            code.append(selected[taken])
            taken += 1
        if cutter.homes[position] is None:
            form = None if instr.precise else forms.get(instr.op)
            if form is None:
                select_instruction(instr, context.chip)
            else:
                form.give_to(instr)
            code.append(instr)
    _follow_replacements(code)
    shader.code = code
    return shader


def _selected(cutter: Cutter, context: Context) -> list[Instr]:
    """LLVM's instructions, each numbered with the position before which it goes."""
    seconds = float(context.settings.get("time_limit", SETTINGS["time_limit"]))
    text = LLVM.run("generate", (cutter.module(), processor_of(context.chip), _LEVEL), seconds)
    selected: list[Instr] = []
    for piece, body in zip(cutter.pieces, function_bodies(text), strict=True):
        code = Reader(piece, body).code
        # LLVM keeps to the source's order where it can; elsewhere, operands must move up.
        for root in piece.roots:
            assert root.replacement is not None
            root.replacement.number = min(root.replacement.number, root.number)
        for instr in reversed(code):
            for arg in instr.args:
                arg.number = min(arg.number, instr.number)
        selected += code
    return selected


def _position(instr: Instr) -> int:
    return instr.number


def _follow_replacements(code: list[Instr]) -> None:
    for instr in code:
        args = instr.args
        for k, arg in enumerate(args):
            while arg.replacement is not None:  # a root may turn out to be another's leaf
                arg = args[k] = arg.replacement
