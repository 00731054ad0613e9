"""`compile --emit`, and resuming from what it writes."""

import os
from pathlib import Path
from random import Random

import msgpack
import pytest
from driving import FRAGMENT, QUICK, in_a_process, slotwise, write

from slotwise.plugins.hooks import STAGES
from slotwise.plugins.options import Options
from slotwise.workflows.corpus.discovery import STARTER
from slotwise.workflows.pipeline import Pipeline


def test_each_stage_in_a_process_of_its_own_gives_the_same_binary():
    source = previous = Path(STARTER, "scene/point-lights.fs.tgsi")
    for seed, stage in enumerate(STAGES):
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        in_a_process("compile", previous, "--emit", stage, "-o", stage, env=environment)
        previous = stage
    slotwise("compile", previous, "-o", "resumed.bin")
    slotwise("compile", source, "-o", "whole.bin")
    assert Path("resumed.bin").read_bytes() == Path("whole.bin").read_bytes() != b""


@pytest.mark.parametrize("stage", STAGES)
def test_a_saved_artifact_shows_the_same_text(stage):
    write("a.tgsi", FRAGMENT)
    slotwise("compile", "a.tgsi", *QUICK, "--emit", stage, "-o", "saved")
    text = slotwise("compile", "a.tgsi", *QUICK, "--emit", stage).stdout
    assert len(text.splitlines()) > 3
    assert slotwise("compile", "saved", "--emit", stage).stdout == text


def test_an_artifact_brings_its_chip_and_key():
    write("a.tgsi", FRAGMENT)
    choice = ("--target", "r700", "--key", "alpha_to_one=true")
    slotwise("compile", "a.tgsi", *QUICK, *choice, "--emit", "select", "-o", "saved")
    direct = slotwise("compile", "a.tgsi", *QUICK, *choice).stdout
    assert slotwise("compile", "saved", *QUICK).stdout == direct
    assert (
        "made for the chip rv770"
        in slotwise("compile", "saved", "--chip", "cedar", status=1).stderr
    )
    assert "after ssa" in slotwise("compile", "saved", "--emit", "ssa", status=1).stderr


def test_an_artifact_of_another_format_is_refused():
    slotwise("compile", write("a.tgsi", FRAGMENT), "--emit", "ssa", "-o", "saved")
    fields = msgpack.unpackb(Path("saved").read_bytes())
    fields[1], fields[-1] = fields[1] + 1, None
    Path("saved").write_bytes(msgpack.packb(fields))
    assert "emit it again" in slotwise("compile", "saved", status=1).stderr


@pytest.mark.parametrize("stage", STAGES)
def test_a_damaged_artifact_is_refused_and_an_edited_one_gives_no_traceback(stage):
    pipeline = Pipeline(Options.parse(use=["select=direct", "schedule=greedy"], cache=False))
    data = pipeline.compile(FRAGMENT.encode(), stage)[0].result().to_bytes()
    assert "unusable" in pipeline.compile(data[:-3])[0].error.cause
    chance = Random(1)
    for _ in range(25):
        damaged = bytearray(data)
        damaged[chance.randrange(10, len(data) - 6)] ^= chance.randrange(1, 256)
        assert "unusable" in pipeline.compile(bytes(damaged))[0].error.cause
        [compiled] = pipeline.compile(bytes(damaged[:-6]) + msgpack.packb(None))
        assert compiled.error.status == "refused" if compiled.error else compiled.result().show()


def test_emit_llvm_prints_ir():
    assert "fmul" in slotwise("compile", write("a.tgsi", FRAGMENT), "--emit", "llvm").stdout


def test_verify_does_not_count_an_artifact_as_compared():
    slotwise("compile", write("a.tgsi", FRAGMENT), *QUICK, "--emit", "select", "-o", "saved")
    assert "1 not compared, a saved artifact has no source" in slotwise("verify", "saved").stdout
