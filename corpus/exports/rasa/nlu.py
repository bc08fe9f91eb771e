"""The NLU training data: examples of both roles' acts, with entities in their roles."""

import json
import re
from pathlib import Path
from typing import Any

from ....language.reading.phrasebook import PHRASEBOOK
from .files import Lines, write_data
from .lexicon import Example, Lexicon
from .names import START, plain, tokens

OUT_OF_SCOPE = "out_of_scope"
START_EXAMPLES = ("Please open the conversation.", "You have the first turn.")

_TOKENS = re.compile(r"\w(?:.*\w)?", re.DOTALL)
_JOINED = re.compile(r"\w\w")
_Entity = dict[str, Any]


def is_plain(text: str) -> bool:
    """Whether Rasa's YAML can hold it as an example. That has no escape for a square bracket or a line break."""
    return text.isprintable() and text == text.strip() and "[" not in text and "]" not in text


def lines(texts: Any) -> Lines:
    return Lines("".join(f"- {text}\n" for text in texts))


def _entities(lexicon: Lexicon, example: Example) -> list[_Entity]:
    """Each span, cut to whole tokens. Rasa cannot learn one that begins or ends inside a word."""
    text, found = example.text, []
    kinds = {each.role: each.entity for each in lexicon.parameters[example.act.name]}
    for span in sorted((*example.spans, *example.details), key=lambda span: span.start):
        role, match = plain(span.param), _TOKENS.search(text, span.start, span.end)
        if not match or any(edge and _JOINED.match(text, edge - 1) for edge in match.span()):
            continue
        place = {"start": match.start(), "end": match.end()}
        if span in example.details:  # Any text will do, so it has no list of values.
            found.append({**place, "entity": role, "role": role, "value": match[0]})
        elif role in kinds:
            found.append({**place, "entity": kinds[role], "role": role, "value": lexicon.values[span.value]})
    return found


def _marked(text: str, entities: list[_Entity]) -> str:
    for entity in reversed(entities):
        start, end = entity["start"], entity["end"]
        label = json.dumps({key: entity[key] for key in ("entity", "role", "value")}, ensure_ascii=False)
        text = f"{text[:start]}[{text[start:end]}]{label}{text[end:]}"
    return text


def write_nlu(folder: Path, lexicon: Lexicon, opens: bool) -> tuple[list[str], dict[str, list[str]]]:
    """Returns the intents, and each entity's roles."""
    owners: dict[str, str] = {}
    examples: dict[str, dict[str, list[_Entity]]] = {}

    def add(intent: str, text: str, entities: list[_Entity]) -> None:
        """A text that two intents claim stays with the first."""
        if text.strip() and owners.setdefault(tokens(text), intent) == intent:
            examples.setdefault(intent, {}).setdefault(text, entities)

    for example in sorted(lexicon.examples, key=lambda each: not each.said):
        add(lexicon.intents[example.act.name], example.text, _entities(lexicon, example))
    for text in START_EXAMPLES * opens:
        add(START, text, [])
    for text in PHRASEBOOK["chat"]:
        add(OUT_OF_SCOPE, text, [])

    items: list[dict[str, Any]] = []
    others, roles, values = [], dict[str, set[str]](), dict[str, set[str]]()
    for intent, some in examples.items():
        if simple := [_marked(text, entities) for text, entities in some.items() if is_plain(text)]:
            items.append({"intent": intent, "examples": lines(simple)})
        others += [{"text": text, "intent": intent, "entities": some[text]} for text in some if not is_plain(text)]
        for entity in (entity for entities in some.values() for entity in entities):
            roles.setdefault(entity["entity"], set()).add(entity["role"])
            values.setdefault(entity["entity"], set()).add(entity["value"])

    words: dict[str, set[str]] = {}
    for name, word in lexicon.words:
        if (match := _TOKENS.search(word)) and is_plain(match[0]):
            words.setdefault(lexicon.values[name], set()).add(match[0])
    for entity, known in values.items():
        if listed := sorted({word for value in known for word in words.get(value, ())}):
            items.append({"lookup": entity, "examples": lines(listed)})
    items += [{"synonym": value, "examples": lines(sorted(some))} for value, some in words.items() if some != {value}]

    write_data(folder / "data/nlu.yml", "what both roles say", {"nlu": items})
    if others:
        content = json.dumps({"rasa_nlu_data": {"common_examples": others}}, ensure_ascii=False, indent=1)
        (folder / "data/nlu.json").write_text(content, encoding="utf-8")
    return list(examples), {entity: sorted(some) for entity, some in roles.items()}
