"""The abstract machine that meanings are written against."""

from collections.abc import Callable
from typing import Generic, TypeVar

from mypy_extensions import mypyc_attr

from slotwise.artifacts.bits import MASK, to_bits
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu

V = TypeVar("V")


@mypyc_attr(allow_interpreted_subclasses=True)
class Scalars(Generic[V]):
    """Applies SSA operations to values of some kind: a builder emits, an interpreter computes."""

    def __init__(self, legacy_math: bool) -> None:
        self.multiply = alu.FMUL_LEGACY if legacy_math else alu.FMUL

    def constant(self, bits: int) -> V:
        raise NotImplementedError

    def undefined(self) -> V:
        raise NotImplementedError

    def apply(self, op: Op, args: list[V]) -> V:
        raise NotImplementedError

    def apply_wide(self, op: Op, args: list[V]) -> list[V]:
        """For an operation whose result is a tuple."""
        raise NotImplementedError

    def repeat(self, times: int, step: Callable[[list[V]], list[V]], state: list[V]) -> list[V]:
        """A subclass may make a loop of it."""
        for _ in range(times):
            state = step(state)
        return state

    def unary(self, op: Op, a: V) -> V:
        return self.apply(op, [a])

    def binary(self, op: Op, a: V, b: V) -> V:
        return self.apply(op, [a, b])

    def real(self, number: float) -> V:
        return self.constant(to_bits(number))

    def integer(self, number: int) -> V:
        return self.constant(number & MASK)

    def add(self, a: V, b: V) -> V:
        return self.apply(alu.FADD, [a, b])

    def sub(self, a: V, b: V) -> V:
        return self.apply(alu.FADD, [a, self.apply(alu.FNEG, [b])])

    def mul(self, a: V, b: V) -> V:
        return self.apply(self.multiply, [a, b])

    def select(self, condition: V, if_true: V, if_false: V) -> V:
        return self.apply(alu.SELECT, [condition, if_true, if_false])

    def select_pair(self, condition: V, if_true: list[V], if_false: list[V]) -> list[V]:
        return [self.select(condition, if_true[word], if_false[word]) for word in (0, 1)]

    def with_integer(self, op: Op, a: V, number: int) -> V:
        return self.apply(op, [a, self.integer(number)])
