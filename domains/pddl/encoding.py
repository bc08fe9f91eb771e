"""Played dialogues to JSON Lines, by joining pieces: no dictionary is built for a dialogue or a turn."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import orjson

from ...planner.chance import random_at, streams
from ...planner.play import Played
from ...planner.search.masks import Flags, Numbers, Random64
from ...runtime.memo import Memo
from ..record import Dialogue, act_record, dialogue_id
from ..speaking.arrays import begins
from ..speaking.cast import Cast
from ..speaking.clauses import Cues, Steps, Turns
from ..speaking.menus import Menus
from ..speaking.saying import MOST_DIALOGUES, MOST_RECALLED, MOST_TURNS, RecallingSpeaker, Said, Speaker
from ..speaking.staging import Stage
from ..speaking.turns import OPENING
from .drawn import Drawn, Pieces
from .ground import GroundDomain

_SLICE_PIECES = 10_000
"""Lines are joined in slices of about this many pieces, which stay in the processor's cache."""


def _pieces(items: Iterable[bytes]) -> Pieces:
    return np.fromiter(items, np.object_)


def _each(count: int) -> Numbers:
    return np.arange(count)[:, None]


class _Lookup(NamedTuple):
    """Pieces that are looked up only as their lines are joined."""

    table: Pieces
    positions: Numbers
    """[dialogues or turns, pieces]"""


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

    def pieces(self, facts: Flags) -> list[_Lookup]:
        """From facts [dialogues, facts]."""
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
        return [_Lookup(self._table, keys), _Lookup(vectors.view(f"S{len(self._blank)}").ravel(), _each(len(facts)))]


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
        self._recaller: RecallingSpeaker | None = None

    @cached_property
    def _menus(self) -> Menus:
        return Menus(Cues(self._domain.phrasing, self._domain.objects))

    @cached_property
    def _actions(self) -> Numbers:
        """Each operator's action."""
        numbers = {name: number for number, name in enumerate(self._menus.cues.actions)}
        return np.array([numbers[operator.act.name] for operator in self._domain.negotiation.task.operators])

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(self._menus)

    def lines(self, played: Played, dialogues: Numbers | None = None) -> Iterator[tuple[bytes, int]]:
        """The lines of a batch's dialogues (or of those at these positions), in runs, each with its count."""
        chosen = np.arange(len(played.numbers)) if dialogues is None else dialogues
        if not len(chosen):
            return
        cast = Cast(self._menus.cues, self._seed, played.numbers, played.drawn.given)
        random = streams(self._seed, "wording", played.numbers)
        vectors = [played.drawn.vector(role) for role in (0, 1)]
        extras = [
            [each for each in (played.drawn.goal_extras(role), *cast.goal_keys(role)) if each is not None]
            for role in (0, 1)
        ]
        outcomes = played.agreed.astype(np.intp) + played.feasible
        more = played.drawn.record_extras(played)

        bounds = np.cumsum(self._menus.most_turns((played.acts >= 0).sum(axis=0)[chosen]))
        start = 0
        while start < len(chosen):
            most = (bounds[start - 1] if start else 0) + (MOST_TURNS if self._menus.cues.chatty else MOST_RECALLED)
            stop = int(np.clip(np.searchsorted(bounds, most), start + 1, start + MOST_DIALOGUES))
            some, start = chosen[start:stop], stop
            heads = [_Lookup(_pieces(map(self._ids, (some + played.numbers.start).tolist())), _each(len(some)))]
            for role, after in enumerate(self._after_goals):
                heads += self._facts[role, b"" if extras[role] else after].pieces(vectors[role][some])
                heads += [_Lookup(each, some[:, None]) for each in extras[role]]
                heads += [_Lookup(_pieces([after]), 0 * some[:, None])] * bool(extras[role])
            ends = [_Lookup(self._outcomes + (b"}\n" if more is None else b""), outcomes[some, None])]
            ends += [] if more is None else [_Lookup(more[some] + _pieces([b"}\n"]), _each(len(some)))]
            yield from _joined(heads, *self._turns(played, some, cast, random[some]), ends)

    def _turns(self, played: Played, chosen: Numbers, cast: Cast, random: Random64) -> tuple[list[_Lookup], Numbers]:
        """Each turn's record and labels, by dialogue and then in order; and each dialogue's count of turns."""
        drawn = played.drawn
        said = np.flatnonzero(played.acts.take(chosen, axis=1).T >= 0)
        rows = said // len(played.acts)
        dialogues = chosen.take(rows)
        cells = (said - rows * len(played.acts)) * len(played.numbers) + dialogues  # Positions in the played tables.
        operators, planned = played.acts.take(cells), played.turns.take(cells).astype(np.int64)
        calls = drawn.calls(planned & 1, operators, dialogues, planned)
        if drawn.bound or self._menus.cues.chatty:
            previous = np.where(begins(rows), -1, np.roll(self._actions[operators], 1))
            steps = Steps(rows, planned & 1, self._actions[operators], drawn.arguments(operators, dialogues), previous)
            records, owners, firsts = self._staged(steps, calls, cast, chosen, random)
        else:
            firsts = np.flatnonzero(begins(rows << 1 | planned & 1))
            owners = rows.take(firsts)
            by_turn = random_at(random.take(owners), planned.take(firsts))
            records = self._recalling(drawn).say(rows, planned & 1, operators, firsts, by_turn)

        labels = [] if calls is None else [calls]  # Each has a piece for each step. A turn's are its first step's.
        if played.detours.any():
            labels.append(_pieces([b"", b',"detour":true'])[played.detours.take(cells).view(np.uint8)])
        if played.plans is not None:
            labels.append(self._plans(played, played.plans.take(cells), dialogues))
        columns = [_Lookup(np.append(label, _pieces([b""])), firsts[:, None]) for label in labels]
        return [_Lookup(records.records, records.numbers[:, None]), *columns], np.bincount(
            owners, minlength=len(chosen)
        )

    def _recalling(self, drawn: Drawn) -> RecallingSpeaker:
        if self._recaller is None:
            operators = np.arange(len(self._actions))
            self._recaller = RecallingSpeaker(
                self._menus, self._actions, drawn.arguments(operators, 0 * operators), self._seed
            )
        return self._recaller

    def _staged(
        self, steps: Steps, calls: Pieces | None, cast: Cast, chosen: Numbers, random: Random64
    ) -> tuple[Said, Numbers, Numbers]:
        """The turns' records, their dialogues, and their first steps, with the count of steps for one with no move."""
        menus, count = self._menus, len(steps.actions)
        stage = Stage(menus, random_at(random, 1 << 40), cast.traits(chosen), cast.values[chosen])
        clauses = stage.clauses(steps, np.zeros(count, np.bool_) if calls is None else calls != b"")
        turns = Turns.of(clauses)
        owners = clauses.dialogues[turns.starts]
        opening = begins(owners)
        positions = np.arange(len(owners)) - np.flatnonzero(opening)[owners]
        styles = cast.styles(chosen[owners], clauses.roles[turns.starts]) + OPENING * opening
        told = menus.cues.told(turns) if self._domain.details else None
        records = self._speaker.say(turns, styles, random_at(random[owners], positions), told)
        return records, owners, np.minimum.reduceat(np.where(clauses.steps < 0, count, clauses.steps), turns.starts)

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


