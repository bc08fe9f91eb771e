"""A talk as `pointer` sees it: sketches in place of texts, and a record of which value stood where.

No value's identity reaches the network, only how it compares with the others. Every attribute is treated alike.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from .....domains.record import result_rows
from .....runtime.errors import LimitError
from .....runtime.memo import Memo
from ..vocabulary import UNKNOWN, Vocabulary
from .lexicon import Lexicon, as_number, placeholder
from .talks import Talk
from .terms import NAME, Piece, Term, Terms, terms_of

NONE = -1
"""In place of a value's number, a kind, or a time."""
NAME_KIND = 0
LEVELS = 12
"""Each feature is a number below this."""
MAX_ROWS = 2000

_RESULT, _NAMED = range(2)
"""A row comes from results, or from the knowledge base when its name is said."""


class Sketch(NamedTuple):
    tokens: tuple[int, ...]
    values: tuple[tuple[int, str, int], ...]
    """The position, text and kind of each value. An unknown word is a value of kind NONE."""


class Rows(NamedTuple):
    """The rows that each exchange can draw on. A pair is one row in one exchange."""

    cells: np.ndarray
    """The number of each row's value of each kind. [rows, kinds]"""
    counts: np.ndarray
    """The number of pairs in each exchange. [T]"""
    rows: np.ndarray
    """Each pair's row. [pairs]"""
    features: np.ndarray
    """[pairs, row features]"""
    ranks: np.ndarray
    """The row's rank by each numeric attribute, and then its place, in its results. [pairs, numeric + 1]"""


class Tracked(NamedTuple):
    heard: list[tuple[int, ...]]
    said: list[tuple[int, ...]]
    """Each reply, as later exchanges read it."""
    targets: list[tuple[int, ...]]
    fills: list[list[int]]
    """The number of the value in each of a target's placeholders."""
    values: list[str]
    mentions: np.ndarray
    """Each one's exchange, whether it is in the reply, its position, value and kind. [mentions, 5]"""
    visible: np.ndarray
    """How many mentions precede each reply. [T]"""
    features: np.ndarray
    """[T, exchange features]"""
    rows: Rows


class Tracker:
    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary) -> None:
        self.lexicon, self._vocabulary = lexicon, vocabulary
        self.kinds = {kind: number for number, kind in enumerate(lexicon.kinds)}
        self.exchange_features = 4 + 4 * len(self.kinds)
        self.row_features = 6 + len(lexicon.numeric) + len(self.kinds)
        self.names = defaultdict[Term, set[str]](set)
        """The rows of the knowledge base that hold each term."""
        for name, row in lexicon.knowledge.items():
            for term in terms_of({name: row}):
                self.names[term].add(name)
        self.fitting = Memo(self._fitting)
        self.plain = Memo[str, Sketch](lambda text: self.sketch(lexicon.read(text)))

    def _fitting(self, wishes: tuple[Term, ...]) -> int:
        return len(set.intersection(*(self.names.get(term, set()) for term in wishes))) if wishes else 0

    def best_row(self, values: Sequence[str]) -> dict[str, str]:
        """The row of the knowledge base, with its name, that holds the latest of these values, then the next."""
        places, knowledge = {value: place for place, value in enumerate(values)}, self.lexicon.knowledge

        def fit(name: str) -> list[int]:
            return sorted([places[value] for value in knowledge[name].values() if value in places], reverse=True)

        name = max(knowledge, key=fit, default=None)
        return {} if name is None else {NAME: name, **self.lexicon.corrections.get(name, {}), **knowledge[name]}

    def named_row(self, tracked: Tracked, now: int, name: int) -> dict[str, str]:
        """What exchange `now` knows of the name with this number, by kind."""
        rows, stop = tracked.rows, int(tracked.rows.counts[: now + 1].sum())
        cells = rows.cells[rows.rows[stop - rows.counts[now] : stop]]
        return {
            kind: tracked.values[value]
            for row in cells[cells[:, NAME_KIND] == name]
            for kind, value in zip(self.kinds, row, strict=True)
            if value != NONE
        }

    def sketch(self, text: list[Piece]) -> Sketch:
        tokens = tuple([self._vocabulary.number(placeholder(piece)) for piece in text])
        values = [
            (at, piece.term.value, self.kinds[piece.term.kind]) if piece.term else (at, piece.text.strip(), NONE)
            for at, piece in enumerate(text)
            if piece.term or (tokens[at] == UNKNOWN and piece.text[-1].isalnum())
        ]
        return Sketch(tokens, tuple(values))

    def track(self, talk: Talk, hidden: Collection[str] = ()) -> Tracked:
        """Values of the `hidden` kinds are read as if they had never been seen, until results show them."""
        return _Tracking(self, talk, hidden).done()


