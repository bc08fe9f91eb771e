"""`pointer`: it writes a sketch of its reply, with typed placeholders, and fills them by pointing."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from .....corpus.datasets.babi_knowledge import Knowledge, completed
from .....runtime.memo import Memo
from ...data import Data
from ...settings import Optimizer, Settings
from ..base import Loss, Schema
from ..decoding import Chance, State
from ..gru import RaggedGRU, ranges
from ..layers import embedding, padded
from ..vocabulary import END, ME, PAD, PARTNER, UNKNOWN
from .beam import MARGIN, search
from .filler import Choices, Filler, Memory, Slots, feature_numbers
from .lexicon import Lexicon, learn_lexicon, placeholder
from .responder import Heat, Responder, learn_habits, learn_tokens
from .talks import Talk, talks
from .terms import NAME
from .tracking import LEVELS, NONE, Tracked, Tracker

_UNFILLED = 100
"""What a sketch loses if a placeholder finds no value. It is then said only if the beam holds no other."""
_WIDE_SEARCH = 16, 6.0


class PointerSettings(Settings):
    steps: int = Field(default=2500, ge=1)
    batch_size: int = Field(default=16, ge=1)
    optimizer: Optimizer = "soap"
    learning_rate: float = Field(default=5e-3, gt=0)
    weight_decay: float = Field(default=0.3, ge=0)
    check_every: int = Field(default=500, ge=1)
    patience: int = Field(default=0, ge=0)
    min_count: int = Field(default=2, ge=1)
    """Applies to words that only the partner says."""
    embedding: int = Field(default=48, ge=1, le=4096)
    hidden: int = Field(default=96, ge=1, le=4096)
    dropout: float = Field(default=0.15, ge=0, lt=1)
    hiding: float = Field(default=0.3, ge=0, le=1)
    """The share of training dialogues in which some kinds of value are read as unknown words."""
    forgetting: float = Field(default=0.25, ge=0, le=1)
    """The share of its own earlier replies whose wording it is not shown in training."""
    beam: int = Field(default=4, ge=1, le=64)


class TrackedTalk(NamedTuple):
    talk: Talk
    tracked: Tracked


class _Read(NamedTuple):
    memory: Memory
    contexts: Tensor
    """The state before each reply. [exchanges, 2H]"""
    mentions: Tensor
    """[mentions, H]"""


class Pointer(Responder[PointerSettings, TrackedTalk]):
    settings_type = PointerSettings

    @classmethod
    def defaults(cls, data: Data) -> dict[str, Any]:
        """Who negotiates must know what it has already said."""
        return {"forgetting": 0.0} if any(data.vectors.values()) else {}

    @classmethod
    def learn_schema(cls, data: Data, settings: PointerSettings) -> Schema:
        learnt = list(talks(data.train))
        lexicon = learn_lexicon(learnt, completed(data.knowledge, data.train))
        _, heard, said = zip(*(each for talk in learnt for each in talk.exchanges), strict=True)
        tokens, spoken = learn_tokens(
            said, heard, lambda text: map(placeholder, lexicon.read(text)), settings.min_count
        )
        tokens = list(dict.fromkeys([*tokens, *(f" [{kind}]" for kind in lexicon.kinds)]))
        extra = {**lexicon.model_dump(mode="json"), "spoken": spoken, **learn_habits(learnt)}
        return Schema(domain=data.domain, vectors=data.vectors, tokens=tokens, extra=extra)

    def __init__(self, settings: PointerSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.lexicon = Lexicon.model_validate(schema.extra)
        self.tracker = Tracker(self.lexicon, self.vocabulary)
        slots = {f"{space}[{kind}]": number for kind, number in self.tracker.kinds.items() for space in ("", " ")}
        self._slot_kinds = np.array([slots.get(token, NONE) for token in schema.tokens])
        self._templates = Memo(self._template)
        width, hidden = settings.embedding, settings.hidden
        self.words = embedding(len(self.vocabulary), width)
        self.window = nn.Linear(3 * width, hidden)
        self.features = embedding(LEVELS * self.tracker.exchange_features, hidden)
        self.facts = embedding(self.numbering.count, 2 * hidden)
        self.exchange = nn.Linear(2 * hidden, hidden)
        self.history = RaggedGRU(hidden, hidden)
        self.context = nn.Linear(2 * hidden, hidden)
        self.steering = nn.Linear(hidden, 2 * hidden)
        self.writer = RaggedGRU(width, hidden)
        self.prefix = nn.Linear(hidden, 2 * hidden)
        self.out = nn.Linear(hidden, self.spoken)
        self.filler = Filler(self.tracker, hidden, 32)
        self.dropout = nn.Dropout(settings.dropout)
        nn.init.normal_(self.features.weight, std=0.05)
        nn.init.normal_(self.facts.weight, std=0.1)

    def use_knowledge(self, knowledge: Knowledge) -> None:
        super().use_knowledge(knowledge)
        self.lexicon = self.lexicon.with_knowledge(knowledge)
        self.tracker = Tracker(self.lexicon, self.vocabulary)

    def example(self, talk: Talk) -> TrackedTalk:
        return TrackedTalk(talk, self.tracker.track(talk))

    def size(self, example: TrackedTalk) -> int:
        """Nothing is padded, so batches are best left mixed."""
        return 0

    def _read(self, batch: Sequence[TrackedTalk]) -> _Read:
        """Each distinct utterance is encoded once, and each talk once for all its replies."""
        tracked, numbers = [each.tracked for each in batch], dict[tuple[int, ...], int]()
        heard = [numbers.setdefault((PARTNER, *text, END), len(numbers)) for each in tracked for text in each.heard]
        said = [numbers.setdefault((ME, *text, END), len(numbers)) for each in tracked for text in each.said]
        memory, lengths = Memory(tracked), np.array([len(each.heard) for each in tracked])
        before = np.roll(said, 1)
        blank = torch.rand(len(before)).numpy() < self.settings.forgetting if self.training else []
        before[lengths.cumsum() - lengths] = before[blank] = numbers.setdefault((ME, END), len(numbers))

        sizes, tokens = np.array([len(text) for text in numbers]), np.array([*chain(*numbers), PAD])
        windows = np.stack([np.roll(tokens, 1), tokens, np.roll(tokens, -1)], 1)[:-1]
        windows[sizes.cumsum() - 1, 2] = windows[sizes.cumsum() - sizes, 0] = PAD
        states = F.relu(self.window(self.dropout(self.words(self.tensor(windows))).flatten(1)))  # [tokens, H]
        owners = self.tensor(np.repeat(np.arange(len(sizes)), sizes))[:, None].expand_as(states)
        utterances = states.new_zeros(len(sizes), states.shape[1]).scatter_reduce(0, owners, states, "amax")

        facts = padded([self.numbering.of(each.talk.side) for each in batch], self.device)[0]
        goals = F.embedding_bag(facts, self.facts.weight, mode="sum", padding_idx=PAD)
        goal_shift, goal_scale = goals.index_select(0, self.tensor(memory.talks)).chunk(2, 1)  # [T, H] each
        features = self.tensor(feature_numbers(np.concatenate([each.features for each in tracked])))
        both = utterances.index_select(0, self.tensor(np.stack([before, heard], 1).ravel())).view(len(heard), -1)
        inputs = self.exchange(self.dropout(both)) + F.embedding_bag(features, self.features.weight, mode="sum")
        inputs = F.gelu(inputs + goal_shift)  # [T, H]
        history = self.history.read(self.dropout(inputs), lengths)
        contexts = self.dropout(self.context(self.dropout(torch.cat([history * (1 + goal_scale), inputs], 1))))

        when, mine, position = memory.mentions[:, :3].T
        places = (sizes.cumsum() - sizes)[np.where(mine, np.take(said, when), np.take(heard, when))] + 1 + position
        mentions = states.index_select(0, self.tensor(places)) + inputs.index_select(0, self.tensor(when))
        return _Read(memory, self.steering(F.gelu(contexts)), mentions)

    def _joined(self, prefixes: Tensor, contexts: Tensor) -> Tensor:
        """The writer reads only the sketch so far, so replies that begin alike share its work. They part here."""
        (prefix_shift, prefix_scale), (shift, scale) = prefixes.chunk(2, 1), contexts.chunk(2, 1)
        return F.gelu(torch.addcmul(prefix_shift + shift, prefix_scale, scale))  # [N, H]

    def _prefixes(self, sketches: Sequence[tuple[int, ...]]) -> tuple[Tensor, np.ndarray, np.ndarray, np.ndarray]:
        """For the distinct sketches: the state before each token [P, 2H] and that token, END included [P].

        Then where each of the given sketches starts among them, and its length.
        """
        numbers = dict[tuple[int, ...], int]()
        which = [numbers.setdefault(sketch, len(numbers)) for sketch in sketches]
        sizes = np.array([len(sketch) + 1 for sketch in numbers])
        tokens = np.array([token for sketch in numbers for token in (*sketch, END)])
        inputs = np.roll(tokens, 1)
        inputs[inputs == END] = ME
        states = self.prefix(self.writer.read(self.words(self.tensor(inputs)), sizes))
        return states, tokens, (sizes.cumsum() - sizes)[which], sizes[which]

    def _choices(
        self, read: _Read, exchanges: np.ndarray, prefixes: tuple[Tensor, np.ndarray, np.ndarray, np.ndarray]
    ) -> tuple[Choices, np.ndarray]:
        """For those sketches that have placeholders, and which those are."""
        states, tokens, starts, sizes = prefixes
        places, owners = ranges(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
        kinds = self._slot_kinds[tokens[places]]
        places, owners, kinds = (each[kinds != NONE] for each in (places, owners, kinds))
        filled, owners = np.unique(owners, return_inverse=True)
        contexts, owner = read.contexts.index_select(0, self.tensor(exchanges[filled])), self.tensor(owners)
        ends = states.index_select(0, self.tensor((starts + sizes - 1)[filled]))
        at_slots = states.index_select(0, self.tensor(places + 1)) + ends.index_select(0, owner)
        wholes, slots = self._joined(ends, contexts), self._joined(at_slots, contexts.index_select(0, owner))
        return self.filler(read.memory, Slots(exchanges[filled], owners, kinds), wholes, slots, read.mentions), filled

    def _hiding(self, example: TrackedTalk) -> TrackedTalk:
        chance, *draws = torch.rand(1 + len(self.lexicon.kinds)).tolist()
        if chance >= self.settings.hiding or len(self.lexicon.kinds) == 1:
            return example
        hidden = [
            kind
            for kind, draw in zip(self.lexicon.kinds, draws, strict=True)
            if draw < 0.4 + chance / self.settings.hiding
        ]
        return TrackedTalk(example.talk, self.tracker.track(example.talk, hidden))

    def loss(self, batch: Sequence[TrackedTalk]) -> Loss:
        batch = [self._hiding(each) for each in batch] if self.training else batch
        read = self._read(batch)
        prefixes = states, tokens, starts, sizes = self._prefixes([t for each in batch for t in each.tracked.targets])
        places, owners = ranges(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
        joined = self._joined(
            *(a.index_select(0, self.tensor(b)) for a, b in ((states, places), (read.contexts, owners)))
        )
        targets = np.where(tokens < self.spoken, tokens, UNKNOWN)[places]
        sketch = F.cross_entropy(self.out(joined), self.tensor(targets), reduction="sum") / len(places)
        values = [value for each in batch for fill in each.tracked.fills for value in fill]
        if not values:
            return Loss(sketch, len(places), {} if self.training else {"filling": 0.0})
        choices, _ = self._choices(read, np.arange(len(sizes)), prefixes)
        filling = -choices.likelihood(self.tensor(values)).sum() / len(places)
        return Loss(sketch + filling, len(places), {} if self.training else {"filling": float(filling)})

    def _step(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        """Hypotheses with the same sketch so far have the same number, and the writer reads one of them."""
        numbers, before, contexts = state
        distinct, numbers = (numbers * self.spoken + tokens).unique(return_inverse=True)
        chosen = torch.empty_like(distinct).scatter_(0, numbers, torch.arange(len(tokens), device=self.device))
        after = self.writer(self.words(tokens[chosen]), before[chosen])
        logits = self.out(self._joined(self.prefix(after).index_select(0, numbers), contexts))
        return logits, (numbers, after.index_select(0, numbers), contexts)

    def _drafts(
        self, read: _Read, asked: np.ndarray, chance: Chance | None, width: int, margin: float
    ) -> list[tuple[tuple[int, ...], list[int]]]:
        """For each exchange, the beam's sketch that is likeliest together with its values, and those values."""
        first = torch.full((len(asked),), ME, device=self.device)
        contexts = read.contexts[self.tensor(asked)]
        state = (torch.zeros_like(first), contexts.new_zeros(len(asked), self.settings.hidden), contexts)
        rows, sketches, scores = found = search(self._step, first, state, width, chance, margin)
        counts = np.array([len(self._templates[sketch][1]) for sketch in sketches])
        values: list[int] = []
        if counts.any():
            choices, filled = self._choices(read, asked[rows], self._prefixes(sketches))
            likeliest = choices.likeliest()
            scores[filled] += choices.likelihood(likeliest).cpu().numpy()
            scores[filled[choices.sketches[likeliest == NONE].cpu().numpy()]] -= _UNFILLED
            values = likeliest.tolist()
        ends = counts.cumsum()
        return [(sketches[best], values[ends[best] - counts[best] : ends[best]]) for best in found.best()]

    def answers(self, batch: Sequence[TrackedTalk], chance: Chance | None) -> list[str]:
        """Where no sketch in the beam can be filled, a wider search follows."""
        read = self._read(batch)
        lengths, firsts = np.array([(len(each.talk.exchanges), each.talk.first) for each in batch]).T
        asked = ranges(lengths.cumsum() - lengths + firsts, lengths - firsts)
        drafts = self._drafts(read, asked, chance, self.settings.beam, MARGIN)
        if unfilled := [row for row, (_, values) in enumerate(drafts) if NONE in values]:
            for row, draft in zip(unfilled, self._drafts(read, asked[unfilled], None, *_WIDE_SEARCH), strict=True):
                drafts[row] = draft
        owners = read.memory.talks[asked]
        nows = asked - (lengths.cumsum() - lengths)[owners]
        return [
            self._worded(sketch, self._spelt(sketch, values, batch[owner].tracked, now))
            for (sketch, values), owner, now in zip(drafts, owners, nows, strict=True)
        ]

    def _template(self, sketch: tuple[int, ...]) -> tuple[list[str], list[str]]:
        """The texts before, between and after a sketch's placeholders, and their kinds."""
        texts, kinds = [""], []
        for token in sketch:
            text, kind = self.vocabulary.tokens[token], self._slot_kinds[token]
            texts[-1] += text if kind == NONE else text.partition("[")[0]
            if kind != NONE:
                texts.append("")
                kinds.append(self.lexicon.kinds[kind])
        return texts, kinds

    def _spelt(self, sketch: tuple[int, ...], numbers: Sequence[int], tracked: Tracked, now: int) -> list[str]:
        """Each placeholder's value. With none, it gives its attribute's name, as the data's own unfilled slots do.

        A reply that needs a name where the talk has none is about the knowledge base's most fitting row.
        What a reply says of one name is what that name's row holds, even if the user wished for something else.
        """
        slots, row = list(zip(self._templates[sketch][1], numbers, strict=True)), {}
        if (NAME, NONE) in slots:
            row = self.tracker.best_row([tracked.values[each] for each in tracked.mentions[: tracked.visible[now], 3]])
        elif len(names := {number for kind, number in slots if kind == NAME}) == 1:
            row = self.tracker.named_row(tracked, now, names.pop())
        return [row.get(kind, kind if number == NONE else tracked.values[number]) for kind, number in slots]

    def _worded(self, sketch: tuple[int, ...], values: Sequence[str]) -> str:
        said, *texts = self._templates[sketch][0]
        for value, text in zip(values, texts, strict=True):
            said += self.lexicon.spellings.get(value, value) + text
        return said.strip()

    def heat(self, talk: Talk) -> Heat:
        """For each word, the chance that it was written, taken from each row, or copied from each mention."""
        example = self.example(talk)
        tracked, now = example.tracked, len(talk.exchanges) - 1
        read, sketch, fills = self._read([example]), tracked.targets[now], tracked.fills[now]
        rows = read.memory.pair_rows[read.memory.first_pair[now] :]
        mentions = tracked.mentions[: tracked.visible[now]]
        sources = ["(written)", *(f"row {tracked.values[name]}" for name in read.memory.cells[rows, 0])]
        sources += [f"{'reply' if mine else 'turn'} {at + 1}: {tracked.values[v]}" for at, mine, _, v, _ in mentions]
        slots = np.flatnonzero(self._slot_kinds[list(sketch)] != NONE)
        weights = np.zeros((len(sketch), len(sources) + 1))  # Mention NONE lands in a spare column.
        weights[:, 0] = 1
        if fills:
            choices, _ = self._choices(read, np.array([now]), self._prefixes([sketch]))
            chances, of_rows = choices.sources.cpu().numpy(), choices.rows.exp().cpu().numpy()
            weights[slots, : 1 + len(rows)] = chances[:, 1:2] * of_rows
            weights[slots, 0] += chances[:, 0]
            columns = np.where(choices.mention_numbers == NONE, NONE, 1 + len(rows) + choices.mention_numbers)
            weights[slots[:, None], columns] = chances[:, 2:]
        values = {at: [tracked.values[number]] for at, number in zip(slots.tolist(), fills, strict=True)}
        words = [self._worded((token,), values.get(at, [])) for at, token in enumerate(sketch)]
        return Heat(sources, words, weights[:, :-1])
