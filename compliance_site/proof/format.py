"""The pack format of docs/evidence-packs.md. Chains already rest on every byte of it, so it cannot change."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

FORMAT = "duecourse-pack-1"
MANIFEST, CHAIN, RECORDS, SUMS = "manifest.json", "chain.jsonl", "records.jsonl", "SHA256SUMS"


class Link(NamedTuple):
    position: int
    kind: str
    uid: str
    at: str
    sealed_at: str
    digest: str

    def __str__(self) -> str:
        return f"{self.kind} {self.uid} (number {self.position})"

    def hash_after(self, previous: str) -> str:
        return sha256(" ".join(map(str, (previous, *self))).encode())

    def within(self, since: str | None, until: str | None) -> bool:
        return (since is None or since <= self.at) and (until is None or self.at < until)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def first_hash(project_uid: object) -> str:
    return sha256(f"{FORMAT} {project_uid}".encode())


def stamp(time: datetime) -> str:
    """To the millisecond, which is all that survives Django's dumpdata. These sort as text."""
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def spelled(value: datetime | UUID) -> str:
    return stamp(value) if isinstance(value, datetime) else str(value)


ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=spelled)


def line(value: dict[str, Any]) -> bytes:
    # A lone surrogate, which JSON columns can hold, comes out as its JSON escape.
    return ENCODER.encode(value).encode(errors="backslashreplace")
