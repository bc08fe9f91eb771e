"""The formats that are lines of text. Each gives a dialogue's lines, and nothing for one that it leaves out."""

import logging
import re
from collections.abc import Iterator

import orjson

from ...runtime.memo import Memo
from ..tables import TURN_COLUMNS, turn_rows
from .source import Source, heard_turns

SILENCE = "__SILENCE__"
"""ParlAI's word for a missing turn."""

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@\uff0d\uff1d\uff0b\uff20])")
_PARLAI_ESCAPE = re.compile(r"(?<=\\)(?=[nt])|(?<=__)(?=PIPE)")
_WORD_JOINER = "\u2060"

_log = logging.getLogger(__name__)


def jsonl_lines(source: Source) -> Iterator[bytes]:
    for dialogue in source:
        yield orjson.dumps(dialogue, option=orjson.OPT_APPEND_NEWLINE)


def _cell(value: object) -> str:
    """Text is always quoted, so that a semicolon or a tab begins no new cell. An apostrophe disarms a formula."""
    if isinstance(value, str):
        return '"' + "'" * bool(_FORMULA.match(value)) + value.replace('"', '""') + '"'
    return "" if value is None else str(value)


def csv_lines(source: Source) -> Iterator[bytes]:
    header = "\ufeff" + ",".join(TURN_COLUMNS) + "\r\n"  # Excel reads UTF-8 only after the byte-order mark.
    cells = Memo[object, str](_cell)
    for dialogue in source:
        # As keys, True and 1 are one, so the cache takes only text.
        rows = (",".join([cells[x] if type(x) is str else _cell(x) for x in row]) for row in turn_rows(dialogue))
        if text := "\r\n".join(rows):
            yield f"{header}{text}\r\n".encode()
            header = ""


def messages_lines(source: Source) -> Iterator[bytes]:
    speakers = {source.role: "assistant", source.partner: "user"}
    for dialogue in source:
        turns = heard_turns(dialogue)
        if any(turn["role"] == source.role for turn in turns):
            goal = source.goal_text(dialogue, source.role)
            messages = [{"role": "system", "content": goal}] if goal else []
            messages += [{"role": speakers[turn["role"]], "content": turn["text"]} for turn in turns]
            yield orjson.dumps({"messages": messages}, option=orjson.OPT_APPEND_NEWLINE)


def parlai_lines(source: Source) -> Iterator[bytes]:
    """ParlAI's dialog format: a line for each of the role's turns, with what it answers."""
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
