"""Checking a domain by playing sample scenarios."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...planner.choice import feasible
from ...planner.dialogues import Dialogues
from ...planner.play import Played
from ...planner.search.masks import Flags, pack, unpack
from ...planner.slowness import slow_spots
from ...runtime.errors import check_count
from ...runtime.progress import progress_bar
from ..bargain.checking import BargainReport, check_bargain
from ..bargain.rules import Rules
from ..folders import TaskLike, load_domain, load_task
from .ambiguity import Situations
from .faults import excerpt, first_faults, goal_facts
from .ground import GroundDomain
from .run import Run

SAMPLES = 2000
_RARE = 0.01
"""Up to this share of the openers may have no hope from the start, as pools of chances will have it."""


@dataclass
class DomainReport:
    domain: str
    private_facts: dict[str, int]
    ground_acts: int
    scenarios: int
    feasible: float = 0.0
    agreed: float = 0.0
    turns: float = 0.0
    dead_ends: int = 0
    endless_loops: int = 0
    missed_deals: int = 0
    missed_example: str | None = None
    """The transcript of a feasible scenario that ended with no deal."""
    errors: list[str] = field(default_factory=list)
    """A dead end and an endless loop, each with its transcript."""
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What is worth knowing, and is no mistake."""

    @property
    def ok(self) -> bool:
        return not self.errors

    def rows(self) -> list[tuple[str, object]]:
        """Its figures, for a table."""
        counts = {
            "Feasible deals missed": self.missed_deals,
            "Dead ends": self.dead_ends,
            "Endless loops": self.endless_loops,
        }
        return [
            *((f"Private facts of {role}", count) for role, count in self.private_facts.items()),
            ("Ground acts", self.ground_acts),
            ("Scenarios played", self.scenarios),
            ("Turns per dialogue", f"{self.turns:.2f}"),
            ("Feasible", f"{self.feasible:.1%}"),
            ("Agreed", f"{self.agreed:.1%}"),
            *((label, count) for label, count in counts.items() if count),
        ]


def check(
    domain: TaskLike, n: int = SAMPLES, *, seed: int = 0, detours: float = 0.0, progress: bool = False
) -> DomainReport | BargainReport:
    """Load a domain, which raises at the first mistake in its files, then play `n` scenarios and report."""
    n = check_count("the number of scenarios", n, least=1)
    task = load_task(domain)
    if isinstance(task, Rules):
        return check_bargain(task, n, seed=seed)
    sample = _Sample(Run(load_domain(task), seed, detours=detours))
    with progress_bar(progress, n) as advance:
        for played in sample.run.batches(range(n)):
            sample.add(played)
            advance(len(played.numbers))
            if played.endless.any():  # Each loop takes long to play, and one shows the fault.
                break
    return sample.report()


class _Sample:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._domain = run.domain
        self._counts = Counter[str]()
        self._examples: dict[str, str] = {}
        self._faults: dict[str, str] = {}
        self._said: set[tuple[int, int]] = set()  # Each a speaker and an operator.
        self._situations = Situations(run.domain)

    def add(self, played: Played) -> None:
        for kind, message in first_faults(self._domain, played, self.run.encoder, self.run.seed):
            self._faults.setdefault(kind, message)
        failed = ~(played.agreed | played.dead_ends | played.endless)
        kinds = {"missed": failed & played.feasible, "hopeless": failed & self._hopeless(played)}
        for kind, flags in kinds.items():
            if flags.any() and kind not in self._examples:
                self._examples[kind] = self._transcript(played, int(np.argmax(flags)))
        kinds |= {name: getattr(played, name) for name in ("feasible", "agreed", "dead_ends", "endless")}
        self._counts.update({kind: int(flags.sum()) for kind, flags in kinds.items()}, played=len(played.numbers))
        self._counts["turns"] += self._turns(played)
        for speaker in (0, 1):
            acts = played.acts[(played.speakers == speaker) & (played.acts >= 0)]
            self._said.update((speaker, number) for number in np.unique(acts).tolist())
        self._situations.add(played)

    def _turns(self, played: Played) -> int:
        """Talk about details, and asides, add turns to the planner's."""
        if not (self._domain.details or any(self._domain.phrasing.personas)):
            return int(played.lengths.sum())
        return sum(
            len(each["turns"]) for each in self.run.encoder.records(played, np.flatnonzero(played.lengths).tolist())
        )

    def _hopeless(self, played: Played) -> Flags:
        """The dialogues that the opener ends in its first turn, or in which its own facts rule every deal out."""
        dialogues = Dialogues(self._domain.graph.fastest, played.scenarios)
        hopeful = feasible(dialogues, pack(~played.agreed[None])[0], known_to=0)
        return (played.lengths == 1) | ~unpack([hopeful], dialogues.size)[0]

    def _transcript(self, played: Played, dialogue: int) -> str:
        record = next(self.run.encoder.records(played, [dialogue]))
        title = f"{record['id']}: {record['outcome']}, {'' if record['feasible'] else 'not '}feasible"
        return f"{title}\n{excerpt(goal_facts(self._domain, played, dialogue), record['turns'])}"

    def report(self) -> DomainReport:
        domain, counts, n = self._domain, self._counts, self._counts["played"]
        sizes = {role: len(facts) for role, facts in domain.vectors.items()}
        report = DomainReport(domain.name, sizes, len(domain.negotiation.task.operators), n)
        report.feasible, report.agreed, report.turns = (counts[key] / n for key in ("feasible", "agreed", "turns"))
        report.dead_ends, report.endless_loops, report.missed_deals = (
            counts["dead_ends"],
            counts["endless"],
            counts["missed"],
        )
        report.errors = list(self._faults.values())
        report.missed_example = self._examples.get("missed")
        if report.missed_example:
            report.notes.append(f"a side that holds out can miss a feasible deal, as in {report.missed_example}")
        report.notes += slow_spots(domain.definition, domain.graph)
        if not counts["feasible"]:
            report.warnings.append(
                f"{domain.definition.goal.place}: none of the {n:,} scenarios can reach ':goal' and the end"
            )
        elif counts["hopeless"] > _RARE * n:
            report.warnings.append(
                f"in {counts['hopeless'] / n:.0%} of the dialogues {domain.roles[0]} gives up before hearing a word: "
                "its own facts allow no deal, or its goals prefer none. Draw its facts so that a deal can suit it, "
                f"with 'pick: [1, N]' in place of 'chance'. One is {self._examples['hopeless']}"
            )
        report.warnings += [*_unsaid(domain, self._said, n), *self._situations.ambiguities(tries=64)]
        return report


def _unsaid(domain: GroundDomain, said: set[tuple[int, int]], n: int) -> Iterator[str]:
    operators = domain.negotiation.task.operators
    heard = {(speaker, operators[number].act.name) for speaker, number in said}
    possible = {operator.act.name for operator in operators}
    for speaker, script in enumerate(domain.scripts):
        for action, place in script.places.items():
            if action not in possible:
                yield f"{place}: '{action}' never occurs: its precondition can never hold"
            elif (speaker, action) not in heard:
                yield (
                    f"{place}: '{action}' never occurs in {n:,} dialogues: where {domain.roles[speaker]} may say it, "
                    "another act reaches a better goal, or the same one sooner"
                )
