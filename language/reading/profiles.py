"""What each of a role's actions is like, learnt from its templates, its name and its place in the PDDL."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import reduce
from operator import and_, itemgetter
from typing import NamedTuple

import numpy as np

from ...domains import Domain
from ...planner.condition import bits
from ...planner.negotiation import Negotiation
from ...planner.search.masks import union
from ...planner.task import Operator, Task
from .binding import Parameter, cues
from .clauses import Clause
from .moves import Move
from .network import Floats, load_network
from .parsing import Parser, Sample, singular
from .stance import assent, refusal, strongest
from .synonyms import objects_of
from .tokens import FUNCTION_WORDS


class Stance(Enum):
    """What an action does in a negotiation."""

    YES = "a yes"
    NO = "a no"
    PROPOSE = "an offer or a request"
    INSIST = "holding firm"
    ASK = "a question"
    CLOSE = "a closing remark"
    LEAVE = "giving up"
    TELL = "a statement"


_BY_NAME = {
    Stance.YES: "accept agree grant confirm allow approve concede yield take buy sell pay book sign give yes",
    Stance.NO: "refuse decline reject deny forbid object pass no turndown unavailable",
    Stance.PROPOSE: "offer propose suggest request counter bid",
    Stance.INSIST: "insist hold",
    Stance.LEAVE: "leave quit withdraw walk hangup giveup",
    Stance.CLOSE: "thank close bye goodbye",
}
"""What an action's name says of it. It counts as much as half of the wordings."""
_STANCE_NAMES = frozenset(" ".join(_BY_NAME.values()).split()) | {"ask"}
_OFTEN = 0.25
_GENERAL = 40
"""A word that the reader's own lines hold more often than this is no action's topic."""


class Profile(NamedTuple):
    name: str
    parameters: list[Parameter]
    stances: dict[Stance, float]
    """How typical each is of it, with 1 for the most typical."""
    usual: frozenset[Move]
    """The moves that its wordings make."""
    closes: bool
    """Whether it makes a deal, or a part of one."""
    vectors: Floats
    """[wordings, width]"""
    words: dict[str, float]
    """Its wordings' content words. Those that few other actions use weigh more."""
    keys: frozenset[str]
    """The words that say what it is about."""
    musts: frozenset[str]
    """Those that nearly all its wordings hold, and no other action's."""
    topics: frozenset[str]
    """The keys that the partner uses too."""

    @property
    def stance(self) -> Stance:
        return max(self.stances, key=self.stances.__getitem__)


def stance_chances(clauses: Sequence[Clause]) -> dict[Stance, float]:
    """How far a turn takes each stance, whatever it is about."""
    return {
        Stance.YES: assent(clauses),
        Stance.NO: refusal(clauses),
        Stance.PROPOSE: strongest(clauses, Move.PROPOSE, Move.CHANGE, Move.CONDITION),
        Stance.INSIST: strongest(clauses, Move.INSIST),
        Stance.ASK: strongest(clauses, Move.REQUEST, Move.ALTERNATIVES, Move.MORE, Move.QUESTION, Move.CHECK),
        Stance.CLOSE: strongest(clauses, Move.THANK, Move.BYE),
        Stance.LEAVE: strongest(clauses, Move.LEAVE),
        Stance.TELL: strongest(clauses, Move.INFORM, Move.CHAT, Move.LACK, Move.HAVE, Move.STALL, Move.GREET),
    }


_PRECEDENCE = {
    Stance.LEAVE: 1.3,
    Stance.INSIST: 1.2,
    Stance.PROPOSE: 1.1,
    Stance.ASK: 0.9,
    Stance.CLOSE: 0.6,
    Stance.TELL: 0.4,
}
"""Which stance a wording is taken for, if it shows several: "No, how about 8?" proposes."""


