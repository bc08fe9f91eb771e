"""One turn of free text. It closes a deal only if it is a plain yes to just what is on the table."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from ...domains import asides
from ...domains.bargain import acts
from ...domains.bargain.issues import OPEN, Issue
from ...domains.record import Span
from ...domains.view import Turn
from ...planner.task import Act
from ..heard import CONDITIONAL, MAX_TEXT, NOT_ALLOWED, NOT_UNDERSTOOD, TWO_READINGS, Reading, Unclear
from ..reading.clauses import Clause
from ..reading.moves import Move
from ..reading.stance import asides_of, assent, is_question, refusal, strongest
from .interests import read_interests
from .shares import read_shares
from .values import Offers, Term, read_values
from .words import Vocabulary, Words

CLOSES = 0.7
"""How sure a yes, or a walking away, must be."""
LIKELY = 0.5

WRONG_READ_BACK = Unclear(
    TWO_READINGS, "That agrees, but names other terms than those offered. Either accept, or make your own offer."
)
_CONDITIONAL = Unclear(CONDITIONAL, "That comes with a condition that is not one of the issues. Say it without.")
_NO_MOVE = Unclear(
    NOT_UNDERSTOOD, "That was not understood. Make an offer, accept, refuse, or say what matters to you."
)


class Spoken(NamedTuple):
    """A text, with what both sides know as it is said."""

    role: int
    text: str
    issues: Sequence[Issue]
    """With the scenario's counts."""
    history: Sequence[Turn] = ()
    on_table: Act | None = None
    """The whole offer that the speaker could accept."""


