"""The looking-ahead module of Jiang et al. (2019), which both forms of `lookahead` share."""

import sys
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from ....domains.transcript import printable
from .lookahead_settings import LookaheadSettings


class LooksAhead(nn.Module):
    def add_look_ahead(self, settings: LookaheadSettings) -> None:
        hidden, self._turns = settings.hidden, settings.turns
        self.predict = nn.Linear(2 * hidden, hidden)  # W
        if settings.turns > 1:
            self.ahead_gru = nn.GRUCell(hidden, hidden)
            self.attention = nn.Linear(hidden, 1)  # W^(a)
        if settings.beta:
            self.outcome = nn.Linear(2 * hidden, 1)

    def look_ahead(self, start: Tensor) -> tuple[Tensor, Tensor]:
        """The state of each of the next K turns [B, K, H], and that of the reply [B, H]."""
        forward = [start]
        for _ in range(self._turns - 1):  # Equation 4. The backward half is not known yet.
            forward.append(self.ahead_gru(self.predict(forward[-1].repeat(1, 2)), forward[-1]))
        backward = forward[-1]  # Algorithm 1, line 10.
        turns = [self.predict(backward.repeat(1, 2))]
        for state in reversed(forward[:-1]):
            backward = self.ahead_gru(turns[0], backward)  # Equation 5.
            turns.insert(0, self.predict(torch.cat([state, backward], 1)))  # Equation 6.
        ahead = torch.stack(turns, 1)
        if len(turns) == 1:
            return ahead, turns[0]
        weights = self.attention(ahead).tanh().softmax(1)  # Equations 7 and 8. [B, K, 1]
        return ahead, (weights * ahead).sum(1)  # Equation 9, with W already applied.


def show(roles: Iterable[str], expected: Iterable[Sequence[str]]) -> None:
    for role, turns in zip(roles, expected, strict=True):
        print(printable(f"  ({role} expects: {' | '.join(turns) or 'the end'})"), file=sys.stderr)
