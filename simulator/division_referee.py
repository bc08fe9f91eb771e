"""The referee of object division: talk is free, and a deal counts only if both sides' statements of it fit."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any

from ..domains.bargain.dealornodeal import Division, count_items, describe_values
from ..domains.bargain.division import (
    FACTS,
    NO_DEAL,
    SAY,
    SELECT,
    SELECTION,
    Numbers,
    Scenario,
    format_split,
    goal_vector,
    parse_split,
    possible_splits,
    rest,
)
from ..domains.bargain.division_scenarios import DivisionScenarios, draw_scenarios
from ..domains.record import Dialogue, GoalRecord, Meta
from ..domains.view import Goal
from ..planner import Act
from ..runtime.errors import check_count
from ..runtime.memo import Memo
from .referee import MAX_TURNS, Episode, Referee, Said


def worded_options(counts: Numbers, stating: bool) -> dict[Act, str]:
    """The acts that stand in for text, during the talk or after it, each with its words."""
    splits = {tuple(map(str, split)): split for split in possible_splits(counts)}
    if stating:
        return {Act("take", args): format_split(split) for args, split in splits.items()} | {Act("no-deal"): NO_DEAL}
    asking = "i would like {} , {} and {} ."
    proposals = {Act("propose", args): asking.format(*count_items(split)) for args, split in splits.items()}
    return proposals | {SELECT: SELECTION}


def _describe(goal: GoalRecord) -> str:
    return describe_values(goal["vector"])


def _goal(side: tuple[Numbers, Numbers]) -> Goal:
    vector = goal_vector(*side)
    return Goal(tuple(compress(FACTS, vector)), vector, _describe)


class DivisionEpisode(Episode):
    def __init__(self, number: int, goals: tuple[Goal, Goal], scenario: Scenario) -> None:
        super().__init__(number, goals, feasible=True)
        self.scenario = scenario
        self.stating = False
        """Whether the talk is over."""
        self.statements: list[Said] = []
        self.splits: dict[int, Numbers | None] = {}
        """By role, once it has been understood. None stands for no deal."""

    @property
    def length(self) -> int:
        return len(self.turns) - self.stating

    @property
    def said(self) -> list[Said]:
        return self.turns + self.statements

    @property
    def scores(self) -> tuple[int, int]:
        return self.scenario.scores(self.splits[0] or ()) if self.outcome == "agreed" else (0, 0)


class DivisionReferee(Referee[DivisionEpisode]):
    domain: Division

    def __init__(
        self, domain: Division, seed: int, max_turns: int = MAX_TURNS, scenarios: DivisionScenarios | None = None
    ) -> None:
        check_count("the seed", seed)
        super().__init__(domain, seed, max_turns)
        self._scenarios = scenarios
        self._goals = Memo(_goal)
        self._best_scores = Memo(Scenario.best_scores)
        self._words = Memo[tuple[Numbers, bool], dict[Act, str]](lambda key: worded_options(*key))
        self._options = Memo[tuple[Numbers, bool], Callable[[], tuple[Act, ...]]](
            lambda key: partial(tuple, tuple(self._words[key]))
        )

    def describe(self, options: dict[str, Any]) -> Meta:
        scenarios = self._scenarios and self._scenarios.describe()
        return self.domain.describe("selfplay", {**options, "scenarios": scenarios})

    def episodes(self, numbers: range) -> list[DivisionEpisode]:
        scenarios = self._scenarios.take(numbers) if self._scenarios else draw_scenarios(self.seed, numbers)
        return list(map(self._episode, numbers, scenarios))

    def _repeat(self, episode: DivisionEpisode, record: Dialogue) -> None:
        for turn in record["turns"]:
            if turn["act"]:
                self.hear([episode], [turn["text"]])
            else:
                self.note(episode, Said(episode.speaker, turn["text"], understood=False))
        left = [list(record.get("statements", {}).get(role, ())) for role in self.roles]
        while episode.outcome is None and left[episode.speaker]:
            self._hear_statement(episode, left[episode.speaker].pop(0))

    def _episode(self, number: int, scenario: Scenario) -> DivisionEpisode:
        counts, (first, second) = scenario
        return DivisionEpisode(number, (self._goals[counts, first], self._goals[counts, second]), scenario)

    def options(self, episode: DivisionEpisode) -> Callable[[], tuple[Act, ...]]:
        return self._options[episode.scenario.counts, episode.stating]

    def hear(self, episodes: Sequence[DivisionEpisode], replies: Sequence[str | Act]) -> None:
        for episode, reply in zip(episodes, replies, strict=True):
            text = reply if isinstance(reply, str) else self._words[episode.scenario.counts, episode.stating].get(reply)
            if episode.stating:
                self._hear_statement(episode, str(reply) if text is None else text)
            elif text is None or not (bare := text.strip()):
                self.note(episode, Said(episode.speaker, str(reply), understood=False))
            elif bare.lower() == SELECTION:
                self.note(episode, Said(episode.speaker, SELECTION, SELECT))
                episode.stating, episode.outcome = True, None  # The turn limit does not cut off the statements.
            else:
                self.note(episode, Said(episode.speaker, text, SAY))

    def _hear_statement(self, episode: DivisionEpisode, text: str) -> None:
        """A statement stays out of the history, so that the partner never sees it."""
        speaker, counts, split = episode.speaker, episode.scenario.counts, parse_split(text)
        understood = split is not None or text.lower().split() == NO_DEAL.split()
        too_many = split is not None and min(rest(counts, split)) < 0
        episode.statements.append(Said(speaker, text, understood=understood, violation=too_many))
        if not understood:
            episode.outcome = episode.misunderstand(text)
            return
        episode.splits[speaker] = split
        episode.speaker, episode.unclear = 1 - speaker, ()
        if len(episode.splits) == 2:
            other = episode.splits[1 - speaker]
            if split is None or other is None:
                episode.outcome = "disagreed"
            else:
                episode.outcome = "agreed" if rest(counts, split) == other else "invalid"

    def measures(self, episode: DivisionEpisode) -> dict[str, float]:
        scores = episode.scores
        return {
            f"score.{self.roles[0]}": scores[0],
            f"score.{self.roles[1]}": scores[1],
            "pareto": scores in self._best_scores[episode.scenario] if episode.outcome == "agreed" else math.nan,
        }

    def record(self, episode: DivisionEpisode) -> Dialogue:
        record = super().record(episode)
        splits = map(episode.splits.get, (0, 1))
        record["splits"] = {
            role: list(split) if split else None for role, split in zip(self.roles, splits, strict=True)
        }
        record["scores"] = dict(zip(self.roles, episode.scores, strict=True))
        record["statements"] = {
            role: [said.text for said in episode.statements if said.speaker == number]
            for number, role in enumerate(self.roles)
        }
        return record
