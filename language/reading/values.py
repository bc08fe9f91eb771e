"""Where a text names a domain's values, or values of their kind that the domain lacks."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from .clauses import Clause
from .dates import Day, iso_date
from .quantities import Quantity, find_quantities
from .tokens import FUNCTION_WORDS, tokenize, word_set

SENSES = ("time", "money", "people", "other")
"""What a bare number can stand for."""

_EVERYDAY = 3
"""A part of a value's words may well name nothing, if the reader's lines hold it more often than this."""
MANY = 30
"""A family with more values is a table, in which any word may be part of some name."""
_MOST_PAIRED = 5
_UNITS = word_set("am pm oclock dollars euros pounds")
_NO_UNITS = word_set("works suits sounds seems is its was does fits looks thanks yes less plus tops perhaps as us")
"""They follow a number and end like a plural, but count nothing."""


class Mention(NamedTuple):
    """Tokens `start` to `end` of a text name one of `values`. With none, they name something that the domain lacks."""

    start: int
    end: int
    families: frozenset[str]
    """The kinds of value that it may be."""
    values: frozenset[str]
    doubtful: bool = False
    """Whether the words may well name nothing, like "room" in "there's room"."""
    quantity: Quantity | None = None


class Values:
    """A domain's values by their words. Values that can stand for one another make a family, such as the times."""

    def __init__(
        self,
        words: Mapping[str, Sequence[str]],
        family: Mapping[str, str],
        taken: Collection[str],
        everyday: Mapping[str, int],
    ) -> None:
        """`taken` holds the words that the domain also uses for other things."""
        self.family = family
        self.members: dict[str, list[str]] = {}
        self.senses: dict[str, set[str]] = {}
        """For each family of quantities, their kinds."""
        self.numbers: dict[str, float] = {}
        self.minutes: dict[str, frozenset[int]] = {}
        self.days: dict[str, Day] = {}
        self._phrases: dict[tuple[str, ...], set[str]] = {}
        self._units: dict[str, set[str]] = {}
        self._hints: dict[str, list[Quantity]] = {}
        """The quantities inside a value's words, as in "the 3 pm flight"."""
        self._words = {value: [[token.word for token in tokenize(way)] for way in words[value]] for value in family}
        for value, name in family.items():
            self.members.setdefault(name, []).append(value)
        for name, members in self.members.items():
            self._learn(name, members)
        parts = self._parts()
        self._weak = {
            part
            for part, values in parts.items()
            if len(part) == 1 and part not in self._phrases and self._is_common(part[0], values, taken, everyday)
        }
        self._phrases = parts | self._phrases
        self._longest = max(map(len, self._phrases), default=0)
        self.vocabulary = {word for phrase in self._phrases for word in phrase}
        self.few = {
            word for phrase, values in self._phrases.items() if not self.is_among_many(values) for word in phrase
        }
        """The words of the values that are not among many."""

    def _is_common(
        self, word: str, values: Collection[str], taken: Collection[str], everyday: Mapping[str, int]
    ) -> bool:
        """Whether this word of these values' names may well mean something else."""
        if self.is_among_many(values):
            return True
        return word in taken or everyday.get(word, 0) > _EVERYDAY * (10 if word in self.family else 1)

    def is_among_many(self, values: Collection[str]) -> bool:
        return any(len(self.members[self.family[value]]) > MANY for value in values)

    def _learn(self, name: str, members: Sequence[str]) -> None:
        cores = {value: [core for way in self._words[value] if (core := _core(way))] for value in members}
        found = {core: find_quantities(core) for some in cores.values() for core in some}
        whole = {
            core for core, some in found.items() if len(some) == 1 and len(core) - (some[0].end - some[0].start) <= 1
        }
        is_scale = 2 * sum(not whole.isdisjoint(some) for some in cores.values()) > len(members)
        for value, some in cores.items():
            if date := iso_date(value):
                self.days[value] = Day.of(date)
            for core in some:
                if is_scale and core in whole:
                    self._learn_quantity(name, value, found[core][0])
                    for unit in {*core[: found[core][0].start], *core[found[core][0].end :]} - FUNCTION_WORDS:
                        self._units.setdefault(unit.removesuffix("s"), set()).add(name)
                else:
                    self._phrases.setdefault(core, set()).add(value)
                    if hints := [
                        each for each in found[core] if each.kind != "number" and len(members) <= MANY and not is_scale
                    ]:
                        self._hints.setdefault(value, []).extend(hints)

    def _learn_quantity(self, name: str, value: str, quantity: Quantity) -> None:
        senses = self.senses.setdefault(name, set())
        if quantity.kind != "number":
            senses.add(quantity.kind)
        if quantity.date:
            self.days[value] = self.days.get(value, Day()).merged(quantity.date)
        if quantity.number is not None:
            self.numbers.setdefault(value, quantity.number)
        if quantity.minutes and (quantity.kind != "number" or value not in self.minutes):
            # "5 o'clock" and "17:00" together settle which half of the day is meant.
            self.minutes[value] = quantity.minutes & self.minutes.get(value, frozenset()) or quantity.minutes

    def _parts(self) -> dict[tuple[str, ...], set[str]]:
        """Parts of a value's words: "lounge" for "a lounge pass", "flight tonight" for "tonight's flight"."""
        parts: dict[tuple[str, ...], set[str]] = {}
        for core, values in self._phrases.items():
            quantities = {
                word for each in find_quantities(core) if not each.date for word in core[each.start : each.end]
            }
            words = [word for word in core if word.isalpha() and word not in FUNCTION_WORDS | _UNITS | quantities]
            for part in (*permutations(words, 1), *permutations(words[:_MOST_PAIRED], 2)) if len(core) > 1 else ():
                parts.setdefault(part, set()).update(values)
        return parts

    def ways(self, value: str) -> list[list[str]]:
        return self._words[value]

    def phrases(self, words: Sequence[str], quantities: Sequence[Quantity]) -> list[Mention]:
        """The longest mention in words at each place, from left to right."""
        ends = {at: each.end for each in quantities for at in range(each.start, each.end)}
        mentions: list[Mention] = []
        at = 0
        while at < len(words):
            mention = self._phrase(words, at)
            is_part = mention and (
                mention.doubtful or (mention.end == at + 1 and not self._hints.keys().isdisjoint(mention.values))
            )
            if mention is None or mention.end < ends.get(at, 0) or (is_part and at in ends):
                at += 1
                continue
            at = mention.end
            if mentions and mentions[-1].end == mention.start and (shared := mentions[-1].values & mention.values):
                before = mentions.pop()
                mention = self._mention(before.start, at, shared, before.doubtful and mention.doubtful)
            mentions.append(mention)
        return mentions

    def _phrase(self, words: Sequence[str], at: int) -> Mention | None:
        for end in range(min(at + self._longest, len(words)), at, -1):
            *first, last = words[at:end]
            for form in (last,) if last in FUNCTION_WORDS else (last, last.removesuffix("s"), f"{last}s"):
                if values := self._phrases.get(phrase := (*first, form)):
                    return self._mention(at, end, values, phrase in self._weak or FUNCTION_WORDS.issuperset(phrase))
        return None

    def _mention(self, start: int, end: int, values: Collection[str], doubtful: bool = False) -> Mention:
        return Mention(start, end, frozenset(self.family[value] for value in values), frozenset(values), doubtful)

    def quantities(self, clause: Clause) -> Iterator[Mention]:
        """The mentions among a clause's numbers, times and dates."""
        for quantity in clause.quantities:
            start, end = quantity.start + clause.cut.start, quantity.end + clause.cut.start
            fits = {name: self._fit(name, clause, quantity) for name in self.senses}
            best = max(fits.values(), default=0.0)
            families = frozenset(name for name, fit in fits.items() if fit >= max(0.12, best / 4))
            values = {value for name in families for value in self._equal(name, quantity)}
            if hinted := [value for value, some in self._hints.items() if any(_same(quantity, each) for each in some)]:
                hinted = self._phrases.get((clause.words[quantity.end - 1],), set()).intersection(hinted) or hinted
                values, families = {*values, *hinted}, families | {self.family[value] for value in hinted}
            elif quantity.kind == "time":
                families |= {
                    self.family[value]
                    for value, some in self._hints.items()
                    if any(each.kind == "time" for each in some)
                }
                best = max(best, 1.0)
            if values:
                yield self._mention(start, end, values, best < 0.4 and not hinted)._replace(quantity=quantity)
            elif families:
                yield Mention(start, end, families, frozenset(), best < 0.4, quantity)

    def _fit(self, name: str, clause: Clause, quantity: Quantity) -> float:
        """From 0 to 1, how likely a quantity is to belong to a family."""
        senses = self.senses[name]
        before, after = (["", *clause.words, ""][at] for at in (quantity.start, quantity.end + 1))
        if any(name in self._units.get(word.removesuffix("s"), ()) for word in (before, after)):
            return 2.0
        if quantity.kind == "duration" and quantity.kind in senses:
            return float(after not in ("later", "earlier", "ago"))
        if quantity.kind == "ordinal":
            return 0.5 * ("date" in senses and before == "the" and after in ("", "please", "is", "at", "then", "works"))
        if quantity.kind != "number":
            return float(quantity.kind in senses)
        counts = after.endswith("s") or (
            clause.words[quantity.start] == "one" and after.isalpha() and after not in FUNCTION_WORDS
        )
        if counts and after not in _NO_UNITS and "people" not in senses:
            return 0.0
        chances = {sense: clause.tagged(quantity.start, sense) for sense in SENSES}
        # A bare number may be of several kinds, so each is weighed against "other" and against the likeliest.
        fit = max((chances[sense] for sense in senses & chances.keys()), default=0.0) / (max(chances.values()) + 1e-6)
        if "time" in senses and not quantity.minutes:
            return 0.0
        if senses & {"duration", "percent"}:
            return 0.3
        return fit**0.5 if len(clause.words) > 2 else max(fit, 0.5)

    def _equal(self, name: str, quantity: Quantity) -> list[str]:
        members, senses = self.members[name], self.senses[name]
        if "date" in senses:
            return self._on(members, quantity.date or Day(day=int(quantity.number or 0)))
        if "time" in senses or quantity.kind == "duration":
            return [value for value in members if quantity.minutes & self.minutes.get(value, frozenset())]
        for factor in (1, 1000) if "money" in senses else (1,):
            if equal := [value for value in members if self.numbers.get(value) == factor * (quantity.number or 0)]:
                return equal
        return []

    def _on(self, members: Sequence[str], day: Day) -> list[str]:
        """The days that fit, likeliest first. "Next Friday" is in the week after today's, or else the second."""
        known = [value for value in members if value in self.days]
        if day.from_today is not None:
            for at, value in enumerate(known):
                if (offset := self.days[value].from_today) is not None and iso_date(value):
                    return known[at + day.from_today - offset :][:1] if at + day.from_today >= offset else []
        fitting = [value for value in known if day.agrees(self.days[value])]
        today = next((value for value in known if self.days[value].from_today == 0), None)
        if day.next_week and today and (weekday := self.days[today].weekday) is not None:
            monday = known.index(today) + 7 - weekday
            return [value for value in fitting if known.index(value) >= monday][:1] or fitting[-1:]
        return fitting[1:2] if day.next_week and len(fitting) > 1 else fitting

    def observe(self, seen: Mapping[str, Counter[str]]) -> None:
        """Settle what a family of bare numbers stands for, from what its templates were seen to make of them."""
        for name, senses in self.senses.items():
            if not senses:
                senses.update(sense for sense, _ in seen.get(name, Counter()).most_common(1))
                senses.update(() if senses & {"time", "people", "money"} else ("money", "people", "other"))


def _same(one: Quantity, other: Quantity) -> bool:
    if one.date and other.date:
        return bool(one.date.agrees(other.date))
    return one.kind == other.kind and (
        bool(one.minutes & other.minutes) if one.kind == "time" else one.number == other.number
    )


def _core(way: Sequence[str]) -> tuple[str, ...]:
    """A value's words, without their leading articles and prepositions."""
    words = [word for word in way if word not in ".!?"]
    first = next(
        (at for at, word in enumerate(words) if word not in FUNCTION_WORDS or word in ("one", "next", "this", "may")), 0
    )
    return tuple(words[first:])
