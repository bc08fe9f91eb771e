"""A bargain's acts as text, with the span of each value recorded as it is written."""

import hashlib
import random
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from ...planner.task import Act
from ...runtime.errors import did_you_mean
from ...runtime.memo import Memo
from ...runtime.source import read_source
from ..asides import REPEAT
from ..details.rules import Details
from ..document import Document
from ..record import Span
from ..speaking.scope import STOCK, Scope, Written, stock
from ..speaking.templates import Slot, Template, parse_template, slots
from ..speaking.wording import Utterance, count_wordings, render
from .acts import OFFER, PARAMETERS, PREFER, REASON
from .issues import OPEN, Issue, taken
from .spec import BargainSpec

PARTIAL = "partial-offer"
SLOTS = PARAMETERS | dict.fromkeys((OFFER, PARTIAL, PREFER), ("terms",))
"""The slots of each kind of template."""
PLURAL = "(s)"
FOR_ME, FOR_YOU, REST = " for me", " for you", "the rest"
_MOST_WORDINGS = 256

T = TypeVar("T")

Script = Mapping[str, Sequence[Template]]
"""A role's templates by their kind. Its reasons for one issue are under `reason ISSUE`."""


@cache
def _built_in() -> Script:
    document = Document(read_source(Path(__file__).with_name("says.yaml")), lambda _: False)
    scope = Scope({}, Details(), {})
    asides = {
        name: [scope.template(Written(text, STOCK), name) for text in texts] for name, texts in stock("asides").items()
    }
    return _templates(document.data, document) | asides | {REPEAT.name: asides[f"{REPEAT.name} nothing"]}


def _templates(says: Mapping[str, Sequence[str]], document: Document, *path: str) -> dict[str, list[Template]]:
    script: dict[str, list[Template]] = {}
    for kind, texts in says.items():
        if kind not in SLOTS:
            raise document.place(*path, kind).error(f"a bargain has no act '{kind}'{did_you_mean(kind, SLOTS)}")
        for number, text in enumerate(texts):
            place = document.place(*path, kind, number)
            template = parse_template(text, SLOTS[kind], kind, place)
            plain = sorted(part.param for part in template if isinstance(part, Slot))
            if plain != sorted(SLOTS[kind]) or len(plain) != len(list(slots(template))):
                wanted = " and ".join(f"{{{slot}}}" for slot in SLOTS[kind])
                raise place.error(f"template \"{text}\" of '{kind}' must hold {wanted} once, outside any choice")
            script.setdefault(kind, []).append(template)
    return script


def read_script(spec: BargainSpec, role: str, document: Document) -> Script:
    script = {**_built_in(), **_templates(spec.says, document, "says")}
    script |= _templates(spec.roles[role].says, document, "roles", role, "says")
    for issue, texts in spec.roles[role].reasons.items():
        place = document.place("roles", role, "reasons", issue)
        script[f"{REASON} {issue}"] = [parse_template(text, (), issue, place) for text in texts]
    return script


def joined(parts: Iterable[Utterance | str]) -> Utterance:
    text, spans = "", []
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        shift = len(text)
        for span in part.spans:
            spans.append(Span(span.param, span.value, span.start + shift, span.end + shift) if shift else span)
        text += part.text
    return Utterance(text, tuple(spans))


def _separated(parts: Sequence[Utterance], separator: str, last: str) -> Utterance:
    if len(parts) == 1:
        return parts[0]
    glue = ["", *[separator] * (len(parts) - 2), last]
    return joined(each for pair in zip(glue, parts, strict=False) for each in pair)


def sentences(parts: Sequence[Utterance]) -> Utterance:
    return _separated(parts, " ", " ")


class _Dice:
    """A run of choices that follows from a number. With 0, each is the first."""

    def __init__(self, number: int) -> None:
        self._left = number and int.from_bytes(hashlib.blake2b(b"%d" % number).digest(), "little")

    def pick(self, options: Sequence[T]) -> T:
        self._left, position = divmod(self._left, len(options))
        return options[position]


