"""`reprec inspect`: what was read from users' files."""

from typing import Annotated

from typer import Option

from reprec._cli import options as opt
from reprec._cli.terminal import print_json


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

    from reprec._cli.findings import describe, inspect_files

    findings = inspect_files(files, chosen, languages=languages, aliases=aliases, years=span)
    if as_json:
        print_json(findings)
    else:
        print(describe(findings), flush=True)
