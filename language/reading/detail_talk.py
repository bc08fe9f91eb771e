"""Talk about details in free text: telling, correcting, reading back and asking."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...domains import Domain
from ...domains.asides import ASK, CORRECT, READ_BACK, TELL
from ...domains.details.detail import Detail
from ...domains.record import Span
from ...planner.task import Act
from ..heard import Heard
from .binding import Named
from .clauses import Clause
from .moves import Move
from .parsing import Parsed, Parser
from .profiles import asking_cues
from .tokens import FUNCTION_WORDS, word_set

_NAMES = ("first_name", "last_name", "name")
_DISTINCT = ("email", "iban")
"""Their shape alone shows what they are."""
_LAST = word_set("last surname family mr mrs ms dr")
_BEFORE_READ_BACK = word_set("under name mr mrs ms dr for")
_NAME = re.compile(r"[^\W\d_]+(?:['\u2019-](?!s\b)[^\W\d_]+)*")
_LEAD_IN = re.compile(r".*\b(?:is|it['\u2019]s|in|at|from)\s+|", re.IGNORECASE)
_LIKE_A_QUESTION = 0.5


class Talk(NamedTuple):
    act: Act
    span: Span | None
    clause: Clause


class DetailReader:
    def __init__(self, domain: Domain, parser: Parser) -> None:
        self._details, self._parser = domain.details.by_name, parser
        self._questions = [asking_cues(parser, role) for role in (0, 1)]

    def values(self, heard: Heard, parsed: Parsed, named: Sequence[Named]) -> list[Talk]:
        """What the text tells, corrects or reads back. Of two values for one detail, the later counts."""
        last = heard.history[-1].acts if heard.history else ()
        asked = {act.args[0] for act in last if act.name in (ASK, READ_BACK)}
        found: dict[str, Talk] = {}
        for span, clause in (
            *self._listed(parsed, named),
            *self._names(heard, parsed, asked),
            *self._shaped(heard, parsed, asked),
        ):
            detail, told = self._details[span.param], heard.details.get(span.param)
            if detail.owner == heard.role:
                name = TELL if told is None or detail.same(told, span.value) else CORRECT
            elif told is not None and (detail.same(told, span.value) or self._reads_back(detail, parsed, span, clause)):
                name = READ_BACK
            else:
                continue
            found[span.param] = Talk(Act(name, (span.param, span.value)), span, clause)
        return list(found.values())

    def _reads_back(self, detail: Detail, parsed: Parsed, span: Span, clause: Clause) -> bool:
        """Whether a value that differs is meant as the partner's, and is not the speaker's own name or number."""
        before = [token.word for token in parsed.tokens if token.start < span.start]
        if detail.words:
            return True
        if detail.fake in _NAMES:
            return not _BEFORE_READ_BACK.isdisjoint(before[-3:]) and "my" not in before[-4:]
        return "your" in clause.words or clause.move == Move.CHECK

    def _listed(self, parsed: Parsed, named: Sequence[Named]) -> Iterator[tuple[Span, Clause]]:
        for each in named:
            mention = each.mention
            if len(mention.values) == 1 and not each.denied and not mention.doubtful and each.clause.move != Move.CHAT:
                (value,) = mention.values
                if " " in value:
                    yield self._parser.span(parsed, mention, value.split(" ")[0], value), each.clause

    def _names(self, heard: Heard, parsed: Parsed, asked: set[str]) -> Iterator[tuple[Span, Clause]]:
        wanted = {detail.fake: name for name, detail in self._details.items() if detail.fake in _NAMES}
        was_asked = not asked.isdisjoint(wanted.values())
        for clause in parsed.clauses if wanted else ():
            if (
                clause.move in (Move.NO, Move.THANK, Move.GREET)
                and self._details[next(iter(wanted.values()))].owner == heard.role
            ):
                continue
            words = _name_words(parsed, clause, was_asked)
            if not words:
                continue
            if "name" in wanted:
                parts = {"name": (words[0][0], words[-1][1])}
            elif len(words) > 1:
                parts = {"first_name": words[0], "last_name": (words[1][0], words[-1][1])}
            else:
                told = {fake: heard.details.get(name) for fake, name in wanted.items()}
                same = [
                    fake
                    for fake, value in told.items()
                    if value and value.lower() == parsed.text[slice(*words[0])].lower()
                ]
                cued = ["last_name"] if _LAST & set(clause.words) else ["first_name"] if "first" in clause.words else []
                open_ = sorted(wanted, key=lambda fake: (wanted[fake] not in asked, told[fake] is not None, fake))
                parts = {(cued or same or open_)[0]: words[0]}
            for fake, (start, end) in parts.items():
                if fake in wanted:
                    yield Span(wanted[fake], parsed.text[start:end], start, end), clause

    def _shaped(self, heard: Heard, parsed: Parsed, asked: set[str]) -> Iterator[tuple[Span, Clause]]:
        """Phone numbers, addresses and the like."""
        for name, detail in self._details.items():
            if detail.words or detail.fake in _NAMES:
                continue
            places: list[tuple[int, int]] = []
            if detail.fake == "phone_number" or detail.fake in _DISTINCT:
                matches = detail.shape.finditer(parsed.text)
                places = [each.span() for each in matches if detail.fake in _DISTINCT or _is_phone(each[0])]
            elif said := [
                each for each in parsed.substance if name in asked or detail.called.split()[-1] in each.words
            ]:
                start, end = said[0].tokens[0].start, said[0].tokens[-1].end
                start = _LEAD_IN.match(parsed.text, start, end).end()  # pyright: ignore[reportOptionalMemberAccess]
                is_statement = (
                    said[0].chance(Move.QUESTION, Move.REQUEST, Move.STALL, Move.NO, Move.CHECK, Move.OK, Move.YES)
                    < 0.5
                )
                places = [(start, end)] if is_statement and detail.shape.fullmatch(parsed.text[start:end]) else []
            for start, end in places:
                clause = next((each for each in parsed.clauses if each.tokens[-1].end > start), parsed.clauses[-1])
                yield Span(name, parsed.text[start:end], start, end), clause

    def questions(self, heard: Heard, parsed: Parsed, rivals: Sequence[float]) -> list[Talk]:
        """What the text asks for. `rivals` holds, for each clause, its likeness to the allowed moves' wordings."""
        cues = self._questions[heard.role]
        found: dict[str, Talk] = {}
        for at, (clause, rival) in enumerate(zip(parsed.clauses, rivals, strict=True)):
            goes_on = bool(found) and parsed.clauses[at - 1].cut.sentence == clause.cut.sentence
            if not cues or (
                clause.chance(Move.REQUEST, Move.QUESTION) < 0.4 and not goes_on and "your" not in clause.words
            ):
                continue
            if clause.chance(Move.DONE, Move.THANK, Move.BYE, Move.NO) > 0.5 or any(
                not each.doubtful for each in parsed.mentions[clause]
            ):
                continue
            likeness = {cue: float((vectors @ clause.vector).max()) for cue, vectors in cues.items()}
            best = max(likeness, key=likeness.__getitem__)
            names = self._called(clause, heard.role)
            if likeness[best] >= max(_LIKE_A_QUESTION, rival) and not names:
                names = list(best.details)
            found |= {name: Talk(Act(ASK, (name,)), None, clause) for name in names}
        return list(found.values())

    def _called(self, clause: Clause, role: int) -> list[str]:
        """The partner's details that a clause calls by name. "Name" alone is the first and the last."""
        called = {
            name: set(each.called.lower().split()) - FUNCTION_WORDS
            for name, each in self._details.items()
            if each.owner != role
        }
        said = set(clause.words)
        whole = [name for name, words in called.items() if words <= said]
        if "name" in said and not any("name" in called[name] for name in whole):
            whole += [name for name in called if self._details[name].fake in _NAMES]
        return whole + [
            name
            for name in called
            if self._details[name].fake == "phone_number" and said & {"phone", "mobile"} and name not in whole
        ]


