"""Planning over stand-ins must agree with the author's PDDL over the whole tables."""

import copy
import csv
import io
import json
import pickle
import shutil
from collections import Counter

import pytest
from table_samples import AREAS, CLOSURES, HOTELS, stay

from foretalk import agents, corpus
from foretalk.domains import bundled_domains, load_domain
from foretalk.domains.record import act_records
from foretalk.domains.task import Wrong
from foretalk.planner import Act
from foretalk.planner.play import play
from foretalk.planner.search.masks import pack
from foretalk.runtime.errors import ForetalkError


@pytest.fixture(scope="module")
def booking():
    return load_domain("booking")


@pytest.fixture(scope="module")
def calls(booking):
    return list(corpus.dialogues(booking, 400, seed=3))


def moves(dialogue):
    return [act for turn in dialogue["turns"] for act in act_records(turn) if ":" not in act["name"]]


def holding(goal, predicate):
    facts = (fact[1:-1].split() for fact in (*goal["facts"], *goal.get("other_facts", ())))
    return [fact[-1] for fact in facts if fact[0] == predicate]


@pytest.mark.parametrize("name", ["booking", "stay"])
def test_each_operator_is_open_just_where_its_real_act_is(name, booking):
    domain = booking if name == "booking" else stay()
    drawn, task = domain.scenarios(2, range(12)), domain.negotiation.task
    played, checked = play(domain.graph, drawn.flags, 2, range(12)), 0
    for dialogue, (position, facts) in enumerate(zip(drawn.positions(), pack(drawn.flags.T), strict=True)):
        state = task.initial
        for turn in played.turns_of(dialogue):
            for number in domain.negotiation.roles[position.speaker].operators:
                act = drawn.act(number, dialogue)
                permitted = position.allows(act) and not position.broken(act)
                assert task.operators[number].precondition.holds(state | facts) == permitted, act
                checked += permitted
            for count, number in enumerate(turn, 1):
                state, act = task.apply(task.operators[number], state), drawn.act(number, dialogue)
                position = position.after(act) if count == len(turn) else position.going_on(act)
        assert position.ended and position.deal == played.agreed[dialogue]
    assert checked > 30


def test_booking_s_labels_against_its_table(booking, calls):
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(booking.files["venues.csv"].lower()))}
    venues = {name: rows[booking.words[name][0].lower()] for name in booking.definition.vocabulary.members("venue")}
    assert len(venues) >= 100
    missed = 0
    for dialogue in calls:
        caller, desk = dialogue["goals"].values()

        def free(venue, date, desk=desk):
            return {row["time"] for row in booking.look_up(1, desk, "free", {"venue": venue, "date": date})}

        def matching(wishes):
            return [name for name, row in venues.items() if set(wishes) <= set(row.values())]

        for name, args in ((act["name"], act["args"]) for act in moves(dialogue)):
            if name.startswith("seek"):
                fitting = matching(args)
            assert not name.startswith("find-none") or not fitting
            assert name != "suggest" or args[0] in fitting
            assert name not in ("confirm", "refuse") or (args[2] in free(*args[:2])) == (name == "confirm")
        if dialogue["outcome"] != "agreed":
            food, times = holding(caller, "wants-food"), set(holding(caller, "accepts-time"))
            wished = food + holding(caller, "wants-area") + holding(caller, "wants-price")
            relaxed = "(flexible)" in caller["facts"] and not matching(wished)
            usable = holding(caller, "favourite") or matching(food if relaxed else wished)
            possible = any(times & free(venue, date) for venue in usable for date in holding(caller, "accepts-date"))
            assert dialogue["feasible"] == possible, dialogue["id"]
            missed += possible
    assert missed > 5


