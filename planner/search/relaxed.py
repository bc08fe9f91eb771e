"""Rules rungs out without visiting states, by pretending that whatever was once possible stays possible."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..condition import Condition, FactSet, bits
from ..task import Change, Task
from .masks import BeliefState, DialogueSet, Flags, Numbers, pack, union, unpack

_Gate = tuple[int, int, int, bool]
"""The wire that it sets, the two that it reads, and whether it is `and` rather than `or`."""


class Relaxation:
    """The delete relaxation of a task as a circuit, whose wires carry masks.

    It has a wire for "may hold" and one for "may fail" of each fact, and one for "no fact of it may hold" of each
    predicate. The last tells that an offer which can only be replaced by a higher one is never low again.
    """

    def __init__(self, task: Task, ladders: Sequence[Sequence[Condition]], given: FactSet) -> None:
        """The `given` facts are those that a belief state tells, besides those that hold in a public state."""
        self._count, self._given, self._derived = len(task.facts), given, task.derived
        self._groups = [facts for facts in task.predicates.values() if not facts & (given | task.derived)]
        self._true = 2 * self._count + len(self._groups)
        self._false = self._true + 1
        self._wires = self._false + 1
        self._known: dict[tuple[object, ...], int] = {}
        self._gates: list[_Gate] = []
        for stratum in task.strata:
            for fact, condition in stratum.rules:
                self._widen(fact.bit_length() - 1, self._holds(condition))
        causes: dict[tuple[int, FactSet], int] = {}  # By the first wire of a kind and a set of those wires.
        for operator in task.operators:
            applies = self._holds(operator.precondition)
            for condition, add, delete in (Change(Condition(), operator.add, operator.delete), *operator.changes):
                wire = self._join(True, [applies, self._holds(condition)])
                added = add | operator.add
                emptied = sum(1 << at for at, facts in enumerate(self._groups) if facts & delete and not facts & added)
                for effect in ((0, add), (self._count, delete), (2 * self._count, emptied)):
                    if effect[1]:
                        causes[effect] = self._join(False, [causes.get(effect, self._false), wire])
        for (first, facts), wire in causes.items():
            for fact in bits(facts):
                self._widen(first + fact, wire)
        self._program, known = self._gates, self._known
        self._rungs: list[tuple[list[int], list[_Gate]]] = []
        for ladder in ladders:
            self._gates, self._known = [], dict(known)
            self._rungs.append((list(map(self._holds, ladder)), self._gates))
        self._known = {}

    def _widen(self, wire: int, by: int) -> None:
        self._gates.append((wire, wire, by, False))

    def _join(self, both: bool, wires: Iterable[int]) -> int:
        neutral = self._true if both else self._false

        def gate(left: int, right: int) -> int:
            if neutral in (left, right):
                return right if left == neutral else left
            if (both, left, right) not in self._known:
                self._known[both, left, right] = self._wires
                self._gates.append((self._wires, left, right, both))
                self._wires += 1
            return self._known[both, left, right]

        return reduce(gate, wires, neutral)

    def _over(self, both: bool, first: int, facts: FactSet) -> int:
        """Joins one kind of wire over a set of facts. It is cut at round positions, so that like sets share gates."""
        if facts & (facts - 1) == 0:
            return first + facts.bit_length() - 1 if facts else self._join(both, ())
        if (key := ("over", both, first, facts)) not in self._known:
            highest = facts.bit_length() - 1
            low_bits = (highest ^ (facts & -facts).bit_length() - 1).bit_length() - 1
            lower = facts & (1 << (highest >> low_bits << low_bits)) - 1
            self._known[key] = self._join(both, [self._over(both, first, each) for each in (lower, facts ^ lower)])
        return self._known[key]

    def _holds(self, condition: Condition) -> int:
        true, false, unless = condition
        wires = [self._over(True, 0, true), self._over(True, self._count, false)]
        for at, facts in enumerate(self._groups) if false & (false - 1) else ():
            if (false & facts).bit_count() > 1:
                wires.append(self._join(False, [2 * self._count + at, self._over(False, 0, facts & ~false)]))
        for part in unless:
            ways = [self._over(False, self._count, part.true), self._over(False, 0, part.false)]
            wires.append(self._join(False, [*ways, *map(self._holds, part.unless)]))
        return self._join(True, wires)

    def _run(self, inputs: list[int], everyone: int, ladder: int) -> list[int]:
        for fact in bits(self._derived):
            inputs[self._count + fact] = everyone
        wires = [*inputs, everyone] + [0] * (self._wires - self._false)
        outputs, last = self._rungs[ladder]
        before = None
        while before != (before := wires[: self._true]):
            _evaluate(self._program, wires)
        _evaluate(last, wires)
        return [wires[each] for each in outputs]

    def together(
        self, starts: Iterable[tuple[FactSet, DialogueSet]], ladder: int, known: BeliefState
    ) -> list[DialogueSet]:
        """For each rung, at least the dialogues that can reach it from one of their states among the `starts`."""
        starts, everyone = list(starts), known.everyone
        always = reduce(int.__and__, (state for state, _ in starts), (1 << self._count) - 1)
        hold = [everyone if always >> fact & 1 else 0 for fact in range(self._count)]
        fail = [everyone ^ mask for mask in hold]
        for fact in bits(self._given & ~always):
            hold[fact], fail[fact] = known.may_hold[fact], known.may_fail[fact]
        for state, mask in starts:
            for fact in bits(state & ~always):
                hold[fact] |= mask
        empty = [union(mask for state, mask in starts if not state & facts) for facts in self._groups]
        return self._run(hold + fail + empty, everyone, ladder)

    def apart(self, starts: Sequence[tuple[FactSet, DialogueSet]], ladder: int, known: BeliefState) -> "Hopes":
        """The same, for each pair of a state and a dialogue in its mask. That rules out much more."""
        members = [list(bits(mask)) for _, mask in starts]
        start = np.repeat(np.arange(len(starts)), list(map(len, members)))
        dialogue = np.array([each for some in members for each in some], np.intp)
        size, everyone = known.everyone.bit_length(), (1 << len(start)) - 1

        def by_pair(table: Flags, columns: Numbers) -> list[int]:
            """Most rows are the same throughout, and need no gathering."""
            masks = [everyone if each else 0 for each in table[:, 0].tolist()]
            mixed = np.flatnonzero((table != table[:, :1]).any(axis=1))
            for row, mask in zip(mixed.tolist(), pack(table[mixed].take(columns, axis=1)), strict=True):
                masks[row] = mask
            return masks

        hold = by_pair(unpack([state for state, _ in starts], self._count).T, start)
        fail = [everyone ^ mask for mask in hold]
        given = list(bits(self._given))
        may_hold, may_fail = (
            by_pair(unpack([side[fact] for fact in given], size), dialogue) for side in (known.may_hold, known.may_fail)
        )
        for fact, holds, fails in zip(given, may_hold, may_fail, strict=True):
            hold[fact], fail[fact] = hold[fact] | holds, fail[fact] & fails
        empty = [everyone ^ union(hold[fact] for fact in bits(facts)) for facts in self._groups]
        return Hopes(
            start, dialogue, unpack(self._run(hold + fail + empty, everyone, ladder), len(start)), size, len(starts)
        )


def _evaluate(gates: list[_Gate], wires: list[int]) -> None:
    for wire, left, right, both in gates:
        wires[wire] = wires[left] & wires[right] if both else wires[left] | wires[right]


class Hopes(NamedTuple):
    """Which rungs are not ruled out, for pairs of a start and a dialogue."""

    start: Numbers
    dialogue: Numbers
    rungs: Flags
    """[rungs, pairs]"""
    size: int
    """Of the batch."""
    starts: int

    def by_rung(self) -> list[DialogueSet]:
        """The dialogues that may reach each rung from some start."""
        table = np.zeros((len(self.rungs), self.size), np.bool_)
        rung, pair = np.nonzero(self.rungs)
        table[rung, self.dialogue[pair]] = True
        return pack(table)

    def by_start(self, wanted: Sequence[DialogueSet]) -> list[DialogueSet]:
        """For each start, the dialogues that may reach from it a rung that they want."""
        hopeful = (self.rungs & unpack(wanted, self.size)[:, self.dialogue]).any(axis=0)
        masks = [0] * self.starts
        for start, dialogue in zip(self.start[hopeful].tolist(), self.dialogue[hopeful].tolist(), strict=True):
            masks[start] |= 1 << dialogue
        return masks
