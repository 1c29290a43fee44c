from icalendar import Calendar

from recurrence.calendar import feed_url, revoke_feed
from tests.recurrence.builders import MONTHLY, make_job, taipei, tick


def events(client, member):
    return Calendar.from_ical(client.get(feed_url(member)).content).walk("VEVENT")


def test_a_feed_holds_its_owners_due_dates_and_deadlines_only(client, clock, project, engineer, manager):
    make_job(project, engineer, recurrence=MONTHLY, name="稽核; keys,\r\nEND:VEVENT", hours_allowed=1)
    make_job(project, manager, recurrence=MONTHLY, name="Another's")
    first, second, *_later, deadline = events(client, engineer)
    assert [first.start, second.start] == [taipei("2027-01-31 09:00"), taipei("2027-02-28 09:00")]
    assert (first["summary"], deadline.start) == ("稽核; keys,\nEND:VEVENT", taipei("2027-01-24 10:00"))
    assert len(events(client, engineer)) == 13


def test_an_event_keeps_its_identity_when_its_round_starts(client, job, clock, engineer):
    before = {event["uid"]: event.start for event in events(client, engineer)}
    clock("2027-01-31 09:00")
    tick()
    assert before.items() < {event["uid"]: event.start for event in events(client, engineer)}.items()


def test_an_address_ends_when_it_is_revoked_or_its_owner_leaves(client, engineer):
    old = feed_url(engineer)
    revoke_feed(engineer)
    new = feed_url(engineer)
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)
    engineer.delete()
    assert client.get(new).status_code == 404
