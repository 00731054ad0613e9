import pytest
from backend_running import encoded, groups_of, scheduled

from slotwise.artifacts.bundles import flat, text
from slotwise.artifacts.bundles.validate import validate
from slotwise.stages.schedule.heuristics import greedy, search
from slotwise.workflows.api import run_corpus

COLUMNS = (
    "MUL TEMP[0], CONST[0][0], IN[0].xxxx; MAD TEMP[0], CONST[0][1], IN[0].yyyy, TEMP[0];"
    "MAD TEMP[0], CONST[0][2], IN[0].zzzz, TEMP[0]; MAD OUT[0], CONST[0][3], IN[0].wwww, TEMP[0]"
)
ROWS = ";".join(f"DP4 OUT[0].{c}, CONST[0][{row}], IN[0]" for row, c in enumerate("xyzw"))
PACKERS = pytest.mark.parametrize("packer", [greedy, search], ids=["greedy", "search"])


@PACKERS
@pytest.mark.parametrize("target", ["r600", "r700", "evergreen", "cayman"])
@pytest.mark.parametrize("body", [COLUMNS, ROWS], ids=["columns", "rows"])
def test_a_matrix_takes_four_groups_either_way(packer, target, body):
    bundles = scheduled(body, target=target, pack_block=packer.pack_block)
    assert len(groups_of(bundles)) == bundles.metrics["lower_bound"] == 4


@PACKERS
def test_two_short_dot_products_share_a_group(packer):
    body = "DP2 OUT[0].x, IN[0], IN[1]; DP2 OUT[1].x, IN[0].zwww, IN[1].zwww"
    assert groups_of(scheduled(body, pack_block=packer.pack_block)) == [
        ["DOT_IEEE", "MUL_IEEE"] * 2
    ]


def test_a_sum_takes_its_late_term_last():
    body = "RCP TEMP[0].x, IN[0].xxxx; FRC TEMP[0].x, TEMP[0].xxxx; MOV TEMP[0].yzw, IN[0];"
    groups = groups_of(scheduled(body + "DP4 OUT[0].x, TEMP[0], IN[1]", target="r700"))
    assert len(groups) == 3


def test_a_fifth_operation_goes_to_t():
    assert len(groups_of(scheduled("FRC OUT[0], IN[0]; FLR OUT[1].x, IN[0]"))) == 1


def test_cayman_fills_w_beside_a_transcendental():
    body = "RCP OUT[0].x, IN[0].xxxx; FRC OUT[1].x, IN[0].yyyy"
    assert groups_of(scheduled(body, target="cayman")) == [["RECIP_IEEE"] * 3 + ["FRACT"]]


def test_values_within_a_clause_cost_no_gprs():
    body = "FRC TEMP[0], IN[0]; FLR TEMP[1], IN[0]; MAX TEMP[2], TEMP[0], IN[0].yzwx;"
    _, binary, _ = encoded(
        body + "MAD TEMP[3], TEMP[0], TEMP[1], TEMP[2]; MIN OUT[0], TEMP[3], TEMP[0]"
    )
    assert binary.binding["gprs"] == 2


def test_inputs_passed_through_are_one_burst():
    _, _, assembly = encoded("MOV OUT[0], IN[0]; MOV OUT[1], IN[1]; MOV OUT[2], IN[2]")
    assert [cf.get("burst_count") for cf in assembly.cf if cf.get("type") == 2] == [2]
    assert not any(cf.groups for cf in assembly.cf)


def test_a_schedule_is_valid_and_survives_being_flattened():
    bundles = scheduled("TEX TEMP[0], IN[0], SAMP[0], 2D; DP3 OUT[0], TEMP[0], IN[1]", "FRAG")
    validate(bundles)
    assert text.show(flat.restore(flat.flatten(bundles))) == text.show(bundles)


@pytest.mark.parametrize(
    ("scheduler", "target", "groups", "gprs"),
    [
        ("greedy", "evergreen", 180, 61),
        ("search", "evergreen", 176, 57),
        ("search", "cayman", 207, 60),
        ("search", "r600", 154, 60),
    ],
)
def test_the_starter_corpus_does_not_grow(scheduler, target, groups, gprs):
    """Lower these figures when the compiler gets better."""
    run = run_corpus(target=target, use={"select": "direct", "schedule": scheduler}, jobs=1)
    assert not run.failures
    assert run.total("groups") <= groups
    assert run.total("gprs") <= gprs


def test_a_long_blur_does_not_keep_its_texels():
    tap = (
        "ADD TEMP[1], TEMP[1], CONST[0][1]; TEX TEMP[2], TEMP[1], SAMP[0], 2D;"
        "MAD TEMP[0], TEMP[2], CONST[0][2], TEMP[0];"
    )
    body = f"MOV TEMP[1], IN[0]; MOV TEMP[0], IN[1]; {tap * 200} MOV OUT[0], TEMP[0]"
    assert encoded(body, "FRAG")[1].binding["gprs"] < 45
