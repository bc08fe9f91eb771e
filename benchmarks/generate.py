"""`foretalk generate`: beside replanning each turn, beside only writing its bytes, and with workers."""

import sys
from pathlib import Path

import stress_domains
from measure import FORETALK, SEED, Timing, header, replanning_rate, row, run

from foretalk.domains import bundled_domains, load_domain

_LARGE = "restaurant-large"

# Each prints the CPU seconds of its own step alone.
_WRITE = """
import sys, time
spent = 0
with open(sys.argv[1], "rb") as corpus, open(sys.argv[2], "wb") as copy:
    while chunk := corpus.read(1 << 21):
        spent -= time.process_time()
        copy.write(chunk)
        spent += time.process_time()
print(spent)
"""
_DUMP = """
import orjson, sys, time
spent = 0
with open(sys.argv[1], "rb") as corpus, open(sys.argv[2], "wb", 1 << 21) as copy:
    while records := list(map(orjson.loads, corpus.readlines(1 << 18))):
        spent -= time.process_time()
        copy.writelines(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        spent += time.process_time()
print(spent)
"""


def generated(domain: object, n: int, corpus: Path, *more: object) -> Timing:
    corpus.unlink(missing_ok=True)
    return run(FORETALK, "generate", domain, "-n", n, "--seed", SEED, "-o", corpus, "--force", *more)


def ratios(folder: Path) -> None:
    jobs = {name: (path, (100_000, 1_000_000)) for name, path in bundled_domains().items()}
    jobs["wide"] = (stress_domains.wide(folder), (10_000, 100_000))
    jobs["history"] = (stress_domains.history(folder), (2_000, 20_000))
    header(["Domain", "Ground acts", "Dialogues", "Seconds", "Peak MB", "Turns/s", "Baseline's turns/s", "Ratio"])
    for name, (path, sizes) in jobs.items():
        domain, corpus = load_domain(path), folder / "corpus.jsonl"
        baseline, planner = replanning_rate(domain, SEED)
        for n in sizes:
            timing = generated(path, n, corpus)
            with corpus.open("rb") as file:
                rate = sum(line.count(b'{"role":') for line in file) / timing.seconds
            acts = len(domain.negotiation.task.operators)
            figures = (f"{acts:,}", f"{n:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{rate:,.0f}")
            row(f"`{name}`", *figures, f"{baseline:,.0f} ({planner})", f"{rate / baseline:,.0f}")


def floor(folder: Path) -> None:
    corpus = folder / "corpus.jsonl"
    ours = generated(_LARGE, 1_000_000, corpus).seconds
    header([f"A million `{_LARGE}` dialogues, {corpus.stat().st_size / 1e9:.2f} GB", "Seconds", "`generate` takes"])
    row("`generate`, the whole process", f"{ours:.2f}", "")
    for label, code in (("Only writing the finished bytes", _WRITE), ("orjson, writing finished dictionaries", _DUMP)):
        seconds = float(run(sys.executable, "-c", code, corpus, folder / "copy").output)
        (folder / "copy").unlink()
        row(label, f"{seconds:.2f}", f"{ours / seconds:.1f} times as long")


def workers(folder: Path) -> None:
    """By the clock, on all cores. It needs 25 GB of disk."""
    corpus, small = folder / "corpus.jsonl", folder / "small.jsonl"
    generated(_LARGE, 30_000, small)
    playing = (FORETALK, "selfplay", _LARGE, "-n", 300_000, "--seed", SEED, "-o", corpus, "--force")
    jobs = {
        "`generate`, 10,000,000": lambda count: generated(_LARGE, 10_000_000, corpus, "--workers", count),
        "`selfplay`, 300,000": lambda count: run(*playing, "--workers", count),
        "`verify`, 30,000": lambda count: run(FORETALK, "verify", small, "--workers", count),
    }
    header([f"`{_LARGE}` dialogues", "One worker, s", "Two workers, s", "Gain", "Peak MB of a process: one, two"])
    for label, job in jobs.items():
        one, two = job(1), job(2)
        corpus.unlink(missing_ok=True)
        memory = f"{one.megabytes:.0f}, {two.megabytes:.0f}"
        row(label, f"{one.wall:.1f}", f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}", memory)
