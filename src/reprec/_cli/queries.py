"""The command line's queries to a saved model. An option applies if the model's method takes it."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from reprec._cli.id_files import read_exclusions, read_likes
from reprec._cli.loading import load
from reprec._cli.output.answer import Answer
from reprec._cli.papers import PAPERS
from reprec._cli.terminal import note
from reprec.errors import ConfigError

_OPTION_NAMES = {"languages": "like-language", "titles": "like-title"}
_NAMED_LIKES = 5
"""The likes that a page's title names."""


class Query:
    """A saved model, with the options that the user gave. One that is None or false was not."""

    def __init__(self, path: Path, n: int, encoding: str, out: Path | None, **options: Any) -> None:
        self.model, self.path, self.encoding = load(path), path, encoding
        package = type(self.model).__module__
        self.paper = next(x for x in PAPERS.values() if package.startswith(x.package))
        self.options = {"n": n} | _given(options)
        if not_at := self.options.pop("not_at", None):
            if "other_institution" in self.options:
                raise ConfigError("Give either --other-institution or --not-at.")
            self.options["other_institution"] = not_at
        self._for_page = out is not None and out.suffix.lower() == ".html"

    def set_aim(self, **settings: Any) -> None:
        """Change the settings that need no refit."""
        for name, value in _given(settings).items():
            if name not in self.model._query_settings:
                owner = "RepoRanker" if name == "predict" else "CollaboratorRanker"
                raise ConfigError(f"--{name} applies only to a {owner}.")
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
        names = members.ids.names[members.rows(typed)].tolist() if typed else list(members.ids)
        one = bool(typed) and len(names) == 1
        lists = self._ask(self.model.recommend, names[0] if one else names)
        whom = names[0] if one else f"{len(names):,} {members.ids.kind}s"
        title = f"{self.paper.recommends.capitalize()} for {whom}"
        return self._answer(title, lists, names, "_score_meaning")

    def for_newcomer(self, typed: list[str] | None, file: Path | None, **traits: Any) -> Answer:
        """A list for someone outside the data, from what they like, use or wrote."""
        items, paper = self.model._items, self.paper
        likes, traits, in_file = list(typed or ()), _given(traits), list[str]()
        if file:
            listed, in_file = read_likes(file, paper, items, self.encoding)
            likes += listed
        known = [name for name in likes if items.matches(name)]
        lists = None
        if further := self._usable_traits(in_file, bool(known or traits)):
            with suppress(ConfigError):  # most models place a newcomer by co-authors alone
                described = {
                    paper.liked: likes,
                    paper.traits: traits.get(paper.traits, []) + further,
                }
                lists = self._ask(self.model.recommend_for, **traits | described)
        if lists is None:
            lists = self._ask(self.model.recommend_for, **{paper.liked: likes}, **traits)
        names = list(items.ids.names[items.liked(known, needed=False)])
        shown = [*names, *traits.get(paper.traits, ())]
        about = ", ".join(shown[:_NAMED_LIKES]) + (", …" if shown[_NAMED_LIKES:] else "")
        title = f"{paper.recommends.capitalize()} for a newcomer" + (f": {about}" if about else "")
        return self._answer(title, lists, names, "_score_meaning")

    def similar(self, typed: str) -> Answer:
        """The repositories or authors most like one."""
        items = self.model._items
        name = items.ids.names[items.rows(typed)[0]]
        return self._answer(f"Similar to {name}", self._ask(self.model.similar, name), [name], "")

    def experts(self, topic: str) -> Answer:
        """The authors who work on `topic`."""
        if not hasattr(self.model, "experts"):
            raise ConfigError(
                f"{self.path} holds a {type(self.model).__name__}, which knows no topics. "
                "Use a model from `reprec fit collaborators` at its defaults."
            )
        lists = self._ask(self.model.experts, topic)
        return self._answer(f"Experts on {topic}", lists, [], "_expert_score_meaning")

    def _usable_traits(self, in_file: list[str], described: bool) -> list[str]:
        """A file's titles all count. Its languages stand in for stars that the model lacks."""
        languages = getattr(self.model, "languages_", None)
        if languages is None:
            return in_file
        known = {name.casefold() for name in languages}
        return [] if described else [name for name in in_file if name.casefold() in known]

    def _ask(
        self, method: Callable[..., pd.DataFrame], *arguments: Any, **more: Any
    ) -> pd.DataFrame:
        accepted, options = inspect.signature(method).parameters, self.options | more
        for name in options:
            if name not in accepted:
                option = _OPTION_NAMES.get(name, name.replace("_", "-"))
                if name == "other_institution" and options[name] is not True:
                    option = "not-at"
                raise ConfigError(
                    f"--{option} does not apply to this kind of list from {self.path}, "
                    f"which recommends {self.paper.recommends}."
                )
        always = {"facts": True, "why": True} if self._for_page else {"facts": True}
        return method(*arguments, **options | {k: v for k, v in always.items() if k in accepted})

    def _answer(self, title: str, lists: pd.DataFrame, targets: list[str], meaning: str) -> Answer:
        network = getattr(self.model, "_network_around", None)
        return Answer(title, lists, targets, getattr(self.model, meaning, ""), network)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in options.items() if v is not None and v is not False and v != []}
