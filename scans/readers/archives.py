"""The members of zip and tar archives, read in memory under one budget."""

import bz2
import gzip
import io
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, NamedTuple, cast

from scans.problems import Refusal, gettext_noop
from scans.readers import limits
from scans.readers.limits import Budget, OverLimit

BLOCK = tarfile.BLOCKSIZE
DAMAGE = (
    *(OSError, EOFError, ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)


class Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes]

    @property
    def is_link(self) -> bool:
        return self.read is _refuse_link


def link(path: str) -> Member:
    return Member(path, 0, _refuse_link)


def _refuse_link() -> bytes:
    raise Refusal(gettext_noop("It is a link, and links are not followed."))


def clean_path(name: str) -> str:
    """A member's name as a relative path that cannot climb out of the archive, and can be stored."""
    name = name.encode(errors="replace").decode().replace("\0", "").replace("\\", "/")
    return posixpath.normpath("/" + name[-limits.MAX_NAME_LENGTH :]).lstrip("/")


class _Guarded:
    """zipfile and tarfile read a directory or header whole, however long it claims to be."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable
        self.last = b""
        self.allowance = limits.MAX_INDEX_BYTES

    def read(self, size: int = limits.MB) -> bytes:
        if not 0 <= size <= self.allowance:
            raise OverLimit(
                gettext_noop("The archive's list of files is larger than %(limit)s MB."),
                limit=limits.MAX_INDEX_BYTES // limits.MB,
            )
        self.last = self.stream.read(size)
        self.allowance -= len(self.last)
        return self.last


@contextmanager
def undamaged() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = str(error)[:200] or type(error).__name__
        raise Refusal(gettext_noop("The archive is damaged or cut short: %(cause)s"), cause=cause) from None


def open_members(stream: IO[bytes], budget: Budget) -> bytes | Iterator[Member]:
    """Every file of an archive, or else the bytes of a single file, decompressed."""
    with undamaged():
        stream = _decompressed(stream)
        head = _peek(stream)
        if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _zip_members(stream, budget)
        if head[257:262] == b"ustar" and b"\0" in head[:257]:
            return _tar_members(stream, budget)
        data = _read(stream)
    budget.spend(size=len(data))
    return data


def _peek(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    head = stream.read(BLOCK)
    stream.seek(0)
    return head


def _decompressed(stream: IO[bytes]) -> IO[bytes]:
    head = _peek(stream)
    if head.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if head.startswith(b"BZh"):
        return bz2.BZ2File(stream)
    if head.startswith(b"\xfd7zXZ"):
        # LZMAFile has no limit on the dictionary that the header asks for.
        lzma.LZMADecompressor(memlimit=limits.MAX_XZ_MEMORY_BYTES).decompress(head, 1)
        return lzma.LZMAFile(stream)
    if head.startswith((b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")):
        raise Refusal(gettext_noop("7z, RAR and Zstandard are not supported. Use zip or tar."))
    return stream


def _read(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(limits.MB):
        limits.check_size(data.tell() + len(chunk), limits.MAX_FILE_BYTES)
        data.write(chunk)
    return data.getvalue()


def _zip_members(stream: IO[bytes], budget: Budget) -> Iterator[Member]:
    if isinstance(stream, gzip.GzipFile | bz2.BZ2File | lzma.LZMAFile):
        with undamaged():
            stream = io.BytesIO(_read(stream))  # a zip is read from its end
    with undamaged():
        archive = zipfile.ZipFile(cast(IO[bytes], guarded := _Guarded(stream)))
    guarded.allowance = limits.MAX_EXPANDED_BYTES + limits.MAX_UPLOAD_BYTES
    entries = archive.infolist()
    budget.spend(files=len(entries), size=sum(max(e.file_size, e.compress_size) for e in entries))
    for entry in entries:
        if stat.S_ISLNK(entry.external_attr >> 16):
            yield link(entry.filename)
        elif not entry.filename.endswith("/"):
            yield Member(entry.filename, entry.file_size, partial(_read_zipped, archive, entry))


def _read_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise Refusal(gettext_noop("It is protected by a password."))
    # For its other methods, zipfile expands a whole chunk however large the result.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(gettext_noop("It is zipped by a method other than Deflate."))
    with archive.open(entry) as member:
        return _read(member)


def _tar_members(stream: IO[bytes], budget: Budget) -> Iterator[Member]:
    guarded = _Guarded(stream)
    with undamaged(), tarfile.open(fileobj=cast(IO[bytes], guarded), mode="r:") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # tarfile would keep every header
            if entry.size < 0 or archive.offset <= entry.offset:
                raise tarfile.ReadError("negative size")
            budget.spend(files=1, size=max(entry.size, archive.offset - entry.offset))
            guarded.allowance = limits.MAX_EXPANDED_BYTES
            if entry.isfile():
                yield Member(entry.name, entry.size, partial(_read_tarred, archive, entry))
            elif entry.issym() or entry.islnk():
                yield link(entry.name)
            guarded.allowance = limits.MAX_INDEX_BYTES
        # tarfile takes a broken or missing header for the end, which would hide the files after it.
        if guarded.last != bytes(BLOCK):
            raise tarfile.ReadError("no end-of-archive mark")
        while chunk := stream.read(limits.MB):  # the checksum comes last
            budget.spend(size=len(chunk))


def _read_tarred(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> bytes:
    return _read(cast(IO[bytes], archive.extractfile(entry)))
