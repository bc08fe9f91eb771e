"""Replaying one dialogue before a judge that shares no search code with the generator."""

from abc import ABC, abstractmethod

from ...planner import Act
from ...planner.condition import Condition
from ...planner.judge.plans import Judge
from ...planner.judge.strips import Knowledge
from ...runtime.memo import Memo
from ..record import MAX_UNCLEAR, Dialogue, TurnRecord, recorded_act
from ..speaking.matching import Matcher
from ..speaking.wording import Span
from ..task import Wrong
from .ground import GroundDomain


class Replay(ABC):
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
        facts = self._scenario(dialogue)
        truth = Knowledge(facts, task.private & ~facts)
        outcome = self._outcome(dialogue, truth)
        if dialogue["outcome"] != outcome:
            raise Wrong(f"its outcome is '{outcome}', not '{dialogue['outcome']}'")
        feasible = outcome == "agreed" or bool(
            judge.plan(task.initial, 0, truth, self._negotiation.closed_deal, judge.allowed(task.initial, 0, truth))
        )
        if dialogue["feasible"] != feasible:
            raise Wrong(f"its scenario is {'' if feasible else 'not '}feasible, but the record says otherwise")

    @abstractmethod
    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        """Check each turn, and tell how the dialogue really ended."""

    def _scenario(self, dialogue: Dialogue) -> int:
        if set(dialogue["goals"]) != set(self._domain.roles):
            raise Wrong(f"its goals are not those of {' and '.join(self._domain.roles)}")
        facts = 0
        for role in self._negotiation.roles:
            goal = dialogue["goals"][role.name]
            if len(goal["vector"]) != len(role.facts) or not set(goal["vector"]) <= {0, 1}:
                raise Wrong(f"the vector of {role.name} is not {len(role.facts)} zeros and ones")
            own = sum(1 << fact for fact, bit in zip(role.facts, goal["vector"], strict=True) if bit)
            if sorted(goal["facts"]) != sorted(self._negotiation.fact_names(own)):
                raise Wrong(f"the facts and the vector of {role.name} disagree")
            facts |= own
        if missing := self._negotiation.common & ~facts:
            raise Wrong(f"its goals lack {self._negotiation.fact_names(missing)[0]}, which holds in every scenario")
        return facts

    def _check_speaker(self, turn: TurnRecord, speaker: int, over: bool) -> None:
        if over:
            raise Wrong("it comes after the end")
        if turn["role"] != self._domain.roles[speaker]:
            raise Wrong(f"it is {self._domain.roles[speaker]}'s turn, not {turn['role']}'s")

    def _number(self, act: Act, allowed: list[int]) -> int:
        number = self._negotiation.numbers.get(act)
        if number is None or number not in allowed:
            raise Wrong(f"{act} is not allowed here")
        return number


class RefereeReplay(Replay):
    """For self-play: the sides may say anything, so it is the referee's labels that are checked."""

    def __init__(self, domain: GroundDomain, max_turns: object) -> None:
        super().__init__(domain)
        self._max_turns = max_turns

    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        task, turns = self._task, dialogue["turns"]
        state, speaker, unclear, violated = task.initial, 0, 0, False

        def ending(spoken: int) -> str | None:
            if self._negotiation.ends.holds(state):
                return ("invalid" if violated else "agreed") if task.goal.holds(state) else "disagreed"
            if not self.judge.allowed(state, speaker, truth):
                return "disagreed"
            return "unclear" if unclear == MAX_UNCLEAR else "timeout" if spoken == self._max_turns else None

        for position, turn in enumerate(turns):
            try:
                self._check_speaker(turn, speaker, over=ending(position) is not None)
                if turn["act"] is None:
                    if turn["spans"] or turn.get("violation"):
                        raise Wrong("it was not understood, so it can have no spans and be no violation")
                    unclear += 1
                    continue
                act = recorded_act(turn["act"])
                operator = task.operators[self._number(act, self.judge.allowed(state, speaker, Knowledge(0, 0)))]
                violation = not operator.precondition.holds(state | truth.true)
                if turn.get("violation", False) != violation:
                    raise Wrong(f"{act} is {'' if violation else 'not '}a violation, but the record says otherwise")
                self._check_spans(turn, act)
            except Wrong as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
            state, speaker, unclear, violated = task.apply(operator, state), 1 - speaker, 0, violated or violation

        for role in self._negotiation.roles if "rungs" in dialogue else ():
            rung = next((rung for rung, goal in enumerate(role.ladder) if goal.holds(state | truth.true)), None)
            if dialogue.get("rungs", {}).get(role.name) != rung:
                raise Wrong(f"the rung of {role.name} is {rung}, but the record says otherwise")
        outcome = ending(len(turns))
        if outcome is None and dialogue.get("error", {}).get("role") != self._domain.roles[speaker]:
            raise Wrong(f"it stops before the end, with no error of {self._domain.roles[speaker]}")
        return outcome or "error"

    def _check_spans(self, turn: TurnRecord, act: Act) -> None:
        """Free wording has no one right span, so a span need only lie in the text and name an argument."""
        parameters = self._domain.definition.actions[act.name].parameters
        values = {variable[1:]: arg for (variable, _), arg in zip(parameters, act.args, strict=True)}
        for span in turn["spans"]:
            if values.get(span["param"]) != span["value"] or not 0 <= span["start"] < span["end"] <= len(turn["text"]):
                raise Wrong("its spans do not mark the arguments in its text")


