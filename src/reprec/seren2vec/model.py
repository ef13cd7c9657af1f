"""Seren2vec (Algorithm 1)."""

from reprec.seren2vec.data.corpus import Corpus
from reprec.seren2vec.embedding.model import Embedding
from reprec.seren2vec.serendipity.models import Weighted
from reprec.seren2vec.settings import Seren2vecSettings


class Seren2vec(Weighted[Seren2vecSettings], Embedding[Seren2vecSettings]):
    """DeepWalk on a co-author graph whose edges are weighted by serendipity.

    | Algorithm 1 | what                      | where                                     |
    |-------------|---------------------------|-------------------------------------------|
    | lines 1-6   | RS, US and VS on edges    | relevance.py, unexpectedness.py, value.py |
    | lines 7-9   | the weight (eq. 1)        | weights.py                                |
    | lines 10-12 | biased walks (eq. 2)      | walks.py                                  |
    | line 13     | skip-gram (eq. 3 and 4)   | skipgram.py                               |
    | lines 14-16 | top N by cosine (eq. 5)   | embedding.py                              |

    >>> import pandas as pd
    >>> papers = pd.DataFrame({"year": 2010, "title": "Graphs", "authors": ["Ada|Bo", "Bo|Cy"]})
    >>> model = Seren2vec(dim=8, walks=5).fit(Corpus.from_frame(papers))
    >>> model.recommend("Ada")["author"].tolist()
    ['Cy']
    """

    settings_type = Seren2vecSettings

    def _fit(self, corpus: Corpus) -> None:
        self._embed(self._weights())