def learn_profiles(domain: Domain, parser: Parser) -> list[dict[str, Profile]]:
    """By role and action. An action whose wordings hold no words, such as a lone emoji, has no profile."""
    samples = [{cue.name: some for cue, some in each.items() if some and cue.moves} for each in parser.samples]
    words = [{name: _words(name, some) for name, some in each.items()} for each in samples]
    users = [Counter(word for some in each.values() for word in some) for each in words]
    everyday, actions = load_network().everyday, sum(map(len, samples))
    deal = _deal_facts(domain.negotiation)
    profiles: list[dict[str, Profile]] = [{}, {}]
    for role, negotiator in enumerate(domain.negotiation.roles):
        operators = (domain.negotiation.task.operators[number] for number in negotiator.operators)
        # One act stands for each action. Its arguments differ if they can, so that each tells its parameter.
        chosen = {each.act.name: each for each in sorted(operators, key=lambda each: len(set(each.act.args)))}
        for name in filter(chosen.__contains__, samples[role]):
            some, own = samples[role][name], words[role][name]
            parameters = _parameters(domain, parser, chosen[name], some)
            adds, needs = _adds(chosen[name]), chosen[name].precondition.true
            closes, ends = bool(adds & deal), bool(adds & domain.negotiation.ends.mentioned())
            votes = _votes(name, some)
            # An action that needs a private fact to be false, and makes no deal, is likely to refuse.
            wanted, unwanted = (facts & negotiator.private for facts in chosen[name].precondition.polarity())
            votes[Stance.NO] += 0.6 * bool(
                unwanted and not wanted and not closes and votes[Stance.YES] + votes[Stance.NO]
            )
            chooses = any(each.is_chosen for each in parameters)
            stances = _stances(
                votes,
                chooses=chooses,
                closes=closes,
                ends=ends,
                after_deal=bool(needs & deal and not adds & deal),
            )
            moves = Counter(move for each in some for move in {clause.move for clause in each.parsed.clauses})
            shared = {word for other in words[1 - role].values() for word, share in other.items() if share >= _OFTEN}
            rare = {word for word in own if users[0][word] + users[1][word] <= max(4, actions / 3)}
            keys = {
                word
                for word in rare
                if word not in _STANCE_NAMES
                and own[word] >= _OFTEN
                and (everyday.get(word, 0) <= _GENERAL or (word in _name_words(name) and own[word] > _OFTEN))
            }
            profiles[role][name] = Profile(
                name,
                parameters,
                stances,
                frozenset(move for move, count in moves.items() if 5 * count >= len(some)),
                closes,
                np.array([each.parsed.vector for each in some]),
                {word: _weight(own[word], users[role][word], everyday.get(word, 0)) for word in own},
                frozenset(word for word in keys if word in shared or own[word] > 0.6),
                frozenset(word for word in keys if own[word] > 0.8 and users[role][word] == 1),
                frozenset(keys & shared),
            )
    return profiles


def _adds(operator: Operator) -> int:
    return operator.add | union(each.add for each in operator.changes)


def _name_words(name: str) -> list[str]:
    return [singular(word) for word in re.split("[-_]", name)]


def _words(name: str, samples: Sequence[Sample]) -> dict[str, float]:
    """For each content word, the share of an action's wordings that hold it. Standing in its name adds `_OFTEN`."""
    counts = Counter(word for each in samples for word in each.parsed.content)
    named = [word for word in _name_words(name) if word not in FUNCTION_WORDS]
    return {word: counts[word] / len(samples) + _OFTEN * (word in named) for word in (*counts, *named)}


def _weight(share: float, users: int, everyday: int) -> float:
    return min(1.0, 0.6 + share) / users**0.7 * (0.4 if everyday > _GENERAL else 1.0)


def _deal_facts(negotiation: Negotiation) -> int:
    """The facts that make a deal, but for one such as "over" that every ending makes true."""
    goal, ends = negotiation.task.goal.polarity()[0], negotiation.ends.mentioned()
    endings = [adds for adds in map(_adds, negotiation.task.operators) if adds & ends]
    return goal & ~reduce(and_, endings, ends) or goal


