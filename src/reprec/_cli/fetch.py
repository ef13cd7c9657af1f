"""`reprec fetch`: download and prepare a real data set."""

from typing import Annotated

from typer import Argument, Option

from reprec._cli import options as opt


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
    from reprec._cli.download import fetch_data

    fetch_data(name, copies or [], verify=not unverified, force=force)
