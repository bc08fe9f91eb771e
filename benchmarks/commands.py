"""Self-play and the other commands, as whole processes on one core.  Usage: python benchmarks/commands.py"""

import json
import sys
import tempfile
from pathlib import Path

from measure import FORETALK, header, replanning_rate, row, run, use_one_core

from foretalk.domains import load_domain

SEED = 7

_PLAIN_AGENT = """
class Plain:
    def reply(self, view):
        return view.rng.choice(view.options)
"""
_PYTHON = "import sys; from foretalk import agents, corpus; n = int(sys.argv[1]); "
_PARSE = "import json, sys; sum(len(json.loads(line)['turns']) for line in open(sys.argv[1], 'rb'))"


def selfplay(folder: Path) -> None:
    (folder / "plain.py").write_text(_PLAIN_AGENT)
    text_agent = Path(__file__).parent.parent / "examples" / "custom_agent.py"
    header(["domain", "agent, against `planner`", "dialogues", "seconds", "peak MB", "turns/s", "ratio to pyperplan"])
    for domain, label, spec in (
        ("restaurant-large", "`planner`", "planner"),
        ("restaurant-large", "one at a time, picks from `options`", f"{folder / 'plain.py'}:Plain"),
        ("restaurant", "one at a time, in text (examples/)", f"{text_agent}:Customer"),
    ):
        baseline, _ = replanning_rate(load_domain(domain), SEED)
        for n in (10_000, 100_000):
            output = ("-o", folder / "played.jsonl", "--force", "--json")
            timing = run(FORETALK, "selfplay", domain, "--agent", spec, "-n", n, "--seed", SEED, *output)
            rate = json.loads(timing.output)["turns"] * n / timing.seconds
            figures = (f"{n:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{rate:,.0f}")
            row(domain, label, *figures, f"{rate / baseline:.0f}")


def others(folder: Path) -> None:
    small, large = folder / "small.jsonl", folder / "large.jsonl"
    generate = (FORETALK, "generate", "restaurant", "--seed", SEED, "--force", "-o")
    python = (sys.executable, "-c")
    jobs = {
        "`foretalk --help`": (FORETALK, "--help"),
        "`generate restaurant -n 1613`": (*generate, small, "-n", 1613),
        "`generate restaurant -n 100000`": (*generate, large, "-n", 100_000),
        "the same with `--detours 0.3`": (*generate, folder / "x.jsonl", "-n", 100_000, "--detours", 0.3),
        "the same with `--plans`": (*generate, folder / "x.jsonl", "-n", 100_000, "--plans"),
        "the same with `--split 80/10/10`": (*generate, folder / "x.jsonl", "-n", 100_000, "--split", "80/10/10"),
        "Python: `corpus.dialogues`, 100,000": (*python, f"{_PYTHON}all(corpus.dialogues('restaurant', n))", 100_000),
        "Python: `agents.selfplay`, 10,000": (*python, f"{_PYTHON}agents.selfplay('restaurant', n=n)", 10_000),
        "`stats`, 1,613": (FORETALK, "stats", small),
        "`stats`, 100,000": (FORETALK, "stats", large),
        "baseline: `json.loads` of the same 100,000": (*python, _PARSE, large),
        "`show`, 100,000": (FORETALK, "show", large),
        "`verify`, 1,613": (FORETALK, "verify", small),
        "`verify`, 100,000": (FORETALK, "verify", large),
        "`domain check restaurant`": (FORETALK, "domain", "check", "restaurant"),
        "`domain check restaurant-large`": (FORETALK, "domain", "check", "restaurant-large"),
        "`domain explain restaurant-large`": (FORETALK, "domain", "explain", "restaurant-large"),
        "`compare restaurant`, 1,000": (FORETALK, "compare", "restaurant"),
    }
    header(["job", "seconds", "peak MB"])
    for label, command in jobs.items():
        timing = run(*command)
        row(label, f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}")


if __name__ == "__main__":
    use_one_core()
    with tempfile.TemporaryDirectory() as scratch:
        selfplay(Path(scratch))
        others(Path(scratch))
