"""Asking agents for replies while many people wait, at a pace that does not tell which agent it is."""

import asyncio
import logging
import queue
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from ..domains.transcript import printable
from ..planner import Act
from ..runtime.errors import ForetalkError
from ..simulator import View
from ..simulator.caller import Caller, Failure
from .study import Study

SHORTEST_WAIT = 0.6
"""Seconds. It covers differences that are too small or too irregular to be measured."""

T = TypeVar("T")
_Question = tuple[View, "Future[str | Act | Failure]"]

_log = logging.getLogger(__name__)


class Pace:
    """A reply is held until every other agent might have given one, going by a random one of its recent times.

    So a wait is the longest of one time from each agent, whichever of them is really speaking.
    """

    def __init__(self, first_waits: dict[str, float]) -> None:
        self._recent = {name: deque([seconds], maxlen=20) for name, seconds in first_waits.items()}

    def note(self, agent: str, took: float) -> None:
        self._recent[agent].append(took)

    def wait(self, agent: str, took: float) -> float:
        """The seconds, from the question, after which a reply that took so long may be shown."""
        others = [secrets.choice(times) for name, times in self._recent.items() if name != agent]
        return max(took, SHORTEST_WAIT, *others) if others else took


def _answer_questions(caller: Caller, questions: "queue.SimpleQueue[_Question | None]") -> None:
    """One agent's thread. All who are waiting for that agent form one batch."""
    while True:
        batch = [questions.get(), *(questions.get() for _ in range(questions.qsize()))]
        asked = [each for each in batch if each and each[1].set_running_or_notify_cancel()]
        views = [view for view, _ in asked]
        try:
            replies = caller.replies(views, lambda position, views=views: replace(views[position]))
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
        self._questions = {name: queue.SimpleQueue[_Question | None]() for name in study.callers}
        self._answers: dict[int, asyncio.Task[bool]] = {}
        for name, caller in study.callers.items():
            threading.Thread(target=_answer_questions, args=(caller, self._questions[name]), daemon=True).start()

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        """Call anything that uses the study."""
        return await asyncio.get_running_loop().run_in_executor(self._referee_thread, function, *arguments)

    def answer(self, participant: int) -> "asyncio.Task[bool]":
        """Have the agent speak, if it is its turn and it is not at it already. False means: try again later."""
        if participant not in self._answers:
            self._answers[participant] = asyncio.create_task(self._answer(participant))
        return self._answers[participant]

    async def _answer(self, participant: int) -> bool:
        study = self._study
        try:
            sitting = await self.run(study.sitting, participant)
            if sitting is None or sitting.episode.outcome or sitting.episode.speaker == study.role:
                return True
            agent, episode, began = sitting.row.agent, sitting.episode, time.monotonic()
            while episode.speaker != study.role and not episode.outcome:
                reply = Future[str | Act | Failure]()
                self._questions[agent].put((await self.run(study.view, sitting, episode.speaker), reply))
                await self.run(study.hear, sitting, await asyncio.wrap_future(reply))
            took = time.monotonic() - began
            if episode.error:
                cause = printable(episode.error["cause"])
                _log.warning("%s failed in dialogue %d: %s", agent, sitting.row.number, cause)
            else:
                self._pace.note(agent, took)
            await asyncio.sleep(self._pace.wait(agent, took) - took)
            await self.run(study.save, sitting)  # Only now, or a second tab would show the reply early.
            return True
        except ForetalkError as error:
            _log.warning("%s", error)
            return False
        finally:
            del self._answers[participant]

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
