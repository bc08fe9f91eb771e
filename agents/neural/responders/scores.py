"""How predicted replies compare with the true ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from sacrebleu.metrics.bleu import BLEU

from ....corpus import Dialogue
from ....corpus.datasets import babi
from ....corpus.datasets.babi_knowledge import Knowledge
from ....domains.record import result_rows
from ....simulator.intervals import share
from ..models.responders.terms import Term, Terms, pieces, terms_of


@dataclass(frozen=True)
class Scores:
    """Shares run from 0 to 1, and BLEU from 0 to 100."""

    dialogues: int
    turns: int
    per_turn: float
    """The share of replies that are right in every word."""
    per_dialog: float
    per_dialog_interval: tuple[float, float]
    bleu: float
    """With sacrebleu's defaults, which split a name at its underscores."""
    bleu_words: float
    """With the texts split at white space only."""
    entity_f1: float | None
    """Micro-averaged over each reply's set of values. None if no reply has any."""
    loss: float


def _entities(dialogues: Sequence[Dialogue], knowledge: Knowledge) -> Terms:
    """The values in the knowledge base, and in the dialogues' results, API calls and spans."""
    values = {term.value: None for term in terms_of(knowledge)}
    turns = [turn for dialogue in dialogues for turn in dialogue["turns"]]
    for line in dict.fromkeys(line for turn in turns for line in turn.get("results", ())):
        values.update({term.value: None for term in terms_of(result_rows([line]))})
    terms = Terms()
    for turn in turns:
        if turn["act"] and turn["act"]["name"] == babi.API_CALL:
            values.update({each: None for each in turn["act"]["args"] if not each.startswith("R_")})
        for span in turn["spans"]:
            terms.add(turn["text"][span["start"] : span["end"]], Term(span["value"], ""))
    for value in values:
        terms.add(value, Term(value, ""))
    return terms


def score(
    dialogues: Sequence[Dialogue], pairs: Sequence[Sequence[tuple[str, str]]], knowledge: Knowledge, loss: float
) -> Scores:
    """`pairs` holds each dialogue's predicted and true replies."""
    predicted, true = zip(*(pair for some in pairs for pair in some), strict=True)
    right = [[mine == theirs for mine, theirs in some] for some in pairs if some]
    terms = _entities(dialogues, knowledge)
    named = {text: {piece.term for piece in pieces(text, [terms]) if piece.term} for text in {*predicted, *true}}
    shared = sum(len(named[mine] & named[theirs]) for mine, theirs in zip(predicted, true, strict=True))
    total = sum(len(named[text]) for text in (*predicted, *true))
    whole = share(sum(map(all, right)), len(right))
    bleu, bleu_words = (BLEU(tokenize=each, force=True).corpus_score(predicted, [true]) for each in ("13a", "none"))
    return Scores(
        dialogues=len(right),
        turns=len(true),
        per_turn=sum(map(sum, right)) / len(true),
        per_dialog=whole.value,
        per_dialog_interval=(whole.low, whole.high),
        bleu=min(bleu.score, 100.0),
        bleu_words=min(bleu_words.score, 100.0),
        entity_f1=2 * shared / total if total else None,
        loss=loss,
    )
