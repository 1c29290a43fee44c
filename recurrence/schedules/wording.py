"""A schedule's rule as people read it."""

from datetime import datetime
from itertools import islice
from typing import TypedDict

from cron_descriptor import Options, get_description
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from recurrence.schedules.cron import Cron
from scans.problems import Refusal
from scans.wording import say


class Preview(TypedDict):
    words: str
    next_times: list[datetime]
    hint: str


def in_words(cron: Cron) -> str:
    options = Options()
    options.use_24hour_time_format = True
    options.locale_code = "zh_TW" if get_language() == "zh-hant" else "en_US"
    try:
        return str(get_description(f"{cron.second} {cron.fields}" if cron.second else cron.fields, options))
    except Exception:  # it knows fewer spellings than cronsim, and has no exception of its own for that
        return cron.expression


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
