"""`foresight` for a corpus with no acts. Any text can be heard, and the commonest utterances can be said."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....domains.bargain import division
from .....domains.record import Dialogue
from .....domains.view import View
from ...data import Data, Vectors
from ..acts.goals import Goals
from ..acts.tracker import Position, Step, Table
from ..base import Loss, Model, Schema
from ..layers import padded
from ..sides import divides
from ..vocabulary import END, PAD, Vocabulary
from .imagination import choose
from .network import DEAL, NO_DEAL, Imaginable, Network
from .settings import BATCH, ForesightPlay, ForesightSettings
from .splits import own_share, renamings

Tokens = tuple[int, ...]

_LONGEST = 40
_READ_TOGETHER = 48
_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 24, 1000, 4000
_HOPELESS = 0.1
"""Below this chance of a deal, it states that there is none."""


def learn_bank(texts: Iterable[str], size: int) -> dict[str, float]:
    """The commonest texts with their weights. They share evenly the weight of those that are left out."""
    counts = Counter(text for text in texts if text.strip())
    kept = sorted(counts.items(), key=lambda each: (-each[1], len(each[0])))[:size]
    spare = (counts.total() - sum(count for _, count in kept)) / max(1, len(kept))
    return {text: count + spare for text, count in kept}


class Utterances(Imaginable):
    weights: Tensor

    def __init__(self, bank: dict[str, float], vocabulary: Vocabulary, hidden: int, dropout: float) -> None:
        super().__init__()
        self.texts, self._vocabulary = ["", *bank], vocabulary
        self._bank: Tensor | None = None
        self.register_buffer("weights", torch.tensor([0.0, *bank.values()]), persistent=False)
        self.words = nn.Embedding(len(vocabulary), hidden // 2)
        self.lstm = nn.LSTM(hidden // 2, hidden, batch_first=True)
        self.mix = nn.Linear(hidden, hidden)
        self.query = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden))
        self.dropout = nn.Dropout(dropout)

    def tokens(self, text: str) -> Tokens:
        return self._vocabulary.encode(text)[:_LONGEST]

    def _read(self, texts: Sequence[Tokens]) -> Tensor:
        """[texts, H]. Texts of like length are read together."""
        order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
        pooled = []
        for start in range(0, len(order), _READ_TOGETHER):
            tokens, _ = padded([(*texts[n], END) for n in order[start : start + _READ_TOGETHER]], self.weights.device)
            states, _ = self.lstm(self.dropout(self.words(tokens)))  # [B, T, H]
            pooled.append(states.masked_fill((tokens == PAD)[..., None], -1).max(1).values)
        return self.mix(torch.cat(pooled))[torch.tensor(order).argsort()] * 3

    def table(self, said: Sequence[Sequence[Tokens]], playing: bool) -> tuple[list[list[int]], Table]:
        """In training a turn is told from the batch's other turns, so a logit is log(chance here / chance anywhere)."""
        counts = Counter(text for texts in said for text in texts)
        if playing:
            if self._bank is None:
                self._bank = self._read([self.tokens(text) for text in self.texts])
            vectors = torch.cat([self._bank, self._read(list(counts))]) if counts else self._bank
            weights = torch.cat([self.weights, self.weights.new_zeros(len(counts))])
        else:
            self._bank = None
            vectors, weights = self._read([(), *counts]), self.weights.new_tensor([0, *counts.values()])
        numbers = {text: number for number, text in enumerate(counts, len(vectors) - len(counts))}
        return [[numbers[text] for text in texts] for texts in said], Table(vectors, weights.log())

    def logits(self, table: Table, at: Position, context: Tensor) -> Tensor:
        return torch.addmm(table.bias, self.query(context) / math.sqrt(context.shape[1]), table.vectors.T)

    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """A sample without replacement: the likeliest texts would all say much the same."""
        return chances + noise


class Variant(NamedTuple):
    """A dialogue as it was, or with its items renamed."""

    history: list[Step]
    goals: np.ndarray
    """[2, F]"""
    outcome: str
    split: Sequence[int] | None
    """In object division, what the first role takes in a deal."""


def _varied(vectors: Vectors, dialogues: Sequence[Dialogue]) -> Sequence[Dialogue]:
    return [each for dialogue in dialogues for each in renamings(dialogue)] if divides(vectors) else dialogues


