"""What lies between a domain's real objects and the task that the planner searches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...planner.condition import FactSet, bits
from ...planner.negotiation import Negotiation
from ...planner.pddl.grounding import fact_name
from ...planner.search.graph import Graph
from ...planner.search.masks import Numbers, union
from ...planner.task import Act
from ...runtime.memo import Memo
from .compiling import Secrets, State
from .drawn import Drawn
from .points import Points, pareto_optimal
from .position import Position
from .rules import Rules
from .scenario_batch import Goals, Sources


class Frame(NamedTuple):
    """One scenario in the planner's terms."""

    facts: FactSet
    planned: Callable[[Act], Act]
    """From a real act to the planner's. One that names an object off the shortlist is none of its operators."""
    whole: bool = True
    """False if the planner sees only some rows of the tables, and so cannot tell that a scenario is infeasible."""
    real: Mapping[str, str] = {}
    """By stand-in, the real object."""


class World(ABC):
    def __init__(self, negotiation: Negotiation, sources: Sources, rules: Callable[[], Rules], points: Points) -> None:
        self.negotiation = negotiation
        self.sources = sources
        self.objects = sources.objects.names
        self.points = points
        self._rules = rules
        self.listed = [
            [fact for pool in sources.pools if pool.role == role and not pool.large for fact in pool.facts()]
            for role in (0, 1)
        ]
        """For each role, the fact that each position of its goal vector stands for."""
        self.vectors = {
            role: list(map(fact_name, facts)) for role, facts in zip(sources.roles, self.listed, strict=True)
        }
        task = negotiation.task
        self._applied = Memo[tuple[FactSet, int], FactSet](lambda key: task.apply(task.operators[key[1]], key[0]))
        self._deals = Memo(self._reachable_deals, 1 << 12)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.negotiation)

    @cached_property
    def rules(self) -> Rules:
        return self._rules()

    @abstractmethod
    def draw(self, seed: int, numbers: range) -> Drawn: ...

    @abstractmethod
    def given(self, scenarios: Sequence[Goals]) -> Drawn:
        """A batch of scenarios whose goals are whole and checked."""

    @abstractmethod
    def position(self, goals: Goals) -> Position: ...

    @abstractmethod
    def frame(self, goals: Goals) -> Frame: ...

    @abstractmethod
    def parameter_values(self, role: int, action: str, position: int) -> list[str]:
        """The real objects that a role may give for one parameter of an action."""

    def state_facts(self, state: FactSet, real: Mapping[str, str] = {}) -> State:
        """The planner's state as facts, over the real objects that `real` gives for stand-ins."""
        task = self.negotiation.task
        facts = (task.atoms[fact] for fact in bits(state & ~task.derived))
        return frozenset((fact[0], *(real.get(arg, arg) for arg in fact[1:])) for fact in facts)

    def final_states(self, acts: Numbers) -> tuple[list[FactSet], Numbers]:
        """The states that the dialogues in `acts` [steps, dialogues] pass through, and in which of them each ends."""
        count, states = len(self.negotiation.task.operators), {self.negotiation.task.initial: 0}
        at = np.zeros(acts.shape[1], np.int64)
        for row in acts:
            going, known = np.flatnonzero(row >= 0), list(states)
            codes, case = np.unique(at[going] * count + row[going], return_inverse=True)
            after = (self._applied[known[code // count], code % count] for code in codes.tolist())
            at[going] = np.array([states.setdefault(state, len(states)) for state in after], np.int64)[case]
        return list(states), at

    def outcome_fields(self, state: State | None, secrets: Sequence[Secrets]) -> dict[str, Any]:
        """A record's `deal` and `scores`, from the state in which a deal was closed. No deal gives 0 points."""
        if not self.points:
            return {}
        scores = {
            role: 0 if state is None else self.points.score(number, self.rules, state, secrets[number])
            for number, role in enumerate(self.sources.roles)
        }
        return {"deal": None if state is None else self.points.deal(state), "scores": scores}

    def frontier(self, goals: Goals) -> list[tuple[float, float]]:
        """Both roles' scores in each Pareto-optimal deal that the two sides' facts permit."""
        frame, secrets = self.frame(goals), [self.sources.secrets(role, goals) for role in (0, 1)]
        deals = {self.state_facts(state, frame.real) for state in self._deals[frame.facts & self._guarded]}
        score = self.points.score
        return pareto_optimal((score(0, self.rules, d, secrets[0]), score(1, self.rules, d, secrets[1])) for d in deals)

    @cached_property
    def _guarded(self) -> FactSet:
        task = self.negotiation.task
        return task.private & union(operator.precondition.mentioned() for operator in task.operators)

    @cached_property
    def scored(self) -> FactSet:
        """The planner's facts that points depend on."""
        return union(self.negotiation.task.predicates.get(name, 0) for name in self.points.tested)

    def _reachable_deals(self, facts: FactSet) -> set[FactSet]:
        self.graph.trim()
        reached = [self.graph.start]
        seen, holds = set(reached), Memo[Any, bool](lambda guard: guard.condition.holds(facts))
        for node in reached:
            for _, guard, target, _ in self.graph.edges(node):
                if target not in seen and holds[guard]:
                    seen.add(target)
                    reached.append(target)
        return {node.state & self.scored for node in reached if node.status.ended and node.status.deal}


def argument_table(negotiation: Negotiation, objects: Sequence[str]) -> Numbers:
    """[operators, most parameters]: each operator's arguments as positions in `objects`, then -1."""
    positions = {name: position for position, name in enumerate(objects)}
    rows = [[positions[name] for name in operator.act.args] for operator in negotiation.task.operators]
    width = max(map(len, rows), default=0)
    return np.array([row + [-1] * (width - len(row)) for row in rows], np.int64).reshape(len(rows), width)
