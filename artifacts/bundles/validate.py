"""The shape that scheduled code keeps. Whether it is legal and right is judged on the binary."""

from slotwise.artifacts.bundles.code import Bundles, Slot
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine.operand import is_register, register_of
from slotwise.artifacts.machine.validate import validate as validate_machine


def validate(bundles: Bundles) -> None:
    machine, registers = bundles.machine, len(bundles.channels)
    validate_machine(machine)
    if len(bundles.blocks) != len(machine.blocks):
        raise InvalidArtifactError("the schedule and the machine code differ in their blocks")
    if registers < len(machine.channels) or len(bundles.gprs) not in (0, registers):
        raise InvalidArtifactError("some register has no channel or no GPR")
    if any(not 0 <= channel < 4 for channel in bundles.channels):
        raise InvalidArtifactError("a channel is not one of x, y, z, w")
    for number, (block, clauses) in enumerate(zip(machine.blocks, bundles.blocks, strict=True)):
        issued = sorted(at for clause in clauses for at in clause.nodes)
        if issued != [at for at, node in enumerate(block.nodes) if node.is_transfer]:
            raise InvalidArtifactError(f"block {number} does not issue each fetch and export once")
        for clause in clauses:
            if bool(clause.groups) == bool(clause.nodes):
                raise InvalidArtifactError(f"block {number} has an empty or a mixed clause")
            for group in clause.groups:
                _validate_group(group, registers, number)


def _validate_group(group: list[Slot], registers: int, block: int) -> None:
    places = [slot.slot for slot in group]
    if not places or places != sorted(set(places) & {0, 1, 2, 3, 4}):
        raise InvalidArtifactError(f"block {block} has a group whose slots are not in order")
    for slot in group:
        for value in (slot.dest, *slot.sources):
            if is_register(value) and register_of(value) >= registers:
                raise InvalidArtifactError(f"block {block}: %{register_of(value)} does not exist")
