"""The hooks that a plugin may implement. An implementation names only the arguments it wants."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, Protocol

import pluggy

from slotwise.plugins.marker import PROJECT

if TYPE_CHECKING:
    from slotwise.artifacts.binary import Binary
    from slotwise.artifacts.errors import ShaderError
    from slotwise.artifacts.program.program import Program
    from slotwise.artifacts.ssa.shader import Shader
    from slotwise.plugins.api import Assembly, Block, Bundles, Machine
    from slotwise.stages.context import Context
    from slotwise.stages.passes.runner import Pass

# The pipeline, and for each stage the hooks of which its plugin must have one.
STAGES: Final = {
    "parse": ("parse",),
    "ssa": ("ssa",),
    "lower": ("lower",),
    "optimize": ("optimize",),
    "select": ("select",),
    "schedule": ("pack_block", "schedule"),
    "allocate": ("allocate",),
    "encode": ("encode",),
}
# What `--use` can add to the pipeline, any number of times.
ADDITIONS: Final = {"pass": ("run_pass",), "metric": ("measure",)}
ROLES: Final = STAGES | ADDITIONS

_hook = pluggy.HookspecMarker(PROJECT)(firstresult=True)


class Hooks(Protocol):
    @_hook
    def recognize(self, text: str, source: bytes) -> bool:
        """Whether a file whose suffix no front end lists is in this front end's language."""

    @_hook
    def parse(
        self, text: str, source: bytes, suffix: str, context: "Context"
    ) -> "Sequence[Program | Shader | ShaderError]":
        """The shaders of a file, or for a faulty one its error. SSA skips the `ssa` stage."""

    @_hook
    def ssa(self, program: "Program", context: "Context") -> "Shader":
        """Build SSA form."""

    @_hook
    def lower(self, shader: "Shader", context: "Context") -> "Shader":
        """Replace every deref."""

    @_hook
    def optimize(self, shader: "Shader", context: "Context", passes: "list[Pass]") -> "Shader":
        """Leave only what the chip has, and run the `passes` that plugins add."""

    @_hook
    def run_pass(self, shader: "Shader", context: "Context") -> bool:
        """Rewrite generic arithmetic in place, and say whether anything changed."""

    @_hook
    def select(self, shader: "Shader", context: "Context") -> "Shader":
        """Turn arithmetic into `alu` instructions."""

    @_hook
    def pack_block(self, block: "Block", context: "Context") -> None:
        """Put one block's instructions into groups."""

    @_hook
    def schedule(self, machine: "Machine", context: "Context") -> "Bundles":
        """Schedule a whole shader, clauses and all."""

    @_hook
    def allocate(self, bundles: "Bundles", context: "Context") -> "Bundles":
        """Give every value a register, or ask for spills."""

    @_hook
    def encode(self, bundles: "Bundles", context: "Context") -> "Binary":
        """Make the machine words and the binding."""

    @_hook
    def measure(
        self, assembly: "Assembly", binary: "Binary", context: "Context"
    ) -> dict[str, int | float]:
        """More metrics for a checked binary."""

    @_hook
    def versions(self) -> dict[str, str]:
        """Versions of the programs that the plugin runs. They join its cache keys."""


HOOKS: Final = {name: hook for name, hook in vars(Hooks).items() if not name.startswith("_")}
