"""The simulated user's cache, and `reproduce`."""

import json
from functools import partial

import pytest

from foretalk.agents import check_agent, selfplay
from foretalk.agents.neural import load_model, user
from foretalk.agents.neural.experiments.jobs import Job, run_jobs
from foretalk.agents.neural.experiments.lookahead_report import summarise
from foretalk.agents.neural.models.lookahead_settings import VARIANTS
from foretalk.domains import load_domain
from foretalk.planner import ForetalkError


def test_the_user_trains_once_for_each_domain_and_again_if_it_is_damaged(monkeypatch, capsys, cache):
    monkeypatch.setattr(user, "CORPUS_SIZE", 10)
    monkeypatch.setattr(user, "GENERATED", {"steps": 2, "hidden": 8, "embedding": 8})
    restaurant = load_domain("restaurant")
    folder = user.user_folder(restaurant)
    weights = load_model(folder).weights_hash
    assert (user.user_folder(restaurant), capsys.readouterr().err.count("Training")) == (folder, 1)
    assert cache in folder.parents
    assert selfplay(restaurant, user="seq2seq", n=1, max_turns=1).user.info["weights"] == weights
    assert user.user_folder(load_domain("haggle")) != folder
    (folder / "model.safetensors").write_bytes(b"")
    assert load_model(user.user_folder(restaurant)).weights_hash == weights


def test_jobs_go_on_after_a_break(tmp_path):
    ran, broken = [], {"b"}

    def call(name):
        if name in broken:
            raise KeyboardInterrupt
        ran.append(name)
        return {"said": name}

    jobs = [Job(name, {"steps": (1, 2)}, partial(call, name)) for name in "abc"]
    with pytest.raises(KeyboardInterrupt):
        run_jobs(jobs, tmp_path / "run")
    broken.clear()
    assert run_jobs(jobs, tmp_path / "run") == {name: {"said": name} for name in "abc"}
    assert ran == ["a", "b", "c"]


def test_another_recipe_or_a_foreign_folder_needs_force(tmp_path):
    first, second = ([Job("a", {"steps": steps}, partial(dict, steps=steps))] for steps in (1, 2))
    run_jobs(first, tmp_path / "run")
    with pytest.raises(ForetalkError, match="was run with steps=1, not 2"):
        run_jobs(second, tmp_path / "run")
    with pytest.raises(ForetalkError, match="is not empty"):
        run_jobs(first, tmp_path)
    assert run_jobs(second, tmp_path / "run", force=True) == {"a": {"steps": 2}}


def test_a_claim_holds_only_if_its_interval_lies_on_the_papers_side():
    def result(model, seed):
        deals = 0.5 + 0.1 * seed + 0.2 * ("look" in model) + 0.01 * (-1) ** seed * ("state" in model)
        play = {"claimed": deals, "valid": deals, "feasible": 1, "turns": 5 + ("look" in model), "dialogues": 10}
        sides = {"agent": {"role": "a"}, "user": {"role": "b"}, "violations": {"a": 0, "b": seed}}
        return {"selfplay": play | sides, "training": {"steps": 1, "cpu_seconds": 1}, "cpu_seconds": 2}

    results = {f"{model}{seed}": result(model, seed) for model in VARIANTS for seed in range(3)}
    summary = summarise(results, {"restaurant": {m: [f"{m}{seed}" for seed in range(3)] for m in VARIANTS}}, {})
    assert [each["verdict"] for each in summary["claims"]] == ["held", "held", "reversed", "not shown", "not shown"]
    row = summary["table"][0]
    assert [row["valid"], *row["intervals"]["valid"]] == pytest.approx([0.6, 0.3516, 0.8484], abs=1e-4)
    assert row["violations"] == {"agent": 0, "user": 1}


def test_missing_data_are_named_before_any_work(foretalk, monkeypatch, cache):
    monkeypatch.delenv("FORETALK_DATA", raising=False)
    assert "foretalk data dealornodeal" in foretalk("reproduce", "lookahead", ok=False).output
    assert "no data set 'job'" in foretalk("reproduce", "lookahead", "--data", "job", ok=False).output
    assert not cache.exists()


@pytest.mark.slow
def test_the_quick_form_fills_the_table_and_the_plots_and_resumes(foretalk, tmp_path):
    command, output = ("reproduce", "lookahead", "--quick"), tmp_path / "reproduce-lookahead"
    summary = json.loads(foretalk(*command, "--json").stdout)
    assert [row["model"] for row in summary["table"] if row["data"] == "restaurant"] == list(VARIANTS)
    assert all((output / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in ("turns", "hidden"))
    lost, *kept = sorted((output / "jobs").iterdir())
    before, weights = (
        [path.read_bytes() for path in kept],
        json.loads(lost.read_bytes())["result"]["training"]["weights"],
    )
    lost.unlink()
    assert "goal+look+state" in foretalk(*command).stdout
    assert [path.read_bytes() for path in kept] == before
    assert json.loads(lost.read_bytes())["result"]["training"]["weights"] == weights


@pytest.mark.slow
def test_from_an_empty_cache_the_user_is_competent_and_lookahead_closes_the_deals(foretalk):
    def closed(*agent):
        result = json.loads(
            foretalk("selfplay", "restaurant", *agent, "--user", "seq2seq", "--seed", 5, "--json").stdout
        )
        assert result["violations"]["server"] < 0.02
        return result["valid"] / result["feasible"]

    assert closed() >= 0.97
    foretalk("generate", "restaurant", "-n", 1613, "--seed", 4, "-o", "corpus.jsonl")
    foretalk("train", "lookahead", "--data", "corpus.jsonl", "-o", "model", "--preset", "small", "--steps", 800)
    assert closed("--agent", "model") >= 0.95
    for role in ("customer", "server"):
        check_agent("model", "restaurant", role=role, n=5)
    one, two = (selfplay("restaurant", "model", n=130, workers=workers).dialogues for workers in (1, 2))
    assert one == two
