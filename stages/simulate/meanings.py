"""Turns the meaning that a row of the ALU's table names into a function.

A meaning is `f`, or `adapter(f)`. Each name is a function of one of the modules below.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Final

from slotwise.stages.arithmetic import doubles, floats, integers
from slotwise.stages.simulate import one_slot, wide
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.chips import GENERATIONS

_MODULES: Final = (one_slot, wide, floats, integers, doubles)


@cache
def meaning_of(name: str, generation: int) -> Callable[..., Any] | None:
    text = ALU_OPS[name].meaning if name in ALU_OPS else ""
    usual, _, exception = text.partition(f"; {GENERATIONS[generation]}: ")
    meaning = None
    for word in reversed(re.findall(r"\w+", (exception or usual).partition(";")[0])):
        function = next(getattr(module, word) for module in _MODULES if hasattr(module, word))
        meaning = function if meaning is None else function(meaning)
    return meaning
