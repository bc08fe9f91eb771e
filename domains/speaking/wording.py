"""A template's wordings by number, with the span of each argument."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..record import Span
from .templates import Choice, Slot, Template


class Utterance(NamedTuple):
    text: str
    spans: tuple[Span, ...]


def _width(slot: Slot, words: Sequence[Sequence[str]]) -> int:
    return len(words[slot.position]) * (slot.form.width if slot.form else 1)


def count_wordings(template: Template, words: Sequence[Sequence[str]]) -> int:
    """`words` holds the ways to say each argument."""
    return math.prod(
        _width(part, words) if isinstance(part, Slot) else sum(count_wordings(each, words) for each in part.options)
        for part in template
        if not isinstance(part, str)
    )


def render(template: Template, args: Sequence[str], words: Sequence[Sequence[str]], number: int) -> Utterance:
    """One of the wordings of a template that names no detail. The numbers below `count_wordings` give them all."""
    text = ""
    spans = []

    def write(template: Template, number: int) -> None:
        nonlocal text
        for part in template:
            if isinstance(part, str):
                text += part
            elif isinstance(part, Choice):
                counts = [count_wordings(option, words) for option in part.options] if number else [1]
                number, rest = divmod(number, sum(counts))
                for option, count in zip(part.options, counts, strict=False):
                    if rest < count:
                        write(option, rest)
                        break
                    rest -= count
            else:
                number, choice = divmod(number, _width(part, words))
                ways = part.ways(args[part.position], words[part.position])
                way = ways[choice % len(ways)]
                if way.end:
                    spans.append(Span(part.param, args[part.position], len(text) + way.start, len(text) + way.end))
                text += way.text

    write(template, number)
    return Utterance(text, tuple(spans))
