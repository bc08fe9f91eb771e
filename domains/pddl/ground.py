"""A PDDL domain once it is grounded: its roles, words and pools."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...planner.negotiation import Negotiation
from ...planner.pddl.definition import Definition
from ...planner.search.graph import Graph
from ...planner.search.masks import Flags
from ...runtime.errors import Place
from ...runtime.source import Source
from ..details.rules import Details
from ..record import Dialogue
from ..speaking.phrasing import Phrasing
from ..speaking.templates import Template
from ..tables.checking import TableCheck
from ..tables.scales import Scale
from ..task import Task
from .drawn import Drawn
from .formulas import Formula
from .position import Position
from .scenario_batch import Goals
from .scenarios import Scenarios
from .world import Frame, World

FILES = ("domain.pddl", "problem.pddl", "dialogue.yaml")


class Script(NamedTuple):
    """A role's words."""

    about: str
    says: dict[str, list[Template]]
    examples: dict[str, list[Template]]
    meanings: dict[tuple[str, bool], Template]
    """By private predicate and truth value."""
    when: dict[str, Formula]
    """By private predicate, where its meaning is told. Default: everywhere."""
    goals: list[str]
    """Its ladder, as text."""
    places: dict[str, Place]
    """Where each action's templates stand."""


@dataclass(frozen=True, eq=False, repr=False)
class GroundDomain(Task):
    """What playing, wording and checking a domain all start from."""

    name: str
    about: str
    sources: dict[str, Source]
    definition: Definition
    scripts: tuple[Script, Script]
    words: dict[str, list[str]]
    """The ways to say each object."""
    world: World
    scales: dict[str, Scale]
    cells: dict[str, dict[str, dict[str, str]]]
    """By a table's type, a column and a row's object, the cell's text. An empty cell has no entry."""
    phrasing: Phrasing

    @property
    def negotiation(self) -> Negotiation:
        """The task that the planner searches. Where there are shortlists, its objects are stand-ins."""
        return self.world.negotiation

    @property
    def details(self) -> Details:
        return self.phrasing.details

    @property
    def files(self) -> dict[str, str]:
        return {name: source.text for name, source in self.sources.items()}

    @property
    def roles(self) -> tuple[str, str]:
        first, second = self.negotiation.roles
        return first.name, second.name

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        """For each role, the fact that each position of its goal vector stands for."""
        return self.world.vectors

    @property
    def graph(self) -> Graph:
        return self.world.graph

    @property
    def objects(self) -> list[str]:
        """The real objects, in the order of their declaration."""
        return self.world.objects

    def scenarios(self, seed: int, numbers: range, given: Scenarios | None = None) -> Drawn:
        """The scenarios of these dialogues: drawn from the pools, or else taken from those given."""
        if not given:
            return self.world.draw(seed, numbers)
        drawn = self.world.given(goals := given.goals(numbers))
        drawn.given = goals
        return drawn

    def position(self, goals: Goals) -> Position:
        """Where a dialogue with these goals starts."""
        return self.world.position(goals)

    def frame(self, goals: Goals) -> Frame:
        """A record's scenario in the planner's terms. Raises `Wrong` if its further keys do not fit the domain."""
        self._table_check.check_goals(goals)
        return self.world.frame(goals)

    def check_tables(self, dialogue: Dialogue) -> None:
        """Raises `Wrong` if a record goes against the whole tables or the points."""
        self._table_check.check(dialogue)

    @cached_property
    def _table_check(self) -> TableCheck:
        return TableCheck(self.world)

    def draw(self, seed: int, numbers: range) -> Flags:
        """The planner's facts in these dialogues: [drawn facts, dialogues]."""
        return self.world.draw(seed, numbers).flags
