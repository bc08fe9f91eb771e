"""`foresight` for a corpus with acts."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...data import Data
from ..acts.choice import Draft
from ..acts.examples import Example
from ..acts.goals import Goals
from ..acts.model import ActModel
from ..acts.scorer import GAIN, Acts, Inventory
from ..acts.tracker import Position, Table, Unrolled
from ..acts.voice import Voice
from ..sides import has_acts
from .imagination import choose
from .network import Imaginable, Network
from .phrasebook import Phrasebook
from .settings import ForesightPlay, ForesightSettings

_CERTAIN = 8.0
"""The log-odds that a need gives."""


class ImaginableActs(Acts, Imaginable):
    def __init__(self, inventory: Inventory, goals: Goals, hidden: int) -> None:
        super().__init__(inventory, goals, hidden)
        self.hints = nn.Parameter(torch.zeros(self.kind_vectors.num_embeddings, 2 * self.lookups.shape[1]))

    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """Moves that the corpus's speakers might have said: the best of each likely kind, and then its rivals."""
        kinds, odds = self.kinds.expand_as(chances), chances.exp()  # [N, M] each
        mass = self.by_kind(odds)  # [N, kinds]
        best = torch.zeros_like(mass).scatter_reduce(1, kinds, odds, "amax").gather(1, kinds)  # [N, M]
        likely = (mass >= doubt * mass.amax(1, keepdim=True)).gather(1, kinds) & (odds >= doubt * best)
        return torch.where(likely, odds + (odds == best), -math.inf)

    def clues(self, past: Tensor) -> Tensor:
        """What the moves need, and what each kind of move has been found to tell about the facts that it touches."""
        before = F.pad(past, (1, 0))[:, :-1]  # [N, T]
        touched = torch.cat([self.lookups[past], self.lookups[before]], 2).flatten(1)  # [N, T * 2L]
        hints = F.embedding(self.kinds[past], self.hints) * (past > 0)[..., None]  # [N, T, 2L]
        found = hints.new_zeros(len(past), self.needs.shape[1] + 1).scatter_add(1, touched, hints.flatten(1))
        return GAIN * found[:, :-1] + _CERTAIN * F.embedding_bag(past, self.needs, mode="sum").sign()


class ActForesight(ActModel[ForesightSettings]):
    settings_type = ForesightSettings
    play_type = ForesightPlay
    batch_size = 32
    network: Network

    @classmethod
    def suits(cls, data: Data) -> bool:
        """Too many acts are refused: a few thousand whole utterances could not stand in for them."""
        return has_acts(data)

    def _network(self, inventory: Inventory) -> Network:
        settings = self.settings
        acts = ImaginableActs(inventory, self.goals, settings.hidden)
        return Network(acts, self.goals.width, settings.hidden, settings.dropout, settings.goals, dividing=False)

    def _voice(self) -> Voice:
        extra = self.schema.extra
        return super()._voice() if "wording" in extra else Phrasebook(self.acts.inventory, extra["acts"])

    def _deliberate(self, batch: Sequence[Example], steps: Unrolled, turns: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        return self.network.context(steps.before), self.network.losses(steps, [each.outcome for each in batch])

    def _choose(
        self, table: Table, at: Position, allowed: Tensor, drafts: Sequence[Draft], play: ForesightPlay
    ) -> Tensor:
        """It imagines only where the goals alone say how a dialogue goes on. Elsewhere it imitates the corpus."""
        if self.goals.has_points or self.pointers:
            return super()._choose(table, at, allowed, drafts, play)
        barred = torch.zeros_like(allowed)
        for row, draft in enumerate(drafts):
            if texts := draft.view.unclear:
                for evidence in self.voice.evidence([draft.scene.role] * len(texts), texts):
                    barred[row] |= torch.from_numpy(evidence.fit == evidence.fit.max()).to(self.device)
        logits = self.acts.logits(table, at, self.network.context(at), allowed)
        luck = [draft.view.luck + draft.steps for draft in drafts]
        return choose(self.network, self.floor, table, at, torch.where(barred, logits - 1e3, logits), luck, play)
