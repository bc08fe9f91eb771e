"""CPU time and peak memory of each export, and of reading each kind of file, beside pandas and pyarrow.

python benchmarks/exports.py [DIALOGUES]
"""

import sys
import tempfile
from pathlib import Path

from measure import FORETALK, header, row, run, use_one_core

_PANDAS = "import sys, pandas; table = pandas.read_json(sys.argv[1], lines=True); "
_BASELINES = {
    "pandas to Parquet": _PANDAS + "table.to_parquet(sys.argv[2])",
    "pandas to CSV": _PANDAS + "pandas.DataFrame(table.turns.explode().tolist()).to_csv(sys.argv[2])",
    "pyarrow to Parquet": (
        "import sys, pyarrow.json as j, pyarrow.parquet as p; p.write_table(j.read_json(sys.argv[1]), sys.argv[2])"
    ),
}
_OUTPUTS = ("c.parquet", "c.csv", "c.messages", "c.parlai", "convlab", "rasa", "c.jsonl.gz")


def megabytes(path: Path) -> str:
    files = [each for each in (path, *path.rglob("*")) if each.is_file()]
    return f"{sum(each.stat().st_size for each in files) / 1e6:.1f}"


def main() -> None:
    use_one_core()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        run(FORETALK, "generate", "restaurant", "-n", sys.argv[1] if sys.argv[1:] else 100_000, "-o", corpus)
        header([f"from {megabytes(corpus)} MB", "seconds", "peak MB", "output MB"])
        for name in _OUTPUTS:
            to, output = name.removeprefix("c.").removesuffix(".gz"), Path(folder, name)
            timing = run(FORETALK, "export", corpus, "--to", to, "-o", output)
            row(name, f"{timing.seconds:.1f}", f"{timing.megabytes:.0f}", megabytes(output))
        for name, code in _BASELINES.items():
            timing = run(sys.executable, "-c", code, corpus, output := Path(folder, "baseline"))
            row(name, f"{timing.seconds:.1f}", f"{timing.megabytes:.0f}", megabytes(output))
        header(["stats", "seconds", "peak MB"])
        for name in (corpus.name, "c.jsonl.gz", "c.parquet"):
            timing = run(FORETALK, "stats", Path(folder, name))
            row(name, f"{timing.seconds:.1f}", f"{timing.megabytes:.0f}")


if __name__ == "__main__":
    main()
