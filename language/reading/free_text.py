"""Text that no template gives, read as moves, details and asides."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

from ...domains import Domain, asides
from ...domains.record import Span
from ...planner.task import Act
from ..heard import NOT_ON_OFFER, Heard, Reading, Unclear
from .binding import named_in
from .candidates import Candidate, Weigher
from .context import Context
from .detail_talk import DetailReader, Talk
from .exact import TemplateReader
from .flaws import not_on_offer, why_none
from .moves import COURTESIES, Move
from .parsing import Parsed, Parser
from .profiles import Stance, learn_profiles
from .references import resolve
from .sequences import CLEARLY, Part, Sequencer
from .stance import asides_of, is_idle, sets_terms, strongest

_REFUSALS = frozenset([Stance.NO, Stance.LEAVE])
_MOST_COURTESIES = 4
_DETAILS_CONFIDENCE = 0.7
"""Of a reading that holds only details. Too low for a violation, so a name that was misheard is asked for again."""


class FreeTextReader:
    def __init__(self, domain: Domain, templates: TemplateReader) -> None:
        self._domain, self._templates = domain, templates
        self.parser = Parser(domain)
        self.profiles = learn_profiles(domain, self.parser)
        self._weighers = [Weigher(self.parser.values, each) for each in self.profiles]
        self._contexts = [Context(domain, self.parser, each) for each in self._weighers]
        self._sequencers = [Sequencer(domain, each, templates.synonyms[n]) for n, each in enumerate(self._weighers)]
        self._details = DetailReader(domain, self.parser, self.profiles)

    def read(self, heard: Sequence[Heard]) -> list[Reading | Unclear]:
        texts = self.parser.parse([each.text for each in heard])
        return [
            (self._template_among_courtesies(each, parsed) or self._read(each, parsed)) if parsed.clauses else Unclear()
            for each, parsed in zip(heard, texts, strict=True)
        ]

    def alternatives(self, heard: Heard) -> list[Reading]:
        """Each single move that the text gives any ground for, likeliest first."""
        (parsed,) = self.parser.parse([heard.text])
        if not parsed.clauses:
            return []
        parsed, named, allowed, agreed, _ = self._part(heard, parsed)
        found = self._weighers[heard.role].weigh(parsed, named, allowed, agreed, least=0.05)
        return [Reading.of([c.act], self._spans(parsed, c), confidence=c.support) for c in found if not c.flaw]

    def contradiction(self, role: int, reading: Reading, acts: Sequence[Act]) -> str | None:
        """What a text's reading says that clearly goes against the acts that its speaker named."""
        if reading.broke or not reading.act or reading.confidence < CLEARLY or reading.act in acts:
            return reading.broke

        def stances(acts: Iterable[Act]) -> set[Stance]:
            return {self.profiles[role][act.name].stance for act in acts if act.name in self.profiles[role]}

        said, named = stances(reading.acts), stances(acts)
        reverses = (Stance.YES in said - named) if Stance.YES in said else Stance.YES in named and said <= _REFUSALS
        has_other_value = not {span.value for span in reading.spans} <= {value for act in acts for value in act.args}
        return f"its words say {reading.act}" if reverses or has_other_value else None

    def _template_among_courtesies(self, heard: Heard, parsed: Parsed) -> Reading | None:
        """The reading of template wording to which greetings, forms of address or closing remarks were added."""
        for text in _without_courtesies(parsed):
            if isinstance(found := self._templates.read(heard, text), Reading) and found.act:
                return Reading.of(found.acts, found.spans)
        return None

    def _part(self, heard: Heard, parsed: Parsed) -> Part:
        """The whole text, with its references resolved."""
        context = self._contexts[heard.role]
        earlier = cache(partial(context.earlier, heard))
        mentions = {each: resolve(each, some, self.parser.values, earlier) for each, some in parsed.mentions.items()}
        parsed = Parsed(parsed.text, parsed.tokens, parsed.clauses, mentions)
        return Part(parsed, named_in(parsed), heard.allowed, context.agreed(heard))

    def _read(self, heard: Heard, parsed: Parsed) -> Reading | Unclear:
        part = self._part(heard, parsed)
        parsed = part.parsed
        told, asked = self._details.values(heard, parsed, part.named), self._details.questions(heard, parsed)
        spans = [each.span for each in told if each.span]
        starts = [(each, parsed.tokens[each.mention.start].start) for each in part.named]
        part = part._replace(named=[each for each, at in starts if not any(s.start <= at < s.end for s in spans)])
        moves = self._sequencers[heard.role].moves(heard, part)
        if isinstance(moves, Unclear) and moves.code == NOT_ON_OFFER:
            return moves
        if isinstance(moves, Unclear) or not moves:
            return self._without_move(heard, part, [*told, *asked], moves if isinstance(moves, Unclear) else None)
        last = moves[-1]
        if asked and (not last.binding.named or last.profile.closes) and last.profile.stance != Stance.NO:
            # "Yes, we have that. May I have your name?" books nothing yet.
            needed = set(self._domain.details.needs.get(last.act.name, ())) - set(heard.details)
            if needed or any(each.clause.move == Move.REQUEST for each in asked[:1] if len(parsed.substance) == 1):
                return self._without_move(heard, part, [*told, *asked], None)
        if doubt := self._other_day(heard, parsed, last):
            return doubt
        idle = [each for each in parsed.clauses if all(each is not talk.clause for talk in asked)]
        said = [aside for aside in asides_of(idle) if _goes_with(aside, last)]
        acts = [each.act for each in (*told, *moves, *asked)]
        return Reading.of(
            [*(each for each in said if each == asides.GREET), *acts, *(each for each in said if each != asides.GREET)],
            _in_order([*spans, *(span for each in moves for span in self._spans(parsed, each))]),
            confidence=min(each.support for each in moves),
            broke=next((each.broke for each in moves if each.broke), None),
        )

    def _without_move(self, heard: Heard, part: Part, talk: Sequence[Talk], flaw: Unclear | None) -> Reading | Unclear:
        if isinstance(stock := self._templates.read(replace(heard, allowed={})), Reading):
            return stock
        parsed, named = part.parsed, [each for each in part.named if not each.mention.doubtful]
        rest = [each for each in parsed.clauses if all(each is not some.clause for some in talk)]
        said = asides_of(rest)
        if talk:
            acts = [*(each for each in said if each != asides.CHAT), *(each.act for each in talk)]
            spans = _in_order([each.span for each in talk if each.span])
            is_read_back = all(each.act.name == asides.READ_BACK and each.clause.move == Move.DONE for each in talk)
            return Reading.of(acts, spans, confidence=CLEARLY if is_read_back else _DETAILS_CONFIDENCE)
        if wrong := [each for each in named if not (each.mention.values or each.in_passing or each.denied)]:
            return not_on_offer(parsed, wrong[0])
        agreed = {value for values in part.agreed.values() for value in values}
        echoes = named and all(each.cut.asks and parsed.mentions[each] for each in parsed.substance)
        if (echoes or strongest(rest, Move.CHECK) > 0.5) and all(agreed & each.mention.values for each in named):
            return Reading.of([asides.ASK_AGAIN])
        if not heard.allowed and strongest(rest, Move.YES) > 0.5:
            return Reading.of([asides.ACKNOWLEDGE])
        if asides.WAIT in said or (said and not flaw and all(map(is_idle, rest))):
            return Reading.of(said)
        return flaw or why_none(parsed, self.profiles[heard.role], heard.allowed)

    def _other_day(self, heard: Heard, parsed: Parsed, move: Candidate) -> Unclear | None:
        """In a domain whose moves name no day, a yes must not name another one than the talk has."""
        has_days = any("date" in senses for senses in self.parser.values.senses.values())
        if move.profile.stance != Stance.YES or move.broke or has_days:
            return None
        for clause in parsed.clauses:
            for each in clause.quantities if clause.move in (Move.DONE, Move.YES, Move.HAVE) else ():
                is_value = any(m.start <= clause.cut.start + each.start < m.end for m in parsed.mentions[clause])
                days = self._contexts[heard.role].days(heard) if each.date and not is_value else ()
                if each.date and days and not any(map(each.date.agrees, days)):
                    said = parsed.text[clause.tokens[each.start].start : clause.tokens[each.end - 1].end]
                    return Unclear(NOT_ON_OFFER, f'"{said}" is not the day that was asked for.')
        return None

    def _spans(self, parsed: Parsed, move: Candidate) -> list[Span]:
        return [
            self.parser.span(parsed, each.mention, move.profile.parameters[at].name, move.act.args[at])
            for at, each in move.binding.named.items()
        ]


