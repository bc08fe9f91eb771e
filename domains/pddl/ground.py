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
from ..speaking.templates import Template
from ..task import Task
from .pools import Pool, draw_scenarios

FILES = ("domain.pddl", "problem.pddl", "dialogue.yaml")


class Script(NamedTuple):
    """A role's words."""

    about: str
    says: dict[str, list[Template]]
    examples: dict[str, list[Template]]
    meanings: dict[tuple[str, bool], Template]
    """By private predicate and truth value."""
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
    negotiation: Negotiation
    pools: list[Pool]
    scripts: tuple[Script, Script]
    words: dict[str, list[str]]
    """The ways to say each object."""

    @property
    def files(self) -> dict[str, str]:
        return {name: self.sources[name].text for name in FILES}

    @property
    def roles(self) -> tuple[str, str]:
        first, second = self.negotiation.roles
        return first.name, second.name

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        """For each role, the fact that each position of its goal vector stands for."""
        return {role.name: self.negotiation.fact_names(role.private) for role in self.negotiation.roles}

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.negotiation)

    def goal_facts(self, scenario: Flags) -> dict[str, list[str]]:
        """Each role's private facts that hold in one scenario."""
        names = self.negotiation.task.facts
        return {role.name: [names[fact] for fact in role.facts if scenario[fact]] for role in self.negotiation.roles}

    def draw(self, seed: int, numbers: range) -> Flags:
        """The scenarios of these dialogues: [private facts of both roles, dialogues]."""
        return draw_scenarios(self.pools, seed, numbers)
