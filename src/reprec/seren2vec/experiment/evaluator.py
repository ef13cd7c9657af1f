"""The one evaluator of a run, which scores the lists of every method by the same ground truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reprec._core.metric_names import Metric
from reprec._runner.models import Method
from reprec.seren2vec.evaluation.ground_truth import METRICS, GroundTruth
from reprec.seren2vec.evaluation.metrics import candidates_of


@dataclass(frozen=True)
class Fit:
    """A method, with what `fit_and_list` gave for each of its seeds."""

    method: Method
    by_seed: list[dict[str, Any]]

    @property
    def lists(self) -> dict[str, Any]:
        """Of the first seed, for what shows single lists."""
        return self.by_seed[0]


@dataclass(frozen=True)
class Evaluator:
    """A ground truth, with the targets and list lengths of this run."""

    truth: GroundTruth
    targets: NDArray[np.int64]
    lengths: list[int]
    communities: NDArray[np.int64]
    """Each target's. Intervals resample these, since co-authors are not independent."""

    def values(
        self,
        fit: Fit,
        protocol: str,
        lengths: list[int] | None = None,
        metrics: Sequence[Metric] = METRICS,
    ) -> pd.DataFrame:
        """A row for each target and a column for each (metric, k), averaged over the seeds."""
        lengths, frames = lengths or self.lengths, []
        for result in fit.by_seed:
            lists = result[candidates_of(protocol)][:, : max(lengths)]
            frames.append(self.truth.values(lists, self.targets, protocol, lengths, metrics))
        return frames[0] if len(frames) == 1 else pd.concat(frames).groupby(level=0).mean()

    def side_by_side(
        self, fits: Mapping[str, Fit], protocol: str, lengths: list[int] | None = None
    ) -> pd.DataFrame:
        """As `values`, with a column for each (name, metric, k)."""
        frames = {name: self.values(fit, protocol, lengths) for name, fit in fits.items()}
        return pd.concat(frames, axis=1, names=["name"]).sort_index(axis=1)

    def using(self, **changes: Any) -> "Evaluator":
        """The same, with other test years (`future`) or another `expected` set."""
        return replace(self, truth=replace(self.truth, **changes))
