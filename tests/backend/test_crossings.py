from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Block, Machine, move
from slotwise.artifacts.machine.operand import constant, register
from slotwise.stages.allocate.crossings import Crossings


def crossings(*blocks):
    """A block is its ending, the registers that it reads, and those that it then writes."""
    machine = Machine("VS", {})
    machine.channels = [code.ANY_CHANNEL] * 10
    for ending, reads, writes in blocks:
        nodes = [move(register(9), register(each)) for each in reads]
        nodes += [move(register(each), constant(0)) for each in writes]
        machine.blocks.append(Block(nodes, ending))
    return Crossings(machine)


def test_the_longest_idle_value_is_spilled_first():
    found = crossings(
        (code.NEXT, [], [0, 1, 2]),
        (code.NEXT, [0, 2], []),
        (code.NEXT, [2], []),
        (code.END, [1, 2], []),
    )
    assert found.most == 3
    assert [found.victims(budget) for budget in (3, 2, 1)] == [[], [1], [1, 2]]
    assert [found.leaves(0, block) for block in (0, 1)] == [True, False]


def test_a_value_lives_through_a_loop_that_it_enters():
    found = crossings(
        (code.LOOP, [], [0]),
        (code.NEXT, [0], []),
        (code.NEXT, [], [1]),
        (code.ENDLOOP, [1], []),
        (code.END, [], []),
    )
    assert found.most == 2
    assert found.leaves(1, 3)  # a branch may skip its write in the next round
