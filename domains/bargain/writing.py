"""Two planners' bargains as the lines of a corpus. Each piece of a line is encoded once, and then looked up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from ...planner.bargaining.frontier import feasible
from ...planner.bargaining.moves import NONE
from ...planner.bargaining.play import Played, play
from ...planner.bargaining.space import Flags, Goals, Numbers
from ...planner.bargaining.styles import STYLES
from ...planner.chance import random_at, streams
from ...planner.play import tie_streams
from ...planner.search.masks import Random64
from ...planner.task import Act
from ...runtime.errors import ForetalkError, check_count
from ...runtime.memo import Memo
from ..record import act_record, dialogue_id, turn_record
from ..task import Options
from .pools import as_points
from .rules import Rules
from .scenarios import draw
from .setting import Drawn, Setting

VARIANTS = 8
"""The wordings that a corpus has of each offer, and of each thing that is said before one."""
_CELLS = 1 << 20
"""About this many points and guesses are held at once."""

Pieces = NDArray[np.object_]


def keys(rows: NDArray[Any]) -> list[bytes]:
    """Each row as its bytes."""
    rows = np.ascontiguousarray(rows)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()


def inner(value: Any) -> bytes:
    """JSON without its first and last character."""
    return orjson.dumps(value)[1:-1]


def play_drawn(drawn: Drawn, seed: int, numbers: range) -> Played:
    return play(drawn.setting.space, drawn.setting.guesses, drawn.goals, tie_streams(seed, numbers)[drawn.positions])


def feasibility(drawn: Drawn, played: Played) -> Flags:
    """Where the planners agreed, there is nothing to work out."""
    possible, failed = played.agreed.copy(), np.flatnonzero(~played.agreed)
    possible[failed] = feasible(drawn.setting.space, (drawn.goals[0].take(failed), drawn.goals[1].take(failed)))
    return possible


def scores(drawn: Drawn, played: Played) -> list[Numbers]:
    """For each role, in hundredths."""
    at = (played.deals + drawn.setting.space.starts[:, None]).T
    return [
        np.where(played.agreed, np.take_along_axis(each.points, at, 1).sum(axis=1), each.walk_away)
        for each in drawn.goals
    ]


class _Part(NamedTuple):
    """A turn's offer, or all that comes before it."""

    alone: bytes
    text: bytes
    length: int
    acts: bytes
    spans: bytes
    offsets: tuple[int, ...]
    """For an offer, they go into `spans`."""


