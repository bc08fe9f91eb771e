"""Words for many turns at once, with no sentence said twice by one side of a dialogue."""

import numpy as np

from ...planner.chance import random_at
from ...planner.search.masks import Numbers, Random64
from .arrays import KeyTable, pick
from .clauses import Cues, Turns
from .templates import Choice
from .turns import TurnWriter, Worded

MOST_DIALOGUES = 1 << 13
"""In one call."""

TRIES = 24
"""A turn that repeats a sentence is worded again, at most this often."""

_TABLE_BITS = 18


class Speaker:
    """Words turns afresh."""

    def __init__(self, cues: Cues) -> None:
        self._writer = TurnWriter(cues)
        self._varies = np.array(
            [len(some) > 1 or any(isinstance(part, Choice) for part in some[0]) for some in cues.templates]
        )

    def say(self, turns: Turns, styles: Numbers, random: Random64, told: Numbers | None) -> np.ndarray:
        """Each turn's record, as `TurnWriter.write` gives it. Dialogues are numbered from 0 up to MOST_DIALOGUES."""
        clauses, starts, _ = turns
        records, sentences = self._word(turns, None, styles, random, told)
        sides = 2 * clauses.dialogues[starts] + clauses.roles[starts]
        among, said = np.arange(len(starts)), sentences
        for attempt in range(TRIES):
            again = among[_repeats(sides[among], said)]
            again = again[self._varies[clauses.cues[starts[again]]] | (turns.sizes[again] > 1)]
            if not len(again):
                break
            # A terse side takes up the longer templates once its short ones seem used up.
            style = styles[again] & ~int(attempt >= TRIES // 4)
            told_again = None if told is None else told[again]
            records[again], fresh = self._word(turns, again, style, random_at(random[again], attempt), told_again)
            sentences = _widened(sentences, fresh.shape[1])
            sentences[again] = _widened(fresh, sentences.shape[1])
            troubled = np.zeros(2 * MOST_DIALOGUES, np.bool_)
            troubled[sides[again]] = True
            among = among[troubled[sides[among]]]
            said = sentences[among]
        return records

    def _word(
        self, turns: Turns, some: Numbers | None, styles: Numbers, random: Random64, told: Numbers | None
    ) -> Worded:
        """`some` picks turns, and the other arguments have an item for each of those."""
        return self._writer.write(turns if some is None else turns.take(some), styles, random, told)


class RecallingSpeaker(Speaker):
    """For small domains, whose turns recur: a turn has a fixed number of wordings, which are kept once written."""

    def __init__(self, cues: Cues, variants: Numbers, salt: Random64) -> None:
        """`variants` gives that number by the turn's first cue. `salt` is one number that decides the wordings."""
        super().__init__(cues)
        self._variants, self._salt = variants, salt
        self._weights = random_at(np.zeros(1, np.uint64), np.arange(cues.width + 1)) | np.uint64(1)
        self._keys: tuple[Turns, Random64, Numbers] | None = None
        self._forget()

    def _forget(self) -> None:
        self._table = KeyTable(_TABLE_BITS)
        self._records = np.empty(1 << _TABLE_BITS, np.object_)
        self._sentences = np.zeros((1 << _TABLE_BITS, 1), np.uint32)

    def _word(
        self, turns: Turns, some: Numbers | None, styles: Numbers, random: Random64, told: Numbers | None
    ) -> Worded:
        if self._keys is None or self._keys[0] is not turns:
            self._keys = turns, self._digests(turns), self._variants[turns.clauses.cues[turns.starts]]
        _, digests, variants = self._keys
        if some is not None:
            digests, variants = digests[some], variants[some]
        keys = random_at(digests, pick(random, variants) + (styles << 32)) | np.uint64(1)
        if self._table.room < len(keys):
            self._forget()
        places, new = self._table.places(keys)
        if len(new):
            records, sentences = self._writer.write(
                turns.take(new if some is None else some[new]), styles[new], keys[new]
            )
            self._sentences = _widened(self._sentences, sentences.shape[1])
            self._records[places[new]] = records
            self._sentences[places[new]] = _widened(sentences, self._sentences.shape[1])
        return Worded(self._records.take(places), self._sentences.take(places, axis=0))

    def _digests(self, turns: Turns) -> Random64:
        """A hash of what each turn says."""
        clauses, starts, sizes = turns
        digests = clauses.cues.view(np.uint64) * self._weights[-1] + self._salt
        for column, weight in zip(clauses.values.T, self._weights[:-1], strict=False):
            digests += column.view(np.uint64) * weight
        whole = digests.take(starts)
        longer = np.flatnonzero(sizes > 1)
        for position in range(1, sizes.max()):
            longer = longer[sizes[longer] > position]
            whole[longer] = random_at(whole[longer], 0) + digests[starts[longer] + position]
        return whole


def _widened(table: np.ndarray, columns: int) -> np.ndarray:
    return table if table.shape[1] >= columns else np.pad(table, ((0, 0), (0, columns - table.shape[1])))


def _repeats(sides: Numbers, sentences: np.ndarray) -> Numbers:
    """The turns that hold a sentence that their side has said before. There are at most 2**16 turns."""
    filled = np.flatnonzero(sentences)
    turns = filled // sentences.shape[1]
    keys = (sides << 48 | np.arange(len(sides))).take(turns) | sentences.take(filled).astype(np.int64) << 16
    keys.sort()
    return np.unique(keys[1:][(keys[1:] ^ keys[:-1]) >> 16 == 0] & 0xFFFF)
