"""Clauses to the JSON of their turns: text, acts, spans and state, for many turns at once."""

from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from ...planner.chance import random_at
from ...planner.search.masks import Numbers, Random64
from ...runtime.memo import Memo
from ..asides import ASK
from .arrays import Column, begins, grown, runs
from .clauses import Cues, Turns
from .grammar import Grammar, Pieces
from .personas import TRAITS, Delivery, tersely

_BLOCK = 4096
_JOINED = 4096
"""Turns are written in blocks, and pieces joined in runs, of these sizes, which stay in the processor's cache."""

_DELIVERIES = list(TRAITS["delivery"])
STYLES = 2 * len(_DELIVERIES)
"""A style is twice a delivery's position, plus one if the side is terse."""
OPENING = STYLES
"""Added to the style of a dialogue's first turn."""

_Group = tuple[Numbers, Numbers]
"""Some pieces in order, and the turn of each."""


class Worded(NamedTuple):
    records: list[bytes]
    """For each turn: what closes the turn before it, and its own record still open, so that labels can follow."""
    sentences: NDArray[np.uint32]
    """[turns, most sentences]: a digest of each sentence, then 0."""


class _Layouts:
    """For each cue, some JSON with holes for its values."""

    def __init__(self, layouts: list[list[bytes | int]], pieces: Pieces) -> None:
        """A number stands for the value in that column of a clause."""
        merged: list[list[bytes | int]] = [[] for _ in layouts]
        for parts, layout in zip(merged, layouts, strict=True):
            for part in layout:
                joins = parts and isinstance(part, bytes) and isinstance(parts[-1], bytes)
                parts.append(parts.pop() + part if joins else part)  # pyright: ignore[reportOperatorIssue]
        self.sizes = np.array(list(map(len, merged)), np.int64)
        self.starts = np.cumsum(self.sizes) - self.sizes
        parts = [part for parts in merged for part in parts]
        self.items = np.array([pieces.numbers[each] if isinstance(each, bytes) else ~each for each in parts], np.int64)


