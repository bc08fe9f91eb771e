"""Checks a generated dialogue's words, spans, details and personas, with no code of the encoder that wrote them."""

from collections.abc import Mapping
from operator import attrgetter

import orjson

from ...planner.task import Act
from ...runtime.memo import Memo
from ..asides import TELL, last_move
from ..details.rules import NOTHING_TOLD, Told
from ..record import Dialogue, GoalRecord, TurnRecord, act_records, recorded_act
from ..task import Wrong
from .parsing import Match, TurnMatcher
from .personas import TRAITS
from .phrasing import Phrasing

_MOST_REMEMBERED = 1 << 17


class TalkCheck:
    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._matchers = Memo[tuple[int, str], TurnMatcher](lambda key: TurnMatcher(phrasing, key[0], delivery=key[1]))
        self._right: set[tuple[str, bytes]] = set()  # Turns that were found right, each with its delivery.

    def check(self, dialogue: Dialogue) -> None:
        """Raises `Wrong`. The dialogue's goals and the roles of its turns must have been checked."""
        phrasing, details = self._phrasing, self._phrasing.details
        goals = [dialogue["goals"][role] for role in phrasing.roles]
        deliveries = [self._persona(role, goal).get("delivery", "clean") for role, goal in enumerate(goals)]
        told = NOTHING_TOLD
        for position, turn in enumerate(dialogue["turns"]):
            role = int(turn["role"] != phrasing.roles[0])
            if details:
                flaw, told = self._talk_flaw(turn, role, told, goals[role].get("details", {}))
                flaw = self._flaw(turn, role, deliveries[role]) or flaw
            elif (key := (deliveries[role], orjson.dumps(turn))) in self._right:
                continue
            elif not (flaw := "it has a state, but no details" if "state" in turn else self._flaw(turn, role, key[0])):
                self._right = self._right if len(self._right) < _MOST_REMEMBERED else set()
                self._right.add(key)
            if flaw:
                raise Wrong(f"turn {position + 1}: {flaw}")

    def _talk_flaw(self, turn: TurnRecord, role: int, told: Told, own: Mapping[str, str]) -> tuple[str | None, Told]:
        """What is wrong with a turn's talk about details, and where that talk stands after it."""
        acts = list(map(recorded_act, act_records(turn)))
        after, why, broke = self._phrasing.details.hear(told, role, acts, own)
        if why or broke:
            return why["sentence"] if why else f"it goes against {broke}", after
        if any(name in told.state for name in after.asked):
            return "it asks for what has been told", after
        return None if turn.get("state") == after.state else "its state is not what has been told", after

    def _persona(self, role: int, goal: GoalRecord) -> Mapping[str, str]:
        """Also checks the goal's details."""
        phrasing, persona, values = self._phrasing, goal.get("persona", {}), goal.get("details", {})
        if phrasing.details or values:
            own = phrasing.details.of(role)
            if len(values) != len(own) or any(
                phrasing.details.flaw(role, Act(TELL, (each.name, values.get(each.name, "")))) for each in own
            ):
                raise Wrong(f"the details of {phrasing.roles[role]} are not those that the domain declares")
        weights = phrasing.personas[role]
        if (weights or persona) and (
            persona.keys() != (weights or {}).keys()
            or not all(value in TRAITS[trait] for trait, value in persona.items())
        ):
            raise Wrong(f"the persona of {phrasing.roles[role]} is not one that the domain draws")
        return persona

    def _flaw(self, turn: TurnRecord, role: int, delivery: str) -> str | None:
        """What is wrong with a turn's text, spans or act."""
        acts = list(map(recorded_act, act_records(turn)))
        if "acts" in turn and last_move(acts) != (turn["act"] and recorded_act(turn["act"])):
            return "its act is not the last move of its acts"
        known: dict[str, list[str]] = {}
        for act in acts:
            if len(act.args) == 2 and act.name.startswith("detail:"):
                known.setdefault(act.args[0], []).append(act.args[1])
        values = {arg for act in acts for arg in act.args}
        readings = [
            reading
            for reading in self._matchers[role, delivery].readings(turn["text"], known, among=values)
            if len(reading) == len(acts) and all(map(Match.fits, reading, acts))
        ]
        if not readings:
            return f"its text is not a wording of {' '.join(map(str, acts)) or 'any act'}"
        spans = [(span["param"], span["value"], span["start"], span["end"]) for span in turn["spans"]]
        for reading in readings:
            if sorted((span for match in reading for span in match.spans), key=attrgetter("start")) == spans:
                return None
        return "its spans do not mark the arguments in its text"
