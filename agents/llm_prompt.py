"""From a view to a chat model's messages, and from its answer back to a turn's text."""

import re
from itertools import groupby

from ..domains import Domain, Task
from ..domains.bargain.division import NO_DEAL, SELECTION, format_split
from ..domains.bargain.division_domain import Division
from ..domains.speaking.wording import render
from ..simulator import View

EXAMPLES = 2
MAX_VALUES = 60

_STYLE = (
    "Write only your own next turn, in one or two short sentences, with no name in front and no comment. "
    "Text in square brackets comes from the referee, not from the other side."
)
_DIVISION = (
    "You and another person are dividing books, hats and balls. You score the worth of what you get, so get as much "
    "as you can. The items have other values to them, which you do not know. Without a deal you both score nothing.\n"
    f"Talk until you have agreed who gets each item. Then end the talk with a turn that is only: {SELECTION}"
)
_STATE = (
    "[The talk is over. State what you yourself take; the other side does not hear it. Nobody scores unless both "
    "statements add up to exactly what there is. Write only your three numbers, in this form: "
    f"{format_split((1, 0, 2))}\nIf you did not agree, write only: {NO_DEAL}]"
)
_UNCLEAR = "[That was not understood, or cannot be said now. Try again: say one thing, in plain words.]"
_UNCLEAR_STATEMENT = f"[That was not understood. Write only a line such as {format_split((1, 0, 2))}, or: {NO_DEAL}]"

_QUOTES = {'"': '"', "'": "'", "`": "`", "\u201c": "\u201d"}


class Prompt:
    """It reads only what a person in the role would know: never `view.options`, nor the act of a turn."""

    def __init__(self, domain: Task) -> None:
        self._divides = isinstance(domain, Division)
        self._briefs = {
            role: _DIVISION if isinstance(domain, Division) else _brief(domain, number)
            for number, role in enumerate(domain.roles)
        }

    def messages(self, view: View) -> list[dict[str, str]]:
        """User and assistant in turn, with the user first and last. Some chat templates refuse a system message."""
        brief = self._briefs[view.role]
        if view.goal.text:
            brief += f"\n\nOnly you know this. Never say or agree to anything that goes against it:\n{view.goal.text}"
        begins = not view.history or view.history[0].role == view.role
        said = [("user", f"{brief}\n\n{_STYLE}"), ("user", "[You speak first.]" if begins else "[They speak first.]")]
        said += [("assistant" if turn.role == view.role else "user", turn.text) for turn in view.history]

        stating = self._divides and bool(view.history) and view.history[-1].text == SELECTION
        if stating:
            said.append(("user", _STATE))
        for text in view.unclear:
            said += [("assistant", text), ("user", _UNCLEAR_STATEMENT if stating else _UNCLEAR)]
        return [
            {"role": role, "content": "\n\n".join(text for _, text in run)}
            for role, run in groupby(said, lambda message: message[0])
        ]


def _brief(domain: Domain, role: int) -> str:
    script, actions = domain.scripts[role], domain.definition.actions
    lines = [
        domain.about,
        f"You are the {domain.roles[role]}, talking to the {domain.roles[1 - role]}. {script.about}".strip(),
        "\nIn each turn, do exactly one of these things, whichever fits the conversation. Each has example wordings.",
    ]
    for action, templates in script.says.items():
        kinds = [kind for _, kind in actions[action].parameters]
        blanks = [[f"<{kind}>"] for kind in kinds]
        lines.append("- " + " / ".join(render(each, kinds, blanks, 0).text for each in templates[:EXAMPLES]))

    used: dict[str, set[str]] = {}
    for number in domain.negotiation.roles[role].operators:
        act = domain.negotiation.task.operators[number].act
        for (_, kind), value in zip(actions[act.name].parameters, act.args, strict=True):
            used.setdefault(kind, set()).add(value)
    for kind, values in used.items():
        words = [ways[0] for value, ways in domain.words.items() if value in values]
        more = f"; and {len(words) - MAX_VALUES} more" if len(words) > MAX_VALUES else ""
        lines.append(f"In place of <{kind}>, say one of: {'; '.join(words[:MAX_VALUES])}{more}")
    return "\n".join(lines).strip()


def tidy(role: str, text: str) -> str:
    """Drop the thinking, the speaker's name in front, and quotes around the whole."""
    # A chat template may open the thinking itself, and the token limit may leave it open.
    text = text.rpartition("</think>")[2].partition("<think>")[0].strip()
    label = re.compile(rf"^\**(?:{re.escape(role)}|assistant)(?:\*\*:|:\**)\s*", re.IGNORECASE)
    text = label.sub("", text)
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1]:
        inside = text[1:-1]
        if text[-1] not in re.sub(r"\b'\b", "", inside):  # An apostrophe closes nothing.
            text = label.sub("", inside.strip())
    return text
