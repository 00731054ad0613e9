"""Outside plugins: what they can do, and what happens when they go wrong."""

import pickle
from pathlib import Path

import pytest
from driving import DIRECT, FRAGMENT, VERTEX, plugin, rows_of, scheduler, slotwise, write

from slotwise.plugins import registry
from slotwise.plugins.hooks import ROLES
from slotwise.plugins.loading import load
from slotwise.plugins.options import Options
from slotwise.workflows.api import UsageError, compile_shader
from slotwise.workflows.pipeline import Pipeline


def compiled_with(*use, source=FRAGMENT, name="", **options):
    options = Options.parse(use=["select=direct", "schedule=greedy", *use], cache=False, **options)
    [compiled] = Pipeline(options).compile(source.encode(), name=name)
    return compiled


def test_every_default_is_a_built_in_that_is_listed():
    listing = slotwise("plugins").stdout.splitlines()
    marked = {line.split()[0]: line.split()[2] for line in listing if line[9] == "*"}
    assert marked == registry.DEFAULTS
    assert all(load(role, name).is_built_in for role, name in marked.items())
    assert {line.split()[0] for line in listing if line[0] != " "} <= set(ROLES)


def test_settings_arrive_with_their_types():
    expected = {"depth": 3, "bold": True, "bias": 0.5, "way": "up"}
    defaults = {"depth": 1, "bold": False, "bias": 0.5, "way": "down"}
    scheduler("mine.py", f"assert context.settings == {expected}", defaults)
    given = ["schedule.depth=3", "schedule.bold=true", "schedule.way=up"]
    assert compiled_with("schedule=mine.py", settings=given).error is None
    assert "AssertionError" in compiled_with("schedule=mine.py").error.cause


def test_a_plugin_adds_a_pass():
    body = """
        from slotwise.artifacts.ssa.ops.registry import OPS

        @hookimpl
        def run_pass(shader):
            for instr in shader.code:
                if instr.op is OPS["fadd"]:
                    instr.op = OPS["fmax"]
            return True
    """
    plugin("to_max.py", body)
    assert "MAX" not in compiled_with(source=VERTEX).result().show()
    assert "MAX" in compiled_with("pass=to_max.py", source=VERTEX).result().show()


def test_a_pass_that_breaks_the_ssa_form_is_named():
    plugin("bad.py", "@hookimpl\ndef run_pass(shader): shader.code.reverse()")
    assert "pass plugin bad.py broke a rule" in compiled_with("pass=bad.py").error.cause


@pytest.mark.parametrize("result", ["{'groups': 0}", "{'a b': 1}", "{'a': 'x'}", "{'a': 1e999}"])
def test_a_metric_must_be_a_new_number(result):
    plugin("bad.py", f"@hookimpl\ndef measure(): return {result}")
    assert "metric plugin bad.py broke a rule" in compiled_with("metric=bad.py").error.cause


def test_a_plugin_adds_a_front_end():
    body = f"""
        from slotwise.stages.parse.tgsi import parser

        SUFFIXES = (".op",)

        @hookimpl
        def parse(text):
            return parser.parse({VERTEX!r}.replace("ADD", text))
    """
    plugin("one_opcode.py", body)
    assert "MAX" in compiled_with("parse=one_opcode.py", source="MAX").result().show()


def test_a_plugin_schedules_the_whole_stage():
    body = """
        from slotwise.stages.schedule import program
        from slotwise.stages.schedule.heuristics import greedy

        @hookimpl
        def schedule(machine, context):
            return program.schedule(machine, context, greedy.pack_block)
    """
    plugin("whole.py", body)
    assert compiled_with("schedule=whole.py").result().show() == compiled_with().result().show()


@pytest.mark.parametrize(
    ("statement", "status", "words"),
    [
        ("return", "illegal", "broke a rule"),
        ("1 / 0", "failed", "raised ZeroDivisionError: division by zero (mine.py, line 10)"),
        ("sys.exit(0)", "failed", "raised SystemExit"),
    ],
)
def test_a_scheduler_that_misbehaves_is_named(statement, status, words):
    scheduler("mine.py", statement)
    compiled = compiled_with("schedule=mine.py")
    assert compiled.artifact is None
    assert compiled.error.status == status
    assert f"schedule plugin mine.py {words}" in compiled.error.cause


def test_the_checks_catch_an_encoder_that_changes_an_operand():
    body = """
        from slotwise.stages.encode import encoder

        @hookimpl
        def encode(bundles, context):
            binary = encoder.encode(bundles, context)
            start = int.from_bytes(binary.code[8:11], "little") * 8  # of the ALU clause
            code = bytearray(binary.code)
            code[start + 1] ^= 4  # the first source's channel
            binary.code = bytes(code)
            return binary
    """
    plugin("sloppy.py", body)
    error = compiled_with("encode=sloppy.py", source=VERTEX).error
    assert error.status == "illegal"
    assert "encode plugin sloppy.py broke a rule" in error.cause


