"""The rules that machine code keeps, whoever selected it."""

from typing import Final

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node

_NAMEABLE_GPRS: Final = 128
_CLOSES: Final = {
    code.ELSE: (code.IF,),
    code.ENDIF: (code.IF, code.ELSE),
    code.ENDLOOP: (code.LOOP,),
}


def validate(machine: Machine) -> None:
    _validate_nesting(machine)
    _validate_registers(machine)
    vector_of = _validate_vectors(machine)
    for number, block in enumerate(machine.blocks):
        for node in block.nodes:
            for value in (*node.dests, *node.sources, node.address):
                _validate_operand(machine, value, f"block {number}, {node.name}")
            if node.is_transfer:
                _validate_sharing(node, vector_of, f"block {number}, {node.name}")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InvalidArtifactError(fault)


def _validate_nesting(machine: Machine) -> None:
    regions: list[int] = []
    for number, block in enumerate(machine.blocks):
        ending, last = block.ending, number == len(machine.blocks) - 1
        _require(0 <= ending < len(code.EXITS), f"block {number} has no known ending")
        _require((ending == code.END) == last, "only the last block may, and must, end the program")
        if ending in _CLOSES:
            matched = bool(regions) and regions.pop() in _CLOSES[ending]
            _require(matched, f"the {code.EXITS[ending]} of block {number} closes nothing")
        if ending in (code.IF, code.ELSE, code.LOOP):
            regions.append(ending)
        if ending in (code.BREAK, code.CONTINUE):
            _require(code.LOOP in regions, f"block {number} jumps outside a loop")
        if ending == code.IF:
            tested = bool(block.nodes) and block.nodes[-1].name.startswith("PRED_SET")
            _require(tested, f"block {number} branches without a PRED_SET")
    _require(bool(machine.blocks) and not regions, "the control flow is left open")


def _validate_registers(machine: Machine) -> None:
    known = all(code.ANY_CHANNEL <= channel < 4 for channel in machine.channels)
    _require(known, "a channel is not one of x, y, z, w")
    for register, number in (*machine.preloaded.items(), *machine.arrays.items()):
        _require(0 <= register < len(machine.channels), f"%{register} does not exist")
        _require(0 <= number < _NAMEABLE_GPRS, f"%{register} lies outside the GPRs")
    _require(0 <= machine.binding.get("min_gprs", 0) < _NAMEABLE_GPRS, "min_gprs is out of range")


def _validate_vectors(machine: Machine) -> dict[int, int]:
    vector_of: dict[int, int] = {}
    for number, vector in enumerate(machine.vectors):
        for member in vector:
            _require(0 <= member < len(machine.channels), f"%{member} does not exist")
            _require(vector_of.setdefault(member, number) == number, f"%{member} is in two vectors")
        pinned = [machine.channels[m] for m in vector if machine.channels[m] != code.ANY_CHANNEL]
        fits = len(vector) <= 4 and len(pinned) == len(set(pinned))
        _require(fits, f"vector {number} does not fit one GPR")
    return vector_of


def _validate_operand(machine: Machine, value: int, place: str) -> None:
    if operand.is_register(value):
        register = operand.register_of(value)
        _require(register < len(machine.channels), f"{place}: %{register} does not exist")
        whole = value & operand.KIND == operand.REGISTER
        inside = operand.offset_of(value) < machine.arrays.get(register, 0)
        _require(register not in machine.arrays if whole else inside, f"{place}: bad array access")


def _validate_sharing(node: Node, vector_of: dict[int, int], place: str) -> None:
    quads = [node.sources[at : at + 4] for at in range(0, len(node.sources), 4)]
    for quad in (node.dests, *quads):
        registers = [operand.register_of(value) for value in quad if operand.is_register(value)]
        homes = {vector_of.get(register, -1 - register) for register in registers}
        _require(len(homes) <= 1, f"{place}: its operands are not in one vector")
