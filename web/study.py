"""A human evaluation: who plays which agent next, and each dialogue's way through the referee into the ratings file."""

import copy
import hashlib
import logging
import secrets
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from ..agents.evaluation import labelled, make_referee, returning
from ..agents.specs import Spec, load_player
from ..domains import Task, TaskLike, load_task
from ..domains.folders import bundled_tasks, stored_task
from ..domains.record import Meta
from ..domains.transcript import printable
from ..language import Understanding
from ..runtime.errors import ForetalkError, check_count
from ..simulator.caller import Caller
from ..simulator.loop import Loop
from ..simulator.protocol import Failure
from ..simulator.referee import MAX_TURNS, Referee
from .sitting import Sitting
from .store import Row, Store

SERIES = 100
MAX_PARTICIPANTS = 10_000

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"
"""None can be taken for another."""


_log = logging.getLogger(__name__)


class Partner(NamedTuple):
    """An agent of the study."""

    caller: Caller
    answers_asides: bool
    weights: str | None
    """Their hash, if it has any."""


class Study:
    """People play `role` (by default, the first) in `n` dialogues each. An existing `ratings` file is continued.

    A mapping gives the agents names. One thread at a time may use a study.
    """

    def __init__(
        self,
        domain: TaskLike,
        agents: Iterable[Spec] | Mapping[str, Spec],
        ratings: str | Path,
        *,
        role: str | None = None,
        n: int = SERIES,
        max_turns: int = MAX_TURNS,
        timeout: float | None = None,
        understanding: Understanding | str | None = None,
    ) -> None:
        check_count("the number of dialogues", n, least=1)
        check_count("the turn limit", max_turns, least=1)
        ratings = Path(ratings).absolute()  # An agent may change the working folder.
        self.domain = _task(domain, ratings)
        self.n = n
        self.role = 0 if role is None else self.domain.role_number(role)
        with returning():
            self.partners = self._load(agents, timeout)

        seed = secrets.randbits(63)  # Never a chosen one: from their own goals, a participant could find a small seed.
        stored = _stored(ratings)
        self._referee = make_referee(self.domain, stored[0] if stored else seed, max_turns, understanding=understanding)
        meta = self._referee.describe({"max_turns": max_turns, "people": self.domain.roles[self.role]})
        meta["options"]["agents"] = {name: self.partners[name].weights for name in sorted(self.partners)}
        if stored and (difference := _difference(stored[1], meta)):
            raise ForetalkError(f"{ratings}: holds a study with {difference}; start it as before, or name a new file")
        self.first_waits = self._rehearse(self._referee)
        """The seconds that each agent took for a reply before the study began."""
        self._store = Store(ratings, (seed, meta))
        if self._store.seed != self._referee.seed:
            self.close()
            raise ForetalkError(f"{ratings}: another study has just begun in this file")
        self._note_reader(meta["options"].get("understanding"))
        self.tag = hashlib.sha256(f"{self._referee.seed} study".encode()).hexdigest()[:16]
        """Tells this study from others on the same host."""

    def close(self) -> None:
        self._store.close()

    def _load(self, agents: Iterable[Spec] | Mapping[str, Spec], timeout: float | None) -> dict[str, Partner]:
        """Each agent is built on the thread that will call it, with a copy of the task that has caches of its own."""
        partners = {}
        for label, spec in labelled(agents):
            player = load_player(spec, copy.copy(self.domain), self.domain.roles[1 - self.role], own_thread=True)
            name, info = str(label or player.name), getattr(player.agent, "info", None)
            if name in partners:
                raise ForetalkError(f"the agent '{name}' is given twice")
            partners[name] = Partner(
                Caller(player.agent, timeout, player.thread),
                bool(getattr(player.agent, "answers_asides", False)),
                str(info["weights"]) if isinstance(info, dict) and "weights" in info else None,
            )
        if not partners:
            raise ForetalkError("a study needs at least one agent")
        return partners

    def _rehearse(self, referee: Referee[Any]) -> dict[str, float]:
        """Load the reader and try each agent, so that a fault costs no participant's time. Nobody gets scenario 0."""
        waits = dict.fromkeys(self.partners, 0.0)
        for _ in range(min(2, len(self.partners))):  # A first reply is slow, so the second is timed.
            loop = Loop(referee, [0], purpose=secrets.token_hex())
            if loop.live:
                loop.preview(0, "Well, let me think about that for a moment.")
            while loop.live and loop.episodes[0].speaker == self.role:
                going_on = (act for act in loop.view(0).options if loop.preview(0, act).outcome is None)
                loop.step({0: next(going_on, None) or Failure("no opening leaves the agent a turn")})
            for name, partner in self.partners.items() if loop.live else ():
                began = time.monotonic()
                (reply,) = partner.caller.replies([loop.view(0)], loop.view)
                if isinstance(reply, Failure):
                    raise ForetalkError(f"{name} failed in a trial dialogue: {printable(reply.cause)}")
                waits[name] = time.monotonic() - began
        return waits

    def _note_reader(self, name: str | None) -> None:
        """A study outlives a version of the built-in reader. Its description says which one read which dialogues."""
        meta = self._store.meta
        if name and (before := meta["options"].get("understanding", name)) != name:
            last = sum(self._store.played().values())
            earlier = [*meta["options"].get("earlier_understandings", ()), {"name": before, "last_dialogue": last}]
            options = {**meta["options"], "understanding": name, "earlier_understandings": earlier}
            self._store.describe({**meta, "options": options})
            _log.warning("dialogues up to number %d were read by %s; later ones are read by %s", last, before, name)

    def join(self) -> str | None:
        """A new participant's secret code, or None if the study is full."""
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(20))
        return code if self._store.add_participant(code, MAX_PARTICIPANTS) else None

    def participant(self, code: str) -> int | None:
        return self._store.participant(code)

    def sitting(self, participant: int) -> Sitting | None:
        """The dialogue that a participant is in, or has yet to rate, or else a new one. None after the series."""
        row = self._store.latest(participant)
        if row is None or row.comment is not None:
            position = row.position + 1 if row else 1
            if position > self.n:
                return None
            self._store.begin(participant, position, self._next_agent(participant))
            return self.sitting(participant)
        # Nothing is kept between requests, so a restart takes the same path as any other turn.
        sitting = Sitting(row, Loop(self._referee, [row.number], answering=(0, 1)), self.role)
        if sitting.episode.outcome and not row.record:  # A scenario can end before anyone speaks.
            self.save(sitting)
            return self.sitting(participant)
        return sitting

    def _next_agent(self, participant: int) -> str:
        """The one that this participant has met least, then the one that everyone has, then any."""
        own, everyones = self._store.played(participant), self._store.played()
        return min(self.partners, key=lambda name: (own.get(name, 0), everyones.get(name, 0), secrets.randbits(32)))

    def save(self, sitting: Sitting) -> bool:
        """Returns False, and does nothing, if the dialogue has moved on since it was read."""
        record = sitting.loop.record(0) if sitting.episode.outcome else None
        if record:
            record["id"] = f"{self.domain.name}-human-{sitting.row.number}"  # The referee's own id holds the seed.
        return self._store.save(sitting.row, sitting.transcript(), record, sitting.episode.length)

    def rate(self, row: Row, rating: int | None, comment: str) -> None:
        self._store.rate(row, rating, comment)

    def last_rated(self, participant: int) -> Row | None:
        """The dialogue whose rating a participant can still change."""
        return self._store.last_rated(participant)


