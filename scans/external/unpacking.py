"""A source as files on disk, for tools that need them there. Only plain files are made, never links."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from scans.problems import Problem, Refusal
from scans.readers import limits
from scans.readers.archives import Member, clean_path, open_members, undamaged
from scans.readers.syntax import naming


@contextmanager
def unpacked(name: str, stream: BinaryIO) -> Iterator[tuple[Path, list[Problem]]]:
    """A temporary folder with the source's files, and the files that could not be put there."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        budget = limits.Budget()
        with naming(name):
            content = open_members(stream, budget)
            members = (
                [Member(name, len(content), content.__bytes__)] if isinstance(content, bytes) else content
            )
            left_out = [problem for member in members if (problem := _write(folder, member, budget))]
        yield folder, left_out


def _write(folder: Path, member: Member, budget: limits.Budget) -> Problem | None:
    path = clean_path(member.path)
    # The settings in .git can name commands, which a tool that calls git would run.
    if member.is_link or ".git" in path.lower().split("/"):
        return None
    try:
        with naming(path):
            limits.check_size(member.size, limits.MAX_FILE_BYTES)
            with undamaged():
                content = member.read()
            file = folder / path
            # One long name can imply hundreds of folders.
            budget.spend(files=len(list(takewhile(lambda parent: not parent.exists(), file.parents))))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    except limits.OverLimit:
        raise
    except Refusal as refusal:
        return refusal.problem
    return None
