"""The learned combination of the signals. It scores in numpy, so a saved model needs no torch."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reprec._core.storage import storable
from reprec.lrpncf.ranker.examples import TARGETS, Example
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.recommender import Scores

_BATCH, _RATE, _DECAY = 128, 0.01, 0.2
# With this many examples, what was learned counts half. With none, the peers' vote stands.
_HALF_TRUST = 50


@storable("lrpncf.Network")
@dataclass(frozen=True, eq=False)
class Network:
    """score = x₀ + direct·x + output·relu(hidden x + bias), where x₀ is the peers' log vote."""

    direct: Scores
    hidden: Scores
    bias: Scores
    output: Scores

    def blended(self, share: float, weights: Scores) -> Self:
        """A network that adds `share` of what this one adds to the vote, and `weights`·x."""
        return replace(self, direct=share * self.direct + weights, output=share * self.output)

    def __call__(self, inputs: Scores) -> Scores:
        """A score for each column of `inputs`."""
        units = self.hidden @ inputs
        units += self.bias[:, None]
        return inputs[0] + self.direct @ inputs + self.output @ np.maximum(units, 0, out=units)

    @classmethod
    def fit(cls, examples: list[Example], settings: RepoRankerSettings) -> Self:
        """Maximise the softmax probability of each hidden star among its weighted rivals."""
        import torch
        from torch.nn import Linear, functional

        from reprec.lrpncf.pncf.training import isolated

        inputs, weights = (torch.from_numpy(np.stack(x)) for x in zip(*examples, strict=True))
        with isolated(settings.seed), torch.enable_grad():
            votes = inputs[..., 0].clone()
            present, log_weights = weights[:, :TARGETS], weights.log()
            spread, centre = torch.std_mean(inputs, dim=(0, 1))
            spread += 0.01  # an input that hardly varies here must not dominate later
            inputs.sub_(centre).div_(spread)
            hidden = Linear(len(centre), settings.hidden)
            direct, output = (torch.zeros(n, requires_grad=True) for n in hidden.weight.T.shape)
            optimiser = torch.optim.AdamW(
                [direct, output, *hidden.parameters()], weight_decay=_DECAY
            )
            steps = settings.epochs * -(-len(inputs) // _BATCH)
            schedule = torch.optim.lr_scheduler.OneCycleLR(
                optimiser, _RATE, steps + 9, pct_start=0.15
            )
            for _ in range(settings.epochs):
                for batch in torch.randperm(len(inputs)).split(_BATCH):
                    x = inputs.index_select(0, batch)  # (batch, slots, inputs)
                    scores = votes[batch] + x @ direct + hidden(x).relu_() @ output
                    rivals = (scores + log_weights[batch])[:, TARGETS:].logsumexp(1, keepdim=True)
                    losses = functional.softplus(rivals - scores[:, :TARGETS]) * present[batch]
                    optimiser.zero_grad()
                    losses.mean().backward()
                    optimiser.step()
                    schedule.step()
            trust, scaled = len(inputs) / (len(inputs) + _HALF_TRUST), hidden.weight / spread
            parts = trust * direct / spread, scaled, hidden.bias - scaled @ centre, trust * output
            return cls(*(part.detach().numpy() for part in parts))
