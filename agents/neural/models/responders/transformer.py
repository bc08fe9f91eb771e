"""`transformer`: an encoder-decoder of attention alone, which writes its reply one token at a time."""

import math

import torch
from pydantic import Field, model_validator
from torch import Tensor, nn
from torch.nn import functional as F

from ..base import Schema
from ..decoding import State
from ..gru import ranges
from .encoder_decoder import Decoded, EncoderDecoder, EncoderDecoderSettings
from .sources import Batch, Grid


class TransformerSettings(EncoderDecoderSettings):
    steps: int = Field(default=1200, ge=1)
    hidden: int = Field(default=64, ge=2, le=4096, multiple_of=2)
    layers: int = Field(default=2, ge=1, le=32)
    heads: int = Field(default=4, ge=1)

    @model_validator(mode="after")
    def _heads_fit(self) -> "TransformerSettings":
        if self.hidden % self.heads:
            raise ValueError(f"hidden={self.hidden} is no multiple of heads={self.heads}")
        return self


def _waves(places: Tensor, width: int) -> Tensor:
    angles = places[..., None] * torch.exp(torch.arange(0, width, 2, device=places.device) * (-math.log(100) / width))
    return torch.cat([angles.sin(), angles.cos()], -1)


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self._heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.pair, self.out = (nn.Linear(width, times * width) for times in (1, 2, 1))

    def split(self, table: Tensor) -> Tensor:
        return table.unflatten(2, (self._heads, -1)).transpose(1, 2)  # [B, heads, T, D]

    def forward(self, queries: Tensor, pairs: Tensor, bias: Tensor | None) -> Tensor:
        """Queries [B, W, H], and keys beside their values [B, T, 2H]."""
        keys, values = map(self.split, pairs.chunk(2, 2))
        return F.scaled_dot_product_attention(self.split(queries), keys, values, bias).transpose(1, 2).flatten(2)


class _Layer(nn.Module):
    """Each part normalises its input and adds its output."""

    def __init__(self, settings: TransformerSettings, decodes: bool) -> None:
        super().__init__()
        width = settings.hidden
        self.own = _Attention(width, settings.heads)
        if decodes:
            self.across = _Attention(width, settings.heads)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )


class Transformer(EncoderDecoder[TransformerSettings]):
    """A token knows its place in its segment. Heads are biased, each to its own degree, against older segments."""

    settings_type = TransformerSettings

    def __init__(self, settings: TransformerSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        width = settings.hidden
        self.source_in, self.reply_in = nn.Linear(self.source_width, width), nn.Linear(settings.embedding, width)
        self.encoder = [_Layer(settings, False) for _ in range(settings.layers)]
        self.decoder = [_Layer(settings, True) for _ in range(settings.layers)]
        self.layers = nn.ModuleList([*self.encoder, *self.decoder])
        self.source_norm, self.reply_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.recency = nn.Linear(width, 1)
        self.register_buffer(
            "slopes", 3 * 4.0 ** -torch.linspace(0, 4, settings.heads)[:, None, None], persistent=False
        )

    def _bias(self, now: Tensor, turns: Tensor, hidden: Tensor) -> Tensor:
        """[B, heads, W, T]"""
        return (turns[:, None] - now[:, :, None]).float().masked_fill(hidden, -torch.inf)[:, None] * self.get_buffer(
            "slopes"
        )

    def encode(self, batch: Batch, inputs: Tensor) -> State:
        """A token sees its own segment and the earlier ones, so that one pass serves every reply."""
        padding = torch.ones_like(batch.tokens, dtype=torch.bool)
        padding.view(-1)[batch.real] = False
        bias = self._bias(batch.turns, batch.turns, padding[:, None] | (batch.turns[:, None] > batch.turns[:, :, None]))
        states = 4 * self.source_in(inputs) + _waves(batch.places, self.settings.hidden)
        for layer in self.encoder:
            own, normal = layer.own, layer.own.norm(states)
            states = states + own.out(own(own.query(normal), own.pair(normal), bias))
            states = states + self.dropout(layer.feed(states))
        states = self.source_norm(states)
        return states, *(layer.across.pair(states) for layer in self.decoder)

    def _across(self, layer: _Layer, pairs: Tensor, grid: Grid, states: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """The rest of a decoder layer, after its attention to the reply. Also gives its queries."""
        across = layer.across
        queries = grid.spread(across.query(across.norm(states)))
        states = states + across.out(grid.gather(across(queries, pairs, bias)))
        return states + self.dropout(layer.feed(states)), queries

    def read_replies(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor) -> Decoded:
        places, replies = self.tensor(ranges(0 * batch.sizes, batch.sizes)), grid.spread(grid.replies)
        earlier = (replies[:, None] == replies[:, :, None]).tril()[:, None]  # [B, 1, W, W]
        bias = self._bias(grid.now, batch.turns, grid.hidden)
        states = queries = 4 * self.reply_in(inputs) + _waves(places, self.settings.hidden)
        for layer, pairs in zip(self.decoder, encoded[1:], strict=True):
            own, normal = layer.own, grid.spread(layer.own.norm(states))
            states = states + own.out(grid.gather(own(own.query(normal), own.pair(normal), earlier)))
            states, queries = self._across(layer, pairs, grid, states, bias)
        if not torch.is_inference_mode_enabled():
            return Decoded(self.reply_norm(states))
        queries, keys = map(self.decoder[-1].across.split, (queries, encoded[-1].chunk(2, 2)[0]))
        weights = (queries @ keys.mT * keys.shape[3] ** -0.5 + bias).softmax(3).mean(1)
        return Decoded(self.reply_norm(states), weights)

    def start(self, batch: Batch, encoded: State) -> State:
        """Each layer's keys and values for the reply so far."""
        return tuple(pairs.new_zeros(len(batch.owners), 0, pairs.shape[2]) for pairs in encoded[1:])

    def advance(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor, state: State) -> tuple[Tensor, State]:
        bias, after = self._bias(grid.now, batch.turns, grid.hidden), []
        states = 4 * self.reply_in(inputs) + _waves(self.tensor(state[0].shape[1]), self.settings.hidden)
        for layer, pairs, before in zip(self.decoder, encoded[1:], state, strict=True):
            own, normal = layer.own, layer.own.norm(states)[:, None]
            after.append(torch.cat([before, own.pair(normal)], 1))
            states = states + own.out(own(own.query(normal), after[-1], None)[:, 0])
            states, _ = self._across(layer, pairs, grid, states, bias)
        return self.reply_norm(states), tuple(after)

    def copy_scores(self, batch: Batch, keys: Tensor, grid: Grid, states: Tensor) -> Tensor:
        ages = (grid.now[:, :, None] - batch.turns[:, None]).clamp(min=0).log1p()  # [B, W, T]
        return super().copy_scores(batch, keys, grid, states) + grid.spread(self.recency(states)) * ages
