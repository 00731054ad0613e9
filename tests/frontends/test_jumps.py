"""BRA, against a model that follows one lane from instruction to instruction."""

import random

import pytest
from front_running import assert_gives, vertex_shader

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import ShaderError

COUNT = "UADD OUT[0].x, OUT[0], {1}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"BRA :3; {COUNT}; {COUNT}", 1),
        (f"BRA :3; {COUNT}", 0),
        (f"BRA IN[0] :3; {COUNT}; BRA IN[1] :5; {COUNT}; {COUNT}", 2),
        (f"{COUNT}; USLT TEMP[0], OUT[0], {{5}}; UIF TEMP[0]; BRA :1; ENDIF", 5),
        (f"BRA :4; BGNLOOP; BRK; {COUNT}; ENDLOOP; {COUNT}", 2),
        (f"BGNLOOP; BGNLOOP; {COUNT}; BRA :8; ENDLOOP; ENDLOOP; {COUNT}; {COUNT}", 2),
        (f"IF IN[1]; {COUNT}; BRA :6; ELSE; BRA :2; {COUNT}; ENDIF", 2),
        (f"BRA :6; BGNSUB; {COUNT}; ENDSUB; {COUNT}; CAL :2; CAL :2", 2),
        (f"CAL :3; END; BGNSUB; {COUNT}; BRA :7; {COUNT}; ENDSUB", 1),
        (f"REP IN[0]; BRA :4; {COUNT}; {COUNT}; ENDREP; RET; {COUNT}", 3),
    ],
)
def test_where_a_jump_leads(body, expected):
    program = vertex_shader(f"MOV OUT[0], {{0}}; {body}")
    assert_gives(program, [expected], inputs={0: [3.0], 1: [0.0]})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("BRA", "expected a label"),
        ("BRA :9", "in its own routine"),
        ("BRA :3; END; BGNSUB; NOP; ENDSUB", "in its own routine"),
        ("END; BGNSUB; BRA :0; ENDSUB", "in its own routine"),
        ("BRA :1; ENDIF", "ENDIF without IF"),
    ],
)
def test_a_jump_to_nowhere_is_refused(body, cause):
    with pytest.raises(ShaderError, match=cause):
        vertex_shader(body)


STEPS, FUEL = 9, 12


def followed(jumps, state):
    step = used = 0
    while step < STEPS:
        state = (state * 37 + step) & MASK
        used += 1
        step = jumps[step] if state & 8 and used < FUEL else step + 1
    return state


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_runs_as_written(seed):
    rng = random.Random(seed)
    jumps = [rng.randrange(STEPS + 1) for _ in range(STEPS)]
    lines = ["MOV OUT[0], IN[0]", "MOV TEMP[0], {0}"]
    for step, target in enumerate(jumps):
        lines += [
            f"UMAD OUT[0], OUT[0], {{37}}, {{{step}}}; UADD TEMP[0], TEMP[0], {{1}}",
            f"USLT TEMP[1], TEMP[0], {{{FUEL}}}; AND TEMP[1], TEMP[1], OUT[0]",
            f"AND TEMP[1], TEMP[1], {{8}}; UIF TEMP[1]; BRA :{2 + 8 * target}; ENDIF",
        ]
    program = vertex_shader(";".join(lines))
    for state in rng.sample(range(1 << 20), 3):
        assert_gives(program, [followed(jumps, state)], inputs={0: [state]})
