from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from core.tenancy import commands
from scans.feeds import loading, syncing
from scans.models.feeds import KEV, Feed
from scans.problems import Refusal


class Command(commands.Command):
    help = "Load OSV advisories and KEV from their publishers, a mirror or a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", dest="folder", metavar="DIR", help="a folder instead of a download")
        parser.add_argument("--only", nargs="+", choices=loading.FEEDS, help="load just these feeds")

    def handle(self, *args: Any, folder: str | None, only: list[str] | None, **options: Any) -> None:
        outcomes: Iterable[loading.Outcome]
        if folder := folder or settings.FEED_DIR:
            try:
                outcomes = loading.load_folder(folder, only or loading.FEEDS)
            except Refusal as refusal:
                raise CommandError(refusal) from refusal
        else:
            outcomes = map(syncing.sync, only or feeds_in_use())
        problems = []
        for outcome in outcomes:
            problems += outcome.problems
            if not outcome.failed:
                skipped = f", {len(outcome.problems)} skipped" if outcome.problems else ""
                self.stderr.write(f"{outcome.feed}: {outcome.changes} changed{skipped}", style_func=str)
        if problems:
            raise CommandError("\n".join(problem.say() for problem in problems[: loading.MAX_PROBLEMS_KEPT]))


def feeds_in_use() -> Iterable[str]:
    """Those that scans have met or that were loaded before. Until there are any, all of them."""
    names = list(Feed.objects.exclude(name=KEV).order_by("name").values_list("name", flat=True))
    return [*names, KEV] if names else loading.FEEDS
