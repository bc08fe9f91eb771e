"""What a turn of a bargain says, as one column of numbers."""

from typing import NamedTuple

import numpy as np

from .space import Flags, Numbers

NONE = -1
"""In place of an issue or a value that is not named."""
ACCEPT, WALK_AWAY = 0, 1
REJECT, HOLD = 0, 1


class Moves(NamedTuple):
    """One turn in each dialogue. All that is not said is NONE."""

    ending: Numbers
    """ACCEPT or WALK_AWAY."""
    stance: Numbers
    """REJECT or HOLD."""
    top: Numbers
    """The issue that matters most to the speaker."""
    low: Numbers
    """The one that matters least."""
    asks: Numbers
    """0 if it asks what matters to the partner."""
    gives: Numbers
    gets: Numbers
    """The two issues of a trade."""
    reasons: Numbers
    """[issues, dialogues]: where it says that it needs an issue, 0 for the first that it names, and so on."""
    prefers: Numbers
    """[issues, dialogues]: the values that it likes best."""
    offer: Numbers
    """[issues, dialogues]"""

    @classmethod
    def of(cls, table: Numbers) -> "Moves":
        """From rows in the order of the fields. The fields are views of them."""
        single = cls._fields.index("reasons")
        return cls(*table[:single], *table[single:].reshape(3, -1, table.shape[1]))

    @classmethod
    def blank(cls, issues: int, dialogues: int) -> Numbers:
        """The rows of turns that say nothing."""
        return np.full((cls._fields.index("reasons") + 3 * issues, dialogues), NONE, np.int64)

    @property
    def whole(self) -> Flags:
        """Where the offer names every issue."""
        return (self.offer != NONE).all(axis=0)
