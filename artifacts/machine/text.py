"""Machine code as text."""

from collections.abc import Callable

from slotwise.artifacts.bits import to_float
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node

Namer = Callable[[int], str]


def show(machine: Machine) -> str:
    def name(register: int) -> str:
        channel = machine.channels[register]
        return f"%{register}" + ("" if channel == code.ANY_CHANNEL else "." + "xyzw"[channel])

    lines = [f"machine {machine.stage}"]
    lines += [f"preloaded {name(value)} in R{gpr}" for value, gpr in machine.preloaded.items()]
    lines += [f"array {name(array)}[{length}]" for array, length in machine.arrays.items()]
    lines += ["vector " + " ".join(map(name, vector)) for vector in machine.vectors]
    for block in machine.blocks:
        lines += ["  " + show_node(node, name) for node in block.nodes]
        lines.append(code.EXITS[block.ending])
    return "\n".join(lines) + "\n"


def show_node(node: Node, name: Namer) -> str:
    sources = [show_operand(source, name) for source in node.sources]
    mnemonic = node.name + ("_SAT" if node.clamp else "")
    if node.is_sum:
        pairs = zip(sources[::2], sources[1::2], strict=True)
        sources = [left if right == "_" else f"{left} * {right}" for left, right in pairs]
        mnemonic = f"{code.KINDS[node.kind]} {mnemonic}"
    words = [mnemonic, ", ".join(sources), *(f"{field}={value}" for field, value in node.fields)]
    if node.address != operand.NONE:
        words.append(f"AR={show_operand(node.address, name)}")
    if any(dest != operand.NONE for dest in node.dests):
        words.insert(0, " ".join(show_operand(dest, name) for dest in node.dests) + " =")
    return " ".join(word for word in words if word)


def show_operand(value: int, name: Namer) -> str:
    text = _show_unmodified(value, name)
    if value & operand.ABS:
        text = f"|{text}|"
    return f"-{text}" if value & operand.NEG else text


def _show_unmodified(value: int, name: Namer) -> str:
    kind = value & operand.KIND
    if kind == operand.REGISTER:
        return name(operand.register_of(value))
    if operand.is_register(value):
        relative = "AR+" if kind == operand.INDEXED else ""
        return f"{name(operand.register_of(value))}[{relative}{operand.offset_of(value)}]"
    if kind == operand.CONSTANT:
        bits = operand.payload(value)
        looks_float = 0 < bits >> 23 & 255 < 255
        return f"{to_float(bits):#.9g}".rstrip("0") if looks_float else hex(bits)
    select, channel = operand.select_of(value), "xyzw"[operand.channel_of(value)]
    if kind == operand.KCACHE:
        buffer, index = divmod(select, operand.BUFFER_VECTORS)
        return f"C{buffer}[{index}].{channel}"
    return f"sel{select}.{channel}" if kind == operand.SPECIAL else "_"
