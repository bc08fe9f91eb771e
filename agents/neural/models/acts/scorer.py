"""Scoring ground acts by the private facts, the points and the earlier moves that they touch."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional as F

from .....planner import Act
from .....runtime.errors import ForetalkError
from .....runtime.memo import Memo
from . import grammar
from .goals import Goals
from .grammar import Link, Move
from .steps import moves_of
from .tracker import Position, Repertoire, Step, Table

GAIN = 8.0
"""Weights that add straight to a logit are scaled up, so that a few hundred steps can make a rule of them."""
_PAIRS_AT_ONCE = 1 << 16
_RIVALS_A_KIND, _RIVALS = 8, 12
"""In training, the move that was said is told from about so many others."""
_POINT_FEATURES = 12
_TIE = 1e-5
"""Points that differ by less are equal."""


class Inventory(BaseModel, frozen=True):
    """What the model folder keeps of the corpus's acts."""

    moves: list[Move]
    links: list[Link]

    @classmethod
    def learn(cls, dialogues: Sequence[Sequence[Move]], source: str) -> "Inventory":
        said = Counter(move for moves in dialogues for move in moves)
        if len(said) > grammar.MOST_MOVES:
            raise ForetalkError(
                f"{source}: holds {len(said):,} different acts, and a model looks up at most {grammar.MOST_MOVES:,}"
            )
        sizes: dict[grammar.Kind, int] = {}
        for move in said:
            if (size := sizes.setdefault(move.kind, len(move.args))) != len(move.args):
                raise ForetalkError(f"{source}: the act '{move.name}' has both {size} and {len(move.args)} arguments")
        return cls(moves=grammar.list_moves(said), links=grammar.find_links(dialogues))

    @classmethod
    def of_pointers(cls, heard: Sequence[Sequence[Move]], chosen: Iterable[Move]) -> "Inventory":
        """A pointer stands for another value after each step, so no link asks for one to be repeated."""
        moves = sorted({*chosen, *(move for dialogue in heard for move in dialogue)})
        return cls(
            moves=[grammar.START, *moves], links=[each._replace(repeats=()) for each in grammar.find_links(heard)]
        )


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
    speakers: Tensor
    is_move: Tensor
    final: Tensor
    offered: Tensor
    issues: Tensor

    def __init__(self, inventory: Inventory, goals: Goals, hidden: int) -> None:
        super().__init__()
        moves, facts = inventory.moves, goals.facts
        self.inventory, self.has_points = moves, goals.has_points
        self.numbers = {move: number for number, move in enumerate(moves)}
        self.named: dict[str, list[int]] = {}
        """The moves of each name, of either role."""
        for number, move in enumerate(moves):
            self.named.setdefault(move.name, []).append(number)
        self._steps = Memo(self._turn_steps)
        kinds = {kind: number for number, kind in enumerate(dict.fromkeys(move.kind for move in moves))}
        objects = {name: number for number, name in enumerate(sorted({a for move in moves for a in move.args}), 1)}
        slots = max(1, *(len(move.args) for move in moves))
        args = np.array([[objects[arg] for arg in move.args] + [0] * (slots - len(move.args)) for move in moves])
        has = np.zeros((len(moves), len(objects) + 1), bool)
        np.put_along_axis(has, args, True, 1)
        names = [grammar.fact_parts(fact)[0] for fact in facts]
        predicates = np.array([[name == each for each in sorted(set(names))] for name in names], np.float32)
        lookups = grammar.fact_table(moves, facts)
        followed = {link.before for link in inventory.links}
        tables = {
            "kinds": np.array([kinds[move.kind] for move in moves]),  # [M]
            "speakers": np.array([-1, *(move.role for move in moves[1:])]),  # [M]
            "is_move": np.array([not move.is_detail for move in moves]),  # [M]
            "final": np.array(
                [kind not in followed and not kind[1].startswith("detail:") for kind in kinds]
            ),  # [kinds]
            "args": args,  # [M, slots]
            "slot_values": (args * slots + np.arange(slots)) * (args > 0),  # [M, slots]
            "singles": grammar.group_table(moves, 1),  # [M, slots]
            "pairs": grammar.group_table(moves, 2),  # [M, pairs]
            "lookups": np.where(lookups < len(facts), lookups, goals.width),  # [M, L]
            "predicates": np.pad(predicates, ((0, goals.width - len(facts)), (0, 0))),  # [F, predicates]
            "echoes": grammar.echo_table(moves, has, args),  # [M, M]
            "follows": grammar.follows_table(moves, inventory.links, args),  # [M, M]
            "offered": goals.offered(moves),  # [F, M]
            "issues": goals.named(moves),  # [M, 2]
        }
        for name, table in tables.items():
            self.register_buffer(name, torch.from_numpy(table), persistent=False)
        self.register_buffer("needs", torch.zeros(len(moves), goals.width))

        self.has_offers = bool(self.offered.any())
        self._echo_count = int(self.echoes.max()) + 1
        features = 2 * self.lookups.shape[1] + 2 * self.predicates.shape[1] + self._echo_count + 2 * slots**2
        features += _POINT_FEATURES * self.has_points
        self.kind_vectors = nn.Embedding(len(kinds), hidden)
        self.object_vectors = nn.EmbeddingBag(len(objects) + 1, hidden, mode="sum", padding_idx=0)
        self.slot_vectors = nn.EmbeddingBag((len(objects) + 1) * slots, hidden, mode="sum", padding_idx=0)
        self.mix = nn.Linear(hidden, hidden)
        self.pair_bias = nn.Parameter(torch.zeros(int(self.pairs.max()) + 1))
        self.ties = nn.Parameter(torch.zeros(int(self.singles.max()) + 1, len(objects) + 1))
        self.rules = nn.Linear(features, len(kinds))
        self.features = nn.Linear(features, hidden)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        nn.init.zeros_(self.rules.weight)
        nn.init.zeros_(self.rules.bias)

    def steps(self, turns: Iterable[tuple[int, tuple[Act, ...]]]) -> list[Step]:
        """For turns that are given as a role and its acts."""
        return [step for turn in turns for step in self._steps[turn]]

    def _turn_steps(self, turn: tuple[int, tuple[Act, ...]]) -> list[Step]:
        return self.nearest(moves_of(*turn))

    def nearest(self, moves: Iterable[Move]) -> list[Step]:
        """A move that the corpus lacks counts as the likest of its kind. One of a new kind is passed over."""
        steps = []
        for move in moves:
            rivals = [self.numbers[move]] if move in self.numbers else self.named.get(move.name, ())
            if alike := {
                number: sum(a == b for a, b in zip(self.inventory[number].args, move.args, strict=False))
                for number in rivals
                if self.inventory[number].role == move.role
            }:
                steps.append(Step(move.role, max(alike, key=alike.__getitem__)))
        return steps

    def table(self, said: Sequence[Sequence[int]], playing: bool) -> tuple[list[list[int]], Table]:
        objects = self.object_vectors(self.args) + self.slot_vectors(self.slot_values)  # [M, H]
        vectors = self.mix(self.kind_vectors(self.kinds) + objects / 3)  # [M, H]
        return [list(each) for each in said], Table(vectors, GAIN * self.pair_bias[self.pairs].sum(1))

    @staticmethod
    def _latest(past: Tensor, wanted: Tensor, count: int) -> Tensor:
        """[N, count]: the last of the moves in `past` [N, T] that are `wanted` [N, T], the latest last; or move 0."""
        places = F.pad(wanted * torch.arange(1, past.shape[1] + 1, device=past.device), (count, 0))
        return F.pad(past, (1, 0)).gather(1, places.topk(count).values.flip(1))

    def possible(self, at: Position) -> Tensor:
        """[N, M]: the side's moves that the corpus's speakers have said after such a last move."""
        last = self._latest(at.past, self.is_move[at.past], 1)[:, 0]
        return self.follows[last] & (self.speakers == at.role[:, None])

    def allowed(self, at: Position) -> Tensor:
        """[N, M]: those of the `possible` moves whose needs the goal meets, or all of them if that leaves none."""
        possible = self.possible(at)
        allowed = possible & (at.goal @ self.needs.T > self.needs.abs().sum(1) - 1)
        allowed = torch.where((~allowed.any(1) | ~at.goal.any(1))[:, None], possible, allowed)
        return torch.where(allowed.any(1, keepdim=True), allowed, self.speakers == at.role[:, None])

    def below_walk_away(self, at: Position) -> Tensor:
        """[N, M]: the offers that are worth less to the side than no deal."""
        if not self.has_points:
            return at.role.new_zeros(len(at.role), len(self.inventory), dtype=torch.bool)
        return self.offered.any(0) & (at.goal @ self.offered < at.goal[:, -1:] - _TIE)

    def by_kind(self, numbers: Tensor) -> Tensor:
        """[N, kinds]: the sums of `numbers` [N, M]."""
        return numbers.new_zeros(len(numbers), self.kind_vectors.num_embeddings).index_add_(1, self.kinds, numbers)

    def logits(self, table: Table, at: Position, context: Tensor, allowed: Tensor | None = None) -> Tensor:
        """Only the moves that are `allowed` [N, M] are scored at all."""
        allowed = self.allowed(at) if allowed is None else allowed
        rows, moves = allowed.nonzero().T  # [P] each
        # For each predicate: whether there is a fact that no move has touched yet, and whether such a fact holds.
        fresh = F.pad(torch.ones_like(at.goal), (0, 1)).scatter_(1, self.lookups[at.past].flatten(1), 0)[:, :-1]
        left = torch.cat([fresh @ self.predicates, (fresh * at.goal.relu()) @ self.predicates], 1).clamp(max=1)
        latest = self._latest(at.past, self.is_move[at.past], 2)
        parts = zip(rows.split(_PAIRS_AT_ONCE), moves.split(_PAIRS_AT_ONCE), strict=True)
        scores = torch.cat([self._scores(table, at, context, left, latest, *part) for part in parts])
        return scores.new_full(allowed.shape, -math.inf).index_put_((rows, moves), scores)

    def surprise(self, table: Table, at: Position, context: Tensor, said: Tensor) -> Tensor:
        """[N]: the negative log-likelihood of the moves that were `said`; 0 for one that is not allowed.

        Where many moves are allowed, training scores a random few, each standing for those that were left out.
        """
        allowed = self.allowed(at)
        known = allowed.gather(1, said[:, None])  # [N, 1]. Move 0 never is.
        counts = self.by_kind(allowed.float())  # [N, kinds]
        thinned = (_RIVALS / counts.clamp(max=_RIVALS_A_KIND).sum(1, keepdim=True)).clamp(max=1)
        shares = (thinned * (_RIVALS_A_KIND / counts).clamp(max=1)).index_select(1, self.kinds)
        shares = shares.scatter_(1, said[:, None], 1) if self.training else torch.ones_like(shares)
        kept = allowed & (torch.rand_like(shares) < shares) if self.training else allowed
        logits = self.logits(table, at, context, kept.scatter(1, said[:, None], True)) - shares.log()
        return F.cross_entropy(logits, said, reduction="none") * known[:, 0]

    def _scores(
        self, table: Table, at: Position, context: Tensor, left: Tensor, latest: Tensor, rows: Tensor, moves: Tensor
    ) -> Tensor:
        """For P pairs of a position and a move."""
        past, latest = F.pad(at.past, (1, 0))[rows], latest[rows]  # [P, T], [P, 2]
        # The speaker's facts about the objects of this move, and about those of the move that it answers.
        touched = torch.cat([self.lookups[moves], self.lookups[latest[:, -1]]], 1)  # [P, 2L]
        facts = F.pad(at.goal, (0, 1))[rows[:, None], touched]  # [P, 2L]
        # Which kinds of move have been said, and which of their objects this one would repeat.
        echoes = facts.new_zeros(len(rows), self._echo_count).scatter_(1, self.echoes[moves[:, None], past].long(), 1)
        args = self.args[moves][:, None, None]  # [P, 1, 1, slots]
        repeats = ((self.args[latest][..., None] == args) & (args > 0)).flatten(1)  # [P, 2 * slots * slots]

        points = [self._points(at, rows, moves)] if self.has_points else []
        features = torch.cat([facts, left[rows], echoes, repeats, *points], 1)
        rule = self.rules(features).gather(1, self.kinds[moves, None])  # [P, 1]
        # How each of its objects goes with those named so far, as "noon" may only be offered to who asked for 11.
        named = facts.new_zeros(len(at.past), self.ties.shape[1]).scatter_(1, self.args[at.past].flatten(1), 1)[rows]
        ties = F.embedding_bag(self.singles[moves], self.ties, mode="sum", padding_idx=0)  # [P, objects]
        rule = rule + (ties * named).sum(1, keepdim=True) / 2
        mixed = self.features(features) + table.vectors.index_select(0, moves) + context.index_select(0, rows)
        return (GAIN * rule + self.score(mixed)).squeeze(1) + table.bias.index_select(0, moves)

    def _points(self, at: Position, rows: Tensor, moves: Tensor) -> Tensor:
        """[P, _POINT_FEATURES]: what an offer gives the speaker, beside no deal and each side's last offer."""
        worth, is_offer = at.goal @ self.offered, self.offered.any(0)  # [N, M], [M]
        offers, mine = is_offer[at.past], self.speakers[at.past] == at.role[:, None]  # [N, T] each
        last = torch.cat([self._latest(at.past, offers & side, 1) for side in (mine, ~mine)], 1)  # [N, 2]
        own, theirs = torch.where(last > 0, worth.gather(1, last), worth.new_tensor([1, 0]))[rows].T  # [P] each
        this, limit = worth[rows, moves], at.goal[rows, -1]
        of_offer = [
            this - limit,
            this - own,
            (this - own).abs(),
            this - theirs,
            this > limit - _TIE,
            this > theirs + _TIE,
        ]
        of_table = [theirs - limit, own - theirs, theirs > limit - _TIE, theirs > own - _TIE]
        named = F.pad(at.goal, (0, 1))[rows[:, None], self.issues[moves]]  # [P, 2]
        return 2 * torch.cat([torch.stack(of_offer, 1) * is_offer[moves, None], torch.stack(of_table, 1), named], 1)
