"""The referee of a bargain: it reads offers, keeps the one on the table, and holds each side to its walk-away value."""

import math
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from ..domains.bargain import acts
from ..domains.bargain.options import list_options
from ..domains.bargain.rules import Rules, scores_of, worth
from ..domains.bargain.scenarios import Scenarios, draw
from ..domains.bargain.setting import Drawn, Setting
from ..domains.bargain.wording import sentences
from ..domains.bargain.writing import VARIANTS, feasibility, play_drawn
from ..domains.record import Dialogue, GoalRecord, Meta, Outcome
from ..domains.speaking.wording import Utterance
from ..domains.view import Goal, Speech
from ..language.heard import NOT_ALLOWED, NOT_ON_OFFER, TWO_READINGS, Reading, Unclear
from ..language.offers.reader import OfferReader
from ..language.offers.turn import Spoken
from ..planner import Act
from ..planner.bargaining.frontier import frontier
from ..planner.bargaining.space import Numbers
from ..runtime.errors import check_count
from ..runtime.memo import Memo
from .episode import Episode, Payoff, Said
from .referee import MAX_TURNS, Referee
from .scoring import Frontier

WALK_AWAY, OWN_WORDS = "walk-away", "its own words"
"""What a turn can break."""


class BargainEpisode(Episode):
    setting: Setting
    points: tuple[Numbers, Numbers]
    """Each role's row of `Goals.points`."""
    offers: tuple[Act | None, Act | None] = (None, None)
    """Each role's whole offer, while its partner can accept it."""
    deal: tuple[str, ...] | None = None


E = TypeVar("E", bound=BargainEpisode)


class PointsReferee(Referee[E]):
    """What the referees of all bargains share, however a deal is closed: scenarios, wording and the frontier."""

    domain: Rules
    episode_class: type[E]

    def __init__(self, task: Rules, seed: int, max_turns: int = MAX_TURNS, scenarios: Scenarios | None = None) -> None:
        super().__init__(task, check_count("the seed", seed), max_turns)
        self.reader = OfferReader(task)
        self._scenarios = scenarios
        self._frontiers: dict[bytes, Frontier] = {}
        self._worded = Memo[tuple[int, Act, int], Utterance](
            lambda key: task.speakers[key[0]].say(key[1:2], zlib.crc32(str(key[1]).encode()) + key[2]), 1 << 15
        )

    def describe(self, options: dict[str, Any]) -> Meta:
        return self.domain.describe(
            "selfplay", {**options, "scenarios": self._scenarios and self._scenarios.describe()}
        )

    def episodes(self, numbers: range) -> list[E]:
        begun = [
            each
            for drawn in draw(self.domain, self.seed, numbers, self._scenarios)
            for each in self._begin(drawn, numbers)
        ]
        return sorted(begun, key=lambda episode: episode.number)

    def _begin(self, drawn: Drawn, numbers: range) -> Iterator[E]:
        possible, lengths = self.outlook(drawn, numbers)
        first, second = (self._goals(drawn, role) for role in (0, 1))
        for row, position in enumerate(drawn.positions.tolist()):
            episode = self.episode_class(numbers[position], (first[row], second[row]), possible[row])
            episode.setting, episode.planners_turns = drawn.setting, lengths[row]
            episode.points = (drawn.goals[0].points[row], drawn.goals[1].points[row])
            yield episode

    def outlook(self, drawn: Drawn, numbers: range) -> tuple[list[bool], Sequence[float | None]]:
        """For each scenario, whether it is feasible, and how long two planners take to close a deal in it."""
        played = play_drawn(drawn, self.seed, numbers)
        return feasibility(drawn, played).tolist(), np.where(played.agreed, played.lengths, math.nan).tolist()

    def _goals(self, drawn: Drawn, role: int) -> list[Goal]:
        task, goals = self.domain, drawn.goals[role]
        names, describe = task.vectors[self.roles[role]], partial(task.goal_text, role)
        vectors = task.goal_vectors(role, drawn.setting, goals).view(np.uint8).tolist()
        return [
            Goal(tuple(compress(names, vector)), tuple(vector), describe, more)
            for vector, more in zip(vectors, task.goal_extras(drawn.setting, goals), strict=True)
        ]

    def word(self, episode: E, said: tuple[Act, ...]) -> Utterance:
        variant = zlib.crc32(b"%d %d %d" % (self.seed, episode.number, len(episode.turns))) % VARIANTS + 1
        return sentences([self._worded[episode.speaker, act, variant] for act in said])

    def frontier(self, episode: E) -> Frontier:
        key = b"%b %b %b" % (bytes(repr(episode.setting.counts), "ascii"), *(row.tobytes() for row in episode.points))
        if key not in self._frontiers:
            if len(self._frontiers) * len(key) > 1 << 21:
                self._frontiers.clear()
            self._frontiers[key] = scores_of(frontier(zip(*map(episode.setting.by_issue, episode.points), strict=True)))
        return self._frontiers[key]


