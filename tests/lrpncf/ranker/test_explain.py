"""A reason names only stars that are related to the result, and says "because" only of a cause."""

import numpy as np
import pytest
from scipy.stats import poisson

from reprec.lrpncf import RepoRanker
from reprec.lrpncf.ranker.explain import falls
from reprec.lrpncf.reasons import relatedness


@pytest.fixture(scope="module")
def model(stars):
    return RepoRanker(rounds=1).fit(stars)


def test_relatedness_is_the_poisson_likelihood_ratio_of_the_shared_stargazers(model):
    seen, stars, repos = model.seen_.toarray(), np.arange(20), np.arange(20, 190)
    found = relatedness(model._stargazers, model._activity, stars, repos)
    assert 0 < np.count_nonzero(found) < 0.2 * found.size
    for result, star in zip(*np.nonzero(found), strict=True):
        fans = seen[seen[:, repos[result]] > 0]
        shared, chance = (
            fans[:, star].sum(),
            (fans.sum() - len(fans)) * seen[:, star].sum() / seen.sum(),
        )
        expected = poisson.logpmf(shared, shared) - poisson.logpmf(shared, chance)
        assert shared > chance and found[result, star] == pytest.approx(expected, rel=1e-4)


def test_a_star_that_everyone_has_explains_nothing(lists):
    maps = {f"m{n}": ["famous", "qgis", "leaflet"] for n in range(10)}
    others = {f"o{n}": ["famous", f"x{n % 7}", f"y{n % 5}"] for n in range(60)}
    model = RepoRanker().fit(lists(**maps, **others))
    found = model.recommend_for(["famous", "qgis"], why=True).set_index("repo")["reason"]
    assert found["leaflet"].endswith(" qgis") and not found.str.contains("famous").any()


def test_a_fall_is_that_of_asking_again_without_the_star(model):
    liked, none = np.sort(np.argsort(-model._popularity)[10:15]), np.array([], int)
    best = model.repos_.rows(model.recommend_for(model.repos_.names[liked], n=1)["repo"])
    scorer, person = model._scorer(), model._newcomer(liked)
    shortlist = scorer.shortlists(person)
    others = shortlist.repos[shortlist.filled]

    def log_odds(history):  # with no limit on owners, and a shortlist of everything
        scores = model._predicting("missing")._score_newcomer(history, none)
        return np.log(scores[best[0]] / scores[others].sum())

    expected = [log_odds(liked) - log_odds(np.delete(liked, k)) for k in range(5)]
    scorer = model._predicting("missing")._scorer()
    assert falls(scorer, person, np.repeat(best, 5), list(liked[:, None])) == pytest.approx(
        expected, abs=0.05
    )


@pytest.mark.parametrize("aim", ["taste", "missing", "next"])
def test_reasons_are_short_and_never_speak_of_time(model, aim):
    found = model.recommend(model.users_.names[:8], why=True, predict=aim)
    assert found["reason"].str.len().max() <= 62
    assert not found["reason"].str.contains("time|fashion|lately").any()
    causes = found["reason"].str.startswith("because")
    assert causes.any() and set(found["reason_kind"][causes]) == {"model"}
