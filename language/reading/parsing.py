"""A domain's free text, taken apart: its clauses, and the values that each names."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...domains import Domain
from ...domains.record import Span
from ...domains.speaking.phrasing import Cue
from ...domains.speaking.templates import DETAIL, Choice, Template
from .clauses import Clause, classify, draft, new_speller
from .moves import COURTESIES, Move
from .network import Floats, load_network
from .quantities import find_quantities
from .tokens import FUNCTION_WORDS, Token, tokenize
from .values import SENSES, Mention, Values

_WORDINGS = 4
"""How many of each template's wordings are learnt from."""
_MOST_WORDINGS = 36
"""And about how many of an action's."""


@dataclass(eq=False)
class Parsed:
    text: str
    tokens: list[Token]
    clauses: list[Clause]
    mentions: dict[Clause, list[Mention]]

    @cached_property
    def substance(self) -> list[Clause]:
        """Its clauses but for greetings and the like, unless it has no others."""
        kept = [each for each in self.clauses if each.chance(*COURTESIES) < 0.5 or self.mentions[each]]
        return kept or [each for each in self.clauses if each.move != Move.FILLER] or self.clauses

    @cached_property
    def vector(self) -> Floats:
        total = sum(clause.vector * len(clause.words) ** 0.5 for clause in self.substance)
        return total / (total @ total) ** 0.5  # pyright: ignore

    @cached_property
    def content(self) -> list[str]:
        """The words of its substance that are neither values nor function words, in the singular."""
        named = {
            at
            for some in self.mentions.values()
            for each in some
            if not each.doubtful
            for at in range(each.start, each.end)
        }
        named |= {
            at + clause.cut.start
            for clause in self.clauses
            for each in clause.quantities
            for at in range(each.start, each.end)
        }
        words = (
            self.tokens[at].word
            for clause in self.substance
            for at in range(clause.cut.start, clause.cut.end)
            if at not in named
        )
        return list({singular(word): 0 for word in words if word.isalpha() and word not in FUNCTION_WORDS})

    def part(self, clauses: Sequence[Clause]) -> "Parsed":
        return Parsed(self.text, self.tokens, list(clauses), {each: self.mentions[each] for each in clauses})

    def quote(self, mention: Mention) -> str:
        return self.text[self.tokens[mention.start].start : self.tokens[mention.end - 1].end]


class Sample(NamedTuple):
    """One wording of a template."""

    parsed: Parsed
    places: dict[str, Mention]
    """Where it names each parameter."""


def singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def detail_value(name: str, value: str) -> str:
    """A detail's value among the objects. No object's name holds a space."""
    return f"{name} {value}"


