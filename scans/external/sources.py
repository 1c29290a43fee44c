"""Read a target's source with its tool. The only error is a Refusal."""

from typing import BinaryIO, cast

from scans.external import git
from scans.external.tools import read_with_tool
from scans.models.targets import BUILTIN, Target, Upload
from scans.problems import Problem, gettext_noop
from scans.readers.contents import Reading
from scans.readers.sources import read_source
from scans.readers.syntax import naming

SUBMODULE = gettext_noop("Submodules are not fetched. Scan this one as a target of its own.")


def head_commit(target: Target) -> str:
    with git.connect(target.git_url, target.credential) as repository:
        return repository.head(target.git_branch).commit


def read_git(target: Target) -> tuple[str, Reading]:
    with git.connect(target.git_url, target.credential) as repository:
        commit = repository.fetch(target.git_branch).commit
        with repository.archive(commit) as archive:
            reading = _read(target.git_url, archive, target.tool)
        reading.unreadable = [
            *reading.unreadable,
            *(Problem(SUBMODULE, path=path) for path in repository.submodules(commit)),
        ]
    return commit, reading


def read_upload(upload: Upload, tool: str) -> Reading:
    with open_upload(upload) as stream:
        return _read(upload.name, stream, tool)


def open_upload(upload: Upload) -> BinaryIO:
    with naming(upload.name):
        return cast(BinaryIO, upload.file.open("rb"))


def _read(name: str, stream: BinaryIO, tool: str) -> Reading:
    if tool == BUILTIN:
        return read_source(name, stream)
    return read_with_tool(tool, name, stream)
