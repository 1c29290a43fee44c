"""Ways to pack and read a sample."""

import io
import json
import tarfile
import zipfile

import pytest

from scans.problems import Refusal
from scans.readers.sources import read_source


def encoded(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def read(content, name="upload"):
    return read_source(name, io.BytesIO(encoded(content)))


def document(content, name="upload"):
    (only,) = read(content, name).documents
    return only


def listed(content, name="upload"):
    """Each component's purl, or its name and a question mark if it cannot be checked."""
    components = document(content, name).components
    return sorted(each.purl if each.purl and each.version else f"{each.name}?" for each in components)


def refusal(content, name="upload"):
    with pytest.raises(Refusal) as raised:
        read(content, name)
    return str(raised.value)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, encoded(content))
    return packed.getvalue()


def tarred(files, compression=""):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(encoded(content))
            archive.addfile(entry, io.BytesIO(encoded(content)))
    return packed.getvalue()
