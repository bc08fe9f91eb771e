"""All that a domain's two roles can say, and the wording of any turn."""

import random
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..asides import ASIDES, ASK, CORRECT, READ_BACK, REPEAT, TELL, last_move
from ..details.rules import Details
from ..record import Span
from ..task import Action, Parameter
from ..view import Turn
from .personas import Weights
from .templates import DETAIL, Choice, Template
from .wording import Utterance

ANSWER = "detail:answer"
"""Names the templates that tell a detail right after it was asked for. Their act is `detail:tell`."""

AND = " + "
"""Joins the actions of a template that words several moves."""
AFTER = "after"
"""With an action, the topic of the templates for the move that comes next after it."""
CONTINUED = "continued"
"""The topic of the templates for a move that follows another in its turn."""

MAX_MOVES = 4
"""The most that one template can word."""

_SENTENCE_END = re.compile(r"(?<!\.)[.?!]\s+")

_VARIANTS = 256
_TRIES = 24
_MOST_ACTS = 10
_NO_SENTENCES = frozenset[str]()


class Cue(NamedTuple):
    """What a template says: an action, an aside or a kind of talk about details, with the details that it names."""

    name: str
    details: tuple[str, ...] = ()
    topic: str = ""
    """When it fits: after which move, or in answer to which side question or small talk."""

    @property
    def moves(self) -> list[str]:
        """The actions that it says."""
        return [] if self.name.startswith(("aside:", "detail:")) else self.name.split(AND)


class Clause(NamedTuple):
    """The part of a turn that one template words."""

    cue: Cue
    args: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    """Those of the cue's details."""
    spans: bool = True
    template: Template = ()
    """Default: any of the cue's."""


_Request = tuple[int, tuple[Act, ...], bool, str, tuple[Act, ...]]
"""A role and its acts; whether details were just asked for; the latest move; and what `aside:repeat` says again."""


