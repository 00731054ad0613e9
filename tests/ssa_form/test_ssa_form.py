import random
from pathlib import Path

import msgpack
import pytest

from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.limits import NESTING, VALUES
from slotwise.artifacts.ssa import flat
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.text import show
from slotwise.artifacts.ssa.text_parser import looks_like_ssa, parse
from slotwise.artifacts.ssa.validate import validate
from slotwise.stages.context import Context
from slotwise.stages.lower.pipeline import lower
from slotwise.stages.optimize.pipeline import optimize
from slotwise.stages.target.chips import TARGETS

ROOT = Path(__file__).parent.parent.parent
SOURCES = sorted([*ROOT.glob("workflows/starter/ssa/*.ssa"), *ROOT.glob("tests/lower/files/*.ssa")])
SMALL = "shader FS typed\nvar out @o vec4 semantic=COLOR\n%a = fadd precise 1.0, -2\n"


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_text_and_msgpack_round_trip_at_every_stage(path):
    context = Context(TARGETS["evergreen"], ShaderKey())
    shader = parse(path.read_text())
    for stage in (lambda same, _: same, lower, optimize):
        shader = stage(shader, context)
        text = show(shader)
        assert show(parse(text)) == text
        restored = flat.restore(msgpack.unpackb(msgpack.packb(flat.flatten(shader))))
        assert show(restored) == text
        assert [instr.line for instr in restored.code] == [instr.line for instr in shader.code]


def test_constants_keep_every_bit():
    chance = random.Random(1)
    edges = [0, 1, 1 << 23, 1 << 31, 0x7F800000, 0xFF800000, 0x7FC00001, 0xFFFFFFFF, 0x358637BD]
    words = edges + [chance.getrandbits(32) & chance.choice((-1, -1 << 20)) for _ in range(500)]
    shader = Shader("VS", [Instr(CONST, [], (word,)) for word in words], [])
    assert [instr.attrs[0] for instr in parse(show(shader)).code] == words


@pytest.mark.parametrize(
    "variant",
    [
        SMALL.replace("\n", "\r\n"),
        "\ufeff" + SMALL,
        "A title\n\n" + SMALL,
        SMALL.replace("\n", " ; remark\n\n").rstrip(),
        SMALL.upper().replace("@O", "@o"),
    ],
)
def test_spellings_of_one_shader(variant):
    assert looks_like_ssa(variant)
    assert show(parse(variant)) == show(parse(SMALL))


