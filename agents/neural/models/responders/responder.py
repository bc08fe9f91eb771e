"""What `rnn`, `transformer` and `pointer` have in common."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from .....corpus import Dialogue
from .....corpus.datasets.babi import SILENCE
from .....corpus.datasets.babi_knowledge import Knowledge
from .....simulator import View
from ..base import E, Model, S, Schema
from ..decoding import Chance, chance_of
from ..layers import Facts
from ..sides import seen
from ..vocabulary import SPECIALS
from .talks import Talk, next_turn, talks

_BATCH_EXCHANGES = 1500
"""Replies are decoded for talks with about so many exchanges at a time."""


class Heat(NamedTuple):
    """Where a model looked for each word of a reply."""

    sources: list[str]
    words: list[str]
    weights: np.ndarray
    """[words, sources]"""


def learn_tokens(
    said: Iterable[str], heard: Iterable[str], split: Callable[[str], Iterable[str]], min_count: int
) -> tuple[list[str], int]:
    """A vocabulary, and how many of its tokens a reply may hold. Those come first, so a decoder scores only them."""
    counts = Counter[str](), Counter[str]()
    for count, texts in zip(counts, (said, heard), strict=True):
        for text, times in Counter(texts).items():
            for token in split(text):
                count[token] += times
    spoken = [*SPECIALS, *(token for token, _ in counts[0].most_common())]
    common = [token for token, count in counts[1].most_common() if count >= min_count]
    return list(dict.fromkeys([*spoken, *common])), len(spoken)


def learn_habits(learnt: Sequence[Talk]) -> dict[str, Any]:
    """What a chat needs to know: the replies after which the partner keeps silent, and whether results ever come.

    The empty reply stands for the start of a dialogue.
    """
    said, silent = Counter[str](), Counter[str]()
    for talk in learnt:
        for reply, following in zip(["", *(each.reply for each in talk.exchanges)], talk.exchanges, strict=False):
            said[reply] += 1
            silent[reply] += following.heard == SILENCE and not following.results
    return {
        "unanswered": [reply for reply, count in said.items() if silent[reply] >= max(0.9 * count, 2)],
        "reads_results": any(each.results for talk in learnt for each in talk.exchanges),
    }


class Responder(Model[S, E]):
    """It reads a talk once, and answers any of its exchanges from what came before the reply."""

    stretches = False
    batch_size = 256
    has_heat = True

    def __init__(self, settings: S, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.numbering = Facts(schema.vectors)
        self.knowledge: Knowledge = schema.extra["knowledge"]
        self.spoken: int = schema.extra["spoken"]

    def use_knowledge(self, knowledge: Knowledge) -> None:
        """Answer from this knowledge base, in place of the one that it learnt with."""
        self.knowledge = knowledge

    @abstractmethod
    def example(self, talk: Talk) -> E: ...

    @abstractmethod
    def answers(self, batch: Sequence[E], chance: Chance | None) -> list[str]:
        """A freely decoded reply to each exchange that is asked for. With no `chance`, none is sampled."""

    @abstractmethod
    def heat(self, talk: Talk) -> Heat:
        """For the last exchange, whose reply is the model's own."""

    def examples(self, dialogues: Sequence[Dialogue]) -> list[E]:
        return [self.example(talk) for talk in talks(dialogues)]

    def replies(self, views: Sequence[View], play: Any) -> list[str]:
        batch = [self.example(next_turn(seen(view))) for view in views]
        return self.answers(batch, chance_of(views, [play.temperature] * len(views)))

    def respond(self, asked: Sequence[Talk]) -> list[list[str]]:
        """For each talk, the likeliest reply to each exchange that is asked for."""
        return self.respond_to([self.example(talk) for talk in asked], asked)

    def respond_to(self, examples: Sequence[E], asked: Sequence[Talk]) -> list[list[str]]:
        """The same, for talks that are already encoded."""
        replies: list[list[str]] = [[] for _ in asked]
        for numbers in self._batches(examples, asked):
            texts = iter(self.answers([examples[number] for number in numbers], None))
            for number in numbers:
                replies[number] = [next(texts) for _ in asked[number].asked]
        return replies

    def _batches(self, examples: Sequence[E], asked: Sequence[Talk]) -> Iterator[list[int]]:
        numbers, exchanges = [], 0
        for number in sorted(range(len(asked)), key=lambda number: self.size(examples[number])):
            numbers.append(number)
            exchanges += len(asked[number].exchanges)
            if exchanges >= _BATCH_EXCHANGES:
                yield numbers
                numbers, exchanges = [], 0
        if numbers:
            yield numbers

    def tensor(self, numbers: ArrayLike) -> Tensor:
        return torch.from_numpy(np.asarray(numbers, np.int64)).to(self.device)
