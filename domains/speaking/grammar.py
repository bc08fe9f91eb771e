"""Templates as a grammar in arrays, which expands the clauses of many turns at once into pieces of JSON text."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np
import orjson

from ...planner.chance import random_at
from ...planner.search.masks import Numbers, Random64
from ...runtime.memo import Memo
from .arrays import Column, grown, pick, runs
from .templates import Choice, Part, Slot, Template

_SENTENCES = re.compile(r"(?<=[.?!])(?<!\.\.)(?=\s)")
_ENDS_SENTENCE = re.compile(r"(?<!\.)[.?!]\s*$")


def _letter_digest(letter: str) -> int:
    digest = hashlib.blake2b(letter.lower().encode(), digest_size=4).digest()
    return int.from_bytes(digest, "little") if letter.isalnum() else 0


_letter_digests = Memo(_letter_digest)


class Pieces:
    """Numbered bytes that lines are joined from. Those that are words of a turn have more to them."""

    def __init__(self) -> None:
        self.data = Column(np.object_)
        self.length = Column()
        """In characters, before escaping."""
        self.digest = Column()
        """A sum over its letters and digits, so that a sentence's is the same however it is cut into pieces."""
        self.ends_sentence = Column(np.bool_)
        self.span = Column()
        """The piece that opens its span's record, or 0 if it has no span."""
        self.span_start, self.span_end = Column(), Column()
        self.numbers = Memo[bytes, int](lambda data: self._add(data, "", True), 1 << 62)
        """The piece for some JSON. In a turn's text it counts as no characters and ends the sentence."""
        self.empty = self.numbers[b""]

    def words(self, text: str, ends_sentence: bool, span: int = 0, start: int = 0, end: int = 0) -> int:
        return self._add(orjson.dumps(text)[1:-1], text, ends_sentence, span, start, end)

    def _add(self, data: bytes, text: str, ends_sentence: bool, span: int = 0, start: int = 0, end: int = 0) -> int:
        self.data.append(data)
        self.length.append(len(text))
        self.digest.append(sum(map(_letter_digests.__getitem__, text)))
        self.ends_sentence.append(ends_sentence)
        self.span.append(span)
        self.span_start.append(start)
        self.span_end.append(end)
        return len(self.data) - 1


class Grammar:
    """A symbol has one or more options, and an option is a run of symbols.

    A literal or a slot has one option, which is itself, so that all symbols can be expanded alike until none changes.
    """

    def __init__(self, pieces: Pieces, values: Sequence[str], words: Sequence[Sequence[str]]) -> None:
        """`values` numbers all that a slot can hold, and `words` has the ways to say each."""
        self._pieces, self._values, self._words = pieces, values, words
        self._symbols: dict[Part, list[int]] = {}
        self._first_option, self._options, self._is_choice = Column(), Column(), Column(np.bool_)
        self._piece = Column()  # A literal's piece, or for a slot its position in `_slots`, inverted.
        self._column = Column()  # For a slot, where a clause holds its value.
        self._first_item, self._items = Column(), Column()  # By option.
        self._item, self._salt = Column(), Column(np.uint64)
        self._slots: list[Slot] = []
        self._table = np.zeros((0, 0, 2), np.int32)  # What `_ways_of` gives, by slot and value. Filled as needed.

    def choice(self, options: Sequence[Template], columns: dict[str, int]) -> int:
        """The symbol for one of some templates. `columns` says where a clause holds each detail's value."""
        distinct = {option: [each for part in option for each in self._part(part, columns)] for option in options}
        return self._symbol([distinct[option] for option in options])

    def expand(self, symbols: Numbers, values: Numbers, random: Random64) -> tuple[Numbers, Numbers]:
        """The pieces of some clauses, end to end, and the clause that each belongs to.

        `values` is [clauses, columns]. A clause's pieces depend only on its symbol, values and random number.
        """
        clauses = np.arange(len(symbols))
        depth = np.ones(1, np.uint64)
        while self._is_choice[symbols].any():
            options = self._first_option[symbols] + pick(_scrambled(random), self._options[symbols])
            items, parents = runs(self._first_item[options], self._items[options])
            depth = random_at(depth, 0)
            symbols, clauses = self._item[items], clauses.take(parents)
            random = random.take(parents) + self._salt[items] * depth
        pieces = self._piece[symbols]
        slots = np.flatnonzero(pieces < 0)
        held = values[clauses[slots], self._column[symbols[slots]]]
        first, count = self._ways_of(~pieces[slots], held).T
        pieces[slots] = first + pick(_scrambled(random[slots]), count)
        return pieces, clauses

    def _ways_of(self, rows: Numbers, values: Numbers) -> Numbers:
        """[slots, 2]: the first of the pieces that say each value in its slot, and how many there are."""
        table = self._table = grown(self._table, len(self._slots), len(self._values))
        size, flat = table.shape[1], table.reshape(-1, 2)
        keys = rows * size + values
        for key in np.unique(keys[flat[keys, 1] == 0]).tolist():
            slot, value = self._slots[key // size], self._values[key % size]
            span = self._pieces.numbers[orjson.dumps({"param": slot.param, "value": value, "start": 0})[:-2]]
            pieces = [
                self._pieces.words(text, not end and bool(_ENDS_SENTENCE.search(text)), end and span, start, end)
                for text, start, end in slot.ways(value, self._words[key % size])
            ]
            flat[key] = pieces[0], len(pieces)
        return flat.take(keys, axis=0)

    def _part(self, part: Part, columns: dict[str, int]) -> list[int]:
        if part not in self._symbols:
            if isinstance(part, Choice):
                symbols = [self.choice(part.options, columns)]
            elif isinstance(part, Slot):
                slot = part._replace(position=0)
                if slot not in self._slots:
                    self._slots.append(slot)
                column = columns[part.param] if part.position < 0 else part.position
                symbols = [self._symbol(None, ~self._slots.index(slot), column)]
            else:
                texts = _SENTENCES.split(part)
                pieces = [self._pieces.words(text, bool(_ENDS_SENTENCE.search(text))) for text in texts]
                symbols = [self._symbol(None, piece) for piece in pieces]
            self._symbols[part] = symbols
        return self._symbols[part]

    def _symbol(self, options: list[list[int]] | None, piece: int = 0, column: int = 0) -> int:
        symbol = len(self._piece)
        self._piece.append(piece)
        self._column.append(column)
        self._is_choice.append(options is not None)
        self._first_option.append(len(self._items))
        self._options.append(len(options or [0]))
        for option in options or [[symbol]]:
            self._first_item.append(len(self._item))
            self._items.append(len(option))
            self._item.extend(option)
            self._salt.extend(range(1, len(option) + 1) if options else [0])
        return symbol


def _scrambled(random: Random64) -> Random64:
    """Enough mixing for the high half of numbers that differ by well-mixed amounts."""
    return (random ^ random >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