@dataclass(frozen=True, eq=False)
class Phrasing:
    roles: tuple[str, str]
    parameters: Mapping[str, Sequence[tuple[str, str]]]
    """For each action, the name and the type of each parameter."""
    members: Callable[[str], Sequence[str]]
    """The objects of a type."""
    words: Mapping[str, Sequence[str]]
    details: Details
    personas: tuple[Weights | None, Weights | None]
    written: tuple[dict[Cue, list[Template]], dict[Cue, list[Template]]]
    """Each role's templates in the domain's own files."""
    stock: Callable[[int], dict[Cue, list[Template]]]
    """A role's built-in templates for asides and details."""

    @cached_property
    def templates(self) -> list[dict[Cue, list[Template]]]:
        """For each role, its own templates, and the stock's where it has none."""
        return [{**own, **{**self.stock(role), **own}} for role, own in enumerate(self.written)]

    @cached_property
    def _followed(self) -> set[str]:
        """The actions after which some move has templates of its own."""
        return {cue.topic.split()[-1] for own in self.written for cue in own if cue.topic.startswith(AFTER)}

    def says(self, role: int) -> dict[str, list[Template]]:
        """The templates that word each of a role's actions and nothing else."""
        return {
            cue.name: some for cue, some in self.written[role].items() if cue == Cue(cue.name) and len(cue.moves) == 1
        }

    def detail_acts(self, role: int, cue: Cue) -> list[str]:
        """The name of the act that a cue makes about each of its details."""
        if cue.name in (ASK, CORRECT):
            return [cue.name] * len(cue.details)
        return [TELL if self.details.by_name[name].owner == role else READ_BACK for name in cue.details]

    def sayable(self, role: int, act: Act) -> bool:
        if act.kind != "move":
            return act in ASIDES if act.kind == "aside" else self.details.flaw(role, act) is None
        return (
            Cue(act.name) in self.written[role]
            and len(act.args) == len(self.parameters[act.name])
            and all(arg in self.words for arg in act.args)
        )

    def say(self, role: int, acts: Sequence[Act], random_bits: int, history: Sequence[Turn] = ()) -> Utterance:
        """Words for sayable acts, with no sentence that the role has used in the history if that can be helped."""
        name, previous, used = self.roles[role], "", _NO_SENTENCES
        for speaker, text, move in history:
            if speaker == name:
                used = used | sentences[text] if used else sentences[text]
            if move:
                previous = move.name
        previous = previous if previous in self._followed else ""
        asked = bool(self.details.by_name and history) and any(act.name == ASK for act in history[-1].acts)
        again = _on_the_table(history, name) if acts[-1].name == REPEAT.name else ()
        count, wordings = self._wordings[role, tuple(acts), asked, previous, again]
        first = (random_bits >> 20) % count
        for variant in range(first, first + _TRIES):
            said = wordings[variant]
            if not used or used.isdisjoint(sentences[said.text]):
                return said
        return wordings[first]

    def plain(self, role: int, act: Act, variant: int = 0) -> str:
        """The first wording of the act's first template or, with another `variant`, any wording."""
        if variant:
            return self.say(role, (act,), variant << 20).text
        return self.write(role, list(self._clauses(role, (act,))), lambda count: 0).text

    def actions(self, role: int) -> list[Action]:
        """A role's acts about details."""
        actions = []
        for name in (ASK, TELL, CORRECT, READ_BACK):
            if some := self.details.of(role if name in (TELL, CORRECT) else 1 - role):
                parameters = [Parameter("detail", "detail", {each.name: each.called for each in some})]
                parameters += [] if name == ASK else [Parameter("value", "value", {})]
                acts = (Act(name, (each.name, f"<{each.name}>")[: len(parameters)]) for each in some)
                actions.append(Action(name, tuple(parameters), tuple(self.plain(role, act) for act in acts)))
        return actions

    def write(self, role: int, clauses: Sequence[Clause], choose: Callable[[int], int]) -> Utterance:
        """`choose` picks a position below a count, for each template, option and word."""
        text, spans = "", []

        def add(template: Template, clause: Clause) -> None:
            nonlocal text
            for part in template:
                if isinstance(part, str):
                    text += part
                elif isinstance(part, Choice):
                    add(part.options[choose(len(part.options))], clause)
                else:
                    if part.position == DETAIL:
                        value = clause.values[clause.cue.details.index(part.param)]
                        ways = part.ways(value, self.details.by_name[part.param].words.get(value, (value,)))
                    else:
                        value = clause.args[part.position]
                        ways = part.ways(value, self.words[value])
                    way = ways[choose(len(ways))]
                    if way.end and clause.spans:
                        spans.append(Span(part.param, value, len(text) + way.start, len(text) + way.end))
                    text += way.text

        for clause in clauses:
            text += " " if text else ""
            templates = self.written[role].get(clause.cue) or self.templates[role][clause.cue]
            add(clause.template or templates[choose(len(templates))], clause)
        return Utterance(text, tuple(spans))

    @cached_property
    def _wordings(self) -> Memo[_Request, tuple[int, Memo[int, Utterance]]]:
        return Memo(self._prepare, 1 << 13)

    def _prepare(self, request: _Request) -> tuple[int, Memo[int, Utterance]]:
        """How many wordings to choose from, and each by its number. An action's acts have different ones."""
        role, acts, asked, previous, again = request
        clauses = list(self._clauses(role, acts, asked, previous))
        if acts[-1] == REPEAT and not again:
            clauses[-1] = Clause(Cue(REPEAT.name, topic="nothing"))
        clauses += [clause._replace(spans=False) for clause in self._clauses(role, again)]
        salt, chances = zlib.crc32(" ".join(map(str, acts)).encode(errors="replace")), _chances()

        def word(variant: int) -> Utterance:
            start = (salt + 61 * variant) % (len(chances) // 2)
            chance = iter(chances[start : start + 200])
            return self.write(role, clauses, lambda count: int(next(chance, 0) * count))

        return _VARIANTS // (16 if any(act.args for act in acts) else 1), Memo(word)

    def _clauses(self, role: int, acts: Sequence[Act], asked: bool = False, previous: str = "") -> Iterator[Clause]:
        """Each clause takes as many of the next acts as one template can word. `previous` is the latest move."""
        start = 0
        while start < len(acts):
            before = last_move(acts[:start])
            topics = move_topics(before.name if before else previous, continued=before is not None)
            for stop in range(min(len(acts), start + _MOST_ACTS), start, -1):
                if clause := self._clause(role, acts[start:stop], asked and not start, topics):
                    yield clause
                    start = stop
                    break
            else:
                raise ValueError(f"{self.roles[role]} cannot say {acts[start]}")

    def _clause(self, role: int, acts: Sequence[Act], asked: bool, topics: Sequence[str]) -> Clause | None:
        about = list(takewhile(lambda act: act.kind == "detail", acts))
        names, rest = tuple(act.args[0] for act in about), acts[len(about) :]
        if rest:
            cues = [Cue(AND.join(act.name for act in rest), names, topic) for topic in topics]
        else:
            cues = [Cue(ANSWER, names)] * asked + [Cue(about[0].name, names)]
        for cue in cues:
            known = cue in self.written[role] or (not cue.moves and cue in self.templates[role])
            if known and self.detail_acts(role, cue) == [act.name for act in about]:
                return Clause(cue, tuple(arg for act in rest for arg in act.args), tuple(act.args[-1] for act in about))
        return None


def move_topics(previous: str, continued: bool) -> list[str]:
    """The topics whose templates fit a move, best first. `continued` says that `previous` was in the same turn."""
    return [f"{AFTER} {previous}", *[CONTINUED] * continued, ""]


@cache
def _chances() -> list[float]:
    """Random numbers, of which each wording takes a run."""
    rng = random.Random(0)
    return [rng.random() for _ in range(1 << 14)]


def _on_the_table(history: Sequence[Turn], role: str) -> tuple[Act, ...]:
    """The role's latest question about details, or else its latest move."""
    for turn in reversed(history):
        if turn.role == role and (said := [act for act in turn.acts if act.name == ASK or act.kind == "move"]):
            return tuple(act for act in said if act.name == ASK) if said[-1].name == ASK else (said[-1],)
    return ()


sentences = Memo[str, frozenset[str]](lambda text: frozenset(_SENTENCE_END.split(text.lower().rstrip(".?!"))))
"""A text's sentences, in lower case."""
