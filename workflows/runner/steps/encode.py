"""Bundles become words, which are then read back, checked and counted."""

from typing import Any

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.bundles.code import Bundles
from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.plugins.manager import Plugin
from slotwise.stages.assembly.count import count
from slotwise.stages.assembly.model import Assembly
from slotwise.stages.check.dataflow.checker import check
from slotwise.workflows.records import ILLEGAL
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.legality import legal_assembly
from slotwise.workflows.runner.turn import Turn


def run(turn: Turn, plugin: Plugin, bundles: Bundles) -> Binary:
    binary: Binary = turn.call(plugin, "encode", bundles=bundles)
    try:
        assembly = legal_assembly(binary, turn.chip)
        check(bundles, assembly)
    except (InvalidArtifactError, ShaderError) as error:
        raise CompileError(ILLEGAL, f"{_suspects(turn)} broke a rule: {error}") from error
    binding = binary.binding
    binary.metrics |= count(assembly) | {"gprs": binding["gprs"], "stack": binding["stack"]}
    for author in turn.tools.additions("encode"):
        with turn.blaming(author):
            binary.metrics |= _measure(turn, author, assembly, binary)
    return binary


def _suspects(turn: Turn) -> str:
    plugins = [turn.tools.plugin(stage) for stage in ("select", "schedule", "allocate", "encode")]
    outsiders = [str(plugin) for plugin in plugins if not plugin.is_built_in]
    return " or ".join(outsiders) or f"the back end, with {plugins[1]},"


def _measure(turn: Turn, author: Plugin, assembly: Assembly, binary: Binary) -> dict[str, Any]:
    from numbers import Integral, Real

    copy = Binary(binary.code, dict(binary.binding), dict(binary.metrics))
    metrics = dict(turn.call(author, "measure", assembly=assembly, binary=copy))
    for name, value in metrics.items():
        if not str(name).isidentifier() or name in binary.metrics:
            raise InvalidArtifactError(f"a metric needs a new name of one word, not {name!r}")
        if not isinstance(value, Real) or not abs(float(value)) < 1 << 63:
            raise InvalidArtifactError(f"the metric {name} is {value!r}, not a number to store")
        metrics[name] = int(value) if isinstance(value, Integral) else float(value)
    return metrics
