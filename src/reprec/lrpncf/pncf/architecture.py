"""The shape of a network, which can be stated without loading torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from reprec.lrpncf.pncf.features import Feature


@dataclass(frozen=True)
class Architecture:
    """All that tells LR-PNCF, PNCF, GMF and NeuMF apart."""

    id_width: int
    """The paper's D: the width of an id's embedding, and of each layer of an encoder."""
    interaction: Any
    """The name of the interaction, or the caller's own torch module."""
    features: Sequence[Feature] = ()
    layers: int = 0
    activation: str = "relu"
    shared_encoder: bool = False

    @property
    def width(self) -> int:
        """The paper's L: the width of the joined vectors."""
        return self.id_width * (1 + len(self.features))
