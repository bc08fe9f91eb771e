"""Pairs of replies from one state, for DPO: one that the planner would give, and one with a fault."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import orjson

from ...domains.record import Dialogue, TurnRecord, act_records, recorded_act
from ...domains.task import Option
from ...domains.view import View
from ...language.prompting import Message, Prompt
from ...planner.task import Act
from .messages import source_prompt, trainable, view_before
from .source import Source, heard_turns


def preferences_lines(source: Source, *, tools: bool = False, prompt: str | None = None) -> Iterator[bytes]:
    """For each dialogue, a pair for each kind of fault that the role could make at each of its turns."""
    chosen = source_prompt(source, tools, prompt)
    source.left_out = f"{source.role} has no reply with a fault to choose in them, or `bench` has their scenario"
    for dialogue in trainable(source):
        if lines := b"".join(_pairs(chosen, dialogue, source.role)):
            yield lines


def _pairs(prompt: Prompt, dialogue: Dialogue, role: str) -> Iterator[bytes]:
    turns, rng = heard_turns(dialogue), random.Random(dialogue["id"])
    for position, turn in enumerate(turns):
        if turn["role"] != role:
            continue
        view = view_before(prompt, dialogue, role, turns[:position])
        view = replace(view, calls=(*view.calls, *((position, call) for call in turn.get("calls", ()))))
        by_fault: dict[str | None, list[Option]] = {}
        for option in prompt.task.review(view):
            by_fault.setdefault(option.fault, []).append(option)
        if best := by_fault.pop(None, None):
            pair = {"prompt": prompt.messages(view), "chosen": _answer(prompt, view, _like(turn, best, rng), rng)}
            for fault, options in by_fault.items():
                worse = _like(turn, options, rng)
                if (rejected := _answer(prompt, view, worse, rng)) != pair["chosen"]:
                    labels = {"fault": fault, "reason": worse.reason, "id": dialogue["id"], "turn": position}
                    more = {"tools": prompt.schemas(role)} if prompt.tools else {}
                    line = {**pair, "rejected": rejected, **labels, **more}
                    yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
        if turn.get("violation"):
            return  # Later states follow from a turn that the role should not have said.


def _like(turn: TurnRecord, options: Sequence[Option], rng: random.Random) -> Option:
    """The option that the turn took, or else any."""
    said = _moves([recorded_act(act) for act in act_records(turn)])
    return next((option for option in options if _moves(option.acts) == said), None) or rng.choice(options)


def _moves(acts: Sequence[Act]) -> list[Act]:
    return [act for act in acts if act.kind == "move"]


def _answer(prompt: Prompt, view: View, option: Option, rng: random.Random) -> list[Message]:
    """Both replies of a pair are worded afresh, so that their style does not tell which is the better."""
    role = prompt.task.role_number(view.role)
    text = " ".join(prompt.task.wording(role, act, rng.getrandbits(32)) for act in option.acts)
    return prompt.chat(view.role, "", [(view.role, text, option.acts, ())])[-1:]
