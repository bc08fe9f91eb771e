r"""The template syntax: `{d}` is a parameter, detail or phrase, `{a|b}` a choice, `{a|}` optional, `\{` a brace."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...runtime.errors import Place, did_you_mean

MAX_DEPTH = 10
MAX_LENGTH = 5_000

DETAIL = -1
"""The position of a slot that names a detail."""

_TOKEN = re.compile(r"\\[{}|\\]|[{}|\\]|[^{}|\\]+")


class Way(NamedTuple):
    """A way to say a value. Its span is `text[start:end]`, and it has none if that is empty."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Form:
    """What `{d.name}` says of a value."""

    name: str
    ways: Callable[[str, Sequence[str]], list[Way]]
    """From a value and its usual words."""
    width: int = 1
    """About how many ways it has for each of those words."""
    typed: "Form | None" = None
    """The form that a side who types uses in its place."""


class Slot(NamedTuple):
    """A parameter of the action, by its name (with no question mark) and its position; or a detail."""

    param: str
    position: int
    kind: str = ""
    form: Form | None = None
    case: Callable[[str], str] | None = None

    def ways(self, value: str, words: Sequence[str]) -> list[Way]:
        """How this slot says a value that has these words."""
        ways = self.form.ways(value, words) if self.form else [Way(word, 0, len(word)) for word in words]
        if not self.case:
            return ways
        return [way._replace(text=text) if len(text := self.case(way.text)) == len(way.text) else way for way in ways]


@dataclass(frozen=True, eq=False)
class Choice:
    """Its options are equally likely. Templates that use one phrase share one object."""

    options: tuple["Template", ...]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(dict.fromkeys(slot for option in self.options for slot in slots(option)))

    @cached_property
    def can_be_blank(self) -> bool:
        return any(map(can_be_blank, self.options))

    @cached_property
    def length(self) -> float:
        return sum(map(mean_length, self.options)) / len(self.options)

    @cached_property
    def capitalised(self) -> "Choice":
        return Choice(tuple(map(capitalised, self.options)))


Part = str | Slot | Choice
Template = tuple[Part, ...]


def parse_template(text: str, params: Sequence[str], owner: str, place: Place) -> Template:
    """A template that can name these parameters and nothing else."""

    def resolve(name: str) -> Part:
        if name not in params:
            hint = did_you_mean(name, params) if params else "; it has none"
            raise LookupError(f"'{name}' is not one of its parameters{hint}")
        return Slot(name, params.index(name))

    return parse(text, resolve, owner, place)


def parse(text: str, resolve: Callable[[str], Part], owner: str, place: Place, blank: bool = False) -> Template:
    """`resolve` gives what a name in braces stands for, or raises `LookupError` with the reason."""
    if len(text) > MAX_LENGTH:
        raise place.past_limit(f"a template of '{owner}' is longer than the limit of {MAX_LENGTH:,} characters")

    def fail(problem: str) -> Exception:
        return place.error(f"template \"{text}\" of '{owner}': {problem}")

    stack: list[list[list[Part]]] = [[[]]]  # For each open brace, its options so far.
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
                name = parts[0].strip().lower()
                try:
                    named = (resolve(name.removeprefix("^").removeprefix("?")),)
                except LookupError as error:
                    raise fail(error.args[0]) from None
                stack[-1][-1] += capitalised(named) if name.startswith("^") else named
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
    if not blank and can_be_blank(template):
        raise fail("it can come out blank")
    return template


def can_be_blank(template: Template) -> bool:
    return all(
        part.can_be_blank if isinstance(part, Choice) else isinstance(part, str) and part.isspace() for part in template
    )


def mean_length(template: Template) -> float:
    """In characters, with eight for a value."""
    return sum(
        len(part) if isinstance(part, str) else 8 if isinstance(part, Slot) else part.length for part in template
    )


def slots(template: Template) -> Iterator[Slot]:
    for part in template:
        if isinstance(part, Slot):
            yield part
        elif isinstance(part, Choice):
            yield from part.slots


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def capitalised(template: Template) -> Template:
    """The template with a capital at the start of every wording."""
    if not template:
        return template
    first, rest = template[0], template[1:]
    if isinstance(first, Choice) and first.can_be_blank and rest:
        return (Choice(tuple(capitalised(option + rest) for option in first.options)),)
    if isinstance(first, Choice):
        return (first.capitalised, *rest)
    return (_capital(first) if isinstance(first, str) else first._replace(case=_capital), *rest)


def by_details(template: Template) -> dict[frozenset[str], Template]:
    """For each set of details that a wording can name, the template of just those wordings."""
    found: dict[frozenset[str], Template] = {frozenset(): ()}
    for part in template:
        options: dict[frozenset[str], list[Template]] = {}
        if isinstance(part, Choice) and any(slot.position == DETAIL for slot in part.slots):
            for option in part.options:
                for named, narrowed in by_details(option).items():
                    options.setdefault(named, []).append(narrowed)
        else:
            is_detail = isinstance(part, Slot) and part.position == DETAIL
            options[frozenset([part.param] if is_detail else ())] = [(part,)]  # pyright: ignore[reportAttributeAccessIssue]
        joined: dict[frozenset[str], list[Template]] = {}
        for named, some in options.items():
            ending = one_of(some)
            for before, start in found.items():
                joined.setdefault(before | named, []).append(start + ending)
        found = {named: one_of(some) for named, some in joined.items()}
    return found


def one_of(templates: Sequence[Template]) -> Template:
    return templates[0] if len(templates) == 1 else (Choice(tuple(templates)),)
