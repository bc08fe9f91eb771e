"""Turns of several acts, details, look-ups, personas and points, through every reader and export."""

import csv
import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import yaml
from samples import write_lines
from test_exports import read_convlab

from foretalk import corpus
from foretalk.corpus.output import write_records
from foretalk.corpus.statistics import masked_words


def turn(role, text, *acts, spans=(), **more):
    listed = [{"name": name, "args": args} for name, *args in map(str.split, acts)]
    moves = [act for act in listed if ":" not in act["name"]]
    places = [{"param": p, "value": v, "start": (at := text.index(v)), "end": at + len(v)} for p, v in spans]
    record = {"role": role, "text": text, "act": moves[-1] if moves else None, "spans": places, **more}
    return record | ({"acts": listed} if len(listed) > bool(moves) else {})


def call(number):
    name, day = ("Ann", "Bo", "Cy")[number % 3], ("mon", "tue")[number % 2]
    told, rows = {"first_name": name}, [{"day": day, "free": "yes"}]
    points = {"day": {"mon": 3, "tue": 1.5}}
    caller = {"details": told, "persona": {"chatty": "yes"}, "points": points, "walk_away": 1, "style": "tough"}
    return {
        "id": f"calls-0-{number}",
        "domain": "calls",
        "goals": {"caller": {"facts": [], "vector": [], **caller}, "desk": {"facts": [], "vector": []}},
        "turns": [
            turn("caller", f"Hello! Is {day} free?", "aside:greet", f"ask {day}", spans=[("d", day)]),
            turn("desk", "Hm?", why={"code": "unknown", "sentence": "It means no act."}),
            turn(
                *("desk", "Yes. Your name?", "confirm", "detail:ask first_name"),
                calls=[{"name": "free", "arguments": {"day": day}, "rows": rows}],
                usage={"prompt_tokens": 9, "completion_tokens": 4, "seconds": 0.25},
            ),
            turn(
                "caller", f"It is {name}.", f"detail:tell first_name {name}", spans=[("first_name", name)], state=told
            ),
            turn(
                *(
                    "desk",
                    f"{name}, {day} is yours. Bye.",
                    f"detail:read-back first_name {name}",
                    f"book {day}",
                    "close",
                ),
                spans=[("first_name", name), ("d", day)],
                state=told,
            ),
        ],
        "outcome": "agreed",
        "feasible": True,
        "deal": {"day": day} if number else None,
        "scores": {"caller": points["day"][day], "desk": 2},
        "rewards": {"caller": 0.5, "desk": 1.0},
    }


RECORDS = [call(number) for number in range(6)]


@pytest.fixture
def path(tmp_path):
    return write_lines(tmp_path / "c.jsonl", RECORDS)


def test_parquet_loses_nothing_and_needs_no_extra_column(tmp_path):
    import pyarrow.parquet as pq

    records = [*RECORDS, {key: value for key, value in RECORDS[0].items() if key != "deal"}]
    write_records(tmp_path / "c.parquet", records)
    assert list(corpus.read(tmp_path / "c.parquet")) == records
    assert pq.read_table(tmp_path / "c.parquet")["extra"].null_count == len(records)


def test_pandas_may_save_the_dialogue_table_again(path, tmp_path):
    records = [{key: value for key, value in each.items() if key != "deal"} for each in RECORDS]
    records[1] = {
        **records[1],
        "goals": {
            "caller": {"facts": [], "vector": [], "details": {"phone": "1"}},
            "desk": records[1]["goals"]["desk"],
        },
    }
    table = corpus.dialogue_table(write_lines(path, records))
    table.to_json(tmp_path / "again.jsonl", orient="records", lines=True)
    table.to_parquet(tmp_path / "again.parquet")
    assert list(corpus.read(tmp_path / "again.jsonl")) == list(corpus.read(tmp_path / "again.parquet")) == records


