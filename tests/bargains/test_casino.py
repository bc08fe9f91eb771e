"""The CaSiNo data as records."""

import json

import pytest

from foretalk import corpus
from foretalk.corpus.datasets.casino import read_casino
from foretalk.planner import ForetalkError

SUBMISSION = {
    "issue2youget": {"Firewood": "2", "Food": "1", "Water": "0"},
    "issue2theyget": {"Firewood": "1", "Food": "2", "Water": "3"},
}


def sample(folder, *texts, submission=SUBMISSION):
    """`b` speaks first."""
    ranks = {"a": ("Firewood", "Food", "Water"), "b": ("Water", "Food", "Firewood")}
    people = {
        name: {"value2issue": dict(zip(("High", "Medium", "Low"), order, strict=True)), "demographics": {"age": 41}}
        for name, order in ranks.items()
    }
    logs = [
        {"id": "ba"[at % 2], "text": text, "task_data": submission if text == "Submit-Deal" else {}}
        for at, text in enumerate(texts)
    ]
    (path := folder / "sample.json").write_text(
        json.dumps([{"dialogue_id": 7, "chat_logs": logs, "participant_info": people}])
    )
    return path


def test_a_submitted_deal_is_scored_for_both(tmp_path):
    (record,) = corpus.read(sample(tmp_path, "Hello", "Submit-Deal", "Accept-Deal"))
    assert record["deal"] == {"food": "2-1", "water": "3-0", "firewood": "1-2"}
    assert (record["outcome"], record["scores"]) == ("agreed", {"first": 26, "second": 14})
    assert [turn["act"]["name"] for turn in record["turns"]] == ["say", "offer", "accept"]
    assert "(top water)" in record["goals"]["first"]["facts"]
    assert "demographics" not in json.dumps(record)


def test_walking_away_gives_five_points(tmp_path):
    (record,) = read_casino(sample(tmp_path, "Submit-Deal", "Reject-Deal", "Walk-Away"))
    assert (record["outcome"], record["deal"], record["scores"]) == ("disagreed", None, {"first": 5, "second": 5})


def test_a_deal_that_does_not_add_up_is_refused(tmp_path):
    wrong = SUBMISSION | {"issue2theyget": SUBMISSION["issue2youget"]}
    with pytest.raises(ForetalkError, match=r"dialogue 7: .* three each"):
        list(read_casino(sample(tmp_path, "Submit-Deal", submission=wrong)))


def test_the_scores_are_those_of_the_data(public_data):
    path = public_data / "casino" / "casino_valid.json"
    for record, talk in zip(corpus.read(path), json.loads(path.read_bytes()), strict=True):
        scored = [each["outcomes"]["points_scored"] for each in talk["participant_info"].values()]
        assert sorted(record["scores"].values()) == sorted(scored)
