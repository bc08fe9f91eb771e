"""What a self-play run measured."""

import math
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import NDArray

from ..corpus.record import Dialogue, Outcome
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


@dataclass
class Result:
    domain: str
    domain_hash: str
    seed: int
    options: dict[str, Any]
    agent: SideInfo
    user: SideInfo
    outcomes: dict[str, int]
    columns: dict[str, NDArray[np.float32]] = field(repr=False)
    """Each measure, for each dialogue. One that belongs to a role is named `measure.ROLE`."""
    errors: list[dict[str, Any]]
    """The commonest causes of `error`, each with its role and count."""
    violations: list[dict[str, Any]]
    """The actions that were most often said against the speaker's own goal, each with its role and count."""
    dialogues: list[Dialogue] = field(repr=False)
    """The first transcripts."""

    @property
    def n(self) -> int:
        return sum(self.outcomes.values())

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Each measure's share or mean over the dialogues that it applies to, with its 95% interval."""
        estimates = {}
        for name, column in self.columns.items():
            count = int(np.count_nonzero(~np.isnan(column)))
            estimate = share(int((column == 1).sum()), count) if name in SHARES and count else mean(column)
            signed = name == "extra_turns" or math.isnan(estimate.low)
            estimates[name] = estimate if signed else estimate._replace(low=max(estimate.low, 0.0))
        return estimates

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


class Tally:
    """Collects the measures of finished dialogues, a few bytes each."""

    def __init__(self, referee: Referee[Any]) -> None:
        self._referee = referee
        self._columns = defaultdict[str, "array[float]"](lambda: array("f"))
        self.outcomes = dict.fromkeys(OUTCOMES, 0)
        self._errors = Counter[tuple[str, str]]()
        self._violations = Counter[tuple[str, str]]()

    def add(self, episodes: list[Episode]) -> None:
        columns, roles = self._columns, self._referee.roles
        columns["claimed"].extend([episode.outcome in ("agreed", "invalid") for episode in episodes])
        columns["valid"].extend([episode.outcome == "agreed" for episode in episodes])
        columns["feasible"].extend([episode.feasible for episode in episodes])
        columns["turns"].extend([episode.length for episode in episodes])
        slips = np.zeros((2, 2, len(episodes)))  # Violations and unclear turns, by speaker.
        for position, episode in enumerate(episodes):
            assert episode.outcome is not None
            self.outcomes[episode.outcome] += 1
            for name, value in self._referee.measures(episode).items():
                columns[name].append(value)
            for said in episode.said:
                if said.violation or not said.understood:
                    slips[int(not said.understood), said.speaker, position] += 1
                if said.violation and said.act:
                    self._violations[roles[said.speaker], said.act.name] += 1
            if episode.error:
                cause = (episode.error["role"], episode.error["cause"])
                self._errors[
                    cause if cause in self._errors or len(self._errors) < _MOST_CAUSES else (cause[0], "other")
                ] += 1
        for name, by_speaker in zip(("violations", "unclear"), slips, strict=True):
            for role, counts in zip(roles, by_speaker, strict=True):
                columns[f"{name}.{role}"].extend(counts.tolist())

    def result(self, options: dict[str, Any], agent: SideInfo, user: SideInfo, dialogues: list[Dialogue]) -> Result:
        domain = self._referee.domain
        return Result(
            domain=domain.name,
            domain_hash=domain.hash,
            seed=self._referee.seed,
            options=options,
            agent=agent,
            user=user,
            outcomes={str(outcome): count for outcome, count in self.outcomes.items()},
            columns={name: np.array(column, np.float32) for name, column in self._columns.items()},
            errors=[{"role": role, "cause": cause, "count": n} for (role, cause), n in self._errors.most_common(5)],
            violations=[{"role": role, "act": act, "count": n} for (role, act), n in self._violations.most_common(5)],
            dialogues=dialogues,
        )
