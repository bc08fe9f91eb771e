"""Which of an action's parameters each value in a text belongs to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from ...planner.task import Act
from .clauses import Clause
from .moves import Move
from .parsing import Parsed
from .tokens import word_set
from .values import Mention

_MOST_MENTIONS = 6
_MOST_TRIED = 400
_ARTICLES = word_set("the a an some all of $")
_REPLACED = (("instead",), ("rather", "than"), ("not",), ("no",), ("without",), ("but",), ("except",))
_PERSONS = {"i": "me", "me": "me", "we": "me", "us": "me", "mine": "me", "you": "you", "yours": "you"}
_OTHER = {"me": "you", "you": "me"}
_GIVING = word_set("give giving offer trade swap exchange leave spare hand")
_GETTING = word_set("take taking get have keep want need like use grab")
_UNABLE = (["i", "can", "not"], ["we", "can", "not"])
"""A clause that begins so denies its values, even where the network does not know its verb."""
_BOUNDS = word_set("than above below over under past beyond before after wait")
"""After these a value is a limit or a hope, and is not denied."""


class Parameter(NamedTuple):
    name: str
    kind: str
    family: str
    given: bool
    """Whether an earlier move has put its value on the table."""
    named: float
    """The share of the action's wordings that name it."""
    cues: Counter[str]
    """What stands round it in those wordings."""
    place: float
    """Its mean position among the values that they name."""

    @property
    def is_chosen(self) -> bool:
        """Whether the speaker picks its value and has to say it."""
        return not self.given and self.named >= 0.5


class Named(NamedTuple):
    """A mention, with the part that it plays in its text."""

    mention: Mention
    clause: Clause
    denied: bool
    """As 7 is in "7 is taken", and in "8 instead of 7"."""
    in_passing: bool
    """As 400 is in "I paid 400 for it"."""


class Binding(NamedTuple):
    acts: Sequence[Act]
    """Those that fit. There are several if a value is missing, and none if one is not on offer."""
    named: dict[int, Named]
    """By the parameter's position."""
    left: list[Named]
    """What the text also names."""
    fit: float


def named_in(parsed: Parsed) -> list[Named]:
    found, has_refused = [], False
    for clause, mentions in parsed.mentions.items():
        for mention in mentions:
            before = tuple(word for word in clause.words[: mention.start - clause.cut.start] if word not in _ARTICLES)
            before = before[:-1] if before[-1:] in (("at",), ("on",), ("for",)) else before
            is_replaced = any(before[-len(cue) :] == cue for cue in _REPLACED)
            is_origin = before[-1:] == ("from",) and mention.quantity is not None and "to" in clause.words
            is_unable = list(before[:3]) in _UNABLE and _BOUNDS.isdisjoint(before)
            refuses = is_unable or clause.chance(Move.NO, Move.LACK) > 0.5
            denied = is_replaced or is_origin or (refuses and not _turns_round(before))
            in_passing = (
                clause.chance(Move.INFORM, Move.CHAT, Move.GREET, Move.THANK, Move.FILLER, Move.MORE) > 0.6
                and len(clause.words) > 2
            )
            found.append(
                Named(mention, clause, denied, in_passing and not (has_refused and clause.move == Move.INFORM))
            )
        has_refused |= clause.chances[Move.NO] > 0.7 and len(clause.words) > 1
    return found


def _turns_round(before: Sequence[str]) -> bool:
    """Whether a clause that says no goes on to what would do: "nothing until 8"."""
    return before[-1:] in (("until",), ("till",), ("only",))


def cues(parsed: Parsed, mention: Mention) -> Iterator[str]:
    """What tells two values of one type apart: the word before it, who gets it, and whether it is denied."""
    clause = next((each for each in parsed.clauses if each.cut.start < mention.end <= each.cut.end), None)
    if clause is None:
        return
    before = [word for word in clause.words[: max(0, mention.start - clause.cut.start)] if word not in _ARTICLES]
    if before and before[-1] in ("from", "to", "until", "with", "into"):
        yield f"after {before[-1]}"
    if receiver := _receiver(before, clause.words[mention.end - clause.cut.start :]):
        yield f"for {receiver}"
    yield "denied" if clause.chance(Move.NO, Move.LACK) > 0.5 or "not" in before[-3:] else "affirmed"


