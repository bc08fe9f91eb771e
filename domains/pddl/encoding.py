"""Played dialogues to JSON Lines, by joining pieces: no dictionary is built for a dialogue or a turn."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson

from ...planner.chance import random_at, streams
from ...planner.play import Played
from ...planner.search.masks import Flags, Numbers
from ...runtime.memo import Memo
from ..record import Dialogue, act_record, dialogue_id
from ..speaking.cast import Cast
from ..speaking.clauses import Cues, Steps, Turns
from ..speaking.menus import Menus
from ..speaking.saying import MOST_DIALOGUES, RecallingSpeaker, Speaker
from ..speaking.staging import Stage
from ..speaking.turns import MOST_TURNS
from .drawn import Pieces
from .ground import GroundDomain

_SLICE_PIECES = 40_000
"""Lines are joined in slices of about this many pieces, which stay in the processor's cache."""

_WORDINGS = 2048
_FEWEST_WORDINGS = 32
"""Where turns recur, an action has `_WORDINGS` wordings in a corpus, shared among its acts, but each has this many."""


def _pieces(items: Iterable[bytes]) -> Pieces:
    return np.fromiter(items, np.object_)


class _FactEncoder:
    """Writes a goal's facts and vector: a piece for each eight facts, then one with the vector and `after`."""

    def __init__(self, names: list[str], after: bytes) -> None:
        self._names = [orjson.dumps(name) for name in names]
        self.chunks = (len(names) + 7) // 8
        self._table = np.empty(512 * self.chunks, np.object_)  # By chunk, whether a comma leads, and the 8 bits.
        self._known = np.zeros(512 * self.chunks, np.bool_)
        lead = b'],"vector":['
        self._digits = slice(len(lead), len(lead) + 2 * len(names) - 1, 2)
        self._blank = np.frombuffer(lead + b",".join([b"0"] * len(names)) + b"]" + after, np.uint8)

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


class _Said(NamedTuple):
    """The turns of some dialogues, by dialogue and then in order."""

    counts: Numbers
    """By dialogue."""
    columns: list[Pieces]
    """Each has a piece for each turn: first its open record, and then its labels."""


