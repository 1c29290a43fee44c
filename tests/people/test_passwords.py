from django.test import Client

from alerts.models.ledger import Notification
from tests.clients import browser_as
from tests.people.conftest import NEW_PASSWORD, PASSWORD, mailed_link, sign_in, signed_in, with_password

NEW = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def ask_for_reset(client, email, **extra):
    return client.post("/accounts/password/reset/", {"email": email}, follow=True, **extra)


def test_someone_with_no_password_yet_sets_one_through_a_link_that_works_once(client, admin, smtp):
    admin.user.set_unusable_password()
    admin.user.save()
    ask_for_reset(client, admin.user.email, HTTP_HOST="localhost")
    link = mailed_link(smtp, admin.user.email)

    client.post(client.get(link).url, NEW)
    sign_in(client, admin.user, NEW_PASSWORD)

    assert signed_in(client)
    assert "link was invalid" in Client().get(link, follow=True).text
    assert not Notification.objects.exists()


def test_a_reset_does_not_show_whether_an_address_has_an_account(client, admin, smtp):
    addresses = [admin.user.email, "nobody@example.com"]

    ends = {ask_for_reset(client, email).request["PATH_INFO"] for email in addresses}
    smtp.replies = dict.fromkeys(addresses, "451 try later")

    assert ends == {"/accounts/password/reset/done/"}
    assert all("No mail was sent" in ask_for_reset(client, email).text for email in addresses)


def test_with_no_mail_server_a_reset_says_so(client, admin):
    assert "has no mail server" in ask_for_reset(client, admin.user.email).text


def test_resets_for_one_address_are_limited(client, admin, smtp):
    statuses = [ask_for_reset(client, admin.user.email).status_code for _ in range(6)]

    assert (statuses[-1], len(smtp.messages)) == (429, 5)


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(admin):
    here, elsewhere = browser_as(with_password(admin)), browser_as(admin)
    url = "/accounts/password/change/"

    assert here.post(url, {"oldpassword": "wrong", **NEW}).status_code == 200
    assert here.post(url, {"oldpassword": PASSWORD, **NEW}).status_code == 302

    assert [browser.get("/api/v1/me/").status_code for browser in (here, elsewhere)] == [200, 401]
