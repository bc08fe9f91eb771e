"""Further templates from a chat model, kept only if their placeholders are whole and they read back as their act."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import orjson
import yaml

from ...planner.task import Act
from ...runtime.errors import ForetalkError
from ..pddl.ground import GroundDomain
from ..pddl.position import Position
from ..record import act_records, recorded_act
from ..task import Options
from ..view import Turn
from .parsing import TurnMatcher
from .templates import Choice, Slot, Template, slots
from .wording import count_wordings, render

PER_REQUEST = 3
MAX_CHARACTERS = 300

_DIALOGUES = 500
_OCCASIONS = 6
"""A template is read back in up to this many situations."""
_TONES = ("casual", "polite and formal", "very brief", "warm and talkative", "hurried", "hesitant", "plain")
_PLACEHOLDER = re.compile(r"\{\s*([^{}|\\]+?)\s*\}")
_LIST_MARK = re.compile(r"^\s*(?:[-*\u2022]|\d{1,2}[.)])\s+")


class Occasion(NamedTuple):
    """A move that a planner made, with what came before it."""

    role: int
    act: Act
    position: Position
    history: tuple[Turn, ...]
    told: dict[str, str]


Ask = Callable[[Sequence[str]], Sequence[str | ForetalkError]]
"""A model's reply to each prompt, or why there is none."""
Read = Callable[[Sequence[tuple[Occasion, str]]], Sequence[Sequence[Act]]]
"""The moves that a reader finds in each text, said on its occasion."""


@dataclass
class Reworded:
    templates: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By role and action."""
    dropped: Counter[str] = field(default_factory=Counter)
    """The count of the model's lines that were not kept, by reason."""
    failures: list[str] = field(default_factory=list)
    """Why requests got no reply."""

    @property
    def kept(self) -> int:
        return sum(len(some) for says in self.templates.values() for some in says.values())

    def as_yaml(self) -> str:
        roles = {role: {"says": says} for role, says in self.templates.items()}
        heading = "# Written by a language model for `foretalk domain reword`. Read it, and delete what you dislike.\n"
        return heading + yaml.safe_dump({"roles": roles}, allow_unicode=True, sort_keys=False, width=1 << 20)


def reword(domain: GroundDomain, ask: Ask, read: Read, count: int, seed: int) -> Reworded:
    """Asks for `count` templates for each action that the planner says. Raises if no request gets a reply."""
    occasions, rng = _occasions(domain, seed), random.Random(seed)
    asked = [key for key in occasions for _ in range(0, count, PER_REQUEST)]
    samples = {
        (role, action): sorted({_sample(each, rng) for each in domain.scripts[role].says[action] for _ in range(20)})
        for role, action in occasions
    }
    prompts = [
        _prompt(domain, rng.choice(occasions[key]), samples[key], _TONES[number % len(_TONES)], rng)
        for number, key in enumerate(asked)
    ]
    replies = ask(prompts)
    result = Reworded(failures=[str(reply) for reply in replies if not isinstance(reply, str)])
    if result.failures and len(result.failures) == len(replies):
        raise ForetalkError(result.failures[0])

    matchers = [TurnMatcher(domain.phrasing, role) for role in (0, 1)]
    seen: set[tuple[int, str]] = set()
    for (role, action), reply in zip(asked, replies, strict=True):
        for line in _lines(reply) if isinstance(reply, str) else ():
            kept = result.templates.get(domain.roles[role], {}).get(action, [])
            template = _template(line, samples[role, action], domain.scripts[role].says[action])
            if template is None:
                result.dropped["placeholders not whole"] += 1
                continue
            said = [(each, _worded(domain, template, each.act, rng)) for each in occasions[role, action]]
            if (role, line.lower()) in seen or matchers[role].readings(said[0][1]):
                result.dropped["already there"] += 1
            elif len(kept) == count:
                result.dropped["more than asked for"] += 1
            elif any(tuple(moves) != (each.act,) for (each, _), moves in zip(said, read(said), strict=True)):
                result.dropped["not read back as the same act"] += 1
            else:
                result.templates.setdefault(domain.roles[role], {})[action] = [*kept, line]
                seen.add((role, line.lower()))
    return result