def _votes(name: str, samples: Sequence[Sample]) -> dict[Stance, float]:
    """How much speaks for each stance: the share of the wordings that take it, and the action's name."""
    votes = dict.fromkeys(Stance, 0.0)
    for each in samples:
        chances = [
            (chance * _PRECEDENCE.get(stance, 1), stance)
            for stance, chance in stance_chances(each.parsed.clauses).items()
        ]
        stance, last = max(chances, key=itemgetter(0))[1], each.parsed.substance[-1]
        is_open_question = last.words[0] in ("what", "which", "when", "where", "how") and "about" not in last.words
        votes[Stance.ASK if stance == Stance.PROPOSE and is_open_question else stance] += 1 / len(samples)
    first, *rest = re.split("[-_]", name)
    for stance, names in _BY_NAME.items():
        if (first + "up" * (rest[:1] == ["up"]) + "down" * (rest[:1] == ["down"])) in names.split():
            votes[stance] += 1.0 if stance == Stance.NO else 0.5
    return votes


def _stances(
    votes: dict[Stance, float], *, chooses: bool, closes: bool, ends: bool, after_deal: bool
) -> dict[Stance, float]:
    """An action's stances. What it does in the PDDL counts before its votes."""
    likeliest = max(votes, key=votes.__getitem__)
    if chooses and not (closes and likeliest == Stance.YES):
        return {Stance.PROPOSE: 1.0}
    if ends and after_deal:
        return {Stance.CLOSE: 1.0}
    if closes and likeliest not in (Stance.NO, Stance.CLOSE):
        return {Stance.YES: 1.0}
    if ends and votes[Stance.CLOSE] + votes[Stance.YES] < 0.5 * sum(votes.values()):
        votes = votes | {Stance.LEAVE: votes[Stance.LEAVE] + 0.5, Stance.CLOSE: 0, Stance.PROPOSE: 0, Stance.TELL: 0}
    votes = votes | {min(Stance.YES, Stance.NO, key=votes.__getitem__): 0}
    votes |= {Stance.TELL: 0} if likeliest in (Stance.YES, Stance.NO) else {}
    most = max(votes.values())
    return {stance: (count / most) ** 0.25 for stance, count in votes.items() if count >= most / 3}


def _parameters(domain: Domain, parser: Parser, operator: Operator, samples: Sequence[Sample]) -> list[Parameter]:
    given = _on_the_table(domain.negotiation.task, operator)
    parameters = []
    for (variable, kind), value in zip(
        domain.definition.actions[operator.act.name].parameters, operator.act.args, strict=True
    ):
        name, members = variable[1:], domain.definition.vocabulary.members(kind)
        named = [each for each in samples if name in each.places]
        parameters.append(
            Parameter(
                name=name,
                kind=str(kind),
                family=parser.values.family[str(members[0])],
                given=value in given,
                named=len(named) / len(samples),
                cues=Counter(cue for each in named for cue in cues(each.parsed, each.places[name])),
                place=float(np.mean([sorted(each.places.values()).index(each.places[name]) for each in named] or [0])),
            )
        )
    return parameters


def _on_the_table(task: Task, operator: Operator) -> set[str]:
    """The values about which an act needs a fact, or one of several facts, that earlier acts have made true."""
    rules: Mapping[int, int] = {fact: rule.true for stratum in task.strata for fact, rule in stratum.rules}
    needs = operator.precondition
    choices = [*(1 << fact for fact in bits(needs.true)), *(part.polarity()[1] for part in needs.unless)]
    added = union(map(_adds, task.operators))
    given: set[str] = set()
    for facts in choices:
        if facts and facts & added == facts:
            given |= set.intersection(*(objects_of(task.facts[fact]) for fact in bits(facts)))
        elif facts in rules:
            basic = {name for fact in bits(rules[facts] & added) for name in objects_of(task.facts[fact])}
            given |= basic & objects_of(task.facts[facts.bit_length() - 1])
    return given
