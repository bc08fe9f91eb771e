"""A study's results and its exports."""

import csv
import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from samples import lift

from foretalk import corpus
from foretalk.simulator.intervals import mean
from foretalk.web import read_ratings
from foretalk.web.clustered import clustered_mean, clustered_share

STORED = Path(__file__).parent.parent / "fixtures" / "format-1" / "ratings.sqlite"


def test_intervals_cover_the_truth_though_people_differ():
    rng, trials, covered = np.random.default_rng(0), 400, np.zeros(3)
    for _ in range(trials):
        people = np.repeat(np.arange(8), rng.integers(3, 30, 8))
        values = rng.normal(size=8)[people] + rng.normal(size=len(people))
        found = clustered_mean(values, people), clustered_share(values > 0, people), mean(values)
        covered += [low <= truth <= high for (_, low, high), truth in zip(found, (0, 0.5, 0), strict=True)]
    assert min(covered[:2]) / trials > 0.92
    assert covered[2] / trials < 0.7


def test_one_dialogue_each_gives_the_usual_interval_and_one_person_none():
    assert clustered_mean([1, 4, math.nan, 2], [1, 2, 3, 4]) == pytest.approx(mean([1, 4, 2]))
    assert math.isnan(clustered_mean([1, 4], [7, 7]).low)
    assert math.isnan(clustered_share([1, 0], [7, 7]).low)
    assert math.isnan(clustered_mean([math.nan], [7]).value)


def test_unclear_texts_are_no_turns_and_ratings_are_counted(study, file, foretalk):
    visitor = study(lift(("pick: [1, 3]", "chance: 1"), ("chance: 0.4", "chance: 1")), ["planner"])()
    page = visitor.send(visitor.finish(visitor.say(visitor.join(), "Blorp.")), "/rate", rating=2)
    visitor.finish(page)
    found = json.loads(foretalk("ratings", file, "--json").stdout)["agents"]["planner"]
    assert [found[key] for key in ("dialogues", "ratings", "turns", "unclear.person")] == [2, 1, 2, 0.5]


def test_scores_stay_in_range_and_valid_deals_lead(study, file, foretalk):
    class Modest:
        def reply(self, view):
            return "book=0 hat=0 ball=0"

    visit = study("dealornodeal", [Modest])
    for everything in (True, False):
        visitor = visit()
        page = visitor.send(visitor.join(), "/pick", act="select")
        most = {name: page.all(rf'name="{name}" value="(\d)"')[-everything] for name in ("books", "hats", "balls")}
        visitor.send(page, "/pick", act="take", **most)
    assert read_ratings(file).agents["Modest"].estimates["score.person"] == (5, 0, 10)
    deals = [line for line in foretalk("ratings", file).stdout.splitlines() if "deals" in line]
    assert (deals[0].split()[:3], "100.0%" in deals[1]) == (["Valid", "deals", "50.0%"], True)


def test_the_output_goes_by_its_name_and_drops_no_field(foretalk):
    pytest.importorskip("pyarrow")
    shutil.copy(STORED, "r.sqlite")
    for name in ("p.jsonl", "p.jsonl.gz", "p.parquet", "p.csv"):
        foretalk("ratings", "r.sqlite", "-o", name)
    assert [Path(name).read_bytes()[:2] for name in ("p.jsonl.gz", "p.parquet")] == [b"\x1f\x8b", b"PA"]
    records = list(corpus.read("p.jsonl"))
    assert list(corpus.read("p.jsonl.gz")) == list(corpus.read("p.parquet")) == records
    with open("p.csv", encoding="utf-8-sig", newline="") as text:
        rows = {row["id"]: row for row in csv.DictReader(text)}
    for record in records:
        for key in ("agent", "participant", "rating", "comment"):
            assert rows[record["id"]][key] == str(record["human"][key] or "")
