"""Where bargains stand, as far as both sides know."""

import copy

import numpy as np

from .belief import Belief, Guesses
from .moves import NONE, REJECT, Moves
from .space import Flags, Numbers, Space


class Party:
    """What one role has said so far."""

    def __init__(self, guesses: Guesses, dialogues: int) -> None:
        self.belief = Belief(guesses, dialogues)
        self.first, self.previous, self.last = np.full((3, len(guesses.curves), dialogues), NONE, np.int64)
        """[issues, dialogues]: its offers. A partial one is filled in from the partner's last, if there is one."""
        self.offers, self.rounds, self.repeats = np.zeros((3, dialogues), np.int64)
        """Its whole offers; its turns with an offer or a refusal; and how often in a row its offer was the same."""
        self.offered, self.stands, self.asks, self.has_needs = np.zeros((4, dialogues), np.bool_)
        """Whether its last turn made `last`, did so in full, and asked; and whether it has ever shown a need."""
        self.top = np.full(dialogues, NONE)
        """The issue that it last said matters most."""

    @property
    def told(self) -> Flags:
        return self.top != NONE

    def take(self, rows: Numbers) -> "Party":
        some = copy.copy(self)
        for name, held in vars(self).items():
            setattr(some, name, held.take(rows) if isinstance(held, Belief) else held[..., rows])
        return some


class Talk:
    """The roles take turns, and every dialogue has had `turn` of them."""

    def __init__(self, space: Space, guesses: tuple[Guesses, Guesses], dialogues: int) -> None:
        self.space = space
        self.turn = 0
        self.parties = [Party(each, dialogues) for each in guesses]

    @property
    def speaker(self) -> int:
        return self.turn % 2

    def take(self, rows: Numbers) -> "Talk":
        """A copy of some dialogues."""
        some = copy.copy(self)
        some.parties = [party.take(rows) for party in self.parties]
        return some

    def hear(self, moves: Moves) -> None:
        """Add the speaker's turn."""
        role = self.speaker
        party, partner = self.parties[role], self.parties[1 - role]
        named, whole = moves.offer != NONE, moves.whole
        offering = named.any(axis=0)

        party.belief.hear_values(moves, party.offers)
        before, now = self.space.heights(role, party.belief.curves, np.stack([party.last, moves.offer]))
        drops = (np.where(party.offers > 0, before, 1) - now) * whole
        party.belief.hear_talk(moves, (2 * now - 1) * (named & ~whole), ~party.has_needs)
        party.has_needs = party.has_needs | offering | (moves.reasons != NONE).any(axis=0) | (moves.top != NONE)
        party.belief.hear_offer(moves.offer, drops, party.offers == 0, self.space.routes[role], partner.belief)

        filled = np.where(named, moves.offer, partner.last)
        party.offered = offering & (filled != NONE).all(axis=0)
        same = (filled == party.last).all(axis=0)
        party.repeats = np.where(party.offered & ~same, 0, party.repeats + 1)
        party.previous = np.where(party.offered, party.last, party.previous)
        party.last = np.where(party.offered, filled, party.last)
        party.first = np.where(party.first == NONE, party.last, party.first)
        party.offers = party.offers + party.offered
        party.rounds = party.rounds + (offering | (moves.stance == REJECT))
        party.stands, party.asks = whole, moves.asks != NONE
        party.top = np.where(moves.top != NONE, moves.top, party.top)
        self.turn += 1
