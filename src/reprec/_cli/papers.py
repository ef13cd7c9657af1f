"""The one table of the two papers: all that the command needs to know to serve either.

Nothing of a paper is imported until it is asked for, so that `--help` answers at once.
"""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reprec._core.settings import Settings
    from reprec._runner.experiment import Experiment
    from reprec._runner.shared_keys import Config


@dataclass(frozen=True)
class Paper:
    """A subpackage, and the names that it goes by."""

    name: str
    """Of the subpackage, and of `paper:` in a config."""
    recommends: str
    data_class: str
    data_set: str
    """What `reprec fetch` prepares for it."""
    default_model: str
    dial: str
    """The setting of that model which a query may change."""
    liked: str
    """The keyword of `recommend_for` that takes a newcomer's likes."""
    traits: str
    """The one that takes what else is known of them."""
    likes_reader: str
    """The function of `data.readers` that finds both in a file."""

    @property
    def package(self) -> str:
        return f"reprec.{self.name}"

    @property
    def config_type(self) -> "type[Config]":
        return self.module("experiment.config").ExperimentConfig

    @property
    def experiment(self) -> "Experiment":
        return self.module("experiment.run").EXPERIMENT

    @property
    def models(self) -> "Mapping[str, type[Settings]]":
        """The class of each model's settings, by the model's name."""
        return self.module("settings").MODELS

    def model_name(self, typed: str) -> str:
        """The name of the model that `typed` spells in any letter case, or else `typed` itself."""
        return next((name for name in self.models if name.lower() == typed.lower()), typed)

    def module(self, name: str) -> ModuleType:
        """One of the modules that both subpackages have, such as "settings"."""
        return importlib.import_module(f"{self.package}.{name}")

    def public(self, name: str) -> Any:
        """A public class or function of the subpackage."""
        return getattr(importlib.import_module(self.package), name)


LRPNCF = Paper(
    name="lrpncf",
    recommends="repositories",
    data_class="Interactions",
    data_set="github",
    default_model="RepoRanker",
    dial="predict",
    liked="repos",
    traits="languages",
    likes_reader="read_repos_and_languages",
)
SEREN2VEC = Paper(
    name="seren2vec",
    recommends="collaborators",
    data_class="Corpus",
    data_set="dblp",
    default_model="CollaboratorRanker",
    dial="serendipity",
    liked="coauthors",
    traits="titles",
    likes_reader="read_authors_and_titles",
)
PAPERS = {paper.name: paper for paper in (LRPNCF, SEREN2VEC)}
