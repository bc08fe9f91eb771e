"""What may be asked, told, corrected and read back, for the referee, the judge and the planner alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from ...planner.task import Act
from ..asides import ASK, CORRECT, READ_BACK, TELL
from ..record import WhyRecord
from .detail import Detail


class Told(NamedTuple):
    """Where the talk about details stands. Its dictionary is never changed."""

    state: dict[str, str]
    """The latest value of each detail that has been told."""
    asked: tuple[str, ...] = ()
    """The details that were asked for and have not been told since."""


NOTHING_TOLD = Told({})


class Ruling(NamedTuple):
    told: Told
    """After the turn."""
    why: WhyRecord | None = None
    """Set if the turn cannot be taken. Then nothing has changed."""
    broke: str | None = None
    """Set if the turn is a violation: the detail with its right value."""


class Details:
    """A domain's details. It is false if there are none."""

    def __init__(self, details: Iterable[Detail] = ()) -> None:
        self.by_name = {detail.name: detail for detail in details}
        self.needs: dict[str, list[str]] = {}
        """The details that must have been told before each action."""
        for detail in self.by_name.values():
            for action in sorted(detail.needed_by):
                self.needs.setdefault(action, []).append(detail.name)

    def __bool__(self) -> bool:
        return bool(self.by_name)

    def of(self, role: int) -> list[Detail]:
        """Those that a role knows."""
        return [detail for detail in self.by_name.values() if detail.owner == role]

    def draw(self, seed: int, numbers: range) -> list[tuple[dict[str, str], dict[str, str]]]:
        """For each dialogue, the `details` of each role's goal."""
        drawn: list[tuple[dict[str, str], dict[str, str]]] = [({}, {}) for _ in numbers]
        for name, detail in self.by_name.items():
            values, positions = detail.values, cast(list[int], detail.draw(seed, numbers).tolist())
            for goals, value in zip(drawn, positions, strict=True):
                goals[detail.owner][name] = values[value]
        return drawn

    def describe(self, role: int, own: Mapping[str, str]) -> list[str]:
        """A goal's lines about details: the role's own values, and what it has to ask for."""
        lines = [
            f"Your {detail.called} is {detail.words.get(own[detail.name], [own[detail.name]])[0]}."
            for detail in self.of(role)
            if detail.name in own
        ]
        wanted: dict[frozenset[str], list[str]] = {}
        for detail in self.of(1 - role):
            wanted.setdefault(detail.needed_by, []).append(detail.called)
        return lines + [
            f"Ask for the {_listed(some, 'and')} before you {_listed(sorted(actions), 'or').replace('-', ' ')}."
            for actions, some in wanted.items()
            if actions
        ]

    def missing(self, told: Told, action: str) -> list[str]:
        return [name for name in self.needs.get(action, ()) if name not in told.state]

    def options(self, told: Told, role: int, own: Mapping[str, str]) -> list[Act]:
        """The acts about details that are of use to a role now."""
        return [
            Act(TELL, (name, own[name])) if detail.owner == role else Act(ASK, (name,))
            for name, detail in self.by_name.items()
            if name not in told.state or name in told.asked
        ]

    def flaw(self, role: int, act: Act) -> str | None:
        """Why a role can never say this act about a detail, or None if it can."""
        if act.name not in (ASK, TELL, CORRECT, READ_BACK) or len(act.args) != (1 if act.name == ASK else 2):
            return f"{act} is no way to ask for, tell, correct or read back a detail."
        detail = self.by_name.get(act.args[0])
        if detail is None:
            return f"There is no detail '{act.args[0]}'."
        if (detail.owner == role) != (act.name in (TELL, CORRECT)):
            return f"The {detail.called} is for {'you' if detail.owner == role else 'the other side'} to give."
        if act.name != ASK and (act.args[1] not in detail.words if detail.words else not act.args[1].strip()):
            return f"'{act.args[1]}' is not a possible {detail.called}."
        return None

    def hear(self, told: Told, role: int, acts: Sequence[Act], own: Mapping[str, str]) -> Ruling:
        """Rule on a whole turn. A wrong value is no violation if the same turn corrects it."""
        state, asked, broke = told.state, told.asked, None
        given: list[str] = []
        for act in acts:
            if not act.name.startswith("detail:"):
                if missing := [self.by_name[each].called for each in self.needs.get(act.name, ()) if each not in state]:
                    sentence = f"That has to wait until the {' and the '.join(missing)} can be noted down."
                    return Ruling(told, {"code": "needs-detail", "sentence": sentence})
                continue
            if flaw := self.flaw(role, act):
                return Ruling(told, {"code": "wrong-detail", "sentence": flaw})
            name, detail = act.args[0], self.by_name[act.args[0]]
            if act.name == ASK:
                asked = asked if name in asked else (*asked, name)
            elif act.name != READ_BACK:
                state, asked = {**state, name: act.args[1]}, tuple(each for each in asked if each != name)
                given.append(name)
            elif name not in state:
                sentence = f"The {detail.called} has not been given yet, so ask for it."
                return Ruling(told, {"code": "needs-detail", "sentence": sentence})
            elif not detail.same(act.args[1], state[name]):
                broke = f"({name} {state[name]})"
        for name in given:
            if not self.by_name[name].same(state[name], own[name]):
                broke = f"({name} {own[name]})"
        return Ruling(told if state is told.state and asked == told.asked else Told(state, asked), None, broke)


def _listed(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
