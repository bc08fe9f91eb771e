"""`verify`, `stats` and `show`."""

import copy
import json
import random
from pathlib import Path

import pytest
from samples import lift, write_lines

from foretalk import corpus


@pytest.fixture(scope="module")
def dialogues():
    return list(corpus.dialogues("restaurant", 40, seed=2, plans=True))


def problems(tmp_path, dialogues, domain="restaurant"):
    return corpus.verify(write_lines(tmp_path / "c.jsonl", dialogues), domain).problems


def alter_act(dialogue, turn):
    turn["act"]["name"] = "thank" if turn["act"]["name"] != "thank" else "give-up"


def alter_argument(dialogue, turn):
    dialogue["turns"][0]["act"]["args"][1] = "t11" if "t11" not in dialogue["turns"][0]["act"]["args"] else "t12"


def alter_span(dialogue, turn):
    dialogue["turns"][0]["spans"][0]["end"] += 1


def alter_vector(dialogue, turn):
    dialogue["goals"]["server"]["vector"][0] ^= 1


ALTERATIONS = [
    (alter_act, "is not allowed here"),
    (alter_argument, "is not allowed here"),
    (alter_span, "spans"),
    (alter_vector, "the facts and the vector of server disagree"),
    (lambda dialogue, turn: dialogue["turns"][0]["spans"].pop(), "spans"),
    (lambda dialogue, turn: dialogue["turns"].pop(), "stops before the end"),
    (lambda dialogue, turn: dialogue["turns"].append(dialogue["turns"][-2]), "after the end"),
    (lambda dialogue, turn: dialogue.update(outcome="invalid"), "its outcome is"),
    (lambda dialogue, turn: dialogue.update(feasible=not dialogue["feasible"]), "feasible"),
    (lambda dialogue, turn: turn.update(text=turn["text"] + "?"), "not a wording"),
    (lambda dialogue, turn: turn.update(role="cook"), "not cook's"),
    (lambda dialogue, turn: turn.update(detour=True), "labelled a detour"),
    (lambda dialogue, turn: turn.update(rung=5), "best rung"),
    (lambda dialogue, turn: turn["plan"].pop(), "its plan"),
]


@pytest.mark.parametrize("number", range(len(ALTERATIONS)))
def test_verify_names_the_one_altered_line(tmp_path, dialogues, number):
    alter, message = ALTERATIONS[number]
    rng, altered = random.Random(number), copy.deepcopy(dialogues)
    line = rng.randrange(len(altered))
    alter(altered[line], rng.choice(altered[line]["turns"]))
    (problem,) = problems(tmp_path, altered)
    assert f"c.jsonl:{line + 1}: restaurant-2-{line}: " in problem
    assert message in problem


def test_verify_catches_an_allowed_act_that_is_not_shortest(tmp_path):
    wandering = list(corpus.dialogues("restaurant", 60, detours=0.5))
    assert problems(tmp_path, wandering) == []
    unlabelled = sum(any([turn.pop("detour", False) for turn in each["turns"]]) for each in wandering)  # noqa: C419
    found = problems(tmp_path, wandering)
    assert len(found) == unlabelled > 0
    assert all("does not begin a shortest plan" in problem for problem in found)


def test_verify_catches_giving_up_too_soon(tmp_path):
    dialogue = next(corpus.dialogues(lift(), 1))
    dialogue["turns"] = [
        {"role": "driver", "text": "Then I cannot help.", "act": {"name": "leave", "args": []}, "spans": []}
    ]
    assert "gives up the best goal in reach" in problems(tmp_path, [dialogue], lift())[0]


