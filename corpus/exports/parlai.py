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
        text, changes = _PARLAI_ESCAPE.subn(_WORD_JOINER, text)  # The format cannot escape its own escapes.
        joined = joined or bool(changes)
        return text.replace("\t", r"\t").replace("\n", r"\n").replace("|", "__PIPE__") or SILENCE

    escaped = Memo(escape)
    for dialogue in source:
        turns = heard_turns(dialogue)
        if not any(turn["role"] == source.role for turn in turns):
            continue
        texts = [SILENCE] * (turns[0]["role"] == source.role) + [escaped[turn["text"]] for turn in turns]
        texts += [SILENCE] * (len(texts) % 2)
        if goal := source.goal_text(dialogue, source.role):
            texts[0] = escaped[goal] + r"\n" + texts[0]
        lines = [f"text:{text}\tlabels:{label}" for text, label in zip(texts[::2], texts[1::2], strict=True)]
        yield ("\n".join(lines) + "\tepisode_done:True\n").encode()
    if joined:
        _log.warning(
            r"ParlAI would take a \n, \t or __PIPE__ in these texts for an escape; an invisible U+2060 now splits each"
        )
