"""The exact scheduler: its model admits every real schedule, and its own schedules are right."""

import random
import subprocess
import sys
from functools import partial

import pytest

pytest.importorskip("ortools")

from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node
from slotwise.artifacts.machine.operand import ABS, NONE
from slotwise.artifacts.verdict import RIGHT
from slotwise.plugins.options import Options
from slotwise.stages.context import Context
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.schedule.exact import scheduler
from slotwise.stages.schedule.exact.candidate import Candidate
from slotwise.stages.schedule.exact.replay import replay
from slotwise.stages.schedule.exact.solver import Answer, Solver
from slotwise.stages.schedule.exact.timing import Timing
from slotwise.stages.schedule.graph import TRANSFER
from slotwise.stages.schedule.heuristics import greedy, search
from slotwise.stages.schedule.items import LEADS
from slotwise.stages.schedule.program import schedule
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify
from slotwise.workflows.api import compile_shader
from slotwise.workflows.generate.shader import generate
from slotwise.workflows.pipeline import Pipeline

# Starts from one op a group, so that nearly every block ends up with a schedule of the solver's.
FROM_SERIAL = """
from slotwise.plugins.api import hookimpl
from slotwise.stages.schedule.exact.scheduler import refine

SETTINGS = {"max_ops": 25, "effort": 0.15}


def serial(block):
    while not block.done:
        if block.ready and block.group.is_empty:
            block.group.add(block.ready[0])
        block.next_group()


@hookimpl
def pack_block(block):
    refine(block, serial)
"""

# Any two of these read three constants, where a group has ports for two.
TRIANGLE = """VERT
DCL OUT[0], POSITION
DCL CONST[0][0..2]
MAX OUT[0].x, CONST[0][0].xxxx, CONST[0][1].xxxx
MAX OUT[0].y, CONST[0][1].xxxx, CONST[0][2].xxxx
MAX OUT[0].z, CONST[0][2].xxxx, CONST[0][0].xxxx
END
"""

TRANSFORM = """VERT
DCL IN[0]
DCL OUT[0], POSITION
DCL CONST[0][0..3]
DCL TEMP[0]
MUL TEMP[0], IN[0].xxxx, CONST[0][0]
MAD TEMP[0], IN[0].yyyy, CONST[0][1], TEMP[0]
MAD TEMP[0], IN[0].zzzz, CONST[0][2], TEMP[0]
ADD OUT[0], TEMP[0], CONST[0][3]
END
"""


# The first fetch could run sooner than the second, but that would save no group.
TWO_FETCHES = """FRAG
DCL IN[0], GENERIC[0], CONSTANT
DCL OUT[0], COLOR
DCL SAMP[0]
DCL TEMP[0..1]
TEX TEMP[0].x, IN[0], SAMP[0], 2D
FRC TEMP[1].xy, IN[0].zwzw
FLR TEMP[0].y, IN[0].xxxx
EX2 TEMP[0].y, TEMP[0].yyyy
FRC TEMP[0].y, TEMP[0]
EX2 TEMP[0].y, TEMP[0].yyyy
FRC TEMP[0].x, TEMP[0]
TEX TEMP[1].x, TEMP[1], SAMP[0], 2D
MAX OUT[0], TEMP[0].xyxx, TEMP[1].xxxx
END
"""


def at_random(block):
    chance = random.Random(len(block.ops))
    block.restart()
    while not block.done:
        for op in chance.sample(block.ready, len(block.ready)):
            eager = chance.random() < 0.5
            if block.group.fits(op, eager):
                block.group.add(op, eager)
        block.next_group()


def serial(block):
    while not block.done:
        block.group.add(block.ready[0])
        block.next_group()


def context_for(target, **settings):
    return Context(TARGETS[target], ShaderKey(), scheduler.SETTINGS | settings)


def machine_of(text, target="evergreen"):
    pipeline = Pipeline(Options.parse(target=target, use=["select=direct"], cache=False))
    return pipeline.compile(text.encode(), until="select")[0].result().value


def outcomes(machine, context, packer):
    """For each block, its groups and its lower bound."""
    found = []

    def pack_block(block):
        packer(block)
        found.append((block.groups, block.lower_bound))

    schedule(machine, context, pack_block)
    return found


