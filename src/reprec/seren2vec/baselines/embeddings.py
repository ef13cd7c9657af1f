"""Skip-gram on walks that know nothing of serendipity."""

import numpy as np

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.model import Embedding
from reprec.seren2vec.settings import EmbeddingSettings, Node2vecSettings


class DeepWalk(Embedding[EmbeddingSettings]):
    """Perozzi et al. 2014: every co-author is an equally likely step."""

    settings_type = EmbeddingSettings

    def _fit(self, corpus: Corpus) -> None:
        self._embed(np.ones(self.graph_.ties.nnz))


class Node2vec(Embedding[Node2vecSettings]):
    """Grover and Leskovec 2016: steps by tie strength, biased by where the walk came from."""

    settings_type = Node2vecSettings

    def _fit(self, corpus: Corpus) -> None:
        self._embed(self.graph_.ties.data, self.settings.p, self.settings.q)
