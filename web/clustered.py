"""95% intervals for values that come in clusters, such as one person's dialogues."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..simulator.intervals import Estimate, share


class _Spread(NamedTuple):
    mean: float
    variance: float
    """Of the mean. It is NaN with fewer than two clusters."""
    clusters: int
    quantile: float
    """Student's t, with a degree of freedom for each cluster but one."""


def _spread(values: ArrayLike, clusters: ArrayLike) -> _Spread:
    """The jackknife over clusters, and never less than independent values would give. NaN values are left out."""
    from scipy.special import stdtrit

    given = np.asarray(values, np.float64)
    known = given[~np.isnan(given)]
    _, cluster = np.unique(np.asarray(clusters)[~np.isnan(given)], return_inverse=True)
    sizes, sums = np.bincount(cluster), np.bincount(cluster, known)
    mean, count = float(known.mean()) if len(known) else math.nan, len(sizes)
    if count < 2:
        return _Spread(mean, math.nan, count, math.nan)
    without_each = (known.sum() - sums) / (len(known) - sizes)
    jackknife = (count - 1) * float(np.mean((without_each - mean) ** 2))
    return _Spread(mean, max(jackknife, float(known.var(ddof=1)) / len(known)), count, float(stdtrit(count - 1, 0.975)))


def clustered_mean(values: ArrayLike, clusters: ArrayLike) -> Estimate:
    mean, variance, _, quantile = _spread(values, clusters)
    half = quantile * math.sqrt(variance)
    return Estimate(mean, mean - half, mean + half)


def clustered_share(values: ArrayLike, clusters: ArrayLike) -> Estimate:
    """Wilson's interval for as many independent values as would be equally precise.

    Where all values are equal, nothing tells how alike a cluster's are, so each cluster counts as one.
    """
    mean, variance, count, quantile = _spread(values, clusters)
    if math.isnan(variance):
        return Estimate(mean, math.nan, math.nan)
    size = mean * (1 - mean) / variance * (NormalDist().inv_cdf(0.975) / quantile) ** 2 if variance else count
    size = max(1, math.floor(size))
    return Estimate(mean, *share(mean * size, size)[1:])
