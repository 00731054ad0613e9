"""Runs the examples of the manual's pages."""

import os
import subprocess
import sys

import pytest
from driving import VERTEX, blocks, page, plugin, run_examples, slotwise, write

from slotwise.artifacts.key import ShaderKey
from slotwise.plugins.hooks import HOOKS
from slotwise.workflows.cli import main


@pytest.mark.parametrize("name", ["commands.md", "plugins.md"])
def test_examples(name):
    run_examples(name)


def test_the_exact_scheduler_s_examples():
    pytest.importorskip("ortools")
    run_examples("exact.md")


def test_the_api_and_the_fixture():
    run_examples("api.md")
    plugin("lazy.py", "@hookimpl\ndef pack_block(block): pass")
    write("one.tgsi", VERTEX)
    failing = """
        def test_broken(assert_no_worse):
            assert_no_worse("one.tgsi", use={"schedule": "lazy.py"})
    """
    write("test_broken.py", failing)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "slotwise.workflows.pytest_plugin"],
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "1 failed, 1 passed" in done.stdout
    assert "one.tgsi: schedule plugin lazy.py broke a rule" in done.stdout


def test_the_example_of_settings():
    [table] = [text for language, text in blocks("commands.md") if language == "toml"]
    write("pyproject.toml", table)
    assert "for cayman" in slotwise("compile", write("a.tgsi", VERTEX)).stdout


def test_every_hook_key_and_command_is_documented():
    assert [name for name in HOOKS if f"`{name}(" not in page("plugins.md")] == []
    commands = page("commands.md")
    assert [name for name in ShaderKey._fields if f"`{name}`" not in commands] == []
    assert [name for name in main.list_commands(None) if f"| [`{name}" not in commands] == []
