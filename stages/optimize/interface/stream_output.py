"""Writes vertices to the stream output buffers, as the key asks (X13)."""

import re
from typing import Final

from slotwise.stages.optimize.interface.exports import Outputs
from slotwise.stages.optimize.interface.semantics import Entry
from slotwise.stages.target.cf_ops import UNBOUNDED

_BUFFERS: Final = 4
_CAPTURE: Final = r"(\d{1,2})\.(xy?|xyzw?|yz?|yzw|zw?|w):([0-3]):(\d{1,3})(?::([0-3]))?"


class StreamOutput(Outputs):
    def capture(self, stream: int) -> None:
        """For a vertex of that stream."""
        captures = [self.parse_capture(text) for text in self.key.stream_output.split(",") if text]
        if not captures:
            return
        self.binding["stream_output"] = captures
        enabled = self.binding.get("enabled_stream_buffers_mask", 0)
        for each in captures:
            if each["stream"] == stream:
                self.write_capture(each)
                enabled |= 1 << (_BUFFERS * stream + each["buffer"])
        self.binding["enabled_stream_buffers_mask"] = enabled

    def parse_capture(self, text: str) -> Entry:
        match = re.fullmatch(_CAPTURE, text.strip().lower())
        if match is None:
            self.refuse(f"stream_output `{text}` is not REGISTER.CHANNELS:BUFFER:OFFSET[:STREAM]")
        if int(match.group(1)) not in [variable.location for variable in self.variables]:
            self.refuse(f"stream_output `{text}` names no output of this shader")
        return {
            "index": int(match.group(1)),
            "first": "xyzw".index(match.group(2)),
            "count": len(match.group(2)),
            "buffer": int(match.group(3)),
            "offset": int(match.group(4)),
            "stream": int(match.group(5) or 0),
        }

    def write_capture(self, capture: Entry) -> None:
        variable = next(v for v in self.variables if v.location == capture["index"])
        first, count = capture["first"], capture["count"]
        # The channels stay where they are unless that would put x before the vertex's start.
        start = first if first <= capture["offset"] else 0
        values = self.nothing()
        values[start : start + count] = self.values(variable)[first : first + count]
        name = f"MEM_STREAM{capture['buffer']}"
        if self.is_evergreen:
            name = f"MEM_STREAM{capture['stream']}_BUF{capture['buffer']}"
        fields = [
            ("array_base", capture["offset"] - start),
            ("array_size", UNBOUNDED),
            ("elem_size", 3 if count == 3 else count - 1),
            ("comp_mask", (1 << count) - 1 << start),
        ]
        self.cf(name, values, fields)