def _stored(ratings: Path) -> tuple[int, Meta] | None:
    """The seed and the description of the study in a file, if one has begun."""
    if not ratings.exists() or (ratings.is_file() and not ratings.stat().st_size):
        return None
    with closing(Store(ratings)) as store:
        return store.seed, store.meta


def _task(domain: TaskLike, ratings: Path) -> Task:
    """A study of a bundled task goes on with the files that it began with, though a release may have changed them."""
    task = load_task(domain)
    if isinstance(domain, str) and domain.lower() in bundled_tasks() and not Path(domain).exists():
        meta = (stored := _stored(ratings)) and stored[1]
        if meta and meta["domain"]["name"] == task.name and meta["domain"]["hash"] != task.hash:
            _log.warning("%s goes on with the files of '%s' that it began with", ratings, task.name)
            return stored_task(meta, ratings) or task
    return copy.copy(task)


def _difference(stored: Meta, given: Meta) -> str | None:
    """What makes the stored study another one, in words."""
    if stored["domain"]["hash"] != given["domain"]["hash"]:
        other = stored["domain"]["name"]
        return f"other files for the domain '{other}'" if other == given["domain"]["name"] else f"the domain '{other}'"
    before, now = stored["options"], given["options"]
    if before["agents"].keys() != now["agents"].keys():
        return f"the agents {', '.join(before['agents'])}"
    for name, weights in before["agents"].items():
        if weights != now["agents"][name]:
            return f"other weights for {name}"
    if all(str(each.get("understanding", "builtin")).startswith("builtin") for each in (before, now)):
        now = {**now, "understanding": before.get("understanding")}
    labels = {"people": "people as", "max_turns": "a turn limit of", "understanding": "the understanding"}
    return next((f"{label} {before[key]}" for key, label in labels.items() if before.get(key) != now.get(key)), None)
