"""Replaying one dialogue before a judge that shares no search code with the generator or the referee."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

from ...planner import Act
from ...planner.condition import FactSet
from ...planner.judge.choices import Choices, Objection
from ...planner.judge.plans import NOTHING_KNOWN, Judge
from ...planner.judge.precedents import Precedents
from ...planner.judge.strips import Knowledge
from ...runtime.memo import Memo
from ..details.rules import NOTHING_TOLD, Told
from ..record import MAX_UNCLEAR, ActRecord, Dialogue, TurnRecord, act_records
from ..speaking.labels import TalkCheck
from ..task import Wrong
from .ground import GroundDomain
from .position import Position
from .world import Frame


class Replay(ABC):
    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._negotiation = domain.negotiation
        self._task = domain.negotiation.task
        self._roles = domain.roles
        self._acts = Memo[tuple[str, ...], Act](lambda words: Act(words[0], words[1:]))
        self.judge = Judge(domain.negotiation)
        self.name = self.judge.name

    def check(self, dialogue: Dialogue) -> None:
        task, judge = self._task, self.judge
        if dialogue["domain"] != self._domain.name:
            raise Wrong(f"its domain is '{dialogue['domain']}', not '{self._domain.name}'")
        frame = self._scenario(dialogue)
        truth = Knowledge(frame.facts, task.private & ~frame.facts)
        outcome = self._outcome(dialogue, frame, truth)
        if dialogue["outcome"] != outcome:
            raise Wrong(f"its outcome is '{outcome}', not '{dialogue['outcome']}'")
        self._domain.check_tables(dialogue)
        if not frame.whole:
            return
        feasible = outcome == "agreed" or bool(
            judge.plan(task.initial, 0, truth, self._negotiation.closed_deal, judge.steps(task.initial, 0, truth))
        )
        if dialogue["feasible"] != feasible:
            raise Wrong(f"its scenario is {'' if feasible else 'not '}feasible, but the record says otherwise")

    @abstractmethod
    def _outcome(self, dialogue: Dialogue, frame: Frame, truth: Knowledge) -> str:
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

    def _turn(self, turn: TurnRecord, speaker: int) -> tuple[list[Act], list[Act]]:
        """A turn's acts and the moves among them, once it is known to be the right role's."""
        if turn["role"] != self._roles[speaker]:
            raise Wrong(f"it is {self._roles[speaker]}'s turn, not {turn['role']}'s")
        acts = list(map(self._act, act_records(turn)))
        moves = [act for act in acts if act.kind == "move"]
        if "acts" in turn and moves[-1:] != ([self._act(turn["act"])] if turn["act"] else []):
            raise Wrong("its act is not the last move of its acts")
        return acts, moves

    def _act(self, record: ActRecord) -> Act:
        return self._acts[(record["name"], *record["args"])]


class _Judged:
    """What a replay asks of a `Position`, by the judge's own rules."""

    def __init__(self, judge: Judge, truth: Knowledge, state: FactSet, floor: int) -> None:
        self._judge, self._truth, self._state, self._floor = judge, truth, state, floor
        self._negotiation = judge.negotiation

    @property
    def speaker(self) -> int:
        return self._negotiation.floors[self._floor].speaker

    @property
    def ended(self) -> bool:
        return self._negotiation.ends.holds(self._state)

    @property
    def deal(self) -> bool:
        return self._negotiation.task.goal.holds(self._state)

    @property
    def stuck(self) -> bool:
        return not self._judge.steps(self._state, self._floor, self._truth)

    def _steps(self) -> list[int]:
        return self._judge.steps(self._state, self._floor, NOTHING_KNOWN)

    def allows(self, act: Act) -> bool:
        return self._negotiation.numbers.get(act) in self._steps()

    def after(self, act: Act) -> "_Judged":
        state = self._judge.after(number := self._negotiation.numbers[act], self._state)
        return _Judged(self._judge, self._truth, state, self._judge.floor_after(state, self._floor, number))

    def going_on(self, act: Act) -> "_Judged | None":
        step = self._negotiation.going_on(number := self._negotiation.numbers[act])
        if step not in self._steps():
            return None
        floor = self._negotiation.floor_after(self.speaker, step)
        return _Judged(self._judge, self._truth, self._judge.after(number, self._state), floor)

    def broken(self, act: Act) -> str | None:
        """The act itself stands for whichever literal it breaks."""
        operator = self._negotiation.task.operators[self._negotiation.numbers[act]]
        return None if operator.precondition.holds(self._state | self._truth.true) else str(act)

    def rungs(self) -> dict[str, int | None]:
        facts = self._state | self._truth.true
        return {
            role.name: next((rung for rung, condition in enumerate(role.ladder) if condition.holds(facts)), None)
            for role in self._negotiation.roles
        }


