from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from core.projects.models import Unit
from recurrence.cadence import LENGTHS, YEARS, Cadence, longest_interval

BERLIN = ZoneInfo("Europe/Berlin")
# With changes at midnight, of half an hour, and of a whole day.
ZONES = ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Taipei"]
PERIODS = {
    "daily": relativedelta(days=1),
    "weekly": relativedelta(weeks=1),
    "monthly": relativedelta(months=1),
    "quarterly": relativedelta(months=3),
    "semi_annually": relativedelta(months=6),
    "annually": relativedelta(years=1),
}


def cadence(unit, wall, zone=BERLIN, interval=1):
    """With the anchor as a job stores it."""
    local = datetime.fromisoformat(str(wall)).replace(tzinfo=zone)
    return Cadence(unit, interval, datetime.fromisoformat(local.isoformat()), zone)


def walk(rule, count):
    moments = [rule.occurrence(0)]
    while len(moments) < count:
        moments.append(rule.after(moments[-1]))
    return moments


def local(moments):
    return [f"{moment.astimezone(BERLIN):%m-%d %H:%M}" for moment in moments]


walls = st.datetimes(datetime.fromisoformat("2010-01-01"), datetime.fromisoformat("2030-01-01"))
cadences = st.builds(
    cadence, st.sampled_from(Unit.values), walls, st.sampled_from(ZONES).map(ZoneInfo), st.integers(1, 5)
)


@given(cadences, walls)
def test_a_cadence_always_moves_forward_to_the_nearest_occurrence(rule, wall):
    moment = wall.replace(tzinfo=UTC)
    count = rule.count_until(moment)
    assert rule.after(moment) > moment
    assert count == 0 or rule.occurrence(count - 1) <= moment


@given(cadences, st.integers(1, 400))
def test_a_cadence_never_drifts(rule, number):
    periods = number * rule.interval
    if rule.unit == "hourly":
        expected = rule.anchor + timedelta(hours=periods)
    else:
        expected = (rule.anchor + PERIODS[rule.unit] * periods).replace(tzinfo=rule.zone)
    assert rule.occurrence(number) == expected.astimezone(UTC)


@given(cadences, st.integers(1, 40), st.floats(0, 0.999))
def test_one_jump_agrees_with_stepping_a_period_at_a_time(rule, periods, fraction):
    *missed, latest, following = walk(rule, periods + 1)
    now = latest + (following - latest) * fraction
    assert rule.step(rule.occurrence(0), now) == (latest, following, len(missed))


@pytest.mark.parametrize(("start", "days"), [("03-27", ["03-28", "03-29"]), ("10-30", ["10-31", "11-01"])])
def test_daily_at_nine_stays_at_nine_over_a_clock_change(start, days):
    assert local(walk(cadence("daily", f"2027-{start} 09:00"), 3))[1:] == [f"{day} 09:00" for day in days]


def test_a_time_that_does_not_exist_runs_later_that_day():
    assert local(walk(cadence("daily", "2027-03-27 02:30"), 3)) == [
        "03-27 02:30",
        "03-28 03:30",
        "03-29 02:30",
    ]


def test_an_anchor_that_does_not_exist_keeps_its_time_on_other_days():
    assert local(walk(cadence("daily", "2027-03-28 02:30"), 2)) == ["03-28 03:30", "03-29 02:30"]


def test_a_time_that_occurs_twice_runs_once():
    assert local(walk(cadence("daily", "2027-10-30 02:30"), 3)) == [
        "10-30 02:30",
        "10-31 02:30",
        "11-01 02:30",
    ]


@pytest.mark.parametrize("day", ["03-28", "10-31"])
def test_hours_are_real_hours_over_a_clock_change(day):
    moments = walk(cadence("hourly", f"2027-{day} 00:30"), 5)
    assert moments == [moments[0] + timedelta(hours=hours) for hours in range(5)]


def test_the_31st_becomes_the_last_day_and_then_the_31st_again():
    assert local(walk(cadence("monthly", "2027-01-31 09:00"), 3))[1:] == ["02-28 09:00", "03-31 09:00"]


@pytest.mark.parametrize("unit", LENGTHS)
def test_the_most_extreme_cadence_allowed_stays_inside_the_calendar(unit):
    rule = cadence(unit, f"{YEARS[-1]}-12-31 23:59", interval=longest_interval(unit))
    assert 3390 < rule.occurrence(12).year < 3410
