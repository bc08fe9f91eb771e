import json
import shutil

import pytest
import torch
from filelock import FileLock

from foretalk.agents import selfplay
from foretalk.agents.neural import load_agent, load_data, load_model, train
from foretalk.agents.neural.folder import read_card
from foretalk.agents.neural.settings import Settings
from foretalk.agents.neural.training import loop as trainer
from foretalk.agents.neural.training.schedule import Check, Progress
from foretalk.corpus import dialogues, export, generate, read
from foretalk.domains import load_domain
from foretalk.domains.bargain.division import NO_DEAL, parse_split
from foretalk.planner import ForetalkError

TINY = {"hidden": 8, "embedding": 8, "batch_size": 4, "check_every": 3}


@pytest.fixture(scope="module")
def data(restaurant_corpus):
    return load_data(restaurant_corpus, n=12)


@pytest.fixture(scope="module")
def trained(data, tmp_path_factory):
    return run(data, tmp_path_factory.mktemp("model") / "model").folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "model")


def run(data, output, model="seq2seq", settings=None, **more):
    return train(model, data, output, settings={**TINY, **(settings or {})}, **{"steps": 8, "plot": False, **more})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_the_command_writes_a_folder_of_json_safetensors_and_a_plot(foretalk, restaurant_corpus, tmp_path):
    settings = [part for name, value in TINY.items() for part in ("--set", f"{name}={value}")]
    said = foretalk("train", "seq2seq", "--data", restaurant_corpus, "-o", "m", "--steps", 7, *settings, "--json")
    report, files = json.loads(said.stdout), contents(tmp_path / "m")
    assert set(files) == {"model.json", "model.safetensors", "checkpoint.safetensors", "loss.png"}
    assert files["loss.png"].startswith(b"\x89PNG")
    card = json.loads(files["model.json"])
    assert (card["format"], card["data"]["seed"], card["data"]["dialogues"]) == (
        1,
        3,
        len(load_data(restaurant_corpus).unreserved().train),
    )
    assert [check["step"] for check in card["progress"]["checks"]] == [3, 6, 7]
    assert (report["steps"], report["weights"]) == (7, load_model("m").weights_hash)


def test_the_papers_preset_trains_by_its_own_schedule(foretalk, restaurant_corpus):
    small = ("-n", 6, "--steps", 2, "--set", "hidden=8", "--set", "word2vec=false")
    foretalk("train", "lookahead", "--preset", "paper", "--data", restaurant_corpus, "-o", "m", *small)
    card = read_card("m")
    assert (card.settings["optimizer"], card.settings["alternate"], card.settings["hidden"]) == ("sgd", True, 8)
    assert card.progress.step == 2 + 10 * card.progress.steps_per_epoch


@pytest.mark.parametrize("model", ["seq2seq", "lookahead"])
def test_in_object_division_a_model_learns_to_state_its_split(foretalk, tmp_path, model):
    foretalk("selfplay", "dealornodeal", "--agent", "random", "--user", "random", "-n", 12, "-o", "talks.jsonl")
    small = {"reader": 8, "min_count": 1, "check_every": 10}
    trained = run(tmp_path / "talks.jsonl", tmp_path / "m", model, small, validation="talks.jsonl", steps=20)
    first, last = (check.figures["split"] for check in trained.card.progress.checks)
    assert last < first
    played = selfplay("dealornodeal", tmp_path / "m", "random", n=8, max_turns=8).dialogues
    stated = [text for each in played for text in each["statements"]["first"]]
    assert stated
    assert all(text == NO_DEAL or parse_split(text) for text in stated)


@pytest.mark.parametrize(("ending", "to"), [("jsonl", None), ("jsonl.gz", "jsonl"), ("parquet", "parquet")])
def test_the_validation_file_beside_a_training_file_is_found(tmp_path, ending, to):
    if to == "parquet":
        pytest.importorskip("pyarrow")
    generate("restaurant", tmp_path / "a.train.b.jsonl", 20, split="50/50/0")
    parts = [tmp_path / f"a.train.b.{part}.jsonl" for part in ("train", "validation")]
    for part in parts if to else ():
        export(part, to, part.with_suffix(f".{ending}"))
    data = load_data(parts[0].with_suffix(f".{ending}"))
    assert [data.train, data.validation] == [list(read(part)) for part in parts]