def test_feasible_counts_every_row_of_a_long_table():
    """Few rows suit a guest, and what tells them apart is no wish that the rows are ranked by first."""
    rows = [(f"Inn {n}", AREAS[n % 4], 60 + 20 * (n % 7 > 0) + 20 * (n % 5 > 0), n % 11 == 0) for n in range(150)]
    table = "".join(f"{name},{area},{rate},{parking}\n" for name, area, rate, parking in rows)
    edits = [
        ("in: area, costs: rate", "costs: rate, in: area"),
        (CLOSURES, '[{"hotel": "The Grand"}, {"night": "2027-06-01"}]'),
    ]
    domain = stay(
        *edits, ("room: {chance: 0.4}", "room: {chance: 0.1}"), hotels="name,area,rate,parking\nThe Grand,,,\n" + table
    )
    labels = []
    for dialogue in corpus.dialogues(domain, 120):
        guest, agent = dialogue["goals"].values()
        (area,), (budget,), (night,) = (holding(guest, each) for each in ("wants", "budget", "needs"))
        usable = [
            name
            for name, where, rate, parking in rows
            if where.replace(" ", "-") == area
            and rate <= int(budget[1:])
            and (parking or "(drives)" not in guest["facts"])
        ]
        possible = any({"night": night} in domain.look_up(1, agent, "room", {"hotel": name}) for name in usable)
        assert dialogue["feasible"] == possible
        labels.append((possible, dialogue["outcome"]))
    assert labels.count((True, "disagreed")) > 8 < labels.count((False, "disagreed"))


def test_the_desk_s_choices_do_not_depend_on_what_the_caller_has_not_said(booking):
    """Whatever the caller may ask for, each time and day that the desk could offer instead is on the shortlist."""
    drawn, times, dates = booking.scenarios(0, range(200)), booking.scales["time"].values, booking.scales["date"].values
    for dialogue, goal in enumerate(drawn.goals(0)):
        listed = set(drawn.names(dialogue))
        for time in holding(goal, "accepts-time"):
            assert set(times[max(0, times.index(time) - 1) : times.index(time) + 2]) <= listed
        for date in holding(goal, "accepts-date"):
            assert set(dates[dates.index(date) :][:2]) <= listed


def test_an_offer_does_not_follow_tastes_that_were_never_told():
    domain = stay(
        ("(drives) (needs", "(drives) (likes ?h - hotel) (needs"),
        ("(and (offered ?h) (costs ?h ?r)", "(and (offered ?h) (likes ?h) (costs ?h ?r)"),
        ("      drives:", "      likes: {pick: 2}\n      drives:"),
    )
    dialogues = list(corpus.dialogues(domain, 1500))
    offers = [(moves(each)[1], each["goals"]["guest"]) for each in dialogues if moves(each)[1]["name"] == "offer"]
    liked = [act["args"][0] in holding(goal, "likes") for act, goal in offers]
    assert sum(liked) / len(liked) == pytest.approx(2 / 24, abs=0.025)
    assert sum(each["feasible"] for each in dialogues) > 1.5 * sum(each["outcome"] == "agreed" for each in dialogues)


def test_a_side_that_must_offer_a_row_or_deny_that_there_is_one_is_never_stuck():
    table = HOTELS + "".join(f"Inn {n},{AREAS[n % 4]},60,yes\n" for n in range(100))
    domain = stay(
        ("(not (start)) (not (offered the-grand))", "(over)"),
        ("(and (not (offered ?h)) (rejected ?h))", "(and (rejected ?h) (over))"),
        ("(imply (drives) (parking ?h))", ""),
        ("(exists (?q - rate) (and (budget ?q) (within ?r ?q)))", ""),
        ("room: {chance: 0.4}", "room: {chance: 0.04}"),
        hotels=table,
    )
    dialogues = list(corpus.dialogues(domain, 400))
    assert all(each["feasible"] == (each["outcome"] == "agreed") for each in dialogues)
    assert sum(each["feasible"] for each in dialogues) / 400 == pytest.approx(1 - 0.96**31, abs=0.07)


