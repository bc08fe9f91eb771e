"""The self-play loop: many dialogues in step."""

import logging
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import orjson

from ..domains.record import Dialogue
from ..domains.transcript import printable
from ..domains.view import View
from ..planner import Act
from ..planner.chance import luck_at, streams
from ..planner.play import tie_streams
from ..planner.search.masks import Luck
from .caller import Caller, Failure
from .protocol import Agent
from .referee import Episode, Referee
from .results import SideInfo, Tally, measure

_log = logging.getLogger(__name__)


class Player(NamedTuple):
    """An agent, with the name that results give it."""

    name: str
    agent: Agent


def _noting(side: SideInfo, options: Callable[[], tuple[Act, ...]]) -> tuple[Act, ...]:
    side.read_options = True
    return options()


class _Seat:
    """One side of a run."""

    def __init__(self, referee: Referee[Any], role: int, player: Player, timeout: float | None) -> None:
        self._referee = referee
        self._caller = Caller(player.agent, timeout)
        self._warned = False
        info = orjson.loads(
            orjson.dumps(getattr(player.agent, "info", None), default=str, option=orjson.OPT_NON_STR_KEYS)
        )
        self.side = SideInfo(player.name, referee.roles[role], info=info if isinstance(info, dict) else {})
        self.side.read_options = bool(getattr(player.agent, "knows_options", False))
        self.side.replays_training = replays_training(player.agent, referee.domain.name, referee.seed)

    def speak(self, episodes: list[Episode], ids: list[str], luck: Luck) -> None:
        referee, side, numbers = self._referee, self.side, luck.tolist()

        def view(position: int) -> View:
            episode = episodes[position]
            options = partial(_noting, side, referee.options(episode))
            goal = episode.goals[episode.speaker]
            return View(side.role, ids[position], goal, episode.history, episode.unclear, numbers[position], options)

        spoken, replies = [], []
        for episode, reply in zip(
            episodes, self._caller.replies(list(map(view, range(len(episodes)))), view), strict=True
        ):
            if not isinstance(reply, Failure):
                spoken.append(episode)
                replies.append(reply)
                continue
            referee.fail(episode, reply.cause)
            if not self._warned:
                self._warned = True
                _log.warning("%s failed as %s: %s", side.name, side.role, printable(reply.cause))
        side.failed_batch = self._caller.failed_batch
        referee.hear(spoken, replies)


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
        mine, theirs = _Seat(referee, role, agent, timeout), _Seat(referee, 1 - role, user, timeout)
        self.sides = {"agent": mine.side, "user": theirs.side}
        self._seats = (theirs, mine) if role else (mine, theirs)
        self._referee, self._written, self._keep = referee, written, keep
        self._purpose = f"ids {agent.name} {user.name}"

    def __call__(self, numbers: range) -> Iterator[int | Batch]:
        """Play these dialogues in step. Gives the number that have ended after each turn, and then the batch."""
        referee = self._referee
        live = episodes = referee.episodes(numbers)
        ties = tie_streams(referee.seed, numbers)  # The generator's own, so that two planners repeat its dialogues.
        ids = [f"{token:016x}" for token in streams(referee.seed, self._purpose, numbers).tolist()]
        for turn in count():
            before, live = len(live), [episode for episode in live if episode.outcome is None]
            yield before - len(live)
            if not live:
                break
            luck = luck_at(ties, turn)
            by_role = [[each for each in live if each.speaker == role] for role in (0, 1)]
            for seat, speaking in zip(self._seats, by_role, strict=True):
                if positions := [episode.number - numbers.start for episode in speaking]:
                    seat.speak(speaking, [ids[position] for position in positions], luck[np.array(positions)])
        records = map(referee.record, episodes if self._written else ())
        lines = b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        sides = {name: vars(side) for name, side in self.sides.items()}
        yield batch_of(referee, episodes, self._keep)._replace(lines=lines, sides=sides)