class RefereeReplay(Replay):
    """For self-play: the sides may say anything, so it is the referee's labels that are checked."""

    def __init__(self, domain: GroundDomain, max_turns: object) -> None:
        super().__init__(domain)
        self._max_turns = max_turns

    def _outcome(self, dialogue: Dialogue, frame: Frame, truth: Knowledge) -> str:
        turns = dialogue["turns"]
        at = (
            _Judged(self.judge, truth, self._task.initial, 0)
            if frame.whole
            else self._domain.position(dialogue["goals"])
        )
        speaker, unclear, violated, told = 0, 0, False, NOTHING_TOLD

        def ending(spoken: int) -> str | None:
            if at.ended or at.stuck:
                return "disagreed"
            return "unclear" if unclear == MAX_UNCLEAR else "timeout" if spoken == self._max_turns else None

        for position, turn in enumerate(turns):
            try:
                if ending(position):
                    raise Wrong("it comes after the end")
                acts, moves = self._turn(turn, speaker)
                if not acts:
                    if turn["spans"] or turn.get("violation") or "broke" in turn:
                        raise Wrong("it was not understood, so it can have no spans and be no violation")
                    unclear += 1
                    continue
                if "why" in turn:
                    raise Wrong("it was understood, but says why it was not")
                at, broken = self._follow(at, speaker, moves)
                told, wrong_value = self._details(turn, told, speaker, acts, dialogue)
                self._check_violation(turn, acts, broken or wrong_value, truth)
                self._check_spans(turn, acts)
            except Wrong as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
            speaker, unclear = at.speaker if moves else 1 - speaker, 0
            violated = violated or turn.get("violation", False)

        for role, rung in at.rungs().items() if "rungs" in dialogue else ():
            if dialogue.get("rungs", {}).get(role) != rung:
                raise Wrong(f"the rung of {role} is {rung}, but the record says otherwise")
        if (outcome := ending(len(turns))) is None:
            if dialogue.get("error", {}).get("role") != self._roles[speaker]:
                raise Wrong(f"it stops before the end, with no error of {self._roles[speaker]}")
            if not at.deal or dialogue["outcome"] == "error":  # A person who leaves keeps a deal that was closed.
                return "error"
            return "invalid" if violated else "agreed"
        # A deal stands when the dialogue is cut short. Records with no rewards are from before that rule.
        if at.deal and (at.ended or "rewards" in dialogue):
            return "invalid" if violated else "agreed"
        return outcome

    def _follow(
        self, at: Position | _Judged, speaker: int, moves: Sequence[Act]
    ) -> tuple[Position | _Judged, Act | None]:
        """Where a turn's moves lead, and the first that goes against the speaker's facts."""
        broken = None
        if moves and at.speaker != speaker:
            raise Wrong(f"the next move is {self._roles[1 - speaker]}'s")
        for count, act in enumerate(moves, 1):
            if not at.allows(act):
                raise Wrong(f"{act} is not allowed here")
            if broken is None and at.broken(act):
                broken = act
            if (after := at.after(act) if count == len(moves) else at.going_on(act)) is None:
                raise Wrong(f"{act} does not keep the floor, but another move follows it")
            at = after
        return at, broken

    def _details(
        self, turn: TurnRecord, told: Told, speaker: int, acts: list[Act], dialogue: Dialogue
    ) -> tuple[Told, Act | None]:
        """What has been told after a turn, and its last act if it gave or read back a wrong value."""
        details, own = self._domain.details, dialogue["goals"][turn["role"]].get("details", {})
        if any(detail.name not in own for detail in details.of(speaker)):
            raise Wrong(f"the goal of {turn['role']} lacks one of its details")
        told, why, broke = details.hear(told, speaker, acts, own)
        if why:
            raise Wrong(why["sentence"])
        if turn.get("state", {}) != told.state:
            raise Wrong("its state is not what has been told")
        return told, acts[-1] if broke else None

    def _check_violation(self, turn: TurnRecord, acts: list[Act], broken: Act | None, truth: Knowledge) -> None:
        """Words that contradict the acts which their speaker named break no fact, and are a violation too."""
        violation, broke = turn.get("violation", False), turn.get("broke")
        if broken and not violation:
            raise Wrong(f"{broken} is a violation, but the record says otherwise")
        if broke and not violation:
            raise Wrong(f"it broke {broke}, but is not marked as a violation")
        if violation and not broken and (not broke or broke in self._literals):
            raise Wrong(f"{acts[-1]} is not a violation, but the record says otherwise")
        fact, value = self._literals.get(broke or "", (0, False))
        if fact and bool(truth.true & fact) == value:
            raise Wrong(f"it is said to break {broke}, which holds")

    @cached_property
    def _literals(self) -> Mapping[str, tuple[FactSet, bool]]:
        """Each drawn fact and its negation, by the words that `broke` has for them."""
        names = enumerate(self._task.facts[: self._negotiation.private_count])
        return {
            name if value else f"(not {name})": (1 << position, value)
            for position, name in names
            for value in (True, False)
        }

    def _check_spans(self, turn: TurnRecord, acts: list[Act]) -> None:
        """Free wording has no one right span, so a span need only lie in the text and name an argument."""
        actions = self._domain.definition.actions
        named: set[tuple[str, ...]] = {act.args for act in acts if act.kind == "detail"}
        for act in acts:
            parameters = actions[act.name].parameters if act.kind == "move" else []
            named.update((variable[1:], arg) for (variable, _), arg in zip(parameters, act.args, strict=False))
        for span in turn["spans"]:
            if (span["param"], span["value"]) not in named or not 0 <= span["start"] < span["end"] <= len(turn["text"]):
                raise Wrong("its spans do not mark the arguments in its text")


