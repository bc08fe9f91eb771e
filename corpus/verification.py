"""Replaying a corpus before a judge that shares no search code with the generator."""

from dataclasses import dataclass, field
from pathlib import Path

from ..domains import Domain, DomainLike, load_domain
from ..language import Span
from ..language.matching import Matcher
from ..planner import Act, ForetalkError
from ..planner.condition import Condition
from ..planner.judge import Judge
from ..planner.memo import Memo
from ..planner.strips import Knowledge
from .output import meta_path
from .progress import progress_bar
from .reading import numbered_dialogues, read_meta, stored_domain
from .record import Dialogue, TurnRecord, recorded_act

MAX_PROBLEMS = 20


@dataclass
class Verdict:
    judge: str
    dialogues: int = 0
    turns: int = 0
    wrong: int = 0
    """The number of dialogues with a problem."""
    problems: list[str] = field(default_factory=list)
    """The first problem of each of the first wrong dialogues."""

    @property
    def ok(self) -> bool:
        return not self.wrong


class _Wrong(Exception):
    pass


def verify(path: str | Path, domain: DomainLike | None = None, *, progress: bool = False) -> Verdict:
    """Check every label of a corpus, against `domain` or else the copy of the domain in its description."""
    meta = read_meta(path)
    if domain is not None:
        loaded = load_domain(domain)
    elif meta:
        loaded = stored_domain(path, meta)
    else:
        missing = (
            f"{meta_path(path)} is missing; name the domain with --domain" if Path(path).exists() else "no such file"
        )
        raise ForetalkError(f"{path}: {missing}")
    replay = _Replay(loaded)
    verdict = Verdict(replay.judge.name)
    with progress_bar(progress, meta and meta["dialogues"]) as advance:
        for place, dialogue in numbered_dialogues(path):
            verdict.dialogues += 1
            verdict.turns += len(dialogue["turns"])
            try:
                replay.check(dialogue)
            except _Wrong as problem:
                verdict.wrong += 1
                if len(verdict.problems) < MAX_PROBLEMS:
                    verdict.problems.append(f"{place}: {dialogue['id']}: {problem}")
            advance(1)
    if not verdict.dialogues and not (meta and meta["dialogues"] == 0):
        raise ForetalkError(f"{path}: holds no dialogues")
    return verdict