BAD = {
    "%a = fudge 1": "unknown operation",
    "%a = fneg %b": "%b is not defined",
    "%a = fneg 1, 2": "takes 1 operands",
    "%a = undef | %a = undef": "defined twice",
    "%a = const 99999999999999": "not an integer",
    "%a = uniform buffer=0 index=0": "needs channel=",
    "%a = uniform buffer=0 index=0 channel=4": "out of range",
    "%a = input location=3 channel=0": "no `in` variable",
    "%a = fneg 1.0 | %b = not %a": "is not an integer",
    "%a = vector 1 | %b = fneg %a": "is not a float",
    "if 1 | %a = undef | else | endif | kill %a": "not visible",
    "if 1 | endif": "no open `else`",
    "%a = undef | if %a | else %a | endif": "carries 0 values where 1",
    "%a = undef | if %a | else %a | endif %a | kill %a": "1 more phis",
    "%a = phi": "no value arrives",
    "break 1": "outside any loop",
    "loop | break 1, 2 | break 1": "carries 0 values where 1",
    "loop": "ends inside",
    "var temp @t [2]vec4 | %t = deref_var @t | %v = load %t": "whole array",
    "var temp @t vec4 | %t = deref_var @t | %m = deref_member %t member=0": "no struct",
    "var temp @t {a: vec4} | %t = deref_var @t | %m = deref_member %t member=1": "no member 1",
    "var in @i vec4 | %i = deref_var @i | %v = load %i | store %i, %v mask=1": "cannot take",
    "var sampler @s vec1 | %s = deref_var @s | %n = memory_size %s": "cannot take",
    "var temp @t [4000000000]vec4": "reaches past",
    "var in @a [2]vec4 | var in @b vec4 location=1": "shares location 1",
    "var table @t [2]vec4 data=1": "same number of words",
    "if 1 | else 1 | endif 1": "1 more phis should follow",
    "%a = deref_var variable=3": "no variable 3",
    "%a =": "an operation should follow",
    "%a undef": "expected `=`",
    "var in @i [3]vec4 per_vertex": "only a geometry shader's inputs",
    "var in @i vec4 interpolation=SMOOTH": "interpolation is none of",
    "var in @i vec4 sampling=OFTEN": "sampling is none of",
    "var in @i vec4 mask=16": "not x, y, z or w",
    "var out @o vec4 streams=0,1,2,4": "a stream from 0 to 3",
    "var local @l vec4": "unknown mode",
    "var temp @t [0]vec4": "empty or malformed",
    "var image @i vec1": "needs a texture target",
    "var uniform @u vec4 per_buffer": "`uniform` array of at most 16",
    "var temp @t vec4 colour=1": "has only these",
    "var temp @t vec4 location=-1": "may not be negative",
    "var temp @t vec5": "a shape is",
    "var temp t vec4": "starts with @",
    "%t = deref_var @t": "@t is not declared",
    "%a = undef mask=1": "no attribute `mask`",
    "%a = kill 1": "has no result",
    "%a = const 4294967296": "does not fit",
    "%a = const 1 2": "unexpected `2`",
    "%a = f2d 1.0 | %b = extract %a component=2": "no such component",
    "var temp @t vec4 | %t = deref_var @t | %a = clock | store %t, %a mask=4": "vector lacks",
    "%a = alu_wide CUBE first_slot=0 slots=5": "slots 5 is out of range",
    "array_store 0, 0 array=0 length=2 channel=0 | array_store 0, 0 array=0 length=3 channel=0": (
        "another length"
    ),
    "var temp @t vec4 | %r = resource 0 @t": "no resource",
    "if 1 | export 0, 0, 0, 0 type=0 base=0": "inside control flow",
    "property GS_INPUT_PRIMITIVE QUADS": "is one of POINTS",
    "property GS_INVOCATIONS many": "takes a small number",
    "binding kernel 5": "kernel is no dict",
    "binding scratch -1": "out of range",
    'binding stage "VS"': "must be FS",
    "binding note {": "JSON value",
    "var temp @t " + "[1]" * 40 + "vec4": "nest at most",
    " | ".join(["loop"] * (NESTING + 1)): f"nest at most {NESTING}",
}


@pytest.mark.parametrize("body", BAD, ids=BAD.values())
def test_the_faulty_line_is_named(body):
    lines = ["shader FS typed", *body.split(" | ")]
    with pytest.raises(ShaderError, match=BAD[body]) as raised:
        parse("\n".join(lines))
    assert raised.value.line == len(lines)


def test_a_line_cannot_hold_more_numbers_than_a_shader_may():
    with pytest.raises(ShaderError, match=f"more than {VALUES} operations"):
        parse("shader VS\nvector" + " 1" * VALUES)


def test_frexp_has_an_exponent_behind_its_double():
    shader = parse("shader VS\n%a = dfrexp 0, 0\n%b = extract %a component=2")
    assert shader.code[-1].attrs == (2,)


def test_an_instruction_listed_twice_is_invalid():
    shader = parse(SMALL)
    shader.code.append(shader.code[-1])
    with pytest.raises(InvalidArtifactError, match="twice"):
        validate(shader)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [("semantic", 1.5, "no str"), ("location", -1, "out of range"), ("data", ("a",), "range")],
)
def test_a_variable_that_was_edited_is_invalid(field, value, cause):
    shader = parse(SMALL)
    shader.variables[0] = shader.variables[0]._replace(**{field: value})
    with pytest.raises(InvalidArtifactError, match=cause):
        validate(shader)


def test_a_damaged_flat_form_is_refused():
    *header, words = flat.flatten(parse(SMALL))
    with pytest.raises(InvalidArtifactError):
        flat.restore([*header, words[:-1]])


def test_the_manual_shows_a_shader_that_compiles():
    example = (ROOT / "docs" / "ssa.md").read_text().split("```")[1]
    context = Context(TARGETS["evergreen"], ShaderKey())
    shader = optimize(lower(parse(example), context), context)
    assert shader.binding["state"] == [{"name": "fog.density", "buffer": 0, "index": 0}]
