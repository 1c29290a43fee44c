"""Cron expressions in a time zone."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from scans.problems import Refusal, gettext_noop

INVALID = gettext_noop("“%(cron)s” is not a cron expression, or names a day that never comes.")
TOO_OFTEN = gettext_noop("With six fields, the first must be one fixed second from 0 to 59.")


class Cron:
    def __init__(self, expression: str, zone: str) -> None:
        fields = expression.split()
        self.expression, self.zone, self.second = expression, ZoneInfo(zone), 0
        # The second is kept from cronsim, which with six fields skips the day of the spring gap.
        if len(fields) == 6:
            second = fields.pop(0)
            if not (second.isdecimal() and int(second) < 60):
                raise Refusal(TOO_OFTEN)
            self.second = int(second)
        self.fields = " ".join(fields)
        try:
            self.more_than_hourly = len(CronSim(self.fields, datetime.min).minutes) > 1  # noqa: DTZ901
        except (CronSimError, ValueError, TypeError):
            raise Refusal(INVALID, cron=expression) from None

    def times_after(self, moment: datetime) -> Iterator[datetime]:
        offset, last = timedelta(seconds=self.second), moment.astimezone(UTC)
        for minute in CronSim(self.fields, (last - offset).astimezone(self.zone)):
            # From inside the repeated hour, cronsim offers a time that has passed.
            if (time := minute.astimezone(UTC) + offset) > last:
                last = time
                yield time

    def next_after(self, moment: datetime) -> datetime:
        for time in self.times_after(moment):
            return time
        raise Refusal(INVALID, cron=self.expression)
