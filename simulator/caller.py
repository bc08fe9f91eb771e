"""Calling a user's agent so that whatever goes wrong costs one dialogue."""

import math
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..domains.record import CallRecord, UsageRecord
from ..domains.view import Reply, Speech, View
from ..planner import Act
from ..runtime.decoding import encode_json, parse_json
from ..runtime.errors import ForetalkError
from .deadlines import AgentThread, Overdue, call_here, can_interrupt
from .protocol import Agent, Failure

TIMEOUT = 30.0
MAX_REPLY = 20_000

_Notes = tuple[tuple[CallRecord, ...], UsageRecord | None]


class Caller:
    """Gets an agent's replies within a time limit: `timeout`, or else the agent's own.

    The agent runs on `thread` if that is given. Otherwise it runs on the calling thread wherever a timer can interrupt
    it there, and else on a thread of its own.
    """

    def __init__(self, agent: Agent, timeout: float | None = None, thread: AgentThread | None = None) -> None:
        self._agent, self._thread = agent, thread
        self._timeout = float(getattr(agent, "timeout", None) or TIMEOUT) if timeout is None else timeout
        if not self._timeout > 0:
            raise ForetalkError(f"a timeout must be more than 0 seconds, not {self._timeout}")
        self._batch_size: int = getattr(agent, "batch_size", None) or 1 << 30
        self.failed_batch: str | None = None
        """Why `reply_batch` first failed, if it did."""

    def replies(self, views: list[View], again: Callable[[int], View]) -> list[Reply | Failure]:
        """A reply to each view. `again` makes a fresh copy of one, whose `rng` a failed batch has not touched."""
        reply_batch = getattr(self._agent, "reply_batch", None)
        if reply_batch is None:
            return list(map(checked, self._each(self._agent.reply, views)))
        replies: list[Any] = []
        while some := views[len(replies) : len(replies) + self._batch_size]:
            count = len(some)
            (answers,) = self._each(lambda batch: _listed(reply_batch(batch), len(batch)), [some])
            if isinstance(answers, BaseException):
                self.failed_batch = self.failed_batch or _failure(answers).cause
                if isinstance(answers, Overdue):
                    self._batch_size = max(1, count // 4)
                answers = self._each(self._agent.reply, [again(len(replies) + each) for each in range(count)])
            replies += answers
        return list(map(checked, replies))

    def _each(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
        if self._thread is None and (math.isinf(self._timeout) or can_interrupt()):
            return call_here(function, arguments, self._timeout)
        self._thread = self._thread or AgentThread()
        return self._thread.call(function, arguments, self._timeout)


def _listed(replies: Any, count: int) -> list[Any]:
    if isinstance(replies, str | Act | Speech):
        raise ForetalkError("reply_batch returned one reply, not a list")
    if len(listed := list(replies)) != count:
        raise ForetalkError(f"reply_batch returned {len(listed)} replies for {count} views")
    return listed


def _failure(error: BaseException) -> Failure:
    message = "".join(traceback.format_exception_only(error)).strip()[:500]
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if isinstance(error, ForetalkError | Overdue):
        message = str(error)[:500]
    elif frames:
        message += f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})"
    return Failure(_encodable(message))


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()


def _is_act(act: Any) -> bool:
    if not isinstance(act, Act):
        return False
    try:
        words = act.name + "".join(act.args)
        return words.isascii() or _encodable(words) == words
    except (TypeError, AttributeError):
        return False


def checked(reply: Any) -> Reply | Failure:
    """What an agent returned or raised, as something that a referee can take."""
    if isinstance(reply, str):
        if len(reply) > MAX_REPLY:
            return Failure(f"returned {len(reply):,} characters, which is past the limit of {MAX_REPLY:,}")
        return _encodable(str(reply))
    if _is_act(reply):
        return reply
    if isinstance(reply, BaseException):
        return _failure(reply)
    if isinstance(reply, Speech):
        if isinstance(reply.text, str) and isinstance(reply.acts, tuple | list) and all(map(_is_act, reply.acts)):
            return _checked_speech(reply)
    elif isinstance(reply, tuple | list) and reply and all(map(_is_act, reply)):
        return tuple(reply)
    return Failure(f"returned {type(reply).__name__}, but a reply is a str, one or more Acts of strings, or a Speech")


def _checked_speech(speech: Speech) -> Speech | Failure:
    if isinstance(text := checked(speech.text), Failure):
        return text
    calls, usage = (), None
    try:
        if speech.calls or speech.usage is not None:
            calls, usage = parse_json(_Notes, encode_json((speech.calls, speech.usage)), "calls (0) and usage (1)")
    except (ForetalkError, TypeError) as error:
        return Failure(f"returned a Speech with wrong {error}")
    return Speech(str(text), tuple(speech.acts), calls, usage)
