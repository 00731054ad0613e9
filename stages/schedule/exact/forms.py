"""The steps by which a sum may be computed, as part of the timing model.

Which terms meet in which step changes nothing that the model sees, so it only counts each group's
steps by form. Every step but the last leaves a partial sum, which a later group uses as an addend.
"""

from typing import Final

from slotwise.artifacts.machine.operand import ABS
from slotwise.stages.schedule.exact.solver import Amount, Model, Variable
from slotwise.stages.schedule.graph import PRODUCT, Op, Sum
from slotwise.stages.target.alu_ops import TRANS_SLOT
from slotwise.stages.target.chips import EVERGREEN, Chip

VECTOR_SLOTS: Final = TRANS_SLOT  # those before it


def is_fusable(term: Op) -> bool:
    """A multiply-add cannot take an absolute value (A4)."""
    return not any(source.code & ABS for source in term.sources)


def dot_width(terms: int, chip: Chip) -> int:
    return terms if chip.generation >= EVERGREEN else VECTOR_SLOTS


class Steps:
    """How many of each form one sum has in one group."""

    def __init__(self, model: Model, total: Sum, chip: Chip) -> None:
        def count(most: int) -> Amount:
            return model.new_int_var(0, min(most, chip.group_slots), "") if most > 0 else 0

        terms, products = len(total.terms), total.product_count
        self.adds = count(terms // 2)
        self.multiplies = count(products)
        self.multiply_adds = count(min(products, terms - 1))
        sizes = range(2, min(terms, VECTOR_SLOTS) + 1) if total.opcode.name == "ADD" else range(0)
        if terms == 2 and products < 2 and all(map(is_fusable, total.terms)):
            sizes = range(0)  # an add or a multiply-add does the same in one slot
        self.dots = {  # by their number of terms
            size: count(min(terms // size, VECTOR_SLOTS // dot_width(size, chip))) for size in sizes
        }
        self.singles = self.adds + self.multiplies + self.multiply_adds
        self.dot_slots = sum(dot_width(size, chip) * dots for size, dots in self.dots.items())
        self.count = self.singles + sum(self.dots.values())
        dotted = sum(size * dots for size, dots in self.dots.items())
        dotted_products = count(products if sizes else 0)
        model.add(dotted_products <= dotted)
        self.products = self.multiplies + self.multiply_adds + dotted_products
        self.addends = 2 * self.adds + self.multiply_adds + dotted - dotted_products


class Forms:
    def __init__(self, model: Model, total: Sum, runs: list[dict[int, Variable]], chip: Chip):
        self.total = total
        self.steps: dict[int, Steps] = {}  # by group
        self._model = model
        ends = runs[total.total.index]
        waiting: Amount = 0  # partial sums
        for group in range(min(term.depth for term in total.terms), max(ends) + 1):
            steps = self.steps[group] = Steps(model, total, chip)
            terms = [(t, runs[t.index][group]) for t in total.terms if group in runs[t.index]]
            partials = self._consume(steps, terms)
            model.add(partials <= waiting)
            left = model.new_int_var(0, len(total.terms), "")
            model.add(left == waiting - partials + steps.count - ends.get(group, 0))
            if group in ends:
                model.add(steps.count == 1).only_enforce_if(ends[group])
                model.add(left == 0).only_enforce_if(ends[group])
            waiting = left
        model.add(waiting == 0)

    def _consume(self, steps: Steps, terms: list[tuple[Op, Variable]]) -> Amount:
        """Have the steps take the terms that run. Returns how many partial sums they take too."""
        model = self._model
        products = [(term, run) for term, run in terms if term.kind == PRODUCT]
        addends = [(term, run) for term, run in terms if term.kind != PRODUCT]
        model.add(steps.products == sum(run for _, run in products))
        partials = steps.addends - sum(run for _, run in addends)
        model.add(partials >= 0)
        for taken, some in ((steps.products, products), (steps.addends, addends)):
            if unfusable := [run for term, run in some if not is_fusable(term)]:
                model.add(steps.multiply_adds <= taken - sum(unfusable))
        return partials
