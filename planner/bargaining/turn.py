"""A whole turn: the choice of an offer, and what is said with it. All that the planner says of itself is true."""

import numpy as np

from ..chance import random_at
from ..search.masks import Random64
from .choice import decide
from .moves import ACCEPT, HOLD, NONE, REJECT, WALK_AWAY, Moves
from .side import Side
from .space import Numbers
from .styles import styles_of
from .talk import Talk


def choose(talk: Talk, side: Side, random: Random64) -> Numbers:
    """The speaker's turn in each dialogue, as the rows of `Moves`."""
    offer, accepts, leaves = decide(talk, side)
    own, partner = talk.parties[talk.speaker], talk.parties[1 - talk.speaker]
    issues, dialogues = offer.shape
    table = Moves.blank(issues, dialogues)
    moves, frankness = Moves.of(table), styles_of(side.style).frankness
    frank, brief, explains, blunt = (random_at(random, np.arange(4)[:, None]) >> np.uint64(11)) / 2.0**53
    top, each = side.stakes.argmax(axis=0), np.arange(issues)[:, None]
    moves.offer[:] = offer

    if issues > 1:
        opens = (frank < frankness) & (talk.turn < 2)
        tells = opens | partner.asks
        moves.top[tells] = top[tells]
        reasons = tells & (explains < 0.5) & (top != partner.top)  # Both would give the same reason.
        moves.reasons[(each == top) & reasons] = 0
        if issues > 2:
            lowest = issues - 1 - side.stakes[::-1].argmin(axis=0)
            moves.low[:] = np.where(tells & ~reasons & (frank < frankness), lowest, NONE)
        asks = (talk.turn < 2) & ~partner.told & (frankness > 0) & (partner.offers == 0)
        moves.asks[asks] = 0
        moves.offer[asks & ((each != top) | tells | (brief < 0.4))] = NONE
    if talk.turn < 2:
        unknown = np.array([len(curves) > 1 for curves in talk.space.priors[talk.speaker].curves])
        moves.prefers[:] = np.where(unknown[:, None] & (side.stakes > 0), side.favourites, NONE)
    else:
        same = (offer == own.last).all(axis=0)
        now = side.points(offer)
        given, wanted = side.points(own.last) - now, now - side.points(partner.last)
        gives, gets = given.argmax(axis=0), np.where(given > 0, 0, wanted).argmax(axis=0)
        trades = (own.offers > 0) & partner.offered & (explains < frankness / 2) & (moves.top == NONE)
        trades &= (given.max(axis=0) > 0) & (np.where(given > 0, 0, wanted).max(axis=0) > 0)
        moves.gives[trades], moves.gets[trades] = gives[trades], gets[trades]
        moves.stance[partner.stands & ~trades & (blunt < 0.3) & (offer != partner.last).any(axis=0)] = REJECT
        moves.stance[same] = HOLD

    table[:, accepts | leaves] = NONE
    moves.ending[accepts], moves.ending[leaves] = ACCEPT, WALK_AWAY
    return table
