"""The referee of a PDDL domain: it reads each turn as acts, and checks them against the rules and the goals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..domains import Domain
from ..domains.details.rules import NOTHING_TOLD, Told
from ..domains.pddl.position import Position
from ..domains.pddl.run import Run
from ..domains.pddl.scenarios import Scenarios
from ..domains.record import Dialogue, GoalRecord, Meta, Outcome, WhyRecord
from ..domains.view import Goal, Speech
from ..language.heard import NOT_ALLOWED, Allowed, Heard, Reading, Unclear
from ..language.understanding import BuiltinUnderstanding, Understanding, interpreter
from ..planner import Act
from ..planner.chance import random_at, streams
from ..planner.play import Played
from .episode import Episode, Payoff, Said
from .referee import MAX_TURNS, Referee

SURE = 0.75
"""A reading with less confidence is never charged as a violation. The speaker is asked again."""

_NO_MOVES: Allowed = {}
_MOST_REMEMBERED = 1 << 16


class DomainEpisode(Episode):
    position: Position
    told: Told = NOTHING_TOLD
    violated = False
    wording_stream: int


class DomainReferee(Referee[DomainEpisode]):
    domain: Domain

    def __init__(
        self,
        domain: Domain,
        seed: int,
        max_turns: int = MAX_TURNS,
        scenarios: Scenarios | None = None,
        understanding: Understanding | None = None,
    ) -> None:
        super().__init__(domain, seed, max_turns)
        self._run = Run(domain, seed, scenarios)
        self._reader = interpreter(understanding) if understanding else self._builtin
        self._details = domain.details or None
        self._exact: dict[tuple[int, int, str], tuple[Allowed, Reading]] = {}
        """By speaker, state and text. Each entry holds its state's moves, so that their id is not reused."""

    @cached_property
    def _builtin(self) -> BuiltinUnderstanding:
        return BuiltinUnderstanding(self.domain)

    def describe(self, options: dict[str, Any]) -> Meta:
        scenarios = self._run.scenarios and self._run.scenarios.describe()
        return self.domain.describe("selfplay", {**options, "scenarios": scenarios, "understanding": self._reader.name})

    def episodes(self, numbers: range) -> list[DomainEpisode]:
        return [episode for played in self._run.batches(numbers) for episode in self._episodes(played)]

    def _episodes(self, played: Played) -> list[DomainEpisode]:
        """Two planners have played each scenario already: that gives its feasibility, and a length to compare with."""
        drawn, numbers = played.drawn, played.numbers
        records = [drawn.goals(0), drawn.goals(1)]
        for at, details in enumerate(self._details.draw(self.seed, numbers) if self._details else ()):
            for role, some, own in zip(self.roles, records, details, strict=True):
                if own:
                    some[at]["details"] = own | (drawn.given[at][role].get("details", {}) if drawn.given else {})
        goals = [list(map(partial(_goal, partial(self.domain.goal_text, role)), records[role])) for role in (0, 1)]
        lengths = np.where(played.agreed, played.lengths, math.nan).tolist()
        wordings = streams(self.seed, "wording", numbers).tolist()
        episodes = []
        columns = (numbers, *goals, drawn.positions(), played.feasible.tolist(), lengths, wordings)
        for number, opener, answerer, position, feasible, length, stream in zip(*columns, strict=True):
            episode = DomainEpisode(number, (opener, answerer), feasible)
            episode.position, episode.planners_turns, episode.wording_stream = position, length, stream
            episode.outcome = _ending(episode)
            episodes.append(episode)
        return episodes

    def options(self, episode: DomainEpisode) -> Callable[[], tuple[Act, ...]]:
        moves = episode.position.lister() if episode.speaker == episode.mover else tuple
        if self._details is None:
            return moves
        details, told, own = self._details, episode.told, _own_details(episode)
        about = details.options(told, episode.speaker, own)
        return lambda: (*(act for act in moves() if not details.missing(told, act.name)), *about)

    def judge(self, episodes: Sequence[DomainEpisode], speeches: Sequence[Speech]) -> None:
        texts, named, unworded = [], [], []
        for episode, speech in zip(episodes, speeches, strict=True):
            (texts if not speech.acts else named if speech.text else unworded).append((episode, speech))
        if texts:
            for (episode, speech), reading in zip(texts, self._read(texts), strict=True):
                self._take_reading(episode, speech.text, reading)
        if named:
            claims = [(self._heard(episode, speech.text), speech.acts) for episode, speech in named]
            for (episode, speech), broke in zip(named, self._builtin.contradictions(claims), strict=True):
                self.repeat(episode, Said(episode.speaker, speech.text, tuple(speech.acts), broke=broke))
        if unworded:
            self._word(unworded)

    def _word(self, speeches: Sequence[tuple[DomainEpisode, Speech]]) -> None:
        phrasing = self.domain.phrasing
        wordings = np.array([episode.wording_stream for episode, _ in speeches], np.uint64)
        numbers = random_at(wordings, np.array([len(episode.turns) for episode, _ in speeches], np.int64)).tolist()
        for (episode, speech), number in zip(speeches, numbers, strict=True):
            speaker, acts = episode.speaker, tuple(speech.acts)
            if all(phrasing.sayable(speaker, act) for act in acts):
                text, spans = phrasing.say(speaker, acts, number, episode.history)
            else:
                text, spans = " ".join(map(str, acts)), ()
            self.repeat(episode, Said(speaker, text, acts, spans))

    def _heard(self, episode: DomainEpisode, text: str) -> Heard:
        then = partial(allowed_after, episode.position)
        return Heard(episode.speaker, text, _allowed(episode), episode.history, episode.told.state, then)

    def _read(self, speeches: Sequence[tuple[DomainEpisode, Speech]]) -> list[Reading | Unclear]:
        """Template wording means the same whenever it is said in one state, so it is read only once."""
        if len(self._exact) > _MOST_REMEMBERED:
            self._exact = {}
        keys = [(episode.speaker, id(_allowed(episode)), speech.text) for episode, speech in speeches]
        readings: list[Any] = [known and known[1] for known in map(self._exact.get, keys)]
        new = [at for at, reading in enumerate(readings) if reading is None]
        heard = [self._heard(speeches[at][0], speeches[at][1].text) for at in new]
        for at, each, reading in zip(new, heard, self._reader.interpret(heard) if new else (), strict=True):
            readings[at] = reading
            if isinstance(reading, Reading) and reading.exact and all(act.kind != "detail" for act in reading.acts):
                self._exact[keys[at]] = (each.allowed, reading)
        return readings

    def readings(self, episode: DomainEpisode, text: str) -> list[Said]:
        found = (_said(episode.speaker, text, each) for each in self._reader.readings(self._heard(episode, text)))
        return [said for said in found if isinstance(self._rule(episode, said.acts), tuple)]

    def _take_reading(self, episode: DomainEpisode, text: str, reading: Reading | Unclear) -> None:
        if isinstance(reading, Unclear):
            return self.note(episode, Said(episode.speaker, text, why=reading.record))
        if reading.confidence < SURE and isinstance(ruling := self._rule(episode, reading.acts), tuple) and ruling[2]:
            meant = " ".join(self.domain.wording(episode.speaker, act) for act in reading.acts if act.kind != "aside")
            doubt = Unclear(sentence=f'That may mean "{meant}", which goes against your goal. Say it more plainly.')
            return self.note(episode, Said(episode.speaker, text, why=doubt.record))
        self.repeat(episode, _said(episode.speaker, text, reading))

    def repeat(self, episode: DomainEpisode, said: Said) -> None:
        ruling = self._rule(episode, said.acts)
        if not isinstance(ruling, tuple):
            return self.note(episode, Said(said.speaker, said.text, why=ruling))
        position, episode.told, broke = ruling
        if broke and not said.broke:
            said = replace(said, broke=broke)
        if self._details:
            said = replace(said, state=episode.told.state)
        if said.violation:
            episode.violated = True
        moved, episode.position = position is not episode.position, position
        self.note(episode, said, _ending(episode) if moved else None, position.speaker)

    def _rule(self, episode: DomainEpisode, acts: Sequence[Act]) -> tuple[Position, Told, str | None] | WhyRecord:
        """Where a turn leads and the first thing that it breaks, or else why it cannot be taken. Nothing changes."""
        position, told, speaker = episode.position, episode.told, episode.speaker
        if len(acts) == 1 and self._details is None and speaker == episode.mover and position.allows(acts[0]):
            return position.after(acts[0]), told, position.broken(acts[0])
        moves, broke = [act for act in acts if act.kind == "move"], None
        for act in acts:
            if act.kind == "aside" and not self.domain.phrasing.sayable(speaker, act):
                return Unclear(NOT_ALLOWED, f"There is no aside {act}.").record
        for number, act in enumerate(moves, 1):
            if speaker != episode.mover or not position.allows(act):
                return Unclear(NOT_ALLOWED, f"{act} is not allowed at this point.").record
            broke = broke or position.broken(act)
            after = position.after(act) if number == len(moves) else position.going_on(act)
            if after is None:
                return Unclear(NOT_ALLOWED, f"No other move may follow {act} in the same turn.").record
            position = after
        ruling = self.domain.details.hear(told, speaker, acts, _own_details(episode))
        return ruling.why or (position, ruling.told, broke or ruling.broke)

    def cut_short(self, episode: DomainEpisode, outcome: Outcome) -> Outcome:
        return _closed(episode) if episode.position.deal else outcome

    def payoffs(self, episode: DomainEpisode) -> tuple[Payoff, Payoff]:
        rungs, scores = episode.position.rungs(), episode.position.outcome_fields().get("scores", {})
        first, second = (
            Payoff(scores.get(role.name), goal.more.get("walk_away"), rungs[role.name], len(role.ladder))
            for role, goal in zip(self.domain.negotiation.roles, episode.goals, strict=True)
        )
        return first, second

    def record(self, episode: DomainEpisode) -> Dialogue:
        record = super().record(episode)
        if episode.outcome and "deal" in (fields := episode.position.outcome_fields()):
            record["deal"] = fields["deal"]
        return record


def _goal(describe: Callable[[GoalRecord], str], record: dict[str, Any]) -> Goal:
    return Goal(tuple(record.pop("facts")), tuple(record.pop("vector")), describe, record)


def _own_details(episode: DomainEpisode) -> Mapping[str, str]:
    return episode.goals[episode.speaker].more.get("details", {})


def _allowed(episode: DomainEpisode) -> Allowed:
    return episode.position.allowed if episode.speaker == episode.mover else _NO_MOVES


def allowed_after(position: Position, moves: Sequence[Act]) -> Allowed:
    for act in moves:
        if (after := position.going_on(act)) is None:
            return _NO_MOVES
        position = after
    return position.allowed


def _said(speaker: int, text: str, reading: Reading) -> Said:
    return Said(
        speaker, text, reading.acts, reading.spans, broke=reading.broke, read=None if reading.exact else "model"
    )


def _closed(episode: DomainEpisode) -> Outcome:
    return "invalid" if episode.violated else "agreed"


def _ending(episode: DomainEpisode) -> Outcome | None:
    position = episode.position
    if position.ended or position.stuck:
        return _closed(episode) if position.deal else "disagreed"
    return None
