"""The look-ahead model of Jiang et al. (2019). docs/lookahead.md says how each unclear equation is read."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....corpus import Dialogue
from .....simulator import View
from ...data import Data
from ..base import Loss, Schema, Update
from ..decoding import Chance, State, decode
from ..gru import RaggedGRU, ranges
from ..layers import EMBEDDING_SPREAD, embedding
from ..lookahead_settings import PRESETS, LookaheadPlay, LookaheadSettings
from ..looking_ahead import LooksAhead, show
from ..sides import Side, seen, sides
from ..vocabulary import END, ME
from .talker import Talker
from .word2vec import word2vec

Sides = tuple[Side, ...]
"""The sides of one dialogue."""


class Utterances(NamedTuple):
    """A batch's U distinct texts, as the language model read them. Their N tokens stand one text after another."""

    states: Tensor  # [N, H]
    next_tokens: Tensor  # [N]
    starts: np.ndarray  # [U]
    lengths: np.ndarray  # [U]


class Encoded(NamedTuple):
    """B samples: points of dialogues at which a side speaks."""

    utterances: Utterances
    coming: np.ndarray  # The next K utterances; past the dialogue's end, the empty one. [B, K]
    current: Tensor  # h^(c) [B, H]
    ahead: Tensor  # W h_k^(l) [B, K, H]
    reply: Tensor  # W r [B, H]


class LanguageModel(nn.Module):
    """GRU^(c) and the embeddings, which both encode and decode (section 3.3)."""

    def __init__(self, words: int, width: int, hidden: int) -> None:
        super().__init__()
        self.words = embedding(words, width)
        self.gru = RaggedGRU(width, hidden)
        self.prefix = nn.Linear(hidden, hidden)
        self.turn = nn.Linear(hidden, 2 * hidden)
        self.out = nn.Linear(hidden, width)
        self.bias = nn.Parameter(torch.zeros(words))

    def logits(self, prefixes: Tensor, turns: Tensor) -> Tensor:
        """Equation 10, from `prefix` of the words so far [N, H] and `turn` of the turn's state [N, 2H]."""
        scale, shift = turns.chunk(2, 1)
        mixed = self.out(F.gelu(torch.addcmul(shift, prefixes, 1 + scale)))  # [N, E]
        return F.linear(mixed, self.words.weight, self.bias)  # [N, V]

    def surprise(self, utterances: Utterances, chosen: np.ndarray, turns: Tensor) -> Tensor:
        """The negative log-likelihood of each chosen utterance [B], given its turn's state [B, H]."""
        lengths = utterances.lengths[chosen]
        tokens = torch.from_numpy(ranges(utterances.starts[chosen], lengths)).to(turns.device)
        owners = torch.from_numpy(np.repeat(np.arange(len(chosen)), lengths)).to(turns.device)
        prefixes = self.prefix(utterances.states).index_select(0, tokens)
        logits = self.logits(prefixes, self.turn(turns).index_select(0, owners))
        each = F.cross_entropy(logits, utterances.next_tokens[tokens], reduction="none")
        return each.new_zeros(len(chosen)).index_add(0, owners, each)

    def say(self, turns: Tensor, chance: Chance | None = None, *, may_be_empty: bool = False) -> list[list[int]]:
        def step(tokens: Tensor, state: State) -> tuple[Tensor, State]:
            hidden = self.gru(self.words(tokens), state[0])
            return self.logits(self.prefix(hidden), state[1]), (hidden, state[1])

        first = torch.full((len(turns),), ME, device=turns.device)
        return decode(step, first, (torch.zeros_like(turns), self.turn(turns)), chance, may_be_empty=may_be_empty)


