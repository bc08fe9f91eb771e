"""How surely a text does what an action does, by the action's stance."""

import re
from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from .binding import Binding
from .clauses import Clause
from .moves import COURTESIES, Move
from .parsing import Parsed
from .profiles import Profile, Stance
from .stance import assent, denies, is_question, strongest
from .tokens import word_set

_PUT_FORWARD = {Move.STALL: 0.0, Move.CHAT: 0.2, Move.THANK: 0.2, Move.BYE: 0.2, Move.LEAVE: 0.3, Move.INFORM: 0.45}
_PUT_FORWARD |= {Move.CHECK: 0.6, Move.GREET: 0.3}
"""How far a value that is named in such a clause is proposed. In any other clause it is."""
_TAKING = word_set("take pay book reserve want like go let make put get give keep schedule ahead come see cash time")
_LACKING = re.compile(
    r"\bno [a-z]|\bnot (have|allow|offer|serve|provide|know|need|accept) |\bnot (allowed|included|permitted)"
)
_HAS_IN_MIND = re.compile(r"\b(was|were) thinking\b|\bin mind$")
_AT_STAKE = word_set("availability available room space slot seat way longer deal booking reservation can left")
_REGRETS = (Move.NO, Move.LACK, Move.SORRY, Move.STALL)
_PROMPTS = (Move.REQUEST, Move.ALTERNATIVES, Move.MORE)
_RAISING = (Move.PROPOSE, Move.CHANGE, Move.HAVE, Move.QUESTION, Move.ALTERNATIVES, Move.CONDITION, Move.INSIST)


class Case(NamedTuple):
    """A text beside an action."""

    parsed: Parsed
    chances: Mapping[Stance, float]
    """The text's, whatever it is about."""
    profile: Profile
    binding: Binding
    on_topic: float
    """From 0 to 1, how surely they are about the same thing."""
    has_conflict: bool
    pays: bool
    """Whether the action closes a deal at a price."""
    words: Set[str]
    """The words that say what the role's actions are about."""

    def some(self, *moves: Move) -> float:
        return strongest(self.parsed.clauses, *moves)

    @property
    def not_held_back(self) -> float:
        """Low if the text ends on a no or a stall that the action's own wordings do not have."""
        unusual = (move for move in (Move.NO, Move.LACK, Move.STALL, Move.LEAVE) if move not in self.profile.usual)
        return 1 - strongest(self.parsed.substance[-1:], *unusual)


def _yes(case: Case) -> float:
    named = [each.clause for each in case.binding.named.values() if not each.mention.doubtful]
    endorsed = [] if case.has_conflict else [each for each in named if _only_names(case, each)]
    clauses = case.parsed.clauses
    if done := [each for each in clauses if each.chances[Move.DONE] > 0.8]:
        booked = done[0].cut.sentence
        aside = {each.cut.sentence for each in clauses if _is_about_something_else(case, each, booked)} - {booked}
        clauses = [each for each in clauses if each.cut.sentence not in aside or each.move not in _REGRETS]
    return assent(clauses, endorsed, case.profile.usual, strict=case.pays)


def _is_about_something_else(case: Case, clause: Clause, booked: int) -> bool:
    """Whether it has nothing to do with the booking in that sentence. A later one must lack a thing: "no wifi"."""
    content = set(case.parsed.part([clause]).content)
    is_elsewhere = content.isdisjoint(case.words) and content.isdisjoint(_AT_STAKE) and not case.parsed.mentions[clause]
    return (
        is_elsewhere
        and bool(content)
        and (clause.cut.sentence < booked or bool(_LACKING.search(" ".join(clause.words))))
    )


def _only_names(case: Case, clause: Clause) -> bool:
    """Whether a clause asks for its value in plain words, as "7 pm please" and "I'll pay 150" do."""
    is_plain = all(word in _TAKING or word in case.profile.words for word in case.parsed.part([clause]).content)
    sentence = [each for each in case.parsed.clauses if each.cut.sentence == clause.cut.sentence]
    asks = is_question(clause) or (sentence[-1].cut.asks and sentence[-1].move != Move.QUESTION)
    return is_plain and not denies(clause) and (not asks or clause.words[1:3] in (["you", "book"], ["you", "reserve"]))


