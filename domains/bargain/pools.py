"""How a role's points, walk-away value and style are drawn. Points are kept as whole numbers of hundredths."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

import numpy as np

from ...planner.bargaining.space import Floats, Goals, Numbers, Prior
from ...planner.bargaining.styles import STYLES
from ...planner.chance import random_at, streams
from ...planner.search.masks import Random64
from ...runtime.errors import Place, did_you_mean
from ..document import Document
from .issues import Issue
from .spec import MAX_POINTS, PointsSpec, RoleSpec

SCALE = 100
MOST_FAVOURITES = 16
"""An issue with more values has this many favourites, evenly spread, for `wants: any`."""
_SAMPLES = 4096


def as_points(hundredths: int) -> int | float:
    return hundredths // SCALE if hundredths % SCALE == 0 else hundredths / SCALE


def all_points(hundredths: Numbers) -> list[Any]:
    """`as_points` for an array of one or two axes."""
    if not (hundredths % SCALE).any():
        return (hundredths // SCALE).tolist()
    return list(
        map(
            all_points if hundredths.ndim > 1 else as_points, hundredths if hundredths.ndim > 1 else hundredths.tolist()
        )
    )


def between(low: Decimal, high: Decimal) -> range:
    """The hundredths that are drawn from two bounds: whole points if both are whole, or else tenths or hundredths."""
    first, last = int(low * SCALE), int(high * SCALE)
    return range(first, last + 1, next(step for step in (100, 10, 1) if first % step == last % step == 0))


def pick(options: range, luck: Random64) -> Numbers:
    return options.start + options.step * (luck % np.uint64(len(options))).astype(np.int64)


class Preference(NamedTuple):
    """An issue's points to a role: one of `rows`, times one of `factors`."""

    rows: Floats
    """[curves, values]"""
    factors: range | None
    """None if the role's `priorities` give it."""


