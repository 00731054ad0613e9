"""The instructions of models 1 to 3."""

from typing import Final

from slotwise.artifacts.program.program import Operand, Program
from slotwise.stages.parse.d3d import textures9
from slotwise.stages.parse.d3d.listing import Listing, Statement
from slotwise.stages.parse.d3d.results9 import SCALES, Results9
from slotwise.stages.parse.d3d.textures9 import Handler
from slotwise.stages.parse.d3d.translator import SHARED_HANDLERS
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.parse.writer import channel_of, magnitude, masked, negated
from slotwise.stages.tgsi.table import OPCODES

_SAME_NAME: Final = "add sub mul mad lrp min max abs frc slt sge dp3 dp4 dst"
_ALIKE: Final = {name: name.upper() for name in _SAME_NAME.split()} | {"dsx": "DDX", "dsy": "DDY"}
# The TGSI opcode, and whether the source's absolute value is taken.
_SCALARS: Final = {
    "rcp": ("RCP", False),
    "rsq": ("RSQ", True),
    "exp": ("EX2", False),
    "expp": ("EX2", False),
    "log": ("LG2", True),
    "logp": ("LG2", True),
    "pow": ("POW", True),
}
# The TGSI opcode, and whether the sources change places.
_COMPARISONS: Final = {
    "lt": ("FSLT", False),
    "gt": ("FSLT", True),
    "ge": ("FSGE", False),
    "le": ("FSGE", True),
    "eq": ("FSEQ", False),
    "ne": ("FSNE", False),
}
_MATRICES: Final = ("m4x4", "m4x3", "m3x4", "m3x3", "m3x2")
_MODIFIERS: Final = ("sat", "pp", "centroid", *SCALES)
_DEFINITIONS: Final = ("def", "defi", "defb")
_MOST_ITERATIONS: Final = 255
_VARIES: Final = -1  # the handler counts the operands


def _alike(t: Results9, name: str) -> None:
    opcode = OPCODES[_ALIKE[name]]
    t.expect_stage(opcode.stage or t.stage)
    t.result(opcode.name, *[t.source(n + 1) for n in range(len(opcode.sources))])


def _scalar(t: Results9, name: str) -> None:
    opcode, absolute = _SCALARS[name]
    first = magnitude(t.scalar(1)) if absolute else t.scalar(1)
    if name == "expp" and t.model[0] == 1:
        opcode = "EXP"
    t.result(opcode, first, *([t.scalar(2)] if name == "pow" else []))


def _move(t: Results9, name: str) -> None:
    opcode = "MOV"
    if t.destination().file == "a":
        opcode = "ARL" if name == "mov" and t.model[0] == 1 else "ARR"
    elif name == "mova":
        raise t.error("mova needs a0")
    t.result(opcode, t.source(1))


def _compare(t: Results9, name: str) -> None:
    t.result("CMP", t.source(1), t.source(3), t.source(2))


def _conditional(t: Results9, name: str) -> None:
    is_colour = t.mask(t.destination().letters) != 8
    if t.statement.coissued and is_colour and t.model < (1, 4):  # as the hardware of the day did
        t.result("MOV", t.source(2))
    else:
        t.result("CND", t.source(2), t.source(3), t.source(1))


def _cross(t: Results9, name: str) -> None:
    t.result("XPD", t.source(1), t.source(2), within=7)


def _dot_plus(t: Results9, name: str) -> None:
    t.result("DP2A", t.source(1), t.source(2), t.scalar(3))


def _normalize(t: Results9, name: str) -> None:
    vector = t.source(1)
    t.result("MUL", vector, t.value("RSQ", t.value("DP3", vector, vector)))


def _lighting(t: Results9, name: str) -> None:
    source = t.source(1)
    factors = t.value("LIT", source)
    t.put("CMP", masked(factors, 4), negated(channel_of(source, 1)), factors, t.floats(0.0))
    t.result("MOV", factors)


def _sign(t: Results9, name: str) -> None:
    t.expect_operands(2, 4)  # the last two were scratch registers
    t.result("SSG", t.source(1))


def _sine_cosine(t: Results9, name: str) -> None:
    t.expect_operands(2, 4)  # model 2 passed the coefficients of a series
    t.result("SCS", t.scalar(1), within=3)


def _matrix(t: Results9, name: str) -> None:
    rows = int(name[3])
    vector, product = t.source(1), t.scratch()
    for row in range(rows):
        t.put(f"DP{name[1]}", masked(product, 1 << row), vector, t.source(2, row))
    t.result("MOV", product, within=(1 << rows) - 1)


def _comparison(t: Results9, first: int) -> tuple[str, Operand, Operand]:
    tests = [suffix for suffix in t.suffixes if suffix in _COMPARISONS]
    if len(tests) != 1:
        raise t.error(f"{t.statement.name} needs one comparison, such as _gt")
    opcode, swapped = _COMPARISONS[tests[0]]
    a, b = t.source(first), t.source(first + 1)
    return (opcode, b, a) if swapped else (opcode, a, b)


def _set_predicate(t: Results9, name: str) -> None:
    if t.destination().file != "p":
        raise t.error("setp needs p0")
    opcode, a, b = _comparison(t, 1)
    t.result(opcode, a, b)


def _test(t: Results9) -> Operand:
    t.expect_operands(2 if t.suffixes else 1)
    if not t.suffixes:
        return t.condition(t.text(0))
    opcode, a, b = _comparison(t, 0)
    return t.value(opcode, a, b)


def _if(t: Results9, name: str) -> None:
    t.do("UIF", _test(t))
    t.open_block()


