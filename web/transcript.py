"""A record's parts, ready for the page of one dialogue."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..domains.record import CallRecord, Dialogue, GoalRecord, SpanRecord, TurnRecord, act_records, recorded_act
from ..domains.task import GoalTable, Task
from ..runtime.errors import ForetalkError

UNFITTING = (ForetalkError, LookupError, ValueError)
"""What a task may raise for a record that is not its own."""


class Piece(NamedTuple):
    text: str
    span: SpanRecord | None = None


class Passage(NamedTuple):
    """A text that the page shows, with whose or what it is."""

    label: str
    text: str
    turn: int | None = None


def human(dialogue: Mapping[str, Any]) -> Mapping[str, Any]:
    """What a human evaluation adds to a record. Nothing in it has been checked."""
    found = dialogue.get("human")
    return found if isinstance(found, dict) else {}


def pieces(turn: TurnRecord) -> list[Piece]:
    """The whole text, cut at its spans. One that overlaps another or leaves the text is not marked."""
    text, done, cut = turn["text"], 0, []
    for span in sorted(turn["spans"], key=lambda span: span["start"]):
        if done <= span["start"] < span["end"] <= len(text):
            cut += [Piece(text[done : span["start"]]), Piece(text[span["start"] : span["end"]], span)]
            done = span["end"]
    return [*cut, Piece(text[done:])]


def acts(turn: TurnRecord) -> list[str]:
    return [str(recorded_act(act)) for act in act_records(turn)]


def pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}: {value}" for name, value in values.items())


def call_table(call: CallRecord, words: Mapping[str, Mapping[str, str]] | None = None) -> GoalTable:
    """A look-up with its rows. `words` gives, by column, the words for its values."""

    def cell(column: str, value: str) -> str:
        return (words or {}).get(column, {}).get(value, value)

    header = list(dict.fromkeys(column for row in call["rows"] for column in row))
    asked = ", ".join(cell(*each) for each in call["arguments"].items()) or "all"
    rows = [[cell(column, row.get(column, "")) for column in header] for row in call["rows"]]
    return GoalTable(f"{call['name']}: {asked}", header, rows)


def goal_words(task: Task | None, role: str, goal: GoalRecord) -> tuple[list[str], list[GoalTable]]:
    """A goal's sentences and tables. There are none if only its facts are known."""
    if task and len(goal["vector"]) == len(task.vectors.get(role, [None])):
        with suppress(*UNFITTING):
            text, tables = task.goal_tables(task.role_number(role), goal)
            return text.splitlines(), tables
    return [], []


def goal_notes(goal: GoalRecord) -> list[str]:
    """What a goal holds beside its facts and points."""
    notes = [f"{key.capitalize()}: {pairs(values)}" for key in ("details", "persona") if (values := goal.get(key))]
    return notes + ([f"Style: {goal['style']}"] if "style" in goal else [])


def statements(dialogue: Dialogue, role: str) -> list[str]:
    """What a side stated after the talk."""
    split = dialogue.get("splits", {}).get(role)
    return dialogue.get("statements", {}).get(role) or ([f"takes {', '.join(map(str, split))}"] if split else [])


def corrections(dialogue: Dialogue) -> list[str]:
    """What a study's participant said of the referee's readings."""

    def listed(some: Sequence[Any]) -> str:
        return " ".join(str(recorded_act(act)) for act in some)

    def verdict(each: Mapping[str, Any]) -> str:
        return "confirmed" if each["meant"] == each["read"] else f"meant {listed(each['meant'] or ()) or 'otherwise'}"

    with suppress(TypeError, LookupError):
        made = human(dialogue).get("corrections", ())
        return [f"“{each['text']}” was read as {listed(each['read'])}: {verdict(each)}" for each in made]
    return []


def _cells(table: GoalTable) -> list[str]:
    return [table.title, *map(" ".join, (table.header, *table.rows))]


def goal_passages(task: Task | None, role: str, goal: GoalRecord) -> Iterator[Passage]:
    lines, tables = goal_words(task, role, goal)
    label = f"goal of {role}"
    return (Passage(label, text) for text in (*lines, *(text for table in tables for text in _cells(table))))


def passages(dialogue: Dialogue, task: Task | None) -> Iterator[Passage]:
    """All that the page shows of a record's own text, and of its goals in words."""
    for position, turn in enumerate(dialogue["turns"]):
        texts = [turn["text"], *acts(turn), *turn.get("results", ())]
        texts += (text for call in turn.get("calls", ()) for text in _cells(call_table(call)))
        texts += (str(recorded_act(step)) for step in turn.get("plan", ()))
        texts += (turn.get("broke", ""), turn.get("why", {}).get("sentence", ""), pairs(turn.get("state", {})))
        yield from (Passage(turn["role"], text, position) for text in texts if text)
    for role, goal in dialogue["goals"].items():
        yield from goal_passages(task, role, goal)
        facts = (*goal["facts"], *goal.get("other_facts", ()), *goal_notes(goal))
        yield from (Passage(f"goal of {role}", text) for text in facts)
        yield from (Passage(role, text) for text in statements(dialogue, role))
    yield from (Passage("knowledge base", line) for line in dialogue.get("results", ()))
    yield from (Passage("correction", line) for line in corrections(dialogue))
    rest = {
        "id": dialogue["id"],
        "error": dialogue.get("error", {}).get("cause"),
        "deal": pairs(dialogue.get("deal") or {}),
        "comment": human(dialogue).get("comment"),
        "agent": human(dialogue).get("agent"),
    }
    yield from (Passage(label, str(text)) for label, text in rest.items() if text)
