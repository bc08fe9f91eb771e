"""Estimates with 95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_Z = 1.959964
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365)
"""Student's t for 1 to 7 degrees of freedom, where the series below is too rough."""


class Estimate(NamedTuple):
    """NaN stands for what the data cannot tell."""

    value: float
    low: float
    high: float

    def format(self, style: str) -> str:
        """`style` is a format such as `.1%`."""
        if math.isnan(self.value):
            return "-"
        interval = "" if math.isnan(self.low) else f" [{self.low:{style}}, {self.high:{style}}]"
        return f"{self.value:{style}}{interval}"


def share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, centre - half if hits else 0.0, centre + half if hits < count else 1.0)


def mean(values: ArrayLike, counts: ArrayLike = 1) -> Estimate:
    """Student's t interval, over the values that are not NaN. `counts` says how often each occurred."""
    given = np.asarray(values, np.float64)
    known, weights = given[~np.isnan(given)], np.broadcast_to(counts, given.shape)[~np.isnan(given)]
    if (size := int(weights.sum())) < 2:
        return Estimate(float(known[0]) if size else math.nan, math.nan, math.nan)
    df, centre = size - 1, float((known * weights).sum() / size)
    series = _Z + (_Z**3 + _Z) / (4 * df) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * df**2) + 2.555 / df**3
    half = (_T[df - 1] if df <= len(_T) else series) * math.sqrt(((known - centre) ** 2 * weights).sum() / df / size)
    return Estimate(centre, centre - half, centre + half)


def paired_share(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The difference of two shares over the same scenarios, with Agresti and Min's interval."""
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    wins, losses, count = (
        float((differences > 0).sum()) + 0.5,
        float((differences < 0).sum()) + 0.5,
        len(differences) + 2,
    )
    centre = (wins - losses) / count
    half = _Z * math.sqrt(wins + losses - (wins - losses) ** 2 / count) / count
    return Estimate(float(differences.mean()), max(-1.0, centre - half), min(1.0, centre + half))