class Speaker:
    """Words one role's acts. Variant 0 is the plainest wording, and any other number stands for any one."""

    def __init__(self, role: int, issues: Sequence[Issue], script: Script) -> None:
        self._role, self._issues, self.script = role, {issue.name: issue for issue in issues}, script
        self._items = sum(bool(issue.counts) for issue in issues)
        self._terms = Memo(self._term_wordings, 1 << 13)
        self._sentences = Memo(self._sentence_wordings, 1 << 10)

    def say(self, acts: Sequence[Act], variant: int) -> Utterance:
        dice = _Dice(variant)
        return sentences([self._act(act, dice) for act in acts])

    def term(self, issue: Issue, value: str) -> str:
        """The plainest words for a value. For items, they give the number that the speaker gets."""
        return self._terms[issue.name, value, self._role][0][0].text

    def _term_wordings(self, key: tuple[str, str, int]) -> list[list[Utterance]]:
        name, value, owner = key
        issue = self._issues[name]
        number = str(taken(value, owner)) if issue.counts else value

        def inflected(said: Utterance) -> Utterance:
            text, ((_, _, start, end),) = said
            before, after = (part.replace(PLURAL, "" if number == "1" else "s") for part in (text[:start], text[end:]))
            return joined([before, Utterance(text[start:end], (Span(name, value, 0, end - start),)), after])

        return [list(map(inflected, _wordings(template, [value], [issue.spoken(number)]))) for template in issue.say]

    def _sentence_wordings(self, key: tuple[str, tuple[str, ...]]) -> list[list[Utterance]]:
        """Those that have terms get one character in their place."""
        kind, names = key
        if SLOTS.get(kind) == ("terms",):
            return [_wordings(template, [""], [["_"]]) for template in self.script[kind]]
        words = [self._issues[name].called for name in names]
        templates = self.script.get(" ".join((kind, *names))) or self.script[kind]
        return [_wordings(template, names, words) for template in templates]

    def _act(self, act: Act, dice: _Dice) -> Utterance:
        if act.name not in (OFFER, PREFER):
            return dice.pick(dice.pick(self._sentences[act.name, act.args]))
        values = [act.args] if act.name == PREFER else zip(self._issues, act.args, strict=True)
        text, (span,) = dice.pick(dice.pick(self._sentences[PARTIAL if OPEN in act.args else act.name, ()]))
        return joined([text[: span.start], self._listed(values, dice), text[span.end :]])

    def _listed(self, values: Iterable[Sequence[str]], dice: _Dice) -> Utterance:
        settled, mine, yours = groups = [], [], []
        items, role = 0, self._role
        for name, value in values:
            if value != OPEN and not self._issues[name].counts:
                settled.append(dice.pick(dice.pick(self._terms[name, value, role])))
            elif value != OPEN:
                items += 1
                for owner, group in ((role, mine), (1 - role, yours)):
                    if taken(value, owner):
                        group.append(dice.pick(dice.pick(self._terms[name, value, owner])))
        if mine and yours and items == self._items > 1 and dice.pick((False, False, True)):
            yours[:] = [Utterance(REST, ())]
        ends = zip(groups, ("", FOR_ME, FOR_YOU), strict=True)
        return _separated(
            [joined([_separated(some, ", ", " and "), end]) for some, end in ends if some], ", ", ", and "
        )


def _wordings(template: Template, args: Sequence[str], words: Sequence[Sequence[str]]) -> list[Utterance]:
    """All of a template's, or a sample that begins with its plainest."""
    count, rng = count_wordings(template, words), random.Random(0)
    numbers = range(count) if count <= _MOST_WORDINGS else [0, *(rng.randrange(count) for _ in range(_MOST_WORDINGS))]
    return [render(template, args, words, number) for number in numbers]
