"""Small parts that several models use."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..data import Vectors
from .sides import Side
from .vocabulary import PAD

EMBEDDING_SPREAD = 0.3
"""The standard deviation of a new embedding. At torch's default of 1, embeddings learn too slowly for short runs."""


def embedding(count: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(count, width) * EMBEDDING_SPREAD, freeze=False)


def lstm(width: int, hidden: int) -> nn.LSTM:
    """Its forget gates begin open, so that it learns early to carry a value through a dialogue."""
    layer = nn.LSTM(width, hidden)
    layer.get_parameter("bias_ih_l0").detach()[hidden : 2 * hidden] += torch.linspace(0, 3, hidden)
    return layer


def waiting(layer: nn.LSTM) -> nn.LSTM:
    """The same layer with one more input. While that is 1, its gates are shut and its states stay zero."""
    weights = {name: each.clone() for name, each in layer.state_dict().items()}
    weights["weight_ih_l0"] = F.pad(weights["weight_ih_l0"], (0, 1), value=-1e3)
    wider = nn.LSTM(layer.input_size + 1, layer.hidden_size, device="meta")
    wider.load_state_dict(weights, assign=True)
    wider.flatten_parameters()
    return wider.eval()


def padded(rows: Sequence[Sequence[int] | np.ndarray], device: torch.device) -> tuple[Tensor, Tensor]:
    """The rows as a table [B, longest], filled up with PAD, and their lengths [B], which stay on the CPU."""
    lengths = np.array([len(row) for row in rows])
    table = np.full((len(rows), lengths.max()), PAD, np.int64)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return torch.from_numpy(table).to(device), torch.from_numpy(lengths)


class Facts:
    """Numbers the roles and the private facts, from 1. A fact that both roles have gets one number."""

    def __init__(self, vectors: Vectors) -> None:
        numbers: dict[object, int] = {}
        self._roles = {role: numbers.setdefault((role,), len(numbers) + 1) for role in vectors}
        self._facts = {
            role: [numbers.setdefault(fact or (role, at), len(numbers) + 1) for at, fact in enumerate(facts)]
            for role, facts in vectors.items()
        }
        self.count = len(numbers) + 1

    def of(self, side: Side) -> tuple[int, ...]:
        """The side's role, then the facts that hold."""
        facts = zip(self._facts[side.role], side.vector, strict=True)
        return (self._roles[side.role], *[number for number, bit in facts if bit])

    def all_of(self, role: str) -> tuple[int, ...]:
        """The role, then all its facts, in the order of its goal vector."""
        return (self._roles[role], *self._facts[role])