class Encoder:
    """For one role's goals and turns, in one setting."""

    closing: tuple[Act, ...] = ()
    """Acts that follow those of every turn."""

    def __init__(self, task: Rules, setting: Setting, role: int, room: float) -> None:
        """`room` is its share of the memory for pieces."""
        self.task, self.setting, self.role = task, setting, role
        self._talks, self._offers = (
            Memo(partial(self._part, is_offer), int(room * 2**15)) for is_offer in (False, True)
        )
        self._facts = Memo(self._encode_facts, int(room * 2**14))
        self._points = [
            Memo(partial(self._encode_points, number), 1 + int(room * 2**17) // len(issue.values))
            for number, issue in enumerate(setting.issues)
        ]
        self._ends = Memo(self._encode_end, int(room * 2**12))
        self._start = b',{"role":' + orjson.dumps(task.roles[role]) + b',"text":"'

    def facts(self, goals: Goals) -> list[bytes]:
        vectors = self.task.goal_vectors(self.role, self.setting, goals)
        return list(map(self._facts.__getitem__, keys(vectors)))

    def goals(self, goals: Goals) -> list[list[bytes]]:
        """Columns of pieces, which end with the goal's closing brace."""
        memos = zip(
            [*self._points, self._ends],
            [*self.setting.by_issue(goals.points), np.stack(goals[1:], axis=1)],
            strict=True,
        )
        return [self.facts(goals), *(list(map(memo.__getitem__, keys(rows))) for memo, rows in memos)]

    def _encode_facts(self, key: bytes) -> bytes:
        role = self.task.roles[self.role]
        goal = {"facts": list(compress(self.task.vectors[role], key)), "vector": list(key)}
        return b"," * self.role + inner({role: goal})[:-1]

    def _encode_points(self, number: int, key: bytes) -> bytes:
        issue, points = self.setting.issues[number], map(as_points, np.frombuffer(key, np.int64).tolist())
        return (b"," if number else b',"points":{') + inner({issue.name: dict(zip(issue.values, points, strict=True))})

    def _encode_end(self, key: bytes) -> bytes:
        walk_away, style = np.frombuffer(key, np.int64).tolist()
        return b"}," + inner({"walk_away": as_points(walk_away), "style": list(STYLES)[style]}) + b"}"

    def turns(self, table: Numbers, random: Random64) -> list[bytes]:
        """Each turn begins with a comma."""
        size = len(self.setting.issues)
        variants = (random_at(random, np.arange(2)[:, None]) % np.uint64(VARIANTS)).astype(np.int64)
        talks, offers = (
            map(memo.__getitem__, keys(np.vstack([rows, variant * (rows != NONE).any(axis=0)]).T.astype("<i2")))
            for memo, rows, variant in (
                (self._talks, table[:-size], variants[0]),
                (self._offers, table[-size:], variants[1]),
            )
        )
        said = []
        for talk, offer in zip(talks, offers, strict=True):
            if talk is None or offer is None:
                said.append((talk or offer).alone)  # pyright: ignore[reportOptionalMemberAccess]
                continue
            (_, opening, shift, listed, marks, _), (_, ending, _, rest, spans, offsets) = talk, offer
            said.append(b"".join((opening, ending, marks, spans % tuple(map(shift.__add__, offsets)), listed, rest)))
        return said

    def _part(self, is_offer: bool, key: bytes) -> _Part | None:
        *codes, _ = np.frombuffer(key, "<i2").tolist()
        if max(codes) == NONE:
            return None
        said = (
            (self.setting.offer(codes),)
            if is_offer
            else self.setting.acts((*codes, *[NONE] * len(self.setting.issues)))
        )
        text, spans = self.task.speakers[self.role].say(said, int.from_bytes(key, "little") + 1)
        every = [*said, *self.closing]
        alone = b"," + orjson.dumps(turn_record(self.task.roles[self.role], text, every, spans))
        if not is_offer:
            marks = b"".join(orjson.dumps(span._asdict()) + b"," for span in spans)
            listed = b'],"acts":' + orjson.dumps(list(map(act_record, said)))[:-1] + b","
            return _Part(alone, self._start + inner(text) + b" ", len(text) + 1, listed, marks, ())
        marks = b",".join(
            b'{%b,"start":%%d,"end":%%d}' % inner({"param": span.param, "value": span.value}).replace(b"%", b"%%")
            for span in spans
        )
        ending = inner(text) + b'","act":' + orjson.dumps(act_record(every[-1])) + b',"spans":['
        offsets = tuple([offset for span in spans for offset in (span.start, span.end)])
        return _Part(alone, ending, len(text), inner(list(map(act_record, every))) + b"]}", marks, offsets)

    def endings(self, drawn: Drawn, played: Played) -> list[bytes]:
        """What follows each dialogue's turns."""
        possible = feasibility(drawn, played)
        heads = map(self._deals.__getitem__, keys(np.vstack([played.deals, possible]).T))
        roles = self.task.roles
        return [
            b'%b"scores":%b}\n' % (head, orjson.dumps({roles[0]: as_points(first), roles[1]: as_points(second)}))
            for head, first, second in zip(heads, *(each.tolist() for each in scores(drawn, played)), strict=True)
        ]

    @cached_property
    def _deals(self) -> Memo[bytes, bytes]:
        def encode(key: bytes) -> bytes:
            *values, possible = np.frombuffer(key, np.int64).tolist()
            deal = (
                dict(zip(self.setting.names, self.setting.offer(values).args, strict=True))
                if values[0] != NONE
                else None
            )
            return b"],%b," % inner(
                {"outcome": "agreed" if deal else "disagreed", "feasible": bool(possible), "deal": deal}
            )

        return Memo(encode, 1 + 2**14 // len(self.task.stocks))


@dataclass(frozen=True)
class _Batch:
    writer: "BargainWriter"
    numbers: range
    groups: Sequence[tuple[Drawn, Played]]

    @cached_property
    def _pieces(self) -> Pieces:
        """[dialogues, pieces]"""
        task, seed = self.writer.task, self.writer.options.seed
        longest = max(len(played.turns) for _, played in self.groups)
        pieces = np.full((len(self.numbers), 2 * len(task.issues) + 7 + longest), b"", object)
        start, middle = orjson.dumps({"id": dialogue_id(task.name, seed, "\0"), "domain": task.name}).split(rb"\u0000")
        pieces[:, 0] = [b'%b%d%b,"goals":{' % (start, number, middle[:-1]) for number in self.numbers]
        wording = streams(seed, "wording", self.numbers)
        for drawn, played in self.groups:
            encoders, rows = self.writer.encoders[drawn.setting], drawn.positions
            columns = [
                column for each, goals in zip(encoders, drawn.goals, strict=True) for column in each.goals(goals)
            ]
            for number, column in enumerate(columns, 1):
                pieces[rows, number] = _objects(column)
            for turn, (live, table) in enumerate(played.turns):
                said = encoders[turn % 2].turns(table, random_at(wording[rows[live]], turn))
                pieces[rows[live], turn - longest - 1] = _objects(said if turn else [each[1:] for each in said])
            pieces[rows, -1] = _objects(encoders[0].endings(drawn, played))
        pieces[:, -longest - 2] = b'},"turns":['
        return pieces

    def lines(self, positions: Numbers | None = None) -> Iterator[tuple[bytes, int]]:
        pieces = self._pieces if positions is None else self._pieces[positions]
        for start in range(0, len(pieces), 128):
            yield b"".join(pieces[start : start + 128].ravel().tolist()), len(pieces[start : start + 128])

    def scenario_keys(self) -> Random64:
        """Styles do not count, so a scenario falls into one part of a split however it is played."""
        digest = np.zeros(len(self.numbers), np.uint64)
        for drawn, _ in self.groups:
            rows = np.vstack([row for each in drawn.goals for row in (each.points.T, each.walk_away)])
            digest[drawn.positions] = _mixed(np.zeros(len(drawn.positions), np.uint64), rows)
        return digest

    def act_keys(self) -> Random64:
        digest = np.zeros(len(self.numbers), np.uint64)
        for drawn, played in self.groups:
            for live, table in played.turns:
                digest[drawn.positions[live]] = _mixed(digest[drawn.positions[live]], table)
        return digest


def _objects(pieces: list[bytes]) -> Pieces:
    return np.fromiter(pieces, object, len(pieces))


def _mixed(digest: Random64, rows: Numbers) -> Random64:
    for row in rows:
        digest = random_at(digest ^ row.astype(np.uint64), 0)
    return digest


class BargainWriter:
    def __init__(self, task: Rules, options: Options, encoder: type[Encoder] = Encoder) -> None:
        check_count("the seed", options.seed)
        for name, given in (
            ("detours", options.detours),
            ("plans", options.plans),
            ("planner", options.planner != "batched"),
        ):
            if given:
                raise ForetalkError(f"--{name} is for PDDL domains, and '{task.name}' is a bargain")
        self.task, self.options, self._encoder = task, options, encoder
        room = 1 / len(task.stocks) ** 0.5
        self.encoders = Memo[Setting, list[Encoder]](lambda each: [encoder(task, each, role, room) for role in (0, 1)])
        fullest = task.settings[task.stocks[-1]]
        cells = sum(len(issue.values) for issue in task.issues) + min(32 << len(task.issues), 2048)
        cells += 8 * len(task.issues) * (len(fullest.space.routes[0].steps) - 1)
        self.widest = max(1, min(_CELLS // cells, 4096)) * min(len(task.stocks), 4)

    def __reduce__(self) -> tuple[Any, ...]:
        return BargainWriter, (self.task, self.options, self._encoder)

    def check(self) -> None:
        """Every bargain ends, so there is nothing to check."""

    def write(self, numbers: range) -> Iterator[_Batch]:
        seed = self.options.seed
        for start in range(0, len(numbers), self.widest):
            some = numbers[start : start + self.widest]
            groups = draw(self.task, seed, some, self.options.scenarios)
            yield _Batch(self, some, [(drawn, play_drawn(drawn, seed, some)) for drawn in groups])