def _break(t: Results9, name: str) -> None:
    if not t.is_inside("loop", "rep"):
        raise t.error(f"{name} outside loop or rep")
    if name == "break" and not t.suffixes:
        t.expect_operands(0)
        t.do("BRK")
    else:
        t.only_if(_test(t), "BRK")


def _loop(t: Results9, name: str) -> None:
    """There is one aL, which subroutines see too. Each loop puts back the value that it found."""
    counts = t.name(t.text(1 if name == "loop" else 0))
    if counts.file != "i" or (name == "loop" and t.text(0) != "al"):
        raise t.error(f"expected `{'loop aL, i#' if name == 'loop' else 'rep i#'}`")
    control = t.read(counts)
    if name == "loop":
        outer, counter = t.temporary(), t.zeroed("al", 0)
        t.put("MOV", outer, counter)
        t.put("MOV", counter, channel_of(control, 1))
        t.loops.append((outer, channel_of(control, 2)))
    t.open_counted_loop(t.value("IMIN", control, t.integers(_MOST_ITERATIONS)))
    t.open_block()


def _end_loop(t: Results9, name: str) -> None:
    t.close_block(name.removeprefix("end"))
    if name == "endrep":
        t.do("ENDLOOP")
        return
    (outer, step), counter = t.loops.pop(), t.zeroed("al", 0)
    t.put("UADD", counter, counter, step)
    t.do("ENDLOOP")
    t.put("MOV", counter, outer)


def _call(t: Results9, name: str) -> None:
    if name == "callnz":
        t.do("UIF", t.condition(t.text(1)))
    t.call(t.text(0))
    if name == "callnz":
        t.do("ENDIF")


def _return(t: Results9, name: str) -> None:
    if t.blocks:
        raise t.error(f"{t.listing.name} allows ret only at the end of a routine")
    t.leave()


_WRITING: Final[dict[str, tuple[int, Handler]]] = {
    **{name: (len(OPCODES[opcode].sources) + 1, _alike) for name, opcode in _ALIKE.items()},
    **{name: (3 if name == "pow" else 2, _scalar) for name in _SCALARS},
    **dict.fromkeys(_MATRICES, (3, _matrix)),
    "mov": (2, _move),
    "mova": (2, _move),
    "cmp": (4, _compare),
    "cnd": (4, _conditional),
    "crs": (3, _cross),
    "dp2add": (4, _dot_plus),
    "nrm": (2, _normalize),
    "lit": (2, _lighting),
    "sgn": (_VARIES, _sign),
    "sincos": (_VARIES, _sine_cosine),
    "setp": (3, _set_predicate),
    "texkill": (1, textures9.kill),
}
_FLOW: Final[dict[str, tuple[int, Handler]]] = {
    "if": (_VARIES, _if),
    **SHARED_HANDLERS,
    "break": (_VARIES, _break),
    "breakp": (1, _break),
    "loop": (2, _loop),
    "rep": (1, _loop),
    "endloop": (0, _end_loop),
    "endrep": (0, _end_loop),
    "call": (1, _call),
    "callnz": (2, _call),
    "ret": (0, _return),
    "phase": SHARED_HANDLERS["nop"],  # it only told the hardware of the day where to loop back
}
_ANYWHERE: Final = (
    *_WRITING,
    *_FLOW,
    *textures9.BEFORE_PS_1_4,
    *textures9.PS_1_4,
    *textures9.LATER,
)


def _instruction(t: Results9, handlers: dict[str, tuple[int, Handler]]) -> None:
    name, *t.suffixes = t.statement.name.split("_")
    if name not in handlers:
        if name in _ANYWHERE:
            raise t.error(f"{t.listing.name} has no {name}")
        raise t.error(unknown("instruction", name, [*handlers, "dcl", *_DEFINITIONS]))
    allowed = () if name in _FLOW else _MODIFIERS
    compares = name in ("if", "break", "setp")
    for suffix in t.suffixes:
        if suffix not in (_COMPARISONS if compares else allowed):
            raise t.error(f"{name} takes no _{suffix[:20]}")
    if t.statement.arguments or (t.statement.predicate and name in _FLOW):
        raise t.error(f"{name} takes nothing in parentheses")
    if t.statement.coissued and not t.is_ps1:
        raise t.error(f"{t.listing.name} has no co-issue")
    count, handler = handlers[name]
    if count != _VARIES:
        t.expect_operands(count)
    handler(t, name)


def _is_declaration(statement: Statement) -> bool:
    return statement.name in _DEFINITIONS or statement.name.partition("_")[0] == "dcl"


def translate(listing: Listing, samplers: dict[int, str]) -> Program:
    """`samplers` gives the targets that ps_1_x leaves to the application."""
    t = Results9(listing)
    textures = textures9.LATER
    if t.is_ps1:
        textures = textures9.PS_1_4 if t.model == (1, 4) else textures9.BEFORE_PS_1_4
        t.samplers.update(samplers)
        t.on_exit(t.varying("OUT", "COLOR", 0, 15), t.zeroed("r", 0))
    handlers = _WRITING | _FLOW | textures
    for statement in filter(_is_declaration, listing.statements):  # they hold from the start
        t.begin(statement)
        if statement.name in _DEFINITIONS:
            t.define(statement.name)
        else:
            t.declare_register(statement.name.split("_")[1:])
    body = [statement for statement in listing.statements if not _is_declaration(statement)]
    for position, statement in enumerate(body):
        t.begin(statement)
        t.holds_back = position + 1 < len(body) and body[position + 1].coissued
        _instruction(t, handlers)
        if not t.holds_back:
            t.release()
    return t.finish()
