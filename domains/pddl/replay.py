"""Replaying one dialogue before a judge that shares no search code with the generator or the referee."""

from abc import ABC, abstractmethod
from itertools import compress
from typing import NamedTuple

from ...planner import Act
from ...planner.condition import Condition, FactSet
from ...planner.judge.plans import NOTHING_KNOWN, Judge
from ...planner.judge.strips import Knowledge
from ...runtime.memo import Memo
from ..asides import last_move
from ..record import MAX_UNCLEAR, Dialogue, TurnRecord, act_records, recorded_act
from ..speaking.matching import Matcher
from ..speaking.wording import Span
from ..task import Wrong
from .ground import GroundDomain
from .world import Frame


class Replay(ABC):
    _frame: Frame
    """The scenario of the dialogue that is being checked."""

    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._negotiation = domain.negotiation
        self._task = domain.negotiation.task
        self.judge = Judge(domain.negotiation)
        self.name = self.judge.name

    def check(self, dialogue: Dialogue) -> None:
        task, judge = self._task, self.judge
        if dialogue["domain"] != self._domain.name:
            raise Wrong(f"its domain is '{dialogue['domain']}', not '{self._domain.name}'")
        frame = self._frame = self._scenario(dialogue)
        truth = Knowledge(frame.facts, task.private & ~frame.facts)
        outcome = self._outcome(dialogue, truth)
        if dialogue["outcome"] != outcome:
            raise Wrong(f"its outcome is '{outcome}', not '{dialogue['outcome']}'")
        self._domain.check_tables(dialogue)
        if not getattr(frame, "whole", True):
            return
        feasible = outcome == "agreed" or bool(
            judge.plan(task.initial, 0, truth, self._negotiation.closed_deal, judge.steps(task.initial, 0, truth))
        )
        if dialogue["feasible"] != feasible:
            raise Wrong(f"its scenario is {'' if feasible else 'not '}feasible, but the record says otherwise")

    @abstractmethod
    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        """Check each turn, and tell how the dialogue really ended."""

    def _scenario(self, dialogue: Dialogue) -> Frame:
        goals = dialogue["goals"]
        if goals.keys() != self._domain.vectors.keys():
            raise Wrong(f"its goals are not those of {' and '.join(self._domain.roles)}")
        for role, names in self._domain.vectors.items():
            facts, vector = goals[role]["facts"], goals[role]["vector"]
            if len(vector) != len(names) or not {0, 1}.issuperset(vector):
                raise Wrong(f"the vector of {role} is not {len(names)} zeros and ones")
            if facts != (marked := list(compress(names, vector))) and sorted(facts) != sorted(marked):
                raise Wrong(f"the facts and the vector of {role} disagree")
        frame = self._domain.frame(goals)
        if missing := self._negotiation.common & ~frame.facts:
            raise Wrong(f"its goals lack {self._negotiation.fact_names(missing)[0]}, which holds in every scenario")
        return frame

    def _acts(self, turn: TurnRecord, speaker: int, over: bool) -> list[Act]:
        """A turn's acts, once it is known to be in its place."""
        if over:
            raise Wrong("it comes after the end")
        if turn["role"] != self._domain.roles[speaker]:
            raise Wrong(f"it is {self._domain.roles[speaker]}'s turn, not {turn['role']}'s")
        acts = list(map(recorded_act, act_records(turn)))
        if last_move(acts) != (turn["act"] and recorded_act(turn["act"])):
            raise Wrong("its 'act' is not the last move of its 'acts'")
        return acts

    def _step(self, act: Act, goes_on: bool, allowed: list[int]) -> int:
        number = self._negotiation.numbers.get(self._frame.planned(act))
        if number is None or number not in allowed:
            raise Wrong(f"{act} is not allowed here")
        if goes_on and self._negotiation.going_on(number) not in allowed:
            raise Wrong(f"{act} does not keep the floor, but another move follows it")
        return self._negotiation.going_on(number) if goes_on else number


