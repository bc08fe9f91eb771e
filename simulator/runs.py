"""A self-play run: its units of work, their transcripts, and the result."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from ..corpus.journal import Destination, Journal, journalled
from ..corpus.reading import parse_dialogues
from ..runtime.lines import numbered_lines
from ..runtime.progress import progress_bar
from ..runtime.workers import check_workers, cut, stream
from .match import Batch, Match, batch_of
from .protocol import Player
from .referee import Referee
from .results import Result, Tally

IN_STEP = 4096
KEEP = 1000

_FEWEST_IN_STEP = 64
_UNITS = 16

_log = logging.getLogger(__name__)

Rebuild = Callable[[], tuple[Referee[Any], Player, Player]]
"""Gives a run's referee, agent and user in another process."""


@dataclass
class _Elsewhere:
    rebuild: Rebuild
    arguments: tuple[int, float | None, bool, int]

    @cached_property
    def _match(self) -> Match:
        return Match(*self.rebuild(), *self.arguments)

    def __call__(self, numbers: range) -> Iterator[int | Batch]:
        return self._match(numbers)


def _in_step(n: int, *players: Player) -> int:
    """As many as the agents gain by, but few enough that a slow run is saved often.

    It does not depend on the workers, so neither does any batch that an agent gets.
    """
    wanted = min(
        (getattr(agent, "batch_size", None) or IN_STEP) if hasattr(agent, "reply_batch") else 1 for _, agent in players
    )
    return min(IN_STEP, max(wanted, n // _UNITS, _FEWEST_IN_STEP))


def _restored(referee: Referee[Any], journal: Journal, keep: int) -> Iterator[Batch]:
    """The dialogues that an earlier run saved, measured again."""
    records = chain.from_iterable(parse_dialogues(path, numbered_lines(path)) for path in journal.saved_files())
    for numbers in cut(range(journal.done), IN_STEP):
        episodes = referee.episodes(numbers)
        for episode, record in zip(episodes, records, strict=False):
            referee.restore(episode, record)
        yield batch_of(referee, episodes, keep)


def simulate(
    referee: Referee[Any],
    agent: Player,
    user: Player,
    *,
    role: int = 0,
    n: int,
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
    """Play `n` dialogues with `agent` in the role of this number, and keep the first `keep` transcripts.

    With `table`, the result holds each dialogue's measures too. Workers need `rebuild`. `sources` are hashes of the
    agent's and the user's code.
    """
    check_workers(workers)
    arguments = (role, timeout, destination is not None, keep)
    match = Match(referee, agent, user, *arguments)
    sides = {name: replace(side, source=each) for (name, side), each in zip(match.sides.items(), sources, strict=True)}
    for side in sides.values():
        if side.replays_training:
            _log.warning(
                "%s was trained on the scenarios of seed %d, so this run flatters it; choose another --seed",
                side.name,
                referee.seed,
            )
    meta = referee.describe({"n": n, "seed": referee.seed, "max_turns": referee.max_turns, "timeout": timeout})
    options = dict(meta["options"])
    meta["options"].update({name: side.identity() for name, side in sides.items()})
    tally, kept = Tally(), []

    def add(batch: Batch) -> None:
        tally.add(batch.tally, table)
        kept.extend(batch.kept)

    writing = nullcontext() if destination is None else journalled(destination, meta)
    with writing as journal, progress_bar(progress, n) as advance:
        if journal and journal.done:
            for name, side in sides.items():
                side.learn(journal.notes[name])
            for batch in _restored(referee, journal, keep):
                add(batch)
            advance(journal.done)
        left = range(journal.done if journal else 0, n)
        units = cut(left, _in_step(n, agent, user), destination and destination.shard_size)
        with closing(stream(_Elsewhere(rebuild, arguments) if rebuild else match, units, workers, ray)) as results:
            for result in results:
                if isinstance(result, int):
                    advance(result)
                    continue
                add(result)
                for name, side in sides.items():
                    side.learn(result.sides[name])
                if journal:
                    journal.write(result.lines, len(result.numbers))
                    journal.reach(result.numbers.stop, **{name: dict(vars(side)) for name, side in sides.items()})
    return tally.result(referee, options, sides["agent"], sides["user"], kept)
