"""One fixed suite for any agent: the bundled domains, both roles, against the planner."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..domains.folders import bundled_tasks, load_task
from ..domains.reserved import BENCH_SCENARIOS, BENCH_SEED, BENCH_TASKS, BENCH_VERSION, NOT_HELD_OUT
from ..language.understanding import Understanding
from ..runtime.errors import ForetalkError, did_you_mean
from ..simulator import Result
from ..simulator.intervals import Estimate, finite, mean
from ..simulator.measures import by_scenario
from .baselines import YARDSTICKS
from .evaluation import file_stem, selfplay
from .specs import Spec


class Part(NamedTuple):
    """A domain and a role of the suite."""

    domain: str
    role: str
    results: dict[str, Result]
    """Of `agent`, `planner` and `random` in that role."""


@dataclass(frozen=True)
class Bench:
    parts: list[Part]

    @property
    def agent(self) -> str:
        return self.parts[0].results["agent"].agent.name

    @property
    def suite(self) -> str:
        """The suite's version, and a hash of its domains and its reader. Compare figures only where it is the same."""
        runs = [part.results["agent"] for part in self.parts]
        played = repr([(run.domain_hash, run.options.get("understanding")) for run in runs])
        return f"{BENCH_VERSION}-{hashlib.sha256(played.encode()).hexdigest()[:8]}"

    def overall(self, player: str, measure: str = "reward") -> Estimate:
        """The mean over all parts of `reward` or `valid`. The interval is over scenarios, which roles share."""
        columns = []
        for _, role, results in self.parts:
            run = results[player]
            columns.append(by_scenario(run.columns[f"reward.{role}" if measure == "reward" else measure], run.trials))
        return mean(by_scenario(np.array(columns, np.float64).T.ravel(), len(columns)))

    def to_json(self) -> dict[str, Any]:
        overall = {
            player: {
                measure: dict(zip(Estimate._fields, finite(self.overall(player, measure)), strict=True))
                for measure in ("reward", "valid")
            }
            for player in self.parts[0].results
        }
        parts = [
            {"domain": domain, "role": role, "held_out": domain not in NOT_HELD_OUT}
            | {player: run.to_json() for player, run in results.items()}
            for domain, role, results in self.parts
        ]
        return {"suite": self.suite, "agent": self.agent, "overall": overall, "parts": parts}


def bench(
    agent: Spec,
    *,
    domains: Iterable[str] = (),
    trials: int = 1,
    timeout: float | None = None,
    understanding: Understanding | str | None = None,
    output: str | Path | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    progress: bool = False,
) -> Bench:
    """Play the suite, or its parts in these `domains`. A class or a SPEC is built anew for each domain and role.

    `output` is a folder for the agent's transcripts, from which `resume` goes on.
    """
    wanted = [name.lower() for name in ([domains] if isinstance(domains, str) else domains)]
    for name in wanted:
        if name not in BENCH_TASKS:
            raise ForetalkError(f"the suite has no domain '{name}'{did_you_mean(name, BENCH_TASKS)}")
    if resume and output is None:
        raise ForetalkError("--resume needs the output folder: add -o DIR")
    folder = None if output is None else Path(output).absolute()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    suite: dict[str, Any] = {"n": BENCH_SCENARIOS, "seed": BENCH_SEED, "keep": 0}
    own: dict[str, Any] = {"trials": trials, "timeout": timeout, "understanding": understanding, "workers": workers}
    parts = []
    for name in (name for name in BENCH_TASKS if not wanted or name in wanted):
        task = load_task(bundled_tasks()[name])  # Never a folder of the user's that has the same name.
        for role in task.roles:
            file = folder and folder / f"{name}.{file_stem(role)}.jsonl"
            saving = {"output": file, "force": force, "resume": resume, "progress": progress}
            results = {"agent": selfplay(task, agent, "planner", role=role, **suite, **own, **saving)}
            results |= {each: selfplay(task, each, "planner", role=role, **suite) for each in YARDSTICKS}
            parts.append(Part(name, role, results))
            if results["agent"].mostly_failed:
                return Bench(parts)
    return Bench(parts)
