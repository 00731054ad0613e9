"""`combine` on machine code that is written out, so that no earlier stage has a say."""

import pytest

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Block, Machine, Node
from slotwise.artifacts.machine.text import show_node
from slotwise.stages.select.finish.combine import combine


def value_of(word):
    modifiers = operand.NEG * word.startswith("-") | operand.ABS * ("|" in word)
    word = word.strip("-|")
    if word.startswith("%"):
        return operand.register(int(word[1:])) | modifiers
    return operand.constant(to_bits(float(word))) | modifiers


def node_of(line):
    """`%2 = NAME %0, %1`, where the name may end in _SAT, and in ! if it is precise."""
    dest, _, name, *sources = line.replace(",", "").split()
    plain = name.removesuffix("!").removesuffix("_SAT")
    node = Node(code.ALU, plain, [value_of(dest)], [value_of(word) for word in sources])
    node.clamp, node.precise = "_SAT" in name, name.endswith("!")
    return node


def combined(text):
    """%0 to %2 are inputs, and %8 and %9 are exported."""
    machine = Machine("VS", {})
    machine.channels = [code.ANY_CHANNEL] * 10
    export = Node(code.EXPORT, "EXPORT", [], [operand.register(8), operand.register(9)])
    export.order = code.HAS_EFFECT
    machine.blocks = [Block([*map(node_of, text.split("; ")), export], code.END)]
    combine(machine, set())
    return "; ".join(show_node(node, "%{}".format) for node in machine.blocks[0].nodes[:-1])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("%3 = FRACT %0; %9 = MOV_SAT %3", "%9 = FRACT_SAT %0"),
        ("%3 = TRUNC %0; %9 = MOV -%3", "%9 = TRUNC -%0"),
        ("%3 = ADD %0, %1; %9 = MOV -%3", "%9 = ADD -%0, -%1"),
        ("%8 = FRACT %0; %9 = MOV_SAT %8", "%8 = FRACT %0; %9 = FRACT_SAT %0"),
        ("%3 = FRACT %0; %9 = MUL_IEEE 4, %3", "%9 = FRACT %0 omod=2"),
        ("%3 = TRUNC %0; %9 = MUL_IEEE_SAT %3, -0.5", "%9 = TRUNC_SAT -%0 omod=3"),
        ("%3 = MUL_IEEE! %0, %1; %9 = ADD! %2, -%3", "%9 = MULADD_IEEE -%0, %1, %2"),
        ("%3 = MUL_UINT24 %0, %1; %9 = ADD_INT! %3, %2", "%9 = MULADD_UINT24 %0, %1, %2"),
        ("%3 = MUL %0, %1; %9 = ADD %3, %2", "%9 = MULADD %0, %1, %2"),
        ("%3 = ADD %0, %1; %9 = ADD -%3, %2", "%9 = sum ADD -%0, -%1, %2"),
        ("%3 = MAX_DX10 %0, %1; %9 = MAX_DX10 %3, %2", "%9 = sum MAX_DX10 %0, %1, %2"),
        (
            "%3 = MUL %0, %1; %4 = MUL_IEEE %1, %2; %9 = ADD %3, %4",
            "%3 = MUL %0, %1; %9 = MULADD_IEEE %1, %2, %3",
        ),
        (
            "%3 = FRACT %0; %4 = MUL %3, 2; %9 = MUL_IEEE %4, 4",
            "%4 = FRACT %0 omod=1; %9 = MUL_IEEE %4, 4.",
        ),
    ],
)
def test_what_combines(before, after):
    assert combined(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "%3 = FRACT %0; %9 = MOV -%3",
        "%3 = TRUNC %0; %9 = MOV |%3|",
        "%3 = TRUNC_SAT %0; %9 = MOV -%3",
        "%3 = ADD! %0, %1; %9 = MOV -%3",
        "%3 = AND_INT %0, %1; %9 = MOV_SAT %3",
        "%8 = RECIP_IEEE %0; %9 = MOV_SAT %8",
        "%3 = FRACT %0; %9 = MUL_IEEE -%3, 2.",
        "%3 = FRACT %0; %9 = MUL_IEEE |%3|, 2.",
        "%3 = FRACT %0; %9 = MUL_IEEE! %3, 2.",
        "%3 = FRACT_SAT %0; %9 = MUL_IEEE %3, 2.",
        "%8 = FRACT %0; %9 = MUL_IEEE %8, 2.",
        "%3 = RECIP_IEEE %0; %9 = MUL_IEEE %3, 2.",
        "%3 = CNDE %0, %1, %2; %9 = MUL_IEEE %3, 2.",
        "%3 = MUL_IEEE_SAT %0, %1; %9 = ADD %3, %2",
        "%3 = MUL_IEEE! |%0|, %1; %9 = ADD! %3, %2",
        "%3 = ADD! %0, %1; %9 = ADD %3, %2",
        "%3 = ADD %0, %1; %9 = ADD |%3|, %2",
        "%3 = MAX_DX10 %0, %1; %9 = MAX_DX10 -%3, %2",
    ],
)
def test_what_must_stay_apart(text):
    assert combined(text) == text.replace("!", "")