class Encoder:
    def __init__(self, domain: GroundDomain, seed: int) -> None:
        self._domain = domain
        self._seed = seed
        first, second = map(orjson.dumps, domain.roles)
        id_start = b'{"id":' + orjson.dumps(dialogue_id(domain.name, seed, ""))[:-1]
        id_end = b'","domain":%b,"goals":{%b:{"facts":[' % (orjson.dumps(domain.name), first)
        self._ids = (id_start.replace(b"%", b"%%") + b"%d" + id_end.replace(b"%", b"%%")).__mod__
        self._after_goals = (b'},%b:{"facts":[' % second, b'}},"turns":[')
        self._facts = Memo[tuple[int, bytes], _FactEncoder](
            lambda key: _FactEncoder(domain.vectors[domain.roles[key[0]]], key[1])
        )
        outcomes = ((b"disagreed", b"false"), (b"disagreed", b"true"), (b"agreed", b"true"))
        self._outcomes = _pieces(b'}],"outcome":"%b","feasible":%b' % outcome for outcome in outcomes)
        self._speakers = Memo(self._speaker)

    @cached_property
    def _menus(self) -> Menus:
        return Menus(Cues(self._domain.phrasing, self._domain.objects))

    @cached_property
    def _actions(self) -> Numbers:
        """Each operator's action."""
        numbers = {name: number for number, name in enumerate(self._menus.cues.actions)}
        return np.array([numbers[operator.act.name] for operator in self._domain.negotiation.task.operators])

    def _speaker(self, recurring: bool) -> Speaker:
        cues = self._menus.cues
        if not recurring:
            return Speaker(cues)
        acts = Counter(operator.act.name for operator in self._domain.negotiation.task.operators)
        shares = [_WORDINGS // (sum(acts[move] for move in cue.moves) ** len(cue.moves) or 1) for _, cue in cues.listed]
        return RecallingSpeaker(cues, np.maximum(shares, _FEWEST_WORDINGS), streams(self._seed, "wordings", range(1)))

    def lines(self, played: Played, dialogues: Numbers | None = None) -> Iterator[tuple[bytes, int]]:
        """The lines of a batch's dialogues (or of those at these positions), in runs, each with its count."""
        chosen = np.arange(len(played.numbers)) if dialogues is None else dialogues
        if not len(chosen):
            return
        cast = Cast(self._domain.phrasing.details, self._domain.phrasing.personas, self._seed, played.numbers)
        random = streams(self._seed, "wording", played.numbers)
        vectors = [played.drawn.vector(role) for role in (0, 1)]
        extras = [
            [each for each in (played.drawn.goal_extras(role), *cast.goal_keys(role)) if each is not None]
            for role in (0, 1)
        ]
        outcomes = played.agreed.astype(np.intp) + played.feasible
        more = played.drawn.record_extras(played)
        ends = [(self._outcomes + b"}\n")[outcomes]] if more is None else [self._outcomes[outcomes], more + b"}\n"]

        turns = np.cumsum(self._menus.most_turns((played.acts >= 0).sum(axis=0)[chosen]))
        start = 0
        while start < len(chosen):
            most = (turns[start - 1] if start else 0) + MOST_TURNS
            stop = int(np.clip(np.searchsorted(turns, most), start + 1, start + MOST_DIALOGUES))
            some, start = chosen[start:stop], stop
            head = [_pieces(map(self._ids, (some + played.numbers.start).tolist()))[:, None]]
            for role, after in enumerate(self._after_goals):
                head.append(self._facts[role, b"" if extras[role] else after].pieces(vectors[role][some]))
                head += [each[some, None] for each in extras[role]]
                head += [np.full((len(some), 1), after, np.object_)] * bool(extras[role])
            said = self._turns(played, some, cast, random[some])
            yield from _joined(np.hstack(head), said, [each[some] for each in ends])

    def _turns(self, played: Played, chosen: Numbers, cast: Cast, random: np.ndarray) -> _Said:
        drawn, menus = played.drawn, self._menus
        acts = played.acts.T[chosen]  # [dialogues, steps]
        row, step = np.nonzero(acts >= 0)
        operators, dialogues = acts[row, step], chosen[row]
        planned = played.turns[step, dialogues]
        steps = Steps(row, planned & 1, self._actions[operators], drawn.arguments(operators, dialogues))
        calls = drawn.calls(steps.roles, operators, dialogues, planned)
        if menus.cues.chatty:
            values = cast.values[chosen] + np.array(menus.cues.first_values, np.int64)
            stage = Stage(menus, random_at(random, 1 << 40), cast.traits(chosen), values)
            clauses = stage.clauses(steps, np.zeros(len(row), np.bool_) if calls is None else calls != b"")
        else:
            clauses = menus.bare(steps, lambda at: random_at(random[row[at]], (1 << 40) + step[at]))
        turns = Turns.of(clauses)
        owners, roles = clauses.dialogues[turns.starts], clauses.roles[turns.starts]
        counts = np.bincount(owners, minlength=len(chosen))
        positions = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        told = menus.cues.told(turns) if self._domain.details else None
        speaker = self._speakers[not drawn.bound and told is None]
        styles = cast.styles(chosen[owners], roles)
        columns = [speaker.say(turns, styles, random_at(random[owners], positions), told)]

        labels = [] if calls is None else [calls]  # Each has a piece for each step.
        if played.detours.any():
            labels.append(_pieces([b"", b',"detour":true'])[played.detours[step, dialogues].view(np.uint8)])
        if played.plans is not None:
            labels.append(self._plans(played, played.plans[step, dialogues], dialogues))
        if labels:
            # A turn's labels are those of its first step.
            firsts = np.minimum.reduceat(np.where(clauses.steps < 0, len(row), clauses.steps), turns.starts)
            columns += [np.append(label, _pieces([b""]))[firsts] for label in labels]
        return _Said(counts, columns)

    def _plans(self, played: Played, plans: Numbers, dialogues: Numbers) -> Pieces:
        def label(plan: int, dialogue: int) -> bytes:
            if plan < 0:
                return b""
            rung, operators = played.plan_list[plan]
            acts = [act_record(played.drawn.act(operator, dialogue)) for operator in operators]
            return b',"rung":%d,"plan":%b' % (rung, orjson.dumps(acts))

        if played.drawn.bound:
            return _pieces(map(label, plans.tolist(), dialogues.tolist()))
        distinct, positions = np.unique(plans, return_inverse=True)
        return _pieces(label(plan, 0) for plan in distinct.tolist())[positions]

    def records(self, played: Played, dialogues: list[int] | None = None) -> Iterator[Dialogue]:
        """The same dialogues as dictionaries. One with no turns has no line, so it cannot be asked for."""
        for lines, _ in self.lines(played, None if dialogues is None else np.array(dialogues, np.int64)):
            yield from map(orjson.loads, lines.splitlines())


def _joined(heads: Pieces, said: _Said, ends: list[Pieces]) -> Iterator[tuple[bytes, int]]:
    """Lines from each dialogue's first pieces [dialogues, pieces], its turns, and its last pieces."""
    width = len(said.columns) + 1  # A comma, with the brace that closes a turn, stands between turns.
    sizes = heads.shape[1] + width * said.counts - 1 + len(ends)
    stops = np.cumsum(sizes)
    starts = stops - sizes
    pieces = np.full(stops[-1], b"},", np.object_)
    pieces[starts[:, None] + np.arange(heads.shape[1])] = heads
    before = np.cumsum(said.counts) - said.counts
    places = np.repeat(starts + heads.shape[1] - width * before, said.counts) + width * np.arange(said.counts.sum())
    for offset, column in enumerate(said.columns):
        pieces[places + offset] = column
    for offset, column in enumerate(ends, -len(ends)):
        pieces[stops + offset] = column
    step = max(1, _SLICE_PIECES * len(sizes) // len(pieces))
    for first in range(0, len(sizes), step):
        last = min(first + step, len(sizes)) - 1
        yield b"".join(pieces[starts[first] : stops[last]].tolist()), last + 1 - first
