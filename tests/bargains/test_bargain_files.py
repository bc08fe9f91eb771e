"""bargain.yaml and supplied scenarios, as people write them."""

import json

import pytest

from foretalk import corpus
from foretalk.domains import load_domain, load_task, new_domain
from foretalk.domains.bargain.checking import check_bargain
from foretalk.planner import ForetalkError
from foretalk.runtime.errors import LimitError

TEXT = """\
name: bike
issues:
  price: {from: 100, to: 200, step: 10, say: "${value}"}
  handover: {values: [Monday, Friday]}
roles:
  buyer:
    points:
      price: {wants: low, each: 3}
      handover: {table: {Monday: 8, Friday: -2}}
    walk-away: [5, 15]
  seller:
    points:
      price: {wants: high, worth: [20, 40]}
      handover: {wants: any, worth: 5}
    walk-away: 25%
"""


def load(folder, text=TEXT):
    (folder / "bargain.yaml").write_bytes(text.encode())
    return load_task(folder)


def test_points_are_drawn_as_the_file_says(tmp_path):
    goals = [each["goals"] for each in corpus.dialogues(load(tmp_path), 300)]
    assert {json.dumps(each["buyer"]["points"]["handover"]) for each in goals} == {'{"Monday": 8, "Friday": -2}'}
    assert {each["buyer"]["points"]["price"]["110"] for each in goals} == {27}
    assert {each["buyer"]["walk_away"] for each in goals} == set(range(5, 16))
    assert {each["seller"]["points"]["price"]["200"] for each in goals} == set(range(20, 41))
    assert {each["seller"]["points"]["handover"]["Monday"] for each in goals} == {0, 5}
    assert all(
        abs(each["seller"]["walk_away"] - (each["seller"]["points"]["price"]["200"] + 5) / 4) <= 0.5 for each in goals
    )


def test_a_goal_is_told_in_words_and_as_facts(tmp_path):
    task = load(tmp_path)
    goal = next(
        each["goals"]["buyer"] for each in corpus.dialogues(task, 99) if each["goals"]["buyer"]["walk_away"] == 7
    )
    assert goal["facts"] == ["(top price)", "(walk-away-at-least 6)", "(walk-away-at-least 7)"]
    text = task.goal_text(0, goal)
    assert all(
        words in text for words in ("30 for $100; 0 for $200", "costs 3", "-2 for handover at Friday", "7 points")
    )


def test_saving_the_file_another_way_changes_nothing(tmp_path):
    plain = list(corpus.dialogues(load(tmp_path), 5))
    odd = "\ufeff\n" + TEXT.replace("wants: low", "Wants: LOW").replace("Monday: 8", "monday: 8").replace(
        "\n", "\r\n\r\n"
    )
    assert list(corpus.dialogues(load(tmp_path, odd), 5)) == plain
    assert list(corpus.dialogues(tmp_path / "bargain.yaml", 5)) == plain


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("name: bike", "name: my bike", 1, "one word"),
        ("step: 10", "step: 30", 3, "whole steps of 30"),
        ("to: 200, ", "", 3, "'from' and 'to'"),
        ('"${value}"', "cheap", 3, "must hold {value} once"),
        ("Monday, Friday]", "Monday, monday]", 4, "must differ"),
        ("wants: low", "wants: lo", 8, "did you mean 'low'"),
        ("wants: low, ", "", 8, "need 'wants'"),
        ("each: 3", "each: [3, 1]", 8, "in that order"),
        ("each: 3", "each: 3, worth: 3", 8, "not both"),
        (", each: 3", "", 7, "no points (price)"),
        ("each: 3", "each: 0.125", 8, "decimal places"),
        (", Friday: -2", "", 9, "no points for 'friday'"),
        ("handover: {table", "hand-over: {table", 9, "did you mean 'handover'"),
        ("[5, 15]", "[5, 15%]", 10, "two of one kind"),
        ("25%", "nan", 15, "is a number"),
        ("25%", "25%\n    styles: [tuogh]", 16, "did you mean 'tough'"),
        ("25%", "25%\nsays: {offer: Take it.}", 16, "must hold {terms}"),
        ("25%", "25%\nsays: {acept: Done.}", 16, "did you mean 'accept'"),
    ],
)
def test_a_mistake_is_placed(tmp_path, old, new, line, cause):
    with pytest.raises(ForetalkError, match=rf"bargain\.yaml:{line}: ") as error:
        load(tmp_path, TEXT.replace(old, new))
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "issue",
    [
        "{from: 1, to: 1000000000000}",
        "{divide: 1000000000}",
        "{from: 1, to: 2000}\n  b: {from: 1, to: 2000}",
        "{divide: [1, 20]}\n  b: {divide: [1, 20]}",
    ],
)
def test_past_a_limit_a_bargain_is_refused(tmp_path, issue):
    with pytest.raises(LimitError, match="the limit of"):
        load(tmp_path, TEXT.replace("roles:", f"  a: {issue}\nroles:"))


def test_the_starter_works_and_a_corpus_holds_its_bargain(tmp_path):
    folder = new_domain(tmp_path / "flat", bargain=True)
    assert check_bargain(load_task(folder), 100).ok
    with pytest.raises(ForetalkError, match="is a bargain"):
        load_domain(folder)
    corpus.generate(folder, tmp_path / "c.jsonl", 20)
    (folder / "bargain.yaml").unlink()
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_check_finds_words_that_stand_for_two_acts(tmp_path):
    report = check_bargain(load(tmp_path, TEXT + "says: {accept: Fine., hold: Fine., reject: Fine.}"), 50)
    assert "is read as (accept)" in report.errors[0]


def test_supplied_scenarios(tmp_path):
    task, path = load(tmp_path), tmp_path / "scenarios.jsonl"
    corpus.generate(task, tmp_path / "c.jsonl", 5)
    goals = [each["goals"] for each in corpus.read(tmp_path / "c.jsonl")]
    assert [each["goals"] for each in corpus.dialogues(task, seed=9, scenarios=tmp_path / "c.jsonl")] == goals

    bare = {role.upper(): {"points": goal["points"], "walk_away": 31.5} for role, goal in goals[0].items()}
    path.write_text(json.dumps(bare))
    (dialogue,) = corpus.dialogues(task, scenarios=path)
    assert (dialogue["feasible"], dialogue["deal"], dialogue["scores"]["buyer"]) == (False, None, 31.5)
    for old, new, cause in [
        ('"Monday"', '"Sunday"', "'Sunday' is not a value"),
        ('"walk_away"', '"least"', "walk_away"),
        ("31.5", "31.555", "two decimals"),
        ('"price"', '"cost"', "has points for: price, handover"),
        ('"SELLER"', '"buyer"', "one goal for each"),
    ]:
        path.write_text(json.dumps(bare).replace(old, new))
        with pytest.raises(ForetalkError, match=f"scenarios.jsonl:1: .*{cause}"):
            list(corpus.dialogues(task, scenarios=path))
