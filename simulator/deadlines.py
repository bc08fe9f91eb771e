"""Calls with a time limit each. Both ways give, for each argument, what the function returned or raised.

A timer signal is the better way: it stops a regular expression too, which holds every other thread up, and the
function runs on the thread that built its object. Only the main thread gets signals, so the other way is a thread.
"""

import ctypes
import math
import queue
import signal
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

_REPEAT = 0.1
"""Seconds between attempts to stop a call, and the time that a thread is given to stop."""
_LONGEST_WAIT = 3600.0


class Overdue(BaseException):
    """Raised inside a call that has run out of time. `except Exception` lets it pass."""


def _overdue(timeout: float) -> Overdue:
    return Overdue(f"no reply within {timeout:g} seconds")


def can_interrupt() -> bool:
    """Whether calls can be timed on this thread. Under an event loop they cannot, since `asyncio.run` would fail."""
    asyncio = sys.modules.get("asyncio")
    looping = asyncio is not None and asyncio._get_running_loop() is not None
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread() and not looping


def ends_program(error: BaseException) -> bool:
    """Whether it comes from Ctrl-C or from the program's handler of SIGTERM, and so is no fault of the call."""
    if not isinstance(error, SystemExit):
        return isinstance(error, KeyboardInterrupt)
    handler = getattr(signal.getsignal(signal.SIGTERM), "__code__", None)
    return any(frame.f_code is handler for frame, _ in traceback.walk_tb(error.__traceback__))


class _Calls:
    """Calls of one function, in a row."""

    def __init__(self, function: Callable[[Any], Any], arguments: Sequence[Any], timeout: float) -> None:
        self._function, self._arguments, self.timeout = function, arguments, timeout
        self.results: list[Any] = []
        self.deadline = math.inf
        """Of the call that is running."""
        self.abandoned = False

    def run(self) -> None:
        for argument in self._arguments:
            deadline = time.monotonic() + self.timeout
            try:
                try:
                    self.deadline = deadline
                    result = self._function(argument)
                finally:
                    self.deadline = math.inf
            except BaseException as error:  # An agent may even call sys.exit.
                self.deadline = math.inf
                if ends_program(error):
                    raise
                result = error
            if self.abandoned:
                return
            self.results.append(result if time.monotonic() < deadline else _overdue(self.timeout))


def call_here(function: Callable[[Any], Any], arguments: Sequence[Any], timeout: float) -> list[Any]:
    """On this thread. A finite `timeout` needs `can_interrupt`."""
    calls = _Calls(function, arguments, timeout)
    if math.isinf(timeout):
        calls.run()
        return calls.results
    stopped, tracer = math.inf, sys.gettrace()

    def stop(*_: object) -> None:
        if time.monotonic() >= calls.deadline:
            raise Overdue

    def ring(_: int, frame: FrameType | None) -> None:
        nonlocal stopped
        left = calls.deadline - time.monotonic()
        signal.setitimer(signal.ITIMER_REAL, min(left, timeout, _LONGEST_WAIT) if left > 0 else _REPEAT)
        if left > 0:
            return
        if stopped == calls.deadline:  # It caught the last one with a bare `except`, so raise inside that clause too.
            while frame is not None and frame.f_code is not _Calls.run.__code__:
                frame.f_trace, frame = lambda _, event, __: stop() if event == "line" else None, frame.f_back
            sys.settrace(lambda *_: None)
        stopped = calls.deadline
        raise Overdue

    handler, began = signal.signal(signal.SIGALRM, ring), time.monotonic()
    delay, interval = signal.setitimer(signal.ITIMER_REAL, min(timeout, _LONGEST_WAIT))
    try:
        calls.run()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if delay:  # The program had a timer of its own.
            signal.setitimer(signal.ITIMER_REAL, max(delay - (time.monotonic() - began), 1e-6), interval)
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)
    return calls.results


_Job = tuple[_Calls, threading.Event]


def _serve(jobs: "queue.SimpleQueue[_Job | None]") -> None:
    while True:
        try:
            if (job := jobs.get()) is None:
                return
            try:
                job[0].run()
            except KeyboardInterrupt as interrupt:
                job[0].results.append(interrupt)
            finally:
                job[1].set()
            del job  # So that an agent is never freed here: torch aborts if that happens while Python exits.
        except Overdue:  # The call ended by itself just as it was stopped.
            pass


def _dismiss(thread: threading.Thread, jobs: "queue.SimpleQueue[_Job | None]") -> None:
    jobs.put(None)
    if thread is not threading.current_thread():
        thread.join(_REPEAT)


class AgentThread:
    """A thread for one agent. If a call cannot be stopped, the thread is left behind and a new one takes over."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._jobs = queue.SimpleQueue[_Job | None]()
        self._thread = threading.Thread(target=_serve, args=(self._jobs,), name="agent", daemon=True)
        self._thread.start()
        self._dismissal = weakref.finalize(self, _dismiss, self._thread, self._jobs)

    def call(self, function: Callable[[Any], Any], arguments: Sequence[Any], timeout: float) -> list[Any]:
        results: list[Any] = []
        while len(results) < len(arguments):
            results += self._supervise(_Calls(function, arguments[len(results) :], timeout))
            if isinstance(results[-1], KeyboardInterrupt):
                raise results[-1]
        return results

    def _supervise(self, calls: _Calls) -> list[Any]:
        """The results up to the first call that is overdue."""
        done = threading.Event()
        self._jobs.put((calls, done))
        try:
            while not done.wait(min(calls.deadline - time.monotonic(), calls.timeout, _LONGEST_WAIT)):
                results = calls.results.copy()
                if time.monotonic() >= calls.deadline:
                    return [*results, _overdue(calls.timeout)]
            return calls.results
        finally:
            if not done.is_set():
                calls.abandoned = True
                # A thread cannot be killed, but this ends a Python loop, which would slow every later reply.
                ident = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(Overdue))
                if not done.wait(_REPEAT):
                    self._dismissal.detach()
                    self._jobs.put(None)
                    self._start()