class PlannerReplay(Replay):
    """For a generated corpus: each act must be the planner's choice, and each text a wording of it."""

    def __init__(self, domain: GroundDomain) -> None:
        super().__init__(domain)
        matchers = [Matcher(domain, script.says) for script in domain.scripts]
        self._spans = Memo[tuple[int, Act, str], list[tuple[Span, ...]]](
            lambda said: [match.spans for match in matchers[said[0]].matches(said[2], said[1].name, said[1])]
        )

    def _outcome(self, dialogue: Dialogue, truth: Knowledge) -> str:
        negotiation, task = self._negotiation, self._task
        state, revealed = task.initial, Knowledge(negotiation.common, 0)
        history: list[tuple[int, int]] = []  # Each state, with the operator said in it.
        for position, turn in enumerate(dialogue["turns"]):
            speaker = position % 2
            own = negotiation.roles[speaker].private
            knowledge = Knowledge(truth.true & own | revealed.true, truth.false & own | revealed.false)
            try:
                self._check_speaker(turn, speaker, over=negotiation.ends.holds(state))
                number = self._check_turn(turn, state, speaker, knowledge, history[speaker::2])
            except Wrong as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
            history.append((state, number))
            revealed = self.judge.reveal(number, state, revealed)
            state = task.apply(task.operators[number], state)
        if not negotiation.ends.holds(state):
            raise Wrong("it stops before the end")
        return "agreed" if task.goal.holds(state) else "disagreed"

    def _check_turn(
        self, turn: TurnRecord, state: int, speaker: int, knowledge: Knowledge, before: list[tuple[int, int]]
    ) -> int:
        """Returns the number of the operator said. `before` holds the speaker's earlier turns."""
        role = self._negotiation.roles[speaker]
        if turn["act"] is None or turn.get("violation"):
            raise Wrong("a planner's turn is never unclear or a violation")
        act = recorded_act(turn["act"])
        allowed = self.judge.allowed(state, speaker, knowledge)
        number = self._number(act, allowed)
        readings = self._spans[speaker, act, turn["text"]]
        if not readings:
            raise Wrong(f"its text is not a wording of {act}")
        if (
            tuple(Span(each["param"], each["value"], each["start"], each["end"]) for each in turn["spans"])
            not in readings
        ):
            raise Wrong("its spans do not mark the arguments in its text")

        fresh = [each for each in allowed if (state, each) not in before]
        for openings in (fresh, allowed):
            for rung, goal in enumerate(role.ladder):
                if best := self.judge.plan(state, speaker, knowledge, goal, openings):
                    if number not in openings:
                        raise Wrong(f"{act} was already said from this state, and another act reaches a goal")
                    unsaid = set(openings) - {each for _, each in before}
                    weight = self._check_choice(turn, number, (state, speaker, knowledge, goal), best, unsaid)
                    self._check_plan(turn, number, (state, speaker, knowledge, goal), rung, weight)
                    return number
        raise Wrong(f"{role.name} can reach no goal here")

    def _check_choice(
        self,
        turn: TurnRecord,
        number: int,
        question: tuple[int, int, Knowledge, Condition],
        best: list[int],
        unsaid: set[int],
    ) -> int:
        """Returns the weight of the cheapest plan that begins with the act."""
        judge, operators = self.judge, self._task.operators
        act = operators[number].act
        own = best if best[0] == number else judge.plan(*question, [number])
        if own is None:
            raise Wrong(f"{act} gives up the best goal in reach, which {operators[best[0]].act} keeps")
        if turn.get("detour"):
            if judge.weight(own) == judge.weight(best):
                raise Wrong(f"{act} is labelled a detour, but begins a shortest plan")
        elif judge.weight(own) > judge.weight(best):
            raise Wrong(f"{act} does not begin a shortest plan; {operators[best[0]].act} does")
        elif (
            number not in unsaid and (new := judge.plan(*question, unsaid)) and judge.weight(new) == judge.weight(best)
        ):
            raise Wrong(f"{act} was said before, and {operators[new[0]].act} is new and as short")
        return judge.weight(own)

    def _check_plan(
        self, turn: TurnRecord, number: int, question: tuple[int, int, Knowledge, Condition], rung: int, weight: int
    ) -> None:
        if turn.get("rung", rung) != rung:
            raise Wrong(f"the best rung in reach is {rung}, not {turn.get('rung')}")
        if "plan" not in turn:
            return
        state, speaker, knowledge, goal = question
        plan = [self._negotiation.numbers.get(recorded_act(step), -1) for step in turn["plan"]]
        for position, step in enumerate(plan):
            if step not in self.judge.allowed(state, (speaker + position) % 2, knowledge):
                raise Wrong(f"step {position + 1} of its plan is not allowed")
            state = self._task.apply(self._task.operators[step], state)
        if plan[:1] != [number] or not self.judge.possible(goal, state, knowledge) or self.judge.weight(plan) != weight:
            raise Wrong("its plan is not a shortest one that begins with its act and reaches its goal")
