"""Rebuild the reader's model from public data and the lines in the package. It needs the `neural` extra."""

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..network import FILES, FOLDER, Encoder
from .fitting import encode, fit
from .lessons import Lesson
from .lines import written_lessons
from .people import caller_lessons, casino_lessons, sgd_lessons
from .shrinking import as_bytes, published_encoder

_EPOCHS = 3
_INVERTED = frozenset(
    ["can", "could", "would", "will", "is", "are", "do", "does", "what", "how", "may", "shall", "any", "did"]
)


def people_lessons(data: Path) -> list[Lesson]:
    rng = random.Random(0)
    return [
        *sgd_lessons(data / "sgd/train", rng),
        *casino_lessons(data / "casino/casino_train.json"),
        *caller_lessons(data / "restaurants8k/train_0.json", rng),
    ]


def train(people: list[Lesson], folder: Path) -> None:
    written = list(written_lessons(random.Random(0)))
    written += [  # People leave out question marks.
        each._replace(clauses=[each.clauses[0][:-1]], tags=[each.tags[0][:-1]])
        for each in written[::2]
        if len(each.clauses) == 1 and each.clauses[0][-1] == "?" and each.clauses[0][0] in _INVERTED
    ]
    rng, lessons = random.Random(0), []
    people, written = ([each for each in rng.sample(some, len(some)) if each.clauses] for some in (people, written))
    for epoch in range(_EPOCHS):
        some = [*written, *people[epoch % 2 :: 2]]  # People's turns are long and alike, so half will do for an epoch.
        lessons += rng.sample(some, len(some))
    published = published_encoder()
    encoder = Encoder(published)
    print(f"{len(people):,} turns by people, {len(written):,} written lines", flush=True)
    trained = fit(published, lessons, encode(encoder, sorted({words for each in lessons for words in each.clauses})))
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
        people = people_lessons(options.data)
    except OSError as error:
        parser.error(str(error))
    options.output.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        train(people, options.output)


if __name__ == "__main__":
    main()
