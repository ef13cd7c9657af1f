"""`reprec recommend` and `reprec similar`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from reprec._cli import options as opt
from reprec._cli.terminal import note, print_frame
from reprec.errors import ConfigError


def recommend(
    model: opt.ModelFile,
    ids: Annotated[opt.Texts, opt.texts("--for", "ID...", "For these users or authors.")] = None,
    everyone: Annotated[bool, Option("--all", help="For everyone in the data.")] = False,
    like: Annotated[
        opt.Texts, opt.texts("--like", "ID...", "For a newcomer with these stars or co-authors.")
    ] = None,
    like_file: Annotated[
        Path | None, Option(metavar="FILE", help="The same, from their stars or their papers.")
    ] = None,
    like_language: Annotated[
        opt.Texts, opt.texts("--like-language", "NAME...", "For a newcomer who uses these.")
    ] = None,
    like_title: Annotated[
        opt.Texts, opt.texts("--like-title", "TITLE...", "For a newcomer who wrote these.")
    ] = None,
    n: opt.Count = 10,
    why: Annotated[bool, Option("--why", help="Give a reason for each.")] = False,
    include_known: Annotated[bool, Option("--include-known", help="Co-authors too.")] = False,
    serendipity: Annotated[
        float | None, Option(min=0, max=1, help="From likely collaborators (0) to distant (1).")
    ] = None,
    language: opt.Language = None,
    area: opt.Area = None,
    exclude: opt.Exclude = None,
    exclude_file: opt.ExcludeFile = None,
    form: opt.OutputFormat = opt.Format.table,
) -> None:
    """Recommend repositories or collaborators from a saved model."""
    newcomer = bool(like or like_file or like_language or like_title)
    if bool(ids) + everyone + newcomer != 1:
        raise ConfigError("Say whom to recommend for, with one of --for ID, --all and --like ID.")

    from reprec._cli.queries import Query

    given = {"like_language": like_language, "like_title": like_title, "why": why}
    filters = {"language": language, "area": area, "include_known": include_known}
    query = Query(model, n, exclude, exclude_file, **given, **filters)
    if serendipity is not None:
        query.turn_dial(serendipity)
    _show(query.for_newcomer(like, like_file) if newcomer else query.for_members(ids), form)


def similar(
    model: opt.ModelFile,
    name: Annotated[str, Argument(metavar="ID", help="A repository or an author.")],
    n: opt.Count = 10,
    language: opt.Language = None,
    area: opt.Area = None,
    exclude: opt.Exclude = None,
    exclude_file: opt.ExcludeFile = None,
    form: opt.OutputFormat = opt.Format.table,
) -> None:
    """List the repositories or authors most like one of them."""
    from reprec._cli.queries import Query

    _show(Query(model, n, exclude, exclude_file, language=language, area=area).similar(name), form)


def _show(lists: Any, form: str) -> None:
    print_frame(lists, form)
    if lists.empty:
        note("The list is empty: the model can reach nothing new from there, or filters left none.")