def _joined(
    heads: list[_Lookup], turns: list[_Lookup], counts: Numbers, ends: list[_Lookup]
) -> Iterator[tuple[bytes, int]]:
    """Lines from each dialogue's first pieces, those of its `counts` turns, and its last pieces."""
    before, width, after = (sum(each.positions.shape[1] for each in some) for some in (heads, turns, ends))
    turn_bounds = np.append(0, np.cumsum(counts))
    bounds = width * turn_bounds + (before + after) * np.arange(len(turn_bounds))
    places = np.repeat(bounds[:-1] + before - width * turn_bounds[:-1], counts) + width * np.arange(turn_bounds[-1])
    step = max(1, _SLICE_PIECES * len(counts) // bounds[-1])
    for start in range(0, len(counts), step):
        stop = min(start + step, len(counts))
        pieces = np.empty(bounds[stop] - bounds[start], np.object_)
        dialogues, spoken = slice(start, stop), slice(turn_bounds[start], turn_bounds[stop])
        for lookups, rows, at in (
            (heads, dialogues, bounds[dialogues]),
            (turns, spoken, places[spoken]),
            (ends, dialogues, bounds[1:][dialogues] - after),
        ):
            at = at[:, None] - bounds[start]
            for table, positions in lookups:
                pieces.put(at + np.arange(positions.shape[1]), table.take(positions[rows]))
                at += positions.shape[1]
        yield b"".join(pieces.tolist()), stop - start
