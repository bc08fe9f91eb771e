"""Template wording, read without a model: as written, or with other case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from operator import itemgetter

from ...domains import Domain
from ...domains.asides import ACKNOWLEDGE, ASK_AGAIN, BYE, GREET, THANK, WAIT
from ...domains.record import Span
from ...domains.speaking.parsing import Match, TurnMatcher
from ...domains.speaking.personas import TRAITS
from ...planner.task import Act
from ...runtime.memo import Memo
from ..heard import TWO_READINGS, Allowed, Heard, Reading, Unclear
from .synonyms import find_synonyms

DISTINCT = ("phone_number", "email", "iban")
"""The details whose shape alone shows what they are."""

_Pick = Callable[[tuple[str | None, ...]], object]
_Known = tuple[tuple[str, str], ...]
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*")
_MOST_REMEMBERED = 1 << 16
_MOST_SCANNED = 4
_MOST_INDEXED = 1_000_000
_MAY_BE_MOVES = frozenset([ACKNOWLEDGE, THANK, BYE, GREET])
"""In answer to an offer, "Okay." is more than an aside."""
_SECOND_THOUGHTS = frozenset([WAIT, ASK_AGAIN])


class _Fold:
    """Drops case, spacing and maybe punctuation, a character at a time, so that offsets can be traced back."""

    def __init__(self, drops: str, keeps: str = "") -> None:
        self._drops, self._keeps = drops, keeps
        self._table = Memo(self._character)

    def _character(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", chr(code)).casefold()
        return "".join(c for c in plain if c in self._keeps or unicodedata.category(c)[0] not in self._drops)

    def __call__(self, text: str) -> str:
        return text.translate(self._table)

    def offsets(self, text: str) -> list[int]:
        """Where each character of the folded text stands in the text."""
        return [at for at, character in enumerate(text) for _ in self._table[ord(character)]]


# By Unicode category. A question mark may be left out, but one that is added can turn a yes into a doubt.
_SPACING, _PUNCTUATION, _ALL_BUT_QUESTIONS = _Fold("ZC"), _Fold("ZCPM"), _Fold("ZCPM", keeps="?")


class TemplateReader:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._matchers = Memo[tuple[int, Callable[[str], str], str], TurnMatcher](
            lambda key: TurnMatcher(domain.phrasing, *key)
        )
        self._open = {name: detail for name, detail in domain.details.by_name.items() if not detail.words}
        self._drawn = Memo[str, dict[str, str]](
            lambda name: {each.casefold(): each for each in self._open[name].values}
        )
        self._picks = Memo[tuple[int, ...], _Pick](lambda at: itemgetter(*at or [slice(0)]))
        self._indexes: dict[tuple[int, _Pick], tuple[Sequence[Act], dict[object, list[Act]]]] = {}
        self._indexed = 0
        self.synonyms = Memo(partial(find_synonyms, domain))
        self._parses = Memo(self._parse)
        self._plain: dict[tuple[int, str, int], tuple[Reading, Allowed]] = {}
        """Texts that are one move. Each entry holds the allowed moves, so that their id is not reused."""

    def read(self, heard: Heard, text: str | None = None) -> Reading | Unclear | None:
        """None unless templates give the text, and what they say can be said now. `text` replaces the one heard."""
        key = heard.role, heard.text if text is None else text, id(heard.allowed)
        if plain := self._plain.get(key):
            return plain[0]
        reading = self._read(heard, key[1])
        if isinstance(reading, Reading) and reading.act and len(reading.acts) == 1 and not self._domain.details:
            self._plain = self._plain if len(self._plain) < _MOST_REMEMBERED else {}
            self._plain[key] = reading, heard.allowed
        return reading

    def _read(self, heard: Heard, text: str) -> Reading | Unclear | None:
        known = tuple(each for each in heard.details.items() if each[0] in self._open) if heard.details else ()
        found: list[tuple[tuple[Act, ...], tuple[Span, ...]]] = []
        parses = self._parses[heard.role, text, known]
        for reworded in (False, True):
            found = found or [each for parse in parses for each in self._fit(heard, parse, heard.allowed, (), reworded)]
        if not found:
            return None
        acts, spans = found[0]
        if len(found) > 1 or len(acts) > 1 or not _meaning(acts):
            ranks = [self._rank(heard, acts) for acts, _ in found]
            acts, spans = found[ranks.index(best := min(ranks))]
            if any(
                rank == best and _meaning(other) != _meaning(acts)
                for (other, _), rank in zip(found, ranks, strict=True)
            ):
                has_details = any(act.kind == "detail" for other, _ in found for act in other)
                return (
                    None
                    if has_details
                    else Unclear(TWO_READINGS, "That wording fits two moves. Name the value that you mean.")
                )
            moves = [at for at, act in enumerate(acts) if act.kind == "move"]
            if heard.allowed and not _meaning(acts) and not _MAY_BE_MOVES.isdisjoint(acts):
                return None
            if moves and not _SECOND_THOUGHTS.isdisjoint(acts[moves[-1] :]):
                return None
        return Reading.of(tuple(dict.fromkeys(acts)), spans, exact=True)

    def _rank(self, heard: Heard, acts: Sequence[Act]) -> tuple[int, ...]:
        """Of several readings, the least is taken: "6." answers what was asked, and a move may take what is offered."""
        details = [act.args[0] for act in acts if act.kind == "detail"]
        unasked = sum(name not in heard.asked for name in details)
        choices = sum(len(heard.allowed.get(act.name, ())) for act in acts)
        return not _meaning(acts), len(acts), not (details and not unasked), unasked, choices > 1

    def _fit(
        self, heard: Heard, matches: Sequence[Match], allowed: Allowed, moves: tuple[Act, ...], reworded: bool
    ) -> Iterator[tuple[tuple[Act, ...], tuple[Span, ...]]]:
        """Each sequence of acts that fits the matches, after the turn's earlier `moves`."""
        if not matches:
            yield (), ()
            return
        match, is_move = matches[0], not matches[0].action.startswith(("aside:", "detail:"))
        if is_move and moves:
            allowed = heard.then(moves) if heard.then else {}
        if is_move and reworded and not allowed.get(match.action):
            match = self._reworded(heard.role, match, allowed)
        for act in self._acts(match, allowed)[:2] if is_move else [Act(match.action, match.args)]:  # pyright: ignore[reportArgumentType]
            for acts, spans in self._fit(heard, matches[1:], allowed, (*moves, act) if is_move else moves, reworded):
                yield (act, *acts), match.spans + spans

    def _acts(self, match: Match, allowed: Allowed) -> Sequence[Act]:
        acts = allowed.get(match.action, ())
        if len(acts) <= _MOST_SCANNED:
            return [act for act in acts if match.fits(act)]
        pick = self._picks[tuple([position for position, arg in enumerate(match.args) if arg is not None])]
        return self.index(acts, pick).get(pick(match.args), ())

    def _reworded(self, role: int, match: Match, allowed: Allowed) -> Match:
        """The match, moved to the first allowed action that means the same as its own, if there is one."""
        other = next(filter(allowed.get, self.synonyms[role].get(match.action, ())), None)
        if other is None:
            return match
        parameters = self._domain.phrasing.parameters
        names = {old: new for (old, _), (new, _) in zip(parameters[match.action], parameters[other], strict=True)}
        return Match(other, match.args, tuple(span._replace(param=names[span.param]) for span in match.spans))

    def _parse(self, said: tuple[int, str, _Known]) -> list[tuple[Match, ...]]:
        role, text, told = said
        known = {name: self._candidates(name, text, dict(told).get(name)) for name in self._open}
        deliveries = TRAITS["delivery"] if self._domain.phrasing.personas[role] else ["clean"]
        for delivery in deliveries:
            if parses := self._matchers[role, str, delivery].readings(text, known):
                return parses
        for fold, delivery in product((_SPACING, _ALL_BUT_QUESTIONS if "?" in text else _PUNCTUATION), deliveries):
            folded = fold(text)
            parses = self._matchers[role, fold, delivery].readings(folded, known) if folded else []
            at = fold.offsets(text) if parses else []
            traced = [tuple(_traced(match, at) for match in parse) for parse in parses]
            if kept := [parse for parse in traced if all(self._keeps_numbers(text, match) for match in parse)]:
                return kept
        return []

    def _candidates(self, name: str, text: str, told: str | None) -> list[str]:
        """What a text may hold of a detail that Faker makes. Any word could be a name, so only known ones are tried."""
        detail = self._open[name]
        if detail.fake in DISTINCT:
            found = detail.shape.findall(text)
        else:
            words, drawn = _WORD.findall(text.casefold()), self._drawn[name]
            runs = (" ".join(words[at : at + length]) for at in range(len(words)) for length in range(1, 5))
            found = [drawn[run] for run in runs if run in drawn]
        return list(dict.fromkeys([*found, told] if told else found))

    def _keeps_numbers(self, text: str, match: Match) -> bool:
        """Folding makes "1.5" look like "15", and "1 12" like "11 2"."""
        details = self._domain.details.by_name
        for span in match.spans:
            numbers = [
                each[0] for each in _DIGITS.finditer(text) if each.end() > span.start and each.start() < span.end
            ]
            words = details[span.param].words if match.action.startswith("detail:") else self._domain.words
            if numbers and not any(numbers == _DIGITS.findall(word) for word in words.get(span.value, [span.value])):
                return False
        return True

    def index(self, acts: Sequence[Act], pick: _Pick) -> dict[object, list[Act]]:
        """The acts by what `pick` takes from their arguments. Each entry holds `acts`, so that its id is not reused."""
        entry = self._indexes.get((id(acts), pick))
        if entry is None:
            if self._indexed > _MOST_INDEXED:
                self._indexes, self._indexed = {}, 0
            self._indexed += len(acts)
            entry = self._indexes[id(acts), pick] = (acts, {})
            for act in acts:
                entry[1].setdefault(pick(act.args), []).append(act)
        return entry[1]


def _traced(match: Match, offsets: Sequence[int]) -> Match:
    spans = (span._replace(start=offsets[span.start], end=offsets[span.end - 1] + 1) for span in match.spans)
    return match._replace(spans=tuple(spans))


def _meaning(acts: Sequence[Act]) -> list[Act]:
    """A turn's moves in their order, after its details in any."""
    details = sorted((act for act in acts if act.kind == "detail"), key=str)
    return details + [act for act in acts if act.kind == "move"]
