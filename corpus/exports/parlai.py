"""ParlAI's dialog format."""

import logging
import re
from collections.abc import Iterator

from ...runtime.memo import Memo
from .source import Source, heard_turns

SILENCE = "__SILENCE__"
"""ParlAI's word for a missing turn."""

_PARLAI_ESCAPE = re.compile(r"(?<=\\)(?=[nt])|(?<=__)(?=PIPE)")
_WORD_JOINER = "\u2060"

_log = logging.getLogger(__name__)


def parlai_lines(source: Source) -> Iterator[bytes]:
    """A line for each of the role's turns, with what it answers."""
    joined = False

    def escape(text: str) -> str:
        nonlocal joined
        if "\\" in text or "__" in text:
            text, changes = _PARLAI_ESCAPE.subn(_WORD_JOINER, text)  # The format cannot escape its own escapes.
            joined = joined or bool(changes)
        return text.replace("\t", r"\t").replace("\n", r"\n").replace("|", "__PIPE__") or SILENCE

    goals = Memo(escape, 1 << 12)
    for dialogue in source:
        turns = heard_turns(dialogue)
        opens = bool(turns) and turns[0]["role"] == source.role
        if not (opens or len(turns) > 1):
            continue
        texts = [turn["text"] for turn in turns]
        if not all(texts) or escape(whole := " ".join(texts)) != whole:
            texts = list(map(escape, texts))
        texts = [SILENCE] * opens + texts + [SILENCE] * ((len(texts) + opens) % 2)
        if goal := source.goal_text(dialogue, source.role):
            texts[0] = goals[goal] + r"\n" + texts[0]
        lines = "\ntext:".join(map("\tlabels:".join, zip(texts[::2], texts[1::2], strict=True)))
        yield f"text:{lines}\tepisode_done:True\n".encode()
    if joined:
        _log.warning(
            r"ParlAI would take a \n, \t or __PIPE__ in these texts for an escape; an invisible U+2060 now splits each"
        )
