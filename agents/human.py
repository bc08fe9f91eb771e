"""A person as one side of a dialogue: what they are offered to say, and play at the terminal."""

import secrets
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from ..corpus.destination import Destination
from ..corpus.journal import journalled
from ..domains import Task, TaskLike, load_task
from ..domains.record import Dialogue
from ..domains.transcript import format_goals, format_statements, printable
from ..language.understanding import Understanding
from ..runtime.decoding import encode_json
from ..runtime.errors import ForetalkError
from ..simulator import View
from ..simulator.caller import checked
from ..simulator.episode import Said
from ..simulator.loop import Loop
from ..simulator.match import Seat
from ..simulator.results import SideInfo
from .evaluation import make_referee, returning
from .specs import Spec, load_player

_HELP = "Type what you say. /options lists what you could say, /goal repeats your goal, and /quit leaves."

MOST_SUGGESTIONS = 30


def suggestions(domain: Task, view: View) -> list[str]:
    """Texts for the view's options. Past MOST_SUGGESTIONS, the actions take turns, so that each shows."""
    counters = defaultdict[str, Iterator[int]](count)
    shown = set(sorted(view.options, key=lambda act: next(counters[act.name]))[:MOST_SUGGESTIONS])
    return [domain.wording(domain.role_number(view.role), act) for act in view.options if act in shown]


class _Terminal:
    def __init__(self, task: Task, role: int, read: Callable[[str], str], write: Callable[[str], object]) -> None:
        self._task, self._role, self._read, self._write = task, role, read, write
        self._shown = 0
        self._help = _HELP
        for lookup in task.lookups(role):
            self._help += f"\n/{lookup.name} {' '.join(f'{each.name}=...' for each in lookup.parameters)}"
            self._help += f"  {' '.join(lookup.examples)}"

    def brief(self, view: View) -> None:
        self._write(f"{self._task.introduction(self._role)}\n{self._goal(view)}\n{self._help}\n")

    def catch_up(self, turns: list[Said]) -> None:
        """Show what the partner has said since the last prompt, and what a model made of the person's own words."""
        for said in turns[self._shown :]:
            if said.speaker != self._role and said.understood:
                self._write(printable(f"{self._task.roles[said.speaker]}: {said.text}"))
            elif said.speaker == self._role and said.read and (acts := [a for a in said.acts if a.kind != "aside"]):
                self._write(printable(f"(Taken as: {' '.join(self._task.wording(self._role, act) for act in acts)})"))
        self._shown = len(turns)

    def ask(self, view: View) -> str:
        """The person's next turn. Raises KeyboardInterrupt if they leave."""
        if view.why:
            self._write(printable(f"(Not understood. {view.why[-1]['sentence']} Try again, or see /options.)"))
        if instruction := self._task.instruction(view):
            self._write(f"({instruction})")
        while True:
            try:
                text = self._read(f"{view.role}> ").strip()
            except EOFError:
                text = "/quit"
            if text.lower() == "/quit":
                raise KeyboardInterrupt
            if text and not text.startswith("/"):
                return text
            self._write(self._command(view, text[1:]))

    def _command(self, view: View, line: str) -> str:
        name, _, rest = line.partition(" ")
        if name.lower() == "goal":
            return self._goal(view)
        if name.lower() == "options":
            texts = suggestions(self._task, view)
            return "\n".join(f"  {text}" for text in texts) + ("\n  ..." if len(view.options) > len(texts) else "")
        if name not in (lookup.name for lookup in self._task.lookups(self._role)):
            return self._help
        try:
            rows = view.look_up(name, **dict(pair.split("=", 1) for pair in shlex.split(rest)))
        except ForetalkError as error:
            return printable(str(error))
        except ValueError:
            return 'Write each argument as NAME=VALUE, or as NAME="TWO WORDS".'
        return "\n".join(printable(f"  {', '.join(row.values())}") for row in rows) or "  Nothing."

    def _goal(self, view: View) -> str:
        return "\n".join(f"  {line}" for line in view.goal.text.splitlines() or ["None of your private facts holds."])

    def debrief(self, dialogue: Dialogue, seed: int) -> None:
        feasible = "feasible" if dialogue["feasible"] else "not feasible"
        self._write(f"\nOutcome: {dialogue['outcome']}. A deal was {feasible} (seed {seed}).")
        for turn in dialogue["turns"]:
            if turn.get("violation"):
                broke = f" [{turn['broke']}]" if "broke" in turn else ""
                self._write(printable(f"  Against {turn['role']}'s own goal: {turn['text']}{broke}"))
        facts = {role: goal["facts"] for role, goal in dialogue["goals"].items() if "points" not in goal}
        self._write("\n".join([*format_statements(dialogue), *format_goals(facts)]))


def chat(
    domain: TaskLike,
    agent: Spec | None = None,
    *,
    role: str | None = None,
    seed: int | None = None,
    understanding: Understanding | str | None = None,
    output: str | Path | None = None,
    force: bool = False,
    read: Callable[[str], str] = input,
    write: Callable[[str], object] = print,
) -> Dialogue | None:
    """Play `role` (by default, the first) yourself. Returns the record, or None if you leave before the end."""
    task = load_task(domain)
    own = 0 if role is None else task.role_number(role)
    destination = None if output is None else Destination(Path(output), force)
    if destination:
        destination.check(1)
    referee = make_referee(task, secrets.randbelow(10**9) if seed is None else seed, understanding=understanding)
    terminal = _Terminal(task, own, read, write)
    with returning():
        player = load_player("planner" if agent is None else agent, task, task.roles[1 - own])
        partner = Seat(referee, 1 - own, player, None)
        loop = Loop(referee, [0], answering=[own, partner.role] if partner.answers_asides else [own])
        terminal.brief(loop.view(0, own))
        try:
            while loop.live:
                if not partner.speak(loop):
                    terminal.catch_up(loop.episodes[0].turns)
                    loop.step({0: checked(terminal.ask(loop.view(0)))})
        except KeyboardInterrupt:
            write("\nYou left before the end.")
            return None
    terminal.catch_up(loop.episodes[0].turns)
    terminal.debrief(dialogue := loop.record(0), referee.seed)
    if destination:
        sides = {"agent": vars(SideInfo("person", task.roles[own])), "user": partner.report()}
        meta = referee.describe({"n": 1, "seed": referee.seed, "max_turns": referee.max_turns, "timeout": None} | sides)
        with journalled(destination, meta) as journal:
            journal.write(encode_json(dialogue) + b"\n", 1)
            journal.reach(1)
    return dialogue
