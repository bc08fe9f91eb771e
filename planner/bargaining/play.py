"""Planner against planner."""

from typing import NamedTuple

import numpy as np

from ..chance import random_at
from ..search.masks import Random64
from .belief import Guesses
from .moves import ACCEPT, NONE, Moves
from .side import Side
from .space import Flags, Goals, Numbers, Space
from .talk import Talk
from .turn import choose


class Played(NamedTuple):
    turns: list[tuple[Numbers, Numbers]]
    """For each turn, the dialogues that have it, and the rows of their `Moves`."""
    deals: Numbers
    """[issues, dialogues]: NONE where there is no deal."""
    agreed: Flags

    @property
    def lengths(self) -> Numbers:
        return np.bincount(np.concatenate([live for live, _ in self.turns]))


def play(space: Space, guesses: tuple[Guesses, Guesses], goals: tuple[Goals, Goals], ties: Random64) -> Played:
    """Position t of a dialogue's stream in `ties` serves its turn t."""
    live = np.arange(len(ties))
    talk = Talk(space, guesses, len(live))
    sides = [Side(space, role, each) for role, each in enumerate(goals)]
    turns, deals = [], np.full((len(space.sizes), len(live)), NONE, np.int64)
    while len(live):
        table = choose(talk, sides[talk.speaker], random_at(ties[live], talk.turn))
        turns.append((live, table))
        ending = Moves.of(table).ending
        if (ending != NONE).any():
            deals[:, live[ending == ACCEPT]] = talk.parties[1 - talk.speaker].last[:, ending == ACCEPT]
            rows = np.flatnonzero(ending == NONE)
            live, table, talk, sides = live[rows], table[:, rows], talk.take(rows), [side.take(rows) for side in sides]
        if len(live):
            talk.hear(Moves.of(table))
    return Played(turns, deals, deals[0] != NONE)
