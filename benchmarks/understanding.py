"""How well and how fast a reader reads labelled turns.

python benchmarks/understanding.py benchmarks/paraphrases/chat.txt      # model-written, model-labelled lines
python benchmarks/understanding.py --sgd DATA/sgd/dev                   # people's turns
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from measure import header, row, use_one_core
from people_turns import sgd_lines

from foretalk.agents.nlu import load_understanding
from foretalk.domains import Domain, load_domain
from foretalk.domains.view import Turn
from foretalk.language import BuiltinUnderstanding, Heard, Reading
from foretalk.planner.task import Act
from foretalk.simulator.domain_referee import allowed_after
from foretalk.simulator.intervals import share

FOLDER = Path(__file__).with_name("paraphrases")
HELD_OUT = (3, 5, 10, 12, 14, 16, 19, 20)
"""The numbers of the files of sgd/dev that are kept for scoring."""
SGD_DOMAINS = {
    "salon": ("time", "ask-slot book say-full suggest agree turn-down ask-other finish"),
    "viewing": ("date", "enquire schedule unavailable propose-day confirm-day reject-day swap-day sign-off"),
}
_YES = re.compile(r"\((accept|agree|book|buy|confirm|give|grant|include|pay|schedule|sell|sign(?!-off)|take)\b")
_VERDICTS = ("right", "unclear", "misread", "a false yes")


class Case(NamedTuple):
    domain: str
    history: Sequence[str]
    text: str
    labels: Sequence[str | None]
    """Each way to read it rightly, as its moves joined by "+". None stands for no move."""
    kind: str


@cache
def domain_named(name: str) -> Domain:
    return load_domain(FOLDER / name if (FOLDER / name).is_dir() else name)


def read_cases(file: Path) -> Iterator[Case]:
    """`== DOMAIN | (move) (move)` sets the state. Each line after it is `TEXT => MOVE`, or `-` for none."""
    name, history = "", []
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            name, history = line[3:].split("|")[0].strip(), re.findall(r"\(.*?\)", line)
        elif line and not line.startswith("# "):
            text, labels = line.rsplit(" => ", 1)
            moves = [None if each == "-" else f"({each.replace('+', ')+(')})" for each in labels.split("/")]
            yield Case(name, history, text, moves, name)


def sgd_cases(folder: Path) -> Iterator[Case]:
    """Each distinct turn once. Questions outnumber all else, so only every eighth is taken."""
    files = [file for number in HELD_OUT for file in folder.glob(f"dialogues_{number:03}.json*")]
    if not files:
        raise SystemExit(f"{folder} has none of the held-out files")
    for name, (slot, actions) in SGD_DOMAINS.items():
        lines = {line.text: line for line in sgd_lines(files, domain_named(name), slot, actions.split())}
        for at, line in enumerate(lines.values()):
            if line.act or at % 8 == 0:
                yield Case(name, line.history, line.text, [line.act], line.kind)


def hear(case: Case) -> Heard:
    domain, history = domain_named(case.domain), []
    position = domain.scenarios(0, range(1)).positions()[0]
    for said in case.history:
        name, *args = said.strip("()").split()
        act = Act(name, tuple(args))
        if not position.allows(act):
            raise SystemExit(f"{case.domain}: {said} is not allowed in the history {case.history}")
        history.append(Turn.of(domain.roles[position.speaker], domain.wording(position.speaker, act), [act]))
        position = position.after(act)
    return Heard(position.speaker, case.text, position.allowed, history, {}, partial(allowed_after, position))


def verdict(case: Case, reading: Reading | None) -> str:
    moves = [str(act) for act in reading.acts if act.kind == "move"] if reading else []
    if ("+".join(moves) or None) in case.labels:
        return "right"
    if not moves:
        return "unclear"
    return "a false yes" if any(map(_YES.match, moves)) else "misread"


def score(cases: list[Case], spec: str | None, *, show_errors: bool) -> dict[str, float]:
    """Print the table, and return the shares of all cases. A false yes also counts as misread."""
    verdicts: list[tuple[Case, str]] = []
    starts, seconds = [], 0.0
    for name in dict.fromkeys(case.domain for case in cases):
        some = [case for case in cases if case.domain == name]
        heard, began = list(map(hear, some)), time.process_time()
        reader = load_understanding(spec, domain_named(name)) or BuiltinUnderstanding(domain_named(name))
        reader.read([Heard(0, "Well, let me think about that.", {})])
        starts.append(time.process_time() - began)
        readings = reader.read(heard)
        seconds += time.process_time() - began - starts[-1]
        for case, reading in zip(some, readings, strict=True):
            verdicts.append((case, verdict(case, reading)))
            if show_errors and verdicts[-1][1] != "right":
                print(f'{name}: "{case.text}" is {case.labels[0]}, but was read as {reading and reading.act}')
    header(["turns", "count", *_VERDICTS])
    groups = ("all", *sorted({case.domain for case in cases}), *sorted({c.kind for c in cases if c.kind != c.domain}))
    counts = {}
    for group in groups:
        found = [each for case, each in verdicts if group in ("all", case.domain, case.kind)]
        counts[group] = {
            each: found.count(each) + (each == "misread") * found.count("a false yes") for each in _VERDICTS
        }
        row(group, len(found), *(share(count, len(found)).format(".1%") for count in counts[group].values()))
    print(f"\nCPU time: {seconds / len(cases) * 1e3:.1f} ms a turn, after {starts[0]:.1f} s for the first.")
    return {each: count / len(cases) for each, count in counts["all"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--sgd", type=Path, help="the folder of the Schema-Guided Dialogue data set's dev split")
    parser.add_argument("--nlu", help="another reader than the built-in one, as for selfplay")
    parser.add_argument("--errors", action="store_true", help="list the turns that are not read right")
    parser.add_argument(
        "--check", type=float, nargs=3, metavar=("RIGHT", "MISREAD", "YES"), help="fail past these shares"
    )
    options = parser.parse_args()
    use_one_core()
    cases = [
        *(case for file in options.files for case in read_cases(file)),
        *(sgd_cases(options.sgd) if options.sgd else ()),
    ]
    if not cases:
        parser.error("give a file of lines, or --sgd")
    shares = score(cases, options.nlu, show_errors=options.errors)
    if options.check:
        right, misread, false_yes = options.check
        sys.exit(shares["right"] < right or shares["misread"] > misread or shares["a false yes"] > false_yes)


if __name__ == "__main__":
    main()
