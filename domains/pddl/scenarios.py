"""Scenarios that a user supplies, in place of drawn ones."""

import hashlib
import json
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
import orjson

from ...runtime.errors import ForetalkError, Place, did_you_mean
from ..details.rules import Details
from ..record import GoalRecord
from ..speaking.personas import TRAITS
from ..task import Task
from .pools import Pool
from .scenario_batch import Goals, ScenarioBatch
from .world import World

_CHECKED_AT_ONCE = 2048
_KEYS = ("facts", "vector", "other_facts", "seed", "details", "persona")
_DIGITS = bytes.maketrans(b"\0\1", b"01")


class Scenarios:
    """A JSON Lines file. A line is `{"ROLE": ["(fact)", ...], ...}`, or a dialogue whose goals are used again."""

    def __init__(
        self, task: Task, world: World, details: Details, entries: Iterable[tuple[Place, dict[str, Any] | str]]
    ) -> None:
        self._names = world.vectors
        self._rows: list[tuple[bytes, bytes]] = []
        """Both vectors, a byte a fact, and the JSON of the goals' further keys."""
        reader, places = _Reader(task, world, details), []
        for place, scenario in entries:
            if isinstance(scenario, str):
                raise place.error("not JSON: a scenario is an object with a goal for each role")
            try:
                self._rows.append(reader.row(scenario, len(self._rows)))
            except ForetalkError as error:
                raise place.error(str(error)) from None
            places.append(place)
        for start in range(0, len(self), _CHECKED_AT_ONCE):
            numbers = range(len(self))[start : start + _CHECKED_AT_ONCE]
            batch = ScenarioBatch.of_goals(world.sources, self.goals(numbers))
            pools = [pool for pool in world.sources.pools if pool.chance is None]
            if faults := [fault for pool in pools if (fault := _miscount(pool, batch))]:
                dialogue, message = min(faults)
                raise places[start + dialogue].error(message)

    def __len__(self) -> int:
        return len(self._rows)

    def describe(self) -> dict[str, Any]:
        """What a corpus's description records of them."""
        rows = (hex(int(b"0" + bits[::-1].translate(_DIGITS), 2)).encode() + more for bits, more in self._rows)
        return {"count": len(self), "hash": hashlib.sha256(b" ".join(rows)).hexdigest()}

    def goals(self, numbers: range) -> list[Goals]:
        """The file starts again once it is used up."""
        scenarios = []
        for number in numbers:
            bits, more = self._rows[number % len(self)]
            goals = {}
            for (role, names), keys in zip(self._names.items(), orjson.loads(more or b"[{},{}]"), strict=True):
                vector, bits = list(bits[: len(names)]), bits[len(names) :]
                goals[role] = {"facts": list(compress(names, vector)), "vector": vector, **keys}
            scenarios.append(goals)
        return scenarios


def _miscount(pool: Pool, batch: ScenarioBatch) -> tuple[int, str] | None:
    """The first scenario in which more or fewer facts hold than the pool can draw, with the complaint."""
    counts, (low, high) = (batch.held[pool.predicate].picks >= 0).sum(axis=0), pool.count_range(batch.facts)
    if not len(wrong := np.flatnonzero((counts < low) | (counts > high))):
        return None
    first = int(wrong[0])
    count, least, most = (int(np.broadcast_to(each, batch.size)[first]) for each in (counts, low, high))
    drawn = "none here" if not most else f"exactly {most}" if least == most else f"from {least} to {most}"
    return first, (
        f"{batch.sources.roles[pool.role]} has {count} fact{'s' * (count != 1)} of '{pool.predicate}', "
        f"but its pool ({pool.place}) draws {drawn}"
    )