class RefereeReplay(Replay):
    """For self-play: the sides may say anything, so it is the referee's labels that are checked."""

    def __init__(self, domain: GroundDomain, max_turns: object) -> None:
        super().__init__(domain)
        self._max_turns = max_turns

    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        negotiation, task, turns = self._negotiation, self._task, dialogue["turns"]
        state, floor, speaker, unclear, violated = task.initial, 0, 0, 0, False

        def ending(spoken: int) -> str | None:
            if negotiation.ends.holds(state):
                return ("invalid" if violated else "agreed") if task.goal.holds(state) else "disagreed"
            if not self.judge.steps(state, floor, truth):
                return "disagreed"
            return "unclear" if unclear == MAX_UNCLEAR else "timeout" if spoken == self._max_turns else None

        for position, turn in enumerate(turns):
            try:
                acts = self._acts(turn, speaker, over=ending(position) is not None)
                if not acts:
                    if turn["spans"] or turn.get("violation") or "broke" in turn:
                        raise Wrong("it was not understood, so it can have no spans and be no violation")
                    unclear += 1
                    continue
                if "why" in turn:
                    raise Wrong("it was understood, but says why it was not")
                moves = [act for act in acts if act.kind == "move"]
                if moves and negotiation.floors[floor].speaker != speaker:
                    raise Wrong(f"the next move is {self._domain.roles[1 - speaker]}'s")
                broken = None
                for count, act in enumerate(moves, 1):
                    step = self._step(act, count < len(moves), self.judge.steps(state, floor, NOTHING_KNOWN))
                    operator = task.operators[negotiation.operator_of(step)]
                    if not operator.precondition.holds(state | truth.true):
                        broken = broken or act
                    state = task.apply(operator, state)
                    last = count == len(moves)
                    floor = (
                        self.judge.floor_after(state, floor, step) if last else negotiation.floor_after(speaker, step)
                    )
                if turn.get("violation", False) != bool(broken):
                    what = f"{broken} is" if broken else f"{acts[-1]} is not"
                    raise Wrong(f"{what} a violation, but the record says otherwise")
                self._check_spans(turn, acts)
            except Wrong as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
            speaker = negotiation.floors[floor].speaker if moves else 1 - speaker
            unclear, violated = 0, violated or bool(broken)

        for role in negotiation.roles if "rungs" in dialogue else ():
            rung = next((rung for rung, test in enumerate(role.ladder) if test.holds(state | truth.true)), None)
            if dialogue.get("rungs", {}).get(role.name) != rung:
                raise Wrong(f"the rung of {role.name} is {rung}, but the record says otherwise")
        outcome = ending(len(turns))
        if outcome is None and dialogue.get("error", {}).get("role") != self._domain.roles[speaker]:
            raise Wrong(f"it stops before the end, with no error of {self._domain.roles[speaker]}")
        return outcome or "error"

    def _check_spans(self, turn: TurnRecord, acts: list[Act]) -> None:
        """Free wording has no one right span, so a span need only lie in the text and name an argument."""
        actions = self._domain.definition.actions
        named: set[tuple[str, ...]] = {act.args for act in acts if act.kind == "detail"}
        for act in acts:
            parameters = actions[act.name].parameters if act.kind == "move" else []
            for (variable, _), arg in zip(parameters, act.args, strict=False):
                named.add((variable[1:], arg))
        for span in turn["spans"]:
            if (span["param"], span["value"]) not in named or not 0 <= span["start"] < span["end"] <= len(turn["text"]):
                raise Wrong("its spans do not mark the arguments in its text")


class _Question(NamedTuple):
    """What a plan is sought for."""

    state: FactSet
    floor: int
    knowledge: Knowledge
    rung: Condition


class _Choice(NamedTuple):
    question: _Question
    rung: int
    weight: int
    """That of the cheapest plan that begins with the step."""


