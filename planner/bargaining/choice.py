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

    first, last = path.worth(np.stack([partner.first, partner.last]))
    asked = np.where(partner.offers > 0, last, 1.0)
    conceded = np.where(partner.offers > 0, np.maximum(first - last, 0), 0.0)
    allowed = _allowed_loss(talk, styles_of(side.style), path, bearable, asked, conceded)
    on_table = np.where(partner.offered, side.loss(partner.last), np.inf)
    suits = on_table <= allowed

    matching, most = path.loss_for(asked), np.minimum(allowed, on_table)
    least = np.minimum(np.minimum(np.where(own.offers > 0, side.loss(own.last), most), matching), most)
    deals = np.concatenate([path.deals(least + _LEVELS * (most - least)), path.tight_deals(most)])
    losses, worths = side.loss(deals), path.worth(deals)
    chances = _acceptance(path, partner, deals, np.where(suits, 0.0, USUAL_STEP))
    expected = chances * (np.minimum(bearable, on_table) - losses + K.bonus)
    stuck = (own.repeats >= K.rep) & (most - losses[0] > K.gap) | (turns_left < talk.space.turns * K.end)
    expected = np.where(stuck & ~suits, worths, expected)
    better = suits & (worths >= asked - TINY) & (on_table - losses + worths - asked > K.min)
    expected[len(_LEVELS) :][~(stuck & ~suits | better[len(_LEVELS) :])] = -np.inf
    usable = losses <= np.minimum(most + TINY, bearable)
    chosen, dialogues = np.where(usable, expected + better, -np.inf).argmax(axis=0), np.arange(len(most))
    offer = np.where(usable[chosen, dialogues], deals[chosen, :, dialogues].T, side.favourites)
    loss = losses[chosen, dialogues]

    off_path = (
        (on_table - matching > 1e-4)
        & (loss < on_table)
        & (turns_left > talk.space.turns * K.off)
        & (path.largest_step() < K.big)
    )
    haggles = (
        (off_path | (better & usable).any(axis=0))
        & (turns_left > 1)
        & (own.repeats < 2)
        & (offer != partner.last).any(axis=0)
    )
    haggles &= (offer != own.last).any(axis=0) | ~K.fresh
    takes = suits & ~haggles
    accepts = takes & partner.stands
    leaves = ~accepts & ((turns_left <= 0) | (bearable < 0))
    return Decision(np.where(takes, partner.last, offer), accepts, leaves)


class K:
    bonus = 1e-3
    rep = 1
    gap = 0.12
    end = 0.3
    min = 1e-3
    off = 0.15
    big = 0.25
    fresh = np.True_
    coarse = 0.15
    start = 3
    speed = 0.5
    power = 1


def _allowed_loss(talk: Talk, style: Style, path: Path, bearable: Floats, asked: Floats, conceded: Floats) -> Floats:
    """The most that the speaker will give up in this turn. It is never more than is `bearable`."""
    role, rounds = talk.speaker, max(1, talk.space.turns // 2 - 1)
    own, partner = talk.parties[role], talk.parties[1 - role]
    deadlock = np.minimum(own.repeats, partner.repeats) * K.speed
    along = np.minimum((partner.rounds + deadlock) / rounds / style.pace, 1)
    along -= style.lateness * along * (1 - along)
    share = style.opening + (style.settling - style.opening) * along
    share = np.maximum(np.minimum(share, style.opening - style.echo * conceded), style.settling)

    trust = np.minimum((conceded + np.maximum(path.largest_step() - K.coarse, 0) * 3) / CONCEDED, 1)
    share = np.maximum(share, FIRM + (share - FIRM) * trust)
    late = trust * np.clip((talk.turn + 2 * deadlock + K.start - rounds) / rounds, 0, 1) ** K.power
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