def test_csv_and_pandas_hold_every_field(path, tmp_path):
    corpus.export(path, "csv", tmp_path / "c.csv")
    with open(tmp_path / "c.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    record, (first, unclear, asking, telling, _) = RECORDS[1], rows[5:10]
    assert json.loads(first["acts"]) == record["turns"][0]["acts"]
    assert json.loads(unclear["why"])["code"] == "unknown"
    assert json.loads(asking["calls"]) == record["turns"][2]["calls"]
    assert json.loads(asking["turn_extra"]) == {"usage": record["turns"][2]["usage"]}
    assert json.loads(telling["state"]) == json.loads(telling["details"]) == {"first_name": "Bo"}
    assert (first["style"], first["walk_away"], asking["style"]) == ("tough", "1", "")
    assert [json.loads(first[key]) for key in ("deal", "scores", "rewards")] == [
        record[key] for key in ("deal", "scores", "rewards")
    ]
    table = corpus.turn_table(path).drop(columns="walk_away").fillna("").astype(str)
    assert table.to_dict("records") == [{key: row[key] for key in table.columns} for row in rows]


def test_show_prints_every_field():
    assert corpus.format_dialogue(RECORDS[1]).splitlines() == [
        "calls-0-1: agreed, feasible",
        "  caller's goal:",
        "    points for day: mon=3, tue=1.5",
        "    walks away below: 1",
        "    details: first_name=Bo",
        "    persona: chatty=yes",
        "    style: tough",
        "  desk's goal: no private fact holds",
        "",
        "  caller: Hello! Is tue free?  (aside:greet) (ask tue)",
        "  desk:   Hm?  [not understood: It means no act.]",
        "    [desk looks up free(day=tue): tue, yes]",
        "  desk:   Yes. Your name?  (confirm) (detail:ask first_name)",
        "  caller: It is Bo.  (detail:tell first_name Bo)",
        "    [state: first_name=Bo]",
        "  desk:   Bo, tue is yours. Bye.  (detail:read-back first_name Bo) (book tue) (close)",
        "  [deal: day=tue]",
        "  [caller: score 1.5]",
        "  [desk: score 2]",
    ]


def test_stats_counts_every_act_and_masks_values(path):
    found = corpus.stats(path)
    names = ("aside:greet", "ask", "confirm", "detail:ask", "detail:tell", "detail:read-back", "book", "close")
    assert found.acts == dict.fromkeys(names, 6)
    assert (found.samples, found.lookups, found.personas, found.styles) == (30, 6, {"chatty=yes": 6}, {"tough": 6})
    assert masked_words(RECORDS[0]["turns"][4]) == ["<value>", "<value>", "is", "yours", "bye"]
    assert masked_words(turn("desk", "Cafe\u0301!")) == ["caf\u00e9"]
    assert (found.variety, found.variety_words) == (2 + 1 + 1 + 3, 6 * 16)
    assert (found.deal_score, found.pareto) == ((2.25 + 2) / 2, None)


def test_variety_stops_at_20_000_words(tmp_path):
    texts = (" ".join(f"w{line}x{word}" for word in range(30)) for line in range(1000))
    records = [{**RECORDS[0], "turns": [turn("caller", text, "ask mon")]} for text in texts]
    found = corpus.stats(write_lines(tmp_path / "c.jsonl", records))
    assert (found.variety, found.variety_words) == (666 * 28 + 18, 20_000)


def test_convlab_has_state_and_results(path, tmp_path):
    corpus.export(path, "convlab", tmp_path / "mine")
    dialogue = read_convlab(tmp_path / "mine")[1]
    first, asking, telling, _ = dialogue["turns"]
    assert (first["state"], telling["state"]) == (
        {"calls": {"arg1": "tue"}},
        {"calls": {"arg1": "tue", "first_name": "Bo"}},
    )
    assert asking["db_results"] == {"calls": [{"day": "tue", "free": "yes"}]}
    assert {"intent": "detail:ask", "domain": "calls", "slot": "first_name"} in asking["dialogue_acts"]["binary"]
    (told,) = telling["dialogue_acts"]["non-categorical"]
    assert (told["slot"], told["value"], told["start"]) == ("first_name", "Bo", 6)
    assert (dialogue["goal"]["inform"], dialogue["deal"]) == ({"calls": {"first_name": "Bo"}}, {"day": "tue"})


def test_parlai_keeps_turns_that_make_no_move(path, tmp_path):
    corpus.export(path, "parlai", tmp_path / "p.txt")
    assert (tmp_path / "p.txt").read_text().splitlines()[:2] == [
        "text:Hello! Is mon free?\tlabels:Yes. Your name?",
        "text:It is Ann.\tlabels:Ann, mon is yours. Bye.\tepisode_done:True",
    ]


def test_a_rasa_bot_reads_a_detail_back_from_its_slot(path, tmp_path):
    corpus.export(write_lines(path, RECORDS * 5), "rasa", tmp_path / "bot")
    domain = yaml.safe_load((tmp_path / "bot/domain.yml").read_text(encoding="utf-8"))
    assert {"ask", "detail_tell_first_name", "book__close"} <= {name for each in domain["intents"] for name in each}
    assert domain["slots"]["heard.detail.first_name"]["mappings"][0]["entity"] == "first_name"
    replies = domain["responses"]["utter_book__close__detail_read-back_first_name.tue"]
    assert replies == [{"text": "{heard.detail.first_name}, tue is yours. Bye."}]


@pytest.mark.parametrize("name", ["job", "casino", "dealornodeal"])
def test_a_bargain_goes_through_every_export(name, tmp_path):
    corpus.generate(name, path := tmp_path / "c.jsonl", 20)
    records, found = list(corpus.read(path)), corpus.stats(path)
    deals = [each for each in records if each["outcome"] == "agreed"]
    assert found.deal_score == pytest.approx(sum(sum(each["scores"].values()) for each in deals) / 2 / len(deals))
    assert 0.5 < found.pareto <= 1
    for to in ("parquet", "csv", "parlai", "convlab", "rasa"):
        assert corpus.export(path, to, tmp_path / to) == 20
    assert list(corpus.read(tmp_path / "parquet")) == records
    assert [each["scores"] for each in read_convlab(tmp_path / "convlab")] == [each["scores"] for each in records]


@pytest.mark.slow
def test_rasa_has_an_intent_and_rules_for_a_turn_that_keeps_the_floor(tmp_path):
    corpus.generate("restaurant-large", path := tmp_path / "c.jsonl", 50)
    corpus.export(path, "rasa", tmp_path / "bot", role="server")
    spoken = (
        [act["name"] for act in t.get("acts", ()) if ":" not in act["name"]]
        for d in corpus.read(path)
        for t in d["turns"]
    )
    counts = Counter("__".join(names) for names in spoken if len(names) > 1)
    joined = {name for name, count in counts.items() if count > 1}  # Rasa needs two examples of an intent.
    domain = yaml.safe_load((tmp_path / "bot/domain.yml").read_text(encoding="utf-8"))
    assert joined
    assert joined <= {name for each in domain["intents"] for intent in each for name in intent.split("+")}
    assert "call__request" in (tmp_path / "bot/data/rules.yml").read_text(encoding="utf-8")


LOAD = """
import json, sys
from datasets import load_dataset

folder = load_dataset("data", cache_dir="cache")
for part in folder:
    folder[part].to_json(f"{part}.jsonl")
load_dataset("parquet", data_files="r.parquet", cache_dir="cache")["train"].to_parquet("again.parquet")
"""


@pytest.mark.slow
@pytest.mark.skipif("FORETALK_TEST_DATASETS" not in os.environ, reason="needs Hugging Face's libraries: see .ci/rasa")
def test_hugging_face_loads_a_folder_of_generated_and_self_played_parts(foretalk):
    os.mkdir("data")
    foretalk("generate", "restaurant", "-n", 100, "--split", "80/20/0", "-o", "data/c.jsonl")
    foretalk("selfplay", "restaurant", "-n", 9000, "-o", test := Path("data/c.test.jsonl"))
    *early, last = corpus.read(test)
    write_lines(test, [*early, {**last, "outcome": "error", "error": {"role": "server", "cause": "late"}}])
    assert test.stat().st_size > 10 << 20  # Past the block from which the library would take its columns.
    write_records("r.parquet", RECORDS)
    subprocess.run([os.environ["FORETALK_TEST_DATASETS"], "-c", LOAD], check=True)
    for part in corpus.splits.PARTS:
        for found, record in zip(corpus.read(f"{part}.jsonl"), corpus.read(f"data/c.{part}.jsonl"), strict=True):
            assert [found.get(key) for key in ("goals", "turns", "error")] == [
                record.get(key) for key in ("goals", "turns", "error")
            ]
    assert list(corpus.read("again.parquet")) == RECORDS
