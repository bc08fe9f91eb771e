"""Self-play through the referee, and the wait for one reply in `chat`."""

import json
import statistics
import subprocess
import time
from pathlib import Path

from measure import FORETALK, SEED, header, replanning_rate, row, run

from foretalk.domains import load_domain

_PLAIN_AGENT = """
class Plain:
    def reply(self, view):
        return view.rng.choice(view.options)
"""


def rates(folder: Path) -> None:
    (folder / "plain.py").write_text(_PLAIN_AGENT)
    text_agent = Path(__file__).parent.parent / "examples" / "custom_agent.py"
    header(["Domain", "Agent, against `planner`", "Dialogues", "Seconds", "Peak MB", "Turns/s", "Ratio to pyperplan"])
    for domain, label, spec in (
        ("restaurant-large", "`planner`", "planner"),
        ("restaurant-large", "the planner as a class, so turn by turn", "foretalk.agents:PlannerAgent"),
        ("restaurant-large", "one at a time, picks from `options`", f"{folder / 'plain.py'}:Plain"),
        ("restaurant", "one at a time, in text", f"{text_agent}:Customer"),
    ):
        baseline, _ = replanning_rate(load_domain(domain), SEED)
        for n in (10_000, 100_000):
            output = ("-o", folder / "played.jsonl", "--force", "--json")
            timing = run(FORETALK, "selfplay", domain, "--agent", spec, "-n", n, "--seed", SEED, *output)
            rate = json.loads(timing.output)["turns"] * n / timing.seconds
            figures = (f"{n:,}", f"{timing.seconds:.2f}", f"{timing.megabytes:.0f}", f"{rate:,.0f}")
            row(f"`{domain}`", label, *figures, f"{rate / baseline:.0f}")


def _waits(texts: list[str]) -> list[float]:
    """By the clock: the seconds until the first prompt, and from each text until the next."""
    command, waits = [FORETALK, "chat", "restaurant", "--seed", str(SEED)], []
    began = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as chat:
        assert chat.stdin is not None and chat.stdout is not None
        for text in [*texts, "/quit"]:
            shown = b""
            while not shown.endswith(b"customer> "):
                shown += chat.stdout.read(4096) or b"customer> "
            waits.append(time.monotonic() - began)
            time.sleep(3)  # A person reads, and types.
            began = time.monotonic()
            chat.stdin.write(f"{text}\n".encode())
        chat.stdout.read()
    return waits


def replies(folder: Path) -> None:
    exact = ["Do you have a table for two tomorrow at noon?"]
    free = ["Hi there, any chance of a table for two at noon?", "Maybe we could just perch at the bar?"]
    header(["`chat restaurant`", "Milliseconds, median of 3"])
    templated, paraphrased = (zip(*(_waits(texts) for _ in range(3)), strict=True) for texts in (exact, free))
    labels = ("The first prompt", "A reply to template wording", "The first reply to other wording", "A later one")
    for label, waits in zip(labels, [*templated, *list(paraphrased)[1:]], strict=True):
        row(label, f"{1000 * statistics.median(waits):,.0f}")
