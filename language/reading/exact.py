"""Template wording, read without a classifier: as written, or with other case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from ...domains import Domain
from ...domains.speaking.matching import Match, Matcher
from ...domains.speaking.wording import Span
from ...planner.task import Act
from ...runtime.memo import Memo
from .synonyms import find_synonyms

_Args = tuple[str | None, ...]
_DIGITS = re.compile(r"\d+")
_MOST_INDEXED = 1_000_000


class _Fold:
    """Drops case, spacing and maybe punctuation, a character at a time, so that offsets can be traced back."""

    def __init__(self, drops: str) -> None:
        self._drops = drops
        self._table = Memo(self._character)

    def _character(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", chr(code)).casefold()
        return "".join(each for each in plain if unicodedata.category(each)[0] not in self._drops)

    def __call__(self, text: str) -> str:
        return text.translate(self._table)

    def offsets(self, text: str) -> list[int]:
        """Where each character of the folded text stands in the text."""
        return [at for at, character in enumerate(text) for _ in self._table[ord(character)]]


_FOLDS = (_Fold(drops="ZC"), _Fold(drops="ZCP"))
"""By Unicode category. Punctuation goes last, since it may be all that tells "Tuesday?" from "Tuesday."."""


class Pattern(NamedTuple):
    """A match, ready to be looked up among acts: it fits those of `action` whose `pick(args)` equals `named`."""

    action: str
    pick: Callable[[_Args], object]
    named: object
    spans: tuple[Span, ...]


class TemplateReader:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._matchers = Memo[tuple[int, Callable[[str], str]], Matcher](
            lambda key: Matcher(domain, domain.scripts[key[0]].says, key[1])
        )
        self._picks = Memo[tuple[int, ...], Callable[[_Args], object]](lambda at: itemgetter(*at or [slice(0)]))
        self._indexes: dict[tuple[int, object], tuple[Sequence[Act], dict[object, list[Act]]]] = {}
        self._indexed = 0
        self._synonyms = Memo(partial(find_synonyms, domain))
        self.patterns = Memo(self._patterns)
        """By role and text, what the role's templates make of it. None if no template of either role gives it."""

    def _patterns(self, said: tuple[int, str]) -> list[Pattern] | None:
        role, text = said
        for fold in (None, *_FOLDS):
            if matches := self._matches(role, text, fold):
                return [self._pattern(match) for match in matches]
            if self._matches(1 - role, text, fold):
                return []
        return None

    def _pattern(self, match: Match) -> Pattern:
        pick = self._picks[tuple(position for position, arg in enumerate(match.args) if arg is not None)]
        return Pattern(match.action, pick, pick(match.args), match.spans)

    def reworded(self, role: int, patterns: list[Pattern], allowed: Mapping[str, Sequence[Act]]) -> list[Pattern]:
        """Each pattern, moved to the first allowed action that means the same as its own, if there is one."""
        found, actions = [], self._domain.definition.actions
        for action, pick, named, spans in patterns:
            if other := next(filter(allowed.get, self._synonyms[role][action]), None):
                pairs = zip(actions[action].parameters, actions[other].parameters, strict=True)
                names = {old[1:]: new[1:] for (old, _), (new, _) in pairs}
                found.append(
                    Pattern(other, pick, named, tuple(span._replace(param=names[span.param]) for span in spans))
                )
        return found

    def _matches(self, role: int, text: str, fold: _Fold | None) -> list[Match]:
        if fold is None:
            return self._matchers[role, str].all_matches(text)
        folded = fold(text)
        matches = self._matchers[role, fold].all_matches(folded) if folded else []
        at = fold.offsets(text) if matches else []
        traced = [
            Match(action, args, tuple(Span(param, value, at[i], at[j - 1] + 1) for param, value, i, j in spans))
            for action, args, spans in matches
        ]
        return [match for match in traced if all(self._keeps_numbers(text, span) for span in match.spans)]

    def _keeps_numbers(self, text: str, span: Span) -> bool:
        """Folding makes "1.5" look like "15", and "1 12" like "11 2"."""
        numbers = [each[0] for each in _DIGITS.finditer(text) if each.end() > span.start and each.start() < span.end]
        return any(numbers == _DIGITS.findall(word) for word in self._domain.words[span.value])

    def index(self, acts: Sequence[Act], pick: Callable[[_Args], object]) -> dict[object, list[Act]]:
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
