"""ItemKNN of format 1, in which any repository could be a neighbour."""

from reprec._core.migrations.saved import SavedModel


def without_limit(saved: SavedModel) -> None:
    """Its neighbours stay as they are; the settings now say how they were found."""
    saved.settings["max_repos"] = None
