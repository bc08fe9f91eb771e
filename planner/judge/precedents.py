"""Steps that the judge has accepted before, each with the reason, so that it need not search again.

Knowledge only ever bars steps, so what a step can achieve with nothing known bounds what it can achieve at all. A plan
is the best again wherever nothing known bars it, and something known bars each step that could do better.
"""

import math
from collections import Counter
from functools import reduce
from operator import or_
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.memo import Memo
from ..condition import Condition, FactSet
from .plans import NOTHING_KNOWN, Judge
from .strips import Knowledge

_MOST_STATES = 600
_MOST_PRECEDENTS = 64
_MOST_STEPS = 1 << 15


class Precedent(NamedTuple):
    rung: int
    plan: list[int]
    true: FactSet
    """The private facts that its guards want true. One that is not known may be among those wanted `false` too."""
    false: FactSet
    guards: list[Condition]
    """Those that ask for more than that."""
    rivals: list[Condition]
    """The guards of the steps that could do better."""


class Precedents:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known = Memo[tuple[FactSet, int, int], list[Precedent]](lambda _: [], _MOST_STEPS)
        self._visits = Counter[tuple[FactSet, int]]()
        self._distances = Memo(self._distance, _MOST_STEPS)
        self._rivals = Memo(self._find_rivals, _MOST_STEPS)

    def find(self, state: FactSet, floor: int, step: int, knowledge: Knowledge) -> Precedent | None:
        """One that shows the step to begin a cheapest plan for the best rung in reach."""
        true, false = knowledge
        for each in self._known[state, floor, step]:
            if not (each.true & false or each.false & true) and self._fits(each, knowledge):
                return each
        return None

    def _fits(self, precedent: Precedent, knowledge: Knowledge) -> bool:
        possible = self._judge.possible
        if precedent.guards and not all(possible(guard, 0, knowledge) for guard in precedent.guards):
            return False
        return not (precedent.rivals and any(possible(guard, 0, knowledge) for guard in precedent.rivals))

    def add(self, state: FactSet, floor: int, knowledge: Knowledge, rung: int, plan: list[int]) -> None:
        """Note a plan that a search has shown to be the best. A state must come up often for its bounds to pay."""
        judge, known = self._judge, self._known[state, floor, plan[0]]
        if len(self._visits) > _MOST_STEPS:
            self._visits.clear()
        self._visits[state, floor] += 1
        if self._visits[state, floor] <= len(judge.moves(state, floor)) or len(known) == _MOST_PRECEDENTS:
            return
        rivals, guards = self._rivals[state, floor, rung, judge.weight(plan)], []
        for step in plan:
            guard, state = judge.effect(judge.negotiation.operator_of(step), state)
            guards.append(guard)
        guards.append(self._ladder(floor)[rung].given(judge.negotiation.task.public, state))
        true, false = reduce(or_, (each.true for each in guards)), reduce(or_, (each.false for each in guards))
        precedent = Precedent(rung, plan, true, false, [guard for guard in guards if guard.unless], rivals)
        if self._fits(precedent, knowledge):
            known.append(precedent)

    def _ladder(self, floor: int) -> tuple[Condition, ...]:
        negotiation = self._judge.negotiation
        return negotiation.roles[negotiation.floors[floor].speaker].ladder

    def _find_rivals(self, question: tuple[FactSet, int, int, int]) -> list[Condition]:
        """The guards of the steps that, with nothing known, reach a better rung, or the same one for less weight."""
        state, floor, rung, weight = question
        ladder, weights = self._ladder(floor), self._judge.negotiation.weights
        return [
            guard
            for step, guard, after, held in self._judge.moves(state, floor)
            if weights[step] + self._distances[after, held, ladder[rung]] < weight
            or any(self._distances[after, held, better] < math.inf for better in ladder[:rung])
        ]

    def _distance(self, question: tuple[FactSet, int, Condition]) -> float:
        """No plan from a state to a condition weighs less."""
        (state, floor, condition), judge = question, self._judge
        if floor < 2 and judge.possible(condition, state, NOTHING_KNOWN):
            return 0
        try:
            first = judge.steps(state, floor, NOTHING_KNOWN)
            plan = judge.search(state, floor, NOTHING_KNOWN, condition, first, _MOST_STATES)
        except LimitError:
            return 0
        return math.inf if plan is None else judge.weight(plan)
