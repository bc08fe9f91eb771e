"""The dialogue loop. Self-play, `chat`, the study and the environments all drive this one object."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..domains.record import CallRecord, Dialogue, WhyRecord
from ..domains.task import Task
from ..domains.view import Goal, Reply, Speech, View
from ..planner import Act
from ..planner.chance import luck_at, streams
from ..planner.play import tie_streams
from .answers import stock_answer
from .episode import Episode, Said
from .protocol import Failure
from .referee import Referee, as_speech


class Loop:
    """A batch of dialogues, played one step at a time. A dialogue is named by its position in the batch.

        loop = Loop(referee, range(100))
        while views := loop.views():
            loop.step({position: agents[view.role].reply(view) for position, view in views.items()})

    Roles are given by number. Those in `answering` answer their partner's asides themselves; the others give a stock
    answer, and are never asked. Those in `held` are held to their goal: a violation is refused, and is a failed try.
    Dialogue ids differ by `purpose`.
    """

    def __init__(
        self,
        referee: Referee[Any],
        numbers: range,
        *,
        answering: Collection[int] = (),
        held: Collection[int] = (),
        purpose: str = "",
    ) -> None:
        self.referee = referee
        self.episodes: list[Episode] = referee.episodes(numbers)
        self.live = [position for position, episode in enumerate(self.episodes) if episode.outcome is None]
        """The dialogues that go on."""
        self.read_options = ([False], [False])
        """For each role, whether it has read `view.options`."""
        self._answering, self._held = answering, held
        self._ties = tie_streams(referee.seed, numbers)  # The generator's own, so that two planners repeat its acts.
        self._ids = [f"{token:016x}" for token in streams(referee.seed, f"ids {purpose}", numbers).tolist()]
        self._has_lookups = [bool(referee.domain.lookups(role)) for role in (0, 1)]
        self._calls: dict[int, list[CallRecord]] = {}

    def views(self, role: int | None = None) -> dict[int, View]:
        """The speaker's view in each dialogue that goes on, or only in those where it is this role's turn."""
        episodes = self.episodes
        positions = self.live if role is None else [each for each in self.live if episodes[each].speaker == role]
        return dict(zip(positions, self._views(positions), strict=True))

    def view(self, position: int, role: int | None = None) -> View:
        """The speaker's view, or this role's. Out of its turn, and after the end, a role has no options."""
        episode = self.episodes[position]
        if episode.outcome is None and role in (None, episode.speaker):
            return self._views([position])[0]
        role = episode.speaker if role is None else role
        return View(self.referee.roles[role], self._ids[position], episode.goals[role], episode.history, (), 0, tuple)

    def _views(self, positions: Sequence[int]) -> list[View]:
        referee, episodes = self.referee, [self.episodes[position] for position in positions]
        turns = np.array([len(episode.said) for episode in episodes], np.int64)
        luck = luck_at(self._ties[np.array(positions, np.int64)], turns).tolist()
        views = []
        for position, episode, bits in zip(positions, episodes, luck, strict=True):
            role = episode.speaker
            name, goal = referee.roles[role], episode.goals[role]
            if episode.answering:
                listing = partial(tuple, stock_answer(name, episode.history).acts)
            else:
                listing = referee.options(episode)
            options = partial(_noting, self.read_options[role], listing)
            view = View(name, self._ids[position], goal, episode.history, episode.unclear, bits, options, episode.why)
            if self._has_lookups[role]:
                calls = self._calls[position] = []
                vars(view)["look_up"] = partial(_look_up, referee.domain, role, goal, calls)
            views.append(view)
        return views

    def step(self, replies: Mapping[int, Reply | Failure]) -> None:
        """Have the referee judge the speaker's reply in these dialogues. A `Failure` ends one with an error."""
        referee, episodes = self.referee, self.episodes
        spoken: dict[int, Reply] = {}
        for position, reply in replies.items():
            if isinstance(reply, Failure):
                referee.fail(episodes[position], reply.cause)
            else:
                spoken[position] = reply
        before = {each: referee.record(episodes[each]) for each in spoken if episodes[each].speaker in self._held}
        referee.hear([episodes[position] for position in spoken], list(spoken.values()))
        for position, reply in spoken.items():
            if position in before and episodes[position].said[-1].violation:
                self._refuse(position, before[position])
            episode, calls = episodes[position], self._calls.pop(position, None)
            if calls or isinstance(reply, Speech):
                speech = as_speech(reply)
                referee.annotate(episode, speech._replace(calls=(*(calls or ()), *speech.calls)))
            if episode.outcome is None and episode.answering and episode.speaker not in self._answering:
                text, acts, *_ = stock_answer(referee.roles[episode.speaker], episode.history)
                referee.repeat(episode, Said(episode.speaker, text, acts))
        self.live = [position for position in self.live if episodes[position].outcome is None]

    def _refuse(self, position: int, before: Dialogue) -> None:
        """Take back the violation that was just said, and count it as a failed try."""
        said = self.episodes[position].said[-1]
        episode = self.episodes[position] = self._restored(position, before)
        detail = f": {said.broke}" if said.broke else ""
        why: WhyRecord = {"code": "against-goal", "sentence": f"That goes against your own goal{detail}."}
        self.referee.note(episode, Said(said.speaker, said.text, why=why))

    def preview(self, position: int, reply: Reply) -> Episode:
        """A copy of the dialogue as it would be after this reply, which is its `said[-1]`. Nothing is committed."""
        episode = self._restored(position, self.record(position))
        self.referee.hear([episode], [reply])
        return episode

    def record(self, position: int) -> Dialogue:
        """The dialogue's record, finished or not. It holds both goals."""
        return self.referee.record(self.episodes[position])

    def restore(self, position: int, record: Dialogue) -> None:
        """Put a dialogue where a record of it ends."""
        self.episodes[position] = self._restored(position, record)
        self.live = [each for each, episode in enumerate(self.episodes) if episode.outcome is None]

    def _restored(self, position: int, record: Dialogue) -> Episode:
        episode = self.referee.episode(self.episodes[position].number)
        self.referee.restore(episode, record)
        return episode


def _noting(read: list[bool], options: Callable[[], tuple[Act, ...]]) -> tuple[Act, ...]:
    read[0] = True
    return options()


def _look_up(
    task: Task, role: int, goal: Goal, calls: list[CallRecord], name: str, /, **arguments: str
) -> list[dict[str, str]]:
    given = {key: str(value) for key, value in arguments.items()}
    rows = task.look_up(role, goal.record, name, given)
    calls.append({"name": name, "arguments": given, "rows": [dict(row) for row in rows]})
    return rows
