"""Whether to accept, and else what to offer, from the speaker's own goal and the public talk alone.

The speaker looks ahead over its partner's answers to a few deals that it can afford by now, and offers the one with
the best expected points. It accepts an offer that it can afford, unless it sees a deal that is better for both.
"""

from typing import NamedTuple

import numpy as np

from .aspiration import allowed_loss, is_last_exchange
from .path import Path
from .side import Side
from .space import TINY, Flags, Floats, Numbers, total
from .styles import styles_of
from .talk import Party, Talk

USUAL_STEP = 0.06
"""The part of its points that a partner is expected to give up in a turn."""
STUCK = 0.08
"""A side that has repeated itself, and could afford this much more, leaves the path for a deal that fits."""
_SLIGHT, _WORTH_A_TRY = 1e-3, 0.02
_LAST_LEVELS = np.linspace(1, 0.3, 12)[:, None]
_LEVELS = np.array([1.0, 0.6, 0.25])[:, None]


class Decision(NamedTuple):
    offer: Numbers
    """[issues, dialogues]: its best counter-offer."""
    accepts: Flags
    leaves: Flags


def decide(talk: Talk, side: Side) -> Decision:
    role, turns_left = talk.speaker, talk.space.turns - 1 - talk.turn
    own, partner = talk.parties[role], talk.parties[1 - role]
    path = Path(talk.space, role, side, own.belief, partner.belief)
    bearable = (side.best - side.walk_away) / side.span
    first, asked = np.where(partner.offers > 0, path.worth(np.stack([partner.first, partner.last])), 1.0)
    allowed = allowed_loss(talk, styles_of(side.style), path, bearable, first, asked)
    on_table = np.where(partner.offered, side.loss(partner.last), np.inf)
    suits = on_table <= allowed
    if is_last_exchange(talk) and turns_left > 0:
        return _last_offer(path, side, partner, np.minimum(allowed, on_table), np.minimum(bearable, on_table), suits)

    most = np.minimum(allowed, on_table)
    least = np.minimum(np.minimum(np.where(own.offers > 0, side.loss(own.last), most), path.loss_for(asked)), most)
    deals = np.concatenate([path.deals(least + _LEVELS * (most - least)), path.tight_deals(most)])
    heights = path.heights(deals)
    losses, worths = side.loss(deals), total((heights * partner.belief.stakes).swapaxes(0, 1))
    chances = _acceptance(heights, path, partner, np.where(suits, 0.0, USUAL_STEP))
    expected = chances * (np.minimum(bearable, on_table) - losses + _SLIGHT)

    presses = ~suits & ((own.repeats > 0) & (most - losses[0] > STUCK) | (turns_left < 0.3 * talk.space.turns))
    usable = losses <= np.minimum(most + TINY, bearable)
    better = usable & suits & (worths >= asked - TINY) & (on_table - losses + worths - asked > _SLIGHT)
    usable[len(_LEVELS) :] &= presses | better[len(_LEVELS) :]
    chosen = np.where(usable, np.where(presses, worths, expected) + better, -np.inf).argmax(axis=0)
    dialogues = np.arange(len(chosen))
    offer = np.where(usable[chosen, dialogues], deals[chosen, :, dialogues].T, side.favourites)

    haggles = better.any(axis=0) & (offer != own.last).any(axis=0) & (turns_left > 1)
    accepts = suits & ~haggles & partner.stands
    leaves = ~accepts & ((turns_left <= 0) | (bearable < 0))
    return Decision(np.where(suits & ~haggles, partner.last, offer), accepts, leaves)


def _last_offer(path: Path, side: Side, partner: Party, most: Floats, fallback: Floats, suits: Flags) -> Decision:
    """No offer can follow this one, so it weighs the whole path, and expects the partner's last step once more."""
    deals = np.concatenate([path.deals(_LAST_LEVELS * most), path.tight_deals(most)])
    before, now = path.worth(np.stack([partner.previous, partner.last]))
    step = USUAL_STEP * 0.6 + np.where(partner.offers > 1, np.clip(before - now, 0, 0.12), 0)
    losses = side.loss(deals)
    expected = _acceptance(path.heights(deals), path, partner, step) * (fallback - losses + _SLIGHT)
    expected[losses > most + TINY] = -np.inf
    chosen, dialogues = expected.argmax(axis=0), np.arange(len(most))
    best = expected[chosen, dialogues]
    offer = np.where(best > -np.inf, deals[chosen, :, dialogues].T, side.favourites)
    takes = suits & (best < _WORTH_A_TRY)
    return Decision(np.where(takes, partner.last, offer), takes & partner.stands, side.best < side.walk_away)


def _acceptance(heights: Floats, path: Path, partner: Party, step: Floats) -> Floats:
    """The chance that the partner takes each deal: that it is no more than a `step` below the partner's last offer."""
    change = (heights - np.where(partner.offers > 0, path.heights(partner.last), 1.0)).swapaxes(0, 1)
    mean = total(change * partner.belief.stakes[:, None]) + step
    variance = total(change * total(partner.belief.covariance[:, :, None] * change[:, None]))
    z = mean / np.sqrt(np.maximum(variance, 0) + step * step / 2 + 1e-5)
    odds = 1 + np.abs(z) * (1.7 + np.abs(z) * (1.4 + np.abs(z) * 0.8))  # A logistic curve, with no exponential.
    return np.where(z > 0, odds, 1) / (1 + odds)
