"""Text environments for training: a policy writes one side's messages, and the referee pays it at the end."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..corpus.scenarios import read_scenarios
from ..domains import TaskLike, load_task
from ..domains.record import CallRecord, Dialogue, Outcome
from ..domains.reserved import Reserved
from ..domains.view import Reply, View
from ..language.prompting import Message, Prompt, PromptLike, ToolCall, load_prompt
from ..language.prompting.prompt import MAX_LOOKUPS, tidy
from ..language.understanding import Understanding
from ..runtime.errors import ForetalkError, Place, check_count
from ..runtime.garbage import rare_collections
from ..runtime.memo import Memo
from ..simulator.caller import checked
from ..simulator.loop import Loop
from ..simulator.match import Seat
from ..simulator.protocol import Failure, Player
from ..simulator.referee import MAX_TURNS, TRAINING_SEED, Referee
from .evaluation import make_referee
from .specs import Spec, load_player

Scenario = int | Mapping[str, Any]
"""A number in the environment's endless run, or both roles' goals as a line of `--scenarios` gives them."""
Answer = Reply | Mapping[str, Any]
"""A model's text, a chat message with `content` and `tool_calls`, or any reply of an agent."""

_LONGEST_PLAIN = 500
_AHEAD = 1024
"""The scenarios that a single environment draws at once, while they are asked for in order."""


@dataclass
class Step:
    """Where a dialogue stands when it is the policy's turn, or over."""

    view: View
    prompt: Prompt
    scenario: int
    reward: float = 0.0
    """From -1 to 1 at the end, and 0 until then."""
    outcome: Outcome | None = None
    excused: bool = False
    """Whether the partner broke the dialogue off, so that it says nothing of the policy."""

    @property
    def done(self) -> bool:
        return self.outcome is not None

    @property
    def truncated(self) -> bool:
        """Whether the turn limit ended it."""
        return self.outcome == "timeout"

    @cached_property
    def messages(self) -> list[Message]:
        """The chat so far, as the `llm:` agent and `export --to messages` have it."""
        return self.prompt.messages(self.view)

    @property
    def tools(self) -> list[dict[str, Any]]:
        """The function schemas to send with `messages`, if the prompt uses tools."""
        return self.prompt.schemas(self.view.role)


