"""How much a side will give up by now: by its style at first, and more as the end nears if its partner has conceded."""

import numpy as np

from .path import Path
from .space import Floats
from .styles import Style
from .talk import Talk

FIRM = 0.65
"""The least share that it claims from a partner who has not conceded."""
CLOSING = 0.3
"""The least share that it claims at the very end, from one who has."""
MARGIN = 0.0
"""How far it then allows its estimate of the partner's walk-away value to be too low."""
CONCEDED = 0.15
"""A partner has fully conceded once it has given up this part of its points."""
COARSE = 0.15
"""Where one step costs both sides more than this, a partner is excused for not having taken it."""
START = 3


def allowed_loss(talk: Talk, style: Style, path: Path, bearable: Floats, first: Floats, asked: Floats) -> Floats:
    """Never more than is `bearable`. The partner's `first` offer and its last, `asked`, are in its own worth."""
    role, rounds = talk.speaker, max(1, talk.space.turns // 2 - 1)
    own, partner = talk.parties[role], talk.parties[1 - role]
    deadlock, conceded = np.minimum(own.repeats, partner.repeats), np.maximum(first - asked, 0)
    along = np.minimum((partner.rounds + deadlock / 2) / rounds / style.pace, 1)
    along -= style.lateness * along * (1 - along)
    share = style.opening + (style.settling - style.opening) * along
    share = np.maximum(np.minimum(share, style.opening - style.echo * conceded), style.settling)

    trust = np.minimum((conceded + 3 * np.maximum(path.largest_step() - COARSE, 0)) / CONCEDED, 1)
    share = np.maximum(share, FIRM + (share - FIRM) * trust)
    late = trust * np.minimum(np.maximum(talk.turn + deadlock + START - rounds, 0) / rounds, 1)
    share += (CLOSING - share) * late
    usual, highest = talk.space.priors[1 - role].walk_away
    needed = np.minimum(usual * along + (highest + MARGIN - usual * along) * late, asked)
    return bearable - share * np.maximum(bearable - path.loss_for(needed), 0)
