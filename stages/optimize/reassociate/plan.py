"""The new shape of each tree, with the pairs of operands that several trees have made only once.

A reference is twice a position, plus 1 if the value is negated. Positions past the end of the
code are those of the plan's own nodes.
"""

from typing import Final

from mypy_extensions import i64

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.stages.optimize.reassociate.collect import Trees
from slotwise.stages.optimize.reassociate.factoring import Factoring
from slotwise.stages.optimize.reassociate.polynomial import PAIR_BASE, Polynomial, Term, is_unit

NO_TREE: Final = -1
_WIDEST: Final = 16  # pairs are sought among this many operands of a node
_ROUNDS: Final = 8


class Node:
    """Its operands, combined in any order; or a constant."""

    def __init__(self, op: Op, operands: list[int], value: float = 0.0) -> None:
        self.op = op
        self.operands = operands
        self.value = value


class _Family:
    """The nodes of one operation."""

    def __init__(self) -> None:
        self.references: dict[object, int] = {}  # by their pair, or their tuple, of operands
        self.wide: list[Node] = []  # those with more than a pair

    def nodes_that_are(self, pair: int) -> int:
        negation = _pair(pair // PAIR_BASE ^ 1, pair % PAIR_BASE ^ 1)
        return (pair in self.references) + (negation in self.references)


class Plan:
    def __init__(self, trees: Trees) -> None:
        self.first_node = len(trees.code)
        self.nodes: list[Node] = []
        self.roots = [NO_TREE] * len(trees.code)  # a reference for each position
        self._factoring = Factoring(self.first_node)
        self._constants: dict[float, int] = {}
        self._families: dict[Op, _Family] = {}
        self._mentions = [0] * len(trees.code)  # by position: as how many operands it counts
        self._counted = True  # false for a tree that all its users have looked into
        for position, tree in enumerate(trees.roots):
            if tree is not None:
                self._counted = trees.uses[position] > 0
                self.roots[position] = self._sum(self._factoring.factor(tree.terms))
        self._counted = True
        for position, links in trees.chains.items():
            operands = [2 * link for link in dict.fromkeys(links)]
            self.roots[position] = self._node(trees.code[position].op, operands)
        for family in self._families.values():
            self._share_pairs(family)

    def _add(self, node: Node) -> int:
        self.nodes.append(node)
        self._mentions.append(0)
        return 2 * (self.first_node + len(self.nodes) - 1)

    def _node(self, op: Op, operands: list[int]) -> int:
        if len(operands) == 1:
            return operands[0]
        family = self._families.get(op)
        if family is None:
            family = self._families[op] = _Family()
        operands.sort()
        key: object = _pair(operands[0], operands[1]) if len(operands) == 2 else tuple(operands)
        reference = family.references.get(key)
        if reference is None:
            node = Node(op, operands)
            reference = self._add(node)
            if self._counted:
                family.references[key] = reference
                for operand in operands:
                    self._mentions[operand >> 1] += 1
                if len(operands) > 2:
                    family.wide.append(node)
        return reference

    def _constant(self, value: float) -> int:
        reference = self._constants.get(value)
        if reference is None:
            reference = self._constants[value] = self._add(Node(CONST, [], value))
        return reference

    def _sum(self, terms: Polynomial) -> int:
        if not terms:
            return self._constant(0.0)
        if len(terms) == 1:
            return self._product(terms[0])
        return self._node(FADD, [self._product(term) for term in terms])

    def _product(self, term: Term) -> int:
        monomial, coefficient = term.monomial, term.coefficient
        sign = 1 if coefficient < 0.0 else 0
        if len(monomial) == 1 and is_unit(coefficient):
            return self._atom(monomial[0]) + sign
        factors = [self._atom(atom) for atom in monomial]
        if not factors or not is_unit(coefficient):
            factors.append(self._constant(abs(coefficient)))
        return self._node(FMUL, factors) + sign

    def _atom(self, atom: int) -> int:
        if atom < self.first_node:
            return 2 * atom
        return self._sum(self._factoring.brackets[atom - self.first_node])

    def _share_pairs(self, family: _Family) -> None:
        """In each round, every node joins those of its pairs that most other nodes have too."""
        nodes = family.wide
        for done in range(_ROUNDS):
            pairs = [self._pairs(node.operands) for node in nodes]
            counts: dict[int, int] = {}
            for own in pairs:
                for pair in own:
                    count = counts.get(pair)
                    if count is None:
                        count = 0 if done else family.nodes_that_are(pair)
                    counts[pair] = count + 1
            nodes = [
                node
                for index, node in enumerate(nodes)
                if len(node.operands) > 2 and self._join_commonest(node, pairs[index], counts)
            ]
            if not nodes:
                return

    def _pairs(self, operands: list[int]) -> list[int]:
        """Those that another node could have. A pair and its negation are the same."""
        common = [operand for operand in operands[:_WIDEST] if self._mentions[operand >> 1] > 1]
        pairs = []
        for end in range(1, len(common)):
            for start in range(end):
                sign = common[start] & 1
                pairs.append(_pair(common[start] ^ sign, common[end] ^ sign))
        return pairs

    def _join_commonest(self, node: Node, pairs: list[int], counts: dict[int, int]) -> bool:
        shared = [(-counts[pair], pair) for pair in pairs if counts[pair] > 1]
        if not shared:
            return False
        shared.sort()
        operands = node.operands
        for _, pair in shared:
            first, second = pair // PAIR_BASE, pair % PAIR_BASE
            for sign in range(2):
                if len(operands) > 2 and _remove(operands, first ^ sign, second ^ sign):
                    joined = self._node(node.op, [first, second])
                    operands.append(joined + sign)
                    self._mentions[joined >> 1] += 1
        operands.sort()
        return True


def _pair(first: i64, second: i64) -> int:
    return first * PAIR_BASE + second


def _remove(operands: list[int], first: int, second: int) -> bool:
    if first not in operands or operands.count(second) <= (first == second):
        return False
    operands.remove(first)
    operands.remove(second)
    return True
