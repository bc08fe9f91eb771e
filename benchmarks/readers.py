"""`stats` and the exports beside unchecked `json.loads`, as whole processes on one core.

Usage: python benchmarks/readers.py [N [DOMAIN ...]]
"""

import sys
import tempfile
from pathlib import Path

from measure import FORETALK, SEED, header, row, run, use_one_core

from foretalk import corpus

PARSE = "import json, sys; sum(len(json.loads(line)) for line in open(sys.argv[1], 'rb'))"
FORMATS = ("jsonl", "parlai", "csv", "messages", "parquet", "convlab")


def main(n: int, domains: list[str]) -> None:
    use_one_core()
    header(["Domain", "`json.loads`, s", "`stats`", *(f"`{name}`" for name in FORMATS), "Peak MB of `stats`"])
    for domain in domains:
        with tempfile.TemporaryDirectory() as folder:
            corpus.generate(domain, file := Path(folder, "c.jsonl"), n, seed=SEED)
            baseline, stats = run(sys.executable, "-c", PARSE, file).seconds, run(FORETALK, "stats", file)
            exports = [run(FORETALK, "export", file, "--to", name, "-o", Path(folder, name)) for name in FORMATS]
        ratios = (f"{baseline / each.seconds:.2f}" for each in (stats, *exports))
        row(f"`{domain}`", f"{baseline:.2f}", *ratios, f"{stats.megabytes:.0f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000, sys.argv[2:] or ["restaurant", "restaurant-large"])
