"""The files that records name. Their paths, and a mail's bytes, are sealed: neither can change."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import IO, NamedTuple

from django.core.files.storage import default_storage

from alerts.models.ledger import Notification
from compliance_site.proof.format import sha256
from recurrence.models.evidence import Evidence
from scans.models.targets import Upload

ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.\w+)$", re.IGNORECASE)


class File(NamedTuple):
    path: str
    sha256: str
    open: Callable[[], IO[bytes]]


def extension(name: str) -> str:
    """All that a path takes from a name that a user chose."""
    found = re.search(r"\.[A-Za-z0-9]{1,10}\Z", name)
    return found[0].lower() if found else ""


def mail_path(row: Notification) -> str:
    return f"mails/{row.uid}.eml"


def mail_file(row: Notification) -> File:
    """Spelled out, because the email package may fold and encode differently in a later Python."""
    boundary = f"--{row.uid.hex}"
    lines = [
        f"To: {row.recipient_email}",
        f"Subject: {row.subject}",
        f"Message-ID: {row.message_id}",
        "MIME-Version: 1.0",
        f'Content-Type: multipart/alternative; boundary="{row.uid.hex}"',
        "",
    ]
    for form, text in (("plain", row.body), ("html", row.html)):
        lines += [
            boundary,
            f"Content-Type: text/{form}; charset=utf-8",
            "Content-Transfer-Encoding: 8bit",
            "",
            text,
        ]
    content = "\n".join([*lines, f"{boundary}--", ""]).encode()
    return File(mail_path(row), sha256(content), partial(io.BytesIO, content))


def evidence_files(row: Evidence) -> list[File]:
    if row.kind != Evidence.Kind.FILE:
        return []
    path = f"evidence/{row.uid}{extension(row.file_name)}"
    return [File(path, row.sha256, partial(default_storage.open, row.file.name))]


def source_files(upload: Upload | None) -> list[File]:
    """An archive is the product's source code, which a pack for outsiders must not carry."""
    if upload is None or ARCHIVE.search(upload.name):
        return []
    path = f"sources/{upload.sha256}{extension(upload.name)}"
    return [File(path, upload.sha256, partial(default_storage.open, upload.file.name))]
