"""`reprec recommend`: lists for members of the data, or for a newcomer."""

from pathlib import Path
from typing import Annotated

from typer import Option

from reprec._cli import list_options as opt
from reprec._cli.options import Encoding, Texts, texts
from reprec._cli.output import check_out, deliver
from reprec.errors import ConfigError


def recommend(
    model: opt.ModelFile,
    ids: Annotated[Texts, texts("--for", "ID...", "For these users or authors.")] = None,
    everyone: Annotated[bool, Option("--all", help="For everyone in the data.")] = False,
    like: Annotated[
        Texts, texts("--like", "ID...", "For a newcomer with these stars or co-authors.")
    ] = None,
    like_file: Annotated[
        Path | None, Option(metavar="FILE", help="The same, from their stars or their papers.")
    ] = None,
    like_language: Annotated[
        Texts, texts("--like-language", "NAME...", "For a newcomer who uses these.")
    ] = None,
    like_title: Annotated[
        Texts, texts("--like-title", "TITLE...", "For a newcomer who wrote these.")
    ] = None,
    n: opt.Count = 10,
    why: Annotated[bool, Option("--why", help="Give a reason for each.")] = False,
    predict: Annotated[
        str | None, Option(metavar="taste|missing|next", help="What RepoRanker's list aims at.")
    ] = None,
    serendipity: Annotated[
        float | None, Option(min=0, max=1, help="From likely collaborators (0) to strangers (1).")
    ] = None,
    include_known: Annotated[bool, Option("--include-known", help="Co-authors too.")] = False,
    language: opt.Language = None,
    area: opt.Area = None,
    other_institution: opt.OtherInstitution = False,
    not_at: opt.NotAt = None,
    active_since: opt.ActiveSince = None,
    min_papers: opt.MinPapers = None,
    max_papers: opt.MaxPapers = None,
    exclude: opt.Exclude = None,
    exclude_file: opt.ExcludeFile = None,
    encoding: Encoding = "utf-8",
    form: opt.OutputFormat = opt.Format.table,
    out: opt.OutputFile = None,
) -> None:
    """Recommend repositories or collaborators from a saved model."""
    newcomer = bool(like or like_file or like_language or like_title)
    if bool(ids) + everyone + newcomer != 1:
        raise ConfigError("Say whom to recommend for, with one of --for ID, --all and --like ID.")
    if other_institution and newcomer:
        raise ConfigError("A newcomer's institution is not in the data. Name it with --not-at.")
    check_out(out)

    from reprec._cli.queries import Query

    query = Query(
        model,
        n,
        encoding,
        out,
        why=why,
        include_known=include_known,
        language=language,
        area=area,
        other_institution=other_institution,
        not_at=not_at,
        active_since=active_since,
        min_papers=min_papers,
        max_papers=max_papers,
    )
    query.set_dials(predict=predict, serendipity=serendipity)
    query.exclude(exclude, exclude_file)
    if newcomer:
        answer = query.for_newcomer(
            like, like_file, like_language=like_language, like_title=like_title
        )
    else:
        answer = query.for_members(ids)
    deliver(answer, form, out)
