"""Chats for fine-tuning, with the prompt that the `llm:` agent and the text environment use."""

from collections.abc import Iterator
from typing import Any

import orjson

from ...domains.record import Dialogue, TurnRecord, act_records, recorded_act
from ...domains.reserved import Reserved
from ...domains.view import Goal, Turn, View
from ...language.prompting import Message, Prompt
from ...language.prompting.prompt import DEFAULT, Line
from ...runtime.errors import ForetalkError
from .source import Source, heard_turns


def messages_lines(source: Source, *, tools: bool = False, prompt: str | None = None) -> Iterator[bytes]:
    """A chat for each dialogue in which the role speaks and keeps to its goal. The user begins, the assistant ends."""
    role = source.role
    source.left_out = f"{role} breaks its own goal or is never understood in them, or `bench` has their scenario"
    chosen = source_prompt(source, tools, prompt) if source.task or tools or prompt else None
    more = {"tools": chosen.schemas(role)} if chosen and tools else {}
    for dialogue in trainable(source):
        if any(turn.get("violation") and turn["role"] == role for turn in dialogue["turns"]):
            continue
        chat = _prompted(source, chosen, dialogue) if chosen else _bare(source, dialogue)
        while chat and chat[-1]["role"] != "assistant":
            chat.pop()
        if chat:
            yield orjson.dumps({"messages": chat, **more}, option=orjson.OPT_APPEND_NEWLINE)


def trainable(source: Source) -> Iterator[Dialogue]:
    """A corpus's dialogues, but for those in a scenario of `foretalk bench`."""
    reserved = source.task and Reserved(source.task)
    return (dialogue for dialogue in source if not (reserved and reserved.holds_records(dialogue["goals"])))


def source_prompt(source: Source, tools: bool, template: str | None) -> Prompt:
    if source.task is None:
        raise ForetalkError(f"{source.path}: this export needs the corpus's domain; name it with --domain")
    return Prompt(source.task, template or DEFAULT, tools=tools)


def view_before(prompt: Prompt, dialogue: Dialogue, role: str, turns: list[TurnRecord]) -> View:
    """What a role knew after these turns of a dialogue. It has no options."""
    record: dict[str, Any] = dict(dialogue["goals"][role])
    number = prompt.task.role_number(role)
    facts, vector = tuple(record.pop("facts")), tuple(record.pop("vector"))
    goal = Goal(facts, vector, lambda goal: prompt.task.goal_text(number, goal), record)
    history = tuple(Turn.of(turn["role"], turn["text"], list(map(recorded_act, act_records(turn)))) for turn in turns)
    calls = tuple((at, call) for at, turn in enumerate(turns) if turn["role"] == role for call in turn.get("calls", ()))
    return View(role, dialogue["id"], goal, history, (), 0, tuple, calls=calls)


def _prompted(source: Source, prompt: Prompt, dialogue: Dialogue) -> list[Message]:
    role, turns = source.role, heard_turns(dialogue)
    if dialogue["outcome"] in ("agreed", "disagreed") and (stated := dialogue.get("statements", {}).get(role)):
        chat = prompt.messages(view_before(prompt, dialogue, role, turns))
        return [*chat, {"role": "assistant", "content": stated[-1]}]
    tools = prompt.tools
    lines: list[Line] = [
        (turn["role"], turn["text"], list(map(recorded_act, act_records(turn))) if tools else (), turn.get("calls", ()))
        for turn in turns
    ]
    return prompt.chat(role, source.goal_text(dialogue, role), lines)


def _bare(source: Source, dialogue: Dialogue) -> list[Message]:
    """For a corpus with no known task: the goal's facts, if there are any, are all that the assistant is told."""
    turns, goal = heard_turns(dialogue), source.goal_text(dialogue, source.role)
    chat = [{"role": "assistant" if turn["role"] == source.role else "user", "content": turn["text"]} for turn in turns]
    if chat and chat[0]["role"] == "assistant":
        chat.insert(0, {"role": "user", "content": "[You speak first.]"})
    if chat and goal:
        chat[0]["content"] = f"{goal}\n\n{chat[0]['content']}"
    return chat
