"""Reading the dialog bAbI tasks of Bordes and Weston (2017) as ordinary records."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...domains.record import Dialogue, TurnRecord, turn_record
from ...planner import Act
from ...runtime.errors import ForetalkError, Place
from ...runtime.lines import decode, numbered_lines

NAME = "dialog-babi"
USER, SYSTEM = ROLES = ("user", "system")
SILENCE = "<SILENCE>"
API_CALL = "api_call"
NO_RESULT = "api_call no result"

_SAY, _WAIT = Act("say", ()), Act("wait", ())
_LINE = re.compile(r" *([0-9]{1,9})(?: +|(?=\t)|$)(.*)")
_FACT = re.compile(r"(\S+) +(R_\S+)\s+(\S+(?: \S+)*)\s*")


def read_babi(path: str | Path) -> Iterator[Dialogue]:
    """One record for each dialogue. A user's turn holds, as `results`, the knowledge-base lines that precede it."""
    return parse_babi(path, numbered_lines(path))


def is_babi(line: bytes) -> bool:
    """Whether a file that begins with this line is meant to be dialog bAbI: it has a number in front, or a tab."""
    return not line.lstrip().startswith((b"{", b"[")) and bool(line.lstrip()[:1].isdigit() or b"\t" in line.strip())


def split_line(line: bytes) -> tuple[int, str]:
    """A line's own number, and the rest in Unicode's composed form. The caller adds the place to an error."""
    text = unicodedata.normalize("NFC", decode(line))
    if match := _LINE.fullmatch(text.rstrip("\r\n").replace("\N{NO-BREAK SPACE}", " ")):
        return int(match[1]), match[2]
    raise ForetalkError("a dialog bAbI line begins with its number and a space")


def parse_fact(text: str) -> tuple[str, str, str] | None:
    """The name, attribute and value in a line such as `prezzo R_cuisine italian`."""
    match = _FACT.fullmatch(text)
    return (match[1], match[2], match[3]) if match else None


def parse_babi(path: str | Path, lines: Iterable[tuple[int, bytes]]) -> Iterator[Dialogue]:
    name, count, expected, began = str(path), 0, 1, 0
    turns: list[TurnRecord] = []
    results: list[str] = []
    for position, line in lines:
        try:
            number, text = split_line(line)
            if number not in (1, expected):
                either = f"{expected}, or 1 for a new dialogue" if expected > 1 else "1"
                raise ForetalkError(f"the line is numbered {number}; expected {either}")
            result = _result(text)
            said = [] if result else _exchange(text)
        except ForetalkError as error:
            raise Place(name, position).error(str(error)) from None
        if number == 1:
            if began:
                yield _record(Place(name, began), count, turns, results)
                count += 1
            turns, results, began = [], [], position
        expected = number + 1
        if result:
            results.append(result)
        elif results:
            said[0]["results"], results = results, []
        turns += said
    if began:
        yield _record(Place(name, began), count, turns, results)


def _result(text: str) -> str | None:
    if fact := parse_fact(text):
        return " ".join(fact)
    return NO_RESULT if text.rstrip() == NO_RESULT else None


def _exchange(text: str) -> list[TurnRecord]:
    parts = text.rstrip().split("\t")
    if len(parts) > 2:
        raise ForetalkError("the line has more than one tab; a turn is the user's words, a tab, and the system's")
    if len(parts) < 2:
        raise ForetalkError(
            "the system's reply is missing after the tab"
            if "\t" in text
            else f"expected a turn (two texts with a tab between them), 'NAME R_attribute VALUE' or '{NO_RESULT}'"
        )
    return [user_turn(parts[0]), system_turn(parts[1])]


def user_turn(text: str) -> TurnRecord:
    text = " ".join(text.split())
    return turn_record(USER, text, _WAIT if text in ("", SILENCE) else _SAY, ())


def system_turn(text: str) -> TurnRecord:
    words = text.split()
    act = Act(API_CALL, tuple(words[1:])) if words[:1] == [API_CALL] else _SAY
    return turn_record(SYSTEM, " ".join(words), act, ())


def babi_record(id: str, turns: list[TurnRecord]) -> Dialogue:
    """The data give neither side a goal, and do not say how a dialogue ended."""
    return {
        "id": id,
        "domain": NAME,
        "goals": {role: {"facts": [], "vector": []} for role in ROLES},
        "turns": turns,
        "outcome": "unlabelled",
        "feasible": True,
    }


def _record(start: Place, count: int, turns: list[TurnRecord], results: list[str]) -> Dialogue:
    if not turns:
        raise start.error("the dialogue that begins here has no turn; is this a knowledge base?")
    record = babi_record(f"{Path(start.file).stem}-{count}", turns)
    if results:
        record["results"] = results
    return record
