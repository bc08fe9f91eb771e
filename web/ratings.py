"""What a human evaluation found, and its dialogues as a corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

from ..corpus.description import meta_path
from ..corpus.output import write_records
from ..domains.folders import stored_task
from ..domains.record import Dialogue, act_records
from ..domains.task import Task
from ..runtime.errors import ForetalkError
from ..simulator.intervals import Estimate, finite
from .clustered import clustered_mean, clustered_share
from .sitting import LEFT
from .store import Row, Store

SHARES = ("valid", "claimed", "feasible")

_HUMAN = ("participant", "position", "agent", "rating", "comment", "started", "ended")


@dataclass(frozen=True)
class AgentRatings:
    """One agent's dialogues with people."""

    dialogues: int
    """Those that ended. The estimates are over these."""
    unfinished: int
    """Those in which a participant spoke, and which still wait for them."""
    participants: int
    outcomes: dict[str, int]
    left: int
    """The `error` outcomes that are a participant's leaving."""
    estimates: dict[str, Estimate]
    """Each measure with its 95% interval. One that belongs to a side ends in `.agent` or `.person`."""
    ratings: int = 0
    """The dialogues that were rated."""
    failed: int = 0
    """The `error` outcomes that are the agent's failing to reply."""
    corrected: int = 0
    """The messages whose writer rejected the referee's reading."""


@dataclass(frozen=True)
class Ratings:
    domain: str
    role: str
    """The role that people played."""
    agents: dict[str, AgentRatings]

    def to_json(self) -> dict[str, Any]:
        agents = {}
        for name, found in self.agents.items():
            numbers = {measure: finite(estimate) for measure, estimate in found.estimates.items()}
            counts = {key: value for key, value in vars(found).items() if key != "estimates"}
            values = {measure: value for measure, (value, *_) in numbers.items()}
            agents[name] = {**counts, **values, "intervals": {measure: each[1:] for measure, each in numbers.items()}}
        return {"domain": self.domain, "role": self.role, "agents": agents}


class _Measure(NamedTuple):
    """A dialogue's value, and the range that was possible."""

    value: float
    least: float = 0
    most: float = 1


def _score(task: Task | None, record: Dialogue, role: str, score: float) -> _Measure:
    goal, frontier = record["goals"][role], task and task.frontier(record["goals"])
    known = (score, goal.get("walk_away", 0))
    best = max(deal[task.role_number(role)] for deal in frontier) if task and frontier else math.inf
    worst = sum(min(points.values()) for points in goal.get("points", {}).values())
    return _Measure(score, min(0, worst, *known), max(best, *known))


class _Tally:
    def __init__(self, task: Task | None, sides: dict[str, str], max_turns: int) -> None:
        self._task, self._sides, self._max_turns = task, sides, max_turns
        self._columns = defaultdict[str, list[tuple[int, _Measure]]](list)
        self._outcomes, self._counts = Counter[str](), Counter[str]()
        self._participants = set[int]()

    def add(self, row: Row) -> None:
        person, record, counts = self._sides["person"], row.record, self._counts
        counts["corrected"] += sum(each["meant"] != each["read"] for each in row.transcript.get("corrections", ()))
        if record is None:
            counts["unfinished"] += any(turn["role"] == person for turn in row.transcript["turns"])
            return
        self._participants.add(row.participant)
        self._outcomes[record["outcome"]] += 1
        if record["outcome"] == "error":
            counts["left" if record.get("error") == {"role": person, "cause": LEFT} else "failed"] += 1
        counts["ratings"] += row.rating is not None
        for name, measure in self._measures(row, record):
            self._columns[name].append((row.participant, measure))

    def _measures(self, row: Row, record: Dialogue) -> Iterator[tuple[str, _Measure]]:
        turns, most = record["turns"], self._max_turns
        unclear = Counter(turn["role"] for turn in turns if not act_records(turn))
        violations = Counter(turn["role"] for turn in turns if turn.get("violation"))
        yield "valid", _Measure(record["outcome"] == "agreed")
        yield "claimed", _Measure(record["outcome"] in ("agreed", "invalid"))
        yield "feasible", _Measure(record["feasible"])
        yield "turns", _Measure((row.turns or 0) - unclear.total(), 0, most)
        yield "rating", _Measure(row.rating or math.nan, 1, 5)
        for side, role in self._sides.items() if "scores" in record else ():
            yield f"score.{side}", _score(self._task, record, role, record.get("scores", {})[role])
        for name, counts in (("violations", violations), ("unclear", unclear)):
            for side, role in self._sides.items():
                yield f"{name}.{side}", _Measure(counts[role], 0, most)

    def result(self) -> AgentRatings:
        return AgentRatings(
            dialogues=self._outcomes.total(),
            participants=len(self._participants),
            outcomes=dict(self._outcomes.most_common()),
            estimates={name: _estimate(name, column) for name, column in self._columns.items()},
            **{name: self._counts[name] for name in ("unfinished", "left", "ratings", "failed", "corrected")},
        )


def _estimate(name: str, column: list[tuple[int, _Measure]]) -> Estimate:
    people, measures = zip(*column, strict=True)
    values, least, most = zip(*measures, strict=True)
    if name in SHARES:
        return clustered_share(values, people)
    value, low, high = estimate = clustered_mean(values, people)
    return estimate if math.isnan(low) else Estimate(value, max(low, min(least)), min(high, max(most)))


def read_ratings(path: str | Path) -> Ratings:
    """Each agent's results so far. `claimed` and `turns` are the look-ahead paper's "% Achieved" and "# Turns"."""
    with closing(Store(path)) as store:
        meta = store.meta
        person, task = meta["options"]["people"], stored_task(meta, path)
        sides = {"agent": next(role for role in meta["vectors"] if role != person), "person": person}
        tallies = {name: _Tally(task, sides, meta["options"]["max_turns"]) for name in meta["options"]["agents"]}
        for row in store.rows():
            tallies[row.agent].add(row)
    return Ratings(meta["domain"]["name"], person, {name: tally.result() for name, tally in tallies.items()})


def export_ratings(path: str | Path, output: str | Path, *, force: bool = False) -> int:
    """Write the dialogues that have ended, in the format that the name asks for. Returns their number.

    The output holds no seed and no return code.
    """
    with closing(Store(path)) as store:
        if any(target.exists() and target.samefile(path) for target in (Path(output), meta_path(output))):
            raise ForetalkError(f"{output}: is the ratings file itself; name another file")
        if not any(row.record for row in store.rows()):
            raise ForetalkError(f"{path}: no dialogue has ended yet")
        role = store.meta["options"]["people"]
        return write_records(output, (_rated(row, role) for row in store.rows() if row.record), store.meta, force=force)


def _rated(row: Row, role: str) -> Dialogue:
    human = {"role": role, **{name: getattr(row, name) for name in _HUMAN}}
    human["corrections"] = row.transcript.get("corrections", [])
    return cast(Dialogue, {**(row.record or {}), "human": human})
