"""Replaces the lowered operations by machine operations, and writes the binding."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import core, deref, lowered
from slotwise.artifacts.ssa.shader import Shader
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.arrays import expand_arrays
from slotwise.stages.optimize.interface.constants import Constants
from slotwise.stages.optimize.interface.data_shares import DataShares
from slotwise.stages.optimize.interface.derivatives import Derivatives
from slotwise.stages.optimize.interface.exports import Outputs
from slotwise.stages.optimize.interface.fragment_inputs import FragmentInputs
from slotwise.stages.optimize.interface.geometry import CopyShader, Geometry, RingOutputs
from slotwise.stages.optimize.interface.kernel import KernelMemory
from slotwise.stages.optimize.interface.memory import MEMORY_OPS, Memory
from slotwise.stages.optimize.interface.pixel_exports import PixelExports
from slotwise.stages.optimize.interface.system_values import SystemValues
from slotwise.stages.optimize.interface.textures import Textures
from slotwise.stages.optimize.interface.vertex_exports import VertexExports
from slotwise.stages.passes.dead_code import remove_dead_code

# The operations that only some stages have.
_STAGES: Final[dict[Op, tuple[str, ...]]] = {
    core.KILL: ("FS",),
    lowered.OUTPUT: ("VS", "FS", "GS"),
    lowered.VERTEX_INPUT: ("GS",),
    lowered.INPUT_AT_CENTROID: ("FS",),
    lowered.INPUT_AT_SAMPLE: ("FS",),
    lowered.INPUT_AT_OFFSET: ("FS",),
    deref.EMIT_VERTEX: ("GS",),
    deref.END_PRIMITIVE: ("GS",),
    deref.DDX: ("FS",),
    deref.DDY: ("FS",),
    deref.SAMPLE: ("FS",),
    deref.SAMPLE_BIAS: ("FS",),
    deref.QUERY_LOD: ("FS",),
    deref.BARRIER: ("CS",),
}
# Properties that are the driver's business alone.
_PASSED_ON: Final = {
    "FS_DEPTH_LAYOUT": "ps_conservative_z",
    "FS_EARLY_DEPTH_STENCIL": "early_depth_stencil",
    "FS_COORD_ORIGIN": "coord_origin",
    "FS_COORD_PIXEL_CENTER": "coord_pixel_center",
    "GS_INPUT_PRIMITIVE": "gs_input_primitive",
    "GS_OUTPUT_PRIMITIVE": "gs_output_primitive",
}


def _operations(shader: Shader) -> set[Op]:
    found: set[Op] = set()
    for instr in shader.code:
        op = instr.op
        if op not in found:
            found.add(op)
            if op in _STAGES and shader.stage not in _STAGES[op]:
                raise ShaderError(f"a {shader.stage} cannot use `{op.name}`", instr.line)
    return found


def _start_binding(shader: Shader, used: set[Op]) -> None:
    binding = shader.binding
    binding["stage"] = shader.stage
    binding["inputs"] = []
    binding["outputs"] = []
    binding["scratch"] = 0
    binding["calls_fetch_shader"] = False
    if shader.stage == "FS":
        binding["uses_kill"] = core.KILL in used
    for name, field in _PASSED_ON.items():
        value = shader.properties.get(name)
        if value is not None:
            binding[field] = int(value) if value.isdecimal() else value
    if "kernel" in binding:
        binding["nlds_dw"] = binding["kernel"]["local_bytes"] // 4


def _expand_outputs(shader: Shader, context: Context) -> None:
    outputs: Outputs
    if shader.stage == "FS":
        outputs = PixelExports(shader, context)
    elif shader.stage == "GS":
        outputs = Geometry(shader, context)
    elif context.key.as_es:
        outputs = RingOutputs(shader, context)
    else:
        outputs = VertexExports(shader, context)
    outputs.sweep()
    outputs.export_all()


def expand_interface(shader: Shader, context: Context) -> bool:
    """Needs dead code gone, or it binds inputs for nothing. Leaves dead code of its own."""
    used = _operations(shader)
    _start_binding(shader, used)
    if shader.stage == "GS" and context.key.copy_shader:
        CopyShader(shader, context).export_all()
        return True
    if not used.isdisjoint(MEMORY_OPS) or deref.BARRIER in used:
        remove_dead_code(shader, context)  # for `uses`: an atomic that nothing reads is cheaper
        DataShares(shader, context).sweep()
    if shader.stage != "CS":
        _expand_outputs(shader, context)
    if not used.isdisjoint(MEMORY_OPS):
        (KernelMemory if "kernel" in shader.binding else Memory)(shader, context).sweep()
    if lowered.ARRAY_LOAD in used or lowered.ARRAY_STORE in used or shader.stage == "GS":
        expand_arrays(shader, context)
    if shader.stage == "FS":
        if context.key.color_buffers or context.key.dual_source or context.key.alpha_to_one:
            remove_dead_code(shader, context)  # an input may have fed only what the key drops
        FragmentInputs(shader, context).sweep()
    else:
        SystemValues(shader, context).sweep()
    if lowered.UNIFORM in used or lowered.UNIFORM_INDEXED in used:
        Constants(shader, context).sweep()
    if not used.isdisjoint(deref.TEXTURE_OPS):
        Textures(shader, context).sweep()
    if deref.DDX in used or deref.DDY in used:
        Derivatives(shader, context).sweep()
    return True
