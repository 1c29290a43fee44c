import pytest
from django.db.models import ProtectedError

from alerts.models.ledger import Kind, Notification
from tests.alerts.ledger import deliver, later, outcomes, owe
from tests.clients import api_as, browser_as, errors
from tests.factories import ProjectFactory

GONE = "gone@example.com"


@pytest.fixture
def failed(project, smtp):
    smtp.replies[GONE] = "550 no such user"
    deliver(row := owe(project, GONE))
    smtp.replies.clear()
    return row


def url(row, action=""):
    return f"/api/v1/notifications/{row.uid}/{action}"


def test_a_manager_retries_a_failed_mail_once(failed, manager, engineer):
    assert api_as(engineer).post(url(failed, "retry/")).status_code == 403
    assert api_as(manager).post(url(failed, "retry/")).json()["result"] == "pending"
    deliver(failed)
    assert outcomes(failed) == ["refused", "accepted"]
    assert list(errors(api_as(manager).post(url(failed, "retry/"))).values()) == ["not_failed"]


def test_a_retry_gets_another_day(failed, manager, smtp):
    smtp.replies[GONE] = "450 busy"
    with later(days=3):
        browser_as(manager).post(f"/admin/alerts/notification/{failed.pk}/retry/", {"confirmed": 1})
        deliver(failed)
    assert (failed.result, outcomes(failed)) == ("pending", ["refused", "deferred"])


@pytest.mark.parametrize("way", ["api", "admin"])
def test_retrying_many_touches_only_failed_rows_of_ones_own_projects(failed, project, manager, way):
    sent, foreign = owe(project), owe(ProjectFactory(), "no address")
    deliver()
    chosen = [failed, sent, foreign]
    if way == "api":
        reply = api_as(manager).post(
            "/api/v1/notifications/retry/", {"notifications": [row.uid for row in chosen]}
        )
        assert reply.json() == {"retried": 1}
    else:
        asked = {"action": "retry_selected", "_selected_action": [row.pk for row in chosen]}
        browser_as(manager).post("/admin/alerts/notification/", asked)
    assert list(Notification.objects.order_by("pk").values_list("result", flat=True)) == [
        "pending",
        "sent",
        "failed",
    ]


def test_a_resend_is_a_linked_row_and_the_failed_one_stays(failed, manager, smtp):
    api = api_as(manager)
    assert errors(api.post(url(failed, "resend/"), {"email": "GONE@example.com"})) == {"email": "unique"}
    assert api.post(url(failed, "resend/"), {"email": "right@example.com"}).json()["original"] == str(
        failed.uid
    )
    browser_as(manager).post(
        f"/admin/alerts/notification/{failed.pk}/resend/", {"confirmed": 1, "email": "also@example.com"}
    )
    deliver(failed)
    assert [mail.recipients for mail in smtp.messages] == [["right@example.com"], ["also@example.com"]]
    assert (failed.result, failed.resends.count()) == ("failed", 2)


def test_an_invitation_cannot_be_resent_to_another_address(failed, admin):
    Notification.objects.update(kind=Kind.INVITATION)
    assert api_as(admin).post(url(failed, "resend/"), {"email": "other@example.com"}).status_code == 400


def test_nobody_edits_or_deletes_a_row_and_nothing_cascades_to_it(failed, admin, project):
    api, browser = api_as(admin), browser_as(admin)
    assert [send(url(failed)).status_code for send in (api.patch, api.delete)] == [405, 405]
    for page in ("change", "delete"):
        assert (
            browser.post(f"/admin/alerts/notification/{failed.pk}/{page}/", {"post": "yes"}).status_code
            == 403
        )
    with pytest.raises(ProtectedError):
        project.delete()
