"""From finished dialogues to sums that can be added up over a run."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..domains.record import GoalRecord
from .episode import Episode, Said
from .intervals import Moments
from .referee import Referee
from .scoring import Verdict, difficulty

READINGS = ("exact", "model", "unread")

_MOST_CAUSES = 1000

Column = NDArray[np.float64]
Seen = Callable[[Mapping[str, GoalRecord]], bool]
"""Whether a model was trained on a scenario."""


class Viewpoint(NamedTuple):
    """Whose results they are."""

    role: int
    """The agent's."""
    trials: int = 1
    """So many dialogues in a row share a scenario."""
    user_held: bool = False
    agent_seen: Seen | None = None
    user_seen: Seen | None = None


@dataclass
class Tally:
    """The measures of finished dialogues. All but `rows` take the same room however many those are."""

    moments: dict[str, Moments] = field(default_factory=dict)
    """By measure, over scenarios: the trials of one are averaged first, since they are not independent."""
    groups: dict[tuple[str, str], dict[str, Moments]] = field(default_factory=dict)
    """The main measures again, for each value of each label."""
    counts: defaultdict[str, Counter[Any]] = field(default_factory=lambda: defaultdict(Counter))
    """Outcomes, faults, errors and the like."""
    rows: list[dict[str, NDArray[Any]]] = field(default_factory=list)
    """For each batch, each dialogue's measures and labels."""

    def add(self, other: "Tally", rows: bool) -> None:
        _add_moments(self.moments, other.moments)
        for group, moments in other.groups.items():
            _add_moments(self.groups.setdefault(group, {}), moments)
        for name, counts in other.counts.items():
            own = self.counts[name]
            for key, count in counts.items():
                crowded = name == "errors" and key not in own and len(own) >= _MOST_CAUSES
                own[(key[0], "other") if crowded else key] += count
        if rows:
            self.rows += other.rows


def _add_moments(own: dict[str, Moments], more: Mapping[str, Moments]) -> None:
    for name, moments in more.items():
        own[name] = own.get(name, Moments()).plus(moments)


def by_scenario(column: NDArray[Any], trials: int) -> Column:
    """The mean of each scenario's trials, over those that are not NaN."""
    if trials == 1:
        return column
    table = column.reshape(-1, trials)
    with np.errstate(invalid="ignore"):
        return np.nansum(table, axis=1) / (~np.isnan(table)).sum(axis=1)


def measure(referee: Referee[Any], episodes: Sequence[Episode], viewpoint: Viewpoint) -> Tally:
    """A dialogue that the user broke off is counted, but is NaN in every measure: it says nothing of the agent."""
    tally, roles, role, trials = Tally(), referee.roles, viewpoint.role, viewpoint.trials
    verdicts = list(map(referee.verdict, episodes))
    outcomes = np.array([episode.outcome for episode in episodes])
    columns = _ending_columns(referee, episodes, verdicts, outcomes) | _turn_columns(roles, episodes, tally)
    _count_faults(roles, episodes, verdicts, tally)

    broken_off = (outcomes == "error") | (outcomes == "unclear") & viewpoint.user_held
    excused = broken_off & np.array([episode.speaker != role for episode in episodes])
    tally.counts["dialogues"]["excused"] = int(excused.sum())
    for column in columns.values():
        column[excused] = math.nan
    scenarios = {name: by_scenario(column, trials) for name, column in columns.items()}
    if trials > 1:
        lost = [each.fault is not None for each in verdicts]
        scenarios |= _pass_chances(np.where(excused, math.nan, np.logical_not(lost)).reshape(-1, trials))
    tally.moments = {name: Moments.of(column) for name, column in scenarios.items()}

    labels = _labels(referee, episodes[::trials], verdicts[::trials], viewpoint)
    main = ("claimed", "valid", "feasible", "turns", f"reward.{roles[role]}", f"gain.{roles[role]}")
    for label, values in labels.items():
        for value in np.unique(values).tolist():
            among = values == value
            tally.counts["groups"][label, value] = int(among.sum()) * trials
            tally.groups[label, value] = {name: Moments.of(scenarios[name][among]) for name in main if name in columns}

    faults = np.array([verdict.fault.kind if verdict.fault else "" for verdict in verdicts])
    sides = np.array([_name(roles, verdict.fault.role) or "" if verdict.fault else "" for verdict in verdicts])
    texts = {"outcome": outcomes, "fault": faults, "fault_by": sides}
    texts |= {label: values.repeat(trials) for label, values in labels.items()}
    tally.rows = [{name: column.astype(np.float32) for name, column in columns.items()} | texts]
    return tally


def _name(roles: Sequence[str], role: int | None) -> str | None:
    return None if role is None else roles[role]


