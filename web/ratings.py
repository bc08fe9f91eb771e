"""What a human evaluation found, and its dialogues as a corpus."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from ..corpus.output import meta_path, new_corpora
from ..domains.record import Dialogue
from ..runtime.errors import ForetalkError
from ..simulator.intervals import Estimate, mean, share
from ..simulator.results import finite
from .store import Row, Store
from .study import LEFT

SHARES = ("claimed", "valid", "feasible")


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


def _measures(row: Row, record: Dialogue, sides: dict[str, str]) -> dict[str, float]:
    measures: dict[str, float] = {
        "claimed": record["outcome"] in ("agreed", "invalid"),
        "turns": row.turns or 0,
        "valid": record["outcome"] == "agreed",
        "feasible": record["feasible"],
        "rating": row.rating or math.nan,
    }
    for side, role in sides.items():
        turns = [turn for turn in record["turns"] if turn["role"] == role]
        if "scores" in record:
            measures[f"score.{side}"] = record["scores"][role]
        else:
            measures[f"violations.{side}"] = sum(turn.get("violation", False) for turn in turns)
            measures[f"unclear.{side}"] = sum(turn["act"] is None for turn in turns)
    return measures


def _estimate(measure: str, values: Sequence[float]) -> Estimate:
    if measure in SHARES:
        return share(int(sum(values)), len(values))
    value, low, high = estimate = mean(values)
    least, most = (1, 5) if measure == "rating" else (0, math.inf)
    return estimate if math.isnan(low) else Estimate(value, max(low, least), min(high, most))


class _Tally:
    def __init__(self, sides: dict[str, str]) -> None:
        self._sides = sides
        self._columns: dict[str, list[float]] = {}
        self._outcomes = Counter[str]()
        self._participants = set[int]()
        self._unfinished = self._left = 0

    def add(self, row: Row) -> None:
        person = self._sides["person"]
        if row.record is None:
            self._unfinished += any(turn["role"] == person for turn in row.transcript["turns"])
            return
        self._participants.add(row.participant)
        self._outcomes[row.record["outcome"]] += 1
        self._left += row.record.get("error") == {"role": person, "cause": LEFT}
        for measure, value in _measures(row, row.record, self._sides).items():
            self._columns.setdefault(measure, []).append(value)

    def result(self) -> AgentRatings:
        estimates = {measure: _estimate(measure, values) for measure, values in self._columns.items()}
        counts = (self._outcomes.total(), self._unfinished, len(self._participants))
        return AgentRatings(*counts, dict(self._outcomes.most_common()), self._left, estimates)


def read_ratings(path: str | Path) -> Ratings:
    """Each agent's results so far. `claimed` and `turns` are the look-ahead paper's "% Achieved" and "# Turns"."""
    with closing(Store(path)) as store:
        meta = store.meta
        person = meta["options"]["people"]
        sides = {"agent": next(role for role in meta["vectors"] if role != person), "person": person}
        tallies = {name: _Tally(sides) for name in meta["options"]["agents"]}
        for row in store.rows():
            tallies[row.agent].add(row)
    return Ratings(meta["domain"]["name"], person, {name: tally.result() for name, tally in tallies.items()})


def export_ratings(path: str | Path, output: str | Path, *, force: bool = False) -> int:
    """Write the dialogues that have ended as a corpus, and return their number. It holds no seed and no code."""
    with closing(Store(path)) as store:
        if any(target.exists() and target.samefile(path) for target in (Path(output), meta_path(output))):
            raise ForetalkError(f"{output}: is the ratings file itself; name another file")
        with new_corpora({Path(output): store.meta}, force) as (writer,):
            for row in store.rows():
                if row.record:
                    fields = ("participant", "position", "agent", "rating", "comment", "started", "ended")
                    human = {"role": store.meta["options"]["people"], **{name: getattr(row, name) for name in fields}}
                    writer.write(orjson.dumps({**row.record, "human": human}, option=orjson.OPT_APPEND_NEWLINE), 1)
            if not writer.meta["dialogues"]:
                raise ForetalkError(f"{path}: no dialogue has ended yet")
        return writer.meta["dialogues"]
