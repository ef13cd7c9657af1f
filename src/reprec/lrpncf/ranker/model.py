"""RepoRanker: the repository recommender to use when the aim is good lists."""

import numpy as np
from scipy import sparse

from reprec.errors import DataError
from reprec.lrpncf.data import Interactions
from reprec.lrpncf.ranker.collaborative import IALSSignal
from reprec.lrpncf.ranker.examples import draw_examples
from reprec.lrpncf.ranker.lists import Person
from reprec.lrpncf.ranker.network import Network
from reprec.lrpncf.ranker.reasons import signal_effects, star_effects
from reprec.lrpncf.ranker.signals import Signals
from reprec.lrpncf.ranker_settings import RepoRankerSettings
from reprec.lrpncf.recommender import Reason, Recommender, Rows, Scores
from reprec.ranking import top_n

# A signal is named in a reason when it raises the odds by about a third.
_NOTABLE = 0.3
_PHRASES = {
    "owner": "you star this owner's repositories",
    "name": "named like others of yours",
    "sequence": "others starred it close to stars of yours",
    "timeline": "in fashion when you were starring",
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

    @property
    def predicts(self) -> str:
        """What the model was fitted to predict: the "next" star, or a "missing" one."""
        return "next" if self.signals_.lists.forecast else "missing"

    def _fit(self, data: Interactions) -> None:
        settings = self.settings
        if settings.predict == "next" and not data.ordered:
            raise DataError(
                'predict="next" needs a `time` or `position` column. Add one, or leave predict out.'
            )
        natural = "next" if data.ordered and data.held_out != "random" else "missing"
        forecast = (natural if settings.predict == "auto" else settings.predict) == "next"
        examples = list(draw_examples(data, forecast, settings))
        self.network_ = Network.fit(examples, settings) if examples else None
        self.signals_ = Signals.fit(data, settings.signals, forecast, settings.seed)

    def score_rows(self, users: Rows) -> Scores:
        return self._score_people([self.signals_.lists.member(user) for user in users])

    def score_histories(self, histories: sparse.csr_array) -> Scores:
        """Scores for rows of stars. A larger entry is a newer star."""
        lists = self.signals_.lists
        rows = [histories[[row]] for row in range(histories.shape[0])]
        stars = [row.indices[np.argsort(-row.data, kind="stable")] for row in rows]
        return self._score_people([lists.newcomer(repos) for repos in stars])

    def score_newcomer(self, repos: Rows, languages: Rows) -> Scores:
        """One newcomer's scores. A stated language stands for its most starred repositories."""
        lists = self.signals_.lists
        written = self.repo_languages_[:, languages].T.toarray() > 0
        if not len(repos):
            votes = np.log(lists.fresh)
            return votes + (np.ptp(votes) + 1) * written.any(axis=0)
        typical = top_n(np.where(written, self.popularity, -np.inf), 3).T.ravel()
        typical = typical[(typical >= 0) & ~np.isin(typical, repos)]
        stars = np.array(list(dict.fromkeys([*repos, *typical])))
        return self._score(lists.newcomer(stars), repos)

    def similarities(self, repo: int) -> Scores:
        """The cosine of the IALS vectors, discounted for repositories with few stars."""
        factors = self.signals_.fitted.get("ials")
        if not isinstance(factors, IALSSignal):
            return super().similarities(repo)
        scores = factors.cosines(repo) * np.sqrt(self.popularity / (self.popularity + 5))
        return np.where(scores * self.popularity[repo] > 0, scores, -np.inf)

    def reasons_for(self, user: int, history: Rows, repos: Rows) -> list[Reason]:
        """The stars and signals without which each score falls most; else supporting evidence."""
        reasons, lists = self.reasons(history, repos), self.signals_.lists
        if self.network_ is None or not len(history):
            return reasons
        person = lists.member(user) if user >= 0 else lists.newcomer(history)
        poll, repos = self.signals_.poll(person), repos.astype(np.int32)
        shortlist = poll.shortlist(self.settings.shortlist, person.repos)
        by_star = star_effects(poll, self.network_, repos).T
        by_signal = signal_effects(poll, self.network_, repos, shortlist)
        strongest = top_n(np.where(by_star > 0, by_star, -np.inf), 3)
        for place in np.flatnonzero(np.isin(repos, shortlist) & (strongest[:, 0] >= 0)):
            stars = person.repos[strongest[place][strongest[place] >= 0]]
            effects = {name: effect[place] for name, effect in by_signal.items()}
            reasons[place] = self._sentence(person, repos[place], stars, effects), "model"
        return reasons

    def _sentence(self, person: Person, repo: int, stars: Rows, effects: dict[str, float]) -> str:
        phrases = dict(_PHRASES)
        familiar = (self.repo_languages_[person.repos] * self.repo_languages_[[repo]]).sum(axis=0)
        if familiar.any():
            language = self.languages_.names[familiar.argmax()]
            phrases["language"] = f"in {language}, like {familiar.max():.0f} of yours"
        notable = [name for name in phrases if effects.get(name, 0) > _NOTABLE]
        clauses = [phrases[name] for name in sorted(notable, key=lambda name: -effects[name])[:2]]
        return "; ".join([f"because you starred {', '.join(self.repos_.names[stars])}", *clauses])

    def _score_people(self, people: list[Person]) -> Scores:
        scores = np.empty((len(people), len(self.repos_)), np.float32)
        for row, person in enumerate(people):
            scores[row] = self._score(person, person.repos)
        return scores

    def _score(self, person: Person, known: Rows) -> Scores:
        poll = self.signals_.poll(person)
        scores, shortlist = np.log(poll.votes), poll.shortlist(self.settings.shortlist, known)
        if self.network_ is not None and len(shortlist):
            ranked = self.network_(poll.inputs(shortlist)[0])
            scores += ranked.min() - 1 - scores.max()  # the rest keep their order, below
            scores[shortlist] = ranked
        return scores
