"""Where a text names a domain's objects, or values of their kind that the domain lacks."""

from collections.abc import Collection, Sequence
from itertools import permutations
from typing import NamedTuple

from ...domains import Domain
from .phrasebook import RARE, everyday_words
from .quantities import Quantity, read_quantity
from .tokens import tokenize


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a an the this that these those some any at by in on of for to from with near next about as and or but so if
    then than i me my we us our you your he she him her his it they them their there here is am are was were be been
    do does did have has had can could will would shall should may might must not no yes what which how when where
    who why one too very just also please , . ! ?"""
)
_SERIES = (
    word_set("monday tuesday wednesday thursday friday saturday sunday weekend today tomorrow"),
    word_set("january february march april june july august september october november december"),
)
_BEFORE_TIME = word_set("at around until till by before after")
_CURRENCIES = word_set("$ \u20ac \u00a3 dollars bucks euros pounds quid")
_BEFORE_COUNT = word_set("of are") | _CURRENCIES
_AFTER_COUNT = word_set("people person persons guests adults diners of seats") | _CURRENCIES
_VERBS = word_set("seems feels looks fits beats buys gets makes seals settles stands sounds suits works")
_MEASURES = word_set(
    "second seconds sec minute minutes mins moment hour hours days week weeks month months year years %"
)


class Mention(NamedTuple):
    """Words `start` to `end` name one of `values`. With no values, they name something that the domain lacks."""

    start: int
    end: int
    values: frozenset[str]
    doubtful: bool = False
    """Whether the words may well name nothing, like "one" in "that one"."""


class Mentions:
    def __init__(self, domain: Domain, objects: Collection[str], taken: Collection[str]) -> None:
        """`taken` holds the words that the domain also uses for other things."""
        self._phrases: dict[tuple[str, ...], set[str]] = {}
        self._numbers: dict[float, set[str]] = {}
        self._times: dict[int, set[str]] = {}
        self._units: dict[str, set[str]] = {}
        self.cores: dict[str, list[tuple[str, ...]]] = {}
        """The ways to say each object, without their leading articles and prepositions."""
        for name in objects:
            self.cores[name] = [core for way in domain.words[name] if (core := _core(way))]
            self._learn(name)
        shortened = self._shortened()
        # An object's name or last word may stand for it though it is an everyday word: "car" for "a company car".
        nouns = {core[-1] for cores in self.cores.values() for core in cores}.union(objects)
        lone = (part[0] for part in shortened.keys() - self._phrases.keys() if len(part) == 1)
        self._weak = {
            (word,)
            for word in lone
            if word in taken
            or word.removesuffix("s") in self._units
            or everyday_words()[word] > (RARE if word in nouns else 0)
        }
        """Parts that may well name nothing."""
        self._phrases = shortened | self._phrases
        self._complete_series()
        self._longest = max(map(len, self._phrases), default=0)

    def _learn(self, name: str) -> None:
        times = []
        for core in self.cores[name]:
            found = _quantities(core)
            if len(found) != 1 or len(core) - (found[0][1].end - found[0][0]) > 1:
                self._phrases.setdefault(core, set()).add(name)
            if len(found) == 1:
                start, (end, number, minutes) = found[0]
                if number is None or (minutes and "." in core[start]):
                    times.append(minutes)
                if number is not None:
                    self._numbers.setdefault(number, set()).add(name)
                for unit in {*core[:start], *core[end:]} - FUNCTION_WORDS:
                    self._units.setdefault(unit.removesuffix("s"), set()).add(name)
        # "5 o'clock" and "17:00" together settle which half of the day is meant.
        for minute in (frozenset.intersection(*times) or frozenset.union(*times)) if times else ():
            self._times.setdefault(minute, set()).add(name)

    def _complete_series(self) -> None:
        """Where some days or months are values, the others are values that the domain lacks."""
        said = {word for cores in self.cores.values() for core in cores for word in core}
        for series in _SERIES:
            for word in series if len(series & said) > 1 else ():
                names = self._phrases.setdefault((word,), set())
                if word.endswith("day") and word != "today":
                    self._phrases.setdefault((word[:3],), names)

    def _shortened(self) -> dict[tuple[str, ...], set[str]]:
        """Parts of an object's words: "lounge" for "a lounge pass", "flight tonight" for "tonight's flight"."""
        parts: dict[tuple[str, ...], set[str]] = {}
        for name, cores in self.cores.items():
            said = {word for core in cores if len(core) > 1 for word in core if word.isalpha()}
            words = {word for word in said - FUNCTION_WORDS - _CURRENCIES - {"pm"} if not read_quantity([word], 0)}
            for part in (*permutations(words, 1), *permutations(words, 2), *((name, word) for word in words)):
                parts.setdefault(part, set()).add(name)
        return parts

    def find(self, words: Sequence[str]) -> list[Mention]:
        """The longest mention at each place, from left to right."""
        mentions, at = [], 0
        while at < len(words):
            phrase, quantity = self._phrase(words, at), read_quantity(words, at)
            if quantity and (not phrase or quantity.end > phrase.end):
                mention = self._quantity(words, at, quantity)
                at = mention.end if mention else quantity.end
            else:
                mention, at = phrase, phrase.end if phrase else at + 1
            if mention and phrase and mentions and mentions[-1].end == mention.start:
                shared = mentions[-1].values & mention.values
                mention = Mention(mentions.pop().start, mention.end, shared) if shared else mention
            if mention:
                mentions.append(mention)
        return mentions

    def _phrase(self, words: Sequence[str], at: int) -> Mention | None:
        for end in range(min(at + self._longest, len(words)), at, -1):
            *first, last = words[at:end]
            forms = (last, last.removesuffix("s"), f"{last}s", last.removesuffix("ed") if len(last) > 6 else last)
            for form in (last,) if last in FUNCTION_WORDS else forms:
                if (names := self._phrases.get(phrase := (*first, form))) is not None:
                    return Mention(at, end, frozenset(names), phrase in self._weak or FUNCTION_WORDS.issuperset(phrase))
        return None

    def _quantity(self, words: Sequence[str], at: int, quantity: Quantity) -> Mention | None:
        end, number, minutes = quantity
        before, after = words[at - 1] if at else "", words[end] if end < len(words) else ""
        units = self._units.get(after.removesuffix("s"), set()) | self._units.get(before, set())
        if after in _MEASURES and not units:
            return None
        counted = number is not None and (before in _BEFORE_COUNT or after in _AFTER_COUNT)
        timed = number is None or bool(minutes and self._times and before in _BEFORE_TIME and not counted)
        if not (self._times if timed else self._numbers if counted else self._times or self._numbers):
            return None
        values: set[str] = set()
        if number is not None and not timed:
            values |= self._numbers.get(number) or self._numbers.get(1000 * number, set())
        if not counted:
            values.update(name for minute in minutes for name in self._times.get(minute, ()))
        doubtful = words[at:end] == ["one"] and not (timed or units or (before == "for" and after != "of"))
        if number is not None and not (counted or timed or units):
            # It counts something else, as in "two kids", or is a step towards a price, as in "ten more, so 120".
            doubtful |= before != "for" and _is_plural(after)
            doubtful |= not self._times and 3 * number < min(self._numbers) and self._has_number(words)
        if units and not timed:
            values &= units
        start = at - (before in _CURRENCIES and len(before) == 1)
        end += after in _CURRENCIES or after.removesuffix("s") in self._units
        return Mention(start, end, frozenset(values & units or values), doubtful)

    def _has_number(self, words: Sequence[str]) -> bool:
        return any(quantity.number in self._numbers for _, quantity in _quantities(words))


def is_everyday_value(words: Sequence[str]) -> bool:
    """Whether the words name a day, a month, a time or a number."""
    return bool(_quantities(words)) or any(series.issuperset(words) for series in _SERIES)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and word not in FUNCTION_WORDS | _VERBS and not everyday_words()[word]


def _core(way: str) -> tuple[str, ...]:
    words = [token.word for token in tokenize(way)]
    start = next((at for at, word in enumerate(words) if word not in FUNCTION_WORDS or word == "one"), 0)
    return tuple(words[start:])


def _quantities(words: Sequence[str]) -> list[tuple[int, Quantity]]:
    found, at = [], 0
    while at < len(words):
        if quantity := read_quantity(words, at):
            found.append((at, quantity))
        at = quantity.end if quantity else at + 1
    return found
