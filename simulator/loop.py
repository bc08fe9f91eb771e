"""The dialogue loop. Self-play, `chat`, the study and the environments all drive this one object."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import orjson

from ..domains.record import CallRecord, Dialogue, WhyRecord
from ..domains.task import Policy, Task
from ..domains.view import Goal, Reply, Speech, View
from ..planner import Act
from ..planner.chance import random_at, streams
from ..planner.play import tie_streams
from ..planner.search.masks import Random64
from ..runtime.memo import Memo
from .answers import stock_answer
from .episode import Episode, Said
from .protocol import Failure
from .referee import Referee, as_speech

_LUCKY_TURNS = 16
"""For so many turns at a time, every dialogue's random bits are kept."""

_new = object.__new__


class Loop:
    """A batch of dialogues, played one step at a time. A dialogue is named by its position in the batch.

        loop = Loop(referee, range(100))
        while views := loop.views():
            loop.step({position: agents[view.role].reply(view) for position, view in views.items()})

    `scenarios` are numbers in the referee's run. One that comes again is a further trial, with other random bits.
    Roles are given by number. Those in `answering` answer their partner's asides themselves; the others give a stock
    answer, and are never asked. Those in `held` are held to their goal: a turn against it is refused, as a failed try.
    Dialogue ids differ by `purpose`.
    """

    def __init__(
        self,
        referee: Referee[Any],
        scenarios: Sequence[int],
        *,
        answering: Collection[int] = (),
        held: Collection[int] = (),
        purpose: str = "",
    ) -> None:
        self.referee = referee
        self.episodes: list[Episode] = referee.begin(scenarios)
        self.live = {position: None for position, episode in enumerate(self.episodes) if episode.outcome is None}
        """The dialogues that go on, in order."""
        self.read_options = ([False], [False])
        """For each role, whether it has read `view.options`. Set it where that is known, and views cost less."""
        self._answering, self._held, self._purpose = answering, held, purpose
        self._has_lookups = [bool(referee.domain.lookups(role)) for role in (0, 1)]
        self._calls: dict[int, list[CallRecord]] = {}

    def _streams(self, draw: Callable[[Any], Random64]) -> Random64:
        """A stream for each dialogue, by its scenario's number and its trial."""
        drawn = draw(np.array([episode.number for episode in self.episodes], np.uint64))
        trials = np.array([episode.trial for episode in self.episodes], np.int64)
        return np.where(trials > 0, random_at(drawn, -1 - trials), drawn) if trials.any() else drawn

    @cached_property
    def _luck(self) -> Memo[int, list[int]]:
        """By turn and position, from the generator's own streams, so that two planners repeat its moves."""
        ties = self._streams(partial(tie_streams, self.referee.seed))
        return Memo(lambda turn: random_at(ties, turn).tolist(), _LUCKY_TURNS)

    @cached_property
    def _ids(self) -> list[str]:
        tokens = self._streams(partial(streams, self.referee.seed, f"ids {self._purpose}"))
        return tokens.astype(">u8").tobytes().hex(" ", 8).split()

    def views(self, role: int | None = None, among: Iterable[int] | None = None) -> dict[int, View]:
        """The speaker's view in each dialogue that goes on, or only in those where it is this role's turn."""
        referee, episodes, ids, luck, views = self.referee, self.episodes, self._ids, self._luck, {}
        for position in self.live if among is None else among:
            episode = episodes[position]
            speaker = episode.speaker
            if episode.outcome or (role is not None and speaker != role):
                continue
            if speaker != episode.mover and episode.answering:
                listing = partial(tuple, stock_answer(referee.roles[speaker], episode.history).acts)
            else:
                listing = referee.options(episode)
            view = views[position] = _new(View)  # A frozen class's own __init__ takes three times as long.
            fields = view.__dict__
            fields["role"], fields["goal"] = referee.roles[speaker], episode.goals[speaker]
            fields["dialogue_id"], fields["history"] = ids[position], episode.history
            fields["unclear"], fields["why"] = episode.unclear, episode.why
            fields["luck"] = luck[len(episode.said)][position]
            read = self.read_options[speaker]
            fields["list_options"] = listing if read[0] else partial(_noting, read, listing)
            if self._has_lookups[speaker]:
                calls = self._calls[position] = []
                fields["look_up"] = partial(_look_up, referee.domain, speaker, episode.goals[speaker], calls)
                fields["calls"] = _recorded_calls(episode, speaker)
        return views

    def view(self, position: int, role: int | None = None) -> View:
        """The speaker's view, or this role's. Out of its turn, and after the end, a role has no options."""
        episode = self.episodes[position]
        if episode.outcome is None and role in (None, episode.speaker):
            return self.views(None, [position])[position]
        role = episode.speaker if role is None else role
        name, calls = self.referee.roles[role], _recorded_calls(episode, role) if self._has_lookups[role] else ()
        return View(name, self._ids[position], episode.goals[role], episode.history, (), 0, tuple, (), calls)

    def step(self, replies: Mapping[int, Reply | Failure]) -> None:
        """Have the referee judge the speaker's reply in these dialogues. A `Failure` ends one with an error."""
        referee, episodes, live = self.referee, self.episodes, self.live
        if not replies.keys() <= live.keys():
            raise ValueError("a reply was given in a dialogue that is over")
        kinds, spoken = set(map(type, replies.values())), cast(Mapping[int, Reply], replies)
        if Failure in kinds:
            spoken = {position: reply for position, reply in replies.items() if not isinstance(reply, Failure)}
            for position, reply in replies.items():
                if isinstance(reply, Failure):
                    referee.fail(episodes[position], reply.cause)
                    del live[position]
        held = [each for each in spoken if episodes[each].speaker in self._held] if self._held else ()
        before = {position: self.record(position) for position in held}
        referee.hear([episodes[position] for position in spoken], list(spoken.values()))
        for position, record in before.items():
            self._hold(position, record)
        for position, reply in spoken.items() if self._calls or Speech in kinds else ():
            speech = as_speech(reply)
            referee.annotate(episodes[position], (*self._calls.pop(position, ()), *speech.calls), speech.usage)
        for position in spoken:
            episode = episodes[position]
            if episode.outcome:
                del live[position]
            elif episode.speaker != episode.mover:
                self._follow(position)

    def _follow(self, position: int) -> None:
        """After a turn: give the stock answer if one is due, and let go of a dialogue that is over."""
        episode = self.episodes[position]
        if episode.outcome is None and episode.answering and episode.speaker not in self._answering:
            answer = stock_answer(self.referee.roles[episode.speaker], episode.history)
            self.referee.repeat(episode, Said(episode.speaker, answer.text, answer.acts))
        if episode.outcome:
            del self.live[position]

    def _hold(self, position: int, before: Dialogue) -> None:
        """If the last turn went against its speaker's goal, take it back and count it as a failed try.

        It did so if it is a violation, or if it ends a task with no points where the planner would have gone on.
        """
        referee, after = self.referee, self.episodes[position]
        said = after.said[-1]
        gives_up = after.outcome == "disagreed" and after.feasible and referee.payoffs(after)[0].score is None
        if not (said.violation or gives_up):
            return
        episode = self.episodes[position] = self._restored(position, before)
        if said.violation:
            sentence = f"That goes against your own goal{f': {said.broke}' if said.broke else ''}."
        elif self.preview(position, self._planner.reply_batch([self.view(position)])[0]).outcome != "disagreed":
            sentence = "Do not give up yet: you may still reach your goal."
        else:
            self.episodes[position] = after
            return
        why: WhyRecord = {"code": "against-goal", "sentence": sentence}
        referee.note(episode, Said(said.speaker, said.text, why=why))

    @cached_property
    def _planner(self) -> Policy:
        return self.referee.domain.policy()

    def preview(self, position: int, reply: Reply) -> Episode:
        """A copy of the dialogue as it would be after this reply, which is its `said[-1]`. Nothing is committed."""
        episode = self._restored(position, self.record(position))
        self.referee.hear([episode], [reply])
        return episode

    def readings(self, position: int, text: str) -> list[Said]:
        """What the speaker may have meant by a text, likeliest first. Nothing is committed."""
        return self.referee.readings(self.episodes[position], text)

    def commit(self, position: int, said: Said) -> None:
        """Play one of `readings`."""
        self.referee.repeat(self.episodes[position], said)
        self._follow(position)

    def record(self, position: int) -> Dialogue:
        """The dialogue's record, finished or not. It holds both goals."""
        return orjson.loads(self.referee.line(self.episodes[position]))

    def restore(self, position: int, record: Dialogue) -> None:
        """Put a dialogue where a record of it ends."""
        self.episodes[position] = self._restored(position, record)
        self.live = {each: None for each, episode in enumerate(self.episodes) if episode.outcome is None}

    def _restored(self, position: int, record: Dialogue) -> Episode:
        episode = self.referee.episode(self.episodes[position].number)
        episode.trial = self.episodes[position].trial
        self.referee.restore(episode, record)
        return episode


def _noting(read: list[bool], options: Callable[[], tuple[Act, ...]]) -> tuple[Act, ...]:
    read[0] = True
    return options()


def _recorded_calls(episode: Episode, role: int) -> tuple[tuple[int, CallRecord], ...]:
    calls, heard = [], 0
    for said in episode.turns:
        if said.speaker == role:
            calls += ((heard, call) for call in said.calls)
        heard += said.understood
    return tuple(calls)


def _look_up(
    task: Task, role: int, goal: Goal, calls: list[CallRecord], name: str, /, **arguments: str
) -> list[dict[str, str]]:
    given = {key: str(value) for key, value in arguments.items()}
    rows = task.look_up(role, goal.record, name, given)
    calls.append({"name": name, "arguments": given, "rows": [dict(row) for row in rows]})
    return rows
