"""What a whole turn comes to, from its clauses: how far it says yes or no, and its asides. This needs no domain."""

import re
from collections.abc import Collection, Sequence

from ...domains import asides
from ...planner.task import Act
from .clauses import Clause
from .moves import COURTESIES, Move
from .network import load_network
from .phrasebook import INTERJECTIONS
from .tokens import FUNCTION_WORDS, word_set

_ASKING = word_set("can could would will shall may do does is are how what why where when")
_NEGATORS = word_set("no not never nothing none neither")
_NONCOMMITTAL = word_set("ok right well")
_TERMS = re.compile(
    r"((only |even )?if|unless|provided|providing|assuming|supposing|except|[as][so] long as|subject to|pending"
    r"|on (\w+ )?(condition|understanding|proviso))\b"
)
_NO_YES = re.compile(r"\b(accept|agree) that (it|this|the|you|there) \w|^confirm (the|these|this|your) ")
"""These grant a point or ask for a check, in the words of a yes."""
_DECLINING = word_set("ok fine right good")
"""After a bare no, "that's ok" and "I'm good" are still a no."""
_IN_PASSING = (*COURTESIES, Move.QUESTION, Move.OK, Move.YES, Move.DONE, Move.HAVE)
_ALWAYS_DOUBTFUL = (Move.CONDITION, Move.NO, Move.STALL, Move.LEAVE)
_ASIDES = {
    asides.GREET: (Move.GREET,),
    asides.THANK: (Move.THANK,),
    asides.ACKNOWLEDGE: (Move.OK,),
    asides.WAIT: (Move.STALL,),
    asides.CHAT: (Move.CHAT, Move.INFORM),
    asides.QUESTION: (Move.QUESTION, Move.REQUEST, Move.MORE),
    asides.ASK_AGAIN: (Move.CHECK,),
    asides.BYE: (Move.BYE,),
}


def strongest(clauses: Sequence[Clause], *moves: Move) -> float:
    """The highest probability that any one clause makes one of these moves."""
    return max((clause.chance(*moves) for clause in clauses), default=0.0)


def is_question(clause: Clause) -> bool:
    return clause.cut.asks or clause.words[0] in _ASKING


def denies(clause: Clause) -> bool:
    return not _NEGATORS.isdisjoint(clause.words)


def sets_terms(clause: Clause) -> bool:
    """Whether it starts like a condition, and is not surely a courtesy such as "if possible"."""
    is_courtesy = clause.chance(Move.FILLER, Move.MORE) > 0.8 and "free" not in clause.words
    return bool(_TERMS.match(" ".join(clause.words[:5]))) and not is_courtesy


def assent(
    clauses: Sequence[Clause], endorsed: Collection[Clause] = (), usual: Collection[Move] = (), *, strict: bool = False
) -> float:
    """From 0 to 1, how surely a turn is a yes with nothing held back.

    A proposal among the `endorsed` clauses names just what is on the table, and so counts as a yes. `usual` moves are
    part of how this yes is worded, and do not count against it. If `strict`, a mere "okay" counts only where nothing
    else is said.
    """
    says_more = strict and any(
        len(each.words) > 2 and each not in endorsed and not _is_plain_courtesy(each) for each in clauses
    )
    best = 0.0
    for at, clause in enumerate(clauses):
        if (
            (clause.cut.asks and clause.words[0] not in _ASKING)
            or sets_terms(clause)
            or _NO_YES.search(" ".join(clause.words))
        ):
            continue
        firm = clause.chance(Move.YES, Move.DONE, Move.HAVE)
        firm += clause.chance(Move.PROPOSE, Move.CHANGE) if clause in endorsed else 0.0
        weak = firm + clause.chances[Move.OK] * INTERJECTIONS.issuperset(clause.words)
        if clause.cut.contrasts:  # "It's steep, but okay."
            firm = weak
        elif clause.words == ["yes"]:
            firm = 0.0
        for strength, is_firm in ((firm, True), (0.0 if says_more else weak, False)):
            if strength > max(best, 0.01):
                others = (other for other in range(len(clauses)) if other != at)
                doubts = (_doubt(clauses, at, other, is_firm, clauses[other] in endorsed, usual) for other in others)
                best = max(best, strength * (1 - max(doubts, default=0.0)))
    return best