class FreeText:
    """One turn that no template gives."""

    def __init__(self, spoken: Spoken, role: str, vocabulary: Vocabulary, clauses: Sequence[Clause]) -> None:
        self._spoken, self._role, self._vocabulary, self._clauses = spoken, role, vocabulary, clauses
        self._words = vocabulary.mark(spoken.text)
        self._offers = [
            (turn.role == role, act) for turn in spoken.history for act in turn.acts if act.name == acts.OFFER
        ]

    def _latest(self, *own: bool) -> list[str]:
        values = [OPEN] * len(self._spoken.issues)
        for is_own, act in self._offers:
            values = [
                old if new == OPEN or is_own not in own else new for old, new in zip(values, act.args, strict=True)
            ]
        return values

    def _interests(self, offered: Collection[int]) -> list[Act]:
        opening = not any(act.args for turn in self._spoken.history if turn.role == self._role for act in turn.acts)
        return read_interests(self._words, self._spoken.issues, offered, opening)

    def _topic(self) -> int | None:
        """The issue that the last two turns named last."""
        texts = (self._vocabulary.mark(turn.text[:MAX_TEXT]) for turn in self._spoken.history[:-3:-1])
        return next((min(word.issues) for words in texts for word in reversed(words) if word.names), None)

    def _clause_of(self, term: Term) -> Clause | None:
        return next((each for each in self._clauses if each.tokens[0].start <= term.start < each.tokens[-1].end), None)

    @cached_property
    def _terms(self) -> list[Term] | Unclear:
        role, _, issues, _, _ = self._spoken
        offers = Offers(self._latest(True), self._latest(False), self._latest(True, False))
        values, shares = (
            read_values(self._words, issues, offers),
            read_shares(self._words, issues, role, offers, self._topic),
        )
        if isinstance(values, Unclear):
            return values
        if isinstance(shares, Unclear):
            return shares
        terms = {term.issue: term for term in (*values, *shares)}.values()
        return [term for term in terms if not (clause := self._clause_of(term)) or clause.chance(Move.STALL) < CLOSES]

    def _offer(self, terms: Sequence[Term]) -> Reading:
        issues, named = self._spoken.issues, {term.issue: term.value for term in terms}
        words = self._words
        keeps = any(
            "same" in words[at].cues and any("rest" in words[other].cues for other in words.around(at))
            for at in range(len(words))
        )
        others = self._latest(True, False) if keeps else [OPEN] * len(issues)
        offer = Act(acts.OFFER, tuple(named.get(number, other) for number, other in enumerate(others)))
        spans = sorted((Span(issues[term.issue].name, *term[1:]) for term in terms), key=lambda span: span.start)
        alone = [span for span in spans if sum(other.start == span.start for other in spans) == 1]
        return Reading.of([*self._interests(named), offer], alone or spans[:1])

    def reading(self) -> Reading | Unclear:
        terms = self._terms
        if isinstance(terms, Unclear):
            return terms
        return self._with_terms(terms) if terms else self._without_terms()

    def _with_terms(self, terms: Sequence[Term]) -> Reading | Unclear:
        clauses, words, on_table, offer = self._clauses, self._words, self._spoken.on_table, self._offer(terms)
        naming = [clause for clause in map(self._clause_of, terms) if clause]
        sentences = {clause.cut.sentence for clause in naming}
        others = [clause for clause in clauses if clause not in naming]
        conditions = [each for each in others if each.chance(Move.CONDITION) > CLOSES and not self._has_number(each)]
        if offer.act and acts.is_whole(offer.act) and any(each.cut.sentence in sentences for each in conditions):
            return _CONDITIONAL
        if on_table is None:
            return offer
        if all(on_table.args[term.issue] == term.value for term in terms):
            # "95k is fine" agrees to one term, and "Deal, 95k it is" to the offer.
            says_yes = len(terms) == len(on_table.args) or self._says_deal(others)
            if (
                says_yes
                and not any(map(is_question, naming))
                and assent(clauses, naming, strict=True) >= CLOSES
                and not self._holds_back(terms)
            ):
                return Reading.of([acts.ACCEPT], offer.spans)
            if conditions:
                return _CONDITIONAL
            if refusal(clauses) > LIKELY:
                return Reading.of([acts.REJECT])
            if strongest(clauses, Move.CHECK) > LIKELY or all(clause.cut.asks for clause in naming):
                return Reading.of([asides.ASK_AGAIN])
            return Reading.of([asides.WAIT]) if strongest(clauses, Move.STALL) > LIKELY else offer
        counters = words.has("if") or words.has("counter") or refusal(others) > LIKELY
        confirms = strongest(clauses, Move.CHECK) > CLOSES or (
            self._says_deal(others) and not any(map(is_question, naming))
        )
        return WRONG_READ_BACK if confirms and not counters else offer

    def _inside(self, clause: Clause) -> Words:
        return Words(word for word in self._words if clause.tokens[0].start <= word.start < clause.tokens[-1].end)

    def _says_deal(self, clauses: Sequence[Clause]) -> bool:
        bare = (words for clause in clauses if not clause.cut.asks and len(words := self._inside(clause)) == 1)
        return strongest(clauses, Move.YES, Move.DONE) > CLOSES or any("deal" in words[0].cues for words in bare)

    def _has_number(self, clause: Clause) -> bool:
        """Of items, the other side's share often has a clause of its own."""
        return any(word.names for word in self._inside(clause)) and bool(clause.quantities)

    def _holds_back(self, terms: Sequence[Term]) -> bool:
        """Whether a yes comes with something about the issues that is not among its terms."""
        words, issues = self._words, self._spoken.issues
        read, divides = {term.start for term in terms}, any(issue.counts for issue in issues)
        for word in words:
            counts = word.number is not None and word.text != "one" and not (divides and terms)
            if (word.values or counts) and word.start not in read:
                return True
        if any(
            clause.chance(Move.YES, Move.OK) > LIKELY and self._inside(clause).has("not") for clause in self._clauses
        ):
            return True
        about = [clause for clause in self._clauses if any(word.names for word in self._inside(clause))]
        if not about or len(terms) == len(issues):
            return False
        return (
            words.has("if") or words.has("counter") or words.has("more") or any(each.cut.asks for each in self._clauses)
        )

    def _without_terms(self) -> Reading | Unclear:
        clauses, (*_, history, on_table) = self._clauses, self._spoken
        interests = self._interests(())
        last = next((turn for turn in reversed(history) if turn.act), None)
        offered = (
            next((act for act in last.acts if act.name == acts.OFFER), None)
            if last and last.role != self._role
            else None
        )
        general = [clause for clause in clauses if not any(word.names for word in self._inside(clause))]
        yes = assent(clauses, strict=True) * (strongest(general, Move.YES, Move.OK, Move.DONE) > LIKELY)
        if yes >= CLOSES and not self._holds_back(()):
            if on_table:
                return Reading.of([acts.ACCEPT], confidence=yes)
            if offered:  # It agrees to these terms, and the rest is still open.
                return Reading.of([*interests, offered])
        if (
            strongest(clauses, Move.CONDITION) > LIKELY
            and strongest(clauses, Move.YES, Move.OK, Move.DONE) > LIKELY
            and on_table
        ):
            return _CONDITIONAL
        if (
            strongest(clauses, Move.LEAVE) >= CLOSES
            and self._words.has("leave")
            and strongest(clauses, Move.CONDITION, Move.PROPOSE, Move.YES) < LIKELY
            and not self._words.has("if")
            and not self._words.has("or")
        ):
            return Reading.of([acts.WALK_AWAY])
        own = [act for is_own, act in self._offers if is_own]
        if strongest(clauses, Move.INSIST) > LIKELY and own and not interests:
            return Reading.of([acts.HOLD, own[-1]])
        if (on_table or offered) and refusal(clauses) > LIKELY:
            return Reading.of([acts.REJECT, *interests])
        if interests:
            return Reading.of(interests)
        if (
            yes >= CLOSES
            and not on_table
            and strongest(clauses, Move.YES, Move.DONE) >= CLOSES
            and not (last and last.role != self._role)
        ):
            return Unclear(NOT_ALLOWED, "There is no offer to accept. Make one.")
        if (
            on_table
            and strongest(clauses, Move.YES, Move.DONE) > LIKELY
            and strongest(clauses, Move.STALL, Move.CHECK) < LIKELY
        ):
            return Unclear(
                TWO_READINGS, "That may or may not accept the offer. Accept plainly, or make your own offer."
            )
        idle = asides_of(clauses) or [asides.ACKNOWLEDGE] * (yes >= CLOSES)
        return Reading.of(idle) if idle else _NO_MOVE

    def guesses(self) -> list[Reading]:
        terms, clauses = self._terms, self._clauses
        chances = [
            (strongest(clauses, Move.YES, Move.OK, Move.DONE), acts.ACCEPT),
            (refusal(clauses), acts.REJECT),
            (strongest(clauses, Move.LEAVE), acts.WALK_AWAY),
        ]
        offers = [self._offer(terms)] if terms and not isinstance(terms, Unclear) else []
        return offers + [
            Reading.of([act], confidence=chance)
            for chance, act in sorted(chances, key=lambda each: -each[0])
            if chance > 0.2
        ]
