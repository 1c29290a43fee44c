"""Many files as one reading, with the gaps that only show between them."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import limits, names
from scans.readers.contents import Document, Reading
from scans.readers.formats import read_document
from scans.readers.locks.requirements import MISSING_INCLUDE
from scans.readers.recognition import DAMAGED_JSON, HEAD, recognise
from scans.readers.syntax import naming, utf8
from scans.readers.walking import File

NO_LOCK_FILE = gettext_noop(
    "This manifest has no lock file, so its dependencies are unknown. Add one: %(locks)s."
)
EMPTY = gettext_noop("The file is empty.")
NOT_SUPPORTED = gettext_noop("Files of this kind are not read. Scan an SBOM that covers it.")
UNKNOWN_FORMAT = gettext_noop(
    "It is not an archive, lock file, SBOM or scanner report in a supported format."
)
# A manifest that only names the project or configures tools needs no lock file.
DECLARES_DEPENDENCIES = re.compile(
    rb'(?i:dependencies|require(?:-dev)?)"\s*:\s*\{\s*"|dependencies[\w.-]*\]|dependencies\s*(?:=\s*\[\s*[^\s\]]|\{)'
    rb"|dependency-groups|_requires?\b|packages\]|PackageReference|<package |\bgem\b|_dependency|\bgemspec\b"
)


def collect(files: Iterable[File]) -> Reading:
    reading = Reading("archive")
    manifests: list[str] = []
    entries = 0
    for file in files:
        if isinstance(file, Problem):
            reading.unreadable.append(file)
            continue
        path, data = file
        try:
            with naming(path):
                document = _read_member(path, data, manifests)
        except limits.OverLimit:
            raise
        except Refusal as refusal:
            reading.unreadable.append(refusal.problem)
            continue
        if document:
            reading.documents.append(document)
            entries += len(document.components) + len(document.results or ()) + len(document.gaps)
            limits.check_entries(entries)
    reading.documents = _follow_includes(reading.documents)
    reading.documents += _without_lock_file(manifests, reading.documents)
    reading.documents.sort(key=lambda document: document.path)
    return reading


def _read_member(path: str, data: bytes, manifests: list[str]) -> Document | None:
    if names.UNSUPPORTED.search(path):
        return Document(path, "unsupported", gaps=[Problem(NOT_SUPPORTED, path=path)])
    if names.locks_for(path):
        if path.endswith(".in") or DECLARES_DEPENDENCIES.search(utf8(data)):
            manifests.append(path)
        return None
    expected = names.is_expected(path)
    try:
        data = utf8(data)
        format = recognise(data) or names.lock_format(path)
    except (Refusal, RecursionError):
        if expected or DAMAGED_JSON.search(data[:HEAD]):
            raise
        return None
    if format == "openvex" or not (format or expected):
        return None
    if format != "requirements.txt" and (not data or data.isspace()):
        raise Refusal(EMPTY)
    if not format:
        raise Refusal(UNKNOWN_FORMAT)
    return read_document(path, format, data)


def _follow_includes(documents: list[Document]) -> list[Document]:
    """Close the gap of each `-r` that was found. Other text files count only when one includes them."""
    lists = {document.path: document for document in documents if document.format == "requirements.txt"}
    waiting = [path for path in lists if names.lock_format(path)]
    reached = set(waiting)
    while waiting:
        document = lists[waiting.pop()]
        gaps, document.gaps = document.gaps, []
        for gap in gaps:
            target = posixpath.join(posixpath.dirname(document.path), str(gap.values.get("file")))
            target = posixpath.normpath(target)
            if gap.text != MISSING_INCLUDE or target not in lists:
                document.gaps.append(gap)
            elif target not in reached:
                reached.add(target)
                waiting.append(target)
    return [document for document in documents if document.path in reached or document.path not in lists]


def _without_lock_file(manifests: list[str], documents: list[Document]) -> list[Document]:
    locked = {(document.format, _project_folder(document.path)) for document in documents}
    missing = []
    for path in manifests:
        locks = names.locks_for(path)
        if not any((lock, folder) in locked for lock in locks for folder in PurePosixPath(path).parents):
            gap = Problem(NO_LOCK_FILE, {"locks": ", ".join(locks)}, path)
            missing.append(Document(path, "manifest", gaps=[gap]))
    return missing


def _project_folder(lock: str) -> PurePosixPath:
    folder = PurePosixPath(lock).parent
    if folder.name == "dependency-locks":
        return folder.parent.parent
    return folder.parent if folder.name == "requirements" else folder
