"""The learned combination of the signals: one hidden layer, trained and run in numpy."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from reprec._core.storage import storable
from reprec.lrpncf.arrays import Scores

TARGETS = 4
"""The first slots of an example are for hidden stars, and the rest for negatives."""
_BATCH = 32
"""Examples in a step: their hidden units then stay in the cache."""
_RATE, _DECAY, _WARM_UP = 0.006, 0.1, 0.1
"""AdamW's peak learning rate, its weight decay, and the share of steps in which the rate rises."""
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.999
_HALF_TRUST = 50
"""With this many examples, what was learned counts half. With none, the votes stand."""
_LEAST_SPREAD = 0.01
"""An input that hardly varies in training must not dominate later."""


@storable("lrpncf.Network")
@dataclass(frozen=True, eq=False)
class Network:
    """f(x) = direct·x + output·relu(hidden x + bias), which is added to x₀, the log vote."""

    direct: Scores
    hidden: Scores
    bias: Scores
    output: Scores

    def __call__(self, inputs: Scores) -> Scores:
        """f of `inputs`, whose first axis is x."""
        flat = inputs.reshape(len(inputs), -1)
        units = self.hidden @ flat
        units += self.bias[:, None]
        added = self.direct @ flat + self.output @ np.maximum(units, 0, out=units)
        return added.reshape(inputs.shape[1:])

    @classmethod
    def fit(
        cls, inputs: Scores, weights: Scores, width: int, epochs: int, rng: np.random.Generator
    ) -> Self:
        """Maximise the softmax probability of each hidden star among its weighted negatives.

        `inputs` is examples × slots × inputs. `weights` is how many
        repositories each slot stands for; 0 if it is empty.
        """
        inputs = inputs.copy(order="C")  # standardised in place, through the view `flat`
        votes, flat = inputs[..., 0].copy(), inputs.reshape(-1, inputs.shape[2])
        centre = flat.mean(axis=0, dtype=np.float64).astype(np.float32)
        flat -= centre
        spread = np.sqrt(np.einsum("si,si->i", flat, flat) / len(flat)) + _LEAST_SPREAD
        flat /= spread
        size = len(centre)
        drawn = rng.uniform(-1, 1, (width, size + 1)) / size**0.5
        start = np.zeros(size), drawn[:, 1:], drawn[:, 0], np.zeros(width)
        parts: list[Scores] = [part.astype(np.float32) for part in start]
        optimiser = _AdamW(parts, steps=epochs * -(-len(inputs) // _BATCH))
        for _ in range(epochs):
            order = rng.permutation(len(inputs))
            for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
                optimiser.step(cls(*parts).gradients(inputs[batch], votes[batch], weights[batch]))
        direct, hidden, bias, output = parts
        trust, hidden = len(inputs) / (len(inputs) + _HALF_TRUST), hidden / spread
        return cls(trust * direct / spread, hidden, bias - hidden @ centre, trust * output)

    def gradients(self, inputs: Scores, votes: Scores, weights: Scores) -> list[Scores]:
        """For each field, the gradient of the mean over examples of Σ −log p(target).

        p(target) = e^target / (e^target + Σ weight · e^negative), in scores.
        """
        x = inputs.reshape(-1, inputs.shape[2])  # (examples · slots, inputs)
        units = x @ self.hidden.T
        units += self.bias
        np.maximum(units, 0, out=units)
        scores = votes + (x @ self.direct + units @ self.output).reshape(votes.shape)
        odds = weights * np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
        negatives = odds[:, TARGETS:].sum(axis=1, keepdims=True)
        missed = weights[:, :TARGETS] * negatives / (negatives + odds[:, :TARGETS])
        blamed = odds[:, TARGETS:] / negatives * missed.sum(axis=1, keepdims=True)
        of_scores = np.hstack([-missed, blamed]).ravel() / len(inputs)
        of_output = of_scores @ units
        active = np.sign(units, out=units)
        of_hidden = active.T @ (x * of_scores[:, None]) * self.output[:, None]
        return [of_scores @ x, of_hidden, of_scores @ active * self.output, of_output]


class _AdamW:
    """Adam with decoupled weight decay, at a rate that rises and then falls to 0."""

    def __init__(self, parts: list[Scores], steps: int) -> None:
        self.parts, self.steps, self.done = parts, steps, 0
        self.means = [np.zeros_like(part) for part in parts]
        self.squares = [np.zeros_like(part) for part in parts]

    def step(self, gradients: list[Scores]) -> None:
        self.done += 1
        progress = self.done / (self.steps + 1)
        rate = _RATE * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        unbiased = (1 - _SQUARES_MOMENTUM**self.done) ** 0.5 / (1 - _MOMENTUM**self.done)
        for part, gradient, mean, square in zip(
            self.parts, gradients, self.means, self.squares, strict=True
        ):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SQUARES_MOMENTUM) * (gradient**2 - square)
            part -= rate * (_DECAY * part + unbiased * mean / (np.sqrt(square) + 1e-8))
