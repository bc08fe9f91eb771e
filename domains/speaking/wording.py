"""Acts to text, with the span of each argument recorded as it is written."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...planner.chance import random_at, streams
from ...planner.search.masks import Numbers, Random64
from ..record import Span
from .templates import Choice, Slot, Template

_MOST_VARIANTS = 10**8
"""Keeps a wording's number within 64 bits."""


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


def wording_luck(seed: int, numbers: range, dialogues: Numbers, turns: Numbers) -> Random64:
    """The number that words each of these turns, given as positions in `numbers` and in the dialogue."""
    return random_at(streams(seed, "wording", numbers)[dialogues], turns)


class Wording:
    """Numbers every wording of every act, so that they can be drawn in bulk and cached.

    Each of an act's templates is equally likely, and then each of that template's wordings.
    """

    def __init__(self, domain: Any) -> None:
        self._domain = domain
        operators = self._operators = domain.negotiation.task.operators
        self._acts = 2 * len(operators)  # Either role might say any operator.
        self._most_templates = max(len(each) for script in domain.scripts for each in script.says.values())
        self._counts: list[int] = []  # The wordings of each template, shared by acts whose arguments are as wordy.
        self._first, templates = np.zeros((2, self._acts), np.int64)
        for speaker, (role, script) in enumerate(zip(domain.negotiation.roles, domain.scripts, strict=True)):
            starts: dict[tuple[object, ...], int] = {}
            for number in role.operators:
                act = operators[number].act
                words = [domain.words[arg] for arg in act.args]
                start = starts.setdefault((act.name, *map(len, words)), len(self._counts))
                if start == len(self._counts):
                    self._counts += (count_wordings(template, words) for template in script.says[act.name])
                self._first[2 * number + speaker] = start
                templates[2 * number + speaker] = len(script.says[act.name])
        self._templates = templates.astype(np.uint64)
        self._variants = np.array([min(count, _MOST_VARIANTS) for count in self._counts], np.uint64)

    def draw(self, speakers: Numbers, operators: Numbers, luck: Random64) -> Numbers:
        """A wording's number for each of these acts."""
        acts = 2 * operators + speakers
        template = ((luck >> np.uint64(32)) * self._templates[acts] >> np.uint64(32)).astype(np.int64)
        variant = (luck & np.uint64(0xFFFFFFFF)) * self._variants[self._first[acts] + template] >> np.uint64(32)
        return (variant.astype(np.int64) * self._most_templates + template) * self._acts + acts

    def say(self, wording: int) -> tuple[int, int, Utterance]:
        """The speaker, the operator and the text that a wording's number stands for."""
        rest, position = divmod(wording, self._acts)
        variant, template = divmod(rest, self._most_templates)
        number, speaker = divmod(position, 2)
        count = self._counts[self._first[position] + template]
        if count > _MOST_VARIANTS:  # Spread the numbers over the whole range, so that every part still varies.
            variant = random.Random(variant).randrange(count)
        act = self._operators[number].act
        words = [self._domain.words[arg] for arg in act.args]
        return speaker, number, render(self._domain.scripts[speaker].says[act.name][template], act.args, words, variant)