class _Tracking:
    """One pass over a talk. What it notes for an exchange is settled before that exchange's reply is read."""

    def __init__(self, tracker: Tracker, talk: Talk, hidden: Collection[str]) -> None:
        self._tracker, self._lexicon, self._talk = tracker, tracker.lexicon, talk
        self._hidden = {tracker.kinds[kind] for kind in hidden}
        self._local, self._shown = Terms(), set[str]()
        self._values: dict[str, int] = {}
        self._mentions: list[tuple[int, int, int, int, int]] = []
        self._cells: list[list[int]] = []
        self._origins: list[list[int]] = []  # For each row: its exchange, the one that replaces it, and its source.
        self._ranks: list[list[int]] = []
        self._row_of: dict[str, int] = {}
        self._wishes: dict[int, Term] = {}

    def _number(self, value: str) -> int:
        return self._values.setdefault(value, len(self._values))

    def _read(self, text: str) -> Sketch:
        if self._local.may_be_in(text):
            return self._tracker.sketch(self._lexicon.read(text, self._local))
        return self._tracker.plain[text]

    def _veiled(self, sketch: Sketch) -> Sketch:
        veiled = {at for at, value, kind in sketch.values if kind in self._hidden and value not in self._shown}
        if not veiled:
            return sketch
        tokens = tuple([UNKNOWN if at in veiled else token for at, token in enumerate(sketch.tokens)])
        return Sketch(tokens, tuple([(at, value, NONE if at in veiled else kind) for at, value, kind in sketch.values]))

    def _add_row(self, name: str, row: dict[str, str], now: int, source: int, ranks: list[int]) -> None:
        kinds = self._tracker.kinds
        if NAME_KIND not in self._hidden:
            row = {**self._lexicon.knowledge.get(name, {}), **row}
        row = {**self._lexicon.corrections.get(name, {}), **row}
        if name in self._row_of:
            self._origins[self._row_of[name]][1] = now
        self._row_of[name] = len(self._cells)
        self._cells.append([self._number(name), *[self._number(row[k]) if k in row else NONE for k in list(kinds)[1:]]])
        self._origins.append([now, len(self._talk.exchanges), source])
        self._ranks.append(ranks)
        if len(self._cells) > MAX_ROWS:
            raise LimitError(f"{self._talk.name} has more rows of results than the limit of {MAX_ROWS:,}")

    def _add_results(self, lines: tuple[str, ...], now: int) -> int:
        rows, tracker = result_rows(lines), self._tracker
        for term in dict.fromkeys(terms_of(rows)):
            self._shown.add(term.value)
            if term not in tracker.names and term.kind in tracker.kinds:
                self._local.add(term.value, term)
        ranks = [_ranks([as_number(row.get(kind, "")) for row in rows.values()]) for kind in self._lexicon.numeric]
        for place, (name, row) in enumerate(rows.items()):
            self._add_row(name, row, now, _RESULT, [*(each[place] for each in ranks), place])
        return len(rows)

    def _note(self, sketch: Sketch, now: int, mine: bool) -> None:
        for at, value, kind in sketch.values:
            self._mentions.append((now, mine, at, self._number(value), kind))
            if kind == NAME_KIND and value not in self._row_of:
                self._add_row(value, {}, now + mine, _NAMED, [NONE] * len(self._lexicon.numeric) + [0])

    def done(self) -> Tracked:
        tracker, exchanges = self._tracker, self._talk.exchanges
        kinds = self._lexicon.kinds
        heard, said, targets, fills, visible, features, wishes = [], [], [], [], [], [], []
        wished, states = [NONE] * len(kinds), [0] * len(kinds)
        for now, exchange in enumerate(exchanges):
            results = 1 + min(self._add_results(exchange.results, now), 3) if exchange.results else 0
            sketch = self._veiled(self._read(exchange.heard))
            self._note(sketch, now, False)
            changes = [0] * len(kinds)
            for _, value, kind in sketch.values:
                if kind != NONE:
                    number, term = self._number(value), Term(value, kinds[kind])
                    changes[kind] = 1 if wished[kind] == NONE else 2 if wished[kind] == number else 3
                    if wished[kind] != number:  # 1 or 3: a wish that the knowledge base holds or lacks.
                        states[kind] = 1 if term in tracker.names and kind not in self._hidden else 3
                    wished[kind], self._wishes[kind] = number, term
            fitting = tracker.fitting[tuple(self._wishes.values())] if self._hidden.isdisjoint(self._wishes) else 0
            heard.append(sketch.tokens)
            visible.append(len(self._mentions))
            features.append([results, min(fitting, 3), *changes, *states])
            wishes.append(list(wished))

            target = self._read(exchange.reply)
            targets.append(target.tokens)
            fills.append([self._number(value) for _, value, kind in target.values if kind != NONE])
            sketch = self._veiled(target)
            self._note(sketch, now, True)
            said.append(sketch.tokens)
            for _, value, kind in sketch.values:
                if kind != NONE and self._values[value] == wished[kind]:
                    states[kind] += states[kind] % 2  # 2 or 4: a reply has repeated the wish.
        mentions = np.array(self._mentions, np.int32).reshape(-1, 5)
        rows, about_rows = self._rows(mentions, np.array(wishes))
        table = np.hstack([np.array(features), about_rows]).astype(np.int8)
        return Tracked(heard, said, targets, fills, list(self._values), mentions, np.array(visible), table, rows)

    def _rows(self, mentions: np.ndarray, wishes: np.ndarray) -> tuple[Rows, np.ndarray]:
        """Also gives each exchange's features that come from the rows [T, 2 + 2 kinds]."""
        (count, kinds), times = wishes.shape, np.arange(len(wishes))[:, None]
        if not self._cells:
            none = np.zeros((0, kinds), np.int32), np.zeros(count, int), np.zeros(0, int)
            ranks = np.zeros((0, len(self._lexicon.numeric) + 1), np.int16)
            return Rows(*none, np.zeros((0, self._tracker.row_features), np.int8), ranks), np.zeros(
                (count, 2 + 2 * kinds)
            )
        cells, (born, replaced, source) = np.array(self._cells, np.int32), np.array(self._origins).T
        live = (born <= times) & (times < replaced)  # [T, R]
        newest = np.where((born <= times) & (source == _RESULT), born, NONE).max(1, keepdims=True)  # [T, 1]
        origin = np.where(source == _RESULT, (born != newest) + 2 * (born == times), 4)

        which, row = (mentions[:, 3, None] == cells[:, 0]).nonzero()
        known_at = mentions[which, 0] + mentions[which, 1]
        last, named = np.full((2, count + 1, len(cells)), [[[NONE]], [[0]]])
        np.maximum.at(last, (known_at, row), which)
        np.add.at(named, (known_at, row), 1)
        last, named = np.where(live, np.maximum.accumulate(last)[:-1], NONE), named.cumsum(0)[:-1]  # [T, R] each
        recency = np.where(last == NONE, 0, 1 + np.minimum((-last).argsort(1, kind="stable").argsort(1), 2))

        match = np.where(wishes[:, None] == NONE, 0, 1 + (wishes[:, None] != cells))  # [T, R, kinds]
        misses = (match == 2).sum(2)
        fits = live & (misses == 0)
        current, has_current = last.argmax(1), (last != NONE).any(1, keepdims=True)  # The row named last.
        about = [
            np.minimum([fits.sum(1), (fits & (named == 0)).sum(1)], 3).T,
            has_current * (1 + match[times[:, 0], current]),
            has_current * (1 + (cells[current] == NONE)),
        ]
        ranks, pairs = np.array(self._ranks, np.int16)[live.nonzero()[1]], live.nonzero()
        columns = [each[pairs] for each in (origin, recency, np.minimum(named, 3), np.minimum(misses, 3))]
        columns.append((named[pairs] > 0) + 2 * (misses[pairs] > 0))
        features = np.hstack([np.stack(columns, 1), np.minimum(ranks + 1, LEVELS - 1), match[pairs]])
        return Rows(cells, live.sum(1), pairs[1], features.astype(np.int8), ranks), np.hstack(about)


def _ranks(numbers: list[float | None]) -> list[int]:
    """0 for the greatest. Equal numbers share a rank."""
    order = {number: rank for rank, number in enumerate(sorted({n for n in numbers if n is not None}, reverse=True))}
    return [NONE if number is None else order[number] for number in numbers]
