"""Concurrent requests to a chat completions API, each bounded in time, size and retries."""

import asyncio
import logging
import math
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import aiohttp
import orjson
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_random_exponential

from .endpoint import ROUTE, Endpoint
from .errors import ForetalkError
from .reasoning import without_reasoning
from .remote import Unanswered, new_session, run_async

MAX_WAIT = 30.0
BACK_OFF = 1.0
PATIENCE = 8
"""After this many failed requests in a row, no new turn is sent until `PAUSE` seconds have passed."""
PAUSE = 60.0

_CONNECT_WAIT = 30.0
"""The most seconds to wait for a server that has never answered, since its address may be wrong."""
_BUSY = (429, 502, 503, 504, 529)
_SUBSTITUTES = {
    "seed": None,
    "max_tokens": "max_completion_tokens",
    "max_completion_tokens": None,
    "temperature": None,
    "response_format": None,
}
"""The fields that a request can do without, each with the name to try in its place."""
_CUT_OFF = {
    "length": "it ran out of tokens; raise max_tokens",
    "model_length": "it ran out of context",
    "content_filter": "the server's content filter stopped it",
    "abort": "the server aborted it",
    "error": "the server failed",
}
_HINTS = {
    401: "the key is missing or wrong; set FORETALK_API_KEY",
    404: "check the model's name and the URL, which usually ends in /v1",
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """A temperature or a token limit of None is not sent, which leaves it to the server."""

    temperature: float | None = None
    max_tokens: int | None = 200
    seed: bool = True
    concurrency: int = 8
    request_timeout: float = 60.0
    retries: int = 3
    wait: float = 120.0
    """The seconds for which a busy or loading server is waited for. These tries do not count as `retries`."""

    def __post_init__(self) -> None:
        for name, optional, whole, low, high in (
            ("temperature", True, False, 0, 2),
            ("max_tokens", True, True, 1, 1_000_000),
            ("concurrency", False, True, 1, 256),
            ("request_timeout", False, False, 0.01, 3600),
            ("retries", False, True, 0, 10),
            ("wait", False, False, 0, 3600),
        ):
            value = getattr(self, name)
            number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
            if not (low <= value <= high if number else optional and value is None):
                kind = "a whole number" if whole else "a number"
                raise ForetalkError(f"llm: {name} must be {kind} from {low} to {high:,}{', or none' * optional}")
        if not isinstance(self.seed, bool):
            raise ForetalkError("llm: seed must be true or false; its value comes from the run's seed")


class Request(NamedTuple):
    messages: Sequence[Mapping[str, Any]]
    seed: int
    tidy: Callable[[str], str] = str.strip
    """Applied to the reply, which is asked for again if nothing is left."""
    fields: Mapping[str, Any] = {}
    """Further fields of the body, such as `tools` or `response_format`."""


class Completion(NamedTuple):
    text: str
    """With no reasoning and no secret."""
    calls: list[tuple[str, str]]
    """The name and the arguments of each function call. The arguments should be JSON."""
    prompt_tokens: int
    completion_tokens: int
    seconds: float


class LLMError(ForetalkError):
    """A turn for which the server gave no usable reply."""


@dataclass
class _Fault(Exception):
    """A failed request. Its message holds no secret."""

    message: str
    retry: bool = True
    retry_after: float = 0
    of_turn: bool = False
    """Whether what was asked may be to blame, so that other turns can still succeed."""
    busy_for: float = 0
    """How long to wait in all, if the server is only busy or loading."""
    refused: Sequence[str] = ()
    """The optional fields that the server's complaint names."""


class Client:
    def __init__(self, endpoint: Endpoint, model: str, settings: Settings) -> None:
        self._endpoint = endpoint
        self._model = model
        self._settings = settings
        # OpenAI's reasoning models refuse the older name, which is the one that other servers share.
        self._refused = {"max_tokens"} if endpoint.is_openai else set[str]()
        self._has_worked = False
        self._waiting = False
        self._failures = 0
        self._last_failure = ("", -math.inf)

    def longest(self, requests: int) -> float:
        """The most seconds that `ask` can spend on so many requests."""
        settings = self._settings
        tries = settings.retries + 1 + len(_SUBSTITUTES) + math.ceil(settings.wait / BACK_OFF * 2)
        one = tries * settings.request_timeout + settings.wait + (settings.retries + 1) * MAX_WAIT
        # A round of requests may be followed by a wait for the ones in flight.
        return 2 * math.ceil(requests / settings.concurrency) * one

    def complete(self, requests: Sequence[Request]) -> list[str | LLMError]:
        """The text of each request's reply, or why there is none."""
        return [each if isinstance(each, LLMError) else each.text for each in self.ask(requests)]

    def ask(self, requests: Sequence[Request]) -> list[Completion | LLMError]:
        """Each request's whole reply, or why there is none."""
        return run_async(lambda: self._ask(requests))

    async def _ask(self, requests: Sequence[Request]) -> list[Completion | LLMError]:
        if time.monotonic() - self._last_failure[1] > PAUSE:
            self._failures = 0
        turns: list[asyncio.Task[Completion | LLMError]] = []
        flying: set[asyncio.Task[Completion | LLMError]] = set()
        async with new_session(self._settings.request_timeout) as session:
            for request in requests:
                # Failures come back sooner than replies, so the server is given up only when none is in flight.
                while flying and (len(flying) >= self._settings.concurrency or self._failures >= PATIENCE):
                    _, flying = await asyncio.wait(flying, return_when=asyncio.FIRST_COMPLETED)
                if self._failures >= PATIENCE:
                    break
                turns.append(asyncio.create_task(self._turn(session, request)))
                flying.add(turns[-1])
            replies = await asyncio.gather(*turns)
        cause = f"{self._endpoint.name}: not asked, as it keeps failing: {self._last_failure[0]}"
        return [*replies, *(LLMError(cause) for _ in requests[len(replies) :])]

    async def _turn(self, session: aiohttp.ClientSession, request: Request) -> Completion | LLMError:
        seed, retries, refused = request.seed, 0, set[str]()

        async def attempt() -> Completion:
            began = time.monotonic()
            answer = await self._post(session, self._body(request, seed, self._refused | refused))
            return self._completion(answer, request.tidy, time.monotonic() - began)

        def stop(state: RetryCallState) -> bool:
            nonlocal seed, retries
            fault = _fault_of(state)
            if fault.refused:
                refused.update(fault.refused)
                return False
            if state.idle_for < fault.busy_for:
                self._announce_wait(fault)
                return False
            if not (fault.of_turn and self._has_worked):
                self._failures += PATIENCE if fault.busy_for else 1
                self._last_failure = (fault.message, time.monotonic())
            seed, retries = seed + fault.of_turn, retries + 1  # The same seed would give the same faulty reply.
            return not fault.retry or bool(fault.busy_for) or retries > self._settings.retries

        faults = retry_if_exception(lambda error: isinstance(error, _Fault))
        try:
            completion = await AsyncRetrying(retry=faults, stop=stop, wait=_wait, reraise=True)(attempt)
        except _Fault as fault:
            # A new error, since the library's, which this one chains to, holds the URL and the headers.
            return LLMError(f"{self._endpoint.name}: {fault.message}")
        for field in sorted(refused - self._refused):
            _log.warning("%s refuses '%s', so it is no longer sent", self._endpoint.name, field)
        self._refused |= refused
        self._has_worked, self._waiting, self._failures = True, False, 0
        return completion

    def _announce_wait(self, fault: _Fault) -> None:
        if not (self._waiting or self._has_worked):
            _log.warning("%s: %s; waiting for up to %g s", self._endpoint.name, fault.message, fault.busy_for)
        self._waiting = True

    def _body(self, request: Request, seed: int, refused: set[str]) -> dict[str, Any]:
        settings = self._settings
        wanted = {
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "seed": seed % (2**31 - 1) if settings.seed else None,  # Some servers keep it in 32 signed bits.
            **request.fields,
        }
        body = {"model": self._model, "messages": request.messages}
        for name, value in wanted.items():
            while name in refused:
                name = _SUBSTITUTES[name]
            if name and value is not None:
                body[name] = value
        return body

    async def _post(self, session: aiohttp.ClientSession, body: dict[str, Any]) -> Any:
        wait = self._settings.wait
        try:
            response, answer = await self._endpoint.request(session, ROUTE, body)
        except Unanswered as error:
            starting = wait if self._has_worked else min(wait, _CONNECT_WAIT)
            raise _Fault(str(error), error.retry, busy_for=0 if error.connected else starting) from None
        status = _status(response.status, answer)
        if status == 200:
            return answer
        of_turn, complaint = status in (400, 413, 422), self._endpoint.complaint(answer)
        raise _Fault(
            self._endpoint.refusal(status, answer, _HINTS),
            retry=status in (408, 429) or status >= 500,
            retry_after=_retry_after(response.headers.get("Retry-After", "")),
            of_turn=of_turn,
            busy_for=wait if status in _BUSY else 0,
            refused=[each for each in _SUBSTITUTES if of_turn and each in body and _refuses(complaint, each)],
        )

    def _completion(self, answer: Any, tidy: Callable[[str], str], seconds: float) -> Completion:
        hide = self._endpoint.hide
        try:
            choice = answer["choices"][0]
            if cause := _CUT_OFF.get(str(choice.get("finish_reason")).lower()):
                reason = self._endpoint.complaint(choice.get("error"))
                raise _Fault(f"the reply was cut off ({cause}){reason}", of_turn=True)
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part.get("type") == "text")
            functions = [call["function"] for call in choice["message"].get("tool_calls") or ()]
            calls = [(hide(str(each["name"])), hide(_as_text(each.get("arguments")))) for each in functions]
            usage = answer.get("usage") or {}
            tokens = [int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens")]
            text = hide(tidy(without_reasoning(content)))
        except (LookupError, TypeError, AttributeError, ValueError):
            raise _Fault(f"the response is not a chat completion{self._endpoint.complaint(answer)}") from None
        if not (text or calls):
            raise _Fault("the reply is empty", of_turn=True)
        return Completion(text, calls, tokens[0], tokens[1], seconds)


def _as_text(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else orjson.dumps(arguments).decode()


def _status(status: int, answer: Any) -> int:
    """A router that has already sent 200 gives the real status in the body."""
    with suppress(LookupError, TypeError):
        code = (answer.get("error") or answer["choices"][0]["error"])["code"] if isinstance(answer, dict) else None
        if status == 200 and isinstance(code, int) and 400 <= code < 600:
            return code
    return status


def _refuses(complaint: str, field: str) -> bool:
    """A complaint about a long prompt names the token limit too, but does not refuse the field."""
    return field in complaint.lower() and not re.search("context|too (large|long)", complaint, re.IGNORECASE)


def _fault_of(state: RetryCallState) -> _Fault:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, _Fault)
    return fault


def _wait(state: RetryCallState) -> float:
    fault = _fault_of(state)
    back_off = wait_random_exponential(BACK_OFF, min=BACK_OFF / 2, max=MAX_WAIT / 4)(state)
    return 0 if fault.refused else min(max(back_off, fault.retry_after), MAX_WAIT)


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0
