"""The examples and the adapters, with the real TRL and verifiers. `.ci/llm-server` installs them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from chat_server import Answer, Server

from foretalk import corpus
from foretalk.agents import TextEnv, selfplay

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples" / "finetune"

TINY = """
import sys
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, set_seed
name = "HuggingFaceTB/SmolLM2-135M-Instruct"
set_seed(0)
sizes = dict(hidden_size=24, intermediate_size=48, num_hidden_layers=3, num_attention_heads=3, head_dim=8)
AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(name, **sizes)).save_pretrained(sys.argv[1])
AutoTokenizer.from_pretrained(name).save_pretrained(sys.argv[1])
"""

SCRIPTED_ROLLOUT = """
import json, sys
from transformers import AutoTokenizer
from foretalk.agents.training.trl import GRPOEnv

class Trainer:
    processing_class = tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
    texts = iter(json.loads(sys.argv[3]))

    def _generate_single_turn(self, contexts, images, generations):
        return [[*self.tokenizer.encode(next(self.texts)), self.tokenizer.eos_token_id]] * len(contexts), None, None

out = GRPOEnv("restaurant").rollout([sys.argv[2]] * 2, Trainer())
ids, mask, decode = out["completion_ids"][1], out["env_mask"][1], Trainer.tokenizer.decode
own = decode([each for each, sampled in zip(ids, mask, strict=True) if sampled])
print(json.dumps({"all": decode(out["prompt_ids"][1] + ids), "own": own, "rewards": out["referee_reward"]}))
"""

LOAD = """
import json, sys
from datasets import load_dataset
from foretalk import corpus
files = {"train": sys.argv[1], "test": sys.argv[2]}
loaded = load_dataset("json", data_files=files, features=corpus.dataset_features(sys.argv[1]), cache_dir=sys.argv[3])
print(json.dumps([len(loaded["train"]), [row["error"]["role"] for row in loaded["test"]]]))
"""


def run(*arguments):
    python = os.environ.get("FORETALK_TEST_TRAINERS")
    if not python:
        pytest.skip("needs trl and verifiers: run this under .ci/llm-server, or set FORETALK_TEST_TRAINERS to a Python")
    # verifiers looks for uv on the PATH, and installs it if it is not there.
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment["PYTHONPATH"] = str(EXAMPLES)
    done = subprocess.run([python, *map(str, arguments)], capture_output=True, text=True, env=environment, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The real tokenizer and architecture, with few and random weights."""
    folder = tmp_path_factory.mktemp("tiny")
    run("-c", TINY, folder)
    return folder


@pytest.fixture(scope="module")
def planned():
    """A scenario's number, the planner's chat as the customer, and its reward."""
    env = TextEnv("restaurant")
    step, policy = env.reset(), env.task.policy()
    while not step.done:
        step = env.step(policy.reply_batch([step.view])[0])
    assert step.reward > 0
    chat = step.messages
    while chat[-1]["role"] != "assistant" or not any(chat[-1]["content"] == each.text for each in step.view.history):
        chat.pop()
    return step.scenario, chat, step.reward


@pytest.mark.parametrize(("example", "role"), [("sft", []), ("dpo", ["buyer"]), ("grpo", ["buyer"])])
def test_an_example_trains_for_a_few_steps(tiny, tmp_path, example, role):
    options = ("--model", tiny, "--steps", 3, "--dialogues", 20)
    printed = run(EXAMPLES / f"{example}.py", "haggle", *role, tmp_path / "out", *options)
    assert (tmp_path / "out" / "model.safetensors").exists()
    if example == "grpo":  # Random weights are never understood.
        assert -1 <= float(re.findall(r"'reward': '?([-\d.]+)", printed)[-1]) < 0
    else:
        assert float(re.findall(r"'train_loss': '?([\d.]+)", printed)[-1]) > 0


def test_a_rollout_is_the_chat_with_the_partners_tokens_masked(tiny, planned):
    scenario, chat, reward = planned
    own = [each["content"] for each in chat[1::2]]
    found = json.loads(run("-c", SCRIPTED_ROLLOUT, tiny, scenario, json.dumps(own)))
    assert found["rewards"] == [reward, reward]
    assert found["own"] == "".join(f"{text}<|im_end|>" for text in own)
    assert found["all"].endswith("\n".join(f"<|im_start|>{x['role']}\n{x['content']}<|im_end|>" for x in chat))


def test_verifiers_plays_the_same_chat_and_records_the_reward(tmp_path, planned):
    _, chat, reward = planned

    def repeat(body):
        choice = {"index": 0, "delta": chat[len(body["messages"])], "finish_reason": "stop"}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "tiny", "choices": [choice]}
        return Answer(200, f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", (("Content-Type", "text/event-stream"),))

    with Server() as server:
        server.answers = [repeat]
        run(
            *("-c", "from verifiers.v1.cli.eval.main import main; main()", "negotiation"),
            *("--client.base-url", server.url, "--client.api-key-var", "NO_KEY", "-m", "tiny", "-n", 1),
            *("--no-push", "--no-rich", "-o", tmp_path),
        )
    (traces,) = tmp_path.rglob("traces.jsonl")
    (trace,) = json.loads(traces.read_text(encoding="utf-8"))["traces"]
    assert server.requests[-1]["messages"] == chat[:-1]
    assert trace["rewards"]["referee"]["score"] == reward


def test_with_its_features_a_generated_and_a_self_played_file_load_together(tmp_path):
    class Broken:
        def reply(self, view):
            raise RuntimeError("lost")

    corpus.generate("restaurant", tmp_path / "generated.jsonl", 5)
    selfplay("restaurant", Broken, n=2, output=tmp_path / "played.jsonl")
    printed = run("-c", LOAD, tmp_path / "generated.jsonl", tmp_path / "played.jsonl", tmp_path / "cache")
    assert json.loads(printed) == [5, ["customer", "customer"]]
