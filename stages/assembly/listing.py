"""The disassembly of a program."""

from typing import Final

from slotwise.artifacts.bits import to_bits, to_float
from slotwise.stages.assembly.model import Alu, Assembly, Cf, Fetch, Group, Lock, Source
from slotwise.stages.target import operands
from slotwise.stages.target.alu_ops import FLOAT_IN, NO_RESULT, SLOT_NAMES
from slotwise.stages.target.cf_ops import BRANCH, EXPORT, EXPORT_TYPES, MEMORY, RAT, RAT_NAMES
from slotwise.stages.target.limits import GPRS
from slotwise.stages.target.words import DST_SELS, EXPORT_SELS, SRC_SELS

_SELECTS: Final = "xyzw01?_"
_OMODS: Final = ("", "*2", "*4", "/2")
_NAMED_SELECTS: Final = {
    operands.PS: "PS",
    operands.WAVE_ID: "WAVE_ID",
    operands.ENGINE_ID: "ENGINE_ID",
    operands.LDS_QUEUE_PEEK: "LDS_QUEUE",
    operands.LDS_QUEUE_POP: "LDS_QUEUE_POP",
}


def show(assembly: Assembly) -> str:
    """CF instructions are numbered as branches name them, groups through the whole program."""
    lines: list[str] = []
    number = 0
    for index, cf in enumerate(assembly.cf):
        lines.append(f"{index:<4} {show_cf(cf)}")
        for group in cf.groups:
            for position, alu in enumerate(group.instrs):
                label = "" if position else str(number)
                lines.append(f"{label:>9} {SLOT_NAMES[alu.slot]}: {show_alu(alu, group, cf)}")
            number += 1
        lines.extend(f"{'':13}{show_fetch(fetch)}" for fetch in cf.fetches)
    return "\n".join(lines) + "\n"


def show_cf(cf: Cf) -> str:
    fields = dict(cf.fields)
    parts = [cf.op.name]
    if cf.op.kind == BRANCH:
        parts.append(f"@{cf.target}")
    elif cf.op.kind == EXPORT and cf.get("type") < len(EXPORT_TYPES):
        fields.pop("elem_size", 0)
        parts.append(f"{EXPORT_TYPES[fields.pop('type', 0)]} {fields.pop('array_base', 0)},")
        parts.append(_swizzled(fields, "rw_gpr", list(EXPORT_SELS)))
    elif cf.op.kind in (MEMORY, RAT):
        if cf.op.kind == RAT and cf.get("rat_inst") in RAT_NAMES:
            parts.append(RAT_NAMES[fields.pop("rat_inst")])
        mask = fields.pop("comp_mask", 0)
        channels = "".join(_SELECTS[chan] if mask >> chan & 1 else "_" for chan in range(4))
        parts.append(f"{_register(fields.pop('rw_gpr', 0), False)}.{channels}")
    for lock in cf.locks:
        if lock.lines:
            first = lock.line * operands.KCACHE_LINE
            last = first + lock.lines * operands.KCACHE_LINE - 1
            parts.append(f"{_buffer(lock)}[{first}..{last}]")
    return " ".join(parts + _named(fields) + ([] if cf.barrier else ["no_barrier"]))


def show_alu(alu: Alu, group: Group, clause: Cf) -> str:
    parts = [_source(source, alu, group, clause.locks) for source in alu.sources]
    if alu.write or alu.dst_gpr or not alu.op.traits & NO_RESULT:
        is_named = alu.write or alu.op.traits & NO_RESULT
        register = _register(alu.dst_gpr, alu.dst_rel) if is_named else "_"
        parts.insert(0, f"{register}.{_SELECTS[alu.dst_chan]}")
    name = alu.op.name + _OMODS[alu.omod] + ("_sat" if alu.clamp else "")
    rest = {
        "swizzle": alu.bank_swizzle,
        "update_exec_mask": int(alu.update_exec_mask),
        "update_pred": int(alu.update_pred),
        "pred_sel": alu.pred_sel,
        "index_mode": alu.index_mode,
        "offset": alu.lds_offset,
    }
    return "  ".join([f"{name:<15} {', '.join(parts)}", *_named(rest)]).rstrip()


def show_fetch(fetch: Fetch) -> str:
    fields = dict(fetch.fields)
    destination = _swizzled(fields, "dst_gpr", list(DST_SELS))
    source = _swizzled(fields, "src_gpr", list(SRC_SELS)[: fetch.source_channels() or 1])
    return " ".join([f"{fetch.op.name:<15} {destination}, {source}", *_named(fields)])


def _named(fields: dict[str, int]) -> list[str]:
    return [f"{name}={value}" for name, value in fields.items() if value]


def _swizzled(fields: dict[str, int], register: str, selects: list[str]) -> str:
    """Takes what it shows out of `fields`."""
    channels = "".join(_SELECTS[fields.pop(name, 0)] for name in selects)
    return f"{_register(fields.pop(register, 0), False)}.{channels}"


def _register(number: int, is_relative: bool) -> str:
    if is_relative:
        return f"R[{number}+AR]"
    return f"R{number}" if number < GPRS else f"T{number - GPRS}"


def _buffer(lock: Lock) -> str:
    return f"CB{lock.bank}" + (f"+IDX{lock.index_mode - 1}" if lock.index_mode else "")


def _source(source: Source, alu: Alu, group: Group, locks: list[Lock]) -> str:
    text = _operand(source, alu, group, locks)
    if source.absolute:
        text = f"|{text}|"
    return f"-{text}" if source.neg else text


def _operand(source: Source, alu: Alu, group: Group, locks: list[Lock]) -> str:
    sel, channel = source.sel, _SELECTS[source.chan]
    number = operands.kcache_set(sel)
    if sel < operands.GPR_SELECTS:
        return f"{_register(sel, source.rel)}.{channel}"
    if 0 <= number < len(locks):
        index = locks[number].line * operands.KCACHE_LINE + sel - operands.KCACHE_BASES[number]
        return f"{_buffer(locks[number])}[{index}].{channel}"
    if sel == operands.LITERAL and source.chan < len(group.literals):
        return f"[{_constant(group.literals[source.chan], alu)}]"
    if sel in operands.INLINE_VALUES:
        return _constant(operands.INLINE_VALUES[sel], alu)
    if sel == operands.PV:
        return f"PV.{channel}"
    if sel >= operands.FIRST_PARAMETER:
        return f"Param{sel - operands.FIRST_PARAMETER}.{channel}"
    return _NAMED_SELECTS.get(sel, f"?{sel}.{channel}")


def _constant(bits: int, alu: Alu) -> str:
    """Bits have no type, so this goes by what is likely: ordinary floats, small integers."""
    may_be_float = alu.op.traits & FLOAT_IN or alu.op.name.startswith("CND")
    if may_be_float and 1e-20 < abs(to_float(bits)) < 1e20:
        short = float(f"{to_float(bits):.8g}")
        return repr(short if to_bits(short) == bits else float(f"{to_float(bits):.9g}"))
    return str(bits) if bits < 0x10000 else f"{bits:#010x}"
