"""Talk about details in free text: telling, correcting, reading back and asking."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...domains import Domain
from ...domains.asides import ASK, CORRECT, READ_BACK, TELL
from ...domains.details.detail import Detail
from ...domains.record import Span
from ...planner.task import Act
from ..heard import Heard
from .binding import Named
from .clauses import Clause
from .exact import DISTINCT
from .moves import Move
from .network import load_network
from .parsing import Parsed, Parser
from .profiles import Profile, Stance
from .tokens import FUNCTION_WORDS, word_set

_NAMES = ("first_name", "last_name", "name")
_LAST = word_set("last surname family mr mrs ms dr")
_BEFORE_READ_BACK = word_set("under name mr mrs ms dr for")
_NAME = re.compile(r"[^\W\d_]+(?:['\u2019-](?!s\b)[^\W\d_]+)*")
_LEAD_IN = re.compile(r".*\b(?:is|it['\u2019]s|in|at|from)\s+", re.IGNORECASE)
_NO_STATEMENTS = (Move.QUESTION, Move.REQUEST, Move.STALL, Move.NO, Move.CHECK, Move.OK, Move.YES)
_LIKE_A_QUESTION = 0.5
"""The cosine that a clause needs with a wording that asks for a detail."""

_Place = tuple[int, int]
_Found = Iterator[tuple[Span, Clause]]


class Talk(NamedTuple):
    act: Act
    span: Span | None
    clause: Clause


class DetailReader:
    def __init__(self, domain: Domain, parser: Parser, profiles: Sequence[Mapping[str, Profile]]) -> None:
        self._details, self._parser = domain.details.by_name, parser
        self._names = {detail.fake: name for name, detail in self._details.items() if detail.fake in _NAMES}
        self._questions = [
            {
                cue.details: np.array([each.parsed.vector for each in some])
                for cue, some in samples.items()
                if cue.name == ASK and some
            }
            for samples in parser.samples
        ]
        self._prompts = [[each for each in some.values() if each.stance == Stance.ASK] for some in profiles]

    def values(self, heard: Heard, parsed: Parsed, named: Sequence[Named]) -> list[Talk]:
        """What the text tells, corrects or reads back. Of two values for one detail, the later counts."""
        if not self._details:
            return []
        asked = heard.asked
        found: dict[str, Talk] = {}
        spans = (*self._listed(parsed, named, asked), *self._named(heard, parsed, asked), *self._shaped(parsed, asked))
        for span, clause in spans:
            detail, told = self._details[span.param], heard.details.get(span.param)
            if detail.owner == heard.role:
                name = TELL if told is None or detail.same(told, span.value) else CORRECT
            elif told is not None and (detail.same(told, span.value) or _reads_back(detail, parsed, span, clause)):
                name = READ_BACK
            else:
                continue
            found[span.param] = Talk(Act(name, (span.param, span.value)), span, clause)
        return list(found.values())

    def _listed(self, parsed: Parsed, named: Sequence[Named], asked: frozenset[str]) -> _Found:
        """Values from a detail's list. A bare "4" that could be a time too goes by what was asked, or by its tag."""
        for mention, clause, denied, _ in named:
            values = [value for value in mention.values if " " in value]
            if len(values) != 1 or denied or mention.doubtful or clause.move in (Move.CHAT, Move.QUESTION):
                continue
            name, at = values[0].split(" ")[0], mention.start - clause.cut.start
            is_likelier = clause.tagged(at, "people") > 1.5 * max(clause.tagged(at, "time"), clause.tagged(at, "money"))
            if len(mention.values) == 1 or name in asked or is_likelier:
                yield self._parser.span(parsed, mention, name, values[0]), clause

    def _named(self, heard: Heard, parsed: Parsed, asked: frozenset[str]) -> _Found:
        was_asked = not asked.isdisjoint(self._names.values())
        is_owner = any(self._details[name].owner == heard.role for name in self._names.values())
        for clause in parsed.clauses if self._names else ():
            addresses = is_owner and clause.move in (Move.NO, Move.THANK, Move.GREET)
            if not addresses and (words := _name_words(parsed, clause, was_asked)):
                for fake, (start, end) in self._name_parts(heard, parsed.text, clause, words).items():
                    if fake in self._names:
                        said = parsed.text[start:end]
                        yield Span(self._names[fake], said.title() if said.islower() else said, start, end), clause

    def _name_parts(self, heard: Heard, text: str, clause: Clause, words: Sequence[_Place]) -> dict[str, _Place]:
        """Which of a name's words are the first name and which the last."""
        if "name" in self._names:
            return {"name": (words[0][0], words[-1][1])}
        if len(words) > 1:
            return {"first_name": words[0], "last_name": (words[1][0], words[-1][1])}
        if not _LAST.isdisjoint(clause.words) or "first" in clause.words:
            return {"first_name" if "first" in clause.words else "last_name": words[0]}

        def unlikeliness(fake: str) -> tuple[bool, ...]:
            told = heard.details.get(self._names[fake], "")
            return told.lower() != text[slice(*words[0])].lower(), self._names[fake] not in heard.asked, bool(told)

        return {min(sorted(self._names), key=unlikeliness): words[0]}

    def _shaped(self, parsed: Parsed, asked: frozenset[str]) -> _Found:
        """Phone numbers, addresses and the like."""
        for name, detail in self._details.items():
            if not detail.words and detail.fake not in _NAMES:
                for start, end in _places(detail, parsed, name in asked):
                    clause = next((each for each in parsed.clauses if each.tokens[-1].end > start), parsed.clauses[-1])
                    yield Span(name, parsed.text[start:end], start, end), clause

    def questions(self, heard: Heard, parsed: Parsed) -> list[Talk]:
        """The details that the text asks for."""
        questions = self._questions[heard.role]
        found: dict[str, Talk] = {}
        for clause in parsed.clauses if questions else ():
            goes_on = any(each.clause.cut.sentence == clause.cut.sentence for each in found.values())
            asks = goes_on or clause.chance(Move.REQUEST, Move.QUESTION) > 0.4
            asks |= "your" in clause.words and clause.chance(Move.PROPOSE, Move.CONDITION, Move.CHECK) > 0.5
            if not asks or any(not each.doubtful for each in parsed.mentions[clause]):
                continue
            likeness = {names: (vectors @ clause.vector).max() for names, vectors in questions.items()}
            best = max(likeness, key=likeness.__getitem__)
            rivals = ((each.vectors @ clause.vector).max() for each in self._prompts[heard.role])
            is_like = likeness[best] >= max([_LIKE_A_QUESTION, *rivals])
            for name in self._called(clause, heard.role) or (best if is_like else ()):
                found[name] = Talk(Act(ASK, (name,)), None, clause)
        return list(found.values())

    def _called(self, clause: Clause, role: int) -> list[str]:
        """The partner's details that a clause calls by name. "Name" alone is the first and the last."""
        theirs = [each for each in self._details.values() if each.owner != role]
        said = {*clause.words, *(("last", "name") if "surname" in clause.words else ())}
        called = [each for each in theirs if set(each.called.lower().split()) - FUNCTION_WORDS <= said]
        if "name" in said and not any(each.fake in _NAMES for each in called):
            called += [each for each in theirs if each.fake in _NAMES]
        if said & {"phone", "mobile"} or ("number" in said and "of" not in said):
            called += [each for each in theirs if each.fake == "phone_number"]
        return [each.name for each in called]