def test_a_run_outlives_workers_that_die_or_hang():
    body = """
        import os, signal
        from slotwise.stages.schedule import program
        from slotwise.stages.schedule.heuristics import greedy

        @hookimpl
        def schedule(machine, context):
            print("chatter")
            if machine.stage == "VS":
                if len(machine.binding["outputs"]) == 1:
                    os.kill(os.getpid(), signal.SIGKILL)
                while True:
                    try:
                        sum(range(10**12))
                    except BaseException:
                        pass
            return program.schedule(machine, context, greedy.pack_block)
    """
    plugin("fatal.py", body)
    write("corpus/dies.tgsi", FRAGMENT + VERTEX + FRAGMENT)
    write("corpus/hangs.tgsi", VERTEX.replace("DCL CONST", "DCL OUT[1], GENERIC[0]\nDCL CONST"))
    words = ("corpus", *DIRECT, "--use", "schedule=fatal.py", "--timeout", 2, "--out", "out")
    rows = rows_of(*words, status=1)
    assert [(row.stage, row.status) for row in rows] == [
        *[("FS", "ok"), ("VS", "failed"), ("FS", "ok")],
        ("VS", "failed"),
    ]
    assert rows[1].error == "schedule plugin fatal.py killed its process with SIGKILL"
    assert rows[3].error.startswith("schedule plugin fatal.py did not finish in 2")
    assert not any(row.code or row.metrics for row in rows[1::2])
    assert sorted(path.name for path in Path("out").glob("*.bin")) == [
        "dies.fs.0.bin",
        "dies.fs.2.bin",
    ]


def test_compile_outlives_a_plugin_too():
    scheduler("mine.py", "os._exit(3)")
    words = (
        "compile",
        write("a.tgsi", FRAGMENT),
        *DIRECT,
        "--use",
        "schedule=mine.py",
        "-o",
        "out",
    )
    assert "a.tgsi: error: schedule plugin mine.py ended" in slotwise(*words, status=1).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("def pack_block(block): pass", "has no function pack_block or schedule marked"),
        ("@hookimpl\ndef pack_blocks(block): pass", "did you mean 'pack_block'"),
        ("@hookimpl\ndef pack_block(blok): pass", "blok"),
        ("def broken(:", "cannot be loaded: SyntaxError"),
        ("import no_such_module", "No module named 'no_such_module' (mine.py, line 2)"),
    ],
)
def test_a_plugin_that_cannot_be_loaded_is_bad_usage(body, words):
    plugin("mine.py", body)
    result = slotwise("compile", write("a.tgsi", FRAGMENT), "--use", "schedule=mine.py", status=2)
    assert words in result.stderr


def test_validation_passes_the_built_in_stages():
    assert compiled_with(validate=True).result().show() == compiled_with().result().show()


def test_the_api_keeps_a_worker_until_the_plugin_is_edited():
    def worker_of(text):
        file = plugin("metric.py", f"import os\n@hookimpl\ndef measure(): return {text}\n")
        return compile_shader(FRAGMENT, use={"select": "direct", "metric": file}, cache=False)

    first, second = (worker_of("{'pid': os.getpid()}").metrics for _ in range(2))
    edited = worker_of("{'pid': os.getpid(), 'new': 1}").metrics
    assert first["pid"] == second["pid"] != edited["pid"]
    assert edited["new"] == 1


@pytest.mark.parametrize("line", ["SETTINGS = 5", "SETTINGS = ['ab']", "HIGHER_IS_BETTER = 5"])
def test_a_malformed_declaration_is_bad_usage(line):
    file = plugin("mine.py", f"{line}\n@hookimpl\ndef measure(): return {{}}")
    words = ("run", write("a.tgsi", VERTEX), "--use", f"metric={file}")
    assert f"mine.py: {line.split()[0]} is not" in slotwise(*words, status=2).stderr


def test_a_plugin_that_hangs_on_import_is_stopped():
    file = plugin("mine.py", "while True: pass").resolve()
    with pytest.raises(UsageError, match=r"mine\.py cannot be loaded.*did not finish"):
        load("metric", str(file), 0.05)


def test_a_plugin_that_cancels_the_alarm_is_still_stopped():
    file = scheduler("mine.py", "signal.alarm(0); sum(iter(int, 1))")
    words = (write("a.tgsi", VERTEX), *DIRECT, "--use", f"schedule={file}", "--timeout", 0.05)
    assert "mine.py did not finish" in rows_of(*words, status=1)[0].error


def test_a_metric_may_be_numpy_s_and_a_binding_must_be_json():
    file = plugin("mine.py", "import numpy\n@hookimpl\ndef measure(): return {'n': numpy.int64(3)}")
    assert compiled_with(f"metric={file}").result().value.metrics["n"] == 3
    body = """
        from slotwise.stages.encode import encoder

        @hookimpl
        def encode(bundles, context):
            binary = encoder.encode(bundles, context)
            binary.binding["mine"] = b""
            return binary
    """
    assert "binding is not JSON" in compiled_with(f"encode={plugin('own.py', body)}").error.cause


def test_a_compiled_shader_survives_pickling():
    shader = compile_shader(VERTEX, use={"select": "direct"})
    assert pickle.loads(pickle.dumps(shader)).disassembly() == shader.disassembly()
