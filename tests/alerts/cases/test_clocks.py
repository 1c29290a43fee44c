from calendar import monthrange
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alerts.cases import clocks

BERLIN, TAIPEI = ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Taipei")
ZONES = [BERLIN, TAIPEI, ZoneInfo("America/New_York"), ZoneInfo("Australia/Lord_Howe")]


@st.composite
def awkward_times(draw):
    """Mostly at a month's end, or up to a month before a clock change."""
    day = draw(
        st.sampled_from(["01-31", "02-14", "02-28", "03-14", "03-28", "04-04", "10-03", "10-31", "12-31"])
    )
    start = datetime.fromisoformat(f"{draw(st.integers(2027, 2032))}-{day}T00:00Z")
    return (start + timedelta(minutes=30 * draw(st.integers(-150, 60)))).astimezone(
        draw(st.sampled_from(ZONES))
    )


def test_hours_are_counted_in_utc_across_a_clock_change():
    due = clocks.early_warning(datetime(2027, 10, 30, 12, tzinfo=BERLIN)).due
    assert f"{due.astimezone(BERLIN):%m-%d %H:%M}" == "10-31 11:00"


def test_a_month_is_clamped_in_the_tenants_calendar():
    notified = datetime(2027, 1, 31, 2, tzinfo=TAIPEI).astimezone(UTC)  # still the 30th in UTC
    assert clocks.incident_report(notified, TAIPEI).due == datetime(2027, 2, 28, 2, tzinfo=TAIPEI)


def test_a_month_that_ends_in_a_skipped_hour_is_not_extended():
    due = clocks.incident_report(datetime(2027, 2, 28, 2, 30, tzinfo=BERLIN), BERLIN).due
    assert f"{due.astimezone(BERLIN):%m-%d %H:%M}" == "03-28 01:30"


def test_a_final_reports_clock_waits_for_its_start():
    assert clocks.vulnerability_report(None) is None
    assert clocks.incident_report(None, BERLIN) is None


@pytest.mark.parametrize(
    ("hours", "urgency"), [(11.9, None), (12, "half"), (21.5, "half"), (21.6, "nine_tenths"), (24, "overdue")]
)
def test_urgency_grows_with_the_time_spent(hours, urgency):
    aware = datetime(2027, 3, 1, tzinfo=UTC)
    assert clocks.early_warning(aware).urgency(aware + timedelta(hours=hours)) == urgency


@given(awkward_times())
def test_fixed_spans_are_the_same_number_of_seconds_everywhere(start):
    spans = [clocks.early_warning(start), clocks.notification(start), clocks.vulnerability_report(start)]
    assert [clock.due.timestamp() - start.timestamp() for clock in spans] == [86_400, 259_200, 1_209_600]


@given(awkward_times())
def test_a_month_ends_on_the_same_day_or_the_last_and_never_later(start):
    year, month = start.year + start.month // 12, start.month % 12 + 1
    expected = start.replace(year, month, min(start.day, monthrange(year, month)[1]), tzinfo=None)
    due = clocks.incident_report(start.astimezone(UTC), start.tzinfo).due.astimezone(start.tzinfo)
    skipped = (
        expected.replace(tzinfo=start.tzinfo).astimezone(UTC).astimezone(start.tzinfo).time() != start.time()
    )
    early = expected - due.replace(tzinfo=None)
    assert timedelta(0) < early <= timedelta(hours=1) if skipped else not early
