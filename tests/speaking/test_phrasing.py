"""Templates, the wording of any turn, and reading it back."""

import random

import pytest
from samples import lift

from foretalk import corpus
from foretalk.domains import load_domain
from foretalk.domains.asides import ANSWER, ASIDES, ASK, CORRECT, QUESTION, READ_BACK, REPEAT, TELL
from foretalk.domains.details.responding import respond
from foretalk.domains.details.rules import NOTHING_TOLD, Told
from foretalk.domains.speaking.parsing import Match, TurnMatcher
from foretalk.domains.view import Goal, Turn, View
from foretalk.planner import Act, ForetalkError

BOOKING = load_domain("booking")
OWN = {"people": "4", "first_name": "Ada", "last_name": "O'Neil", "phone": "0117 496 0123"}
CONFIRM = Act("confirm", (BOOKING.phrasing.members("venue")[0], "2027-03-05", "19:30"))
OFFER = '["I could drive you on {d}.", "Do you want a lift on {d}?"]'


def tell(name, value=None, act=TELL):
    return Act(act, (name, value or OWN[name]))


def with_sections(text, *edits):
    return lift(("words:", f"{text}\nwords:"), *edits)


def texts(domain, action):
    turns = (turn for dialogue in corpus.dialogues(domain, 300) for turn in dialogue["turns"])
    return {turn["text"] for turn in turns if turn["act"] and turn["act"]["name"] == action}


@pytest.mark.parametrize("role", [0, 1])
def test_any_acts_are_worded_and_read_back(role):
    phrasing, rng = BOOKING.phrasing, random.Random(role)
    matcher, known = TurnMatcher(phrasing, role), {name: [value] for name, value in OWN.items()}
    others = [aside for aside in ASIDES if aside != REPEAT]
    others += [tell(name, act=act) for name in OWN for act in ([READ_BACK] if role else [TELL, CORRECT])]
    others += [Act(ASK, (name,)) for name in OWN if role]
    for _ in range(400):
        moves = [
            Act(action, tuple(rng.choice(phrasing.members(kind)) for _, kind in phrasing.parameters[action]))
            for action in rng.sample(sorted(phrasing.says(role)), rng.randrange(3))
        ]
        acts = moves + rng.sample(others, rng.randrange(not moves, 4))
        rng.shuffle(acts)
        text, spans = phrasing.say(role, acts, rng.getrandbits(64))
        assert any(
            len(reading) == len(acts)
            and all(map(Match.fits, reading, acts))
            and sorted(span for match in reading for span in match.spans) == sorted(spans)
            for reading in matcher.readings(text, known)
        ), (text, acts)


def test_a_worded_turn_avoids_the_speakers_earlier_sentences():
    history = []
    for _ in range(12):
        history.append(Turn.of("desk", BOOKING.phrasing.say(1, [Act("ask-time")], 0, history).text, [Act("ask-time")]))
    assert len({turn.text for turn in history}) == 12


def test_saying_again_what_is_on_the_table_is_no_new_move():
    offer, domain = Act("offer", ("tue",)), lift()
    text, spans = domain.phrasing.say(0, [REPEAT], 5, [Turn.of("driver", "Tuesday?", [offer])])
    assert "Tuesday" in text
    assert not spans
    assert TurnMatcher(domain.phrasing, 0).readings(text) == [(Match(REPEAT.name, (), ()),)]


def test_a_name_is_guessed_only_where_nothing_else_fits():
    def read(text):
        return [[match[:2] for match in each] for each in TurnMatcher(BOOKING.phrasing, 0).readings(text, guess=True)]

    assert read("Seven.") == [[(TELL, ("people", "7"))]]
    assert read("I'm Zoë Ng.") == [[(TELL, ("first_name", "Zoë")), (TELL, ("last_name", "Ng"))]]
    assert not read("I'm very late.")


def test_phrases_nest_take_parameters_and_can_be_capitalised():
    domain = with_sections(
        'phrases: {day: ["on {d}", "this {d}"], lift: ["{maybe |}a lift {day}"]}',
        (OFFER, '"{^lift}{please}?"'),
        ("{pick: [1, 3]}", "{one-of: [mon]}"),
    )
    starts, days, ends = ("Maybe a", "A"), ("on", "this"), ("", ", please")
    assert texts(domain, "offer") == {f"{a} lift {b} Monday{c}?" for a in starts for b in days for c in ends}


def test_a_form_fits_its_value_and_the_span_leaves_out_its_frame():
    domain = with_sections(
        'forms: {day: {when: {any: "on {it} morning", mon: tomorrow}}}', (OFFER, '"I drive {d.when}."')
    )
    turns = [each["turns"][0] for each in corpus.dialogues(domain, 100)]
    marked = {turn["text"]: turn["text"][turn["spans"][0]["start"] : turn["spans"][0]["end"]] for turn in turns}
    assert marked["I drive tomorrow."] == "tomorrow"
    assert marked["I drive on Tuesday morning."] == "Tuesday"


def test_a_template_can_depend_on_the_move_before():
    domain = lift(("      leave:", '      offer after pass: "Then what about {d}?"\n      leave:'))
    for dialogue in corpus.dialogues(domain, 100):
        offers = [turn["text"] for turn in dialogue["turns"] if turn["act"]["name"] == "offer"]
        assert [text.startswith("Then what") for text in offers] == [False] + [True] * (len(offers) - 1)


