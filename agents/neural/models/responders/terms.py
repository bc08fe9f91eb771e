"""Finding the values of a knowledge base in a text."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .....corpus.datasets.babi_knowledge import Knowledge
from ..vocabulary import tokenize

NAME = "name"
"""The kind of a row's own name. Any other value's kind is its attribute."""


class Term(NamedTuple):
    value: str
    kind: str


class Piece(NamedTuple):
    text: str
    """One token, or all those of a term, with the space before it."""
    term: Term | None


@lru_cache(1 << 16)
def split(text: str) -> tuple[list[str], list[str]]:
    """The tokens, and the same with no spaces or capitals. An accent is one with its letter, however it was typed."""
    tokens = tokenize(unicodedata.normalize("NFC", text))
    return tokens, [token.strip().casefold() for token in tokens]


class Terms:
    """Case is ignored, and `modern european` is `modern_european`. The first term with a spelling keeps it."""

    def __init__(self) -> None:
        self._terms: dict[tuple[str, ...], Term] = {}
        self.longest: dict[str, int] = {}
        """For each first token, the most tokens that a term has."""

    def add(self, spelling: str, term: Term) -> None:
        for key in _keys(spelling):
            self._terms.setdefault(key, term)
            self.longest[key[0]] = max(len(key), self.longest.get(key[0], 0))

    def add_rows(self, rows: Knowledge) -> None:
        for term in terms_of(rows):
            self.add(term.value, term)

    def get(self, key: tuple[str, ...]) -> Term | None:
        return self._terms.get(key)

    def may_be_in(self, text: str) -> bool:
        return bool(self.longest) and not self.longest.keys().isdisjoint(split(text)[1])


@lru_cache(1 << 16)
def _keys(spelling: str) -> list[tuple[str, ...]]:
    return [key for each in dict.fromkeys([spelling, spelling.replace("_", " ")]) if (key := tuple(split(each)[1]))]


def terms_of(rows: Knowledge) -> Iterator[Term]:
    for name, row in rows.items():
        yield Term(name, NAME)
        yield from (Term(value, attribute) for attribute, value in row.items())


def pieces(text: str, sources: Sequence[Terms]) -> list[Piece]:
    """The text's tokens, with each term as one piece. The longest term wins, and then the first source."""
    tokens, folded = split(text)
    found, start = [], 0
    while start < len(tokens):
        term, stop = None, start + 1
        for source in sources:
            if longest := source.longest.get(folded[start]):
                for end in range(min(start + longest, len(tokens)), stop if term else start, -1):
                    if match := source.get(tuple(folded[start:end])):
                        term, stop = match, end
                        break
        found.append(Piece("".join(tokens[start:stop]), term))
        start = stop
    return found
