"""Words for many turns at once, with no sentence said twice by one side of a dialogue."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...planner.chance import random_at, streams
from ...planner.search.masks import Flags, Numbers, Random64
from .arrays import Column, KeyTable, begins, grown, pick, runs
from .clauses import Cues, Steps, Turns
from .menus import Menus
from .turns import OPENING, TurnWriter, Worded
from .wording import count_wordings

MOST_DIALOGUES = 1 << 13
MOST_TURNS = 1 << 18
MOST_RECALLED = 1 << 16
"""The most dialogues and turns in one call, and the most turns for a `RecallingSpeaker`."""

TRIES = 24
"""A turn that repeats a sentence is worded again, at most this often."""

MOST_WORDINGS = 1 << 16
FEWEST_WORDINGS = 8
"""Where turns recur, an action's acts share at most MOST_WORDINGS wordings in a corpus, but each has this many."""

_DRAWS = 3
"""Below that limit, an act's wordings are drawn this many times over, which finds nearly all of them."""
_LONG_TURN_WORDINGS = 1 << 12
"""The same limit for a sequence of actions in one turn."""

_TABLE_BITS = 18


class Said(NamedTuple):
    """The records of some turns, as `TurnWriter.write` gives them."""

    records: NDArray[np.object_]
    numbers: Numbers
    """Each turn's position in `records`."""


class _Store:
    """Worded turns, by number."""

    def __init__(self) -> None:
        self.records = Column(np.object_)
        self.sentences = np.zeros((0, 1), np.uint32)

    def add(self, blocks: list[Worded]) -> Numbers:
        first = len(self.records)
        total, width = sum(len(each.records) for each in blocks), max(each.sentences.shape[1] for each in blocks)
        self.sentences = grown(self.sentences, first + total, width)
        for records, sentences in blocks:
            self.sentences[len(self.records) :][: len(records), : sentences.shape[1]] = sentences
            self.records.extend(records)
        return np.arange(first, first + total)

    def unrepeated(
        self, sides: Numbers, numbers: Numbers, varies: Flags, reword: Callable[[Numbers, int], Numbers]
    ) -> Said:
        """Rewords the turns that repeat a sentence of their side, if their wording `varies` at all.

        `reword` takes some turns and the count of the try, and gives their new numbers.
        """
        among = np.arange(len(sides))
        again = _repeats(sides, self.sentences.take(numbers, axis=0))
        for attempt in range(TRIES):
            again = again[varies[again]]
            if not len(again):
                break
            numbers[again] = reword(again, attempt)
            troubled = np.zeros(2 * MOST_DIALOGUES, np.bool_)
            troubled[sides[again]] = True
            among = among[troubled.take(sides.take(among))]
            again = among[_repeats(sides[among], self.sentences.take(numbers[among], axis=0))]
        return Said(self.records.array, numbers)


