"""Each feature through the command line, Python and the web page, at a usual size and ten times that."""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from measure import FORETALK, SEED, header, replanning_rate, row, run

import web
from foretalk import corpus
from foretalk.corpus.exports import FORMATS
from foretalk.domains import load_domain

DOMAIN = "restaurant"
SIZES = (10_000, 100_000)

# It prints the CPU seconds of the call alone.
_CALL = """
import sys, time
from foretalk import agents, corpus
from foretalk.domains import load_domain
from foretalk.language.understanding import BuiltinUnderstanding, Heard
file, out, n, domain = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
{setup}
began = time.process_time()
{call}
print(time.process_time() - began)
"""
_HEARD = """
loaded = load_domain(domain)
reader, allowed = BuiltinUnderstanding(loaded), {}
for operator in loaded.negotiation.task.operators:
    allowed.setdefault(operator.act.name, []).append(operator.act)
heard = [Heard(i % 2, turn["text"], allowed) for each in corpus.read(file) for i, turn in enumerate(each["turns"])]
"""
_PARSE = "import json, sys; sum(len(json.loads(line)) for line in open(sys.argv[1], 'rb'))"
_COPY = (
    "import json, sys; out = open(sys.argv[2], 'w'); "
    "out.writelines(json.dumps(json.loads(line)) + '\\n' for line in open(sys.argv[1], 'rb'))"
)
_PANDAS = "import pandas, sys; table = pandas.read_json(sys.argv[1], lines=True); "
_BASELINES = {
    "parse": ("`json.loads`", _PARSE),
    "copy": ("`json.loads` and `dumps`", _COPY),
    "parquet": ("pandas", f"{_PANDAS}table.to_parquet(sys.argv[2])"),
    "csv": ("pandas", f"{_PANDAS}pandas.json_normalize(table.to_dict('records'), 'turns', 'id').to_csv(sys.argv[2])"),
}


class Feature(NamedTuple):
    label: str
    command: str | None
    """Its words are formatted with file, out, n and domain."""
    call: str
    baseline: str
    """A key of _BASELINES, or `replan`."""
    setup: str = ""


def _features() -> Iterator[Feature]:
    for flag, keyword in (
        ("", ""),
        (" --detours 0.3", "detours=0.3"),
        (" --plans", "plans=True"),
        (" --split 80/10/10", "split='80/10/10'"),
    ):
        command = f"generate {{domain}} -n {{n}} -o {{out}} --force{flag}"
        yield Feature(f"`generate{flag}`", command, f"corpus.generate(domain, out, n, force=True, {keyword})", "replan")
    yield Feature("`corpus.dialogues`", None, "all(corpus.dialogues(domain, n))", "replan")
    yield Feature("`domain check`", "domain check {domain} -n {n}", "corpus.check(domain, n)", "replan")
    yield Feature("`verify`", "verify {file}", "corpus.verify(file)", "replan")
    yield Feature("`selfplay`", "selfplay {domain} -n {n}", "agents.selfplay(domain, n=n)", "replan")
    yield Feature("Understanding templates", None, "reader.read(heard)", "parse", _HEARD)
    yield Feature("`stats`", "stats {file}", "corpus.stats(file)", "parse")
    yield Feature("`show`", "show {file}", "list(map(corpus.format_dialogue, corpus.select(file, 3)))", "parse")
    for name in (each for each in FORMATS if each != "preferences"):
        command, call = (
            f"export {{file}} --to {name} -o {{out}}.{name}",
            f"corpus.export(file, '{name}', out + '{name}')",
        )
        yield Feature(f"`export --to {name}`", command, call, name if name in _BASELINES else "copy")


def commands(folder: Path) -> None:
    header(["Start-up", "Seconds", "Peak MB"])
    for label, command in {
        "Baseline: Python importing NumPy": (sys.executable, "-c", "import numpy"),
        "`foretalk --help`": (FORETALK, "--help"),
        "`generate restaurant -n 1613`": (FORETALK, "generate", DOMAIN, "-n", 1613, "-o", folder / "c", "--force"),
        "`domain check restaurant-large`": (FORETALK, "domain", "check", "restaurant-large"),
        "`domain explain restaurant-large`": (FORETALK, "domain", "explain", "restaurant-large"),
        "`compare restaurant`": (FORETALK, "compare", DOMAIN),
    }.items():
        timing = run(*command, repeats=3)
        row(label, f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}")

    rate, _ = replanning_rate(load_domain(DOMAIN), SEED)
    cells: dict[str, list[list[str]]] = {}
    for n in SIZES:
        file, out = folder / f"{n}.jsonl", folder / f"out{n}"
        corpus.generate(DOMAIN, file, n, seed=SEED)
        baselines = {
            key: (name, run(sys.executable, "-c", code, file, folder / "baseline").seconds)
            for key, (name, code) in _BASELINES.items()
        }
        baselines["replan"] = ("pyperplan", corpus.stats(file).samples / rate)
        for label, command, call, baseline, setup in _features():
            inside = whole = run(sys.executable, "-c", _CALL.format(setup=setup, call=call), file, out, n, DOMAIN)
            if command:
                whole = run(
                    FORETALK, *(word.format(file=file, out=out, n=n, domain=DOMAIN) for word in command.split())
                )
            name, theirs = baselines[baseline]
            ours = whole.seconds if command else float(inside.output)
            figures = [f"{ours:.2f}" if command else "", f"{float(inside.output):.2f}", f"{whole.megabytes:.0f}"]
            cells.setdefault(label, []).append([*figures, name, f"{theirs / ours:.1f}"])
    header(["Feature", "Command, s", "Python call, s", "Peak MB", "Baseline", "Ratio"])
    for label, by_size in cells.items():
        row(label, *(a if a == b and not a[:1].isdigit() else f"{a} / {b}" for a, b in zip(*by_size, strict=True)))


def models(folder: Path) -> None:
    """A short training of each model, then its play. Each model's page has its speed beside a peer."""
    if not find_spec("torch"):
        return print("Skipped: it needs the extra 'neural'.")
    from foretalk.agents.neural.registry import MODELS

    corpus.generate(DOMAIN, folder / "c.jsonl", 1613, seed=SEED)
    header(["Model", "`train --steps 100`, s", "`selfplay`, 100 / 1,000 dialogues, s", "Peak MB"])
    for model in MODELS:
        runs = [run(FORETALK, "train", model, "--data", folder / "c.jsonl", "-o", folder / model, "--steps", 100)]
        runs += (run(FORETALK, "selfplay", DOMAIN, "--agent", folder / model, "-n", n) for n in (100, 1000))
        training, *playing = (f"{each.seconds:.1f}" for each in runs)
        row(f"`{model}`", training, " / ".join(playing), f"{max(each.megabytes for each in runs):.0f}")


def pages(folder: Path) -> None:
    if not find_spec("jinja2"):
        return print("Skipped: it needs the extra 'web'.")
    files = [path for n in SIZES for path in corpus.generate(DOMAIN, folder / f"{n}.jsonl", n, seed=SEED)]
    small, large = map(web.time_web, files)
    header(["Step", "Milliseconds", "Peak MB"])
    for step, first in small.items():
        second = large[step]
        times = f"{1000 * first.seconds:,.0f} / {1000 * second.seconds:,.0f}"
        row(step.capitalize(), times, f"{first.megabytes:.0f} / {second.megabytes:.0f}")
    row("Baseline: orjson parses every line", " / ".join(f"{1000 * web.parse_all(each):,.0f}" for each in files), "")
