"""What imagination needs beyond the next move: what the partner's goal may be, and how a dialogue ends."""

from abc import abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..acts.tracker import Position, Repertoire, Tracker, Unrolled
from .splits import SplitReader

GOES_ON, DEAL, NO_DEAL = range(3)
_ENDINGS = {"agreed": DEAL, "timeout": GOES_ON, "unclear": GOES_ON}

_IMPOSSIBLE = 30.0
_RIVALS = 256
"""How many goals the partner's own is told from."""
_PARTNER_WEIGHT = 0.05


class Imaginable(Repertoire):
    @abstractmethod
    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """[N, M]: which moves to think about first, given their log-probabilities. Minus infinity for never."""

    def clues(self, past: Tensor) -> Tensor | float:
        """[N, F]: the log-odds that these moves give for each fact, beyond what the network reads from its state."""
        return 0.0


class Network(Tracker):
    moves: Imaginable
    pool: Tensor
    """[2, goals, F]: some of each role's goals in the corpus. Imagined partners are drawn from them."""

    def __init__(self, moves: Imaginable, facts: int, hidden: int, dropout: float, pool: int, dividing: bool) -> None:
        super().__init__(moves, facts, hidden, dropout)
        self.register_buffer("pool", torch.zeros(2, pool, facts))
        self.belief = nn.Linear(hidden, facts)
        self.ending = nn.Linear(hidden, 3)
        self.split = SplitReader(hidden, dropout) if dividing else None

    def learn_goals(self, goals: Tensor) -> None:
        super().learn_goals(goals)
        size = self.pool.shape[1]
        self.pool.copy_(goals[torch.randperm(max(len(goals), size))[:size] % len(goals)].transpose(0, 1))

    def odds(self, at: Position) -> Tensor:
        """[N, F]: times a goal, the log-likelihood of the dialogue so far if the partner had that goal."""
        read = self.belief(at.state.detach())  # A state that was trained for this would learn each partner by heart.
        return (read + self.moves.clues(at.past) + _IMPOSSIBLE * at.goal * self.public) / 2

    def read_split(self, at: Position) -> Tensor:
        assert self.split is not None
        return self.split(self.context(at), at.goal)

    def losses(self, steps: Unrolled, outcomes: list[str]) -> dict[str, Tensor]:
        """Of telling the partner's goal from others, and of foretelling each dialogue's outcome."""
        at, pool = steps.before, self.pool
        if self.training:
            pool = pool[:, torch.randint(pool.shape[1], (_RIVALS,))]
        odds = self.odds(at)  # [N, F]
        first, second = (odds @ pool[:, :_RIVALS].mT).unbind()  # [N, rivals] each
        true = (odds * steps.goals[steps.rows, 1 - at.role]).sum(1, keepdim=True)
        partner = -torch.cat([true, torch.where(at.role[:, None] == 0, second, first)], 1).log_softmax(1)[:, 0].mean()
        endings = steps.rows.new_tensor([_ENDINGS.get(outcome, NO_DEAL) for outcome in outcomes])[steps.rows]
        ending = F.cross_entropy(self.ending(steps.after.state), torch.where(steps.last, endings, GOES_ON))
        return {"partner": _PARTNER_WEIGHT * partner, "ending": ending}
