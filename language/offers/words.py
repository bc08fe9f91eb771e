"""A text's words, each marked with what it does in a bargain: a general cue, an issue, a value or a number."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import yaml
from rapidfuzz.distance import OSA

from ...domains.bargain.issues import Issue
from ...domains.bargain.wording import PLURAL
from ...domains.speaking.templates import Choice, Template
from ..reading.quantities import NUMBERS, read_quantity
from ..reading.tokens import Token, tokenize

Phrase = tuple[str, ...]

_SCALES = ("hundred", "thousand", "grand")
STOPS, COMMA = frozenset(".!?"), ","
_PLAIN = frozenset("a an the of at in on to for per from with and is be it that when how what my your i you we".split())  # noqa: SIM905


class Word(NamedTuple):
    """One or more tokens."""

    text: str
    start: int
    end: int
    cues: frozenset[str] = frozenset()
    """Its keys in words.yaml."""
    issues: frozenset[int] = frozenset()
    """Those that it names, or is a unit of."""
    names: bool = False
    """Whether it is the name of an issue."""
    values: tuple[tuple[int, str], ...] = ()
    """The issues of which it is a listed value, each with that value."""
    number: float | None = None

    @property
    def ends_clause(self) -> bool:
        return self.text in STOPS or self.text == COMMA or "pause" in self.cues


EDGE = Word(".", 0, 0)


class Words(list[Word]):
    def at(self, position: int) -> Word:
        """Beyond either end there is a full stop."""
        return self[position] if 0 <= position < len(self) else EDGE

    def has(self, cue: str) -> bool:
        return any(cue in word.cues for word in self)

    def around(self, position: int, sentence: bool = False) -> range:
        """The clause, or the sentence, that holds a word."""
        start = end = position
        while not (self.at(start - 1).text in STOPS if sentence else self.at(start - 1).ends_clause):
            start -= 1
        while not (self.at(end + 1).text in STOPS if sentence else self.at(end + 1).ends_clause):
            end += 1
        return range(start, end + 1)

    def is_denied(self, position: int) -> bool:
        """Whether a negation stands before a word in its clause, or `too` or a final negation after it."""
        clause = self.around(position)
        for at in reversed(range(clause.start, position)):
            if "not" in self[at].cues and self[at].text != "too":
                return True
            if self[at].text == "and" and self.at(at + 1).cues & {"me", "you"}:
                break
        after = [self[at].text for at in range(position, clause.stop)]
        after = after[: after.index("and")] if "and" in after else after
        return any(
            first in ("is", "are", "does", "will", "seems", "way", "far", "bit", "just")
            and second in ("not", "too", "impossible")
            for first, second in pairwise(after)
        )


def _phrase(text: str) -> Phrase:
    return tuple(token.word for token in tokenize(text))


@cache
def _cues() -> dict[Phrase, frozenset[str]]:
    listed = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)
    found: dict[Phrase, frozenset[str]] = {}
    for cue, phrases in listed.items():
        for phrase in map(_phrase, phrases.split(",")):
            found[phrase] = found.get(phrase, frozenset()) | {cue}
    return found


def _literals(template: Template) -> Iterator[str]:
    for part in template:
        if isinstance(part, Choice):
            yield from (text for option in part.options for text in _literals(option))
        elif isinstance(part, str):
            yield part.replace(PLURAL, "")


def _forms(word: str) -> set[str]:
    """With and without the ending of a plural or a verb."""
    stem = re.sub(r"(?<=\w{3})(ing|(?<=[sxh])es|(?<!s)s)$", "", word)
    return {word, stem, f"{stem}s", f"{stem}es", f"{stem}ing", f"{stem}ly"} if word.isalpha() else {word}


def _content(texts: Iterable[str]) -> set[str]:
    return {
        form
        for text in texts
        for word in _phrase(text)
        if word not in _PLAIN and word != COMMA
        for form in _forms(word)
    }


class Vocabulary:
    """The words of one bargain."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        names = [_content([issue.name.replace("_", " "), *issue.called]) for issue in issues]
        units = [_content(text for template in issue.say for text in _literals(template)) for issue in issues]
        self._issues = {
            word: frozenset(number for number, each in enumerate(names) if word in each)
            or frozenset(number for number, each in enumerate(units) if word in each)
            for word in set().union(*names, *units)
        }
        self._names = {
            word for word, numbers in self._issues.items() if len(numbers) == 1 and word in names[min(numbers)]
        }
        self._values: dict[Phrase, list[tuple[int, str]]] = {}
        for number, issue in enumerate(issues):
            for value in issue.words if issue.numeric else issue.values:
                for text in [*issue.words.get(value, ()), *([] if issue.numeric else [value])]:
                    self._values.setdefault(_digits(_phrase(text)), []).append((number, value))
        self._longest = max(map(len, [*self._values, *_cues()]))
        self._openers = {_digits(phrase)[0] for phrase in (*self._values, *_cues()) if len(phrase) > 1}
        self._spelt = sorted({*self._names, *(word for phrase in self._values for word in phrase)})
        self.hidden = tuple(self._spelt)
        """The words that mean nothing to a reader of general moves."""

    def mark(self, text: str) -> Words:
        tokens = list(self._mended(tokenize(text)))
        plain, words, at = [token.word for token in tokens], Words(), 0
        digits = _digits(plain)
        while at < len(tokens):
            ends = range(min(len(tokens), at + (self._longest if digits[at] in self._openers else 1)), at, -1)
            end = next((end for end in ends if digits[at:end] in self._values), None)
            values = tuple(self._values[digits[at:end]]) if end else ()
            end = end or next((end for end in ends if tuple(plain[at:end]) in _cues()), at + 1)
            number = None
            if not values and (counted := _number(plain, at)) and counted[0] >= end:
                end, number = counted
                if end < len(tokens) and text[tokens[end - 1].end : tokens[end].start] == "/" and plain[end].isdigit():
                    end += 1  # Two of the three.
            phrase = tuple(plain[at:end])
            cues, issues = _cues().get(phrase, frozenset()), self._issues.get(" ".join(phrase), frozenset())
            named = len(phrase) == 1 and phrase[0] in self._names
            words.append(
                Word(" ".join(phrase), tokens[at].start, tokens[end - 1].end, cues, issues, named, values, number)
            )
            at = end
        return words

    def _mended(self, tokens: Iterable[Token]) -> Iterator[Token]:
        """A long name or value may have one slip of the keys, after its first letter."""
        for token in tokens:
            word = token.word
            if len(word) > 5 and word not in self._issues and (word,) not in _cues() and word not in self._spelt:
                near = (
                    each
                    for each in self._spelt
                    if each[0] == word[0] and len(each) > 5 and OSA.distance(each, word) == 1
                )
                word = next(near, word)
            yield token._replace(word=word)


def _number(words: Sequence[str], at: int) -> tuple[int, float] | None:
    """Where the number that starts at a word ends, and its value. Its unit is for the bargain to tell."""
    if not (words[at][0].isdigit() or words[at] in NUMBERS or words[at] in _SCALES or words[at] == "a"):
        return None
    end = at + 1
    while end < len(words) and (words[end] in _SCALES or (words[end] in NUMBERS and words[end - 1].isalpha())):
        end += 1
    found = read_quantity(words[at:end], 0)
    return (at + found.end, found.number) if found and found.number is not None and found.kind == "number" else None


def _digits(words: Sequence[str]) -> Phrase:
    """So that "two years" and "2 year" are the same value."""
    return tuple(str(NUMBERS.get(word, word.removesuffix("s") if len(word) > 3 else word)) for word in words)
