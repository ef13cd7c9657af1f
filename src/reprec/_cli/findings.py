"""`reprec inspect`: what was read from users' files, what was merged or dropped, and why."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from reprec._cli.terminal import harmless
from reprec._reading.intake import Intake
from reprec._reading.schema import MissingColumnError, Schema
from reprec._reading.sources import as_paths, suffix_of
from reprec.errors import ConfigError
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.readers import read_interactions, read_languages
from reprec.lrpncf.data.readers.columns import LANGUAGES, STARS
from reprec.seren2vec.data.readers import BIBLIOGRAPHIES, read_papers
from reprec.seren2vec.data.readers.papers import PAPERS
from reprec.seren2vec.data.readers.people import likely_duplicates
from reprec.seren2vec.settings import MAX_AUTHORS

_SHOWN_DUPLICATES = 20
Findings = dict[str, Any]


def inspect_files(paths: list[Path], columns: dict[str, str], **options: Any) -> Findings:
    """Read `paths` as whichever kind of data they hold. `options` are those of the readers."""
    options = {name: value for name, value in options.items() if value is not None}
    bibliography = any(suffix_of(path) in BIBLIOGRAPHIES for path in as_paths(paths))
    kinds: list[tuple[Callable[..., Findings], Schema, set[str]]] = [
        (_stars, STARS, {"languages"}),
        (_papers, PAPERS, {"aliases", "years"}),
        (_languages, LANGUAGES, set()),
    ]
    complaints = []
    for read, schema, accepted in kinds[1:2] if bibliography else kinds:
        if options.keys() <= accepted and columns.keys() <= schema.names.keys():
            try:
                return read(paths, columns, **options)
            except MissingColumnError as complaint:
                complaints.append(complaint)
    if complaints:
        raise max(complaints, key=lambda complaint: complaint.matched)
    raise ConfigError(
        f"These options do not go together. Stars take --languages, and --column for "
        f"{', '.join(STARS.names)}. Papers take --aliases, --years, and --column for "
        f"{', '.join(PAPERS.names)}."
    )


def describe(findings: Findings) -> str:
    """The findings for a person to read."""
    counts = [f"{n:,} {what.replace('_', ' ')}" for what, n in findings["counts"].items()]
    lines = [f"{findings['kind'].capitalize()}: {', '.join(counts)}"]
    if years := findings.get("years"):
        lines[0] += f", {years[0]}-{years[1]}"
    lines += str(Intake(*(findings[kind] for kind in vars(Intake())))).split("\n")
    if findings.get("columns"):
        lines.append(f"Columns: {', '.join(findings['columns'])}")
    if pairs := findings.get("likely_duplicates"):
        lines.append(f"Pairs of names that may be one person: {len(pairs):,}. --aliases merges.")
        lines += [f"  {alias}  ~  {name}" for alias, name in pairs[:_SHOWN_DUPLICATES]]
        lines += ["  --json lists them all."] * (len(pairs) > _SHOWN_DUPLICATES)
    return "\n".join(map(harmless, lines))


def _stars(paths: list[Path], columns: dict[str, str], languages: Path | None = None) -> Findings:
    stars, written, intake = read_interactions(paths, languages, columns)
    sizes = [0] * 4
    if len(stars):
        data = Interactions.build(stars, written, intake)
        sizes = [len(data), len(data.users), len(data.repos), len(data.languages)]
        intake = data.intake
    counts = dict(zip(("pairs", "users", "repositories", "languages"), sizes, strict=True))
    return _findings("interactions", counts, intake, columns=list(stars.columns))


def _languages(paths: list[Path], columns: dict[str, str]) -> Findings:
    pairs, intake = read_languages(paths, columns)
    repos, languages = pairs.nunique().tolist()
    counts = {"pairs": len(pairs), "repositories": repos, "languages": languages}
    return _findings("languages", counts, intake)


def _papers(paths: list[Path], columns: dict[str, str], **options: Any) -> Findings:
    clean = read_papers(paths, columns, **options)
    papers, intake = clean.papers, clean.intake
    bylines = papers["authors"].tolist()
    authors = set().union(*bylines)
    counts = {
        "papers": len(papers),
        "authors": len(authors),
        "authors_with_a_coauthor": len(
            set().union(*(x for x in bylines if 1 < len(x) <= MAX_AUTHORS))
        ),
    }
    return _findings(
        "papers",
        counts,
        intake,
        years=papers["year"].agg(["min", "max"]).tolist() if bylines else None,
        columns=[name for name, column in papers.items() if column.astype(bool).any()],
        likely_duplicates=likely_duplicates(authors),
    )


def _findings(kind: str, counts: dict[str, int], intake: Intake, **more: Any) -> Findings:
    account = {name: dict(+reasons) for name, reasons in vars(intake).items()}
    return {"kind": kind, "counts": counts, **account, **more}
