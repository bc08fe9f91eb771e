"""Samples trained and replies decoded in a CPU second, on one thread, on dialog bAbI task 6.

    python benchmarks/babi.py [MODEL_FOLDER ...]

With no folder it times a `pointer` of 200 steps. Decoding is timed on the whole test file, encoding included.
"""

import sys
import time
from tempfile import TemporaryDirectory

import torch
from measure import header, row, use_one_core

from foretalk.agents.neural import load_data, load_model, train
from foretalk.agents.neural.data import locate
from foretalk.agents.neural.devices import cpu_threads
from foretalk.agents.neural.models.responders.responder import Responder
from foretalk.agents.neural.models.responders.talks import talks
from foretalk.corpus import read
from foretalk.runtime.garbage import rare_collections


def measure(folder: str, samples: int) -> None:
    """The training rate is that of the folder's own run, with its validation and checkpoints."""
    model, card, _ = load_model(folder, "cpu")
    assert isinstance(model, Responder)
    asked, progress = list(talks(read(locate("babi-6", test=True)))), card.progress
    with cpu_threads(1), torch.inference_mode():
        start = time.process_time()
        replies = sum(map(len, model.respond(asked)))
        seconds = time.process_time() - start
    trained = samples * progress.step / progress.steps_per_epoch / progress.cpu_seconds
    row(card.model, f"{trained:,.0f}", f"{replies / seconds:,.0f}")


def main() -> None:
    use_one_core()
    data = load_data("babi-6")
    samples = sum(len(talk.exchanges) for talk in talks(data.train))
    header(["model", "samples trained/s", "replies decoded/s"])
    with TemporaryDirectory() as scratch, rare_collections():
        for folder in sys.argv[1:] or [train("pointer", data, scratch, steps=200, device="cpu", plot=False).folder]:
            measure(str(folder), samples)


if __name__ == "__main__":
    main()
