"""The models that learn from acts: what they count, what they point at, and how they play."""

import dataclasses
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from foretalk.agents import selfplay
from foretalk.agents.neural import NeuralAgent, load_data, train
from foretalk.agents.neural.models.acts.counting import count_schema
from foretalk.agents.neural.models.acts.examples import scripted
from foretalk.agents.neural.models.acts.goals import Goals, Stakes
from foretalk.agents.neural.models.acts.grammar import START, Move
from foretalk.agents.neural.models.acts.pointing import Pointers
from foretalk.agents.neural.models.acts.steps import act_of, moves_of, owed
from foretalk.agents.neural.models.acts.wording import Script, Wording
from foretalk.agents.neural.user import generated_data
from foretalk.corpus import generate
from foretalk.domains import asides, load_task
from foretalk.domains.reserved import BENCH_SEED
from foretalk.domains.view import Goal, Speech, Turn, View
from foretalk.planner import Act, ForetalkError

CHATTY = Path(__file__).parents[2] / "benchmarks" / "chatty"
TINY = {"hidden": 8, "embedding": 8, "batch_size": 4}


def forbidden(*_):
    raise AssertionError("an agent reads no options")


def asked(text, free, act=None, options=forbidden):
    vector = tuple(int(fact == f"(guest-free {free})") for fact in load_task(CHATTY).vectors["guest"])
    return View("guest", "", Goal((), vector, forbidden), (Turn("host", text, act),), (), 1, options)


@pytest.fixture(scope="module")
def booking():
    return generated_data(load_task("booking"), 40, 1)


@pytest.fixture(scope="module")
def lookahead(tmp_path_factory):
    data, settings = generated_data(load_task(CHATTY), 400, 1), {"hidden": 32, "embedding": 16, "learning_rate": 0.015}
    return train(
        "lookahead", data, tmp_path_factory.mktemp("lookahead"), steps=150, settings=settings, plot=False
    ).folder


def test_a_turns_steps_leave_out_asides_and_the_values_of_details():
    turn = [asides.GREET, Act(asides.TELL, ("name", "Ann")), Act("book", ("ritz",))]
    tell, book = moves_of(0, turn)
    assert (tell, book) == (Move(0, "detail:tell name", ()), Move(0, "book", ("ritz",)))
    assert (act_of(tell, {"name": "Zoë"}), act_of(tell, {})) == (Act(asides.TELL, ("name", "Zoë")), None)


def test_a_question_and_a_wrong_read_back_are_answered_first():
    heard = [Act(asides.READ_BACK, ("name", "Anne")), Act(asides.READ_BACK, ("people", "2")), asides.QUESTION]
    assert owed(heard, {"name": "Ann", "people": "2"}) == [asides.ANSWER, Act(asides.CORRECT, ("name", "Ann"))]


def test_an_offer_is_worth_its_points_above_the_worst_deal_and_an_open_issue_its_best():
    goals = Goals({"a": [], "b": []}, Stakes(issues={"pay": ["1", "2"], "start": ["May", "June"]}))
    row = goals.row("a", [], {"points": {"pay": {"1": 10, "2": 40}, "start": {"May": 10, "June": 0}}, "walk_away": 30})
    moves = [START, Move(0, "offer", ("1", "May")), Move(0, "offer", ("?", "June")), Move(0, "trade", ("pay", "start"))]
    assert [*row @ goals.offered(moves), row[-1]] == [0, 0.25, 0.75, 0, 0.5]


@pytest.mark.parametrize("name", ["booking", "casino", "job", "campsite"])
def test_a_sketch_with_its_own_phrases_is_the_text_again(name):
    data = generated_data(load_task(name), 25, 2)
    wording = Wording.model_validate(count_schema(data, 1).extra["wording"])
    assert bool(wording.literal) == (name == "casino")
    for dialogue in data.train:
        for script, turn in scripted(dialogue, {role: number for number, role in enumerate(data.roles)}):
            pieces = wording.pieces(script, turn)
            assert "".join(token for piece in pieces for token in piece.tokens).strip() == turn.record["text"]
            assert all(script.slots()[piece.slot] == piece.value for piece in pieces if piece.slot)


