"""The wanted files of an archive, folder or repository, and of the archives inside it."""

import io
from collections.abc import Iterator
from typing import IO

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import limits
from scans.readers.archives import Member, clean_path, open_members, undamaged
from scans.readers.limits import Budget, OverLimit
from scans.readers.names import is_archive, is_expected, wanted

File = tuple[str, bytes] | Problem  # a path and its content, or why that could not be had


def unpack(stream: IO[bytes], budget: Budget, depth: int = 1) -> bytes | Iterator[File]:
    """An archive's wanted files, or else the bytes of a single file."""
    members = open_members(stream, budget)
    if isinstance(members, bytes):
        return members
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise OverLimit(
            gettext_noop("Archives are nested more than %(limit)s deep."), limit=limits.MAX_ARCHIVE_DEPTH
        )
    return walk(members, budget, depth)


def walk(members: Iterator[Member], budget: Budget, depth: int) -> Iterator[File]:
    """Read the wanted members, and those of archives among them."""
    for member in members:
        path = clean_path(member.path)
        if not wanted(path) or (member.is_link and not is_expected(path)):
            continue
        try:
            limits.check_size(member.size, limits.MAX_FILE_BYTES)
            with undamaged():
                data = member.read()
            content = unpack(io.BytesIO(data), budget, depth + 1) if is_archive(path) else data
            if isinstance(content, bytes):
                yield path, content
            else:
                yield from (_inside(path, file) for file in content)
        except OverLimit:
            raise
        except Refusal as refusal:
            yield Problem(refusal.problem.text, refusal.problem.values, path)


def _inside(archive: str, file: File) -> File:
    if isinstance(file, Problem):
        return Problem(file.text, file.values, f"{archive}/{file.path}")
    return f"{archive}/{file[0]}", file[1]
