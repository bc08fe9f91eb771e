"""What the benchmarks share: timing a whole process, and the pyperplan baseline."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from foretalk.corpus import dialogues
from foretalk.domains import Domain
from foretalk.domains.record import act_records, recorded_act
from foretalk.planner.judge.plans import Judge
from foretalk.planner.judge.strips import Knowledge

SEED = 7
FORETALK = str(Path(sys.executable).with_name("foretalk"))

# A child's peak memory counts its parent's, so commands are started by a process that has imported nothing.
_LAUNCHER = """
import os, sys, time
began = time.monotonic()
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    seconds: float
    """User and system time of the whole process."""
    wall: float
    megabytes: float
    output: str


def use_one_core() -> None:
    """For this process and all that it starts. Linux only."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def run(*command: object, repeats: int = 1, status: int = 0) -> Timing:
    """The run with the median time. Each must end with this exit status."""
    timings = []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-Sc", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
        if done.returncode != status:
            sys.exit(done.stderr)
        output, _, usage = done.stdout.rstrip().rpartition("\n")
        seconds, wall, megabytes = map(float, usage.split())
        timings.append(Timing(seconds, wall, megabytes, output))
    return sorted(timings)[repeats // 2]


def replanning_rate(domain: Domain, seed: int, seconds: float = 2) -> tuple[float, str]:
    """Turns a second, and the planner's name, when each turn of the seed's dialogues is planned afresh.

    The task is grounded once. Only the search is timed: one for each rung, until one has a plan. Start-up, drawing,
    beliefs, ties, feasibility, text and JSON, which Foretalk's time includes, are all left out.
    """
    negotiation, judge = domain.negotiation, Judge(domain.negotiation, afresh=True)
    task = negotiation.task
    turns, spent = 0, 0.0
    for dialogue in dialogues(domain, 100_000, seed=seed):
        vector = [bit for goal in dialogue["goals"].values() for bit in goal["vector"]]
        facts = sum(bit << position for position, bit in enumerate(vector))
        state, revealed, said = task.initial, Knowledge(negotiation.common, 0), set()
        for turn in dialogue["turns"]:
            speaker = domain.roles.index(turn["role"])
            role = negotiation.roles[speaker]
            knowledge = Knowledge(facts & role.private | revealed.true, ~facts & role.private | revealed.false)
            fresh = [each for each in role.operators if (state, speaker, each) not in said]
            first = (*fresh, *map(negotiation.going_on, fresh))
            moves = [negotiation.numbers[act] for act in map(recorded_act, act_records(turn)) if act.kind == "move"]
            if moves:  # One search serves all the moves of a turn.
                start = time.process_time()
                any(judge.search(state, speaker, knowledge, goal, first) for goal in role.ladder)
                spent += time.process_time() - start
                turns += 1
            for number in moves:
                said.add((state, speaker, number))
                revealed = judge.reveal(number, state, revealed)
                state = task.apply(task.operators[number], state)
        if spent > seconds:
            break
    return turns / spent, judge.name


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(cells: Sequence[str]) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
