import inspect
import pydoc

import pytest
from sklearn.base import clone

import reprec
from reprec import lrpncf, seren2vec
from reprec.lrpncf.settings import MODELS as REPO_MODELS
from reprec.seren2vec.settings import MODELS as AUTHOR_MODELS

CLASSES = [
    *(getattr(lrpncf, name) for name in REPO_MODELS),
    *(getattr(seren2vec, name) for name in AUTHOR_MODELS),
]


@pytest.mark.parametrize("cls", CLASSES)
def test_clone_and_set_params_leave_the_original_alone(cls):
    model = cls(seed=3)
    other = clone(model)
    assert other.get_params() == model.get_params()
    assert other.set_params(seed=4).get_params() == model.get_params() | {"seed": 4}
    assert model.seed == 3


@pytest.mark.parametrize("cls", CLASSES)
def test_help_explains_every_setting(cls):
    lines = inspect.getdoc(cls).splitlines()
    for name, value in cls().get_params().items():
        explanation = lines[lines.index(f"{name} : default {value!r}") + 1]
        assert explanation.startswith("    ") and explanation.strip(), name
    assert "seed : default" in pydoc.render_doc(cls)


def test_a_changed_setting_is_never_ignored():
    model = lrpncf.EASE().fit(lrpncf.simulate(users=30, repos=40))
    with pytest.raises(reprec.ConfigError, match="cannot change after fit"):
        model.l2 = 5
    with pytest.raises(reprec.ConfigError, match="Did you mean 'l2'"):
        model.set_params(l22=5)
    assert len(model.set_params(l2=model.l2).recommend("user0", 3)) == 3
    with pytest.raises(reprec.NotFittedError):
        model.set_params(l2=5).recommend("user0")
    model.l2 = 7
    assert model.get_params()["l2"] == 7
