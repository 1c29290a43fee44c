import pytest
from django.test import Client

from core.models import User
from tests.clients import browser_as
from tests.factories import UserFactory
from tests.people.conftest import PASSWORD, sign_in, signed_in, with_password


def test_signing_in_leads_back_to_the_page_that_was_asked_for(client, manager, project):
    with_password(manager)
    form = client.get(project.admin_url, follow=True).redirect_chain[-1][0]

    response = client.post(form, {"login": " Manager@Example.com", "password": PASSWORD})

    assert response.url == project.admin_url


def test_signing_in_never_leads_to_another_site(client, admin):
    form = client.get("/admin/login/?next=https://elsewhere.example/").url

    assert sign_in(client, with_password(admin).user, url=form).url == "/admin/"


def test_the_admins_own_pages_take_no_password(client, admin):
    with_password(admin)

    client.post("/admin/login/", {"username": admin.user.email, "password": PASSWORD})

    assert not signed_in(client)
    assert browser_as(admin).get("/admin/password_change/").url == "/accounts/password/change/"


def test_the_back_offices_button_signs_out(admin):
    browser = browser_as(admin)

    assert browser.post("/admin/logout/").url == "/accounts/login/"
    assert not signed_in(browser)


def test_five_wrong_passwords_lock_the_address_for_a_while(client, admin):
    with_password(admin)
    for number in range(5):
        sign_in(Client(REMOTE_ADDR=f"192.0.2.{number}"), admin.user, "wrong")

    assert "Too many failed login attempts" in sign_in(client, admin.user).text
    assert not signed_in(client)


def test_nobody_signs_up_or_changes_their_address(client, admin):
    form = {"email": "new@example.com", "password1": PASSWORD, "password2": PASSWORD}

    assert "By invitation only" in client.post("/accounts/signup/", form).text
    assert browser_as(admin).post("/accounts/email/", form).status_code == 404
    assert User.objects.count() == 1


def test_a_switched_off_account_cannot_sign_in(client, admin):
    admin.user.is_active = False

    assert client.get(sign_in(client, with_password(admin).user).url).status_code == 200
    assert not signed_in(client)


@pytest.mark.django_db
def test_someone_with_no_tenant_is_told_so(client):
    client.force_login(UserFactory())

    assert "you belong to no tenant" in client.get("/admin/", follow=True).text


@pytest.mark.django_db
def test_the_sign_in_page_follows_the_browsers_language_until_another_is_chosen():
    client = Client(headers={"Accept-Language": "zh-TW"})
    assert "忘記您的密碼" in client.get("/accounts/login/").text

    client.post("/accounts/language/", {"language": "en"})

    assert "Forgot your password" in client.get("/accounts/login/").text
