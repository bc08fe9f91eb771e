"""The ratings file: one SQLite database that holds a study, its participants and every turn as it was judged."""

import hashlib
import os
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal, NamedTuple

import orjson
from typing_extensions import NotRequired, TypedDict

from ..domains.record import ActRecord, CallRecord, Dialogue, Meta, TurnRecord
from ..runtime.decoding import parse_json
from ..runtime.errors import ForetalkError

FORMAT = 1
_APPLICATION = int.from_bytes(b"Ftlk", "big")

_TABLES = (
    """CREATE TABLE study (
        seed INTEGER NOT NULL,  -- Secret: it gives every goal away.
        description TEXT NOT NULL  -- JSON, as in a corpus's FILE.meta.json.
    )""",
    """CREATE TABLE participants (
        participant INTEGER PRIMARY KEY,
        code_hash TEXT NOT NULL UNIQUE,
        joined TEXT NOT NULL
    )""",
    """CREATE TABLE dialogues (
        number INTEGER PRIMARY KEY,  -- With the seed, it gives the scenario.
        participant INTEGER NOT NULL REFERENCES participants,
        position INTEGER NOT NULL,  -- In that participant's series, from 1.
        agent TEXT NOT NULL,
        transcript TEXT NOT NULL,  -- JSON: a `Transcript`.
        saves INTEGER NOT NULL DEFAULT 0,
        record TEXT,  -- JSON: the referee's record, once the dialogue has ended.
        turns INTEGER,  -- As self-play counts them.
        rating INTEGER,
        comment TEXT,  -- Not null once the participant has moved on.
        started TEXT NOT NULL,
        ended TEXT,
        UNIQUE (participant, position)
    )""",
    "CREATE INDEX by_agent ON dialogues (agent)",
)


Effect = Literal["deal", "end"]
"""A turn closes a deal, or else ends the dialogue."""


class Choice(TypedDict):
    """One reading of a message, as the referee would judge it."""

    turn: TurnRecord
    effect: Effect | None


class Question(TypedDict):
    """A message that waits for its writer to say what they meant. The referee's own reading comes first."""

    text: str
    choices: list[Choice]


class Correction(TypedDict):
    """A person's answer to a `Question`. They confirmed the reading if `meant` equals `read`."""

    turn: int
    """How many turns came before the message."""
    text: str
    read: list[ActRecord]
    meant: list[ActRecord] | None
    """None if no reading fitted, so that the message was never played."""


class Transcript(TypedDict):
    turns: list[TurnRecord]
    statements: dict[str, list[str]]
    corrections: NotRequired[list[Correction]]
    question: NotRequired[Question]
    calls: NotRequired[list[CallRecord]]
    """The person's look-ups since their last turn."""


class Row(NamedTuple):
    """A row of `dialogues`."""

    number: int
    participant: int
    position: int
    agent: str
    transcript: Transcript
    record: Dialogue | None
    saves: int
    turns: int | None
    rating: int | None
    comment: str | None
    started: str
    ended: str | None


def _now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


