"""Where an LLM's requests go, which key goes with them, and how secrets are kept out of everything else."""

import base64
import os
import re
from itertools import groupby
from typing import NamedTuple
from urllib.parse import SplitResult, quote, unquote, unquote_plus, urlsplit, urlunsplit
from urllib.request import getproxies, proxy_bypass

from ..planner import ForetalkError

HIDDEN = "[hidden]"

_PATH = "/chat/completions"
_PIECE = 12
"""So many characters in a row from a secret are hidden too, since a server may cut short what it echoes."""
_SHORT = 6
"""A shorter secret, such as the 1 of `?version=1`, may be an ordinary word of a reply."""


class _Origin(NamedTuple):
    scheme: str
    host: str
    port: int


_OPENAI = _Origin("https", "api.openai.com", 443)


class Endpoint:
    """A chat completions API. `url`, `headers` and `proxy` may hold secrets, and `name` never does."""

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        base = os.environ.get("OPENAI_BASE_URL", "").strip()
        if not (url or base):
            raise ForetalkError("llm: no server is named; write llm:MODEL@URL, or set OPENAI_BASE_URL")
        origin = _origin(url or base)
        if origin is None:
            raise ForetalkError(
                f"llm: {'the URL' if url else 'OPENAI_BASE_URL'} must look like http://localhost:8080/v1, "
                "with any / ? # or @ in a password percent-encoded"
            )
        parts = urlsplit(url or base)

        if key is None:
            key = os.environ.get("FORETALK_API_KEY", "").strip()
            if not key and origin in (_origin(base), _OPENAI):
                key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise ForetalkError("llm: the key holds a space, a line break or a character that is not ASCII")

        login, _, host = parts.netloc.rpartition("@")
        basic = base64.b64encode(unquote(login if ":" in login else f"{login}:").encode()).decode() if login else ""
        authorization = f"Basic {basic}" if login else key and f"Bearer {key}"
        path = parts.path.rstrip("/").removesuffix(_PATH)
        self.headers = {"Authorization": authorization} if authorization else {}
        self.url = urlunsplit((parts.scheme, host, path + _PATH, parts.query, ""))
        self.proxy = _proxy(origin)
        self.is_openai = origin == _OPENAI
        self._secrets = _spellings([key, basic, *_url_secrets(parts)])
        self.name = f"{parts.scheme}://{host}{self.hide(path)}"

    def __repr__(self) -> str:
        return f"<Endpoint {self.name}>"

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


def _origin(url: str) -> _Origin | None:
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
    return _Origin(parts.scheme, parts.hostname, port or (443 if parts.scheme == "https" else 80))


def _proxy(origin: _Origin) -> str | None:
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
