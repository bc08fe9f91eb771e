"""A negotiation as positive STRIPS, for pyperplan's breadth-first search."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from pyperplan.search import breadth_first_search
from pyperplan.task import Operator, Task

from ...runtime.memo import Memo
from ..condition import Condition, bits
from ..negotiation import Negotiation

_MOST_CASES = 256
_PAUSE = -1

State = frozenset[str]
Step = tuple[Operator, State]
Case = tuple[int, int]
"""Facts that must be true, and facts that must be false."""


class Knowledge(NamedTuple):
    """The private facts known to be true, and those known to be false."""

    true: int
    false: int


class Inexpressible(Exception):
    """What the task has that positive STRIPS with unit costs lacks."""


class Strips:
    """A negative literal becomes a fact of its own, `or` becomes several operators, and who holds the floor a fact.

    A step that goes on is followed by a pause, so that a plan's length is its cost.
    """

    def __init__(self, negotiation: Negotiation, afresh: bool = False) -> None:
        """Unless it plans `afresh`, it remembers the successors that pyperplan has found for a state."""
        task = self._task = negotiation.task
        if task.strata:
            raise Inexpressible("derived predicates")
        if any(operator.changes for operator in task.operators):
            raise Inexpressible("conditional effects")
        if len({operator.cost for operator in task.operators} | ({1} if negotiation.floors[2:] else set())) > 1:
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
        self._needs: dict[int, Case] = {}  # By an operator's identity, what it needs of the private facts.
        self._operators: list[Operator] = []
        self._mid_turn = {
            f"{kind} {floor}" for kind in ("turn", "pause") for floor in range(2, len(negotiation.floors))
        }
        for floor, (speaker, operators) in enumerate(negotiation.floors):
            mine, keeps = {f"turn {floor}"}, negotiation.keeps_floor[speaker]
            if floor > 1:
                self._add(Operator(_PAUSE, {f"pause {floor}"}, mine, {f"pause {floor}"}), 0, 0)
            for number in operators:
                add = task.operators[number].add
                delete = task.operators[number].delete & ~add
                steps = {number: f"turn {1 - speaker}"}
                if number in keeps:
                    steps[negotiation.going_on(number)] = f"pause {keeps[number]}"
                for (step, then), (true, false) in product(steps.items(), preconditions[number]):
                    effects = self._facts(add, delete) | {then}, self._facts(delete, add) | mine
                    self._add(Operator(step, self._facts(true, false) | mine, *effects), true, false)
        self._known = None if afresh else Memo(self._steps_of_all, 1 << 13)
        self._starts = Memo[tuple[int, int], State](lambda at: self._facts(at[0], ~at[0]) | {f"turn {at[1]}"}, 1 << 13)

    def _add(self, operator: Operator, true: int, false: int) -> None:
        self._operators.append(operator)
        self._needs[id(operator)] = (true & self._task.private, false & self._task.private)

    def _facts(self, true: int, false: int) -> State:
        names = self._task.facts
        positive = (names[fact] for fact in bits(true & self._public))
        return frozenset((*positive, *(f"not {names[fact]}" for fact in bits(false & self._negated))))

    def _steps(self, task: Task, state: State) -> list[Step]:
        return [] if any(map(state.issuperset, self._ends)) else task.get_successor_states(state)

    def _steps_of_all(self, state: State) -> list[tuple[int, int, Step]]:
        return [(*self._needs[id(step[0])], step) for step in self._steps(_task_of(self._operators), state)]

    def _successors(self, knowledge: Knowledge) -> Callable[[State], list[Step]]:
        """By the operators that nothing known rules out."""
        (holds, fails), known = knowledge, self._known
        if known is not None:
            return lambda state: [step for true, false, step in known[state] if not (true & fails or false & holds)]
        needs = zip(self._operators, self._needs.values(), strict=True)
        left = [each for each, (true, false) in needs if not (true & fails or false & holds)]
        return partial(self._steps, _task_of(left))

    def shortest(
        self,
        state: int,
        floor: int,
        knowledge: Knowledge,
        goal: Condition,
        first: Sequence[int],
        on_step: Callable[[], None] | None = None,
    ) -> list[int] | None:
        """A shortest plan of at least one act, that begins with the earliest possible of the steps in `first`."""
        goals = [
            facts
            for (true, false), facts in self._goals[goal]
            if not (true & knowledge.false or false & knowledge.true)
        ]
        turn = _Turn(self._starts[state, floor], first, goals, self._mid_turn, self._successors(knowledge), on_step)
        plan = breadth_first_search(turn) if goals else None
        return None if plan is None else [operator.name for operator in plan if operator.name != _PAUSE]


def _task_of(operators: list[Operator]) -> Task:
    return Task("moves", (), frozenset(), (), operators)


class _Turn(Task):
    """One turn's task. Its root is a stand-in for the start, so that a plan may pass through the start again."""

    def __init__(
        self,
        start: State,
        first: Sequence[int],
        goals: Sequence[State],
        mid_turn: set[str],
        successors: Callable[[State], list[Step]],
        on_step: Callable[[], None] | None,
    ) -> None:
        super().__init__("turn", (), frozenset({"root"}), goals, ())
        self._mid_turn = mid_turn
        self._start, self._first, self._successors, self._on_step = start, first, successors, on_step

    def goal_reached(self, state: State) -> bool:
        return (
            state is not self.initial_state
            and any(map(state.issuperset, self.goals))
            and state.isdisjoint(self._mid_turn)
        )

    def get_successor_states(self, state: State) -> list[Step]:
        if self._on_step:
            self._on_step()
        if state is self.initial_state:
            order = {step: position for position, step in enumerate(self._first)}
            steps = [step for step in self._successors(self._start) if step[0].name in order]
            return sorted(steps, key=lambda step: order[step[0].name])
        return self._successors(state)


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
