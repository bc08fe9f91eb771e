"""Damaged input gives a result or a clear error: never another exception, and never a hang."""

import random
import re
import signal
from collections import Counter
from pathlib import Path

import pytest
from samples import FILES, domain_of, edited, lift

from foretalk import agents, corpus
from foretalk.planner import ForetalkError

ROUNDS = 150

PIECES = [
    *"{}[]()|\\:,\"'#&*!?;-<>=\t\n\r\0 ",
    *("\ufeff", "\u2028", "é", "😀", "²", "٣", "\\ud800", "{d}", "{a|}", "<<: ", "&a ", "*a", "!!binary ", "---\n"),
    *("0", "-1", "1.5", "1e999", "nan", "9" * 30, "9" * 5000, "null", "true", "[]", "{}", '""', "[" * 300),
    *("not", "and", "either", "?x", "object", "<eos>", "<selection>", "YOU:", "api_call", "R_phone"),
]
DEAL = (
    "<input> 1 4 2 0 3 2 </input> <dialogue> YOU: the book for me <eos> THEM: fine <eos> YOU: <selection> </dialogue> "
    "<output> item0=1 item1=0 item2=0 item0=0 item1=2 item2=3 </output> <partner_input> 1 0 2 2 3 2 </partner_input>\n"
    "<input> 1 0 2 2 3 2 </input> <dialogue> THEM: the book for me <eos> YOU: fine <eos> THEM: <selection> </dialogue> "
    "<output> item0=0 item1=2 item2=3 item0=1 item1=0 item2=0 </output> <partner_input> 1 4 2 0 3 2 </partner_input>\n"
)
BABI = (
    "1 hello\twhat would you like\n2 soup in the north\tapi_call soup north\n3 ladle R_phone ladle_phone\n"
    "4 <SILENCE>\ttry ladle\n\n1 hi\twhat would you like\n"
)


def damaged(text, rng):
    """One to three tokens dropped, doubled, swapped or replaced; now and then the end is cut off."""
    tokens = re.findall(r"[\w.-]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        here, piece = rng.randrange(len(tokens)), rng.choice(PIECES)
        tokens[here] = rng.choice(["", tokens[here] * 2, rng.choice(tokens), piece, piece, tokens[here] + piece])
    text = "".join(tokens)
    return text[: rng.randrange(len(text) + 1)] if rng.random() < 0.05 else text


def fuzz(text, use):
    """The clean text must work; of the damaged ones, some must work and some be refused."""
    use(text)
    results = Counter()
    before = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("it hangs"))
    try:
        for seed in range(ROUNDS):
            changed = damaged(text, random.Random(seed))
            signal.setitimer(signal.ITIMER_VIRTUAL, 10)
            try:
                use(changed)
                results["used"] += 1
            except ForetalkError:
                results["refused"] += 1
            except Exception as error:
                raise AssertionError(f"seed {seed}: {changed[:3000]!r}") from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert results["used"] > 0
    assert results["refused"] > 0


def saved(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("name", FILES)
def test_domain_files(name):
    files = edited(("chance: 0.4}", "one-of: [[mon, tue], wed]}\n    goals: [(settled), (over)]"))
    fuzz(files[name], lambda text: corpus.check(domain_of({**files, name: text}), 8))


def test_templates():
    def use(template):
        quoted = "'" + template.replace("'", "''") + "'"
        for dialogue in corpus.dialogues(lift(('"No, not on {d}."', quoted)), 8):
            for turn in dialogue["turns"]:
                assert all(turn["text"][span["start"] : span["end"]].endswith("day") for span in turn["spans"])

    fuzz(r"{No|{Sorry, |}I cannot}, not {on {d}|{d} \{at all\}}.", use)


@pytest.mark.parametrize("source", ["generated", "played", "divided"])
def test_corpora_and_their_descriptions(tmp_path, source):
    path = tmp_path / "c.jsonl"
    if source == "generated":
        corpus.generate(lift(), path, 2, plans=True)
    else:
        agents.selfplay(lift() if source == "played" else "dealornodeal", n=2, output=path)

    def use(_):
        corpus.stats(path)
        corpus.verify(path)
        return [corpus.format_dialogue(each) for each in corpus.select(path, 3)]

    for file in (path, Path(f"{path}.meta.json")):
        clean = file.read_text()
        fuzz(clean, lambda text, file=file: use(saved(file, text)))
        saved(file, clean)


@pytest.mark.parametrize("text", [DEAL, BABI], ids=["dealornodeal", "babi"])
def test_public_data(tmp_path, text):
    def use(text):
        corpus.stats(saved(tmp_path / "data.txt", text))
        return [corpus.format_dialogue(each) for each in corpus.read(tmp_path / "data.txt")]

    fuzz(text, use)


@pytest.mark.parametrize(
    "text",
    ['{"driver": ["(drives mon)"], "rider": {"vector": [1, 0, 0, 0]}}\n', "1 4 2 0 3 2\n1 0 2 2 3 2\n"],
    ids=["facts", "division"],
)
def test_scenarios(tmp_path, text):
    domain = lift() if text.startswith("{") else "dealornodeal"
    fuzz(text, lambda text: agents.selfplay(domain, scenarios=saved(tmp_path / "scenarios", text)))
