"""`foretalk plan` beside pyperplan's breadth-first search, on the tasks in FORETALK_DATA/ipc.

Search is timed from each planner's own ground task, which both have cut down to what the goal needs, as the best of
five runs. Foretalk's time includes building its successor tables.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import FORETALK, header, row, run
from pyperplan import grounding
from pyperplan.pddl.parser import Parser
from pyperplan.search import breadth_first_search

from foretalk.planner.pddl.definition import read_definition
from foretalk.planner.pddl.grounding import ground
from foretalk.planner.search.classical import relevant_part, solve
from foretalk.runtime.source import read_source


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def tasks(scratch: Path) -> None:
    if "FORETALK_DATA" not in os.environ:
        return print("Skipped: it needs FORETALK_DATA.")
    header(["Task", "Cost", "Search, ms", "pyperplan's, ms", "Ratio", "Command, s", "pyperplan's, s"])
    for folder in sorted(path for path in Path(os.environ["FORETALK_DATA"], "ipc").iterdir() if path.is_dir()):
        files = [folder / "domain.pddl", folder / "problem.pddl"]
        task = relevant_part(ground(read_definition(read_source(files[0]), read_source(files[1]))))
        found, ours = solve(task), best_time(partial(solve, task))
        cells = [folder.name, found.cost if found else "none", f"{ours * 1000:.2f}"]
        command = f"{run(FORETALK, 'plan', *files, repeats=3).seconds:.2f}"
        try:
            parser = Parser(*map(str, files))
            their_task = grounding.ground(parser.parse_problem(parser.parse_domain()))
        except Exception:
            row(*cells, "cannot read it", "", command, "")
            continue
        theirs = best_time(partial(breadth_first_search, their_task))
        copies = [shutil.copy(file, scratch) for file in files]  # pyperplan writes its plan beside the problem.
        their_command = run(sys.executable, "-m", "pyperplan", "-l", "error", *copies, repeats=3).seconds
        row(*cells, f"{theirs * 1000:.2f}", f"{theirs / ours:.1f}", command, f"{their_command:.2f}")