def test_the_seed_alone_decides_the_weights(data, trained, tmp_path):
    torch.manual_seed(99)
    before = torch.get_rng_state()
    assert run(data, tmp_path / "same").weights_hash == load_model(trained).weights_hash
    assert run(data, tmp_path / "other", seed=1).weights_hash != load_model(trained).weights_hash
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("seq2seq", {"dropout": 0.2}),
        ("seq2seq", {"optimizer": "adamw", "lookup": False}),
        ("lookahead", {"optimizer": "soap"}),
        ("lookahead", {"word2vec": False}),
        ("lookahead", {"word2vec": False, "optimizer": "sgd", "alternate": True}),
    ],
)
def test_a_resumed_run_repeats_an_unbroken_one(data, tmp_path, monkeypatch, model, settings):
    whole = run(data, tmp_path / "whole", model, settings)
    step, left = trainer.Trainer._step, iter(range(5))

    def interrupted(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return step(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer.Trainer, "_step", interrupted)
        run(data, tmp_path / "broken", model, settings)
    assert load_model(tmp_path / "broken").card.progress.step == 3
    resumed = train(model, data, tmp_path / "broken", resume=True, plot=False)
    assert resumed.card.progress.checks == whole.card.progress.checks
    assert resumed.weights_hash == whole.weights_hash


def test_a_finished_run_goes_on_only_with_a_larger_budget(data, folder):
    assert train("seq2seq", data, folder, resume=True, plot=False).card.progress.step == 8
    assert train("seq2seq", data, folder, resume=True, plot=False, steps=11).card.progress.step == 11


@pytest.mark.parametrize("how", [{"force": True}, {"resume": True, "steps": 20}])
def test_a_failed_write_leaves_the_last_checkpoint_whole(data, folder, monkeypatch, how):
    def full(_):
        raise OSError(28, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ForetalkError, match="No space left"):
        run(data, folder, **how)
    assert contents(folder) == before


def test_the_weights_of_the_best_check_are_kept(data, tmp_path, monkeypatch):
    losses, seen = iter([3.0, 1.0, 2.0]), []

    def validate(model, _):
        seen.append(model.network.goal.bias.detach().clone())
        return {"loss": next(losses)}

    monkeypatch.setattr(trainer, "validate", validate)
    kept = load_model(run(data, tmp_path / "m").folder, "cpu").model.network.goal.bias
    assert [torch.equal(kept, each.cpu()) for each in seen] == [False, True, False]


def test_a_run_that_stalls_cools_down_and_stops_early(data, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "validate", lambda *_: {"loss": 1.0})
    result = run(data, tmp_path / "m", settings={"patience": 1, "check_every": 15, "optimizer": "sgd"}, steps=10_000)
    assert (result.to_json()["stopped_early"], result.card.progress.step) == (True, 50)


def test_minutes_end_a_run(data, tmp_path):
    progress = run(data, tmp_path / "m", steps=10**9, minutes=0.001, settings={"patience": 0}).card.progress
    assert progress.finished
    assert progress.seconds >= 0.06


def test_the_papers_rate_is_level_and_then_halves_with_each_epoch():
    settings, progress = Settings(schedule="halving"), Progress(steps=20, minutes=None, steps_per_epoch=10)
    rates = [progress.model_copy(update={"step": step}).rate(settings) for step in (0, 19, 20, 29, 30)]
    assert rates == [1, 1, 0.5, 0.5, 0.25]
    progress.add(Check(step=0, train=1, validation=1, figures={}), settings)
    assert progress.last_step(settings) == 120


def test_the_stepped_rate_halves_after_every_eight_epochs_and_never_stalls():
    settings, progress = Settings(schedule="stepped", patience=1), Progress(steps=200, minutes=None, steps_per_epoch=10)
    assert [progress.model_copy(update={"step": step}).rate(settings) for step in (0, 79, 80, 160)] == [1, 1, 0.5, 0.25]
    for _ in range(3):
        progress.step += 1
        progress.add(Check(step=progress.step, train=1, validation=1, figures={}), settings)
    assert progress.last_step(settings) == 200


def test_the_vocabulary_holds_no_word_of_the_validation_data(restaurant_corpus, tmp_path):
    data = load_data(restaurant_corpus, n=12)
    data.validation[0]["turns"][0]["text"] += " zebra"
    data.train[0]["turns"][0]["text"] += " okapi"
    tokens = run(data, tmp_path / "m", steps=1).card.learnt.tokens
    assert (" okapi" in tokens, " zebra" in tokens) == (True, False)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({}, "already holds a model; add --resume"),
        ({"resume": True, "force": True}, "give only one"),
        ({"resume": True, "seed": 5}, "has seed=0, so it cannot go on with seed=5"),
        ({"resume": True, "settings": {"hidden": 16}}, "has hidden=8"),
        ({"resume": True, "model": "lookahead"}, "has model=seq2seq"),
        ({"force": True, "model": "seq2sec"}, "unknown model.*seq2seq"),
        ({"force": True, "settings": {"hiden": 3}}, "unknown setting 'hiden'.*hidden"),
        ({"force": True, "settings": {"hidden": 0}}, "hidden=0"),
        ({"force": True, "settings": {"embedding": 7}}, "embedding=7"),
        ({"force": True, "settings": {"hidden": 10**7}}, "hidden=10000000"),
        ({"force": True, "preset": "paper"}, "no preset 'paper'"),
        ({"force": True, "minutes": float("nan")}, "finite"),
        ({"force": True, "device": "tpu"}, "no device 'tpu'"),
        ({"force": True, "settings": {"learning_rate": 1e30}}, "diverged"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(data, folder, how, message):
    before = contents(folder)
    with pytest.raises(ForetalkError, match=message):
        run(data, folder, **how)
    assert contents(folder) == before


def test_other_data_cannot_resume_a_run(restaurant_corpus, folder):
    with pytest.raises(ForetalkError, match="other dialogues"):
        run(load_data(restaurant_corpus, n=13), folder, resume=True)


def test_a_folder_that_is_busy_or_holds_other_files_is_refused(data, folder, tmp_path):
    with FileLock(folder / ".lock"), pytest.raises(ForetalkError, match="another run"):
        run(data, folder, resume=True)
    with pytest.raises(ForetalkError, match="is not empty"):
        run(data, tmp_path)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.safetensors", lambda old: old[:-9], "is damaged"),
        ("model.safetensors", lambda old: old[:-1] + bytes([old[-1] ^ 1]), "do not match their hash"),
        ("model.json", lambda old: old[:-9], "cut off"),
        ("model.json", lambda old: old.replace(b'"format": 1', b'"format": 2'), "has format 2"),
        ("model.json", lambda old: old.replace(b'"hidden": 8', b'"hidden": 9'), "does not fit"),
    ],
)
def test_a_damaged_folder_is_refused(folder, name, damage, message):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(ForetalkError, match=message):
        load_model(folder)


