"""Matrix factorisation with a pairwise loss, plain and regularised by language preference."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprec._core.kernels import below, kernel, random_bits
from reprec._core.streams import RepoStream, stream
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.sampling import Examples
from reprec.lrpncf.factors import FactorModel, dot, initial_vectors
from reprec.lrpncf.pncf.features import language_feature
from reprec.lrpncf.settings import BPRMFSettings, LRMFSettings

_MAX_LANGUAGES = 100
"""The length of a language profile, as for LR-PNCF (§4.3)."""


class BPRMF(FactorModel[BPRMFSettings]):
    """Stochastic gradient descent on −ln σ(score(u, i) − score(u, j)) (Rendle et al., 2009).

    A repository's bias is the last column of its vector, facing a 1 in each user's.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> BPRMF(dim=4, epochs=2).fit(simulate(users=50, repos=80)).user_vectors_.shape
    (50, 5)
    """

    settings_type = BPRMFSettings

    def _trainer(self, data: Interactions) -> "_Descent":
        return _Descent(data, self.settings)


class LRMF(FactorModel[LRMFSettings]):
    """BPRMF plus Σ cos(u, v) · ‖eᵤ − eᵥ‖² over sampled users v, by their language profiles.

    This is a reconstruction of Jiang et al.'s method from the LR-PNCF paper's description.

    Examples
    --------
    >>> from reprec.lrpncf import simulate
    >>> len(LRMF(epochs=2).fit(simulate(users=50, repos=80)).recommend("user0", n=3))
    3
    """

    settings_type = LRMFSettings

    def _trainer(self, data: Interactions) -> "_RegularisedDescent":
        return _RegularisedDescent(data, self.settings)


class _Descent:
    def __init__(self, data: Interactions, settings: BPRMFSettings) -> None:
        rng = np.random.default_rng(settings.seed)
        self.examples = Examples(data.matrix, 1, settings.seed)
        self.users = initial_vectors(rng, len(data.users), settings.dim, settings.init)
        self.repos = initial_vectors(rng, len(data.repos), settings.dim, settings.init)
        self.biases = np.zeros(len(self.repos), np.float32)
        self.rate, self.l2 = np.float32(settings.learning_rate), np.float32(settings.l2)

    def epoch(self, number: int) -> float:
        triples = self.examples.draw(number)
        margins = _descend(triples, self.users, self.repos, self.biases, self.rate, self.l2)
        with np.errstate(all="ignore"):  # the caller reports a loss that is not finite
            # −ln σ(margin), in a form that cannot overflow.
            return float(np.mean(np.log1p(np.exp(-np.abs(margins))) - margins.clip(max=0)))

    def learned(self) -> dict[str, Any]:
        return {
            "user_vectors_": np.column_stack([self.users, np.ones(len(self.users), np.float32)]),
            "repo_vectors_": np.column_stack([self.repos, self.biases]),
        }


class _RegularisedDescent(_Descent):
    def __init__(self, data: Interactions, settings: LRMFSettings) -> None:
        super().__init__(data, settings)
        profiles = language_feature(data, _MAX_LANGUAGES).users
        assert profiles is not None
        dense = profiles.toarray()
        self.profiles = dense / np.linalg.norm(dense, axis=1, keepdims=True).clip(1)
        self.settings = settings
        # One pull an epoch stands for one with each of the user's pairs.
        self.strength = np.diff(data.matrix.indptr) * self.rate * settings.language_weight

    def epoch(self, number: int) -> float:
        seed = stream(self.settings.seed, RepoStream.BPR, number)
        _pull(self.users, self.profiles, self.strength, self.settings.peers, seed)
        return super().epoch(number)


@kernel
def _descend(
    triples: NDArray,
    users: NDArray,
    repos: NDArray,
    biases: NDArray,
    rate: np.float32,
    l2: np.float32,
) -> NDArray:
    """A step for each (user, starred, unseen) triple. Returns the margins before their steps."""
    margins, one = np.empty(len(triples), np.float32), np.float32(1)
    keep = one - rate * l2
    for row in range(len(triples)):
        u, i, j = np.uint32(triples[row, 0]), np.uint32(triples[row, 1]), np.uint32(triples[row, 2])
        margin = biases[i] - biases[j]
        for k in range(users.shape[1]):
            margin += users[u, k] * (repos[i, k] - repos[j, k])
        step = rate / (one + np.exp(margin))
        for k in range(users.shape[1]):
            user, starred, unseen = users[u, k], repos[i, k], repos[j, k]
            users[u, k] = keep * user + step * (starred - unseen)
            repos[i, k] = keep * starred + step * user
            repos[j, k] = keep * unseen - step * user
        biases[i] = keep * biases[i] + step
        biases[j] = keep * biases[j] - step
        margins[row] = margin
    return margins


@kernel
def _pull(users: NDArray, profiles: NDArray, strength: NDArray, peers: int, seed: int) -> None:
    """An implicit step on the language penalty, which is stable at any strength."""
    total = np.empty(users.shape[1], np.float32)
    for user in range(len(users)):
        total[:], weight = 0, 0.0
        for draw in range(peers):
            peer = below(random_bits(seed, user * peers + draw), len(users))
            cosine = dot(profiles[user], profiles[peer])
            weight += cosine
            for k in range(len(total)):
                total[k] += cosine * users[peer, k]
        step = strength[user] / peers
        for k in range(len(total)):
            users[user, k] = (users[user, k] + step * total[k]) / (1 + step * weight)
