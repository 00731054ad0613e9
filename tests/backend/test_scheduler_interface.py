import random

import pytest
from backend_running import context, groups_of, scheduled

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.stages.allocate.allocator import allocate
from slotwise.stages.assembly.decode import decode
from slotwise.stages.check.dataflow import checker as dataflow
from slotwise.stages.check.legality import checker as legality
from slotwise.stages.encode.encoder import encode

BUSY = """
    DCL TEMP[300..311], ARRAY(1)
    TEX TEMP[0], IN[0], SAMP[0], 2D; F2I TEMP[1], TEMP[0]; UARL ADDR[0].x, TEMP[1].xxxx
    MOV TEMP[ADDR[0].x+300](1).xy, IN[1]; UARL ADDR[0].x, TEMP[1].yyyy
    MOV TEMP[ADDR[0].x+300](1).xy, TEMP[0]; UARL ADDR[0].x, TEMP[1].zzzz
    DP3 TEMP[2].x, TEMP[0], CONST[0][0]; DP4 TEMP[2].y, IN[1], CONST[0][40]
    MAD TEMP[2].zw, TEMP[ADDR[0].x+300](1).xyxy, CONST[0][90], CONST[0][150]
    KILL_IF TEMP[2].xyxy; POW TEMP[3], TEMP[2].xxxx, TEMP[2].yyyy
    TXD TEMP[4], TEMP[2], TEMP[0], IN[1], SAMP[0], 2D; LRP OUT[0], TEMP[3], TEMP[4], TEMP[2]
"""


def reasons_after_the_first(body):
    reasons = []

    def pack_block(block):
        while not block.done:
            for op in block.ready:
                if reason := block.group.why_not(op):
                    reasons.append(reason)
                else:
                    block.group.add(op)
            block.next_group()

    scheduled(body, pack_block=pack_block)
    return reasons


@pytest.mark.parametrize(
    ("body", "word"),
    [
        ("RCP OUT[0].x, IN[0].xxxx; RCP OUT[0].y, IN[0].yyyy", "slot"),
        ("MAX OUT[0].x, IN[0], IN[1]; MAX OUT[0].y, IN[2].xxxx, IN[3].xxxx", "read ports"),
        ("MAX OUT[0].x, CONST[0][0], CONST[0][1]; FRC OUT[0].y, CONST[0][2]", "constants"),
        ("FRC OUT[0], IN[0]; FLR OUT[1], IN[0]", "full"),
    ],
)
def test_a_group_says_why_an_op_does_not_fit(body, word):
    assert word in reasons_after_the_first(body)[0]


@pytest.mark.parametrize("target", ["r600", "r700", "evergreen", "cayman"])
@pytest.mark.parametrize("seed", range(6))
def test_whatever_a_scheduler_chooses_is_legal_and_right(target, seed):
    dice = random.Random(seed)

    def pack_block(block):
        for _ in range(2):
            block.restart()
            while not block.done:
                if block.group.is_empty and dice.random() < 0.3:
                    block.issue(block.ready_fetches[:1])
                for op in dice.sample(block.ready, len(block.ready)):
                    eager = dice.random() < 0.5
                    if block.group.fits(op, eager):
                        block.group.add(op, eager)
                block.next_group()

    given = context(target)
    bundles = allocate(scheduled(BUSY, "FRAG", target, pack_block), given)
    binary = encode(bundles, given)
    assembly = decode(binary.code, given.chip)
    legality.check(assembly, given.chip, "FS", binary.binding["gprs"], binary.binding["stack"])
    dataflow.check(bundles, assembly)
    assert len(groups_of(bundles)) >= bundles.metrics["lower_bound"]


def test_a_block_may_end_with_what_a_scheduler_issues():
    def pack_block(block):
        while not block.done:
            block.issue(block.ready_fetches)
            block.next_group()

    assert groups_of(scheduled("TXL OUT[0], IN[0], SAMP[0], 2D", pack_block=pack_block)) == []


def adds_everything(block):
    for op in block.ops:
        block.group.add(op)


def fetches_in_a_group(block):
    block.group.add(block.ready[0])
    block.issue([])


def stops_early(block):
    block.group.add(block.ready[0])
    block.next_group()


@pytest.mark.parametrize(
    ("pack_block", "complaint"),
    [
        (adds_everything, "not ready"),
        (fetches_in_a_group, "in the middle of a group"),
        (stops_early, "1 instructions unscheduled"),
        (lambda block: block.next_group(), "ops are ready"),
        (lambda block: block.issue(block.ready), "not a ready fetch"),
    ],
)
def test_a_scheduler_that_breaks_a_rule_is_told(pack_block, complaint):
    with pytest.raises(InvalidArtifactError, match=complaint):
        scheduled("RCP TEMP[0].x, IN[0].xxxx; FRC OUT[0].x, TEMP[0]", pack_block=pack_block)
