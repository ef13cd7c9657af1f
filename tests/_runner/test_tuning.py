import json

import pytest

from reprec._runner.models import Method
from reprec._runner.shared_keys import Tuning
from reprec._runner.tuning import search
from reprec.seren2vec.experiment.catalogue import CATALOGUE


def tried(model, setting, low, high):
    pytest.importorskip("optuna")
    spaces = {model: {setting: {"low": low, "high": high}}}
    tuning = Tuning.parse({"trials": 8, "protocol": "new", "metric": "mrr", "spaces": spaces})
    methods = [Method("main", model, model, {})]
    trials = search(methods, CATALOGUE, tuning, lambda *_: [{"score": 0.0}])
    return [json.loads(settings)[setting] for settings in trials["settings"]]


def test_rounding_takes_no_trial_out_of_its_range():
    restarts = tried("RWR", "restart", 0.991, 0.999)  # a restart of 1 is refused
    assert all(0.991 <= restart <= 0.999 for restart in restarts)


def test_only_a_setting_that_counts_is_drawn_in_whole_numbers():
    assert set(tried("Node2vec", "dim", 2, 9)) <= set(range(2, 10))
    assert any(q % 1 for q in tried("Node2vec", "q", 2, 9))
