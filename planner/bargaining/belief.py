"""A belief about one role's points, from what it has offered and said. It rests on nothing private.

So both sides hold the same two beliefs. Which issue should go to whom turns on whose stake in it is the larger. To find
out, each side compares its true stakes with the midpoint of the two beliefs, and concedes first where its own fall
short. Its offer thus shows on which side of that midpoint it lies, and the two close in as in a bisection.
"""

import copy
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .moves import NONE, Moves
from .space import ENDLESS, TINY, Floats, Numbers, Prior, Routes, logs

Surprise = NDArray[np.int16]
"""Minus the log of a likelihood, in eighths of a bit."""

BIT = 8
_MOST = np.int16(24 * BIT)
_WHOLE = 256
"""Weights and stakes are whole numbers, so that sums of their products are exact."""

_FALSE_CLAIM = 4 * BIT
_NEED = 3 * BIT
"""For a need of the issue that matters least. It falls to 0 for the one that matters most."""
_WASTEFUL_OFFER = np.int16(4 * BIT)
"""The most that one offer counts against a guess."""
_CELLS = 1 << 15
"""Guesses are weighed in blocks of this size, which stay in the processor's cache."""


class Guesses:
    """A prior's guesses, with what is worked out for them once."""

    def __init__(self, prior: Prior) -> None:
        stakes = prior.stakes
        self.curves = prior.curves
        self.surprise: Surprise = np.rint(np.log2(prior.chances.max() / prior.chances) * BIT).astype(np.int16)
        self.logs = logs(stakes)
        above = (stakes[:, None] > stakes[None] + TINY).sum(axis=0)  # [issues, guesses]
        below = (stakes[:, None] < stakes[None] - TINY).sum(axis=0)
        self.not_top: Surprise = ((above > 0) * _FALSE_CLAIM).astype(np.int16)
        self.not_low: Surprise = ((below > 0) * _FALSE_CLAIM).astype(np.int16)
        self.not_needed: Surprise = (above * _NEED // max(1, len(stakes) - 1)).astype(np.int16)
        whole = np.rint(stakes * _WHOLE)
        products = (whole[:, None] * whole[None]).reshape(-1, whole.shape[1])
        self.moments = np.vstack([np.ones(whole.shape[1]), whole, products]).T.copy()


class Belief:
    def __init__(self, guesses: Guesses, dialogues: int) -> None:
        self._guesses = guesses
        self._surprise = np.tile(guesses.surprise, (dialogues, 1))
        self._misfits = {
            issue: np.zeros((dialogues, len(curves))) for issue, curves in enumerate(guesses.curves) if len(curves) > 1
        }
        self.curves = np.zeros((len(guesses.curves), dialogues), np.int64)
        """[issues, dialogues]: the likeliest curve."""
        self._moments = np.tile(_moments(guesses, guesses.surprise[None]), dialogues)

    def take(self, rows: Numbers) -> "Belief":
        some = copy.copy(self)
        some._surprise, some.curves, some._moments = self._surprise[rows], self.curves[:, rows], self._moments[:, rows]
        some._misfits = {issue: misfit[rows] for issue, misfit in self._misfits.items()}
        return some

    @property
    def stakes(self) -> Floats:
        """[issues, dialogues]: the mean."""
        return self._moments[: len(self.curves)] / _WHOLE

    @property
    def covariance(self) -> Floats:
        """[issues, issues, dialogues], of the stakes."""
        mean = self.stakes
        return self._moments[len(mean) :].reshape(len(mean), len(mean), -1) / _WHOLE**2 - mean[:, None] * mean[None]

    def top_chances(self) -> Floats:
        """[issues, dialogues]: the chance that each issue matters most."""
        weights = _weights(self._surprise)
        return (self._guesses.not_top == 0) @ weights.T / weights.sum(axis=1)

    def hear_values(self, moves: Moves, offers_before: Numbers) -> None:
        """Update the curves. A stated preference counts most, and an offer less the later it comes."""
        for issue, misfit in self._misfits.items():
            shortfall = 1 - self._guesses.curves[issue].T  # [values, curves]
            for values, weight in ((moves.prefers[issue], 8.0), (moves.offer[issue], 1 / (1 + offers_before) ** 2)):
                misfit += shortfall[values] * ((values != NONE) * weight)[:, None]
            self.curves[issue] = misfit.argmin(axis=1)

    def hear_stakes(self, moves: Moves, needs: NDArray[np.bool_], routes: Routes, partner: "Belief") -> None:
        """Update the stakes, from priorities, from the issues that the role `needs`, and from its offer."""
        guesses, surprise = self._guesses, self._surprise
        for issues, against in ((moves.top, guesses.not_top), (moves.low, guesses.not_low)):
            if len(rows := np.flatnonzero(issues != NONE)):
                surprise[rows] += against[issues[rows]]
        for issue in np.flatnonzero(needs.any(axis=1)):
            surprise[needs[issue]] += guesses.not_needed[issue]

        named = moves.offer != NONE
        at = routes.start[routes.pairs(self.curves, partner.curves)] + moves.offer
        both = logs(partner.stakes) + logs(self.stakes)
        onward = np.where(named, (routes.onward[at] + both) >> 1, -ENDLESS)[:, :, None]
        back = np.where(named, (routes.back[at] + both) >> 1, ENDLESS)[:, :, None]
        size = max(1, _CELLS // surprise.shape[1])
        for start in range(0, len(surprise), size):
            rows = slice(start, start + size)
            block = surprise[rows]
            # An offer is wasteful if a step that it did not take pays better than one that it took.
            untaken = reduce(np.maximum, map(np.subtract, onward[:, rows], guesses.logs))
            taken = reduce(np.minimum, map(np.subtract, back[:, rows], guesses.logs))
            block += (untaken - taken).clip(np.int16(0), _WASTEFUL_OFFER)
            block -= block.min(axis=1, keepdims=True)
            self._moments[:, rows] = _moments(guesses, block.clip(np.int16(0), _MOST, out=block))


def _weights(surprise: Surprise) -> Floats:
    return (np.int32(1 << 24) >> (surprise >> 3)).astype(np.float64)


def _moments(guesses: Guesses, surprise: Surprise) -> Floats:
    sums = (_weights(surprise) @ guesses.moments).T
    return sums[1:] / sums[0]
