"""The choice of a turn, from the speaker's own goal and the public talk alone.

Its style says how much the speaker may give up by now. Within that, it looks ahead over the partner's answers to a few
deals on its path, and offers the one with the best expected points. It accepts an offer that is as good, unless it
sees a deal that is better for both.
"""

import copy
from typing import NamedTuple

import numpy as np

from ..chance import random_at
from ..search.masks import Random64
from .moves import ACCEPT, HOLD, NONE, REJECT, WALK_AWAY, Moves
from .path import Path
from .space import TINY, Flags, Floats, Goals, Numbers, Space, total
from .styles import Style, styles_of
from .talk import Party, Talk

FIRM = 0.65
"""The least share that it claims from a partner who has not conceded."""
CLOSING = 0.15
"""The least share that it claims at the very end, from one who has."""
MARGIN = 0.03
"""How far it then allows its estimate of the partner's walk-away value to be too low."""
CONCEDED = 0.15
"""A partner has fully conceded once it has given up this part of its points."""
PATIENCE = 3
"""It walks away early from a partner who has not conceded and repeats itself this often."""
USUAL_STEP = 0.06
"""The part of its points that a partner is expected to give up in a turn, and the doubt about that."""
_LEVELS = np.array([1.0, 0.6, 0.25])[:, None]


class Side:
    """One role's goals, in the form that the choice needs."""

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


class Decision(NamedTuple):
    offer: Numbers
    """[issues, dialogues]: its best counter-offer."""
    accepts: Flags
    leaves: Flags


def decide(talk: Talk, side: Side) -> Decision:
    role, turns_left = talk.speaker, talk.space.turns - 1 - talk.turn
    own, partner = talk.parties[role], talk.parties[1 - role]
    path = Path(talk.space, role, side.curves, side.stakes, partner.belief)
    bearable = (side.best - side.walk_away) / side.span

    has_offered = partner.offers > 0
    first, last = path.worth(np.stack([partner.first, partner.last]))
    asked = np.where(has_offered, last, 1.0)
    conceded = np.where(has_offered, np.maximum(first - last, 0), 0.0)
    allowed = _allowed_loss(talk, styles_of(side.style), path, bearable, asked, conceded)

    on_table = np.where(partner.offered, side.loss(partner.last), np.inf)
    matching = path.loss_for(asked)
    most = np.minimum(allowed, on_table)
    least = np.minimum(np.minimum(np.where(own.offers > 0, side.loss(own.last), most), matching), most)
    deals = path.deals(least + _LEVELS * (most - least))
    if turns_left < talk.space.turns * 0.3:
        deals = np.concatenate([deals, path.tight_deals(most)])

    losses = side.loss(deals)
    fallback = np.minimum(bearable, on_table)
    step = np.where(on_table <= allowed, 0.0, USUAL_STEP)
    expected = _acceptance(path, partner, deals, step) * (fallback - losses + TINY)
    if turns_left < talk.space.turns * 0.3:
        expected = np.where(on_table <= allowed, expected, path.worth(deals))
    chosen = np.where(losses <= np.minimum(most + 0.01, bearable), expected, -np.inf).argmax(axis=0)
    dialogues = np.arange(len(chosen))
    offer, loss = deals[chosen, :, dialogues].T, losses[chosen, dialogues]
    offer = np.where(loss <= bearable, offer, side.favourites)

    improvable = (on_table - matching > 1e-4) & (turns_left > 3) & (own.repeats < 2)
    good = (on_table <= allowed) | (on_table <= np.minimum(loss, bearable))
    takes = good & ~(improvable & (loss < on_table))
    accepts = takes & partner.stands
    stuck = (partner.repeats >= PATIENCE) & (own.repeats >= PATIENCE - 1) & (conceded <= 0) & (bearable > allowed + 1)
    leaves = ~accepts & ((turns_left <= 0) | (bearable < 0) | stuck)
    return Decision(np.where(takes, partner.last, offer), accepts, leaves)


def _allowed_loss(talk: Talk, style: Style, path: Path, bearable: Floats, asked: Floats, conceded: Floats) -> Floats:
    """The most that the speaker will give up in this turn. It is never more than is `bearable`."""
    role, rounds = talk.speaker, max(1, talk.space.turns // 2 - 1)
    time = talk.parties[1 - role].rounds / rounds
    along = np.minimum(time / style.pace, 1)
    along -= style.lateness * along * (1 - along)
    share = style.opening + (style.settling - style.opening) * along
    share = np.maximum(np.minimum(share, style.opening - style.echo * conceded), style.settling)

    trust = np.minimum(conceded / CONCEDED, 1)
    share = np.maximum(share, FIRM + (share - FIRM) * trust)
    late = trust * min(max((talk.turn + 3 - rounds) / rounds, 0), 1)
    share += (CLOSING - share) * late
    usual, highest = talk.space.priors[1 - role].walk_away
    needed = np.minimum(usual * along + (highest + MARGIN - usual * along) * late, asked)
    return bearable - share * np.maximum(bearable - path.loss_for(needed), 0)


def _acceptance(path: Path, partner: Party, deals: Numbers, step: Floats) -> Floats:
    """The chance that the partner takes each deal: that it is no more than a `step` below the partner's last offer."""
    change = (path.heights(deals) - np.where(partner.offers > 0, path.heights(partner.last), 1.0)).swapaxes(0, 1)
    mean = total(change * partner.belief.stakes[:, None]) + step
    variance = total(change * total(partner.belief.covariance[:, :, None] * change[:, None]))
    z = mean / np.sqrt(np.maximum(variance, 0) + step * step + 1e-5)
    odds = 1 + np.abs(z) * (1.7 + np.abs(z) * (1.4 + np.abs(z) * 0.8))  # A logistic curve, with no exponential.
    return np.where(z > 0, odds, 1) / (1 + odds)


def choose(talk: Talk, side: Side, luck: Random64) -> Numbers:
    """The speaker's turn in each dialogue, as the rows of `Moves`."""
    offer, accepts, leaves = decide(talk, side)
    own, partner = talk.parties[talk.speaker], talk.parties[1 - talk.speaker]
    issues, dialogues = offer.shape
    table = Moves.blank(issues, dialogues)
    moves, frankness = Moves.of(table), styles_of(side.style).frankness
    frank, brief, explains, blunt = (random_at(luck, np.arange(4)[:, None]) >> np.uint64(11)) / 2.0**53
    top, each = side.stakes.argmax(axis=0), np.arange(issues)[:, None]
    moves.offer[:] = offer

    if issues > 1:
        opens = (frank < frankness) & (talk.turn < 2)
        tells = opens & ~own.told | partner.asks
        moves.top[tells] = top[tells]
        moves.reasons[(each == top) & tells & (explains < 0.6)] = 0
        if issues > 2:
            lowest = issues - 1 - side.stakes[::-1].argmin(axis=0)
            moves.low[:] = np.where(tells & (frank < frankness), lowest, NONE)
        asks = (talk.turn < 2) & ~partner.told & (frankness > 0) & (partner.offers == 0)
        moves.asks[asks] = 0
        moves.offer[asks & ((each != top) | (brief < 0.6))] = NONE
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
