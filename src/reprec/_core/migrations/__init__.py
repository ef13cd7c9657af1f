"""Models from earlier formats, rewritten on load as today's code would have stored them.

A step changes a `SavedModel` in place. It sees plain values and `Record`s, and never a class, so
it keeps working when a stored class or one of its fields is renamed.
"""

from collections.abc import Callable

from reprec._core.migrations import collaborator_ranker, item_knn, neural, repo_ranker
from reprec._core.migrations.saved import SavedModel

_FROM_FORMAT_1: dict[str, Callable[[SavedModel], None]] = {
    "NeuralModel": neural.without_encoders,
    "ItemKNN": item_knn.without_limit,
    "NeuMF": neural.without_product_penalty,
    "PNCF": neural.features_as_free_vectors,
    "CollaboratorRanker": collaborator_ranker.update_ranker,
    "RepoRanker": repo_ranker.as_its_one_aim,
    "Recommender": collaborator_ranker.add_unknown_facts,
}
"""By the name of a model's class or of a base class, so renaming one means changing its key."""


def migrate(saved: SavedModel, version: int, kinds: list[str]) -> None:
    """Bring `saved` from format `version` up to date. `kinds` name its class and its bases."""
    if version == 1:
        for kind in kinds:
            if kind in _FROM_FORMAT_1:
                _FROM_FORMAT_1[kind](saved)
