"""Scenarios that a user supplies, in place of drawn ones."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...planner.search.masks import Flags, unpack
from ...runtime.errors import ForetalkError, Place, did_you_mean
from ..record import GoalRecord
from ..task import Task
from .world import Goals, World


class Scenarios:
    """A JSON Lines file. A line is `{"ROLE": ["(fact)", ...], ...}`, or a dialogue whose goals are used again."""

    def __init__(self, domain: Task, world: World, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> None:
        self._domain = domain
        self._world = world
        self._count = world.negotiation.private_count
        self._positions = [
            {world.negotiation.task.facts[fact]: fact for fact in role.facts} for role in world.negotiation.roles
        ]
        self._rows = []
        for place, scenario in entries:
            if isinstance(scenario, str):
                raise place.error("not JSON: a scenario is an object with a goal for each role")
            try:
                self._rows.append(self._facts(scenario))
            except ForetalkError as error:
                raise place.error(str(error)) from None

    def __len__(self) -> int:
        return len(self._rows)

    def describe(self) -> dict[str, Any]:
        """What a corpus's description records of them."""
        return {"count": len(self), "hash": hashlib.sha256(" ".join(map(hex, self._rows)).encode()).hexdigest()}

    def goals(self, numbers: range) -> list[Goals]:
        table = self.take(numbers).T.view(np.uint8).tolist()
        roles = self._world.negotiation.roles
        return [{r.name: {"facts": [], "vector": row[r.facts.start : r.facts.stop]} for r in roles} for row in table]

    def take(self, numbers: range) -> Flags:
        """[private facts, dialogues]. The file starts again once it is used up."""
        return np.ascontiguousarray(unpack([self._rows[number % len(self)] for number in numbers], self._count).T)

    def _facts(self, scenario: dict[str, Any]) -> int:
        domain = self._domain
        if "goals" not in domain.roles and isinstance(scenario.get("goals"), dict):
            scenario = scenario["goals"]
        goals = {domain.role_number(role): goal for role, goal in scenario.items()}
        if len(goals) != len(scenario):
            raise ForetalkError("a role is given twice")
        facts = self._world.negotiation.common
        for number, role in enumerate(domain.roles):
            if number not in goals and self._positions[number]:
                raise ForetalkError(f"no facts are given for '{role}'; write [] if none holds")
            facts |= self._goal(number, goals.get(number, []))
        return facts

    def _goal(self, role: int, goal: Any) -> int:
        given = goal if isinstance(goal, dict) else {"facts": goal}
        if not given.keys() & {"facts", "vector"} or set(given) - set(GoalRecord.__annotations__):
            raise ForetalkError("a goal is a list of facts, or an object with 'facts' or 'vector'")
        positions = self._positions[role]
        readings = set()
        if "facts" in given:
            readings.add(self._named(role, [given["facts"]] if isinstance(given["facts"], str) else given["facts"]))
        if "vector" in given:
            vector = given["vector"]
            if (
                not isinstance(vector, list)
                or len(vector) != len(positions)
                or any(bit not in (0, 1) for bit in vector)
            ):
                raise ForetalkError(
                    f"the vector of '{self._domain.roles[role]}' must be {len(positions)} zeros and ones"
                )
            readings.add(sum(1 << fact for fact, bit in zip(positions.values(), vector, strict=True) if bit))
        if len(readings) > 1:
            raise ForetalkError(f"the facts and the vector of '{self._domain.roles[role]}' disagree; fix or remove one")
        return readings.pop()

    def _named(self, role: int, names: Iterable[Any]) -> int:
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ForetalkError('facts are a list of strings such as "(free mon)"')
        positions = self._positions[role]
        facts = 0
        for name in names:
            fact = name if name in positions else f"({' '.join(name.lower().strip().strip('()').split())})"
            if fact not in positions:
                raise ForetalkError(
                    f"'{name}' is not a private fact of '{self._domain.roles[role]}'{did_you_mean(fact, positions)}"
                )
            facts |= 1 << positions[fact]
        return facts
