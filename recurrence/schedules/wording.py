"""A schedule's rule as people read it."""

from datetime import datetime
from itertools import islice
from typing import TypedDict

from django.utils import timezone
from django.utils.translation import gettext as _

from recurrence.schedules.cron import Cron
from recurrence.schedules.describing import in_words
from scans.problems import Refusal
from scans.wording import say


class Preview(TypedDict):
    words: str
    next_times: list[datetime]
    hint: str


def preview(expression: str, zone: str) -> Preview:
    try:
        cron, now = Cron(expression, zone), timezone.now()
        cron.next_after(now)
    except Refusal as refusal:
        return {"words": expression, "next_times": [], "hint": say(refusal.problem)}
    often = _("This is more often than hourly. New advisories are matched without any schedule.")
    return {
        "words": in_words(cron),
        "next_times": [time.astimezone(cron.zone) for time in islice(cron.times_after(now), 5)],
        "hint": often if cron.more_than_hourly else "",
    }
