"""Reads the publishers' files, wherever they came from."""

import csv
import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from scans.matching.records import json_text
from scans.problems import Refusal, gettext_noop

KEV_FILE = "known_exploited_vulnerabilities.json"
MAX_RECORD_BYTES = 32 * 2**20

File = tuple[str, bytes]  # a name for messages, and the content


class Vulnerability(msgspec.Struct):
    cve: Annotated[str, msgspec.Meta(pattern=r"^CVE-\d{4}-\d{4,19}$")] = msgspec.field(name="cveID")


class Catalogue(msgspec.Struct):
    vulnerabilities: Annotated[list[Vulnerability], msgspec.Meta(min_length=1)]


def unreadable(name: str, error: Exception) -> Refusal:
    return Refusal(gettext_noop("It cannot be read (%(cause)s)."), name, cause=str(error))


def is_record(name: str) -> bool:
    """Hidden files are left out, as macOS adds one beside every file that it zips or copies."""
    return name.endswith(".json") and not name.rpartition("/")[2].startswith(".")


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def zipped_records(path: Path, name: str) -> Iterator[File]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if member.file_size > MAX_RECORD_BYTES:
                    raise Refusal(
                        gettext_noop("%(member)s is larger than %(limit)s MB."),
                        name,
                        member=member.filename,
                        limit=MAX_RECORD_BYTES // 2**20,
                    )
                if is_record(member.filename):
                    with archive.open(member) as file:
                        yield f"{name}/{member.filename}", file.read(MAX_RECORD_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise unreadable(name, error) from error


def exploited_cves(path: Path, name: str) -> set[str]:
    try:
        catalogue = msgspec.json.decode(json_text(path.read_bytes()), type=Catalogue)
    except (ValueError, RecursionError) as error:
        raise unreadable(name, error) from error
    return {vulnerability.cve for vulnerability in catalogue.vulnerabilities}


def modification_times(path: Path, name: str) -> dict[str, datetime]:
    """When each record last changed, by the publisher's modified_id.csv."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = ((id_, datetime.fromisoformat(time)) for time, id_ in filter(None, csv.reader(file)))
            return {id_: time.replace(tzinfo=time.tzinfo or UTC) for id_, time in rows}
    except (ValueError, csv.Error) as error:
        raise unreadable(name, error) from error
