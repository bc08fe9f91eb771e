"""Generating `booking` with its own table, and with longer ones: python benchmarks/tables.py [DIALOGUES]

Each figure is for the whole process on one core. Turns a second count CPU time.
"""

import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from foretalk.domains import bundled_domains

SIZES = (10_000,)


def with_venues(folder: Path, count: int) -> Path:
    """A copy of `booking` whose rows mix the bundled ones' cells."""
    shutil.copytree(bundled_domains()["booking"], folder)
    with open(folder / "venues.csv", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    rng = random.Random(0)
    with open(folder / "venues.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(header)
        for number in range(count):
            name, *cells = (rng.choice(rows)[column] for column in range(len(header)))
            csv.writer(file).writerow([f"{name} No. {number}", *cells])
    return folder


def measure(label: str, domain: str | Path, dialogues: int, output: Path) -> None:
    command = ["generate", str(domain), "-n", str(dialogues), "-o", str(output), "--workers", "1", "--force"]
    process = subprocess.Popen([sys.executable, "-m", "foretalk.cli", *command], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"generating {label} failed")
    with open(output, "rb") as file:
        turns = sum(line.count(b'{"role":') for line in file)
    seconds = usage.ru_utime + usage.ru_stime
    print(
        f"| {label} | {turns / seconds:,.0f} | {output.stat().st_size / dialogues / 1000:.1f} "
        f"| {usage.ru_maxrss * 1024 / 1e6:.0f} |",
        flush=True,
    )


def main() -> None:
    dialogues = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    print("| Venues | Turns a second | kB a record | Peak MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "calls.jsonl")
        measure("120, as bundled", "booking", dialogues, output)
        for size in SIZES:
            measure(f"{size:,}", with_venues(Path(scratch, str(size)), size), dialogues, output)


if __name__ == "__main__":
    main()
