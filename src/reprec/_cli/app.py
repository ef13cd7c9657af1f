"""The `reprec` command. Each command imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import signal
import sys
import warnings
from typing import Annotated

import typer
from typer import Option

import reprec
from reprec._cli import evaluate, experts, fetch, fit, inspect, recommend, report, run, similar
from reprec._cli.list_options import ListsCommand
from reprec._cli.terminal import abandon_stdout_if_broken, note, prepare_stdout
from reprec.errors import ReprecError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=summary,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


app = _new_app("Recommend repositories and collaborators, and reproduce LR-PNCF and Seren2vec.")
fit_app = _new_app("Fit a model on your own files, and save it.")
app.add_typer(fit_app, name="fit")
evaluate_app = _new_app("Compare models on your own files, and write a report.")
app.add_typer(evaluate_app, name="evaluate")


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


app.command()(inspect.inspect)
fit_app.command()(fit.repos)
fit_app.command()(fit.collaborators)
app.command(cls=ListsCommand)(recommend.recommend)
app.command(cls=ListsCommand)(similar.similar)
app.command(cls=ListsCommand)(experts.experts)
app.command(cls=ListsCommand)(fetch.fetch)
evaluate_app.command()(evaluate.repos)
evaluate_app.command()(evaluate.collaborators)
app.command()(run.run)
app.command()(report.report)


def main() -> None:
    """The entry of the `reprec` command."""
    _start(app)


def run_script(paper: str) -> None:
    """`reprec run` as a program of its own, which takes only the configs of `paper`."""
    script = _new_app()
    script.command(no_args_is_help=True)(run.run)
    _start(script, paper)


def _start(program: typer.Typer, paper: str | None = None) -> None:
    prepare_stdout()
    # Searching the libraries' objects for garbage, as they load and at exit, is a fifth of the time
    # of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # `kill` then cleans up as Ctrl-C does: workers stop, and half-written files go.
    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = lambda message, *_, **__: note(f"Note: {message}")
    try:
        program(obj=paper)  # typer turns Ctrl-C into a quiet exit with status 130
    except ReprecError as error:
        _fail(str(error))
    except OSError as error:
        abandon_stdout_if_broken()
        where = f"{error.filename}: " if error.filename else ""
        _fail(f"{where}{error.strerror or error}.")
    except MemoryError:
        _fail("Out of memory. Take a part of the data, or use fewer --jobs.")
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)


def _fail(message: str) -> None:
    note(f"Error: {message}")
    sys.exit(1)
