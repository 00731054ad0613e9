"""What an outside selector, scheduler or allocator can get wrong is named."""

import pytest
from backend_running import encoded

from slotwise.artifacts.bundles.code import Clause
from slotwise.artifacts.bundles.validate import validate
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine import code, operand

# Its blocks end in loop, if, break, endif, endloop and end.
BODY = """
    MOV TEMP[0], CONST[0][0]; BGNLOOP
    FSLT TEMP[1].x, TEMP[0], TEMP[0].yyyy; UIF TEMP[1].xxxx; BRK; ENDIF
    TEX TEMP[0], TEMP[0], SAMP[0], 2D; ENDLOOP; FRC OUT[0], TEMP[0]
"""
STRANGER = operand.register(9999)


def first_group(bundles):
    return bundles.blocks[0][0].groups[0]


def ending(number, new):
    return lambda bundles: setattr(bundles.machine.blocks[number], "ending", new)


FAULTS = {
    "has no known ending": ending(0, 99),
    "must, end the program": ending(-1, code.NEXT),
    "closes nothing": ending(1, code.NEXT),
    "left open": ending(4, code.NEXT),
    "jumps outside a loop": ending(0, code.BREAK),
    "without a PRED_SET": lambda b: b.machine.blocks[1].nodes.pop(),
    "is not one of x, y, z, w": lambda b: b.machine.channels.append(4),
    "outside the GPRs": lambda b: b.machine.arrays.update({0: 1 << 30}),
    "min_gprs": lambda b: b.machine.binding.update(min_gprs=1 << 30),
    "in two vectors": lambda b: b.machine.vectors.append(b.machine.vectors[0]),
    "not in one vector": lambda b: b.machine.vectors.clear(),
    "bad array access": lambda b: b.machine.arrays.update({b.machine.vectors[0][0]: 2}),
    "MOV: %9999 does not exist": lambda b: b.machine.blocks[0].nodes.append(code.move(STRANGER, 0)),
    "differ in their blocks": lambda b: b.blocks.pop(),
    "no channel or no GPR": lambda b: b.gprs.pop(),
    "a channel is not": lambda b: b.channels.__setitem__(0, -1),
    "each fetch and export once": lambda b: b.blocks[-1].pop(),
    "empty or a mixed clause": lambda b: b.blocks[0].append(Clause([], [])),
    "not in order": lambda b: first_group(b).reverse(),
    "block 0: %9999 does not exist": lambda b: first_group(b)[0].sources.append(STRANGER),
}


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_fault_is_named(complaint):
    bundles, _, _ = encoded(BODY, "FRAG")
    validate(bundles)
    FAULTS[complaint](bundles)
    with pytest.raises(InvalidArtifactError, match=complaint):
        validate(bundles)