class Parser:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        family = _families(domain)
        self._words: dict[str, Sequence[str]] = {value: domain.words[value] for value in family}
        for name, detail in domain.details.by_name.items():
            for value, ways in detail.words.items():
                family[detail_value(name, value)], self._words[detail_value(name, value)] = f"detail {name}", ways
        wordings = [dict(self._wordings(role)) for role in (0, 1)]
        texts = [each for some in wordings for several in some.values() for each in several]
        own = {
            t.word
            for text, spans in texts
            for t in tokenize(text)
            if not any(s.start <= t.start < s.end for s in spans)
        }
        self.values = Values(self._words, family, own, load_network().everyday)
        self._speller = new_speller(own | self.values.vocabulary, self.values.few - FUNCTION_WORDS)
        self.values.observe(self._senses(texts))
        self.samples = [{cue: self._samples(some) for cue, some in each.items()} for each in wordings]
        """By role, some wordings of each of its actions, and of its questions about details."""

    def parse(self, texts: Sequence[str]) -> list[Parsed]:
        drafts, phrases = [], []
        for text in texts:
            tokens = self._speller.mend(tokenize(text), text)
            words = [token.word for token in tokens]
            quantities = find_quantities(words)
            found = self.values.phrases(words, quantities)
            phrases.append([each for each in found if self._may_name(each, text[tokens[each.start].start], each.start)])
            drafts.append(
                draft(tokens, quantities, [(each.start, each.end) for each in phrases[-1] if not each.doubtful])
            )
        return [
            Parsed(text, each.tokens, clauses, {clause: self._mentions(clause, named) for clause in clauses})
            for text, each, clauses, named in zip(texts, drafts, classify(drafts), phrases, strict=True)
        ]

    def _may_name(self, mention: Mention, initial: str, position: int) -> bool:
        """Among many values, one word of a name counts only if it has a capital: "the Plough"."""
        return not (mention.doubtful and self.values.is_among_many(mention.values)) or (
            initial.isupper() and position > 0
        )

    def _mentions(self, clause: Clause, phrases: Sequence[Mention]) -> list[Mention]:
        """Mentions that narrow one another down become one, as in "the flight tomorrow at noon"."""
        found = [each for each in phrases if clause.cut.start <= each.start < clause.cut.end]
        merged: list[Mention] = []
        for mention in sorted([*found, *self.values.quantities(clause)], key=lambda each: each.start):
            last = merged[-1] if merged else None
            shared = last.values & mention.values if last and mention.start - last.end <= 2 else None
            if (
                last
                and shared
                and last.values != mention.values
                and not (last.quantity and mention.quantity and last.quantity.kind == mention.quantity.kind)
            ):
                families = frozenset(self.values.family[value] for value in shared)
                merged[-1] = Mention(last.start, mention.end, families, shared, last.doubtful and mention.doubtful)
            else:
                merged.append(mention)
        return merged

    def span(self, parsed: Parsed, mention: Mention, param: str, value: str) -> Span:
        """It takes in "by the" of "by the window" where the domain's words for the value do."""
        start, words = mention.start, [token.word for token in parsed.tokens[: mention.end]]
        for way in self.values.ways(value):
            if way and way == words[-len(way) :]:
                start = min(start, mention.end - len(way))
        return Span(param, value.split(" ", 1)[-1], parsed.tokens[start].start, parsed.tokens[mention.end - 1].end)

    def _wordings(self, role: int) -> Iterator[tuple[Cue, list[tuple[str, list[Span]]]]]:
        domain, rng = self._domain, random.Random(0)
        templates: dict[Cue, list[Template]] = {}
        for cue, some in domain.phrasing.templates[role].items():
            if len(cue.moves) == 1 or cue.name == "detail:ask":
                templates.setdefault(Cue(cue.name) if cue.moves else cue, []).extend(some)
        for cue, some in templates.items():
            some = rng.sample(some, min(len(some), _MOST_WORDINGS))
            draws = max(1, min(_WORDINGS, _MOST_WORDINGS // len(some)))
            some += domain.scripts[role].examples.get(cue.name, ())
            yield cue, list(dict(self._word(template, rng) for template in some for _ in range(draws)).items())

    def _word(self, template: Template, rng: random.Random) -> tuple[str, list[Span]]:
        """Each parameter takes another value, so that a wording shows which is which."""
        domain, text, spans = self._domain, "", []
        waiting = list(reversed(template))
        while waiting:
            part = waiting.pop()
            if isinstance(part, str):
                text += part
            elif isinstance(part, Choice):
                waiting += reversed(rng.choice(part.options))
            else:
                if part.position == DETAIL:
                    detail = domain.details.by_name[part.param]
                    name = detail.values[len(detail.values) // 2]
                    value, words = detail_value(part.param, name), detail.words.get(name, [name])
                else:
                    members = domain.definition.vocabulary.members(part.kind)
                    value = name = str(members[(part.position + 1) % len(members)])
                    words = domain.words[value]
                way = rng.choice(part.ways(name, words))
                spans += [Span(part.param, value, len(text) + way.start, len(text) + way.end)] if way.end else []
                text += way.text
        return text, spans

    def _senses(self, wordings: Sequence[tuple[str, list[Span]]]) -> Mapping[str, Counter[str]]:
        """For each family of bare numbers, what its values are taken for where the templates say them."""
        bare = {name for name, senses in self.values.senses.items() if not senses}
        wordings = [each for each in wordings if any(self.values.family.get(span.value) in bare for span in each[1])]
        seen: dict[str, Counter[str]] = {}
        for parsed, (_, spans) in zip(self.parse([text for text, _ in wordings]), wordings, strict=True):
            for clause in parsed.clauses:
                for each in clause.quantities:
                    likeliest = max(SENSES, key=lambda sense: clause.tagged(each.start, sense))
                    for span in spans:
                        if (
                            span.start <= clause.tokens[each.start].start < span.end
                            and span.value in self.values.family
                        ):
                            counts = seen.setdefault(self.values.family[span.value], Counter())
                            counts[likeliest if each.kind == "number" else each.kind] += (
                                1 if each.kind == "number" else 5
                            )
        return seen

    def _samples(self, wordings: Sequence[tuple[str, list[Span]]]) -> list[Sample]:
        samples = []
        for parsed, (_, spans) in zip(self.parse([text for text, _ in wordings]), wordings, strict=True):
            places = {}
            for span in spans:
                if covered := [at for at, token in enumerate(parsed.tokens) if span.start <= token.start < span.end]:
                    places.setdefault(
                        span.param, Mention(covered[0], covered[-1] + 1, frozenset(), frozenset([span.value]))
                    )
            samples += [Sample(parsed, places)] if parsed.clauses else []
        return samples


def _families(domain: Domain) -> dict[str, str]:
    """For each object that an action can name, a name that it shares with all that could take its place."""
    vocabulary = domain.definition.vocabulary
    kinds = {kind for action in domain.definition.actions.values() for _, kind in action.parameters}
    family: dict[str, str] = {}
    for kind in sorted(kinds, key=lambda kind: (-len(vocabulary.members(kind)), str(kind))):
        for name in vocabulary.members(kind):
            family.setdefault(str(name), str(kind))
    return family
