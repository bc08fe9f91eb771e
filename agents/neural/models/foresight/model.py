"""The `foresight` model: how it learns from a corpus, and how it answers a view."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional as F

from .....corpus import Dialogue
from .....domains.bargain import division
from .....simulator import View
from ...data import Data, Vectors
from ...settings import Settings
from ..acts.repertoire import Position, Table
from ..acts.scorer import Acts, Inventory, Talk
from ..base import Loss, Model, Schema
from ..layers import padded
from ..sides import divides
from ..vocabulary import SPECIALS, Vocabulary
from ..words.talker import MAX_WIDTH
from .imagination import ForesightPlay, choose
from .network import DEAL, GOES_ON, NO_DEAL, Network
from .splits import own_share, renamings
from .utterances import Utterances, learn_bank

_BATCH = 48
_FEWEST_STEPS, _MOST_STEPS = 1000, 4000
_BLIND = 0.1
"""The share of acts that are learnt with the goal hidden, which is how the listener has to guess them."""
_RIVALS = 256
"""How many goals the partner's own is told from."""
_PARTNER_WEIGHT = 0.05
_HOPELESS = 0.1
"""Below this chance of a deal, it states that there is none."""


class ForesightSettings(Settings):
    """These suit a corpus with acts. `Foresight.defaults` changes some for one without, and sets `steps`."""

    hidden: int = Field(default=64, ge=2, le=MAX_WIDTH)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    goals: int = Field(default=2048, ge=1, le=1 << 16)
    """How many of each role's goals are kept, to imagine partners from."""
    utterances: int = Field(default=2048, ge=1, le=1 << 16)
    """For a corpus with no acts: how many of its texts can be said."""
    batch_size: int = Field(default=_BATCH, ge=1)
    learning_rate: float = Field(default=4e-3, gt=0)
    weight_decay: float = Field(default=0.05, ge=0)
    min_count: int = Field(default=2, ge=1)


class Example(NamedTuple):
    history: list[tuple[int, Any]]
    """Each turn's role, and what the repertoire makes of the turn."""
    goals: np.ndarray
    """[2, F]"""
    ending: int
    split: Sequence[int] | None
    """In object division, what the first role takes in a deal."""


Variants = Sequence[Example]
"""A dialogue as it was, and then any renamings of it."""


class _Goals:
    """Lays both roles' goal vectors over one list of facts."""

    def __init__(self, vectors: Vectors) -> None:
        names = {role: [fact or f"({role}-{at})" for at, fact in enumerate(facts)] for role, facts in vectors.items()}
        self.roles = {role: number for number, role in enumerate(vectors)}
        self.facts = list(dict.fromkeys(fact for facts in names.values() for fact in facts)) or ["(none)"]
        self._places = {
            role: np.array([self.facts.index(fact) for fact in facts], int) for role, facts in names.items()
        }

    def signs(self, role: str, vector: Sequence[int]) -> np.ndarray:
        signs = np.zeros(len(self.facts), np.int8)
        signs[self._places[role]] = 2 * np.array(vector) - 1
        return signs

    def talks(self, dialogues: Iterable[Dialogue], labelled: bool) -> list[Talk]:
        """Without the turns that were not understood: no history holds those."""
        return [
            Talk(
                [(self.roles[turn["role"]], turn) for turn in dialogue["turns"] if turn["act"] or not labelled],
                np.array([self.signs(role, dialogue["goals"][role]["vector"]) for role in self.roles]),
            )
            for dialogue in dialogues
        ]


def _has_acts(data: Data) -> bool:
    """For both roles. In object division an act only tells a spoken turn from the last one."""
    labelled = {turn["role"] for each in data.train for turn in each["turns"] if turn["act"]}
    return not divides(data.vectors) and labelled == set(data.roles)


def _varied(vectors: Vectors, dialogues: Sequence[Dialogue]) -> Sequence[Dialogue]:
    return [each for dialogue in dialogues for each in renamings(dialogue)] if divides(vectors) else dialogues


