"""Optimises a few lines of SSA text, and checks in the simulator that they still mean the same.

A body reads the inputs %a to %h and the uniforms %u to %x, and ends with `give VALUE, ...`.
"""

from collections import Counter

from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.ssa.text_parser import parse
from slotwise.artifacts.ssa.validate import validate
from slotwise.artifacts.verdict import RIGHT
from slotwise.plugins.options import Options
from slotwise.stages.context import Context
from slotwise.stages.lower.pipeline import lower
from slotwise.stages.optimize.pipeline import optimize
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify
from slotwise.workflows.pipeline import Pipeline

HEADS = {
    "VS": """shader VS
        var in @first vec4 location=0
        var in @second vec4 location=1
        var uniform @settings vec4 location=0
        var out @result vec4 location=0 semantic=POSITION""",
    "FS": """shader FS
        var in @second vec4 location=1 semantic=POSITION interpolation=LINEAR
        var in @first vec4 location=0 semantic=GENERIC interpolation=PERSPECTIVE
        var uniform @settings vec4 location=0
        var out @result vec4 location=0 semantic=COLOR""",
}


def source(body, stage="VS"):
    lines = [HEADS[stage]]
    for variable, names in (("first", "abcd"), ("second", "efgh"), ("settings", "uvwx")):
        lines += [f"%{variable}.at = deref_var @{variable}", f"%{variable} = load %{variable}.at"]
        lines += [f"%{name} = extract %{variable} component={at}" for at, name in enumerate(names)]
    code, _, given = body.rpartition("give ")
    values = ", ".join([*given.strip().split(", "), "0", "0", "0"][:4])
    lines += [line.strip() for line in code.replace(";", "\n").splitlines()]
    lines += [f"%given = vector {values}", "%result = deref_var @result"]
    return "\n".join([*lines, "store %result, %given mask=15\n"])


def lowered(body, target="evergreen", stage="VS"):
    return lower(parse(source(body, stage)), Context(TARGETS[target], ShaderKey()))


def optimized(body, target="evergreen", extra_passes=(), stage="VS", **settings):
    context = Context(TARGETS[target], ShaderKey(), settings)
    context.after_pass = lambda name, result: validate(result)
    return optimize(lowered(body, target, stage), context, extra_passes)


def judge(body, target="evergreen"):
    options = Options.parse(target=target, use=["select=direct", "schedule=greedy"], cache=False)
    compiled = Pipeline(options).compile(source(body).encode(), name="test.ssa")[0]
    return verify(parse(source(body)), compiled.result().value, TARGETS[target], ShaderKey())


def assert_right(body, target="evergreen"):
    verdict = judge(body, target)
    assert verdict.status == RIGHT, verdict.detail


def operations(body, target="evergreen", **settings):
    """How often each arithmetic or control operation is left, once the result is shown right."""
    assert_right(body, target)
    free = ("const", "undef", "kcache", "preloaded", "export", "extract", "fneg", "else", "endif")
    code = optimized(body, target, **settings).code
    return Counter(instr.op.name for instr in code if instr.op.name not in free)