class UtteranceForesight(Model[ForesightSettings, Sequence[Variant]]):
    settings_type = ForesightSettings
    play_type = ForesightPlay
    batch_size = 32
    stretches = False

    def __init__(self, settings: ForesightSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.goals = Goals(schema.vectors)
        hidden, dropout = settings.hidden, settings.dropout
        moves = Utterances(dict(schema.extra["utterances"]), self.vocabulary, hidden, dropout)
        self.network = Network(moves, self.goals.width, hidden, dropout, settings.goals, divides(schema.vectors))
        self._texts, self._tokens = moves.texts, moves.tokens

    @classmethod
    def defaults(cls, data: Data) -> Mapping[str, Any]:
        steps = min(max(_EPOCHS * len(data.train) // BATCH, _FEWEST_STEPS), _MOST_STEPS)
        return {"steps": steps, "hidden": 128, "dropout": 0.15, "optimizer": "soap"}

    @classmethod
    def learn_schema(cls, data: Data, settings: ForesightSettings) -> Schema:
        texts = [turn["text"] for each in _varied(data.vectors, data.train) for turn in each["turns"]]
        copies = len(texts) // max(1, sum(len(each["turns"]) for each in data.train))
        tokens = Vocabulary.learn(texts, (settings.min_count - 1) * copies + 1).tokens
        extra = {"utterances": learn_bank(texts, settings.utterances)}
        return Schema(domain=data.domain, vectors=data.vectors, tokens=tokens, extra=extra)

    def initialise(self, data: Data) -> None:
        goals = [self.goals.both(dialogue) for dialogue in _varied(data.vectors, data.train)]
        self.network.learn_goals(torch.from_numpy(np.array(goals)))

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Sequence[Variant]]:
        return [list(map(self._variant, _varied(self.schema.vectors, [each]))) for each in dialogues if each["turns"]]

    def _variant(self, dialogue: Dialogue) -> Variant:
        history = [Step(self.goals.roles[turn["role"]], self._tokens(turn["text"])) for turn in dialogue["turns"]]
        split = dialogue.get("splits", {}).get(division.ROLES[0]) if dialogue["outcome"] == "agreed" else None
        return Variant(history, self.goals.both(dialogue), dialogue["outcome"], split)

    def size(self, example: Sequence[Variant]) -> int:
        return len(example[0].history)

    def loss(self, batch: Sequence[Sequence[Variant]]) -> Loss:
        picks, network = (torch.rand(len(batch)) * self.training).tolist(), self.network
        drawn = [variants[int(pick * len(variants))] for variants, pick in zip(batch, picks, strict=True)]
        steps = network.unroll([each.history for each in drawn], [each.goals for each in drawn])
        parts = {
            "move": F.cross_entropy(network.logits(steps.table, steps.before), steps.moves),
            **network.losses(steps, [each.outcome for each in drawn]),
        }
        figures = {}
        if network.split is not None:
            first = steps.rows.new_tensor([each.split or [-1] * len(division.ITEMS) for each in drawn])
            parts["split"], figures["splits_read"] = self._split_loss(steps.after, first[steps.rows], steps.last)
        figures |= {name: float(part.detach()) for name, part in parts.items()}
        return Loss(torch.stack(list(parts.values())).sum(), len(steps.rows), figures)

    def _split_loss(self, at: Position, first: Tensor, last: Tensor) -> tuple[Tensor, float]:
        """The split is foretold after every turn, and the reading after the last counts as much as all the others.

        Also gives the share of those last readings that are right.
        """
        deals = (first[:, 0] >= 0).nonzero().squeeze(1)
        first, last, reading = first[deals], last[deals], self.network.read_split(at.take(deals))
        surprise = -reading.gather(2, first[..., None]).sum((1, 2))
        right = (reading.argmax(2) == first).all(1)[last]
        loss = sum((surprise[part].sum() / part.sum().clamp(min=1) for part in (last, ~last)), surprise.new_zeros(()))
        return loss, float(right.sum() / max(1, len(right)))

    def _locate(self, views: Sequence[View]) -> tuple[Table, Position]:
        roles = self.goals.roles
        histories = [[Step(roles[turn.role], self._tokens(turn.text)) for turn in view.history] for view in views]
        goals = [self.goals.row(view.role, view.goal.vector, {}) for view in views]
        return self.network.reach(histories, [roles[view.role] for view in views], goals)

    def replies(self, views: Sequence[View], play: ForesightPlay) -> list[str]:
        dividing = self.network.split is not None
        stating = [dividing and bool(view.history) and view.history[-1].text == division.SELECTION for view in views]
        statements = iter(self._statements([view for view, flag in zip(views, stating, strict=True) if flag]))
        talk = iter(self._talk([view for view, flag in zip(views, stating, strict=True) if not flag], play))
        return [next(statements if flag else talk) for flag in stating]

    def _talk(self, views: Sequence[View], play: ForesightPlay) -> list[str]:
        """It avoids a text that was just not understood."""
        if not views:
            return []
        table, at = self._locate(views)
        logits = self.network.logits(table, at)
        for row, view in enumerate(views):
            if view.unclear:
                logits[row, [move for move, text in enumerate(self._texts) if text in view.unclear]] -= 1e3
        chosen = choose(self.network, None, table, at, logits, [view.luck for view in views], play)
        return [self._texts[move] for move in chosen.tolist()]

    def _statements(self, views: Sequence[View]) -> list[str]:
        if not views:
            return []
        _, at = self._locate(views)
        shares = own_share(self.network.read_split(at).argmax(2), at.role, at.goal).tolist()
        deals = self.network.ending(at.state)[:, [DEAL, NO_DEAL]].softmax(1)[:, 0].tolist()
        return [
            division.format_split(share) if deal >= _HOPELESS else division.NO_DEAL
            for share, deal in zip(shares, deals, strict=True)
        ]
