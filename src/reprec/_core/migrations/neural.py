"""The torch models of format 1, which held their encoders' outputs but no layers or inputs."""

from reprec._core.migrations.saved import SavedModel
from reprec._core.storage import Record


def without_encoders(saved: SavedModel) -> None:
    """A model of any torch class holds no encoder's weights."""
    saved.learned["encoders_"] = {}


def without_product_penalty(saved: SavedModel) -> None:
    """NeuMF had no pull on its product's weights."""
    saved.settings["product_l2"] = 0.0


def features_as_free_vectors(saved: SavedModel) -> None:
    """Each feature of a PNCF lacks inputs on both sides, which makes it a table of its outputs."""
    count = saved.learned["user_vectors_"].shape[1] // saved.settings["dim"] - 1
    names = [name for name in ("languages", "actions") if name in saved.settings["features"]]
    names += [f"feature {number + 1}" for number in range(len(names), count)]
    saved.learned["features_"] = [
        Record("lrpncf.Feature", {"name": name, "users": None, "repos": None}) for name in names
    ]
