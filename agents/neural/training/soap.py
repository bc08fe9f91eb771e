"""SOAP (Vyas et al., 2024): AdamW in the eigenbasis of each matrix's gradients."""

from contextlib import suppress
from typing import Any

import torch
from torch import Tensor

_WIDEST = 330
"""A longer axis keeps the standard basis, as turning it would cost more than it saves."""
_TURN_EVERY = 20
_MEMORY = 0.99
_LONGEST = 3
"""Bounds a step, in learning rates. A new basis can turn momentum into a direction whose spread is still near 0."""


def _turned(matrix: Tensor, state: dict[str, Tensor], back: bool = False) -> Tensor:
    if (rows := state.get("basis0")) is not None:
        matrix = (rows if back else rows.T) @ matrix
    if (columns := state.get("basis1")) is not None:
        matrix = matrix @ (columns.T if back else columns)
    return matrix


class Soap(torch.optim.Optimizer):
    """Parameters that are not matrices get plain AdamW, as do those of a group that is not `turned`."""

    def __init__(self, groups: list[dict[str, Any]], rate: float, momentum: float) -> None:
        super().__init__(groups, {"lr": rate, "momentum": momentum, "weight_decay": 0.0, "turned": True})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    direction = _direction(parameter.grad, self.state[parameter], group["momentum"], group["turned"])
                    parameter.mul_(1 - group["lr"] * group["weight_decay"]).sub_(direction, alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Tensor], momentum: float, turns: bool) -> Tensor:
    if not state:
        state.update(step=torch.zeros(()), mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
    step = int(state["step"].add_(1))
    axes = [axis for axis in (0, 1) if turns and gradient.ndim == 2 and gradient.shape[axis] <= _WIDEST]
    turned = _turned(gradient, state)
    state["mean"].lerp_(turned, 1 - momentum)
    state["square"].mul_(_MEMORY).addcmul_(turned, turned, value=1 - _MEMORY)
    spread = (state["square"] / (1 - _MEMORY**step)).sqrt_().add_(1e-8).mul_(1 - momentum**step)
    direction = _turned((state["mean"] / spread).clamp_(-_LONGEST, _LONGEST), state, back=True)
    for axis in axes:
        side = gradient.T if axis else gradient
        if step == 1:
            state[f"covariance{axis}"] = side.new_zeros(len(side), len(side))
        state[f"covariance{axis}"].addmm_(side, side.T, beta=0.95)
    if axes and (step % _TURN_EVERY == 0 or step == 2):
        mean = _turned(state["mean"], state, back=True)
        for axis in axes:
            # Should it fail, the old basis still serves. The trainer reports divergence.
            with suppress(torch.linalg.LinAlgError):  # pyright: ignore[reportPrivateImportUsage]
                state[f"basis{axis}"] = torch.linalg.eigh(state[f"covariance{axis}"])[1].contiguous()
        state["mean"] = _turned(mean, state)
    return direction
