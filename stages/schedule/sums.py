"""The next step of a sum: an add, a multiply, a multiply-add or a dot product.

Adding an addend, or a product to an addend, wastes nothing. While a sum has addends, a multiply or
a dot product takes one slot more than the least, but may finish the sum sooner.
"""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.machine import operand
from slotwise.artifacts.machine.code import ANY_CHANNEL
from slotwise.artifacts.machine.operand import ABS
from slotwise.stages.schedule.bundle import FITS, Bundle
from slotwise.stages.schedule.graph import PRODUCT, Op, Sum
from slotwise.stages.schedule.items import CHAIN, FIXED, Item, Part, single
from slotwise.stages.schedule.progress import Progress, remove
from slotwise.stages.schedule.registers import UNNUMBERED, Register, RegisterFile, Source
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.chips import EVERGREEN, Chip

# How much a step may waste.
THRIFTY: Final = 0
EAGER: Final = 1  # a slot, if the sum is then done sooner
ANYHOW: Final = 2  # whatever it takes to make a step

NO_ADDEND: Final = "it waits for an addend, to be multiplied and added in one slot"

# Each is indexed by whether the sum is legacy.
_MUL: Final = [ALU_OPS["MUL_IEEE"], ALU_OPS["MUL"]]
_MULADD: Final = [ALU_OPS["MULADD_IEEE"], ALU_OPS["MULADD"]]
_DOT: Final = [ALU_OPS["DOT_IEEE"], ALU_OPS["DOT"]]
_DOT4: Final = [ALU_OPS["DOT4_IEEE"], ALU_OPS["DOT4"]]
_ADD: Final = ALU_OPS["ADD"]


