"""RepoRanker: the repository recommender to use when the aim is good lists."""

import numpy as np
from scipy import sparse

from reprec._core.ranking import top_n
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.ranker.examples import draw_examples
from reprec.lrpncf.ranker.lists import Person, has_telling_order
from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.reasons import signal_effects, star_effects
from reprec.lrpncf.ranker.settings import RepoRankerSettings
from reprec.lrpncf.ranker.signals.collaborative import IALSSignal
from reprec.lrpncf.ranker.signals.content import TagSignal
from reprec.lrpncf.ranker.signals.inputs import Signals
from reprec.lrpncf.ranker.signals.trend import next_star_weights
from reprec.lrpncf.recommender import Reason, Recommender, Rows, Scores

# A reason names a star that raises the odds by 5%, and a signal that raises them by a third.
_NOTABLE_STAR, _NOTABLE_SIGNAL = 0.05, 0.3
# Without order the network can only learn what is missing. These are the shares of that, and of the
# fixed weights of fashion, for the other two aims.
_BLENDS = {"either": (1, 0.4), "next": (0.5, 1)}
_TAG_PHRASES = {
    "language": "in {1}, like {0} of yours",
    "owner": "from the owner of {0} of yours",
    "name": "named like {0} of yours",
}


class RepoRanker(Recommender[RepoRankerSettings]):
    """Peers vote for a shortlist, and a small network ranks it from many signals.

    The network learns from stars hidden inside the data that `fit` is given. Within one person's
    shortlist, scores are log odds. See docs/repo-ranker.md.

    >>> from reprec.lrpncf import simulate
    >>> model = RepoRanker().fit(simulate(users=50, repos=80))
    >>> model.predicts, len(model.recommend("user0", n=3))
    ('next', 3)
    """

    settings_type = RepoRankerSettings
    signals_: Signals
    network_: Network | None
    """None if the data was too small to hide any star. The peers' votes then rank alone."""
    aim_: str = "missing"
    """What it predicts, unless the signals were fitted to forecast."""

    @property
    def predicts(self) -> str:
        """What the model was fitted to predict: the "next" star, a "missing" one, or "either"."""
        return "next" if self.signals_.lists.forecast else self.aim_

    def _fit(self, data: Interactions) -> None:
        settings, data = self.settings, data if has_telling_order(data) else data.without_order()
        self.aim_ = _natural_aim(data) if settings.predict == "auto" else settings.predict
        forecast = self.aim_ == "next" and data.ordered
        examples = list(draw_examples(data, forecast, settings))
        self.network_ = Network.fit(examples, settings) if examples else None
        self.signals_ = Signals.fit(data, settings.signals, forecast, settings.seed)
        if self.network_ is not None and not forecast and self.aim_ != "missing":
            learned, fashion = _BLENDS[self.aim_]
            weights = fashion * next_star_weights(self.signals_.input_names())
            self.network_ = self.network_.blended(learned, weights)

    def _score_rows(self, users: Rows) -> Scores:
        return self._score_people([self.signals_.lists.member(user) for user in users])

    def _score_histories(self, histories: sparse.csr_array) -> Scores:
        """Scores for rows of stars. A larger entry is a newer star."""
        rows = [histories[[row]] for row in range(histories.shape[0])]
        stars = [row.indices[np.argsort(-row.data, kind="stable")] for row in rows]
        return self._score_people([self._newcomer(repos) for repos in stars])

    def _score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        """One newcomer's scores. A stated language is lifted until it vies for the top places."""
        person, written = self._newcomer(repos), self.repo_languages_[:, languages].T.toarray() > 0
        scores = self._score(person)
        lifts = np.array([_third_best(scores) - _third_best(scores[row]) for row in written])
        lifts += 0 if len(person.repos) else np.ptp(scores) + 1  # nothing else is known of them
        return scores + (written * lifts[:, None]).max(axis=0, initial=0)

    def _similarities(self, repo: int) -> Scores:
        """The cosine of the IALS vectors, discounted for repositories with few stars."""
        factors = self.signals_.fitted.get("ials")
        if not isinstance(factors, IALSSignal):
            return super()._similarities(repo)
        scores = factors.cosines(repo) * np.sqrt(self._popularity / (self._popularity + 5))
        return np.where(scores * self._popularity[repo] > 0, scores, -np.inf)

    def _reasons(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        """The stars and signals without which each score falls most; else supporting evidence."""
        reasons, lists = super()._reasons(user, history, repos), self.signals_.lists
        person = lists.member(user) if user >= 0 else self._newcomer(history)
        if self.network_ is None or not len(person.repos):
            return reasons
        poll, repos = self.signals_.poll(person), repos.astype(np.int32)
        shortlist = poll.shortlist(self.settings.shortlist, person.repos)
        if not len(shortlist):
            return reasons
        by_star = star_effects(poll, self.network_, repos).T
        by_signal = signal_effects(poll, self.network_, repos, shortlist)
        strongest = top_n(np.where(by_star > _NOTABLE_STAR, by_star, -np.inf), 3)
        for place in np.flatnonzero(np.isin(repos, shortlist)):
            stars = self.repos_.names[person.repos[strongest[place][strongest[place] >= 0]]]
            clauses = [f"because you starred {', '.join(stars)}"] if len(stars) else []
            phrases = self._phrases(person, repos[place])
            effects = {name: by_signal[name][place] for name in phrases if name in by_signal}
            best = sorted(effects, key=lambda name: -effects[name])[:2]
            clauses += [phrases[name] for name in best if effects[name] > _NOTABLE_SIGNAL]
            if clauses:
                reasons[place] = Reason("; ".join(clauses), "model")
        return reasons

    def _phrases(self, person: Person, repo: int) -> dict[str, str]:
        """What each signal may say of `repo`. A tag speaks only if the person shares it."""
        phrases = {
            "fashion": "it shows the signs of being in fashion",
            "sequence": "others starred it close to stars of yours",
            "timeline": "in fashion around the time of your stars",
        }
        for name, phrase in _TAG_PHRASES.items():
            signal = self.signals_.fitted.get(name)
            if isinstance(signal, TagSignal):
                sharing = np.count_nonzero(signal.overlaps(person.repos, repo))
                languages = self.languages_.names[self.repo_languages_[[repo]].indices]
                phrases |= {name: phrase.format(sharing, " or ".join(languages))} if sharing else {}
        return phrases

    def _newcomer(self, repos: Rows) -> Person:
        """A repository that nobody in the training data has says nothing of them."""
        return self.signals_.lists.newcomer(repos[self._popularity[repos] > 0])

    def _score_people(self, people: list[Person]) -> Scores:
        scores = np.empty((len(people), len(self.repos_)), np.float32)
        for row, person in enumerate(people):
            scores[row] = self._score(person)
        return scores

    def _score(self, person: Person) -> Scores:
        poll = self.signals_.poll(person)
        scores = np.log(poll.votes)
        shortlist = poll.shortlist(self.settings.shortlist, person.repos)
        # The network has never met someone without a star.
        if self.network_ is not None and len(shortlist) and len(person.repos):
            ranked = self.network_(poll.inputs(shortlist)[0])
            scores += ranked.min() - 1 - scores.max()  # the rest keep their order, below
            scores[shortlist] = ranked
        return scores


def _natural_aim(data: Interactions) -> str:
    if data.held_out == "random":
        return "missing"
    return "next" if data.ordered or data.held_out else "either"


def _third_best(scores: Scores) -> float:
    return float(np.sort(scores)[-3:][0])