def test_shortlists_have_sizes_by_default():
    def counts(*edits):
        domain = stay(("shortlists: {hotel: 3, night: 2}", ""), *edits)
        return Counter(name.partition("#")[0] for name in domain.world.binder.shortlists.names if "#" in name)

    assert counts() == {"hotel": 3, "area": 1, "night": 1}
    wider = counts(("wants: {pick: 1}", "wants: {pick: 2}"), ("needs: {pick: 1,", "needs: {pick: [1, 2],"))
    assert wider == {"hotel": 4, "area": 2, "night": 2}
    assert "night" not in counts(
        (":effect (and (not (start))", ":effect (and (forall (?m - night) (asked ?a ?m)) (not (start))")
    )


def test_a_dialogue_does_not_depend_on_its_batch(booking, calls):
    assert list(corpus.dialogues(pickle.loads(pickle.dumps(booking)), 70, seed=3)) == calls[:70]


def test_records_and_goal_texts_stay_short(booking, calls):
    assert sum(len(json.dumps(each, separators=(",", ":"))) for each in calls) / len(calls) < 8000
    assert len(booking.goal_text(1, calls[0]["goals"]["desk"])) < 200


def test_a_look_up_comes_before_each_answer_that_needs_one(calls):
    for dialogue in calls:
        rows = []
        for turn in dialogue["turns"]:
            assert "calls" not in turn or turn["role"] == "desk"
            rows += [
                {*call["arguments"].values(), *row.values()} for call in turn.get("calls", ()) for row in call["rows"]
            ]
            for act in act_records(turn):
                if act["name"] in ("suggest", "confirm"):
                    assert any(set(act["args"]) <= row for row in rows)


def test_verify_judges_by_the_tables(booking, calls):
    judge = booking.judge("generate")
    dialogue = next(each for each in calls if moves(each)[-2]["name"] == "confirm" and "find-venue" in str(each))
    judge.check(dialogue)
    for name, field, value in (("find-venue", "address", "1 Nowhere"), ("free", "time", "03:00")):
        changed = copy.deepcopy(dialogue)
        made = (call for turn in changed["turns"] for call in turn.get("calls", ()))
        next(call for call in made if call["name"] == name and call["rows"])["rows"][0][field] = value
        with pytest.raises(Wrong, match="does not give those rows"):
            judge.check(changed)
    for feasible in (True, False):
        lost = next(each for each in calls if each["outcome"] != "agreed" and each["feasible"] == feasible)
        judge.check(lost)
        with pytest.raises(Wrong, match="feasible"):
            judge.check({**lost, "feasible": not feasible})
    with pytest.raises(Wrong, match="must have a seed"):
        judge.check({**dialogue, "goals": {**dialogue["goals"], "desk": {"facts": [], "vector": []}}})


def test_another_domain_generates_plays_and_verifies(tmp_path):
    domain = stay()
    corpus.generate(domain, tmp_path / "g.jsonl", 60)
    agents.selfplay(domain, n=40, output=tmp_path / "s.jsonl")
    for path in (tmp_path / "g.jsonl", tmp_path / "s.jsonl"):
        assert corpus.verify(path).ok
        assert "Hôtel 23" in corpus.read_meta(path)["domain"]["files"]["hotels.csv"]
        deals = [each for each in corpus.read(path) if each["outcome"] == "agreed"]
        assert len(deals) > 5
        for each in deals:
            paid, budget = int(each["deal"]["paid"][1:]), int(holding(each["goals"]["guest"], "budget")[0][1:])
            assert each["scores"] == {"guest": budget - paid, "agent": paid / 10 + 2}
    assert stay(("Hôtel 23", "Hotel 23")).hash != domain.hash


def test_a_partner_may_name_any_venue_date_and_time(booking, calls):
    position = booking.position(calls[0]["goals"])
    assert len(position.allowed["ask-for"]) == len(booking.definition.vocabulary.members("venue"))
    venue = booking.definition.vocabulary.members("venue")[-1]
    position = position.after(Act("ask-for", venue)).after(Act("ask-date"))
    for date, time in zip(booking.scales["date"].values, booking.scales["time"].values, strict=False):
        position = position.going_on(Act("name-date", date)).after(Act("name-time", time))
        rows = booking.look_up(1, calls[0]["goals"]["desk"], "free", {"venue": venue, "date": date})
        refusal = Act("refuse", (venue, date, time))
        assert position.broken(refusal) == (f"(not (free {venue} {date} {time}))" if {"time": time} in rows else None)
        position = position.after(refusal)


