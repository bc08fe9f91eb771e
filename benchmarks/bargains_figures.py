"""The figures in docs/results/bargains.md.  Usage: python benchmarks/bargains_figures.py [planner|casino [SPLIT]]

`planner` plays planner against planner on the bundled bargains and on those in benchmarks/bargains/. `casino` reads
people's talk, and needs 'foretalk data casino'. SPLIT is train, valid or test (the default).
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foretalk.corpus import dataset_folder
from foretalk.corpus.datasets.casino import read_casino
from foretalk.domains import load_task
from foretalk.domains.asides import ASK_AGAIN
from foretalk.domains.bargain import acts
from foretalk.domains.bargain.checking import check_bargain
from foretalk.domains.bargain.issues import OPEN
from foretalk.domains.bargain.policy import BargainPolicy
from foretalk.domains.record import Dialogue
from foretalk.domains.task import Options
from foretalk.domains.view import Turn
from foretalk.language.heard import Reading, Unclear
from foretalk.language.offers.reader import OfferReader
from foretalk.language.offers.turn import Spoken
from foretalk.simulator.intervals import share

CASINO = load_task("casino")
READER = OfferReader(CASINO)


def percent(count: float, total: int) -> str:
    _, low, high = share(round(count), total)
    return f"{count / total:.1%} [{low:.1%}, {high:.1%}] of {total:,}"


def planner(n: int = 5000, seed: int = 100) -> None:
    for name in ["job", "casino", "dealornodeal", *sorted(Path(__file__).with_name("bargains").glob("*.yaml"))]:
        task = load_task(name)
        report, start = check_bargain(task, n, seed=seed), time.process_time()
        for batch in task.writer(Options(seed)).write(range(n)):
            sum(len(lines) for lines, _ in batch.lines())
        speed = n * report.turns / (time.process_time() - start)
        closed = percent(report.agreed * n, round(report.feasible * n))
        optimal = percent(report.pareto * report.agreed * n, round(report.agreed * n))
        print(f"{task.name}: {report.possible_deals:,} deals; closed {closed}; Pareto-optimal {optimal}; ", end="")
        print(f"{report.turns:.1f} turns; {speed:,.0f} turns/s")


def read_talk(dialogue: Dialogue) -> Iterator[tuple[Spoken, Reading | Unclear]]:
    """The chat of a dialogue as the referee reads it. The buttons that submit and accept a deal are left out."""
    history, offers = [], [None, None]
    for turn in dialogue["turns"]:
        if turn["act"]["name"] == "say":
            role = CASINO.roles.index(turn["role"])
            spoken = Spoken(role, turn["text"], CASINO.issues, tuple(history), offers[1 - role])
            (reading,) = READER.read([spoken])
            yield spoken, reading
            for act in reading.acts if isinstance(reading, Reading) else ():
                if act.name == acts.OFFER:
                    offers[role] = act if acts.is_whole(act) else None
                if act.name == acts.OFFER or act in (acts.REJECT, acts.HOLD, acts.ACCEPT):
                    offers[1 - role] = None
            if isinstance(reading, Reading):
                history.append(Turn.of(turn["role"], turn["text"], reading.acts))


def stated_deal(talk: list[tuple[Spoken, Reading | Unclear]]) -> list[str]:
    """The last share of each item that either side named."""
    deal = [OPEN] * len(CASINO.issues)
    for _, reading in talk:
        if isinstance(reading, Reading) and reading.act and reading.act.name == acts.OFFER:
            deal = [old if new == OPEN else new for old, new in zip(deal, reading.act.args, strict=True)]
    return deal


def named_tops(dialogue: Dialogue, talk: list[tuple[Spoken, Reading | Unclear]]) -> list[float]:
    """For each role, 1 if the belief about it names its top priority. A tie counts as a guess among the tied."""
    setting, history = CASINO.settings[3, 3, 3], []
    for spoken, reading in talk:
        history += [setting.columns[()]] * (len(history) % 2 != spoken.role)
        history.append(setting.columns[reading.acts if isinstance(reading, Reading) else ()])
    right = []
    for party, goal in zip(
        BargainPolicy(CASINO).follow(setting, [tuple(history)]).parties, dialogue["goals"].values(), strict=True
    ):
        chances = party.belief.top_chances()[:, 0]
        best = chances == chances.max()
        right.append(best[np.argmax([max(points.values()) for points in goal["points"].values()])] / best.sum())
    return right


def graded(spoken: Spoken, reading: Reading | Unclear, labels: list[str]) -> str:
    """Only what bears on the deal is graded: offers, agreeing, refusing and leaving."""
    if isinstance(reading, Unclear):
        return "unclear"
    offers = [act for turn in spoken.history for act in turn.acts if act.name == acts.OFFER]
    on_table = spoken.on_table and "".join(value[0] for value in spoken.on_table.args)
    if acts.ACCEPT in reading.acts:
        return "right" if "yes" in labels else "a false yes"
    if reading.act and reading.act.name == acts.OFFER:
        echoes = "yes" in labels and offers[-1:] == [reading.act] and not on_table
        return "right" if echoes or "".join(value[0] for value in reading.act.args) in labels else "misread"
    if {acts.REJECT, acts.WALK_AWAY} & set(reading.acts):
        return "right" if "no" in labels and acts.REJECT in reading.acts else "misread"
    nothing_to_answer = not on_table and bool({"yes", "no"} & set(labels))
    asks_again = ASK_AGAIN in reading.acts and on_table in labels
    return "right" if "-" in labels or nothing_to_answer or asks_again else "misread"


def casino(split: str = "test") -> None:
    dialogues = list(read_casino(dataset_folder("casino") / f"casino_{split}.json"))
    READER.read([Spoken(0, "The model is loaded before the clock starts.", CASINO.issues)])
    start = time.process_time()
    talks = [list(read_talk(dialogue)) for dialogue in dialogues]
    print(f"{1000 * (time.process_time() - start) / sum(map(len, talks)):.1f} ms a turn, one at a time")
    deals = [
        (stated_deal(talk), list(each["deal"].values()))
        for each, talk in zip(dialogues, talks, strict=True)
        if each["deal"]
    ]
    whole = [(read, submitted) for read, submitted in deals if OPEN not in read]
    right = sum(read == submitted for read, submitted in whole)
    print(f"submitted deal recovered: {percent(right, len(deals))} deals; {percent(right, len(whole))} read whole")
    tops = [each for dialogue, talk in zip(dialogues, talks, strict=True) for each in named_tops(dialogue, talk)]
    print(f"top priority named: {percent(sum(tops), len(tops))}")
    if split == "test":
        lines = Path(__file__).with_name("bargains").joinpath("casino-labels.txt").read_text().splitlines()
        labels = [each.split("|") for line in lines if not line.startswith("#") for each in line.split()]
        turns = [turn for talk in talks for turn in talk]
        for grade, count in Counter(graded(*turn, each) for turn, each in zip(turns, labels, strict=False)).items():
            print(f"{grade}: {percent(count, len(labels))}")


if __name__ == "__main__":
    {"planner": planner, "casino": casino}[sys.argv[1] if sys.argv[1:] else "planner"](*sys.argv[2:])
