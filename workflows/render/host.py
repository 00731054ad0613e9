"""Runs a vertex or fragment shader as native code, through llvmlite's JIT."""

import ctypes
from typing import Any, Final

import llvmlite.binding as llvm

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import REGISTERS
from slotwise.artifacts.ssa.ops import core, deref
from slotwise.artifacts.ssa.shader import Shader
from slotwise.stages.interpret import sampling
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.interpret.run import Run
from slotwise.stages.llvm.convert import convert
from slotwise.stages.llvm.target import Access
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.world.case import QUAD, Case
from slotwise.stages.world.outcome import STEP_LIMIT, Outcome, RunError
from slotwise.workflows.render import host_target
from slotwise.workflows.render.host_target import HostTarget

_ASK: Final = ctypes.CFUNCTYPE(None, ctypes.c_int32)
_MAIN: Final = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4, _ASK, ctypes.c_void_p)
_MOST_PASSES: Final = 64
_QUESTION_VECTORS: Final = 8  # room for the operands of any texture instruction
_OF_ONE_LANE: Final = {core.KILL, *deref.TEXTURE_OPS} - {deref.QUERY_LOD}


def _vectors(count: int) -> Any:
    return (ctypes.c_uint32 * (4 * count))()


def _words_of(register: int) -> slice:
    return slice(4 * register, 4 * register + 4)


def jit(text: str) -> Any:
    """An engine that holds the module as native code."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=1, jit=True
    )
    # In the global context: one of its own could be collected before the engine, which crashes.
    module = llvm.parse_assembly(text)
    module.verify()
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine


class HostShader:
    """Lanes run one after another. Derivatives use the neighbours' values from the pass before,
    so a quad that takes any is run until those values stop changing.
    """

    def __init__(self, lowered: Shader) -> None:
        if lowered.stage not in ("VS", "FS"):
            raise ShaderError("only vertex and fragment shaders run on the host")
        target = HostTarget()
        self._engine = jit(convert(lowered, target))
        self._main = _MAIN(self._engine.get_function_address("main"))
        self._questions = target.questions
        # If so, a case must be one quad.
        self.reads_neighbours = any(each.op not in _OF_ONE_LANE for each in target.questions)
        self._system = {v.location: v.semantic for v in lowered.variables if v.mode == "system"}
        self._written = [v.location for v in lowered.variables if v.mode == "out"]
        self._inputs = _vectors(host_target.INPUT_VECTORS)
        self._outputs = _vectors(REGISTERS["OUT"])
        self._constants = _vectors(host_target.CONSTANT_VECTORS)
        self._loaded: object = None  # the constants that it holds; cases may share them

    def run(self, case: Case) -> Outcome:
        """Inputs and constants that the case leaves out keep whatever they held."""
        if case.constants is not self._loaded:
            self._loaded = case.constants
            for buffer, vectors in case.constants.items():
                for index, vector in vectors.items():
                    start = 4 * (buffer * host_target.BUFFER_VECTORS + index)
                    self._constants[start : start + 4] = vector
        differenced: dict[tuple[int, int], list[int]] = {}
        for _ in range(_MOST_PASSES):
            answers = _Pass(case, self._questions, differenced)
            self._run_lanes(case, answers)
            if answers.differenced == differenced:
                return answers.run.outcome
            differenced = answers.differenced
        raise RunError(f"its derivatives are nested more than {_MOST_PASSES} deep")

    def _run_lanes(self, case: Case, answers: "_Pass") -> None:
        registers = dict(case.inputs)
        for location, semantic in self._system.items():
            if semantic in case.system:
                registers[host_target.SYSTEM_VALUES + location] = case.system[semantic]
        given = [(_words_of(register), lanes) for register, lanes in registers.items()]
        outcome = answers.run.outcome
        taken = [(_words_of(each), outcome.output(("out", each))) for each in self._written]
        inputs, outputs, steps = self._inputs, self._outputs, ctypes.c_uint32()
        arguments = (inputs, outputs, self._constants, ctypes.byref(steps))
        for lane in range(case.lanes):
            for words, lanes in given:
                inputs[words] = lanes[lane]
            ctypes.memset(outputs, 0, ctypes.sizeof(outputs))
            steps.value = STEP_LIMIT
            answers.begin(lane)
            self._main(*arguments, answers.ask, answers.question)
            if steps.value == 0:
                raise RunError("it passed the step limit")
            for words, lanes in taken:
                lanes[lane] = outputs[words]


class _Pass:
    """Answers the questions of a case's lanes, in the interpreter's model of the world."""

    def __init__(
        self, case: Case, questions: list[Access], before: dict[tuple[int, int], list[int]]
    ) -> None:
        self.run = Run(case, Rounding(TARGETS["evergreen"]))
        self.question = _vectors(_QUESTION_VECTORS)
        self.ask = _ASK(self._answer)
        # What each lane took a derivative of, by question and by how often it has been asked.
        self.differenced: dict[tuple[int, int], list[int]] = {}
        self._before = before
        self._questions = questions
        self._alone = Run(Case(lanes=1), self.run.rounding)
        self._alone.case.textures = case.textures
        self._lane = 0
        self._asked: dict[int, int] = {}

    def begin(self, lane: int) -> None:
        self._lane = lane
        self._asked = {}

    def _answer(self, number: int) -> None:
        access, run, lane = self._questions[number], self.run, self._lane
        op, operands = access.op, self.question[: len(access.operands)]
        if op is core.KILL:
            run.outcome.killed[lane] |= operands[0] != 0
        elif op in deref.TEXTURE_OPS:
            texel = sampling.texture(self._alone, op, access.attrs, [[bits] for bits in operands])
            self.question[:4] = [channel[0] & MASK for channel in texel]
        elif op is deref.DDX or op is deref.DDY:
            times = self._asked[number] = self._asked.get(number, 0) + 1
            self.differenced.setdefault((number, times), [0] * QUAD)[lane] = operands[0]
            values = self._before.get((number, times), [0] * QUAD)
            slopes = run.derivative(values, op is deref.DDY, bool(access.attrs[0]))
            self.question[0] = slopes[lane] & MASK
        else:
            register, channel = access.attrs
            place = [run.uniform(bits) for bits in operands]
            values = sampling.interpolate(run, run.uniform(register), channel, place)
            self.question[0] = values[lane] & MASK
