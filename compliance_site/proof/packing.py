"""Writes an evidence pack, a page of records at a time."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone

from compliance_site.models.proof import Chain, Seal
from compliance_site.proof.files import File
from compliance_site.proof.format import CHAIN, FORMAT, MANIFEST, RECORDS, SUMS, first_hash, line, stamp
from compliance_site.proof.periods import Period, paged
from compliance_site.proof.records import SOURCES
from compliance_site.proof.report import report
from compliance_site.proof.scope import Scope
from compliance_site.proof.sealing import CHUNK, link_of, seal_project
from core.models import Project, User
from recurrence.models.jobs import Job
from scans.models.runs import Run
from scans.models.targets import Target

log = logging.getLogger(__name__)
BLOCK = 2**20


def write_pack(project: Project, period: Period, output: IO[bytes]) -> None:
    """In the current language and zone. What was tampered with is written as it is, and fails to verify."""
    seal_project(project)
    chain = Chain.objects.filter(project=project).first() or Chain(head=first_hash(project.uid))
    since, until = (stamp(end) if end else None for end in (period.since, period.until))
    manifest = {
        "format": FORMAT,
        "tenant": project.tenant.name,
        "project": {"uid": str(project.uid), "key": project.key, "name": project.name},
        "made_at": stamp(timezone.now()),
        "since": since,
        "until": until,
        "length": chain.length,
        "head": chain.head,
    }
    with ZipFile(output, "w", ZIP_DEFLATED) as archive, TemporaryFile() as links, TemporaryFile() as records:
        pack = Pack(archive)
        pack.write(MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False).encode(), b"\n"])
        # A zip takes one file at a time, so the two lists wait on disk while the files go in.
        for seals in pages_of(project, chain.length):
            links.writelines(line(link_of(each)._asdict() | {"hash": each.hash}) + b"\n" for each in seals)
            for text, files in records_of([each for each in seals if link_of(each).within(since, until)]):
                records.write(text + b"\n")
                pack.attach(files)
        pack.write(CHAIN, blocks(links))
        pack.write(RECORDS, blocks(records))
        pack.write("names.jsonl", (line(name) + b"\n" for name in names(project)))
        scope = Scope(project, period, held=archive.NameToInfo)
        pack.attach(scope.unsealed_files(), sealed=False)
        pack.write("report.html", (part.encode(errors="replace") for part in report(scope, chain)))
        archive.writestr(SUMS, "".join(f"{digest}  {path}\n" for path, digest in sorted(pack.sums.items())))


class Pack:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.sums: dict[str, str] = {}  # of the files that no record names

    def write(self, path: str, parts: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self.archive.open(path, "w", force_zip64=True) as member:
            for part in parts:
                digest.update(part)
                member.write(part)
        self.sums[path] = digest.hexdigest()

    def attach(self, files: Iterable[File], *, sealed: bool = True) -> None:
        for file in files:
            if file.path in self.archive.NameToInfo:
                continue
            if not sealed:
                self.sums[file.path] = file.sha256
            try:
                content = file.open()
            except FileNotFoundError:
                log.warning("%s is missing from storage.", file.path)
                continue
            with content, self.archive.open(file.path, "w") as member:
                shutil.copyfileobj(content, member)


def blocks(spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    return iter(partial(spool.read, BLOCK), b"")


def pages_of(project: Project, length: int) -> Iterator[list[Seal]]:
    seals = Seal.objects.filter(project=project).order_by("position")
    for start in range(0, length, CHUNK):
        yield list(seals.filter(position__gt=start, position__lte=min(start + CHUNK, length)))


def records_of(seals: list[Seal]) -> Iterator[tuple[bytes, list[File]]]:
    """From the rows as they are now, which is how a later change to one comes to light."""
    found = {
        row.uid: (source, row)
        for source in SOURCES
        for row in source.rows.filter(uid__in=[each.record for each in seals if each.kind == source.kind])
    }
    for source, row in (found[each.record] for each in seals if each.record in found):
        content = source.content(row)
        yield source.line(row, content), content.files


def names(project: Project) -> Iterator[dict[str, Any]]:
    """What the uids in the records are called today."""
    for kind, model in (("job", Job), ("target", Target)):
        for row in paged(model.objects.filter(project=project).order_by("pk")):
            yield {"kind": kind, "uid": row.uid, "key": row.key, "name": row.name}
    for user in User.objects.filter(
        pk__in=Run.objects.filter(target__project=project).values("requested_by")
    ):
        yield {"kind": "user", "uid": user.uid, "key": user.email, "name": user.name}
