"""Generating a corpus, into files or into memory."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from ..domains import Task, TaskLike, load_task
from ..domains.record import Dialogue
from ..domains.task import Options, Scenarios, Writer
from ..planner.search.masks import Numbers
from ..runtime.errors import check_count
from ..runtime.progress import progress_bar
from ..runtime.workers import check_workers, cut, stream, unit_size
from .journal import Destination, journalled
from .scenarios import read_scenarios
from .splits import PARTS, assign_parts, split_shares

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
    domain: TaskLike,
    n: int | None,
    seed: int,
    scenarios: str | Path | None,
    detours: float,
    plans: bool,
    planner: str,
) -> tuple[Task, Options, int]:
    loaded = load_task(domain)
    supplied = None if scenarios is None else read_scenarios(loaded, scenarios)
    return loaded, Options(seed, supplied, detours, plans, planner), count_dialogues(n, supplied)


def dialogues(
    domain: TaskLike,
    n: int | None = None,
    *,
    seed: int = DEFAULT_SEED,
    scenarios: str | Path | None = None,
    detours: float = 0.0,
    plans: bool = False,
    planner: str = "batched",
) -> Iterator[Dialogue]:
    """The dialogues that `generate` would write, as dictionaries."""
    task, run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    batches = task.writer(run).write(range(count))
    return (orjson.loads(line) for batch in batches for lines, _ in batch.lines() for line in lines.splitlines())


@dataclass(frozen=True)
class _Generate:
    """The job of a worker."""

    writer: Writer
    shares: list[float] | None

    def __call__(self, numbers: range) -> Iterator[tuple[bytes, int, int] | int]:
        """Runs of lines, each with its count and part; and after each batch, the number of the next dialogue."""
        for played in self.writer.write(numbers):
            members: list[Numbers | None] = [None]
            if self.shares:
                assigned = assign_parts(played.scenario_keys(), self.shares)
                members = [np.flatnonzero(assigned == part) for part, share in enumerate(self.shares) if share]
            for part, some in enumerate(members):
                for lines, count in played.lines(some):
                    yield lines, count, part
            yield played.numbers.stop


def generate(
    domain: TaskLike,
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
    task, run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    writer = task.writer(run)
    check_workers(workers)
    shares = None if split is None else split_shares(split)
    options = {"n": count, "seed": seed, "detours": detours, "plans": plans, "planner": planner, "split": shares}
    meta = task.describe("generate", {**options, "scenarios": run.scenarios and run.scenarios.describe()})
    parts = [part for part, share in zip(PARTS, shares or (), strict=False) if share]
    destination = Destination(Path(output), force, resume, shard_size)
    with journalled(destination, meta, parts) as journal, progress_bar(progress, count - journal.done) as advance:
        writer.check()
        size = unit_size(count, workers, ray, most=writer.widest)
        units = cut(range(journal.done, count), size, shard_size)
        with closing(stream(_Generate(writer, shares), units, workers, ray)) as results:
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
