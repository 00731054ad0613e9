"""Every change to a binary that alters what it computes must be found."""

import pytest
from backend_running import context, encoded

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.stages.assembly.decode import decode
from slotwise.stages.check.dataflow.checker import check
from slotwise.stages.encode.encoder import encode
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.cf_ops import CF_OPS
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.target.fetch_ops import FETCH_OPS
from slotwise.stages.target.operands import GPR_SELECTS, LITERAL, PS, PV, kcache_set

CHIP = TARGETS["evergreen"]
BODY = """
    TEX TEMP[0], IN[0], SAMP[0], 2D; MOV TEMP[1], CONST[0][1]
    BGNLOOP
    FSLT TEMP[2].x, TEMP[0].wwww, TEMP[1].xxxx; UIF TEMP[2].xxxx; BRK; ENDIF
    DP3 TEMP[2].x, TEMP[0], TEMP[1]; RSQ TEMP[2].x, TEMP[2].xxxx
    MAD_SAT TEMP[1], TEMP[1].yzwx, TEMP[2].xxxx, IMM[0].wwww
    ENDLOOP
    KILL_IF TEMP[1].xxxx; MAD OUT[0], TEMP[0], -TEMP[1], CONST[0][20]
"""


def instructions(assembly):
    return [alu for cf in assembly.cf for group in cf.groups for alu in group.instrs]


def sources(assembly, wanted):
    return [s for alu in instructions(assembly) for s in alu.sources if wanted(s.sel)]


def each_change(targets, field, change):
    """Changes one field at a time, and puts it back."""
    assert targets
    for target in targets:
        old = getattr(target, field)
        setattr(target, field, change(old))
        yield
        setattr(target, field, old)


def each_field_change(holders, field, change):
    assert holders
    for holder in holders:
        old = holder.fields.get(field, 0)
        holder.fields[field] = change(old)
        yield
        holder.fields[field] = old


def fetches(assembly):
    return [fetch for cf in assembly.cf for fetch in cf.fetches]


def exports(assembly):
    return [cf for cf in assembly.cf if cf.op.name.startswith("EXPORT")]


MUTATIONS = {
    "register": lambda a: each_change(
        sources(a, lambda s: s < GPR_SELECTS), "sel", lambda s: s ^ 1
    ),
    "forwarded slot": lambda a: each_change(sources(a, lambda s: s == PV), "chan", lambda c: c ^ 1),
    "PS for PV": lambda a: each_change(sources(a, lambda s: s == PV), "sel", lambda _: PS),
    "constant": lambda a: each_change(
        sources(a, lambda s: kcache_set(s) >= 0), "sel", lambda s: s ^ 1
    ),
    "lock": lambda a: each_change(
        [k for cf in a.cf for k in cf.locks if k.lines], "line", lambda n: n + 1
    ),
    "sign": lambda a: each_change(sources(a, lambda s: s == LITERAL), "neg", lambda n: not n),
    "clamp": lambda a: each_change(
        [i for i in instructions(a) if i.clamp], "clamp", lambda _: False
    ),
    "opcode": lambda a: each_change(
        [i for i in instructions(a) if i.op.name == "MULADD_IEEE"], "op", lambda _: ALU_OPS["CNDE"]
    ),
    "coordinate": lambda a: each_field_change(fetches(a), "src_sel_x", lambda s: s ^ 1),
    "texture": lambda a: each_field_change(fetches(a), "resource_id", lambda r: r + 1),
    "result": lambda a: each_field_change(fetches(a), "dst_gpr", lambda g: g + 1),
    "export": lambda a: each_field_change(exports(a), "sel_y", lambda s: s ^ 1),
    "target": lambda a: each_field_change(exports(a), "array_base", lambda b: b + 1),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_changed_binary_is_refused(mutation):
    bundles, _, assembly = encoded(BODY, "FRAG")
    for _ in MUTATIONS[mutation](assembly):
        with pytest.raises(InvalidArtifactError, match="data flow"):
            check(bundles, assembly)
    check(bundles, assembly)


def test_each_dropped_instruction_is_missed():
    bundles, _, assembly = encoded(BODY, "FRAG")
    for group in [group for cf in assembly.cf for group in cf.groups]:
        whole = group.instrs
        for dropped in [alu for alu in whole if alu.op.name != "MOV"]:  # one may copy in place
            group.instrs = [alu for alu in whole if alu is not dropped]
            with pytest.raises(InvalidArtifactError):
                check(bundles, assembly)
        group.instrs = whole


def test_two_live_values_in_one_register_are_found():
    bundles, _, _ = encoded(BODY, "FRAG")
    bundles.gprs = [min(gpr, 0) for gpr in bundles.gprs]
    with pytest.raises(InvalidArtifactError, match="data flow"):
        check(bundles, decode(encode(bundles, context()).code, CHIP))


def moved_input(bundles, _):
    bundles.gprs[next(iter(bundles.machine.preloaded))] += 1


def replaced(old, new):
    def change(_, assembly):
        next(cf for cf in assembly.cf if cf.op.name == old).op = CF_OPS[new]

    return change


def another_fetch(_, assembly):
    fetches(assembly)[0].op = FETCH_OPS["SAMPLE_LZ"]


def opposite_test(_, assembly):
    test = next(alu for alu in instructions(assembly) if alu.op.name.startswith("PRED_SET"))
    test.op = ALU_OPS["PRED_SETNE"]


def spared_pixels(_, assembly):
    kill = next(alu for alu in instructions(assembly) if alu.op.name.startswith("KILL"))
    kill.op = ALU_OPS["KILLE"]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (moved_input, "not where it is preloaded"),
        (replaced("LOOP_BREAK", "LOOP_CONTINUE"), "should be LOOP_BREAK"),
        (replaced("ALU_PUSH_BEFORE", "ALU_POP_AFTER"), "control flow differs"),
        (lambda _, assembly: assembly.cf.append(exports(assembly)[0]), "goes on after"),
        (another_fetch, "fetch clause differs"),
        (opposite_test, "branch condition differs"),
        (spared_pixels, "a kill or a memory access differs"),
    ],
)
def test_each_kind_of_difference_is_named(change, complaint):
    bundles, _, assembly = encoded(BODY, "FRAG")
    change(bundles, assembly)
    with pytest.raises(InvalidArtifactError, match=complaint):
        check(bundles, assembly)
