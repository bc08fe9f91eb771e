"""Checking a domain by playing sample scenarios."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ..domains import Domain, DomainLike, load_domain
from ..language.ambiguity import find_ambiguities
from ..planner import Act
from ..planner.play import Played
from .faults import first_faults
from .run import Run, check_count
from .transcript import format_dialogue

SAMPLES = 2000
_QUICK_SAMPLES = 64
_SITUATIONS = 5000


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
    situations = _Situations(loaded)
    feasible = agreed = 0
    for played in run.batches(range(n)):
        for kind, message in first_faults(loaded, played, run.encoder, seed):
            faults.setdefault(kind, message)
        feasible += int(played.feasible.sum())
        agreed += int(played.agreed.sum())
        report.dead_ends += int(played.dead_ends.sum())
        report.endless_loops += int(played.endless.sum())
        missed = np.flatnonzero(played.feasible & ~(played.agreed | played.dead_ends | played.endless))
        report.missed_deals += len(missed)
        if len(missed) and report.missed_example is None:
            report.missed_example = format_dialogue(next(run.encoder.records(played, [int(missed[0])])))
        for speaker in (0, 1):
            acts = played.acts[speaker::2]
            numbers, counts = np.unique(acts[acts >= 0], return_counts=True)
            said.update(
                {(speaker, number): count for number, count in zip(numbers.tolist(), counts.tolist(), strict=True)}
            )
        situations.add(played)

    report.feasible, report.agreed, report.turns = feasible / n, agreed / n, said.total() / n
    report.errors = list(faults.values())
    report.warnings = [*_unsaid(loaded, said, n), *situations.ambiguities(tries=64)]
    if not feasible:
        report.warnings.append(
            f"{loaded.definition.goal.place}: none of the {n:,} scenarios can reach ':goal' and the end"
        )
    return report


def quick_check(run: Run) -> None:
    """Before a corpus is written: stop if a small fixed sample gets stuck, and warn of ambiguous wording in it."""
    situations = _Situations(run.domain)
    sample = replace(run, seed=run.seed if run.scenarios else 0, plans=False, planner="batched")
    for played in sample.finished_batches(range(1 if run.scenarios else _QUICK_SAMPLES)):
        situations.add(played)
    for warning in situations.ambiguities(tries=2):
        logging.getLogger(__name__).warning(warning)


def _unsaid(domain: Domain, said: Counter[tuple[int, int]], n: int) -> Iterator[str]:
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


class _Situations:
    """The public states that dialogues passed through, with what was said in each."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._found: dict[bytes, tuple[int, list[Act], dict[Act, None]]] = {}

    def add(self, played: Played) -> None:
        graph, task = self._domain.graph, self._domain.negotiation.task
        for dialogue in range(min(len(played.numbers), SAMPLES)):
            node = graph.start
            for number in played.acts_of(dialogue)[:100]:
                if node.key not in self._found:
                    if len(self._found) >= _SITUATIONS:
                        return
                    self._found[node.key] = (
                        node.speaker,
                        [task.operators[edge[0]].act for edge in graph.edges(node)],
                        {},
                    )
                self._found[node.key][2][task.operators[number].act] = None
                node = graph.node(task.apply(task.operators[number], node.state), 1 - node.speaker)

    def ambiguities(self, tries: int) -> Iterator[str]:
        domain = self._domain
        situations = ((role, list(said), allowed) for role, allowed, said in self._found.values())
        for role, text, meant, other in find_ambiguities(domain, situations, tries):
            advice = "word them differently"
            if meant.name == other.name:
                parameters = domain.definition.actions[meant.name].parameters
                position = next(
                    i for i, pair in enumerate(zip(meant.args, other.args, strict=True)) if len(set(pair)) > 1
                )
                if set(domain.words[meant.args[position]]).isdisjoint(domain.words[other.args[position]]):
                    advice = f"name {{{parameters[position][0][1:]}}} in the template"
                else:
                    advice = "give the objects different words"
            yield (
                f'{domain.scripts[role].places[meant.name]}: ambiguous wording: "{text}" can mean {meant} or {other} '
                f"in the same state; {advice}"
            )
