"""Estimates with 95% intervals."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_Z = NormalDist().inv_cdf(0.975)
_MILLION = 10**6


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


class Moments(NamedTuple):
    """A sample's size, sum and sum of squares. The sums are whole millionths, so they add up alike in any order."""

    size: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: ArrayLike) -> "Moments":
        """Of the values that are not NaN."""
        given = np.asarray(values, np.float64)
        distinct, counts = np.unique(np.rint(given[~np.isnan(given)] * _MILLION), return_counts=True)
        pairs = list(zip(map(int, distinct.tolist()), counts.tolist(), strict=True))
        return cls(int(counts.sum()), sum(x * count for x, count in pairs), sum(x * x * count for x, count in pairs))

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.size + other.size, self.total + other.total, self.squares + other.squares)

    def mean(self) -> Estimate:
        """With Student's t interval."""
        from scipy.special import stdtrit

        size, total, squares = self
        centre = total / (size * _MILLION) if size else math.nan
        if size < 2:
            return Estimate(centre, math.nan, math.nan)
        error = math.sqrt((size * squares - total**2) / (size**2 * (size - 1))) / _MILLION
        half = float(stdtrit(size - 1, 0.975)) * error
        return Estimate(centre, centre - half, centre + half)

    def share(self) -> Estimate:
        """Of values from 0 to 1."""
        return share(self.total / _MILLION, self.size)


def share(hits: float, count: int) -> Estimate:
    """With Wilson's interval, which stays honest near 0 and 1."""
    if not count:
        return Estimate(math.nan, math.nan, math.nan)
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, centre - half if hits else 0.0, centre + half if hits < count else 1.0)


def mean(values: ArrayLike) -> Estimate:
    """With Student's t interval, over the values that are not NaN."""
    return Moments.of(values).mean()


def paired_share(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The difference of two shares over the scenarios that both have, with Agresti and Min's interval."""
    differences = np.asarray(first, np.float64) - np.asarray(second, np.float64)
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return Estimate(math.nan, math.nan, math.nan)
    count = len(differences) + 2
    centre = float(differences.sum()) / count
    half = _Z * math.sqrt(float((differences**2).sum()) + 1 - centre**2 * count) / count
    return Estimate(float(differences.mean()), max(-1.0, centre - half), min(1.0, centre + half))


def finite(estimate: Estimate) -> list[float | None]:
    """JSON has no NaN."""
    return [None if math.isnan(number) else number for number in estimate]
