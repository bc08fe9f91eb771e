"""Asking agents for replies while many people wait, at a pace that does not tell which agent it is."""

import asyncio
import copy
import logging
import queue
import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple, TypeVar

from ..domains.transcript import printable
from ..domains.view import Reply, View
from ..runtime.errors import ForetalkError
from ..simulator.caller import Caller
from ..simulator.protocol import Failure
from .sitting import Sitting
from .study import Study

SHORTEST_WAIT = 0.6
"""Seconds. It covers differences that are too small or too irregular to be measured."""
TIME_TO_CORRECT = 4.0
"""The seconds for which a person sees how their free text was read, before the agent is asked."""

T = TypeVar("T")

_log = logging.getLogger(__name__)


class _Question(NamedTuple):
    view: View
    reply: "Future[Reply | Failure]"


class Pace:
    """A reply is held until every other agent might have given one, going by a random one of its recent times.

    So a wait is the longest of one time from each agent, whichever of them is really speaking.
    """

    def __init__(self, first_waits: dict[str, float]) -> None:
        self._recent = {name: deque([seconds], maxlen=20) for name, seconds in first_waits.items()}

    def note(self, agent: str, took: float) -> None:
        self._recent[agent].append(took)

    def wait(self, agent: str | None, took: float) -> float:
        """The seconds, from the question, after which a reply may be shown. A stock answer has no `agent`."""
        others = [secrets.choice(times) for name, times in self._recent.items() if name != agent]
        return max(took, SHORTEST_WAIT, *others) if len(self._recent) > 1 else took


def _afresh(view: View) -> View:
    """A copy whose `rng` has not been used."""
    fresh = copy.copy(view)
    vars(fresh).pop("rng", None)
    return fresh


def _answer_questions(caller: Caller, questions: "queue.SimpleQueue[_Question | None]") -> None:
    """One agent's thread. All who are waiting for that agent form one batch."""
    while True:
        batch = [questions.get(), *(questions.get() for _ in range(questions.qsize()))]
        asked = [each for each in batch if each and each.reply.set_running_or_notify_cancel()]
        views = [view for view, _ in asked]
        try:
            replies = caller.replies(views, lambda position, views=views: _afresh(views[position]))
        except KeyboardInterrupt:  # No signal reaches this thread, so the agent itself raised it.
            replies = [Failure("KeyboardInterrupt")] * len(views)
        for (_, future), reply in zip(asked, replies, strict=True):
            future.set_result(reply)
        if None in batch:
            return


class Partners:
    """Runs a study under an event loop: one thread for the referee and the file, and one for each agent."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._pace = Pace(study.first_waits)
        self._referee_thread = ThreadPoolExecutor(1, "referee")
        self._questions = {name: queue.SimpleQueue[_Question | None]() for name in study.partners}
        self._answers: dict[int, asyncio.Task[bool]] = {}
        self._impatient: dict[int, asyncio.Event] = {}
        self._dropped = Counter[int]()
        """By dialogue, the replies to messages that were taken back. An agent that keeps state must forget those."""
        for name, questions in self._questions.items():
            caller = study.partners[name].caller
            threading.Thread(target=_answer_questions, args=(caller, questions), daemon=True).start()

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call anything that uses the study."""
        return await asyncio.get_running_loop().run_in_executor(self._referee_thread, function, *arguments)

    def answer(self, participant: int) -> "asyncio.Task[bool]":
        """Have the agent speak, if it is its turn and it is not at it already. False means: try again later."""
        if participant not in self._answers:
            self._impatient[participant] = asyncio.Event()
            self._answers[participant] = asyncio.create_task(self._answer(participant))
        return self._answers[participant]

    def hurry(self, participant: int) -> None:
        """End a participant's time to correct their last message."""
        if participant in self._impatient:
            self._impatient[participant].set()

    async def _answer(self, participant: int) -> bool:
        try:
            sitting = await self.run(self._study.sitting, participant)
            if sitting and sitting.agents_turn and sitting.correctable:
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._impatient[participant].wait(), TIME_TO_CORRECT)
                if (now := await self.run(self._study.sitting, participant)) is None or now.row != sitting.row:
                    return True
            if sitting and sitting.agents_turn:
                await self._speak(sitting)
                # Only now, or a second tab would show the reply early.
                if not await self.run(self._study.save, sitting):
                    self._dropped[sitting.row.number] += 1
            return True
        except ForetalkError as error:
            _log.warning("%s", error)
            return False
        finally:
            del self._answers[participant], self._impatient[participant]

    async def _speak(self, sitting: Sitting) -> None:
        """Play the agent's turns, and wait until they may be shown."""
        agent, asked, began = sitting.row.agent, False, time.monotonic()
        while sitting.agents_turn:
            if sitting.episode.answering and not self._study.partners[agent].answers_asides:
                await self.run(sitting.give_stock_answer)
            else:
                question, asked = _Question(await self.run(sitting.loop.view, 0), Future()), True
                if dropped := self._dropped[sitting.row.number]:
                    vars(question.view)["dialogue_id"] += f"-{dropped}"
                self._questions[agent].put(question)
                await self.run(sitting.hear_agent, await asyncio.wrap_future(question.reply))
        took = time.monotonic() - began
        if error := sitting.episode.error:
            _log.warning("%s failed in dialogue %d: %s", agent, sitting.row.number, printable(error["cause"]))
        elif asked:
            self._pace.note(agent, took)
        await asyncio.sleep(self._pace.wait(agent if asked else None, took) - took)

    async def interrupt(self) -> None:
        """A reply that is still on its way is asked for again after a restart."""
        answers = list(self._answers.values())
        for answer in answers:
            answer.cancel()
        await asyncio.gather(*answers, return_exceptions=True)

    async def close(self) -> None:
        await self.interrupt()
        for questions in self._questions.values():
            questions.put(None)
        await self.run(self._study.close)
        self._referee_thread.shutdown()
