"""The options that `recommend`, `similar` and `experts` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from reprec._cli.options import Texts, texts


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file from `reprec fit`.")]
Count = Annotated[int, Option("-n", min=1, metavar="N", help="The length of each list.")]
OutputFormat = Annotated[Format, Option("--format", help="How to print the lists.")]
OutputFile = Annotated[
    Path | None, Option(metavar="FILE", help="Save them as .csv, .json, .xlsx, .html or .gexf.")
]
Exclude = Annotated[Texts, texts("--exclude", "ID...", "Never list these.")]
ExcludeFile = Annotated[Path | None, Option(metavar="FILE", help="Nor those in this file.")]
Language = Annotated[Texts, texts("--language", "NAME...", "Only repositories in these.")]
Area = Annotated[Texts, texts("--area", "NAME...", "Only authors in these areas.")]
OtherInstitution = Annotated[
    bool, Option("--other-institution", help="Only authors outside the target's institutions.")
]
NotAt = Annotated[Texts, texts("--not-at", "NAME...", "Only authors outside these institutions.")]
ActiveSince = Annotated[
    int | None, Option(metavar="YEAR", help="Only authors with a paper from this year on.")
]
MinPapers = Annotated[int | None, Option(metavar="N", help="Only authors with at least N papers.")]
MaxPapers = Annotated[int | None, Option(metavar="N", help="Only authors with at most N papers.")]


class ListsCommand(TyperCommand):
    """A command whose `ID...` options take every value up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # With options before the model's file, that file would be taken for one more id.
        if args and args[0].startswith("-"):
            return super().parse_args(ctx, args)
        greedy = {x.opts[0] for x in self.params if (x.metavar or "").endswith("...")}
        repeated: list[str] = []
        option = None
        for arg in args:
            if arg.startswith("-"):
                option = arg
            elif option in greedy and repeated[-1] != option:
                repeated.append(option)
            repeated.append(arg)
        return super().parse_args(ctx, repeated)