class Sketch:
    """One block of machine code, all of whose results are exported."""

    def __init__(self):
        self.machine = Machine("VS", {})
        self.nodes = []

    def value(self, channel=code.ANY_CHANNEL):
        return operand.register(self.machine.new_register(channel))

    def add(self, name, *sources, kind=code.ALU):
        self.nodes.append(Node(kind, name, [self.value()], list(sources)))
        return self.nodes[-1].dests[0]

    def sum(self, *terms):
        pairs = [term if isinstance(term, tuple) else (term, NONE) for term in terms]
        return self.add("ADD", *[value for pair in pairs for value in pair], kind=code.SUM)

    def run(self, packer, target="evergreen", **settings):
        exports = [Node(code.EXPORT, "EXPORT", [], [node.dests[0]]) for node in self.nodes]
        self.machine.blocks = [code.Block(self.nodes + exports, code.END)]
        [outcome] = outcomes(self.machine, context_for(target, **settings), packer)
        return outcome


def constant(index, channel=0):
    return operand.kcache(0, index, channel)


def tangle(seed):
    """A few sums and other ops that compete for constants."""
    chance, sketch = random.Random(seed), Sketch()
    values = [sketch.value(channel) for channel in range(4)]

    def factor():
        literal = operand.constant(0x40000000 + chance.randrange(8))
        uniform = constant(chance.randrange(3), chance.randrange(4))
        return chance.choice([literal, uniform, uniform, chance.choice(values) | ABS])

    for _ in range(4):
        products = [(chance.choice(values), factor()) for _ in range(chance.randint(1, 3))]
        values.append(sketch.sum(*products, factor()))
        values.append(sketch.add(chance.choice(["FRACT", "RECIP_IEEE"]), chance.choice(values)))
    return sketch


from_serial = partial(scheduler.refine, start=serial)


@pytest.mark.parametrize("target", TARGETS)
def test_the_model_admits_the_schedules_of_other_schedulers(target):
    admitted = []

    def pack_block(block):
        for packer in (at_random, search.pack_block, greedy.pack_block):
            packer(block)
            # An LDS read counts as placed where its pop is.
            pops = any(op.item and op.item.marks & LEADS for op in block.ops)
            if len(block.ops) <= 60 and not pops:
                timing = Timing(block.ops, block.chip, block.groups)
                for op, time in zip(block.ops, timing.times, strict=True):
                    timing.model.add(time == op.placed)
                admitted.append(Solver(5).solve(timing.model))

    for seed in range(6):
        machine = machine_of(generate(seed, TARGETS[target]), target)
        schedule(machine, context_for(target, passes=4), pack_block)
    assert len(admitted) > 20
    assert set(admitted) == {Answer.FOUND}


@pytest.mark.parametrize("target", TARGETS)
def test_it_beats_greedy_and_nothing_beats_its_bounds(target):
    raised = saved = 0
    for seed in range(12):
        sketch = tangle(seed)
        groups, bound = sketch.run(scheduler.pack_block, target, passes=1, effort=0.03)
        greedy_groups, plain_bound = sketch.run(greedy.pack_block, target)
        others = [sketch.run(packer, target)[0] for packer in (search.pack_block, at_random)]
        assert plain_bound <= bound <= min(groups, greedy_groups, *others)
        raised += bound - plain_bound
        saved += greedy_groups - groups
    assert raised > 0
    assert saved > 0


@pytest.mark.parametrize("target", TARGETS)
def test_the_solvers_schedules_compute_the_right_thing(target, tmp_path):
    (tmp_path / "from_serial.py").write_text(FROM_SERIAL)
    use = ["select=direct", f"schedule={tmp_path / 'from_serial.py'}"]
    options = Options.parse(target=target, use=use, cache=False)
    for text in (generate(20, TARGETS[target]), generate(21, TARGETS[target]), TRANSFORM):
        binary = Pipeline(options).compile(text.encode())[0].result().value
        verdict = verify(parse(text)[0], binary, TARGETS[target], options.key, None)
        assert verdict.status == RIGHT, verdict.detail
    assert binary.metrics["groups"] <= 4  # of twelve at the start
    assert Pipeline(options).compile(TRANSFORM.encode())[0].result().value.code == binary.code


