"""From a view to a chat model's messages, and from the model's answer to a reply."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from string import Template
from typing import Any

import orjson

from ...domains import TaskLike, load_task
from ...domains.record import CallRecord
from ...domains.task import Action
from ...domains.view import Speech, View
from ...planner.task import Act
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.memo import Memo
from ...runtime.reasoning import without_reasoning
from ...runtime.source import read_source
from .tools import MAX_VALUES, Toolbox, ToolCall

Message = dict[str, Any]
Line = tuple[str, str, Sequence[Act], Sequence[CallRecord]]
"""A turn's role, text and acts, and the look-ups before it."""

DEFAULT = """\
$about
$introduction You are talking to the $partner.

$actions

$lookups

Only you know this. Never say or agree to anything that goes against it:
$goal

Write only your own next turn, in one or two short sentences, with no name in front and no comment. \
Text in square brackets comes from the referee, not from the other side."""

MAX_LOOKUPS = 6
"""How often a model may look things up before one turn."""

_FIELDS = ("about", "role", "partner", "introduction", "actions", "lookups", "goal")
_EXAMPLES = 2
_BY_TOOLS = "Make each move by calling its function, with your own words in `say`. They must agree with the call."
_UNCLEAR = "That was not understood."
_GO_ON = "[It is still your turn.]"
_QUOTES = {'"': '"', "'": "'", "`": "`", "\u201c": "\u201d"}
_WRITTEN_CALL = re.compile(r"^\W*look[ -]?up:?\s+([\w-]+)\s*(\{.*\})?[\s`]*$", re.IGNORECASE | re.MULTILINE)


class Prompt:
    """Shows a model what a person in its role would know: never `view.options`, nor the partner's acts.

    `template` is the opening text, with fields such as `$goal`. With `tools`, moves and look-ups are function calls.
    """

    def __init__(self, domain: TaskLike, template: str = DEFAULT, *, tools: bool = False) -> None:
        self.task = task = load_task(domain)
        self.template, self.tools = template, tools
        self._opening = _checked(template)
        self._openings = Memo(self._open, 1 << 12)
        self._toolboxes: dict[str, Toolbox] = {}
        self._fields: dict[str, dict[str, str]] = {}
        for number, role in enumerate(task.roles):
            actions, lookups, introduction = task.actions(number), task.lookups(number), task.introduction(number)
            self._toolboxes[role] = Toolbox(actions, lookups)
            self._fields[role] = {
                "about": "" if task.about in introduction else task.about,
                "role": role,
                "partner": task.roles[1 - number],
                "introduction": introduction,
                "actions": _BY_TOOLS if tools else _list_actions(actions),
                "lookups": "" if tools else _list_lookups(lookups),
            }

    def schemas(self, role: str) -> list[dict[str, Any]]:
        """The `tools` of a role's requests. There are none unless this prompt uses tools."""
        return self._toolboxes[role].schemas if self.tools else []

    def messages(self, view: View) -> list[Message]:
        """The chat so far. The assistant speaks every second time, and never first or last.

        There is no system message, since some chat templates refuse one.
        """
        lines = [
            (turn.role, turn.text, turn.acts, [call for at, call in view.calls if at == position])
            for position, turn in enumerate(view.history)
        ]
        pending = [call for at, call in view.calls if at == len(lines)]
        chat = self.chat(view.role, view.goal.text, lines, pending)
        if instruction := self.task.instruction(view):
            _hear(chat, f"[{instruction}]")
        for position, text in enumerate(view.unclear):
            chat.append({"role": "assistant", "content": text})
            why = view.why[position]["sentence"] if position < len(view.why) else _UNCLEAR
            _hear(chat, f"[{why} {instruction or 'Try again.'}]")
        if chat[-1]["role"] == "assistant":
            _hear(chat, _GO_ON)
        return chat

    def chat(self, role: str, goal: str, lines: Iterable[Line], pending: Sequence[CallRecord] = ()) -> list[Message]:
        """The opening, the turns, and the look-ups made since. It ends with whoever spoke last."""
        chat: list[Message] = [{"role": "user", "content": self._openings[role, goal]}]
        identifiers = map("call{:05d}".format, count())  # Mistral's templates want nine letters and digits.
        for speaker, text, acts, lookups in lines:
            if speaker != role:
                _hear(chat, text)
                continue
            if chat[-1]["role"] == "assistant":
                _hear(chat, _GO_ON)
            for lookup in lookups:
                self._add_lookup(chat, lookup, identifiers)
            calls = self.tools and self._toolboxes[role].calls(acts, text)
            chat.append(_calling(calls, identifiers) if calls else {"role": "assistant", "content": text})
        for lookup in pending:
            self._add_lookup(chat, lookup, identifiers)
        return chat

    def _open(self, side: tuple[str, str]) -> str:
        role, goal = side
        text = self._opening.substitute(self._fields[role], goal=goal or "Nothing in particular.")
        first = "[You speak first.]" if role == self.task.roles[0] else "[They speak first.]"
        return re.sub(r"\n{3,}", "\n\n", f"{text}\n\n{first}").strip()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), tools=self.tools), (self.task, self.template)

    def _add_lookup(self, chat: list[Message], record: CallRecord, identifiers: Iterator[str]) -> None:
        call = ToolCall(record["name"], record["arguments"])
        chat.append(_calling([call], identifiers) if self.tools else {"role": "assistant", "content": f"LOOKUP {call}"})
        _hear(chat, orjson.dumps(record["rows"]).decode())

    def read(self, view: View, text: str, calls: Sequence[ToolCall] = ()) -> Speech | list[CallRecord]:
        """A model's answer as its reply, or else as the look-ups that it made, with their rows.

        After look-ups the model speaks again, from a view whose `calls` hold them.
        """
        toolbox, text = self._toolboxes[view.role], tidy(view.role, text)
        written = [ToolCall.parse(*found) for found in _WRITTEN_CALL.findall(text)] if toolbox.lookups else []
        if lookups := written + [call for call in calls if call.name in toolbox.lookups]:
            return [self._look_up(view, call) for call in lookups]
        said = [toolbox.act(call) for call in calls]
        words = " ".join(dict.fromkeys(filter(None, (tidy(view.role, words) for _, words in said))))
        return Speech(words or text, tuple(act for act, _ in said))

    def _look_up(self, view: View, call: ToolCall) -> CallRecord:
        arguments = {name: str(value) for name, value in call.arguments.items() if value not in (None, "")}
        try:
            rows = self.task.look_up(self.task.role_number(view.role), view.goal.record, call.name, arguments)
        except ForetalkError as error:
            rows = [{"error": str(error)}]
        return {"name": call.name, "arguments": arguments, "rows": rows}


