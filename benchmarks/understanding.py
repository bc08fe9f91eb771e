"""How well and how fast the built-in understanding reads a file of labelled paraphrases.

python benchmarks/understanding.py benchmarks/paraphrases/test.jsonl
python benchmarks/understanding.py benchmarks/paraphrases/development.jsonl --fit
python benchmarks/understanding.py benchmarks/paraphrases/test.jsonl --rasa   # after: foretalk rasa setup
"""

import argparse
import dataclasses
import gc
import json
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure import header, row, run, use_one_core
from numpy.typing import NDArray
from scipy.optimize import minimize

from foretalk.agents.nlu import load_understanding
from foretalk.agents.rasa_environment import serve_rasa, train_rasa
from foretalk.corpus import dialogues, generate
from foretalk.corpus.exports import export
from foretalk.domains import Domain, load_domain
from foretalk.language import BuiltinUnderstanding, Heard
from foretalk.language.reading.paraphrases import Candidate, choose
from foretalk.planner.task import Act
from foretalk.simulator.intervals import paired_share, share

_PENALTY = 0.3
_VERDICTS = ("right", "unclear", "misread")
_FIRST_TEXT = """
import sys, time
from foretalk.domains import load_domain
from foretalk.language import BuiltinUnderstanding, Heard
reader = BuiltinUnderstanding(load_domain(sys.argv[1]))
began = time.process_time()
reader.read([Heard(0, "Well, let me think about that.", {})])
print(time.process_time() - began)
"""


class Case(NamedTuple):
    domain: str
    kind: str
    heard: Heard
    label: str | None


def hear(domain: Domain, history: Sequence[str], text: str) -> Heard:
    graph, operators = domain.graph, domain.negotiation.task.operators
    node = graph.start
    for said in history:
        following = [after for number, _, after, _ in graph.edges(node) if str(operators[number].act) == said]
        if not following:
            raise SystemExit(f"{domain.name}: {said} is not allowed in the history {history}")
        node = following[0]
    allowed: dict[str, list[Act]] = {}
    for number, *_ in graph.edges(node):
        allowed.setdefault(operators[number].act.name, []).append(operators[number].act)
    return Heard(node.speaker, text, allowed)


def load(file: Path) -> tuple[dict[str, Domain], list[Case]]:
    lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    domains = {name: load_domain(name) for name in dict.fromkeys(line["domain"] for line in lines)}
    cases = [
        Case(line["domain"], line["kind"], hear(domains[line["domain"]], line["history"], line["text"]), line["act"])
        for line in lines
    ]
    for case in cases:
        if case.label not in {None, *(str(act) for acts in case.heard.allowed.values() for act in acts)}:
            raise SystemExit(f'{case.domain}: the label {case.label} of "{case.heard.text}" is not allowed')
    return domains, cases


def versions(domains: dict[str, Domain]) -> Iterator[tuple[str, dict[str, BuiltinUnderstanding]]]:
    """Readers of the domains as they are, and as an author would have them at first."""
    yield "as written", {name: BuiltinUnderstanding(domain) for name, domain in domains.items()}
    for version, kept in (("without examples", None), ("one template an action", 1)):
        readers = {}
        for name, domain in domains.items():
            scripts = tuple(
                script._replace(examples={}, says={action: some[:kept] for action, some in script.says.items()})
                for script in domain.scripts
            )
            readers[name] = BuiltinUnderstanding(dataclasses.replace(domain, scripts=scripts))
        yield version, readers


def tabulate(title: str, cases: list[Case], readings: list[str | None]) -> None:
    header([title, "lines", *_VERDICTS])
    verdicts = [
        "right" if reading == case.label else "misread" if reading else "unclear"
        for case, reading in zip(cases, readings, strict=True)
    ]
    for group in ("all", *dict.fromkeys(case.domain for case in cases), *sorted({case.kind for case in cases})):
        some = [each for case, each in zip(cases, verdicts, strict=True) if group in ("all", case.domain, case.kind)]
        row(group, len(some), *(share(some.count(each), len(some)).format(".1%") for each in _VERDICTS))


def score(domains: dict[str, Domain], cases: list[Case], *, show_errors: bool) -> None:
    timings = []
    for version, readers in versions(domains):
        readings, seconds = [], []
        for case in cases:
            start = time.process_time()
            (reading,) = readers[case.domain].read([case.heard])
            seconds.append(time.process_time() - start)
            readings.append(str(reading.act) if reading else None)
        timings = timings or seconds
        tabulate(version, cases, readings)
        for case, reading in zip(cases, readings, strict=True):
            if show_errors and reading != case.label:
                print(f'{case.domain}: "{case.heard.text}" is {case.label}, but was read as {reading}')
    print(f"\nOther wording: {np.median(timings) * 1e3:.1f} ms a text (median).")


def time_first_text(domain: str) -> None:
    """In a new process, with an empty cache folder and then with the one that it filled."""
    header(["first other wording", "CPU s"])
    with tempfile.TemporaryDirectory() as folder:
        for title in ("empty cache", "filled cache"):
            command = ("/usr/bin/env", f"FORETALK_CACHE={folder}", sys.executable, "-c", _FIRST_TEXT, domain)
            row(title, f"{float(run(*command).output):.1f}")


