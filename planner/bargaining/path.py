"""The deals that a side believes to be Pareto-optimal, from its own best to its partner's."""

import numpy as np

from .belief import Belief
from .side import Side
from .space import TINY, Floats, Numbers, Space, total

_POOR = 0.25
"""A step that seems to give the partner less than this for each point lost is not worth a detour."""


class Path:
    """It takes the legs of all issues in order of the partner's gain for the side's own loss.

    The partner's gain is taken halfway to what the side itself seems to lose; belief.py says why.
    Its size is the number of legs, so a million deals cost no more than a hundred. Loss and worth run from 0 to 1.
    """

    def __init__(self, space: Space, role: int, side: Side, own: Belief, belief: Belief) -> None:
        """`own` is the belief about the side itself, and `belief` that about its partner."""
        self._space, self._role, self._belief = space, role, belief
        routes = self._routes = space.routes[role]
        pairs = routes.pairs(side.curves, belief.curves)
        self._start = routes.start[pairs]
        self._theirs = belief.stakes
        dialogues = pairs.shape[1]
        cost = np.maximum(routes.cost[:, pairs] * side.stakes, TINY * TINY).reshape(-1, dialogues)  # [legs, dialogues]
        gain = (routes.gain[:, pairs] * self._theirs).reshape(-1, dialogues)
        seeming = np.maximum(routes.cost[:, pairs] * own.stakes, TINY).reshape(-1, dialogues)
        rank = np.sqrt(gain * seeming) / cost
        self._order = np.argsort(-rank, axis=0, kind="stable") * dialogues + np.arange(dialogues)
        self._steps, self._cost, self._gain = (each.take(self._order) for each in (routes.steps[:, pairs], cost, gain))
        self._lost = np.cumsum(self._steps * self._cost, axis=0) - self._steps * self._cost
        self._given = np.cumsum(self._steps * self._gain, axis=0) - self._steps * self._gain
        self._given += self.worth(routes.values[self._start])

    def heights(self, deals: Numbers) -> Floats:
        """[..., issues, dialogues]: where deals seem to stand on the partner's curves."""
        return self._space.heights(1 - self._role, self._belief.curves, deals)

    def worth(self, deals: Numbers) -> Floats:
        """What deals seem to be worth to the partner."""
        return total((self.heights(deals) * self._theirs).swapaxes(0, -2))

    def loss_for(self, worth: Floats) -> Floats:
        """The least that it costs the side to give its partner so much, if steps could be split."""
        steps = np.minimum(np.maximum((worth - self._given) / np.maximum(self._gain, TINY), 0), self._steps)
        return total(steps * self._cost)

    def largest_step(self) -> Floats:
        """The most that either side gives up in one step that costs both something."""
        contested = (self._steps > 0) & (self._cost > TINY)
        return (np.minimum(self._gain, self._cost) * contested).max(axis=0)

    def deals(self, losses: Floats) -> Numbers:
        """[losses, issues, dialogues]: the furthest deal within each loss."""
        steps = np.floor((losses[:, None] + TINY - self._lost) / self._cost)
        return self._reached(np.minimum(np.maximum(steps, 0), self._steps))

    def tight_deals(self, loss: Floats) -> Numbers:
        """[2, issues, dialogues]: deals just off the path, that use up a loss where the next step is too big for it.

        The first spends what is left on later legs. The second takes the big step, and wins back on earlier ones.
        """
        exact = np.minimum(np.maximum((loss + TINY - self._lost) / self._cost, 0), self._steps)
        short, far = np.floor(exact), np.ceil(exact)
        left, over = loss + TINY - total(short * self._cost), total(far * self._cost) - loss - TINY
        for leg in range(len(exact)):
            more = np.minimum(np.floor(np.maximum(left, 0) / self._cost[leg]), self._steps[leg] - short[leg])
            more *= self._gain[leg] > _POOR * self._cost[leg]
            short[leg] += more
            left -= more * self._cost[leg]
        for leg in reversed(range(len(exact))):
            whole = exact[leg] * (exact[leg] == self._steps[leg]) * (self._cost[leg] > TINY)
            fewer = np.minimum(np.ceil(np.maximum(over, 0) / self._cost[leg]), whole)
            far[leg] -= fewer
            over -= fewer * self._cost[leg]
        return self._reached(np.stack([short, far]))

    def _reached(self, steps: Floats) -> Numbers:
        """From [deals, legs in order, dialogues]."""
        taken = np.empty((len(steps), self._order.size), np.int64)
        taken[:, self._order.ravel()] = steps.reshape(len(steps), -1)
        return self._routes.values[self._start + taken.reshape(len(steps), -1, *self._start.shape).sum(axis=1)]
