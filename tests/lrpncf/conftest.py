import pandas as pd
import pytest

from reprec.lrpncf import Interactions, simulate


@pytest.fixture(scope="session")
def stars():
    """Small simulated data with order, times and actions."""
    return simulate(users=200, repos=200, stars=15, events=True)


@pytest.fixture(scope="session")
def split(stars):
    return stars.leave_one_out()


@pytest.fixture(scope="session")
def lists():
    """Make interactions from `user="abc"`: a letter is a repository, and the first is newest."""

    def make(**users):
        rows = [(u, repo, at) for u, repos in users.items() for at, repo in enumerate(repos)]
        return Interactions.build(pd.DataFrame(rows, columns=["user", "repo", "position"]))

    return make
