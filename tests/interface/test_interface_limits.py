"""What the hardware or the driver has no room for is refused by name; the rest is right."""

import pytest
from expanding import MODERN, assert_right, expanded, named

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.textures import TARGET_NUMBERS
from slotwise.stages.context import Context
from slotwise.stages.lower.pipeline import lower
from slotwise.stages.optimize.interface.expand import expand_interface
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import TARGETS


def fragment(lines):
    declared = [line for line in lines.split("; ") if line.startswith("DCL")]
    code = [line for line in lines.split("; ") if line not in declared]
    head = ["FRAG", "DCL IN[0], GENERIC[0], PERSPECTIVE", "DCL OUT[0], COLOR", "DCL ADDR[0]"]
    head += ["DCL TEMP[0]", "DCL CONST[0][0]", *declared, "IMM[0] INT32 {0, 1, 8, 0}"]
    index = ["AND TEMP[0], CONST[0][0].xxxx, IMM[0].yyyy", "UARL ADDR[0].x, TEMP[0]"]
    return "\n".join([*head, *index, *code, "END"])


def reading(count):
    inputs = [f"DCL IN[{n}], GENERIC[{n}], LINEAR" for n in range(1, count)]
    return "; ".join(inputs + [f"ADD TEMP[0], TEMP[0], IN[{n}]" for n in range(count)])


OUT = "; MOV OUT[0], TEMP[0]"
COUNT = "ATOMUADD OUT[0].x, HWATOMIC[0][ADDR[0].x], IMM[0].xxxx, IMM[0].yyyy"


@pytest.mark.parametrize(
    ("body", "allowed", "refused", "cause"),
    [
        ("DCL SAMP[#]; TEX OUT[0], IN[0], SAMP[#], 2D", 17, 18, "at most 18 samplers"),
        ("DCL CONST[#][0]; MOV OUT[0], CONST[#][0]", 14, 15, "buffers 0 to 14"),
        ("DCL BUFFER[#]; LOAD OUT[0], BUFFER[#], IMM[0].zzzz", 7, 8, "at most 8 images"),
        (f"DCL HWATOMIC[0][0..#]; {COUNT}", 7, 8, "only 8 atomic counters"),
        ("DCL SAMP[0]; TEX OUT[0], IN[0], SAMP[0], 2D, IMM[0].#", "yxx", "zxx", "from -8 to 7"),
        ("#" + OUT, reading(32), reading(33), "at most 32 inputs"),
    ],
    ids=["samplers", "constant buffers", "buffers", "counters", "offsets", "inputs"],
)
def test_the_last_that_fits_and_the_first_that_does_not(body, allowed, refused, cause):
    assert expanded(fragment(body.replace("#", str(allowed)))).binding["stage"] == "FS"
    with pytest.raises(ShaderError, match=cause):
        expanded(fragment(body.replace("#", str(refused))))


def test_a_vertex_shader_has_32_inputs_and_32_parameters():
    def passing(first_input, outputs):
        declared = [f"DCL OUT[{n}], GENERIC[{n}]" for n in range(outputs)]
        return expanded("\n".join(["VERT", f"DCL IN[{first_input}]", *declared, "END"]))

    assert len(passing(31, 32).binding["outputs"]) == 32
    with pytest.raises(ShaderError, match="at most 32 inputs"):
        passing(32, 1)
    with pytest.raises(ShaderError, match="at most 32 outputs"):
        passing(0, 33)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("DCL MEMORY[0], SHARED; LOAD OUT[0], MEMORY[0], IMM[0].xxxx", "only compute shaders"),
        ("DCL HWATOMIC[0][0..1]; " + COUNT.replace("UADD", "INC_WRAP"), "only images and buffers"),
        ("DCL IN[1], POSITION; INTERP_CENTROID OUT[0], IN[1]", "cannot be interpolated"),
    ],
)
def test_what_no_chip_does(body, cause):
    with pytest.raises(ShaderError, match=cause):
        expanded(fragment(body))


@pytest.mark.parametrize(
    ("opcode", "operation", "target", "cause"),
    [
        ("TEX", "sample", "2D_MSAA", "cannot be filtered"),
        ("TEX", "sample", "BUFFER", "only texel fetch"),
        ("TXF", "texel_fetch", "CUBE", "no texel fetch"),
    ],
)
def test_lookups_that_only_ssa_can_spell(opcode, operation, target, cause):
    context = Context(TARGETS["evergreen"], ShaderKey())
    text = fragment(f"DCL SAMP[0]; {opcode} OUT[0], IN[0], SAMP[0], 2D")
    shader = lower(build(parse(text)[0], context), context)
    named(shader, operation)[0].attrs = (TARGET_NUMBERS[target],)
    with pytest.raises(ShaderError, match=cause):
        expand_interface(shader, context)


@pytest.mark.parametrize(
    "body",
    [
        "DCL SVIEW[20], 2D, FLOAT; DCL SAMP[3]; SAMPLE OUT[0], IN[0], SVIEW[20], SAMP[3]",
        "DCL SVIEW[0], 2D, UINT; DCL SAMP[0]; TG4 OUT[0], IN[0], IMM[0].yyyy, SAMP[0], 2D",
        "DCL SVIEW[0], RECT, SINT; DCL SAMP[0]; TG4 OUT[0], IN[0], IMM[0].yyyy, SAMP[0], RECT",
        "DCL SAMP[0]; TXL OUT[0], IN[0], SAMP[0], SHADOW1D_ARRAY",
        "DCL BUFFER[0..1]; RESQ OUT[0].x, BUFFER[ADDR[0].x]",
        "DCL BUFFER[0]; LOAD OUT[0].yz, BUFFER[0], IMM[0].zzzz",
        "DCL IMAGE[0..1], 2D_ARRAY, PIPE_FORMAT_R32_UINT; RESQ OUT[0].xyz, IMAGE[ADDR[0].x]",
        f"DCL HWATOMIC[0][0..1]; {COUNT}",
        "DCL HWATOMIC[0][1]; STORE HWATOMIC[0][1].x, IMM[0].xxxx, IMM[0].zzzz",
        "DCL IN[1], FACE; MOV OUT[0].x, IN[1]",
    ],
)
def test_rare_accesses_are_right(body):
    assert_right(fragment(body), MODERN)


def test_the_clock_is_read_low_word_first():
    reads = named(expanded(fragment("CLOCK OUT[0].xy")), "special")
    assert [read.attrs for read in reads] == [(228,), (227,)]


def test_a_kernel_tells_the_driver_its_own_local_memory():
    context = Context(TARGETS["evergreen"], ShaderKey())
    shader = lower(build(parse("COMP\nEND")[0], context), context)
    shader.binding["kernel"] = {"local_bytes": 64}
    expand_interface(shader, context)
    assert shader.binding["nlds_dw"] == 16
