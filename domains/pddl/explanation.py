"""One dialogue turn by turn: what each speaker knew, what it aimed at, and how it meant to get there."""

from dataclasses import dataclass

from ...planner.condition import bits
from ...planner.dialogues import Dialogues
from ...runtime.errors import check_count
from ..folders import DomainLike, load_domain
from ..record import Dialogue, TurnRecord, recorded_act
from ..transcript import format_goals, format_turn
from .faults import fact_names, first_faults, goal_facts
from .run import Run


@dataclass(frozen=True)
class Step:
    turn: TurnRecord
    state: list[str]
    """The public facts before the turn."""
    knows: list[str]
    """What the speaker has learnt of its partner's private facts."""
    goal: str
    out_of_reach: list[str]
    """Its better goals."""
    reveals: list[str]


@dataclass(frozen=True)
class Explanation:
    dialogue: Dialogue | None
    """None if the dialogue is stuck."""
    goals: dict[str, list[str]]
    steps: list[Step]
    fault: str | None

    def __str__(self) -> str:
        lines = format_goals(self.goals)
        for position, step in enumerate(self.steps, 1):
            plan = " -> ".join(str(recorded_act(act)) for act in step.turn.get("plan", ()))
            notes = {
                "state": " ".join(step.state) or "no public facts",
                "knows": " ".join(step.knows) or "nothing of its partner",
                "gave up": "; ".join(step.out_of_reach),
                "aims at": step.goal,
                "plan": plan,
                "reveals": " ".join(step.reveals),
            }
            lines += ["", f"{position:>3}. {format_turn(step.turn)}"]
            lines += (f"       {label + ':':<9}{note}" for label, note in notes.items() if note)
        if self.dialogue:
            lines += [
                "",
                f"{self.dialogue['outcome']}; the scenario is {'' if self.dialogue['feasible'] else 'not '}feasible",
            ]
        return "\n".join(lines)


def explain(domain: DomainLike, number: int = 0, *, seed: int = 0, detours: float = 0.0) -> Explanation:
    """Explain the dialogue that `generate` gives this number with this seed."""
    check_count("the dialogue's number", number)
    loaded = load_domain(domain)
    run = Run(loaded, seed, detours=detours, plans=True)
    (played,) = run.batches(range(number, number + 1))
    acts = played.turns_of(0)
    record = next(run.encoder.records(played)) if acts else None
    dialogues = Dialogues(loaded.graph, played.scenarios)
    steps = []
    names = fact_names(loaded, played, 0, (1 << len(loaded.negotiation.task.facts)) - 1)
    moving = [turn for turn in record["turns"] if turn["act"]] if record else []
    for position, (numbers, turn) in enumerate(zip(acts, moving, strict=False)):
        speaker = position % 2
        (node,) = dialogues.at
        knows, before = _revealed(names, dialogues, 1 - speaker), _revealed(names, dialogues, speaker)
        for count, operator in enumerate(numbers, 1):
            dialogues.say({operator if count == len(numbers) else loaded.negotiation.going_on(operator): 1})
        reveals = [each for each in _revealed(names, dialogues, speaker) if each not in before]
        ladder, rung = loaded.scripts[speaker].goals, turn.get("rung", 0)
        steps.append(
            Step(turn, [names[fact] for fact in bits(node.state)], knows, ladder[rung], ladder[:rung], reveals)
        )
    goals = goal_facts(loaded, played, 0)
    fault = next((each.message for each in first_faults(loaded, played, run.encoder, seed)), None)
    return Explanation(None if fault else record, goals, steps[:20] if played.endless[0] else steps, fault)


def _revealed(names: list[str], dialogues: Dialogues, role: int) -> list[str]:
    beliefs = dialogues.beliefs
    return [
        names[fact] if beliefs.may_hold[fact] else f"(not {names[fact]})"
        for fact in dialogues.graph.negotiation.roles[role].facts
        if not (beliefs.may_hold[fact] and beliefs.may_fail[fact])
    ]
