"""The scenarios of `foretalk bench`, which training data leaves out."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from .record import GoalRecord
from .task import Options, Task
from .view import Goal

BENCH_VERSION = 1
BENCH_SEED = 3_000_017
BENCH_SCENARIOS = 100
BENCH_TASKS = (
    "restaurant",
    "restaurant-large",
    "rebooking",
    "campsite",
    "haggle",
    "booking",
    "job",
    "casino",
    "dealornodeal",
)
NOT_HELD_OUT = ("casino",)
"""These have so few scenarios that the benchmark's make up over a tenth of their draws, so training keeps them."""

_MANNER = ("persona", "style")
"""Keys of a goal that say how a side talks, and not what the scenario is."""


def _key(sides: Iterable[Mapping[str, Any]]) -> bytes:
    kept = [{key: value for key, value in side.items() if key not in _MANNER} for side in sides]
    return orjson.dumps(kept, option=orjson.OPT_SORT_KEYS)


def _bench_goals(task: Task) -> list[list[GoalRecord]]:
    batches = task.writer(Options(BENCH_SEED)).write(range(BENCH_SCENARIOS))
    lines = [line for batch in batches for run, _ in batch.lines() for line in run.splitlines()]
    return [[goals[role] for role in task.roles] for goals in (orjson.loads(line)["goals"] for line in lines)]


class Reserved:
    """The benchmark's scenarios in one task, known by their goals, whatever seed drew them."""

    def __init__(self, task: Task) -> None:
        self._roles = task.roles
        scenarios = _bench_goals(task) if task.name in BENCH_TASKS and task.name not in NOT_HELD_OUT else []
        self._keys = set(map(_key, scenarios))
        self._vectors = {(tuple(first["vector"]), tuple(second["vector"])) for first, second in scenarios}

    def holds(self, goals: tuple[Goal, Goal]) -> bool:
        first, second = goals
        return (first.vector, second.vector) in self._vectors and _key((first.record, second.record)) in self._keys

    def holds_records(self, goals: Mapping[str, GoalRecord]) -> bool:
        """The same, for a dialogue's `goals`."""
        return bool(self._keys) and _key(goals[role] for role in self._roles) in self._keys
