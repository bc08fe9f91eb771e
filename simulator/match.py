"""Agents as drivers of the dialogue loop."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import orjson

from ..domains.record import Dialogue
from ..domains.transcript import printable
from ..runtime.workers import Advance
from .caller import Caller
from .episode import Episode
from .loop import Loop
from .measures import Tally, Viewpoint, measure
from .protocol import Agent, Failure, Player
from .referee import Referee, Rehearsal
from .results import SideInfo

_log = logging.getLogger(__name__)


class Seat:
    """An agent in a role."""

    def __init__(self, referee: Referee[Any], role: int, player: Player, timeout: float | None) -> None:
        agent = self.agent = player.agent
        self.role = role
        self.answers_asides = bool(getattr(agent, "answers_asides", False))
        self.fallible = bool(getattr(agent, "fallible", False))
        self._caller = Caller(agent, timeout, player.thread)
        self._counted = self._counts()
        self._warned = False
        info = orjson.loads(orjson.dumps(getattr(agent, "info", None), default=str, option=orjson.OPT_NON_STR_KEYS))
        self.side = SideInfo(player.name, referee.roles[role], info=info if isinstance(info, dict) else {})
        self.side.read_options = bool(getattr(agent, "knows_options", False))
        self.side.replays_training = trained_on(agent, referee.domain.name, referee.seed)

    def speak(self, loop: Loop, among: Iterable[int] | None = None) -> bool:
        """Reply in each dialogue where it is this role's turn. Returns whether there was any."""
        loop.read_options[self.role][0] |= self.side.read_options
        if not (views := loop.views(self.role, among)):
            return False
        side, positions = self.side, list(views)
        replies = self._caller.replies(list(views.values()), lambda index: loop.view(positions[index]))
        if not self._warned and Failure in map(type, replies):
            self._warned = True
            cause = next(each.cause for each in replies if isinstance(each, Failure))
            _log.warning("%s failed as %s: %s", side.name, side.role, printable(cause))
        side.failed_batch = self._caller.failed_batch
        side.read_options |= loop.read_options[self.role][0]
        loop.step(dict(zip(positions, replies, strict=True)))
        return True

    def report(self) -> dict[str, Any]:
        """What is known of this side by now, with what its `counts` gained since the last report."""
        before, self._counted = self._counted, self._counts()
        return vars(replace(self.side, counts={name: n - before[name] for name, n in self._counted.items()}))

    def _counts(self) -> Counter[str]:
        counts = getattr(self.agent, "counts", None)
        if not isinstance(counts, Counter):
            return Counter()
        return Counter({name: int(count) for name, count in counts.items() if isinstance(name, str)})


def trained_on(agent: Agent, domain: str, seed: int) -> bool:
    return getattr(agent, "trained_on", None) == (domain, seed)


class Terms(NamedTuple):
    """How a match is played, and what is kept of it."""

    role: int = 0
    """The agent's."""
    timeout: float | None = None
    trials: int = 1
    written: bool = False
    """Whether every transcript is wanted as a line."""
    keep: int = 0
    """So many of the run's first transcripts are wanted as records."""


class Batch(NamedTuple):
    """Finished dialogues."""

    numbers: range
    tally: Tally
    kept: list[Dialogue]
    lines: bytes = b""
    sides: Mapping[str, Mapping[str, Any]] = {}
    """What is known by now of `agent` and `user`."""


