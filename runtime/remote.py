"""A server that a user names: its address, the secrets in that, and requests that are bounded in time and size."""

import asyncio
import base64
import re
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any, NamedTuple, TypeVar
from urllib.parse import SplitResult, quote, unquote, unquote_plus, urlsplit, urlunsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import orjson

HIDDEN = "[hidden]"
MAX_RESPONSE = 1_000_000
URL_ADVICE = "with any / ? # or @ in a password percent-encoded"

_PIECE = 12
"""So many characters in a row from a secret are hidden too, since a server may cut short what it echoes."""
_DEEPEST = 8
_SHORT = 6
"""A shorter secret, such as the 1 of `?version=1`, may be an ordinary word of a reply."""

T = TypeVar("T")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int


class Unanswered(Exception):
    """A request that got no usable response. Its message holds no secret."""

    def __init__(self, message: str, *, retry: bool = True, connected: bool = True) -> None:
        super().__init__(message)
        self.retry = retry
        self.connected = connected


class Remote:
    """`address()`, `headers` and `proxy` may hold secrets, and `name` never does."""

    def __init__(self, url: str, origin: Origin, key: str = "", *, ending: str = "") -> None:
        """`origin` is the URL's. Its path loses `ending`, for users who give a whole route's address."""
        parts = urlsplit(url)
        login, _, host = parts.netloc.rpartition("@")
        basic = base64.b64encode(unquote(login if ":" in login else f"{login}:").encode()).decode() if login else ""
        authorization = f"Basic {basic}" if login else key and f"Bearer {key}"
        path = parts.path.rstrip("/").removesuffix(ending)
        self._base = parts._replace(netloc=host, path=path, fragment="")
        self.headers = {"Authorization": authorization} if authorization else {}
        self.proxy = _proxy(origin)
        self._secrets = _spellings([key, basic, *_url_secrets(parts)])
        self.name = f"{parts.scheme}://{host}{self.hide(path)}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def address(self, route: str) -> str:
        return urlunsplit(self._base._replace(path=self._base.path + route))

    async def request(
        self, session: aiohttp.ClientSession, route: str, body: Any = None, limit: int = MAX_RESPONSE
    ) -> tuple[aiohttp.ClientResponse, Any]:
        """POST `body`, or GET if there is none. Returns the response, and its JSON, an error's text, or None."""
        method, content = "GET" if body is None else "POST", bytearray()
        headers = {**self.headers, "Accept": "application/json"}
        try:
            async with session.request(
                method, self.address(route), json=body, headers=headers, proxy=self.proxy, allow_redirects=False
            ) as response:
                async for chunk in response.content.iter_chunked(1 << 16):
                    content += chunk
                    if len(content) > limit:
                        raise Unanswered(f"the response is past the limit of {limit:,} bytes", retry=False)
        except asyncio.TimeoutError:
            raise Unanswered(f"no response within {session.timeout.total:g} seconds") from None
        except aiohttp.ClientConnectorError as error:
            raise Unanswered(f"cannot connect: {error.os_error}", connected=False) from None
        except (aiohttp.ClientError, OSError, ValueError) as error:  # Their messages may quote the URL.
            raise Unanswered(f"the request failed: {type(error).__name__}") from None
        try:
            return response, orjson.loads(content)
        except orjson.JSONDecodeError:
            plain = response.status >= 400 and response.content_type != "text/html" and not content.startswith(b"<")
            return response, content.decode(errors="replace") if plain else None

    def refusal(self, status: int, answer: Any, hints: dict[int, str]) -> str:
        """What to say of a response that is not a success."""
        hint = "redirects are not followed; give the final URL" if 300 <= status < 400 else hints.get(status)
        said = "" if status == 401 else self.complaint(answer)  # A 401 often shows both ends of the key.
        return f"HTTP {status}{said}" + (f" ({hint})" if hint else "")

    def complaint(self, answer: Any) -> str:
        """The server's own account of an error, wherever it keeps it, as the end of a sentence."""
        reason = " ".join(self.hide(_reason(answer)[:2000], short=True).split())[:300]
        return reason and f": {reason}"

    def hide(self, text: str, *, short: bool = False) -> str:
        """`text` without the secrets. With `short`, even the shortest go, where they stand as words."""
        covered: set[int] = set()
        for secret in self._secrets:
            if len(secret) >= _SHORT:
                size = min(len(secret), _PIECE)
                pattern = "|".join(re.escape(secret[i : i + size]) for i in range(len(secret) - size + 1))
            elif short:
                pattern = rf"(?<!\w){re.escape(secret)}(?!\w)"
            else:
                continue
            for match in re.finditer(f"(?=({pattern}))", text):
                covered.update(range(*match.span(1)))
        runs = groupby(range(len(text)), covered.__contains__)
        return "".join(HIDDEN if secret else "".join(text[i] for i in run) for secret, run in runs)


def _reason(answer: Any, depth: int = 0) -> str:
    """The texts in an error's body. Servers nest them in lists and objects, and routers quote another server's."""
    if depth > _DEEPEST or not isinstance(answer, list | dict):
        return answer if isinstance(answer, str) else ""
    if isinstance(answer, list):
        return "; ".join(filter(None, (_reason(each, depth + 1) for each in answer[:5])))
    place = answer.get("loc")
    field = place[-1] if isinstance(place, list) and place else answer.get("param")
    parts = [_reason(answer.get(key), depth + 1) for key in ("error", "message", "msg", "detail", "metadata", "raw")]
    text = ": ".join(dict.fromkeys(filter(None, parts)))
    return f"{field}: {text}" if isinstance(field, str) and field not in text else text


def new_session(timeout: float) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(total=timeout))


def run_async(start: Callable[[], Coroutine[Any, Any, T]]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # As in a notebook. One thread cannot run two loops.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(run_async, start).result()
    return asyncio.run(start())


def origin_of(url: str) -> Origin | None:
    """None for a malformed URL. The parser's own errors would quote it."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable() or " " in url:
        return None
    if "@" in parts.path + parts.query + parts.fragment:  # Part of a password would pass for the host.
        return None
    return Origin(parts.scheme, parts.hostname, port or (443 if parts.scheme == "https" else 80))


def _proxy(origin: Origin) -> str | None:
    local = re.fullmatch(r"localhost|::1|127(\.\d+){3}", origin.host)
    return None if local or proxy_bypass(origin.host) else getproxies().get(origin.scheme)


def _url_secrets(parts: SplitResult) -> list[str]:
    values = [field.split("=", 1)[-1] for field in parts.query.split("&")]
    return [parts.password or parts.username or "", *values]


def _spellings(secrets: list[str]) -> set[str]:
    return {
        spelling
        for secret in filter(None, secrets)
        for spelling in (secret, unquote(secret), unquote_plus(secret), quote(secret, safe=""))
    }
