import copy
import json
import math
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from unicodedata import normalize

import numpy as np
import pytest
from babi_samples import KNOWLEDGE, write_task

pytest.importorskip("sacrebleu")

import sacrebleu
import torch

from foretalk import agents, corpus
from foretalk.agents.neural import load_data, load_model, train
from foretalk.agents.neural.experiments.babi import renamed
from foretalk.agents.neural.models.responders.beam import beam_search
from foretalk.agents.neural.models.responders.lexicon import learn_lexicon
from foretalk.agents.neural.models.responders.sources import Batch
from foretalk.agents.neural.models.responders.talks import Exchange, Talk, talks
from foretalk.agents.neural.models.responders.tracking import NONE, Tracker
from foretalk.agents.neural.models.sides import Side
from foretalk.agents.neural.models.vocabulary import END, ME, SPECIALS, Vocabulary
from foretalk.agents.neural.responders import Conversation, evaluate
from foretalk.agents.neural.responders.evaluation import evaluate_model
from foretalk.agents.neural.responders.scores import score
from foretalk.planner import ForetalkError

TINY = {"hidden": 16, "embedding": 8, "batch_size": 4, "beam": 1, "optimizer": "adamw"}
VARIANTS = [
    ("pointer", {}),
    ("transformer", {}),
    ("transformer", {"copying": False, "layers": 1}),
    ("rnn", {}),
    ("rnn", {"cell": "lstm", "layers": 2, "attention": "concat", "teacher_forcing": 0.5}),
    ("rnn", {"cell": "rnn", "bidirectional": False, "attention": "none", "match_features": False}),
    ("rnn", {"attention": "general", "copying": False, "summed": True}),
]


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_task(tmp_path_factory.mktemp("inns"))


@pytest.fixture(scope="module")
def tst(task):
    return task.with_name("inns-tst.txt")


@pytest.fixture(scope="module")
def pointer(task):
    settings = {"hidden": 32, "embedding": 16, "batch_size": 8, "dropout": 0, "learning_rate": 0.01, "hiding": 0.5}
    return train("pointer", task, task.with_name("pointer"), steps=300, settings=settings, plot=False).folder


@pytest.fixture(scope="module", params=VARIANTS, ids=str)
def variant(request, task, tmp_path_factory):
    name, settings = request.param
    folder = tmp_path_factory.mktemp("variant")
    return load_model(train(name, task, folder, n=12, steps=3, settings={**TINY, **settings}, plot=False).folder).model


def test_training_finds_the_files_beside_and_learns_words_from_training_alone(task, tmp_path):
    for name in ("trn", "kb"):
        shutil.copy(task.with_name(f"inns-{name}.txt"), tmp_path)
    (tmp_path / "inns-dev.txt").write_text("1 zebra zebra\tzebra zebra\n")
    data = load_data(tmp_path / "inns-trn.txt")
    assert (len(data.train), len(data.validation), data.knowledge) == (60, 1, KNOWLEDGE)
    for name in ("pointer", "rnn"):
        trained = train(name, data, tmp_path / name, steps=1, settings=TINY, plot=False)
        assert "zebra" not in trained.card.learnt.model_dump_json()


def test_pointer_learns_a_new_task_and_copies_what_it_never_saw(pointer, tst):
    model, dialogues = load_model(pointer).model, list(corpus.read(tst))
    assert evaluate_model(model, dialogues).scores.per_turn == 1
    scores, predictions = evaluate_model(model, renamed(dialogues, KNOWLEDGE))
    assert scores.per_turn == 1 and re.fullmatch(r"api_call unseen\d+ unseen\d+", predictions[2])


def test_with_no_row_to_point_at_pointer_names_a_fitting_one(pointer):
    model = load_model(pointer).model
    talk = Talk(Side("system", (), ()), (Exchange((), "a red inn , no a blue one , in lima"), Exchange((), "cairo")))
    sketch = model.tracker.plain["Try inn_red_oslo_a in oslo"].tokens
    replies = [model._worded(sketch, model._spelt(sketch, [NONE] * 2, model.tracker.track(talk), at)) for at in (0, 1)]
    assert replies == ["Try inn_blue_lima_a in lima", "Try inn_blue_cairo_a in cairo"]