def beside_rasa(domains: dict[str, Domain], cases: list[Case]) -> None:
    """Rasa is trained on each domain's export, which holds the templates and examples that ours learns from."""
    readings: dict[str, list[str | None]] = {"built in": [], "Rasa": []}
    cases = [case for name in domains for case in cases if case.domain == name]
    for name, domain in domains.items():
        heard = [case.heard for case in cases if case.domain == name]
        with tempfile.TemporaryDirectory() as folder:
            generate(domain, n=1000, seed=1, output=Path(folder, "corpus.jsonl"))
            export(Path(folder, "corpus.jsonl"), "rasa", project := Path(folder, "bot"))
            train_rasa(project)
            with serve_rasa(project) as server:
                for some, spec in zip(readings.values(), ("builtin", server.spec), strict=True):
                    some += [each and str(each.act) for each in load_understanding(spec, domain).read(heard)]
    for title, some in readings.items():
        tabulate(title, cases, some)
    right = ([each == case.label for each, case in zip(some, cases, strict=True)] for some in readings.values())
    print(f"\nRight, built in less Rasa, paired: {paired_share(*right).format('+.1%')}")


def seconds_each(reader: BuiltinUnderstanding, batch: list[Heard]) -> float:
    gc.collect()  # A full collection in mid-batch takes longer than the batch.
    start = time.process_time()
    reader.read(batch)
    return (time.process_time() - start) / len(batch)


def time_templates(domains: dict[str, Domain]) -> None:
    header(["template wording", "new text, µs", "seen before, µs"])
    for name, domain in domains.items():
        heard: dict[str, Heard] = {}
        for dialogue in dialogues(domain, 500, seed=1):
            history = []
            for turn in dialogue["turns"]:
                assert turn["act"]
                if turn["text"] not in heard:
                    heard[turn["text"]] = hear(domain, history, turn["text"])
                history.append(str(Act(turn["act"]["name"], tuple(turn["act"]["args"]))))
        batch = list(heard.values())
        runs = [[seconds_each(reader, batch) for _ in range(2)] for reader in map(BuiltinUnderstanding, [domain] * 5)]
        row(name, *(f"{seconds * 1e6:.1f}" for seconds in np.median(runs, axis=0)))


def fit_weights(samples: list[tuple[Case, list[Candidate]]], names: list[str]) -> dict[str, float]:
    """A conditional logit: the weights under which the labels are likeliest, less a penalty on their squares."""
    width = 1 + max(len(candidates) for _, candidates in samples)
    evidence = np.zeros((len(samples), width, len(names)))  # [samples, candidates and then "unclear", kinds]
    present, right = np.zeros((2, len(samples), width), bool)
    for at, (case, candidates) in enumerate(samples):
        for place, candidate in enumerate(candidates):
            evidence[at, place] = [candidate.evidence[name] for name in names]
            present[at, place], right[at, place] = True, (candidate.act and str(candidate.act)) == case.label
        present[at, -1], right[at, -1] = True, case.label is None
    usable = right.any(axis=1)
    evidence, present, right = evidence[usable], present[usable], right[usable]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(evidence @ weights)
        every, good = ((odds * mask).sum(axis=1, keepdims=True) for mask in (present, right))
        slope = np.einsum("sc,sck->k", odds * (present / every - right / good), evidence)
        return np.log(every / good).sum() + _PENALTY * weights @ weights, slope + 2 * _PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(2).tolist(), strict=True))


def fit(domains: dict[str, Domain], cases: list[Case]) -> None:
    """Print WEIGHTS for language/paraphrases.py, and each domain's score under weights fitted to the others."""
    found = {
        version: [(case, readers[case.domain].paraphrases.candidates(*case.heard)) for case in cases]
        for version, readers in versions(domains)
    }
    samples = [sample for some in found.values() for sample in some]
    names = next(list(candidates[0].evidence) for _, candidates in samples if candidates)
    weights = {name: fit_weights([each for each in samples if each[0].domain != name], names) for name in domains}
    for version, some in found.items():
        readings = [choose(candidates, weights[case.domain]) for case, candidates in some]
        tabulate(f"{version}, weights from the other domains", cases, [each and str(each[0]) for each in readings])
    print(f"\nWEIGHTS = {json.dumps(fit_weights(samples, names), indent=4)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the lines that are not read right")
    parser.add_argument("--fit", action="store_true", help="fit the weights of the evidence to this file")
    parser.add_argument("--rasa", action="store_true", help="train Rasa on each domain, and score it beside ours")
    options = parser.parse_args()
    use_one_core()
    domains, cases = load(options.file)
    if options.fit:
        fit(domains, cases)
    elif options.rasa:
        beside_rasa(domains, cases)
    else:
        score(domains, cases, show_errors=options.errors)
        time_first_text(cases[0].domain)
        time_templates(domains)


if __name__ == "__main__":
    main()
