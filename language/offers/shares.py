"""Who gets how many of the items: "two waters and a firewood for me, the rest is yours"."""

from collections.abc import Callable, Sequence

from ...domains.bargain.issues import OPEN, Issue, taken
from ..heard import NOT_ON_OFFER, TWO_READINGS, Unclear
from .claims import ME, YOU, Claim, Scan
from .values import Offers, Term
from .words import Words

_BEFORE_STOCK = ("the", "are", "is", "of")


def _count(claim: Claim, issue: Issue) -> int | None:
    if isinstance(claim.amount, int):
        return claim.amount
    half = issue.count // 2 if issue.count % 2 == 0 else None
    counts = {"none": 0, "one": 1, "couple": 2, "both": 2, "half": half, "all": issue.count, "everything": issue.count}
    return counts.get(claim.amount)


def read_shares(
    words: Words, issues: Sequence[Issue], role: int, offers: Offers, topic: Callable[[], int | None]
) -> list[Term] | Unclear:
    """One term for each item that the text divides. `topic` gives the issue that the talk was last about."""
    items = [number for number, issue in enumerate(issues) if issue.counts]
    claims = Scan(words, issues).claims if items else []
    # "There are 3 to divide" claims nothing.
    claims = [each for each in claims if each.owner is not None or words.at(each.at - 1).text not in _BEFORE_STOCK]
    firm = [claim for claim in claims if not claim.soft and (claim.issue is not None or claim.amount == "rest")]
    if not firm and len({claim.owner for claim in claims if claim.soft}) < 2:
        claims = [claim for claim in claims if not claim.soft]
    claims = [each for each in claims if not each.soft or not any(other.issue == each.issue for other in firm)]

    _find_owners(claims, issues, role, offers)

    terms: dict[int, Term] = {}
    for claim in sorted(claims, key=lambda claim: claim.amount == "rest"):
        if claim.issue is None and claim.owner is None and not claim.every:
            continue
        owner = role ^ (claim.owner or ME)
        if claim.issue is not None:
            about = [claim.issue]
        elif claim.every or claim.amount == "everything" or (claim.amount == "rest" and terms):
            about = items
        else:
            about = [each for each in [_topic(words, claim.at, claims, items, topic)] if each is not None]
        for number in about:
            issue, count = issues[number], _count(claim, issues[number])
            if claim.amount == "rest" or (claim.amount == "everything" and len(claims) > 1):
                if number in terms or (claim.issue is None and len(about) == 1 < len(items)):
                    continue
                count = issue.count if claim.issue is None else None
            if claim.more and count is not None and offers.latest[number] != OPEN:
                count = taken(offers.latest[number], owner) + claim.more * count
            if count is None or (claim.issue is None and count > issue.count):
                continue
            if not 0 <= count <= issue.count:
                return Unclear(NOT_ON_OFFER, f"There are only {issue.count} of {issue.called[0]} to divide.")
            term = Term(number, issue.share(owner, count), claim.word.start, claim.word.end)
            if terms.setdefault(number, term).value != term.value and claim.issue is not None:
                earlier = terms[number].start < words[words.around(claim.at, sentence=True).start].start
                if (earlier or terms[number].value == offers.latest[number]) and not words.has("or"):
                    terms[number] = term  # The first was only a wish, or a reminder of what is on the table.
                else:
                    return Unclear(TWO_READINGS, f"That divides {issue.called[0]} in two ways. Say one.")
    return list(terms.values())


def _find_owners(claims: Sequence[Claim], issues: Sequence[Issue], role: int, offers: Offers) -> None:
    """Items with no owner are the speaker's, unless other claims or the last offer give them to the partner."""
    known = list(offers.latest)
    for claim in claims:
        if (
            claim.owner is not None
            and claim.issue is not None
            and _count(claim, issues[claim.issue]) in range(len(issues[claim.issue].values))
        ):
            known[claim.issue] = issues[claim.issue].share(role ^ claim.owner, _count(claim, issues[claim.issue]) or 0)
    bare = [(claim, claim.issue) for claim in claims if claim.owner is None and claim.issue is not None]
    if len(bare) > 1 and all(
        known[at] != OPEN and taken(known[at], 1 - role) == _count(claim, issues[at]) for claim, at in bare
    ):
        for claim, _ in bare:
            claim.owner = YOU


def _topic(
    words: Words, at: int, claims: Sequence[Claim], items: Sequence[int], topic: Callable[[], int | None]
) -> int | None:
    """The item that a bare number counts: the last one named in its sentence, else the next, else the last before."""
    sentence, counted = words.around(at, sentence=True), {claim.issue for claim in claims}
    later = [each for each in range(at, sentence.stop) if counted.isdisjoint(words[each].issues)]
    order = [*reversed(range(sentence.start, at)), *later, *reversed(range(sentence.start))]
    found = next((min(words[each].issues) for each in order if words[each].names), None)
    found = topic() if found is None else found
    return found if found in items else None
