"""Which dialogues a reader wants to see."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from ..domains.record import Dialogue
from ..runtime.errors import MAX_NUMBER
from .pages import Refusal

MAX_SEARCH = 200

MARKS = {"violation": "A violation", "unclear": "An unclear turn", "detour": "A detour"}
FEASIBLE = {"yes": "Feasible", "no": "Not feasible"}

_WRITTEN_AS_IS = re.compile(r"[a-z0-9 ().,:;!?_-]+")
"""Characters that JSON can escape only with \\u."""


def whole_number(query: Mapping[str, str], name: str) -> int | None:
    text = query.get(name, "").strip()
    if text and not (re.fullmatch("[0-9]{1,19}", text) and int(text) <= MAX_NUMBER):
        raise Refusal(400, f"'{name}' must be a whole number, not '{text[:30]}'.")
    return int(text) if text else None


def human(dialogue: Mapping[str, Any]) -> Mapping[str, Any]:
    """What a human evaluation adds to a record. Nothing in it has been checked."""
    found = dialogue.get("human")
    return found if isinstance(found, dict) else {}


def marks(dialogue: Dialogue) -> dict[str, int]:
    """How many turns have each of MARKS."""
    turns = dialogue["turns"]
    return {
        "violation": sum([turn.get("violation", False) for turn in turns]),
        "unclear": sum([turn["act"] is None for turn in turns]),
        "detour": sum([turn.get("detour", False) for turn in turns]),
    }


@dataclass(frozen=True)
class Filter:
    """A dialogue must meet every field that is set. Letter case never matters."""

    text: str = ""
    """In a turn, a goal's fact or the id."""
    outcome: str = ""
    act: str = ""
    mark: str = ""
    feasible: str = ""
    agent: str = ""
    shortest: int | None = None
    longest: int | None = None

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Filter":
        texts = {each.name: query.get(each.name, "").strip().lower() for each in fields(cls) if each.default == ""}
        for name, known in (("mark", MARKS), ("feasible", FEASIBLE)):
            if texts[name] and texts[name] not in known:
                raise Refusal(400, f"'{name}' must be one of: {', '.join(known)}.")
        if len(texts["text"]) > MAX_SEARCH:
            raise Refusal(400, f"A search may hold at most {MAX_SEARCH} characters.")
        return cls(**texts, shortest=whole_number(query, "shortest"), longest=whole_number(query, "longest"))

    @property
    def query(self) -> dict[str, object]:
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) not in ("", None)}

    def matches(self, dialogue: Dialogue) -> bool:
        turns = dialogue["turns"]
        return (
            self.outcome in ("", dialogue["outcome"])
            and (self.shortest or 0) <= len(turns) <= (MAX_NUMBER if self.longest is None else self.longest)
            and self.feasible in ("", "yes" if dialogue["feasible"] else "no")
            and (not self.agent or self.agent == str(human(dialogue).get("agent")).lower())
            and (not self.act or any((act := turn["act"]) and act["name"].lower() == self.act for turn in turns))
            and (not self.mark or marks(dialogue)[self.mark] > 0)
            and (not self.text or self._mentions(dialogue))
        )

    def _mentions(self, dialogue: Dialogue) -> bool:
        facts = (fact for goal in dialogue["goals"].values() for fact in goal["facts"])
        return self.text in "\0".join([dialogue["id"], *facts, *(turn["text"] for turn in dialogue["turns"])]).lower()

    @cached_property
    def might_match(self) -> Callable[[bytes], bool]:
        """Rules out most lines of JSON that cannot match, far faster than they could be parsed."""
        exact = [f'"{self.outcome}"'] if self.outcome else []
        exact += ["null" if self.mark == "unclear" else f'"{self.mark}"'] if self.mark else []
        exact += ["false"] if self.feasible == "no" else []
        words = [word.encode(errors="replace") for word in exact]
        parts = (max(_WRITTEN_AS_IS.findall(text), key=len, default="") for text in (self.text, self.act, self.agent))
        # Lower case turns a dotted I and the Kelvin sign into ASCII letters, which `bytes.lower` does not.
        lowered, odd = [part.encode() for part in parts if part], ("\u0130".encode(), "\u212a".encode())
        shortest = self.shortest or 0

        def check(line: bytes) -> bool:
            for word in words:
                if word not in line:
                    return b"\\" in line and b"\\u00" in line
            if shortest and line.count(b'"spans"') < shortest:
                return b"\\" in line and b"\\u00" in line
            for word in lowered:
                if word not in line.lower():
                    return (b"\\" in line and b"\\u" in line) or (not line.isascii() and any(x in line for x in odd))
            return True

        return check