def test_a_hiker_gives_a_reason_that_fits():
    assert {"the ice" in text for text in texts(load_domain("campsite"), "insist") if "ankle" in text} == {True}


@pytest.mark.parametrize(
    ("sections", "template", "problem"),
    [
        ("phrases: {a: '{b}', b: '{a}'}", "{a}", "phrase 'a' uses itself"),
        ("phrases: {greeting: Hi}", "{greting} {d}", "did you mean 'greeting'"),
        ("phrases: {a: ['', x]}", "{a}", "blank"),
        ("phrases: {" + ", ".join(f"p{n}: '{f'{{p{n + 1}}}' * 9}'" for n in range(8)) + ", p8: x}", "{p0}", "limit"),
        ("", "{d.name}", "'day' has no column or form 'name'"),
        ("forms: {day: {why: {mon: x}}}", "{d}", "says nothing for 'thu'"),
        ("forms: {day: {why: {any: x}}}", "{d}", "holds {it} once"),
        ("forms: {days: {why: {any: '{it}'}}}", "{d}", "did you mean 'day'"),
        ("details: {n: {of: ridr, from: 1 to 3}}", "{d}", "did you mean 'rider'"),
        ("details: {n: {of: rider}}", "{d}", "exactly one of 'from' and 'fake'"),
        ("details: {n: {of: rider, fake: firstname}}", "{d}", "did you mean 'first_name'"),
        ("details: {n: {of: rider, from: days}}", "{d}", "did you mean 'day'"),
        ("details: {n: {of: rider, from: day, needed-by: ofer}}", "{d}", "did you mean 'offer'"),
        ("details: {n: {of: rider, from: day, weights: {fri: 2}}}", "{d}", "'fri' is not a value"),
        ("details: {n: {of: driver, from: day}}", "{d} {n}", "needs a wording that names no detail"),
        ("personas: {rider: {mood: sad}}", "{d}", "no trait 'mood'"),
        ("personas: {rider: {manner: chaty}}", "{d}", "did you mean 'chatty'"),
        ("personas: yes", "{d}", "'all'"),
    ],
)
def test_a_mistake_is_named_with_its_line(sections, template, problem):
    with pytest.raises(ForetalkError, match=r"^dialogue\.yaml:\d+: ") as caught:
        with_sections(sections, (OFFER, f'"{template}"'))
    assert problem in str(caught.value)


@pytest.mark.parametrize(
    ("key", "problem"),
    [
        ("offer + take", "'take' is not an action that this role says"),
        ("offer after pas", "did you mean 'pass'"),
        ("offer before pass", "is no key"),
        ("aside:great", "did you mean 'aside:greet'"),
        ("detail:ask name", "details that the other side knows"),
        ("detail:tell", "must name a detail"),
    ],
)
def test_a_wrong_key_is_named(key, problem):
    with pytest.raises(ForetalkError, match=problem):
        lift(("      leave:", f"      {key}: Well.\n      leave:"))


@pytest.mark.parametrize(
    ("role", "state", "acts", "code", "broke"),
    [
        (0, {}, [tell("phone", "(0117) 4960123"), tell("last_name", "o'neil")], None, None),
        (0, {}, [tell("people", "5")], None, "(people 4)"),
        (0, {}, [tell("people", "5"), tell("people", act=CORRECT)], None, None),
        (0, {}, [tell("people", "11")], "wrong-detail", None),
        (0, {}, [Act(ASK, ("people",))], "wrong-detail", None),
        (1, {}, [tell("people")], "wrong-detail", None),
        (1, {}, [tell("people", act=READ_BACK)], "needs-detail", None),
        (1, {"people": "4"}, [CONFIRM], "needs-detail", None),
        (1, OWN, [tell("people", "5", READ_BACK), CONFIRM], None, "(people 4)"),
        (1, OWN, [tell("people", act=READ_BACK), CONFIRM], None, None),
    ],
)
def test_the_rules_of_details(role, state, acts, code, broke):
    ruling = BOOKING.details.hear(Told(state), role, acts, {} if role else OWN)
    assert (ruling.why and ruling.why["code"], ruling.broke) == (code, broke)
    assert not NOTHING_TOLD.state


@pytest.mark.parametrize(
    ("role", "heard", "moves", "reply"),
    [
        (0, [Act(ASK, ("phone",)), QUESTION], [], [ANSWER, tell("phone")]),
        (0, [tell("people", "5", READ_BACK), CONFIRM], [Act("close")], [tell("people", act=CORRECT), Act("close")]),
        (1, [tell("people"), tell("phone")], [CONFIRM], [Act(ASK, ("first_name",)), Act(ASK, ("last_name",))]),
        (1, list(map(tell, OWN)), [CONFIRM], [CONFIRM]),
    ],
)
def test_the_planner_answers_what_it_heard(role, heard, moves, reply):
    goal = Goal((), (), str, {} if role else {"details": OWN})
    view = View(BOOKING.roles[role], "", goal, (Turn.of(BOOKING.roles[1 - role], "", heard),), (), 0, tuple)
    assert list(respond(BOOKING.details, role, view, moves)) == reply
