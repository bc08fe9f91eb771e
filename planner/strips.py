"""A negotiation as positive STRIPS, for pyperplan's breadth-first search."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyperplan.search import breadth_first_search
from pyperplan.task import Operator, Task

from .condition import Condition, bits
from .negotiation import Negotiation

_MOST_CASES = 256

State = frozenset[str]
Case = tuple[int, int]
"""Facts that must be true, and facts that must be false."""


class Knowledge(NamedTuple):
    """The private facts known to be true, and those known to be false."""

    true: int
    false: int


class Inexpressible(Exception):
    """What the task has that positive STRIPS with unit costs lacks."""


class Strips:
    """A negative literal becomes a fact of its own, `or` becomes several operators, and whose turn it is a fact."""

    def __init__(self, negotiation: Negotiation) -> None:
        task = self._task = negotiation.task
        if task.strata:
            raise Inexpressible("derived predicates")
        if any(operator.changes for operator in task.operators):
            raise Inexpressible("conditional effects")
        if len(set(negotiation.weights)) > 1:
            raise Inexpressible("action costs")
        preconditions = [_cases(operator.precondition) for operator in task.operators]
        goals = [
            negotiation.ends,
            negotiation.closed_deal,
            *(rung for role in negotiation.roles for rung in role.ladder),
        ]
        goal_cases = {goal: _cases(goal) for goal in goals}
        self._public = task.public
        self._negated = 0
        for cases in (*preconditions, *goal_cases.values()):
            for _, false in cases:
                self._negated |= false & self._public

        self._goals = {goal: [(case, self._facts(*case)) for case in cases] for goal, cases in goal_cases.items()}
        self._ends = [facts for _, facts in self._goals[negotiation.ends]]
        self._operators: list[tuple[int, int, Operator]] = []
        for speaker, role in enumerate(negotiation.roles):
            mine, theirs = {f"turn {speaker}"}, {f"turn {1 - speaker}"}
            for number in role.operators:
                add = task.operators[number].add
                delete = task.operators[number].delete & ~add
                for true, false in preconditions[number]:
                    needs = self._facts(true, false) | mine
                    operator = Operator(
                        number, needs, self._facts(add, delete) | theirs, self._facts(delete, add) | mine
                    )
                    self._operators.append((true & task.private, false & task.private, operator))

    def _facts(self, true: int, false: int) -> State:
        names = self._task.facts
        positive = (names[fact] for fact in bits(true & self._public))
        return frozenset((*positive, *(f"not {names[fact]}" for fact in bits(false & self._negated))))

    def operators(self, knowledge: Knowledge) -> list[Operator]:
        """The operators that nothing known rules out."""
        known_true, known_false = knowledge
        return [each for true, false, each in self._operators if not (true & known_false or false & known_true)]

    def shortest(
        self,
        state: int,
        speaker: int,
        knowledge: Knowledge,
        goal: Condition,
        first: Callable[[int], bool],
        on_step: Callable[[], None] | None = None,
    ) -> list[int] | None:
        """A shortest plan of at least one act, whose first act passes the test `first`."""
        goals = [
            facts
            for (true, false), facts in self._goals[goal]
            if not (true & knowledge.false or false & knowledge.true)
        ]
        start = self._facts(state, ~state) | {f"turn {speaker}"}
        turn = _Turn(start, first, goals, self._ends, self.operators(knowledge), on_step)
        plan = breadth_first_search(turn) if goals else None
        return None if plan is None else [operator.name for operator in plan]


class _Turn(Task):
    """One turn's task. Its root is a stand-in for the start, so that a plan may pass through the start again."""

    def __init__(
        self,
        start: State,
        first: Callable[[int], bool],
        goals: Sequence[State],
        ends: Sequence[State],
        operators: list[Operator],
        on_step: Callable[[], None] | None,
    ) -> None:
        super().__init__("turn", (), frozenset({"root"}), goals, operators)
        self._start, self._first, self._ends, self._on_step = start, first, ends, on_step

    def goal_reached(self, state: State) -> bool:
        return state is not self.initial_state and any(map(state.issuperset, self.goals))

    def get_successor_states(self, state: State) -> list[tuple[Operator, State]]:
        if self._on_step:
            self._on_step()
        if state is self.initial_state:
            return [step for step in super().get_successor_states(self._start) if self._first(step[0].name)]
        return [] if any(map(state.issuperset, self._ends)) else super().get_successor_states(state)


def _cases(condition: Condition) -> list[Case]:
    """The condition in disjunctive normal form."""
    cases = [(condition.true, condition.false)]
    for part in condition.unless:
        ways = [
            *((0, 1 << fact) for fact in bits(part.true)),
            *((1 << fact, 0) for fact in bits(part.false)),
            *(case for inner in part.unless for case in _cases(inner)),
        ]
        joined = ((true | more_true, false | more_false) for true, false in cases for more_true, more_false in ways)
        cases = list(dict.fromkeys(case for case in joined if not case[0] & case[1]))
        if len(cases) > _MOST_CASES:
            raise Inexpressible("conditions with many alternatives")
    return cases
