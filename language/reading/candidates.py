"""How well a text fits each move that is allowed, and why the others do not fit."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..heard import CONDITIONAL, NOT_ALLOWED, NOT_ON_OFFER, VALUE_MISSING, Allowed, Unclear
from .binding import Binding, Choices, Named, changes_hands
from .clauses import Clause
from .moves import COURTESIES, Move
from .network import load_network
from .parsing import Parsed, Parser
from .profiles import Profile, Stance, stance_chances
from .stance import assent, denies, is_question, strongest
from .tokens import word_set

ENOUGH = 0.5
"""The support that any move needs."""
ENOUGH_FOR_YES = 0.6
ENOUGH_TO_PAY = 0.75
"""What a yes needs that closes a deal at a price."""

_TAKING = word_set(
    "take pay book reserve want like go let make put get give keep schedule ahead come see cash ok fine time slot"
)
_SAME_WORDING = 0.9
_OF_A_KIND = 0.4
_SYNONYMS = 0.55
"""Words whose vectors have at least this cosine count as much the same."""
_NAMING = {
    Move.STALL: 0.0,
    Move.CHAT: 0.2,
    Move.INFORM: 0.45,
    Move.THANK: 0.2,
    Move.BYE: 0.2,
    Move.LEAVE: 0.3,
    Move.CHECK: 0.6,
}
"""How far a value that is named in such a clause is put forward. In any other clause it is."""


class Candidate(NamedTuple):
    profile: Profile
    binding: Binding
    support: float
    """From 0 to 1, how surely the text does what the action does."""
    score: float
    """The support, with what else speaks for this action rather than another."""
    flaw: Unclear | None
    """Why it cannot be taken as it stands."""
    strays: bool
    """Whether the text also names a value that this move has no place for."""
    broke: str | None = None

    @property
    def act(self) -> Act:
        return self.binding.acts[0]


class Weigher:
    def __init__(self, parser: Parser, profiles: Mapping[str, Profile]) -> None:
        self._values, self._profiles = parser.values, profiles
        self._choices: dict[int, Choices] = {}
        self._vectors = Memo(load_network().encoder.word_vector)
        self._nearest = Memo(self._nearest_words)
        self._words = sorted({word for each in profiles.values() for word in each.words})

    def choices(self, acts: Sequence[Act]) -> Choices:
        """Each entry holds its acts, so that their id is not reused."""
        if id(acts) not in self._choices:
            if len(self._choices) > 500:
                self._choices = {}
            self._choices[id(acts)] = Choices(acts)
        return self._choices[id(acts)]

    def _nearest_words(self, word: str) -> dict[str, float]:
        """The role's words that are like this one, with how alike."""
        if word in self._words:
            return {word: 1.0}
        cosines = ((other, float(self._vectors[word] @ self._vectors[other])) for other in self._words)
        return {other: cosine for other, cosine in cosines if cosine >= _SYNONYMS}

    def weigh(
        self, parsed: Parsed, named: Sequence[Named], allowed: Allowed, agreed: Mapping[str, Collection[str]]
    ) -> list[Candidate]:
        """The allowed actions that the text has enough support for, best first. `agreed` holds values by family."""
        chances = stance_chances(parsed.clauses)
        like = {other: cosine for word in parsed.content for other, cosine in self._nearest[word].items()}
        found = []
        for name, acts in allowed.items():
            if acts and (profile := self._profiles.get(name)):
                binding = self.choices(acts).bind(parsed, named, profile.parameters)
                if candidate := self._candidate(parsed, profile, binding, chances, like, allowed, agreed):
                    found.append(candidate)
        return sorted(found, key=lambda each: -each.score)

    def _candidate(
        self,
        parsed: Parsed,
        profile: Profile,
        binding: Binding,
        chances: Mapping[Stance, float],
        like: Mapping[str, float],
        allowed: Allowed,
        agreed: Mapping[str, Collection[str]],
    ) -> Candidate | None:
        likeness = float((profile.vectors @ parsed.vector).max())
        overlap = min(1.5, sum(cosine * profile.words.get(word, 0) for word, cosine in like.items()))
        if not profile.keys.isdisjoint(like):
            on_topic = 1.0
        elif profile.keys:
            on_topic = min(0.8, max(0.0, likeness - 0.35 + 0.55 * overlap))
        else:
            on_topic = min(1.0, max(0.0, (likeness - 0.25) / 0.4 + 0.5 * overlap))
        conflicts = self._conflicts(profile, binding, agreed)
        supports = {
            stance: weight * self._support(stance, parsed, profile, binding, chances, on_topic, bool(conflicts))
            for stance, weight in profile.stances.items()
        }
        stance = max(supports, key=supports.__getitem__)
        support = supports[stance]
        if likeness >= _SAME_WORDING and all(each.move in (*profile.usual, *COURTESIES) for each in parsed.clauses):
            opposite = {Stance.YES: Stance.NO, Stance.NO: Stance.YES}.get(profile.stance)
            support = max(support, 0.0 if opposite and chances[opposite] > 0.5 and likeness < 0.99 else likeness)
        is_yes = stance == Stance.YES or profile.closes
        pays = profile.closes and any(
            "money" in self._values.senses.get(each.family, ()) for each in profile.parameters
        )
        if support < (ENOUGH_TO_PAY if pays else ENOUGH_FOR_YES if is_yes else ENOUGH):
            return None
        chosen = sum(
            not profile.parameters[at].given and not each.mention.doubtful for at, each in binding.named.items()
        )
        score = support + 0.5 * likeness + 0.15 * overlap + 0.3 * chosen + 0.05 * binding.fit
        score += self._objection(profile, binding) if stance == Stance.NO else 0.0
        flaw = self._missing(parsed, profile, binding, conflicts)
        candidate = Candidate(profile, binding, support, score, flaw, bool(conflicts))
        if candidate.flaw:
            return candidate
        if conflicts:
            return self._in_conflict(parsed, candidate, stance, conflicts[0], agreed)
        if stance == Stance.YES and (word := self._unknown_value(parsed, profile, binding)):
            return candidate._replace(flaw=Unclear(NOT_ON_OFFER, f'"{word}" is not on offer at this point.'))
        if changes_hands(parsed, binding, profile.parameters):
            return candidate._replace(flaw=Unclear(NOT_ON_OFFER, "That is the other way round from what was offered."))
        if stance in (Stance.YES, Stance.NO) and (topic := self._other_topic(parsed, profile, stance, like, allowed)):
            return candidate._replace(flaw=Unclear(NOT_ALLOWED, f'"{topic}" is not what is being talked about now.'))
        return candidate

    def _support(
        self,
        stance: Stance,
        parsed: Parsed,
        profile: Profile,
        binding: Binding,
        chances: Mapping[Stance, float],
        on_topic: float,
        has_conflict: bool,
    ) -> float:
        clauses = parsed.clauses
        unusual = [move for move in (Move.NO, Move.LACK, Move.STALL, Move.LEAVE) if move not in profile.usual]
        held_back = strongest(parsed.substance[-1:], *unusual)
        if stance == Stance.YES:
            named = [each.clause for each in binding.named.values() if not each.mention.doubtful and not has_conflict]
            endorsed = [each for each in named if self._only_names(parsed, each, profile)]
            return assent(clauses, endorsed, profile.usual)
        if stance == Stance.NO:
            return chances[stance]
        if stance == Stance.PROPOSE and any(each.is_chosen for each in profile.parameters):
            named = [each for at, each in binding.named.items() if not profile.parameters[at].given]
            named = named or [
                each
                for each in binding.left
                if not each.denied and not each.mention.doubtful and self._is_for(each, profile)
            ]
            if not named:
                return strongest(clauses, Move.PROPOSE, Move.CHANGE) * on_topic
            weights = {
                move: 1.0 if move in profile.usual - {Move.STALL} else weight for move, weight in _NAMING.items()
            }
            if any(each.mention.quantity for each in named):
                weights[Move.INFORM] = max(weights[Move.INFORM], 0.6)
            put_forward = max(
                sum(p * weights.get(move, 1.0) for move, p in each.clause.chances.items()) for each in named
            )
            withdrawn = strongest(
                [each for each in clauses if each.cut.start >= named[-1].mention.end], Move.LEAVE, Move.STALL
            )
            return (
                put_forward
                * (
                    1.0
                    if not all(each.mention.doubtful for each in named)
                    else 0.4
                    if named[0].mention.quantity
                    else 0.65
                )
                * (1 - 0.6 * withdrawn)
            )
        if stance == Stance.PROPOSE:
            moves = (
                Move.PROPOSE,
                Move.CHANGE,
                Move.HAVE,
                Move.QUESTION,
                Move.ALTERNATIVES,
                Move.CONDITION,
                Move.INSIST,
                Move.CHECK,
                Move.YES,
            )
            return (
                strongest(clauses, *moves, *profile.usual - {*COURTESIES, Move.OK, Move.NO})
                * on_topic
                * (1 - held_back * 0.6)
            )
        if stance == Stance.INSIST:
            again = any(
                not each.denied and each.clause.chance(Move.PROPOSE, Move.CHANGE) > 0.5
                for each in binding.named.values()
            )
            return max(chances[stance], 0.6 * again, 0.6 * chances[Stance.NO] * on_topic) * (
                1 - 0.6 * strongest(clauses, Move.YES, Move.DONE)
            )
        if stance == Stance.ASK:
            kinds = [move for move in (Move.REQUEST, Move.ALTERNATIVES, Move.MORE) if move in profile.usual]
            asks = strongest(
                clauses,
                Move.REQUEST,
                Move.ALTERNATIVES,
                Move.MORE,
                Move.QUESTION,
                Move.PROPOSE,
                *profile.usual & {Move.CHECK},
            )
            prompts = strongest(clauses, Move.REQUEST, Move.ALTERNATIVES, Move.MORE) * 0.7 * bool(kinds)
            bare = 0.55 * (
                Move.MORE in kinds
                and all(each.chance(Move.OK, Move.FILLER, Move.THANK, Move.SORRY) > 0.5 for each in clauses)
            )
            return max(asks * on_topic, prompts, bare) * (1 - held_back)
        if stance == Stance.CLOSE:
            closing = max(
                strongest(clauses, Move.THANK, Move.BYE, Move.OK, Move.YES), 0.7 * strongest(clauses, Move.DONE)
            )
            said = [each for each in clauses if each.words != ["no"]]
            open_ended = strongest(said, Move.NO, Move.CHANGE, Move.CONDITION, Move.STALL, Move.CHECK, Move.QUESTION)
            return closing * (1 - open_ended)
        if stance == Stance.LEAVE:
            gone = max(
                chances[stance],
                0.6 * chances[Stance.NO] * (Move.NO in profile.usual or 0.8),
                0.7 * strongest(clauses, Move.BYE),
            )
            gone = max(gone, min(chances[Stance.NO], strongest(clauses, Move.BYE)))
            return gone * (
                1
                - max(
                    chances[Stance.YES], strongest(parsed.substance[-1:], Move.ALTERNATIVES, Move.PROPOSE, Move.STALL)
                )
            )
        return on_topic * (1 - held_back) * (1 - max(chances[Stance.NO] * (Move.NO not in profile.usual), 0.2))

    def _only_names(self, parsed: Parsed, clause: Clause, profile: Profile) -> bool:
        """Whether a clause asks for its value in plain words, as "7 pm please" and "I'll pay 150" do."""
        is_plain = all(word in _TAKING or word in profile.words for word in parsed.part([clause]).content)
        return (
            is_plain
            and not denies(clause)
            and (not is_question(clause) or clause.words[1:3] in (["you", "book"], ["you", "reserve"]))
        )

    def _is_for(self, named: Named, profile: Profile) -> bool:
        return any(not each.given and each.family in named.mention.families for each in profile.parameters)

    def _objection(self, profile: Profile, binding: Binding) -> float:
        """Of several ways to say no, the right one denies the value that the text denies."""
        return sum(
            (0.15 if each.denied else -0.1) * profile.parameters[at].named
            for at, each in binding.named.items()
            if not each.mention.doubtful
        )

    def _conflicts(self, profile: Profile, binding: Binding, agreed: Mapping[str, Collection[str]]) -> list[Named]:
        """The values that the text names, and that go against the act's or the agreed ones."""
        own = {value for act in binding.acts[:50] for value in act.args}
        families = {each.family for each in profile.parameters}
        is_proposal = any(each.is_chosen for each in profile.parameters)
        has_named = {profile.parameters[at].family for at in binding.named}
        conflicts = []
        for each in binding.left:
            mention = each.mention
            if each.in_passing or (mention.doubtful and not mention.quantity) or not own.isdisjoint(mention.values):
                continue
            is_old = any(not mention.values.isdisjoint(agreed.get(family, ())) for family in mention.families)
            if mention.families & families:
                if not (
                    (each.denied or is_old or mention.doubtful)
                    and (is_proposal or (mention.families & has_named and each.denied))
                ):
                    conflicts.append(each)
            elif (
                not is_old
                and not each.denied
                and not mention.doubtful
                and not is_proposal
                and mention.families <= agreed.keys()
            ):
                conflicts.append(each)
        return conflicts

    def _missing(
        self, parsed: Parsed, profile: Profile, binding: Binding, conflicts: Sequence[Named]
    ) -> Unclear | None:
        for at, parameter in enumerate(profile.parameters):
            varies = any(act.args[at] != binding.acts[0].args[at] for act in binding.acts)
            if at in binding.named and not (varies and _are_days(binding.named[at])):
                if varies:
                    return Unclear(
                        VALUE_MISSING,
                        f'"{parsed.quote(binding.named[at].mention)}" fits more than one {parameter.kind}.',
                    )
            elif at not in binding.named and (varies or (parameter.is_chosen and parameter.named == 1)):
                if wrong := [each for each in conflicts if parameter.family in each.mention.families]:
                    return not_on_offer(parsed, wrong[0])
                return Unclear(VALUE_MISSING, f"Say which {parameter.kind} you mean.")
        return None

    def _in_conflict(
        self, parsed: Parsed, candidate: Candidate, stance: Stance, named: Named, agreed: Mapping[str, Collection[str]]
    ) -> Candidate:
        """A no may go on to name something else. A report that names the wrong value is a violation."""
        if stance in (Stance.NO, Stance.LEAVE, Stance.ASK) and not named.denied:
            return candidate._replace(score=candidate.score - 0.35)
        mention, family = named.mention, self._values.family
        right = [value for value in candidate.act.args if family[value] in mention.families]
        right = right or [value for name in sorted(mention.families) for value in sorted(agreed.get(name, ()))]
        sentence = [each for each in parsed.clauses if each.cut.sentence == named.clause.cut.sentence]
        reports = (
            strongest(sentence, Move.DONE) > 0.7
            if stance == Stance.YES
            else stance == Stance.CLOSE and named.clause.move == Move.BYE
        )
        is_certain = not mention.doubtful and (mention.values or not mention.quantity or not mention.quantity.date)
        if reports and is_certain and len(right) == 1 and not named.denied:
            return candidate._replace(broke=f"({family[right[0]]} {right[0]})")
        flaw = not_on_offer(parsed, named)
        return candidate._replace(flaw=flaw, score=candidate.score - 0.2)

    def _unknown_value(self, parsed: Parsed, profile: Profile, binding: Binding) -> str | None:
        """A word that stands where the act's value should, and is of its kind: "pizza sounds great", for pasta."""
        everyday, ways = load_network().everyday, self._values.ways
        said = [each for each in parsed.clauses if each.chance(Move.YES, Move.OK, Move.PROPOSE) > 0.5]
        unknown = (
            [word for word in parsed.part(said).content if everyday.get(word, 0) < 3 and word not in self._words]
            if said
            else []
        )
        for at, parameter in enumerate(profile.parameters) if unknown else ():
            if at not in binding.named and parameter.family not in self._values.senses:
                kin = [ways(value)[0][-1] for value in self._values.members[parameter.family][:30] if ways(value)[0]]
                for word in unknown:
                    if any(self._vectors[word] @ self._vectors[other] >= _OF_A_KIND for other in kin):
                        return word
        return None

    def _other_topic(
        self, parsed: Parsed, profile: Profile, stance: Stance, like: Mapping[str, float], allowed: Allowed
    ) -> str | None:
        """A word which shows that the text answers something else than what was asked."""
        if not profile.keys.isdisjoint(like):
            return None
        near = {
            word
            for name, acts in allowed.items()
            if acts and name in self._profiles
            for word in self._profiles[name].words
        }
        siblings = [each for each in self._profiles.values() if each.stance == stance and not allowed.get(each.name)]
        return next(
            (word for word in parsed.content if word not in near and any(word in each.topics for each in siblings)),
            None,
        )


def _are_days(named: Named) -> bool:
    """Of two Fridays, "Friday" is the first."""
    return bool(named.mention.quantity and named.mention.quantity.date)


def not_on_offer(parsed: Parsed, named: Named) -> Unclear:
    return Unclear(NOT_ON_OFFER, f'"{parsed.quote(named.mention)}" is not on offer at this point.')


def why_none(parsed: Parsed, profiles: Collection[Profile]) -> Unclear:
    """Why a text that tries to make a move fits none of the allowed ones, which have these profiles."""
    chances, possible = stance_chances(parsed.clauses), {stance for each in profiles for stance in each.stances}
    if strongest(parsed.clauses, Move.CONDITION) > 0.5:
        return Unclear(CONDITIONAL, "A condition cannot be attached here. Say yes or no, or make another offer.")
    stance = max((Stance.YES, Stance.NO, Stance.PROPOSE, Stance.INSIST, Stance.LEAVE), key=chances.__getitem__)
    if chances[stance] > 0.6 and stance not in possible:
        return Unclear(NOT_ALLOWED, f"That sounds like {stance.value}, which is not possible at this point.")
    return Unclear()