def test_a_reply_depends_on_nothing_that_follows(variant, tst):
    """Its loss is the same when the talk ends with it, and its decoded text when it and all after it are changed."""
    whole, other = list(talks(corpus.read(tst)))[:2]
    cuts = range(len(whole.exchanges))
    with torch.inference_mode():
        parts = [variant.loss([variant.example(whole._replace(exchanges=whole.exchanges[: at + 1]))]) for at in cuts]
        changed = [
            whole._replace(
                exchanges=(*whole.exchanges[:at], whole.exchanges[at]._replace(reply="x lima"), *other.exchanges)
            )
            for at in cuts
        ]
        replies, *after = variant.respond([whole, *changed])
        alone = variant.respond([whole._replace(exchanges=whole.exchanges[:4], first=3)])
        both, second = (variant.loss([variant.example(each) for each in some]) for some in ([whole, other], [other]))
    assert [texts[at] for at, texts in enumerate(after)] == replies and alone == [replies[3:4]]
    sums = [float(each.value) * each.weight for each in (*parts, second, both)]
    assert sums[:-2] == sorted(sums[:-2]) and sums[-3] + sums[-2] == pytest.approx(sums[-1], rel=1e-4)


def test_decoding_step_by_step_gives_the_chances_of_training(variant, tst):
    talk = next(talks(corpus.read(tst)))
    talk = talk._replace(exchanges=talk.exchanges[:2], first=1)
    if not hasattr(variant, "encode"):
        pytest.skip("pointer's decoder is checked by what it learns")
    with torch.inference_mode():
        batch = Batch([variant.example(talk)], variant.device)
        step, _, state = variant._stepper(batch, *variant._encoded(batch), np.arange(1))
        surprise = 0.0
        for token, target in zip(*batch.gold(), strict=True):
            chances, state = step(token[None], state)
            assert float(chances.exp().sum()) == pytest.approx(1, abs=1e-4)
            surprise -= float(chances[0, target])
        loss = variant.loss(batch.sources)
    assert surprise == pytest.approx(float(loss.value) * loss.weight, rel=1e-3)


def test_a_trained_pointer_s_predictions_ignore_the_true_reply_and_the_future(pointer, tst):
    model, dialogues = load_model(pointer).model, list(corpus.read(tst))[:4]
    for count in (3, 4, 5):
        cut = copy.deepcopy(dialogues)
        for dialogue in cut:
            del dialogue["turns"][2 * count :]
            dialogue["turns"][-1]["text"] = "Try inn_red_oslo_a in lima"
        expected = [dialogue["turns"][2 * count - 1]["text"] for dialogue in dialogues]
        assert evaluate_model(model, cut).predictions[count - 1 :: count] == expected


def test_beam_search_finds_the_likeliest_text_where_greed_does_not():
    table = torch.full((9, 9), 1e-9)
    for before, after, chance in (
        (ME, 5, 0.6),
        (ME, 6, 0.4),
        (5, 7, 0.55),
        (5, 8, 0.45),
        *((x, END, 1) for x in (6, 7, 8)),
    ):
        table[before, after] = chance
    for width, expected in ((1, (5, 7)), (3, (6,))):
        found = beam_search(lambda tokens, state: (table[tokens].log(), state), torch.tensor([ME, ME]), (), width)
        assert [found.tokens[best] for best in found.best()] == [expected] * 2


def test_the_lexicon_learns_values_and_other_words_for_them():
    def talk(*pairs):
        return Talk(Side("system", (), ()), tuple(Exchange((), *pair) for pair in pairs))

    learnt = [
        talk((f"{word} please", f"so {value} then"))
        for word, value in (("crimson", "red"), ("pink", "pink"), ("blue", "blue"))
    ]
    learnt += [
        talk(("hello please", "red or blue"), (f"{size} beds", f"booked {size}")) for size in ("two", "six", "ten")
    ]
    lexicon = learn_lexicon(learnt * 5, KNOWLEDGE)
    assert lexicon.fixed == ["red or blue"]
    assert lexicon.words["crimson"] == ("red", "R_colour") and lexicon.words["pink"] == ("pink", "R_colour")
    assert lexicon.words.keys() == {"crimson", "pink", "two", "six", "ten"}
    assert len({lexicon.words[size].kind for size in ("two", "six", "ten")}) == 1
    assert [piece.term.value for piece in lexicon.read("INN red oslo a, Lima!") if piece.term] == [
        "inn_red_oslo_a",
        "lima",
    ]


def test_what_replies_keep_stating_fills_a_gap_in_a_row_but_never_overrules_it():
    said = ["Try inn_red_oslo_a in lima", "Try inn_red_oslo_b in lima"] * 3
    talk = Talk(Side("system", (), ()), tuple(Exchange((), "hello", reply) for reply in said))
    lexicon = learn_lexicon([talk], {**KNOWLEDGE, "inn_red_oslo_b": {"R_colour": "red"}})
    assert lexicon.corrections == {"inn_red_oslo_b": {"R_town": "lima"}}
    tracker = Tracker(lexicon, Vocabulary(list(SPECIALS)))
    tracked = tracker.track(talk._replace(exchanges=(Exchange(("inn_red_oslo_b R_town oslo",), "hello"),)))
    assert tracked.values[tracked.rows.cells[0, tracker.kinds["R_town"]]] == "oslo"