class Match:
    """An agent, a user and their referee. Dialogue i plays scenario i // trials."""

    def __init__(self, referee: Referee[Any], agent: Player, user: Player, terms: Terms) -> None:
        self._referee, self._terms = referee, terms
        mine, theirs = (
            Seat(referee, terms.role, agent, terms.timeout),
            Seat(referee, 1 - terms.role, user, terms.timeout),
        )
        self.seats = {"agent": mine, "user": theirs}
        seen: list[Any] = [each if callable(each := getattr(x.agent, "seen", None)) else None for x in (mine, theirs)]
        self._viewpoint = Viewpoint(terms.role, terms.trials, theirs.fallible, *seen)
        self._purpose = f"{agent.name} {user.name}"
        self._in_bulk = agent.is_planner and user.is_planner and terms.trials == 1
        self._endings: dict[tuple[int, ...], tuple[Episode, bytes]] = {}
        """For each way in which two planners have ended, one such dialogue, and the end of its line."""

    def scenarios(self, numbers: range) -> Sequence[int]:
        trials = self._terms.trials
        return numbers if trials == 1 else [number // trials for number in numbers]

    def __call__(self, numbers: range) -> Iterator[Advance | Batch]:
        """Play these dialogues in step. Tells how many have ended after each round, and then gives the batch."""
        referee, terms = self._referee, self._terms
        if self._in_bulk and (rehearsals := referee.rehearsals(numbers)) is not None:
            wanted = len(numbers) if terms.written else terms.keep - numbers.start
            parts = [self._rehearsed(each, wanted > each.numbers.start - numbers.start) for each in rehearsals]
            episodes, lines = ([item for part in parts for item in part[column]] for column in (0, 1))
            yield Advance(len(numbers))
        else:
            loop = self._loop(self.scenarios(numbers))
            yield from self._play(loop)
            episodes = loop.episodes
            lines = list(
                map(referee.line, episodes if terms.written else episodes[: max(0, terms.keep - numbers.start)])
            )
        kept = list(map(orjson.loads, lines[: max(0, terms.keep - numbers.start)]))
        sides = {name: seat.report() for name, seat in self.seats.items()}
        yield Batch(numbers, measure(referee, episodes, self._viewpoint), kept, b"".join(lines) * terms.written, sides)

    def _loop(self, scenarios: Sequence[int]) -> Loop:
        user, answering = self.seats["user"], [seat.role for seat in self.seats.values() if seat.answers_asides]
        held = [user.role] if user.fallible else []
        return Loop(self._referee, scenarios, answering=answering, held=held, purpose=self._purpose)

    def _play(self, loop: Loop) -> Iterator[Advance]:
        going = len(loop.episodes)
        while going:
            for seat in sorted(self.seats.values(), key=lambda seat: seat.role):
                seat.speak(loop)
            yield Advance(going - len(loop.live))
            going = len(loop.live)

    def _rehearsed(self, rehearsal: Rehearsal, worded: bool) -> tuple[list[Any], list[Any]]:
        """The episodes and, if `worded`, the lines of dialogues that two planners have played in bulk.

        The loop plays the unusual ones again, and the first of each ending. That one stands for all that end alike.
        """
        referee, usual = self._referee, np.flatnonzero(rehearsal.is_usual)
        endings = list(map(tuple, rehearsal.endings[usual].tolist()))
        new = {ending: at for ending, at in zip(endings, usual.tolist(), strict=True) if ending not in self._endings}
        unusual = np.flatnonzero(~rehearsal.is_usual).tolist()
        played: list[Episode] = []
        if again := [*new.values(), *unusual]:
            loop = self._loop([rehearsal.numbers[at] for at in again])
            deque(self._play(loop), 0)
            played = loop.episodes
        for ending, episode in zip(new, played, strict=False):
            labels = {key: value for key, value in referee.record(episode).items() if key in ("rungs", "rewards")}
            self._endings[ending] = (episode, b",%b\n" % orjson.dumps(labels)[1:])
        alike = list(map(self._endings.__getitem__, endings))
        episodes, lines = [episode for episode, _ in alike], []
        if worded:
            bare = [line for run, _ in rehearsal.lines(usual) for line in run.split(b"}\n")[:-1]]
            lines = [line + end for line, (_, end) in zip(bare, alike, strict=True)]
        for at, episode in zip(unusual, played[len(new) :], strict=True):
            episodes.insert(at, episode)
            lines.insert(at, referee.line(episode))
        return episodes, lines if worded else []

    def measured(self, numbers: range, episodes: Sequence[Episode]) -> Batch:
        """For dialogues that were played before."""
        kept = [orjson.loads(self._referee.line(each)) for each in episodes[: max(0, self._terms.keep - numbers.start)]]
        return Batch(numbers, measure(self._referee, episodes, self._viewpoint), kept)
