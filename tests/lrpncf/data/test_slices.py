import networkx as nx
import pytest

from reprec import DataError
from reprec.lrpncf import k_core


@pytest.mark.parametrize("k", [1, 5, 8])
def test_the_k_core_is_that_of_networkx(stars, k):
    graph = nx.from_pandas_edgelist(stars.to_frame(), "user", "repo")
    core = k_core(stars, k)
    assert {*core.users, *core.repos} == set(nx.k_core(graph, k))
    assert len(core) == len(nx.k_core(graph, k).edges)
    assert core.intake.dropped.total() == stars.intake.dropped.total() + len(stars) - len(core)


def test_an_empty_core_says_so(stars):
    with pytest.raises(DataError, match="smaller k"):
        k_core(stars, 100)
