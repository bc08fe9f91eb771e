"""Played dialogues to JSON Lines, by joining cached pieces: no dictionary is built for a dialogue or a turn."""

from collections.abc import Iterator

import numpy as np
import orjson
from numpy.typing import NDArray

from ...planner.play import Played
from ...planner.search.masks import Flags, Numbers
from ...runtime.memo import Memo
from ..record import Dialogue, act_record, dialogue_id, turn_record
from ..speaking.wording import Wording, wording_luck
from .ground import GroundDomain

Pieces = NDArray[np.object_]

_SLICE_PIECES = 40_000
"""Lines are joined in slices of about this many pieces, which stay in the processor's cache."""


def _pieces(items: Iterator[bytes] | list[bytes]) -> Pieces:
    return np.fromiter(items, np.object_)


class _GoalEncoder:
    """Writes a role's goal: a piece for each eight facts, then one with the vector and the text after it."""

    def __init__(self, names: list[str], after: bytes) -> None:
        self._names = [orjson.dumps(name) for name in names]
        self.chunks = (len(names) + 7) // 8
        self._table = np.empty(512 * self.chunks, np.object_)  # By chunk, whether a comma leads, and the 8 bits.
        self._known = np.zeros(512 * self.chunks, np.bool_)
        lead = b'],"vector":['
        self._digits = slice(len(lead), len(lead) + 2 * len(names) - 1, 2)
        self._blank = np.frombuffer(lead + b",".join([b"0"] * len(names)) + b"]}" + after, np.uint8)

    def pieces(self, facts: Flags) -> Pieces:
        """[dialogues, chunks + 1], from facts [dialogues, facts]."""
        chunks = np.packbits(facts, axis=1, bitorder="little")
        keys = chunks + 512 * np.arange(self.chunks)
        keys[:, 1:] += 256 * np.logical_or.accumulate(chunks[:, :-1] > 0, axis=1)
        known = self._known[keys]
        for key in () if known.all() else np.unique(keys[~known]).tolist():
            names = [name for bit, name in enumerate(self._names[key // 512 * 8 :][:8]) if key >> bit & 1]
            self._table[key] = (b"," if names and key & 256 else b"") + b",".join(names)
            self._known[key] = True
        vectors = np.tile(self._blank, (len(facts), 1))
        vectors[:, self._digits] += facts
        return np.hstack([self._table[keys], vectors.view(f"S{len(self._blank)}").astype(np.object_)])


class Encoder:
    def __init__(self, domain: GroundDomain, seed: int) -> None:
        self._domain = domain
        self._seed = seed
        self._wording = Wording(domain)
        first, second = map(orjson.dumps, domain.roles)
        self._id_start = b'{"id":' + orjson.dumps(dialogue_id(domain.name, seed, ""))[:-1]
        self._id_end = b'","domain":%b,"goals":{%b:{"facts":[' % (orjson.dumps(domain.name), first)
        self._ids = (self._id_start.replace(b"%", b"%%") + b"%d" + self._id_end.replace(b"%", b"%%")).__mod__
        afters = (b',%b:{"facts":[' % second, b'},"turns":[')
        self._goals = [_GoalEncoder(names, after) for names, after in zip(domain.vectors.values(), afters, strict=True)]
        # A turn's piece closes the turn before it and stays open itself, so that labels can follow.
        self._first_turns = Memo(self._turn)
        self._later_turns = Memo[int, bytes](lambda wording: b"}," + self._turn(wording), 1 << 17)
        endings = ((b"disagreed", b"false"), (b"disagreed", b"true"), (b"agreed", b"true"))
        self._endings = _pieces([b'}],"outcome":"%b","feasible":%b}\n' % ending for ending in endings])

    def _turn(self, wording: int) -> bytes:
        speaker, number, (text, spans) = self._wording.say(wording)
        act = self._domain.negotiation.task.operators[number].act
        return orjson.dumps(turn_record(self._domain.roles[speaker], text, act, spans))[:-1]

    def _plan(self, rung: int, plan: tuple[int, ...]) -> bytes:
        operators = self._domain.negotiation.task.operators
        return b',"rung":%d,"plan":%b' % (rung, orjson.dumps([act_record(operators[each].act) for each in plan]))

    def lines(self, played: Played, dialogues: Numbers | None = None) -> Iterator[tuple[bytes, int]]:
        """The lines of a batch's dialogues (or of those at these positions), in runs, each with its count."""
        chosen = np.arange(len(played.numbers)) if dialogues is None else dialogues
        if not len(chosen):
            return
        acts = played.acts.T[chosen]  # [dialogues, turns]
        scenarios = np.ascontiguousarray(played.scenarios.T)
        said = acts >= 0
        lengths = said.sum(axis=1)
        row, turn = np.nonzero(said)
        luck = wording_luck(self._seed, played.numbers, chosen[row], turn)
        wordings = self._wording.draw(turn & 1, acts[said], luck)

        labels = []  # For each kind of label that this batch has, a piece for each turn.
        if played.detours.any():
            labels.append(_pieces([b"", b',"detour":true'])[played.detours[turn, chosen[row]].view(np.uint8)])
        if played.plans is not None:
            labels.append(_pieces([self._plan(*each) for each in played.plan_list])[played.plans[turn, chosen[row]]])
        per_turn = 1 + len(labels)
        per_head = 1 + sum(goal.chunks + 1 for goal in self._goals)
        endings = self._endings[played.agreed.astype(np.intp) + played.feasible]
        turn_starts = np.concatenate([[0], np.cumsum(lengths)])

        step = max(1, _SLICE_PIECES // (per_head + per_turn * len(row) // len(chosen)))
        for start in range(0, len(chosen), step):
            some = chosen[start : start + step]
            turns = slice(turn_starts[start], turn_starts[start + len(some)])
            sizes = per_head + per_turn * lengths[start : start + step] + 1
            ends = np.cumsum(sizes)
            starts = ends - sizes
            pieces = np.empty(ends[-1], np.object_)
            pieces[starts] = _pieces(map(self._ids, (some + played.numbers.start).tolist()))
            column = 1
            for goal, role in zip(self._goals, self._domain.negotiation.roles, strict=True):
                facts = scenarios[some, role.facts.start : role.facts.stop]
                pieces[starts[:, None] + np.arange(column, column + goal.chunks + 1)] = goal.pieces(facts)
                column += goal.chunks + 1
            places = starts[row[turns] - start] + per_head + per_turn * turn[turns]
            for cache, which in ((self._first_turns, turn[turns] == 0), (self._later_turns, turn[turns] > 0)):
                pieces[places[which]] = _pieces(map(cache.__getitem__, wordings[turns][which].tolist()))
            for offset, label in enumerate(labels, 1):
                pieces[places + offset] = label[turns]
            pieces[ends - 1] = endings[some]
            yield b"".join(pieces.tolist()), len(some)

    def records(self, played: Played, dialogues: list[int] | None = None) -> Iterator[Dialogue]:
        """The same dialogues as dictionaries. One with no turns has no line, so it cannot be asked for."""
        for lines, _ in self.lines(played, None if dialogues is None else np.array(dialogues, np.int64)):
            yield from map(orjson.loads, lines.splitlines())
