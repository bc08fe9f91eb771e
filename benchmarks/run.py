"""Times every feature, and prints the tables of the pages under docs/results. Linux only.

    python benchmarks/run.py [SECTION ...]

With no section it runs all of them. `plan` needs FORETALK_DATA, `models` the extra 'neural', and `web` the extra 'web'.
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import features
import generate
import plan
import selfplay
from measure import use_one_core

SECTIONS = {
    "generate": generate.bundled,
    "domains": generate.written_by_users,
    "scales": generate.scales,
    "verify": generate.verifying,
    "floor": generate.floor,
    "workers": generate.workers,
    "selfplay": selfplay.rates,
    "reply": selfplay.replies,
    "features": features.commands,
    "models": features.models,
    "web": features.pages,
    "plan": plan.tasks,
}

if __name__ == "__main__":
    if not SECTIONS.keys() >= set(sys.argv[1:]):
        sys.exit(f"{__doc__}\nSections: {', '.join(SECTIONS)}")
    for folder in Path(__file__).parent.parent.glob("*/py.typed"):  # As installing does.
        compileall.compile_dir(folder.parent, quiet=1)
    cores = os.sched_getaffinity(0)
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n## {name}")
        os.sched_setaffinity(0, cores)
        if name != "workers":
            use_one_core()
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))
