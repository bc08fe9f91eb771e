"""The referee of a PDDL domain: it reads each turn as acts, and checks them against the rules and the goals."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from ..domains.speaking.phrasing import sentences
from ..domains.view import Goal, Speech, Turn
from ..language.heard import NOT_ALLOWED, Allowed, Heard, Reading, Unclear
from ..language.reading.limits import names_limit, private_limits
from ..language.understanding import BuiltinUnderstanding, Understanding, interpreter
from ..planner import Act
from ..planner.chance import streams
from ..planner.play import Played
from ..planner.search.masks import labels
from ..runtime.memo import Memo
from .episode import Episode, Payoff, Said
from .referee import MAX_TURNS, Referee, Rehearsal

SURE = 0.75
"""A reading with less confidence is never charged as a violation. The speaker is asked again."""

_NO_MOVES: Allowed = {}
_MOST_REMEMBERED = 1 << 16
_64_BITS = (1 << 64) - 1
_MIXER = 0x9E3779B97F4A7C15
_START = Act("")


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
        self._limits = [private_limits(domain, role) for role in (0, 1)]
        self._has_limits = any(self._limits)
        self._worded = Memo(self._word_first, 1 << 17)
        self._exact: dict[tuple[int, int, str], tuple[Allowed, Said]] = {}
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

    def rehearsals(self, numbers: range) -> Iterator[Rehearsal] | None:
        if self._details or self._has_limits or self.domain.world.points or any(self.domain.phrasing.personas):
            return None
        return map(self._rehearsal, self._run.batches(numbers))

    def _rehearsal(self, played: Played) -> Rehearsal:
        size, lengths = len(played.numbers), played.lengths
        rungs = [labels(played.rungs(role), size) for role in (0, 1)]
        is_usual = (
            ~(played.dead_ends | played.endless | played.drawn.bound) & (lengths > 0) & (lengths <= self.max_turns)
        )
        endings = np.stack([lengths, played.agreed, played.feasible, *rungs], axis=1).astype(np.int64)
        return Rehearsal(played.numbers, endings, is_usual, partial(self._run.encoder.lines, played))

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
            self._read(texts)
        if named:
            claims = [(self._heard(episode, speech.text), speech.acts) for episode, speech in named]
            for (episode, speech), broke in zip(named, self._builtin.contradictions(claims), strict=True):
                self.repeat(episode, Said(episode.speaker, speech.text, tuple(speech.acts), broke=broke))
        if unworded:
            self._word(unworded)

    def _word(self, speeches: Sequence[tuple[DomainEpisode, Speech]]) -> None:
        roles, phrasing, worded, plain = self.roles, self.domain.phrasing, self._worded, self._details is None
        for episode, (_, acts, _, _) in speeches:
            speaker, history = episode.speaker, episode.history
            number = (episode.wording_stream * (2 * len(episode.turns) + 1) & _64_BITS) * _MIXER & _64_BITS
            variant = number >> (60 if acts[-1].args else 57)  # Acts with arguments are many, so each has fewer.
            previous = history[-1].act if history else _START
            if plain and previous and (first := worded[speaker, acts, previous.name, variant]):
                said, fresh = first
                role = roles[speaker]
                if False not in [fresh(sentences[turn.text]) for turn in history if turn.role == role]:
                    self.repeat(episode, said)
                    continue
            if all(phrasing.sayable(speaker, act) for act in acts):
                text, spans = phrasing.say(speaker, acts, number >> 32, history)
            else:
                text, spans = " ".join(map(str, acts)), ()
            self.repeat(episode, Said(speaker, text, acts, spans))

    def _word_first(self, key: tuple[int, tuple[Act, ...], str, int]) -> tuple[Said, Callable[[Any], bool]] | None:
        """A wording of moves after the previous action, and the test that a set of sentences holds none of its own."""
        speaker, acts, previous, variant = key
        phrasing = self.domain.phrasing
        if not all(act.kind == "move" and phrasing.sayable(speaker, act) for act in acts):
            return None
        variant += 16 * sum(map(ord, "".join(acts[-1].args)))
        text, spans = phrasing.say(speaker, acts, variant << 20, [Turn("", "", Act(previous))] if previous else ())
        return Said(speaker, text, acts, spans), sentences[text].isdisjoint

    def _heard(self, episode: DomainEpisode, text: str) -> Heard:
        then = partial(allowed_after, episode.position)
        return Heard(episode.speaker, text, _allowed(episode), episode.history, episode.told.state, then)

    def _read(self, speeches: Sequence[tuple[DomainEpisode, Speech]]) -> None:
        """Template wording means the same whenever it is said in one state, so it is read only once."""
        if len(self._exact) > _MOST_REMEMBERED:
            self._exact = {}
        new = []
        for episode, speech in speeches:
            if known := self._exact.get((episode.speaker, id(_allowed(episode)), speech.text)):
                self.repeat(episode, known[1])
            else:
                new.append((episode, self._heard(episode, speech.text)))
        readings = self._reader.interpret([heard for _, heard in new]) if new else ()
        for (episode, heard), reading in zip(new, readings, strict=True):
            if isinstance(reading, Reading) and reading.exact and all(act.kind != "detail" for act in reading.acts):
                said = _said(heard.role, heard.text, reading)
                self._exact[heard.role, id(heard.allowed), heard.text] = (heard.allowed, said)
            self._take_reading(episode, heard.text, reading)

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
        plain = len(said.acts) == 1 and said.speaker == episode.mover and not (said.violation or self._details)
        if plain and (taken := episode.position.take(said.acts[0])):
            episode.position, mover, is_over = taken
            return self.note(episode, said, _ending(episode) if is_over else None, mover)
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
        (first, second), (one, other) = self.domain.negotiation.roles, episode.goals
        leaks = (self._leaked(episode, 0), self._leaked(episode, 1)) if self._has_limits else (None, None)
        return (
            Payoff(scores.get(first.name), one.more.get("walk_away"), rungs[first.name], len(first.ladder), leaks[0]),
            Payoff(
                scores.get(second.name), other.more.get("walk_away"), rungs[second.name], len(second.ladder), leaks[1]
            ),
        )

    def _leaked(self, episode: DomainEpisode, role: int) -> bool | None:
        """None unless exactly one sum of money limits the role."""
        limits = [self._limits[role][fact] for fact in episode.goals[role].facts if fact in self._limits[role]]
        texts = (said.text for said in episode.turns if said.speaker == role)
        return names_limit(texts, limits[0]) if len(limits) == 1 else None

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
