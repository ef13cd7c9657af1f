"""The paper's framework, PNCF (eq. 1-3), and its instance with language preference, LR-PNCF.

torch loads on first need, so a saved model with a product interaction recommends without it.
"""

from typing import Any, TypeVar

import numpy as np

from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.factors import FactorModel, Trainer
from reprec.lrpncf.pncf.features import Tables, gather_features
from reprec.lrpncf.recommender import Rows, Scores
from reprec.lrpncf.settings import LRPNCFSettings, NeuralSettings, PNCFSettings

N = TypeVar("N", bound=NeuralSettings)


class NeuralModel(FactorModel[N]):
    """Vectors learned in torch, and an interaction between them. Scores are logits.

    The sigmoid of eq. 11 keeps their order, but would round the best of them into ties.
    """

    interaction_: dict[str, np.ndarray]

    @property
    def interaction(self) -> Any:
        """The name of the interaction, or the caller's own torch module."""
        return "inner"

    def _score_rows(self, users: Rows) -> Scores:
        if self.interaction == "weighted":
            weighted = self.user_vectors_[users] * self.interaction_["weight"]
            return weighted @ self.repo_vectors_.T + self.interaction_["bias"]
        return super()._score_rows(users) if self.interaction == "inner" else self._interact(users)

    def _score_candidates(self, users: Rows, candidates: Rows) -> Scores:
        if self.interaction == "inner":
            return super()._score_candidates(users, candidates)
        return self._interact(users, candidates)

    def _interact(self, users: Rows, candidates: Rows | None = None) -> Scores:
        from reprec.lrpncf.pncf.training import interact

        vectors = self.user_vectors_[users], self.repo_vectors_
        return interact(self.interaction, self.interaction_, *vectors, candidates)


class PNCF(NeuralModel[PNCFSettings]):
    """Ids and any sparse features, each embedded, then concatenated, and an interaction.

    `fit(data, user_features={name: table}, repo_features={name: table})` takes tables of id, value
    and optionally a weight. `interaction` may be a torch module that maps two (pairs, width)
    tensors to a logit for each pair, where width is `dim` × (1 + the number of features).
    """

    settings_type = PNCFSettings

    def __init__(self, **settings: Any) -> None:
        given = settings.get("interaction")
        self._module = given if hasattr(given, "state_dict") else None
        super().__init__(**settings | ({} if self._module is None else {"interaction": "custom"}))
        if self.settings.interaction == "custom" and self._module is None:
            raise ConfigError(
                "This PNCF has an interaction of your own, and a file holds no code. Pass the "
                "torch module: PNCF(interaction=module), or reprec.load(path, interaction=module)."
            )

    @property
    def interaction(self) -> Any:
        return self.settings.interaction if self._module is None else self._module

    def trainer(
        self,
        data: Interactions,
        user_features: Tables | None = None,
        repo_features: Tables | None = None,
    ) -> Trainer:
        features = gather_features(data, self.settings, user_features or {}, repo_features or {})
        from reprec.lrpncf.pncf.training import TorchTrainer

        s = self.settings
        return TorchTrainer(data, s, self.interaction, s.dim, features, s.layers, s.shared_encoder)


class LRPNCF(PNCF):
    """PNCF with one feature, language preference, and the inner product (§3).

    >>> from reprec.lrpncf import simulate
    >>> model = LRPNCF(epochs=2).fit(simulate(users=50, repos=80))
    >>> list(model.recommend("user0", n=3))
    ['rank', 'repo', 'score']
    """

    settings_type = LRPNCFSettings
