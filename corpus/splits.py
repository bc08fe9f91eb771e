"""Train, validation and test parts that share no scenario."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..planner.search.masks import Luck, Numbers
from ..runtime.errors import ForetalkError

PARTS = ("train", "validation", "test")


def split_shares(split: str | Sequence[float]) -> list[float]:
    """The share of each part, from `80/10/10` or `(0.8, 0.1, 0.1)`."""
    try:
        sizes = [float(each) for each in (split.replace("%", "").split("/") if isinstance(split, str) else split)]
    except (TypeError, ValueError):
        sizes = []
    if len(sizes) != len(PARTS) or min(sizes) < 0 or not any(math.isclose(sum(sizes), whole) for whole in (1, 100)):
        raise ForetalkError(f"a split is three shares that add up to 100, such as 80/10/10, not '{split}'")
    return [size / sum(sizes) for size in sizes]


def part_path(output: Path, part: str) -> Path:
    """`corpus.jsonl` gives `corpus.train.jsonl`."""
    return output.parent / f"{output.stem}.{part}{output.suffix}"


def assign_parts(digest: Luck, shares: list[float]) -> Numbers:
    """Each dialogue's part. It depends on the scenario alone, so no seed puts a test scenario into training."""
    position = (digest >> np.uint64(11)) / (1 << 53)
    last = max(part for part, share in enumerate(shares) if share)
    return np.minimum(np.searchsorted(np.cumsum(shares), position, side="right"), last)
