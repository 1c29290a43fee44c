import pytest

from tests.recurrence.builders import MONTHLY, make_job, taipei


@pytest.fixture
def clock(time_machine):
    """Stands still at a time in Taipei, at first a week before the monthly job's anchor."""

    def move(text):
        time_machine.move_to(taipei(text).timestamp(), tick=False)

    move("2027-01-24 09:00")
    return move


@pytest.fixture
def job(clock, project, engineer):
    return make_job(project, engineer, recurrence=MONTHLY)
