"""Choices from 64-bit random numbers, for whole arrays."""

from collections.abc import Sequence

import numpy as np

from ...planner.search.masks import Numbers, Random64


def pick(luck: Random64, counts: Numbers | int) -> Numbers:
    """For each number, a position below its count. It uses the high half of the number."""
    return (luck >> np.uint64(33)).view(np.int64) * counts >> 31


def pick_weighted(luck: Random64, weights: Sequence[float]) -> Numbers:
    """For each number, a position in `weights`."""
    bounds = np.cumsum(weights, dtype=np.float64)
    return np.searchsorted(bounds, (luck >> np.uint64(12)) * (bounds[-1] / (1 << 52)), side="right").astype(np.int64)