def test_a_card_that_an_editor_saved_with_a_bom_and_crlf_is_read(folder):
    card, path = read_card(folder), folder / "model.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_card(folder) == card


def test_a_folder_refuses_another_domain_and_unknown_options(trained):
    with pytest.raises(ForetalkError, match="learnt the goals of 'restaurant', so it cannot play 'restaurant-large'"):
        selfplay("restaurant-large", trained)
    with pytest.raises(ForetalkError, match="unknown setting 'temprature'"):
        selfplay("restaurant", f"{trained},temprature=1")


def test_a_folder_knows_its_corpus(trained):
    assert load_agent(str(trained), load_domain("restaurant")).trained_on == ("restaurant", 3)


def test_a_folder_knows_the_scenarios_that_it_learnt_from(data, trained):
    seen, learnt = load_agent(str(trained), load_domain("restaurant")).seen, [each["goals"] for each in data.train]
    others = [each["goals"] for each in dialogues("restaurant", 30, seed=3)]
    facts = [[goal["facts"] for goal in goals.values()] for goals in others]
    assert list(map(seen, others)) == [each in facts[: len(learnt)] for each in facts]
    assert seen({role: {**goal, "style": "tough"} for role, goal in learnt[0].items()})
    assert not all(map(seen, others))


@pytest.mark.parametrize("described", [True, False])
def test_vectors_that_disagree_with_their_facts_are_refused(restaurant_corpus, tmp_path, described):
    records = list(read(restaurant_corpus))
    for record in records[30:]:
        record["goals"]["customer"]["vector"].reverse()
    path = tmp_path / "mixed.jsonl"
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    with pytest.raises(ForetalkError, match="goal for 'customer' whose vector and facts disagree on"):
        load_data(restaurant_corpus, validation=path) if described else load_data(path)


def test_seq2seq_refuses_a_dialogue_past_its_limit(restaurant_corpus, tmp_path):
    data = load_data(restaurant_corpus, n=12)
    data.train[0]["turns"][0]["text"] = "la " * 3000
    with pytest.raises(ForetalkError, match="past seq2seq's limit of 2,048"):
        run(data, tmp_path / "m", settings={"lookup": False})
