"""What lies between a domain's real objects and the task that the planner searches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...planner.condition import FactSet
from ...planner.negotiation import Negotiation
from ...planner.search.graph import Graph
from ...planner.search.masks import Flags, Numbers, pack
from ...planner.task import Act
from ..record import GoalRecord
from .drawn import Drawn
from .graph_position import GraphPosition, Situations
from .pools import Pool, draw_scenarios
from .position import Position

Goals = Mapping[str, GoalRecord]
"""By role."""


class Frame(NamedTuple):
    """One scenario in the planner's terms."""

    facts: FactSet
    planned: Callable[[Act], Act]
    """From a real act to the planner's. One that names an object off the shortlist is none of its operators."""
    whole: bool = True
    """False if the planner sees only some rows of the tables, and so cannot tell that a scenario is infeasible."""


class World(ABC):
    def __init__(self, negotiation: Negotiation, objects: list[str], vectors: dict[str, list[str]]) -> None:
        self.negotiation = negotiation
        self.objects = objects
        self.vectors = vectors

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.negotiation)

    @abstractmethod
    def draw(self, seed: int, numbers: range) -> Drawn: ...

    @abstractmethod
    def given(self, scenarios: Sequence[Goals]) -> Drawn:
        """A batch of scenarios whose goals are whole and checked."""

    @abstractmethod
    def position(self, goals: Goals) -> Position: ...

    @abstractmethod
    def frame(self, goals: Goals) -> Frame: ...


class SmallWorld(World):
    """The planner searches over the real objects themselves."""

    def __init__(self, negotiation: Negotiation, objects: list[str], pools: list[Pool]) -> None:
        vectors = {role.name: negotiation.fact_names(role.private) for role in negotiation.roles}
        super().__init__(negotiation, objects, vectors)
        self.pools = pools

    @cached_property
    def situations(self) -> Situations:
        return Situations(self.graph)

    @cached_property
    def arguments(self) -> Numbers:
        return argument_table(self.negotiation, self.objects)

    def draw(self, seed: int, numbers: range) -> Drawn:
        return _SmallDrawn(self, draw_scenarios(self.pools, seed, numbers))

    def given(self, scenarios: Sequence[Goals]) -> Drawn:
        bits = b"".join(bytes(goals[role]["vector"]) for goals in scenarios for role in self.vectors)
        table = np.frombuffer(bits, np.bool_).reshape(len(scenarios), self.negotiation.private_count)
        return _SmallDrawn(self, np.ascontiguousarray(table.T))

    def position(self, goals: Goals) -> Position:
        return GraphPosition(self.situations, self.graph.start, self.frame(goals).facts)

    def frame(self, goals: Goals) -> Frame:
        first, second = (goals[role]["vector"] for role in self.vectors)
        return Frame(int(b"0" + bytes(first + second)[::-1].translate(_DIGITS), 2), _same)


_DIGITS = bytes.maketrans(b"\0\1", b"01")


def _same(act: Act) -> Act:
    return act


def argument_table(negotiation: Negotiation, objects: Sequence[str]) -> Numbers:
    """[operators, most parameters]: each operator's arguments as positions in `objects`, then -1."""
    positions = {name: position for position, name in enumerate(objects)}
    rows = [[positions[name] for name in operator.act.args] for operator in negotiation.task.operators]
    width = max(map(len, rows), default=0)
    return np.array([row + [-1] * (width - len(row)) for row in rows], np.int64).reshape(len(rows), width)


class _SmallDrawn(Drawn):
    def __init__(self, world: SmallWorld, flags: Flags) -> None:
        super().__init__(world.vectors)
        self._world = world
        self.flags = flags

    def vector(self, role: int) -> Flags:
        facts = self._world.negotiation.roles[role].facts
        return self.flags[facts.start : facts.stop].T

    def arguments(self, operators: Numbers, dialogues: Numbers) -> Numbers:
        return self._world.arguments[operators]

    def act(self, operator: int, dialogue: int) -> Act:
        return self._world.negotiation.task.operators[operator].act

    def positions(self) -> list[Position]:
        situations, start = self._world.situations, self._world.graph.start
        return [GraphPosition(situations, start, facts) for facts in pack(self.flags.T)]
