from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from core.projects.dates import read_date, read_time


@pytest.mark.parametrize(
    "text", ["2027-06-30", "2027/6/30", "30.06.2027", "6/30/2027", "30 Jun 2027", "20270630", "2027年6月30日"]
)
def test_a_date_is_read_in_any_clear_spelling(text):
    assert read_date(text) == date(2027, 6, 30)


def test_a_year_in_front_means_month_then_day():
    assert read_date("2027/02/03") == date(2027, 2, 3)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("01/02/2027", "ambiguous"),
        ("June 2027", "ambiguous"),
        ("116/06/30", "invalid"),
        ("2027-02-30", "invalid"),
        ("2027-06-30 09:00 CST", "invalid"),
        ("soon", "invalid"),
    ],
)
def test_an_unclear_date_is_refused_by_name(text, code):
    with pytest.raises(ValidationError, match=text) as refusal:
        read_date(text)
    assert refusal.value.code == code


@pytest.mark.parametrize("text", ["2027-01-31 21:00", "2027/1/31 下午 09:00:00", "2027-01-31T13:00Z"])
def test_a_time_with_no_offset_is_in_the_given_zone(text):
    assert read_time(text, ZoneInfo("Asia/Taipei")) == datetime(2027, 1, 31, 13, tzinfo=UTC)
