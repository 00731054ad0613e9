"""Random statements inside random control flow. Every loop ends within a few turns."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

from slotwise.workflows.generate import arithmetic, resources
from slotwise.workflows.generate.draft import Draft

MOST_VERTICES: Final = 40
_MOST_TURNS: Final = 4
_DEEPEST: Final = 5
_DEEPEST_LOOP: Final = 3
_TOWER: Final = 12  # branches, at most: past several rows of the stack


class Scope(NamedTuple):
    depth: int = 0
    loops: int = 0
    jumps: tuple[str, ...] = ()  # that may be taken from here
    callable_from: int = 0  # subroutines only call later ones
    uniform_loops: int = 0  # those of `depth` that all lanes go round together


class Statements:
    def __init__(self, draft: Draft, lane: str, write_outputs: Callable[[], None]) -> None:
        self.draft = draft
        self.write_outputs = write_outputs
        self.textures = resources.Textures(draft)
        has_memory = "memory" in draft.features or "barriers" in draft.features
        self.storage = resources.Storage(draft, lane) if has_memory else None
        self.subroutines = draft.chance.randint(1, 3) if "calls" in draft.features else 0
        self.budget = 0
        self.vertices = 1  # the last is the main routine's
        self.converged = True  # no lane has returned early
        plain: dict[str, Callable[[], None]] = {
            "floats": partial(arithmetic.floats, draft),
            "integers": partial(arithmetic.integers, draft),
            "selection": partial(arithmetic.selection, draft),
            "doubles": partial(arithmetic.doubles, draft),
            "longs": partial(arithmetic.longs, draft),
            "indexed buffers": partial(arithmetic.buffer_indexing, draft),
            "rotation": partial(arithmetic.rotation, draft),
            "indexing": partial(arithmetic.indexing, draft),
            "textures": self.textures.look_up,
            "indexed samplers": self.textures.look_up_indexed,
            "bursts": self.textures.burst,
            "kills": self._kill,
        }
        self.plain = [write for feature, write in plain.items() if feature in draft.features]
        self.plain += [partial(arithmetic.common, draft)] * draft.chance.randint(1, 4)
        if self.storage:
            self.plain += [self.storage.access] * 2
        nested = {
            "ifs": self._branch,
            "loops": self._loop,
            "switches": self._switch,
            "deep": self._tower,
        }
        self.nested = [write for feature, write in nested.items() if feature in draft.features]

    def routine(self, length: int, scope: Scope) -> None:
        self.budget = length
        while self.budget > 0:
            self._statement(scope)

    def _block(self, scope: Scope) -> None:
        for _ in range(self.draft.pick((0, 1, 1, 2, 3, 5, 8))):
            if self.budget > 0:
                self._statement(scope)

    def _statement(self, scope: Scope) -> None:
        draft = self.draft
        self.budget -= 1
        if self.nested and scope.depth < _DEEPEST and draft.maybe(0.22):
            draft.pick(self.nested)(scope._replace(depth=scope.depth + 1))
        elif scope.jumps and draft.maybe(0.12):
            self._open_branch()
            self._block(scope._replace(depth=_DEEPEST, jumps=()))
            self._jump(scope)
            draft.emit("ENDIF")
        elif scope.callable_from < self.subroutines and scope.loops < 2 and draft.maybe(0.08):
            draft.emit("CAL", f"@{draft.chance.randrange(scope.callable_from, self.subroutines)}")
        elif not (
            draft.maybe(0.3 if "barriers" in draft.features else 0.15) and self._special(scope)
        ):
            draft.pick(self.plain)()

    def _special(self, scope: Scope) -> bool:
        """What is only defined in some places."""
        draft = self.draft
        together = scope.depth == scope.uniform_loops and self.converged
        turns = _MOST_TURNS**scope.loops
        if (
            draft.stage == "GS"
            and not scope.callable_from
            and self.vertices + turns < MOST_VERTICES
        ):
            self.vertices += turns
            self.write_outputs()
            if draft.maybe(0.3):
                draft.emit("ENDPRIM", draft.stream())
        elif together and "barriers" in draft.features and self.storage:
            self.storage.exchange()
        elif together and "interpolation" in draft.features and draft.maybe(0.5):
            resources.interpolation(draft)
        elif together and "derivatives" in draft.features:
            resources.derivative(draft)
        else:
            return False
        return True

    def _jump(self, scope: Scope) -> None:
        jump = self.draft.pick(scope.jumps)
        if jump == "RET" and not scope.callable_from:
            self.converged = False
            self.write_outputs()
            self.vertices += 1
        self.draft.emit(jump)

    def _kill(self) -> None:
        draft = self.draft
        if draft.maybe(0.6):
            draft.emit("KILL_IF", draft.computed("ADD", draft.source("f"), draft.floats(0.8)))
            return
        draft.emit("UIF", draft.computed("AND", draft.condition(), draft.condition()))
        draft.emit(draft.pick(("KILL", "DEMOTE")))
        draft.emit("ENDIF")

    def _open_branch(self) -> None:
        draft = self.draft
        if draft.maybe(0.2):
            draft.emit("IF", draft.computed("SLT", draft.source("f"), draft.source("f")))
        else:
            draft.emit("UIF", draft.below(2) if draft.maybe(0.2) else draft.condition())

    def _branch(self, scope: Scope) -> None:
        self._open_branch()
        self._arm(scope)
        if self.draft.maybe(0.6):
            self.draft.emit("ELSE")
            self._arm(scope)
        self.draft.emit("ENDIF")

    def _tower(self, scope: Scope) -> None:
        """Branches that most lanes take, so that the innermost is reached."""
        draft, height = self.draft, self.draft.chance.randint(3, _TOWER)
        for _ in range(height):
            draft.emit("UIF", draft.below(16))
            draft.pick(self.plain)()
        self._arm(scope._replace(depth=_DEEPEST))
        for _ in range(height):
            draft.emit("ENDIF")

    def _arm(self, scope: Scope) -> None:
        self._block(scope)
        if scope.jumps and self.draft.maybe(0.15):
            self._jump(scope)

    def _loop(self, scope: Scope) -> None:
        draft = self.draft
        if scope.loops == _DEEPEST_LOOP:
            return
        fixed = draft.integers(draft.chance.randrange(_MOST_TURNS))
        is_uniform = draft.maybe(0.25)
        turns = draft.below(_MOST_TURNS, draft.given["i"][0] if is_uniform else "")
        turns = fixed if draft.maybe(0.4) else turns
        letter = draft.pick("iif")
        if letter == "f":
            turns = draft.computed("I2F", turns)
        counter = draft.computed("MOV", draft.integers(0))
        test_first = draft.maybe(0.7)
        returns = tuple(jump for jump in scope.jumps if jump == "RET")
        jumps: tuple[str, ...] = ("BRK", "CONT", *returns) if test_first else ("BRK", *returns)
        draft.emit("BGNLOOP")
        if test_first:
            self._count(counter, turns, letter)
        draft.given[letter].append(counter)
        if is_uniform:
            scope, jumps = scope._replace(uniform_loops=scope.uniform_loops + 1), ()
        self._block(scope._replace(loops=scope.loops + 1, jumps=jumps))
        draft.given[letter].pop()
        draft.pick(self.plain)()
        if not test_first:
            self._count(counter, turns, letter)
        draft.emit("ENDLOOP")

    def _count(self, counter: str, turns: str, letter: str) -> None:
        draft, in_else = self.draft, self.draft.maybe(0.3)
        comparison = ("F" if letter == "f" else "I") + ("SLT" if in_else else "SGE")
        draft.emit("UIF", draft.computed(comparison, counter, turns))
        if in_else:
            draft.emit("ELSE")
        draft.emit("BRK")
        draft.emit("ENDIF")
        if letter == "f":
            draft.emit("ADD", counter, counter, draft.floats(1.0))
        else:
            draft.emit("UADD", counter, counter, draft.integers(1))

    def _switch(self, scope: Scope) -> None:
        draft = self.draft
        draft.emit("SWITCH", draft.below(4) + ".xxxx")
        inner = scope._replace(jumps=tuple(dict.fromkeys(("BRK", *scope.jumps))))
        for label in draft.chance.sample(range(-1, 4), draft.chance.randint(1, 4)):
            if label < 0:
                draft.emit("DEFAULT")
            else:
                draft.emit("CASE", draft.integers(label) + ".xxxx")
            self._block(inner)
            if draft.maybe(0.6):
                draft.emit("BRK")
        draft.emit("ENDSWITCH")
