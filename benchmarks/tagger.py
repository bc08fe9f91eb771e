"""How well a slot tagger trained on `booking` reads real callers.

    python benchmarks/tagger.py ../shared/data/restaurants8k/train_0.json

One CRF, with fixed features and settings, is trained on each source and scored on the last 2,000 turns of
Restaurants-8k's training file (Coope et al. 2020, CC BY 4.0). A predicted span is right if it overlaps a true span of
its slot that no other has claimed. With --develop it is scored on the 1,500 turns before those, which is where wording
may be tuned. It needs python-crfsuite.
"""

import argparse
import json
import random
import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pycrfsuite import Tagger, Trainer  # pyright: ignore[reportAttributeAccessIssue]

from foretalk.domains import load_task
from foretalk.domains.task import Options

SLOTS = ("date", "time", "people", "first_name", "last_name")
HELD_OUT = 2000
DEVELOPMENT = 1500
SETTINGS = {"c1": 0.05, "c2": 0.05, "max_iterations": 60, "feature.possible_transitions": True}

_TOKEN = re.compile(r"\d+|[^\W\d]+|[^\w\s]")

Span = tuple[str, int, int]


class Example(NamedTuple):
    text: str
    spans: list[Span]


def real_turns(path: Path) -> list[Example]:
    return [
        Example(
            turn["userInput"].get("text", ""),
            [
                (label["slot"], label["valueSpan"].get("startIndex", 0), label["valueSpan"]["endIndex"])
                for label in turn.get("labels", [])
            ],
        )
        for turn in json.loads(path.read_bytes())
    ]


def generated_turns(domain: str, count: int, seed: int) -> list[Example]:
    """The first turns that the callers of a corpus say."""
    task, turns = load_task(domain), []
    for batch in task.writer(Options(seed)).write(range(count // 2)):
        for line in b"".join(lines for lines, _ in batch.lines()).splitlines():
            turns += [turn for turn in json.loads(line)["turns"] if turn["role"] == task.roles[0]]
    return [
        Example(turn["text"], [(s["param"], s["start"], s["end"]) for s in turn["spans"] if s["param"] in SLOTS])
        for turn in turns[:count]
    ]


def features(tokens: Sequence[re.Match[str]]) -> list[list[str]]:
    """Each word with two neighbours on either side, its shape and its ends."""
    words = ["<s>", "<s>", *(token[0].lower() for token in tokens), "</s>", "</s>"]
    shapes = ["<s>", *(shape(token[0]) for token in tokens), "</s>"]
    return [
        [
            "bias",
            f"start={words[at + 2][:3]}",
            f"end={words[at + 2][-3:]}",
            *(f"word{offset}={words[at + offset]}" for offset in range(5)),
            *(f"shape{offset}={shapes[at + offset]}" for offset in range(3)),
        ]
        for at in range(len(tokens))
    ]


def shape(word: str) -> str:
    if word.isdigit():
        return "0" * min(len(word), 5)
    return "Aa" if word.istitle() else "A" if word.isupper() else "a" if word.isalpha() else word


def tags(tokens: Sequence[re.Match[str]], spans: Sequence[Span]) -> list[str]:
    found = ["O"] * len(tokens)
    for slot, start, end in spans:
        inside = [at for at, token in enumerate(tokens) if token.start() < end and token.end() > start]
        for at in inside:
            found[at] = f"{'B' if at == inside[0] else 'I'}-{slot}"
    return found


def predict(training: Sequence[Example], texts: Sequence[str]) -> list[list[Span]]:
    trainer, tagger = Trainer(params=SETTINGS, verbose=False), Tagger()
    for text, spans in training:
        if tokens := list(_TOKEN.finditer(text)):
            trainer.append(features(tokens), tags(tokens, spans))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger.open(f"{folder}/model")
    predictions = []
    for text in texts:
        tokens, spans, before = list(_TOKEN.finditer(text)), [], "O"
        for token, tag in zip(tokens, tagger.tag(features(tokens)), strict=True):
            if tag.startswith("I") and tag[2:] == before[2:]:
                spans[-1] = (*spans[-1][:2], token.end())
            elif tag != "O":
                spans.append((tag[2:], token.start(), token.end()))
            before = tag
        predictions.append(spans)
    return predictions


def f1_scores(training: Sequence[Example], test: Sequence[Example]) -> dict[str, float]:
    """For each slot, and under `all` for all spans together."""
    right, total = Counter(), Counter()
    for (_, true), predicted in zip(test, predict(training, [text for text, _ in test]), strict=True):
        total.update(slot for slot, _, _ in true + predicted)
        unclaimed = list(true)
        for slot, start, end in predicted:
            if match := next((s for s in unclaimed if s[0] == slot and s[1] < end and s[2] > start), None):
                unclaimed.remove(match)
                right[slot] += 1
    return {"all": 2 * right.total() / total.total()} | {slot: 2 * right[slot] / total[slot] for slot in SLOTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="Restaurants-8k's train_0.json")
    parser.add_argument("--domain", default="booking")
    parser.add_argument("--turns", type=int, default=8000, help="how many generated turns to train on")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--develop", action="store_true")
    arguments = parser.parse_args()

    real = real_turns(arguments.file)
    real, test = real[:-HELD_OUT], real[-HELD_OUT:]
    if arguments.develop:
        real, test = real[:-DEVELOPMENT], real[-DEVELOPMENT:]
    seeds = range(arguments.seeds)
    generated = [generated_turns(arguments.domain, arguments.turns, seed) for seed in seeds]
    sources = {f"all {len(real):,} real turns": [real], f"{arguments.domain} alone": generated}
    for count in (128, 512):
        few = [random.Random(seed).sample(real, count) for seed in seeds]
        sources[f"{count} real turns"] = few
        sources[f"{count} real turns and {arguments.domain}"] = [a + b for a, b in zip(few, generated, strict=True)]

    print(f"| trained on | F1 | lowest to highest | {' | '.join(SLOTS)} |\n|{' --- |' * (3 + len(SLOTS))}")
    for name, trainings in sources.items():
        runs = [f1_scores(training, test) for training in trainings]
        means = [f"{statistics.mean(run[key] for run in runs):.3f}" for key in ("all", *SLOTS)]
        spread = f"{min(run['all'] for run in runs):.3f} to {max(run['all'] for run in runs):.3f}"
        print(f"| {name} | {means[0]} | {spread} | {' | '.join(means[1:])} |", flush=True)


if __name__ == "__main__":
    main()
