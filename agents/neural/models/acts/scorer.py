"""Moves for a labelled corpus: ground acts, scored by the private facts and the earlier moves that they touch."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional as F

from .....domains.record import TurnRecord
from .....runtime.errors import ForetalkError
from ..foresight.phrasebook import Frame, Phrasebook, learn_wording
from . import grammar
from .grammar import Link, Move
from .needs import find_needs
from .repertoire import Guess, Position, Repertoire, Spoken, Table

_GAIN = 8.0
"""Weights that add straight to a logit are scaled up, so that a few hundred steps can make a rule of them."""
_CERTAIN = 8.0
"""The log-odds that a need gives."""
_OUT_OF_PLACE, _UNEXPECTED = -10.0, -8.0
"""In hearing: the log-prior of a move that cannot come next, and the least for one that can."""
_PAIRS_AT_ONCE = 1 << 16


class Talk(NamedTuple):
    """A dialogue's understood turns, each with its role's number."""

    turns: Sequence[tuple[int, TurnRecord]]
    goals: np.ndarray
    """[2, F]"""


def _move(role: int, turn: TurnRecord) -> Move:
    act = turn["act"]
    return Move(role, act["name"], tuple(act["args"])) if act else grammar.START


class Inventory(BaseModel, frozen=True):
    """What the model folder keeps of the corpus's acts."""

    moves: list[Move]
    links: list[Link]
    frames: list[Frame]
    phrases: dict[str, list[str]]

    @classmethod
    def learn(cls, talks: Sequence[Talk], source: str) -> "Inventory":
        dialogues = [[_move(*turn) for turn in talk.turns] for talk in talks]
        said = [move for moves in dialogues for move in moves]
        if (count := len(set(said))) > grammar.MOST_MOVES:
            raise ForetalkError(
                f"{source}: holds {count:,} different acts, and foresight learns at most {grammar.MOST_MOVES:,}"
            )
        sizes: dict[grammar.Kind, int] = {}
        for move in said:
            if (size := sizes.setdefault(move.kind, len(move.args))) != len(move.args):
                raise ForetalkError(f"{source}: the act '{move.name}' has both {size} and {len(move.args)} arguments")
        frames, phrases = learn_wording(zip(said, (turn for talk in talks for _, turn in talk.turns), strict=True))
        moves, links = grammar.list_moves(Counter(said)), grammar.find_links(dialogues)
        return cls(moves=moves, links=links, frames=frames, phrases=phrases)