def test_the_writer_has_no_words_for_a_rows_facts_and_copies_a_new_name(booking):
    schema = count_schema(booking, 1)
    wording = Wording.model_validate(schema.extra["wording"])
    written = {token.strip().casefold() for token in schema.tokens[: wording.spoken]}
    foods = {
        row["food"]
        for each in booking.train
        for turn in each["turns"]
        for call in turn.get("calls", ())
        for row in call["rows"]
        if "food" in row
    }
    assert foods and not foods & written
    script = Script(0, (Act(asides.TELL, ("first_name", "Xiomé")),), {"first_name": "Xiomé"})
    sketch = [" It's", " [detail:tell first_name 0]", "."]
    assert wording.fill(sketch, script, random.Random(0)) == "It's Xiomé."
    assert wording.is_usual(sketch, script) and not wording.is_usual(sketch[::2], script)


def test_pointers_find_where_values_come_from_and_lead_back_to_them(booking):
    pointers = Pointers.learn(booking.task, booking.train)
    assert pointers.sources["1 confirm"] == ["venue:same", "date:same", "time:same"]
    assert pointers.sources["0 name-time"] == ["time:fact/accepts-time/"]
    assert pointers.sources["1 suggest"] == ["venue:row/find-venue/"]
    found = [
        (chosen := side.as_chosen(move)) and tuple(map(side.value, chosen.args)) == move.args
        for dialogue in booking.validation
        for side, move in pointers.replay(booking.task, dialogue)
    ]
    assert False not in found and found.count(True) > 0.9 * len(found)


def test_what_a_look_up_gives_is_a_fact_that_tells_a_confirmation_from_a_refusal(booking):
    pointers = Pointers.learn(booking.task, booking.train)
    pointers = pointers.with_facts([Move(1, "confirm", ("venue:same", "date:same", "time:same"))])
    (free,) = [at for at, fact in enumerate(pointers.facts) if fact.startswith("(rows/") and "/time " in fact]
    signs = {
        (move.name, int(side.signs()[free]))
        for dialogue in booking.train
        for side, move in pointers.replay(booking.task, dialogue)
        if move.name in ("confirm", "offer-time")
    }
    assert signs == {("confirm", 1), ("offer-time", -1)}


@pytest.mark.parametrize(
    ("model", "name"),
    [("foresight", "casino"), ("lookahead", "campsite"), pytest.param("seq2seq", "booking", marks=pytest.mark.slow)],
)
def test_with_the_check_even_an_untrained_model_opens_with_an_option_and_offers_enough(model, name, tmp_path):
    data, said = generated_data(load_task(name), 30, 1), []
    folder = train(model, data, tmp_path, steps=2, settings=TINY, plot=False).folder
    agent = pickle.loads(pickle.dumps(NeuralAgent(folder, data.task, check=True, temperature=1)))

    class Unworded:
        def reply(self, view):
            steps = [act for act in agent.reply(view).acts if act.kind != "aside"]
            said.append((view.goal.more, view.options, steps))
            return tuple(steps) or asides.ACKNOWLEDGE

    for role in data.roles:
        assert not selfplay(data.task, Unworded(), "planner", role=role, n=3, max_turns=6).errors
    assert len(said) == agent.counts["turns"] > 5
    for goal, options, steps in said:
        assert all(act in options for act in steps[:1] if act.kind == "move" and "points" not in goal)
        assert all(act in options for act in steps if act.name == "accept")
        for offer in (act for act in steps if act.name == "offer"):
            points = zip(goal["points"].values(), offer.args, strict=True)
            assert sum(each.get(value, max(each.values())) for each, value in points) >= goal["walk_away"]


def test_lookahead_looks_up_the_day_that_was_named_in_any_wording(lookahead):
    agent, proposal = NeuralAgent(lookahead), Act("propose", ("friday",))
    yes, no = ("Yes, friday suits me.", "That works."), ("Sorry, I'm busy on friday.", "No, not then.")
    for text, act in (("How about friday?", None), ("Shall we say the day before the weekend?", proposal)):
        assert agent.reply(asked(text, "friday", act)) in yes
        assert agent.reply(asked(text, "monday", act)) in no


