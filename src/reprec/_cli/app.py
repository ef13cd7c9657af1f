"""The `reprec` command. Each command imports what it needs, so that `--help` answers at once."""

import sys
import warnings
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import reprec
from reprec._cli import options as opt
from reprec._cli.terminal import note, print_frame, print_json, survive_any_locale
from reprec.errors import ConfigError, ReprecError


def _new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=summary,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


app = _new_app("Recommend repositories and collaborators, and reproduce LR-PNCF and Seren2vec.")
fit = _new_app("Fit a model on your own files, and save it.")
app.add_typer(fit, name="fit")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"reprec {reprec.__version__}")
        raise typer.Exit


@app.callback()
def _program_options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def inspect(
    files: opt.Files,
    languages: opt.Languages = None,
    aliases: opt.Aliases = None,
    years: opt.Years = None,
    columns: opt.Columns = None,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Show what is read, merged and dropped, and why."""
    chosen, span = opt.column_names(columns), opt.year_range(years)

    from reprec._cli.inspect import describe, inspect_files

    findings = inspect_files(files, chosen, languages=languages, aliases=aliases, years=span)
    if as_json:
        print_json(findings)
    else:
        print(describe(findings), flush=True)


@fit.command()
def repos(
    files: opt.Files,
    out: opt.ModelOut,
    languages: opt.Languages = None,
    model: opt.ModelName = "RepoRanker",
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
) -> None:
    """Learn from stars which repositories to recommend."""
    from reprec._cli.fit import fit_and_save

    reading = {"languages": languages, "columns": opt.column_names(columns)}
    fit_and_save("lrpncf", files, model, overrides or (), out, **reading)


@fit.command()
def collaborators(
    files: opt.Files,
    out: opt.ModelOut,
    aliases: opt.Aliases = None,
    years: opt.Years = None,
    model: opt.ModelName = "CollaboratorRanker",
    overrides: opt.Overrides = None,
    columns: opt.Columns = None,
) -> None:
    """Learn from papers which people to recommend."""
    from reprec._cli.fit import fit_and_save

    span, chosen = opt.year_range(years), opt.column_names(columns)
    reading = {"aliases": aliases, "years": span, "columns": chosen}
    fit_and_save("seren2vec", files, model, overrides or (), out, **reading)


@app.command(cls=opt.ListsCommand)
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

    from reprec._cli.recommend import Query

    given = {"like_language": like_language, "like_title": like_title, "why": why}
    filters = {"language": language, "area": area, "include_known": include_known}
    query = Query(model, n, exclude, exclude_file, **given, **filters)
    if serendipity is not None:
        query.turn_dial(serendipity)
    _show(query.for_newcomer(like, like_file) if newcomer else query.for_members(ids), form)


@app.command(cls=opt.ListsCommand)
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
    from reprec._cli.recommend import Query

    _show(Query(model, n, exclude, exclude_file, language=language, area=area).similar(name), form)


@app.command(cls=opt.ListsCommand)
def fetch(
    name: Annotated[str, Argument(metavar="github|dblp", help="The data set.")],
    copies: Annotated[
        opt.Texts, opt.texts("--from", "FILE...", "Copies that you have, or a mirror's addresses.")
    ] = None,
    unverified: Annotated[
        bool, Option("--no-verify", help="Take copies that are not the pinned version.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace what was fetched before.")] = False,
) -> None:
    """Download and prepare a real data set.

    It is saved under REPREC_DATA, by default ./data.
    """
    from reprec._cli.fetch import fetch_data

    fetch_data(name, copies or [], verify=not unverified, force=force)


@app.command()
def run(
    context: typer.Context,
    config: Annotated[str, Option(metavar="FILE|NAME", help="A config file, or a shipped one.")],
    out: Annotated[Path, Option(help="Each run gets a new folder in here.")] = Path("runs"),
    overrides: opt.Overrides = None,
    quick: Annotated[bool, Option("--quick", help="One seed and little training.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Fits at once. [default: cores, to 8]")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the fits on this Dask cluster.")
    ] = None,
) -> None:
    """Run an experiment and write its report."""
    from reprec._runner.config import find_config, load_config

    path = find_config(config)
    checked = load_config(path, overrides or (), quick=quick, paper=context.obj)

    from reprec._runner.runs import run_experiment

    run_experiment(checked, path.stem, out, quick=quick, jobs=jobs, scheduler=scheduler)


@app.command()
def report(folder: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Rebuild a run's report from its tables."""
    from reprec._runner.report import build_report

    print(f"Report: {build_report(folder)}")


def main() -> None:
    """The entry of the `reprec` command."""
    _start(app)


def run_script(paper: str) -> None:
    """`reprec run` as a program of its own, which takes only the configs of `paper`."""
    script = _new_app()
    script.command(no_args_is_help=True)(run)
    _start(script, paper)


def _show(lists: Any, form: str) -> None:
    print_frame(lists, form)
    if lists.empty:
        note("The list is empty: the model can reach nothing new from there, or filters left none.")


def _start(program: typer.Typer, paper: str | None = None) -> None:
    survive_any_locale()
    warnings.showwarning = lambda message, *_, **__: note(f"Note: {message}")
    try:
        program(obj=paper)  # typer turns Ctrl-C into a quiet exit with status 130
    except ReprecError as error:
        _fail(str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}.")
    except MemoryError:
        _fail("Out of memory. Take a part of the data, or use fewer --jobs.")


def _fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(1)
