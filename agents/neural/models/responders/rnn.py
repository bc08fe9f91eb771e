"""`rnn`: Chen's recurrent encoder-decoder, with each of the paper's variants as a setting."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from ..base import Schema
from ..decoding import State
from ..gru import ranges
from .encoder_decoder import Decoded, EncoderDecoder, EncoderDecoderSettings
from .sources import Batch, Grid

_CELLS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}
_CONCAT_WIDTH = 32


class RnnSettings(EncoderDecoderSettings):
    steps: int = Field(default=600, ge=1)
    cell: Literal["rnn", "gru", "lstm"] = "gru"
    layers: int = Field(default=1, ge=1, le=32)
    bidirectional: bool = True
    """Half of `hidden` then reads each turn backwards."""
    attention: Literal["none", "dot", "general", "concat"] = "dot"


def _run(cells: nn.RNNBase, inputs: Tensor, state: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """On inputs [T, B, D]. A state is [B, parts, layers, H], as an LSTM's has two parts."""
    parts = None if state is None else state.permute(1, 2, 0, 3).contiguous()
    if isinstance(cells, nn.LSTM):
        outputs, after = cells(inputs, None if parts is None else (parts[0], parts[1]))
        return outputs, torch.stack(after).permute(2, 0, 1, 3)
    outputs, after = cells(inputs, None if parts is None else parts[0])
    return outputs, after[None].permute(2, 0, 1, 3)


def _read(cells: nn.RNNBase, inputs: Tensor, lengths: np.ndarray, state: Tensor | None = None) -> Tensor:
    """The outputs [N, H] for sequences that stand end to end in `inputs` [N, D]. Short and long ones run apart."""
    starts, long = lengths.cumsum() - lengths, 2 * lengths > lengths.max()
    outputs, places, taken = [], np.empty(len(inputs), np.int64), 0
    for group in filter(len, (np.flatnonzero(long), np.flatnonzero(~long))):
        table = np.minimum(starts[group] + np.arange(lengths[group].max())[:, None], len(inputs) - 1)  # [T, B]
        read = inputs.index_select(0, torch.from_numpy(table.ravel()).to(inputs.device)).unflatten(0, table.shape)
        outputs.append(_run(cells, read, None if state is None else state[torch.from_numpy(group)])[0].flatten(0, 1))
        steps, columns = ranges(0 * group, lengths[group]), np.repeat(np.arange(len(group)), lengths[group])
        places[ranges(starts[group], lengths[group])] = taken + steps * len(group) + columns
        taken += table.size
    return torch.cat(outputs).index_select(0, torch.from_numpy(places).to(inputs.device))


class Rnn(EncoderDecoder[RnnSettings]):
    settings_type = RnnSettings
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {
            "hidden": 256,
            "embedding": 256,
            "dropout": 0.2,
            "teacher_forcing": 0.6,
            "optimizer": "sgd",
            "learning_rate": 0.01,
            "weight_decay": 0.01,
            "schedule": "stepped",
            "epochs": 25,
            "batch_size": 1,
            "summed": True,
            "clip": 10,
            "check_every": 1600,
            "beam": 1,
        }
    }

    def __init__(self, settings: RnnSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        hidden, layers, cell = settings.hidden, settings.layers, _CELLS[settings.cell]
        one_way, between = hidden // (1 + settings.bidirectional), settings.dropout * (layers > 1)
        self.forwards = cell(self.source_width, one_way, layers, dropout=between)
        self.backwards = cell(self.source_width, one_way, layers, dropout=between) if settings.bidirectional else None
        self.bridge = nn.Linear(hidden, (1 + (settings.cell == "lstm")) * layers * hidden)
        self.decoder = cell(settings.embedding, hidden, layers, dropout=between)
        attention = settings.attention
        self.key = nn.Identity()
        if attention in ("general", "concat"):
            self.key = nn.Linear(hidden, hidden if attention == "general" else _CONCAT_WIDTH, bias=False)
        if attention == "concat":
            self.query, self.score = nn.Linear(hidden, _CONCAT_WIDTH), nn.Linear(_CONCAT_WIDTH, 1, bias=False)
        self.has_heat = attention != "none" or settings.copying
        self.mix = nn.Linear(hidden * (1 + (attention != "none")), hidden)

    def encode(self, batch: Batch, inputs: Tensor) -> State:
        """The backward half starts afresh in each segment, so that one pass serves every reply."""
        states = _run(self.forwards, inputs.transpose(0, 1))[0].transpose(0, 1)  # [B, T, H or H / 2]
        if self.backwards:
            ends = batch.segments.cumsum()
            mirrored = batch.real[self.tensor(-ranges(1 - ends, batch.segments))]
            backward = _read(self.backwards, inputs.flatten(0, 1).index_select(0, mirrored), batch.segments)
            table = backward.new_zeros(batch.tokens.numel(), backward.shape[1]).index_copy(0, mirrored, backward)
            states = torch.cat([states, table.view_as(states)], 2)
        states = states.contiguous()
        return states, self.key(states)

    def start(self, batch: Batch, encoded: State) -> State:
        """From each direction's last state on the partner's turn."""
        last = self.tensor(batch.owners * batch.tokens.shape[1] + batch.visible - 1)
        states, half = encoded[0].flatten(0, 1), self.forwards.hidden_size
        first = last - batch.places.flatten()[last]
        summary = torch.cat([states.index_select(0, last)[:, :half], states.index_select(0, first)[:, half:]], 1)
        return (self.bridge(summary).tanh().view(len(last), -1, self.settings.layers, self.settings.hidden),)

    def _attend(self, encoded: State, grid: Grid, outputs: Tensor) -> Decoded:
        """The scores are those of the paper's Figure 2."""
        if self.settings.attention == "none":
            return Decoded(self.mix(self.dropout(outputs)).tanh())
        states, keys = encoded
        if self.settings.attention == "concat":
            scores = self.score((grid.spread(self.query(outputs))[:, :, None] + keys[:, None]).tanh_())[..., 0]
        else:
            scores = grid.spread(outputs) @ keys.mT  # [B, W, T]
        weights = F.softmax(scores.masked_fill(grid.hidden, -torch.inf), 2)
        return Decoded(self.mix(self.dropout(torch.cat([outputs, grid.gather(weights @ states)], 1))).tanh(), weights)

    def read_replies(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor) -> Decoded:
        return self._attend(encoded, grid, _read(self.decoder, inputs, batch.sizes, *self.start(batch, encoded)))

    def advance(self, batch: Batch, encoded: State, grid: Grid, inputs: Tensor, state: State) -> tuple[Tensor, State]:
        outputs, after = _run(self.decoder, inputs[None], *state)
        return self._attend(encoded, grid, outputs[0]).states, (after,)