def _is_phone(text: str) -> bool:
    return sum(map(str.isdigit, text)) >= 7 and not re.fullmatch(r"\d{4}-\d\d-\d\d.*", text)


def _name_words(parsed: Parsed, clause: Clause, was_asked: bool) -> list[tuple[int, int]]:
    """Where the words of the last name in a clause stand in the text. "O'Neil" and "Smith-Jones" are one word each."""
    valued = {at for each in parsed.mentions[clause] if not each.doubtful for at in range(each.start, each.end)}
    found: list[tuple[int, int]] = []
    for at, token in enumerate(clause.tokens):
        match = _NAME.match(parsed.text, token.start)
        if not match or (found and token.start < found[-1][1]) or (at + clause.cut.start in valued and not was_asked):
            continue
        follows = bool(found) and parsed.text[found[-1][1] : token.start].isspace()
        is_capital = (
            match[0][0].isupper() and token.word not in FUNCTION_WORDS | _LAST and (at > 0 or len(clause.words) < 3)
        )
        needed = (
            0.0
            if is_capital and (follows or (was_asked and at > 0))
            else 0.1
            if is_capital and was_asked
            else 0.3
            if was_asked or follows
            else 0.6
        )
        if clause.tagged(at, "name") >= needed and token.word not in _LAST:
            found = [*found, match.span()] if follows else [match.span()]
    return found
