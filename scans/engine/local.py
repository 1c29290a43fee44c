"""Scanning a path of this machine at once, as the `scan` command does."""

import gzip
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from django.utils import timezone

from scans.engine.claiming import claim_in
from scans.engine.comparison import Record, compare, names_of
from scans.engine.components import kept
from scans.engine.findings import records
from scans.engine.observations import Answers, Source
from scans.engine.results import run_fields
from scans.engine.survey import Survey
from scans.engine.tally import tally
from scans.feeds import lookup
from scans.models.findings import Finding
from scans.models.runs import Run
from scans.models.targets import BUILTIN, Target
from scans.problems import Refusal
from scans.readers.names import SKIPPED_FOLDERS
from scans.readers.sources import read_folder, read_source
from scans.running import advisories_date, work_on
from scans.uploads import store_upload
from scans.wording import stored


@dataclass
class Scan:
    run: Run
    source: Source | None = None
    answers: Answers = field(default_factory=dict)
    findings: list[Record] = field(default_factory=list)  # the open ones


def scan_only(path: Path) -> Scan:
    """Stores nothing."""
    run = Run(
        trigger=Run.Trigger.MANUAL, tool=BUILTIN, source_name=path.resolve().name, started_at=timezone.now()
    )
    try:
        if path.is_dir():
            source = Source(BUILTIN, read_folder(path))
        else:
            with path.open("rb") as stream:
                source = Source(BUILTIN, read_source(path.name, stream))
    except Refusal as refusal:
        run.status, run.failure, run.finished_at = Run.Status.FAILED, stored(refusal.problem), timezone.now()
        return Scan(run)
    components = source.components()
    answers = lookup.match(components)
    for name, value in run_fields(tally(source, answers)).items():
        setattr(run, name, value)
    survey = Survey(source, answers)
    outcomes = compare([], survey, lookup.exploited(names_of([], survey)))
    run.advisories_at, run.finished_at = advisories_date(components), timezone.now()
    return Scan(run, source, answers, [outcome.now for outcome in outcomes])


def scan_into(target: Target, path: Path) -> Scan:
    """Upload it, and run the target's scans up to that one. A worker may take some of them first."""
    name = f"{path.resolve().name}.tar.gz" if path.is_dir() else path.name
    with packed(path) if path.is_dir() else path.open("rb") as stream:
        run = store_upload(target, name=name, stream=stream, by=None)
    while run.available_at:
        if claimed := claim_in(target.tenant_id, target=target, pk__lte=run.pk):
            work_on(claimed)
        else:
            time.sleep(0.2)
        run.refresh_from_db()
    source = kept(run.inventory_id) if run.inventory_id else None
    answers = lookup.match(source.components()) if source else {}
    return Scan(run, source, answers, records(target.findings.filter(state=Finding.State.OPEN)))


@contextmanager
def packed(folder: Path) -> Iterator[IO[bytes]]:
    """Every file, since the target's tool may read any. An unchanged folder gives the same bytes."""

    def plain(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        tar.inodes.clear()  # type: ignore[attr-defined]  # or a hard link would lose its content
        if PurePosixPath(member.name).name in SKIPPED_FOLDERS:
            return None
        member.mtime = member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    with TemporaryFile() as stream:
        with (
            gzip.GzipFile("", "wb", 1, stream, mtime=0) as compressed,
            tarfile.open(fileobj=compressed, mode="w") as tar,
        ):
            for entry in sorted(folder.iterdir()):
                tar.add(entry, entry.name, filter=plain)
        yield stream
