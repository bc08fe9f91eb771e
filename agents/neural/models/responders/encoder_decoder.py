"""What `rnn` and `transformer` share: their input, and one softmax over generating and copying."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from .....corpus.datasets.babi_knowledge import completed
from ...data import Data
from ...settings import Optimizer, Settings
from ..base import Loss, Schema
from ..decoding import Chance, State, Step, decode
from ..layers import embedding
from ..vocabulary import END, ME, PAD, PARTNER, UNKNOWN, tokenize
from .beam import search
from .responder import Heat, Responder, learn_habits, learn_tokens
from .sources import MATCH_FEATURES, Batch, Grid, Reader, Source, results_text
from .talks import Talk, talks

_NEVER = -1e4
_MOST_PAIRS = 4_000_000
"""A batch is cut into parts with at most so many pairs of tokens, or of one talk."""


class EncoderDecoderSettings(Settings):
    batch_size: int = Field(default=8, ge=1)
    optimizer: Optimizer = "soap"
    learning_rate: float = Field(default=5e-3, gt=0)
    check_every: int = Field(default=300, ge=1)
    patience: int = Field(default=0, ge=0)
    min_count: int = Field(default=2, ge=1)
    """Applies to words that no reply holds."""
    embedding: int = Field(default=64, ge=1, le=4096)
    hidden: int = Field(default=128, ge=2, le=4096, multiple_of=2)
    dropout: float = Field(default=0.1, ge=0, lt=1)
    copying: bool = True
    match_features: bool = True
    teacher_forcing: float = Field(default=1.0, ge=0, le=1)
    """The share of training replies whose inputs are the true words. The others get the model's own."""
    summed: bool = False
    """Whether the gradient is that of a reply's summed loss, not of a token's mean."""
    rows: int = Field(default=2, ge=0)
    """So many rows of each API call's results are read."""
    beam: int = Field(default=3, ge=1, le=64)


S = TypeVar("S", bound=EncoderDecoderSettings)


class Decoded(NamedTuple):
    states: Tensor
    """[N, H]"""
    attention: Tensor | None = None
    """[B, W, T]"""


