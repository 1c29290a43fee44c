"""Checks a pack against its own chain. It needs neither Django nor a database."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import msgspec

from compliance_site.proof.format import CHAIN, FORMAT, MANIFEST, RECORDS, SUMS, Link, first_hash, sha256
from compliance_site.proof.reading import Reader, Unreadable, parsed

MOST_PROBLEMS = 100
MAX_MANIFEST = 2**16
ALWAYS_LISTED = (MANIFEST, CHAIN, RECORDS, "names.jsonl", "report.html")


class Manifest(msgspec.Struct):
    format: str
    project: dict[str, str]
    since: str | None
    until: str | None
    length: int
    head: str


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    position: int
    kind: str
    uid: str
    at: str
    sealed_at: str
    digest: str
    hash: str


@dataclass
class Verdict:
    problems: list[str]  # the first MOST_PROBLEMS
    manifest: Manifest | None = None
    records: int = 0
    files: int = 0
    vouched: int | None = None  # how many links the given head covers


def verify(stream: IO[bytes], head: str | None = None) -> Verdict:
    verdict = Verdict([])
    try:
        for problem in islice(Check(Reader(stream), verdict).problems(head), MOST_PROBLEMS):
            verdict.problems.append(printable(problem))
    except Unreadable as error:
        verdict.problems.append(printable(str(error)))
    return verdict


def printable(text: str) -> str:
    """Names come from the pack, and go to a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text[:400])


def manifest_of(pack: Reader) -> Manifest:
    if MANIFEST not in pack.files or pack.files[MANIFEST].file_size > MAX_MANIFEST:
        raise Unreadable(f"It is no evidence pack: {MANIFEST} is missing from its top folder, or too large.")
    try:
        manifest = msgspec.convert(parsed(b"".join(pack.lines(MANIFEST))), Manifest)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unreadable(f"{MANIFEST} is damaged: {error}") from error
    if manifest.format != FORMAT:
        raise Unreadable(f"{MANIFEST} gives the format {manifest.format}, and only {FORMAT} is known.")
    return manifest


class Check:
    def __init__(self, pack: Reader, verdict: Verdict) -> None:
        self.pack, self.verdict = pack, verdict
        self.manifest = verdict.manifest = manifest_of(pack)
        # These two grow with the pack, so they hold hashes as bytes.
        self.awaited: dict[bytes, int] = {}  # the position of each record of the period, by digest
        self.digests: dict[str, bytes] = {}  # by path

    def problems(self, head: str | None) -> Iterator[str]:
        yield from self.chain(head)
        yield from self.records()
        yield from self.sums()
        for path, info in self.pack.files.items():
            # Zipping a folder again adds an empty entry for each folder in it.
            if path not in self.digests and path != SUMS and not (path.endswith("/") and not info.file_size):
                yield f"{path} was added, or the record that named it was changed or removed."
        self.verdict.files = len(self.digests)

    def links(self) -> Iterator[tuple[Link, str]]:
        decoder = msgspec.json.Decoder(Entry)
        for number, text in enumerate(self.pack.lines(CHAIN), 1):
            try:
                *fields, stated = msgspec.structs.astuple(decoder.decode(text))
            except (msgspec.DecodeError, UnicodeError) as error:
                raise Unreadable(f"Line {number} of {CHAIN} is damaged: {error}") from error
            yield Link(*fields), stated

    def chain(self, head: str | None) -> Iterator[str]:
        previous, position = first_hash(printable(self.manifest.project.get("uid", ""))), 0
        self.verdict.vouched = 0 if head == previous else None
        for link, stated in self.links():
            if link.position != position + 1:
                yield f"{CHAIN}: {link} stands where number {position + 1} belongs."
            elif link.hash_after(previous) != stated:
                yield f"{CHAIN}: the link of {link} does not follow from the one before."
            if stated == head:
                self.verdict.vouched = link.position
            if link.within(self.manifest.since, self.manifest.until):
                self.awaited[key(link.digest)] = link.position
            previous, position = stated, link.position
        if (position, previous) != (self.manifest.length, self.manifest.head):
            yield (
                f"{CHAIN} ends at number {position}, not with the head in {MANIFEST} (number"
                f" {self.manifest.length})."
            )
        if head and self.verdict.vouched is None:
            yield (
                f"The head {head} is not in this chain: it was rebuilt, is another project's, or"
                " ends before that head."
            )

    def records(self) -> Iterator[str]:
        strange: dict[str, str] = {}  # records that match no link, by uid
        last, last_name = 0, ""
        for number, text in enumerate(self.pack.lines(RECORDS), 1):
            record = parsed(text)
            name = f"{record.get('kind', 'record')} {record.get('uid', f'on line {number}')}"
            position = self.awaited.pop(key(sha256(text)), None)
            if position is None:
                strange[name] = f"{RECORDS}: {name} was added or repeated."
                if len(strange) >= MOST_PROBLEMS:
                    yield from (f"{RECORDS}: {name} differs from what was sealed." for name in strange)
                continue
            if position < last:
                yield f"{RECORDS}: {name} is out of order: it belongs before {last_name}."
            last, last_name = position, name
            self.verdict.records += 1
            yield from self.files(record.get("files"), f"named by {name}")
        for link, _hash in self.links() if self.awaited else ():
            if key(link.digest) in self.awaited:
                changed = strange.pop(f"{link.kind} {link.uid}", None)
                yield f"{RECORDS}: {link} {'was changed after it was sealed' if changed else 'is missing'}."
        yield from strange.values()

    def sums(self) -> Iterator[str]:
        last, unlisted = "", set(ALWAYS_LISTED)
        for text in self.pack.lines(SUMS):
            digest, _, path = text.decode(errors="replace").partition("  ")
            if path <= last:
                yield f"{SUMS} is out of order at {path or 'a line with no path'}."
            last = path
            unlisted.discard(path)
            yield from self.files({path: digest}, f"listed in {SUMS}")
        yield from (f"{path} is not listed in {SUMS}." for path in sorted(unlisted))

    def files(self, digests: Any, origin: str) -> Iterator[str]:
        for path, digest in digests.items() if isinstance(digests, dict) else ():
            if path not in self.pack.files:
                yield f"{path}, {origin}, is missing."
                continue
            if path not in self.digests:
                self.digests[self.pack.files[path].filename] = bytes.fromhex(self.pack.digest(path))
            if self.digests[path].hex() != digest:
                yield f"{path}, {origin}, was changed."


def key(digest: str) -> bytes:
    try:
        return bytes.fromhex(digest)
    except ValueError:
        return digest.encode()