def test_what_pointer_says_of_a_name_is_in_its_row_whatever_was_wished_or_learnt(pointer):
    model = load_model(pointer).model
    model.lexicon.corrections["inn_red_oslo_a"] = {"R_town": "lima", "R_fax": "learnt"}
    model.use_knowledge({"inn_red_oslo_a": {"R_town": "cairo", "R_pool": "yes"}})
    tracked = model.tracker.track(Talk(Side("system", (), ()), (Exchange((), "is inn_red_oslo_a in lima"),)))
    name, wish = map(tracked.values.index, ("inn_red_oslo_a", "lima"))
    sketch = model.tracker.plain["Try inn_red_oslo_a in oslo"].tokens
    assert model._spelt(sketch, [name, wish], tracked, 0) == ["inn_red_oslo_a", "cairo"]
    assert model.tracker.named_row(tracked, 0, name) == {"name": "inn_red_oslo_a", "R_town": "cairo"}


@pytest.mark.parametrize(("saved", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_is_the_same_however_its_accents_are_encoded(pointer, tmp_path, saved, typed):
    (tmp_path / "kb.txt").write_bytes(normalize(saved, "1 café R_colour pink\n1 café R_town málaga\n").encode())
    conversation = Conversation(pointer, tmp_path / "kb.txt")
    conversation.open(), conversation.say("a pink inn please")
    assert conversation.say(normalize(typed, "in málaga"))[1:] == ["[1 found: café]", "Try café in málaga"]


def test_scores():
    pairs = [[("in oslo", "in oslo"), ("red lima", "red cairo")], [("good day to you", "good day to you")]]
    scores = score([], pairs, KNOWLEDGE, 0.0)
    assert (scores.per_turn, scores.per_dialog, scores.entity_f1) == (2 / 3, 1 / 2, 2 * 2 / 6)


def test_evaluate(foretalk, pointer, tst, tmp_path):
    data = tmp_path / "data.txt"
    data.write_text(tst.read_text().replace("you are welcome", "farewell", 3))
    command = ("evaluate", pointer, "--data", data, "--predictions", "out.txt")
    found = json.loads(foretalk(*command, "--json").stdout)
    true = [line.split("\t")[1].strip() for line in data.read_text().splitlines() if "\t" in line]
    predicted = (tmp_path / "out.txt").read_text().splitlines()
    assert predicted == [text.replace("farewell", "you are welcome") for text in true]
    assert (found["per_turn"], found["per_dialog"]) == ((len(true) - 3) / len(true), 0.7)
    assert found["bleu"] == pytest.approx(sacrebleu.corpus_bleu(predicted, [true]).score)
    assert found["entity_f1"] == 1 and 0 < found["loss"] < math.inf
    assert "--force" in foretalk(*command, ok=False).stderr
    assert "Right per turn" in foretalk(*command, "--force").stdout
    assert "the data itself" in foretalk(*command[:-1], data, "--force", ok=False).stderr


def test_what_evaluate_refuses(pointer, restaurant_corpus, tst, tmp_path):
    (long := tmp_path / "long.txt").write_text("".join(f"{number} hi\thello\n" for number in range(1, 402)))
    (empty := tmp_path / "empty.txt").touch()
    for data, options, message in (
        (restaurant_corpus, {}, "is of 'restaurant', but .* learnt 'dialog-babi'"),
        (long, {}, r"long\.txt: dialogue 'long-0' has 401 replies, past the limit of 400"),
        (empty, {}, "holds no reply"),
        (tst, {"role": "user"}, "no replies of the role 'user'"),
        (tst, {"heatmaps": tmp_path / "maps", "dialogue": 11}, "no dialogue 11"),
    ):
        with pytest.raises(ForetalkError, match=message):
            evaluate(pointer, data, **options)


def test_heat(variant, tst):
    talk = next(talks(corpus.read(tst)))
    if variant.has_heat:
        with torch.inference_mode():
            heat = variant.heat(talk._replace(exchanges=talk.exchanges[:4]))
        assert heat.words == talk.exchanges[3].reply.split()
        assert heat.weights.shape == (4, len(heat.sources))
        assert np.allclose(heat.weights.sum(1), 1, atol=1e-4) or variant.settings.attention == "none"


def test_heat_maps(pointer, tst, tmp_path):
    (data := tmp_path / "one.txt").write_text("1 <SILENCE>\tGood day .\n2 a $x^$ inn please\tWhich town?")
    evaluate(pointer, data, heatmaps=tmp_path / "maps")
    assert [path.read_bytes()[:4] for path in (tmp_path / "maps").iterdir()] == [b"\x89PNG"] * 2
    with pytest.raises(ForetalkError, match="--force"):
        evaluate(pointer, data, heatmaps=tmp_path / "maps")
    talk = next(talks(corpus.read(tst)))
    with torch.inference_mode():
        heat = load_model(pointer).model.heat(talk._replace(exchanges=talk.exchanges[:4]))
    assert [heat.sources[at] for at in heat.weights.argmax(1)[:2]] == ["(written)", f"row {heat.words[1]}"]


def test_chat_answers_api_calls_from_the_knowledge_base(foretalk, pointer, tmp_path):
    said = foretalk("chat", pointer, "-o", "chat.jsonl", input="a Blue inn please\nin lima\nits fax\n/quit\n").stdout
    assert "system: Good day ." in said and "system: api_call blue lima\n" in said and "[3 found" in said
    assert f"That is {KNOWLEDGE[re.search(r'Try (inn_blue_lima_.) in lima', said)[1]]['R_fax']}" in said
    (dialogue,) = corpus.read(tmp_path / "chat.jsonl")
    assert len(dialogue["turns"][6]["results"]) == 9
    assert "you are the user" in foretalk("chat", "dialog-babi", ok=False).stderr

    (tmp_path / "kb.txt").write_text("1 ritz R_colour pink\n1 ritz R_town rome\n")
    conversation = Conversation(pointer, tmp_path / "kb.txt")
    assert (conversation.open(), conversation.say("a pink inn please")) == (["Good day ."], ["Which town?"])
    assert conversation.say("in rome") == ["api_call pink rome", "[1 found: ritz]", "Try ritz in rome"]


@pytest.mark.parametrize("name", ["pointer", "rnn", "transformer", "seq2seq"])
def test_a_generated_corpus(name, restaurant_corpus, tmp_path):
    settings = {key: TINY[key] for key in ("hidden", "embedding")} if name == "seq2seq" else TINY
    folder = train(name, restaurant_corpus, tmp_path / "model", n=10, steps=2, settings=settings, plot=False).folder
    (dialogue,) = corpus.select(restaurant_corpus, 1)
    both = evaluate(folder, restaurant_corpus, n=1).predictions
    assert len(both) == len(dialogue["turns"])
    assert evaluate(folder, restaurant_corpus, n=1, role=dialogue["turns"][1]["role"]).predictions == both[1::2]
    deaf = SimpleNamespace(name="deaf", read=lambda heard: [None] * len(heard))
    for played in agents.selfplay("restaurant", folder, "planner", n=2, understanding=deaf).dialogues:
        assert played["outcome"] == "unclear" and len({turn["text"] for turn in played["turns"]}) > 1

    model, other = load_model(folder).model, copy.deepcopy(dialogue)
    for goal in other["goals"].values():
        goal["vector"] = [1 - bit for bit in goal["vector"]]
    assert model.loss(model.examples([dialogue])).value != model.loss(model.examples([other])).value


@pytest.mark.slow
def test_pointer_on_task_5(public_data, tmp_path):
    folder = train("pointer", "babi-5", tmp_path / "model", n=400, steps=500, plot=False).folder
    assert (
        evaluate(folder, public_data / "dialog-babi/dialog-babi-task5-full-dialogs-tst-OOV.txt", n=200).scores.per_turn
        > 0.99
    )


@pytest.mark.slow
def test_pointer_negotiates(tmp_path):
    """It has no look-up, so it is tried on a domain with plain wording and short goals."""
    domain = Path(__file__).parents[2] / "benchmarks" / "chatty"
    corpus.generate(domain, tmp_path / "corpus.jsonl", 1000, seed=1)
    folder = train("pointer", tmp_path / "corpus.jsonl", tmp_path / "model", steps=500, plot=False).folder
    played = agents.selfplay(domain, folder, "planner", n=100, seed=2).to_json()
    assert played["valid"] > 0.7 * played["feasible"]
    agents.check_agent(folder, domain, n=4)


@pytest.mark.slow
def test_reproduce_quickly(foretalk, public_data, tmp_path):
    first = json.loads(foretalk("reproduce", "babi", "--quick", "--json").stdout)
    assert (len(first["table"]), len(first["tasks"]), len(first["comparisons"])) == (7, 5, 7)
    assert (tmp_path / "reproduce-babi/comparisons.png").is_file()
    jobs = {path: path.stat().st_mtime_ns for path in (tmp_path / "reproduce-babi/jobs").iterdir()}
    min(jobs).unlink()
    assert "attention and copying" in foretalk("reproduce", "babi", "--quick").stdout
    assert [path for path, time in jobs.items() if path.stat().st_mtime_ns != time] == [min(jobs)]
