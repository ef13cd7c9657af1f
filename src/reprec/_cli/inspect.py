"""`reprec inspect`: what was read from users' files, what was merged or dropped, and why."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from reprec._cli import options as opt
from reprec._cli.papers import PAPERS
from reprec._cli.terminal import harmless, print_json

if TYPE_CHECKING:
    from reprec._reading.findings import Findings

_SHOWN_DUPLICATES = 20


def inspect(
    files: opt.Files,
    languages: opt.Languages = None,
    min_rating: opt.MinRating = None,
    aliases: opt.Aliases = None,
    years: opt.Years = None,
    columns: opt.Columns = None,
    encoding: opt.Encoding = "utf-8",
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Show what is read, merged and dropped, and why."""
    chosen, span = opt.column_names(columns), opt.year_range(years)
    options = {"languages": languages, "min_rating": min_rating, "aliases": aliases, "years": span}

    from reprec._reading.findings import inspect_files

    kinds = [kind for paper in PAPERS.values() for kind in paper.module("data.inspection").KINDS]
    findings = inspect_files(kinds, files, chosen, encoding, options)
    if as_json:
        print_json(findings.as_json())
    else:
        print("\n".join(map(harmless, _lines(findings))), flush=True)


def _lines(findings: "Findings") -> list[str]:
    summary = [f"{count:,} {what.replace('_', ' ')}" for what, count in findings.counts.items()]
    if years := findings.details.get("years"):
        summary.append(f"{years[0]}-{years[1]}")
    lines = [f"{findings.kind.capitalize()}: {', '.join(summary)}"]
    lines += str(findings.intake).split("\n")
    if columns := findings.details.get("columns"):
        lines.append(f"Columns: {', '.join(columns)}")
    if pairs := findings.details.get("likely_duplicates"):
        lines.append(f"Pairs of names that may be one person: {len(pairs):,}. --aliases merges.")
        lines += [f"  {alias}  ~  {name}" for alias, name in pairs[:_SHOWN_DUPLICATES]]
        if len(pairs) > _SHOWN_DUPLICATES:
            lines.append("  --json lists them all.")
    return lines
