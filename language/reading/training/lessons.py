"""A turn to learn from. People's turns are labelled as wholes, so a label says only what some clause must be."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..clauses import draft
from ..moves import Move
from ..quantities import find_quantities
from ..tokens import tokenize, word_set

_POLITE = frozenset([Move.OK, Move.FILLER, Move.THANK, Move.SORRY, Move.GREET])
_POLITE_WORDS = {Move.THANK: ("thank", "appreciat"), Move.SORRY: ("sorry", "apolog"), Move.FILLER: ("if", "help")}
_SHORT = 3
_SENTENCES = word_set("is that it this sounds works looks seems we book no not x friday 7 6 40")
UNKNOWN = ("unknown",)
"""As a mark's tags: nothing is learnt about these words."""


class Mark(NamedTuple):
    """Characters `start` to `end` have one of these tags. With none, they name a value, which is hidden."""

    start: int
    end: int
    tags: tuple[str, ...] = ()


class Lesson(NamedTuple):
    clauses: list[tuple[str, ...]]
    tags: list[list[tuple[str, ...]]]
    """For each word of each clause, the tags that it may have. Empty where that is not known."""
    allowed: list[frozenset[Move]]
    """For each clause, the moves that it may make."""
    required: list[frozenset[Move]]
    """For each of these sets, some clause makes one of its moves."""


def moves(names: str) -> frozenset[Move]:
    return frozenset(map(Move, names.split()))


def _possible(words: Sequence[str], allowed: frozenset[Move], *, alone: bool) -> frozenset[Move]:
    """Any turn may hold a short courtesy besides what it is labelled with. Only an interjection is a mere "okay"."""
    if len(words) <= _SHORT and _SENTENCES.isdisjoint(words):
        return allowed if alone else allowed | _POLITE
    polite = {
        move for move, stems in _POLITE_WORDS.items() if not alone and any(word.startswith(stems) for word in words)
    }
    return (allowed - {Move.OK} or allowed) | polite


def lesson(
    text: str, required: Iterable[frozenset[Move]], allowed: Collection[Move] = (), marks: Sequence[Mark] = ()
) -> Lesson:
    tokens = tokenize(text)
    things, tags = [], {}
    for mark in marks:
        covered = [at for at, token in enumerate(tokens) if mark.start <= token.start < mark.end]
        if mark.tags:
            tags |= dict.fromkeys(covered, mark.tags)
        elif covered and not any(start <= covered[-1] and covered[0] < end for start, end in things):
            things.append((covered[0], covered[-1] + 1))
    text_ = draft(tokens, find_quantities([token.word for token in tokens]), things)
    for each in text_.quantities:
        tags[each.start] = tags.get(each.start, ()) if each.kind == "number" else ("word",)
    required = list(required)
    every = [_possible(words, frozenset(allowed).union(*required), alone=len(text_.seen) == 1) for words in text_.seen]
    return Lesson(text_.seen, [[tags.get(at, ("word",)) for at in some] for some in text_.origins], every, required)