def _reads_back(detail: Detail, parsed: Parsed, span: Span, clause: Clause) -> bool:
    """Whether a value that differs is meant as the partner's, and is not the speaker's own name or number."""
    if detail.fake in _NAMES:
        before = [token.word for token in parsed.tokens if token.start < span.start]
        return not _BEFORE_READ_BACK.isdisjoint(before[-3:]) and "my" not in before[-4:]
    return (
        bool(detail.words) or clause.move == Move.CHECK or ("your" in clause.words and "reference" not in clause.words)
    )


def _places(detail: Detail, parsed: Parsed, was_asked: bool) -> list[_Place]:
    """Where a text may give a detail that has a shape and no list of values."""
    if detail.fake in DISTINCT:
        matches = detail.shape.finditer(parsed.text)
        return [each.span() for each in matches if detail.fake != "phone_number" or _is_phone(each[0])]
    for clause in parsed.substance:
        if (was_asked or detail.called.split()[-1] in clause.words) and clause.chance(*_NO_STATEMENTS) < 0.5:
            start, end = clause.tokens[0].start, clause.tokens[-1].end
            start = lead_in.end() if (lead_in := _LEAD_IN.match(parsed.text, start, end)) else start
            return [(start, end)] if detail.shape.fullmatch(parsed.text[start:end]) else []
    return []


def _is_phone(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= 7 and not re.match(r"\d{4}-\d\d-\d\d", text)


def _name_words(parsed: Parsed, clause: Clause, was_asked: bool) -> list[_Place]:
    """Where the words of a clause's last name stand in the text. "O'Neil" and "Smith-Jones" are one word each."""
    valued = {at for each in parsed.mentions[clause] if not each.doubtful for at in range(each.start, each.end)}
    everyday = load_network().everyday
    found: list[_Place] = []
    for at, token in enumerate(clause.tokens):
        match = _NAME.match(parsed.text, token.start)
        if (
            not match
            or (found and token.start < found[-1][1])
            or token.word in _LAST
            or at + clause.cut.start in valued
        ):
            continue
        follows = bool(found) and parsed.text[found[-1][1] : token.start].isspace()
        is_rare = everyday.get(token.word, 0) < 3
        has_capital = match[0][0].isupper() and token.word not in FUNCTION_WORDS and (at > 0 or is_rare)
        # Each sign that a name is due lowers what the model must show.
        needed = 0.75 - 0.3 * (was_asked or follows) - 0.25 * has_capital - 0.2 * is_rare
        if clause.tagged(at, "name") >= needed - 1e-6:
            found = [*found, match.span()] if follows else [match.span()]
    return found
