from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from core.projects.pages import RecordPage
from scans.feeds.syncing import is_stale
from scans.models.feeds import Feed
from scans.wording import say

STATES = {"fresh": _("Up to date"), "stale": _("Out of date"), "empty": _("Not loaded")}
COLOURS = {"fresh": "success", "stale": "danger", "empty": "warning"}


@admin.register(Feed)
class FeedPage(RecordPage[Feed]):  # type: ignore[type-var]
    list_display = ["name", "state", "as_of", "last_success_at", "problems"]
    list_display_links = None
    ordering = ["name"]

    def get_urls(self) -> list[URLPattern]:
        """The list says it all."""
        return [url for url in super().get_urls() if url.name == "scans_feed_changelist"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feed]:
        return Feed.objects.order_by("name")

    @display(description=_("status"), label=COLOURS)  # type: ignore[untyped-decorator]
    def state(self, feed: Feed) -> tuple[str, str]:
        state = "empty" if feed.first_load is None else "stale" if is_stale(feed) else "fresh"
        return state, str(STATES[state])

    @admin.display(description=_("problems"))
    def problems(self, feed: Feed) -> str:
        return format_html_join("", "<p>{}</p>", ([say(problem)] for problem in feed.problems))
