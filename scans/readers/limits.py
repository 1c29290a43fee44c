"""How much a source may hold. Each limit is well above what real projects bring."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from scans.problems import Refusal, gettext_noop

T = TypeVar("T")

MB = 1024 * 1024

MAX_UPLOAD_BYTES = 500 * MB
MAX_EXPANDED_BYTES = 2048 * MB  # everything in an archive, nested archives included
MAX_FILE_BYTES = 200 * MB  # one file that is read, or one nested archive
MAX_TEXT_BYTES = 20 * MB  # most kinds of lock file, whose parsers are far slower than JSON's
MAX_INDEX_BYTES = 32 * MB  # a zip's directory or one tar header, which are held in memory whole
MAX_XZ_MEMORY_BYTES = 128 * MB  # twice what `xz -9` needs
MAX_FILES = 200_000
MAX_ARCHIVE_DEPTH = 4  # the upload itself is the first level
MAX_DEPTH = 200  # of JSON, XML, YAML and TOML
MAX_JSON_VALUES = 8_000_000
MAX_JSON_OBJECTS = 2_500_000
MAX_NODES = 1_000_000  # the XML elements or YAML values that are kept of one file
MAX_TOML_KEYS = 300_000
MAX_ENTRIES = 500_000  # components, results or statements of one source
MAX_NAME_LENGTH = 500  # of a package's name, version or purl


class OverLimit(Refusal):
    """Refuses the whole source, where another refusal sets only one file of an archive aside."""


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(gettext_noop("The file is larger than the limit of %(limit)s MB."), limit=limit // MB)


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise OverLimit(
            gettext_noop("It lists more than %(limit)s components, results or statements."), limit=MAX_ENTRIES
        )


def capped(entries: Iterable[T]) -> list[T]:
    """The entries as a list, refused as soon as there are too many."""
    found = list(islice(entries, MAX_ENTRIES + 1))
    check_entries(len(found))
    return found


class Budget:
    """What one source has used of its limits."""

    def __init__(self) -> None:
        self.files = self.size = 0

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self.files += files
        self.size += size
        if self.files > MAX_FILES:
            raise OverLimit(gettext_noop("It holds more than %(limit)s files."), limit=MAX_FILES)
        if self.size > MAX_EXPANDED_BYTES:
            raise OverLimit(
                gettext_noop("It expands to more than %(limit)s MB."), limit=MAX_EXPANDED_BYTES // MB
            )
