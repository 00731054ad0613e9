"""Where the hardware and Mesa's driver put what a shader is given."""

from typing import Final

# Resource ids.
KERNEL_POOL: Final = 1  # in an OpenCL kernel: all global memory, with a stride of one byte
DRIVER_BUFFER: Final = 15
RING_BUFFER: Final = 17
FIRST_TEXTURE: Final = 18
FIRST_RAT_RETURN: Final = 160
FIRST_IMAGE: Final = 168

FIRST_TEXTURE_FACT: Final = 8  # the vec4 of the driver's buffer after the stage's own (D24)

# By stage and semantic: the GPR, the first channel and the number of channels (D2, D18, D20).
SYSTEM_VALUES: Final = {
    ("VS", "VERTEXID"): (0, 0, 1),
    ("VS", "INSTANCEID"): (0, 3, 1),
    ("GS", "PRIM_ID"): (0, 2, 1),
    ("GS", "INVOCATIONID"): (1, 3, 1),
    ("CS", "THREAD_ID"): (0, 0, 3),
    ("CS", "BLOCK_ID"): (1, 0, 3),
}
VERTEX_PRIMITIVE_ID: Final = (0, 2)  # loaded only for a shader that is bound as `vs_as_gs_a` (D2)
# The channel of a fragment shader's scalars, in the GPR that the binding names (D15, D16).
FRAGMENT_CHANNELS: Final = {"FACE": 0, "SAMPLEMASK": 2, "SAMPLEID": 3}

# The GPR and channel that say where in the ring each of a primitive's vertices is (D18).
VERTEX_OFFSETS: Final = ((0, 0), (0, 1), (0, 3), (1, 0), (1, 1), (1, 2))
STREAM_SHIFT: Final = 30  # where in R0.x a copy shader finds the stream (Y4)
