"""What the bot says when: rules over what Rasa can remember with no action server.

That is the partner's last intent, the bot's own last act, the values in each of the partner's intents when it was
last heard, and the bot's private facts.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....planner import Act
from ....planner.search.masks import Flags
from ....runtime.memo import Memo
from .files import set_goal, set_slots
from .lexicon import Lexicon
from .names import START, Parameter, goal_slot, plain
from .tree import grow

MAX_RULES = 600

_INTENT, _LAST_ACT = 0, 1


class Talks(NamedTuple):
    """What the rules are learnt from: dialogues in which the sides alternate, the first role first."""

    goals: Flags
    """[dialogues, the bot's private facts]"""
    acts: list[list[Act]]
    """One a turn."""


class Slot(NamedTuple):
    """What the partner last named in an intent or, with no parameter, that the intent was heard."""

    intent: str
    parameter: Parameter | None

    @property
    def name(self) -> str:
        named = (self.parameter.entity, self.parameter.role) if self.parameter else ()
        return ".".join(filter(None, ("heard", self.intent, *named)))


class Situation(NamedTuple):
    intent: str
    last_act: Act | None
    slots: dict[Slot, str | bool]


def response_name(act: Act) -> str:
    return "utter_" + ".".join(map(plain, (act.name, *act.args)))


class Policy:
    def __init__(self, lexicon: Lexicon, role: int, facts: list[str], talks: Talks) -> None:
        self._lexicon, self._role, self._facts = lexicon, role, facts
        self._filled = Memo(self._fills)
        situations, answers, dialogues = [], [], []
        for number, acts in enumerate(talks.acts):
            for situation, act in self._turns(acts):
                situations.append(situation)
                answers.append(act)
                dialogues.append(number)
        self.final = {lexicon.intents[acts[-1].name] for acts in talks.acts if acts and len(acts) % 2 == role}
        """The intents with which the partner has ended a dialogue."""
        self._slots = list(dict.fromkeys(slot for each in situations for slot in each.slots))
        columns = [[each.intent for each in situations], [each.last_act for each in situations]]
        columns += [[each.slots.get(slot) for each in situations] for slot in self._slots]
        coded, values = zip(*map(_coded, columns), strict=True)
        labels, acts = _coded(answers)
        leaves = grow(np.transpose(coded), talks.goals[dialogues], labels, MAX_RULES)

        def value(column: int, code: int) -> Any:
            return values[column][code] if column < len(values) else bool(code)

        self._rules: list[tuple[dict[int, Any], Act]] = [
            ({column: value(column, code) for column, code in leaf.tests.items()}, acts[leaf.label]) for leaf in leaves
        ]
        self.agreement = sum(int((labels[leaf.rows] == leaf.label).sum()) for leaf in leaves) / len(labels)
        """The share of the turns that it learnt from in which it says the same."""
        self.acts = list(dict.fromkeys(act for _, act in self._rules))
        self.answered = {tests[_INTENT] for tests, _ in self._rules}
        tested = {column - 2 for tests, _ in self._rules for column in tests}
        self.slots = {
            slot: sorted(filter(None, values[position + 2]))
            for position, slot in enumerate(self._slots)
            if position in tested or slot.parameter
        }
        """Those that the project needs, with the values that each has had."""

    def _fills(self, act: Act) -> dict[Slot, str | bool]:
        """The slots that a partner's act sets."""
        lexicon = self._lexicon
        intent = lexicon.intents[act.name]

        def named(action: str) -> dict[Parameter, int]:
            listed = lexicon.always_named(action).items()
            return {each._replace(role="") if each.alone else each: position for each, position in listed}

        alike = [named(action) for action, other in lexicon.intents.items() if other == intent]
        sure = {each: position for each, position in named(act.name).items() if all(each in some for some in alike)}
        values = {Slot(intent, each): lexicon.values[act.args[position]] for each, position in sure.items()}
        return {**values} or {Slot(intent, None): True}

    def _turns(self, acts: Sequence[Act]) -> Iterator[tuple[Situation, Act]]:
        """Each of the bot's acts, with what it knew."""
        intent, last_act, slots = START, None, {}
        for position, act in enumerate(acts):
            if position % 2 == self._role:
                yield Situation(intent, last_act, slots), act
                last_act = act
            else:
                intent, slots = self._lexicon.intents[act.name], slots | self._filled[act]

    def _answer(self, situation: Situation, goal: Sequence[bool]) -> Act | None:
        row = [situation.intent, situation.last_act, *map(situation.slots.get, self._slots), *goal]
        return next((act for tests, act in self._rules if all(row[at] == value for at, value in tests.items())), None)

    def rules(self) -> Iterator[dict[str, Any]]:
        names = ["", "", *(slot.name for slot in self._slots), *map(goal_slot, self._facts)]
        for number, (tests, act) in enumerate(self._rules, 1):
            last_act = tests.get(_LAST_ACT)
            steps = [{"action": response_name(last_act)}] if last_act else []
            steps.append({"intent": tests[_INTENT]})
            steps += set_slots({names[column]: value for column, value in tests.items() if column > _LAST_ACT})
            start = {"conversation_start": True} if _LAST_ACT in tests and not last_act else {}
            if not last_act or last_act in self.acts:
                yield {"rule": f"{number}. {act}", **start, "steps": [*steps, {"action": response_name(act)}]}

    def story(self, acts: Sequence[Act], holding: list[str]) -> list[dict[str, Any]]:
        """A dialogue's steps, as far as the rules would say the same: Rasa refuses a story that contradicts a rule."""
        goal, steps, known = [fact in holding for fact in self._facts], [], {}
        for situation, act in self._turns(acts):
            if self._answer(situation, goal) != act:
                break
            news = {slot.name: value for slot, value in situation.slots.items() - known.items() if slot in self.slots}
            steps += [{"intent": situation.intent}, *set_slots(dict(sorted(news.items())))]
            steps.append({"action": response_name(act)})
            known = situation.slots
        return steps and [*set_goal(self._facts, holding), *steps]


def _coded(values: list[Any]) -> tuple[Any, list[Any]]:
    """A number for each value, and what each number stands for."""
    distinct = list(dict.fromkeys(values))
    codes = {value: code for code, value in enumerate(distinct)}
    return np.fromiter(map(codes.__getitem__, values), np.int64, len(values)), distinct
