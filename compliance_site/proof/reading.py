"""Reads a pack that may be damaged or hostile. Nothing is unpacked to disk."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipExtFile, ZipFile

MAX_LINE = 2**26
# Together these refuse a zip bomb, and admit a few very repetitive files.
FREE_BYTES, MAX_RATIO = 2**30, 200
DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


class Unreadable(Exception):
    """The pack cannot be checked at all."""


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise Unreadable(f"{name} is damaged: {error}") from error


class Reader:
    def __init__(self, stream: IO[bytes]) -> None:
        try:
            self.archive = ZipFile(stream)
        except DAMAGE as error:
            raise Unreadable("It is not a zip file, or it is cut short.") from error
        self.files = self.archive.NameToInfo
        for info in self.archive.filelist:
            if self.files[info.filename] is not info:
                raise Unreadable(f"It holds {info.filename} twice.")
            if info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Unreadable(
                    f"{info.filename} is encrypted, or compressed in a way that packs never are."
                )
        if sum(info.file_size for info in self.files.values()) > FREE_BYTES + MAX_RATIO * stream.seek(0, 2):
            raise Unreadable(f"It would unpack to more than {MAX_RATIO} times its size.")

    def digest(self, path: str) -> str:
        with reading(path), self.archive.open(path) as member:
            return hashlib.file_digest(cast(ZipExtFile, member), "sha256").hexdigest()

    def lines(self, path: str) -> Iterator[bytes]:
        if path not in self.files:
            raise Unreadable(f"{path} is missing.")
        with reading(path), self.archive.open(path) as member:
            while text := member.readline(MAX_LINE):
                if len(text) >= MAX_LINE:
                    raise Unreadable(f"{path} has a line of more than {MAX_LINE // 2**20} MB.")
                yield text.removesuffix(b"\n")


def parsed(text: bytes) -> dict[str, Any]:
    """Empty for whatever is no JSON object."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