class BatchEnv:
    """Many dialogues in step. The policy plays `role` (by default, the first), and `partner` the other.

        env = BatchEnv("haggle", role="buyer")
        steps = env.reset(64)
        while not all(step.done for step in steps):
            steps = env.step([None if step.done else model(step.messages) for step in steps])

    `seed` names an endless run of scenarios, or `scenarios` a file of them. Drawn scenarios that belong to
    `foretalk bench` are passed over, unless `reserve` is off. An environment can be pickled at any point.
    """

    def __init__(
        self,
        domain: TaskLike,
        role: str | None = None,
        partner: Spec = "planner",
        *,
        seed: int = TRAINING_SEED,
        scenarios: str | Path | None = None,
        max_turns: int = MAX_TURNS,
        prompt: PromptLike = None,
        tools: bool = False,
        understanding: Understanding | str | None = None,
        timeout: float | None = None,
        reserve: bool = True,
    ) -> None:
        self.task = task = load_task(domain)
        self._role = 0 if role is None else task.role_number(role)
        self.role = task.roles[self._role]
        self.prompt = load_prompt(prompt, task, tools=tools)
        self.seed, self.max_turns = check_count("the seed", seed), check_count("the turn limit", max_turns, least=1)
        self._partner, self._understanding, self._timeout = partner, understanding, timeout
        self._scenarios = None if scenarios is None else read_scenarios(task, scenarios)
        self._reserve = reserve and scenarios is None
        self._next = self._resets = 0
        self._given: Any = None
        """The scenarios of the present dialogues, if `reset` was given goals."""
        self._positions: Sequence[int] = ()
        """Those of the present dialogues, in the loop."""
        self._steps: list[Step] = []
        self._lookups: dict[int, list[list[CallRecord]]] = {}
        """By position, the policy's look-ups since its last turn, one list for each of its answers."""
        self._connect()

    def _connect(self) -> None:
        """Build all that is not pickled."""
        self._referee = self._make_referee(self._scenarios)
        player: Player = load_player(self._partner, self.task, self.task.roles[1 - self._role])
        self._seat = Seat(self._referee, 1 - self._role, player, self._timeout)
        self._plain = Memo(self._plain_text, 1 << 14)
        self._reserved = Reserved(self.task) if self._reserve else None

    def _make_referee(self, scenarios: Any) -> Referee[Any]:
        return make_referee(self.task, self.seed, self.max_turns, scenarios, self._understanding)

    def __getstate__(self) -> dict[str, Any]:
        built = ("_referee", "_seat", "_reserved", "_plain", "_loop", "_steps")
        state = {name: value for name, value in vars(self).items() if name not in built}
        return state | {"_records": [(step.scenario, self.record(index)) for index, step in enumerate(self._steps)]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        records = state.pop("_records")
        vars(self).update(state, _steps=[])
        self._connect()
        if records:
            places = {position: index for index, position in enumerate(self._positions)}
            self._lookups = {places[position]: lookups for position, lookups in self._lookups.items()}
            self._open([scenario for scenario, _ in records])
            self._positions = range(len(records))
            for position, (_, record) in enumerate(records):
                self._loop.restore(position, record)
            self._steps = self._observe(self._positions)

    def _open(self, numbers: Sequence[int]) -> None:
        seat, referee = self._seat, self._referee if self._given is None else self._make_referee(self._given)
        self._loop = Loop(
            referee,
            numbers,
            answering=(self._role, seat.role) if seat.answers_asides else (self._role,),
            held=(seat.role,) if seat.fallible else (),
            purpose=f"reset {self._resets}",
        )
        self._loop.read_options[self._role][0] = True

    def _draw(self, count: int) -> list[int]:
        """Open the run's next scenarios. Returns the positions of `count` that are not reserved."""
        for spare in (count // 16 + 4, 4 * count + 64):
            self._open(range(self._next, self._next + count + spare))
            episodes, reserved = self._loop.episodes, self._reserved
            free = [at for at, each in enumerate(episodes) if reserved is None or not reserved.holds(each.goals)]
            if len(free) >= count:
                return free[:count]
        raise ForetalkError(f"`bench` holds most scenarios of '{self.task.name}'; pass reserve=False to train on them")

    def numbers(self, count: int) -> list[int]:
        """The numbers of the run's next `count` scenarios, as for a trainer's data set. It ends present dialogues."""
        self._given, self._steps = None, []
        return [self._loop.episodes[position].number for position in self._take(count)]

    def _take(self, count: object) -> list[int]:
        positions = self._draw(check_count("the number of dialogues", count, least=1))
        self._next = self._loop.episodes[positions[-1]].number + 1
        return positions

    @rare_collections()
    def reset(self, scenarios: int | Iterable[Scenario] = 1, *, seed: int | None = None) -> list[Step]:
        """Begin so many of the run's next scenarios, or else these. A scenario may stand several times.

        With a `seed`, that run is begun anew first.
        """
        self._reseed(seed)
        self._resets += 1
        self._given = None
        if isinstance(scenarios, int) or not isinstance(scenarios, Iterable):
            return self._begin(self._take(scenarios))
        listed: list[Any] = list(scenarios)
        if not listed:
            raise ForetalkError("reset needs at least one scenario")
        if all(isinstance(each, Mapping) for each in listed):
            self._given = self.task.read_scenarios((Place("scenario", i), dict(x)) for i, x in enumerate(listed, 1))
            self._open(range(len(listed)))
        else:
            self._open([check_count("a scenario's number", each) for each in listed])
        return self._begin(range(len(listed)))

    def _reseed(self, seed: int | None) -> None:
        if seed is not None:
            self._next = 0
            if (seed := check_count("the seed", seed)) != self.seed:
                self.seed = seed
                self._referee = self._make_referee(self._scenarios)

    def _begin(self, positions: Sequence[int]) -> list[Step]:
        self._positions, self._lookups = positions, {}
        self._let_partner_speak(positions)
        self._steps = self._observe(positions)
        return self._steps.copy()

    @rare_collections()
    def step(self, answers: Sequence[Answer | None]) -> list[Step]:
        """Play one answer in each dialogue, and then the partner's turn. A dialogue that is over ignores its answer.

        After look-ups, a turn that was not understood, or a move that keeps the floor, the policy answers again.
        """
        steps, positions = self._steps, self._positions
        if not steps or len(answers) != len(steps):
            raise ForetalkError(f"step needs {len(steps)} answers, not {len(answers)}" if steps else "call reset first")
        going = [index for index, step in enumerate(steps) if step.outcome is None]
        replies = {positions[i]: self._reply(positions[i], steps[i].view, answers[i]) for i in going}
        self._loop.step({position: reply for position, reply in replies.items() if reply is not None})
        self._let_partner_speak(replies)
        for index, step in zip(going, self._observe(list(replies)), strict=True):
            steps[index] = step
        return steps.copy()

    def _let_partner_speak(self, positions: Iterable[int]) -> None:
        episodes, role = self._loop.episodes, self._seat.role
        while positions := [at for at in positions if (each := episodes[at]).speaker == role and not each.outcome]:
            self._seat.speak(self._loop, positions)

    def _reply(self, position: int, view: View, answer: Answer | None) -> Reply | Failure | None:
        """None if the policy only looked something up."""
        if type(answer) is str and not self._lookups and (text := self._plain[answer]):
            return text
        calls = ()
        if isinstance(answer, Mapping):
            functions = (call.get("function", call) for call in answer.get("tool_calls") or ())
            calls = [ToolCall.parse(each.get("name", ""), each.get("arguments", "")) for each in functions]
            answer = answer.get("content") or ""
        if not isinstance(reply := checked(answer), str):
            return reply
        try:
            read = self.prompt.read(view, reply, calls)
        except ForetalkError:
            return reply
        if isinstance(read, list):
            self._lookups.setdefault(position, []).append(read)
            too_many = len(self._lookups[position]) > MAX_LOOKUPS
            return Failure(f"looked things up more than {MAX_LOOKUPS} times in one turn") if too_many else None
        if lookups := self._lookups.pop(position, None):
            return read._replace(calls=tuple(call for each in lookups for call in each))
        return read if read.acts else read.text

    def _plain_text(self, answer: str) -> str | None:
        """The words of a short answer that is nothing more, which are the same in any dialogue."""
        if len(answer) > _LONGEST_PLAIN or self.task.lookups(self._role) or checked(answer) != answer:
            return None
        return tidy(self.role, answer)

    def _observe(self, positions: Sequence[int]) -> list[Step]:
        loop, role, steps = self._loop, self._role, []
        views = loop.views(role, positions)
        for position in positions:
            episode = loop.episodes[position]
            if episode.outcome is None:
                view = views[position]
                if position in self._lookups:
                    pending = ((len(view.history), call) for each in self._lookups[position] for call in each)
                    view = replace(view, calls=(*view.calls, *pending))
                steps.append(Step(view, self.prompt, episode.number))
                continue
            broken_off = episode.outcome == "error" or (episode.outcome == "unclear" and self._seat.fallible)
            reward, excused = loop.referee.verdict(episode).rewards[role], broken_off and episode.speaker != role
            steps.append(Step(loop.view(position, role), self.prompt, episode.number, reward, episode.outcome, excused))
        return steps

    def record(self, index: int = 0) -> Dialogue:
        """The record of one of the present dialogues. It holds the partner's goal, so keep it from the policy."""
        return self._loop.record(self._positions[index])


class TextEnv:
    """One dialogue at a time. It takes the arguments of `BatchEnv`.

    env = TextEnv("haggle", role="buyer")
    step = env.reset()
    while not step.done:
        step = env.step(model(step.messages))
    """

    def __init__(self, domain: TaskLike, role: str | None = None, partner: Spec = "planner", **options: Any) -> None:
        self._batch = batch = _Prefetching(domain, role, partner, **options)
        self.task, self.role, self.prompt = batch.task, batch.role, batch.prompt

    def reset(self, seed: int | None = None, *, scenario: Scenario | None = None) -> Step:
        """Begin the run's next scenario, or else `scenario`. With a `seed`, that run is begun anew first."""
        return self._batch.reset(1 if scenario is None else [scenario], seed=seed)[0]

    def step(self, answer: Answer) -> Step:
        """Play the policy's answer, and then the partner's turn."""
        if self._batch.is_over():
            raise ForetalkError("no dialogue is going on; call reset")
        return self._batch.step([answer])[0]

    def record(self) -> Dialogue:
        """The present dialogue's record. It holds the partner's goal, so keep it from the policy."""
        return self._batch.record()


class _Prefetching(BatchEnv):
    """Draws more and more scenarios ahead while they are played in order, since one costs as much as hundreds."""

    def _open(self, numbers: Sequence[int]) -> None:
        super()._open(numbers)
        self._ahead: list[int] = []

    def _connect(self) -> None:
        super()._connect()
        self._ahead = []

    def _draw(self, count: int) -> list[int]:
        if not self._next or not self._ahead:
            self._ahead = super()._draw(min(max(self._next, 1), _AHEAD))[::-1]
        return [self._ahead.pop()]

    def is_over(self) -> bool:
        return all(step.done for step in self._steps)
