"""A human evaluation: who plays which agent next, and each dialogue's way through the referee into the ratings file."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from ..agents.evaluation import labelled, make_referee
from ..agents.nlu import load_understanding
from ..agents.specs import Spec, load_player
from ..domains import Task, TaskLike, load_task
from ..domains.bargain.division_domain import Division
from ..domains.record import Dialogue, Meta
from ..domains.transcript import printable
from ..language import Understanding
from ..planner import Act
from ..runtime.errors import ForetalkError, check_count
from ..simulator import View
from ..simulator.caller import Caller, Failure
from ..simulator.referee import MAX_TURNS, Episode
from .store import Row, Store, Transcript

SERIES = 100
MAX_PARTICIPANTS = 10_000
LEFT = "the participant left"

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"
"""None can be taken for another."""


class Sitting(NamedTuple):
    """A participant's dialogue as it stands. It holds both goals and the agent's name, so no page ever gets it."""

    row: Row
    episode: Episode


def _apart(domain: Task) -> Task:
    """A copy with caches of its own, for another thread."""
    return domain if isinstance(domain, Division) else replace(domain)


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
        self.domain = _apart(load_task(domain))
        self.n = n
        self.role = 0 if role is None else self.domain.role_number(role)
        reader = understanding if isinstance(self.domain, Division) else load_understanding(understanding, self.domain)
        self.callers: dict[str, Caller] = {}
        weights = self._load(agents, timeout)

        seed = secrets.randbits(63)  # Never a chosen one: from their own goals, a participant could find a small seed.
        self._referee = make_referee(self.domain, seed, max_turns, understanding=reader)
        self.first_waits = self._rehearse()
        """The seconds that each agent took for a reply before the study began."""
        meta = self._referee.describe({"max_turns": max_turns, "people": self.domain.roles[self.role]})
        meta["options"]["agents"] = dict(sorted(weights.items()))
        self._store = Store(ratings, (seed, meta))
        if difference := _difference(self._store.meta, meta):
            self.close()
            raise ForetalkError(f"{ratings}: holds a study with {difference}; start it as before, or name a new file")
        self._referee = make_referee(self.domain, self._store.seed, max_turns, understanding=reader)
        self.tag = self._opaque("study")
        """Tells this study from others on the same host."""

    def close(self) -> None:
        self._store.close()

    def _load(self, agents: Iterable[Spec] | Mapping[str, Spec], timeout: float | None) -> dict[str, str | None]:
        """Returns, for each agent, the hash of its weights if it has any."""
        weights = {}
        for label, spec in labelled(agents):
            player = load_player(spec, _apart(self.domain), self.domain.roles[1 - self.role])
            name, info = str(label or player.name), getattr(player.agent, "info", None)
            if name in self.callers:
                raise ForetalkError(f"the agent '{name}' is given twice")
            self.callers[name] = Caller(player.agent, timeout)
            weights[name] = str(info["weights"]) if isinstance(info, dict) and "weights" in info else None
        if not weights:
            raise ForetalkError("a study needs at least one agent")
        return weights

    def _rehearse(self) -> dict[str, float]:
        """Load the understanding and try each agent, so that a fault costs no participant's time."""
        referee, waits = self._referee, dict.fromkeys(self.callers, 0.0)
        referee.hear([referee.episode(0)], ["Well, let me think about that for a moment."])
        episode = referee.episode(0)
        for opening in referee.options(episode)() if episode.speaker == self.role and not episode.outcome else ():
            episode = referee.episode(0)
            referee.hear([episode], [opening])
            if episode.outcome is None:
                break
        for name, caller in self.callers.items() if episode.outcome is None else ():
            for attempt in range(min(2, len(self.callers))):  # A first reply is slow, so the second is timed.
                view, began = self._view(episode, episode.speaker, f"rehearsal {attempt}"), time.monotonic()
                (reply,) = caller.replies([view], lambda _, view=view: replace(view))
                if isinstance(reply, Failure):
                    raise ForetalkError(f"{name} failed in a trial dialogue: {printable(reply.cause)}")
                waits[name] = time.monotonic() - began
        return waits

    def _opaque(self, purpose: object) -> str:
        return hashlib.sha256(f"{self._referee.seed} {purpose}".encode()).hexdigest()[:16]

    def _view(self, episode: Episode, role: int, purpose: object) -> View:
        speaking = episode.speaker == role and episode.outcome is None
        unclear, options = (episode.unclear, self._referee.options(episode)) if speaking else ((), tuple)
        name, goal, luck = self.domain.roles[role], episode.goals[role], secrets.randbits(64)
        return View(name, self._opaque(purpose), goal, episode.history, unclear, luck, options)

    def view(self, sitting: Sitting, role: int) -> View:
        """All that one side may know."""
        return self._view(sitting.episode, role, sitting.row.number)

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
        sitting = Sitting(row, self._restore(row))
        if sitting.episode.outcome and not row.record:  # A scenario can end before anyone speaks.
            self.save(sitting)
            return self.sitting(participant)
        return sitting

    def _next_agent(self, participant: int) -> str:
        """The one that this participant has met least, then the one that everyone has, then any."""
        own, everyones = self._store.played(participant), self._store.played()
        return min(self.callers, key=lambda name: (own.get(name, 0), everyones.get(name, 0), secrets.randbits(32)))

    def _restore(self, row: Row) -> Episode:
        """Nothing is kept between requests, so a restart takes the same path as any other turn."""
        episode = self._referee.episode(row.number)
        self._referee.restore(episode, row.record or cast(Dialogue, row.transcript))
        return episode

    def hear(self, sitting: Sitting, reply: str | Act | Failure) -> None:
        """Have the referee judge the speaker's reply. Nobody sees it before `save`."""
        if isinstance(reply, Failure):
            self._referee.fail(sitting.episode, reply.cause)
        else:
            self._referee.hear([sitting.episode], [reply])

    def save(self, sitting: Sitting) -> None:
        row, episode = sitting
        statements: dict[str, list[str]] = {}
        for said in episode.said[len(episode.turns) :]:
            statements.setdefault(self.domain.roles[said.speaker], []).append(said.text)
        record = self._referee.record(episode) if episode.outcome else None
        if record:
            record["id"] = f"{self.domain.name}-human-{row.number}"  # The referee's own id holds the seed.
        transcript: Transcript = {"turns": self._referee.turn_records(episode), "statements": statements}
        self._store.save(row, transcript, record, episode.length)

    def rate(self, sitting: Sitting, rating: int | None, comment: str) -> None:
        self._store.rate(sitting.row, rating, comment)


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
    labels = {"people": "people as", "max_turns": "a turn limit of", "understanding": "the understanding"}
    return next((f"{label} {before[key]}" for key, label in labels.items() if before.get(key) != now.get(key)), None)
