"""Checking a bargain by playing sample scenarios."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...planner.bargaining.frontier import frontier
from ...runtime.errors import check_count
from ..task import Options
from .matching import Matcher
from .rules import Rules
from .writing import BargainWriter, feasibility, scores

SAMPLES = 2000


@dataclass
class BargainReport:
    domain: str
    private_facts: dict[str, int]
    possible_deals: int
    scenarios: int
    feasible: float
    agreed: float
    pareto: float
    """The share of the deals that are Pareto-optimal."""
    turns: float
    missed_deals: int
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.errors

    def rows(self) -> list[tuple[str, object]]:
        """Its figures, for a table."""
        return [
            *((f"Private facts of {role}", count) for role, count in self.private_facts.items()),
            ("Possible deals", self.possible_deals),
            ("Scenarios played", self.scenarios),
            ("Turns per dialogue", f"{self.turns:.2f}"),
            ("Feasible", f"{self.feasible:.1%}"),
            ("Agreed", f"{self.agreed:.1%}"),
            ("Feasible deals missed", self.missed_deals),
            ("Pareto-optimal, of the deals", f"{self.pareto:.1%}"),
        ]


def check_bargain(task: Rules, n: int = SAMPLES, *, seed: int = 0) -> BargainReport:
    """Play `n` scenarios, planner against planner, and read a sample of their turns back."""
    n = check_count("the number of scenarios", n, least=1)
    possible = agreed = optimal = turns = 0
    matchers = [Matcher(role, task.issues, task.speakers[role].script) for role in (0, 1)]
    confused: dict[str, str] = {}
    for batch in BargainWriter(task, Options(seed)).write(range(n)):
        for drawn, played in batch.groups:
            setting, (first, second) = drawn.setting, scores(drawn, played)
            possible += int(feasibility(drawn, played).sum())
            agreed += int(played.agreed.sum())
            turns += int(played.lengths.sum())
            for row in np.flatnonzero(played.agreed).tolist():
                best = frontier(zip(*(setting.by_issue(each.points[row]) for each in drawn.goals), strict=True))
                optimal += bool(((best[0] == first[row]) & (best[1] == second[row])).any())
            for turn, (_, table) in enumerate(played.turns if batch.numbers.start == 0 else ()):
                for variant, column in enumerate(table.T[: 1 + 64 // len(batch.groups)].tolist()):
                    said = setting.acts(tuple(column))
                    text = task.speakers[turn % 2].say(said, variant + 64 * turn).text
                    match = matchers[turn % 2].match(text, setting.issues)
                    if not match or match.acts != said:
                        meant, read = (
                            " ".join(map(str, each)) for each in (said, match.acts if match else ["nothing"])
                        )
                        confused.setdefault(said[-1].name, f'"{text}" stands for {meant}, but is read as {read}')
    sizes = {role: len(facts) for role, facts in task.vectors.items()}
    deals = math.prod(len(issue.values) for issue in task.issues)
    report = BargainReport(
        task.name, sizes, deals, n, possible / n, agreed / n, optimal / max(agreed, 1), turns / n, possible - agreed
    )
    report.errors += (f"{each}. Give each act and each issue words of its own." for each in confused.values())
    if possible < n / 2:
        report.warnings.append(f"only {possible / n:.0%} of the scenarios allow a deal; lower the walk-away values")
    return report
