"""Dates and times as people type them. One that could mean two days is refused."""

import re
import unicodedata
from datetime import date, datetime, tzinfo

from dateutil import parser, tz
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

CHINESE = str.maketrans({"年": "-", "月": "-", "日": " ", "時": ":", "點": ":", "分": ""})
# Parsing against two defaults shows whether the text left out a part of the date.
DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001


def zone_named(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name:
        raise ValueError("CST and its like each name several zones")
    return None


def read_moment(text: str) -> datetime:
    plain = unicodedata.normalize("NFKC", text).translate(CHINESE).strip()
    plain = re.sub(r"(上午|下午)\s*(.*)", lambda m: f" {m[2]} {'AM' if m[1] == '上午' else 'PM'}", plain)
    year_first = re.match(r"\d{4}", plain)
    try:
        if not re.search(r"\d{4}", plain):
            raise ValueError("a short year could be a day, or a year of the Republic")
        readings = {
            parser.parse(plain, default=default, dayfirst=day_first, tzinfos=zone_named)
            for default in DEFAULTS
            for day_first in ([False] if year_first else [False, True])
        }
    except (ValueError, OverflowError):
        cause = _("“%(text)s” is not a date. Write it like 2027-01-31 or 2027-01-31 09:00.")
        raise ValidationError(cause, "invalid", {"text": text}) from None
    if len(readings) > 1:
        cause = _("“%(text)s” could mean more than one day. Write it like 2027-01-31.")
        raise ValidationError(cause, "ambiguous", {"text": text})
    return readings.pop()


def read_date(text: str) -> date:
    return read_moment(text).date()


def read_time(text: str, zone: tzinfo) -> datetime:
    """A time with no offset is in the given zone."""
    moment = read_moment(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
