"""The command line's queries to a saved model. An option applies if the model's method takes it."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from reprec._cli.id_files import read_exclusions, read_likes
from reprec._cli.loading import load
from reprec._cli.output.answer import Answer
from reprec._cli.papers import PAPERS
from reprec._cli.terminal import note
from reprec.errors import ConfigError

_KEYWORDS = {"like_language": "languages", "like_title": "titles", "not_at": "other_institution"}
"""The options that the models know by another name."""
_NAMED_LIKES = 5
"""The likes that a page's title names."""


class Query:
    """A saved model, with the options that the user gave. One that is None or false was not."""

    def __init__(self, path: Path, n: int, encoding: str, out: Path | None, **options: Any) -> None:
        self.model, self.path, self.encoding = load(path), path, encoding
        package = type(self.model).__module__
        self.paper = next(x for x in PAPERS.values() if package.startswith(x.package))
        self.options = {"n": n} | _given(options)
        if "not_at" in self.options and "other_institution" in self.options:
            raise ConfigError("Give either --other-institution or --not-at.")
        self._wherever_possible = {"facts": True}
        if out is not None and out.suffix.lower() == ".html":
            self._wherever_possible["why"] = True

    def set_dials(self, **settings: Any) -> None:
        """Change the settings that need no refit."""
        owners = {paper.dial: paper.default_model for paper in PAPERS.values()}
        for name, value in _given(settings).items():
            if name not in self.model._query_settings:
                raise ConfigError(f"--{name} applies only to a {owners[name]}.")
            self.model.set_params(**{name: value})

    def exclude(self, typed: list[str] | None, file: Path | None) -> None:
        """Never list these ids, nor those in `file`."""
        items, excluded = self.model._items, list(typed or ())
        for name in excluded:
            if not items.matches(name):
                note(f"Nothing to exclude: {name!r} is unknown.{items.suggestion(name)}")
        if file:
            excluded += read_exclusions(file, self.paper, items, self.encoding)
        self.options["exclude"] = excluded

    def for_members(self, typed: list[str] | None) -> Answer:
        """Lists for these users or authors, or for all of them."""
        members = self.model._members
        names = list(members.ids.names[pd.unique(members.rows(typed))] if typed else members.ids)
        one = bool(typed) and len(names) == 1
        lists = self._ask(self.model.recommend, names[0] if one else names)
        whom = names[0] if one else f"{len(names):,} {members.ids.kind}s"
        title = f"{self.paper.recommends.capitalize()} for {whom}"
        return self._answer(title, lists, names, self._score_meaning)

    def for_newcomer(self, typed: list[str] | None, file: Path | None, **traits: Any) -> Answer:
        """A list for someone outside the data, from what they like, use or wrote."""
        items, paper = self.model._items, self.paper
        keywords = self._keywords(self.model.recommend_for, _given(traits))
        likes, traits_given = list(typed or ()), keywords.get(paper.traits, [])
        in_file: list[str] = []
        if file:
            liked_in_file, in_file = read_likes(file, paper, items, self.encoding)
            likes += liked_in_file
        known = [name for name in likes if items.matches(name)]
        from_file = self._usable_traits(in_file, described=bool(known or traits_given))
        newcomer = {paper.liked: likes, paper.traits: traits_given + from_file}
        lists = self._ask(self.model.recommend_for, **newcomer)

        names = list(items.ids.names[items.liked(known, needed=False)])
        title = f"{paper.recommends.capitalize()} for a newcomer"
        if about := [*names, *traits_given]:
            title += f": {', '.join(about[:_NAMED_LIKES])}"
        if len(about) > _NAMED_LIKES:
            title += ", …"
        if self._knows_topics and not names:  # titles alone are matched as a topic is
            return self._answer(title, lists, names, self.model._expert_score_meaning)
        return self._answer(title, lists, names, self._score_meaning)

    def similar(self, typed: str) -> Answer:
        """The repositories or authors most like one."""
        items = self.model._items
        name = items.ids.names[items.rows(typed)[0]]
        return self._answer(f"Similar to {name}", self._ask(self.model.similar, name), [name])

    def experts(self, topic: str) -> Answer:
        """The authors who work on `topic`."""
        if not self._knows_topics:
            raise ConfigError(
                f"{self.path} holds a {type(self.model).__name__}, which knows no topics. "
                "Use a model from `reprec fit collaborators` at its defaults."
            )
        lists = self._ask(self.model.experts, topic)
        return self._answer(f"Experts on {topic}", lists, [], self.model._expert_score_meaning)

    @property
    def _score_meaning(self) -> str:
        return getattr(self.model, "_score_meaning", "")

    @property
    def _knows_topics(self) -> bool:
        return hasattr(self.model, "experts")

    def _usable_traits(self, in_file: list[str], described: bool) -> list[str]:
        """A file's titles count if the model reads titles. Its languages are a last resort."""
        if self._knows_topics:
            return in_file
        if described:
            return []
        languages = {name.casefold() for name in getattr(self.model, "languages_", ())}
        return [name for name in in_file if name.casefold() in languages]

    def _keywords(self, method: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
        """`options` by the names that `method` takes. One that it does not take is an error."""
        accepted, keywords = inspect.signature(method).parameters, {}
        for option, value in options.items():
            keyword = _KEYWORDS.get(option, option)
            if keyword not in accepted:
                raise ConfigError(
                    f"--{option.replace('_', '-')} does not apply to this kind of list from "
                    f"{self.path}, which recommends {self.paper.recommends}."
                )
            keywords[keyword] = value
        return keywords

    def _ask(self, method: Callable[..., Any], *arguments: Any, **more: Any) -> pd.DataFrame:
        accepted = inspect.signature(method).parameters
        extras = {name: x for name, x in self._wherever_possible.items() if name in accepted}
        return method(*arguments, **self._keywords(method, self.options) | extras | more)

    def _answer(
        self, title: str, lists: pd.DataFrame, targets: list[str], score_meaning: str = ""
    ) -> Answer:
        network = getattr(self.model, "_network_around", None)
        return Answer(title, lists, targets, score_meaning, network)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in options.items() if v is not None and v is not False and v != []}
