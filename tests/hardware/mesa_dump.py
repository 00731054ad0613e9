"""Runs the reference corpus's Mesa tool, and keeps two more things of what the driver prints.

    mesa_dump.py TOOL PEER GENERATION FOLDER

Each shader gains `stream_output`, spelt as the key is, and a geometry shader its `copy` shader.
A program names what transform feedback captures in a comment, `// captured: a b`.
With `// drawn: MODE`, GL's number for a primitive, it is also drawn once. The driver then compiles
the variants that its state calls for.
"""

import ctypes
import os
import re
import struct
import sys
from pathlib import Path

CAPTURE = re.compile(r"MEM_STREAM(\d)_BUF(\d)\[(\d+)\.\.\d+\] <- OUT\[(\d+)\]\.(\w+)")
COPY = re.compile(r"(?s)== VS/.*?= (\d+) dw =+ (\d+) gprs =+ (\d+) stack(.*?)SHADER_END")
INTERLEAVED, FRAMEBUFFER, RENDERBUFFER, RGBA8, FIRST_COLOUR = 0x8C8C, 0x8D40, 0x8D41, 0x8058, 0x8CE0


def copy_shader(tool, dump):
    found = COPY.search(dump)
    words = [0] * int(found[1])
    for at, text in tool.CODE_LINE.findall(found[4]):
        for offset, word in enumerate(text.split(), int(at)):
            words[offset] = int(word, 16)
    code = struct.pack(f"<{len(words)}I", *words).hex()
    return {"code": code, "gprs": int(found[2]), "stack": int(found[3])}


def richer_driver(tool):
    class Driver(tool.Driver):
        def link(self, text):
            self.names = " ".join(re.findall(r"// captured: (.*)", text)).encode().split()
            self.modes = re.findall(r"// drawn: (\d+)", text)
            return super().link(text)

        def call(self, name, *arguments):
            if name == "glLinkProgram" and self.names:
                names = (ctypes.c_char_p * len(self.names))(*self.names)
                captured = (len(names), ctypes.addressof(names), INTERLEAVED)
                super().call("glTransformFeedbackVaryings", arguments[0], *captured)
            if name == "glDeleteProgram" and self.modes:
                self.draw(arguments[0], int(self.modes[0]))
            return super().call(name, *arguments)

        def draw(self, program, mode):
            self.call("glBindFramebuffer", FRAMEBUFFER, 1)
            self.call("glBindRenderbuffer", RENDERBUFFER, 1)
            self.call("glRenderbufferStorage", RENDERBUFFER, RGBA8, 4, 4)
            self.call("glFramebufferRenderbuffer", FRAMEBUFFER, FIRST_COLOUR, RENDERBUFFER, 1)
            self.call("glUseProgram", program)
            self.call("glDrawArrays", mode, 0, 12)
            self.call("glUseProgram", 0)

    return Driver


def extend(tool):
    plain = tool.shaders_in

    def shaders_in(log):
        for shader, dump in zip(plain(log), re.split(r"(?m)^@@ \w+ shader: ", log), strict=False):
            captures = [f"{r}.{c}:{b}:{at}:{s}" for s, b, at, r, c in CAPTURE.findall(dump)]
            shader["stream_output"] = ",".join(captures)
            if shader["stage"] == "GS":
                shader["copy"] = copy_shader(tool, dump)
            yield shader

    tool.shaders_in = shaders_in
    tool.Driver = richer_driver(tool)
    tool.__file__ = __file__  # it starts its workers by this name


if __name__ == "__main__":
    is_worker = sys.argv[1] == "work"
    sys.path.append(str(Path(os.environ.setdefault("MESA_TOOL", sys.argv[1])).parent))
    import mesa_r600

    extend(mesa_r600)
    if is_worker:
        mesa_r600.work(sys.argv[2:])
    else:
        mesa_r600.run("dump", *sys.argv[2:4], sys.argv[4:])
