"""The parts of seq2seq and lookahead, on small untrained networks."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest
import torch

from foretalk.agents.neural import NeuralAgent, load_data
from foretalk.agents.neural.models.decoding import MAX_TOKENS, Chance, decode
from foretalk.agents.neural.models.gru import RaggedGRU
from foretalk.agents.neural.models.sides import Line, Side, sides
from foretalk.agents.neural.models.vocabulary import END, ME, SPECIALS, Vocabulary, tokenize
from foretalk.agents.neural.models.words.lookahead import Lookahead
from foretalk.agents.neural.models.words.seq2seq import Seq2Seq
from foretalk.agents.neural.models.words.split_reader import SplitReader
from foretalk.agents.neural.models.words.word2vec import word2vec
from foretalk.agents.neural.training.soap import Soap
from foretalk.corpus import read
from foretalk.corpus.division import goal_vector
from foretalk.domains import load_domain
from foretalk.domains.bargain.division import parse_split
from foretalk.domains.view import Goal, Turn
from foretalk.simulator import View


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="module")
def data(restaurant_corpus):
    return load_data(restaurant_corpus, n=12)


def built(kind, data, preset=None, **settings):
    settings = kind.settings_type(**{**kind.presets.get(preset, {}), "hidden": 16, "embedding": 8, **settings})
    return kind(settings, kind.learn_schema(data, settings)).eval()


def view(dialogue, said):
    def forbidden(*_):
        raise AssertionError("a neural agent sees only the text and its goal vector")

    role = dialogue["turns"][said]["role"]
    history = tuple(Turn(turn["role"], turn["text"], None) for turn in dialogue["turns"][:said])
    return View(role, "", Goal((), tuple(dialogue["goals"][role]["vector"]), forbidden), history, (), said, forbidden)


def test_tokens_join_back_into_their_text():
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices([*"ab é1:'.,<>[] \t", "<selection>", "[end]"], k=12))
        assert "".join(tokenize(text)).strip() == text.strip()
        assert not set(tokenize(text)) & set(SPECIALS)
    assert tokenize("I'd say 17:30.") == [" I'd", " say", " 17:30", "."]


def test_the_ragged_gru_has_the_states_and_gradients_of_torchs():
    gru, lengths = RaggedGRU(3, 5).double(), np.array([2, 5, 1, 5, 3])
    inputs, weights = torch.randn(16, 3).double().requires_grad_(), torch.randn(16, 5).double()
    expected = []
    for row in inputs.split(lengths.tolist()):
        state = None
        expected += [state := gru(each, state) for each in row]
    ours, theirs = gru.read(inputs, lengths), torch.stack(expected)
    torch.testing.assert_close(ours, theirs)
    sources = [inputs, *gru.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad((each * weights).sum(), sources) for each in (ours, theirs)))


def test_soap_beats_adam_on_an_ill_conditioned_problem():
    inputs = torch.randn(64, 8) * torch.logspace(0, -2, 8) @ torch.linalg.qr(torch.randn(8, 8))[0]
    targets = inputs @ torch.randn(8, 4)

    def loss_after(make):
        weights = torch.zeros(8, 4, requires_grad=True)
        optimizer = make(weights)
        for _ in range(120):
            optimizer.zero_grad()
            (loss := (inputs @ weights - targets).square().mean()).backward()
            optimizer.step()
        return loss.item()

    assert (
        loss_after(lambda w: Soap([{"params": [w]}], 0.05, 0.9)) < loss_after(lambda w: torch.optim.Adam([w], 0.05)) / 2
    )


def test_word2vec_puts_words_of_one_context_together():
    vectors = word2vec([[0, 2, 1], [0, 3, 1], [4, 6, 5], [4, 7, 5]], 8, 8)
    assert vectors[2] @ vectors[3] > vectors[2] @ vectors[6] + 2


def test_sampling_follows_the_chances_and_says_no_special_token():
    logits = torch.tensor([9.0] * len(SPECIALS) + [0.0, np.log(3)])

    def step(tokens, state):
        return torch.where(tokens[:, None] == ME, logits, 99.0 * (torch.arange(7) == END)), state

    said = decode(step, torch.full((2000,), ME), (), Chance([1.0] * 2000, np.arange(2000, dtype=np.uint64)))
    assert said.count([5]) + said.count([6]) == 2000
    assert said.count([6]) / 2000 == pytest.approx(0.75, abs=0.04)


@pytest.mark.parametrize("kind", [Seq2Seq, Lookahead])
def test_a_reply_needs_no_options_and_does_not_depend_on_its_batch(kind, data):
    model, play = built(kind, data), kind.play_type(temperature=1)
    views = [view(dialogue, said) for dialogue in data.train[:2] for said in range(3)]
    with torch.inference_mode():
        together = model.replies(views, play)
        assert together == [model.replies([each], play)[0] for each in views]
        assert together == pickle.loads(pickle.dumps(model)).replies(views, play)  # As it travels to a worker.
    assert len(set(together)) > 1
    assert all(0 < len(tokenize(text)) <= MAX_TOKENS for text in together)


def test_seq2seq_plays_with_the_chances_that_it_trains(data, monkeypatch):
    model = built(Seq2Seq, data, partner=True)
    side = next(sides(data.train))
    side = side._replace(lines=side.lines[:3])
    wanted, found = [*model.vocabulary.encode(side.lines[2].text), END], []

    def forced(step, tokens, state, _):
        for token in wanted:
            logits, state = step(tokens, state)
            found.append(-logits[0].log_softmax(0)[token])
            tokens = torch.tensor([token])

    monkeypatch.setattr("foretalk.agents.neural.models.words.seq2seq.decode", forced)
    with torch.no_grad():
        model.talk([side._replace(lines=side.lines[:2])], None, None)
        torch.testing.assert_close(torch.stack(found), model.surprise([model.example(side)])[-len(wanted) :])


@pytest.mark.parametrize("preset", [None, "paper"])
def test_lookahead_trains_on_states_that_know_nothing_of_later_turns(data, preset):
    model, side = built(Lookahead, data, preset), next(sides(data.train))
    for said in range(len(side.lines)):
        whole, cut = model._encode([side], [(0, said)]), model._now([side._replace(lines=side.lines[:said])])
        torch.testing.assert_close((whole.ahead, whole.reply), (cut.ahead, cut.reply))


def test_lookahead_learns_the_next_k_turns_and_then_the_end(data):
    model = built(Lookahead, data)
    side = next(sides(data.train))._replace(lines=(Line(True, "a"), Line(False, "b b"), Line(True, "c c c")))
    encoded = model._encode([side], [(0, 0), (0, 2)])
    assert (encoded.utterances.lengths[encoded.coming] - 1).tolist() == [[1, 2, 3], [3, 0, 0]]


@pytest.mark.parametrize(
    ("preset", "terms"),
    [
        ("goal", {"reply": 1}),
        ("goal+state", {"reply": 1, "state": 1}),
        ("goal+look", {"reply": 1, "ahead": 0.05}),
        ("goal+look+state", {"reply": 1, "ahead": 0.05, "state": 1}),
    ],
)
def test_each_baseline_has_its_own_terms_and_no_idle_part(data, preset, terms):
    model = built(Lookahead, data, preset)
    loss = model.loss(model.examples(data.train))
    assert loss.figures.keys() == terms.keys()
    assert loss.value.item() == pytest.approx(sum(weight * loss.figures[name] for name, weight in terms.items()))
    loss.value.backward()
    assert [name for name, each in model.named_parameters() if each.grad is None] == []
    assert hasattr(model, "ahead_gru") == ("look" in preset)


def test_the_papers_steps_hold_the_language_model_and_the_rest_fixed_in_turn(data):
    model = built(Lookahead, data, "paper").train()
    language, everything = set(model.language.parameters()), set(model.parameters())
    changed = [set(update.parameters or everything) for update in model.updates(model.examples(data.train))]
    assert changed == [language, everything - language, language, everything]


def test_lookahead_shows_the_turns_that_it_expects(data, capsys):
    model, now = built(Lookahead, data), view(data.train[0], 0)
    (turns,) = model.expected([now])
    with torch.inference_mode():
        model.replies([now], model.play_type(show=True))
    assert len(turns) == 3
    assert capsys.readouterr().err == f"  (customer expects: {' | '.join(turns)})\n"


def test_the_split_reader_never_takes_more_than_there_is():
    reader = SplitReader(Vocabulary.learn(["i want the books <selection>"], 1), 8)
    with torch.no_grad():
        reader.out.bias.copy_(torch.tensor([0, 10, 20, 30, 40, 0, 0, 0, 0, 0, -99]))
    talk = (Line(True, "i want the books"), Line(False, "<selection>"))
    counts = [(1, 2, 3), (4, 1, 1)]
    known = [Side("first", goal_vector(each, (1, 3, 1)), talk[at:]) for at, each in enumerate(counts)]
    assert list(map(parse_split, reader.statements(known))) == counts


@pytest.mark.parametrize("name", ["model", "lookahead"])
def test_a_folder_of_format_1_still_says_what_it_said(name):
    stored = Path(__file__).parent.parent / "fixtures" / "format-1"
    agent = NeuralAgent(stored / name, load_domain(stored / "domain"), temperature=0)
    views = [view(each, said) for each in list(read(stored / "corpus.jsonl"))[:3] for said in range(len(each["turns"]))]
    assert agent.reply_batch(views) == (stored / f"{name}-replies.txt").read_text(encoding="utf-8").splitlines()
