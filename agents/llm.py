"""An agent that asks a chat model, behind any OpenAI-compatible server."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from ..domains import TaskLike
from ..domains.record import UsageRecord
from ..domains.view import Speech
from ..language.prompting import PromptLike, ToolCall, load_prompt
from ..language.prompting.prompt import DEFAULT, MAX_LOOKUPS, tidy
from ..runtime.chat import Client, Completion, LLMError, Request, Settings
from ..runtime.endpoint import Endpoint
from ..runtime.errors import ForetalkError, did_you_mean
from ..simulator import View

_ROUNDS = 16
"""A batch holds so many requests for each one in flight, since the server idles while a batch's last ones finish."""
_DEFAULTS = {**asdict(Settings()), "tools": False, "prompt": None}
_WORDS = {"none": None, "true": True, "false": False}


class LLMAgent:
    """Plays either role. `settings` are the fields of `Settings`; the URL and the key default to the environment's."""

    answers_asides = True
    fallible = True
    """As a simulated user, it is held to its goal by the referee."""

    def __init__(
        self,
        domain: TaskLike,
        model: str,
        url: str | None = None,
        *,
        key: str | None = None,
        prompt: PromptLike = None,
        tools: bool = False,
        **settings: Any,
    ) -> None:
        # No message quotes its input, where a misplaced secret may stand.
        if not model or re.search(r"\s|://|\?|.@(?!\w+$)", model):
            raise ForetalkError("llm: write llm:MODEL@URL, as in llm:qwen3:8b@http://localhost:11434/v1, or llm:MODEL")
        for name in settings:
            if name not in _DEFAULTS:
                raise ForetalkError(f"llm: unknown setting{did_you_mean(name, _DEFAULTS)}")
        chosen, endpoint = Settings(**settings), Endpoint(url, key)
        if not isinstance(tools, bool):
            raise ForetalkError("llm: tools must be true or false")
        self.prompt = load_prompt(prompt, domain, tools=tools)
        self.client = Client(endpoint, model, chosen)

        self.info = {"model": endpoint.hide(model), "url": endpoint.name, **asdict(chosen)}
        self.info["tools"] = self.prompt.tools
        self.info["prompt"] = None if self.prompt.template == DEFAULT else _digest(self.prompt.template)
        changed = ",".join(f"{name}={self.info[name]}" for name, usual in _DEFAULTS.items() if self.info[name] != usual)
        self.name = f"llm:{self.info['model']}@{endpoint.name}" + (changed and f"#{changed.lower()}")
        self.batch_size = _ROUNDS * chosen.concurrency
        self.timeout = (MAX_LOOKUPS + 1) * self.client.longest(self.batch_size) + 10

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
            settings[name] = value.strip() if name == "prompt" else _value(value.strip().lower())
        return cls(domain, model, *url, **settings)

    def __repr__(self) -> str:
        return f"<LLMAgent {self.name}>"

    def reply(self, view: View) -> str | Speech:
        (reply,) = self.reply_batch([view])
        if isinstance(reply, LLMError):
            raise reply
        return reply if reply.acts or reply.calls else reply.text

    def reply_batch(self, views: Sequence[View]) -> list[Speech | LLMError]:
        """A model that looks something up is asked again, with the rows."""
        replies: dict[int, Speech | LLMError] = {}
        asking, spent = dict(enumerate(views)), [list[Completion]() for _ in views]
        for _ in range(MAX_LOOKUPS + 1):
            answers = self.client.ask([self._request(view) for view in asking.values()]) if asking else []
            for (position, view), answer in zip(list(asking.items()), answers, strict=True):
                if isinstance(answer, LLMError):
                    replies[position] = answer
                    continue
                spent[position].append(answer)
                read = self.prompt.read(view, answer.text, [ToolCall.parse(*call) for call in answer.calls])
                if isinstance(read, Speech):
                    made = tuple(call for _, call in view.calls[len(views[position].calls) :])
                    replies[position] = read._replace(calls=made, usage=_usage(spent[position]))
                else:
                    asking[position] = replace(view, calls=(*view.calls, *((len(view.history), each) for each in read)))
            asking = {position: view for position, view in asking.items() if position not in replies}
        endless = LLMError(f"it looked things up more than {MAX_LOOKUPS} times without speaking")
        return [replies.get(position, endless) for position in range(len(views))]

    def _request(self, view: View) -> Request:
        fields = {"tools": self.prompt.schemas(view.role) or None}
        return Request(self.prompt.messages(view), view.luck, partial(tidy, view.role), fields)


def _usage(answers: Sequence[Completion]) -> UsageRecord:
    return {
        "prompt_tokens": sum(each.prompt_tokens for each in answers),
        "completion_tokens": sum(each.completion_tokens for each in answers),
        "seconds": round(sum(each.seconds for each in answers), 3),
    }


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _value(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _WORDS.get(text, text)
