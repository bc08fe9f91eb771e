"""A belief about one role's points, from what it has offered and said. It rests on nothing private.

So both sides hold the same two beliefs. Which issue should go to whom turns on whose stake in it is the larger. To find
out, each side compares its true stakes with the midpoint of the two beliefs, and concedes first where its own fall
short. Its offer thus shows on which side of that midpoint it lies, and the two close in as in a bisection.

A partner that does not choose its offers in this way soon makes one that no stakes would explain. From then on its
offers are only taken to come down evenly in its own points.
"""

import copy
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .moves import NONE, Moves
from .space import ENDLESS, TINY, Flags, Floats, Numbers, Prior, Routes, logs

Surprise = NDArray[np.int16]
"""Minus the log of a likelihood, in eighths of a bit."""

BIT = 8
_MOST = np.int16(24 * BIT)
_WHOLE = 256
"""Weights and stakes are whole numbers, so that sums of their products are exact."""

# In bits, against a guess in which these are false. They were fitted to the training split of CaSiNo.
_TOP, _LOW, _FIRST_NEED = 5, 4, 4
_CLAIM, _NEED = (5, 1), (1.5, 1)
"""In a role's opening and later, where the issue matters least."""

_WASTEFUL_OFFER = np.int16(4 * BIT)
"""The most that one offer counts against a guess."""
_UNEVEN_OFFER = (BIT, 6 * BIT)
"""For a role that talks about its needs, as people do, and for one that only makes offers."""
_CELLS = 1 << 16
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
        behind = np.rint(above * 16 / max(1, len(stakes) - 1)) / 16
        self.ranks = np.vstack([behind, above > 0, below > 0]).astype(np.float32)
        """Three rows for each issue: how far it is from the top, whether it is not the top, and not the lowest."""
        self.is_top = above == 0
        whole = np.rint(stakes * _WHOLE)
        self.whole = whole.astype(np.float32)
        products = (whole[:, None] * whole[None]).reshape(-1, whole.shape[1])
        self.moments = np.vstack([np.ones(whole.shape[1]), whole, products]).T.copy()


