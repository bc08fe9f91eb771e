"""Calling a user's agent so that whatever goes wrong costs one dialogue."""

import ctypes
import math
import queue
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..domains.view import Reply, Speech, View
from ..planner import Act
from ..runtime.errors import ForetalkError
from .protocol import Agent, Failure

TIMEOUT = 30.0
MAX_REPLY = 20_000


class _Hung(Failure):
    pass


class _Abandoned(BaseException):
    """Raised inside an agent that has run out of time."""


class _Job:
    """Calls of one function. They run in a row on one thread, since a hand-over costs more than most replies."""

    def __init__(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> None:
        self.function = function
        self.arguments = arguments
        self.results: list[Any] = []
        self.progress = (0, time.monotonic())
        """The call that is running, and when it began."""
        self.abandoned = False
        self.done = threading.Event()

    def run(self) -> None:
        for position, argument in enumerate(self.arguments):
            if self.abandoned:
                break
            self.progress = (position, time.monotonic())
            try:
                self.results.append(self.function(argument))
            except KeyboardInterrupt as interrupt:
                self.results.append(interrupt)
                break
            except BaseException as error:  # An agent may even call sys.exit.
                self.results.append(_failure(error))
        self.done.set()


def _serve(jobs: "queue.SimpleQueue[_Job | None]") -> None:
    try:
        while job := jobs.get():
            job.run()
            del job  # So that an agent is never freed here: torch aborts if that happens while Python exits.
    except _Abandoned:
        pass


def _dismiss(thread: threading.Thread, jobs: "queue.SimpleQueue[_Job | None]") -> None:
    jobs.put(None)
    if thread is not threading.current_thread():
        thread.join(0.1)


class Caller:
    """Runs an agent on a thread of its own, which is left behind if the agent hangs."""

    def __init__(self, agent: Agent, timeout: float | None = None) -> None:
        """With an infinite `timeout`, the agent runs on the calling thread."""
        self._agent = agent
        self._timeout = float(getattr(agent, "timeout", None) or TIMEOUT) if timeout is None else timeout
        if not self._timeout > 0:
            raise ForetalkError(f"a timeout must be more than 0 seconds, not {self._timeout}")
        self._batch_size: int = getattr(agent, "batch_size", None) or 1 << 30
        self._worker: tuple[threading.Thread, queue.SimpleQueue[_Job | None]] | None = None
        self.failed_batch: str | None = None
        """Why `reply_batch` first failed, if it did."""

    def replies(self, views: list[View], again: Callable[[int], View]) -> list[Reply | Failure]:
        """A reply to each view. `again` makes a fresh copy of one, whose `rng` a failed batch has not touched."""
        reply_batch = getattr(self._agent, "reply_batch", None)
        if reply_batch is None:
            return list(map(_checked, self._each(self._agent.reply, views)))
        replies: list[Any] = []
        while some := views[len(replies) : len(replies) + self._batch_size]:
            count = len(some)
            (answers,) = self._each(lambda batch: _listed(reply_batch(batch)), [some])
            if not isinstance(answers, Failure) and len(answers) != count:
                answers = Failure(f"reply_batch returned {len(answers)} replies for {count} views")
            if isinstance(answers, Failure):
                self.failed_batch = self.failed_batch or answers.cause
                if isinstance(answers, _Hung):
                    self._batch_size = max(1, count // 4)
                answers = self._each(self._agent.reply, [again(len(replies) + each) for each in range(count)])
            replies += answers
        return list(map(_checked, replies))

    def _each(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
        results: list[Any] = []
        while len(results) < len(arguments):
            job = _Job(function, arguments[len(results) :])
            if math.isinf(self._timeout):
                job.run()
                results += job.results
            else:
                results += self._supervise(job)
            if isinstance(results[-1], KeyboardInterrupt):
                raise results[-1]
        return results

    def _supervise(self, job: _Job) -> list[Any]:
        if self._worker is None:
            jobs = queue.SimpleQueue[_Job | None]()
            self._worker = (threading.Thread(target=_serve, args=(jobs,), name="agent", daemon=True), jobs)
            self._worker[0].start()
            self._dismissal = weakref.finalize(self, _dismiss, *self._worker)
        thread, jobs = self._worker
        jobs.put(job)
        try:
            while True:
                position, began = job.progress
                if job.done.wait(min(began + self._timeout - time.monotonic(), 3600)):
                    return job.results
                if job.progress[0] == position and time.monotonic() - job.progress[1] >= self._timeout:
                    return [*job.results[:position], _Hung(f"no reply within {self._timeout:g} seconds")]
        finally:
            if not job.done.is_set():
                job.abandoned = True
                self._worker = None
                self._dismissal.detach()
                jobs.put(None)
                # A thread cannot be killed, but this ends a Python loop, which would slow every later reply.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Abandoned)
                )


def _listed(replies: Any) -> list[Any] | Failure:
    return (
        Failure("reply_batch returned one reply, not a list")
        if isinstance(replies, str | Act | Speech)
        else list(replies)
    )


def _failure(error: BaseException) -> Failure:
    message = "".join(traceback.format_exception_only(error)).strip()[:500]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if isinstance(error, ForetalkError):
        message = str(error)[:500]
    elif frames:
        message += f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})"
    return Failure(_encodable(message))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _is_act(act: Any) -> bool:
    return isinstance(act, Act) and isinstance(act.name, str) and all(isinstance(arg, str) for arg in act.args)


def _checked(reply: Any) -> Reply | Failure:
    if isinstance(reply, str):
        if len(reply) > MAX_REPLY:
            return Failure(f"returned {len(reply):,} characters, which is past the limit of {MAX_REPLY:,}")
        return _encodable(reply)
    if _is_act(reply) or isinstance(reply, Failure):
        return reply
    if isinstance(reply, BaseException):
        return _failure(reply)
    if isinstance(reply, Speech):
        if isinstance(reply.text, str) and all(map(_is_act, reply.acts)):
            text = _checked(reply.text)
            return reply._replace(text=text, acts=tuple(reply.acts)) if isinstance(text, str) else text
    elif isinstance(reply, tuple | list) and reply and all(map(_is_act, reply)):
        return tuple(reply)
    return Failure(f"returned {type(reply).__name__}, but a reply is a str, one or more Acts of strings, or a Speech")
