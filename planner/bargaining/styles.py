"""Ways of bargaining. A share is the part that a side claims of the most that it thinks it could gain."""

from typing import NamedTuple

import numpy as np

from .space import Numbers


class Style(NamedTuple):
    opening: float
    """The share that it asks for first."""
    settling: float
    """The share that it comes down to, before the end is near."""
    pace: float
    """The part of the talk that this takes."""
    lateness: float
    """At 0 it concedes evenly. Towards 1 it concedes late, and towards -1 early."""
    echo: float
    """How much of its partner's concessions it returns at once."""
    frankness: float
    """The chance that it tells its priorities unasked, and that it explains a trade."""


STYLES = {
    "tough": Style(opening=1.0, settling=0.65, pace=0.6, lateness=0.5, echo=0.0, frankness=0.0),
    "yielding": Style(opening=0.85, settling=0.45, pace=0.45, lateness=-0.5, echo=0.0, frankness=0.6),
    "reciprocating": Style(opening=0.95, settling=0.55, pace=0.6, lateness=0.3, echo=1.0, frankness=0.3),
    "cooperative": Style(opening=0.85, settling=0.55, pace=0.4, lateness=0.0, echo=0.5, frankness=1.0),
}

_TABLE = np.array(list(STYLES.values())).T


def styles_of(numbers: Numbers) -> Style:
    """For positions in STYLES, a style whose fields are arrays."""
    return Style(*_TABLE[:, numbers])
