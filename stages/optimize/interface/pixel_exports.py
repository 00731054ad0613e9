"""A fragment shader's colours, depth, stencil and sample mask (X7 to X11)."""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.ssa.variable import Variable
from slotwise.stages.optimize.interface.exports import Outputs
from slotwise.stages.optimize.interface.semantics import numeric_property
from slotwise.stages.target.cf_ops import DEPTH_BASE, PIXEL
from slotwise.stages.target.limits import COLOUR_BUFFERS

# Where each lies in its TGSI register, and where in the export to base 61 (X8).
_DEPTH_CHANNELS: Final = {"POSITION": (2, 0), "STENCIL": (1, 1), "SAMPLEMASK": (0, 2)}


class PixelExports(Outputs):
    def export_all(self) -> None:
        colors: dict[int, Variable] = {}
        for variable in self.variables:
            if variable.semantic == "COLOR" and variable.semantic_index < COLOUR_BUFFERS:
                if variable.semantic_index in colors:
                    self.refuse(f"two outputs are COLOR[{variable.semantic_index}]")
                colors[variable.semantic_index] = variable
            elif variable.semantic not in _DEPTH_CHANNELS:
                name = f"{variable.semantic}[{variable.semantic_index}]"
                self.refuse(f"a fragment shader has no output {name}")
        self.export_colors(colors)
        self.export_depth()

    def export_colors(self, colors: dict[int, Variable]) -> None:
        if not 0 <= self.key.color_buffers <= COLOUR_BUFFERS:
            self.refuse(f"color_buffers must be at most {COLOUR_BUFFERS}")
        buffers = 2 if self.key.dual_source else self.key.color_buffers
        buffers = buffers or max([0, *colors]) + 1
        to_all = numeric_property(self.shader, "FS_COLOR0_WRITES_ALL_CBUFS") > 0
        to_all = to_all and list(colors) == [0] and not self.key.dual_source
        targets = {base: self.color(colors[base]) for base in sorted(colors) if base < buffers}
        for base in targets:
            self.bind(colors[base], "pixel", base)
        if to_all and self.is_evergreen:
            targets = dict.fromkeys(range(buffers), targets[0])
        targets = targets or {0: self.nothing()}
        mask = count = 0
        for base in range(max(targets) + 1):
            mask |= (0b1111 if base in targets else 0b0001) << (4 * base)  # no holes (X10)
            if base in targets or not self.is_evergreen:
                self.export(PIXEL, base, targets[base] if base in targets else self.nothing())
                count += 1
        self.binding["fs_write_all"] = to_all
        self.binding["ps_color_export_mask"] = mask
        self.binding["nr_ps_color_exports"] = count
        self.binding["ps_export_highest"] = max(targets)
        self.binding["rat_base"] = buffers

    def color(self, variable: Variable) -> list[Instr]:
        values = self.values(variable)
        if self.key.alpha_to_one:
            values[3] = self.constant(ONE)
        return values

    def export_depth(self) -> None:
        variables = [v for v in self.variables if v.semantic in _DEPTH_CHANNELS]
        if variables:
            merged = self.nothing()
            for variable in variables:
                source, channel = _DEPTH_CHANNELS[variable.semantic]
                merged[channel] = self.values(variable)[source]
                self.bind(variable, "pixel", DEPTH_BASE)
            self.export(PIXEL, DEPTH_BASE, merged)
