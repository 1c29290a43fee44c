"""Brings a feed up to date from its publisher, or from the mirror that ops chose."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit

import requests
from django.conf import settings
from django.utils import timezone

from scans.feeds import loading, sources
from scans.models.feeds import KEV, Feed
from scans.problems import Refusal, gettext_noop

TIMEOUT = (10, 60)  # seconds to connect, and between bytes
MAX_BYTES = 4 * 2**30
OVERLAP = timedelta(hours=6)  # a record reaches the export some time after it changes
RECONCILE_EVERY = timedelta(days=1)
MAX_SINGLE_RECORDS = 500  # past this the zip is quicker


class Missing(Refusal):
    """The server has no such file."""


def download(feed: Feed) -> loading.Outcome:
    now = timezone.now()
    with requests.Session() as session:
        if feed.name != KEV:
            return download_osv(session, feed, now)
        with fetched(session, settings.KEV_URL) as (path, name):
            return loading.load_kev(feed, path, name, now)


def download_osv(session: requests.Session, feed: Feed, now: datetime) -> loading.Outcome:
    base = f"{settings.OSV_URL.rstrip('/')}/{feed.name}"
    try:
        with fetched(session, f"{base}/modified_id.csv") as (path, name):
            times = sources.modification_times(path, name)
    except Missing:
        times = {}  # A mirror may hold only the zips.
    cursor = min(max(times.values()), now) if times else None
    recent = changed_since(times, cursor) if cursor else {}
    if not (cursor and (outcome := load_changes(session, feed, base, times, now))):
        with fetched(session, f"{base}/all.zip") as (path, name):
            outcome = loading.load_zip(feed, path, name, now)
        loading.row(feed).update(reconciled_at=now)
        if len(recent) <= MAX_SINGLE_RECORDS:
            recent = {}  # The zip may lag behind the list, so the next sync fetches these one by one.
    elif outcome.problems:
        return outcome  # The cursor stays, so that the skipped records are fetched again.
    loading.row(feed).update(cursor=cursor, recent=recent)
    return outcome


def changed_since(times: dict[str, datetime], cursor: datetime) -> dict[str, str]:
    return {id_: time.isoformat() for id_, time in times.items() if cursor - time <= OVERLAP}


def load_changes(
    session: requests.Session, feed: Feed, base: str, times: dict[str, datetime], now: datetime
) -> loading.Outcome | None:
    """Fetch the changed records one by one, or return None when it takes the whole zip."""
    if not (feed.cursor and feed.reconciled_at) or now - feed.reconciled_at >= RECONCILE_EVERY:
        return None
    ids = [id_ for id_, time in changed_since(times, feed.cursor).items() if feed.recent.get(id_) != time]
    if len(ids) > MAX_SINGLE_RECORDS:
        return None

    def files() -> Iterator[sources.File]:
        for id_ in ids:
            with fetched(session, f"{base}/{quote(id_, safe='')}.json", sources.MAX_RECORD_BYTES) as (
                path,
                name,
            ):
                yield name, path.read_bytes()

    try:
        return loading.load_records(feed, files(), shown(base), now, complete=False)
    except Missing:
        return None


@contextmanager
def fetched(session: requests.Session, url: str, limit: int = MAX_BYTES) -> Iterator[tuple[Path, str]]:
    """A whole reply in a temporary file, and its name for messages."""
    name = shown(url)
    with TemporaryDirectory(prefix="duecourse-feed-") as folder:
        path = Path(folder, "download")
        try:
            with session.get(url, stream=True, timeout=TIMEOUT) as reply:
                save(reply, path, name, limit)
        except requests.RequestException as error:
            text = gettext_noop("The download failed (%(cause)s).")
            raise Refusal(text, name, cause=type(error).__name__) from error
        yield path, name


def save(reply: requests.Response, path: Path, name: str, limit: int) -> None:
    if reply.status_code != HTTPStatus.OK:
        kind = Missing if reply.status_code == HTTPStatus.NOT_FOUND else Refusal
        raise kind(gettext_noop("The server answered %(status)s."), name, status=reply.status_code)
    with path.open("wb") as file:
        for chunk in reply.iter_content(2**20):
            file.write(chunk)
            if file.tell() > limit:
                raise Refusal(
                    gettext_noop("The reply is larger than %(limit)s MB."), name, limit=limit // 2**20
                )
        if not file.tell():
            raise Refusal(gettext_noop("The reply was empty."), name)


def shown(url: str) -> str:
    """A mirror's address without its password or token."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