class Speaker:
    """Words each turn afresh."""

    def __init__(self, menus: Menus) -> None:
        self._writer = TurnWriter(menus.cues)
        self._varies = menus.cues.varies

    def say(self, turns: Turns, styles: Numbers, random: Random64, told: Numbers | None) -> Said:
        """The other arguments have an item for each turn, as for `TurnWriter.write`."""
        clauses, starts, _ = turns
        store = _Store()

        def reword(some: Numbers, attempt: int) -> Numbers:
            # A terse side takes up the longer templates once its short ones seem used up.
            style = styles[some] & ~int(attempt >= TRIES // 4)
            state = None if told is None else told[some]
            return store.add(self._writer.write(turns.take(some), style, random_at(random[some], attempt), state))

        numbers = store.add(self._writer.write(turns, styles, random, told))
        sides = 2 * clauses.dialogues[starts] + clauses.roles[starts]
        return store.unrepeated(sides, numbers, np.logical_or.reduceat(self._varies[clauses.cues], starts), reword)


class RecallingSpeaker:
    """For domains with only moves and few objects, whose turns recur: it keeps a fixed number of wordings of each."""

    def __init__(self, menus: Menus, actions: Numbers, arguments: Numbers, seed: int) -> None:
        """`actions` and `arguments` are those of each operator, as in `Steps`."""
        self._menus, self._actions, self._arguments = menus, actions, arguments
        self._writer = TurnWriter(menus.cues)
        self._acts = np.bincount(actions)[actions]  # By operator, how many its action has.
        counts = _DRAWS * _wording_counts(menus.cues, actions, arguments)
        self._variants = np.maximum(np.minimum(counts, MOST_WORDINGS // self._acts), FEWEST_WORDINGS)
        self._digests = streams(seed, "wordings", range(2 * len(actions)))  # By operator and role.
        self._previous = streams(seed, "previous", range(len(actions) + 1))[np.append(actions, 0)]
        self._previous[-1] = 0
        self._varies = np.zeros(len(menus.cues.actions), np.bool_)
        for (_, cue), varies in zip(menus.cues.listed, menus.cues.varies, strict=True):
            self._varies[[menus.cues.actions.index(move) for move in cue.moves]] |= varies or bool(cue.topic)
        self._varies = self._varies[actions]
        self._store, self._table = _Store(), KeyTable(_TABLE_BITS)

    def say(self, dialogues: Numbers, roles: Numbers, operators: Numbers, starts: Numbers, random: Random64) -> Said:
        """The first three have an item for each step. `starts` has each turn's first step, and `random` a number."""
        if len(self._store.records) > 1 << _TABLE_BITS:
            self._store, self._table = _Store(), KeyTable(_TABLE_BITS)
        sizes = np.diff(starts, append=len(operators))
        firsts, speakers, owners = operators.take(starts), roles.take(starts), dialogues.take(starts)
        previous = np.where(begins(owners), -1, operators.take(starts - 1))
        digests = self._digests.take(2 * firsts + speakers)  # A hash of all that a turn's wording depends on.
        digests += self._previous.take(previous) if self._menus.follows else (previous < 0)
        variants, varies = self._variants.take(firsts), self._varies.take(firsts)
        longer = np.flatnonzero(sizes > 1)
        variants[longer], varies[longer] = _LONG_TURN_WORDINGS // self._acts[firsts[longer]], True
        for position in range(1, sizes.max()):
            longer = longer[sizes[longer] > position]
            later = operators[starts[longer] + position]
            digests[longer] = random_at(digests[longer], later)
            variants[longer] = np.maximum(variants[longer] // self._acts[later], FEWEST_WORDINGS)

        def recall(keys: Random64, turns: Numbers) -> Numbers:
            def word(new: Numbers) -> Numbers:
                some = turns[new]
                at, turn = runs(starts[some], sizes[some])
                before = np.where(begins(turn), previous[some][turn], operators[at - 1])
                actions, arguments = self._actions[operators[at]], self._arguments[operators[at]]
                steps = Steps(turn, roles[at], actions, arguments, np.where(before < 0, -1, self._actions[before]))
                clauses = self._menus.bare(steps, random_at(keys[new][turn], at - starts[some][turn] + (1 << 40)))
                styles = np.where(previous[some] < 0, OPENING, 0)
                return self._store.add(self._writer.write(Turns.of(clauses), styles, keys[new]))

            if self._table.room < len(keys):
                self._table = KeyTable(_TABLE_BITS)
            return self._table.values(keys, word)

        def reword(some: Numbers, attempt: int) -> Numbers:
            choice = pick(random_at(random[some], attempt), variants[some] << attempt // 2)
            return recall(_keys(digests[some], choice), some)

        numbers = recall(_keys(digests, pick(random, variants)), np.arange(len(starts)))
        return self._store.unrepeated(2 * owners + speakers, numbers, varies, reword)


def _wording_counts(cues: Cues, actions: Numbers, arguments: Numbers) -> Numbers:
    """For each operator, about how many wordings it has: as many as its action's first."""
    counts = np.zeros(len(cues.actions), np.int64)
    firsts = dict(zip(*map(np.ndarray.tolist, np.unique(actions, return_index=True)), strict=True))
    for (_, cue), templates in zip(cues.listed, cues.templates, strict=True):
        if len(cue.moves) == 1 and (action := cues.actions.index(cue.name)) in firsts:
            words = [cues.words[value] for value in arguments[firsts[action]].tolist() if value >= 0]
            counts[action] += min(sum(count_wordings(each, words) for each in templates), MOST_WORDINGS)
    return counts[actions]


def _keys(digests: Random64, variants: Numbers) -> Random64:
    keys = (digests ^ variants.view(np.uint64) << np.uint64(8)) * np.uint64(0x9E3779B97F4A7C15)
    return keys | np.uint64(1)


def _repeats(sides: Numbers, sentences: NDArray[np.uint32]) -> Numbers:
    """The turns that hold a sentence that their side has said before."""
    labels = (sides << 32).view(np.uint64) * np.uint64(MOST_TURNS) | np.arange(len(sides), dtype=np.uint64)
    keys = []  # Each is a side, a sentence's digest and a turn, from its high bits to its low ones.
    for column in sentences.T:
        filled = np.flatnonzero(column)
        keys.append(labels.take(filled) | column.take(filled).astype(np.uint64) * np.uint64(MOST_TURNS))
    ordered = np.sort(np.concatenate(keys))
    return np.unique(ordered[1:][ordered[1:] ^ ordered[:-1] < MOST_TURNS] % np.uint64(MOST_TURNS)).view(np.int64)
