"""The self-play loop: many dialogues in step."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from ..corpus.output import new_corpora
from ..corpus.progress import progress_bar
from ..corpus.record import Dialogue
from ..corpus.transcript import printable
from ..planner import Act
from ..planner.chance import luck_at, streams
from ..planner.masks import Luck
from ..planner.play import tie_streams
from .caller import Caller, Failure
from .protocol import Agent, View
from .referee import Episode, Referee
from .results import Result, SideInfo, Tally

IN_STEP = 4096
KEEP = 1000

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
        if replays_training(player.agent, referee.domain.name, referee.seed):
            self.side.replays_training = True
            _log.warning(
                "%s was trained on the scenarios of seed %d, so this run flatters it; choose another --seed",
                player.name,
                referee.seed,
            )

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


def simulate(
    referee: Referee[Any],
    agent: Player,
    user: Player,
    *,
    role: int = 0,
    n: int,
    output: str | Path | None = None,
    force: bool = False,
    timeout: float | None = None,
    keep: int = KEEP,
    progress: bool = False,
) -> Result:
    """Play `n` dialogues with `agent` in the role of this number, and keep the first `keep` transcripts."""
    mine, theirs = _Seat(referee, role, agent, timeout), _Seat(referee, 1 - role, user, timeout)
    seats = (theirs, mine) if role else (mine, theirs)
    meta = referee.describe({"n": n, "seed": referee.seed, "max_turns": referee.max_turns})
    options = dict(meta["options"])
    tally = Tally(referee)
    kept: list[Dialogue] = []
    writing = nullcontext([]) if output is None else new_corpora({Path(output): meta}, force)
    with writing as writers, progress_bar(progress, n) as advance:
        for episodes in referee.episodes(n, IN_STEP):
            _play(referee.seed, f"ids {agent.name} {user.name}", seats, episodes, advance)
            tally.add(episodes)
            kept += map(referee.record, episodes[: max(0, keep - len(kept))])
            for writer in writers:
                lines = (orjson.dumps(referee.record(each), option=orjson.OPT_APPEND_NEWLINE) for each in episodes)
                writer.write(b"".join(lines), len(episodes))
        meta["options"].update(agent=vars(mine.side), user=vars(theirs.side))
    return tally.result(options, mine.side, theirs.side, kept)


def _play(
    seed: int, purpose: str, seats: tuple[_Seat, _Seat], episodes: list[Episode], advance: Callable[[int], object]
) -> None:
    numbers = range(episodes[0].number, episodes[-1].number + 1)
    ties = tie_streams(seed, numbers)  # The generator's own, so that two planners repeat its dialogues.
    ids = [f"{token:016x}" for token in streams(seed, purpose, numbers).tolist()]
    live, turn = episodes, 0
    while True:
        before, live = len(live), [episode for episode in live if episode.outcome is None]
        advance(before - len(live))
        if not live:
            return
        luck = luck_at(ties, turn)
        for seat, speaking in zip(
            seats, [[each for each in live if each.speaker == role] for role in (0, 1)], strict=True
        ):
            if positions := [episode.number - numbers.start for episode in speaking]:
                seat.speak(speaking, [ids[position] for position in positions], luck[np.array(positions)])
        turn += 1
