"""What only one side knows."""

import copy

import numpy as np

from .space import Floats, Goals, Numbers, Space


class Side:
    """One role's goals, in the form that the planner needs."""

    def __init__(self, space: Space, role: int, goals: Goals) -> None:
        issues = space.by_issue(goals.points)
        self._points, self._starts = goals.points.ravel(), space.starts[:, None]
        self._rows = np.arange(len(goals.points)) * goals.points.shape[1]
        self.favourites = np.array([points.argmax(axis=1) for points in issues])
        highest = self.points(self.favourites)
        lowest = np.array([points.min(axis=1) for points in issues])
        self.best, self.span = highest.sum(axis=0), np.maximum((highest - lowest).sum(axis=0), 1)
        self.stakes = (highest - lowest) / self.span
        self.curves = np.zeros_like(lowest)
        for issue, curves in enumerate(space.priors[role].curves):
            if len(curves) > 1:
                heights = (issues[issue] - lowest[issue, :, None]) / np.maximum(highest - lowest, 1)[issue, :, None]
                self.curves[issue] = np.argmin([np.abs(heights - curve).max(axis=1) for curve in curves], axis=0)
        self.walk_away, self.style = goals.walk_away, goals.style

    def take(self, rows: Numbers) -> "Side":
        some = copy.copy(self)
        for name in ("_rows", "favourites", "best", "span", "stakes", "curves", "walk_away", "style"):
            setattr(some, name, getattr(self, name)[..., rows])
        return some

    def points(self, deals: Numbers) -> Numbers:
        """[..., issues, dialogues]"""
        return self._points[self._rows + self._starts + deals]

    def loss(self, deals: Numbers) -> Floats:
        """How far deals fall short of its best, where the worst deal loses 1."""
        return (self.best - self.points(deals).sum(axis=-2)) / self.span
