"""Lists as one self-contained HTML page. It has no script, and all text in it is escaped."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from reprec._cli.output.answer import Answer, cell_text
from reprec._cli.output.picture import Picture, lay_out

MAX_PICTURES = 100
"""Lists that get a picture. A page with more is searched, and not read."""
MAX_PICTURED = 25
"""The top of a list that its picture shows, so that it fits a screen."""
_HEADINGS = {"repo": "repository", "titles": "best matches", "matches": "on the topic"}


@dataclass(frozen=True)
class _Section:
    heading: str
    rows: list[dict[str, Any]]
    picture: Picture | None


def write_page(answer: Answer, path: Path) -> None:
    """A table for each list and, for authors, a picture of the network around its target."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["cell"] = cell_text
    page = environment.get_template("page.html.j2").render(
        answer=answer, sections=list(_sections(answer)), headings=_HEADINGS
    )
    path.write_bytes(page.encode())


def _sections(answer: Answer) -> Iterator[_Section]:
    for number, (owner, targets, rows) in enumerate(answer.by_target(answer.readable())):
        picture = None
        if answer.network_around and number < MAX_PICTURES and len(rows):
            shown, listed = targets[:MAX_PICTURED], rows["author"].head(MAX_PICTURED).tolist()
            picture = lay_out(answer.network_around(shown, listed), shown, listed)
        yield _Section(owner, rows.to_dict("records"), picture)
