"""Generating a corpus, into files or into memory."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from ..domains import Task, TaskLike, load_task
from ..domains.record import Dialogue
from ..domains.task import Options, Scenarios, Writer
from ..planner.search.masks import Numbers
from ..runtime.errors import ForetalkError, check_count, check_real, did_you_mean
from ..runtime.progress import progress_bar
from ..runtime.workers import Advance, check_workers, cut, stream, unit_size
from .destination import Destination
from .journal import journalled
from .scenarios import read_scenarios
from .splits import PARTS, SPLIT_BY, assign_parts, share_seen_in_training, split_shares, tagged_keys

DEFAULT_N = 1000
DEFAULT_SEED = 0

_SEEN = "test_acts_in_training"

_log = logging.getLogger(__name__)


def count_dialogues(n: int | None, scenarios: Scenarios | None) -> int:
    """By default, as many dialogues as there are supplied scenarios."""
    if n is None:
        return len(scenarios) if scenarios else DEFAULT_N
    n = check_count("the number of dialogues", n, least=1)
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
    seed, detours = check_count("the seed", seed), check_real("the chance of a detour", detours)
    return loaded, Options(seed, supplied, detours, bool(plans), str(planner)), count_dialogues(n, supplied)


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


class Written(dict[Path, int]):
    """Each corpus file of a run, with its number of dialogues."""

    test_acts_in_training: float | None = None
    """With a split, the share of test dialogues whose sequence of moves occurs in training too."""


class _Lines(NamedTuple):
    text: bytes
    dialogues: int
    part: int


class _Reached(NamedTuple):
    """The end of a batch."""

    done: int
    """The number of the next dialogue."""
    act_keys: bytes


@dataclass(frozen=True)
class _Generate:
    """The job of a worker."""

    writer: Writer
    shares: list[float] | None
    split_by: str

    def __call__(self, numbers: range) -> Iterator[_Lines | _Reached | Advance]:
        for batch in self.writer.write(numbers):
            members: list[Numbers | None] = [None]
            tagged = b""
            if self.shares:
                acts = batch.act_keys()
                assigned = assign_parts(acts if self.split_by == "acts" else batch.scenario_keys(), self.shares)
                members = [np.flatnonzero(assigned == part) for part, share in enumerate(self.shares) if share]
                tagged = tagged_keys(acts, assigned)
            for part, some in enumerate(members):
                yield from (_Lines(text, count, part) for text, count in batch.lines(some))
            yield _Reached(batch.numbers.stop, tagged)
            yield Advance(len(batch.numbers))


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
    split_by: str = "scenario",
    shard_size: int | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Written:
    """Write a corpus in the format that `output` ends in, with its description. `-` is standard output."""
    destination = Destination(
        Path(output), bool(force), bool(resume), shard_size, Path(scenarios) if scenarios else None
    )
    task, run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    writer = task.writer(run)
    check_workers(workers)
    if split_by not in SPLIT_BY:
        raise ForetalkError(f"cannot split by '{split_by}'{did_you_mean(split_by, SPLIT_BY)}")
    if split is None and split_by != SPLIT_BY[0]:
        raise ForetalkError("--split-by needs the shares too, such as --split 80/10/10")
    shares = None if split is None else split_shares(split)
    options = {"n": count, "seed": run.seed, "detours": run.detours, "plans": run.plans, "planner": run.planner}
    options |= {"split": shares, **({"split_by": split_by} if shares else {})}
    meta = task.describe("generate", {**options, "scenarios": run.scenarios and run.scenarios.describe()})
    parts = [part for part, share in zip(PARTS, shares or (), strict=False) if share]
    with journalled(destination, meta, parts) as journal, progress_bar(progress, count - journal.done) as advance:
        writer.check()
        size = unit_size(count, workers, ray, most=writer.widest)
        units = cut(range(journal.done, count), size, destination.shard_size)
        with closing(stream(_Generate(writer, shares, split_by), units, workers, ray, advance)) as results:
            for result in results:
                if isinstance(result, _Lines):
                    journal.write(*result)
                    continue
                if result.act_keys:
                    journal.append(journal.scratch, result.act_keys, 0)
                journal.reach(result.done)
        if shares and _SEEN not in journal.notes:
            journal.notes[_SEEN] = share_seen_in_training(journal.staged(journal.scratch))
    written = Written({Path(output).parent / path.name: count for path, count in journal.counts.items()})
    written.test_acts_in_training = journal.notes.get(_SEEN)
    for path in (path for path, count in written.items() if not count):
        _log.warning("%s is empty: no dialogue of this run falls into that part", path)
    return written
