"""Dialogues as text for people."""

import textwrap

from .bargain.division import ITEMS, format_split
from .record import Dialogue, TurnRecord, recorded_act, result_rows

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
            unbroken, 118, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
        )
        lines += (line.replace("\0", " ") for line in wrapped)
    return lines


def format_turn(turn: TurnRecord, width: int = 0, acts: bool = True) -> str:
    notes = [str(recorded_act(turn["act"]))] if turn["act"] and acts else []
    notes += ["[not understood]"] if turn["act"] is None else []
    notes += [f"[{label}]" for label in ("detour", "violation") if turn.get(label)]
    return printable("  ".join([f"{turn['role'] + ':':<{width + 1}} {turn['text']}", *notes]))


def format_statements(dialogue: Dialogue) -> list[str]:
    """What each side stated after the talk, and its score. Only object division has these."""
    lines = []
    for role, split in dialogue.get("splits", {}).items():
        recorded = [format_split(split)] if split and len(split) == len(ITEMS) else []
        stated = ", then ".join(f"'{text}'" for text in dialogue.get("statements", {}).get(role) or recorded)
        score = dialogue.get("scores", {}).get(role, 0)
        lines.append(printable(f"  [{role} {f'states {stated}' if stated else 'has no split'}; score {score}]"))
    return lines


def _format_results(results: list[str]) -> list[str]:
    """A line for each row that a knowledge base gave."""
    rows = [f"{name}: {', '.join(row.values())}" for name, row in result_rows(results).items()]
    return [printable(f"    [{row}]") for row in rows or results]


def format_dialogue(dialogue: Dialogue, acts: bool = True) -> str:
    """A transcript with both goals."""
    width = max(map(len, dialogue["goals"]), default=0)
    lines = [printable(dialogue["id"])]
    if dialogue["outcome"] != "unlabelled":
        lines[0] += f": {dialogue['outcome']}, {'' if dialogue['feasible'] else 'not '}feasible"
        lines += format_goals({role: goal["facts"] for role, goal in dialogue["goals"].items()})
    lines.append("")
    for turn in dialogue["turns"]:
        lines += (*_format_results(turn.get("results", [])), f"  {format_turn(turn, width, acts)}")
    lines += _format_results(dialogue.get("results", []))
    lines += format_statements(dialogue)
    if error := dialogue.get("error"):
        lines.append(printable(f"  [{error['role']} failed: {error['cause']}]"))
    return "\n".join(lines)
