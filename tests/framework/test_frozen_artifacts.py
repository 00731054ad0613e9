"""Artifacts saved by an earlier release still compile to code that does what their source says.

`frozen/*.b64` are never made again. Each is `compile --emit STAGE -o FILE` of the shader beside
them, through zlib and base64, and is named for its stage and format.
"""

import base64
import zlib
from importlib import import_module
from pathlib import Path

import pytest
from compiling import compiled, pipeline

from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.verdict import RIGHT
from slotwise.plugins.hooks import STAGES
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify
from slotwise.workflows.runner.artifact import module_for

FROZEN = Path(__file__).parent / "frozen"


@pytest.mark.parametrize("path", sorted(FROZEN.glob("*.b64")), ids=lambda path: path.stem)
def test_resuming_gives_right_code(path):
    [resumed] = pipeline().compile(zlib.decompress(base64.b64decode(path.read_text())))
    source = compiled((FROZEN / "point-lights.fs.tgsi").read_text(), until="parse")
    verdict = verify(source, resumed.result().value, TARGETS["evergreen"], ShaderKey(), None)
    assert verdict.status == RIGHT, verdict.detail


@pytest.mark.parametrize("stage", STAGES)
def test_the_current_format_is_frozen(stage):
    version = import_module(module_for(stage, "flat")).FORMAT
    assert (FROZEN / f"{stage}-{version}.b64").is_file()
