"""A person as one side of a dialogue: what they are told, here and on the web page, and play at the terminal."""

import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from ..domains import Domain, Task, TaskLike, load_task
from ..domains.bargain.division import NO_DEAL, SELECT, format_split, goal_numbers
from ..domains.bargain.division_domain import Division
from ..domains.record import Dialogue
from ..domains.speaking.wording import render
from ..domains.transcript import format_goals, format_statements, printable
from ..simulator import Act, View
from ..simulator.division_referee import worded_options
from .evaluation import selfplay
from .specs import Spec

_HELP = "Type what you say. /options lists what you could say, /goal repeats your goal, and /quit leaves."

MOST_SUGGESTIONS = 30


def is_stating(domain: Task, view: View) -> bool:
    """Whether the talk of an object division is over, so that a statement is due."""
    return isinstance(domain, Division) and bool(view.history) and view.history[-1].act == SELECT


def introduction(domain: Task, role: str) -> str:
    if isinstance(domain, Division):
        return f"You speak {role}. {domain.about}"
    return f"You are the {role}. {domain.scripts[domain.role_number(role)].about}".strip()


def goal_lines(view: View) -> list[str]:
    return view.goal.text.splitlines() or ["None of your private facts holds."]


def plain_wording(domain: Domain, role: str, act: Act) -> str:
    """An act's first wording."""
    template = domain.scripts[domain.role_number(role)].says[act.name][0]
    return render(template, act.args, [domain.words[arg] for arg in act.args], 0).text


def suggestions(domain: Task, view: View) -> list[str]:
    """Texts for the view's options. Past MOST_SUGGESTIONS in a PDDL domain, the actions take turns, so each shows."""
    if isinstance(domain, Division):
        counts, _ = goal_numbers(view.goal.vector)
        return list(worded_options(counts, is_stating(domain, view)).values())
    counters = defaultdict[str, Iterator[int]](count)
    shown = set(sorted(view.options, key=lambda act: next(counters[act.name]))[:MOST_SUGGESTIONS])
    return [plain_wording(domain, view.role, act) for act in view.options if act in shown]


class _Person:
    name = "person"
    timeout = math.inf
    answers_asides = True

    def __init__(self, domain: Task, role: int, read: Callable[[str], str], write: Callable[[str], object]) -> None:
        self._domain, self._role, self._read, self._write = domain, role, read, write
        self._shown = 0
        self._briefed = False

    def reply(self, view: View) -> str:
        if not self._briefed:
            self._briefed = True
            self._write(introduction(self._domain, view.role))
            self._write(f"{self._goal(view)}\n{_HELP}\n")
        self.catch_up([(turn.role, turn.text) for turn in view.history])
        if view.unclear:
            self._write("(Not understood. Say it another way, or see /options.)")
        elif is_stating(self._domain, view):
            self._write(f"(The talk is over. State what you take, as in '{format_split((1, 0, 2))}', or '{NO_DEAL}'.)")
        while True:
            try:
                text = self._read(f"{view.role}> ").strip()
            except EOFError:
                text = "/quit"
            if text.lower() == "/quit":
                raise KeyboardInterrupt
            if text and not text.startswith("/"):
                return text
            shown = {"/options": self._options, "/goal": self._goal}.get(text.lower())
            self._write(shown(view) if shown else _HELP)

    def catch_up(self, turns: list[tuple[str, str]]) -> None:
        """Show what the partner has said since the last prompt."""
        for role, text in turns[self._shown :]:
            if role != self._domain.roles[self._role]:
                self._write(printable(f"{role}: {text}"))
        self._shown = len(turns)

    def _goal(self, view: View) -> str:
        return "\n".join(f"  {line}" for line in goal_lines(view))

    def _options(self, view: View) -> str:
        texts = suggestions(self._domain, view)
        return "\n".join(f"  {text}" for text in texts) + ("\n  ..." if len(view.options) > len(texts) else "")


def chat(
    domain: TaskLike,
    agent: Spec | None = None,
    *,
    role: str | None = None,
    seed: int | None = None,
    output: str | Path | None = None,
    force: bool = False,
    read: Callable[[str], str] = input,
    write: Callable[[str], object] = print,
) -> Dialogue | None:
    """Play `role` (by default, the first) yourself. Returns the record, or None if you leave before the end."""
    loaded = load_task(domain)
    person = _Person(loaded, 0 if role is None else loaded.role_number(role), read, write)
    seed = secrets.randbelow(10**9) if seed is None else seed
    try:
        (dialogue,) = selfplay(loaded, person, agent, role=role, n=1, seed=seed, output=output, force=force).dialogues
    except KeyboardInterrupt:
        write("\nYou left before the end.")
        return None
    person.catch_up([(turn["role"], turn["text"]) for turn in dialogue["turns"] if turn["act"]])
    write(
        f"\nOutcome: {dialogue['outcome']}. A deal was {'' if dialogue['feasible'] else 'not '}feasible (seed {seed})."
    )
    for turn in dialogue["turns"]:
        if turn.get("violation"):
            write(printable(f"  Against {turn['role']}'s own goal: {turn['text']}"))
    goals = format_goals({role: goal["facts"] for role, goal in dialogue["goals"].items()})
    write("\n".join([*format_statements(dialogue), *goals]))
    return dialogue
