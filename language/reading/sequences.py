"""Which moves a text makes: one, or several in a row where the first ones keep the floor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...domains import Domain
from ...planner.task import Act
from ..heard import NOT_ON_OFFER, TWO_READINGS, Allowed, Heard, Unclear
from .binding import Named
from .candidates import Candidate, Weigher
from .clauses import Clause
from .context import Agreed
from .moves import Move
from .parsing import Parsed
from .profiles import Stance

MARGIN = 0.06
"""By how much the best move must beat one with another effect."""
CLEARLY = 0.8

_MOST_MOVES = 4
_MOST_CUTS = 4
"""A yes or a no that keeps the floor is looked for in so many of a text's first clauses."""


class Part(NamedTuple):
    """What is left of a text after some of its moves."""

    parsed: Parsed
    named: Sequence[Named]
    allowed: Allowed
    agreed: Agreed
    before: tuple[Act, ...] = ()


class Sequencer:
    """For one role."""

    def __init__(self, domain: Domain, weigher: Weigher, synonyms: Mapping[str, Sequence[str]]) -> None:
        self._domain, self._weigher, self._synonyms = domain, weigher, synonyms
        self._keeps_floor = any(domain.negotiation.keeps_floor)

    def moves(self, heard: Heard, part: Part) -> list[Candidate] | Unclear:
        """The sequence that accounts for most of the text. It is empty if the text supports no move."""
        whole = self._openings(heard, part)
        best = whole[:1] if isinstance(whole, list) else []
        if not (heard.then and self._keeps_floor) or len(part.before) + 1 == _MOST_MOVES:
            return best or whole
        clauses = part.parsed.clauses
        starts = [(each, len(clauses)) for each in whole] if isinstance(whole, list) else []
        for cut in range(1, min(len(clauses), _MOST_CUTS + 1)):
            named = [each for each in part.named if each.clause in clauses[:cut]]
            found = self._openings(heard, part._replace(parsed=part.parsed.part(clauses[:cut]), named=named))
            if isinstance(found, list) and found and found[0].profile.stance != Stance.PROPOSE:
                starts.append((found[0], cut))
        refused = None
        for move, cut in starts:
            allowed = heard.then((*part.before, move.act))
            if allowed and (rest := self._rest(part, move, clauses[:cut], clauses[cut:])):
                later = self.moves(heard, rest._replace(allowed=allowed))
                if isinstance(later, list) and later and _coverage([move, *later]) > _coverage(best):
                    best = [move, *later]
                elif isinstance(later, Unclear) and later.code == NOT_ON_OFFER:
                    refused = later
        return refused if refused and len(best) < 2 else best or whole

    def _rest(self, part: Part, move: Candidate, said: Sequence[Clause], after: Sequence[Clause]) -> Part | None:
        """What a move leaves unsaid. One clause may make two: "a table for four at 7", "130 final offer"."""
        holds_back = (each.cut.contrasts or each.chance(Move.CONDITION, Move.STALL) > 0.4 for each in after)
        if move.profile.stance == Stance.YES and any(holds_back):
            return None
        spare = [each for each in part.named if each not in move.binding.named.values()]
        shared = [each for each in said if each.chances[Move.INSIST] > 0.4 or any(s.clause is each for s in spare)]
        if not shared and not after:
            return None
        family = self._weigher.values.family
        agreed = {**part.agreed, **{family[value]: {value} for value in move.act.args}}
        return Part(part.parsed.part([*shared, *after]), spare, {}, agreed, (*part.before, move.act))

    def _openings(self, heard: Heard, part: Part) -> list[Candidate] | Unclear:
        """The move that fits best, and then those that take up other values of the text and could come first."""
        found = self._weigher.weigh(part.parsed, part.named, part.allowed, part.agreed)
        if part.before:  # A further move must say something new.
            found = [each for each in found if _is_new(each)]
        if not found:
            return []
        sound = [each for each in found if not each.flaw]
        flawed = [(each, each.flaw) for each in found if each.flaw]
        # A value that is not on offer says more than a missing one, and it spoils a reading that passes over it.
        wrong = [(each, flaw) for each, flaw in flawed if flaw.code == NOT_ON_OFFER]
        proposed = [
            (each, flaw)
            for each, flaw in flawed
            if each.profile.stance == Stance.PROPOSE and (flaw.code == NOT_ON_OFFER or _names_choice(each))
        ]
        if not sound or (proposed and sound[0].strays and not sound[0].broke):
            return (proposed or wrong or flawed)[0][1]
        best = sound[0]
        if flawed and best.support < CLEARLY and flawed[0][0].score > best.score + 0.2 and not best.binding.named:
            return flawed[0][1]
        openings = [best]
        for rival in sound[1:]:
            if all(_are_apart(each, rival) for each in openings):
                openings.append(rival)
            elif best.score - rival.score < MARGIN and not _are_apart(best, rival) and not self._agree(best, rival):
                one, other = (self._domain.wording(heard.role, each.act) for each in (best, rival))
                return Unclear(TWO_READINGS, f'That could mean "{one}" or "{other}". Say which.')
        return openings

    def _agree(self, one: Candidate, other: Candidate) -> bool:
        return other.act.name in self._synonyms.get(one.act.name, ()) and one.act.args == other.act.args


def _names_choice(move: Candidate) -> bool:
    return any(move.profile.parameters[at].is_chosen for at in move.binding.named)


def _is_new(move: Candidate) -> bool:
    if move.profile.stance == Stance.PROPOSE:
        return bool(move.binding.named) or move.strays or move.support > CLEARLY
    return move.support > CLEARLY and not move.flaw


def _are_apart(one: Candidate, other: Candidate) -> bool:
    """Whether two proposals take up different values of the text."""
    first, second = ({each.mention for each in some.binding.named.values()} for some in (one, other))
    both_propose = one.profile.stance == other.profile.stance == Stance.PROPOSE
    return both_propose and bool(first) and bool(second) and first.isdisjoint(second)


def _coverage(moves: Sequence[Candidate]) -> float:
    """How much of a text a sequence of moves accounts for."""
    return sum(each.support + 0.5 * len(each.binding.named) - 0.4 for each in moves)