PromptLike = Prompt | str | Path | None
"""A prompt, the file of an opening text, or None for the default."""


def load_prompt(prompt: PromptLike, domain: TaskLike, *, tools: bool = False) -> Prompt:
    if isinstance(prompt, Prompt):
        return prompt
    if prompt is None:
        return Prompt(domain, tools=tools)
    task, text = load_task(domain), read_source(Path(prompt)).text
    try:
        return Prompt(task, text, tools=tools)
    except ForetalkError as error:
        raise ForetalkError(f"{prompt}: {error}") from None


def tidy(role: str, text: str) -> str:
    """A model's text without its reasoning, the speaker's name in front, and quotes around the whole."""
    label = re.compile(rf"^\**(?:{re.escape(role)}|assistant)(?:\*\*:|:\**)\s*", re.IGNORECASE)
    text = label.sub("", without_reasoning(text))
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1]:
        inside = text[1:-1]
        if text[-1] not in re.sub(r"\b'\b", "", inside):  # An apostrophe closes nothing.
            text = label.sub("", inside.strip())
    return text


class _Opening(Template):
    """A dollar sign that no letter follows, as in a price, is plain text."""

    pattern = r"\$(?:(?P<escaped>\$)|(?P<named>[A-Za-z_]+)|\{(?P<braced>[A-Za-z_]+)\}|(?P<invalid>(?!)))"  # pyright: ignore[reportAssignmentType]


def _checked(text: str) -> Template:
    template = _Opening(text)
    names = {found["named"] or found["braced"] for found in template.pattern.finditer(text)} - {None}
    for name in sorted(names - set(_FIELDS)):
        raise ForetalkError(f"a prompt has no field ${name}{did_you_mean(name.lower(), _FIELDS)}")
    if "goal" not in names:
        raise ForetalkError("a prompt needs the field $goal, or the model would not know what it wants")
    return template


def _calling(calls: Sequence[ToolCall], identifiers: Iterator[str]) -> Message:
    return {"role": "assistant", "content": "", "tool_calls": [call.message(next(identifiers)) for call in calls]}


def _hear(chat: list[Message], text: str) -> None:
    """Add what the partner or the referee says. Each call needs a result, so after calls this is the last one's."""
    last = chat[-1]
    if last["role"] != "assistant":
        last["content"] += f"\n\n{text}"
    elif calls := last.get("tool_calls"):
        chat += ({"role": "tool", "tool_call_id": call["id"], "content": "[Noted.]"} for call in calls)
        chat[-1]["content"] = text
    else:
        chat.append({"role": "user", "content": text})


def _list_actions(actions: Sequence[Action]) -> str:
    if not actions:
        return ""
    lines = ["In each turn, do whichever of these things fits the conversation. Each has example wordings."]
    lines += ("- " + " / ".join(action.examples[:_EXAMPLES]) for action in actions)
    kinds: dict[str, dict[str, str]] = {}
    for parameter in (each for action in actions for each in action.parameters if each.values):
        kinds.setdefault(parameter.kind, {}).update(parameter.values)
    for kind, values in kinds.items():
        words = list(values.values())
        more = f"; and {len(words) - MAX_VALUES} more" if len(words) > MAX_VALUES else ""
        lines.append(f"In place of <{kind}>, say one of: {'; '.join(words[:MAX_VALUES])}{more}")
    return "\n".join(lines)


def _list_lookups(lookups: Sequence[Action]) -> str:
    if not lookups:
        return ""
    lines = ["To look something up before you speak, write only one of these lines. The other side does not hear it."]
    for lookup in lookups:
        call = ToolCall(lookup.name, {each.name: f"<{each.kind}>" for each in lookup.parameters})
        lines += (f"LOOKUP {call}", f"  {' '.join(lookup.examples)}")
    return "\n".join(lines)
