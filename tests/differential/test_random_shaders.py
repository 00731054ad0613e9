"""Random shaders: the simulator must agree with the interpreter."""

import random

import pytest
from harness import SELECTORS, verdict

from slotwise.artifacts.verdict import RIGHT
from slotwise.stages.target.chips import TARGETS
from slotwise.workflows.generate.shader import generate

SEEDS = 6
CONFIGURATIONS = [(target, selector) for target in TARGETS for selector in SELECTORS]
KEYS = {
    "VERT": [
        "clip_planes=149",
        "export_primitive_id=1",
        "stream_output=1.yz:1:0,2.xyzw:0:3",
        "as_es=1",
    ],
    "FRAG": [
        "color_buffers=4",
        "two_sided_color=1",
        "alpha_to_one=1",
        "dual_source=1",
        "first_counter=3",
    ],
    "GEOM": [
        "clip_planes=6",
        "adjacency_strip=1",
        "stream_output=2.zw:0:0,1.xyz:1:2:1,2.xyzw:3:0:3",
    ],
    "COMP": ["first_counter=5"],
}


def random_key(seed, text):
    chance = random.Random(f"key {seed}")
    return tuple(each for each in KEYS[text[:4]] if chance.random() < 0.3)


@pytest.mark.parametrize(("target", "selector"), CONFIGURATIONS)
@pytest.mark.parametrize("number", range(SEEDS))
def test_random_shader_is_right(target, selector, number):
    seed = CONFIGURATIONS.index((target, selector)) * SEEDS + number
    text = generate(seed, TARGETS[target])
    found = verdict(text, target, selector, random_key(seed, text))
    assert found.status == RIGHT, f"seed {seed}: {found.detail}"


def test_a_seed_names_one_shader():
    chip = TARGETS["cayman"]
    assert generate(1, chip) == generate(1, chip) != generate(2, chip)
