"""What keeps a text from being a move that it sounds like: a value that is missing, wrong or not on offer."""

from collections.abc import Collection, Mapping, Sequence

from ..heard import CONDITIONAL, NOT_ALLOWED, NOT_ON_OFFER, VALUE_MISSING, Allowed, Unclear
from .binding import Binding, Named
from .moves import Move
from .parsing import Parsed
from .profiles import Profile, Stance, stance_chances
from .stance import strongest

_MOST_COMPARED = 50


def conflicts(profile: Profile, binding: Binding, agreed: Mapping[str, Collection[str]]) -> list[Named]:
    """The values that a text names, and that go against the act's own or the agreed ones."""
    own = {value for act in binding.acts[:_MOST_COMPARED] for value in act.args}
    families = {each.family for each in profile.parameters}
    proposes = any(each.is_chosen for each in profile.parameters)
    settled = {profile.parameters[at].family for at in binding.named}
    found = []
    for each in binding.left:
        mention = each.mention
        if each.in_passing or (mention.doubtful and not mention.quantity) or not own.isdisjoint(mention.values):
            continue
        is_old = any(not mention.values.isdisjoint(agreed.get(family, ())) for family in mention.families)
        is_set_aside = each.denied or is_old or mention.doubtful
        if mention.families & families:
            is_bare = mention.quantity is not None and mention.quantity.kind == "number"
            is_bare = (
                is_bare and each.mention.start > each.clause.cut.start and len(each.clause.words) == 2
            )  # "Room 3."
            is_earlier = any(each.clause.cut.sentence < other.clause.cut.sentence for other in binding.named.values())
            is_harmless = (
                is_set_aside or is_earlier
                if proposes
                else (each.denied or is_bare) and bool(mention.families & settled)
            )
        else:
            is_harmless = is_set_aside or proposes or not mention.families <= agreed.keys()
        found += [] if is_harmless else [each]
    return found


def missing_value(parsed: Parsed, profile: Profile, binding: Binding, wrong: Sequence[Named]) -> Unclear | None:
    """Why the text does not settle which of the action's acts it is, if it does not."""
    for at, parameter in enumerate(profile.parameters):
        varies = any(act.args[at] != binding.acts[0].args[at] for act in binding.acts)
        if named := binding.named.get(at):
            is_day = named.mention.quantity and named.mention.quantity.date  # Of two Fridays, it is the first.
            others = [each for each in binding.left if parameter.family in each.mention.families and not each.denied]
            if not parameter.given and any(_joined_by_or(parsed, named, each) for each in others):
                return Unclear(VALUE_MISSING, f"Name one {parameter.kind} at a time.")
            if varies and not is_day:
                return Unclear(VALUE_MISSING, f'"{parsed.quote(named.mention)}" fits more than one {parameter.kind}.')
        elif varies or (parameter.is_chosen and parameter.named == 1):
            if instead := [each for each in wrong if parameter.family in each.mention.families]:
                return not_on_offer(parsed, instead[0])
            return Unclear(VALUE_MISSING, f"Say which {parameter.kind} you mean.")
    return None


def _joined_by_or(parsed: Parsed, one: Named, other: Named) -> bool:
    first, second = sorted((one.mention, other.mention), key=lambda each: each.start)
    return second.start - first.end <= 3 and any(each.word == "or" for each in parsed.tokens[first.end : second.start])


def not_on_offer(parsed: Parsed, named: Named) -> Unclear:
    return Unclear(NOT_ON_OFFER, f'"{parsed.quote(named.mention)}" is not on offer at this point.')


def why_none(parsed: Parsed, profiles: Mapping[str, Profile], allowed: Allowed) -> Unclear:
    """Why a text that tries to make a move fits none of the allowed ones."""
    if strongest(parsed.clauses, Move.CONDITION) > 0.5:
        return Unclear(CONDITIONAL, "A condition cannot be attached here. Say yes or no, or make another offer.")
    chances = stance_chances(parsed.clauses)
    stance = max((Stance.YES, Stance.NO, Stance.PROPOSE, Stance.INSIST, Stance.LEAVE), key=chances.__getitem__)
    possible = [each for name, each in profiles.items() if allowed.get(name)]
    now = f"You can: {', '.join(each.name for each in possible)}." if possible else "It is the other side's move."
    keys = {word for each in profiles.values() for word in each.keys}.difference(*(each.words for each in possible))
    if chances[stance] > 0.6 and (word := next((word for word in parsed.content if word in keys), None)):
        return Unclear(NOT_ALLOWED, f'"{word}" cannot be taken up at this point. {now}')
    if chances[stance] > 0.6 and not any(stance in each.stances for each in possible):
        return Unclear(NOT_ALLOWED, f"That sounds like {stance.value}, which is not possible at this point. {now}")
    return Unclear()
