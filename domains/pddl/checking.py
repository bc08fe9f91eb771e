"""Checking a domain by playing sample scenarios."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...runtime.errors import check_count
from ..folders import DomainLike, load_domain
from ..transcript import format_dialogue
from .ambiguity import Situations
from .faults import first_faults
from .ground import GroundDomain
from .run import Run

SAMPLES = 2000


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

    @property
    def ok(self) -> bool:
        return not self.errors


def check(domain: DomainLike, n: int = SAMPLES, *, seed: int = 0, detours: float = 0.0) -> DomainReport:
    """Load a domain, which raises at the first mistake in its files, then play `n` scenarios and report."""
    check_count("the number of scenarios", n, least=1)
    loaded = load_domain(domain)
    run = Run(loaded, seed, detours=detours)
    sizes = {role: len(facts) for role, facts in loaded.vectors.items()}
    report = DomainReport(loaded.name, sizes, len(loaded.negotiation.task.operators), n)
    faults: dict[str, str] = {}
    said = Counter[tuple[int, int]]()
    situations = Situations(loaded)
    feasible = agreed = turns = 0
    for played in run.batches(range(n)):
        for kind, message in first_faults(loaded, played, run.encoder, seed):
            faults.setdefault(kind, message)
        feasible += int(played.feasible.sum())
        agreed += int(played.agreed.sum())
        turns += int(played.lengths.sum())
        report.dead_ends += int(played.dead_ends.sum())
        report.endless_loops += int(played.endless.sum())
        missed = np.flatnonzero(played.feasible & ~(played.agreed | played.dead_ends | played.endless))
        report.missed_deals += len(missed)
        if len(missed) and report.missed_example is None:
            report.missed_example = format_dialogue(next(run.encoder.records(played, [int(missed[0])])))
        for speaker in (0, 1):
            acts = played.acts[played.speakers == speaker]
            numbers, counts = np.unique(acts[acts >= 0], return_counts=True)
            said.update(
                {(speaker, number): count for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)}
            )
        situations.add(played)

    report.feasible, report.agreed, report.turns = feasible / n, agreed / n, turns / n
    report.errors = list(faults.values())
    report.warnings = [*_unsaid(loaded, said, n), *situations.ambiguities(tries=64)]
    if not feasible:
        report.warnings.append(
            f"{loaded.definition.goal.place}: none of the {n:,} scenarios can reach ':goal' and the end"
        )
    return report


def _unsaid(domain: GroundDomain, said: Counter[tuple[int, int]], n: int) -> Iterator[str]:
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
