import pytest
from django.contrib.admin import site

from core.models import Membership, PartyRole, Tenant, User
from core.tenancy.identity import in_tenant
from core.tenancy.invitations import open_invitations
from tests.clients import api_as, browser_as, errors
from tests.factories import MembershipFactory, ProjectFactory, UserFactory

NEW_TENANT = {"name": "Globex", "key": "globex", "language": "en", "time_zone": "Europe/Berlin"}
BEAT = [
    f"/admin/django_celery_beat/{name}/" for name in ("periodictask", "crontabschedule", "intervalschedule")
]


@pytest.fixture
def operator(tenant):
    return MembershipFactory(user__is_superuser=True)


def working_in(browser):
    return browser.get("/api/v1/me/").json()["tenant"]["key"]


def test_a_user_switches_only_among_their_own_tenants(admin, engineer, outsider):
    with in_tenant(outsider.tenant_id):
        MembershipFactory(user=admin.user)
    browser, choice = browser_as(admin), {"tenant": outsider.tenant.key}

    assert browser.get("/accounts/tenants/switch/", choice).status_code == 405
    assert browser_as(engineer).post("/accounts/tenants/switch/", choice).status_code == 404
    browser.post("/accounts/tenants/switch/", choice)

    assert working_in(browser) == outsider.tenant.key


def test_a_link_into_another_of_ones_tenants_leads_there_if_one_may_see_it(admin, engineer, outsider):
    with in_tenant(outsider.tenant_id):
        MembershipFactory(user=admin.user, role="auditor")
        MembershipFactory(user=engineer.user)
        url = ProjectFactory().admin_url
    browsers = [browser_as(admin), browser_as(engineer)]

    assert [browser.get(url, follow=True).status_code for browser in browsers] == [200, 404]
    assert [working_in(browser) for browser in browsers] == [outsider.tenant.key, "acme"]


def test_an_admin_changes_their_own_tenants_settings_only(admin, manager, outsider):
    api, browser = api_as(admin), browser_as(admin)

    assert api_as(manager).patch("/api/v1/tenant/", {"name": "Mine"}).status_code == 403
    assert errors(api.patch("/api/v1/tenant/", {"time_zone": "Taipei"})) == {"time_zone": "invalid"}
    assert browser.post(f"/admin/core/tenant/{outsider.tenant_id}/change/", NEW_TENANT).status_code == 404
    assert browser.post("/admin/core/tenant/add/", NEW_TENANT).status_code == 403
    browser.post(f"/admin/core/tenant/{admin.tenant_id}/change/", NEW_TENANT)

    assert Tenant.objects.get(key="acme").time_zone == "Europe/Berlin"


def test_an_operator_creates_a_tenant_and_its_first_admin_is_invited(operator):
    browser_as(operator).post("/admin/core/tenant/add/", {**NEW_TENANT, "first_admin": "first@example.com"})

    assert [(found.tenant.key, found.role) for found in open_invitations("first@example.com")] == [
        ("globex", "admin")
    ]


@pytest.mark.django_db
def test_only_an_operator_with_no_tenant_makes_their_first_one(client):
    for user in (UserFactory(), UserFactory(is_superuser=True)):
        assert not Tenant.objects.exists()
        client.force_login(user)
        client.post("/accounts/tenants/", {**NEW_TENANT, "first_admin": user.email})

    assert working_in(client) == "globex"


def test_only_operators_see_beats_pages(operator, admin):
    pages = [*BEAT, *(f"{url}add/" for url in BEAT)]

    assert {browser_as(operator).get(url).status_code for url in pages} == {200}
    assert {browser_as(admin).get(url).status_code for url in pages} == {403}


def test_no_page_lists_users_groups_or_authenticators(client, db):
    client.get("/admin/")  # pages are registered with the URLs

    assert not {model._meta.app_label for model in site._registry} & {
        "auth",
        "account",
        "mfa",
        "socialaccount",
    }
    assert site.is_registered(Membership)
    assert not site.is_registered(User)


def test_only_operators_change_party_roles(operator, admin):
    role = {"key": "lab", "name": "Test lab"}

    assert api_as(admin).post("/api/v1/party-roles/", role).status_code == 403
    assert browser_as(admin).post("/admin/core/partyrole/add/", role).status_code == 403
    assert api_as(operator).post("/api/v1/party-roles/", role).status_code == 201
    assert api_as(admin).get("/api/v1/party-roles/").json()["count"] == PartyRole.objects.count()