def _doubt(
    clauses: Sequence[Clause], at: int, other: int, is_firm: bool, endorsed: bool, usual: Collection[Move]
) -> float:
    """How far the `other` clause takes back the yes `at`. A firm yes says what it agrees to, as "okay" does not."""
    yes, clause, follows = clauses[at], clauses[other], other > at
    is_done = is_firm and yes.chances[Move.DONE] > 0.5
    is_apart = is_done and clause.cut.sentence != yes.cut.sentence and clause.chances[Move.CONDITION] < 0.3
    if (sets_terms(clause) and not is_apart) or _NO_YES.search(" ".join(clause.words)):
        return 1.0
    if (
        other == len(clauses) - 1
        and clause.words == ["please", "confirm"]
        and Move.DONE not in usual
        and yes.words == ["yes"]
    ):
        return 0.0
    reports = Move.DONE in usual or Move.HAVE in usual  # The action says that something is booked or to be had.
    if reports and not is_firm and follows and clause.move == Move.FILLER and len(clause.words) > 2:
        return 0.5  # "Sure, I can help with that."
    weights: dict[Move, float] = dict.fromkeys(
        (Move.CONDITION, Move.CHECK, Move.NO, Move.LEAVE, Move.ALTERNATIVES), 1.0
    )
    if follows or yes.words[-1] in _NONCOMMITTAL:
        weights |= {Move.STALL: 1.0, Move.CHANGE: 0.8, Move.INSIST: 0.3 if is_firm else 1.0}
    if not is_firm:
        weights |= _against_weak_yes(yes, reports=reports and follows)
    elif not is_done:
        is_willing = reports and yes.chances[Move.HAVE] < 0.5  # "I'd be happy to. For how many?"
        weights |= {Move.SORRY: 0.3 * follows, Move.LACK: 0.3, Move.REQUEST: 1.0 if is_willing else 0.2}
    if endorsed:
        weights |= {Move.PROPOSE: 0.0, Move.CHANGE: 0.0}
    elif follows and clause.cut.asks and clause.quantities and not is_done:
        weights[Move.PROPOSE] = 1.0  # "Great. At 7?"
    if not follows and yes.cut.contrasts and yes.cut.sentence == clause.cut.sentence:
        weights[Move.NO] = 0.5 * denies(clause) * (yes.chance(Move.YES, Move.OK) < 0.5)
    elif not follows and is_firm and not denies(clause):
        weights[Move.NO] = 0.3  # "That's a lot. I'll take it."
    if is_firm and _answers_something_else(clauses, other) and clause.cut.sentence != yes.cut.sentence:
        weights[Move.NO] = 0.0
    if follows and clause.cut.contrasts and not yes.cut.contrasts and not is_done:
        weights |= {move: 1.0 for move in Move if move not in _IN_PASSING}
        if clause.words[0] in ("can", "could", "would", "will") and "tell" not in clause.words:
            return 1.0  # "Yes, but can you deliver it?"
    counted = (move for move in weights if move not in usual or move in _ALWAYS_DOUBTFUL)
    return sum(clause.chances[move] * weights[move] for move in counted)


def _is_plain_courtesy(clause: Clause) -> bool:
    """Whether it is one like "thank you very much" or "all right then", and not "thanks for the info"."""
    return clause.chance(Move.THANK, Move.OK) > 0.8 and not {"for", "to"} & set(clause.words)


def _against_weak_yes(yes: Clause, *, reports: bool) -> dict[Move, float]:
    """How far each move shows that "yes", "okay" or "of course" was only a way to begin."""
    weights = {Move.REQUEST: 1.0, Move.LACK: 1.0, Move.SORRY: 0.8, Move.PROPOSE: 0.5, Move.CHAT: 0.5, Move.INFORM: 0.2}
    if reports or yes.words[-1] in _NONCOMMITTAL:
        weights |= {Move.QUESTION: 1.0, Move.MORE: 0.5, Move.INFORM: 0.5}
        weights |= {Move.BYE: 0.5} if yes.words[-1] in _NONCOMMITTAL else {}
    elif yes.words == ["yes"]:
        weights |= {Move.REQUEST: 0.3, Move.CHAT: 0.2, Move.PROPOSE: 0.3}
    return weights


def _answers_something_else(clauses: Sequence[Clause], at: int) -> bool:
    """Whether this is the bare no of "No, they don't have parking" or "No, that's all"."""
    about = clauses[at + 1 : at + 2] or clauses[at - 1 : at]
    return clauses[at].words == ["no"] and strongest(about, Move.LACK, Move.INFORM, Move.BYE, Move.CHAT) > 0.5


def refusal(clauses: Sequence[Clause]) -> float:
    """From 0 to 1, how surely a turn says no."""
    weights = {Move.NO: 1.0, Move.LACK: 0.75, Move.LEAVE: 0.65, Move.ALTERNATIVES: 0.65, Move.CHANGE: 0.8}
    weights |= {Move.INSIST: 0.6, Move.SORRY: 0.6}
    best = 0.0
    for at, clause in enumerate(clauses):
        strength = sum(clause.chances[move] * weight for move, weight in weights.items())
        if strength <= best:
            continue
        is_plain = clause.chances[Move.NO] > 0.5 and not _answers_something_else(clauses, at)
        later = list(clauses[at + 1 :])
        if clause.words == ["no"] and later and len(later[0].words) <= 4 and later[0].words[-1] in _DECLINING:
            del later[0]
        doubt = max(strongest(clauses, Move.DONE), strongest(later, Move.YES))
        doubt = max(doubt, strongest([each for each in later if each.cut.contrasts], Move.OK))
        if not is_plain:
            doubt = max(doubt, strongest(clauses, Move.STALL, Move.CHECK, Move.REQUEST))
            doubt = max(doubt, 0.0 if clause.cut.contrasts else strongest(clauses[:at], Move.YES, Move.HAVE))
        if clause.chances[Move.SORRY] > 0.5:
            doubt = max(
                doubt,
                strongest(later, Move.QUESTION, Move.HAVE, Move.OK),
                strongest(later, Move.CHAT) / 2,
            )
        if clause.words == ["no"]:
            doubt = max(doubt, strongest(later[:1], Move.STALL))
        best = max(best, strength * (1 - doubt))
    return best


def asides_of(clauses: Sequence[Clause]) -> list[Act]:
    """The asides that these clauses make, in order and each once. Gibberish makes none."""
    found = [
        aside
        for clause in clauses
        for aside, moves in _ASIDES.items()
        if clause.chance(*moves) > 0.5 and _is_english(clause.words, whole=aside == asides.CHAT)
    ]
    return list(dict.fromkeys(found))


def is_idle(clause: Clause) -> bool:
    """Whether it can only be an aside, or nothing at all."""
    return clause.chance(Move.FILLER, Move.SORRY, *(move for moves in _ASIDES.values() for move in moves)) > 0.5


def _is_english(words: Sequence[str], *, whole: bool) -> bool:
    """With `whole`, it must also look like a sentence."""
    dictionary = load_network().encoder.dictionary
    known = sum(word in dictionary for word in words)
    return 2 * known >= len(words) and not (whole and (len(words) < 3 or FUNCTION_WORDS.isdisjoint(words)))