def _ending_columns(
    referee: Referee[Any], episodes: Sequence[Episode], verdicts: Sequence[Verdict], outcomes: NDArray[np.str_]
) -> dict[str, Column]:
    """Where a task has points, they come first. None becomes NaN."""
    columns: dict[str, Any] = {}
    roles, valid = list(enumerate(referee.roles)), outcomes == "agreed"
    payoffs = [[verdict.payoffs[number] for verdict in verdicts] for number in (0, 1)]
    if payoffs[0][0].score is not None:
        columns |= {f"score.{role}": [each.score for each in payoffs[number]] for number, role in roles}
    if gains := [verdict.gains for verdict in verdicts if verdict.gains]:
        columns |= {f"gain.{role}": [each.shares[number] for each in gains] for number, role in roles}
        distance = np.array([each.distance for each in gains])
        columns["joint_gain"] = [each.joint for each in gains]
        columns["pareto"] = np.where(np.isnan(distance), math.nan, distance == 0)
        columns["frontier_distance"] = distance
    columns["claimed"], columns["valid"] = valid | (outcomes == "invalid"), valid
    columns["feasible"] = [episode.feasible for episode in episodes]
    columns |= {f"reward.{role}": [each.rewards[number] for each in verdicts] for number, role in roles}
    turns = columns["turns"] = np.array([episode.length for episode in episodes])
    if episodes[0].planners_turns is not None:
        # Only valid deals count, or giving up early would pass for efficiency.
        planned = np.array([episode.planners_turns for episode in episodes], np.float64)
        if any(episode.goals[0].more.get("details") or episode.goals[1].more.get("details") for episode in episodes):
            planned += [sum(map(_is_about_details, episode.turns)) for episode in episodes]
        columns["extra_turns"] = np.where(valid, turns - planned, math.nan)
    for number, role in roles:
        if payoffs[number][0].ladder:
            columns[f"rung.{role}"] = [each.ladder if each.rung is None else each.rung for each in payoffs[number]]
    for number, role in roles:
        if any(each.leaked is not None for each in payoffs[number]):
            columns[f"leaked.{role}"] = [each.leaked for each in payoffs[number]]
    if referee.measures(episodes[0]):
        further = list(map(referee.measures, episodes))
        columns |= {name: [each[name] for each in further] for name in further[0]}
    return {name: np.array(values, np.float64) for name, values in columns.items()}


def _is_about_details(said: Said) -> bool:
    """Such turns are not among the planners', who only plan the moves."""
    return said.act is None and any(act.kind == "detail" for act in said.acts)


def _turn_columns(roles: Sequence[str], episodes: Sequence[Episode], tally: Tally) -> dict[str, Column]:
    """The measures that add up over a dialogue's turns. How each turn was read goes into the tally."""
    sums = defaultdict[str, Column](lambda: np.zeros((2, len(episodes))))  # [roles, dialogues] each
    violations, unclear, by_model = sums["violations"], sums["unclear"], [0, 0]
    spoken = [said.speaker for episode in episodes for said in episode.said]
    notable = [
        (position, said)
        for position, episode in enumerate(episodes)
        for said in episode.said
        if said.violation or not said.understood or said.read or said.usage
    ]
    for position, said in notable:
        at = said.speaker, position
        unclear[at] += not said.understood
        by_model[said.speaker] += said.understood and said.read is not None
        if said.violation:
            violations[at] += 1
            if said.acts:
                tally.counts["violations"][roles[said.speaker], (said.act or said.acts[-1]).name] += 1
        if said.usage:
            sums["prompt_tokens"][at] += said.usage["prompt_tokens"]
            sums["completion_tokens"][at] += said.usage["completion_tokens"]
            sums["latency"][at] += said.usage["seconds"]
            sums["timed"][at] += 1
    for number, role in enumerate(roles):
        unread = int(unclear[number].sum())
        counts = (spoken.count(number) - by_model[number] - unread, by_model[number], unread)
        tally.counts["readings"].update({(role, how): count for how, count in zip(READINGS, counts, strict=True)})

    columns = {
        f"{name}.{role}": sums[name][number] for name in ("violations", "unclear") for number, role in enumerate(roles)
    }
    for number, role in enumerate(roles):
        if "timed" in sums and (timed := sums["timed"][number]).any():
            timed = np.where(timed > 0, timed, math.nan)
            for name in ("prompt_tokens", "completion_tokens"):
                columns[f"{name}.{role}"] = np.where(timed > 0, sums[name][number], math.nan)
            columns[f"latency.{role}"] = sums["latency"][number] / timed
    return columns


def _count_faults(roles: Sequence[str], episodes: Sequence[Episode], verdicts: Sequence[Verdict], tally: Tally) -> None:
    tally.counts["outcomes"].update([episode.outcome for episode in episodes])
    for episode, verdict in zip(episodes, verdicts, strict=True):
        if verdict.fault:
            tally.counts["faults"][_name(roles, verdict.fault.role), verdict.fault.kind] += 1
            if episode.outcome == "invalid":
                tally.counts["invalid_by"].update({roles[said.speaker] for said in episode.said if said.violation})
            if episode.error:
                tally.counts["errors"][episode.error["role"], episode.error["cause"]] += 1


def _pass_chances(passed: Column) -> dict[str, Column]:
    """From [scenarios, trials], for each k the chance that k trials drawn without replacement all pass."""
    passes, played = np.nansum(passed, axis=1), (~np.isnan(passed)).sum(axis=1)
    chances, chance = {}, np.ones(len(passed))
    for drawn in range(passed.shape[1]):
        chance = chance * np.maximum(passes - drawn, 0) / np.where(played > drawn, played - drawn, math.nan)
        chances[f"pass^k.{drawn + 1}"] = chance
    return chances


def _labels(
    referee: Referee[Any], episodes: Sequence[Episode], verdicts: Sequence[Verdict], viewpoint: Viewpoint
) -> dict[str, NDArray[np.str_]]:
    """What scenarios are grouped by. Style and persona are the user's."""
    labels = {"difficulty": [difficulty(each, verdict.gains) for each, verdict in zip(episodes, verdicts, strict=True)]}
    users = [episode.goals[1 - viewpoint.role].more for episode in episodes]
    if any(users):
        if any("style" in goal for goal in users):
            labels["style"] = [goal.get("style", "none") for goal in users]
        for trait in dict.fromkeys(trait for goal in users for trait in goal.get("persona", ())):
            labels[f"persona.{trait}"] = [goal.get("persona", {}).get(trait, "none") for goal in users]
    for label, seen in (("training", viewpoint.agent_seen), ("user_training", viewpoint.user_seen)):
        if seen is not None:
            labels[label] = ["seen" if seen(referee.goal_records(each)) else "unseen" for each in episodes]
    return {label: np.array(values) for label, values in labels.items()}
