"""A second opinion on plans and beliefs, one dialogue at a time, that shares no search code with the generator.

It uses pyperplan where positive STRIPS can express the task, and a plain uniform-cost search elsewhere.
"""

import heapq
import itertools
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ...runtime.errors import LimitError
from ...runtime.memo import Memo
from ..condition import ALWAYS, NEVER, Condition, FactSet, bits
from ..negotiation import Negotiation
from .strips import Inexpressible, Knowledge, Strips

MAX_STATES = 200_000
_DOUBT_AT = 500
NOTHING_KNOWN = Knowledge(0, 0)

_Question = tuple[int, int, Knowledge, Condition, tuple[int, ...]]


class Move(NamedTuple):
    step: int
    guard: Condition
    state: FactSet
    floor: int


class _Hopeless(Exception):
    pass


class Judge:
    def __init__(self, negotiation: Negotiation, *, afresh: bool = False) -> None:
        """With `afresh`, each of pyperplan's searches expands its states itself, as plain replanning does."""
        self.negotiation = negotiation
        self._task = negotiation.task
        self._public = negotiation.task.public
        self._satisfiable = Memo(self._search_values)
        self._moves = Memo(self._public_moves, 1 << 14)
        self._plans = Memo[_Question, list[int] | None](lambda question: self.search(*question), 1 << 15)
        self._effects = Memo(self._effect)
        self.strips: Strips | None = None
        self.obstacle = ""
        """Why pyperplan cannot be used, if it cannot."""
        try:
            self.strips = Strips(negotiation, afresh)
        except Inexpressible as reason:
            self.obstacle = str(reason)

    @property
    def name(self) -> str:
        return "pyperplan" if self.strips else "uniform-cost search"

    def possible(self, condition: Condition, state: FactSet, knowledge: Knowledge) -> bool:
        """Whether some values of the unknown private facts make the condition hold in a public state."""
        if condition.true & knowledge.false or condition.false & knowledge.true:
            return False
        left = condition.given(self._public | knowledge.true | knowledge.false, state | knowledge.true)
        return not left.unless or self._satisfiable[left]

    def _search_values(self, condition: Condition) -> bool:
        pending = [condition]
        for _ in range(MAX_STATES):
            if not pending:
                return False
            each = pending.pop()
            if not each.unless:
                return True
            if each != NEVER:
                true, false = each.polarity()
                forced, one_sided = each.true | each.false, true ^ false
                if forced or one_sided:
                    pending.append(each.given(forced or one_sided, each.true if forced else true))
                else:
                    pending += [each.given(true & -true, value) for value in (0, true)]
        raise LimitError(f"the judge passed its limit of {MAX_STATES:,} cases on one condition")

    def reveal(self, number: int, state: FactSet, revealed: Knowledge) -> Knowledge:
        """What is revealed once an honest speaker has said this operator in this state."""
        guard = self._effects[number, state][0]
        true, false = revealed.true | guard.true, revealed.false | guard.false
        for fact in bits(guard.mentioned() & ~(true | false)) if guard.unless else ():
            if not self.possible(guard, state, revealed._replace(false=revealed.false | 1 << fact)):
                true |= 1 << fact
            elif not self.possible(guard, state, revealed._replace(true=revealed.true | 1 << fact)):
                false |= 1 << fact
        return Knowledge(true, false)

    def steps(self, state: FactSet, floor: int, knowledge: Knowledge) -> list[int]:
        """The steps that whoever holds the floor may take, as far as `knowledge` can tell."""
        true, false = knowledge
        return [
            step
            for step, (needs, bars, unless), _, _ in self._moves[state, floor]
            if not (
                needs & false
                or bars & true
                or (unless and not self.possible(Condition(needs, bars, unless), 0, knowledge))
            )
        ]

    def _effect(self, said: tuple[int, FactSet]) -> tuple[Condition, FactSet]:
        operator, state = self._task.operators[said[0]], said[1]
        return operator.precondition.given(self._public, state), self._task.apply(operator, state)

    def effect(self, number: int, state: FactSet) -> tuple[Condition, FactSet]:
        """What an operator asks of the private facts in a state, and the state that it leads to."""
        return self._effects[number, state]

    def moves(self, state: FactSet, floor: int) -> list[Move]:
        """What the public state allows."""
        return self._moves[state, floor]

    def after(self, number: int, state: FactSet) -> FactSet:
        return self._effects[number, state][1]

    def floor_after(self, state: FactSet, floor: int, number: int) -> int:
        """Who holds the floor once a turn has ended with this operator, in the state that it led to."""
        speaker = self.negotiation.floors[floor].speaker
        kept = self.negotiation.keeps_floor[speaker].get(number)
        if kept is None or self.steps(state, 1 - speaker, NOTHING_KNOWN) or not self.steps(state, kept, NOTHING_KNOWN):
            return 1 - speaker
        return kept

    def _public_moves(self, position: tuple[int, int]) -> list[Move]:
        state, floor = position
        negotiation = self.negotiation
        speaker, operators = negotiation.floors[floor]
        moves = []
        for number in () if negotiation.ends.holds(state) else operators:
            operator = self._task.operators[number]
            if (left := operator.precondition.given(self._public, state)) != NEVER:
                after = self._task.apply(operator, state)
                moves.append(Move(number, left, after, 1 - speaker))
                if number in negotiation.keeps_floor[speaker] and not negotiation.ends.holds(after):
                    moves.append(
                        Move(negotiation.going_on(number), left, after, negotiation.keeps_floor[speaker][number])
                    )
        return moves

    def weight(self, plan: Collection[int]) -> int:
        return sum(self.negotiation.weights[number] for number in plan)

    def plan(
        self, state: FactSet, floor: int, knowledge: Knowledge, goal: Condition, first: Sequence[int]
    ) -> list[int] | None:
        """A cheapest plan that begins with one of the steps in `first`, and with pyperplan the earliest such."""
        return self._plans[state, floor, knowledge, goal, tuple(first)] if first else None

    def search(
        self,
        state: FactSet,
        floor: int,
        knowledge: Knowledge,
        goal: Condition,
        first: Sequence[int],
        limit: int = MAX_STATES,
    ) -> list[int] | None:
        """The same as `plan`, with no memory of earlier searches."""
        steps = itertools.count()

        def on_step() -> None:
            step = next(steps)
            if step == _DOUBT_AT and not self._hopeful(state, knowledge, goal):
                raise _Hopeless
            if step > limit:
                raise LimitError(f"the judge's search passed its limit of {limit:,} states")

        try:
            if self.strips:
                return self.strips.shortest(state, floor, knowledge, goal, first, on_step)
            return self._uniform_cost(state, floor, knowledge, goal, first, on_step)
        except _Hopeless:
            return None

    def _uniform_cost(
        self,
        state: FactSet,
        floor: int,
        knowledge: Knowledge,
        goal: Condition,
        first: Sequence[int],
        on_step: Callable[[], None],
    ) -> list[int] | None:
        queue: list[tuple[int, tuple[int, ...], int, int]] = [(0, (), state, floor)]
        done = set()
        while queue:
            weight, plan, state, floor = heapq.heappop(queue)
            if plan:
                if (state, floor) in done:
                    continue
                if floor < 2 and self.possible(goal, state, knowledge):
                    return list(plan)
                done.add((state, floor))
            on_step()
            for number, left, after, held in self._moves[state, floor]:
                if (plan or number in first) and (after, held) not in done and self.possible(left, state, knowledge):
                    heapq.heappush(queue, (weight + self.negotiation.weights[number], (*plan, number), after, held))
        return None

    def _hopeful(self, state: FactSet, knowledge: Knowledge, goal: Condition) -> bool:
        """False if the goal needs a fact to change that no act could ever change."""
        fixed, values = (self._public & ~self._task.derived) | knowledge.true | knowledge.false, state | knowledge.true
        before = None
        while before != fixed:
            before = fixed
            for _, precondition, add, delete, changes, _ in self._task.operators:
                if precondition.given(fixed, values) != NEVER:
                    for change in changes:
                        if change.condition.given(fixed, values) != NEVER:
                            add, delete = add | change.add, delete | change.delete
                    fixed &= ~(add & ~state | delete & state)
        # A derived fact stays as it is while all that it rests on does.
        for rules, recursive in self._task.strata:
            for fact, condition in () if recursive else rules:
                if condition.given(fixed, values) in (ALWAYS, NEVER):
                    fixed |= fact
        return goal.given(fixed, values) != NEVER
