"""The decoder that writes a turn word by word from its acts, with placeholders for their values."""

import math
from collections.abc import Sequence
from itertools import count

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..decoding import Chance, State, decode
from ..layers import embedding, lstm, padded
from ..vocabulary import END, ME, PAD, UNKNOWN, Vocabulary
from .grammar import Move
from .steps import label
from .wording import Script, Wording, slot_of

_PLACES = 8
_NEVER = -1e4


class Writer(nn.Module):
    """An LSTM reads the words so far, and attends to one entry for each of the turn's acts.

    It writes no three words in a row that its corpus does not have.
    """

    pairs: Tensor
    unseen: Tensor

    def __init__(
        self, wording: Wording, vocabulary: Vocabulary, moves: Sequence[Move], width: int, hidden: int
    ) -> None:
        """Its words may depend on the values that `moves` have, as "a" and "an" do. It sees no other value."""
        super().__init__()
        self._vocabulary, numbers = vocabulary, count(1)
        self._features: dict[object, int] = {
            key: next(numbers)
            for key in (
                *((part, name) for part in ("is", "after", "before") for name in (*wording.labels, "")),
                *range(_PLACES),
                *sorted({(*move.kind, *each) for move in moves for each in enumerate(move.args)}),
            )
        }
        self._slots = {
            token: at
            for at, token in enumerate(vocabulary.tokens[: wording.spoken])
            if slot_of(token) in wording.phrases
        }
        first, second, third = torch.tensor(wording.trigrams, dtype=torch.long).view(-1, 3).T
        pairs, rows = (first * wording.spoken + second).unique(return_inverse=True)
        unseen = torch.ones(len(pairs) + 1, wording.spoken, dtype=torch.bool)
        unseen[rows, third] = False
        self.register_buffer("pairs", pairs, persistent=False)  # In order. [pairs]
        self.register_buffer("unseen", unseen, persistent=False)  # The tokens that never followed each. [pairs, V]
        self.features = embedding(next(numbers), hidden)
        self.words = embedding(wording.spoken, width)
        self.turn = nn.Linear(hidden, width)
        self.lstm = lstm(width, hidden)
        self.ask = nn.Linear(hidden, hidden)
        self.mix = nn.Linear(2 * hidden, 2 * hidden)
        self.out = nn.Linear(2 * hidden, width)
        self.bias = nn.Parameter(torch.zeros(wording.spoken))

    def knows(self, script: Script) -> bool:
        return all(("is", f"{script.role} {label(act)}") in self._features for act in script.acts)

    def _entries(self, scripts: Sequence[Script]) -> tuple[Tensor, Tensor]:
        """An entry for each act [B, A, H], and which entries are padding [B, A]."""
        bags = []
        for script in scripts:
            names = ["", *(f"{script.role} {label(act)}" for act in script.acts), ""]
            for at, act in enumerate(script.acts):
                around = ("after", names[at]), ("is", names[at + 1]), ("before", names[at + 2])
                named = [(script.role, act.name, *each) for each in enumerate(act.args)]
                bags.append([self._features.get(key, PAD) for key in (*around, min(at, _PLACES - 1), *named)])
        device = self.bias.device
        entries = F.embedding_bag(padded(bags, device)[0], self.features.weight, mode="sum", padding_idx=PAD)
        sizes = torch.tensor([len(script.acts) for script in scripts], device=device)
        real = torch.arange(int(sizes.max()), device=device) < sizes[:, None]
        return entries.new_zeros(*real.shape, entries.shape[1]).index_put((real,), entries), ~real

    def _attended(self, states: Tensor, entries: Tensor, padding: Tensor) -> Tensor:
        """Each state [B, T, H] with the entries that it attends to. [B, T, 2H]"""
        scores = self.ask(states) @ entries.mT / math.sqrt(states.shape[2])
        return torch.cat([states, scores.masked_fill(padding[:, None], _NEVER).softmax(2) @ entries], 2)

    def _logits(self, attended: Tensor) -> Tensor:
        return F.linear(self.out(F.gelu(self.mix(attended))), self.words.weight, self.bias)

    def surprise(self, scripts: Sequence[Script], sketches: Sequence[Sequence[str]]) -> Tensor:
        """The mean negative log-likelihood of the tokens of those sketches that it has all the words for."""
        rows = [[ME, *map(self._vocabulary.number, sketch), END] for sketch in sketches]
        kept = [at for at, row in enumerate(rows) if max(row) < len(self.bias) and UNKNOWN not in row]
        if not kept:
            return self.bias.sum() * 0
        kept.sort(key=lambda at: len(rows[at]))
        entries, padding = self._entries([scripts[at] for at in kept])
        turns, cut, attended, targets = self.turn(entries.sum(1)) / 2, len(kept) * 3 // 4, [], []
        for some in [slice(cut), slice(cut, None)] if cut else [slice(None)]:  # The few long ones go apart.
            table = padded([rows[at] for at in kept[some]], self.bias.device)[0]
            states = self.lstm(self.words(table[:, :-1].T) + turns[some])[0].transpose(0, 1)  # [B, T, H]
            wanted = table[:, 1:] != PAD
            attended.append(self._attended(states, entries[some], padding[some])[wanted])
            targets.append(table[:, 1:][wanted])
        return F.cross_entropy(self._logits(torch.cat(attended)), torch.cat(targets))

    def _step(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, before, turn, entries, padding, unfilled = state
        h, c = (each[0] for each in self.lstm((self.words(tokens) + turn)[None], (h[None], c[None]))[1])
        logits = self._logits(self._attended(h[:, None], entries, padding)[:, 0])
        logits[:, list(self._slots.values())] += _NEVER * unfilled
        logits += _NEVER * self.unseen[torch.searchsorted(self.pairs, before * len(self.bias) + tokens)]
        return logits, (h, c, tokens, *state[3:])

    def write(self, scripts: Sequence[Script], chance: Chance | None) -> list[list[str]]:
        """A sketch for each script, with no placeholder that it has no value for."""
        entries, padding = self._entries(scripts)
        held = [script.slots() for script in scripts]
        names = list(map(slot_of, self._slots))
        unfilled = entries.new_tensor([[name not in slots for name in names] for slots in held])  # [B, placeholders]
        blank = entries.new_zeros(len(scripts), entries.shape[2])
        first = torch.full((len(scripts),), ME, device=blank.device)
        state = blank, blank, first, self.turn(entries.sum(1)) / 2, entries, padding, unfilled
        said = decode(self._step, first, state, chance)
        return [[self._vocabulary.tokens[token] for token in row] for row in said]
