"""YAML that Rasa reads back exactly."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from ....domains.record import Span
from .names import goal_slot, plain

_BARE = re.compile(r"[A-Za-z][\w.+-]*")
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_HEADER = "# Foretalk \u00b7 "
r"""Not ASCII, because in a file that is, Rasa decodes any \u before it parses."""


class Lines(str):
    """A list in one string, which is how Rasa takes examples."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
    """Rasa expands ${NAME} in text that is not quoted."""
    style = "|" if isinstance(text, Lines) else None if _BARE.fullmatch(text) else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_multi_representer(str, _text)
_Dumper.add_representer(str, _text)


def write_yaml(path: Path, comment: str, content: dict[str, Any]) -> None:
    path.parent.mkdir(exist_ok=True)
    text = yaml.dump(content, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 20)
    path.write_text(f"{_HEADER}{comment}\n{text}", encoding="utf-8")


def write_data(path: Path, comment: str, content: dict[str, Any]) -> None:
    """A domain or training data, which state the version of their format."""
    write_yaml(path, comment, {"version": "3.1", **content})


def write_config(folder: Path, name: str, pipeline: list[dict[str, Any]], policies: list[dict[str, Any]]) -> None:
    tokenizer = {"name": "WhitespaceTokenizer", "token_pattern": r"\w+"}
    config = {"recipe": "default.v1", "assistant_id": plain(name), "language": "en"}
    content = {**config, "pipeline": [tokenizer, *pipeline], "policies": policies}
    write_yaml(folder / "config.yml", "how the bot understands and chooses", content)
    write_yaml(folder / "credentials.yml", "the channel that a rasa: agent talks through", {"rest": None})


def write_domain(folder: Path, facts: list[str], content: dict[str, Any]) -> None:
    """With a slot for each of the bot's private facts."""
    goal = {goal_slot(fact): {"type": "bool", "mappings": [{"type": "custom"}]} for fact in facts}
    session = {"session_expiration_time": 0, "carry_over_slots_to_new_session": False}
    whole = {**content, "slots": goal | content.get("slots", {}), "session_config": session}
    write_data(folder / "domain.yml", "set the goal.* slots before each conversation", whole)


def set_slots(values: dict[str, Any]) -> list[dict[str, Any]]:
    """The steps of a story or a rule in which these slots have these values."""
    return [{"slot_was_set": [{slot: value} for slot, value in values.items()]}] if values else []


def set_goal(facts: list[str], holding: list[str]) -> list[dict[str, Any]]:
    true = set(holding)
    return set_slots({goal_slot(fact): fact in true for fact in facts})


def response(text: str, slots: Iterable[tuple[Span, str]] = ()) -> dict[str, str]:
    """A text in which Rasa fills each of these spans from its slot. It reads a doubled brace as a brace."""
    pieces, done = [], 0
    for span, slot in sorted(slots, key=lambda each: each[0].start):
        pieces += [text[done : span.start].translate(_BRACES), f"{{{slot}}}"]
        done = span.end
    return {"text": "".join([*pieces, text[done:].translate(_BRACES)])}