class Belief:
    def __init__(self, guesses: Guesses, dialogues: int) -> None:
        self._guesses = guesses
        self._surprise = np.tile(guesses.surprise, (dialogues, 1))
        self._said = self._surprise.copy()
        """[dialogues, guesses]: the part of the surprise that does not come from offers."""
        self.lapses = np.zeros(dialogues, np.int64)
        """How many of the role's offers no stakes would make efficient."""
        self._talks = np.zeros(dialogues, np.bool_)
        self._drops: list[Floats] = []
        self._misfits = {
            issue: np.zeros((dialogues, len(curves))) for issue, curves in enumerate(guesses.curves) if len(curves) > 1
        }
        self.curves = np.zeros((len(guesses.curves), dialogues), np.int64)
        """[issues, dialogues]: the likeliest curve."""
        self._moments = np.tile(_moments(guesses, guesses.surprise[None].copy()), dialogues)

    def take(self, rows: Numbers) -> "Belief":
        some = copy.copy(self)
        some._surprise, some.curves, some._moments = self._surprise[rows], self.curves[:, rows], self._moments[:, rows]
        some._said, some.lapses = self._said[rows], self.lapses[rows]
        some._talks = self._talks[rows]
        some._drops = [drops[:, rows] for drops in self._drops]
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
        return self._guesses.is_top @ weights.T / weights.sum(axis=1)

    def hear_values(self, moves: Moves, offers_before: Numbers) -> None:
        """Update the curves. A stated preference counts most, and an offer less the later it comes."""
        for issue, misfit in self._misfits.items():
            shortfall = 1 - self._guesses.curves[issue].T  # [values, curves]
            for values, weight in ((moves.prefers[issue], 8.0), (moves.offer[issue], 1 / (1 + offers_before) ** 2)):
                misfit += shortfall[values] * ((values != NONE) * weight)[:, None]
            self.curves[issue] = misfit.argmin(axis=1)

    def hear_talk(self, moves: Moves, claims: Floats, opening: Flags) -> None:
        """Take in priorities, needs and the `claims` of a partial offer, from -1 (it gives all) to 1 (it takes all).

        What a role says in its `opening` counts most, and above all the need that it names first.
        """
        guesses, issues = self._guesses, np.arange(len(claims))[:, None]
        needs = claims * np.where(opening, *_CLAIM) + (moves.reasons != NONE) * np.where(opening, *_NEED)
        tops = (moves.top == issues) * _TOP + ((moves.reasons == 0) & opening) * _FIRST_NEED
        weights = np.vstack([np.rint(needs * BIT), tops * BIT, (moves.low == issues) * _LOW * BIT])
        if len(rows := np.flatnonzero(weights.any(axis=0))):
            surprise = (weights[:, rows].T.astype(np.float32) @ guesses.ranks).astype(np.int16)
            self._surprise[rows] += surprise
            self._talks[rows] = True
            said = self._said[rows] + surprise
            self._said[rows] = np.minimum(said - said.min(axis=1, keepdims=True), 4 * _MOST)

    def hear_offer(self, offer: Numbers, drops: Floats, opens: Flags, routes: Routes, partner: "Belief") -> None:
        """Update the stakes. `drops` say how far the offer stands below the role's last, on each of its curves.

        Where it `opens`, they are from the role's best deal.
        """
        guesses, named = self._guesses, offer != NONE
        start = routes.start[routes.pairs(self.curves, partner.curves)]
        onward, back = routes.onward[start + offer], routes.back[start + offer]
        astray = named & (back == ENDLESS) & (offer != routes.values[start])
        split = named & (back == onward)
        lapse = astray.any(axis=0) | (split.sum(axis=0) > 1)
        self.lapses = self.lapses + lapse
        self._drops = [*self._drops, drops * ~opens]
        if len(rows := np.flatnonzero(opens & drops.any(axis=0))):
            self._said[rows] += (self._worth(drops[:, rows]) / 2).astype(np.int16)

        both = logs(partner.stakes) + logs(self.stakes)
        onward = np.where(named & ~lapse, (onward + both) >> 1, -ENDLESS)[:, :, None]
        back = np.where(named, (back + both) >> 1, ENDLESS)[:, :, None]
        size = max(1, _CELLS // self._surprise.shape[1])
        for first in range(0, len(lapse), size):
            rows = slice(first, first + size)
            # An offer is wasteful if a step that it did not take pays better than one that it took.
            untaken = reduce(np.maximum, map(np.subtract, onward[:, rows], guesses.logs))
            taken = reduce(np.minimum, map(np.subtract, back[:, rows], guesses.logs))
            self._surprise[rows] += (untaken - taken).clip(np.int16(0), _WASTEFUL_OFFER)
            self._moments[:, rows] = _moments(guesses, self._surprise[rows])
        if len(careless := np.flatnonzero(self.lapses)):
            surprise = self._said[careless] + self._unevenness(careless)
            self._moments[:, careless] = _moments(guesses, surprise)
            self._surprise[careless] = surprise

    def _worth(self, heights: Floats) -> NDArray[np.float32]:
        """[dialogues, guesses], where the best deal is worth _WHOLE."""
        return np.rint(heights.T * _WHOLE).astype(np.float32) @ self._guesses.whole / np.float32(_WHOLE)

    def _unevenness(self, rows: Numbers) -> Surprise:
        """Against each guess under which the offers went back up, or came down by fits and starts."""
        surprise, before = np.float32(0), np.float32(0)
        most = np.where(self._talks[rows, None], *_UNEVEN_OFFER).astype(np.float32)
        for drops in self._drops:
            drop = self._worth(drops[:, rows])
            surprise += np.minimum(np.maximum(-4 * drop, 0) + np.abs(drop - before), most)
            before = drop
        return np.asarray(surprise, np.int16)


def _weights(surprise: Surprise) -> Floats:
    return (np.int32(1 << 24) >> (surprise >> 3)).astype(np.float64)


def _moments(guesses: Guesses, surprise: Surprise) -> Floats:
    """The means of the stakes and of their products. The least surprise of each dialogue is set to 0, in place."""
    surprise -= surprise.min(axis=1, keepdims=True)
    sums = (_weights(surprise.clip(np.int16(0), _MOST, out=surprise)) @ guesses.moments).T
    return sums[1:] / sums[0]