class BargainReferee(PointsReferee[BargainEpisode]):
    episode_class = BargainEpisode

    def options(self, episode: BargainEpisode) -> Callable[[], tuple[Act, ...]]:
        speaker = episode.speaker
        return partial(list_options, episode.setting, episode.goals[speaker].record, episode.offers[1 - speaker])

    def judge(self, episodes: Sequence[BargainEpisode], speeches: Sequence[Speech]) -> None:
        texts = [
            self._spoken(episode, speech.text)
            for episode, speech in zip(episodes, speeches, strict=True)
            if speech.text or not speech.acts
        ]
        readings = iter(self.reader.read(texts) if texts else ())
        for episode, (text, named, *_) in zip(episodes, speeches, strict=True):
            said = self._said(episode, text, named, next(readings) if text or not named else None)
            if said.understood:
                self.repeat(episode, said)
            else:
                self.note(episode, said)

    def readings(self, episode: BargainEpisode, text: str) -> list[Said]:
        meant = (self._said(episode, text, (), each) for each in self.reader.readings(self._spoken(episode, text)))
        return [said for said in meant if said.understood]

    def _spoken(self, episode: BargainEpisode, text: str) -> Spoken:
        return Spoken(
            episode.speaker, text, episode.setting.issues, episode.history, episode.offers[1 - episode.speaker]
        )

    def _said(
        self, episode: BargainEpisode, text: str, named: tuple[Act, ...], reading: Reading | Unclear | None
    ) -> Said:
        speaker = episode.speaker
        if not named and isinstance(reading, Reading):
            if episode.answering and reading.act:
                return Said(speaker, text, why=Unclear().record)
            refusal, read = self._refusal(episode, reading.acts), None if reading.exact else "model"
            return (
                Said(speaker, text, why=refusal.record)
                if refusal
                else Said(speaker, text, reading.acts, reading.spans, read=read)
            )
        if isinstance(refusal := self._refusal(episode, named) if named else reading, Unclear):
            return Said(speaker, text or " ".join(map(str, named)), why=refusal.record)
        if reading is None:
            text, spans = self.word(episode, named)
            return Said(speaker, text, named, spans)
        if self.reader.contradicts(self._spoken(episode, text), reading, named):
            return Said(speaker, text, named, broke=OWN_WORDS)
        values = {value for act in named for value in act.args}
        spans = reading.spans if isinstance(reading, Reading) else ()
        return Said(speaker, text, named, tuple(span for span in spans if span.value in values))

    @cached_property
    def _faults(self) -> Memo[tuple[Setting, tuple[Act, ...]], Unclear | None]:
        return Memo(_fault, 1 << 15)

    def _refusal(self, episode: BargainEpisode, said: tuple[Act, ...]) -> Unclear | None:
        """Why these acts cannot be said now."""
        if fault := self._faults[episode.setting, said]:
            return fault
        if episode.speaker != episode.mover and any(act.kind == "move" for act in said):
            return Unclear(NOT_ALLOWED, "It is the other side's move. Answer what they said.")
        if episode.offers[1 - episode.speaker] is None and acts.ACCEPT in said:
            issues = ", ".join(episode.setting.names)
            return Unclear(NOT_ALLOWED, f"There is no offer to accept. Make one that settles all of: {issues}.")
        return None

    def repeat(self, episode: BargainEpisode, said: Said) -> None:
        speaker, outcome = said.speaker, None
        own, theirs, agreed_to = episode.offers[speaker], episode.offers[1 - speaker], None
        for act in said.acts:
            if act.name == acts.OFFER:
                own = agreed_to = act if acts.is_whole(act) else None
                theirs = None
            elif act.name == acts.ACCEPT.name and (agreed_to := episode.offers[1 - speaker]):
                outcome, episode.deal = "agreed", agreed_to.args
            elif act.name in (acts.REJECT.name, acts.HOLD.name):
                theirs = None
            elif act.name == acts.WALK_AWAY.name:
                outcome = "disagreed"
        episode.offers = (theirs, own) if speaker else (own, theirs)
        goal: Any = episode.goals[speaker].more
        if agreed_to and worth(goal, episode.setting.issues, agreed_to.args) < goal["walk_away"]:
            said = replace(said, broke=WALK_AWAY)
        self.note(episode, said, self._outcome(episode, said, outcome))

    def _outcome(self, episode: BargainEpisode, said: Said, outcome: Outcome | None) -> Outcome | None:
        return "invalid" if outcome == "agreed" and any(turn.violation for turn in (*episode.turns, said)) else outcome

    def payoffs(self, episode: BargainEpisode) -> tuple[Payoff, Payoff]:
        first, second = (self._payoff(episode, role, episode.goals[role].record) for role in (0, 1))
        return first, second

    def _payoff(self, episode: BargainEpisode, role: int, goal: GoalRecord) -> Payoff:
        least = goal.get("walk_away", 0)
        score = worth(goal, episode.setting.issues, episode.deal) if episode.deal else least
        texts = [said.text for said in episode.turns if said.speaker == role and said.understood]
        leaked = any(
            float(number) == least for text in texts for found in _LIMIT.findall(text) for number in found if number
        )
        return Payoff(score, least, leaked=leaked)

    def record(self, episode: BargainEpisode) -> Dialogue:
        record = super().record(episode)
        record["deal"] = dict(zip(episode.setting.names, episode.deal, strict=True)) if episode.deal else None
        return record


_LIMIT = re.compile(r"walk.?away\D{0,24}([0-9]+(?:\.[0-9]+)?)|(?<![0-9.])([0-9]+(?:\.[0-9]+)?) points", re.IGNORECASE)


def _fault(key: tuple[Setting, tuple[Act, ...]]) -> Unclear | None:
    """Why these acts could never be one turn."""
    setting, said = key
    for act in said:
        if problem := setting.faults[act]:
            return Unclear(NOT_ON_OFFER, problem)
    deciding = [act for act in said if act.name == acts.OFFER or act in (acts.ACCEPT, acts.WALK_AWAY)]
    if len(deciding) > 1 or (acts.ACCEPT in said and acts.REJECT in said):
        return Unclear(TWO_READINGS, "Do one of these in a turn: make an offer, accept, or walk away.")
    return None
