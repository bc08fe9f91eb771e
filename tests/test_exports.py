"""Exports, and the reading of gzip and Parquet. The Rasa project has tests/test_rasa.py."""

import ast
import csv
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from zipfile import ZipFile

import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from awkward import write_awkward
from samples import write_lines

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.cli import exports as commands
from foretalk.corpus import parquet
from foretalk.corpus.exports import FORMATS, export
from foretalk.corpus.tables import dialogue_table, turn_table
from foretalk.domains.record import act_records
from foretalk.planner import ForetalkError

DEAL = (
    "<input> 1 4 4 1 1 2 </input> <dialogue> YOU: i want the book <eos> THEM: fine <eos> YOU: <selection> </dialogue> "
    "<output> item0=1 item1=0 item2=0 item0=0 item1=4 item2=1 </output> <partner_input> 1 0 4 2 1 2 </partner_input>\n"
)
BABI = (
    "1 hi\thello\n2 <SILENCE>\tapi_call thai rome\n3 siam R_phone 123\n4 the number?\tit is 123\n5 siam R_price low\n"
)


class Mumbler:
    def reply(self, view):
        if view.rng.random() < 0.05:
            raise RuntimeError("lost")
        return "?!" if view.rng.random() < 0.4 else view.rng.choice(view.options)


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    paths = {name: folder / f"{name}.jsonl" for name in ("restaurant", "awkward", "played", "divided", "deal", "babi")}
    corpus.generate("restaurant", n=60, seed=1, output=paths["restaurant"], plans=True, detours=0.2)
    corpus.generate(write_awkward(folder / "domain"), n=60, seed=1, output=paths["awkward"])
    selfplay("restaurant", Mumbler(), Mumbler(), n=60, seed=1, output=paths["played"])
    selfplay("dealornodeal", n=20, seed=1, output=paths["divided"])
    paths["deal"].write_text(DEAL)
    paths["babi"].write_text(BABI)
    return paths


every_kind = pytest.mark.parametrize("kind", ["restaurant", "awkward", "played", "divided", "deal", "babi"])


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line]


def heard(dialogue):
    return [turn for turn in dialogue["turns"] if act_records(turn)]


@every_kind
def test_parquet_loses_nothing(corpora, kind, tmp_path):
    records = list(corpus.read(corpora[kind]))
    assert export(corpora[kind], "parquet", tmp_path / "c.parquet") == len(records)
    assert list(corpus.read(tmp_path / "c.parquet")) == records
    assert corpus.read_meta(tmp_path / "c.parquet") == corpus.read_meta(corpora[kind])
    rows = pq.read_table(tmp_path / "c.parquet").to_pylist()
    assert [[turn["text"] for turn in row["turns"]] for row in rows] == [
        [turn["text"] for turn in record["turns"]] for record in records
    ]


def test_parquet_keeps_unknown_keys_anywhere_across_batches(corpora, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH", 7)
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 20_000)
    rng, records = random.Random(0), list(corpus.read(corpora["played"]))
    for record in records[10:]:
        turns = record["turns"]
        places = [record, record["goals"]["server"], *turns, *(t["act"] for t in turns if t["act"])]
        for place in rng.sample(places, 2):
            place[rng.choice(["extra", "note", "0"])] = rng.choice([None, 1.5, "é", [], {"a": [{"b": None}]}])
    export(write_lines(tmp_path / "c.jsonl", records), "parquet", tmp_path / "c.parquet")
    assert pq.ParquetFile(tmp_path / "c.parquet").num_row_groups > 1
    assert list(corpus.read(tmp_path / "c.parquet")) == records


@pytest.mark.parametrize("name", ["c.parquet", "c.jsonl.gz", "by-hand.jsonl.gz"])
def test_commands_read_gzip_and_parquet(foretalk, corpora, name):
    plain = corpora["restaurant"]
    if name.startswith("by-hand"):
        Path(name).write_bytes(gzip.compress(plain.read_bytes()))
        shutil.copy(f"{plain}.meta.json", "by-hand.jsonl.meta.json")
    else:
        foretalk("export", plain, "--to", name.split(".")[1], "-o", name)
    for command in (
        ["stats", "--json"],
        ["show", "--acts"],
        ["verify", "--json"],
        ["selfplay", "restaurant", "--json", "--scenarios"],
    ):
        assert foretalk(*command, name).stdout == foretalk(*command, plain).stdout
    foretalk("export", name, "--to", "jsonl", "-o", "back.jsonl")
    assert json_lines("back.jsonl") == json_lines(plain)
    foretalk("verify", "back.jsonl")