def _receiver(before: Sequence[str], after: Sequence[str]) -> str | None:
    """Who is to get the thing between these words: "me" or "you"."""
    if len(after) > 1 and after[0] in ("for", "is", "to") and after[1] in _PERSONS:
        return _PERSONS[after[1]]
    if before and before[-1] in ("my", "your"):
        return "you" if before[-1] == "my" else "me"
    verbs = [at for at, word in enumerate(before) if word in _GIVING | _GETTING]
    if not verbs:
        return None
    verb, rest = verbs[-1], before[verbs[-1] + 1 :]
    subject = next((_PERSONS[word] for word in reversed(before[:verb]) if word in _PERSONS), "you")
    receiver = subject if before[verb] in _GETTING else _PERSONS.get(rest[0] if rest else "", _OTHER[subject])
    return _OTHER[receiver] if len(rest) > 1 and rest[-1] == "for" else receiver


class Choices:
    """The allowed acts of one action, by the value of each parameter."""

    def __init__(self, acts: Sequence[Act]) -> None:
        self.acts = acts
        self.holders: list[dict[str, set[int]]] = [{} for _ in acts[0].args]
        for number, act in enumerate(acts):
            for holders, value in zip(self.holders, act.args, strict=True):
                holders.setdefault(value, set()).add(number)

    def fixed(self, parameters: Sequence[Parameter]) -> set[str]:
        """The values that are on the table: those that all the acts have for a given parameter."""
        return {min(some) for each, some in zip(parameters, self.holders, strict=True) if each.given and len(some) == 1}

    def bind(self, parsed: Parsed, named: Sequence[Named], parameters: Sequence[Parameter]) -> Binding:
        """The best way to give the text's values to the parameters, each value to at most one."""
        relevant = [each for each in named if any(p.family in each.mention.families for p in parameters)]
        relevant = sorted(relevant, key=lambda each: each.mention.doubtful)[:_MOST_MENTIONS]
        fixed = self.fixed(parameters)
        options = [
            [
                each
                for each in relevant
                if not each.mention.values.isdisjoint(holders) and (p.given or _may_choose(each, p, fixed))
            ]
            for p, holders in zip(parameters, self.holders, strict=True)
        ]
        best = Binding(self.acts, {}, list(named), 0.0)
        for chosen in islice(product(*([*some, None] for some in options)), _MOST_TRIED):
            given = {at: each for at, each in enumerate(chosen) if each}
            if not given or len({each.mention for each in given.values()}) < len(given):
                continue
            fit = _fit(parsed, given, parameters)
            if fit > best.fit and (numbers := self._fitting(given)):
                left = [each for each in named if each not in chosen]
                best = Binding([self.acts[number] for number in sorted(numbers)], given, left, fit)
        return best

    def _fitting(self, given: dict[int, Named]) -> set[int]:
        return set.intersection(
            *(
                set[int]().union(*(self.holders[at].get(value, ()) for value in each.mention.values))
                for at, each in given.items()
            )
        )


def _may_choose(named: Named, parameter: Parameter, fixed: set[str]) -> bool:
    """A value that is on the table already is no new choice."""
    if not fixed.isdisjoint(named.mention.values):
        return False
    return not named.denied or parameter.cues["denied"] > parameter.cues["affirmed"] / 3


def _fit(parsed: Parsed, given: dict[int, Named], parameters: Sequence[Parameter]) -> float:
    fit = 0.0
    for at, each in given.items():
        parameter = parameters[at]
        fit += (0.3 if each.mention.doubtful else 0.6 if each.in_passing else 1.0) * (1.0 if parameter.given else 1.2)
        fit += each.mention.start * 1e-4  # Of two candidates, the later is the speaker's last word.
        if rivals := [other for other in parameters if other is not parameter and other.family == parameter.family]:
            for cue in cues(parsed, each.mention):
                fit += 0.4 * (_share(parameter, cue) - max(_share(other, cue) for other in rivals))
            for other, named in given.items():
                in_order = (parameters[other].place > parameter.place) == (named.mention.start > each.mention.start)
                fit += 0.02 * (in_order and other != at)
    return fit


def _share(parameter: Parameter, cue: str) -> float:
    return parameter.cues[cue] / max(1, parameter.cues["denied"] + parameter.cues["affirmed"])


def changes_hands(parsed: Parsed, binding: Binding, parameters: Sequence[Parameter]) -> bool:
    """Whether two values stand the wrong way round, as in "I take the ice and you the water" for the reverse."""

    def belongs_to_another(parameter: Parameter, cue: str) -> bool:
        others = (each for each in parameters if each.family == parameter.family)
        return cue.startswith(("for", "after")) and not parameter.cues[cue] and any(each.cues[cue] for each in others)

    named = binding.named.items()
    return sum(any(belongs_to_another(parameters[at], c) for c in cues(parsed, n.mention)) for at, n in named) > 1