class EncoderDecoder(Responder[S, Source]):
    @classmethod
    def learn_schema(cls, data: Data, settings: S) -> Schema:
        learnt = list(talks(data.train))
        results, heard, said = zip(*(each for talk in learnt for each in talk.exchanges), strict=True)
        heard += tuple(results_text(lines, settings.rows) for lines in results if lines)
        tokens, spoken = learn_tokens(said, heard, tokenize, settings.min_count)
        extra = {"knowledge": completed(data.knowledge, data.train), "spoken": spoken, **learn_habits(learnt)}
        return Schema(domain=data.domain, vectors=data.vectors, tokens=tokens, extra=extra)

    def __init__(self, settings: S, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.reader = Reader(self.vocabulary, self.numbering, self.knowledge, settings.rows)
        self.words = embedding(self.reader.count, settings.embedding)
        self.source_width = settings.embedding + MATCH_FEATURES * settings.match_features
        self.out = nn.Linear(settings.hidden, settings.embedding)
        self.bias = nn.Parameter(torch.zeros(self.spoken))
        self.copy_key = nn.Linear(settings.hidden, settings.hidden) if settings.copying else None
        self.dropout = nn.Dropout(settings.dropout)

    @abstractmethod
    def encode(self, batch: Batch, inputs: Tensor) -> State:
        """From the embedded tokens to their states [B, T, H], and whatever else the decoder needs.

        A token's state must depend on no later segment.
        """

    @abstractmethod
    def read_replies(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor) -> Decoded:
        """The decoder on all the positions of all replies at once."""

    @abstractmethod
    def start(self, batch: Batch, encoded: State) -> State:
        """The decoder's state before each reply."""

    @abstractmethod
    def advance(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor, state: State) -> tuple[Tensor, State]:
        """The decoder on one position of each reply."""

    def copy_scores(self, batch: Batch, keys: Tensor, grid: Grid, states: Tensor) -> Tensor:
        return grid.spread(states * states.shape[1] ** -0.5) @ keys.mT  # [B, W, T]

    def example(self, talk: Talk) -> Source:
        return self.reader.source(talk)

    def size(self, example: Source) -> int:
        return len(example.tokens)

    def _parts(self, sources: Sequence[Source]) -> Iterator[Batch]:
        start, longest = 0, 0
        for number, source in enumerate(sources):
            longest = max(longest, len(source.tokens))
            if number > start and (number - start + 1) * longest**2 > _MOST_PAIRS:
                yield Batch(sources[start:number], self.device)
                start, longest = number, len(source.tokens)
        yield Batch(sources[start:], self.device)

    def _encoded(self, batch: Batch) -> tuple[State, Tensor | None]:
        inputs = self.dropout(self.words(batch.tokens))
        if self.settings.match_features:
            inputs = torch.cat([inputs, F.one_hot(batch.matches, MATCH_FEATURES)], 2)
        encoded = self.encode(batch, inputs)
        return encoded, self.copy_key(encoded[0]).tanh() if self.copy_key else None

    def _embedded(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.words(tokens.masked_fill(tokens >= len(self.vocabulary), UNKNOWN)))

    def _chances(self, batch: Batch, keys: Tensor | None, grid: Grid, states: Tensor) -> Tensor:
        """The log-probability of generating each token, and then of copying each of the talk's. [N, V + T]"""
        logits = F.linear(self.out(states), self.words.weight[: self.spoken], self.bias)
        if keys is None:
            return logits.log_softmax(1)
        barred = grid.hidden | (batch.copies == PAD)[:, None]
        copying = self.copy_scores(batch, keys, grid, states).masked_fill(barred, _NEVER)
        return torch.cat([logits, grid.gather(copying)], 1).log_softmax(1)

    def _stepper(
        self, batch: Batch, encoded: State, keys: Tensor | None, replies: np.ndarray
    ) -> tuple[Step, Tensor, State]:
        """What a search needs to decode these replies."""
        width = len(self.vocabulary) + max(len(source.unknown) for source in batch.sources)

        def step(tokens: Tensor, state: State) -> tuple[Tensor, State]:
            grid = Grid(batch, state[0].cpu().numpy())
            states, after = self.advance(batch, encoded, grid, self._embedded(tokens), state[1:])
            chances = self._chances(batch, keys, grid, states)
            if keys is not None:
                chances = chances.exp()
                merged = F.pad(chances[:, : self.spoken], (0, width - self.spoken))
                chances = merged.scatter_add_(1, batch.copies[grid.owners], chances[:, self.spoken :]).log_()
            return chances, (state[0], *after)

        chosen = self.tensor(replies)
        return step, torch.full_like(chosen, ME), (chosen, *(each[chosen] for each in self.start(batch, encoded)))

    def _own_words(self, batch: Batch, encoded: State, keys: Tensor | None, inputs: Tensor) -> Tensor:
        """The inputs, with those of some replies replaced by what the model would have said."""
        free = (torch.rand(len(batch.sizes)) >= self.settings.teacher_forcing).nonzero()[:, 0].numpy()
        with torch.no_grad():
            own = decode(*self._stepper(batch, encoded, keys, free)) if len(free) else []
        tokens, starts = inputs.tolist(), batch.sizes.cumsum() - batch.sizes
        for start, size, said in zip(starts[free], batch.sizes[free], own, strict=True):
            tokens[start + 1 : start + size] = [*said, *[END] * size][: size - 1]
        return self.tensor(tokens)

    def _forced(self, batch: Batch) -> tuple[Grid, Decoded, Tensor, Tensor]:
        """The decoder on the replies of the talks themselves. Also gives the chances, and the targets."""
        (encoded, keys), (inputs, targets) = self._encoded(batch), batch.gold()
        if self.training and self.settings.teacher_forcing < 1:
            inputs = self._own_words(batch, encoded, keys, inputs)
        grid = Grid(batch, np.repeat(np.arange(len(batch.sizes)), batch.sizes))
        decoded = self.read_replies(batch, encoded, grid, self._embedded(inputs))
        return grid, decoded, self._chances(batch, keys, grid, decoded.states), targets

    def _surprise(self, batch: Batch) -> Tensor:
        """A word is right whether generated or copied. One that can be neither counts as UNKNOWN."""
        grid, _, chances, targets = self._forced(batch)
        generated = chances.gather(1, targets.masked_fill(targets >= self.spoken, UNKNOWN)[:, None])  # [N, 1]
        if self.copy_key is None:
            return -generated.sum()
        copied = chances[:, self.spoken :].masked_fill(batch.copies[grid.owners] != targets[:, None], _NEVER)
        return -torch.cat([generated, copied], 1).logsumexp(1).sum()

    def loss(self, batch: Sequence[Source]) -> Loss:
        sizes = np.concatenate([each.sizes[each.talk.first :] for each in batch])
        mean = torch.stack([self._surprise(part) for part in self._parts(batch)]).sum() / int(sizes.sum())
        if self.settings.summed:
            mean = mean.detach() + (mean - mean.detach()) * float(sizes.mean())
        return Loss(mean, int(sizes.sum()))

    def answers(self, batch: Sequence[Source], chance: Chance | None) -> list[str]:
        texts: list[str] = []
        for part in self._parts(batch):
            rows = slice(len(texts), len(texts) + len(part.owners))
            some = chance and Chance(chance.temperatures[rows], chance.luck[rows])
            stepper = self._stepper(part, *self._encoded(part), np.arange(len(part.owners)))
            found = search(*stepper, self.settings.beam, some)
            for best, owner in zip(found.best(), part.owners.tolist(), strict=True):
                texts.append("".join(self._words(found.tokens[best], part.sources[owner])).strip())
        return texts

    def _words(self, tokens: Sequence[int], source: Source) -> list[str]:
        known = self.vocabulary.tokens
        return [known[token] if token < len(known) else source.unknown[token - len(known)] for token in tokens]

    def heat(self, talk: Talk) -> Heat:
        """The attention's weights; in a model with none, the chances of copying."""
        source = self.example(talk._replace(first=len(talk.exchanges) - 1))
        grid, decoded, chances, targets = self._forced(Batch([source], self.device))
        weights = chances[:, self.spoken :].exp() if decoded.attention is None else grid.gather(decoded.attention)
        seen, markers = source.visible[-1], {ME: "[me]", PARTNER: "[partner]", len(self.vocabulary): "[results]"}
        words = zip(
            self._words(source.copies[:seen].tolist(), source), source.tokens.tolist(), source.copies, strict=False
        )
        sources = [word.strip() if copy != PAD else markers.get(token, "[goal]") for word, token, copy in words]
        said = [word.strip() for word in self._words(targets[:-1].tolist(), source)]
        return Heat(sources, said, weights[:-1, :seen].cpu().numpy())
