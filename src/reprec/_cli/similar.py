"""`reprec similar`: the repositories or authors most like one of them."""

from typing import Annotated

from typer import Argument

from reprec._cli import list_options as opt
from reprec._cli.options import Encoding
from reprec._cli.output import check_out, deliver


def similar(
    model: opt.ModelFile,
    name: Annotated[str, Argument(metavar="ID", help="A repository or an author.")],
    n: opt.Count = 10,
    language: opt.Language = None,
    other_institution: opt.OtherInstitution = False,
    area: opt.Area = None,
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
    """List the repositories or authors most like one of them."""
    check_out(out)

    from reprec._cli.queries import Query

    query = Query(
        model,
        n,
        encoding,
        out,
        language=language,
        other_institution=other_institution,
        area=area,
        not_at=not_at,
        active_since=active_since,
        min_papers=min_papers,
        max_papers=max_papers,
    )
    query.exclude(exclude, exclude_file)
    deliver(query.similar(name), form, out)
