"""How a side talks: its traits, and what slips and fillers do to a template."""

import re
import zlib
from collections.abc import Mapping
from functools import cache

from .templates import Choice, Part, Slot, Template, mean_length

TRAITS: dict[str, dict[str, float]] = {
    "volunteers": {"little": 3, "some": 5, "everything": 2},
    "corrects": {"no": 4, "yes": 1},
    "questions": {"no": 3, "yes": 2},
    "manner": {"plain": 4, "terse": 3, "chatty": 3},
    "delivery": {"clean": 4, "typed": 3, "slips": 1.5, "fillers": 1.5},
}
"""Each trait's values with their usual weights. A side with no persona has the first of each."""

Weights = Mapping[str, Mapping[str, float]]
"""By trait and value."""

FILLERS = ("um", "uh", "er", "erm")

_LONG_WORD = re.compile(r"(?<=\s)[a-z]{5,}(?=[\s,.?!])")
_NEGATIONS = frozenset(("never", "nothing", "nobody", "neither", "cannot", "without", "nowhere", "unable", "hardly"))
_FULL_STOP = re.compile(r"(?<!\.)\.$")
_PAUSE = re.compile(r"(?<=[a-z]) (?=(?:for|at|to|under|with|if|in|on) )")


def tersely(templates: list[Template]) -> list[Template]:
    """The shorter half of the templates, without their optional parts."""
    bare = [tuple(part for part in each if not (isinstance(part, Choice) and () in part.options)) for each in templates]
    return sorted(bare, key=mean_length)[: (len(bare) + 1) // 2]


class Delivery:
    """Rewrites templates as they come out of one side. A value keeps its letters, and so does a negation."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._parts: dict[Part, Part] = {}
        self._endings: dict[Choice, Choice] = {}

    def template(self, template: Template, ends_turn: bool) -> Template:
        if ends_turn and self._name in ("typed", "slips"):
            template = self._unstopped(template)
        if self._name == "clean":
            return template
        parts = tuple(map(self._part, template))
        return (_hesitation(), *parts) if self._name == "fillers" else parts

    def _unstopped(self, template: Template) -> Template:
        """People who type leave out the last full stop."""
        last = template[-1] if template else ""
        if isinstance(last, Choice):
            if last not in self._endings:
                self._endings[last] = Choice(tuple(map(self._unstopped, last.options)))
            return (*template[:-1], self._endings[last])
        return (*template[:-1], last[:-1]) if isinstance(last, str) and _FULL_STOP.search(last) else template

    def _part(self, part: Part) -> Part:
        if part not in self._parts:
            if isinstance(part, Choice):
                self._parts[part] = Choice(tuple(tuple(map(self._part, option)) for option in part.options))
            elif isinstance(part, Slot):
                typed = part._replace(form=part.form and (part.form.typed or part.form))
                self._parts[part] = {"typed": typed, "slips": typed._replace(case=str.lower)}.get(self._name, part)
            else:
                ways = _slips(part) if self._name == "slips" else _pauses(part) if self._name == "fillers" else [part]
                self._parts[part] = Choice(tuple((way,) for way in ways)) if len(ways) > 1 else ways[0]
        return self._parts[part]


@cache
def _hesitation() -> Choice:
    return Choice((*[()] * 12, *((f"{filler.capitalize()}... ",) for filler in FILLERS)))


def _slips(text: str) -> list[str]:
    """Equally likely ways to type a literal: in lower case, and one time in three with a slip."""
    text = text.lower()
    slips = [text.replace("'", "")] if "'" in text else []
    for word in _LONG_WORD.finditer(text):
        if word[0] not in _NEGATIONS and not word[0].startswith("un") and len(slips) < 3:
            chance = zlib.crc32(text[: word.end()].encode())
            at = word.start() + 1 + chance % (len(word[0]) - 2)
            slip = (text[at + 1] + text[at], text[at + 1], text[at] * 2 + text[at + 1])[(chance >> 8) % 3]
            slips.append(text[:at] + slip + text[at + 2 :])
    return [text] * max(1, 2 * len(slips)) + slips


def _pauses(text: str) -> list[str]:
    """Equally likely ways to speak a literal: one time in three with a filler."""
    pauses = [
        f"{text[: gap.start()]}, {FILLERS[zlib.crc32(text[: gap.end()].encode()) % len(FILLERS)]},{text[gap.start() :]}"
        for gap in _PAUSE.finditer(text)
    ][:2]
    return [text] * max(1, 2 * len(pauses)) + pauses
