"""A dialogue as flat rows, one for each turn, for CSV and pandas. No key of the record is left out."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

import orjson

from ..domains.record import Dialogue, GoalRecord, TurnRecord
from ..runtime.memo import Memo

Cell = str | int | float | bool | None
Cells = tuple[Cell, ...]

_TURN_KEYS = ("acts", "why", "state", "calls")
_GOAL_KEYS = ("details", "persona", "style", "points", "walk_away")
_DIALOGUE_KEYS = ("deal", "scores", "rewards", "error")
TURN_COLUMNS = (
    *("id", "domain", "turn", "role", "text", "act", "args", "spans", "violation", "results"),
    *("goal", "outcome", "feasible"),
    *(*_TURN_KEYS, "turn_extra"),
    *(*_GOAL_KEYS, "goal_extra"),
    *(*_DIALOGUE_KEYS, "extra"),
)

_IN_TURN_COLUMNS = {"role", "text", "act", "spans", "violation", "results"}
_IN_GOAL_COLUMNS = {"facts", "vector"}
_IN_DIALOGUE_COLUMNS = {"id", "domain", "goals", "turns", "outcome", "feasible"}
_role = itemgetter("role")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@\uff0d\uff1d\uff0b\uff20])")


def _flat(value: Any) -> Cell:
    return orjson.dumps(value).decode() if type(value) in (dict, list) else value


def _further(part: Mapping[str, Any], placed: set[str], keys: tuple[str, ...]) -> Cells:
    """A cell for each of `keys`, and one for all else that is not `placed` in a column. No cells if all are empty."""
    if placed.issuperset(part):
        return ()
    others = part.keys() - placed - {*keys}
    rest = {key: value for key, value in part.items() if key in others} if others else None
    return (*[_flat(part[key]) if key in part else None for key in keys], _flat(rest))


def _said(turn: TurnRecord) -> Cells:
    act = turn["act"]
    name, args = (act["name"], " ".join(act["args"])) if act else (None, None)
    labels = (turn.get("violation", False), "\n".join(turn.get("results", ())))
    return (turn["role"], turn["text"], name, args, _flat(turn["spans"]), *labels)


def _padded(cells: Cells, keys: tuple[str, ...]) -> Cells:
    return cells or (None,) * (len(keys) + 1)


class Rows:
    """The columns of one corpus. Objects that its first record adds, such as a study's `human`, get a column a key."""

    def __init__(self, first: Mapping[str, Any]) -> None:
        self._added: dict[str, tuple[str, str]] = {}
        for key, value in first.items():
            for inner in value if key not in Dialogue.__annotations__ and isinstance(value, dict) else ():
                self._added[f"{key}.{inner}" if inner in (*TURN_COLUMNS, *self._added) else inner] = key, inner
        self.columns = (*TURN_COLUMNS, *self._added)

    def _ending(self, dialogue: Dialogue) -> Cells:
        """The last cells of each of a dialogue's rows, or none if all are empty."""
        roles = set(map(_role, dialogue["turns"]))
        if len(dialogue) == len(_IN_DIALOGUE_COLUMNS) and roles.issuperset(dialogue["goals"]):
            return ()
        rest: dict[str, Any] = {key: dialogue[key] for key in dialogue if key not in _IN_DIALOGUE_COLUMNS}
        if not roles.issuperset(dialogue["goals"]):  # A side that never spoke has no row for its goal.
            rest["silent_goals"] = {role: goal for role, goal in dialogue["goals"].items() if role not in roles}
        if not rest:
            return ()
        added = []
        for key, inner in self._added.values():
            if isinstance(held := rest.get(key), dict):
                rest[key] = {name: value for name, value in held.items() if name != inner}
                if not rest[key]:
                    del rest[key]
            added.append(_flat(held.get(inner)) if isinstance(held, dict) else None)
        return (*_padded(_further(rest, set(), _DIALOGUE_KEYS), _DIALOGUE_KEYS), *added)

    def _no_ending(self) -> Cells:
        return (None,) * (len(_DIALOGUE_KEYS) + 1 + len(self._added))

    def of(self, dialogue: Dialogue) -> Iterator[Cells]:
        """A row for each turn. `goal` and the columns after `turn_extra` hold the speaker's goal."""
        ending = self._ending(dialogue) or self._no_ending()
        if not dialogue["turns"] and not dialogue.keys() <= Dialogue.__annotations__.keys():
            # What was added to the record, such as a study's rating, must not vanish for want of a turn.
            start = {key: dialogue.get(key) for key in ("id", "domain", "outcome", "feasible")}
            yield (*map(start.get, self.columns[: -len(ending)]), *ending)
        for number, turn in enumerate(dialogue["turns"]):
            goal = dialogue["goals"].get(turn["role"], _NO_GOAL)
            yield (
                *(dialogue["id"], dialogue["domain"], number, *_said(turn)),
                *(" ".join(goal["facts"]), dialogue["outcome"], dialogue["feasible"]),
                *_padded(_further(turn, _IN_TURN_COLUMNS, _TURN_KEYS), _TURN_KEYS),
                *_padded(_further(goal, _IN_GOAL_COLUMNS, _GOAL_KEYS), _GOAL_KEYS),
                *ending,
            )

    def csv(self, dialogues: Iterable[Dialogue]) -> Iterator[bytes]:
        """The rows of `of` as CSV, a dialogue at a time. What rows have in common is quoted only once."""
        names = ",".join(each if each in TURN_COLUMNS else _quoted(each) for each in self.columns)
        header = f"{names}\r\n".encode("utf-8-sig")  # Excel reads UTF-8 only after the byte-order mark.
        no_turn, no_goal, no_ending = "," * len(_TURN_KEYS), "," * len(_GOAL_KEYS), _joined(self._no_ending())
        quoted, numerals, dumps = Memo(_quoted), Memo[int, bytes](b"%d".__mod__), orjson.dumps
        turns: dict[bytes, tuple[bytes, bytes]] = {}
        left_out = 0

        def goal_cells(goal: GoalRecord, result: str, ending: str) -> tuple[bytes, bytes]:
            further = _joined(_further(goal, _IN_GOAL_COLUMNS, _GOAL_KEYS)) if len(goal) > len(_NO_GOAL) else no_goal
            return f"{_quoted(' '.join(goal['facts']))},{result}".encode(), f"{further},{ending}\r\n".encode()

        for dialogue in dialogues:
            head = f"{_quoted(dialogue['id'])},{quoted[dialogue['domain']]},".encode()
            result = f"{quoted[dialogue['outcome']]},{dialogue['feasible']}"
            ending = _joined(self._ending(dialogue)) or no_ending
            goals = {role: goal_cells(goal, result, ending) for role, goal in dialogue["goals"].items()}
            if len(turns) > _REMEMBERED:
                turns.clear()
            rows = [header]
            for number, turn in enumerate(dialogue["turns"]):
                if (cells := turns.get(key := dumps(turn))) is None:
                    further = _joined(_further(turn, _IN_TURN_COLUMNS, _TURN_KEYS)) or no_turn
                    cells = turns[key] = f",{_joined(_said(turn))},".encode(), f",{further},".encode()
                goal, last = goals.get(turn["role"]) or goal_cells(_NO_GOAL, result, ending)
                rows += (head, numerals[number], cells[0], goal, cells[1], last)
            if not dialogue["turns"]:
                rows += (f"{_joined(row)}\r\n".encode() for row in self.of(dialogue))
            if len(rows) > 1:
                yield b"".join(rows)
                header = b""
            else:
                left_out += 1
        if left_out:
            logging.getLogger(__name__).warning(
                "%s dialogues have no turn, so the CSV has no row of them", f"{left_out:,}"
            )


_NO_GOAL: GoalRecord = {"facts": [], "vector": []}
_REMEMBERED = 1 << 16


def _quoted(text: str) -> str:
    """Text is always quoted, so that a semicolon or a tab begins no new cell. An apostrophe disarms a formula."""
    return ("\"'" if _FORMULA.match(text) else '"') + text.replace('"', '""') + '"'


def _joined(cells: Cells) -> str:
    if not cells:
        return ""
    return ",".join(["" if each is None else _quoted(each) if type(each) is str else str(each) for each in cells])