def test_verify_uses_the_stored_domain_and_notices_a_change_to_it(foretalk):
    foretalk("generate", "rebooking", "-n", 5, "-o", "c.jsonl")
    assert json.loads(foretalk("verify", "c.jsonl", "--json").stdout)["judge"] == "uniform-cost search"
    meta = Path("c.jsonl.meta.json")
    meta.write_text(meta.read_text().replace("(define", " (define"))
    assert "do not match their hash" in foretalk("verify", "c.jsonl", ok=False).stderr
    meta.write_text(meta.read_text().replace('"format": 1', '"format": 2'))
    assert "upgrade Foretalk" in foretalk("stats", "c.jsonl", ok=False).stderr
    meta.unlink()
    assert "--domain" in foretalk("verify", "c.jsonl", ok=False).stderr
    foretalk("verify", "c.jsonl", "--domain", "rebooking")


@pytest.mark.parametrize("command", ["verify", "stats", "show"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-40], "c.jsonl:9: the JSON is cut off"),
        (lambda data: b"".join(data.splitlines(keepends=True)[:5]), "holds 5 dialogues, but c.jsonl.meta.json says 9"),
        (lambda data: b"", "truncated"),
        (lambda data: b"[" + data[1:], "c.jsonl:1: not JSON"),
        (lambda data: data.replace(b'"turns"', b'"turnz"'), "c.jsonl:1: turns: field required"),
        (lambda data: data.decode().encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_damaged_corpus_gets_a_clear_error(foretalk, command, damage, message):
    foretalk("generate", "restaurant", "-n", 9, "-o", "c.jsonl")
    Path("c.jsonl").write_bytes(damage(Path("c.jsonl").read_bytes()))
    assert message in foretalk(command, "c.jsonl", ok=False).stderr


def test_a_corpus_saved_by_windows_reads_the_same(foretalk):
    foretalk("generate", "restaurant", "-n", 9, "-o", "c.jsonl")
    before = [foretalk(command, "c.jsonl").stdout for command in ("verify", "stats", "show")]
    for path in (Path("c.jsonl"), Path("c.jsonl.meta.json")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert [foretalk(command, "c.jsonl").stdout for command in ("verify", "stats", "show")] == before


def record(outcome, *turns):
    said = [{"role": "a", "text": text, "act": {"name": name, "args": []}, "spans": []} for name, text in turns]
    goals = {"a": {"facts": ["(likes tea)"], "vector": [1]}, "b": {"facts": [], "vector": [0]}}
    return {"id": outcome, "domain": "d", "goals": goals, "turns": said, "outcome": outcome, "feasible": True}


def test_stats_counts(foretalk, tmp_path):
    deal = [("ask", "Tea or not?"), ("yes", "Tea.")]
    lines = [record("agreed", *deal), record("agreed", *deal), record("agreed", deal[0], ("yes", "Yes, tea."))]
    write_lines(tmp_path / "c.jsonl", [*lines, record("disagreed", ("no", "No."))])
    assert json.loads(foretalk("stats", "c.jsonl", "--json").stdout) == {
        "dialogues": 4,
        "turns_per_dialogue": 7 / 4,
        "words_per_turn": 14 / 7,
        "words": 14,
        "agreed": 0.75,
        "samples": 7,
        "feasible": 1,
        "distinct": 0.75,
        "distinct_acts": 0.5,
        "outcomes": {"agreed": 3, "disagreed": 1},
        "acts": {"ask": 3, "yes": 3, "no": 1},
        "variety": 1,
        "variety_words": 14,
        "personas": {},
        "styles": {},
        "lookups": 0,
        "deal_score": None,
        "pareto": None,
    }


def test_show_selects_and_keeps_text_from_the_terminal(foretalk, tmp_path):
    write_lines(
        tmp_path / "c.jsonl", [record("agreed", ("ask", "Tea?")), record("disagreed", ("no", "No\x1b[2J\nway"))]
    )
    shown = foretalk("show", "c.jsonl", "--outcome", "disagreed").stdout
    assert "a's goal: (likes tea)" in shown
    assert "b's goal: no private fact holds" in shown
    assert "No\\x1b[2J\\nway" in shown
    assert "Tea?" not in shown
    assert "no such dialogue" in foretalk("show", "c.jsonl", "--id", "other", ok=False).stderr
