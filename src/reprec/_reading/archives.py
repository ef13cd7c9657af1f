"""The files of a pinned source, whether it comes as a `.tar.gz` archive, a clone or one file."""

import tarfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath

from reprec._reading.sources import MAX_RECORD_BYTES, check_size, open_bytes
from reprec.errors import DataError

Differs = Callable[[str], None]
"""Is told, in a sentence, how a copy differs from the pinned version."""


def source_files(
    copy: Path, patterns: Collection[str], commits: Collection[str], differs: Differs
) -> Iterator[tuple[PurePosixPath, str]]:
    """The path and text of each file in `copy` whose path ends as one of the glob `patterns`.

    An archive that git made should be of one of `commits`. Nothing is unpacked to disk.
    """
    if copy.is_dir():
        paths = [path for pattern in patterns for path in sorted(copy.glob(pattern))]
    elif copy.suffix and any(pattern.endswith(copy.suffix) for pattern in patterns):
        paths = [copy]
    else:
        yield from _members(copy, patterns, commits, differs)
        return
    for path in paths:
        check_size(str(path), path.stat().st_size, MAX_RECORD_BYTES)
        yield PurePosixPath(path.as_posix()), path.read_text("utf-8", "replace")


def _members(
    copy: Path, patterns: Collection[str], commits: Collection[str], differs: Differs
) -> Iterator[tuple[PurePosixPath, str]]:
    try:
        with open_bytes(copy) as content, tarfile.open(fileobj=content, mode="r|") as archive:
            commit = archive.pax_headers.get("comment")  # where git records it
            if commit and commit not in commits:
                differs(f"{copy.name} is of the commit {commit}, which is not a pinned one.")
            for member in archive:
                path = PurePosixPath(member.name)
                wanted = member.isfile() and any(map(path.match, patterns))
                if wanted and (file := archive.extractfile(member)):
                    check_size(f"{copy}, {member.name},", member.size, MAX_RECORD_BYTES)
                    yield path, file.read().decode(errors="replace")
            content.read(MAX_RECORD_BYTES)  # gzip's own checksum comes last
    except tarfile.TarError as error:
        raise DataError(f"{copy} is cut short or is not a .tar.gz archive ({error}).") from None
