"""Free text, clause by clause: the general moves of each, and its numbers. This needs no domain."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from .moves import MOVES, TAGS, Move
from .network import Floats, Output, load_network
from .quantities import Quantity, find_quantities
from .splitting import THING, Cut, masked, split, stand_in
from .tokens import Speller, Token, tokenize

MOST_CLAUSES = 60

_YESES = (Move.YES, Move.OK, Move.DONE, Move.HAVE)
_PLAIN_NO = re.compile(
    r"\bnot (be )?(possible|available|free|open|ok|fine|good|acceptable|confirmed|work)\b|^no(body| one) (can|is)\b"
)
"""A false yes costs most, so these are never left to the network."""
_PLAIN_STALL = re.compile(
    r"((just|give me) )?((a|one|2) (moment|second|sec|minute|min)s?)( please)?|i will (have a look|find out)"
)
_PLAIN_YES = re.compile(r"that (works|(would|will) work|is (fine|good|ok|better))( for (me|us))?( too| as well)?")
"""The network takes "too" for insisting, and "better" for a change."""


class Draft(NamedTuple):
    """A text that is ready for the network."""

    tokens: list[Token]
    quantities: list[Quantity]
    cuts: list[Cut]
    seen: list[tuple[str, ...]]
    """Each clause as the network sees it."""
    origins: list[list[int]]
    """For each word of `seen`, the position of the token that it comes from."""


@dataclass(frozen=True, eq=False)
class Clause:
    tokens: list[Token]
    quantities: list[Quantity]
    """Their positions count from the clause's first token."""
    cut: Cut
    """Where it stands in its text."""
    chances: Mapping[Move, float]
    tags: Mapping[int, Floats]
    """By position in the clause, the probability of each of `TAGS`. A quantity's are at its start."""
    vector: Floats

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @cached_property
    def move(self) -> Move:
        """The likeliest."""
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *moves: Move) -> float:
        """That it makes one of these moves."""
        return sum(self.chances[move] for move in moves)

    def tagged(self, at: int, tag: str) -> float:
        """The probability that the word or quantity at this position is of a kind."""
        return float(self.tags[at][TAGS.index(tag)]) if at in self.tags else 0.0


def draft(tokens: list[Token], quantities: list[Quantity], things: Sequence[tuple[int, int]] = ()) -> Draft:
    """`things` are the stretches of tokens that name a task's values, other than its quantities."""
    words = [token.word for token in tokens]
    taken = {at for start, end in things for at in range(start, end)}
    quantities = [each for each in quantities if taken.isdisjoint(range(each.start, each.end))]
    hidden = {each.start: (each.end, stand_in(each, words)) for each in quantities}
    hidden |= {start: (end, (THING,)) for start, end in things}
    cuts = split(words, [(start, end) for start, (end, _) in hidden.items()])
    shown = [masked(words, cut, hidden) for cut in cuts]
    return Draft(tokens, quantities, cuts, [tuple(seen) for seen, _ in shown], [origins for _, origins in shown])


def classify(drafts: Sequence[Draft]) -> list[list[Clause]]:
    """Each draft's clauses. A text of more than `MOST_CLAUSES` gets none."""
    drafts = [each if len(each.cuts) <= MOST_CLAUSES else Draft([], [], [], [], []) for each in drafts]
    outputs = iter(load_network().read([seen for each in drafts for seen in each.seen]))
    return [[_clause(each, at, next(outputs)) for at in range(len(each.cuts))] for each in drafts]


def _clause(text: Draft, number: int, output: Output) -> Clause:
    cut = text.cuts[number]
    quantities = [
        each._replace(start=each.start - cut.start, end=each.end - cut.start)
        for each in text.quantities
        if cut.start <= each.start < cut.end
    ]
    tags = {origin - cut.start: output.tags[at] for at, origin in reversed(list(enumerate(text.origins[number])))}
    chances = dict(zip(MOVES, output.moves.tolist(), strict=True))
    if _PLAIN_NO.search(" ".join(text.seen[number])):
        chances[Move.NO] += sum(chances[move] for move in _YESES)
        chances |= dict.fromkeys(_YESES, 0.0)
    elif _PLAIN_YES.fullmatch(" ".join(text.seen[number])):
        chances = dict.fromkeys(MOVES, 0.0) | {Move.YES: 1.0}
    elif _PLAIN_STALL.fullmatch(" ".join(text.seen[number])):
        chances = dict.fromkeys(MOVES, 0.0) | {Move.STALL: 1.0}
    return Clause(text.tokens[cut.start : cut.end], quantities, cut, chances, tags, output.vector)


def new_speller(own: Collection[str], values: Collection[str]) -> Speller:
    """One that also expects a task's own words, and above all those of its values."""
    network = load_network()
    return Speller(dict.fromkeys(own, 5) | network.everyday, values, network.encoder.dictionary)


def read_clauses(texts: Sequence[str], names: Collection[str] = ()) -> list[list[Clause]]:
    """Each text's clauses. `names` are a task's words for things, which must not sway the moves."""
    phrases, speller = _vocabulary(frozenset(names))
    drafts = []
    for text in texts:
        tokens = speller.mend(tokenize(text), text)
        words = [token.word for token in tokens]
        things, at = [], 0
        while at < len(words):
            length = max(
                (len(each) for each in phrases.get(words[at], ()) if words[at : at + len(each)] == each), default=0
            )
            if length:
                things.append((at, at + length))
            at += length or 1
        drafts.append(draft(tokens, find_quantities(words), things))
    return classify(drafts)


@lru_cache(16)
def _vocabulary(names: frozenset[str]) -> tuple[dict[str, list[list[str]]], Speller]:
    """The names that hold no quantity, by their first word, and a speller that knows them."""
    phrases: dict[str, list[list[str]]] = {}
    for name in names:
        if (words := [token.word for token in tokenize(name)]) and not find_quantities(words):
            phrases.setdefault(words[0], []).append(words)
    return phrases, new_speller((), {word for some in phrases.values() for words in some for word in words})