def _propose(case: Case) -> float:
    profile, clauses = case.profile, case.parsed.clauses
    if not any(each.is_chosen for each in profile.parameters):
        usual = profile.usual - {*COURTESIES, Move.OK, Move.NO}
        raised = case.some(*{*_RAISING, Move.CHECK, Move.YES, *usual})
        return raised * case.on_topic * (0.4 + 0.6 * case.not_held_back)
    families = {each.family for each in profile.parameters if not each.given}
    named = [each for at, each in case.binding.named.items() if not profile.parameters[at].given] or [
        each
        for each in case.binding.left
        if each.mention.families & families and not (each.denied or each.mention.doubtful)
    ]
    if not named:
        return case.some(Move.PROPOSE, Move.CHANGE) * case.on_topic
    weights = {move: weight for move, weight in _PUT_FORWARD.items() if move not in profile.usual - {Move.STALL}}
    if Move.INFORM in weights and any(each.mention.quantity for each in named):
        weights[Move.INFORM] = 0.6  # "It's 170."
    if any(_HAS_IN_MIND.search(" ".join(each.clause.words)) for each in named):
        del weights[Move.STALL]
    if case.chances[Stance.NO] > 0.7:
        weights.pop(Move.INFORM, None)  # "That's full, but there's a booth."
    put_forward = max(sum(p * weights.get(move, 1.0) for move, p in each.clause.chances.items()) for each in named)
    if all(each.mention.doubtful for each in named):
        put_forward *= 0.4 if named[0].mention.quantity else 0.65
    later = [each for each in clauses if each.cut.start >= named[-1].mention.end]
    others = [each for each in clauses if all(each is not some.clause for some in named)]
    if profile.closes:
        put_forward *= 1 - case.some(Move.CONDITION, Move.CHECK, Move.STALL, Move.REQUEST, Move.QUESTION)
    return put_forward * (1 - 0.6 * max(strongest(later, Move.LEAVE, Move.STALL), strongest(others, Move.DONE)))


def _insist(case: Case) -> float:
    again = any(not n.denied and n.clause.chance(Move.PROPOSE, Move.CHANGE) > 0.5 for n in case.binding.named.values())
    firm = max(case.chances[Stance.INSIST], 0.6 * again, 0.6 * case.chances[Stance.NO] * case.on_topic)
    return firm * (1 - 0.6 * case.some(Move.YES, Move.DONE))


def _ask(case: Case) -> float:
    usual = case.profile.usual
    asks = case.some(*_PROMPTS, Move.QUESTION, Move.PROPOSE, *usual & {Move.CHECK}) * case.on_topic
    prompts = 0.7 * max(case.some(*_PROMPTS) * (not usual.isdisjoint(_PROMPTS)), case.some(*usual & {Move.CHECK}))
    prompts = max(prompts, 0.6 * case.some(*_PROMPTS) * (case.profile.stance == Stance.ASK))
    nods = all(each.chance(Move.OK, Move.FILLER, Move.THANK, Move.SORRY) > 0.5 for each in case.parsed.clauses)
    return max(asks, prompts, 0.55 * (nods and Move.MORE in usual)) * case.not_held_back


def _close(case: Case) -> float:
    closing = max(case.some(Move.THANK, Move.BYE, Move.OK, Move.YES), 0.7 * case.some(Move.DONE))
    said = [each for each in case.parsed.clauses if each.words != ["no"]]
    goes_on = strongest(said, Move.CHANGE, Move.CONDITION, Move.STALL, Move.CHECK, Move.QUESTION)
    return closing * (1 - max(goes_on, strongest(said, Move.NO) * (1 - 0.6 * case.some(Move.THANK, Move.BYE))))


def _leave(case: Case) -> float:
    no, bye, parsed = case.chances[Stance.NO], case.some(Move.BYE), case.parsed
    is_flat_no = any(map(denies, parsed.clauses)) and len(parsed.content) < 2 and not any(parsed.mentions.values())
    is_flat_no = is_flat_no and case.words.isdisjoint(set(parsed.content) - case.profile.words.keys())
    gone = max(case.chances[Stance.LEAVE], 0.7 * bye, no * max(0.65 * is_flat_no, 0.6 * case.on_topic, bye))
    stays = strongest(parsed.substance[-1:], Move.ALTERNATIVES, Move.PROPOSE, Move.STALL, Move.YES)
    return gone * (1 - max(stays, min(case.chances[Stance.YES], case.some(Move.YES, Move.DONE))))


def _tell(case: Case) -> float:
    denial = 0.0 if Move.NO in case.profile.usual else case.chances[Stance.NO]
    alike = case.some(*case.profile.usual & {Move.GREET, Move.STALL})
    return max(case.on_topic, alike) * case.not_held_back * (1 - max(denial, 0.2))


SUPPORT: dict[Stance, Callable[[Case], float]] = {
    Stance.YES: _yes,
    Stance.NO: lambda case: case.chances[Stance.NO],
    Stance.PROPOSE: _propose,
    Stance.INSIST: _insist,
    Stance.ASK: _ask,
    Stance.CLOSE: _close,
    Stance.LEAVE: _leave,
    Stance.TELL: _tell,
}
