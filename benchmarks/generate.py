"""`foretalk generate`: beside replanning each turn, beside only writing its bytes, and with workers."""

import json
import sys
from pathlib import Path

import stress_domains
from measure import FORETALK, SEED, Timing, header, replanning_rate, row, run

from foretalk.domains import bundled_domains, load_domain

_LARGE = "restaurant-large"
_DOMAINS = Path(__file__).with_name("domains")
_STRESS = (stress_domains.two_times, stress_domains.history, stress_domains.wide)

# Each prints the CPU seconds of its own step alone.
_WRITE = """
import json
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


def _ratios(folder: Path, jobs: dict[str, tuple[Path, int]]) -> None:
    header(["Domain", "Ground acts", "Dialogues", "Seconds", "Peak MB", "Turns/s", "Baseline's turns/s", "Ratio"])
    for name, (path, n) in jobs.items():
        domain, corpus = load_domain(path), folder / "corpus.jsonl"
        baseline, planner = replanning_rate(domain, SEED)
        timing = generated(path, n, corpus)
        with corpus.open("rb") as file:
            rate = sum(chunk.count(b'{"role":') for chunk in iter(lambda: file.read(1 << 22) + file.readline(), b""))
        rate /= timing.seconds
        acts = len(domain.negotiation.task.operators)
        figures = (f"{acts:,}", f"{n:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{rate:,.0f}")
        row(name, *figures, f"{baseline:,.0f} ({planner})", f"{rate / baseline:,.0f}")


def bundled(folder: Path) -> None:
    paths = bundled_domains()
    jobs = {f"`{name}`": (paths[name], 200_000) for name in ("campsite", "haggle", "rebooking", "restaurant")}
    jobs[f"`{_LARGE}`"] = (paths[_LARGE], 1_000_000)
    jobs[f"`{_LARGE}`, with no `keeps-floor`"] = (stress_domains.one_move_a_turn(folder, _LARGE), 1_000_000)
    _ratios(folder, jobs)


def written_by_users(folder: Path) -> None:
    paths = [*sorted(_DOMAINS.iterdir()), *(make(folder) for make in _STRESS)]
    _ratios(
        folder, {f"`{path.name}`": (path, 200_000 if path.name in ("garage", "times") else 50_000) for path in paths}
    )


def scales(folder: Path) -> None:
    header(["`haggle`, 100 dialogues: prices", "Seconds", "Peak MB"])
    for count, fine in ((9, False), (18, False), (36, False), (90, False), (36, True), (90, True)):
        timing = generated(stress_domains.haggle(folder, count, fine), 100, folder / "corpus.jsonl")
        row(
            f"{count}, each in the pools and ladders" if fine else count,
            f"{timing.seconds:.2f}",
            f"{timing.megabytes:.0f}",
        )
    timing = run(FORETALK, "generate", stress_domains.endless(folder), "-n", 1, "-o", folder / "loop.jsonl", status=1)
    print(f"\nReporting an endless loop among 10,001 ground acts: {timing.seconds:.2f} s")


def verifying(folder: Path) -> None:
    header(["Domain", "Dialogues", "Seconds", "Peak MB", "Turns/s", "Ratio to the baseline"])
    corpus = folder / "corpus.jsonl"
    for name in ("restaurant", _LARGE, "haggle"):
        generated(name, 20_000, corpus)
        timing = run(FORETALK, "verify", corpus, "--workers", 1, "--json")
        rate, (baseline, _) = (
            json.loads(timing.output)["turns"] / timing.seconds,
            replanning_rate(load_domain(name), SEED),
        )
        row(
            f"`{name}`",
            "20,000",
            f"{timing.seconds:.2f}",
            f"{timing.megabytes:.0f}",
            f"{rate:,.0f}",
            f"{rate / baseline:.1f}",
        )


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
    """By the clock, on all cores. It needs 7 GB of disk."""
    corpus, small = folder / "corpus.jsonl", folder / "small.jsonl"
    generated(_LARGE, 30_000, small)
    playing = (FORETALK, "selfplay", _LARGE, "-n", 300_000, "--seed", SEED, "-o", corpus, "--force")
    jobs = {
        "`generate`, 3,000,000": lambda count: generated(_LARGE, 3_000_000, corpus, "--workers", count),
        "`selfplay`, 300,000": lambda count: run(*playing, "--workers", count),
        "`verify`, 30,000": lambda count: run(FORETALK, "verify", small, "--workers", count),
    }
    header([f"`{_LARGE}` dialogues", "One worker, s", "Two workers, s", "Gain", "Peak MB of a process: one, two"])
    for label, job in jobs.items():
        one, two = job(1), job(2)
        corpus.unlink(missing_ok=True)
        memory = f"{one.megabytes:.0f}, {two.megabytes:.0f}"
        row(label, f"{one.wall:.1f}", f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}", memory)
