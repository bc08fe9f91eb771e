"""Which words of a text stand in a clause that says no."""

import re
from collections.abc import Sequence
from itertools import product

_NEGATOR = (
    r"no|not|never|nothing|none|neither|nor|nowhere|hardly|without|any(?:thing|where|one|body) but|wish (?:i|we) could"
)
_BAD = (
    r"too(?= \w)(?! (?:please|thanks|then|if|so|and|for|at|though|actually)\b)|busy|full(?! price| amount)"
    r"|unavailable|unable|impossible|taken|gone(?! ahead)|occupied|packed(?! up)|closed|hate|dislike"
    r"|decline|refuse|reject|(?:i|we|will|to) pass|skip|problem|issue"
    r"|trouble|bad|awful|terrible|steep|ridiculous|overpriced|unacceptable|allergic|tied up|sold out|spoken for"
    r"|out of (?:the question|our|my|town)|is out(?! on| in)|(?:am|are|be) away|booked (?:up|out|solid)"
    r"|(?:fully|already|completely|totally|are all|is all) (?:booked|reserved)"
    r"|(?:over|beyond|above|outside) (?:my|our)|more than (?:i|we)"
    r"|slammed|rammed|jammed|swamped|overbooked|snapped up|been (?:claimed|filled)|filled up|at capacity"
    r"|(?:ran|run) out|hard pass|(?:turn|turning) (?:\w+ )?down|a miss|do without|sick of|tired of|loathe|detest"
)
_IDIOM = re.compile(
    r"\b(?:why not|why do not|not see why not|never mind|no (?:worries|need to|matter|doubt|objections?)"
    r"|no (?:complaints|sweat)|if not|or not"
    r"|not (?:mind|care(?! for)|matter|suppose|wait|argue|complain|say no|refuse|resist|be better)"
    r"|not (?:to worry|happen to|miss)|(?:can|could|do|is|are|would|will) not (?:you|we|i|there)(?= \w)"
    r"|not see (?:any|a) (?:reason not|problem|issue)|no reason (?:why )?not"
    r"|not (?:fussy|picky|bothered|a big deal)|no big deal|never get (?:sick|tired) of"
    r"|nothing (?:wrong|against)|all taken care|taken care|too bad|too(?= (?:kind|good))|(?:i|we) (?:have|am|are) taken"
    r"|no (?:problems?|trouble|issues?)"
    rf"|(?:not|never) (?:(?:a|an|be|at|all|that|so|yet|been|really) )*(?!do without)(?:{_BAD})"
    # A limit names a value that will do: "I can't go below 40".
    r"|(?:not|no|nothing)(?= (?:\w+ ){0,5}(?:than|below|above|under|over|beyond|past) (?:\$ |a )?"
    r"(?:\d|\w+ty\b|(?:\w+ )?hundred|one )))\b"
)
_CUE = re.compile(rf"\b(?:{_NEGATOR}|{_BAD})\b")
_PLAINER = {
    re.compile(r"\b(?:do|would|will) not mind\b|\bwould not say no to\b|\bhave nothing against\b"): "would like",
    re.compile(
        r"\b(?:no (?:problem|worries|trouble)|(?<!is )not a problem|why not(?= [,.!?]|$))(?: at all)?\b"
    ): "sure",
    re.compile(r"\bnot (?:be )?(?:a problem|an issue|bad)\b"): "fine",
    re.compile(r"\bi do not suppose\b"): "do",
    re.compile(r"\b(can|could|do|is|are|would|will) not (?=(?:you|we|i|there) \w)"): r"\1 ",
}
_BREAKS = frozenset([*",.!?", "but", "so", "though", "although", "however", "because", "since", "unless"])
_SUBJECTS = frozenset(["i", "we", "it", "that", "there", "how", "what", "let"])
_VERBS = frozenset(["am", "is", "are", "will", "would", "can", "could", "have", "do", "about", "us", "works"])
_REPORTS = frozenset(["think", "believe", "suppose", "sure", "that", "than", "like", "if", "way", "something", "say"])
_JOINERS = frozenset(["not", "to", "what", "why", "nothing", "nobody", "none", "never"]) | _VERBS
_OPENINGS = frozenset(
    [
        *product(["can", "could", "would", "shall"], ["i", "we", "you", "a"]),
        *product(["i", "we"], ["want", "need"]),
        *[("is", "there"), ("why", "not"), ("just", "not"), ("just", "a"), ("only", "a"), ("take", "it")],
    ]
)


def clauses(words: Sequence[str]) -> list[range]:
    """Punctuation and conjunctions part clauses, and so does a new subject in text that has neither."""
    starts = [0]
    for at in range(1, len(words)):
        before, word, after = words[at - 1], words[at], words[at + 1] if at + 1 < len(words) else ""
        if before == "but" and words[at - 2] in ("anything", "anywhere", "anyone", "anybody"):
            continue
        subject = word in _SUBJECTS and after in _VERBS and before not in _REPORTS and before not in _VERBS
        opening = (word, after) in _OPENINGS and before not in _REPORTS and before not in _JOINERS
        if subject or (before == "and" and word in ("i", "we")) or before in _BREAKS or opening:
            starts.append(at)
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(words)], strict=True)]


def negated(words: Sequence[str]) -> list[bool]:
    """For each word, whether its clause denies, refuses or objects. "No problem" and "not busy" do not."""
    flags = []
    for clause in clauses(words):
        text = " ".join(words[clause.start : clause.stop])
        flags += [bool(_CUE.search(_IDIOM.sub("", text)))] * len(clause)
    return flags


def plainer(words: Sequence[str]) -> list[str]:
    """The words, with a yes that sounds like a no put plainly: an encoder takes "I don't mind" for a refusal."""
    text = " ".join(words)
    for idiom, plain in _PLAINER.items():
        text = idiom.sub(plain, text)
    return text.split()