class Acts(Repertoire):
    kinds: Tensor
    args: Tensor
    slot_values: Tensor
    singles: Tensor
    pairs: Tensor
    lookups: Tensor
    predicates: Tensor
    echoes: Tensor
    follows: Tensor
    needs: Tensor

    def __init__(self, inventory: Inventory, facts: Sequence[str], hidden: int) -> None:
        super().__init__()
        moves = self._moves = inventory.moves
        self._numbers = {move: number for number, move in enumerate(moves)}
        self._phrasebook = Phrasebook(moves, inventory.frames, inventory.phrases)
        kinds = {kind: number for number, kind in enumerate(dict.fromkeys(move.kind for move in moves))}
        objects = {name: number for number, name in enumerate(sorted({a for move in moves for a in move.args}), 1)}
        slots = max(1, *(len(move.args) for move in moves))
        args = np.array([[objects[arg] for arg in move.args] + [0] * (slots - len(move.args)) for move in moves])
        has = np.zeros((len(moves), len(objects) + 1), bool)
        np.put_along_axis(has, args, True, 1)
        self._follows = np.zeros((len(moves), len(moves)), bool)
        for number, following in enumerate(grammar.successors(moves, inventory.links)):
            self._follows[number, following] = True
        names = [fact.strip("()").split()[0] for fact in facts]
        tables = {
            "kinds": np.array([kinds[move.kind] for move in moves]),  # [M]
            "args": args,  # [M, slots]
            "slot_values": (args * slots + np.arange(slots)) * (args > 0),  # [M, slots]
            "singles": grammar.group_table(moves, 1),  # [M, slots]
            "pairs": grammar.group_table(moves, 2),  # [M, pairs]
            "lookups": grammar.fact_table(moves, facts),  # [M, L]
            "predicates": np.array([[name == each for each in sorted(set(names))] for name in names], np.float32),
            "echoes": grammar.echo_table(moves, has, args),  # [M, M]
            "follows": self._follows,  # [M, M]
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table), persistent=False)
        self.register_buffer("needs", torch.zeros(len(moves), len(facts)))

        self._echo_count = int(self.echoes.max()) + 1
        features = 2 * self.lookups.shape[1] + 2 * self.predicates.shape[1] + self._echo_count + 2 * slots**2
        self.kind_vectors = nn.Embedding(len(kinds), hidden)
        self.object_vectors = nn.EmbeddingBag(len(objects) + 1, hidden, mode="sum", padding_idx=0)
        self.slot_vectors = nn.EmbeddingBag((len(objects) + 1) * slots, hidden, mode="sum", padding_idx=0)
        self.mix = nn.Linear(hidden, hidden)
        self.pair_bias = nn.Parameter(torch.zeros(int(self.pairs.max()) + 1))
        self.ties = nn.Parameter(torch.zeros(int(self.singles.max()) + 1, len(objects) + 1))
        self.rules = nn.Linear(features, len(kinds))
        self.features = nn.Linear(features, hidden)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        self.hints = nn.Parameter(torch.zeros(len(kinds), 2 * self.lookups.shape[1]))
        nn.init.zeros_(self.rules.weight)
        nn.init.zeros_(self.rules.bias)

    def learn_needs(self, talks: Sequence[Talk], facts: Sequence[str]) -> None:
        said = [
            (self.label(role, turn), number)
            for number, talk in enumerate(talks)
            for role, turn in talk.turns
            if not turn.get("violation")
        ]
        goals = np.array([talk.goals for talk in talks])  # [dialogues, 2, F]
        self.needs.copy_(
            torch.from_numpy(find_needs(self._moves, facts, np.array(said, np.int64).reshape(-1, 2), goals))
        )

    def label(self, role: int, turn: TurnRecord) -> int:
        return self._numbers.get(_move(role, turn), 0)

    def hear(self, histories: Sequence[Sequence[Spoken]], guess: Guess) -> list[list[int]]:
        """Turn by turn, the move that best fits the text and the move before. The network settles close calls."""
        heard: list[list[tuple[int, int]]] = [[] for _ in histories]
        for turn in range(max(map(len, histories))):
            going = [row for row, history in enumerate(histories) if turn < len(history)]
            fit = np.array([self._phrasebook.evidence(*histories[row][turn]) for row in going])  # [N, M]
            expected = self._follows[[heard[row][-1][1] if turn else 0 for row in going]]  # [N, M]
            fit += _OUT_OF_PLACE * ~expected
            close = np.flatnonzero((fit > fit.max(1, keepdims=True) + _UNEXPECTED).sum(1) > 1)
            if rows := [going[each] for each in close]:
                logits = guess([heard[row] for row in rows], [histories[row][turn][0] for row in rows])
                fit[close] += logits.log_softmax(1).clamp(min=_UNEXPECTED).cpu().numpy() * expected[close]
            for row, move in zip(going, fit.argmax(1).tolist(), strict=True):
                heard[row].append((histories[row][turn][0], move))
        return [[move for _, move in turns] for turns in heard]

    def table(self, turns: Sequence[Sequence[int]], playing: bool) -> tuple[list[list[int]], Table]:
        objects = self.object_vectors(self.args) + self.slot_vectors(self.slot_values)  # [M, H]
        vectors = self.mix(self.kind_vectors(self.kinds) + objects / 3)  # [M, H]
        return [list(each) for each in turns], Table(vectors, _GAIN * self.pair_bias[self.pairs].sum(1))

    def logits(self, table: Table, at: Position, context: Tensor) -> Tensor:
        """Only the moves that may come next, and whose needs the goal meets, are scored at all."""
        possible = self.follows[at.past[:, -1]]  # [N, M]
        allowed = possible & (at.goal @ self.needs.T > self.needs.abs().sum(1) - 1)
        stuck = ~allowed.any(1) | ~at.goal.any(1)  # [N]
        allowed[stuck] = possible[stuck]
        rows, moves = allowed.nonzero().T  # [P] each
        # For each predicate: whether there is a fact that no move has touched yet, and whether such a fact holds.
        fresh = F.pad(torch.ones_like(at.goal), (0, 1)).scatter_(1, self.lookups[at.past].flatten(1), 0)[:, :-1]
        left = torch.cat([fresh @ self.predicates, (fresh * at.goal.relu()) @ self.predicates], 1).clamp(max=1)
        parts = zip(rows.split(_PAIRS_AT_ONCE), moves.split(_PAIRS_AT_ONCE), strict=True)
        scores = torch.cat([self._scores(table, at, context, left, *part) for part in parts])
        return scores.new_full(allowed.shape, -math.inf).index_put_((rows, moves), scores)

    def _scores(self, table: Table, at: Position, context: Tensor, left: Tensor, rows: Tensor, moves: Tensor) -> Tensor:
        past = F.pad(at.past, (1, 0))[rows]  # [P, T]
        # The speaker's facts about the objects of this move, and about those of the move that it answers.
        touched = torch.cat([self.lookups[moves], self.lookups[past[:, -1]]], 1)  # [P, 2L]
        facts = F.pad(at.goal, (0, 1))[rows[:, None], touched]  # [P, 2L]
        # Which kinds of move have been said, and which of their objects this one would repeat.
        echoes = facts.new_zeros(len(rows), self._echo_count).scatter_(1, self.echoes[moves[:, None], past].long(), 1)
        args = self.args[moves][:, None, None]  # [P, 1, 1, slots]
        repeats = ((self.args[past[:, -2:]][..., None] == args) & (args > 0)).flatten(1)  # [P, 2 * slots * slots]

        features = torch.cat([facts, left[rows], echoes, repeats], 1)
        rule = self.rules(features).gather(1, self.kinds[moves, None])  # [P, 1]
        # How each of its objects goes with those named so far, as "noon" may only be offered to who asked for 11.
        named = facts.new_zeros(len(rows), self.ties.shape[1]).scatter_(
            1, self.args[past].flatten(1), 1
        )  # [P, objects]
        ties = F.embedding(self.singles[moves], self.ties, padding_idx=0).sum(1)  # [P, objects]
        rule = rule + (ties * named).sum(1, keepdim=True) / 2
        mixed = self.features(features) + table.vectors.index_select(0, moves) + context.index_select(0, rows)
        return (_GAIN * rule + self.score(mixed)).squeeze(1) + table.bias.index_select(0, moves)

    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """Moves that the corpus's speakers might have said: the best of each likely kind, and then its rivals."""
        kinds, shape = self.kinds.expand_as(chances), (len(chances), self.kind_vectors.num_embeddings)
        odds = chances.exp()  # [N, M]
        mass = odds.new_zeros(shape).scatter_add(1, kinds, odds)  # [N, kinds]
        best = odds.new_zeros(shape).scatter_reduce(1, kinds, odds, "amax").gather(1, kinds)  # [N, M]
        likely = (mass >= doubt * mass.amax(1, keepdim=True)).gather(1, kinds) & (odds >= doubt * best)
        return torch.where(likely, odds + (odds == best), -math.inf)

    def clues(self, past: Tensor) -> Tensor:
        """What the moves need, and what each kind of move has been found to tell about the facts that it touches."""
        before = F.pad(past, (1, 0))[:, :-1]  # [N, T]
        touched = torch.cat([self.lookups[past], self.lookups[before]], 2).flatten(1)  # [N, T * 2L]
        hints = F.embedding(self.kinds[past], self.hints) * (past > 0)[..., None]  # [N, T, 2L]
        found = hints.new_zeros(len(past), self.needs.shape[1] + 1).scatter_add(1, touched, hints.flatten(1))
        return _GAIN * found[:, :-1] + _CERTAIN * F.embedding_bag(past, self.needs, mode="sum").sign()

    def say(self, move: int, rng: random.Random) -> str:
        return self._phrasebook.say(move, rng)

    def said_by(self, role: int, text: str) -> list[int]:
        evidence = self._phrasebook.evidence(role, text)
        return np.flatnonzero(evidence == evidence.max()).tolist()
