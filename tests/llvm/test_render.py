import itertools

import pytest
from click.testing import CliRunner
from PIL import Image

from slotwise.workflows.commands.render import command
from slotwise.workflows.render import picture

# Red is u times a constant, green is the slope of v, and the right half is discarded.
SHADER = """FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL CONST[0]
DCL TEMP[0]
IMM[0] FLT32 {0.5, 0.0, 0.0, 1.0}
ADD TEMP[0].x, IMM[0].xxxx, -IN[0].xxxx
KILL_IF TEMP[0].xxxx
MUL OUT[0].x, IN[0].xxxx, CONST[0].yyyy
DDY OUT[0].y, -IN[0].yyyy
MOV OUT[0].zw, IMM[0].wwww
END
"""


def render(folder, text, *options):
    (folder / "a.tgsi").write_text(text)
    arguments = [str(folder / "a.tgsi"), "-o", str(folder / "a.png"), "--size", "8", *options]
    return CliRunner().invoke(command, arguments)


def test_both_panels_show_the_shader_and_the_third_is_black(tmp_path):
    result = render(tmp_path, SHADER.replace("-IN[0].yyyy", "IN[0].yyyy"), "--const", "0=0,2")
    assert result.output.startswith("0 of 64 pixels differ")
    with Image.open(tmp_path / "a.png") as sheet:
        for left in (0, 12):
            assert sheet.getpixel((left + 2, 5)) == (round(255 * 2 * 2.5 / 8), round(255 / 8), 255)
            assert sheet.getpixel((left + 6, 5)) == (0, 0, 0)
        assert sheet.crop((24, 0, 32, 8)).getbbox() is None


def test_both_panels_sample_the_same_texture(tmp_path):
    head = SHADER.partition("DCL CONST")[0]
    result = render(tmp_path, f"{head}DCL SAMP[0]\nTEX OUT[0], IN[0], SAMP[0], 2D\nEND\n")
    assert result.output.startswith("0 of 64 pixels differ")
    with Image.open(tmp_path / "a.png") as sheet:
        assert len(sheet.crop((0, 0, 8, 8)).getcolors()) > 1


def test_a_wrong_binary_shows_in_the_difference(tmp_path):
    plugin = tmp_path / "careless.py"
    plugin.write_text(
        "from slotwise.plugins.marker import hookimpl\n"
        "from slotwise.stages.select import direct\n"
        "@hookimpl\n"
        "def select(shader, context):\n"
        "    for instr in direct.select(shader, context).code:\n"
        "        instr.name = instr.name.replace('MUL_IEEE', 'MAX_DX10')\n"
        "    return shader\n"
    )
    result = render(tmp_path, SHADER, "--const", "0=0,1", "--use", f"select={plugin}")
    assert result.output.startswith("32 of 64 pixels differ")


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND\n", [], 1, "only a frag"),
        (SHADER.replace("MUL", "MLU"), [], 1, "a.tgsi:9"),
        (SHADER.replace("END\n", "BGNLOOP\nKILL_IF IN[0]\nENDLOOP\nEND\n"), [], 1, "step limit"),
        (SHADER, ["--const", "0=x"], 2, "up to four numbers"),
    ],
)
def test_what_cannot_be_drawn_is_explained(tmp_path, text, options, status, message):
    result = render(tmp_path, text, *options)
    assert (result.exit_code, (tmp_path / "a.png").exists()) == (status, False)
    assert message in result.output


def test_tiles_and_processes_do_not_change_the_picture(tmp_path, monkeypatch):
    """An odd size leaves part of a tile and of a quad. Without DDY, whole tiles run at once."""
    text = SHADER.replace("DDY OUT[0].y, -IN[0].yyyy", "MOV OUT[0].y, IN[0].yyyy")
    monkeypatch.setattr(picture, "_WORTH_SHARING", 0.0)
    result = render(tmp_path, text, "--const", "0=0,2", "--size", "19", "--jobs", "2")
    assert result.output.startswith("0 of 361 pixels differ")
    with Image.open(tmp_path / "a.png") as sheet:
        for x, y in itertools.product(range(19), repeat=2):
            u, v = (x + 0.5) / 19, (y + 0.5) / 19
            wanted = (255 * 2 * u, 255 * v, 255) if u <= 0.5 else (0, 0, 0)
            assert sheet.getpixel((23 + x, y)) == pytest.approx(wanted, abs=0.51)


@pytest.mark.parametrize("place", ["CENTROID TEMP[0], IN[0]", "OFFSET TEMP[0], IN[0], IMM[0]"])
def test_both_panels_interpolate_away_from_the_centre(tmp_path, place):
    head = SHADER.partition("ADD TEMP")[0]
    result = render(tmp_path, f"{head}INTERP_{place}\nMOV OUT[0], TEMP[0]\nEND\n")
    assert result.output.startswith("0 of 64 pixels differ")
    with Image.open(tmp_path / "a.png") as sheet:
        assert sheet.getpixel((0, 0))[0] > 255 * 0.6 / 8


INDEXING = """FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL IN[1], GENERIC[1], CONSTANT
DCL IN[2], POSITION, LINEAR
DCL SV[0], FACE
DCL OUT[0], COLOR
DCL CONST[0..3]
DCL TEMP[0]
DCL TEMP[1..4], ARRAY(1)
DCL ADDR[0]
IMM[0] FLT32 {0.5, 4.0, 0.1, 0.0}
MUL TEMP[0], IN[0], IMM[0].yyyy
MOV TEMP[1], IN[0]
MOV TEMP[2], IN[1]
MUL TEMP[3], IN[2], IMM[0].zzzz
AND TEMP[4], SV[0].xxxx, IMM[0].xxxx
ARL ADDR[0].xy, TEMP[0]
MOV TEMP[ADDR[0].x+1](1).y, CONST[ADDR[0].y].xxxx
SLT TEMP[0].x, IN[0].xxxx, IN[0].yyyy
IF TEMP[0].xxxx
MOV OUT[0], TEMP[ADDR[0].y+1](1)
ELSE
MOV OUT[0], TEMP[ADDR[0].x+1](1)
ENDIF
END
"""


def test_both_panels_branch_and_index_alike(tmp_path):
    assert render(tmp_path, INDEXING).output.startswith("0 of 64 pixels differ")
    with Image.open(tmp_path / "a.png") as sheet:
        assert len(sheet.crop((0, 0, 8, 8)).getcolors()) > 16
