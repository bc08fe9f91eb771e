"""`lookahead` for a corpus with acts: it expects the next K turns' acts, and looks its facts up for its own."""

import random
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....domains.view import Reply, View
from ..base import Schema
from ..decoding import Chance
from ..lookahead_settings import PRESETS, LookaheadPlay, LookaheadSettings
from ..looking_ahead import LooksAhead, show
from .examples import Example
from .model import ActModel
from .steps import act_of
from .tracker import Position, Table, Unrolled
from .wording import Script


class ActLookahead(ActModel[LookaheadSettings], LooksAhead):
    settings_type = LookaheadSettings
    play_type = LookaheadPlay
    presets: ClassVar = PRESETS

    def __init__(self, settings: LookaheadSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.add_look_ahead(settings)
        if settings.alpha:
            self.expect = nn.Linear(settings.hidden, settings.hidden)

    def _context(self, at: Position) -> Tensor:
        return self.look_ahead(self.network.context(at).tanh())[1]

    def _expected(self, table: Table, ahead: Tensor) -> Tensor:
        """The logits [..., M] of the last move of each coming turn. Move 0 stands for the dialogue's end."""
        return self.expect(ahead) @ table.vectors.T / self.settings.hidden**0.5

    def _deliberate(self, batch: Sequence[Example], steps: Unrolled, turns: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """The second and third terms of equation 11."""
        settings, terms = self.settings, {}
        ahead, reply = self.look_ahead(self.network.context(steps.before).tanh())
        if settings.alpha:
            ends = steps.last | (turns != turns.roll(-1))  # [N]: the steps that end a turn.
            later = ends.cumsum(0)[:, None] - ends.long()[:, None] + torch.arange(settings.turns, device=self.device)
            moves, rows = (F.pad(each[ends], (0, settings.turns))[later] for each in (steps.moves, steps.rows))
            coming = moves * (rows == steps.rows[:, None])  # [N, K]
            surprise = F.cross_entropy(self._expected(steps.table, ahead).flatten(0, 1), coming.flatten())
            terms["ahead"] = settings.alpha * settings.turns * surprise
        if settings.beta:
            odds = self.outcome(torch.cat([steps.before.state, reply], 1)).squeeze(1)  # Equation 13.
            achieved = odds.new_tensor([each.outcome == "agreed" for each in batch])[steps.rows]
            terms["state"] = settings.beta * F.binary_cross_entropy_with_logits(odds, achieved)
        return reply, terms

    def replies(self, views: Sequence[View], play: LookaheadPlay) -> list[Reply]:  # pyright: ignore[reportIncompatibleMethodOverride]
        if play.show:
            show((view.role for view in views), self.expected(views))
        return super().replies(views, play)

    @torch.inference_mode()
    def expected(self, views: Sequence[View]) -> list[list[str]]:
        """For each view, the next K turns' last acts in words, its own first; fewer if it expects the end."""
        if not self.settings.alpha:
            return [[] for _ in views]
        _, table, at = self.locate(views)
        found = []
        for numbers in self._expected(table, self.look_ahead(self.network.context(at).tanh())[0]).argmax(2).tolist():
            moves = [self.acts.inventory[number] for number in numbers[: [*numbers, 0].index(0)]]
            unknown = {move.name.partition(" ")[2]: "…" for move in moves if move.is_detail}
            scripts = [Script(move.role, (act,), unknown) for move in moves if (act := act_of(move, unknown))]
            greedy = Chance([0.0] * len(scripts), np.zeros(len(scripts), np.uint64))
            texts = self.voice.say(scripts, greedy, [random.Random(0)] * len(scripts)) if scripts else []
            found.append([text or str(script.acts[0]) for script, text in zip(scripts, texts, strict=True)])
        return found