class PlannerReplay(Replay):
    """For a generated corpus: each move must be the planner's choice, and each text a wording of its acts."""

    def __init__(self, domain: GroundDomain) -> None:
        super().__init__(domain)
        matchers = [Matcher(domain, script.says) for script in domain.scripts]
        self._spans = Memo[tuple[int, Act, str], list[tuple[Span, ...]]](
            lambda said: [match.spans for match in matchers[said[0]].matches(said[2], said[1].name, said[1])]
        )

    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        negotiation, task = self._negotiation, self._task
        shared = task.private & ~(negotiation.roles[0].private | negotiation.roles[1].private)
        state, floor, revealed = (
            task.initial,
            0,
            Knowledge(negotiation.common | truth.true & shared, truth.false & shared),
        )
        histories: tuple[list[tuple[FactSet, int, int]], ...] = ([], [])  # By role: each state, floor and operator.
        for position, turn in enumerate(dialogue["turns"]):
            speaker = position % 2
            own = negotiation.roles[speaker].private
            knowledge = Knowledge(truth.true & own | revealed.true, truth.false & own | revealed.false)
            try:
                acts = self._acts(turn, speaker, over=False)
                if not acts or turn.get("violation"):
                    raise Wrong("a planner's turn is never unclear or a violation")
                moves = [act for act in acts if act.kind == "move"]
                if moves and negotiation.ends.holds(state):
                    raise Wrong("it comes after the end")
                if moves and floor != speaker:
                    raise Wrong(f"the next move is {self._domain.roles[1 - speaker]}'s")
                for count, act in enumerate(moves, 1):
                    allowed = self.judge.steps(state, floor, knowledge)
                    step = self._step(act, count < len(moves), allowed)
                    if len(acts) == 1:
                        self._check_wording(turn, speaker, act)
                    detour = count == 1 and turn.get("detour", False)
                    choice = self._check_choice(step, state, floor, knowledge, allowed, histories[speaker], detour)
                    if count == len(moves):
                        self._check_plan(turn, moves, choice)
                    number = negotiation.operator_of(step)
                    histories[speaker].append((state, floor, number))
                    revealed = self.judge.reveal(number, state, revealed)
                    state, floor = task.apply(task.operators[number], state), negotiation.floor_after(speaker, step)
            except Wrong as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
        if not negotiation.ends.holds(state):
            raise Wrong("it stops before the end")
        return "agreed" if task.goal.holds(state) else "disagreed"

    def _check_wording(self, turn: TurnRecord, speaker: int, act: Act) -> None:
        readings = self._spans[speaker, act, turn["text"]]
        if not readings:
            raise Wrong(f"its text is not a wording of {act}")
        if (
            tuple(Span(each["param"], each["value"], each["start"], each["end"]) for each in turn["spans"])
            not in readings
        ):
            raise Wrong("its spans do not mark the arguments in its text")

    def _act(self, step: int) -> Act:
        return self._task.operators[self._negotiation.operator_of(step)].act

    def _check_choice(
        self,
        step: int,
        state: FactSet,
        floor: int,
        knowledge: Knowledge,
        allowed: list[int],
        before: list[tuple[FactSet, int, int]],
        detour: bool,
    ) -> _Choice:
        """`before` holds the speaker's earlier moves."""
        negotiation, judge, operator_of = self._negotiation, self.judge, self._negotiation.operator_of
        role = negotiation.roles[negotiation.floors[floor].speaker]
        fresh = [each for each in allowed if (state, floor, operator_of(each)) not in before]
        for openings in (fresh, allowed):
            for rung, test in enumerate(role.ladder):
                question = _Question(state, floor, knowledge, test)
                if best := judge.plan(*question, openings):
                    if step not in openings:
                        raise Wrong(
                            f"{self._act(step)} was already said from this state, and another act reaches a goal"
                        )
                    said = {number for _, _, number in before}
                    unsaid = {each for each in openings if operator_of(each) not in said}
                    return _Choice(question, rung, self._weigh(step, question, best, unsaid, detour))
        raise Wrong(f"{role.name} can reach no goal here")

    def _weigh(self, step: int, question: _Question, best: list[int], unsaid: set[int], detour: bool) -> int:
        """The weight of the cheapest plan that begins with the step, which must compare with the `best` as labelled."""
        judge, act = self.judge, self._act(step)
        own = best if best[0] == step else judge.plan(*question, [step])
        if own is None:
            raise Wrong(f"{act} gives up the best goal in reach, which {self._act(best[0])} keeps")
        if detour:
            if judge.weight(own) == judge.weight(best):
                raise Wrong(f"{act} is labelled a detour, but begins a shortest plan")
        elif judge.weight(own) > judge.weight(best):
            raise Wrong(f"{act} does not begin a shortest plan; {self._act(best[0])} does")
        elif step not in unsaid and (new := judge.plan(*question, unsaid)) and judge.weight(new) == judge.weight(best):
            raise Wrong(f"{act} was said before, and {self._act(new[0])} is new and as short")
        return judge.weight(own)

    def _check_plan(self, turn: TurnRecord, moves: list[Act], last: _Choice) -> None:
        """A turn's plan is its moves but the last, and then a shortest plan that the last one begins."""
        if turn.get("rung", last.rung) != last.rung:
            raise Wrong(f"the best rung in reach is {last.rung}, not {turn.get('rung')}")
        if "plan" not in turn:
            return
        negotiation, plan = self._negotiation, list(map(recorded_act, turn["plan"]))
        state, floor, knowledge, rung = last.question
        weights = {floor: 0}  # A plan does not say where its turns end, so each way is followed.
        for position in range(len(moves) - 1, len(plan)):
            number, after = negotiation.numbers.get(self._frame.planned(plan[position])), dict[int, int]()
            for floor, weight in weights.items():
                for step in self.judge.steps(state, floor, knowledge):
                    if negotiation.operator_of(step) == number and (step == number or position >= len(moves)):
                        held = negotiation.floor_after(negotiation.floors[floor].speaker, step)
                        total = weight + negotiation.weights[step]
                        after[held] = min(total, after.get(held, total))
            if number is None or not after:
                raise Wrong(f"step {position + 1} of its plan is not allowed")
            state, weights = self._task.apply(self._task.operators[number], state), after
        shortest = last.weight in (weights.get(0), weights.get(1))
        if plan[: len(moves)] != moves or not self.judge.possible(rung, state, knowledge) or not shortest:
            raise Wrong("its plan is not a shortest one that begins with its act and reaches its goal")