def _without_courtesies(parsed: Parsed) -> Iterator[str]:
    """The text with some of its greetings and the like blanked out, the fewest first. Offsets stay as they are."""
    extras = [
        each
        for each in parsed.clauses
        if each.chance(*COURTESIES) > 0.5 and not sets_terms(each) and all(m.doubtful for m in parsed.mentions[each])
    ]
    extras = extras if len(extras) <= _MOST_COURTESIES else [*extras[:2], *extras[-2:]]
    for count in range(1, len(extras) + (len(extras) < len(parsed.clauses))):
        for dropped in combinations(extras, count):
            text = parsed.text
            for clause in dropped:
                takes_mark = clause.cut.asks and clause.move in (Move.GREET, Move.MORE)
                start, end = clause.tokens[0].start, parsed.tokens[clause.cut.end - 1 + takes_mark].end
                text = text[:start] + " " * (end - start) + text[end:]
            yield text


def _in_order(spans: list[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: span.start)


def _goes_with(aside: Act, move: Candidate) -> bool:
    """Whether an aside is said besides a move, and is not just how that move is worded."""
    stance = move.profile.stance
    if aside == asides.QUESTION:
        asks = not move.profile.usual.isdisjoint([Move.QUESTION, Move.MORE, Move.REQUEST])
        return stance in (Stance.YES, Stance.NO) and not asks
    return aside == asides.GREET or (aside in (asides.THANK, asides.BYE) and stance not in (Stance.CLOSE, Stance.LEAVE))
