"""Checks a generated dialogue's words, spans, details and personas, with no code of the encoder that wrote them."""

from collections.abc import Mapping

from ...planner.task import Act
from ...runtime.memo import Memo
from ..asides import ASK, TELL
from ..details.rules import NOTHING_TOLD
from ..record import Dialogue, GoalRecord, TurnRecord, act_records
from ..task import Wrong
from .parsing import Match, TurnMatcher
from .personas import TRAITS
from .phrasing import Phrasing

_Said = tuple[int, str, str, tuple[tuple[str, ...], ...], tuple[tuple[str, str, int, int], ...]]
"""A turn's role, delivery, text, acts (each a name and arguments) and spans."""


class TalkCheck:
    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._matchers = Memo[tuple[int, str], TurnMatcher](lambda key: TurnMatcher(phrasing, key[0], delivery=key[1]))
        self._flaws = Memo(self._flaw, 1 << 17)

    def check(self, dialogue: Dialogue) -> None:
        """Raises `Wrong`. The dialogue's goals and the roles of its turns must have been checked."""
        phrasing, details = self._phrasing, self._phrasing.details
        goals = [dialogue["goals"][role] for role in phrasing.roles]
        deliveries = [self._persona(role, goal).get("delivery", "clean") for role, goal in enumerate(goals)]
        told = NOTHING_TOLD
        for position, turn in enumerate(dialogue["turns"]):
            role = int(turn["role"] != phrasing.roles[0])
            acts = tuple([(act["name"], *act["args"]) for act in act_records(turn)])
            spans = tuple([(span["param"], span["value"], span["start"], span["end"]) for span in turn["spans"]])
            flaw = self._flaws[role, deliveries[role], turn["text"], acts, spans]
            if not flaw and "acts" in turn:
                flaw = self._listing_flaw(turn)
            if not flaw and (details or "state" in turn):
                said = [Act(name, tuple(args)) for name, *args in acts]
                again = [act for act in said if act.name == ASK and act.args[0] in told.state]
                told, why, broke = details.hear(told, role, said, goals[role].get("details", {}))
                if why or broke or again:
                    flaw = why["sentence"] if why else f"it goes against {broke}" if broke else f"{again[0]} was told"
                elif turn.get("state") != told.state:
                    flaw = "its state is not what has been told"
            if flaw:
                raise Wrong(f"turn {position + 1}: {flaw}")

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

    def _listing_flaw(self, turn: TurnRecord) -> str | None:
        moves = [act for act in act_records(turn) if not act["name"].startswith(("aside:", "detail:"))]
        return None if turn["act"] == (moves[-1] if moves else None) else "its act is not the last move of its acts"

    def _flaw(self, said: _Said) -> str | None:
        role, delivery, text, listed, spans = said
        acts = [Act(name, tuple(args)) for name, *args in listed]
        known: dict[str, list[str]] = {}
        for act in acts:
            if act.kind == "detail" and len(act.args) == 2:
                known.setdefault(act.args[0], []).append(act.args[1])
        readings = [
            reading
            for reading in self._matchers[role, delivery].readings(
                text, known, among={a for act in acts for a in act.args}
            )
            if len(reading) == len(acts) and all(map(Match.fits, reading, acts))
        ]
        if not readings:
            return f"its text is not a wording of {' '.join(map(str, acts)) or 'any act'}"
        for reading in readings:
            if tuple(sorted((span for match in reading for span in match.spans), key=lambda span: span.start)) == spans:
                return None
        return "its spans do not mark the arguments in its text"