class TurnWriter:
    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self._pieces = pieces = Pieces()
        self._grammar = Grammar(pieces, cues.values, cues.words)
        self._deliveries = list(map(Delivery, _DELIVERIES))
        self._symbols = np.full(2 * len(cues.listed) * STYLES, -1)
        self._values = np.zeros(len(cues.values), np.int64)  # Each value's piece as a JSON string, once it is needed.
        self._starts, self._ends = Column(), Column()  # The pieces of a span's offsets.
        self._json = pieces.numbers
        roles = list(map(orjson.dumps, cues.phrasing.roles))
        self._heads = np.array(
            [[self._json[b'%b{"role":%b,"text":"' % (gap, role)] for role in roles] for gap in (b"},", b"")]
        )
        self._space = pieces.words(" ", True)
        acts = [self._acts(number) for number in range(len(cues.listed))]
        self._act_counts = np.array(list(map(len, acts)))
        listed = [[part for act in some for part in (b",", *act)][1:] for some in acts]
        # Three layouts a cue: its acts at the start of a turn's list, the same further on, and its last move.
        self._layouts = _Layouts(
            [
                layout
                for some, parts, moves in zip(acts, listed, cues.move_counts, strict=True)
                for layout in (
                    [b',"acts":[', *parts],
                    [b",", *parts],
                    [b'","act":', *(some[-1] if moves else [b"null"]), b',"spans":['],
                )
            ],
            pieces,
        )
        self._keys = Memo[tuple[str, bool], int](lambda key: self._json[b"," * key[1] + orjson.dumps(key[0]) + b":"])

    def _acts(self, number: int) -> list[list[bytes | int]]:
        """The record of each of a cue's acts."""
        phrasing, (role, cue) = self._cues.phrasing, self._cues.listed[number]
        acts: list[tuple[str, list[bytes | int]]] = [
            (act, [orjson.dumps(name), *([] if act == ASK else [self._cues.columns[name]])])
            for act, name in zip(phrasing.detail_acts(role, cue), cue.details, strict=True)
        ]
        first = 0
        for action in cue.moves:
            acts.append((action, list(range(first, first := first + len(phrasing.parameters[action])))))
        return [
            [b'{"name":%b,"args":[' % orjson.dumps(name), *[part for arg in args for part in (b",", arg)][1:], b"]}"]
            for name, args in acts or [(cue.name, [])]
        ]

    def write(self, turns: Turns, styles: Numbers, random: Random64, told: Numbers | None = None) -> list[Worded]:
        """Each argument has an item for each turn. `told` has a bit for each detail of the turn's `state`."""
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(styles), _BLOCK))
        return [self._write(turns.cut(at), styles[at], random[at], None if told is None else told[at]) for at in blocks]

    def _write(self, turns: Turns, styles: Numbers, random: Random64, told: Numbers | None) -> Worded:
        clauses, starts, sizes = turns
        everyone = np.arange(len(starts))
        owners = np.repeat(everyone, sizes)
        positions = np.arange(len(owners)) - starts[owners]
        symbols = self._symbols_of(
            (2 * clauses.cues + (positions + 1 == sizes[owners])) * STYLES + styles[owners] % OPENING
        )
        text, clause = self._grammar.expand(symbols, clauses.values, random_at(random[owners], positions))
        if len(owners) > len(starts):
            gaps = np.flatnonzero(begins(clause) & (positions[clause] > 0))
            text, clause = np.insert(text, gaps, self._space), np.insert(clause, gaps, clause[gaps])
        speaking = owners[clause]

        has_move = self._cues.move_counts[clauses.cues] > 0
        last_moves = np.maximum.reduceat(np.where(has_move, np.arange(len(owners)), starts[owners]), starts)
        listing = (np.add.reduceat(self._act_counts[clauses.cues], starts) > 1) | ~has_move[last_moves]
        listed = np.flatnonzero(listing[owners])
        acts, act_clauses = self._fill(3 * clauses.cues[listed] + (positions[listed] > 0), clauses.values[listed])
        groups = [
            (self._heads[styles // OPENING, clauses.roles[starts]], everyone),
            (text, speaking),
            self._fill(3 * clauses.cues[last_moves] + 2, clauses.values[last_moves]),
            self._spans(text, speaking),
            (np.full(listing.sum(), self._json[b"]"]), everyone[listing]),
            (acts, owners[listed][act_clauses]),
        ]
        if told is None:
            groups.append((np.full(len(starts), self._json[b"]\n"]), everyone))
        else:
            groups += self._state(told, clauses.values[starts + sizes - 1])
        pieces, owner = (np.concatenate(column) for column in zip(*groups, strict=True))
        ordered = pieces.take(np.argsort(owner.astype(np.uint16), kind="stable"))
        data = self._pieces.data.array
        joined = [b"".join(data.take(ordered[at : at + _JOINED]).tolist()) for at in range(0, len(ordered), _JOINED)]
        records = b"".join(joined).split(b"\n")
        return Worded(records[:-1], self._sentences(text, speaking, len(starts)))

    def _symbols_of(self, keys: Numbers) -> Numbers:
        for key in np.unique(keys[self._symbols[keys] < 0]).tolist():
            (cue, ends_turn), style = divmod(key // STYLES, 2), key % STYLES
            templates = self._cues.templates[cue]
            if style & 1:
                templates = tersely(templates)
            options = [self._deliveries[style >> 1].template(each, bool(ends_turn)) for each in templates]
            self._symbols[key] = self._grammar.choice(options, self._cues.columns)
        return self._symbols[keys]

    def _fill(self, layouts: Numbers, values: Numbers) -> _Group:
        items, rows = runs(self._layouts.starts[layouts], self._layouts.sizes[layouts])
        pieces = self._layouts.items[items]
        holes = np.flatnonzero(pieces < 0)
        pieces[holes] = self._strings(values[rows[holes], ~pieces[holes]])
        return pieces, rows

    def _strings(self, values: Numbers) -> Numbers:
        self._values = grown(self._values, len(self._cues.values))
        for value in np.unique(values[self._values[values] == 0]).tolist():
            # A copy, since orjson's own bytes keep 4 kB of room each.
            self._values[value] = self._json[bytes(memoryview(orjson.dumps(self._cues.values[value])))]
        return self._values[values]

    def _spans(self, text: Numbers, turns: Numbers) -> _Group:
        lengths = self._pieces.length[text]
        offsets = np.cumsum(lengths) - lengths
        marked = np.flatnonzero(self._pieces.span[text])
        values, owners = text[marked], turns[marked]
        offsets = offsets[marked] - offsets[begins(turns)][owners]
        starts, ends = offsets + self._pieces.span_start[values], offsets + self._pieces.span_end[values]
        for offset in range(len(self._starts), int(ends.max(initial=0)) + 1):
            self._starts.append(self._json[b'%d,"end":' % offset])
            self._ends.extend([self._json[b"%d}," % offset], self._json[b"%d}" % offset]])
        last = begins(owners[::-1])[::-1]
        pieces = np.stack([self._pieces.span[values], self._starts[starts], self._ends[2 * ends + last]], axis=1)
        return pieces.ravel(), np.repeat(owners, 3)

    def _state(self, told: Numbers, values: Numbers) -> list[_Group]:
        everyone = np.arange(len(told))
        groups = [(np.full(len(told), self._json[b'],"state":{']), everyone)]
        for name, bit in self._cues.bits.items():
            turns = np.flatnonzero(told & bit)
            keys = np.where(told[turns] & bit - 1, self._keys[name, True], self._keys[name, False])
            groups += [(keys, turns), (self._strings(values[turns, self._cues.columns[name]]), turns)]
        return [*groups, (np.full(len(told), self._json[b"}\n"]), everyone)]

    def _sentences(self, text: Numbers, turns: Numbers, count: int) -> NDArray[np.uint32]:
        firsts = begins(turns)
        firsts[1:] |= self._pieces.ends_sentence[text[:-1]]
        starts = np.flatnonzero(firsts)
        digests = np.add.reduceat(self._pieces.digest[text], starts).astype(np.uint32)
        digests, owners = digests[digests > 0], turns[starts[digests > 0]]
        columns = np.arange(len(owners))
        columns -= np.maximum.accumulate(np.where(begins(owners), columns, 0))
        table = np.zeros((count, columns.max(initial=0) + 1), np.uint32)
        table[owners, columns] = digests
        return table
