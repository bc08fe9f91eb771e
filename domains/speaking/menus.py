"""Which cues fit a situation, and the draw among them, for many dialogues at once."""

import re
from functools import cached_property

import numpy as np

from ...planner.search.masks import Flags, Numbers, Random64
from ...runtime.memo import Memo
from ..asides import ANSWER, ASK, CHAT, QUESTION, TELL
from .arrays import begins, pick
from .clauses import Clauses, Cues, Steps
from .phrasing import AFTER, AND, Cue, move_topics
from .phrasing import ANSWER as DETAIL_ANSWER
from .wording import render

_TICKETS = 64
"""A menu is this many cues, in which each stands as often as its weight asks."""

_GREETING = re.compile(r"(hello|hi|hey|good (morning|afternoon|evening))\b", re.IGNORECASE)
_NAMES = ("first_name", "last_name", "name")


class Menus:
    """Sets of details are masks, with the bits of `Cues.bits`."""

    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        details, bits = cues.phrasing.details, cues.bits
        self.own = [sum(bits[detail.name] for detail in details.of(role)) for role in (0, 1)]
        self.needs = np.array([sum(map(bits.__getitem__, details.needs.get(each, ()))) for each in cues.actions])
        """By action."""
        self.correctable = sum(
            bits[name] for name, each in details.by_name.items() if each.fake not in _NAMES and len(each.values) > 1
        )
        """Nobody gets their own name wrong."""
        self.groups = [self._groups(role) for role in (0, 1)]
        self.exchanges = Memo(self._exchanges)
        """By role and aside: [topics, 2], the cues of a side question or small talk and of the partner's reply."""
        self._by_topic: dict[tuple[int, str, str], list[int]] = {}
        for number, (role, cue) in enumerate(cues.listed):
            self._by_topic.setdefault((role, cue.name, cue.topic), []).append(number)
        self._arities = np.array([len(cues.phrasing.parameters[action]) for action in cues.actions])
        self._move_menus, self._detail_menus = Memo(self._move_menu), Memo(self._detail_menu)
        self._situations = (2, 2, *[len(cues.actions) + 1] * (1 + cues.most_moves))
        self.situated = any(cue.moves and (cue.topic or len(cue.moves) > 1) for _, cue in cues.listed)
        """Whether the moves round a move bear on its wording."""
        self.follows = any(cue.moves and cue.topic.startswith(AFTER) for _, cue in cues.listed)
        """Whether the move before it does."""
        self._plain = np.array([[cues.numbers.get((role, Cue(each)), -1) for role in (0, 1)] for each in cues.actions])

    @cached_property
    def greets_in_moves(self) -> list[bool]:
        """By role, whether one of its moves is worded with a greeting, so that another would come on top of it."""
        phrasing = self.cues.phrasing
        return [
            any(
                _GREETING.match(render(template, [""] * count, [["<>"]] * count, 0).text)
                for action, templates in phrasing.says(role).items()
                for count in [len(phrasing.parameters[action])]
                for template in templates
            )
            for role in (0, 1)
        ]

    def _groups(self, role: int) -> list[int]:
        """A role's details as it volunteers them: one by one, but the parts of a name together."""
        groups: dict[str, int] = {}
        for detail in self.cues.phrasing.details.of(role):
            key = "" if detail.fake in _NAMES else detail.name
            groups[key] = groups.get(key, 0) | self.cues.bits[detail.name]
        return list(groups.values())

    def _exchanges(self, key: tuple[int, str]) -> Numbers:
        role, name = key
        numbers = self.cues.numbers
        answer, fallback = (ANSWER.name, "") if name == QUESTION.name else (CHAT.name, "reply")
        topics = [cue.topic for own, cue in self.cues.listed if (own, cue.name) == key]
        topics = [topic for topic in topics if topic and topic.split()[-1] != "reply"] or [""]
        replies = [Cue(answer, (), f"{topic} {fallback}".strip()) for topic in topics]
        usual = numbers[1 - role, Cue(answer, (), fallback)]
        return np.array(
            [
                (numbers[role, Cue(name, (), topic)], numbers.get((1 - role, reply), usual))
                for topic, reply in zip(topics, replies, strict=True)
            ]
        )

    def most_turns(self, steps: Numbers) -> Numbers:
        """For dialogues of these numbers of steps: each detail adds at most four turns, and asides fourteen."""
        return steps + (4 * len(self.cues.bits) + 14) * self.cues.chatty

    def bare(self, steps: Steps, random: Random64) -> Clauses:
        """The clauses of dialogues in which only moves are said. `random` has a number for each step."""
        everything = np.arange(len(steps.actions))
        if not self.situated:
            return Clauses(
                steps.dialogues, steps.roles, self._plain[steps.actions, steps.roles], steps.arguments, everything
            )
        firsts = begins(2 * steps.dialogues + steps.roles)
        at = np.flatnonzero(firsts)
        ends = np.append(at[1:], len(firsts))[np.cumsum(firsts) - 1]
        cues = np.full(len(firsts), -1)
        while len(at):
            cues[at] = self.moves(steps, at, firsts, ends, np.zeros(len(at), np.int64), random[at])
            after = at + self.cues.move_counts[cues[at]]
            at = after[after < ends[at]]
        said = everything[cues >= 0]
        return self.clauses(steps, steps.dialogues[said], cues[said], said)

    def clauses(self, steps: Steps, dialogues: Numbers, cues: Numbers, first_steps: Numbers) -> Clauses:
        """With the arguments of each clause's moves, and no values of details."""
        values = np.zeros((len(cues), max(self.cues.width, 1)), np.int64)
        rows, columns = np.arange(len(cues)), np.zeros(len(cues), np.int64)
        for move in range(self.cues.most_moves):
            more = self.cues.move_counts[cues[rows]] > move
            rows, columns = rows[more], columns[more]
            step = first_steps[rows] + move
            arities = self._arities[steps.actions[step]]
            for position in range(arities.max(initial=0)):
                has = arities > position
                values[rows[has], columns[has] + position] = steps.arguments[step[has], position]
            columns = columns + arities
        return Clauses(dialogues, self.cues.roles[cues], cues, values, first_steps)

    def moves(
        self, steps: Steps, at: Numbers, firsts: Flags, ends: Numbers, allowed: Numbers, random: Random64
    ) -> Numbers:
        """A cue for each of the steps `at`, which may also say the next steps of its turn and the `allowed` details.

        `firsts` marks the steps that begin a turn, and `ends` has the step at which each one's turn ends.
        """
        actions = np.append(steps.actions + 1, [0] * self.cues.most_moves)
        previous = (steps.previous[at] + 1) * self.follows
        coming = [actions[at + ahead] * (at + ahead < ends[at]) for ahead in range(self.cues.most_moves)]
        situations = np.ravel_multi_index((steps.roles[at], firsts[at], previous, *coming), self._situations)
        masks, mask = np.unique(allowed, return_inverse=True)
        keys, key = np.unique(situations * len(masks) + mask, return_inverse=True)
        pairs = zip((keys // len(masks)).tolist(), masks[keys % len(masks)].tolist(), strict=True)
        return _draw([self._move_menus[each] for each in pairs], key, random)

    def details(self, role: int, name: str, wanted: Numbers, random: Random64) -> Numbers:
        """A cue of this name for some of each set of details, mostly with the first of them."""
        masks, mask = np.unique(wanted, return_inverse=True)
        return _draw([self._detail_menus[role, name, each] for each in masks.tolist()], mask, random)

    def _fitting(self, role: int, name: str, topic: str, allowed: int) -> list[int]:
        return [cue for cue in self._by_topic.get((role, name, topic), ()) if not self.cues.masks[cue] & ~allowed]

    def _move_menu(self, key: tuple[int, int]) -> Numbers:
        role, first, *numbers = map(int, np.unravel_index(key[0], self._situations))
        previous, *coming = (self.cues.actions[number - 1] if number else "" for number in numbers)
        weights: dict[int, float] = {}
        for count in range(1, len(list(filter(None, coming))) + 1):
            name = AND.join(coming[:count])
            menus = (self._fitting(role, name, topic, key[1]) for topic in move_topics(previous, not first))
            fitting = next(filter(None, menus), [])
            # One sentence is likelier to carry a further move, or a detail on offer, than to leave it to the next.
            shares = [len(self.cues.templates[cue]) * 6 ** self._count(cue, self.own[role]) for cue in fitting]
            weights |= {cue: 4**count * share / sum(shares) for cue, share in zip(fitting, shares, strict=True)}
        return _menu(weights)

    def _detail_menu(self, key: tuple[int, str, int]) -> Numbers:
        role, name, wanted = key
        fitting = self._fitting(role, name, "", wanted)
        if name == DETAIL_ANSWER:
            fitting += self._fitting(role, TELL, "", wanted)
        weights = {}
        for cue in fitting:
            count = self._count(cue, wanted)
            order = 1 if self.cues.masks[cue] & wanted & -wanted else 0.005 * (name == ASK)
            # One sentence is likelier to hold several details than one; but a question seldom asks for more than two.
            weights[cue] = (
                order * 8 ** min(count, 2 if name == ASK else 3) * (1 + 3 * (self.cues.listed[cue][1].name == name))
            )
        return _menu(weights)

    def _count(self, cue: int, details: int) -> int:
        return (int(self.cues.masks[cue]) & details).bit_count()


def _menu(weights: dict[int, float]) -> Numbers:
    bounds = np.cumsum(list(weights.values()))
    return np.array(list(weights))[np.searchsorted(bounds, (np.arange(_TICKETS) + 0.5) * bounds[-1] / _TICKETS)]


def _draw(menus: list[Numbers], which: Numbers, random: Random64) -> Numbers:
    return np.concatenate(menus)[which * _TICKETS + pick(random, _TICKETS)] if menus else which
