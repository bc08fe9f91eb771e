"""`foretalk generate` beside replanning each turn, on one core.  Usage: python benchmarks/generate.py [DOMAIN ...]"""

import sys
import tempfile
from pathlib import Path

import stress_domains
from measure import FORETALK, header, replanning_rate, row, run, use_one_core

from foretalk.domains import bundled_domains, load_domain

SEED = 7


def count_turns(corpus: Path) -> int:
    with corpus.open("rb") as file:
        return sum(line.count(b'{"role":') for line in file)


def main() -> None:
    use_one_core()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        jobs = {name: (path, (100_000, 1_000_000)) for name, path in bundled_domains().items()}
        jobs["wide"] = (stress_domains.wide(folder), (100_000,))
        jobs["history"] = (stress_domains.history(folder), (2_000, 20_000))
        header(["domain", "ground acts", "dialogues", "seconds", "peak MB", "turns/s", "baseline's turns/s", "ratio"])
        for name in sys.argv[1:] or jobs:
            path, sizes = jobs.get(name, (Path(name), (100_000,)))
            domain = load_domain(path)
            baseline, planner = replanning_rate(domain, SEED)
            for n in sizes:
                corpus = folder / "corpus.jsonl"
                timing = run(FORETALK, "generate", path, "-n", n, "--seed", SEED, "-o", corpus)
                rate = count_turns(corpus) / timing.seconds
                for file in folder.glob("corpus.*"):
                    file.unlink()
                acts = len(domain.negotiation.task.operators)
                figures = (f"{acts:,}", f"{n:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{rate:,.0f}")
                row(name, *figures, f"{baseline:,.0f} ({planner})", f"{rate / baseline:,.0f}")


if __name__ == "__main__":
    main()
