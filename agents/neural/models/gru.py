"""A GRU over sequences of unequal length, with no padding.

torch has no fused GRU for the CPU, and its autograd graph costs more than the arithmetic at these sizes. So the
backward pass is written out: all but three operations a step are done for all steps at once.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The numbers from each start on, as many as its length, one range after another."""
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)


class _Recurrence(torch.autograd.Function):
    """Rows are ordered by step, and `sizes` says how many sequences last to each step. The longest come first."""

    @staticmethod
    def forward(ctx: Any, driven: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
        width = weight.shape[1]
        gates, news = driven[:, : 2 * width].clone(), driven[:, 2 * width :].clone()  # [N, 2H], [N, H]
        fed_back, states = torch.empty_like(driven), torch.empty_like(news)  # [N, 3H], [N, H]
        parts = (gates, *gates.chunk(2, 1), news, fed_back, *fed_back.split(2 * width, 1), states)
        transposed, befores, state = weight.T.contiguous(), [], driven.new_zeros(sizes[0], width)
        for gate, reset, keep, new, fed, fed_gate, fed_new, out in zip(*(p.split(sizes) for p in parts), strict=True):
            befores.append(before := state[: len(out)])
            torch.addmm(bias, before, transposed, out=fed)
            gate.add_(fed_gate).sigmoid_()
            state = torch.lerp(new.addcmul_(reset, fed_new).tanh_(), before, keep, out=out)
        ctx.sizes = sizes
        ctx.save_for_backward(weight, gates, news, fed_back[:, 2 * width :], torch.cat(befores))
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        weight, gates, new, fed_new, before = ctx.saved_tensors
        reset, keep = gates.chunk(2, 1)
        by_new = (1 - keep) * (1 - new * new)  # The state's slope by the candidate's input. [N, H]
        by_fed_new = by_new * reset
        by_gates = [by_fed_new * fed_new * (1 - reset), (before - new) * keep * (1 - keep)]
        d_fed = torch.stack([*by_gates, by_fed_new], 1)  # Slopes for now; the loop makes them gradients. [N, 3, H]
        d_states = gradients[0].clone(memory_format=torch.contiguous_format)
        d_feds, d_steps, keeps = (each.split(ctx.sizes) for each in (d_fed, d_states, keep))
        for step in reversed(range(len(ctx.sizes))):
            d_step = d_steps[step]
            d_feds[step].mul_(d_step[:, None])
            if step:
                d_steps[step - 1][: len(d_step)].addcmul_(d_step, keeps[step]).addmm_(d_feds[step].flatten(1), weight)
        d_fed = d_fed.flatten(1)  # [N, 3H]
        return torch.cat([d_fed[:, : gates.shape[1]], d_states * by_new], 1), d_fed.T @ before, d_fed.sum(0), None


class RaggedGRU(nn.GRUCell):
    """Called as a cell, it takes one step."""

    def reset_parameters(self) -> None:
        """Some update gates begin nearly shut, so that it learns early to carry a value to a sequence's end."""
        super().reset_parameters()
        self.bias_ih.detach()[self.hidden_size : 2 * self.hidden_size] += torch.linspace(0, 3, self.hidden_size)

    def read(self, inputs: Tensor, lengths: np.ndarray) -> Tensor:
        """The state after each input [N, H], for sequences that stand one after another in `inputs` [N, D]."""
        steps = ranges(np.zeros_like(lengths), lengths)  # Each row's place in its sequence.
        order = torch.from_numpy(np.lexsort((-np.repeat(lengths, lengths), steps))).to(inputs.device)
        driven = F.linear(inputs.index_select(0, order), self.weight_ih, self.bias_ih)  # [N, 3H]
        states: Any = _Recurrence.apply(driven, self.weight_hh, self.bias_hh, np.bincount(steps).tolist())
        return states.index_select(0, order.argsort())
