"""How much a side will give up by now: what its style and the clock suggest, but never far ahead of its partner."""

import numpy as np

from .path import Path
from .space import Floats
from .styles import STYLES, Style
from .talk import Talk

CLOSING = 0.5
"""The share that every style comes down to as the end nears."""
SLACK = 0.08
"""What it then gives up beyond that, since its estimates may be wrong. The last exchange adds half of it."""
LEAD, HEEDLESS_LEAD = 0.33, 0.1
"""How far a tough side goes beyond its partner, where 1 is the way from a side's best deal to its walk-away value."""
CONCEDED = 0.15
"""A partner that has given up this part of its points is met all the way in the last exchange."""
COARSE = 0.15
"""Where one step costs both sides more than this, a deadlock is no sign of bad faith."""


def is_last_exchange(talk: Talk) -> bool:
    return talk.space.turns - talk.turn <= 3


def allowed_loss(talk: Talk, style: Style, path: Path, bearable: Floats, first: Floats, asked: Floats) -> Floats:
    """Never more than is `bearable`. The partner's `first` offer and its last, `asked`, are in its own worth."""
    conceded = np.maximum(first - asked, 0)
    deadlock = np.minimum(talk.parties[0].repeats, talk.parties[1].repeats)
    usual, highest = talk.space.priors[1 - talk.speaker].walk_away
    partner, rounds = talk.parties[1 - talk.speaker], max(1, talk.space.turns // 2 - 1)

    along = np.minimum((partner.rounds + deadlock / 2) / rounds / style.pace, 1)
    along -= style.lateness * along * (1 - along)
    share = style.opening + (style.settling - style.opening) * along
    share = np.maximum(np.minimum(share, style.opening - style.echo * conceded), style.settling)
    late = np.minimum(np.maximum(talk.turn + deadlock + 4 - rounds, 0) / rounds, 1)
    share += np.minimum(CLOSING - share, 0) * late
    needed = np.minimum(usual * along + (highest - usual * along) * late, asked)
    excused = np.maximum(path.largest_step() - COARSE, 0) * np.minimum(deadlock, 3)
    slack = SLACK * (1.5 if is_last_exchange(talk) else late)
    wished = bearable - np.maximum(share * (bearable - path.loss_for(needed)) - slack - excused * late, 0)

    # A concession buys little from a partner who tells nothing, and whose offers take no account of one's own.
    heeds = partner.told | (partner.belief.lapses < 2)
    matched = (1 - asked) / max(1 - usual, 0.05)
    lead = (STYLES["tough"].settling - style.settling) / 2 + 0.06 * deadlock
    fair = np.where(heeds, matched + LEAD, matched / 2 + HEEDLESS_LEAD) + lead
    if is_last_exchange(talk):
        fair += np.minimum(conceded / CONCEDED, 1) * 2 + 0.1
    return np.minimum(wished, bearable * fair + excused)
