"""What `reprec inspect` says about papers."""

from collections.abc import Mapping
from pathlib import Path

from reprec._reading.findings import DataKind, Findings
from reprec.seren2vec.data.readers import read_papers
from reprec.seren2vec.data.readers.aliases import likely_duplicates
from reprec.seren2vec.data.readers.columns import PAPERS
from reprec.seren2vec.data.readers.rows import Years
from reprec.seren2vec.data.settings import MAX_AUTHORS


def _inspect_papers(
    paths: list[Path],
    columns: Mapping[str, str],
    encoding: str,
    aliases: Path | None = None,
    years: Years = None,
) -> Findings:
    clean = read_papers(paths, columns, aliases, years, encoding)
    papers = clean.papers
    authors = set().union(*papers["authors"])
    with_ties = papers["authors"][papers["weight"] > 0] if "weight" in papers else papers["authors"]
    counts = {
        "papers": len(papers),
        "authors": len(authors),
        "authors_with_a_coauthor": len(
            set().union(*(byline for byline in with_ties if 1 < len(byline) <= MAX_AUTHORS))
        ),
    }
    filled = [name for name in papers if name != "weight" and papers[name].astype(bool).any()]
    if len(clean.affiliations):
        filled.append("affiliations")
    details = {
        "years": papers["year"].agg(["min", "max"]).tolist() if len(papers) else None,
        "columns": filled,
        "likely_duplicates": likely_duplicates(authors),
    }
    return Findings("papers", counts, clean.intake, details)


KINDS = (DataKind("papers", PAPERS, ("aliases", "years"), _inspect_papers),)