class Foresight(Model[ForesightSettings, Variants]):
    settings_type = ForesightSettings
    play_type = ForesightPlay
    batch_size = 32
    stretches = False

    def __init__(self, settings: ForesightSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        self._goals = _Goals(schema.vectors)
        self._labelled, facts = "acts" in schema.extra, self._goals.facts
        hidden, dropout = settings.hidden, settings.dropout
        if self._labelled:
            moves = Acts(Inventory.model_validate(schema.extra["acts"]), facts, hidden)
        else:
            moves = Utterances(dict(schema.extra["utterances"]), self.vocabulary, hidden, dropout)
        self.network = Network(moves, len(facts), hidden, dropout, settings.goals, divides(schema.vectors))

    @classmethod
    def defaults(cls, data: Data) -> Mapping[str, Any]:
        epochs, sizes = (12, {}) if _has_acts(data) else (24, {"hidden": 128, "dropout": 0.15, "optimizer": "soap"})
        return {"steps": min(max(epochs * len(data.train) // _BATCH, _FEWEST_STEPS), _MOST_STEPS), **sizes}

    @classmethod
    def learn_schema(cls, data: Data, settings: ForesightSettings) -> Schema:
        if _has_acts(data):
            inventory = Inventory.learn(_Goals(data.vectors).talks(data.train, labelled=True), data.source)
            tokens, extra = list[str](SPECIALS), {"acts": inventory.model_dump(mode="json")}
        else:
            texts = [turn["text"] for each in _varied(data.vectors, data.train) for turn in each["turns"]]
            copies = len(texts) // max(1, sum(len(each["turns"]) for each in data.train))
            tokens = Vocabulary.learn(texts, (settings.min_count - 1) * copies + 1).tokens
            extra = {"utterances": learn_bank(texts, settings.utterances)}
        return Schema(domain=data.domain, vectors=data.vectors, tokens=tokens, extra=extra)

    def initialise(self, data: Data) -> None:
        network = self.network
        talks = self._goals.talks(_varied(data.vectors, data.train), self._labelled)
        goals = torch.from_numpy(np.array([talk.goals for talk in talks]))  # [dialogues, 2, F]
        drawn = torch.randperm(max(len(goals), self.settings.goals))[: self.settings.goals] % len(goals)
        network.pool.copy_(goals[drawn].transpose(0, 1))
        network.public.copy_((goals[:, 0] == goals[:, 1]).all(0))
        if isinstance(network.moves, Acts):
            network.moves.learn_needs(talks, self._goals.facts)

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Variants]:
        return [found for each in dialogues if (found := self._examples(_varied(self.schema.vectors, [each])))]

    def _examples(self, dialogues: Sequence[Dialogue]) -> list[Example]:
        label = self.network.moves.label
        endings = {"agreed": DEAL, "timeout": GOES_ON, "unclear": GOES_ON}
        return [
            Example(
                [(role, label(role, turn)) for role, turn in talk.turns],
                talk.goals,
                endings.get(dialogue["outcome"], NO_DEAL),
                dialogue.get("splits", {}).get(division.ROLES[0]) if dialogue["outcome"] == "agreed" else None,
            )
            for dialogue, talk in zip(dialogues, self._goals.talks(dialogues, self._labelled), strict=True)
            if talk.turns
        ]

    def size(self, example: Variants) -> int:
        return len(example[0].history)

    def loss(self, batch: Sequence[Variants]) -> Loss:
        picks = (torch.rand(len(batch)) * self.training).tolist()
        return self._loss([variants[int(pick * len(variants))] for variants, pick in zip(batch, picks, strict=True)])

    def _loss(self, batch: Sequence[Example]) -> Loss:
        network, device = self.network, self.device
        goals = torch.from_numpy(np.array([example.goals for example in batch])).to(device).float()  # [B, 2, F]
        table, states, pasts = network.follow([example.history for example in batch], goals[:, 0], playing=False)
        speakers, lengths = padded([[role for role, _ in example.history] for example in batch], device)  # [B, T]
        lengths = lengths.to(device)
        rows, turns = (torch.arange(speakers.shape[1], device=device) < lengths[:, None]).nonzero().T  # [N] each
        role, last = speakers[rows, turns], turns + 1 == lengths[rows]
        before = Position(states[rows, turns], pasts[rows, turns], role, goals[rows, role])
        after = Position(states[rows, turns + 1], pasts[rows, turns + 1], role, before.goal)

        endings = torch.tensor([example.ending for example in batch], device=device)[rows]
        parts = {
            "move": self._move_loss(table, before, after.past[:, -1]),
            "partner": _PARTNER_WEIGHT * self._partner_loss(before, goals[rows, 1 - role]),
            "ending": F.cross_entropy(network.ending(after.state), torch.where(last, endings, GOES_ON)),
        }
        figures = {}
        if network.split is not None:
            first = torch.tensor([example.split or [-1] * len(division.ITEMS) for example in batch], device=device)
            parts["split"], figures["splits_read"] = self._split_loss(after, first[rows], last)
        figures |= {name: float(part.detach()) for name, part in parts.items()}
        return Loss(torch.stack(list(parts.values())).sum(), len(rows), figures)

    def _move_loss(self, table: Table, at: Position, said: Tensor) -> Tensor:
        """A move that the repertoire rules out, as may happen in validation, teaches nothing."""
        if self._labelled and self.training:
            at = at._replace(goal=at.goal * (torch.rand(len(said), 1, device=said.device) >= _BLIND))
        surprise = F.cross_entropy(self.network.logits(table, at), said, reduction="none")  # [N]
        return surprise[surprise.isfinite()].sum() / len(said)

    def _partner_loss(self, at: Position, partner: Tensor) -> Tensor:
        pool = self.network.pool
        if self.training:
            pool = pool[:, torch.randint(pool.shape[1], (_RIVALS,))]
        odds = self.network.odds(at)  # [N, F]
        first, second = (odds @ pool[:, :_RIVALS].mT).unbind()  # [N, rivals] each
        true = (odds * partner).sum(1, keepdim=True)
        return -torch.cat([true, torch.where(at.role[:, None] == 0, second, first)], 1).log_softmax(1)[:, 0].mean()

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

    def _guess(self, histories: Sequence[Sequence[tuple[int, Any]]], roles: Sequence[int]) -> Tensor:
        unknown = torch.zeros(len(roles), len(self._goals.facts), device=self.device)
        return self.network.logits(*self.network.reach(histories, torch.tensor(roles, device=self.device), unknown))

    def locate(self, views: Sequence[View]) -> tuple[Table, Position]:
        """Where each dialogue stands, from the texts of its history and the side's own goal."""
        roles = self._goals.roles
        spoken = [[(roles[turn.role], turn.text) for turn in view.history] for view in views]
        heard = zip(spoken, self.network.moves.hear(spoken, self._guess), strict=True)
        histories = [[(role, turn) for (role, _), turn in zip(*each, strict=True)] for each in heard]
        goal = torch.from_numpy(np.array([self._goals.signs(view.role, view.goal.vector) for view in views]))
        role = torch.tensor([roles[view.role] for view in views])
        return self.network.reach(histories, role.to(self.device), goal.to(self.device).float())

    def replies(self, views: Sequence[View], play: ForesightPlay) -> list[str]:
        dividing = self.network.split is not None
        stating = [dividing and bool(view.history) and view.history[-1].text == division.SELECTION for view in views]
        statements = iter(self._statements([view for view, flag in zip(views, stating, strict=True) if flag]))
        talk = iter(self._talk([view for view, flag in zip(views, stating, strict=True) if not flag], play))
        return [next(statements if flag else talk) for flag in stating]

    def _talk(self, views: Sequence[View], play: ForesightPlay) -> list[str]:
        if not views:
            return []
        moves, (table, at) = self.network.moves, self.locate(views)
        barred = torch.zeros(len(views), len(table.bias), dtype=torch.bool, device=self.device)
        for row, view in enumerate(views):
            for text in view.unclear:
                barred[row, moves.said_by(self._goals.roles[view.role], text)] = True
        chosen = choose(self.network, table, at, barred, [view.luck for view in views], play)
        return [moves.say(move, view.rng) for move, view in zip(chosen.tolist(), views, strict=True)]

    def _statements(self, views: Sequence[View]) -> list[str]:
        if not views:
            return []
        _, at = self.locate(views)
        shares = own_share(self.network.read_split(at).argmax(2), at.role, at.goal).tolist()
        deals = self.network.ending(at.state)[:, [DEAL, NO_DEAL]].softmax(1)[:, 0].tolist()
        return [
            division.format_split(share) if deal >= _HOPELESS else division.NO_DEAL
            for share, deal in zip(shares, deals, strict=True)
        ]
