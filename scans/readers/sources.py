"""Read an upload, a folder or a set of files. The only error is a `Refusal` that names the file and cause."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import limits, names
from scans.readers.archives import Member, link
from scans.readers.collection import EMPTY, NO_LOCK_FILE, NOT_SUPPORTED, UNKNOWN_FORMAT, collect
from scans.readers.contents import Reading
from scans.readers.formats import LOCK_READERS, read_document
from scans.readers.limits import Budget
from scans.readers.names import wanted
from scans.readers.recognition import empty_report_format, recognise
from scans.readers.syntax import naming, utf8
from scans.readers.walking import File, unpack, walk

__all__ = ["members", "read_files", "read_folder", "read_source", "wanted"]


def read_source(name: str, stream: BinaryIO) -> Reading:
    with naming(name):
        content = _open(stream)
        return _read_single(name, content) if isinstance(content, bytes) else _read_many(content)


def read_folder(path: Path) -> Reading:
    with naming(str(path)):
        budget = Budget()
        return _read_many(walk(_folder_members(path, budget), budget, depth=1))


def read_files(files: Iterable[tuple[str, bytes]]) -> Reading:
    """Read paths and their contents as if they were an archive."""
    budget = Budget()

    def given() -> Iterator[Member]:
        for path, data in files:
            budget.spend(files=1, size=len(data))
            yield Member(path, len(data), partial(bytes, data))

    return _read_many(walk(given(), budget, depth=1))


def members(name: str, stream: BinaryIO) -> Iterator[tuple[str, bytes]]:
    """The wanted files of an upload that can be opened. A single file yields itself."""
    with naming(name):
        content = _open(stream)
        if isinstance(content, bytes):
            yield name, content
        else:
            yield from (file for file in content if not isinstance(file, Problem))


def _open(stream: BinaryIO) -> bytes | Iterator[File]:
    stream.seek(0, os.SEEK_END)
    limits.check_size(stream.tell(), limits.MAX_UPLOAD_BYTES)
    return unpack(stream, Budget())


def _read_single(name: str, data: bytes) -> Reading:
    data = utf8(data)
    if not data or data.isspace():
        raise Refusal(EMPTY)
    format = recognise(data) or names.lock_format(name) or empty_report_format(name, data)
    if format == "openvex":
        raise Refusal(gettext_noop("It is a VEX document, which lists nothing to scan. Import it as VEX."))
    if not format:
        if locks := names.locks_for(name):
            raise Refusal(NO_LOCK_FILE, locks=", ".join(locks))
        raise Refusal(NOT_SUPPORTED if names.UNSUPPORTED.search(name) else UNKNOWN_FORMAT)
    document = read_document(name, format, data)
    if format in LOCK_READERS:
        return Reading("lock", [document])
    return Reading("sbom" if document.results is None else "report", [document])


def _read_many(files: Iterable[File]) -> Reading:
    reading = collect(files)
    if reading.documents:
        return reading
    if reading.unreadable:
        first = reading.unreadable[0]
        raise Refusal(first.text, first.path, **first.values)
    raise Refusal(gettext_noop("It holds no lock file, SBOM or scanner report."))


def _folder_members(root: Path, budget: Budget) -> Iterator[Member]:
    """No link is followed. A folder that cannot be listed refuses the whole."""
    root = root.resolve()
    folders = [root]
    while folders:
        with naming(str(folder := folders.pop())), os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        budget.spend(files=len(entries))
        for entry in entries:
            file = Path(entry.path)
            path = file.relative_to(root).as_posix()
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in names.SKIPPED_FOLDERS:
                    folders.append(file)
            elif wanted(path) and entry.is_symlink():
                yield link(path)
            elif wanted(path) and entry.is_file():
                size = entry.stat().st_size
                budget.spend(size=min(size, limits.MAX_FILE_BYTES))
                yield Member(path, size, partial(_read_file, file))


def _read_file(file: Path) -> bytes:
    with naming(file.name):
        return file.read_bytes()