def _occasions(domain: GroundDomain, seed: int) -> dict[tuple[int, str], list[Occasion]]:
    """By role and action, some with distinct acts or distinct moves before them."""
    found: dict[tuple[int, str], dict[object, Occasion]] = {}
    batches = domain.writer(Options(seed)).write(range(_DIALOGUES))
    for line in (line for batch in batches for lines, _ in batch.lines() for line in lines.splitlines()):
        dialogue = orjson.loads(line)
        position, history, previous = domain.position(dialogue["goals"]), (), ""
        for turn in dialogue["turns"]:
            role, acts = domain.role_number(turn["role"]), list(map(recorded_act, act_records(turn)))
            moves = [act for act in acts if act.kind == "move"]
            for number, move in enumerate(moves, 1):
                some = found.setdefault((role, move.name), {})
                if len(some) < _OCCASIONS:
                    some.setdefault((move, previous), Occasion(role, move, position, history, turn.get("state", {})))
                position, previous = (
                    (number < len(moves) and position.going_on(move)) or position.after(move),
                    move.name,
                )
            history += (Turn.of(turn["role"], turn["text"], acts),)
    order = [(role, action) for role, script in enumerate(domain.scripts) for action in script.says]
    return {key: list(found[key].values()) for key in order if key in found}


def _placeholder(slot: Slot) -> str:
    return f"{slot.param}.{slot.form.name}" if slot.form else slot.param


def _sample(template: Template, rng: random.Random) -> str:
    """One wording, with its placeholders."""
    return "".join(
        _sample(rng.choice(part.options), rng)
        if isinstance(part, Choice)
        else part
        if isinstance(part, str)
        else f"{{{_placeholder(part)}}}"
        for part in template
    )


def _prompt(domain: GroundDomain, occasion: Occasion, samples: list[str], tone: str, rng: random.Random) -> str:
    line = rng.choice(samples)
    names = " and ".join(f"{{{name}}}" for name in dict.fromkeys(_PLACEHOLDER.findall(line)))
    rule = f"Keep {names} in each, braces included, and add no other value." if names else "Add no facts or values."
    before = "".join(f"{turn.role}: {turn.text}\n" for turn in occasion.history[-2:])
    return (
        f"{domain.about}\n\n{before}{domain.roles[occasion.role]}: {line}\n\n"
        f"Write {PER_REQUEST} other ways for the {domain.roles[occasion.role]} to say that last line, {tone} in tone, "
        f"in the same language and with exactly the same meaning. {rule} "
        "Put each on a line of its own, and write nothing else."
    ).strip()


def _lines(reply: str) -> Iterator[str]:
    """A reply's sentences, without the numbers, bullets, quotes, fences and headings that models put round them."""
    try:
        listed = orjson.loads(reply.strip().strip("`").removeprefix("json"))
    except orjson.JSONDecodeError:
        listed = None
    for line in [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else reply.splitlines():
        line = " ".join(_LIST_MARK.sub("", line).split()).strip('"\u201c\u201d*')
        if any(map(str.isalpha, line)) and not line.endswith(":") and not line.startswith("```"):
            yield line


def _template(line: str, samples: list[str], known: list[Template]) -> Template | None:
    """None unless the line is plain text with the very placeholders of one of the action's wordings."""
    pieces = _PLACEHOLDER.split(line)
    names, words = {name.lower() for name in pieces[1::2]}, "".join(pieces[::2])
    if len(line) > MAX_CHARACTERS or not line.isprintable() or re.search(r"[{}\\<>\[\]]", words):
        return None
    if names not in [set(_PLACEHOLDER.findall(sample)) for sample in samples]:
        return None
    by_name = {_placeholder(slot): slot._replace(case=None) for template in known for slot in slots(template)}
    if not names <= by_name.keys():
        return None
    return tuple(by_name[piece.lower()] if position % 2 else piece for position, piece in enumerate(pieces))


def _worded(domain: GroundDomain, template: Template, act: Act, rng: random.Random) -> str:
    words = [domain.words[arg] for arg in act.args]
    return render(template, act.args, words, rng.randrange(count_wordings(template, words))).text
