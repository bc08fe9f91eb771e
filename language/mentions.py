"""Where a text names a domain's objects, or values of their kind that the domain lacks."""

from collections.abc import Collection, Sequence
from itertools import permutations
from typing import NamedTuple

from ..domains import Domain
from .quantities import Quantity, read_quantity
from .tokens import tokenize


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = _set(
    """a an the this that these those some any at by in on of for to from with near next about as and or but so if
    then than i me my we us our you your he she him her his it they them their there here is am are was were be been
    do does did have has had can could will would shall should may might must not no yes what which how when where
    who why one too very just also please , . ! ?"""
)
_SERIES = (
    _set("monday tuesday wednesday thursday friday saturday sunday weekend today tomorrow"),
    _set("january february march april june july august september october november december"),
)
_BEFORE_TIME = _set("at around until till by before after")
_CURRENCIES = _set("$ \u20ac \u00a3 dollars bucks euros pounds quid")
_BEFORE_COUNT = _set("of are") | _CURRENCIES
_AFTER_COUNT = _set("people person persons guests adults diners of seats") | _CURRENCIES
_MEASURES = _set("second seconds sec minute minutes mins moment hour hours days week weeks month months year years %")


class Mention(NamedTuple):
    """Words `start` to `end` name one of `values`. With no values, they name something that the domain lacks."""

    start: int
    end: int
    values: frozenset[str]
    doubtful: bool = False
    """Whether the words may well name nothing, like "one" in "that one"."""


class Mentions:
    def __init__(self, domain: Domain, objects: Collection[str], common: Collection[str]) -> None:
        """`common` holds the words that are also used for other things, and so name no object by themselves."""
        self._phrases: dict[tuple[str, ...], set[str]] = {}
        self._numbers: dict[float, set[str]] = {}
        self._times: dict[int, set[str]] = {}
        self._units: dict[str, set[str]] = {}
        self.cores: dict[str, list[tuple[str, ...]]] = {}
        """The ways to say each object, without their leading articles and prepositions."""
        for name in objects:
            self.cores[name] = [core for way in domain.words[name] if (core := _core(way))]
            self._learn(name)
        self._phrases = self._shortened(common) | self._phrases
        for series in _SERIES:
            for word in series if sum((word,) in self._phrases for word in series) > 1 else ():
                names = self._phrases.setdefault((word,), set())
                if word.endswith("day") and word != "today":
                    self._phrases.setdefault((word[:3],), names)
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

    def _shortened(self, common: Collection[str]) -> dict[tuple[str, ...], set[str]]:
        """Parts of an object's words: "lounge" for "a lounge pass", "flight tonight" for "tonight's flight"."""
        parts: dict[tuple[str, ...], set[str]] = {}
        for name, cores in self.cores.items():
            said = {word for core in cores if len(core) > 1 for word in core if word.isalpha()}
            words = {word for word in said - FUNCTION_WORDS - _CURRENCIES if not read_quantity([word], 0)} - {
                "am",
                "pm",
            }
            lone = [(word,) for word in words if word not in common and word.removesuffix("s") not in self._units]
            for part in (*lone, *permutations(words, 2), *((name, word) for word in words)):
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
            for form in (last,) if last in FUNCTION_WORDS else (last, last.removesuffix("s"), f"{last}s"):
                if (names := self._phrases.get((*first, form))) is not None:
                    return Mention(at, end, frozenset(names), FUNCTION_WORDS.issuperset(words[at:end]))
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
            values |= self._numbers.get(number, set())
        if not counted:
            values.update(name for minute in minutes for name in self._times.get(minute, ()))
        doubtful = words[at:end] == ["one"] and not (timed or units or (before == "for" and after != "of"))
        if units and not timed:
            values &= units
        start = at - (before in _CURRENCIES and len(before) == 1)
        end += after in _CURRENCIES or after.removesuffix("s") in self._units
        return Mention(start, end, frozenset(values & units or values), doubtful)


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
