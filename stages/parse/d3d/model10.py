"""The control flow of models 4 and 5, and the walk over their statements."""

import re
from typing import Final

from slotwise.artifacts.program.program import Program
from slotwise.stages.parse.d3d import arithmetic10, declarations10, resources10
from slotwise.stages.parse.d3d.listing import Listing
from slotwise.stages.parse.d3d.registers10 import Registers10
from slotwise.stages.parse.d3d.resources10 import Handler
from slotwise.stages.parse.d3d.translator import SHARED_HANDLERS, address_of
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.parse.writer import channel_of

_DECORATIONS: Final = re.compile(r"_(?:sat|aoffimmi|indexable)(?=_|$)")
_UNSUPPORTED: Final = {
    **dict.fromkeys(("imm_atomic_alloc", "imm_atomic_consume"), "buffers have no hidden counter"),
    "samplepos": "the driver gives no sample positions of a view",
}
_OPENERS: Final = {"loop": "BGNLOOP", "switch": "SWITCH"}
# The kinds of a memory barrier: all four memories, and perhaps only within the group.
_EVERY_MEMORY: Final = 15
_GROUP_MEMORY: Final = _EVERY_MEMORY | 16
_LAST_INTERFACE: Final = 255  # that an index may reach


def _if(t: Registers10, name: str) -> None:
    test = channel_of(t.source(0), 0)
    t.do("UIF", test if name.endswith("_nz") else t.value("USEQ", test, t.integers(0)))
    if name.startswith("if"):
        t.open_block()


def _open(t: Registers10, name: str) -> None:
    t.do(_OPENERS[name], *([t.source(0)] if name == "switch" else []))
    t.open_block()


def _close(t: Registers10, name: str) -> None:
    t.close_block(name.removeprefix("end"))
    t.do(name.upper())


def _case(t: Registers10, name: str) -> None:
    t.do(name.upper(), *([t.source(0)] if name == "case" else []))


def _jump(t: Registers10, name: str) -> None:
    if name == "ret":
        t.leave()
    elif name == "call":
        t.call(t.text(len(t.statement.operands) - 1))
    elif name == "discard":
        t.expect_stage("FS")
        t.do("KILL")
    elif name == "break" and t.is_inside("loop", "switch"):
        t.do("BRK")
    elif t.is_inside("loop"):
        t.do("CONT")
    else:
        raise t.error(f"{name} outside a loop")


def _conditional_jump(t: Registers10, name: str) -> None:
    _if(t, name)
    _jump(t, name.partition("_")[0].removesuffix("c"))
    t.do("ENDIF")


def _virtual_call(t: Registers10, name: str) -> None:
    interface = t.name(t.text(0))
    tables = t.members.get(f"{interface.file}{interface.number}")
    if interface.file != "fp" or tables is None or len(interface.indices) != 2:
        raise t.error(f"`{t.text(0)}` is no call site of a declared interface")
    index, offset = t.index(interface.indices[0])
    site = t.integer(interface.indices[1])
    choice = t.constant(declarations10.INTERFACES, interface.number + offset)
    if index is not None:
        t.constant(declarations10.INTERFACES, _LAST_INTERFACE)
        choice = choice._replace(address=address_of(index))
    # Any other choice takes the last class, so that some function always runs.
    t.do("SWITCH", channel_of(choice, 0))
    for position, table in enumerate(tables):
        functions = t.members.get(table, [])
        if not 0 <= site < len(functions):
            raise t.error(f"{table[:30]} has no function {site}")
        if position + 1 < len(tables):
            t.do("CASE", t.integers(position))
        else:
            t.do("DEFAULT")
        t.call(functions[site])
        t.do("BRK")
    t.do("ENDSWITCH")


def _geometry(t: Registers10, name: str) -> None:
    t.expect_stage("GS")
    if name.endswith("_stream") and t.text(0) != "m0":
        raise t.error("only stream m0 is supported")
    if "emit" in name:
        t.copy_outputs()
        t.do("EMIT", t.integers(0))
    if "cut" in name:
        t.do("ENDPRIM", t.integers(0))


def _synchronize(t: Registers10, name: str) -> None:
    t.do("MEMBAR", t.integers(_EVERY_MEMORY if "_uglobal" in name else _GROUP_MEMORY))
    if name.endswith("_t"):
        t.expect_stage("CS")
        t.do("BARRIER")


_HANDLERS: Final[dict[str, tuple[int, Handler]]] = {
    **arithmetic10.HANDLERS,
    **resources10.HANDLERS,
    "if_z": (1, _if),
    "if_nz": (1, _if),
    **SHARED_HANDLERS,
    "loop": (0, _open),
    "endloop": (0, _close),
    "switch": (1, _open),
    "endswitch": (0, _close),
    "case": (1, _case),
    "default": (0, _case),
    **dict.fromkeys(("break", "continue", "ret"), (0, _jump)),
    "call": (1, _jump),
    **{
        f"{jump}_{test}": (2 if jump == "callc" else 1, _conditional_jump)
        for jump in ("breakc", "continuec", "retc", "callc", "discard")
        for test in ("z", "nz")
    },
    "fcall": (1, _virtual_call),
    **dict.fromkeys(("emit", "cut", "emit_then_cut", "emitthencut"), (0, _geometry)),
    **dict.fromkeys(("emit_stream", "cut_stream", "emitthencut_stream"), (1, _geometry)),
    **{
        f"sync{uav}{shared}{threads}": (0, _synchronize)
        for uav in ("", "_uglobal", "_ugroup")
        for shared in ("", "_g")
        for threads in ("", "_t")
    },
}


def _instruction(t: Registers10) -> None:
    statement = t.statement
    name = statement.name if statement.name in _HANDLERS else _DECORATIONS.sub("", statement.name)
    if name in _UNSUPPORTED:
        raise t.error(f"{name} is not supported: {_UNSUPPORTED[name]}")
    if name not in _HANDLERS:
        raise t.error(unknown("instruction", name, _HANDLERS))
    if statement.coissued or statement.predicate:
        raise t.error(f"{t.listing.name} has neither co-issue nor predicates")
    t.saturates = "_sat" in statement.name
    count, handler = _HANDLERS[name]
    t.expect_operands(count)
    start = len(t.program.instructions)
    handler(t, name)
    if statement.precise:
        for instruction in t.program.instructions[start:]:
            instruction.precise = True


def translate(listing: Listing) -> Program:
    t = Registers10(listing)
    for statement in listing.statements:
        if statement.name.startswith("dcl_"):
            t.begin(statement)
            declarations10.declare(t)
    declarations10.bind_distances(t)
    for statement in listing.statements:
        if not statement.name.startswith("dcl_"):
            t.begin(statement)
            _instruction(t)
    return t.finish()
