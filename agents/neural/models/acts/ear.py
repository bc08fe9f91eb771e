"""The encoder that finds acts and their values in a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from ..layers import embedding, padded
from ..vocabulary import END, ME, PAD, PARTNER, UNKNOWN, Vocabulary, fold, tokenize
from .steps import label
from .wording import Piece, Script, Wording

_WINDOW = 5
_MOST_TOKENS = 200
_HIDDEN_WORDS = 0.05
"""The share of words that are read as unknown in training."""


class Sounds(NamedTuple):
    """What the ear makes of one text."""

    labels: dict[str, float]
    """For each act of the speaker's role, the log-odds that the text holds it."""
    slots: dict[str, dict[str, float]]
    """For each placeholder, the chance that the text names each value for it."""


class Ear(nn.Module):
    """Two convolutions read the text. The whole of it names the acts, and each word the slot that it fills."""

    def __init__(self, wording: Wording, vocabulary: Vocabulary, width: int, hidden: int) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._labels = {name: number for number, name in enumerate(wording.labels)}
        self._slots = {slot: number for number, slot in enumerate(["", *wording.phrases])}
        self._values: dict[tuple[str, ...], set[str]] = {}
        for value, phrases in (each for by_value in wording.phrases.values() for each in by_value.items()):
            for phrase in phrases:
                self._values.setdefault(tuple(map(fold, tokenize(phrase))), set()).add(value)
        self._longest = max(map(len, self._values), default=0)
        self.words = embedding(len(vocabulary), width)
        self.near = nn.Linear(_WINDOW * width, hidden)
        self.far = nn.Linear(2 * hidden, hidden)
        self.acts = nn.Linear(hidden, len(self._labels))
        self.slots = nn.Linear(hidden, len(self._slots))
        nn.init.constant_(self.acts.bias, -3)

    def _read(self, roles: Sequence[int], texts: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        """The logits of each act [B, labels], and of each token's slot [B, T, slots]."""
        number = self._vocabulary.number
        rows = [
            [(ME, PARTNER)[role], *map(number, text[:_MOST_TOKENS]), END]
            for role, text in zip(roles, texts, strict=True)
        ]
        tokens = padded(rows, self.acts.bias.device)[0]
        real = (tokens != PAD)[..., None]
        if self.training:
            tokens = tokens.masked_fill(torch.rand(tokens.shape, device=tokens.device) < _HIDDEN_WORDS, UNKNOWN)
        words = F.pad(self.words(tokens) * real, (0, 0, _WINDOW // 2, _WINDOW // 2))
        near = F.relu(self.near(words.unfold(1, _WINDOW, 1).flatten(2))) * real  # [B, T, H]
        whole = near.max(1).values
        far = F.relu(self.far(torch.cat([near, whole[:, None].expand_as(near)], 2)))
        return self.acts(whole), self.slots(far[:, 1:])

    def surprise(self, scripts: Sequence[Script], cut: Sequence[Sequence[Piece]]) -> Tensor:
        """The negative log-likelihood of a turn's acts and slots, as a mean over the turns."""
        texts = [[token for piece in pieces for token in piece.tokens] for pieces in cut]
        acts, slots = self._read([script.role for script in scripts], texts)
        held = torch.zeros_like(acts)
        for row, script in enumerate(scripts):
            names = (f"{script.role} {label(act)}" for act in script.acts)
            held[row, [self._labels[name] for name in names if name in self._labels]] = 1
        tags = [[1 + self._slots.get(piece.slot, 0) for piece in pieces for _ in piece.tokens] for pieces in cut]
        wanted = padded([[*row[:_MOST_TOKENS], PAD] for row in tags], acts.device)[0] - 1
        of_slots = F.cross_entropy(slots.flatten(0, 1), wanted.flatten(), ignore_index=-1, reduction="sum")
        return (F.binary_cross_entropy_with_logits(acts, held, reduction="sum") + of_slots) / len(scripts)

    def listen(self, roles: Sequence[int], texts: Sequence[str]) -> list[Sounds]:
        tokens = [tokenize(text)[:_MOST_TOKENS] for text in texts]
        acts, slots = self._read(roles, tokens)
        heard = []
        for role, row, odds, chances in zip(roles, tokens, acts.tolist(), slots.softmax(2).cpu().numpy(), strict=True):
            own = {name[2:]: odds[number] for name, number in self._labels.items() if int(name[0]) == role}
            heard.append(Sounds(own, self._named(row, chances)))
        return heard

    def _named(self, tokens: Sequence[str], chances: NDArray[np.float32]) -> dict[str, dict[str, float]]:
        """A value is named by one of its phrases. Other words that fill a slot stand for themselves."""
        names, words = list(self._slots), tuple(map(fold, tokens))
        found, tags, at = dict[str, dict[str, float]](), chances.argmax(1), 0
        while at < len(words):
            end = next(
                (end for end in range(min(at + self._longest, len(words)), at, -1) if words[at:end] in self._values), at
            )
            run = next((end for end in range(at, len(words)) if not tags[at] or tags[end] != tags[at]), len(words))
            named = self._values[words[at:end]] if end > at else {"".join(tokens[at:run]).strip()} if run > at else ()
            end = end if end > at else max(run, at + 1)
            if named:
                mean = chances[at:end].mean(0)
                for slot in np.flatnonzero(mean[1:] > 1e-3) + 1:
                    known = found.setdefault(names[slot], {})
                    known.update({value: max(known.get(value, 0), float(mean[slot])) for value in named})
            at = end
        return found
