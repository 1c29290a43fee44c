"""Keeps the feeds that are in use fresh."""

import logging
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from core.work import leases
from core.work.queues import wake
from scans.feeds import loading
from scans.models.feeds import KEV, Feed

log = logging.getLogger(__name__)

SYNC_EVERY = timedelta(hours=1)
FIRST_RETRY = timedelta(minutes=2)
STALE_DOWNLOAD = timedelta(hours=6)
STALE_FOLDER = timedelta(days=7)  # someone has to carry the files in


def want(ecosystems: Iterable[str]) -> None:
    """Note that scans meet these ecosystems, by their OSV names. A new one is synced at once."""
    names = set(ecosystems).intersection(loading.FEEDS) | {KEV}
    in_use = Feed.objects.filter(name__in=names, wanted_at__isnull=False).values_list("name", flat=True)
    if new := sorted(names.difference(in_use)):
        Feed.objects.bulk_create([Feed(name=name) for name in new], ignore_conflicts=True)
        Feed.objects.filter(name__in=new).update(wanted_at=timezone.now())
        queue_due()


def queue_due() -> None:
    if not settings.FEED_SYNC:
        return
    now = timezone.now()
    Feed.objects.get_or_create(name=KEV)
    idle = Feed.objects.filter(Q(wanted_at__isnull=False) | Q(name=KEV), available_at=None)
    if idle.exclude(last_success_at__gt=now - SYNC_EVERY).update(available_at=now):
        wake("feeds")


def sync_next() -> bool:
    if not settings.FEED_SYNC or not (claimed := leases.claim(Feed.objects.order_by("available_at"))):
        return False
    feed = claimed[0]
    with leases.holding(feed):
        outcome = sync(feed.name)
    for problem in outcome.problems[: loading.MAX_PROBLEMS_KEPT]:
        log.warning("Syncing %s: %s", feed.name, problem.say())
    try:
        if outcome.failed:
            pause = min(FIRST_RETRY * 2 ** min(feed.tries - 1, 10), SYNC_EVERY)
            leases.postpone(feed, timezone.now() + pause)
        else:
            leases.finish(feed, tries=0)
    except leases.LeaseLost:
        log.warning("Another worker has taken over the %s feed.", feed.name)
    return True


def sync(name: str) -> loading.Outcome:
    if settings.FEED_DIR:
        return loading.attempt(name, partial(loading.load_part, Path(settings.FEED_DIR)))
    from scans.feeds.downloading import download  # `requests` is slow to import, and scans need none of it

    return loading.attempt(name, download)


def stale_feeds() -> list[Feed]:
    return [feed for feed in Feed.objects.order_by("name") if is_stale(feed)]


def is_stale(feed: Feed) -> bool:
    now = timezone.now()
    if not settings.FEED_SYNC:
        return bool(feed.last_success_at and now - feed.last_success_at > STALE_FOLDER)
    if not feed.wanted_at and feed.name != KEV:
        return False
    if not feed.as_of:
        return bool(feed.failure or (feed.wanted_at and now - feed.wanted_at > SYNC_EVERY))
    return now - feed.as_of > (STALE_FOLDER if settings.FEED_DIR else STALE_DOWNLOAD)
