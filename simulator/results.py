"""What a self-play run measured."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ..domains.record import Dialogue, Outcome
from .intervals import Estimate, Moments, finite
from .measures import READINGS, Tally
from .referee import Referee

if TYPE_CHECKING:
    import pandas

SHARES = ("claimed", "valid", "feasible", "pareto", "leaked", "pass^k")
"""The measures that are a share of the dialogues."""
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_RANGES = {"reward": (-1.0, 1.0), "gain": (0.0, 1.0)} | dict.fromkeys(
    ("extra_turns", "score", "joint_gain"), (-math.inf, math.inf)
)
"""The bounds of an interval. Other measures cannot be negative."""


@dataclass
class SideInfo:
    name: str
    role: str
    read_options: bool = False
    replays_training: bool = False
    """Whether it was trained on most of the run's scenarios."""
    seen: float | None = None
    """The share of the run's scenarios that it was trained on, if it can tell."""
    failed_batch: str | None = None
    info: dict[str, Any] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    """What its own `counts` gained during the run."""
    source: str | None = None
    """A hash of the code that its SPEC names, if that is the user's own."""

    def identity(self) -> dict[str, Any]:
        """What must stay the same for a run to be resumed."""
        return {"name": self.name, "role": self.role, "info": self.info, "source": self.source}

    def learn(self, other: Mapping[str, Any]) -> None:
        """Add what another part of the run saw of this side."""
        self.read_options |= other["read_options"]
        self.failed_batch = self.failed_batch or other["failed_batch"]
        self.counts = self.counts | {name: self.counts.get(name, 0) + n for name, n in other["counts"].items()}


class Group(NamedTuple):
    """The dialogues that share a label's value."""

    dialogues: int
    estimates: dict[str, Estimate]

    def to_json(self) -> dict[str, Any]:
        return {"dialogues": self.dialogues, **_estimates_json(self.estimates)}


@dataclass
class Result:
    domain: str
    domain_hash: str
    seed: int
    options: dict[str, Any]
    agent: SideInfo
    user: SideInfo
    outcomes: dict[str, int]
    user_errors: int
    """The dialogues that the user broke off. No estimate counts them."""
    estimates: dict[str, Estimate]
    """Each measure's share or mean, with its 95% interval. One that belongs to a role is named `measure.ROLE`."""
    groups: dict[str, dict[str, Group]]
    """The main measures by `difficulty`, by the user's `style` and `persona.TRAIT`, and by the agent's `training`."""
    columns: dict[str, NDArray[Any]] = field(repr=False)
    """Each measure, for each dialogue; NaN where it does not apply."""
    labels: dict[str, NDArray[Any]] = field(repr=False)
    """Each dialogue's outcome, first fault and groups."""
    reading: dict[str, dict[str, float]]
    """For each role, the shares of its turns that were read exactly, by a model, and not at all."""
    faults: list[dict[str, Any]]
    """The first faults of the lost dialogues, each with its role, kind and count."""
    invalid_by: dict[str, int]
    """For each role, the invalid deals in which it committed a violation."""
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
    def trials(self) -> int:
        return self.options.get("trials", 1)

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

    @property
    def reward(self) -> float:
        """The agent's mean reward."""
        return self.estimates[f"reward.{self.agent.role}"].value

    @property
    def unseen(self) -> Group | None:
        """The agent's results on the scenarios that it was not trained on, if it can tell and there are any."""
        return self.groups.get("training", {}).get("unseen")

    @property
    def mostly_failed(self) -> bool:
        """Whether more than half of the dialogues were lost to either side's errors."""
        own = sum(each["count"] for each in self.faults if (each["role"], each["kind"]) == (self.agent.role, "error"))
        return 2 * max(self.outcomes["error"], own + self.user_errors) > self.n

    def table(self) -> "pandas.DataFrame":
        """A row for each dialogue, a column for each measure and label."""
        import pandas

        return pandas.DataFrame(self.columns | self.labels).rename_axis("dialogue")

    def to_json(self) -> dict[str, Any]:
        return {
            "domain": self.domain,
            "domain_hash": self.domain_hash,
            "seed": self.seed,
            "dialogues": self.n,
            **_estimates_json(self.estimates),
            "outcomes": self.outcomes,
            "user_errors": self.user_errors,
            "errors": self.errors,
            "invalid_by": self.invalid_by,
            "first_faults": self.faults,
            "commonest_violations": self.violations,
            "reading": self.reading,
            "unseen": self.unseen and self.unseen.to_json(),
            "by": {by: {name: each.to_json() for name, each in groups.items()} for by, groups in self.groups.items()},
            "agent": vars(self.agent),
            "user": vars(self.user),
            "options": self.options,
        }


def _estimates_json(estimates: Mapping[str, Estimate]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    intervals: dict[str, Any] = {}
    for name, estimate in estimates.items():
        value, *interval = finite(estimate)
        measure, _, role = name.partition(".")
        if role:
            values.setdefault(measure, {})[role], intervals.setdefault(measure, {})[role] = value, interval
        else:
            values[name], intervals[name] = value, interval
    return {**values, "intervals": intervals}


def _estimates(moments: Mapping[str, Moments]) -> dict[str, Estimate]:
    estimates = {}
    for name, sums in moments.items():
        measure = name.partition(".")[0]
        value, low, high = sums.share() if measure in SHARES else sums.mean()
        least, most = _RANGES.get(measure, (0.0, math.inf))
        estimates[name] = Estimate(value, max(low, least), min(high, most))  # NaN stays NaN.
    return estimates


def _commonest(counts: Counter[Any], kind: str, most: int | None = 5) -> list[dict[str, Any]]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], str(item[0])))
    return [{"role": role, kind: what, "count": count} for (role, what), count in ranked[:most]]


def _joined(rows: list[dict[str, NDArray[Any]]], texts: bool) -> dict[str, NDArray[Any]]:
    """The batches' columns of numbers, or of texts. A batch may lack one, such as tokens."""
    names = dict.fromkeys(name for row in rows for name, column in row.items() if (column.dtype.kind == "U") == texts)
    missing = "" if texts else np.float32(math.nan)
    return {
        name: np.concatenate([row[name] if name in row else np.full(len(row["valid"]), missing) for row in rows])
        for name in names
    }


def result_of(
    tally: Tally, referee: Referee[Any], options: dict[str, Any], agent: SideInfo, user: SideInfo, kept: list[Dialogue]
) -> Result:
    counts = tally.counts
    groups: dict[str, dict[str, Group]] = {}
    for (label, value), moments in sorted(tally.groups.items()):
        groups.setdefault(label, {})[value] = Group(counts["groups"][label, value], _estimates(moments))
    turns = {role: sum(counts["readings"][role, how] for how in READINGS) or 1 for role in referee.roles}
    return Result(
        domain=referee.domain.name,
        domain_hash=referee.domain.hash,
        seed=referee.seed,
        options=options,
        agent=agent,
        user=user,
        outcomes={outcome: counts["outcomes"][outcome] for outcome in OUTCOMES},
        user_errors=counts["dialogues"]["excused"],
        estimates=_estimates(tally.moments),
        groups=groups,
        columns=_joined(tally.rows, texts=False),
        labels=_joined(tally.rows, texts=True),
        reading={role: {how: counts["readings"][role, how] / turns[role] for how in READINGS} for role in turns},
        faults=_commonest(counts["faults"], "kind", None),
        invalid_by={role: counts["invalid_by"][role] for role in referee.roles},
        errors=_commonest(counts["errors"], "cause"),
        violations=_commonest(counts["violations"], "act"),
        dialogues=kept,
    )
