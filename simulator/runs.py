"""A self-play run: its units of work, their transcripts, and the result."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..corpus.destination import Destination
from ..corpus.journal import Journal, journalled
from ..runtime.errors import ForetalkError
from ..runtime.progress import progress_bar
from ..runtime.workers import Advance, check_workers, cut, stream
from .match import Batch, Match, Terms
from .measures import Tally
from .protocol import Player
from .referee import Referee
from .results import Result, SideInfo, result_of

IN_STEP = 8192
KEEP = 1000

_FEWEST_IN_STEP = 64
_UNITS = 16

_log = logging.getLogger(__name__)

Rebuild = Callable[[], tuple[Referee[Any], Player, Player]]
"""Gives a run's referee, agent and user in another process."""


@dataclass
class _Elsewhere:
    rebuild: Rebuild
    terms: Terms

    @cached_property
    def _match(self) -> Match:
        return Match(*self.rebuild(), self.terms)

    def __call__(self, numbers: range) -> Iterator[Advance | Batch]:
        return self._match(numbers)


def _in_step(n: int, trials: int, *players: Player) -> int:
    """As many dialogues as the agents gain by, but few enough that a slow run is saved often. Trials stay together.

    It does not depend on the workers, so neither does any batch that an agent gets.
    """
    if trials == 1 and all(player.is_planner for player in players):
        return IN_STEP
    agents = [player.agent for player in players]
    wanted = min(
        (getattr(each, "batch_size", None) or IN_STEP) if hasattr(each, "reply_batch") else 1 for each in agents
    )
    return max(1, min(IN_STEP, max(wanted, n // _UNITS, _FEWEST_IN_STEP)) // trials) * trials


def _restored(referee: Referee[Any], match: Match, journal: Journal, size: int) -> Iterator[Batch]:
    """The dialogues that an earlier run saved, measured again."""
    records = journal.saved()
    for numbers in cut(range(journal.done), size):
        episodes = referee.begin(match.scenarios(numbers))
        for episode, record in zip(episodes, records, strict=False):
            referee.restore(episode, record)
        yield match.measured(numbers, episodes)


def _note_seen(side: SideInfo, tally: Tally, label: str) -> None:
    seen, unseen = (tally.counts["groups"][label, value] for value in ("seen", "unseen"))
    if seen or unseen:
        side.seen, side.replays_training = seen / (seen + unseen), seen > unseen


def simulate(
    referee: Referee[Any],
    agent: Player,
    user: Player,
    *,
    role: int = 0,
    n: int,
    trials: int = 1,
    destination: Destination | None = None,
    timeout: float | None = None,
    keep: int = KEEP,
    table: bool = True,
    workers: int | None = None,
    ray: str | None = None,
    rebuild: Rebuild | None = None,
    sources: Sequence[str | None] = (None, None),
    progress: bool = False,
) -> Result:
    """Play `n` scenarios `trials` times each, with `agent` in the role of this number.

    The result holds the first `keep` transcripts and, with `table`, each dialogue's measures. Workers need `rebuild`.
    `sources` are hashes of the agent's and the user's code.
    """
    check_workers(workers)
    if destination and (destination.shard_size or 0) % trials:
        raise ForetalkError(f"--shard-size must be a multiple of --trials, which is {trials}")
    n, terms = n * trials, Terms(role, timeout, trials, destination is not None, keep)
    match = Match(referee, agent, user, terms)
    sides = {
        name: replace(seat.side, source=each) for (name, seat), each in zip(match.seats.items(), sources, strict=True)
    }
    limit = None if timeout is None or math.isinf(timeout) else timeout  # JSON has no infinity.
    options = {"n": n, "seed": referee.seed, "max_turns": referee.max_turns, "timeout": limit}
    meta = referee.describe(options | ({"trials": trials} if trials > 1 else {}))
    if referee.personas:
        meta["options"]["personas"] = True
    options = dict(meta["options"])
    meta["options"].update({name: side.identity() for name, side in sides.items()})
    tally, kept, size = Tally(), [], _in_step(n, trials, agent, user)

    def add(batch: Batch) -> None:
        tally.add(batch.tally, table)
        kept.extend(batch.kept)
        _note_seen(sides["agent"], tally, "training")
        _note_seen(sides["user"], tally, "user_training")

    writing = nullcontext() if destination is None else journalled(destination, meta)
    with writing as journal, progress_bar(progress, n) as advance:
        if journal and journal.done:
            for name, side in sides.items():
                side.learn(journal.notes[name])
            for batch in _restored(referee, match, journal, size):
                add(batch)
            advance(journal.done)
        units = cut(range(journal.done if journal else 0, n), size, destination and destination.shard_size)
        with closing(stream(_Elsewhere(rebuild, terms) if rebuild else match, units, workers, ray, advance)) as results:
            for result in results:
                add(result)
                for name, side in sides.items():
                    side.learn(result.sides[name])
                if journal:
                    journal.write(result.lines, len(result.numbers))
                    journal.reach(result.numbers.stop, **{name: dict(vars(side)) for name, side in sides.items()})
    if (side := sides["agent"]).replays_training:
        seen = f"seed {referee.seed}" if side.seen is None else f"{side.seen:.0%} of these dialogues"
        _log.warning("%s was trained on the scenarios of %s, so this run flatters it", side.name, seen)
    return result_of(tally, referee, options, sides["agent"], sides["user"], kept)
