"""Rebuild the reader's model from public data and the lines in the package. It needs the `neural` extra."""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..moves import Move
from ..network import FILES, FOLDER, LAYERS, Arrays, Encoder
from ..tokens import word_set
from .fitting import fit
from .lessons import Lesson
from .lines import written_lessons
from .people import caller_lessons, casino_lessons, sgd_lessons
from .shrinking import as_bytes, published_encoder

_ENCODER_EPOCHS = 3
_EPOCHS = 8
_INVERTED = word_set("can could would will is are do does what how may shall any did")


def people_lessons(data: Path) -> list[Lesson]:
    rng = random.Random(0)
    return [
        *sgd_lessons(data / "sgd/train", rng),
        *casino_lessons(data / "casino/casino_train.json"),
        *caller_lessons(data / "restaurants8k/train_0.json", rng),
    ]


def written_and_people(data: Path) -> tuple[list[Lesson], list[Lesson]]:
    rng = random.Random(0)
    written = [each for each in written_lessons(rng) if each.clauses]
    written += [  # People leave out question marks.
        each._replace(clauses=[each.clauses[0][:-1]], tags=[each.tags[0][:-1]])
        for each in written[::2]
        if len(each.clauses) == 1 and each.clauses[0][-1] == "?" and each.clauses[0][0] in _INVERTED
    ]
    people = [each for each in people_lessons(data) if each.clauses]
    known: dict[tuple[str, ...], frozenset[Move]] = {}
    for each in written:
        if len(each.clauses) == 1:
            known[each.clauses[0]] = min(known.get(each.clauses[0], each.allowed[0]), each.allowed[0], key=len)
    written, people = (
        # A clause that is a written line makes that line's move, whatever the label of its turn would permit.
        [
            each._replace(allowed=list(map(known.get, each.clauses, each.allowed)))
            for each in rng.sample(some, len(some))
        ]
        for some in (written, people)
    )
    return written, people


def _epochs(written: list[Lesson], people: list[Lesson], count: int) -> list[Lesson]:
    """People's turns are long and alike, so half of them will do for an epoch."""
    rng = random.Random(0)
    epochs = ([*written, *people[epoch % 2 :: 2]] for epoch in range(count))
    return [each for some in epochs for each in rng.sample(some, len(some))]


def tune_encoder(published: Arrays, written: list[Lesson], people: list[Lesson]) -> Arrays:
    """The encoder's upper layers. The network that is trained with them is thrown away."""
    tuned = fit(published, _epochs(written, people, _ENCODER_EPOCHS), frozen=1)
    return {name: array for name, array in tuned.items() if name in published}


def train(published: Arrays, tuned: Arrays, written: list[Lesson], people: list[Lesson], folder: Path) -> None:
    """Train the network on the tuned encoder, which is cheap enough for many more epochs, and save the model."""
    trained = tuned | fit(published | tuned, _epochs(written, people, _EPOCHS), frozen=LAYERS)
    encoder = Encoder(published)
    everyday = Counter(word for each in written for words in each.clauses for word in words if word.isalpha())
    everyday = {word: count for word, count in sorted(everyday.items()) if word in encoder.dictionary}
    trained |= {"everyday": as_bytes(list(everyday)), "counts": np.array(list(everyday.values()), np.int32)}
    frozen = {name: array for name, array in published.items() if name not in trained}
    for name, arrays in zip(FILES, (frozen, trained), strict=True):
        np.savez_compressed(folder / name, allow_pickle=False, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sgd/train, casino/casino_train.json, restaurants8k/train_0.json")
    parser.add_argument("-o", "--output", type=Path, default=FOLDER, help="a folder (default: the package's own)")
    options = parser.parse_args()
    try:
        written, people = written_and_people(options.data)
    except OSError as error:
        parser.error(str(error))
    print(f"{len(people):,} turns by people, {len(written):,} written lines", flush=True)
    options.output.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        published = published_encoder()
        train(published, tune_encoder(published, written, people), written, people, options.output)


if __name__ == "__main__":
    main()
