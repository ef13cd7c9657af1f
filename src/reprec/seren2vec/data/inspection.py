"""What `reprec inspect` says about papers."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from reprec._reading.findings import DataKind, Findings
from reprec.seren2vec.data.clean import TEXT_COLUMNS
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
    papers, sizes = clean.table, np.diff(clean.starts)
    adds_ties = (sizes > 1) & (sizes <= MAX_AUTHORS) & (papers["weight"] > 0)
    counts = {
        "papers": len(papers),
        "authors": len(clean.authors),
        "authors_with_a_coauthor": len(np.unique(clean.bylines[np.repeat(adds_ties, sizes)])),
    }
    filled = [name for name in ("year", *TEXT_COLUMNS) if papers[name].astype(bool).any()]
    if len(papers):
        filled.append("authors")
    if len(clean.affiliations):
        filled.append("affiliations")
    details = {
        "years": papers["year"].agg(["min", "max"]).tolist() if len(papers) else None,
        "columns": filled,
        "likely_duplicates": likely_duplicates(clean.authors),
    }
    return Findings("papers", counts, clean.intake, details)


KINDS = (DataKind("papers", PAPERS, ("aliases", "years"), _inspect_papers),)
