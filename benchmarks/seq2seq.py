"""seq2seq on Deal or No Deal, counted as the reference code counts: perplexity by CPU time, and turns a second.

python benchmarks/seq2seq.py [STEPS ...]
"""

import math
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import product

import torch
from measure import header, row

from foretalk.agents import selfplay
from foretalk.agents.neural import NeuralAgent, load_data, load_model, train
from foretalk.agents.neural.models.sides import sides
from foretalk.agents.neural.models.words.seq2seq import Seq2Seq
from foretalk.agents.neural.user import user_folder
from foretalk.corpus import Dialogue
from foretalk.domains import load_task
from foretalk.domains.bargain.division import SELECTION

SEEDS = (0, 1, 2)
RAREST = 21
"""The reference code reads a word as <unk> unless the training file, with a line for each view, has it this often."""


def with_unknowns(dialogues: list[Dialogue], known: set[str]) -> list[Dialogue]:
    def masked(text: str) -> str:
        return " ".join(word if word in known else "<unk>" for word in text.split())

    return [{**each, "turns": [{**turn, "text": masked(turn["text"])} for turn in each["turns"]]} for each in dialogues]


def perplexity(model: Seq2Seq, dialogues: list[Dialogue]) -> tuple[float, int]:
    """Over the file's views: both speakers' words, <unk>, <eos> and <selection>. Also gives their number.

    All of our own tokens are charged, including the end of the turn after <selection>, which the reference lacks.
    """
    views = [side for each in dialogues for side in sides([each]) if side.role in each.get("views", ())]
    count = sum(len(line.text.split()) + (line.text != SELECTION) for side in views for line in side.talk)
    examples = sorted(map(model.example, views), key=model.size)
    with torch.inference_mode():
        total = sum(float(model.surprise(examples[at : at + 64]).sum()) for at in range(0, len(examples), 64))
    return math.exp(total / count), count


def learning(budgets: list[int]) -> None:
    data = load_data("dealornodeal")
    counts = Counter(
        word
        for each in data.train
        for _ in each.get("views", ())
        for turn in each["turns"]
        for word in turn["text"].split()
    )
    known = {word for word, count in counts.items() if count >= RAREST}
    data = replace(data, train=with_unknowns(data.train, known), validation=with_unknowns(data.validation, known))
    header(["steps", "seed", "CPU seconds", "validation perplexity", "tokens"])
    for steps, seed in product(budgets, SEEDS):
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            train("seq2seq", data, folder, steps=steps, seed=seed, settings={"min_count": 1}, device="cpu", plot=False)
            seconds, model = time.process_time() - began, load_model(folder, "cpu").model
        assert isinstance(model, Seq2Seq)
        value, count = perplexity(model, data.validation)
        row(steps, seed, f"{seconds:.0f}", f"{value:.2f}", f"{count:,}")


def playing() -> None:
    """Turns count <selection>. The time includes the referee and both sides' final statements."""
    agent = NeuralAgent(user_folder(load_task("dealornodeal")))
    header(["dialogues", "turns/s", "valid"])
    for n in (10, 200, 4000):
        began = time.process_time()
        result = selfplay("dealornodeal", agent, agent, n=n, seed=1, keep=n)
        seconds = time.process_time() - began
        turns = sum(len(each["turns"]) for each in result.dialogues)
        row(f"{n:,}", f"{turns / seconds:,.0f}", f"{result.valid:.1%}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    learning([int(each) for each in sys.argv[1:]] or [1000])
    playing()
