"""Choosing a turn's acts one by one, and the simulated user's check of them against its goal."""

import math
import random
from collections.abc import Sequence

import torch
from torch import Tensor

from .....domains import asides
from ..decoding import sample
from .grammar import START, Move
from .scenes import Scene
from .scorer import Acts
from .steps import owed

_DOUBT = 0.1
"""Below a temperature of 1, it never says what is less likely than this, as a share of the likeliest."""


class Draft:
    """A turn in the making."""

    def __init__(self, scene: Scene, temperature: float, checked: bool) -> None:
        """A side that was just not understood samples, since it would otherwise say the same again."""
        self.scene, self.view, self._checked = scene, scene.view, checked
        self.temperature = max(temperature, 1.0) if self.view.unclear else temperature
        role, heard = scene.last
        self.acts = owed(heard, scene.own) if role != scene.role else []
        self.steps = 0
        self.resampled = False
        self.rng = random.Random(~self.view.luck % 2**64)

    def may_say(self, move: Move) -> bool:
        """It needs a move's values. It says a detail once, tells only its own, and corrects only what is `owed`."""
        act = self.scene.act(move) if move.role == self.scene.role else None
        if act is None or not move.is_detail:
            return act is not None
        unknown = act.name == asides.TELL and act.args[0] not in self.scene.own
        return not (unknown or act.name == asides.CORRECT or act in self.acts)

    def add(self, move: Move) -> int:
        """Gives the move that the network reads, or 0 if nothing was added."""
        if move == START or not (act := self.scene.act(move)):
            return 0
        self.acts.append(act)
        self.steps += 1
        return self.scene.note_step(self.scene.role, act)

    def goes_on(self, odds: float) -> bool:
        """From the network's log-odds. After a failed turn, the simulated user says one step, which it can check."""
        if self._checked and self.view.unclear:
            return False
        if not self.temperature or (self.temperature < 1 and abs(odds) > -math.log(_DOUBT)):
            return odds > 0
        return self.rng.random() < (1 + math.tanh(odds / self.temperature / 2)) / 2


def choose(acts: Acts, logits: Tensor, drafts: Sequence[Draft]) -> Tensor:
    """[N]: first a kind of move and then one of that kind, so that a kind with many moves is not outvoted.

    Below a temperature of 1, it ends a dialogue only if that is the likeliest thing to do.
    """
    temperatures = logits.new_tensor([draft.temperature for draft in drafts])
    draws = logits.new_tensor([[draft.rng.uniform(1e-6, 1 - 1e-6) for _ in range(2)] for draft in drafts])

    def pick(among: Tensor, draw: Tensor) -> Tensor:
        doubtful = (among < among.amax(1, keepdim=True) + math.log(_DOUBT)) & (temperatures < 1)[:, None]
        return sample(among.masked_fill(doubtful, -math.inf), temperatures, draw)

    mass = acts.by_kind(logits.softmax(1)).log()  # [N, kinds]
    hasty = acts.final & (mass < mass.amax(1, keepdim=True)) & (temperatures < 1)[:, None]
    kinds = pick(mass.masked_fill(hasty, -math.inf), draws[:, 0])
    return pick(logits.masked_fill(acts.kinds != kinds[:, None], -math.inf), draws[:, 1])


def _options_tell(draft: Draft, move: Move, ends: bool, bargains: bool) -> bool:
    """Whether the view's options say if the move is allowed now."""
    if bargains:  # They list only some of a bargain's offers and talk.
        return ends
    if any(act.kind == "move" or act.name in (asides.TELL, asides.CORRECT) for act in draft.acts):
        return False
    return bool(draft.view.unclear) if move.is_detail else move != START or not draft.steps


def check(acts: Acts, drafts: Sequence[Draft], moves: Tensor, within_limit: Tensor) -> tuple[Tensor, Tensor]:
    """The rows [R] whose move fails, and the moves to draw from again [R, M]. A failed move in `moves` becomes 0.

    A move must be `within_limit` [N, M] and, where they can tell, among the view's options. If the model knows none of
    those, the draft gets one at random.
    """
    rows, masks = [], []
    fits, ends = within_limit.gather(1, moves[:, None])[:, 0].tolist(), acts.final[acts.kinds[moves]].tolist()
    for row, (draft, number) in enumerate(zip(drafts, moves.tolist(), strict=True)):
        move, mask = acts.inventory[number], within_limit[row]
        if not _options_tell(draft, move, ends[row], acts.has_offers):
            if fits[row] or not number:
                continue
        else:
            options = [act for act in draft.view.options if act.kind == "move"]
            if fits[row] and (draft.scene.act(move) in options or (move.is_detail and not options)):
                continue
            known = draft.scene.numbers(options)
            listed = torch.zeros_like(mask).index_fill_(0, moves.new_tensor(known), True)
            mask = mask & ~acts.is_move if not options else mask & listed if (mask & listed).any() else listed
            if options and not known:
                draft.acts.append(draft.rng.choice(options))
        draft.resampled, moves[row] = True, 0
        if mask.any():
            rows.append(row)
            masks.append(mask)
    return moves.new_tensor(rows), torch.stack(masks) if masks else within_limit[:0]
