"""Driver state that changes the code."""

from typing import NamedTuple


class ShaderKey(NamedTuple):
    color_buffers: int = 0  # 0: every declared colour, and one for COLOR0_WRITES_ALL_CBUFS
    two_sided_color: bool = False
    alpha_to_one: bool = False
    dual_source: bool = False
    clip_planes: int = 0  # a bit for each user plane that clips CLIPVERTEX, or else POSITION
    as_es: bool = False  # a vertex shader that feeds a geometry shader
    ring_layout: str = ""  # that shader's inputs, as "POSITION,GENERIC[3]"; or every output in turn
    copy_shader: bool = False  # compile a geometry shader's copy shader in its place
    stream_output: str = ""  # as "1.xyz:0:4,...": OUT register and channels, buffer, dword offset
    first_counter: int = 0  # the hardware counters below this belong to earlier stages
    export_primitive_id: bool = False  # the next stage is a fragment shader that reads PRIM_ID
    adjacency_strip: bool = False  # a geometry shader is fed a triangle strip with adjacency