@pytest.mark.parametrize(
    ("target", "terms", "groups"),
    [
        ("evergreen", 4, 1),
        ("evergreen", 5, 2),
        ("evergreen", 7, 2),
        ("evergreen", 8, 3),
        ("cayman", 8, 3),
        ("r700", 7, 2),
    ],
)
def test_a_long_sum_takes_the_known_least(target, terms, groups):
    sketch = Sketch()
    values = [sketch.value(channel) for channel in range(4)]
    sketch.sum(*[(values[at % 4], values[at // 4]) for at in range(terms)])
    assert sketch.run(from_serial, target) == (groups, groups)


@pytest.mark.parametrize(("target", "groups"), [("evergreen", 1), ("r700", 2)])
def test_an_absolute_value_bars_the_multiply_add(target, groups):
    """Two dot products of two terms share a group, but two DOT4s do not."""
    sketch = Sketch()
    x, y, z = (sketch.value(channel) for channel in range(3))
    sketch.sum((x | ABS, y), z)
    sketch.sum((y | ABS, z), x)
    assert sketch.run(from_serial, target) == (groups, groups)


@pytest.mark.parametrize(("target", "groups"), [("evergreen", 3), ("r600", 1)])
def test_constant_ports_raise_the_bound(target, groups):
    sketch = Sketch()
    for index in range(3):
        sketch.add("MAX", constant(index), constant((index + 1) % 3))
    assert sketch.run(scheduler.pack_block, target) == (groups, groups)


def crowded_reads(channel):
    sketch = Sketch()
    for _ in range(2):
        sketch.add("MULADD_IEEE", *[sketch.value(channel) for _ in range(3)])
    return sketch


def test_read_ports_of_pinned_registers_raise_the_bound():
    assert crowded_reads(0).run(scheduler.pack_block) == (2, 2)


def test_channels_that_another_schedule_could_change_prove_nothing():
    def after_an_unlucky_block(block):
        for op in block.ops:
            for source in op.sources:
                source.register.settle(0)
        scheduler.pack_block(block)

    assert crowded_reads(code.ANY_CHANNEL).run(after_an_unlucky_block) == (2, 1)


@pytest.mark.parametrize("settings", [{"max_ops": 2}, {"effort": 0.0}])
def test_past_its_limits_a_block_keeps_its_schedule(settings):
    sketch = Sketch()
    for channel in range(3):
        sketch.add("FRACT", sketch.value(channel))
    assert sketch.run(from_serial, **settings) == (3, 1)
    assert sketch.run(from_serial) == (1, 1)


def test_fetches_are_issued_together_where_that_costs_no_group():
    def fetching_late(block):
        while not block.done:
            if block.ready:
                block.group.add(block.ready[0])
                block.next_group()
            else:
                block.issue(block.ready_fetches)

    def pack_block(block):
        scheduler.refine(block, fetching_late)
        points.update(op.placed for op in block.ops if op.kind == TRANSFER)

    points = set()
    [(groups, bound)] = outcomes(machine_of(TWO_FETCHES), context_for("evergreen"), pack_block)
    assert (groups, len(points)) == (bound, 1)


def test_a_guess_rules_out_the_ops_of_its_groups_wherever_the_fetches_go():
    def pack_block(block):
        greedy.pack_block(block)
        timing, solver = Timing(block.ops, block.chip, block.groups), Solver(1)
        solver.solve(timing.model)
        placed = Candidate(timing, solver).placements(list(range(block.groups)))
        left_out.extend(op.kind for op in block.ops if op not in dict(placed))

    left_out = []
    outcomes(machine_of(TWO_FETCHES), context_for("evergreen"), pack_block)
    assert left_out == [TRANSFER, TRANSFER]


def test_when_no_solution_is_accepted_the_start_stays_and_the_bound_still_rises(monkeypatch):
    sketch = Sketch()
    for index in range(5):  # in a ring, so that no two have their constants in common
        sketch.add("MAX", constant(index), constant((index + 1) % 5))
    sketch.add("FRACT", sketch.value(0))
    monkeypatch.setattr(scheduler, "replay", lambda block, *_: block.restart() or 0)
    assert sketch.run(from_serial, effort=1.0) == (6, 5)


def test_after_a_refused_attempt_the_best_schedule_comes_back(monkeypatch):
    def using_every_group(ops, chip, groups):
        timing = Timing(ops, chip, groups)
        for at, time in enumerate(timing.times):
            timing.model.add(time == min(at, groups - 1))
        return timing

    def only_three_groups(block, candidate, channels):
        if len(candidate.groups) == 3:
            return replay(block, candidate, channels)
        block.restart()
        return 0

    sketch = Sketch()
    for channel in range(4):
        sketch.add("FRACT", sketch.value(channel))
    monkeypatch.setattr(scheduler, "replay", only_three_groups)
    monkeypatch.setattr(scheduler, "Timing", using_every_group)
    assert sketch.run(from_serial, effort=1.0) == (3, 1)


def test_the_plugin_stores_its_bound():
    metrics = compile_shader(TRIANGLE, use={"select": "direct", "schedule": "exact"}).metrics
    assert metrics["lower_bound"] == metrics["groups"] == 3


def test_without_or_tools_it_says_what_to_install():
    script = """
import sys
sys.modules["ortools"] = None
from slotwise.workflows.cli import main
main(["plugins"])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "pip install '.[exact]'" in output
