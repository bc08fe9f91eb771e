"""Generating a corpus, into files or into memory."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..domains import DomainLike, load_domain
from .checking import quick_check
from .output import new_corpora
from .progress import progress_bar
from .record import Dialogue, describe_corpus
from .run import Run, check_count
from .scenarios import Scenarios
from .splits import PARTS, assign_parts, part_path, split_shares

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
    return (dialogue for played in run.finished_batches(count) for dialogue in run.encoder.records(played))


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
    force: bool = False,
    progress: bool = False,
) -> dict[Path, int]:
    """Write a corpus, and its description beside it. Returns each corpus file with its number of dialogues."""
    run, count = _prepare(domain, n, seed, scenarios, detours, plans, planner)
    shares = None if split is None else split_shares(split)
    options = {"n": count, "seed": seed, "detours": detours, "plans": plans, "planner": planner}
    options["scenarios"] = run.scenarios and run.scenarios.describe()
    if shares is None:
        parts = {Path(output): None}
    else:
        parts = {part_path(Path(output), PARTS[part]): part for part, share in enumerate(shares) if share}
    metas = {
        path: describe_corpus(
            run.domain,
            "generate",
            {**options, "split": None if part is None else {"shares": shares, "part": PARTS[part]}},
        )
        for path, part in parts.items()
    }
    with new_corpora(metas, force) as writers, progress_bar(progress, count) as advance:
        quick_check(run)
        for played in run.finished_batches(count):
            assigned = None if shares is None else assign_parts(played.scenarios, shares)
            for writer, part in zip(writers, parts.values(), strict=True):
                for lines, some in run.encoder.lines(
                    played, None if part is None else np.flatnonzero(assigned == part)
                ):
                    writer.write(lines, some)
            advance(len(played.numbers))
    for path, meta in metas.items():
        if not meta["dialogues"]:
            _log.warning("%s is empty: no scenario of this run falls into that part", path)
    return {path: meta["dialogues"] for path, meta in metas.items()}
