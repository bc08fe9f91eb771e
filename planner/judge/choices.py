"""Whether each step of a dialogue is one that the planner's rules allow it to choose."""

from collections.abc import Sequence
from typing import NamedTuple

from ..condition import FactSet
from ..task import Act
from .plans import Judge
from .precedents import Precedents
from .strips import Knowledge


class Objection(Exception):
    """Why a step, or the plan that it is said to begin, is not the planner's."""


class Aim(NamedTuple):
    """What a step was chosen for."""

    state: FactSet
    floor: int
    knowledge: Knowledge
    rung: int
    plan: list[int]
    """A cheapest one that begins with the step."""


class Choices:
    """Follows one dialogue between two planners."""

    def __init__(self, judge: Judge, precedents: Precedents, truth: Knowledge) -> None:
        negotiation = self._negotiation = judge.negotiation
        self._judge = judge
        self._precedents = precedents
        self._truth = truth
        self._own = (negotiation.roles[0].private, negotiation.roles[1].private)
        shared = negotiation.task.private & ~(self._own[0] | self._own[1])
        self._revealed = Knowledge(negotiation.common | truth.true & shared, truth.false & shared)
        self._said: tuple[set[int], set[int]] = (set(), set())
        self._said_at: dict[tuple[FactSet, int], set[int]] = {}
        self.state = negotiation.task.initial
        self.floor = 0

    def take(self, number: int, goes_on: bool, detour: bool) -> Aim:
        """Check that the holder of the floor would say this operator, and go on to the next state."""
        negotiation, judge, state, floor = self._negotiation, self._judge, self.state, self.floor
        speaker = negotiation.floors[floor].speaker
        own, truth, revealed = self._own[speaker], self._truth, self._revealed
        knowledge = Knowledge(truth.true & own | revealed.true, truth.false & own | revealed.false)
        step = negotiation.going_on(number) if goes_on else number
        plain = not detour and number not in self._said[speaker]
        if plain and (precedent := self._precedents.find(state, floor, step, knowledge)):
            aim = Aim(state, floor, knowledge, precedent.rung, precedent.plan)
        else:
            aim = self._aim(step, speaker, knowledge, detour)
            if plain:
                self._precedents.add(*aim)
        self._said[speaker].add(number)
        self._said_at.setdefault((state, floor), set()).add(number)
        self._revealed = judge.reveal(number, state, revealed)
        self.state, self.floor = judge.after(number, state), negotiation.floor_after(speaker, step)
        return aim

    def _act(self, step: int) -> Act:
        return self._negotiation.task.operators[self._negotiation.operator_of(step)].act

    def _without(self, steps: list[int], operators: set[int] | None) -> list[int]:
        count = len(self._negotiation.task.operators)
        return [step for step in steps if step % count not in operators] if operators else steps

    def _aim(self, step: int, speaker: int, knowledge: Knowledge, detour: bool) -> Aim:
        judge, role, state, floor = self._judge, self._negotiation.roles[speaker], self.state, self.floor
        allowed = judge.steps(state, floor, knowledge)
        if self._negotiation.operator_of(step) not in allowed:
            raise Objection(f"{self._act(step)} is not allowed here")
        if step not in allowed:
            raise Objection(f"{self._act(step)} does not keep the floor, but another move follows it")
        # Of equally cheap plans the judge gives one with the earliest opening, so one search usually settles it.
        allowed.remove(step)
        allowed.insert(0, step)
        for openings in (self._without(allowed, self._said_at.get((state, floor))), allowed):
            for rung, condition in enumerate(role.ladder):
                question = (state, floor, knowledge, condition)
                if not (best := judge.plan(*question, openings)):
                    continue
                if step not in openings:
                    raise Objection(
                        f"{self._act(step)} was already said from this state, and another act reaches a goal"
                    )
                own = best if best[0] == step else judge.plan(*question, [step])
                if own is None:
                    raise Objection(
                        f"{self._act(step)} gives up the best goal in reach, which {self._act(best[0])} keeps"
                    )
                if detour != (own is not best and judge.weight(own) > judge.weight(best)):
                    if detour:
                        raise Objection(f"{self._act(step)} is labelled a detour, but begins a shortest plan")
                    raise Objection(f"{self._act(step)} does not begin a shortest plan; {self._act(best[0])} does")
                if not detour and self._negotiation.operator_of(step) in self._said[speaker]:
                    new = judge.plan(*question, self._without(openings, self._said[speaker]))
                    if new and judge.weight(new) == judge.weight(own):
                        raise Objection(
                            f"{self._act(step)} was said before, and {self._act(new[0])} is new and as short"
                        )
                return Aim(state, floor, knowledge, rung, own)
        raise Objection(f"{role.name} can reach no goal here")

    def check_plan(self, plan: Sequence[int | None], aim: Aim) -> None:
        """Check that these operators are a cheapest plan for the step that ended a turn."""
        negotiation, judge, state = self._negotiation, self._judge, aim.state
        weights = {aim.floor: 0}  # A plan does not say where its turns end, so each way is followed.
        for position, number in enumerate(plan):
            after: dict[int, int] = {}
            for floor, weight in weights.items():
                for step in judge.steps(state, floor, aim.knowledge):
                    if step == number or (position and negotiation.operator_of(step) == number):
                        held = negotiation.floor_after(negotiation.floors[floor].speaker, step)
                        total = weight + negotiation.weights[step]
                        after[held] = min(total, after.get(held, total))
            if number is None or not after:
                raise Objection(f"step {position + 1} of its plan is not allowed")
            state, weights = judge.after(number, state), after
        if judge.weight(aim.plan) not in (weights.get(0), weights.get(1)) or not judge.possible(
            negotiation.roles[negotiation.floors[aim.floor].speaker].ladder[aim.rung], state, aim.knowledge
        ):
            raise Objection("its plan is not a shortest one that begins with its act and reaches its goal")
