"""Dialogues as text for people."""

import textwrap
from collections.abc import Mapping

from .record import CallRecord, Dialogue, GoalRecord, TurnRecord, act_records, recorded_act, result_rows

_WIDTH = 118
_MOST_VALUES = 6
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160))}


def printable(text: str) -> str:
    """Text on one line, with no character that a terminal would obey."""
    return text.translate(_CONTROLS)


def format_goals(goals: dict[str, list[str]]) -> list[str]:
    lines = []
    for role, facts in goals.items():
        unbroken = " ".join(printable(fact).replace(" ", "\0") for fact in facts) or "no private fact holds"
        lead = f"  {printable(role)}'s goal: "
        wrapped = textwrap.wrap(
            unbroken, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
        )
        lines += (line.replace("\0", " ") for line in wrapped)
    return lines


def _pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _format_points(points: Mapping[str, float]) -> str:
    """A long scale is shown by its ends."""
    pairs = [f"{value}={worth:g}" for value, worth in points.items()]
    return ", ".join(pairs if len(pairs) <= _MOST_VALUES else [*pairs[:2], "...", *pairs[-2:]])


def _format_goal(role: str, goal: GoalRecord) -> list[str]:
    """Its facts, and under them a line for each further thing that it holds. Points say all that their facts do."""
    more = [f"points for {issue}: {_format_points(points)}" for issue, points in goal.get("points", {}).items()]
    more += [f"walks away below: {goal['walk_away']:g}"] if "walk_away" in goal else []
    more += [f"{key}: {_pairs(values)}" for key in ("details", "persona") if (values := goal.get(key))]
    more += [f"style: {goal['style']}"] if "style" in goal else []
    has_facts = (goal["facts"] or not more) and "points" not in goal
    facts = format_goals({role: goal["facts"]}) if has_facts else [printable(f"  {role}'s goal:")]
    return [*facts, *(printable(f"    {line}") for line in more)]


def format_turn(turn: TurnRecord, width: int = 0, acts: bool = True) -> str:
    said = act_records(turn)
    notes = [" ".join(str(recorded_act(act)) for act in said)] if said and acts else []
    if not said:
        notes.append(f"[not understood: {turn['why']['sentence']}]" if "why" in turn else "[not understood]")
    if turn.get("detour"):
        notes.append("[detour]")
    if turn.get("violation"):
        notes.append(f"[violation: {broke}]" if (broke := turn.get("broke")) else "[violation]")
    return printable("  ".join([f"{turn['role'] + ':':<{width + 1}} {turn['text']}", *notes]))


def format_statements(dialogue: Dialogue) -> list[str]:
    """How a dialogue with points ended: the deal, what each side stated after the talk, and its score."""
    lines = [f"deal: {_pairs(deal)}"] if (deal := dialogue.get("deal")) else []
    splits = dialogue.get("splits", {})
    for role, score in dialogue.get("scores", {}).items():
        if stated := dialogue.get("statements", {}).get(role):
            done = " states " + ", then ".join(f"'{text}'" for text in stated) + ";"
        elif role in splits:
            done = f" takes {', '.join(map(str, split))};" if (split := splits[role]) else " has no split;"
        else:
            done = ":"
        lines.append(f"{role}{done} score {score:g}")
    return [printable(f"  [{line}]") for line in lines]


def _format_results(results: list[str]) -> list[str]:
    """A line for each row that a knowledge base gave."""
    rows = [f"{name}: {', '.join(row.values())}" for name, row in result_rows(results).items()]
    return [printable(f"    [{row}]") for row in rows or results]


def _format_call(role: str, call: CallRecord) -> str:
    rows = "; ".join(", ".join(row.values()) for row in call["rows"]) or "nothing"
    line = printable(f"    [{role} looks up {call['name']}({_pairs(call['arguments'])}): {rows}")
    return f"{line}]" if len(line) < _WIDTH else f"{line[: _WIDTH - 20]}... {len(call['rows'])} rows in all]"


def format_dialogue(dialogue: Dialogue, acts: bool = True) -> str:
    """A transcript with both goals. With `acts`, it shows each turn's acts, and the state wherever that changes."""
    width = max(map(len, dialogue["goals"]), default=0)
    lines, state = [printable(dialogue["id"])], {}
    if dialogue["outcome"] != "unlabelled":
        lines[0] += f": {dialogue['outcome']}, {'' if dialogue['feasible'] else 'not '}feasible"
        lines += (line for role, goal in dialogue["goals"].items() for line in _format_goal(role, goal))
    lines.append("")
    for turn in dialogue["turns"]:
        lines += _format_results(turn.get("results", []))
        lines += (_format_call(turn["role"], call) for call in turn.get("calls", ()))
        lines.append(f"  {format_turn(turn, width, acts)}")
        if acts and (now := turn.get("state", state)) != state:
            lines.append(printable(f"    [state: {_pairs(state := now)}]"))
    lines += _format_results(dialogue.get("results", []))
    lines += format_statements(dialogue)
    if error := dialogue.get("error"):
        lines.append(printable(f"  [{error['role']} failed: {error['cause']}]"))
    return "\n".join(lines)