class Wanderer:
    """A caller that says any move that the state allows, whatever its goal."""

    def __init__(self, domain):
        self.domain = domain

    def reply(self, view):
        position = self.domain.position({view.role: view.goal.record, "desk": {"facts": [], "vector": []}})
        for turn in view.history:
            said = [act for act in turn.acts if act.kind == "move"]
            for count, act in enumerate(said, 1):
                position = position.after(act) if count == len(said) else position.going_on(act)
        if position.speaker:
            return tuple(Act("detail:tell", each) for each in view.goal.record["details"].items())
        names = [name for name in position.allowed if name != "give-up"]
        return view.rng.choice(position.allowed[view.rng.choice(names)])


def test_the_planner_s_desk_serves_a_caller_who_names_anything(booking, tmp_path):
    agents.selfplay(booking, Wanderer(booking), n=60, output=tmp_path / "s.jsonl")
    played = list(corpus.read(tmp_path / "s.jsonl"))
    assert not [turn for each in played for turn in each["turns"] if turn["role"] == "desk" and turn.get("violation")]
    assert sum(moves(each)[-1]["name"] == "close" for each in played) > 50
    assert corpus.verify(tmp_path / "s.jsonl").ok


def swapped(folder, file, text, columns):
    shutil.copytree(bundled_domains()["booking"], folder)
    (folder / file).write_text(text, encoding="utf-8")
    yaml = (folder / "dialogue.yaml").read_text(encoding="utf-8")
    (folder / "dialogue.yaml").write_text(yaml.replace("venues.csv", file).replace("priced: price", columns), "utf-8")
    return folder


def test_a_long_table_stays_out_of_the_goal_vector(tmp_path):
    rows = "".join(f"Place {n},food{n % 9},area{n % 5},price{n % 4},{n} High Street,{n}\n" for n in range(2000))
    folder = swapped(tmp_path / "big", "big.csv", "name,food,area,price,address,phone\n" + rows, "priced: price")
    corpus.generate(folder, tmp_path / "c.jsonl", 25)
    goals = [each["goals"]["caller"] for each in corpus.read(tmp_path / "c.jsonl")]
    assert all(len(goal["vector"]) < 100 and len(goal["other_facts"]) == goal["vector"][0] for goal in goals)
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_multiwoz_s_table_takes_only_its_column_names(tmp_path, public_data):
    text = (public_data / "multiwoz" / "restaurant_db.json").read_text(encoding="utf-8")
    folder = swapped(tmp_path / "cambridge", "restaurant_db.json", text, "priced: pricerange")
    corpus.generate(folder, tmp_path / "c.jsonl", 50)
    assert corpus.verify(tmp_path / "c.jsonl").ok


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            (
                "(not (offered the-grand))",
                "(exists (?h - hotel) (forall (?a - area ?n - night) (imply (asked ?a ?n) (in ?h ?a))))",
            ),
            "searches every hotel by 'asked'",
        ),
        ((":effect (offered ?h)", ":effect (forall (?g - hotel) (rejected ?g))"), "for every hotel"),
        (("(paid ?r) (settled) (over)", "(paid ?r) (when (parking ?h) (settled)) (over)"), "differs between scenarios"),
        (("hotel: 3,", "hotels: 3,"), "'hotels' is not a type"),
        (("file: hotels.csv", "file: ../hotels.csv"), "no file '../hotels.csv' inside"),
        (("file: hotels.csv", "file: hotels.xlsx"), "is a workbook"),
        (("file: hotels.csv", "file: hotels.csv, known-to: agent"), "private to agent"),
        (("within: at-most", "within: below"), "an order is"),
    ],
)
def test_what_stand_ins_cannot_do_is_refused(edit, message):
    with pytest.raises(ForetalkError, match=rf"(dialogue.yaml|domain.pddl):\d+: .*{message}"):
        stay(edit)