def test_the_check_draws_again_from_the_options_and_counts_it(lookahead):
    (refusal,) = [a.name for a in load_task(CHATTY).actions(1) if "No, not then." in a.examples]
    user, only = NeuralAgent(lookahead, check=True), (Act(refusal, ("friday",)),)
    reply = user.reply(asked("How about friday?", "friday", options=lambda: only))
    assert isinstance(reply, Speech) and reply.acts == only
    assert (user.counts["turns"], user.counts["resampled"]) == (1, 1)


def test_asides_do_not_change_what_it_says(lookahead):
    agent, plain = NeuralAgent(lookahead), asked("How about friday?", "friday", Act("propose", ("friday",)))
    between = Turn.of("guest", "Sorry?", [asides.ASK_AGAIN]), Turn.of("host", "Friday.", [asides.REPEAT])
    assert agent.reply(dataclasses.replace(plain, history=(*plain.history, *between))) == agent.reply(plain)


def test_lookahead_expects_its_own_reply_and_then_the_end(lookahead, capsys):
    view = asked("How about friday?", "friday")
    NeuralAgent(lookahead, show=True).reply(view)
    ((own,),) = NeuralAgent(lookahead).model.expected([view])
    assert capsys.readouterr().err == f"  (guest expects: {own})\n"


@pytest.mark.parametrize("preset", ["goal", "goal+state", "goal+look", "goal+look+state"])
def test_each_baseline_has_its_own_terms(preset, restaurant_corpus, tmp_path):
    trained = train("lookahead", restaurant_corpus, tmp_path, n=8, steps=1, preset=preset, settings=TINY, plot=False)
    figures = trained.card.progress.best.figures
    assert trained.card.settings["lookup"] and np.isfinite(list(figures.values())).all()
    assert ("ahead" in figures, "state" in figures) == ("look" in preset, "state" in preset)


def test_look_ups_are_the_default_only_with_acts_and_no_setting_of_the_other_form(restaurant_corpus, tmp_path):
    def looks_up(data, **settings):
        trained = train("seq2seq", data, tmp_path, steps=1, settings={**TINY, **settings}, force=True, plot=False)
        return trained.card.settings["lookup"]

    data = load_data(restaurant_corpus, n=8)
    assert (looks_up(data), looks_up(data, partner=True)) == (True, False)
    for turn in (turn for dialogue in data.train for turn in dialogue["turns"]):
        turn.pop("acts", None)
        turn["act"] = None
    assert not looks_up(data)
    with pytest.raises(ForetalkError, match="lookup=true needs a corpus in which both roles' turns have acts"):
        looks_up(data, lookup=True)


def test_training_leaves_out_the_scenarios_of_bench_unless_asked(tmp_path):
    generate("campsite", tmp_path / "a.jsonl", 120, seed=BENCH_SEED)
    how = {"steps": 1, "settings": TINY, "plot": False}
    kept = train("seq2seq", tmp_path / "a.jsonl", tmp_path / "all", keep_reserved=True, **how).card.data.dialogues
    left = train("seq2seq", tmp_path / "a.jsonl", tmp_path / "some", **how).card.data.dialogues
    assert kept == 108 and 0 < left <= 8
    assert train("seq2seq", tmp_path / "a.jsonl", tmp_path / "some", resume=True, **how).card.data.dialogues == left


@pytest.mark.slow
def test_lookahead_plays_both_roles_of_restaurant_large_from_the_text_alone(tmp_path):
    task = load_task("restaurant-large")
    folder = train("lookahead", generated_data(task, 2000, 1), tmp_path, steps=400, plot=False).folder
    for role in task.roles:
        result = selfplay(task, NeuralAgent(folder, hearing="own"), "planner", role=role, n=100, seed=9)
        assert result.valid >= 0.9 * result.feasible
