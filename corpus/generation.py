"""Generating a corpus, into files or into memory."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..domains import DomainLike, load_domain
from ..planner.masks import Numbers
from .checking import quick_check
from .journal import Destination, journalled
from .progress import progress_bar
from .record import Dialogue, describe_corpus
from .run import Run, check_count
from .scenarios import Scenarios
from .splits import PARTS, assign_parts, split_shares
from .workers import check_workers, cut, stream, unit_size

DEFAULT_N = 1000
DEFAULT_SEED = 0

_log = logging.getLogger(__name__)


def count_dialogues(n: int | None, scenarios: Scenarios | None) -> int:
    """By default, as many dialogues as there are supplied scenarios."""
    if n is None:
        return len(scenarios) if scenarios else DEFAULT_N
    check_count("the number of dialogues", n, least=1)
    if scenarios and n > len(scenarios):
        _log.warning("%d dialogues from %d scenarios: each scenario is used again in turn", n, len(scenarios))
    return n


def _prepare(
    domain: DomainLike,
    n: int | None,
    seed: int,
    scenarios: str | Path | None,
    detours: float,
    plans: bool,
    planner: str,
) -> tuple[Run, int]:
    loaded = load_domain(domain)
    supplied = None if scenarios is None else Scenarios(loaded, scenarios)
    return Run(loaded, seed, supplied, detours, plans, planner), count_dialogues(n, supplied)


def dialogues(
    domain: DomainLike,
    n: int | None = None,
    *,
    seed: int = DEFAULT_SEED,
    scenarios: str | Path | None = None,
    detours: float = 0.0,
    plans: bool = False,
    planner: str = "batched",
) -> Iterator[Dialogue]:
    """The dialogues that `generate` would write, as dictionaries."""
    run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    return (dialogue for played in run.finished_batches(range(count)) for dialogue in run.encoder.records(played))


@dataclass(frozen=True)
class _Generate:
    """The job of a worker."""

    run: Run
    shares: list[float] | None

    def __call__(self, numbers: range) -> Iterator[tuple[bytes, int, int] | int]:
        """Runs of lines, each with its count and part; and after each batch, the number of the next dialogue."""
        for played in self.run.finished_batches(numbers):
            members: list[Numbers | None] = [None]
            if self.shares:
                assigned = assign_parts(played.scenarios, self.shares)
                members = [np.flatnonzero(assigned == part) for part, share in enumerate(self.shares) if share]
            for part, some in enumerate(members):
                for lines, count in self.run.encoder.lines(played, some):
                    yield lines, count, part
            yield played.numbers.stop


def generate(
    domain: DomainLike,
    output: str | Path,
    n: int | None = None,
    *,
    seed: int = DEFAULT_SEED,
    scenarios: str | Path | None = None,
    detours: float = 0.0,
    plans: bool = False,
    planner: str = "batched",
    split: str | Sequence[float] | None = None,
    shard_size: int | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> dict[Path, int]:
    """Write a corpus, and its description beside it. Returns each corpus file with its number of dialogues."""
    run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    check_workers(workers)
    shares = None if split is None else split_shares(split)
    options = {"n": count, "seed": seed, "detours": detours, "plans": plans, "planner": planner, "split": shares}
    meta = describe_corpus(run.domain, "generate", {**options, "scenarios": run.scenarios and run.scenarios.describe()})
    parts = [part for part, share in zip(PARTS, shares or (), strict=False) if share]
    destination = Destination(Path(output), force, resume, shard_size)
    with journalled(destination, meta, parts) as journal, progress_bar(progress, count - journal.done) as advance:
        quick_check(run)
        size = unit_size(count, workers, ray, most=run.widest)
        units = cut(range(journal.done, count), size, shard_size)
        with closing(stream(_Generate(run, shares), units, workers, ray)) as results:
            for result in results:
                if isinstance(result, int):
                    advance(result - journal.done)
                    journal.reach(result)
                else:
                    journal.write(*result)
    for path, written in journal.counts.items():
        if not written:
            _log.warning("%s is empty: no scenario of this run falls into that part", path)
    return journal.counts
