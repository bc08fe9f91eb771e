"""Agents as drivers of the dialogue loop."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import orjson

from ..domains.record import Dialogue
from ..domains.transcript import printable
from ..runtime.workers import Advance
from .caller import Caller
from .episode import Episode
from .loop import Loop
from .measures import Tally, Viewpoint, measure
from .protocol import Agent, Failure, Player
from .referee import Referee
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

    def scenarios(self, numbers: range) -> Sequence[int]:
        trials = self._terms.trials
        return numbers if trials == 1 else [number // trials for number in numbers]

    def __call__(self, numbers: range) -> Iterator[Advance | Batch]:
        """Play these dialogues in step. Tells how many have ended after each round, and then gives the batch."""
        referee, user = self._referee, self.seats["user"]
        seats = sorted(self.seats.values(), key=lambda seat: seat.role)
        answering, held = [seat.role for seat in seats if seat.answers_asides], [user.role] if user.fallible else []
        loop = Loop(referee, self.scenarios(numbers), answering=answering, held=held, purpose=self._purpose)
        going = len(numbers)
        while going:
            for seat in seats:
                seat.speak(loop)
            yield Advance(going - len(loop.live))
            going = len(loop.live)
        lines = referee.lines(loop.episodes) if self._terms.written else b""
        sides = {name: seat.report() for name, seat in self.seats.items()}
        yield self.measured(numbers, loop.episodes)._replace(lines=lines, sides=sides)

    def measured(self, numbers: range, episodes: Sequence[Episode]) -> Batch:
        kept = list(
            map(orjson.loads, self._referee.lines(episodes[: max(0, self._terms.keep - numbers.start)]).splitlines())
        )
        return Batch(numbers, measure(self._referee, episodes, self._viewpoint), kept)
