"""What both sides know of a bargain before it begins: its issues, and how each side's points are drawn."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

TINY = 1e-9
LOG_UNIT = 256
"""Logarithms are kept as whole numbers, this many to a factor of e."""
ENDLESS = 24 * LOG_UNIT
"""Stands for the logarithm of infinity."""


def total(rows: Iterable[Floats]) -> Floats:
    """The sum over the first axis, always in the same order."""
    return reduce(np.add, rows)


def logs(values: Floats) -> NDArray[np.int16]:
    return np.rint(np.log(np.maximum(values, 1e-4)) * LOG_UNIT).astype(np.int16)


class Prior(NamedTuple):
    """What its partner knows of a role's points. An issue's points are its stake times one of its curves."""

    curves: Sequence[Floats]
    """For each issue, [curves, values]: from 0 at the worst value to 1 at the best."""
    stakes: Floats
    """[issues, guesses]. Each guess sums to 1."""
    chances: Floats
    """[guesses]"""
    walk_away: tuple[float, float]
    """The usual and the highest walk-away value, where the worst deal is worth 0 and the best 1."""


class Goals(NamedTuple):
    """One role's private goals."""

    points: Numbers
    """[dialogues, the values of all issues]"""
    walk_away: Numbers
    style: Numbers

    def take(self, rows: Numbers) -> "Goals":
        return Goals(*(column[rows] for column in self))


def concessions(own: Floats, other: Floats) -> list[int]:
    """An issue's values from one side's best to the other's, leaving out those that a mix of two others beats."""
    route: list[int] = []
    mine, theirs = own.tolist(), other.tolist()
    for value in np.lexsort((-other, -own)).tolist():
        if route and theirs[value] <= theirs[route[-1]] + TINY:
            continue
        while len(route) > 1:
            a, b = route[-2:]
            if (theirs[b] - theirs[a]) * (mine[a] - mine[value]) >= (theirs[value] - theirs[a]) * (
                mine[a] - mine[b]
            ) - TINY:
                break
            route.pop()
        route.append(value)
    return route


class Routes:
    """How a role would concede on each issue, for each pair of its own curve and its partner's.

    A route is cut into legs: runs of steps that each cost the role the same, and give the partner the same.
    """

    def __init__(self, own: Prior, other: Prior) -> None:
        counts = [len(mine) * len(theirs) for mine, theirs in zip(own.curves, other.curves, strict=True)]
        self._first_pair = np.cumsum([0, *counts[:-1]])[:, None]
        self._other_curves = np.array([len(theirs) for theirs in other.curves])[:, None]
        routes, legs, onward, back = [], [], [], []
        for curves in zip(own.curves, other.curves, strict=True):
            for mine, theirs in product(*curves):
                route = concessions(mine, theirs)
                costs, gains = -np.diff(mine[route]), np.diff(theirs[route])
                steps = zip(costs.round(12).tolist(), gains.round(12).tolist(), strict=True)
                legs.append([(len(list(run)), *step) for step, run in groupby(steps)])
                onward.append(np.full(len(mine), -ENDLESS, np.int16))
                back.append(np.full(len(mine), ENDLESS, np.int16))
                onward[-1][route[:-1]] = back[-1][route[1:]] = logs(gains) - logs(costs)
                routes.append(np.pad(route, (0, len(mine) - len(route)), mode="edge"))
        self.start = np.cumsum([0, *map(len, routes[:-1])])
        """[pairs]: where a pair begins in the three tables below."""
        self.values = np.concatenate(routes)
        """By steps taken."""
        self.onward, self.back = np.concatenate(onward), np.concatenate(back)
        """By value: the log of the partner's gain for the role's cost, in the step from it and in the step to it."""
        most = max(1, *map(len, legs))
        padded = np.array([each + [(0, 1.0, 0.0)] * (most - len(each)) for each in legs], np.float64)
        self.steps, self.cost, self.gain = np.ascontiguousarray(padded.transpose(2, 1, 0))
        """[legs, pairs]"""

    def pairs(self, own: Numbers, other: Numbers) -> Numbers:
        """[issues, dialogues], from both sides' curves."""
        return self._first_pair + own * self._other_curves + other


class Space:
    """The possible deals. A deal is a value's number for each issue."""

    def __init__(self, priors: tuple[Prior, Prior], turns: int) -> None:
        self.priors = priors
        self.turns = turns
        """The planner walks away rather than talk for longer."""
        self.sizes = np.array([curves.shape[1] for curves in priors[0].curves])
        self.starts = np.cumsum([0, *self.sizes[:-1]])
        """Where each issue begins in a row of points."""
        self.routes = (Routes(*priors), Routes(*priors[::-1]))
        self._heights = [np.concatenate([curves.ravel() for curves in prior.curves]) for prior in priors]
        self._first = [np.cumsum([0, *(curves.size for curves in prior.curves[:-1])]) for prior in priors]

    def heights(self, role: int, curves: Numbers, deals: Numbers) -> Floats:
        """[..., issues, dialogues]: where deals stand on a role's curves."""
        return self._heights[role][self._first[role][:, None] + curves * self.sizes[:, None] + deals]

    def by_issue(self, points: Numbers) -> list[Numbers]:
        """Rows of points, cut into their issues."""
        return [points[..., start : start + size] for start, size in zip(self.starts, self.sizes, strict=True)]
