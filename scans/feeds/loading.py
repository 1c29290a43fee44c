"""Loads a feed from files, and keeps its status."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path

from django.db.models import QuerySet
from django.utils import timezone
from msgspec import Struct

from scans.feeds import sources, storing
from scans.matching.ecosystems import ECOSYSTEMS
from scans.matching.records import Record, read_record
from scans.models.feeds import KEV, Feed
from scans.problems import Problem, Refusal, gettext_noop
from scans.wording import stored

FEEDS = (*ECOSYSTEMS.values(), KEV)
MAX_PROBLEMS_KEPT = 20


class Outcome(Struct):
    feed: str
    changes: int = 0
    problems: list[Problem] = []  # why it failed, or the records that it had to skip
    failed: bool = False


def load_folder(path: Path | str, feeds: Iterable[str] = FEEDS) -> list[Outcome]:
    """Load each feed that a folder holds. One that is broken stays as it was, and stops no other."""
    folder = Path(path)
    if not folder.is_dir():
        raise Refusal(gettext_noop("There is no such folder."), str(folder))
    if not (present := [name for name in feeds if files_of(folder, name)]):
        raise nothing_in(folder)
    return [attempt(name, partial(load_part, folder)) for name in present]


def nothing_in(folder: Path) -> Refusal:
    text = gettext_noop("The feed is not here. Expected osv/<Ecosystem>/all.zip or %(kev)s.")
    return Refusal(text, str(folder), kev=sources.KEV_FILE)


def files_of(folder: Path, feed: str) -> list[Path]:
    paths = folder.glob(sources.KEV_FILE if feed == KEV else f"osv/{feed}/*")
    return sorted(path for path in paths if path.name == "all.zip" or sources.is_record(path.name))


def attempt(name: str, load: Callable[[Feed], Outcome]) -> Outcome:
    """Run one way of loading a feed, and record how it went."""
    feed, _ = Feed.objects.get_or_create(name=name)
    try:
        outcome = load(feed)
    except (Refusal, OSError) as error:
        refusal = (
            error if isinstance(error, Refusal) else sources.unreadable(str(error.filename or ""), error)
        )
        row(feed).update(failure=stored(refusal.problem))
        return Outcome(name, problems=[refusal.problem], failed=True)
    row(feed).update(failure=None, last_success_at=timezone.now())
    return outcome


def row(feed: Feed) -> QuerySet[Feed]:
    """Status is written column by column, so that it never undoes a lease."""
    return Feed.objects.filter(pk=feed.pk)


def load_part(folder: Path, feed: Feed) -> Outcome:
    if not (paths := files_of(folder, feed.name)):
        raise nothing_in(folder)
    written = datetime.fromtimestamp(max(path.stat().st_mtime for path in paths), UTC)
    as_of = min(written, timezone.now())
    if feed.name == KEV:
        return load_kev(feed, paths[0], str(paths[0]), as_of)
    archive = folder / "osv" / feed.name / "all.zip"
    row(feed).update(cursor=None)  # These files may be older than the last download.
    if paths == [archive]:
        return load_zip(feed, archive, str(archive), as_of)
    loose = ((str(path), path.read_bytes()) for path in paths if path != archive)
    zipped = sources.zipped_records(archive, str(archive)) if archive in paths else ()
    return load_records(feed, chain(loose, zipped), str(archive.parent), as_of, complete=archive in paths)


def load_kev(feed: Feed, path: Path, name: str, as_of: datetime) -> Outcome:
    changes = storing.store_kev(sources.exploited_cves(path, name))
    row(feed).update(as_of=as_of)
    return Outcome(KEV, changes)


def load_zip(feed: Feed, path: Path, name: str, as_of: datetime) -> Outcome:
    outcome, fingerprint = Outcome(feed.name), sources.fingerprint(path)
    if fingerprint != feed.fingerprint:
        outcome = load_records(feed, sources.zipped_records(path, name), name, as_of, complete=True)
    if not outcome.problems:
        row(feed).update(as_of=as_of, fingerprint=fingerprint, skipped=[])
    return outcome


def load_records(
    feed: Feed, files: Iterable[sources.File], name: str, as_of: datetime, *, complete: bool
) -> Outcome:
    """A record that cannot be read keeps its earlier copy, and must not hold up the others."""
    outcome = Outcome(feed.name)
    skipped: set[str] = set()

    def records() -> Iterator[Record]:
        seen: set[str] = set()
        relevant = not complete and feed.first_load is not None
        for file, data in files:
            try:
                record = read_record(data, feed.name)
            except (ValueError, RecursionError) as error:
                outcome.problems.append(sources.unreadable(file, error).problem)
                skipped.add(Path(file).stem)
                continue
            relevant = relevant or bool(record.packages)
            if record.id not in seen:
                seen.add(record.id)
                yield record
        if outcome.problems and not seen:
            first = outcome.problems[0]
            raise Refusal(first.text, first.path, **first.values)
        if not relevant:
            raise Refusal(gettext_noop("It holds no advisory for %(ecosystem)s."), name, ecosystem=feed.name)

    outcome.changes = storing.store_advisories(feed.name, records(), complete=complete, spared=skipped)
    row(feed).update(as_of=as_of)
    if complete or outcome.problems:
        row(feed).update(skipped=[stored(problem) for problem in outcome.problems[:MAX_PROBLEMS_KEPT]])
    return outcome