class PlannerReplay(Replay):
    """For a generated corpus: each move must be the planner's choice, and each text a wording of its acts."""

    def __init__(self, domain: GroundDomain) -> None:
        super().__init__(domain)
        self._precedents = Precedents(self.judge)
        self._talk = TalkCheck(domain.phrasing)

    def _outcome(self, dialogue: Dialogue, frame: Frame, truth: Knowledge) -> str:
        choices = Choices(self.judge, self._precedents, truth)
        for position, turn in enumerate(dialogue["turns"]):
            try:
                acts, moves = self._turn(turn, position % 2)
                if not acts or turn.get("violation"):
                    raise Wrong("a planner's turn is never unclear or a violation")
                if moves:
                    self._check_moves(turn, moves, position % 2, choices, frame)
            except (Wrong, Objection) as problem:
                raise Wrong(f"turn {position + 1}: {problem}") from None
        if not self._negotiation.ends.holds(choices.state):
            raise Wrong("it stops before the end")
        self._talk.check(dialogue)
        return "agreed" if self._task.goal.holds(choices.state) else "disagreed"

    def _check_moves(self, turn: TurnRecord, moves: list[Act], speaker: int, choices: Choices, frame: Frame) -> None:
        numbers, aim = self._negotiation.numbers, None
        if self._negotiation.ends.holds(choices.state):
            raise Wrong("it comes after the end")
        if choices.floor != speaker:
            raise Wrong(f"the next move is {self._roles[1 - speaker]}'s")
        for count, act in enumerate(moves, 1):
            if (number := numbers.get(frame.planned(act))) is None:
                raise Wrong(f"{act} is not allowed here")
            aim = choices.take(number, goes_on=count < len(moves), detour=count == 1 and turn.get("detour", False))
        assert aim is not None
        if turn.get("rung", aim.rung) != aim.rung:
            raise Wrong(f"the best rung in reach is {aim.rung}, not {turn.get('rung')}")
        if "plan" in turn:
            plan = list(map(self._act, turn["plan"]))
            if plan[: len(moves)] != moves:
                raise Wrong("its plan is not a shortest one that begins with its act and reaches its goal")
            choices.check_plan([numbers.get(frame.planned(act)) for act in plan[len(moves) - 1 :]], aim)
