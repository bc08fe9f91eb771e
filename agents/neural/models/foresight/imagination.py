"""Looking ahead: each candidate move is played to the end against the same imagined partners, with the same luck."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from ..acts.tracker import Position, Table
from .network import DEAL, GOES_ON, Network
from .settings import ForesightPlay
from .splits import payoff

_OFFSETS = 1 << 18
_ROUNDS = 4
_LOGITS_AT_ONCE = 1 << 19
"""So many stay in the processor's cache."""
_HABIT = 0.002
"""The worth of one unit of log-probability: where the futures are alike, it says what the corpus would."""


@cache
def _gumbel(device: torch.device) -> Tensor:
    return torch.from_numpy(np.random.default_rng(0).gumbel(size=2 * _OFFSETS)).float().to(device)


def _noise(offsets: Tensor, width: int) -> Tensor:
    """[N, width]: the largest of logits plus this is a sample. It depends on each row's offset alone."""
    return _gumbel(offsets.device).unfold(0, width, 1).index_select(0, offsets)


def choose(
    network: Network,
    floor: nn.Module | None,
    table: Table,
    at: Position,
    logits: Tensor,
    luck: Sequence[int],
    play: ForesightPlay,
) -> Tensor:
    """[B]: the move to say at each position. `logits` [B, M] say what the corpus's speakers would.

    `floor` gives the log-odds that a turn goes on after a move. Without it, each move is a turn.
    """
    chances = logits.log_softmax(1)
    draws = [np.random.default_rng(each).integers(_OFFSETS, size=(1 + play.futures, play.horizon + 1)) for each in luck]
    offsets = torch.from_numpy(np.array(draws)).to(logits.device)  # [B, 1 + K, horizon + 1]
    noise = _noise(offsets[:, 0, 0], logits.shape[1])
    habit = chances + play.temperature * noise
    if not play.futures:
        return habit.argmax(1)

    ranks, moves = network.moves.shortlist(chances, noise, play.doubt).topk(min(play.candidates, logits.shape[1]))
    partners = imagine_partners(network, at, offsets[:, 1:, 0])  # [B, K, F]
    liking = _HABIT * habit.gather(1, moves)  # [B, C]
    worth, total, tried = torch.where(ranks > -math.inf, liking, -math.inf), torch.zeros_like(liking), 0
    # Successive halving: each round keeps half as many candidates, and doubles the futures that they have met.
    for stage in range(_ROUNDS):
        room, futures = math.ceil(play.candidates / 2**stage), math.ceil(play.futures / 2 ** (_ROUNDS - 1 - stage))
        worth.scatter_(1, worth.argsort(dim=1, descending=True, stable=True)[:, max(2, room) :], -math.inf)
        running = worth > -math.inf  # [B, C]
        rows, columns = (running & (running.sum(1, keepdim=True) > 1)).nonzero().T  # [N] each
        if len(rows) and futures > tried:
            after = network.advance(table, at.take(rows), moves[rows, columns])
            others, chance = partners[rows, tried:futures], offsets[rows, 1 + tried : 1 + futures, 1:]
            total[rows, columns] += play_out(network, floor, table, after, others, chance, play).sum(1)
            worth[rows, columns] = liking[rows, columns] + total[rows, columns] / futures
        tried = futures
    return moves.gather(1, worth.argmax(1, keepdim=True)).squeeze(1)


def imagine_partners(network: Network, at: Position, offsets: Tensor) -> Tensor:
    """[B, K, F]: goals from the corpus, drawn by how well they explain what the partner has said."""
    first, second = network.odds(at) @ network.pool.mT
    odds = torch.where(at.role[:, None] == 0, second, first)  # [B, goals]
    drawn = (odds[:, None] + _noise(offsets.flatten(), odds.shape[1]).unflatten(0, offsets.shape)).argmax(2)  # [B, K]
    return network.pool[1 - at.role[:, None], drawn]


def _sample(network: Network, table: Table, at: Position, offsets: Tensor) -> Tensor:
    """[N]: what a speaker of the corpus might say at each position."""
    width, drawn = len(table.bias), []
    for *part, chance in zip(*(each.split(max(1, _LOGITS_AT_ONCE // width)) for each in (*at, offsets)), strict=True):
        drawn.append(network.logits(table, Position(*part)).add_(_noise(chance, width)).max(1).indices)
    return torch.cat(drawn)


def play_out(
    network: Network,
    floor: nn.Module | None,
    table: Table,
    after: Position,
    partners: Tensor,
    offsets: Tensor,
    play: ForesightPlay,
) -> Tensor:
    """[N, K]: the worth of each future to the side that has just spoken. Each speaker knows only its own goal."""
    count, futures = partners.shape[:2]
    going = torch.arange(count * futures, device=partners.device)  # The futures that have not ended.
    at = after.take(going // futures)
    sides = [(at.role, at.goal), (1 - at.role, partners.flatten(0, 1))]
    offsets, worth = offsets.flatten(0, 1), partners.new_zeros(len(going))
    mine = torch.ones_like(going, dtype=torch.bool)  # Whether this side made the last move.
    for turn in range(play.horizon):
        ending = network.ending(at.state).softmax(1)  # [going, 3]
        over = ending[:, GOES_ON] < 0.5
        ended = going[over]
        worth[ended] = play.discount**turn * ending[over, DEAL] / (1 - ending[over, GOES_ON])
        if network.split is not None and len(ended):
            own, theirs = (Position(at.state[over], at.past[over], role[ended], goal[ended]) for role, goal in sides)
            readings = network.read_split(own), network.read_split(theirs)
            worth[ended] *= payoff(*readings, own.role, own.goal, play.greed)
        going = going[~over]
        if not len(going):
            break
        at, mine = at.take((~over).nonzero().squeeze(1)), mine[~over]
        mine = mine == (floor(network.context(at)).squeeze(1) > 0) if floor else ~mine
        (own_role, own_goal), (role, goal) = ((role[going], goal[going]) for role, goal in sides)
        at = at._replace(role=torch.where(mine, own_role, role), goal=torch.where(mine[:, None], own_goal, goal))
        at = network.advance(table, at, _sample(network, table, at, offsets[going, turn]))
    return worth.unflatten(0, (count, futures))
