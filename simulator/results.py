"""What a self-play run measured."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..domains.record import Dialogue, Outcome
from .intervals import Estimate, mean, share
from .referee import Episode, Referee

if TYPE_CHECKING:
    import pandas

SHARES = ("claimed", "valid", "feasible", "pareto")
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_MOST_CAUSES = 1000


@dataclass
class SideInfo:
    name: str
    role: str
    read_options: bool = False
    replays_training: bool = False
    """Whether the run's scenarios are those that it was trained on."""
    failed_batch: str | None = None
    info: dict[str, Any] = field(default_factory=dict)
    source: str | None = None
    """A hash of the code that its SPEC names, if that is the user's own."""

    def identity(self) -> dict[str, Any]:
        """What must stay the same for a run to be resumed."""
        return {"name": self.name, "role": self.role, "info": self.info, "source": self.source}

    def learn(self, other: Mapping[str, Any]) -> None:
        """Add what another part of the run saw of this side."""
        self.read_options |= other["read_options"]
        self.failed_batch = self.failed_batch or other["failed_batch"]


@dataclass
class Result:
    domain: str
    domain_hash: str
    seed: int
    options: dict[str, Any]
    agent: SideInfo
    user: SideInfo
    outcomes: dict[str, int]
    estimates: dict[str, Estimate]
    """Each measure's share or mean, with its 95% interval. One that belongs to a role is named `measure.ROLE`."""
    columns: dict[str, NDArray[np.float32]] = field(repr=False)
    """Each measure, for each dialogue; NaN where it does not apply."""
    errors: list[dict[str, Any]]
    """The commonest causes of `error`, each with its role and count."""
    violations: list[dict[str, Any]]
    """The actions that were most often said against the speaker's own goal, each with its role and count."""
    dialogues: list[Dialogue] = field(repr=False)
    """The first transcripts."""

    @property
    def n(self) -> int:
        return sum(self.outcomes.values())

    @property
    def claimed(self) -> float:
        return self.estimates["claimed"].value

    @property
    def valid(self) -> float:
        return self.estimates["valid"].value

    @property
    def feasible(self) -> float:
        return self.estimates["feasible"].value

    @property
    def turns(self) -> float:
        return self.estimates["turns"].value

    def table(self) -> "pandas.DataFrame":
        """A row for each dialogue, a column for each measure."""
        import pandas

        return pandas.DataFrame(self.columns).rename_axis("dialogue")

    def to_json(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        intervals: dict[str, Any] = {}
        for name, estimate in self.estimates.items():
            value, *interval = finite(estimate)
            measure, _, role = name.partition(".")
            if role:
                values.setdefault(measure, {})[role], intervals.setdefault(measure, {})[role] = value, interval
            else:
                values[name], intervals[name] = value, interval
        return {
            "domain": self.domain,
            "domain_hash": self.domain_hash,
            "seed": self.seed,
            "dialogues": self.n,
            **values,
            "intervals": intervals,
            "outcomes": self.outcomes,
            "errors": self.errors,
            "commonest_violations": self.violations,
            "agent": vars(self.agent),
            "user": vars(self.user),
            "options": self.options,
        }


def finite(estimate: Estimate) -> list[float | None]:
    """JSON has no NaN."""
    return [None if math.isnan(number) else number for number in estimate]


@dataclass
class Tally:
    """The measures of finished dialogues. All but `columns` take the same room however many those are."""

    counts: dict[str, Counter[float]] = field(default_factory=dict)
    """How often each measure had each value."""
    columns: dict[str, list[NDArray[np.float32]]] = field(default_factory=dict)
    outcomes: Counter[str] = field(default_factory=Counter)
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)
    violations: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, other: "Tally", columns: bool) -> None:
        for name, counts in other.counts.items():
            self.counts.setdefault(name, Counter()).update(counts)
            if columns:
                self.columns.setdefault(name, []).extend(other.columns[name])
        self.outcomes.update(other.outcomes)
        self.violations.update(other.violations)
        for cause, count in other.errors.items():
            known = cause in self.errors or len(self.errors) < _MOST_CAUSES
            self.errors[cause if known else (cause[0], "other")] += count

    def result(
        self, referee: Referee[Any], options: dict[str, Any], agent: SideInfo, user: SideInfo, kept: list[Dialogue]
    ) -> Result:
        return Result(
            domain=referee.domain.name,
            domain_hash=referee.domain.hash,
            seed=referee.seed,
            options=options,
            agent=agent,
            user=user,
            outcomes={outcome: self.outcomes[outcome] for outcome in OUTCOMES},
            estimates={name: _estimate(name, counts) for name, counts in self.counts.items()},
            columns={name: np.concatenate(pieces) for name, pieces in self.columns.items()},
            errors=[{"role": role, "cause": cause, "count": n} for (role, cause), n in self.errors.most_common(5)],
            violations=[{"role": role, "act": act, "count": n} for (role, act), n in self.violations.most_common(5)],
            dialogues=kept,
        )


def _estimate(name: str, counts: Counter[float]) -> Estimate:
    if name in SHARES and counts:
        return share(counts[1], counts.total())
    values = sorted(counts)
    estimate = mean(values, [counts[value] for value in values])
    signed = name == "extra_turns" or math.isnan(estimate.low)
    return estimate if signed else estimate._replace(low=max(estimate.low, 0.0))


def measure(referee: Referee[Any], episodes: list[Episode]) -> Tally:
    tally, roles = Tally(), referee.roles
    columns = defaultdict[str, Any](list)
    columns["claimed"] = [episode.outcome in ("agreed", "invalid") for episode in episodes]
    columns["valid"] = [episode.outcome == "agreed" for episode in episodes]
    columns["feasible"] = [episode.feasible for episode in episodes]
    columns["turns"] = [episode.length for episode in episodes]
    slips = np.zeros((2, 2, len(episodes)))  # Violations and unclear turns, by speaker.
    for position, episode in enumerate(episodes):
        assert episode.outcome is not None
        tally.outcomes[episode.outcome] += 1
        for name, value in referee.measures(episode).items():
            columns[name].append(value)
        for said in episode.said:
            if said.violation or not said.understood:
                slips[int(not said.understood), said.speaker, position] += 1
            if said.violation and said.act:
                tally.violations[roles[said.speaker], said.act.name] += 1
        if episode.error:
            tally.errors[episode.error["role"], episode.error["cause"]] += 1
    for name, by_speaker in zip(("violations", "unclear"), slips, strict=True):
        columns.update({f"{name}.{role}": counts for role, counts in zip(roles, by_speaker, strict=True)})
    for name, values in columns.items():
        column = np.array(values, np.float32)
        tally.columns[name] = [column]
        tally.counts[name] = Counter(column[~np.isnan(column)].tolist())
    return tally