class _Reader:
    def __init__(self, task: Task, world: World, details: Details) -> None:
        self._task = task
        self._world = world
        self._details = details
        self._positions = [{name: at for at, name in enumerate(names)} for names in world.vectors.values()]
        self._common = [
            [
                f"({' '.join(fact)})"
                for pool in world.sources.pools
                if pool.role == role and not pool.looked_up
                for fact in pool.facts(pool.common)
            ]
            for role in (0, 1)
        ]

    def row(self, scenario: dict[str, Any], number: int) -> tuple[bytes, bytes]:
        task = self._task
        if "goals" not in task.roles and isinstance(scenario.get("goals"), dict):
            scenario = scenario["goals"]
        goals = {task.role_number(role): goal for role, goal in scenario.items()}
        if len(goals) != len(scenario):
            raise ForetalkError("a role is given twice")
        for role, name in enumerate(task.roles):
            if role not in goals and self._positions[role]:
                raise ForetalkError(f"no facts are given for '{name}'; write [] if none holds")
        (first, keys), (second, others) = (self._goal(role, goals.get(role, []), number) for role in (0, 1))
        return first + second, json.dumps([keys, others]).encode() if keys or others else b""

    def _goal(self, role: int, goal: Any, number: int) -> tuple[bytes, dict[str, Any]]:
        """A goal that needs a seed and gives none gets the scenario's number."""
        given, name = goal if isinstance(goal, dict) else {"facts": goal}, self._task.roles[role]
        for key in given.keys() - GoalRecord.__annotations__.keys():
            raise ForetalkError(f"a goal has 'facts' or 'vector', and cannot have '{key}'{did_you_mean(key, _KEYS)}")
        if not given.keys() & {"facts", "vector"} and (self._positions[role] or not given):
            raise ForetalkError("a goal is a list of facts, or an object with 'facts' or 'vector'")
        positions = self._positions[role]
        facts = {self._fact(role, each) for key in ("facts", "other_facts") for each in _texts(given.get(key, []))}
        if "vector" in given:
            vector = given["vector"]
            if (
                not isinstance(vector, list)
                or len(vector) != len(positions)
                or any(bit not in (0, 1) for bit in vector)
            ):
                raise ForetalkError(f"the vector of '{name}' must be {len(positions)} zeros and ones")
            marked = set(compress(positions, vector))
            if "facts" in given and marked != facts & positions.keys():
                raise ForetalkError(f"the facts and the vector of '{name}' disagree; fix or remove one")
            facts |= marked
        facts.update(self._common[role])
        bits, more = bytearray(len(positions)), dict[str, Any]()
        for fact in facts & positions.keys():
            bits[positions[fact]] = 1
        if others := sorted(facts - positions.keys()):
            more["other_facts"] = others
        if self._world.sources.seeded[role]:
            seed = more["seed"] = given.get("seed", number)
            if type(seed) is not int or not 0 <= seed < 2**53:
                raise ForetalkError(f"the seed of '{name}' must be a whole number, 0 or more")
        known = {"details": {each.name: each.words for each in self._details.of(role)}, "persona": TRAITS}
        return bytes(bits), more | {key: _choices(key, given[key], known[key]) for key in known if given.get(key)}

    def _fact(self, role: int, text: str) -> str:
        positions, sources = self._positions[role], self._world.sources
        if text in positions:
            return text
        words = text.lower().strip().strip("()").split()
        if (fact := f"({' '.join(words)})") in positions or sources.is_other_fact(role, fact):
            return fact
        if any(pool.looked_up and [pool.predicate] == words[:1] for pool in sources.pools):
            raise ForetalkError(f"the facts of '{words[0]}' follow from the goal's 'seed', and cannot be listed")
        raise ForetalkError(f"'{text}' is not a private fact of '{sources.roles[role]}'{did_you_mean(fact, positions)}")


def _texts(names: Any) -> list[str]:
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ForetalkError('facts are a list of strings such as "(free mon)"')
    return names


def _choices(key: str, given: Any, known: Any) -> dict[str, str]:
    """A goal's details or persona. `known` gives the values for each name, or none where any text will do."""
    if not isinstance(given, dict):
        raise ForetalkError(f"a goal's '{key}' must be an object")
    for name, value in given.items():
        if name not in known:
            raise ForetalkError(f"this role's '{key}' cannot have '{name}'{did_you_mean(name, known)}")
        if (
            not isinstance(value, str | int)
            or not str(value).strip()
            or (known[name] and str(value) not in known[name])
        ):
            raise ForetalkError(f"'{value}' is not a value of '{name}'{did_you_mean(str(value), known[name])}")
    return {name: str(value) for name, value in given.items()}
