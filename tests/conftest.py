import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

REAL_DATA = os.environ.get("REPREC_DATA") and Path(os.environ["REPREC_DATA"]).resolve()


@pytest.fixture(autouse=True)
def _no_ambient_data(monkeypatch):
    monkeypatch.delenv("REPREC_DATA", raising=False)


@pytest.fixture(scope="session")
def real_data():
    """The folder of the real data sets; a test that takes it is skipped without them."""
    if not REAL_DATA:
        pytest.skip("REPREC_DATA is not set")
    return REAL_DATA