class Lookahead(Talker[LookaheadSettings, Sides], LooksAhead):
    settings_type = LookaheadSettings
    play_type = LookaheadPlay
    presets: ClassVar = PRESETS
    division_defaults: ClassVar = {"steps": 4000, "batch_size": 16, "min_count": 5}

    def __init__(self, settings: LookaheadSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        width, hidden = settings.embedding, settings.hidden
        self.language = LanguageModel(len(self.vocabulary), width, hidden)
        self.facts = embedding(self.numbering.count, width)
        self.goal_gru = RaggedGRU(width, settings.goal_hidden)
        self.history_gru = RaggedGRU((width if settings.history == "mean" else hidden) + 1, hidden)
        self.join = nn.Linear(settings.goal_hidden + 2 * hidden, hidden)
        self.dropout = nn.Dropout(settings.dropout)
        self.add_look_ahead(settings)

    def initialise(self, data: Data) -> None:
        if self.settings.word2vec:
            texts = (line.text for side in sides(data.train) for line in side.talk if line.mine)
            vectors = word2vec(list(map(self.vocabulary.encode, texts)), len(self.vocabulary), self.settings.embedding)
            self.language.words.weight.detach().copy_(vectors * EMBEDDING_SPREAD)

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Sides]:
        return [both for dialogue in dialogues if (both := tuple(sides([dialogue])))]

    def size(self, example: Sides) -> int:
        return max(len(line.text) for line in example[0].lines)

    def _tensor(self, numbers: Sequence[int] | np.ndarray) -> Tensor:
        return torch.from_numpy(np.asarray(numbers, np.int64)).to(self.device)

    def _read(self, texts: Sequence[str]) -> tuple[Utterances, Tensor, Tensor]:
        """Equation 3. Also gives each text's last state [U, H], and what stands for it in the history."""
        rows = [self.vocabulary.encode(text) for text in texts]
        lengths = np.array([len(row) + 1 for row in rows])
        starts = lengths.cumsum() - lengths
        tokens = self._tensor([token for row in rows for token in (ME, *row)])  # [N]
        states = self.dropout(self.language.gru.read(self.dropout(self.language.words(tokens)), lengths))  # [N, H]
        last = states.index_select(0, self._tensor(starts + lengths - 1))
        averaged = self.settings.history == "mean"
        summaries = F.embedding_bag(tokens, self.language.words.weight, self._tensor(starts)) if averaged else last
        next_tokens = self._tensor([token for row in rows for token in (*row, END)])
        return Utterances(states, next_tokens, starts, lengths), last, summaries

    def _encode(self, known: Sequence[Side], points: Sequence[tuple[int, int]]) -> Encoded:
        """A point is a side's number, and how many of its lines have been said. Nothing later reaches its states."""
        numbers = {"": 0}  # The empty utterance opens each dialogue, and stands for the turns after its end.
        rows = [[0, *(numbers.setdefault(line.text, len(numbers)) for line in side.talk)] for side in known]
        utterances, last, summaries = self._read(list(numbers))
        owners, said = np.array(points).T  # [B] each

        goals = [self.numbering.of(side) for side in known]
        sizes = np.array([len(goal) for goal in goals])
        goal_states = self.goal_gru.read(self.facts(self._tensor(list(chain(*goals)))), sizes)  # Equation 1.
        goal = goal_states.index_select(0, self._tensor((sizes.cumsum() - 1)[owners]))

        lines, counts = np.concatenate(rows), np.array([len(row) for row in rows])
        speakers = self._tensor([each for side in known for each in (0, *(2 * line.mine - 1 for line in side.talk))])
        inputs = torch.cat([summaries.index_select(0, self._tensor(lines)), speakers[:, None]], 1)
        at = (counts.cumsum() - counts)[owners] + said  # Where each point's current utterance stands in `lines`.
        history = self.history_gru.read(inputs, counts).index_select(0, self._tensor(at - (said > 0)))  # Equation 2.
        current = last.index_select(0, self._tensor(lines[at]))

        offsets = np.arange(1, self.settings.turns + 1)
        coming = lines.take(at[:, None] + offsets, mode="clip") * (said[:, None] + offsets < counts[owners, None])
        start = self.join(torch.cat([goal, history, current], 1)).tanh()  # [B, H]
        return Encoded(utterances, coming, current, *self.look_ahead(start))

    def _samples(self, batch: Sequence[Sides]) -> tuple[Encoded, Tensor]:
        """One sample for each turn (section 4.2), and whether its dialogue reached a deal [B]."""
        known = list(chain(*batch))
        points = [(number, at) for number, side in enumerate(known) for at, line in enumerate(side.talk) if line.mine]
        return self._encode(known, points), self._tensor([known[number].achieved for number, _ in points]).float()

    def _terms(self, batch: Sequence[Sides], wanted: Sequence[str]) -> Loss:
        """The sum of these terms of equation 11, for each token of the replies."""
        (utterances, coming, current, ahead, reply), achieved = self._samples(batch)
        weights = {"ahead": self.settings.alpha, "state": self.settings.beta}
        terms: dict[str, Tensor] = {}
        if "language" in wanted:
            terms["language"] = self.language.surprise(utterances, coming[:, 0], torch.zeros_like(reply)).sum()
        if "reply" in wanted:
            terms["reply"] = self.language.surprise(utterances, coming[:, 0], reply).sum()
        if "ahead" in wanted and self.settings.alpha:
            # One of each sample's K turns, drawn evenly, has the same mean as all of them at a K-th of the cost.
            count = self.settings.turns if self.training and not self.settings.alternate else 1
            kept = np.arange(0, coming.size, count) + torch.randint(count, (coming.size // count,)).numpy()
            turns = ahead.flatten(0, 1).index_select(0, self._tensor(kept))
            terms["ahead"] = count * self.language.surprise(utterances, coming.flatten()[kept], turns).sum()
        if "state" in wanted and self.settings.beta:
            odds = self.outcome(torch.cat([current, reply], 1)).squeeze(1)  # Equation 13.
            terms["state"] = F.binary_cross_entropy_with_logits(odds, achieved, reduction="sum")
        if "split" in wanted and self.reader:
            terms["split"] = self.reader.surprise(list(chain(*batch)))
        tokens = int(utterances.lengths[coming[:, 0]].sum())
        value = torch.stack([weights.get(name, 1) * term for name, term in terms.items()]).sum() / tokens
        return Loss(
            value, tokens, {} if self.training else {name: each.item() / tokens for name, each in terms.items()}
        )

    def loss(self, batch: Sequence[Sides]) -> Loss:
        return self._terms(batch, ("reply", "ahead", "state", "split"))

    def updates(self, batch: Sequence[Sides]) -> Iterator[Update]:
        if not self.settings.alternate:
            yield Update(self.loss(batch))
            return
        language = list(self.language.parameters())
        others = [each for name, each in self.named_parameters() if not name.startswith("language.")]
        yield Update(self._terms(batch, ("language",)), language, recorded=False)  # Algorithm 1, lines 3 and 4.
        yield Update(self._terms(batch, ("reply", "ahead", "split")), others)  # The E-step, lines 5 to 14.
        yield Update(self._terms(batch, ("reply", "ahead")), language, recorded=False)  # The M-step, 15 and 16.
        if self.settings.beta:
            yield Update(self._terms(batch, ("state",)))  # Lines 17 and 18.

    def _now(self, known: Sequence[Side]) -> Encoded:
        return self._encode(known, [(number, len(side.talk)) for number, side in enumerate(known)])

    def talk(self, known: Sequence[Side], chance: Chance, play: LookaheadPlay) -> list[list[int]]:
        encoded = self._now(known)
        if play.show:
            show((side.role for side in known), self._worded(encoded.ahead))
        return self.language.say(encoded.reply, chance)  # Equation 12.

    @torch.inference_mode()
    def expected(self, views: Sequence[View]) -> list[list[str]]:
        """For each view, the next K turns as the model predicts them, its own first; fewer if it expects the end."""
        return self._worded(self._now([seen(view) for view in views]).ahead)

    def _worded(self, ahead: Tensor) -> list[list[str]]:
        said = self.language.say(ahead.flatten(0, 1), may_be_empty=True)
        texts, count = [self.vocabulary.decode(tokens) for tokens in said], self.settings.turns
        rows = [[*texts[start : start + count], ""] for start in range(0, len(texts), count)]
        return [row[: row.index("")] for row in rows]
