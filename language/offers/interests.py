"""What a text says, or asks, about the issues that matter."""

from collections.abc import Collection, Sequence

from ...domains.bargain import acts
from ...domains.bargain.issues import Issue
from ...planner.task import Act
from .words import Words

_POSSESSIVES = ("my", "our", "your")


def read_interests(words: Words, issues: Sequence[Issue], offered: Collection[int], opening: bool = False) -> list[Act]:
    """In the order of the text.

    `offered` are the issues that the text's offer settles: wanting so many of one does not say how much it matters.
    In a speaker's `opening`, before it has said what it wants, to bring up an issue is to give it as a need.
    """
    found: dict[Act, None] = {}
    at = 0
    while at < len(words) and len(issues) > 1:
        clause = range(at, at + 1) if words[at].ends_clause else words.around(at)
        at, said = clause.stop, Words(words[clause.start : clause.stop])
        kind = _kind(said, words.at(words.around(clause.start, sentence=True).stop).text == "?", opening)
        named = [min(word.issues) for word in said if word.names]
        if kind == acts.ASK_PRIORITY.name:
            found[acts.ASK_PRIORITY] = None
        elif kind:
            counts = kind != acts.REASON or (opening and said.has("want"))
            found |= {Act(kind, (issues[each].name,)): None for each in named if counts or each not in offered}
    lowest = [act for act in found if act.name == acts.LOW_PRIORITY]
    said = [act for act in found if act in lowest or all(act.args != other.args for other in lowest)]
    said = [act for act in said if act not in lowest[1:] and (act not in lowest or len(lowest) == 1)]
    if len({act for act in said if act.name == acts.PRIORITY}) > 1:  # Only one issue can come first.
        said = [Act(acts.REASON, act.args) if act.name == acts.PRIORITY else act for act in said]
    return list(dict.fromkeys(said))


def _kind(words: Words, asks: bool, opening: bool) -> str | None:
    """The act that a clause makes about the issues that it names."""
    matters = [at for at, word in enumerate(words) if word.cues & {"want", "need", "top"}]
    people = [
        (at, word.text) for at, word in enumerate(words) if word.cues & {"me", "you"} or word.text in _POSSESSIVES
    ]
    before = [text for at, text in people if matters and at < matters[0]]
    about = before[-1] if before else people[0][1] if people else None
    if about.startswith("you") if about else asks:
        wonders = words.has("top") or any(word.text in ("what", "which") for word in words)
        return acts.ASK_PRIORITY.name if asks and matters and wonders else None
    if words.has("second"):
        return None
    text, denied = " ".join(word.text for word in words), any(word.text in ("not", "never", "no") for word in words)
    has = words.has("have") and not words.has("modal") and not words.has("want")
    if (words.has("low") and "at least" not in text and (has or not words.has("plenty"))) or (
        has and words.has("plenty")
    ):
        return acts.REASON if denied else acts.LOW_PRIORITY
    if matters and any(words[at].text in ("not", "never") for at in range(max(0, matters[0] - 4), matters[0])):
        return None if words.has("short") or words.has("give") else acts.LOW_PRIORITY
    if matters or words.has("short"):
        return acts.PRIORITY if words.has("top") and "most of" not in text else acts.REASON
    return acts.REASON if opening and not words.has("give") else None