def test_training_reads_gzip_and_parquet(corpora, tmp_path):
    pytest.importorskip("torch")
    from foretalk.agents.neural.data import load_data

    plain = load_data(corpora["restaurant"])
    for name in ("c.parquet", "c.jsonl.gz"):
        export(corpora["restaurant"], name.split(".")[1], tmp_path / name)
        data = load_data(tmp_path / name)
        assert (data.train, data.vectors, data.seed) == (plain.train, plain.vectors, 1)


@pytest.mark.parametrize("name", ["c.parquet", "c.jsonl.gz"])
def test_damage_is_refused_or_harmless(corpora, tmp_path, name):
    path, rng = tmp_path / name, random.Random(0)
    export(corpora["restaurant"], name.split(".")[1], path)
    whole, records = path.read_bytes(), list(corpus.read(path))
    for size in (5, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(ForetalkError, match=f"{name}.*truncated"):
            next(corpus.read(path))
    # A Parquet file's pages have checksums, but not their headers or its footer.
    end = len(whole) - (int.from_bytes(whole[-8:-4], "little") if name.endswith("parquet") else 0)
    refused = 0
    for at in rng.sample(range(end), 30):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert list(corpus.read(path)) == records
        except ForetalkError as error:
            assert name in str(error)
            refused += 1
    assert refused > 15


def test_a_whole_gzip_file_of_a_truncated_corpus_is_refused(corpora, tmp_path):
    export(corpora["restaurant"], "jsonl", path := tmp_path / "c.jsonl.gz")
    path.write_bytes(gzip.compress(b"".join(gzip.decompress(path.read_bytes()).splitlines(True)[:-1])))
    with pytest.raises(ForetalkError, match=r"holds 59 dialogues.*truncated"):
        corpus.stats(path)


def test_parquet_that_other_tools_rewrote_is_read(corpora, tmp_path):
    export(corpora["played"], "parquet", path := tmp_path / "c.parquet")
    agreed = [record for record in corpus.read(path) if record["outcome"] == "agreed"]
    table = pq.read_table(path)
    pq.write_table(table.filter(pc.field("outcome") == "agreed"), tmp_path / "arrow.parquet")
    assert corpus.verify(tmp_path / "arrow.parquet").dialogues == len(agreed) > 0
    table.to_pandas().to_parquet(tmp_path / "pandas.parquet")
    assert list(corpus.read(tmp_path / "pandas.parquet")) == list(corpus.read(path))
    table.to_pandas().query("outcome == 'agreed'").to_parquet(tmp_path / "filtered.parquet", index=True)
    assert list(corpus.read(tmp_path / "filtered.parquet")) == agreed
    pq.write_table(table.select(["id"]), tmp_path / "other.parquet")
    with pytest.raises(ForetalkError, match=r"other\.parquet:1: domain: field required"):
        corpus.stats(tmp_path / "other.parquet")


def test_generating_imports_neither_pyarrow_nor_pandas(tmp_path):
    code = (
        "import sys; from foretalk.cli import foretalk\n"
        "for line in ('generate restaurant -n 2 -o c.jsonl', 'stats c.jsonl'):\n"
        "    foretalk(line.split(), standalone_mode=False)\n"
        "assert not {'pyarrow', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)


@every_kind
def test_csv_and_pandas_have_a_row_a_turn(corpora, kind, tmp_path):
    export(corpora[kind], "csv", tmp_path / "c.csv")
    with open(tmp_path / "c.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    records = list(corpus.read(corpora[kind]))
    turns = [turn for record in records for turn in record["turns"]]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert [re.sub(r"^'(?='*\s*[-=+@])", "", row["text"]) for row in rows] == [turn["text"] for turn in turns]
    assert [json.loads(row["spans"]) for row in rows] == [turn["spans"] for turn in turns]
    assert [row["act"] for row in rows] == [turn["act"]["name"] if turn["act"] else "" for turn in turns]
    table = turn_table(corpora[kind])
    assert list(table.columns) == list(rows[0])
    assert table["text"].tolist() == [turn["text"] for turn in turns]
    assert dialogue_table(corpora[kind])["turns"].tolist() == [record["turns"] for record in records]


def read_parlai(path):
    """By the rules of ParlAI's dialog format: fields between tabs, labels between bars, and three escapes."""

    def unescape(text):
        return text.replace(r"\t", "\t").replace(r"\n", "\n").replace("__PIPE__", "|")

    episodes = [[]]
    for line in Path(path).read_bytes().decode().split("\n")[:-1]:
        fields = dict(field.split(":", 1) for field in line.split("\t"))
        (label,) = fields.pop("labels").split("|")
        episodes[-1] += [unescape(fields.pop("text")), unescape(label)]
        if fields:
            assert fields == {"episode_done": "True"}
            episodes.append([])
    assert episodes.pop() == []
    return episodes


@pytest.mark.parametrize("role", ["driver", "rider"])
def test_parlai_reads_back(corpora, tmp_path, role):
    export(corpora["awkward"], "parlai", tmp_path / "p.txt", role=role)
    task = corpus.description.stored_domain(corpora["awkward"], corpus.read_meta(corpora["awkward"]))
    for episode, record in zip(read_parlai(tmp_path / "p.txt"), corpus.read(corpora["awkward"]), strict=True):
        goal = task.goal_text(task.role_number(role), record["goals"][role]) or "None of your private facts holds."
        texts = [turn["text"] for turn in record["turns"]]
        texts = ["__SILENCE__"] * (role == "driver") + texts
        assert episode == [f"{goal}\n{texts[0]}", *texts[1:], *["__SILENCE__"] * (len(texts) % 2)]


def test_parlai_does_not_turn_text_into_escapes(corpora, tmp_path, caplog):
    record = next(corpus.read(corpora["restaurant"]))
    record["turns"][1]["text"] = text = r"C:\new\table __PIPE__ __PIPE| _|"
    export(write_lines(tmp_path / "c.jsonl", [record]), "parlai", tmp_path / "p.txt")
    assert read_parlai(tmp_path / "p.txt")[0][1].replace("\u2060", "") == text
    assert "U+2060" in caplog.text


def read_convlab(folder):
    """Asserts what the README of ConvLab-3's unified format requires."""
    with ZipFile(folder / "data.zip") as archive:
        dialogues, ontology = (json.loads(archive.read(f"data/{name}.json")) for name in ("dialogues", "ontology"))
    ((name, domain),) = ontology["domains"].items()
    assert domain["description"]
    assert all(each["description"] for each in (*domain["slots"].values(), *ontology["intents"].values()))
    known = {kind: list(map(ast.literal_eval, acts)) for kind, acts in ontology["dialogue_acts"].items()}
    splits = {}
    for position, dialogue in enumerate(dialogues):
        held = splits.setdefault(dialogue["data_split"], [])
        assert dialogue["dialogue_id"].split("-") == [dialogue["dataset"], dialogue["data_split"], str(len(held))]
        assert (dialogue["dataset"], dialogue["domains"]) == (folder.name, [name])
        held.append(position)
        assert all(
            slot in domain["slots"] and value for slot, value in dialogue["goal"]["inform"].get(name, {}).items()
        )
        for number, turn in enumerate(turns := dialogue["turns"]):
            assert turn["utt_idx"] == number
            assert number == 0 or {turn["speaker"], turns[number - 1]["speaker"]} == {"user", "system"}
            assert ("state" in turn, "db_results" in turn) == (turn["speaker"] == "user", turn["speaker"] == "system")
            assert all(
                slot in ontology["state"][name] and slot in domain["slots"]
                for slot in turn.get("state", {}).get(name, ())
            )
            for kind, acts in turn["dialogue_acts"].items():
                for act in acts:
                    assert act["intent"] in ontology["intents"]
                    same = (
                        each for each in known[kind] if all(each[k] == act[k] for k in ("intent", "domain", "slot"))
                    )
                    assert next(same)[turn["speaker"]]
                    assert (
                        "value" not in act if kind == "binary" else not domain["slots"][act["slot"]]["is_categorical"]
                    )
                    assert "start" not in act or turn["utterance"][act["start"] : act["end"]] == act["value"]
    assert json.loads((folder / "dummy_data.json").read_text()) == dialogues[:10]
    for order in json.loads((folder / "shuffled_dial_ids.json").read_text()):
        assert {split: sorted(some) for split, some in order.items()} == splits
    return dialogues


@every_kind
def test_convlab_meets_its_format(corpora, kind, tmp_path):
    export(corpora[kind], "convlab", tmp_path / "mine")
    records = [record for record in corpus.read(corpora[kind]) if heard(record)]
    for dialogue, record in zip(read_convlab(tmp_path / "mine"), records, strict=True):
        assert dialogue["original_id"] == record["id"]
        for turn, own in zip(dialogue["turns"], heard(record), strict=True):
            assert turn["utterance"] == "\n".join([*own.get("results", ()), own["text"]])
            valued = turn["dialogue_acts"]["non-categorical"]
            assert {act["intent"] for acts in turn["dialogue_acts"].values() for act in acts} == {
                act["name"] for act in act_records(own)
            }
            arguments = groupby(valued, itemgetter("intent", "slot", "object"))  # One may stand twice in the text.
            assert [value for (_, _, value), _ in arguments] == [arg for act in act_records(own) for arg in act["args"]]
            assert sorted(act["start"] for act in valued if "start" in act) == [span["start"] for span in own["spans"]]


def test_convlab_takes_a_file_for_each_split(foretalk, tmp_path):
    foretalk("generate", "restaurant-large", "-n", 60, "--split", "60/20/20", "-o", "c.jsonl")
    foretalk("export", *sorted(Path().glob("c.*.jsonl")), "--to", "convlab", "-o", "mine")
    dialogues = read_convlab(tmp_path / "mine")
    for part in ("train", "validation", "test"):
        ids = [each["original_id"] for each in dialogues if each["data_split"] == part]
        assert ids == [record["id"] for record in corpus.read(f"c.{part}.jsonl")] != []


@pytest.mark.parametrize("to", [each for each in FORMATS if each != "preferences"])
def test_an_output_is_whole_or_absent_and_replaced_only_by_force(foretalk, corpora, to):
    Path("bad.jsonl").write_bytes(corpora["awkward"].read_bytes() + b'{"id": \n')
    assert "bad.jsonl:61" in foretalk("export", "bad.jsonl", "--to", to, "-o", "out", ok=False).stderr
    assert os.listdir() == ["bad.jsonl"]

    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    foretalk("export", corpora["deal"], "--to", to, "-o", "out")
    if os.path.isdir("out"):
        Path("out/mine.txt").write_text("mine")
    before = contents()
    assert "--force" in foretalk("export", corpora["babi"], "--to", to, "-o", "out", ok=False).stderr
    foretalk("export", "bad.jsonl", "--to", to, "-o", "out", "--force", ok=False)
    assert contents() == before
    foretalk("export", corpora["babi"], "--to", to, "-o", "out", "--force")
    assert contents() != before
    assert contents().keys() == before.keys()


def test_mistakes_are_named(foretalk, corpora):
    def refusal(*arguments):
        return foretalk("export", *arguments, "--to", "messages", "--force", ok=False).stderr

    shutil.copy(corpora["restaurant"], "c.jsonl")
    assert "is the corpus that is being exported" in refusal("c.jsonl", "-o", "./c.jsonl")
    assert "did you mean 'server'" in refusal("c.jsonl", "-o", "m", "--role", "sever")
    assert "only convlab takes several" in refusal("c.jsonl", "c.jsonl", "-o", "m")
    assert "does not have the domain's roles" in refusal("c.jsonl", "-o", "m", "--domain", "haggle")
    assert "does not fit the domain" in refusal("c.jsonl", "-o", "m", "--domain", "restaurant-large")
    Path("mixed.jsonl").write_bytes(corpora["restaurant"].read_bytes() + corpora["awkward"].read_bytes())
    assert "one domain at a time" in refusal("mixed.jsonl", "-o", "m")
    for number in (2**63, 2**64):
        write_lines(Path("huge.jsonl"), [{**next(corpus.read("c.jsonl")), "rungs": {"server": number}}])
        assert "Error: " in foretalk("export", "huge.jsonl", "--to", "parquet", "-o", "m", ok=False).stderr
    Path("empty.jsonl").touch()
    assert "holds no dialogues" in refusal("empty.jsonl", "-o", "m")
    assert not Path("m").exists()
    assert commands.FORMATS == FORMATS


LOAD = """
import json, sys
from datasets import load_dataset
from transformers import AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
rows = load_dataset("parquet", data_files="c.parquet", cache_dir="cache")["train"]
chats = load_dataset("json", data_files="m.jsonl", cache_dir="cache")["train"]
tokens = [tokenizer.apply_chat_template(chat["messages"], return_dict=True)["input_ids"] for chat in chats]
texts = [tokenizer.decode(each, clean_up_tokenization_spaces=False) for each in tokens]
rows.to_parquet("again.parquet")
json.dump([[row["turns"] for row in rows], texts], sys.stdout)
"""


@pytest.mark.slow
@pytest.mark.skipif("FORETALK_TEST_DATASETS" not in os.environ, reason="needs Hugging Face's libraries: see .ci/rasa")
def test_hugging_face_loads_parquet_and_messages(corpora, tmp_path):
    export(corpora["awkward"], "parquet", tmp_path / "c.parquet")
    export(corpora["awkward"], "messages", tmp_path / "m.jsonl")
    command = [os.environ["FORETALK_TEST_DATASETS"], "-c", LOAD]
    turns, texts = json.loads(subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout)
    records = list(corpus.read(corpora["awkward"]))
    for loaded, text, record, line in zip(turns, texts, records, json_lines(tmp_path / "m.jsonl"), strict=True):
        assert [{key: turn[key] for key in ("role", "text", "act", "spans")} for turn in loaded] == record["turns"]
        system, _, chat = text.partition("<|im_end|>\n")  # The template adds a system message of its own.
        assert system.startswith("<|im_start|>system")
        assert chat == "".join(f"<|im_start|>{x['role']}\n{x['content']}<|im_end|>\n" for x in line["messages"])
    assert list(corpus.read(tmp_path / "again.parquet")) == records
