"""Turns the meaning that a row of the ALU's table names into a function.

A meaning is `f`, or `adapter(f)`. Each name is a function of one of the modules below.
"""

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
    outer, _, inner = (exception or usual).partition(";")[0].removesuffix(")").partition("(")
    if not outer:
        return None
    meaning: Callable[..., Any] = _function(outer)(_function(inner)) if inner else _function(outer)
    return meaning


def _function(name: str) -> Any:
    return next(getattr(module, name) for module in _MODULES if hasattr(module, name))
