"""Concurrent requests to a chat completions API, each bounded in time, size and retries."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import aiohttp
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, wait_random_exponential

from .endpoint import ROUTE, Endpoint
from .errors import ForetalkError
from .remote import Unanswered, new_session, run_async

MAX_WAIT = 30.0
BACK_OFF = 1.0
PATIENCE = 8
"""After this many failed requests in a row, no new turn is sent until `PAUSE` seconds have passed."""
PAUSE = 60.0

_HINTS = {
    401: "the key is missing or wrong; set FORETALK_API_KEY",
    404: "check the model's name and the URL, which usually ends in /v1",
}


@dataclass(frozen=True)
class Settings:
    """A temperature or a token limit of None is not sent, which leaves it to the server."""

    temperature: float | None = None
    max_tokens: int | None = 200
    seed: bool = True
    concurrency: int = 8
    request_timeout: float = 60.0
    retries: int = 3

    def __post_init__(self) -> None:
        for name, optional, whole, low, high in (
            ("temperature", True, False, 0, 2),
            ("max_tokens", True, True, 1, 1_000_000),
            ("concurrency", False, True, 1, 256),
            ("request_timeout", False, False, 0.01, 3600),
            ("retries", False, True, 0, 10),
        ):
            value = getattr(self, name)
            number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
            if not (low <= value <= high if number else optional and value is None):
                kind = "a whole number" if whole else "a number"
                raise ForetalkError(f"llm: {name} must be {kind} from {low} to {high:,}{', or none' * optional}")
        if not isinstance(self.seed, bool):
            raise ForetalkError("llm: seed must be true or false; its value comes from the run's seed")


class Request(NamedTuple):
    messages: list[dict[str, str]]
    luck: int
    tidy: Callable[[str], str]
    """Applied to the reply, which is asked for again if nothing is left."""


class LLMError(ForetalkError):
    """A turn for which the server gave no usable reply."""


class _Fault(Exception):
    """A failed request. Its message holds no secret."""

    def __init__(self, message: str, *, retry: bool = True, wait: float = 0, of_turn: bool = False) -> None:
        super().__init__(message)
        self.retry = retry
        self.wait = wait
        self.of_turn = of_turn
        """Whether what was asked may be to blame, so that other turns can still succeed."""


class Client:
    def __init__(self, endpoint: Endpoint, model: str, settings: Settings) -> None:
        self._endpoint = endpoint
        self._model = model
        self._settings = settings
        self._has_worked = False
        self._failures = 0
        self._last_failure = ("", -math.inf)

    def longest(self, requests: int) -> float:
        """The most seconds that `complete` can spend on so many requests."""
        settings = self._settings
        one = (settings.retries + 1) * settings.request_timeout + settings.retries * MAX_WAIT
        # A round of requests may be followed by a wait for the ones in flight.
        return 2 * math.ceil(requests / settings.concurrency) * one

    def complete(self, requests: Sequence[Request]) -> list[str | LLMError]:
        return run_async(lambda: self._complete(requests))

    async def _complete(self, requests: Sequence[Request]) -> list[str | LLMError]:
        if time.monotonic() - self._last_failure[1] > PAUSE:
            self._failures = 0
        turns: list[asyncio.Task[str | LLMError]] = []
        flying: set[asyncio.Task[str | LLMError]] = set()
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
        cause = f"{self._endpoint.name}: not asked, after {PATIENCE} failures in a row: {self._last_failure[0]}"
        return [*replies, *(LLMError(cause) for _ in requests[len(replies) :])]

    async def _turn(self, session: aiohttp.ClientSession, request: Request) -> str | LLMError:
        luck = request.luck

        async def attempt() -> str:
            nonlocal luck
            try:
                text = self._text(await self._post(session, self._body(request.messages, luck)), request.tidy)
            except _Fault as fault:
                luck += fault.of_turn  # The same seed would give the same empty reply.
                if not (fault.of_turn and self._has_worked):
                    self._failures += 1
                    self._last_failure = (str(fault), time.monotonic())
                raise
            self._has_worked, self._failures = True, 0
            return text

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda error: isinstance(error, _Fault) and error.retry),
            stop=stop_after_attempt(self._settings.retries + 1),
            wait=_wait,
            reraise=True,
        )
        try:
            return await retrying(attempt)
        except _Fault as fault:
            # A new error, since the library's, which this one chains to, holds the URL and the headers.
            return LLMError(f"{self._endpoint.name}: {fault}")

    def _body(self, messages: list[dict[str, str]], luck: int) -> dict[str, Any]:
        settings = self._settings
        body = {
            "model": self._model,
            "messages": messages,
            "temperature": settings.temperature,
            # OpenAI's reasoning models refuse the older name, which is the one that other servers share.
            "max_completion_tokens" if self._endpoint.is_openai else "max_tokens": settings.max_tokens,
            "seed": luck % (2**31 - 1) if settings.seed else None,  # Some servers keep it in 32 signed bits.
        }
        return {name: value for name, value in body.items() if value is not None}

    async def _post(self, session: aiohttp.ClientSession, body: dict[str, Any]) -> Any:
        try:
            response, answer = await self._endpoint.request(session, ROUTE, body)
        except Unanswered as error:
            raise _Fault(str(error), retry=error.retry) from None
        if (status := response.status) != 200:
            raise _Fault(
                self._endpoint.refusal(status, answer, _HINTS),
                retry=status in (408, 429) or status >= 500,
                wait=_retry_after(response.headers.get("Retry-After", "")),
                of_turn=status in (400, 413, 422),
            )
        return answer

    def _text(self, answer: Any, tidy: Callable[[str], str]) -> str:
        try:
            choice = answer["choices"][0]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part.get("type") == "text")
        except (LookupError, TypeError, AttributeError):
            choice, content = {}, None
        if not isinstance(content, str):
            raise _Fault(f"the response is not a chat completion{self._endpoint.complaint(answer)}")
        if text := self._endpoint.hide(tidy(content)):
            return text
        hint = " (it ran out of tokens; raise max_tokens)" if choice.get("finish_reason") == "length" else ""
        raise _Fault(f"the reply is empty{hint}", of_turn=True)


def _wait(state: RetryCallState) -> float:
    fault = state.outcome and state.outcome.exception()
    back_off = wait_random_exponential(BACK_OFF, min=BACK_OFF / 2, max=MAX_WAIT)(state)
    return min(max(back_off, fault.wait if isinstance(fault, _Fault) else 0), MAX_WAIT)


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0
