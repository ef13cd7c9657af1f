"""The measures of newcomers' lists."""

import pandas as pd
import pytest

from reprec import ConfigError, DataError
from reprec.lrpncf import ItemKNN, on_topic
from reprec.lrpncf.experiment.ranker_newcomers import Newcomers


def test_measured_newcomers_are_unknown_to_the_model_that_scores_them(stars):
    made = Newcomers("EASE", stars=2).fit(stars)
    for user in "user1", "user2", "user3":
        inner = made.models[made.folds[stars.users.rows(user)[0]]]
        assert user not in inner.users_
        newest = stars.to_frame().query("user == @user").nsmallest(2, "position")["repo"]
        expected = inner.recommend_for(newest)
        assert made.score(user, expected["repo"])[0] == pytest.approx(expected["score"])
    with pytest.raises(ConfigError, match="set `stars` or `languages`"):
        Newcomers()


def test_on_topic_judges_the_first_five_labelled_results(lists):
    model = ItemKNN().fit(lists(u="abcdefgz", v="abcdefgz", w="apqrst"))
    topics = pd.DataFrame({"repo": list("abcdefgpqrst"), "topic": ["maps"] * 7 + [None] * 5})
    found = on_topic(model, topics)  # two of the topic are left to find, and z has no label
    assert found["topic"].tolist() == ["maps"] * 4 and found["on_topic"].tolist() == [0.4] * 4
    with pytest.raises(DataError, match="No topic has more than 5"):
        on_topic(model, topics[2:])
