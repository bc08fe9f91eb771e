"""A PDDL domain as a task."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from ...planner.task import Act
from ...runtime.errors import Place
from ...runtime.source import Source
from ..record import GoalRecord
from ..speaking.wording import render
from ..tables.policy import TablePolicy
from ..tables.world import TableWorld
from ..task import Action, GoalTable, Judge, Option, Options, Parameter, Writer
from ..view import View
from .building import build
from .goals import GoalWords
from .ground import GroundDomain
from .policy import PlannerPolicy
from .replay import PlannerReplay, RefereeReplay
from .scenarios import Scenarios
from .writing import DomainWriter


class Domain(GroundDomain):
    def __repr__(self) -> str:
        return f"<Domain {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the files' texts, and builds the rest."""
        return build_domain, (self.sources,)

    def introduction(self, role: int) -> str:
        return f"You are the {self.roles[role]}. {self.scripts[role].about}".strip()

    def goal_text(self, role: int, goal: GoalRecord) -> str:
        return self._goal_words[role].text(goal)

    def goal_tables(self, role: int, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        return self._goal_words[role].tables(goal)

    @cached_property
    def _goal_words(self) -> tuple[GoalWords, GoalWords]:
        return GoalWords(self, 0), GoalWords(self, 1)

    def actions(self, role: int) -> list[Action]:
        actions, values = [], self.world.parameter_values
        for name, templates in self.scripts[role].says.items():
            parameters = tuple(
                Parameter(variable[1:], str(kind), {value: self.words[value][0] for value in values(role, name, at)})
                for at, (variable, kind) in enumerate(self.definition.actions[name].parameters)
            )
            kinds = [each.kind for each in parameters]
            examples = (render(each, kinds, [[f"<{kind}>"] for kind in kinds], 0).text for each in templates)
            actions.append(Action(name, parameters, tuple(examples)))
        return actions + self.phrasing.actions(role)

    def lookups(self, role: int) -> list[Action]:
        world = self.world
        found = [lookup.action(self.words) for lookup in world.lookups[role]] if isinstance(world, TableWorld) else []
        meaning = self._goal_words[role].meaning
        return [each._replace(examples=(f"{each.examples[0]} {meaning(each.name)}".strip(),)) for each in found]

    def look_up(self, role: int, goal: GoalRecord, name: str, arguments: Mapping[str, str]) -> list[dict[str, str]]:
        if isinstance(self.world, TableWorld):
            return self.world.look_up(role, goal, name, arguments)
        return super().look_up(role, goal, name, arguments)

    def frontier(self, goals: Mapping[str, GoalRecord]) -> list[tuple[float, float]] | None:
        return self.world.frontier(goals) if self.world.points else None

    def wording(self, role: int, act: Act, variant: int = 0) -> str:
        return self.phrasing.plain(role, act, variant)

    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Scenarios:
        return Scenarios(self, self.world, self.details, entries)

    def writer(self, options: Options) -> Writer:
        return DomainWriter(self, options)

    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        return RefereeReplay(self, max_turns) if command == "selfplay" else PlannerReplay(self)

    def review(self, view: View) -> list[Option]:
        return self._reviewer.review(view)

    @cached_property
    def _reviewer(self) -> PlannerPolicy:
        return self.policy()

    def policy(self) -> PlannerPolicy:
        return TablePolicy(self, self.world) if isinstance(self.world, TableWorld) else PlannerPolicy(self)


def build_domain(sources: Mapping[str, Source]) -> Domain:
    """A domain from the texts of its files, by their names."""
    return build(Domain, sources)
