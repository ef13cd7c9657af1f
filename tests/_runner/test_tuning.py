import json

import pytest

from reprec._runner.models import Method
from reprec._runner.shared_keys import Tuning
from reprec._runner.tuning import search


def test_rounding_takes_no_trial_out_of_its_range():
    pytest.importorskip("optuna")
    spaces = {"RWR": {"restart": {"low": 0.991, "high": 0.999}}}  # a restart of 1 is refused
    tuning = Tuning.parse({"trials": 8, "protocol": "new", "metric": "mrr", "spaces": spaces})
    trials = search([Method("main", "RWR", "RWR", {})], tuning, lambda *_: [{"score": 0.0}])
    assert all(0.991 <= json.loads(tried)["restart"] <= 0.999 for tried in trials["settings"])
