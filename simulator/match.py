"""Self-play: two agents drive the loop."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import orjson

from ..domains.record import Dialogue
from ..domains.transcript import printable
from .caller import Caller
from .episode import Episode
from .loop import Loop
from .protocol import Agent, Failure, Player
from .referee import Referee
from .results import SideInfo, Tally, measure

_log = logging.getLogger(__name__)


class Seat:
    """An agent in a role."""

    def __init__(self, referee: Referee[Any], role: int, player: Player, timeout: float | None) -> None:
        self.role = role
        self.answers_asides = bool(getattr(player.agent, "answers_asides", False))
        self.fallible = bool(getattr(player.agent, "fallible", False))
        self._caller = Caller(player.agent, timeout)
        self._warned = False
        info = orjson.loads(
            orjson.dumps(getattr(player.agent, "info", None), default=str, option=orjson.OPT_NON_STR_KEYS)
        )
        self.side = SideInfo(player.name, referee.roles[role], info=info if isinstance(info, dict) else {})
        self.side.read_options = bool(getattr(player.agent, "knows_options", False))
        self.side.replays_training = replays_training(player.agent, referee.domain.name, referee.seed)

    def speak(self, loop: Loop) -> bool:
        """Reply in each dialogue where it is this role's turn. Returns whether there was any."""
        if not (views := loop.views(self.role)):
            return False
        side, positions = self.side, list(views)
        replies = self._caller.replies(list(views.values()), lambda index: loop.view(positions[index]))
        if not self._warned and (failure := next((each for each in replies if isinstance(each, Failure)), None)):
            self._warned = True
            _log.warning("%s failed as %s: %s", side.name, side.role, printable(failure.cause))
        side.failed_batch = self._caller.failed_batch
        side.read_options |= loop.read_options[self.role][0]
        loop.step(dict(zip(positions, replies, strict=True)))
        return True


def replays_training(agent: Agent, domain: str, seed: int) -> bool:
    return getattr(agent, "trained_on", None) == (domain, seed)


class Batch(NamedTuple):
    """Finished dialogues."""

    numbers: range
    tally: Tally
    kept: list[Dialogue]
    lines: bytes = b""
    sides: Mapping[str, Mapping[str, Any]] = {}
    """What is known by now of `agent` and `user`."""


def batch_of(referee: Referee[Any], episodes: list[Episode], keep: int) -> Batch:
    """With the transcripts of those that are among the run's first `keep`."""
    numbers = range(episodes[0].number, episodes[-1].number + 1)
    return Batch(numbers, measure(referee, episodes), [referee.record(each) for each in episodes if each.number < keep])


class Match:
    """Two players and their referee. `role` is the agent's, and `written` asks for every transcript as a line."""

    def __init__(
        self,
        referee: Referee[Any],
        agent: Player,
        user: Player,
        role: int,
        timeout: float | None,
        written: bool,
        keep: int,
    ) -> None:
        mine, theirs = Seat(referee, role, agent, timeout), Seat(referee, 1 - role, user, timeout)
        self.sides = {"agent": mine.side, "user": theirs.side}
        self._seats = (theirs, mine) if role else (mine, theirs)
        self._referee, self._written, self._keep = referee, written, keep
        self._answering = {seat.role for seat in self._seats if seat.answers_asides}
        self._held = {theirs.role} if theirs.fallible else set()
        self._purpose = f"{agent.name} {user.name}"

    def __call__(self, numbers: range) -> Iterator[int | Batch]:
        """Play these dialogues in step. Gives the number that have ended after each turn, and then the batch."""
        referee = self._referee
        loop = Loop(referee, numbers, answering=self._answering, held=self._held, purpose=self._purpose)
        episodes, going = loop.episodes, len(numbers)
        while going:
            for seat in self._seats:
                seat.speak(loop)
            yield going - len(loop.live)
            going = len(loop.live)
        records = map(referee.record, episodes if self._written else ())
        lines = b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        sides = {name: vars(side) for name, side in self.sides.items()}
        yield batch_of(referee, episodes, self._keep)._replace(lines=lines, sides=sides)
