"""Where an LLM's requests go, and which key goes with them."""

import os
import re

from .errors import ForetalkError
from .remote import URL_ADVICE, Origin, Remote, origin_of

ROUTE = "/chat/completions"

_OPENAI = Origin("https", "api.openai.com", 443)


class Endpoint(Remote):
    """A chat completions API."""

    def __init__(self, url: str | None = None, key: str | None = None) -> None:
        base = os.environ.get("OPENAI_BASE_URL", "").strip()
        if not (url or base):
            raise ForetalkError("llm: no server is named; write llm:MODEL@URL, or set OPENAI_BASE_URL")
        origin = origin_of(url or base)
        if origin is None:
            raise ForetalkError(
                f"llm: {'the URL' if url else 'OPENAI_BASE_URL'} must look like http://localhost:8080/v1, {URL_ADVICE}"
            )
        if key is None:
            key = os.environ.get("FORETALK_API_KEY", "").strip()
            if not key and origin in (origin_of(base), _OPENAI):
                key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise ForetalkError("llm: the key holds a space, a line break or a character that is not ASCII")
        super().__init__(url or base, origin, key, ending=ROUTE)
        self.is_openai = origin == _OPENAI