class Stepper:
    def __init__(self, bundle: Bundle, registers: RegisterFile, chip: Chip) -> None:
        self._bundle = bundle
        self._chip = chip
        self._chains = chip.generation >= EVERGREEN
        self._one = registers.source(operand.constant(ONE))
        self._zero = registers.source(operand.constant(0))
        self._keep = False
        self.progress = Progress([])

    def step(self, op: Op, total: Sum, waste: int, keep: bool) -> str:
        """Like Bundle.place. It may take other ready terms of the sum along."""
        self._keep = keep
        products, addends = total.products, total.addends
        if op.kind == PRODUCT:
            remove(products, op)
            products.insert(0, op)
        usable = len(products) if waste == ANYHOW else _gather_neighbours(products)
        if total.addends_left == 0:
            if not self._dot(total, usable, 2 if self._chains or waste else 4):
                return FITS
        elif waste and total.opcode is _ADD and not self._dot(total, usable, 3):
            return FITS
        if op.kind != PRODUCT:
            return self._take(single(total.opcode, addends[:2], self._chip), total, 0, 2)
        reason = self._multiply_add(op, total)
        if not reason:
            return FITS
        # An OP3 has no abs, so with one of those no wait would end in a multiply-add.
        futile = (op.sources[0].code | op.sources[1].code) & ABS or (
            total.addends_left == len(addends) < 2 and (not addends or addends[0].code & ABS)
        )
        if futile or waste == ANYHOW or (waste and len(products) > 1):
            if total.addends_left and not self._dot(total, usable, 2):
                return FITS
            return self._take(single(_MUL[total.legacy], op.sources, self._chip), total, 1, 0)
        return reason

    def take(
        self, total: Sum, products: list[Op], addends: list[Source], dot: bool, partial: Register
    ) -> str:
        """Place the step that combines just these terms, all at hand. See Group.add_step."""
        self._keep = True
        for product in products:
            remove(total.products, product)
            total.products.insert(0, product)
        for addend in addends:
            at = total.addends.index(addend)
            total.addends.append(total.addends.pop(at))
            total.owners.append(total.owners.pop(at))
        total.addends.reverse()
        total.owners.reverse()
        pairs = [product.sources for product in products]
        if dot:
            item = self._dot_item(pairs + [[addend, self._one] for addend in addends], total)
        elif products:
            opcode = (_MULADD if addends else _MUL)[total.legacy]
            item = single(opcode, pairs[0] + addends, self._chip)
        else:
            item = single(total.opcode, addends, self._chip)
        item.parts[0].dest = partial
        return self._take(item, total, len(products), len(addends))

    def _multiply_add(self, op: Op, total: Sum) -> str:
        addends, owners = total.addends, total.owners
        left, right = op.sources[0], op.sources[1]
        reason = NO_ADDEND
        for at in range(min(len(addends), 3)):
            addend = addends[at]
            if not (left.code | right.code | addend.code) & ABS:
                addends[0], addends[at] = addend, addends[0]
                owners[0], owners[at] = owners[at], owners[0]
                item = single(_MULADD[total.legacy], [left, right, addend], self._chip)
                reason = self._take(item, total, 1, 1)
                if not reason:
                    break
        return reason

    def _dot(self, total: Sum, usable: int, least: int) -> str:
        """Place the widest dot product that fits, of `least` terms or more, from those at hand."""
        products, addends = total.products, total.addends
        reason = NO_ADDEND
        room = self._bundle.room if self._chains or self._bundle.room >= 4 else 0
        for terms in range(min(usable + len(addends), 4, room), least - 1, -1):
            from_products = min(terms, usable)
            if terms == 2 and from_products < 2:
                break
            pairs = [products[at].sources for at in range(from_products)]
            for at in range(terms - from_products):
                pairs.append([addends[at], self._one])
            reason = self._take(
                self._dot_item(pairs, total), total, from_products, terms - from_products
            )
            if not reason:
                break
        return reason

    def _dot_item(self, pairs: list[list[Source]], total: Sum) -> Item:
        dest = total.total.dests[0]
        last = len(pairs) == total.products_left + total.addends_left
        # A chain's result lands in its lowest slot, so it cannot reach every channel.
        starts = (1 << 5 - len(pairs)) - 1
        if (
            self._chains
            and len(pairs) < 4
            and (not last or dest is None or dest.allowed() & starts)
        ):
            parts = [Part(_DOT[total.legacy], pair) for pair in pairs]
            parts[-1].opcode = _MUL[total.legacy]
            return Item(parts, CHAIN, len(parts))
        while len(pairs) < 4:
            pairs.append([self._zero, self._zero])
        return Item([Part(_DOT4[total.legacy], pair) for pair in pairs], FIXED, 4)

    def _take(self, item: Item, total: Sum, products: int, addends: int) -> str:
        """Place a step that consumes the first so many of the products and addends at hand."""
        part, op = item.parts[0], total.total
        last = total.products_left == products and total.addends_left == addends
        if last:
            part.dest, part.reads, item.clamp = op.dests[0], op.reads[0], op.node.clamp
        reason = self._bundle.place(item, self._keep)
        if reason or not self._keep:
            return reason
        progress = self.progress
        for _ in range(products):
            product = total.products.pop(0)
            product.placed = progress.now
            progress.withdraw(product)
        for _ in range(addends):
            total.addends.pop(0)
            total.owners.pop(0).placed = progress.now
        total.products_left -= products
        total.addends_left -= addends
        progress.slots_left -= products + max(addends - 1, 0)
        if last:
            progress.finish(op)
            return FITS
        part.dest, part.reads = part.dest or Register(UNNUMBERED, ANY_CHANNEL), 1
        progress.expect_partial(total, Source(operand.register(0), part.dest))
        if len(total.addends) < 2:
            progress.withdraw(op)
        return FITS


def _gather_neighbours(products: list[Op]) -> int:
    """Bring to the front the products that need no other vec4 of constants than the first does.

    One dot product across the columns of a matrix would shut the other rows out of the group (K1).
    """
    count, vector = 0, -1
    for at in range(len(products)):
        product = products[at]
        own = max(product.sources[0].port, product.sources[1].port) >> 1
        if own < 0 or vector < 0 or own == vector:
            products[at], products[count] = products[count], product
            count, vector = count + 1, max(vector, own)
    return count
