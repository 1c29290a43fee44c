"""A cron expression in words. Our catalogue gives cron-descriptor the Traditional Chinese that it lacks."""

import calendar

from cron_descriptor import ExpressionDescriptor, FormatException
from django.utils.translation import gettext, pgettext, pgettext_lazy

from recurrence.schedules.cron import Cron

PHRASES = [
    pgettext_lazy("cron", " and"),
    pgettext_lazy("cron", " and "),
    pgettext_lazy("cron", " {0} of the month"),
    pgettext_lazy("cron", ", between day {0} and {1} of the month"),
    pgettext_lazy("cron", ", every day"),
    pgettext_lazy("cron", ", every hour"),
    pgettext_lazy("cron", ", every minute"),
    pgettext_lazy("cron", ", every {0} days"),
    pgettext_lazy("cron", ", every {0} days of the week"),
    pgettext_lazy("cron", ", every {0} months"),
    pgettext_lazy("cron", ", hour {0} through hour {1}"),
    pgettext_lazy("cron", ", minute {0} through minute {1}"),
    pgettext_lazy("cron", ", month {0} through month {1}"),
    pgettext_lazy("cron", ", on day {0} of the month"),
    pgettext_lazy("cron", ", on the "),
    pgettext_lazy("cron", ", on the last day of the month"),
    pgettext_lazy("cron", ", on the last weekday of the month"),
    pgettext_lazy("cron", ", on the last {0} of the month"),
    pgettext_lazy("cron", ", only in {0}"),
    pgettext_lazy("cron", ", only on {0}"),
    pgettext_lazy("cron", ", starting {0}"),
    pgettext_lazy("cron", ", {0} through {1}"),
    pgettext_lazy("cron", "At"),
    pgettext_lazy("cron", "At "),
    pgettext_lazy("cron", "Every minute between {0} and {1}"),
    pgettext_lazy("cron", "at {0}"),
    pgettext_lazy("cron", "at {0} minutes past the hour"),
    pgettext_lazy("cron", "at {0} seconds past the minute"),
    pgettext_lazy("cron", "between {0} and {1}"),
    pgettext_lazy("cron", "every hour"),
    pgettext_lazy("cron", "every minute"),
    pgettext_lazy("cron", "every {0} hours"),
    pgettext_lazy("cron", "every {0} minutes"),
    pgettext_lazy("cron", "first"),
    pgettext_lazy("cron", "second"),
    pgettext_lazy("cron", "third"),
    pgettext_lazy("cron", "fourth"),
    pgettext_lazy("cron", "fifth"),
    pgettext_lazy("cron", "minutes {0} through {1} past the hour"),
]


class Descriptor(ExpressionDescriptor):  # type: ignore[misc]
    def _(self, message: str) -> str:
        # Those are for other languages' plurals, and count as absent when empty.
        return "" if message.endswith("[grThen20]") else pgettext("cron", message)


def in_words(cron: Cron) -> str:
    fields = f"{cron.second} {cron.fields}" if cron.second else cron.fields
    try:
        words = str(Descriptor(fields, use_24hour_time_format=True))
    except FormatException:  # it knows fewer spellings than cronsim
        return cron.expression
    for name in (*calendar.day_name, *calendar.month_name[1:]):
        words = words.replace(name, gettext(name))
    return words
