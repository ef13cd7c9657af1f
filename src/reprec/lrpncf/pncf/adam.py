"""Adam (Kingma and Ba, 2015), with a penalty for each group of weights."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Group:
    """Weights with one penalty: `decay` / 2 · ‖w‖² + `pull` / 2 · ‖w − 1‖²."""

    weights: list[Tensor]
    decay: float
    pull: float = 0.0


class Adam:
    """The steps of `torch.optim.Adam(fused=True)`, by a direct call of its kernel.

    For a network this small, that class's bookkeeping takes a fifth of the training time.
    """

    def __init__(self, groups: list[Group], learning_rate: float) -> None:
        self.groups = [group for group in groups if group.weights]
        self.learning_rate = learning_rate
        self.weights = [weight for group in self.groups for weight in group.weights]
        self.means = [torch.zeros_like(weight) for weight in self.weights]
        self.squares = [torch.zeros_like(weight) for weight in self.weights]
        self.steps = torch.zeros((), dtype=torch.float32, device=self.weights[0].device)

    def step(self, loss: Tensor) -> None:
        """One step down the gradient of `loss` and of the penalties."""
        found = torch.autograd.grad(loss, self.weights, materialize_grads=True)
        gradients, start = [gradient.contiguous() for gradient in found], 0
        self.steps += 1
        with torch.no_grad():
            for group in self.groups:
                own = slice(start, start + len(group.weights))
                start = own.stop
                if group.pull:
                    pairs = zip(gradients[own], group.weights, strict=True)
                    gradients[own] = [g.add(weight - 1, alpha=group.pull) for g, weight in pairs]
                torch._fused_adam_(
                    group.weights,
                    gradients[own],
                    self.means[own],
                    self.squares[own],
                    [],  # the maxima that AMSGrad would keep
                    [self.steps] * len(group.weights),
                    lr=self.learning_rate,
                    weight_decay=group.decay,
                    beta1=0.9,  # this and the rest are torch's defaults
                    beta2=0.999,
                    eps=1e-8,
                    amsgrad=False,
                    maximize=False,
                )
