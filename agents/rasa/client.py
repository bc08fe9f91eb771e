"""Requests to a Rasa server. None is tried twice, since a message changes the conversation."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import aiohttp

from ...runtime.errors import ForetalkError
from ...runtime.remote import URL_ADVICE, Remote, Unanswered, new_session, origin_of, run_async

WEBHOOK = "/webhooks/rest/webhook"
TIMEOUT = 30.0
CONCURRENCY = 4
MAX_RESPONSE = 20_000_000

_HINTS = {
    401: "add the server's token to the URL, as ?token=TOKEN",
    404: "start Rasa with --enable-api, and with 'rest:' in its credentials",
    409: "the server has no model",
}

T = TypeVar("T")
R = TypeVar("R")
Ask = Callable[..., Awaitable[Any]]
"""Takes a route, and a body to POST. Gives the response's JSON."""


class RasaError(ForetalkError):
    """A request for which Rasa gave no usable answer."""

    status: int | None = None
    """The HTTP status, if it answered at all."""


class RasaClient(Remote):
    def __init__(self, url: str) -> None:
        if (origin := origin_of(url)) is None:
            raise ForetalkError(f"rasa: name the server, as in rasa:http://localhost:5005, {URL_ADVICE}")
        super().__init__(url, origin, ending=WEBHOOK)

    def error(self, problem: str, status: int | None = 200) -> RasaError:
        error = RasaError(f"rasa:{self.name}: {problem}")
        error.status = status
        return error

    def longest(self, requests: int) -> float:
        """The most seconds that so many requests take, if they are spread evenly."""
        return math.ceil(requests / CONCURRENCY) * TIMEOUT

    def each(self, job: Callable[[Ask, T], Awaitable[R]], items: Sequence[T]) -> list[R | RasaError]:
        """Run a job for each item, a few at a time. Once the server fails to answer, the rest fail unasked."""

        async def run() -> list[R | RasaError]:
            results: dict[int, R | RasaError] = {}
            waiting, silences = enumerate(items), list[RasaError]()

            async def work(ask: Ask) -> None:
                for position, item in waiting:
                    try:
                        results[position] = silences[0] if len(silences) >= CONCURRENCY else await job(ask, item)
                    except RasaError as error:
                        results[position] = error
                        silences.extend([error] * (error.status is None))

            async with new_session(TIMEOUT) as session:
                await asyncio.gather(*(work(partial(self._ask, session)) for _ in range(CONCURRENCY)))
            return [results[position] for position in range(len(items))]

        return run_async(run)

    def domain(self) -> dict[str, Any] | None:
        """The bot's domain, or None if it does not show it. A server that cannot be used fails here."""
        (answer,) = self.each(lambda ask, route: ask(route), ["/domain"])
        if isinstance(answer, RasaError) and answer.status not in (403, 404, 405, 501):
            raise answer
        return answer if isinstance(answer, dict) else None

    async def _ask(self, session: aiohttp.ClientSession, route: str, body: Any = None) -> Any:
        try:
            response, answer = await self.request(session, route, body, MAX_RESPONSE)
        except Unanswered as error:
            raise self.error(str(error), None) from None
        if response.status != 200:
            raise self.error(self.refusal(response.status, answer, _HINTS), response.status)
        return answer


def as_message(text: str) -> tuple[str, int]:
    """The text without the leading slashes that Rasa would obey as a command, and how many characters it lost."""
    start = next((at for at, each in enumerate(text) if each != "/" and not each.isspace()), len(text))
    return text[start:], start
