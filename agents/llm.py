"""An agent that asks a chat model, behind any OpenAI-compatible server."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from ..domains import TaskLike, load_task
from ..runtime.chat import Client, LLMError, Request, Settings
from ..runtime.endpoint import Endpoint
from ..runtime.errors import ForetalkError, did_you_mean
from ..simulator import View
from .llm_prompt import Prompt, tidy

_ROUNDS = 16
"""A batch holds so many requests for each one in flight, since the server idles while a batch's last ones finish."""
_DEFAULTS = asdict(Settings())
_WORDS = {"none": None, "true": True, "false": False}


class LLMAgent:
    """Plays either role. `settings` are the fields of `Settings`; the URL and the key default to the environment's."""

    def __init__(
        self, domain: TaskLike, model: str, url: str | None = None, *, key: str | None = None, **settings: Any
    ) -> None:
        # No message quotes its input, where a misplaced secret may stand.
        if not model or re.search(r"\s|://|\?|.@(?!\w+$)", model):
            raise ForetalkError("llm: write llm:MODEL@URL, as in llm:qwen3:8b@http://localhost:11434/v1, or llm:MODEL")
        for name in settings:
            if name not in _DEFAULTS:
                raise ForetalkError(f"llm: unknown setting{did_you_mean(name, _DEFAULTS)}")
        chosen, endpoint = Settings(**settings), Endpoint(url, key)
        self.prompt = Prompt(load_task(domain))
        self._client = Client(endpoint, model, chosen)

        self.info = {"model": endpoint.hide(model), "url": endpoint.name, **asdict(chosen)}
        changed = ",".join(f"{name}={self.info[name]}" for name, usual in _DEFAULTS.items() if self.info[name] != usual)
        self.name = f"llm:{self.info['model']}@{endpoint.name}" + (changed and f"#{changed.lower()}")
        self.batch_size = _ROUNDS * chosen.concurrency
        self.timeout = self._client.longest(self.batch_size) + 10

    @classmethod
    def from_spec(cls, spec: str, domain: TaskLike) -> "LLMAgent":
        """From `llm:MODEL[@URL][#NAME=VALUE,...]`."""
        target, _, listed = spec.removeprefix("llm:").partition("#")
        model, *url = re.split("@(?=https?://)", target, maxsplit=1)
        settings = {}
        for setting in filter(None, listed.split(",")):
            name, _, value = setting.partition("=")
            name = name.strip().replace("-", "_")
            if name not in _DEFAULTS:
                raise ForetalkError(f"llm: unknown setting after the '#'{did_you_mean(name, _DEFAULTS)}")
            settings[name] = _value(value.strip().lower())
        return cls(domain, model, *url, **settings)

    def __repr__(self) -> str:
        return f"<LLMAgent {self.name}>"

    def reply(self, view: View) -> str:
        (reply,) = self.reply_batch([view])
        if isinstance(reply, LLMError):
            raise reply
        return reply

    def reply_batch(self, views: Sequence[View]) -> list[str | LLMError]:
        return self._client.complete(
            [Request(self.prompt.messages(view), view.luck, partial(tidy, view.role)) for view in views]
        )


def _value(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text, text)
