"""The talk round the planner's moves: details and asides, as each side's persona has it, for many dialogues at once.

Nothing here changes a move, and what a side says depends only on what has been said and on what it is about to say.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ...planner.chance import happens, random_at
from ...planner.search.masks import Flags, Numbers, Random64
from ..asides import ACKNOWLEDGE, ASK, CHAT, CORRECT, GREET, QUESTION, READ_BACK, TELL, WAIT
from .arrays import begins, pick
from .clauses import Clauses, Steps
from .menus import Menus
from .phrasing import ANSWER as DETAIL_ANSWER
from .phrasing import Cue

# Chances by the positions of a trait's values in TRAITS.
_VOLUNTEERS = (0.0, 0.5, 0.85)  # Of giving a further detail unasked.
_CORRECTS = (0.0, 0.5)
_QUESTIONS = (0.0, 0.25)
_GREETS = (0.6, 0.1, 0.95)  # From here on by manner: plain, terse, chatty.
_GREETS_ALONE = (0.05, 0.0, 0.2)
_CHATS = (0.0, 0.0, 0.15)
_WAITS = (0.15, 0.0, 0.3)
_ACKNOWLEDGES = (0.5, 0.1, 0.7)
_TAKES_NOTE = (0.3, 0.0, 0.5)  # Of an answer to its side question.
_READS_BACK = (0.15, 0.0, 0.3)

_MOST_QUESTIONS = 2
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


@cache
def _bounds(chances: tuple[float, ...]) -> Random64:
    """The numbers that a random one stays below with these chances."""
    return np.array([int(chance * 2**64) for chance in chances], np.uint64)


class Stage:
    """Adds clauses a step at a time. Most methods take a role, and the positions of the dialogues that they concern."""

    def __init__(
        self, menus: Menus, random: Random64, traits: Sequence[dict[str, Numbers] | None], values: Numbers
    ) -> None:
        """Each argument has an item for each dialogue. `values` is [dialogues, details]: positions in `Cues.values`."""
        self._menus, self._cues, self._traits, self._values = menus, menus.cues, traits, values
        self._random = random
        self._states = random.copy()
        self._told = np.zeros(len(random), np.int64)
        self._offers = np.zeros(len(random), np.int64)  # The details that the speaker means to give in this turn.
        self._small_talk = {name: np.zeros((2, len(random)), np.int64) for name in (QUESTION.name, CHAT.name)}
        self._spoke = np.zeros((2, len(random)), np.bool_)
        self._rows: list[tuple[Numbers, Numbers, Numbers, Numbers]] = []  # Dialogues, cues, steps and wrong details.

    def clauses(self, steps: Steps, looks_up: Flags) -> Clauses:
        """`looks_up` marks the steps before which the speaker reads its table."""
        menus = self._menus
        firsts = begins(2 * steps.dialogues + steps.roles)
        starts = np.flatnonzero(firsts)
        turn = np.cumsum(firsts) - 1
        ends = np.append(starts[1:], len(firsts))[turn]  # By step, where its turn ends.
        needs = np.bitwise_or.reduceat(menus.needs[steps.actions], starts)[turn]
        opening = begins(steps.dialogues)
        closing = np.append(opening[1:], True)[ends - 1]
        at = np.flatnonzero(opening)
        while len(at):
            taken = np.empty(len(at), np.int64)
            for role in (0, 1):
                if not len(own := np.flatnonzero(steps.roles[at] == role)):
                    continue
                step = at[own]
                here, first = steps.dialogues[step], firsts[step]
                if first.any():
                    self._lead_in(role, here[first], opening[step[first]], closing[step[first]])
                    self._gather(role, here[first], needs[step[first]])
                    self._aside(role, self._some(role, here[first & looks_up[step]], "manner", _WAITS), WAIT.name)
                    self._offer(role, here[first & ~closing[step]])
                allowed = self._offers[here] | self._told[here] & menus.own[1 - role]
                cues = menus.moves(steps, step, firsts, ends, allowed, self._draw(here))
                self._say(role, here, cues, step)
                taken[own] = self._cues.move_counts[cues]
                done = here[step + taken[own] == ends[step]]
                self._cover(role, done, TELL, self._offers[done])
            at += taken
            at = at[~np.append(opening, True)[at]]
        return self._finish(steps)

    def _lead_in(self, role: int, here: Numbers, opening: Flags, closing: Flags) -> None:
        """What comes before a turn of moves: greetings, side questions and small talk."""
        if not any(self._traits):
            return
        alone = self._some(role, here[opening & (not self._menus.greets_in_moves[role])], "manner", _GREETS_ALONE)
        self._aside(role, alone, GREET.name)
        self._aside(1 - role, alone, GREET.name, "alone")
        spoke = self._spoke[role][here]
        fresh = here[~spoke]
        if not self._menus.greets_in_moves[role]:
            self._aside(role, self._some(role, fresh, "manner", _GREETS), GREET.name)
        later = here[spoke & ~opening & ~closing]
        self._exchange(role, self._some(role, later, "questions", _QUESTIONS), QUESTION.name, _MOST_QUESTIONS)
        self._exchange(role, self._some(role, later, "manner", _CHATS), CHAT.name, 1)

    def _exchange(self, role: int, here: Numbers, name: str, most: int) -> None:
        """A side question or small talk, and the partner's reply. No topic comes up twice."""
        pairs, counts = self._menus.exchanges[role, name], self._small_talk[name][role]
        here = here[counts[here] < min(most, len(pairs))]
        if len(here):
            topics = (pick(random_at(self._random[here], 1 << 32), len(pairs)) + counts[here]) % len(pairs)
            counts[here] += 1
            self._say(role, here, pairs[topics, 0])
            self._say(1 - role, here, pairs[topics, 1])
            if name == QUESTION.name:
                self._aside(role, self._some(role, here, "manner", _TAKES_NOTE), ACKNOWLEDGE.name)

    def _gather(self, role: int, here: Numbers, needs: Numbers) -> None:
        """Asks for the partner's details that the turn's moves need, and tells the role's own."""
        menus, partner = self._menus, 1 - role
        asking, needed = here, needs & menus.own[partner]
        while (lacking := needed & ~self._told[asking] > 0).any():
            asking, needed = asking[lacking], needed[lacking]
            cues = menus.details(role, ASK, needed & ~self._told[asking], self._draw(asking))
            asked = self._cues.masks[cues]
            self._say(role, asking, cues)
            self._cover(partner, asking, DETAIL_ANSWER, asked)
            self._offer(partner, asking)
            self._cover(partner, asking, TELL, self._offers[asking])
            checks = self._chance(role, asking, "manner", _READS_BACK)
            self._cover(role, asking[checks], READ_BACK, asked[checks])
            waits = asking[checks][happens(self._draw(asking[checks]), 0.5)]
            self._aside(partner, waits, ACKNOWLEDGE.name, "read-back")
            self._aside(role, self._some(role, asking[~checks], "manner", _ACKNOWLEDGES), ACKNOWLEDGE.name)
        self._cover(role, here, TELL, needs & menus.own[role] & ~self._told[here])

    def _offer(self, role: int, here: Numbers) -> None:
        """Draws the details that a role will give unasked: the next few in the order of their declaration."""
        if self._traits[role] is None or not len(here):
            return
        for position, group in enumerate(self._menus.groups[role]):
            untold = group & ~self._told[here]
            gives = self._chance(role, here, "volunteers", [each / (1 + position**2) for each in _VOLUNTEERS])
            self._offers[here] |= untold * gives
            here = here[gives | (untold == 0)]

    def _cover(self, role: int, here: Numbers, name: str, details: Numbers) -> None:
        """Tells, answers or reads back these details, in as many clauses as it takes."""
        while details.any():
            here, details = here[details > 0], details[details > 0]
            cues = self._menus.details(role, name, details, self._draw(here))
            self._say(role, here, cues)
            details = details & ~self._cues.masks[cues]
            name = TELL if name == DETAIL_ANSWER else name

    def _aside(self, role: int, here: Numbers, name: str, topic: str = "") -> None:
        if len(here):
            self._say(role, here, np.full(len(here), self._cues.numbers[role, Cue(name, (), topic)]))

    def _say(self, role: int, here: Numbers, cues: Numbers, steps: Numbers | None = None) -> None:
        """Adds a clause. A side that corrects itself may get a detail in it wrong, and then puts that right."""
        self._spoke[role][here] = True
        wrong = given = self._cues.masks[cues] & self._menus.own[role]
        if telling := bool(given.any()):
            self._told[here] |= given
            self._offers[here] &= ~given
            wrong = given & self._menus.correctable
            wrong &= -wrong
            slips = wrong.nonzero()[0]
            wrong[slips] *= self._chance(role, here[slips], "corrects", _CORRECTS)
        self._rows.append((here, cues, np.full(len(here), -1) if steps is None else steps, wrong))
        if telling and len(slips := wrong.nonzero()[0]):
            corrections = self._menus.details(role, CORRECT, wrong[slips], self._draw(here[slips]))
            self._rows.append((here[slips], corrections, np.full(len(slips), -1), np.zeros(len(slips), np.int64)))

    def _draw(self, here: Numbers) -> Random64:
        """Each dialogue's next random number, whose high half is well mixed: a step of Knuth's MMIX generator."""
        states = self._states[here] = self._states[here] * _MULTIPLIER + _INCREMENT
        return states

    def _chance(self, role: int, here: Numbers, trait: str, chances: Sequence[float]) -> Flags:
        traits = self._traits[role]
        if traits is None or not len(here):
            return np.zeros(len(here), np.bool_)
        return self._draw(here) < _bounds(tuple(chances))[traits[trait][here]]

    def _some(self, role: int, here: Numbers, trait: str, chances: Sequence[float]) -> Numbers:
        return here[self._chance(role, here, trait, chances)]

    def _finish(self, steps: Steps) -> Clauses:
        columns = [np.concatenate(column) for column in zip(*self._rows, strict=True)]
        order = np.argsort(columns[0].astype(np.uint16), kind="stable")
        dialogues, cues, first_steps, wrong = (column[order] for column in columns)
        clauses = self._menus.clauses(steps, dialogues, cues, first_steps)
        details = self._cues.phrasing.details.by_name
        for position, (name, detail) in enumerate(details.items()):
            values = self._values[dialogues, position]
            slips = np.flatnonzero(wrong == self._cues.bits[name])
            first = self._cues.first_values[position]
            last = first + len(detail.values) - 1  # The wrong value is a neighbour: the one above, if there is one.
            values[slips] = np.where(values[slips] < last, values[slips] + 1, last - 1)
            clauses.values[:, self._cues.columns[name]] = values
        return clauses
