"""With both sides' points known: the Pareto-optimal deals, and whether any deal suits both."""

from collections.abc import Iterable

import numpy as np

from .space import Flags, Goals, Numbers, Space

_CELLS = 1 << 18
_MOST_LISTED = 1 << 13
"""With more deals than this, one scenario's frontier is quicker than all its deals."""


def _undominated(first: Numbers, second: Numbers) -> tuple[Numbers, Numbers]:
    order = np.lexsort((-second, -first))
    first, second = first[order], second[order]
    keep = np.concatenate([[True], second[1:] > np.maximum.accumulate(second)[:-1]])
    return first[keep], second[keep]


def frontier(issues: Iterable[tuple[Numbers, Numbers]]) -> tuple[Numbers, Numbers]:
    """Both roles' scores in the Pareto-optimal deals, best for the first role first, from their points by issue."""
    first = second = np.zeros(1, np.int64)
    for own, other in issues:
        if len(first) * len(own) > 512:
            (first, second), (own, other) = _undominated(first, second), _undominated(own, other)
        first, second = (first[:, None] + own).ravel(), (second[:, None] + other).ravel()
    return _undominated(first, second)


def feasible(space: Space, goals: tuple[Goals, Goals]) -> Flags:
    """For each dialogue, whether some deal gives each side its walk-away value or more."""
    count, deals = len(goals[0].points), int(np.prod(space.sizes))
    found = np.zeros(count, np.bool_)
    if deals > _MOST_LISTED:
        for row in range(count):
            first, second = frontier(zip(*(space.by_issue(each.points[row]) for each in goals), strict=True))
            found[row] = ((first >= goals[0].walk_away[row]) & (second >= goals[1].walk_away[row])).any()
        return found
    for start in range(0, count, _CELLS // deals):
        rows, gains = slice(start, start + _CELLS // deals), []
        for each in goals:
            gain = -each.walk_away[rows, None]
            for points in sorted(space.by_issue(each.points[rows]), key=lambda points: points.shape[1]):
                gain = (points[:, :, None] + gain[:, None]).reshape(len(gain), -1)
            gains.append(gain)
        found[rows] = np.minimum(*gains).max(axis=1) >= 0
    return found
