"""Weighted and dependent pools, points, and supplied scenarios."""

import numpy as np
import pytest
from samples import lift, write_lines
from table_samples import stay

from foretalk import corpus
from foretalk.domains import load_domain
from foretalk.runtime.errors import ForetalkError

DRIVES, NEEDS = "{pick: [1, 3]}", "{chance: 0.4}"


def drawn(*edits):
    """[Monday to Thursday, dialogues] for the driver, and for the rider."""
    flags = lift(*edits).scenarios(1, range(20_000)).flags
    return flags[:4], flags[4:]


@pytest.mark.parametrize("way", ["pick: 1", "one-of: [mon, tue, wed, thu]"])
def test_weights_give_the_shares(way):
    drives, _ = drawn((DRIVES, f'{{{way}, weights: {{"mon, tue": 2, tue: 2.5, thu: 0}}}}'))
    assert drives.mean(axis=1) == pytest.approx([2 / 8, 5 / 8, 1 / 8, 0], abs=0.012)


def test_weighted_picks_are_drawn_without_replacement():
    fixed, _ = drawn((DRIVES, "{pick: 2, weights: {mon: 5}}"))
    _, dependent = drawn((DRIVES, "{one-of: [mon]}"), (NEEDS, "{pick: 2, weights: {(drives ?d): 5}}"))
    for held in (fixed, dependent):
        assert set(held.sum(axis=0)) == {2}
        assert held[0].mean() == pytest.approx(5 / 8 + 3 / 8 * 5 / 7, abs=0.012)


def test_a_draw_can_depend_on_an_earlier_one():
    drives, needs = drawn((NEEDS, "{chance: 0.4, when: (drives mon), weights: {(drives ?d): 2}}"))
    assert not needs[:, ~drives[0]].any()
    assert needs[drives & drives[0]].mean() == pytest.approx(0.8, abs=0.015)
    assert needs[~drives & drives[0]].mean() == pytest.approx(0.4, abs=0.015)


def test_neighbours_follow_one_another():
    drives, _ = drawn((DRIVES, "{pick: [1, 3], neighbours: true}"))
    runs = {"".join(map(str, each)) for each in drives.T.astype(int)}
    assert runs == {"1000", "0100", "0010", "0001", "1100", "0110", "0011", "1110", "0111"}


def test_looked_up_facts_follow_their_weights_and_ignore_other_rows():
    weighted = ("room: {chance: 0.4}", 'room: {chance: 0.4, weights: {"saturday, sunday": 0.25}}')
    domain, grown = stay(weighted), stay(weighted, ("The Grand,north", "Annexe,east,60,no\nThe Grand,north"))
    goals = domain.scenarios(0, range(300)).goals(1)
    found = [domain.look_up(1, goal, "room", {"hotel": "hôtel-2"}) for goal in goals]
    assert found[:5] == [grown.look_up(1, goal, "room", {"hotel": "Hôtel 2"}) for goal in goals[:5]]
    weekend = np.array([int(row["night"][-2:]) % 7 in (5, 6) for rows in found for row in rows])
    assert (weekend.sum() / 8 / 300, (~weekend).sum() / 22 / 300) == pytest.approx((0.1, 0.4), abs=0.02)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((DRIVES, "{pick: 1, when: (needs mon)}"), "cannot depend on 'needs'"),
        ((DRIVES, "{pick: 1, when: (open)}"), "cannot depend on 'open'"),
        ((DRIVES, "{pick: 1, weights: {fri: 2}}"), "'fri' is no day"),
        ((DRIVES, "{chance: 1, neighbours: true}"), "'neighbours' needs 'pick'"),
        (("    says:\n      offer", "    points: {(needs ?d): 1}\n    says:\n      offer"), "only its partner knows"),
        (("    says:\n      offer", "    points: {(drives ?d): '?d'}\n    says:\n      offer"), "name like p120"),
        (("    says:\n      offer", "    points: {(settled): 1 2}\n    says:\n      offer"), "is no amount"),
    ],
)
def test_a_bad_pool_or_award_is_named(edit, message):
    with pytest.raises(ForetalkError, match=rf"dialogue.yaml:\d+: .*{message}"):
        lift(edit)


def test_points_and_the_frontier():
    awards = "    points: {(settled): 1, (offered mon): 4, (and (offered ?d) (drives ?d) (drives thu)): 0.5}\n"
    domain = lift(
        ("    says:\n      offer", awards + "    says:\n      offer"),
        ("    says:\n      take", "    points: {(offered tue): 3, (offered mon): 1}\n    says:\n      take"),
    )
    for dialogue in corpus.dialogues(domain, 60):
        driver, rider = ({fact[-4:-1] for fact in goal["facts"]} for goal in dialogue["goals"].values())
        worth = {
            d: (1 + 4 * (d == "mon") + 0.5 * ("thu" in driver), {"tue": 3, "mon": 1}.get(d, 0)) for d in driver & rider
        }
        day = dialogue["deal"] and dialogue["deal"]["offered"]
        assert (day is not None) == (dialogue["outcome"] == "agreed")
        assert tuple(dialogue["scores"].values()) == (worth[day] if day else (0, 0))
        best = [worth[each] for each in ("tue", "mon") if each in worth] or sorted(set(worth.values()))
        assert domain.frontier(dialogue["goals"]) == best


@pytest.mark.parametrize(
    ("buyer", "message"),
    [
        (["(buyer-hopes p100)"], r"s.jsonl:2: buyer has 0 facts of 'budget', but its pool \(.*\) draws exactly 1"),
        (["(budget p120)", "(budget p130)", "(buyer-hopes p100)"], "s.jsonl:2: buyer has 2 facts of 'budget'"),
    ],
)
def test_a_scenario_that_breaks_a_pool_s_count_is_refused(tmp_path, buyer, message):
    good = next(corpus.dialogues("haggle", 1))["goals"]
    path = write_lines(tmp_path / "s.jsonl", [good, {**good, "buyer": buyer}])
    with pytest.raises(ForetalkError, match=message):
        list(corpus.dialogues("haggle", scenarios=path))


def test_a_record_s_goals_are_used_again_whole(tmp_path):
    domain = load_domain("booking")
    first = list(corpus.dialogues(domain, 30, seed=4))
    again = corpus.dialogues(domain, seed=5, scenarios=write_lines(tmp_path / "s.jsonl", first))
    assert [(each["goals"], each["feasible"]) for each in again] == [
        (each["goals"], each["feasible"]) for each in first
    ]

    caller = ["(has-favourite)", "(accepts-date 2027-03-02)", "(accepts-time 19:00)"]
    with pytest.raises(ForetalkError, match="0 facts of 'favourite'"):
        list(corpus.dialogues(domain, scenarios=write_lines(tmp_path / "t.jsonl", [{"caller": caller}])))
