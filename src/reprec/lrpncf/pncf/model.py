"""The paper's framework, PNCF (eq. 1-3), and its instance with language preference, LR-PNCF.

The equations themselves are in `network.py`.
"""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.pncf.architecture import Architecture
from reprec.lrpncf.pncf.features import Feature, Tables, gather_features
from reprec.lrpncf.pncf.neural import NeuralModel
from reprec.lrpncf.settings import LRPNCFSettings, PNCFSettings

_MIN_LIVE_DEVIATION = 1e-3
"""A unit that varies less over the ids moves a logit too little to change a ranking."""


class PNCF(NeuralModel[PNCFSettings]):
    """Ids and any sparse features, each embedded, then concatenated, and an interaction.

    `interaction` may be a torch module that maps two (pairs, width) tensors to a logit for each
    pair, where width is `dim` × (1 + the number of features). A copy of it is trained.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> data = simulate(users=50, repos=80, events=True)
    >>> PNCF(features=["languages", "actions"], epochs=2).fit(data).user_vectors_.shape
    (50, 24)
    """

    settings_type = PNCFSettings
    features_: list[Feature]
    """The encoders' inputs, in the order in which eq. 8 joins them."""

    def __init__(self, **settings: Any) -> None:
        self._module, settings = _without_module(settings)
        super().__init__(**settings)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | {"interaction": self.interaction}

    def set_params(self, **changes: Any) -> Self:
        module, changes = _without_module({"interaction": self.interaction} | changes)
        super().set_params(**changes)
        if module is not self._module:
            self._module = module
            self._forget_fit()
        return self

    @property
    def interaction(self) -> Any:
        """The name of the interaction, or the caller's own torch module."""
        return self.settings.interaction if self._module is None else self._module

    def fit(
        self,
        data: Interactions,
        validation: Interactions | None = None,
        *,
        after_epoch: Callable[[Self], object] | None = None,
        user_features: Tables | None = None,
        repo_features: Tables | None = None,
    ) -> Self:
        """Learn from all of `data`, and from any features of your own.

        Parameters
        ----------
        data
            The stars to learn from.
        validation
            Held-out stars. The epoch that ranks them best is kept; without them, the last.
        after_epoch
            Called with the model as it stands after each epoch.
        user_features, repo_features
            By each feature's name: a table of id, value and optionally a weight, or a matrix with
            a row for each of `data.users` or `data.repos`.

        Returns
        -------
        PNCF
            This model.

        Examples
        --------
        >>> import pandas as pd
        >>> from reprec.lrpncf import simulate
        >>> teams = pd.DataFrame({"user": ["user1", "user2"], "team": ["web", "data"]})
        >>> model = PNCF(epochs=2).fit(simulate(users=50, repos=80), user_features={"team": teams})
        >>> [feature.name for feature in model.features_]
        ['team']
        """
        with self._fitting(data):
            tables = user_features or {}, repo_features or {}
            self.features_ = gather_features(data, self.settings, *tables)
            self._train(data, validation, after_epoch)
        units = self.live_units_
        for name in units.index[units["both"] == 0]:
            warnings.warn(
                f"The encoder of {name!r} is dead: no unit varies over both users and "
                "repositories, so the feature does not tell users apart. Unless it is the same "
                'for all of them, try activation="leaky_relu", or a lower layer_l2.',
                stacklevel=2,
            )
        return self

    @property
    def live_units_(self) -> pd.DataFrame:
        """How many of each encoder's `dim` outputs vary over the ids.

        A ReLU unit that is 0 for everyone gets no gradient, and stays so. Eq. 10 multiplies a
        user's unit with a repository's, so only one that lives on both sides is personal.

        Returns
        -------
        pandas.DataFrame
            By feature: the units that vary over `users`, over `repos`, and over `both`.

        Examples
        --------
        >>> from reprec.lrpncf import simulate
        >>> model = LRPNCF(activation="leaky_relu", epochs=2).fit(simulate(users=50, repos=80))
        >>> list(model.live_units_.loc["languages"].index)
        ['users', 'repos', 'both']
        """
        users, repos = self._live(self.user_vectors_), self._live(self.repo_vectors_)
        counts = {"users": users.sum(1), "repos": repos.sum(1), "both": (users & repos).sum(1)}
        names = pd.Index([feature.name for feature in self.features_], name="feature")
        return pd.DataFrame(counts, index=names)

    def _live(self, vectors: np.ndarray) -> np.ndarray:
        """Features × units: whether the unit varies over `vectors`."""
        dim = self.settings.dim
        return (vectors[:, dim:].std(axis=0) > _MIN_LIVE_DEVIATION).reshape(-1, dim)

    def _epoch_figures(self) -> dict[str, float]:
        return {"live_units": self.live_units_["both"].min()} if self.features_ else {}

    def _architecture(self) -> Architecture:
        settings = self.settings
        return Architecture(
            settings.dim,
            self.interaction,
            self.features_,
            settings.layers,
            settings.activation,
            settings.shared_encoder,
        )


class LRPNCF(PNCF):
    """PNCF with one feature, language preference, and the inner product (§3).

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> model = LRPNCF(epochs=2).fit(simulate(users=50, repos=80))
    >>> list(model.recommend("user0", n=3))
    ['rank', 'repo', 'score']
    """

    settings_type = LRPNCFSettings


def _without_module(settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The torch module among `settings`, or None; and the settings with "custom" in its place."""
    interaction = settings.get("interaction")
    if hasattr(interaction, "state_dict"):  # a check of its class would load torch
        return interaction, settings | {"interaction": "custom"}
    if isinstance(interaction, str) and interaction == "custom":
        raise ConfigError(
            "This PNCF has an interaction of your own, and a file holds no code. Pass the "
            "torch module: PNCF(interaction=module), or reprec.load(path, interaction=module)."
        )
    return None, settings
