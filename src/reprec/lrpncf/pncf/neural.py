"""What every model that is trained in torch shares.

torch loads on first need, so a saved model with a product interaction recommends without it.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from reprec.lrpncf.arrays import Rows, Scores
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.factors import FactorModel, Trainer
from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.settings import NeuralSettings

if TYPE_CHECKING:
    from reprec.lrpncf.pncf.network import PNCFNetwork

N = TypeVar("N", bound=NeuralSettings)


class NeuralModel(FactorModel[N]):
    """Vectors learned in torch, and an interaction between them. Scores are logits.

    The sigmoid of eq. 11 keeps their order, but would round the best of them into ties.
    A subclass supplies `_architecture`.
    """

    encoders_: dict[str, np.ndarray]
    """The weights of the features' encoders."""
    interaction_: dict[str, np.ndarray]
    """The weights of the interaction."""

    @property
    def network_(self) -> "PNCFNetwork":
        """The torch module, with the weights of the kept epoch, on the processor.

        It is a copy: training it further does not change this model. A file from 0.2.0 holds an
        encoder's outputs but not its layers, so there a table of those stands in its place.

        Returns
        -------
        PNCFNetwork
            A module from rows of `users_` and of `repos_` to the logits that `score` gives.

        Examples
        --------
        >>> import torch
        >>> from reprec.lrpncf import LRPNCF, simulate
        >>> model = LRPNCF(epochs=2).fit(simulate(users=50, repos=80))
        >>> model.network_(torch.tensor([0, 0, 1]), torch.tensor([5, 6, 7])).shape
        torch.Size([3])
        """
        return self._network

    @cached_property
    def _network(self) -> "PNCFNetwork":
        self._check_fitted()
        from reprec.lrpncf.pncf.building import restored_network
        from reprec.lrpncf.pncf.training import isolated

        with isolated():
            return restored_network(self._architecture(), self._learned())

    def _architecture(self) -> Architecture:
        raise NotImplementedError

    def _trainer(self, data: Interactions) -> Trainer:
        from reprec.lrpncf.pncf.training import TorchTrainer

        return TorchTrainer(data, self.settings, self._architecture())

    def _adopt(self, learned: dict[str, Any]) -> None:
        vars(self).pop("_network", None)
        super()._adopt(learned)

    def _score_rows(self, users: Rows) -> Scores:
        interaction = self._architecture().interaction
        if interaction == "inner":
            return super()._score_rows(users)
        if interaction == "weighted":
            weighted = self.user_vectors_[users] * self.interaction_["weight"]
            return weighted @ self.repo_vectors_.T + self.interaction_["bias"]
        return self._score_in_torch(users)

    def _score_candidates(self, users: Rows, candidates: Rows) -> Scores:
        if self._architecture().interaction == "inner":
            return super()._score_candidates(users, candidates)
        return self._score_in_torch(users, candidates)

    def _score_in_torch(self, users: Rows, candidates: Rows | None = None) -> Scores:
        from reprec.lrpncf.pncf.scoring import interact

        kind, vectors = self._architecture().interaction, self.user_vectors_[users]
        return interact(kind, self.interaction_, vectors, self.repo_vectors_, candidates)
