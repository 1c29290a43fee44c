from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from recurrence.schedules.cron import Cron
from recurrence.schedules.wording import preview
from scans.problems import Refusal

BERLIN = ZoneInfo("Europe/Berlin")
CHANGES = [
    datetime(2027, month, day, 1, tzinfo=UTC) for month, day in [(3, 28), (10, 31), (3, 14), (11, 7), (4, 3)]
]


def local_times(expression, start, count):
    times = Cron(expression, "Europe/Berlin").times_after(
        datetime.fromisoformat(start).replace(tzinfo=BERLIN)
    )
    return [f"{time.astimezone(BERLIN):%d %H:%M:%S}" for time in islice(times, count)]


def test_a_daily_time_stays_put_when_the_clocks_change():
    assert local_times("0 9 * * *", "2027-03-27", 3) == ["27 09:00:00", "28 09:00:00", "29 09:00:00"]
    assert local_times("0 9 * * *", "2027-10-30", 3) == ["30 09:00:00", "31 09:00:00", "01 09:00:00"]


@pytest.mark.parametrize(("expression", "second"), [("30 2 * * *", "00"), ("15 30 2 * * *", "15")])
def test_a_time_that_is_skipped_or_repeated_runs_once_that_day(expression, second):
    assert local_times(expression, "2027-03-28", 2) == [f"28 03:00:{second}", f"29 02:30:{second}"]
    assert local_times(expression, "2027-10-31", 2) == [f"31 02:30:{second}", f"01 02:30:{second}"]


@pytest.mark.parametrize("change", CHANGES[:2])
def test_hourly_advances_by_an_hour_through_a_clock_change(change):
    start = change - timedelta(hours=3)
    times = list(islice(Cron("0 * * * *", "Europe/Berlin").times_after(start), 6))
    assert times == [start + timedelta(hours=hours) for hours in range(1, 7)]


@given(
    second=st.sampled_from(["", "0", "59"]),
    minute=st.sampled_from(["*", "0", "30", "*/20", "10,50"]),
    hour=st.sampled_from(["*", "2", "1-3", "0", "*/2"]),
    zone=st.sampled_from(["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "UTC"]),
    change=st.sampled_from(CHANGES),
    shift=st.timedeltas(timedelta(hours=-16), timedelta(hours=16)),
)
def test_the_next_time_is_always_after_now(second, minute, hour, zone, change, shift):
    now = change + shift
    assert now < Cron(f"{second} {minute} {hour} * * *", zone).next_after(now) < now + timedelta(hours=49)


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "soon",
        "0 0 31 2 *",
        "0 0 */30 2 1#2",
        "* * * * * *",
        "0,30 * * * * *",
        "61 * * * *",
        "1 1 1 1 1 1 1",
    ],
)
def test_an_invalid_never_firing_or_too_frequent_expression_is_refused(expression):
    with pytest.raises(Refusal):
        Cron(expression, "UTC").next_after(CHANGES[0])


def test_a_preview_has_words_five_times_and_a_hint_when_it_is_frequent():
    weekly = preview("0 2 * * 1", "Europe/Berlin")
    assert (weekly["words"], len(weekly["next_times"]), weekly["hint"]) == ("At 02:00, only on Monday", 5, "")
    assert "more often than hourly" in preview("*/5 * * * *", "UTC")["hint"]
    with translation.override("zh-hant"):
        assert "星期一" in preview("0 2 * * 1", "UTC")["words"]