def _hashed(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def is_database(path: str | Path) -> bool:
    with open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


class Store:
    """Each change is on disk before its method returns. One thread at a time may use a store."""

    def __init__(self, path: str | Path, new: tuple[int, Meta] | None = None) -> None:
        """`new` is the seed and the description with which a study begins, if there is no file yet."""
        self.path = Path(path)
        if not self.path.is_file() and (new is None or self.path.exists()):
            raise ForetalkError(f"{path}: {'is not a plain file' if self.path.exists() else 'no such file'}")
        with self._errors():
            if not self.path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            file = self.path.absolute()  # SQLite gives some bare names, such as ":memory:", a meaning.
            self._connection = sqlite3.connect(file, timeout=30, isolation_level=None, check_same_thread=False)
        try:
            if new and not self.path.stat().st_size:
                self._create(*new)
            self.seed, self.meta = self._study()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _errors(self) -> Generator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", error)
            raise ForetalkError(f"{self.path}: cannot be used as a ratings file: {cause}") from None

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._errors():
            return self._connection.execute(statement, values).fetchall()

    def _create(self, seed: int, meta: Meta) -> None:
        pragmas = (f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {FORMAT}")
        for statement in ("BEGIN IMMEDIATE", *pragmas, *_TABLES):
            self._run(statement)
        self._run("INSERT INTO study VALUES (?, ?)", seed, _json(meta))
        self._run("COMMIT")

    def _study(self) -> tuple[int, Meta]:
        ((application, found),) = self._run("SELECT * FROM pragma_application_id, pragma_user_version")
        if application == _APPLICATION and found > FORMAT:
            raise ForetalkError(
                f"{self.path}: has format {found}, but this Foretalk reads up to {FORMAT}; upgrade Foretalk"
            )
        if application != _APPLICATION or not (rows := self._run("SELECT seed, description FROM study")):
            raise ForetalkError(f"{self.path}: is not a ratings file of Foretalk")
        return rows[0][0], parse_json(Meta, rows[0][1].encode(), self.path)

    def add_participant(self, code: str, limit: int) -> bool:
        statement = (
            "INSERT INTO participants (code_hash, joined) SELECT ?, ? WHERE (SELECT count(*) FROM participants) < ?"
        )
        self._run(statement, _hashed(code), _now(), limit)
        return self.participant(code) is not None

    def participant(self, code: str) -> int | None:
        rows = self._run("SELECT participant FROM participants WHERE code_hash = ?", _hashed(code))
        return rows[0][0] if rows else None

    def played(self, participant: int | None = None) -> dict[str, int]:
        """How many dialogues each agent has begun, with this participant or with anyone."""
        if participant is None:
            return dict(self._run("SELECT agent, count(*) FROM dialogues GROUP BY agent"))
        return dict(self._run("SELECT agent, count(*) FROM dialogues WHERE participant = ? GROUP BY 1", participant))

    def begin(self, participant: int, position: int, agent: str) -> None:
        self._run(
            "INSERT OR IGNORE INTO dialogues (participant, position, agent, transcript, started) "
            "VALUES (?, ?, ?, ?, ?)",
            *(participant, position, agent, _json(Transcript(turns=[], statements={})), _now()),
        )

    def save(self, row: Row, transcript: Transcript, record: Dialogue | None, turns: int) -> bool:
        """Returns False, and does nothing, if the dialogue has moved on since `row` was read."""
        ending = (_json(record), turns, _now()) if record else (None, None, None)
        self._run(
            "UPDATE dialogues SET transcript = ?, record = ?, turns = ?, ended = ?, saves = saves + 1 "
            "WHERE number = ? AND saves = ?",
            *(_json(transcript), *ending, row.number, row.saves),
        )
        return self._run("SELECT changes()") == [(1,)]

    def rate(self, row: Row, rating: int | None, comment: str) -> None:
        self._run("UPDATE dialogues SET rating = ?, comment = ? WHERE number = ?", rating, comment, row.number)

    def describe(self, meta: Meta) -> None:
        self._run("UPDATE study SET description = ?", _json(meta))
        self.meta = meta

    def latest(self, participant: int) -> Row | None:
        return next(self._rows("WHERE participant = ? ORDER BY position DESC LIMIT 1", participant), None)

    def last_rated(self, participant: int) -> Row | None:
        which = "WHERE participant = ? AND rating IS NOT NULL ORDER BY position DESC LIMIT 1"
        return next(self._rows(which, participant), None)

    def rows(self) -> Iterator[Row]:
        """All dialogues, read a few at a time so that a running study is never kept waiting."""
        last = 0
        while rows := list(self._rows("WHERE number > ? ORDER BY number LIMIT 1000", last)):
            yield from rows
            last = rows[-1].number

    def _rows(self, which: str, value: int) -> Iterator[Row]:
        for values in self._run(f"SELECT {', '.join(Row._fields)} FROM dialogues {which}", value):
            where = f"{self.path}: dialogue {values[0]}"
            transcript, record = values[4:6]
            yield Row._make(values)._replace(
                transcript=parse_json(Transcript, transcript.encode(), where),
                record=record and parse_json(Dialogue, record.encode(), where),
            )