class Pool:
    """One role's, for issues whose counts are known."""

    def __init__(self, role: int, name: str, spec: RoleSpec, issues: Sequence[Issue], document: Document) -> None:
        path, names = ("roles", name), [issue.name for issue in issues]
        for key, given in (("points", spec.points), ("reasons", spec.reasons)):
            for each in given:
                if each not in names:
                    raise document.place(*path, key, each).error(f"'{each}' is no issue{did_you_mean(each, names)}")
        self.preferences = [
            _preference(
                role,
                issue,
                spec.points.get(issue.name, PointsSpec.model_validate({})),
                document.place(*path, "points", issue.name),
            )
            for issue in issues
        ]
        self._dealt = [position for position, each in enumerate(self.preferences) if each.factors is None]
        self.priorities = np.array([int(points * SCALE) for points in spec.priorities or ()], np.int64)
        if len(self._dealt) != len(self.priorities):
            lacking = ", ".join(names[position] for position in self._dealt) or "none"
            raise document.place(*path, "priorities" if spec.priorities else "points").error(
                f"{name} has {len(self.priorities)} priorities for the issues with no points ({lacking}); "
                "give an issue 'each', 'worth' or 'table', or give the role one priority for each such issue"
            )
        self.walk_away, self.relative = _walk_away(spec.walk_away, document.place(*path, "walk-away"))
        styles = [style.lower() for style in spec.styles or STYLES]
        for style in set(styles) - set(STYLES):
            raise document.place(*path, "styles").error(f"unknown style '{style}'{did_you_mean(style, STYLES)}")
        self._styles = np.array([list(STYLES).index(style) for style in styles])
        if max(self.stakes(issue).max() for issue in range(len(issues))) > MAX_POINTS * SCALE:
            raise document.place(*path).past_limit(f"an issue's points pass the limit of {MAX_POINTS:,}")

    def stakes(self, issue: int) -> Numbers:
        """What an issue's best value can be worth beyond its worst, in rising order. A long list is thinned."""
        rows, factors = self.preferences[issue]
        options = self.priorities if factors is None else [*factors[:: len(factors) // 64 + 1], factors[-1]]
        return np.unique(np.rint(np.outer(np.ptp(rows, axis=1), options))).astype(np.int64)

    def styles(self, luck: Random64) -> Numbers:
        return self._styles[pick(range(len(self._styles)), random_at(luck, 0))]

    def draw(self, luck: Random64) -> Goals:
        """One goal for each stream."""
        curves, factors = self._preferences(luck)
        points = [
            np.rint(each.rows[curve] * factor[:, None]).astype(np.int64)
            for each, curve, factor in zip(self.preferences, curves, factors, strict=True)
        ]
        return Goals(np.hstack(points), self._walk_aways(luck, *self._ends(curves, factors)), self.styles(luck))

    def prior(self) -> Prior:
        luck = streams(0, "guesses", range(_SAMPLES))
        lowest, highest = self._ends(*self._preferences(luck))
        return self.prior_of(highest - lowest, self._walk_aways(luck, lowest, highest) - lowest.sum(axis=0))

    def prior_of(self, stakes: Numbers, needs: Numbers) -> Prior:
        """From a sample of goals: their stakes [issues, goals], and their walk-away values above their worst deals."""
        spans = np.maximum(stakes.sum(axis=0), 1)
        guesses, counts = np.unique(stakes / spans, axis=1, return_counts=True)
        if len(counts) > (most := min(32 << len(stakes), 2048)):
            guesses, counts = np.unique((stakes / spans)[:, :most], axis=1, return_counts=True)
        curves = [
            (rows - rows.min(axis=1, keepdims=True)) / np.maximum(np.ptp(rows, axis=1, keepdims=True), 1e-9)
            for rows, _ in self.preferences
        ]
        usual, highest = np.clip(np.sort(needs / spans)[[len(spans) // 2, len(spans) * 49 // 50]], 0, 1).tolist()
        return Prior(curves, guesses, counts / counts.sum(), (usual, highest))

    def _preferences(self, luck: Random64) -> tuple[Numbers, Numbers]:
        """[issues, goals]: the curves, and the factors."""
        curves, factors = random_at(luck, np.arange(2, 2 + 2 * len(self.preferences)).reshape(2, -1, 1))
        drawn = np.array(
            [pick(each.factors or range(1), row) for each, row in zip(self.preferences, factors, strict=True)]
        )
        drawn[self._dealt] = self.priorities[np.argsort(factors[self._dealt], axis=0)]
        return np.array(
            [pick(range(len(each.rows)), row) for each, row in zip(self.preferences, curves, strict=True)]
        ), drawn

    def _ends(self, curves: Numbers, factors: Numbers) -> tuple[Numbers, Numbers]:
        """[issues, goals]: the points of the worst value, and of the best."""
        pairs = list(zip(self.preferences, curves, strict=True))
        lowest, highest = (
            np.rint(np.array([end(each.rows, axis=1)[curve] for each, curve in pairs]) * factors).astype(np.int64)
            for end in (np.min, np.max)
        )
        return lowest, highest

    def _walk_aways(self, luck: Random64, lowest: Numbers, highest: Numbers) -> Numbers:
        drawn = pick(self.walk_away, random_at(luck, 1))
        if not self.relative:
            return drawn
        span = (highest - lowest).sum(axis=0)
        unit = np.where(span >= 20 * SCALE, SCALE, 1)  # Whole points, unless they are too coarse.
        return lowest.sum(axis=0) + np.rint(span * (drawn / (100 * SCALE)) / unit).astype(np.int64) * unit


def _preference(role: int, issue: Issue, spec: PointsSpec, place: Place) -> Preference:
    size = len(issue.values)
    names = [str(count) for count in range(size)] if issue.counts else [value.lower() for value in issue.values]
    own_order = slice(None, None, -1 if issue.counts and role else 1)  # A role counts the items that it gets itself.
    if spec.table:
        if len(spec.table) > MOST_FAVOURITES:
            raise place.past_limit(f"'{issue.name}' has more than the limit of {MOST_FAVOURITES} tables")
        for table in spec.table:
            for value in () if issue.counts else table.keys() - names:
                raise place.error(f"'{value}' is not a value of '{issue.name}'{did_you_mean(value, names)}")
            if missing := [value for value in names if value not in table]:
                raise place.error(f"the table of '{issue.name}' has no points for '{missing[0]}'")
        rows = np.array([[int(table[value] * SCALE) for value in names] for table in spec.table], np.float64)
        return Preference(rows[:, own_order], range(1, 2))

    if not spec.wants and not issue.counts:
        raise place.error(f"the points of '{issue.name}' need 'wants' (high, low, any or a value), or a 'table'")
    named = {"high": [size - 1], "low": [0], "any": np.linspace(0, size - 1, min(size, MOST_FAVOURITES)).round()}
    named |= {value: [position] for position, value in enumerate(names)}
    for want in spec.wants or ():
        if want.lower() not in named:
            raise place.error(f"'wants' is high, low, any or a value, not '{want}'{did_you_mean(want.lower(), named)}")
    favourites = list(dict.fromkeys(each for want in spec.wants or ["high"] for each in named[want.lower()]))
    if len(favourites) > MOST_FAVOURITES:
        raise place.past_limit(f"'wants' of '{issue.name}' has more than the limit of {MOST_FAVOURITES} values")
    distances = np.abs(np.arange(size) - np.array(favourites, np.float64)[:, None])
    rows = (distances.max(axis=1, keepdims=True) - distances)[:, own_order]
    if (bounds := spec.each or spec.worth) and bounds[0] > bounds[1]:
        raise place.error(f"the points of '{issue.name}' take [least, most], in that order")
    return Preference(rows / rows.max(axis=1, keepdims=True) if spec.worth else rows, bounds and between(*bounds))


def _walk_away(texts: Sequence[str], place: Place) -> tuple[range, bool]:
    """Its hundredths, and whether they are of a percent."""
    relative = any(text.endswith("%") for text in texts)
    try:
        low, high = (Decimal(text.removesuffix("%")) for text in texts)
        least, most = (0, 100) if relative else (-MAX_POINTS, MAX_POINTS)
        if least <= low <= high <= most and all(text.endswith("%") == relative or text == "0" for text in texts):
            return between(low, high), relative
    except InvalidOperation:
        pass
    raise place.error("'walk-away' is a number, a percentage up to 100%, or [least, most] with two of one kind")
