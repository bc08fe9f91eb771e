"""Text that no template gives, read as moves, details and asides."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from ...domains import Domain, asides
from ...domains.record import Span
from ...planner.task import Act
from ..heard import NOT_ON_OFFER, TWO_READINGS, Allowed, Heard, Reading, Unclear
from .binding import Named, named_in
from .candidates import Candidate, Weigher, not_on_offer, why_none
from .detail_talk import DetailReader, Talk
from .exact import TemplateReader
from .moves import COURTESIES, Move
from .parsing import Parsed, Parser
from .profiles import Stance, learn_profiles
from .quantities import find_quantities
from .references import Earlier, resolve
from .stance import asides_of, is_idle, strongest
from .tokens import tokenize

MARGIN = 0.06
"""By how much the best move must beat one with another effect."""

_CLEARLY = 0.8
_MOST_MOVES = 4
_MOST_COURTESIES = 4
_MOST_CUT = 8
"""A text of more clauses is not cut into several moves."""

_Agreed = Mapping[str, Collection[str]]


class _Turn(NamedTuple):
    """One text while it is being read."""

    heard: Heard
    parsed: Parsed
    agreed: _Agreed


class FreeTextReader:
    def __init__(self, domain: Domain, templates: TemplateReader) -> None:
        self._domain, self._templates = domain, templates
        self.parser = Parser(domain)
        self.profiles = learn_profiles(domain, self.parser)
        self._weighers = [Weigher(self.parser, each) for each in self.profiles]
        self._details = DetailReader(domain, self.parser)

    def read(self, heard: Sequence[Heard]) -> list[Reading | Unclear]:
        texts = self.parser.parse([each.text for each in heard])
        return [self._read(each, parsed) for each, parsed in zip(heard, texts, strict=True)]

    def alternatives(self, heard: Heard) -> list[Reading]:
        """Each single move that the text gives any ground for, likeliest first."""
        (parsed,) = self.parser.parse([heard.text])
        if not parsed.clauses:
            return []
        turn = self._turn(heard, parsed)
        found = self._weighers[heard.role].weigh(turn.parsed, named_in(turn.parsed), heard.allowed, turn.agreed)
        return [
            Reading.of([each.act], self._spans(parsed, each), confidence=each.support)
            for each in found
            if not each.flaw
        ]

    def contradiction(self, role: int, reading: Reading, acts: Sequence[Act]) -> str | None:
        """What a text's reading says that clearly goes against the acts that its speaker named."""
        said, named = reading.act, [act for act in acts if act.kind == "move"]
        if reading.broke or not said or reading.confidence < _CLEARLY or said in named:
            return reading.broke
        profiles = self.profiles[role]
        for act in named:
            stances = [set(profiles[each.name].stances) if each.name in profiles else set() for each in (act, said)]
            agree = (Stance.YES in stances[0]) == (Stance.YES in stances[1])
            if agree and (
                not reading.spans or {span.value for span in reading.spans} <= {v for a in acts for v in a.args}
            ):
                return None
        return f"its words say {said}"

    def _read(self, heard: Heard, parsed: Parsed) -> Reading | Unclear:
        if not parsed.clauses:
            return Unclear()
        if reading := self._template_among_courtesies(heard, parsed):
            return reading
        turn = self._turn(heard, parsed)
        parsed, named = turn.parsed, named_in(turn.parsed)
        told, asked = self._talk(heard, parsed, named)
        told_at = [each.span for each in told if each.span]
        named = [
            each
            for each in named
            if not any(s.start <= parsed.tokens[each.mention.start].start < s.end for s in told_at)
        ]
        moves = self._moves(turn, parsed, named, heard.allowed, ())
        if isinstance(moves, Unclear) and moves.code == NOT_ON_OFFER:
            return moves
        if isinstance(moves, Unclear) or not moves:
            return self._without_move(turn, named, [*told, *asked], moves or None)
        if asked and {each.act.args[0] for each in asked} & set(
            self._domain.details.needs.get(moves[-1].act.name, ())
        ) - set(heard.details):
            return self._without_move(turn, named, [*told, *asked], None)
        if doubt := self._other_day(turn, moves[-1]):
            return doubt
        idle = [each for each in parsed.clauses if each not in [talk.clause for talk in asked]]
        said = {aside for aside in asides_of(idle) if _goes_with(aside, moves[-1])}
        before = [asides.GREET] * (asides.GREET in said) + [each.act for each in told]
        after = [each.act for each in asked] + [each for each in asides.ASIDES if each in said - {asides.GREET}]
        spans = [*told_at, *(span for each in moves for span in self._spans(parsed, each))]
        return Reading.of(
            [*before, *(each.act for each in moves), *after],
            sorted(spans, key=lambda span: span.start),
            confidence=min(each.support for each in moves),
            broke=next((each.broke for each in moves if each.broke), None),
        )

    def _template_among_courtesies(self, heard: Heard, parsed: Parsed) -> Reading | None:
        """The reading of template wording to which greetings, forms of address or closing remarks were added."""
        extras = [
            each
            for each in parsed.clauses
            if each.chance(*COURTESIES) > 0.5 and not any(not m.doubtful for m in parsed.mentions[each])
        ]
        extras = extras if len(extras) <= _MOST_COURTESIES else [*extras[:2], *extras[-2:]]
        for count in range(1, len(extras) + (len(extras) < len(parsed.clauses))):
            for dropped in combinations(extras, count):
                text = heard.text
                for clause in dropped:
                    start, end = clause.tokens[0].start, clause.tokens[-1].end
                    end = (
                        parsed.tokens[clause.cut.end].end
                        if clause.cut.asks and clause.move in (Move.GREET, Move.MORE)
                        else end
                    )
                    text = text[:start] + " " * (end - start) + text[end:]
                if isinstance(found := self._templates.read(heard, text), Reading) and found.act:
                    return Reading.of(found.acts, found.spans)
        return None

    def _turn(self, heard: Heard, parsed: Parsed) -> _Turn:
        earlier = cache(partial(self._earlier, heard))
        mentions = {each: resolve(each, some, self.parser.values, earlier) for each, some in parsed.mentions.items()}
        return _Turn(heard, Parsed(parsed.text, parsed.tokens, parsed.clauses, mentions), self._agreed(heard))

    def _agreed(self, heard: Heard) -> _Agreed:
        """By family, the values of the last two moves or, if those have none, of all earlier ones."""
        family = self.parser.values.family
        moves = [act for turn in heard.history for act in turn.acts if act.kind == "move"]
        agreed: dict[str, set[str]] = {}
        for some in (moves, moves[-2:]):
            found: dict[str, set[str]] = {}
            for value in (value for act in some for value in act.args if value in family):
                found.setdefault(family[value], set()).add(value)
            agreed |= found
        for value in () if moves else self._given(heard):
            agreed.setdefault(family[value], set()).add(value)
        return agreed

    def _given(self, heard: Heard) -> Iterator[str]:
        """The values that the allowed moves show to be on the table."""
        for name, acts in heard.allowed.items():
            if acts and (profile := self.profiles[heard.role].get(name)):
                holders = self._weighers[heard.role].choices(acts).holders
                yield from (
                    value
                    for each, some in zip(profile.parameters, holders, strict=True)
                    if each.given and len(some) == 1
                    for value in some
                )

    def _earlier(self, heard: Heard) -> Earlier:
        family, role = self.parser.values.family, self._domain.roles[heard.role]
        latest, own = {family[value]: value for value in self._given(heard)}, {}
        for turn in heard.history:
            said = {family[value]: value for act in turn.acts if act.kind == "move" for value in act.args}
            latest |= said
            own |= said if turn.role == role else {}
        last = [turn.text for turn in heard.history if turn.role != role][-1:]
        named = [each for parsed in self.parser.parse(last) for each in named_in(parsed) if not each.denied]
        return Earlier(latest, own, [min(each.mention.values) for each in named if len(each.mention.values) == 1])

    def _talk(self, heard: Heard, parsed: Parsed, named: Sequence[Named]) -> tuple[list[Talk], list[Talk]]:
        if not self._domain.details:
            return [], []
        profiles = [each for name, each in self.profiles[heard.role].items() if each.stance == Stance.ASK]
        rivals = [
            max((float((each.vectors @ clause.vector).max()) for each in profiles), default=0.0)
            for clause in parsed.clauses
        ]
        return self._details.values(heard, parsed, named), self._details.questions(heard, parsed, rivals)

    def _moves(
        self, turn: _Turn, parsed: Parsed, named: Sequence[Named], allowed: Allowed, before: tuple[Act, ...]
    ) -> list[Candidate] | Unclear:
        """The moves that a part of a text makes, after the turn's earlier ones."""
        whole = self._best(turn, parsed, named, allowed, goes_on=bool(before))
        then = turn.heard.then
        if then is None or len(before) + 1 == _MOST_MOVES or len(parsed.clauses) > _MOST_CUT:
            return whole
        best = whole if isinstance(whole, list) else []
        for cut in range(len(parsed.clauses), 0, -1):
            first = parsed.part(parsed.clauses[:cut])
            own = [each for each in named if each.clause in first.mentions]
            found = whole if cut == len(parsed.clauses) else self._best(turn, first, own, allowed, goes_on=bool(before))
            if isinstance(found, Unclear) or not found or not (following := then((*before, found[0].act))):
                continue
            move, rest = found[0], parsed.clauses[cut:]
            if move.profile.stance == Stance.YES and any(
                each.cut.contrasts or each.chance(Move.CONDITION, Move.STALL) > 0.4 for each in rest
            ):
                continue
            spare = [each for each in named if each not in move.binding.named.values()]
            # One clause may make two moves: "a table for four at 7", "130, final offer".
            shared = [
                each
                for each in parsed.clauses[:cut]
                if each.move == Move.INSIST or any(s.clause is each for s in spare)
            ]
            if remaining := [*shared, *rest]:
                spare = [each for each in spare if each.clause in remaining]
                agreed = {**turn.agreed, **{self.parser.values.family[value]: {value} for value in move.act.args}}
                later = self._moves(
                    turn._replace(agreed=agreed), parsed.part(remaining), spare, following, (*before, move.act)
                )
                if isinstance(later, list) and later and _coverage([move, *later]) > _coverage(best):
                    best = [move, *later]
                elif (
                    isinstance(later, Unclear) and later.code == NOT_ON_OFFER and move.profile.stance == Stance.PROPOSE
                ):
                    return later
        return best or whole

    def _best(
        self, turn: _Turn, parsed: Parsed, named: Sequence[Named], allowed: Allowed, *, goes_on: bool
    ) -> list[Candidate] | Unclear:
        """The one move that fits best, or none. A move that `goes_on` after another must say something new."""
        found = self._weighers[turn.heard.role].weigh(parsed, named, allowed, turn.agreed)
        if goes_on:
            found = [each for each in found if each.profile.stance == Stance.PROPOSE or each.support > 0.8]
        if not found:
            return []
        sound = [each for each in found if not each.flaw]
        flawed = [(each, each.flaw) for each in found if each.flaw]
        # A value that is not on offer says more than a missing one, and it spoils a reading that passes over it.
        wrong = next(
            (flaw for each, flaw in flawed if flaw.code == NOT_ON_OFFER and each.profile.stance == Stance.PROPOSE), None
        )
        if not sound or (wrong and sound[0].strays and not sound[0].broke):
            return wrong or next((flaw for _, flaw in flawed if flaw.code == NOT_ON_OFFER), flawed[0][1])
        best = sound[0]
        if flawed and best.support < _CLEARLY and flawed[0][0].score > best.score + 0.2 and not best.binding.named:
            return flawed[0][1]
        for rival in sound[1:]:
            if best.score - rival.score < MARGIN and self._excludes(turn.heard.role, best, rival):
                one, other = (self._domain.wording(turn.heard.role, each.act) for each in (best, rival))
                return Unclear(TWO_READINGS, f'That could mean "{one}" or "{other}". Say which.')
        return [best]

    def _excludes(self, role: int, one: Candidate, other: Candidate) -> bool:
        """Whether two readings differ in effect, and do not just take up different values of the text."""
        if other.act.name in self._templates.synonyms[role].get(one.act.name, ()) and one.act.args == other.act.args:
            return False
        first, second = ({each.mention for each in some.binding.named.values()} for some in (one, other))
        return not (
            one.profile.stance == other.profile.stance == Stance.PROPOSE
            and first
            and second
            and first.isdisjoint(second)
        )

    def _without_move(
        self, turn: _Turn, named: Sequence[Named], talk: Sequence[Talk], flaw: Unclear | None
    ) -> Reading | Unclear:
        heard, parsed = turn.heard, turn.parsed
        rest = [each for each in parsed.clauses if each not in [some.clause for some in talk]]
        said = asides_of(rest)
        if talk:
            spans = sorted((each.span for each in talk if each.span), key=lambda span: span.start)
            return Reading.of(
                [*(each for each in said if each != asides.CHAT), *(each.act for each in talk)], spans, confidence=0.8
            )
        if wrong := [
            each
            for each in named
            if not each.mention.values and not each.mention.doubtful and not each.in_passing and not each.denied
        ]:
            return not_on_offer(parsed, wrong[0])
        is_check = strongest(rest, Move.CHECK) > 0.5 or all(
            each.cut.asks and parsed.mentions[each] for each in parsed.substance
        )
        if is_check and all(
            any(each.mention.values & set(turn.agreed.get(name, ())) for name in each.mention.families)
            for each in named
            if not each.mention.doubtful
        ):
            return Reading.of([asides.ASK_AGAIN])
        if not heard.allowed and strongest(rest, Move.YES) > 0.5:
            return Reading.of([asides.ACKNOWLEDGE])
        if said and (all(map(is_idle, rest)) or asides.WAIT in said) and not (flaw and asides.WAIT not in said):
            return Reading.of(said)
        return flaw or why_none(
            parsed, [each for name, each in self.profiles[heard.role].items() if heard.allowed.get(name)]
        )

    def _other_day(self, turn: _Turn, move: Candidate) -> Unclear | None:
        """In a domain whose moves name no day, a yes must not name another one than the talk has."""
        values = self.parser.values
        if move.profile.stance != Stance.YES or any("date" in senses for senses in values.senses.values()):
            return None
        texts = [self._domain.about, *(each.text for each in turn.heard.history)]
        for clause in turn.parsed.clauses:
            for each in clause.quantities if clause.move in (Move.DONE, Move.YES, Move.HAVE) else ():
                if each.date and not any(
                    m.start <= clause.cut.start + each.start < m.end for m in turn.parsed.mentions[clause]
                ):
                    days = [
                        q.date for text in texts for q in find_quantities([t.word for t in tokenize(text)]) if q.date
                    ]
                    if days and not any(map(each.date.agrees, days)) and not move.broke:
                        said = turn.parsed.text[clause.tokens[each.start].start : clause.tokens[each.end - 1].end]
                        return Unclear(NOT_ON_OFFER, f'"{said}" is not the day that was asked for.')
        return None

    def _spans(self, parsed: Parsed, move: Candidate) -> list[Span]:
        parameters = move.profile.parameters
        return [
            self.parser.span(parsed, each.mention, parameters[at].name, move.act.args[at])
            for at, each in move.binding.named.items()
        ]


def _coverage(moves: Sequence[Candidate]) -> float:
    """How much of a text a sequence of moves accounts for."""
    return sum(each.support + 0.5 * len(each.binding.named) - 0.4 for each in moves)


def _goes_with(aside: Act, move: Candidate) -> bool:
    """Whether an aside is said besides a move, and is not just how that move is worded."""
    if aside == asides.QUESTION:
        return move.profile.stance in (Stance.YES, Stance.NO) and move.profile.usual.isdisjoint(
            [Move.QUESTION, Move.MORE, Move.REQUEST]
        )
    return aside == asides.GREET or (
        aside in (asides.THANK, asides.BYE) and move.profile.stance not in (Stance.CLOSE, Stance.LEAVE)
    )