class _Replay:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._negotiation = domain.negotiation
        self._task = domain.negotiation.task
        self.judge = Judge(domain.negotiation)
        matchers = [Matcher(domain, script.says) for script in domain.scripts]
        self._spans = Memo[tuple[int, Act, str], list[tuple[Span, ...]]](
            lambda said: [match.spans for match in matchers[said[0]].matches(said[2], said[1].name, said[1])]
        )

    def check(self, dialogue: Dialogue) -> None:
        negotiation, task, judge = self._negotiation, self._task, self.judge
        if dialogue["domain"] != self._domain.name:
            raise _Wrong(f"its domain is '{dialogue['domain']}', not '{self._domain.name}'")
        facts = self._scenario(dialogue)
        truth = Knowledge(facts, task.private & ~facts)
        state, revealed = task.initial, Knowledge(negotiation.common, 0)
        history: list[tuple[int, int]] = []  # Each state, with the operator said in it.
        for position, turn in enumerate(dialogue["turns"]):
            speaker = position % 2
            own = negotiation.roles[speaker].private
            knowledge = Knowledge(truth.true & own | revealed.true, truth.false & own | revealed.false)
            try:
                number = self._check_turn(turn, state, speaker, knowledge, history[speaker::2])
            except _Wrong as problem:
                raise _Wrong(f"turn {position + 1}: {problem}") from None
            history.append((state, number))
            revealed = judge.reveal(number, state, revealed)
            state = task.apply(task.operators[number], state)

        if not negotiation.ends.holds(state):
            raise _Wrong("it stops before the end")
        outcome = "agreed" if task.goal.holds(state) else "disagreed"
        if dialogue["outcome"] != outcome:
            raise _Wrong(f"its outcome is '{outcome}', not '{dialogue['outcome']}'")
        openings = judge.allowed(task.initial, 0, truth)
        feasible = (
            outcome == "agreed" or judge.plan(task.initial, 0, truth, negotiation.closed_deal, openings) is not None
        )
        if dialogue["feasible"] != feasible:
            raise _Wrong(f"its scenario is {'' if feasible else 'not '}feasible, but the record says otherwise")

    def _scenario(self, dialogue: Dialogue) -> int:
        if set(dialogue["goals"]) != set(self._domain.roles):
            raise _Wrong(f"its goals are not those of {' and '.join(self._domain.roles)}")
        facts = 0
        for role in self._negotiation.roles:
            goal = dialogue["goals"][role.name]
            if len(goal["vector"]) != len(role.facts) or not set(goal["vector"]) <= {0, 1}:
                raise _Wrong(f"the vector of {role.name} is not {len(role.facts)} zeros and ones")
            own = sum(1 << fact for fact, bit in zip(role.facts, goal["vector"], strict=True) if bit)
            if sorted(goal["facts"]) != sorted(self._negotiation.fact_names(own)):
                raise _Wrong(f"the facts and the vector of {role.name} disagree")
            facts |= own
        if missing := self._negotiation.common & ~facts:
            raise _Wrong(f"its goals lack {self._negotiation.fact_names(missing)[0]}, which holds in every scenario")
        return facts

    def _check_turn(
        self, turn: TurnRecord, state: int, speaker: int, knowledge: Knowledge, before: list[tuple[int, int]]
    ) -> int:
        """Returns the number of the operator said. `before` holds the speaker's earlier turns."""
        role = self._negotiation.roles[speaker]
        if self._negotiation.ends.holds(state):
            raise _Wrong("it comes after the end")
        if turn["role"] != role.name:
            raise _Wrong(f"it is {role.name}'s turn, not {turn['role']}'s")
        if turn["act"] is None or turn.get("violation"):
            raise _Wrong("a planner's turn is never unclear or a violation")
        act = recorded_act(turn["act"])
        allowed = self.judge.allowed(state, speaker, knowledge)
        number = self._negotiation.numbers.get(act)
        if number is None or number not in allowed:
            raise _Wrong(f"{act} is not allowed here")
        readings = self._spans[speaker, act, turn["text"]]
        if not readings:
            raise _Wrong(f"its text is not a wording of {act}")
        if (
            tuple(Span(each["param"], each["value"], each["start"], each["end"]) for each in turn["spans"])
            not in readings
        ):
            raise _Wrong("its spans do not mark the arguments in its text")

        fresh = [each for each in allowed if (state, each) not in before]
        for openings in (fresh, allowed):
            for rung, goal in enumerate(role.ladder):
                if best := self.judge.plan(state, speaker, knowledge, goal, openings):
                    if number not in openings:
                        raise _Wrong(f"{act} was already said from this state, and another act reaches a goal")
                    unsaid = set(openings) - {each for _, each in before}
                    weight = self._check_choice(turn, number, (state, speaker, knowledge, goal), best, unsaid)
                    self._check_plan(turn, number, (state, speaker, knowledge, goal), rung, weight)
                    return number
        raise _Wrong(f"{role.name} can reach no goal here")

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
            raise _Wrong(f"{act} gives up the best goal in reach, which {operators[best[0]].act} keeps")
        if turn.get("detour"):
            if judge.weight(own) == judge.weight(best):
                raise _Wrong(f"{act} is labelled a detour, but begins a shortest plan")
        elif judge.weight(own) > judge.weight(best):
            raise _Wrong(f"{act} does not begin a shortest plan; {operators[best[0]].act} does")
        elif (
            number not in unsaid and (new := judge.plan(*question, unsaid)) and judge.weight(new) == judge.weight(best)
        ):
            raise _Wrong(f"{act} was said before, and {operators[new[0]].act} is new and as short")
        return judge.weight(own)

    def _check_plan(
        self, turn: TurnRecord, number: int, question: tuple[int, int, Knowledge, Condition], rung: int, weight: int
    ) -> None:
        if turn.get("rung", rung) != rung:
            raise _Wrong(f"the best rung in reach is {rung}, not {turn.get('rung')}")
        if "plan" not in turn:
            return
        state, speaker, knowledge, goal = question
        plan = [self._negotiation.numbers.get(recorded_act(step), -1) for step in turn["plan"]]
        for position, step in enumerate(plan):
            if step not in self.judge.allowed(state, (speaker + position) % 2, knowledge):
                raise _Wrong(f"step {position + 1} of its plan is not allowed")
            state = self._task.apply(self._task.operators[step], state)
        if plan[:1] != [number] or not self.judge.possible(goal, state, knowledge) or self.judge.weight(plan) != weight:
            raise _Wrong("its plan is not a shortest one that begins with its act and reaches its goal")
