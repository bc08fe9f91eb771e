"""Reading from the talk what one's own side takes, for the statement that ends a dialogue of object division."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....corpus.division import goal_numbers
from .....domains.bargain.division import COUNTS, ITEMS, NO_DEAL, VALUES, format_split, parse_split
from .....runtime.memo import Memo
from ..layers import embedding, lstm, padded
from ..sides import MAX_HISTORY, Side
from ..vocabulary import END, Vocabulary

_ITEM_WORD = re.compile(f" ?(?:basket)?({'|'.join(ITEMS)})(s?)", re.IGNORECASE)
_AMOUNTS = COUNTS[-1] + 1
_READ_TOGETHER = 48


class SplitReader(nn.Module):
    """One LSTM reads the talk once for each item, hearing that item's name as "this" and the others' as "other".

    So what it learns of books holds for hats. It knows its own side's goal, and nothing of the partner's.
    """

    def __init__(self, vocabulary: Vocabulary, hidden: int) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._numbers = Memo(goal_numbers)
        heard = torch.arange(len(vocabulary)).repeat(len(ITEMS), 1)  # [items, V]
        for number, token in enumerate(vocabulary.tokens):
            if match := _ITEM_WORD.fullmatch(token):
                others = torch.tensor([item != match[1].lower() for item in ITEMS])
                heard[:, number] = len(vocabulary) + 2 * others + bool(match[2])
        self.register_buffer("hearing", heard, persistent=False)
        width = (hidden + 1) // 2
        self.words = embedding(len(vocabulary) + 4, width)
        self.signed = embedding(len(vocabulary) + 4, width)  # Negated for the partner, whose "I" is my "you".
        self.counts = embedding(_AMOUNTS, width)
        self.values = embedding(len(VALUES), width)
        self.lstm = lstm(width, hidden)
        self.out = nn.Linear(hidden, 2 * _AMOUNTS + 1)

    def _logits(self, sides: Sequence[Side]) -> tuple[Tensor, Tensor]:
        """Of how many of each item the side takes [B, items, amounts], and of there being no deal [B]."""
        device = self.out.weight.device
        rows = [
            [2 * token + line.mine for line in side.talk for token in (*self._vocabulary.encode(line.text), END)]
            for side in sides
        ]
        table, lengths = padded([row[-MAX_HISTORY:] for row in rows], device)
        tokens = self.get_buffer("hearing").T[table.T // 2]  # [T, B, items]
        signs = (table.T % 2 * 2 - 1)[:, :, None, None]
        counts, values = torch.tensor([self._numbers[side.vector] for side in sides], device=device).unbind(1)
        inputs = self.words(tokens) + signs * self.signed(tokens) + (self.counts(counts) + self.values(values))
        states = self.lstm(inputs.flatten(1, 2))[0].unflatten(1, (len(sides), len(ITEMS)))  # [T, B, items, H]
        taken, left, failed = self.out(states[lengths - 1, torch.arange(len(sides))]).split(_AMOUNTS, 2)
        rest = counts[:, :, None] - torch.arange(_AMOUNTS, device=device)  # What each amount leaves the partner.
        logits = taken + left.gather(2, rest.clamp(min=0))
        return logits.masked_fill(rest < 0, -torch.inf), failed.mean((1, 2))

    def surprise(self, sides: Sequence[Side]) -> Tensor:
        """The summed negative log-likelihood of the statements of those sides that end with one."""
        stated = [side for side in sides if side.lines[-1].closing]
        if not stated:
            return self.out.bias.sum() * 0
        amounts, failed = self._logits(stated)
        splits = [parse_split(side.lines[-1].text) or (-1,) * len(ITEMS) for side in stated]
        wanted = torch.tensor(splits, device=failed.device)  # [B, items]
        wanted = wanted.masked_fill(amounts.gather(2, wanted.clamp(0, _AMOUNTS - 1)[:, :, None])[:, :, 0].isinf(), -1)
        of_amounts = F.cross_entropy(amounts.transpose(1, 2), wanted, ignore_index=-1, reduction="sum")
        return of_amounts + F.binary_cross_entropy_with_logits(failed, (wanted[:, 0] < 0).float(), reduction="sum")

    def statements(self, sides: Sequence[Side]) -> list[str]:
        """Talks of similar length are read together, to save padding."""
        order = sorted(range(len(sides)), key=lambda number: sum(len(line.text) for line in sides[number].lines))
        stated = [NO_DEAL] * len(sides)
        for start in range(0, len(order), _READ_TOGETHER):
            some = order[start : start + _READ_TOGETHER]
            amounts, failed = self._logits([sides[number] for number in some])
            for number, split, no_deal in zip(some, amounts.argmax(2).tolist(), (failed > 0).tolist(), strict=True):
                stated[number] = NO_DEAL if no_deal else format_split(split)
        return stated
