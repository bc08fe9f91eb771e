r"""The template syntax: `{d}` is a parameter, `{a|b}` a choice, `{a|}` an optional part, and `\{` a brace."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...runtime.errors import Place, did_you_mean

MAX_DEPTH = 10
MAX_LENGTH = 5_000

_TOKEN = re.compile(r"\\[{}|\\]|[{}|\\]|[^{}|\\]+")


class Slot(NamedTuple):
    """A parameter of the action, by its name (with no question mark) and its position."""

    param: str
    position: int


class Choice(NamedTuple):
    options: tuple["Template", ...]


Template = tuple[str | Slot | Choice, ...]


def parse_template(text: str, params: Sequence[str], owner: str, place: Place) -> Template:
    if len(text) > MAX_LENGTH:
        raise place.past_limit(f"a template of '{owner}' is longer than the limit of {MAX_LENGTH:,} characters")

    def fail(problem: str) -> Exception:
        return place.error(f"template \"{text}\" of '{owner}': {problem}")

    stack: list[list[list[str | Slot | Choice]]] = [[[]]]  # For each open brace, its options so far.
    for token in _TOKEN.findall(text):
        parts = stack[-1][-1]
        if token == "{":
            if len(stack) > MAX_DEPTH:
                raise place.past_limit(f"a template of '{owner}' nests deeper than the limit of {MAX_DEPTH}")
            stack.append([[]])
        elif token == "|" and len(stack) > 1:
            stack[-1].append([])
        elif token == "}":
            if len(stack) == 1:
                raise fail(r"a '}' closes nothing; write \} for a brace")
            options = stack.pop()
            if len(options) > 1:
                stack[-1][-1].append(Choice(tuple(map(tuple, options))))
            elif len(parts) == 1 and isinstance(parts[0], str):
                name = parts[0].strip().lower().removeprefix("?")
                if name not in params:
                    hint = did_you_mean(name, params) if params else "; it has none"
                    raise fail(f"'{name}' is not one of its parameters{hint}")
                stack[-1][-1].append(Slot(name, params.index(name)))
            else:
                raise fail(r"braces hold a parameter, or options split by '|'; write \{ and \} for braces")
        else:
            literal = token[1:] if len(token) == 2 and token[0] == "\\" else token
            if parts and isinstance(parts[-1], str):
                parts[-1] += literal
            else:
                parts.append(literal)
    if len(stack) > 1:
        raise fail(r"a '{' is never closed; write \{ for a brace")
    template = tuple(stack[0][0])
    if _can_be_blank(template):
        raise fail("it can come out blank")
    return template


def _can_be_blank(template: Template) -> bool:
    return all(
        any(map(_can_be_blank, part.options)) if isinstance(part, Choice) else isinstance(part, str) and part.isspace()
        for part in template
    )


def slots(template: Template) -> Iterator[Slot]:
    for part in template:
        if isinstance(part, Slot):
            yield part
        elif isinstance(part, Choice):
            for option in part.options:
                yield from slots(option)
