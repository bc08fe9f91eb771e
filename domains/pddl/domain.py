"""A PDDL domain as a task."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...planner.task import Act
from ...runtime.errors import Place
from ...runtime.source import Source
from ..record import GoalRecord
from ..speaking.goals import describe_goal
from ..speaking.wording import render
from ..task import Action, Judge, Options, Parameter, Policy, Writer
from .building import build
from .ground import GroundDomain
from .policy import PlannerPolicy
from .replay import PlannerReplay, RefereeReplay
from .scenarios import Scenarios
from .writing import DomainWriter


class Domain(GroundDomain):
    def __repr__(self) -> str:
        return f"<Domain {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the three files' texts, and builds the rest."""
        return build_domain, (self.sources,)

    def introduction(self, role: int) -> str:
        return f"You are the {self.roles[role]}. {self.scripts[role].about}".strip()

    def goal_text(self, role: int, goal: GoalRecord) -> str:
        return describe_goal(self, role, goal["vector"], goal.get("details", {}))

    def actions(self, role: int) -> list[Action]:
        operators = self.negotiation.task.operators
        used: dict[tuple[str, int], set[str]] = {}
        for number in self.negotiation.roles[role].operators:
            for position, value in enumerate(operators[number].act.args):
                used.setdefault((operators[number].act.name, position), set()).add(value)
        actions = []
        for name, templates in self.scripts[role].says.items():
            parameters = tuple(
                Parameter(
                    variable[1:], kind, {v: self.words[v][0] for v in self.words if v in used.get((name, at), ())}
                )
                for at, (variable, kind) in enumerate(self.definition.actions[name].parameters)
            )
            kinds = [each.kind for each in parameters]
            examples = (render(each, kinds, [[f"<{kind}>"] for kind in kinds], 0).text for each in templates)
            actions.append(Action(name, parameters, tuple(examples)))
        return actions + self.phrasing.actions(role)

    def wording(self, role: int, act: Act, variant: int = 0) -> str:
        return self.phrasing.plain(role, act, variant)

    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Scenarios:
        return Scenarios(self, self.world, entries)

    def writer(self, options: Options) -> Writer:
        return DomainWriter(self, options)

    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        return RefereeReplay(self, max_turns) if command == "selfplay" else PlannerReplay(self)

    def policy(self) -> Policy:
        return PlannerPolicy(self)


def build_domain(sources: Mapping[str, Source]) -> Domain:
    """A domain from the texts of its files, by their names."""
    return build(Domain, sources)
